#include "binary/listing-line.h"

#define NO_BREAK_SPACE "\xc2\xa0" /* which web pages put in what is copied from them */
#define LONGEST_ADDRESS 16
#define SHORTEST_BARE_ADDRESS 5 /* with neither colon nor bytes after it */

static const char *skip_blanks(const char *at)
{
    while (g_ascii_isspace(*at) || (at[0] == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1]))
        at += g_ascii_isspace(*at) ? 1 : 2;
    return at;
}

static bool ends_token(const char *at)
{
    return !*at || *at == ':' || skip_blanks(at) != at;
}

static const char *skip_hex_prefix(const char *at)
{
    return at[0] == '0' && g_ascii_tolower(at[1]) == 'x' ? at + 2 : at;
}

static void set_name(SpuListingLine *self, const char *name, const char *stops)
{
    self->name = name;
    self->name_length = strcspn(name, stops);
}

/* Reads "1c:", "0x1c", "[0000001c]" or ".text:0000001C". Returns what follows, or NULL. */
static const char *parse_address(SpuListingLine *self, const char *at)
{
    const char *colon = at + strcspn(at, ": \t");
    if (*colon == ':' && strspn(colon + 1, SPU_HEX_DIGITS) >= 4 && at + strspn(at, SPU_HEX_DIGITS) != colon)
        at = colon + 1;
    at = skip_hex_prefix(at + (*at == '['));
    gsize digits = strspn(at, SPU_HEX_DIGITS);
    const char *end = at + digits + (at[digits] == ']');
    if (digits == 0 || digits > LONGEST_ADDRESS || !ends_token(end))
        return NULL;
    /* Without a colon, "a" and "add" are words. */
    if (*end != ':' && !g_ascii_isdigit(*at) && digits < 4)
        return NULL;
    self->address = g_ascii_strtoull(at, NULL, 16);
    return end;
}

/* Groups must all be as wide as the first, which is what tells them from the text after them. */
static void parse_bytes(SpuListingLine *self, const char *at)
{
    gsize width = strspn(skip_hex_prefix(at), SPU_HEX_DIGITS);
    const char *after_whole_words = at;
    guint count = 0;
    while (width > 0 && width % 2 == 0 && count + width / 2 <= SPU_LISTING_LINE_BYTES) {
        const char *digits = skip_hex_prefix(at);
        if (strspn(digits, SPU_HEX_DIGITS) != width || !ends_token(digits + width))
            break;
        for (gsize i = 0; i < width; i += 2)
            self->bytes[count++] = (guint8)(g_ascii_xdigit_value(digits[i]) << 4 | g_ascii_xdigit_value(digits[i + 1]));
        at = skip_blanks(digits + width + (digits[width] == ':'));
        if (count % 4 == 0)
            after_whole_words = at;
    }
    gsize word_length = strcspn(after_whole_words, " \t\r" NO_BREAK_SPACE);
    self->has_mnemonic = spu_op_find(after_whole_words, word_length) != SPU_OP_INVALID;
    /* The mnemonic "fa" looks like a fifth byte. */
    self->n_bytes = self->has_mnemonic ? count - count % 4 : count;
    if (count < 4 && !self->has_mnemonic)
        self->has_mnemonic = spu_op_find(at, strcspn(at, " \t\r")) != SPU_OP_INVALID;
}

static bool parse_relocation(SpuListingLine *self, const char *at)
{
    gsize length = strcspn(at, " \t");
    for (SpuRelocationType type = 0; *at == 'S' && type < SPU_N_RELOCATIONS; type++)
        if (strlen(spu_relocation_name(type)) == length && g_str_has_prefix(at, spu_relocation_name(type)))
            self->relocation = type;
    if (self->relocation == SPU_RELOCATION_NONE)
        return false;
    set_name(self, skip_blanks(at + length), "+- \t\r");
    self->addend = (gint32)g_ascii_strtoll(self->name + self->name_length, NULL, 16);
    return self->name_length > 0;
}

static SpuListingLineKind parse_addressed(SpuListingLine *self, const char *text)
{
    const char *at = parse_address(self, text);
    if (!at)
        return SPU_LISTING_OTHER;
    bool has_colon = *at == ':', has_segment = memchr(text, ':', (gsize)(at - text));
    bool is_long = at - text >= SHORTEST_BARE_ADDRESS;
    at = skip_blanks(at + has_colon);
    if (has_segment && (!*at || *at == '#' || *at == ';'))
        return SPU_LISTING_BLANK;
    if (!*at)
        return has_colon ? SPU_LISTING_OTHER : SPU_LISTING_END;
    if (has_segment && !g_ascii_isdigit(*at) && at[strcspn(at, ": \t")] == ':') {
        set_name(self, at, ":");
        return SPU_LISTING_LABEL;
    }
    if (*at == '<' && strchr(at, '>')) {
        set_name(self, at + 1, ">");
        at = strchr(at, '>') + 1;
        at = skip_blanks(at + (*at == ':'));
        if (!*at)
            return SPU_LISTING_LABEL;
        has_colon = true;
    }
    if (parse_relocation(self, at))
        return SPU_LISTING_RELOCATION;
    parse_bytes(self, at);
    if (self->n_bytes >= 4)
        return SPU_LISTING_BYTES;
    self->statement = self->n_bytes == 0 ? at : NULL;
    return has_colon || has_segment || self->n_bytes > 0 || (is_long && self->has_mnemonic) ? SPU_LISTING_NO_BYTES
                                                                                            : SPU_LISTING_OTHER;
}

static bool parse_heading(SpuListingLine *self, const char *text, const char *words)
{
    const char *found = strstr(text, words);
    if (found)
        set_name(self, found + strlen(words), ": \t\r");
    return found != NULL;
}

static SpuListingLineKind parse_unaddressed(SpuListingLine *self, const char *text)
{
    if (!*text || *text == '#')
        return SPU_LISTING_BLANK;
    if (g_str_has_prefix(text, "...") && !*skip_blanks(text + 3))
        return SPU_LISTING_ZEROS;
    if (*text == '*' && !*skip_blanks(text + 1))
        return SPU_LISTING_REPEAT;
    if ((g_str_has_prefix(text, "Disassembly ") || g_str_has_prefix(text, "Contents ")) &&
        parse_heading(self, text, " of section "))
        return SPU_LISTING_SECTION;
    if (g_str_has_prefix(text, "Dump of assembler code ") && parse_heading(self, text, " for function "))
        return SPU_LISTING_HEADING;
    return SPU_LISTING_OTHER;
}

/* Past a mail's quoting and a debugger's arrow. */
static const char *skip_margin(const char *at)
{
    at = skip_blanks(at);
    while (*at == '>' || *at == '=')
        at = skip_blanks(at + 1);
    return at;
}

void spu_listing_line_parse(SpuListingLine *self, const char *text)
{
    text = skip_margin(text);
    *self = (SpuListingLine){0};
    self->kind = parse_heading(self, text, ":     file format ") ? SPU_LISTING_FORMAT : parse_addressed(self, text);
    if (self->kind == SPU_LISTING_BYTES)
        return;

    /* The first number may be that of the line. */
    const char *after_number = text + strspn(text, "0123456789");
    SpuListingLine numbered = {0};
    if (after_number != text && skip_blanks(after_number) != after_number &&
        parse_addressed(&numbered, skip_blanks(after_number)) == SPU_LISTING_BYTES && numbered.has_mnemonic) {
        *self = numbered;
        self->kind = SPU_LISTING_BYTES;
    } else if (self->kind == SPU_LISTING_OTHER) {
        self->kind = parse_unaddressed(self, text);
    }
}
