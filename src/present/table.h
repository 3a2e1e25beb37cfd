/* A grid of text for people, to print or to paint. Its first row holds the titles. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    GArray *is_number; /* bool, for each column: it is aligned to the right */
    GPtrArray *cells;  /* char *, row after row */
} SpuTable;

SpuTable *spu_table_new(void);
void spu_table_free(SpuTable *self);

/* Every column comes before the first cell. */
void spu_table_add_column(SpuTable *self, const char *title, bool is_number);
/* These fill the next cell. @text may be in any encoding. */
void spu_table_add_text(SpuTable *self, const char *text);
void spu_table_add_number(SpuTable *self, double value, guint decimals);

guint spu_table_count_rows(const SpuTable *self);
const char *spu_table_cell(const SpuTable *self, guint row, guint column);
/* Appends a line for each row, aligned for a terminal. */
void spu_table_print(const SpuTable *self, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuTable, spu_table_free)
