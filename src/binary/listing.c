#include "binary/listing.h"

#include "binary/listing-spelled.h"

#define PIECE_ALIGNMENT 8
#define WORD_DIGITS 8

static bool ends_in_comment(const char *text, bool in_comment)
{
    while ((text = strstr(text, in_comment ? "*/" : "/*"))) {
        in_comment = !in_comment;
        text += 2;
    }
    return in_comment;
}

/* Reads a line that is one word in hexadecimal, perhaps as C writes it. */
static bool parse_bare_word(const char *at, guint32 *word)
{
    at += strspn(at, " \t");
    at += g_ascii_strncasecmp(at, "0x", 2) == 0 ? 2 : 0;
    *word = (guint32)g_ascii_strtoull(at, NULL, 16);
    return strspn(at, SPU_HEX_DIGITS) == WORD_DIGITS && !at[WORD_DIGITS + strspn(at + WORD_DIGITS, ", \t")];
}

static bool is_bare_words(GBytes *text)
{
    SpuListingLines lines;
    guint n_words = 0;
    for (spu_listing_lines_init(&lines, text); lines.number < SPU_TELLING_LINES && spu_listing_lines_next(&lines);) {
        if (parse_bare_word(lines.text, &(guint32){0}))
            n_words++;
        else if (lines.line.kind != SPU_LISTING_BLANK)
            return false;
    }
    return n_words > 0;
}

/* A listing may have prose or C around it, and source may quote a listing in a comment. Without bytes, a line could be
 * source with a numeric label, so it counts only if its address follows that of the one before. */
bool spu_is_listing(GBytes *text)
{
    SpuListingLines lines;
    guint n_listed = 0, n_other = 0;
    guint64 next_address = G_MAXUINT64;
    bool in_comment = false;
    for (spu_listing_lines_init(&lines, text); lines.number < SPU_TELLING_LINES && spu_listing_lines_next(&lines);
         in_comment = ends_in_comment(lines.text, in_comment)) {
        SpuListingLineKind kind = lines.line.kind;
        if (in_comment || kind == SPU_LISTING_BLANK)
            continue;
        if (kind == SPU_LISTING_SECTION || kind == SPU_LISTING_LABEL || kind == SPU_LISTING_HEADING)
            return true;
        if (kind == SPU_LISTING_FORMAT && !strpbrk(lines.text, "#\"") && !strstr(lines.text, "/*"))
            return true;
        bool is_spelled = spu_listing_line_is_spelled(&lines.line) && lines.line.address % 4 == 0;
        bool is_listed = kind == SPU_LISTING_BYTES || kind == SPU_LISTING_BAD_RECORD ||
                         (is_spelled && lines.line.address == next_address);
        next_address = is_spelled ? lines.line.address + 4 : G_MAXUINT64;
        n_listed += is_listed;
        n_other += !is_listed;
    }
    return (n_listed > 0 && n_listed >= n_other / 4) || is_bare_words(text);
}

/* Each run of adjoining bytes is a piece, and becomes a section. */
typedef struct {
    SpuBinary *binary;
    GBytes *text;
    SpuListingLines lines;
    SpuSpelled *spelled; /* NULL until a line needs it */
    char *section_name;
    gint32 piece;           /* or SPU_NONE */
    guint32 start;          /* the address that the listing gives the piece */
    SpuListingLine above;   /* the last line of bytes */
    SpuListingLineKind gap; /* ZEROS or REPEAT, if one has come since */
    GPtrArray *labels;      /* names that wait for their bytes */
    guint8 *taken, *store;  /* for each byte of local store, a flag and what was listed there */
    bool has_warned;
    guint32 n_bytes;
    GPtrArray *relocation_names; /* of each relocation's symbol */
    const char *path;
    SpuMessages *messages;
} ListingReader;

static SpuPosition position_of(const ListingReader *self)
{
    return (SpuPosition){self->path, self->lines.number, 0, self->lines.text, strlen(self->lines.text)};
}

