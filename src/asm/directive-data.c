/* Directives that emit numbers, strings and runs of bytes. */
#include "asm/directive.h"
#include "asm/expression.h"
#include "asm/fixup.h"
#include "asm/float.h"
#include "asm/frames.h"
#include "asm/sections.h"

#define TERMINATED 0x100 /* beside the width of a string's characters */
#define FLOATING 0x100   /* beside the size of a block's items */

static bool parse_list(Assembler *self, bool (*parse_item)(Assembler *, int), int variant)
{
    if (asm_at_end(self))
        return true;
    do {
        if (!parse_item(self, variant))
            return false;
    } while (asm_accept(self, ','));
    return true;
}

/* A literal, perhaps negated, that is all of an .octa's operand. Returns false if the operand is anything else. */
static bool accept_wide_literal(Assembler *self, guint64 halves[2])
{
    Token literal = self->token, after;
    bool negated = literal.kind == '-';
    if (negated)
        asm_lex(literal.end, &literal);
    asm_lex(literal.end, &after);
    if ((literal.kind != TOKEN_NUMBER && literal.kind != TOKEN_WIDE_NUMBER) ||
        (after.kind != ',' && after.kind != TOKEN_END))
        return false;
    guint64 high = literal.kind == TOKEN_WIDE_NUMBER ? literal.high : 0;
    halves[0] = negated ? ~high + (literal.number == 0) : high;
    halves[1] = negated ? 0 - literal.number : literal.number;
    self->token = after;
    return true;
}

/* Expressions have 64 bits, and GNU as extends the sign only of one that begins with a minus. */
static bool parse_octa(Assembler *self, int variant)
{
    Spot spot = asm_token_spot(self);
    bool is_negated = self->token.kind == '-';
    guint64 halves[2];
    if (!accept_wide_literal(self, halves)) {
        gint64 number;
        if (!asm_parse_size(self, &number))
            return false;
        if (number < 0 && !is_negated)
            asm_warning(self, spot, "range", N_("the upper 64 bits are zeros here; to fill them, write all 128"));
        halves[0] = number < 0 && is_negated ? G_MAXUINT64 : 0;
        halves[1] = (guint64)number;
    }
    return asm_emit_number(self, halves[0], sizeof *halves) && asm_emit_number(self, halves[1], sizeof *halves);
}

static bool octas(Assembler *self, int variant)
{
    return parse_list(self, parse_octa, variant);
}

/* integer = expression ("@ppu" (("+" | "-") expression)?)? */
static bool parse_integer(Assembler *self, int size)
{
    Spot spot = asm_token_spot(self);
    Value value = asm_number(0), offset = asm_number(0);
    if (asm_at_gap(self))
        asm_warning(self, spot, "syntax", N_("a value is missing here, so 0 is stored"));
    else if (!asm_parse_expression(self, &value))
        return false;
    if (!asm_accept(self, '@'))
        return asm_emit_value(self, value, size, SUFFIX_NONE, spot);
    if (!asm_token_is(&self->token, "ppu"))
        return asm_error(self, asm_token_spot(self), "syntax", N_("the only suffix that data can have is @ppu"));
    asm_advance(self);
    return (asm_at_gap(self) || asm_parse_expression(self, &offset)) &&
           asm_combine(self, '+', value, offset, spot, &value) && asm_emit_value(self, value, size, SUFFIX_PPU, spot);
}

static bool integers(Assembler *self, int size)
{
    return parse_list(self, parse_integer, size);
}

static bool parse_leb128(Assembler *self, int is_signed)
{
    gint64 number;
    if (!asm_parse_size(self, &number))
        return false;
    guint64 rest = (guint64)number, sign = is_signed && number < 0 ? G_MAXUINT64 : 0;
    for (bool more = true; more;) {
        guint8 byte = rest & 0x7f;
        rest = rest >> 7 | sign << (64 - 7);
        more = rest != sign || (is_signed && (byte & 0x40) != (sign & 0x40));
        if (!asm_emit_number(self, byte | (more ? 0x80 : 0), 1))
            return false;
    }
    return true;
}

static bool leb128(Assembler *self, int is_signed)
{
    return parse_list(self, parse_leb128, is_signed);
}

static bool parse_float(Assembler *self, int size)
{
    guint64 bits = 0;
    return asm_parse_float(self, size, &bits) && asm_emit_number(self, bits, size);
}

static bool floats(Assembler *self, int size)
{
    return parse_list(self, parse_float, size);
}

/* Strings side by side are joined. */
static bool parse_text(Assembler *self, int variant)
{
    guint width = variant & ~TERMINATED;
    if (asm_at_end(self))
        return true;
    do {
        if (!asm_parse_string(self))
            return false;
        for (gsize i = 0; i < self->word->len; i++)
            if (!asm_emit_number(self, (guint8)self->word->str[i], width))
                return false;
    } while (self->token.kind == TOKEN_STRING);
    return !(variant & TERMINATED) || asm_emit_number(self, 0, width);
}

static bool strings(Assembler *self, int variant)
{
    return parse_list(self, parse_text, variant);
}

static bool parse_count(Assembler *self, guint64 *count)
{
    Spot spot = asm_token_spot(self);
    gint64 number;
    if (!asm_parse_size(self, &number))
        return false;
    if (number < 0)
        asm_warning(self, spot, "range", N_("the count %lld is negative, so nothing is stored"), (long long)number);
    *count = MAX(number, 0);
    return true;
}

