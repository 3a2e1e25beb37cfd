#include "report/json.h"

#include "report/digits.h"

#define SCHEMA 1
#define DEEPEST_LINE 2 /* what lies deeper shares a line, so that a line is a record */

struct SpuJson {
    GString *out;
    guint depth;
    bool is_empty; /* the innermost open object or array */
};

static void break_line(SpuJson *self)
{
    g_string_append_c(self->out, '\n');
    spu_text_append_spaces(self->out, 2 * self->depth);
}

static void append_quoted(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    g_string_append(out, text);
    g_string_append_c(out, '"');
}

static void start_value(SpuJson *self, const char *key)
{
    if (!self->is_empty)
        g_string_append_c(self->out, ',');
    if (self->depth <= DEEPEST_LINE)
        break_line(self);
    else if (!self->is_empty)
        g_string_append_c(self->out, ' ');
    self->is_empty = false;
    if (key) {
        append_quoted(self->out, key);
        g_string_append_c(self->out, ':');
        g_string_append_c(self->out, ' ');
    }
}

static void open_with(SpuJson *self, char bracket)
{
    g_string_append_c(self->out, bracket);
    self->depth++;
    self->is_empty = true;
}

static void close_with(SpuJson *self, char bracket)
{
    if (self->depth-- <= DEEPEST_LINE && !self->is_empty)
        break_line(self);
    g_string_append_c(self->out, bracket);
    self->is_empty = false;
}

SpuJson *spu_json_begin(GString *out)
{
    SpuJson *self = g_new0(SpuJson, 1);
    self->out = out;
    open_with(self, '{');
    spu_json_integer(self, "schema", SCHEMA);
    return self;
}

void spu_json_finish(SpuJson *self)
{
    close_with(self, '}');
    g_string_append_c(self->out, '\n');
    g_free(self);
}

void spu_json_open_object(SpuJson *self, const char *key)
{
    start_value(self, key);
    open_with(self, '{');
}

void spu_json_close_object(SpuJson *self)
{
    close_with(self, '}');
}

void spu_json_open_array(SpuJson *self, const char *key)
{
    start_value(self, key);
    open_with(self, '[');
}

void spu_json_close_array(SpuJson *self)
{
    close_with(self, ']');
}

static bool needs_escaping(const char *text)
{
    while (g_ascii_isprint(*text) && *text != '"' && *text != '\\')
        text++;
    return *text;
}

static void append_escaped(GString *out, const char *text)
{
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    g_string_append_c(out, '"');
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            g_string_append_printf(out, "\\%c", letters[found - special]);
        else if (g_ascii_iscntrl(*text))
            g_string_append_printf(out, "\\u%04x", *text);
        else
            g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

void spu_json_string(SpuJson *self, const char *key, const char *text)
{
    if (!text) {
        spu_json_null(self, key);
        return;
    }
    start_value(self, key);
    if (!needs_escaping(text)) {
        append_quoted(self->out, text);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    append_escaped(self->out, valid);
}

void spu_json_phrase(SpuJson *self, const char *key, const SpuPhrase *phrase)
{
    g_autofree char *text = phrase ? spu_phrase_word(phrase, SPU_WORDING_ENGLISH) : NULL;
    spu_json_string(self, key, text);
}

void spu_json_integer(SpuJson *self, const char *key, gint64 value)
{
    start_value(self, key);
    spu_append_integer(self->out, value);
}

void spu_json_number(SpuJson *self, const char *key, double value)
{
    start_value(self, key);
    spu_append_decimal(self->out, value);
}

void spu_json_digits(SpuJson *self, const char *key, const char *digits)
{
    start_value(self, key);
    g_string_append(self->out, digits);
}

void spu_json_boolean(SpuJson *self, const char *key, bool value)
{
    start_value(self, key);
    g_string_append(self->out, value ? "true" : "false");
}

void spu_json_null(SpuJson *self, const char *key)
{
    start_value(self, key);
    g_string_append(self->out, "null");
}

void spu_json_breakdown(SpuJson *self, const double cycles[SPU_N_CYCLE_KINDS])
{
    spu_json_open_object(self, "breakdown");
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        spu_json_number(self, spu_cycle_kind_key(kind), cycles[kind]);
    spu_json_close_object(self);
}
