#include "sim/typed.h"

#include "sim/ops/single.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *key;
    guint8 size, width;
} types[SPU_N_DATA_TYPES] = {
    [SPU_AS_BYTES] = {"x8", 1, 2},     [SPU_AS_HALFWORDS] = {"x16", 2, 4}, [SPU_AS_WORDS] = {"x32", 4, 8},
    [SPU_AS_U8] = {"u8", 1, 3},        [SPU_AS_U16] = {"u16", 2, 5},       [SPU_AS_U32] = {"u32", 4, 10},
    [SPU_AS_U64] = {"u64", 8, 20},     [SPU_AS_S8] = {"s8", 1, 4},         [SPU_AS_S16] = {"s16", 2, 6},
    [SPU_AS_S32] = {"s32", 4, 11},     [SPU_AS_S64] = {"s64", 8, 20},      [SPU_AS_FLOATS] = {"f32", 4, 15},
    [SPU_AS_DOUBLES] = {"f64", 8, 24}, [SPU_AS_TEXT] = {"str", 1, 1},
};

const char *spu_data_type_key(SpuDataType type)
{
    return types[type].key;
}

SpuDataType spu_data_type_find(const char *key)
{
    SpuDataType type = 0;
    while (type < SPU_N_DATA_TYPES && g_ascii_strcasecmp(key, types[type].key) != 0)
        type++;
    return type;
}

guint spu_data_type_size(SpuDataType type)
{
    return types[type].size;
}

guint spu_data_type_width(SpuDataType type)
{
    return types[type].width;
}

static bool is_signed(SpuDataType type)
{
    return type >= SPU_AS_S8 && type <= SPU_AS_S64;
}

static guint64 bits_at(SpuDataType type, const guint8 *bytes)
{
    guint64 bits = is_signed(type) && bytes[0] > G_MAXINT8 ? G_MAXUINT64 : 0;
    for (guint i = 0; i < types[type].size; i++)
        bits = bits << 8 | bytes[i];
    return bits;
}

static double single_value(guint32 bits)
{
    int exponent = (int)((bits & SPU_SINGLE_MAGNITUDE) >> SPU_SINGLE_FRACTION_BITS);
    double magnitude = exponent ? ldexp(SPU_SINGLE_SMALLEST | bits % SPU_SINGLE_SMALLEST,
                                        exponent - SPU_SINGLE_BIAS - SPU_SINGLE_FRACTION_BITS)
                                : 0;
    return bits & SPU_SINGLE_SIGN ? -magnitude : magnitude;
}

double spu_data_number(SpuDataType type, const guint8 *bytes)
{
    union {
        guint64 bits;
        double value;
    } number = {bits_at(type, bytes)};
    if (type == SPU_AS_FLOATS)
        return single_value((guint32)number.bits);
    if (type == SPU_AS_DOUBLES)
        return number.value;
    return is_signed(type) ? (double)(gint64)number.bits : (double)number.bits;
}

/* The SPU's floats reach twice as far as the host's, so the large ones are halved to be compared. */
static bool reads_back(SpuDataType type, const char *text, double value)
{
    double read = g_ascii_strtod(text, NULL), scale = fabs(value) > 1 ? 0.25 : 1;
    return type == SPU_AS_DOUBLES ? read == value : (float)(read * scale) == (float)(value * scale);
}

static void print_float(SpuDataType type, double value, GString *out)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[sizeof "%.17g"];
    for (int digits = type == SPU_AS_FLOATS ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        if (reads_back(type, g_ascii_formatd(text, sizeof text, format, value), value))
            break;
    }
    g_string_append(out, text);
}

void spu_data_print(SpuDataType type, const guint8 *bytes, GString *out)
{
    guint64 bits = bits_at(type, bytes);
    if (type <= SPU_AS_WORDS)
        g_string_append_printf(out, "%0*" G_GINT64_MODIFIER "x", types[type].width, bits);
    else if (type <= SPU_AS_U64)
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, bits);
    else if (is_signed(type))
        g_string_append_printf(out, "%" G_GINT64_FORMAT, (gint64)bits);
    else if (type == SPU_AS_TEXT)
        g_string_append_c(out, g_ascii_isprint(*bytes) ? (char)*bytes : '.');
    else
        print_float(type, spu_data_number(type, bytes), out);
}

void spu_data_print_all(SpuDataType type, const guint8 *bytes, gsize length, bool is_aligned, GString *out)
{
    for (gsize at = 0; at + types[type].size <= length; at += types[type].size) {
        if (at && type != SPU_AS_TEXT)
            g_string_append_c(out, ' ');
        gsize start = out->len;
        spu_data_print(type, bytes + at, out);
        while (is_aligned && out->len - start < types[type].width)
            g_string_insert_c(out, (gssize)start, ' ');
    }
}
