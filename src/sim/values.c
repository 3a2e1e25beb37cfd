#include "sim/values.h"

#include <float.h>
#include <math.h>

#define MAX_TYPED_BYTES SPU_MAX_FILE_BYTES

typedef struct {
    const char *prefix;
    bool (*append)(const SpuValueReader *self, const char *text, guint bits, GByteArray *out);
    guint bits;
} Type;

bool spu_values_fail(const SpuValueReader *self, const char *kind, SpuPhrase *problem)
{
    SpuPhrase *place = spu_phrase_or_in_window(spu_phrase_new(N_("in %s %s:"), self->option, self->text),
                                               spu_phrase_new(N_("in “%s”:"), self->text));
    spu_messages_add(self->messages, SPU_SEVERITY_ERROR, kind, NULL, spu_phrase_append(place, problem));
    return false;
}

bool spu_values_refuse(const SpuValueReader *self, SpuPhrase *problem)
{
    return spu_values_fail(self, "usage", problem);
}

static bool read_number(const SpuValueReader *self, const char *text, guint bits, guint64 *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    bool is_hex = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    guint64 mask = G_MAXUINT64 >> (64 - bits), most = *text == '-' ? mask / 2 + 1 : mask;
    if (!g_ascii_string_to_unsigned(digits + (is_hex ? 2 : 0), is_hex ? 16 : 10, 0, most, value, NULL))
        return spu_values_refuse(self, spu_phrase_new(N_("'%s' is not a whole number of %u bits; other values need a "
                                                         "type, as in u64:0x100000000 or f32:1.5"),
                                                      text, bits));
    *value = (*text == '-' ? -*value : *value) & mask;
    return true;
}

bool spu_values_read_integer(const SpuValueReader *self, const char *text, guint bits, guint64 *value)
{
    gsize length = strcspn(text, "+-");
    if (!*text)
        return spu_values_refuse(self, spu_phrase_new(N_("a number or symbol is missing")));
    if (!length || g_ascii_isdigit(*text))
        return read_number(self, text, bits, value);
    g_autofree char *name = g_strstrip(g_strndup(text, length));
    const SpuSymbol *symbol = spu_program_find_symbol(self->program, name);
    if (!symbol)
        return spu_values_fail(self, "unknown-symbol", spu_phrase_new(N_("the program has no symbol %s"), name));
    guint64 offset = 0;
    if (text[length] && !read_number(self, text + length, bits, &offset))
        return false;
    *value = (symbol->value + offset) & G_MAXUINT64 >> (64 - bits);
    return true;
}

static bool append_bits(guint64 value, guint bits, GByteArray *out)
{
    guint64 big_endian = GUINT64_TO_BE(value << (64 - bits));
    g_byte_array_append(out, (const guint8 *)&big_endian, bits / 8);
    return true;
}

static bool append_integer(const SpuValueReader *self, const char *text, guint bits, GByteArray *out)
{
    guint64 value = 0;
    return spu_values_read_integer(self, text, bits, &value) && append_bits(value, bits, out);
}

static bool append_float(const SpuValueReader *self, const char *text, guint bits, GByteArray *out)
{
    char *end;
    union {
        double wide;
        float narrow;
        guint64 wide_bits;
        guint32 narrow_bits;
    } number = {g_ascii_strtod(text, &end)};
    if (*end || end == text || (bits == 32 && isfinite(number.wide) && fabs(number.wide) > FLT_MAX))
        return spu_values_refuse(self,
                                 spu_phrase_new(N_("'%s' is not a floating-point number of %u bits"), text, bits));
    if (bits == 64)
        return append_bits(number.wide_bits, bits, out);
    number.narrow = (float)number.wide;
    return append_bits(number.narrow_bits, bits, out);
}

static bool append_hex(const SpuValueReader *self, const char *text, guint bits, GByteArray *out)
{
    for (const char *at = text; *at; at += 2) {
        if (!g_ascii_isxdigit(at[0]) || !g_ascii_isxdigit(at[1]))
            return spu_values_refuse(self, spu_phrase_new(N_("'%s' is not pairs of hexadecimal digits"), text));
        append_bits(g_ascii_xdigit_value(at[0]) << 4 | g_ascii_xdigit_value(at[1]), 8, out);
    }
    return true;
}

static bool append_string(const SpuValueReader *self, const char *text, guint bits, GByteArray *out)
{
    static const char letters[] = "nrt0\\", meanings[] = "\n\r\t\0\\";
    for (const char *at = text; *at; at++) {
        const char *escape = *at == '\\' && at[1] ? strchr(letters, at[1]) : NULL;
        append_bits((guint8)(escape ? meanings[escape - letters] : *at), 8, out);
        at += escape != NULL;
    }
    return append_bits(0, 8, out);
}

static bool append_zeros(const SpuValueReader *self, const char *text, guint bits, GByteArray *out)
{
    guint64 count = 0;
    if (!spu_values_read_integer(self, text, 32, &count))
        return false;
    if (out->len + count > MAX_TYPED_BYTES)
        return spu_values_refuse(self, spu_phrase_new(N_("a buffer holds at most %u bytes"), MAX_TYPED_BYTES));
    for (guint at = out->len, end = g_byte_array_set_size(out, at + count)->len; at < end; at++)
        out->data[at] = 0;
    return true;
}

/* The same setting gives the same bytes, so that runs can be compared. */
static bool append_random(const SpuValueReader *self, const char *text, guint bits, GByteArray *out)
{
    guint first = out->len;
    if (!append_zeros(self, text, bits, out))
        return false;
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(self->text) + first);
    for (guint at = first; at < out->len; at++)
        out->data[at] = (guint8)g_rand_int(random);
    return true;
}

static const Type types[] = {
    {"u32:", append_integer, 32},  {"u8:", append_integer, 8}, {"u16:", append_integer, 16},
    {"u64:", append_integer, 64},  {"f32:", append_float, 32}, {"f64:", append_float, 64},
    {"hex:", append_hex, 0},       {"str:", append_string, 0}, {"zeros:", append_zeros, 0},
    {"random:", append_random, 0},
};

static const Type *type_at(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_prefix(text, types[i].prefix))
            return &types[i];
    return NULL;
}

bool spu_values_have_type(const char *text)
{
    return type_at(text) != NULL;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " ");
}

/* A string keeps its commas, up to one that a type follows. */
static const char *end_of_value(const Type *type, const char *text)
{
    const char *end = text + strcspn(text, ",");
    while (type->append == append_string && *end && !type_at(skip_blanks(end + 1)))
        end += 1 + strcspn(end + 1, ",");
    return end;
}

GBytes *spu_values_read(const SpuValueReader *self, const char *text)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    const Type *type = &types[0];
    for (text = skip_blanks(text); *text; text = skip_blanks(text + (*text == ','))) {
        const Type *named = type_at(text);
        if (named) {
            type = named;
            text += strlen(type->prefix);
        }
        const char *end = end_of_value(type, text);
        g_autofree char *value = g_strndup(text, end - text);
        if (!type->append(self, type->append == append_string ? value : g_strstrip(value), type->bits, out))
            return NULL;
        text = end;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&out));
}
