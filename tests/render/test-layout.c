#include "support-layout.h"

#define MACRO ".macro step r\n lqd \\r,0($3)\n a \\r,\\r,\\r\n.endm\n"

/* A letter for each row: Dual, Even, Odd, a dash for a stall, Call, and a dot while results drain. */
static void assert_rows(const SpuLayout *layout, const char *expected)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (guint i = 0; i < spu_layout_count_rows(layout); i++) {
        SpuRow row = spu_layout_row(layout, i);
        guint pipes = (row.slots[SPU_PIPE_EVEN] != SPU_NONE) + 2 * (row.slots[SPU_PIPE_ODD] != SPU_NONE);
        char letter = row.kind == SPU_ROW_ISSUE ? "?EOD"[pipes] : "?-C."[row.kind];
        g_string_append_c(letters, row.iteration ? g_ascii_tolower(letter) : letter);
    }
    g_assert_cmpstr(letters->str, ==, expected);
}

static void assert_takes(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void test_row_per_cycle(void)
{
    g_autoptr(SpuLayout) layout = test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, NULL);
    assert_rows(layout, "D-----E-OD.....");
    for (guint i = 0; i < spu_layout_count_rows(layout); i++) {
        g_assert_cmpint(spu_layout_row(layout, i).cycle, ==, i);
        g_assert_cmpint(spu_layout_row(layout, i).starts_stall, ==, i == 1 || i == 7);
    }
}

static void test_row_per_instruction(void)
{
    g_autoptr(SpuLayout) layout =
        test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, &(SpuLayoutOptions){.kind = SPU_DIAGRAM_TIMELINE});
    assert_rows(layout, "EOEOEO");
    g_assert_cmpint(spu_layout_row(layout, 3).cycle, ==, 8);
}

static void test_line_numbers(void)
{
    const SpuLayoutOptions numbered = {.line_numbers = true};
    g_autoptr(SpuLayout) plain = test_layout("nop\n", SPU_VIEW_STRAIGHT, NULL);
    g_autofree char *blank_lines = g_strnfill(12344, '\n'), *source = g_strconcat(blank_lines, "nop\n", NULL);
    g_autoptr(SpuLayout) far = test_layout(source, SPU_VIEW_STRAIGHT, &numbered);
    g_assert_cmpuint(spu_layout_get_widths(plain)->line, ==, 0);
    g_assert_cmpuint(spu_layout_get_widths(far)->line, ==, strlen("12345"));
}

static void test_ghosts(void)
{
    g_autoptr(SpuLayout) whole = test_layout(TEST_LOOP, SPU_VIEW_STEADY, NULL);
    g_autoptr(SpuLayout) trimmed = test_layout(TEST_LOOP, SPU_VIEW_STEADY, &(SpuLayoutOptions){.ghost_cycles = 2});
    g_assert_true(spu_layout_row(whole, 0).iteration == -1);
    g_assert_true(spu_layout_row(whole, spu_layout_count_rows(whole) - 1).iteration == 1);
    g_assert_cmpint(spu_layout_row_of(trimmed, 0), ==, SPU_NONE);
    g_assert_cmpint(spu_layout_find(trimmed, 8), ==, 6);
    g_assert_cmpint(spu_layout_row_of(trimmed, 6), ==, 2);
    g_assert_cmpint(spu_layout_row(trimmed, 2).cycle, ==, 0);
}

static void test_words(void)
{
    g_autoptr(SpuLayout) layout = test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, NULL);
    assert_takes(spu_layout_describe_row(layout, 0), "Cycle 0. Even pipe: ai $3,$3,16. Odd pipe: lqd $4,0($5).");
    assert_takes(spu_layout_describe_row(layout, 2), "Cycle 2. a waits 5 for $4 from line 4");
    /* It stalls for two cycles, of which one is empty. */
    assert_takes(spu_layout_stall_label(layout, 3, SPU_STALL_IN_FULL, SPU_WORDING_ENGLISH),
                 "stqd waits for $6 from line 5");
}

static void test_gutter(void)
{
    g_autoptr(SpuLayout) layout =
        test_file_layout("f: lnop\nouter: lnop\n.Ldebug: lnop\ninner: lnop\nbrz $3,inner\nbrz $4,outer\nbi $0\n", NULL);
    const char *const labels[] = {"f", "outer", NULL, "inner", NULL, NULL, NULL};
    const char *const strokes[] = {"  ", "/ ", "| ", "|/", "|\\", "\\ ", "  "};
    for (guint i = 0; i < G_N_ELEMENTS(labels); i++) {
        SpuRow row = spu_layout_row(layout, i);
        SpuBracket brackets[SPU_MAX_BRACKETS];
        spu_layout_brackets(layout, &row, brackets);
        char drawn[] = {" |/\\["[brackets[0]], " |/\\["[brackets[1]], 0};
        g_assert_cmpstr(spu_layout_label(layout, &row), ==, labels[i]);
        g_assert_cmpstr(drawn, ==, strokes[i]);
    }
}

static void test_folded_calls(void)
{
    const char *source = MACRO "step $4\nstep $5\n";
    g_autoptr(SpuLayout) folded = test_file_layout(source, &(SpuLayoutOptions){.fold_calls = true});
    g_autoptr(SpuLayout) opened =
        test_file_layout(source, &(SpuLayoutOptions){.fold_calls = true, .unfolded = &(guint32){8}, .n_unfolded = 1});
    g_autoptr(SpuLayout) alone = test_file_layout(MACRO "step $4\n", &(SpuLayoutOptions){.fold_calls = true});
    assert_rows(folded, "CC");
    assert_rows(opened, "CO-----E.");
    assert_rows(alone, "O-----E.");
    assert_takes(spu_layout_describe_row(folded, 1), "Cycle 7. step $5: 7 cycles, 2 instructions");
}

static void test_no_code(void)
{
    g_autoptr(SpuLayout) layout = test_file_layout(".data\n.long 1\n", NULL);
    assert_rows(layout, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layout/row-per-cycle", test_row_per_cycle);
    g_test_add_func("/layout/row-per-instruction", test_row_per_instruction);
    g_test_add_func("/layout/line-numbers", test_line_numbers);
    g_test_add_func("/layout/ghosts", test_ghosts);
    g_test_add_func("/layout/words", test_words);
    g_test_add_func("/layout/gutter", test_gutter);
    g_test_add_func("/layout/folded-calls", test_folded_calls);
    g_test_add_func("/layout/no-code", test_no_code);
    return g_test_run();
}
