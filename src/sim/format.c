#include "sim/format.h"

#include "isa/registers.h"
#include "sim/machine-private.h"

#include <float.h>
#include <math.h>

#define FRAME_HEADER_BYTES 32
#define MAX_FLOAT_PRECISION 1100 /* no double has more digits after the point */
#define DEFAULT_PRECISION 6
#define HEX_FRACTION_DIGITS 13

typedef struct {
    SpuMachine *machine;
    SpuArguments arguments;
    const char *at;
} FormatReader;

typedef struct {
    bool left, zeros, alternate;
    const char *plus; /* what a number that is not negative starts with */
    guint width;
    int precision; /* negative if there is none */
    guint bits;
    char letter;
} Conversion;

/* A converted value. Zeros that fill the width go between its two parts. */
typedef struct {
    GString *prefix, *digits;
} FormatField;

void spu_format_string(const SpuMachine *machine, guint32 address, guint32 most, GString *out)
{
    char byte = 0;
    for (guint32 i = 0; i < MIN(most, SPU_LOCAL_STORE_SIZE); i++) {
        spu_machine_read(machine, address + i, &byte, 1);
        if (!byte)
            return;
        g_string_append_c(out, byte);
    }
}

guint64 spu_arguments_take(SpuArguments *arguments, const SpuMachine *machine)
{
    SpuQuad quad;
    if (arguments->reg <= SPU_REGISTER_LAST_ARGUMENT) {
        quad = spu_machine_register(machine, arguments->reg++);
    } else {
        if (arguments->next == arguments->frame)
            arguments->next += FRAME_HEADER_BYTES;
        spu_machine_read(machine, arguments->next, quad.bytes, sizeof quad.bytes);
        arguments->next += SPU_QUAD_BYTES;
    }
    return (guint64)spu_quad_word(quad, 0) << 32 | spu_quad_word(quad, 1);
}

void spu_store_integer(SpuMachine *machine, guint32 address, guint64 value, guint bits)
{
    value = GUINT64_TO_BE(value << (64 - bits));
    spu_machine_store(machine, address, &value, bits / 8);
}

static guint64 take_argument(FormatReader *reader)
{
    return spu_arguments_take(&reader->arguments, reader->machine);
}

static guint32 take_word(FormatReader *reader)
{
    return take_argument(reader) >> 32;
}

static bool skip(FormatReader *reader, char expected)
{
    bool found = *reader->at == expected;
    reader->at += found;
    return found;
}

static int read_count(FormatReader *reader)
{
    const int most = SPU_MAX_OUTPUT_BYTES;
    int count = 0;
    if (skip(reader, '*'))
        count = (gint32)take_word(reader);
    else
        for (; g_ascii_isdigit(*reader->at); reader->at++)
            count = MIN(count, most) * 10 + g_ascii_digit_value(*reader->at);
    return CLAMP(count, -most, most);
}

guint spu_format_read_length(const char **at)
{
    static const struct {
        const char *letters;
        guint bits;
    } lengths[] = {{"hh", 8}, {"h", 16}, {"ll", 64}, {"l", 32}, {"z", 32}, {"t", 32}, {"j", 64}, {"L", 64}};
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
        if (g_str_has_prefix(*at, lengths[i].letters)) {
            *at += strlen(lengths[i].letters);
            return lengths[i].bits;
        }
    }
    return 32;
}

static Conversion read_conversion(FormatReader *reader)
{
    Conversion conversion = {.plus = "", .precision = -1};
    for (; *reader->at && strchr("-0#+ ", *reader->at); reader->at++) {
        conversion.left |= *reader->at == '-';
        conversion.zeros |= *reader->at == '0';
        conversion.alternate |= *reader->at == '#';
        if (*reader->at == '+' || (*reader->at == ' ' && !*conversion.plus))
            conversion.plus = *reader->at == '+' ? "+" : " ";
    }
    int width = read_count(reader);
    conversion.left |= width < 0;
    conversion.width = ABS(width);
    if (skip(reader, '.'))
        conversion.precision = read_count(reader);
    conversion.bits = spu_format_read_length(&reader->at);
    conversion.letter = *reader->at;
    reader->at += *reader->at != '\0';
    return conversion;
}

static void fill(GString *text, gsize at, char with, gssize count)
{
    g_autofree char *filling = g_strnfill(MAX(count, 0), with);
    g_string_insert(text, (gssize)at, filling);
}

