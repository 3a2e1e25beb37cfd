#include "binary/listing.h"

#include "base/encoding.h"
#include "binary/listing-line.h"

#define ESCAPE '\033'
#define LONGEST_LINE 4096  /* what follows is a comment or a mangled name */
#define TELLING_LINES 1000 /* that are read to tell a listing from source */
#define PIECE_ALIGNMENT 8

typedef struct {
    const char *at, *end;
    guint number;
    char text[LONGEST_LINE + 1];
    SpuListingLine line;
} Lines;

static void lines_init(Lines *self, GBytes *text)
{
    gsize size;
    self->at = g_bytes_get_data(text, &size);
    self->end = self->at + size;
    self->number = 0;
    if (size >= strlen(SPU_BYTE_ORDER_MARK) && memcmp(self->at, SPU_BYTE_ORDER_MARK, strlen(SPU_BYTE_ORDER_MARK)) == 0)
        self->at += strlen(SPU_BYTE_ORDER_MARK);
}

static bool lines_next(Lines *self)
{
    if (self->at == self->end)
        return false;
    gsize length = 0;
    bool in_colour = false; /* a terminal's code, from its escape to its letter */
    for (; self->at < self->end && *self->at != '\n' && *self->at != '\r'; self->at++) {
        in_colour |= *self->at == ESCAPE;
        if (!in_colour && length < LONGEST_LINE)
            self->text[length++] = *self->at;
        in_colour &= !g_ascii_isalpha(*self->at);
    }
    self->text[length] = '\0';
    if (self->end - self->at >= 2 && self->at[0] == '\r' && self->at[1] == '\n')
        self->at++;
    self->at += self->at < self->end;
    self->number++;
    spu_listing_line_parse(&self->line, self->text);
    return true;
}

static bool ends_in_comment(const char *text, bool in_comment)
{
    while ((text = strstr(text, in_comment ? "*/" : "/*"))) {
        in_comment = !in_comment;
        text += 2;
    }
    return in_comment;
}

/* A listing may have prose or C around it, and source may quote a listing in a comment. */
bool spu_is_listing(GBytes *text)
{
    Lines lines;
    guint n_listed = 0, n_other = 0;
    bool in_comment = false;
    for (lines_init(&lines, text); lines.number < TELLING_LINES && lines_next(&lines);
         in_comment = ends_in_comment(lines.text, in_comment)) {
        SpuListingLineKind kind = lines.line.kind;
        if (in_comment || kind == SPU_LISTING_BLANK)
            continue;
        if (kind == SPU_LISTING_SECTION || kind == SPU_LISTING_LABEL)
            return true;
        n_listed += kind == SPU_LISTING_BYTES;
        n_other += kind != SPU_LISTING_BYTES;
    }
    return n_listed > 0 && n_listed >= n_other / 4;
}

/* Each run of adjoining bytes is a piece, and becomes a section. */
typedef struct {
    SpuBinary *binary;
    Lines lines;
    char *section_name;
    gint32 piece;           /* or SPU_NONE */
    guint32 start;          /* the address that the listing gives the piece */
    SpuListingLine above;   /* the last line of bytes */
    SpuListingLineKind gap; /* ZEROS or REPEAT, if one has come since */
    GPtrArray *labels;      /* names that wait for their bytes */
    guint8 *taken;          /* a flag for each byte of local store */
    guint32 n_bytes;
    GPtrArray *relocation_names; /* of each relocation's symbol */
    const char *path;
    SpuMessages *messages;
} Reader;

static SpuPosition position_of(const Reader *self)
{
    return (SpuPosition){self->path, self->lines.number, 0, self->lines.text, strlen(self->lines.text)};
}

static GByteArray *piece_bytes(const Reader *self)
{
    return spu_object_section(self->binary->object, self->piece)->bytes;
}

static guint64 piece_end(const Reader *self)
{
    return self->piece == SPU_NONE ? G_MAXUINT64 : self->start + piece_bytes(self)->len;
}

