#include "report/csv.h"

#include "report/digits.h"

#define FORMULA_STARTS "=+-@"

static void start_field(SpuCsv *self)
{
    if (self->in_row)
        g_string_append_c(self->out, ',');
    self->in_row = true;
}

void spu_csv_header(SpuCsv *self, const char *names)
{
    g_string_append(self->out, names);
    spu_csv_end_row(self);
}

/* Spreadsheets skip blanks before they look for a formula. */
static bool looks_like_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    return first && strchr(FORMULA_STARTS, first);
}

void spu_csv_text(SpuCsv *self, const char *text)
{
    g_autofree char *printable = spu_text_printable(text ? text : "");
    /* Some locales' spreadsheets split at a semicolon, which would start a cell in the middle of the text. */
    bool quoted = strpbrk(printable, ",;\"") != NULL;
    start_field(self);
    if (quoted)
        g_string_append_c(self->out, '"');
    if (looks_like_formula(printable))
        g_string_append_c(self->out, '\'');
    for (const char *at = printable; *at; at++) {
        if (*at == '"')
            g_string_append_c(self->out, '"');
        g_string_append_c(self->out, *at);
    }
    if (quoted)
        g_string_append_c(self->out, '"');
}

void spu_csv_integer(SpuCsv *self, gint64 value)
{
    start_field(self);
    spu_append_integer(self->out, value);
}

void spu_csv_number(SpuCsv *self, double value)
{
    start_field(self);
    spu_append_decimal(self->out, value);
}

void spu_csv_number_if(SpuCsv *self, bool is_known, double value)
{
    start_field(self);
    if (is_known)
        spu_append_decimal(self->out, value);
}

void spu_csv_end_row(SpuCsv *self)
{
    g_string_append(self->out, "\r\n");
    self->in_row = false;
}