static void convert_integer(FormatReader *reader, Conversion *conversion, FormatField field)
{
    guint64 value = conversion->bits == 64 ? take_argument(reader) : take_word(reader);
    guint64 mask = G_MAXUINT64 >> (64 - conversion->bits);
    char letter = g_ascii_tolower(conversion->letter);
    guint base = letter == 'o' ? 8 : letter == 'x' || letter == 'p' ? 16 : 10;
    value &= mask;
    if (letter == 'd' || letter == 'i') {
        bool negative = value > mask / 2;
        g_string_append(field.prefix, negative ? "-" : conversion->plus);
        value = negative ? -value & mask : value;
    } else if (letter == 'p' || (letter == 'x' && conversion->alternate && value)) {
        g_string_append(field.prefix, "0x");
    }
    for (; value; value /= base)
        g_string_prepend_c(field.digits, "0123456789abcdef"[value % base]);
    fill(field.digits, 0, '0', (conversion->precision < 0 ? 1 : conversion->precision) - (gssize)field.digits->len);
    if (letter == 'o' && conversion->alternate && field.digits->str[0] != '0')
        g_string_prepend_c(field.digits, '0');
    conversion->zeros &= conversion->precision < 0;
}

static void convert_hex_float(double value, const Conversion *conversion, FormatField field)
{
    int exponent = value == 0 ? 0 : MAX(ilogb(value), DBL_MIN_EXP - 1);
    int places = conversion->precision < 0 ? HEX_FRACTION_DIGITS : MIN(conversion->precision, HEX_FRACTION_DIGITS);
    guint64 digits = (guint64)nearbyint(ldexp(value, 4 * places - exponent));
    for (; conversion->precision < 0 && places && digits % 16 == 0; places--)
        digits /= 16;
    g_string_append(field.prefix, "0x");
    g_string_printf(field.digits, "%0*" G_GINT64_MODIFIER "x", places + 1, digits);
    fill(field.digits, field.digits->len, '0', conversion->precision - places);
    if (field.digits->len > 1 || conversion->alternate)
        g_string_insert_c(field.digits, 1, '.');
    g_string_append_printf(field.digits, "p%+d", exponent);
}

static void convert_float(FormatReader *reader, Conversion *conversion, FormatField field)
{
    guint64 bits = take_argument(reader);
    char letter = g_ascii_tolower(conversion->letter);
    double value;
    memcpy(&value, &bits, sizeof value);
    g_string_append(field.prefix, signbit(value) ? "-" : conversion->plus);
    if (!isfinite(value)) {
        g_string_append(field.digits, isnan(value) ? "nan" : "inf");
        conversion->zeros = false;
    } else if (letter == 'a') {
        convert_hex_float(fabs(value), conversion, field);
    } else {
        int precision = conversion->precision < 0 ? DEFAULT_PRECISION : MIN(conversion->precision, MAX_FLOAT_PRECISION);
        g_autofree char *ours = g_strdup_printf("%%%s.%d%c", conversion->alternate ? "#" : "", precision, letter);
        char text[MAX_FLOAT_PRECISION + DBL_MAX_10_EXP + G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(field.digits, g_ascii_formatd(text, sizeof text, ours, fabs(value)));
    }
}

/* False for a conversion that is not known. */
static bool convert(FormatReader *reader, Conversion *conversion, FormatField field)
{
    char letter = conversion->letter;
    if (letter && strchr("diouxXp", letter))
        convert_integer(reader, conversion, field);
    else if (letter && strchr("aAeEfFgG", letter))
        convert_float(reader, conversion, field);
    else if (letter == 's')
        spu_format_string(reader->machine, take_word(reader), (guint32)conversion->precision, field.digits);
    else if (letter == 'c')
        g_string_append_c(field.digits, (char)take_word(reader));
    else if (letter == '%')
        g_string_append_c(field.digits, '%');
    else
        return false;
    return true;
}

static void append_field(const Conversion *conversion, FormatField field, GString *out)
{
    gssize spare = (gssize)conversion->width - (gssize)(field.prefix->len + field.digits->len);
    if (g_ascii_isupper(conversion->letter)) {
        g_string_ascii_up(field.prefix);
        g_string_ascii_up(field.digits);
    }
    if (conversion->left)
        fill(field.digits, field.digits->len, ' ', spare);
    else if (conversion->zeros && !strchr("sc", conversion->letter))
        fill(field.digits, 0, '0', spare);
    else
        fill(field.prefix, 0, ' ', spare);
    g_string_append_len(out, field.prefix->str, (gssize)field.prefix->len);
    g_string_append_len(out, field.digits->str, (gssize)field.digits->len);
}

void spu_format(SpuMachine *machine, guint32 format, SpuArguments arguments, GString *out)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) prefix = g_string_new(NULL);
    g_autoptr(GString) digits = g_string_new(NULL);
    spu_format_string(machine, format, SPU_LOCAL_STORE_SIZE, text);
    FormatReader reader = {machine, arguments, text->str};
    while (*reader.at && out->len <= SPU_MAX_OUTPUT_BYTES) {
        const char *start = reader.at++;
        FormatField field = {g_string_truncate(prefix, 0), g_string_truncate(digits, 0)};
        Conversion conversion = *start == '%' ? read_conversion(&reader) : (Conversion){0};
        if (conversion.letter == 'n')
            spu_store_integer(machine, take_word(&reader), out->len, conversion.bits);
        else if (convert(&reader, &conversion, field))
            append_field(&conversion, field, out);
        else
            g_string_append_len(out, start, reader.at - start);
    }
}