static bool append(Reader *self, const guint8 *bytes, guint count)
{
    guint64 address = piece_end(self);
    SpuPosition position = position_of(self);
    self->n_bytes += count;
    if (self->n_bytes > SPU_LOCAL_STORE_SIZE)
        return spu_error(self->messages, "bad-listing", &position,
                         N_("this line lies past the 256 KB of local store; list addresses below 0x40000"));
    if (spu_object_section(self->binary->object, self->piece)->flags & SPU_SECTION_FIXED) {
        if (memchr(self->taken + address, true, count))
            return spu_error(self->messages, "overlays", &position,
                             N_("address 0x%x is listed twice; keep one program, or one of its overlays"),
                             (guint)address);
        memset(self->taken + address, true, count);
    }
    g_byte_array_append(piece_bytes(self), bytes, count);
    return true;
}

static bool fill_gap(Reader *self, guint64 up_to)
{
    for (guint i = 0; self->gap != SPU_LISTING_BLANK && self->piece != SPU_NONE && piece_end(self) < up_to; i++) {
        guint8 byte = self->gap == SPU_LISTING_REPEAT ? self->above.bytes[i % self->above.n_bytes] : 0;
        if (!append(self, &byte, 1))
            return false;
    }
    return true;
}

static bool is_data_section(const char *name)
{
    return g_str_has_prefix(name, ".data") || g_str_has_prefix(name, ".rodata") || g_str_has_prefix(name, ".bss");
}

static bool begin_piece(Reader *self, const SpuListingLine *line)
{
    SpuPosition position = position_of(self);
    if (self->binary->object->sections->len >= SPU_MAX_BINARY_SECTIONS)
        return spu_error(self->messages, "limit", &position,
                         N_("this file is over the limit of %u sections; open a part of it"), SPU_MAX_BINARY_SECTIONS);
    if (piece_end(self) < line->address)
        spu_warning(self->messages, "listing-gap", &position,
                    N_("the bytes from 0x%x up to this line are not listed; add them if they hold code"),
                    (guint)piece_end(self));
    /* Every section of an object file is listed from 0, and the linker places it. */
    bool is_unplaced = self->piece == SPU_NONE && line->address == 0 && self->taken[0];
    SpuSection section = {
        .name = self->section_name,
        .flags = (is_data_section(self->section_name) ? 0 : SPU_SECTION_CODE) | (is_unplaced ? 0 : SPU_SECTION_FIXED),
        .alignment = is_data_section(self->section_name) ? 16 : PIECE_ALIGNMENT,
        .address = (guint32)line->address,
    };
    self->piece = spu_binary_add_section(self->binary, &section, NULL, SPU_NOT_IN_FILE);
    self->start = section.address;
    bool shows_code = section.flags & SPU_SECTION_CODE && line->has_mnemonic && spu_read_word(line->bytes) != 0;
    spu_binary_add_symbol(self->binary, self->section_name, self->piece, 0,
                          SPU_SYMBOL_ANONYMOUS | (shows_code ? SPU_SYMBOL_FUNCTION : 0));
    return true;
}

static bool add_bytes(Reader *self, const SpuListingLine *line)
{
    SpuPosition position = position_of(self);
    if (line->address > SPU_LOCAL_STORE_SIZE - line->n_bytes)
        return spu_error(self->messages, "bad-listing", &position,
                         N_("this line lies past the 256 KB of local store; list addresses below 0x40000"));
    if (!fill_gap(self, line->address) || (line->address != piece_end(self) && !begin_piece(self, line)))
        return false;
    for (guint i = 0; i < self->labels->len; i++)
        spu_binary_add_symbol(self->binary, self->labels->pdata[i], self->piece, piece_bytes(self)->len, 0);
    g_ptr_array_set_size(self->labels, 0);
    self->above = *line;
    self->gap = SPU_LISTING_BLANK;
    return append(self, line->bytes, line->n_bytes);
}

/* Less than a word can end a section, but an instruction has four bytes. */
static bool add_short_line(Reader *self, const SpuListingLine *line)
{
    SpuPosition position = position_of(self);
    if (line->has_mnemonic)
        return spu_error(self->messages, "bad-listing", &position,
                         N_("this line lacks its instruction's four bytes; list the code with objdump -d"));
    return line->n_bytes == 0 || line->address != piece_end(self) || add_bytes(self, line);
}

static bool add_relocation(Reader *self, const SpuListingLine *line)
{
    /* An object's jump table is all zeros, which objdump leaves out. */
    if (line->address < SPU_ADDRESS_MASK && !fill_gap(self, line->address + 4))
        return false;
    if (self->piece == SPU_NONE || line->address < self->start || line->address >= piece_end(self) ||
        piece_end(self) - line->address < 4)
        return true;
    SpuRelocation relocation = {
        self->piece, (guint32)line->address - self->start, line->relocation, SPU_NONE, line->addend, SPU_NONE,
    };
    g_array_append_val(self->binary->object->relocations, relocation);
    g_ptr_array_add(self->relocation_names, g_strndup(line->name, line->name_length));
    return true;
}

