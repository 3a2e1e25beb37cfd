#include "present/figures.h"

static const SpuFigures loop = {.pixels = 16,
                                .instructions = 14,
                                .nops = 1,
                                .cycles = 26,
                                .is_loop = true,
                                .steady = {.cycles = 40},
                                .steady_instructions = 20,
                                .steady_nops = 4};

static void assert_text(SpuFigure figure, const SpuFigures *figures, SpuView view, const char *expected)
{
    SpuNumber number = spu_figure_text(figure, figures, view);
    g_assert_cmpstr(number.text, ==, expected);
}

static void test_rates_follow_the_view(void)
{
    assert_text(SPU_FIGURE_CYCLES_PER_PIXEL, &loop, SPU_VIEW_STEADY, "2.50");
    assert_text(SPU_FIGURE_STEADY_CYCLES_PER_PIXEL, &loop, SPU_VIEW_STRAIGHT, "2.50");
    assert_text(SPU_FIGURE_IPC, &loop, SPU_VIEW_STRAIGHT, "0.54");
    assert_text(SPU_FIGURE_IPC_WITHOUT_NOPS, &loop, SPU_VIEW_STRAIGHT, "0.50");
    assert_text(SPU_FIGURE_IPC_WITHOUT_NOPS, &loop, SPU_VIEW_STEADY, "0.40");
}

static void test_what_is_no_loop_has_no_steady_figures(void)
{
    const SpuFigures empty = {.pixels = 1};
    assert_text(SPU_FIGURE_STEADY_CYCLES, &empty, SPU_VIEW_STRAIGHT, "–");
    assert_text(SPU_FIGURE_IPC, &empty, SPU_VIEW_STRAIGHT, "0.00");
}

static void test_every_row_is_filled(void)
{
    for (SpuFigure figure = 0; figure < SPU_N_FIGURES; figure++) {
        g_autofree char *title = spu_figure_title(figure, "50%s");
        g_assert_true(spu_figure_table[figure].key && spu_figure_table[figure].get && *title);
    }
    g_autofree char *title = spu_figure_title(SPU_FIGURE_CYCLES_PER_PIXEL, "50%s");
    g_assert_cmpstr(title, ==, "Cycles/50%s");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/figure-table/rates-follow-the-view", test_rates_follow_the_view);
    g_test_add_func("/figure-table/no-loop", test_what_is_no_loop_has_no_steady_figures);
    g_test_add_func("/figure-table/every-row-is-filled", test_every_row_is_filled);
    return g_test_run();
}