/* block = count ("," fill)? */
static bool block(Assembler *self, int variant)
{
    guint size = variant & ~FLOATING;
    guint64 count, bits = 0;
    if (!parse_count(self, &count))
        return false;
    if (asm_accept(self, ',') && !asm_at_end(self)) {
        gint64 fill = 0;
        if (!(variant & FLOATING ? asm_parse_float(self, size, &bits) : asm_parse_size(self, &fill)))
            return false;
        bits |= (guint64)fill;
    }
    guint64 pattern[2] = {0, GUINT64_TO_BE(bits)};
    return asm_emit_repeated(self, (const guint8 *)pattern + sizeof pattern - size, size, count);
}

/* fill = count ("," size ("," value)?)? */
static bool fill(Assembler *self, int variant)
{
    const gint64 value_bytes = 4;
    guint8 pattern[8] = {0};
    guint64 count;
    gint64 size = 1, value = 0;
    if (!parse_count(self, &count) || (asm_accept(self, ',') && !asm_parse_number_in(self, 0, sizeof pattern, &size)) ||
        !asm_parse_optional_number(self, &value))
        return false;
    /* GNU as keeps BSD's rule: four bytes of the value at most, then zeros. */
    gint64 used = MIN(size, value_bytes);
    for (gint64 i = 0; i < used; i++)
        pattern[i] = (guint8)((guint64)value >> 8 * (used - 1 - i));
    if (size > value_bytes && value)
        asm_warning(self, asm_statement_spot(self), "range",
                    N_(".fill stores 4 bytes of its value and then zeros; for wider values repeat a .quad"));
    return asm_emit_repeated(self, pattern, size, count);
}

/* nop = bytes?, which are rounded up to whole instructions */
static bool nops(Assembler *self, int variant)
{
    guint8 word[4];
    gint64 bytes = 1;
    spu_write_word(word, SPU_WORD_NOP);
    return (asm_at_end(self) || asm_parse_number_in(self, 0, SPU_LOCAL_STORE_SIZE, &bytes)) &&
           asm_emit_repeated(self, word, sizeof word, (MAX(bytes, 1) + sizeof word - 1) / sizeof word);
}

/* incbin = string ("," skip ("," count)?)? */
static bool include_bytes(Assembler *self, int variant)
{
    gint32 index = asm_parse_included_file(self);
    if (index == SPU_NONE)
        return false;
    const SourceFile *file = asm_sources_file(self->assembly->sources, index);
    gint64 skip = 0, count = 0, length = (gint64)file->length;
    if (asm_accept(self, ',') && !asm_parse_number_in(self, 0, length, &skip))
        return false;
    if (asm_accept(self, ',') && !asm_parse_number_in(self, 0, length - skip, &count))
        return false;
    return asm_emit(self, file->text + skip, count ? count : length - skip);
}

#define DATA SPU_STATEMENT_DATA

const Directive asm_data_directives[] = {
    {"byte", integers, 1, DATA},
    {"2byte", integers, 2, DATA},
    {"half", integers, 2, DATA},
    {"hword", integers, 2, DATA},
    {"short", integers, 2, DATA},
    {"4byte", integers, 4, DATA},
    {"int", integers, 4, DATA},
    {"long", integers, 4, DATA},
    {"word", integers, 4, DATA},
    {"8byte", integers, 8, DATA},
    {"quad", integers, 8, DATA},
    {"octa", octas, 0, DATA},
    {"dc", integers, 2, DATA},
    {"dc.a", integers, 4, DATA},
    {"dc.b", integers, 1, DATA},
    {"dc.w", integers, 2, DATA},
    {"dc.l", integers, 4, DATA},
    {"uleb128", leb128, false, DATA},
    {"sleb128", leb128, true, DATA},
    {"float", floats, 4, DATA},
    {"ffloat", floats, 4, DATA},
    {"single", floats, 4, DATA},
    {"dc.s", floats, 4, DATA},
    {"double", floats, 8, DATA},
    {"dfloat", floats, 8, DATA},
    {"dc.d", floats, 8, DATA},
    {"ascii", strings, 1, DATA},
    {"asciz", strings, 1 | TERMINATED, DATA},
    {"string", strings, 1 | TERMINATED, DATA},
    {"string8", strings, 1 | TERMINATED, DATA},
    {"string16", strings, 2 | TERMINATED, DATA},
    {"string32", strings, 4 | TERMINATED, DATA},
    {"string64", strings, 8 | TERMINATED, DATA},
    {"space", block, 1, DATA},
    {"skip", block, 1, DATA},
    {"zero", block, 1, DATA},
    {"dcb", block, 2, DATA},
    {"dcb.b", block, 1, DATA},
    {"dcb.w", block, 2, DATA},
    {"dcb.l", block, 4, DATA},
    {"dcb.s", block, 4 | FLOATING, DATA},
    {"dcb.d", block, 8 | FLOATING, DATA},
    {"ds", block, 2, DATA},
    {"ds.b", block, 1, DATA},
    {"ds.w", block, 2, DATA},
    {"ds.l", block, 4, DATA},
    {"ds.s", block, 4, DATA},
    {"ds.d", block, 8, DATA},
    {"ds.p", block, 12, DATA},
    {"ds.x", block, 12, DATA},
    {"fill", fill, 0, DATA},
    {"nop", nops, 0, DATA},
    {"incbin", include_bytes, 0, DATA},
    {0},
};
