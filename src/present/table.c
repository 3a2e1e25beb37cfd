#include "present/table.h"

#include "present/text.h"

#define COLUMN_GAP 2

SpuTable *spu_table_new(void)
{
    SpuTable *self = g_new(SpuTable, 1);
    self->is_number = g_array_new(FALSE, FALSE, sizeof(bool));
    self->cells = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void spu_table_free(SpuTable *self)
{
    g_array_unref(self->is_number);
    g_ptr_array_unref(self->cells);
    g_free(self);
}

void spu_table_add_column(SpuTable *self, const char *title, bool is_number)
{
    g_array_append_val(self->is_number, is_number);
    spu_table_add_text(self, title);
}

void spu_table_add_text(SpuTable *self, const char *text)
{
    g_ptr_array_add(self->cells, spu_text_printable(text));
}

void spu_table_add_number(SpuTable *self, double value, guint decimals)
{
    spu_table_add_text(self, spu_number_fixed(value, decimals).text);
}

guint spu_table_count_rows(const SpuTable *self)
{
    return self->cells->len / self->is_number->len;
}

const char *spu_table_cell(const SpuTable *self, guint row, guint column)
{
    return self->cells->pdata[row * self->is_number->len + column];
}

void spu_table_print(const SpuTable *self, GString *out)
{
    guint n_columns = self->is_number->len;
    g_autofree guint *widths = g_new0(guint, n_columns);
    for (guint i = 0; i < self->cells->len; i++)
        widths[i % n_columns] = MAX(widths[i % n_columns], spu_text_cells(self->cells->pdata[i]));

    for (guint row = 0; row < spu_table_count_rows(self); row++) {
        for (guint column = 0; column < n_columns; column++) {
            spu_text_append_padded(out, spu_table_cell(self, row, column), widths[column],
                                   g_array_index(self->is_number, bool, column));
            spu_text_append_spaces(out, COLUMN_GAP);
        }
        spu_text_end_line(out);
    }
}
