#include "asm/float.h"

#include <math.h>

#define SINGLE_FRACTION_BITS 23
#define DOUBLE_FRACTION_BITS 52

static bool encode_single(Assembler *self, double magnitude, Spot spot, guint64 *bits)
{
    /* The SPU has no infinity: it reads the largest exponent as an ordinary one. */
    const double extended = 0x1.ffffffp127;
    if (magnitude >= 2 * extended)
        return asm_error(self, spot, "range", N_("this number is too large for single precision; use .double"));
    bool is_extended = magnitude >= extended;
    if (is_extended)
        asm_warning(self, spot, "range", N_("this number is stored in the SPU's extended range, which GNU as rejects"));
    /* GNU as rounds a tie up if it is a whole number, and else down. */
    double tie_goes = magnitude == floor(magnitude) ? INFINITY : 0;
    float single = (float)nextafter(is_extended ? magnitude / 2 : magnitude, tie_goes);
    guint32 word;
    memcpy(&word, &single, sizeof word);
    *bits = word + (is_extended ? 1u << SINGLE_FRACTION_BITS : 0);
    return true;
}

/* special = "inf" | "infinity" | "nan" | "qnan" | "snan" */
static bool accept_special(Assembler *self, guint size, guint64 *bits)
{
    guint64 all = G_MAXUINT64 >> (64 - 8 * size + 1);
    guint64 fraction = ((guint64)1 << (size == sizeof(float) ? SINGLE_FRACTION_BITS : DOUBLE_FRACTION_BITS)) - 1;
    if (asm_token_is(&self->token, "inf") || asm_token_is(&self->token, "infinity"))
        *bits = all & ~fraction;
    else if (asm_token_is(&self->token, "nan") || asm_token_is(&self->token, "qnan"))
        *bits = all;
    else if (asm_token_is(&self->token, "snan"))
        *bits = all & ~(fraction / 2 + 1);
    else
        return false;
    asm_advance(self);
    return true;
}

static bool parse_magnitude(Assembler *self, guint size, guint64 *bits)
{
    Spot spot = asm_token_spot(self);
    const char *start = self->token.start;
    if (accept_special(self, size, bits))
        return true;
    char *end;
    double magnitude = g_ascii_strtod(start, &end);
    if (end == start || (!asm_is_digit(*start) && *start != '.') || g_ascii_tolower(start[1]) == 'x')
        return asm_error(self, spot, "syntax",
                         N_("expected a decimal number here, such as 1.5 or 2e-3; to give the bits, use .long"));
    if (isinf(magnitude))
        return asm_error(self, spot, "range", N_("this number is too large for double precision"));
    asm_seek(self, end);
    if (size == sizeof(float))
        return encode_single(self, magnitude, spot, bits);
    memcpy(bits, &magnitude, sizeof *bits);
    return true;
}

/* The digits are the encoding's first; the rest are zeros. */
static void read_encoding(Assembler *self, const char *at, guint size, guint64 *bits)
{
    for (guint shift = 8 * size; shift > 0 && g_ascii_isxdigit(*at); at++) {
        shift -= 4;
        *bits |= (guint64)g_ascii_xdigit_value(*at) << shift;
    }
    asm_seek(self, at);
}

/* float = ("0" letter)? (":" hex-digits | ("+" | "-")? (special | decimal)) */
bool asm_parse_float(Assembler *self, guint size, guint64 *bits)
{
    const char *at = self->token.start;
    *bits = 0;
    if (at[0] == '0' && g_ascii_isalpha(at[1]) && (g_ascii_tolower(at[1]) != 'x' || at[2] == ':'))
        at += 2;
    if (*at == ':') {
        read_encoding(self, at + 1, size, bits);
        return true;
    }
    asm_seek(self, at + (*at == '-' || *at == '+'));
    if (!parse_magnitude(self, size, bits))
        return false;
    *bits |= (guint64)(*at == '-') << (8 * size - 1);
    return true;
}
