/* CSV, JSON and terminal text, given awkward content. */
#include "report/csv.h"
#include "report/json.h"
#include "report/terminal.h"

#include <json-glib/json-glib.h>

static void test_csv_text(void)
{
    static const char *const cases[][2] = {
        {"a $3,$4", "\"a $3,$4\""},  {"say \"x\"", "\"say \"\"x\"\"\""}, {"=1+1", "'=1+1"},
        {" @sum", "' @sum"},         {"\t-2,3", "\"' -2,3\""},           {"a;=1", "\"a;=1\""},
        {"two\nlines", "two lines"}, {"\xff", "\xef\xbf\xbd"},           {NULL, ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        spu_csv_text(&(SpuCsv){.out = out}, cases[i][0]);
        g_assert_cmpstr(out->str, ==, cases[i][1]);
    }
}

static void test_csv_numbers(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    SpuCsv csv = {.out = out};
    spu_csv_integer(&csv, G_MININT64);
    spu_csv_number(&csv, 100);
    spu_csv_number(&csv, 2.0 / 3);
    spu_csv_number(&csv, -1e-9);
    spu_csv_number_if(&csv, false, 1);
    spu_csv_number(&csv, 0.5);
    spu_csv_end_row(&csv);
    g_assert_cmpstr(out->str, ==, "-9223372036854775808,100,0.666667,0,,0.5\r\n");
}

static void test_json_text_comes_back(void)
{
    const char *const texts[] = {"", "plain", "\"quoted\" \\ back", "tab\t\x01\x1f\x7f", "画素 بردار"};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        SpuJson *json = spu_json_begin(out);
        spu_json_string(json, "text", texts[i]);
        spu_json_finish(json);
        for (const char *at = out->str; *at; at++)
            g_assert_true((guchar)*at >= ' ' || *at == '\n');
        g_autoptr(JsonNode) root = json_from_string(out->str, NULL);
        g_assert_cmpstr(json_object_get_string_member(json_node_get_object(root), "text"), ==, texts[i]);
    }
}

static void test_paragraph(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *fits = g_strnfill(95, 'a'), *too_long = g_strnfill(120, 'b');
    g_autofree char *text = g_strdup_printf("%s to the %s end", fits, too_long);
    g_autofree char *expected = g_strdup_printf("  %s to\n  the\n  %s\n  end\n", fits, too_long);
    spu_terminal_paragraph(&(SpuTerminal){.out = out}, SPU_INK_BOLD, text, 2);
    g_assert_cmpstr(out->str, ==, expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/writers/csv-text", test_csv_text);
    g_test_add_func("/writers/csv-numbers", test_csv_numbers);
    g_test_add_func("/writers/json-text-comes-back", test_json_text_comes_back);
    g_test_add_func("/writers/paragraph", test_paragraph);
    return g_test_run();
}
