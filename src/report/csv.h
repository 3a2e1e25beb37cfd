/* RFC 4180, a field at a time, whatever the locale. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Start from {.out = string}. */
typedef struct {
    GString *out;
    bool in_row;
} SpuCsv;

/* @names is the whole row, such as "line,cycles". */
void spu_csv_header(SpuCsv *self, const char *names);
/* Takes any bytes, and NULL for an empty field. Text that a spreadsheet would run as a formula gets an apostrophe. */
void spu_csv_text(SpuCsv *self, const char *text);
void spu_csv_integer(SpuCsv *self, gint64 value);
/* With up to six decimals. */
void spu_csv_number(SpuCsv *self, double value);
/* The field is empty unless @is_known. */
void spu_csv_number_if(SpuCsv *self, bool is_known, double value);
void spu_csv_end_row(SpuCsv *self);
