/* Each format of a loop that is short enough to time by hand. */
#include "report/analyze.h"
#include "report/versions.h"
#include "support.h"

#include <json-glib/json-glib.h>

/* Without a hint, so an iteration takes the 9 cycles of the straight view and 17 for the miss. */
static const char loop[] = "top: ai $3,$3,16\n"
                           "lqd $4,0($5)\n"
                           "a $6,$4,$4\n"
                           "lnop\n"
                           "fa $7,$6,$6\n"
                           "brnz $3,top\n"
                           "bi $0\n";

static char *report_on(const char *source, SpuReport report, SpuFormat format)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autofree char *path = test_scratch_path("report");
    report.revision = revision;
    report.selection = spu_selection_of_hottest(revision->analysis);
    report.selection.pixels = 4;
    g_assert_true(spu_report_write(&report, format, path, NULL));
    return test_scratch_read("report");
}

static void assert_value(const char *json, const char *path, const char *expected)
{
    g_autoptr(JsonNode) root = json_from_string(json, NULL);
    g_autoptr(JsonNode) matches = json_path_query(path, root, NULL);
    g_autofree char *text = json_to_string(matches, FALSE);
    g_assert_cmpstr(text, ==, expected);
}

static void test_json(void)
{
    g_autofree char *json = report_on(loop, (SpuReport){.whole_file = true}, SPU_FORMAT_JSON);
    assert_value(json, "$.instructions[*].issue", "[0,0,6,6,8,8,9]");
    assert_value(
        json, "$.instructions[2]",
        "[{\"address\":8,\"line\":3,\"mnemonic\":\"a\",\"text\":\"a $6,$4,$4\",\"pipe\":0,\"issue\":6,"
        "\"latency\":2,\"dual\":true,\"stall\":5,\"cause\":{\"kind\":\"dependency\",\"register\":4,\"line\":2}}]");
    assert_value(json, "$.loops[*].cycles_per_pixel", "[2.25]");
    assert_value(json, "$.loops[*].instructions_per_pixel", "[1.5]");
    assert_value(json, "$.loops[*].steady.cycles", "[26]");
    assert_value(json, "$.loops[*].steady.breakdown.branch_miss", "[17]");
    assert_value(json, "$.loops[*].bounds", "[{\"even\":3,\"odd\":2,\"recurrence\":2,\"memory\":0}]");
    assert_value(json, "$.advice[0].kind", "[\"unhinted-branch\"]");
}

static void test_json_origins(void)
{
    g_autofree char *json = report_on(".file 1 \"fir.c\"\n.macro m\nil $3,0\n.endm\n.loc 1 12\nm\n",
                                      (SpuReport){.whole_file = true}, SPU_FORMAT_JSON);
    assert_value(json, "$.instructions[0].line", "[6]");
    assert_value(json, "$.instructions[0].defined_at", "[{\"file\":\"test.s\",\"line\":3}]");
    assert_value(json, "$.instructions[0].compiled_from", "[{\"file\":\"fir.c\",\"line\":12}]");
    assert_value(json, "$.loops", "[[]]");
    assert_value(json, "$.selection.cycles", "[1]");
}