static bool check_format(const Reader *self, const SpuListingLine *line)
{
    g_autofree char *format = g_strndup(line->name, line->name_length);
    SpuPosition position = position_of(self);
    bool is_neutral = g_str_equal(format, "binary") || g_str_equal(format, "elf32-big");
    return is_neutral || g_str_has_suffix(format, "spu") ||
           spu_error(self->messages, "other-processor", &position,
                     N_("this listing is for another processor (%s); list a file that was built for the SPU"), format);
}

/* objdump -s and -D also list what takes no local store. */
static bool is_skipping(const Reader *self)
{
    const char *name = self->section_name;
    return g_str_has_prefix(name, ".debug") || g_str_has_prefix(name, ".note") || g_str_equal(name, ".comment");
}

static bool read_line(Reader *self, const SpuListingLine *line)
{
    if (line->kind == SPU_LISTING_SECTION) {
        g_free(self->section_name);
        self->section_name = g_strndup(line->name, line->name_length);
        self->piece = SPU_NONE;
        g_ptr_array_set_size(self->labels, 0);
    }
    switch (is_skipping(self) ? SPU_LISTING_OTHER : line->kind) {
    case SPU_LISTING_BYTES:
        return add_bytes(self, line);
    case SPU_LISTING_NO_BYTES:
        return add_short_line(self, line);
    case SPU_LISTING_FORMAT:
        return check_format(self, line);
    case SPU_LISTING_END:
        return line->address > SPU_LOCAL_STORE_SIZE || fill_gap(self, line->address);
    case SPU_LISTING_LABEL:
        if (line->name[0] != '.' && !memchr(line->name, '-', line->name_length))
            g_ptr_array_add(self->labels, g_strndup(line->name, line->name_length));
        return true;
    case SPU_LISTING_RELOCATION:
        return add_relocation(self, line);
    case SPU_LISTING_ZEROS:
    case SPU_LISTING_REPEAT:
        self->gap = line->kind;
        return true;
    default:
        return true;
    }
}

static void resolve_relocations(Reader *self)
{
    SpuObject *object = self->binary->object;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = object->symbols->len; i-- > 0;)
        g_hash_table_insert(by_name, (char *)g_array_index(object->symbols, SpuSymbol, i).name, GUINT_TO_POINTER(i));
    for (guint i = 0; i < object->relocations->len; i++) {
        char *name = self->relocation_names->pdata[i];
        gpointer symbol;
        if (!g_hash_table_lookup_extended(by_name, name, NULL, &symbol)) {
            symbol =
                GINT_TO_POINTER(spu_binary_add_symbol(self->binary, name, SPU_SYMBOL_UNDEFINED, 0, SPU_SYMBOL_GLOBAL));
            g_hash_table_insert(by_name, name, symbol);
        }
        g_array_index(object->relocations, SpuRelocation, i).symbol = GPOINTER_TO_INT(symbol);
    }
}

static bool read_lines(Reader *self)
{
    while (lines_next(&self->lines))
        if (!read_line(self, &self->lines.line))
            return false;
    resolve_relocations(self);
    return self->n_bytes > 0 || spu_error(self->messages, "bad-listing", &(SpuPosition){.file = self->path},
                                          N_("this listing shows no bytes; list the code with objdump -d"));
}

SpuBinary *spu_listing_read(GBytes *text, const char *path, SpuMessages *messages)
{
    g_autoptr(SpuBinary) binary = spu_binary_new(path);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) relocation_names = g_ptr_array_new_with_free_func(g_free);
    g_autofree guint8 *taken = g_malloc0(SPU_LOCAL_STORE_SIZE);
    Reader self = {
        .binary = binary,
        .section_name = g_strdup(".text"),
        .piece = SPU_NONE,
        .labels = labels,
        .taken = taken,
        .relocation_names = relocation_names,
        .path = path,
        .messages = messages,
    };
    lines_init(&self.lines, text);
    bool is_read = read_lines(&self);
    g_free(self.section_name);
    return is_read ? g_steal_pointer(&binary) : NULL;
}