static GByteArray *piece_bytes(const ListingReader *self)
{
    return spu_object_section(self->binary->object, self->piece)->bytes;
}

static guint64 piece_end(const ListingReader *self)
{
    return self->piece == SPU_NONE ? G_MAXUINT64 : self->start + piece_bytes(self)->len;
}

static bool append(ListingReader *self, const guint8 *bytes, guint count)
{
    guint64 address = piece_end(self);
    SpuPosition position = position_of(self);
    self->n_bytes += count;
    if (self->n_bytes > SPU_LOCAL_STORE_SIZE)
        return spu_error(self->messages, "bad-listing", &position,
                         N_("this line lies past the 256 KB of local store; list addresses below 0x40000"));
    if (spu_object_section(self->binary->object, self->piece)->flags & SPU_SECTION_FIXED) {
        if (memchr(self->taken + address, true, count))
            return spu_error(
                self->messages, "overlays", &position,
                N_("address 0x%x is listed twice, with different bytes; keep one program, or one of its overlays"),
                (guint)address);
        memset(self->taken + address, true, count);
        memcpy(self->store + address, bytes, count);
    }
    g_byte_array_append(piece_bytes(self), bytes, count);
    return true;
}

static bool fill_gap(ListingReader *self, guint64 up_to)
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

static bool begin_piece(ListingReader *self, const SpuListingLine *line)
{
    SpuPosition position = position_of(self);
    if (self->binary->object->sections->len >= SPU_MAX_BINARY_SECTIONS)
        return spu_error(self->messages, "limit", &position,
                         N_("this file is over the limit of %u sections; open a part of it"), SPU_MAX_BINARY_SECTIONS);
    if (piece_end(self) < line->address && !self->has_warned)
        spu_warning(self->messages, "listing-gap", &position,
                    N_("the bytes from 0x%x up to this line are not listed; add them if they hold code"),
                    (guint)piece_end(self));
    self->has_warned |= piece_end(self) < line->address;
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

/* An emulator's log lists a block each time that it compiles it. */
static bool is_repeat(const ListingReader *self, const SpuListingLine *line)
{
    bool is_placed = self->piece == SPU_NONE
                         ? line->address != 0
                         : spu_object_section(self->binary->object, self->piece)->flags & SPU_SECTION_FIXED;
    return is_placed && !memchr(self->taken + line->address, false, line->n_bytes) &&
           memcmp(self->store + line->address, line->bytes, line->n_bytes) == 0;
}

static bool add_bytes(ListingReader *self, const SpuListingLine *line)
{
    SpuPosition position = position_of(self);
    if (line->address > SPU_LOCAL_STORE_SIZE - line->n_bytes)
        return spu_error(self->messages, "bad-listing", &position,
                         N_("this line lies past the 256 KB of local store; list addresses below 0x40000"));
    if (is_repeat(self, line)) {
        g_ptr_array_set_size(self->labels, 0);
        return true;
    }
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
static bool add_short_line(ListingReader *self, const SpuListingLine *line)
{
    SpuPosition position = position_of(self);
    if (line->has_mnemonic)
        return spu_error(self->messages, "bad-listing", &position,
                         N_("this line lacks its instruction's four bytes; list the code with objdump -d"));
    return line->n_bytes == 0 || line->address != piece_end(self) || add_bytes(self, line);
}

static bool add_relocation(ListingReader *self, const SpuListingLine *line)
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

static bool add_word(ListingReader *self, guint64 address, guint32 word, bool is_code)
{
    SpuListingLine line = {.address = address, .n_bytes = 4, .has_mnemonic = is_code};
    spu_write_word(line.bytes, word);
    return add_bytes(self, &line);
}

static bool add_spelled(ListingReader *self, const SpuListingLine *line, SpuSpelledWord word)
{
    return add_word(self, line->address, word.word, line->has_mnemonic) &&
           (!word.symbol || add_relocation(self, &(SpuListingLine){.address = line->address,
                                                                   .name = word.symbol,
                                                                   .name_length = strlen(word.symbol),
                                                                   .relocation = word.relocation,
                                                                   .addend = word.addend}));
}

static bool check_format(const ListingReader *self, const SpuListingLine *line)
{
    g_autofree char *format = g_strndup(line->name, line->name_length);
    SpuPosition position = position_of(self);
    bool is_neutral = g_str_equal(format, "binary") || g_str_equal(format, "elf32-big");
    return is_neutral || g_str_has_suffix(format, "spu") ||
           spu_error(self->messages, "other-processor", &position,
                     N_("this listing is for another processor (%s); list a file that was built for the SPU"), format);
}

/* objdump -s and -D also list what takes no local store. */
static bool is_skipping(const ListingReader *self)
{
    const char *name = self->section_name;
    return g_str_has_prefix(name, ".debug") || g_str_has_prefix(name, ".note") || g_str_equal(name, ".comment");
}

static bool read_line(ListingReader *self, const SpuListingLine *line)
{
    if (line->kind == SPU_LISTING_SECTION) {
        g_free(self->section_name);
        self->section_name = g_strndup(line->name, line->name_length);
        self->piece = SPU_NONE;
        g_ptr_array_set_size(self->labels, 0);
    }
    if (spu_listing_line_is_spelled(line)) {
        if (!self->spelled && !(self->spelled = spu_spelled_new(self->text, self->path, self->messages)))
            return false;
        SpuSpelledWord word = spu_spelled_next(self->spelled);
        return is_skipping(self) || add_spelled(self, line, word);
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
    case SPU_LISTING_BAD_RECORD:
        return spu_error(self->messages, "bad-listing", &(SpuPosition){.file = self->path, .line = self->lines.number},
                         N_("this record of Intel hex has a wrong length or checksum; get another copy of the file"));
    case SPU_LISTING_HEADING:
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

static void resolve_relocations(ListingReader *self)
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

static bool read_bare_words(ListingReader *self, guint64 address)
{
    while (spu_listing_lines_next(&self->lines)) {
        guint32 word;
        if (self->lines.line.kind == SPU_LISTING_BLANK)
            continue;
        SpuPosition position = position_of(self);
        if (!parse_bare_word(self->lines.text, &word))
            return spu_error(self->messages, "bad-listing", &position,
                             N_("this is a list of words in hexadecimal; give each line 8 digits"));
        if (!add_word(self, address, word, true))
            return false;
        address += 4;
    }
    return true;
}

static bool read_lines(ListingReader *self)
{
    while (spu_listing_lines_next(&self->lines))
        if (!read_line(self, &self->lines.line))
            return false;
    resolve_relocations(self);
    return self->n_bytes > 0 || spu_error(self->messages, "bad-listing", &(SpuPosition){.file = self->path},
                                          N_("this listing shows no bytes; list the code with objdump -d"));
}

SpuBinary *spu_listing_read(GBytes *text, guint32 base, const char *path, SpuMessages *messages)
{
    g_autoptr(SpuBinary) binary = spu_binary_new(path);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) relocation_names = g_ptr_array_new_with_free_func(g_free);
    g_autofree guint8 *taken = g_malloc0(SPU_LOCAL_STORE_SIZE), *store = g_malloc0(SPU_LOCAL_STORE_SIZE);
    ListingReader self = {
        .binary = binary,
        .section_name = g_strdup(".text"),
        .piece = SPU_NONE,
        .labels = labels,
        .taken = taken,
        .store = store,
        .text = text,
        .relocation_names = relocation_names,
        .path = path,
        .messages = messages,
    };
    spu_listing_lines_init(&self.lines, text);
    bool is_read = is_bare_words(text) ? read_bare_words(&self, base) : read_lines(&self);
    g_clear_pointer(&self.spelled, spu_spelled_free);
    g_free(self.section_name);
    return is_read ? g_steal_pointer(&binary) : NULL;
}
