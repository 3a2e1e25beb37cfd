#include "present/table.h"
#include "present/text.h"

static void test_numbers(void)
{
    g_assert_cmpstr(spu_number(24).text, ==, "24");
    g_assert_cmpstr(spu_number(24.5).text, ==, "24.5");
    g_assert_cmpstr(spu_number(2.0 / 3).text, ==, "0.67");
    g_assert_cmpstr(spu_number(-0.001).text, ==, "0");
    g_assert_cmpstr(spu_number_fixed(1e300, 2).text, ==, "1.00e+300");
}

static void test_cutting_counts_cells(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    spu_text_append_padded(out, "画素の和", 6, false);
    spu_text_append_padded(out, "画", 3, true);
    g_assert_cmpstr(out->str, ==, "画素…  画");
}

static void test_table(void)
{
    g_autoptr(SpuTable) table = spu_table_new();
    g_autoptr(GString) out = g_string_new(NULL);
    spu_table_add_column(table, "Name", false);
    spu_table_add_column(table, "Cycles", true);
    spu_table_add_text(table, "画\033[\xff");
    spu_table_add_number(table, 1.5, 2);
    spu_table_print(table, out);
    g_assert_cmpstr(out->str, ==,
                    "Name   Cycles\n"
                    "画 [\xef\xbf\xbd    1.50\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/numbers", test_numbers);
    g_test_add_func("/text/cutting-counts-cells", test_cutting_counts_cells);
    g_test_add_func("/text/table", test_table);
    return g_test_run();
}