static void test_csv(void)
{
    g_autofree char *rows = report_on(loop, (SpuReport){0}, SPU_FORMAT_CSV);
    g_autofree char *summary = report_on(loop, (SpuReport){.summary = true}, SPU_FORMAT_CSV);
    g_auto(GStrv) lines = g_strsplit(rows, "\r\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 1 + 6 + 1);
    g_assert_true(g_str_has_prefix(lines[0], "address,line,text,pipe,issue,latency,stall,dual,cause"));
    g_assert_true(g_str_has_prefix(lines[3], "8,3,\"a $6,$4,$4\",0,6,2,5,true,dependency,\"waits 5 cycles for $4"));
    g_assert_true(g_str_has_suffix(summary, "\r\ntop,1,6,4,9,6,1,2.25,1.5,0.666667,0.555556,26,6.5,3,2,2,5,0,\r\n"));
}

static char *squeezed(const char *text)
{
    g_autoptr(GRegex) blanks = g_regex_new(" {20,}", 0, 0, NULL);
    return g_regex_replace_literal(blanks, text, -1, 0, "~", 0, NULL);
}

static void test_timing(void)
{
    g_autofree char *listing = report_on("\xef\xbb\xbf# head\r\n.text 1\r\nbi $0\r\n.text 0\r\n\r\nil $3,0\r\n"
                                         "fsm $4,$3 # late\r\nil $5,0; lnop",
                                         (SpuReport){.whole_file = true}, SPU_FORMAT_TIMING);
    g_autofree char *short_listing = squeezed(listing);
    g_assert_cmpstr(short_listing, ==,
                    "~# head\n~.text 1\n"
                    "1      4567~bi $0\n"
                    "~.text 0\n\n"
                    "0d 01~il $3,0\n"
                    "1d --2345~fsm $4,$3 # late\n"
                    "~il $5,0; lnop\n"
                    "0D    34~\t+ il $5,0\n"
                    "1D    3~\t+ lnop\n");
}

static void test_timing_wraps(void)
{
    g_autofree char *listing =
        report_on("dfa $3,$3,$3\ndfa $3,$3,$3\ndfa $3,$3,$3\ndfa $3,$3,$3\n", (SpuReport){0}, SPU_FORMAT_TIMING);
    g_assert_true(g_str_has_suffix(listing, "0  01                         ------------90123456789 dfa $3,$3,$3\n"));
}

static void test_text_diagram(void)
{
    g_autofree char *text = report_on(loop, (SpuReport){0}, SPU_FORMAT_TEXT);
    g_assert_nonnull(strstr(text, "test.s, loop “top”\nStraight  9 cycles · 6 instructions · 2.25 cycles/pixel"));
    g_assert_nonnull(strstr(text, "\nSteady    26 cycles"));
    g_assert_nonnull(strstr(text,
                            "top ┌    0     1 ai   $3,$3,16 █                  █    2 lqd  $4,0($5)\n"
                            "    │    1       -             │                  │      a waits 5 for $4 from line 2\n"));
    g_assert_nonnull(strstr(text, "    └    8     5 fa   $7,$6,$6         █  █            6 brnz $3,top\n"));
    g_assert_nonnull(strstr(text, "[unhinted-branch]"));
}

static void test_color_changes_nothing_else(void)
{
    g_autofree char *plain = report_on(loop, (SpuReport){0}, SPU_FORMAT_TEXT);
    g_autofree char *colored = report_on(loop, (SpuReport){.color = true}, SPU_FORMAT_TEXT);
    g_autoptr(GRegex) escapes = g_regex_new("( |\033\\[[0-9;]*m)*(?=\n)|\033\\[[0-9;]*m", 0, 0, NULL);
    g_autofree char *stripped = g_regex_replace_literal(escapes, colored, -1, 0, "", 0, NULL);
    g_assert_cmpstr(colored, !=, plain);
    g_assert_cmpstr(stripped, ==, plain);
}

static void test_summary_has_no_diagram(void)
{
    g_autofree char *text = report_on(loop, (SpuReport){.summary = true}, SPU_FORMAT_TEXT);
    g_autofree char *json = report_on(loop, (SpuReport){.summary = true}, SPU_FORMAT_JSON);
    g_assert_true(strstr(text, "9 cycles") && !strstr(text, "█"));
    assert_value(json, "$.instructions", "[]");
}

static void test_every_form_of_no_code(void)
{
    for (SpuFormat format = 0; format < SPU_N_FORMATS; format++) {
        g_autofree char *text =
            format == SPU_FORMAT_HEX ? NULL : report_on(".data\n.long 1\n", (SpuReport){.whole_file = true}, format);
        g_assert_true(format == SPU_FORMAT_HEX || (*text && !strstr(text, "nan")));
    }
}

static void add_version(GPtrArray *versions, const char *name, const char *source, double pixels, double microseconds)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    selection.pixels = pixels;
    SpuVersion *version = spu_version_new(name, revision, &selection);
    version->microseconds = microseconds;
    g_ptr_array_add(versions, version);
}

static void test_versions(void)
{
    g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func((GDestroyNotify)spu_version_free);
    g_autofree char *path = test_scratch_path("report");
    add_version(versions, "=first", loop, 1, 0);
    add_version(versions, "wider", loop, 4, 10);
    add_version(versions, "bare", "il $3,0; il $4,0; il $5,0", 2, 4);

    g_assert_true(spu_versions_write(versions, SPU_FORMAT_JSON, SPU_THEME_LIGHT, path, NULL));
    g_autofree char *json = test_scratch_read("report");
    assert_value(json, "$.versions[*].speedup", "[1,4,6]");
    assert_value(json, "$.versions[*].code_bytes", "[28,28,12]");
    assert_value(json, "$.versions[*].registers", "[5,5,3]");
    assert_value(json, "$.versions[*].run_speedup", "[1,2.5]");

    g_assert_true(spu_versions_write(versions, SPU_FORMAT_CSV, SPU_THEME_LIGHT, path, NULL));
    g_autofree char *csv = test_scratch_read("report");
    g_assert_nonnull(strstr(csv, "\r\n'=first,top,"));
    g_assert_true(strstr(csv, ",12,6,4,2.5,") != NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report/json", test_json);
    g_test_add_func("/report/json-origins", test_json_origins);
    g_test_add_func("/report/csv", test_csv);
    g_test_add_func("/report/timing", test_timing);
    g_test_add_func("/report/timing-wraps", test_timing_wraps);
    g_test_add_func("/report/text-diagram", test_text_diagram);
    g_test_add_func("/report/color-changes-nothing-else", test_color_changes_nothing_else);
    g_test_add_func("/report/summary-has-no-diagram", test_summary_has_no_diagram);
    g_test_add_func("/report/every-form-of-no-code", test_every_form_of_no_code);
    g_test_add_func("/report/versions", test_versions);
    return g_test_run();
}
