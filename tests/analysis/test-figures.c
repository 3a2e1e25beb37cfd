/* The path that a loop's figures are for, the hint in force on it, and the figures themselves. */
#include "analysis/figures.h"
#include "analysis/path.h"
#include "support.h"

#define HINT "hbrr close,top;"
#define LOOP "top: nop; close: brnz $3,top;"

static SpuSelection select_top(const SpuRevision *revision)
{
    SpuSelection loop;
    g_assert_true(spu_selection_find(revision->analysis, "top", &loop, NULL));
    return loop;
}

static SpuFigures measure_top(const char *source)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    SpuSelection loop = select_top(revision);
    return spu_figures_measure(revision->analysis, &loop);
}

static void test_hint_on_entry(void)
{
    static const struct {
        const char *source;
        bool holds;
    } cases[] = {
        {HINT LOOP, true},
        {"hbra close,top;" LOOP, true},
        {"hbr close,$4;" LOOP, true},
        {"hbrr close,close;" LOOP, false},
        {HINT "hbrp; dsync;" LOOP, true},
        {HINT "sync;" LOOP, false},
        {HINT "hbr end,$0;" LOOP "end: bi $0", false},
        {HINT "brz $4,top; sync;" LOOP, true},
        {"brz $4,top;" HINT "bi $0;" LOOP, false},
        {"br setup;" LOOP "bi $0; setup:" HINT "br top", true},
        {HINT "outer: nop;" LOOP "brnz $4,outer", true},
        {"outer:" HINT LOOP "hbrr end,outer; end: brnz $4,outer", true},
        {"outer: nop;" LOOP HINT "brnz $4,outer", true},
        {LOOP HINT "bi $0", false},
        {HINT "brsl $0,leaf;" LOOP "bi $0; leaf: bi $0", true},
        {HINT "brsl $0,leaf;" LOOP "bi $0; leaf: hbr end,$0; end: bi $0", false},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        if ((measure_top(cases[i].source).steady.breakdown[SPU_CYCLE_BRANCH_MISS] == 0) != cases[i].holds)
            g_error("the hint %s hold in: %s", cases[i].holds ? "should" : "should not", cases[i].source);
}

static void test_paths(void)
{
    static const struct {
        const char *source;
        guint taken_line;
        const char *words; /* a * marks the call that is left out */
    } cases[] = {
        {"top: brz $3,skip\nnop\nskip: brnz $4,top", 0, "0 1 2"},
        {"top: brz $3,skip\nnop\nskip: brnz $4,top", 1, "0 2"},
        {"top: br skip; nop; skip: brnz $4,top", 0, "0 2"},
        {"top: brz $3,stay; bi $0; stay: br top", 0, "0 2"},
        {"top: brz $3,end\nbr top\nend: bi $0", 1, "0 1"},
        {"top: brz $3,top\nnop\nbr top", 0, "0 1 2"},
        {"top: brz $3,top\nnop\nbr top", 1, "0"},
        {"top: brz $3,cold\nwarm: brnz $4,top; bi $0; cold: nop; br warm", 1, "0 3 4 1"},
        {"top: nop; inner: nop; brnz $3,inner; brnz $4,top", 0, "0 1 2 3"},
        {"top: br test; inner: nop; test: brnz $3,inner; brnz $4,top", 0, "0 1 2 3"},
        {"top: lqd $5,0($3); bi $5\none: br top\ntwo: br top\n.data\n.long one,two", 3, "0 1 3"},
        {"top: brsl $0,f; brnz $80,top; bi $0; f: nop; bi $0", 0, "0 3 4 1"},
        {"top: brsl $75,f; brnz $80,top; bi $0; f: bi $75", 0, "0 3 1"},
        {"top: brsl $0,f; brnz $80,top; bi $0; f: br g; g: bi $0", 0, "0 3 4 1"},
        {"top: brsl $0,f; brnz $80,top; bi $0; f: brsl $0,f; bi $0", 0, "0 3* 4 1"},
        {"top: brsl $0,elsewhere; brnz $80,top", 0, "0* 1"},
        {"top: bisl $0,$81; brnz $80,top", 0, "0* 1"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) plain = test_revision(cases[i].source);
        g_autoptr(SpuRevision) revision = spu_revision_with_model(plain, &(SpuModel){NULL, &cases[i].taken_line, 1});
        g_autoptr(SpuPath) path = spu_path_new(revision->analysis, select_top(revision).loop);
        g_autoptr(GString) words = g_string_new(NULL);
        for (guint step = 0; step < path->steps->len; step++) {
            guint32 address = g_array_index(path->steps, SpuStep, step).address;
            g_string_append_printf(words, "%s%u%s", step ? " " : "", address / 4,
                                   address == path->call_left_out ? "*" : "");
        }
        g_assert_cmpstr(words->str, ==, cases[i].words);
    }
}

static void test_counts(void)
{
    /* Cycles 1, 7, 7, 9 and 9 of the straight view. */
    SpuFigures figures = measure_top(HINT "top: lqd $3,0($4); a $5,$5,$3; lnop; ai $4,$5,16; close: brnz $3,top");
    g_assert_cmpint(figures.cycles, ==, 9);
    g_assert_cmpuint(figures.instructions, ==, 5);
    g_assert_cmpuint(figures.nops, ==, 1);
    g_assert_cmpuint(figures.registers, ==, 3);
    g_assert_cmpint(figures.breakdown[SPU_CYCLE_DUAL], ==, 2);
    g_assert_cmpint(figures.breakdown[SPU_CYCLE_SINGLE], ==, 1);
    g_assert_cmpint(figures.breakdown[SPU_CYCLE_DEPENDENCY], ==, 6);
    g_assert_cmpuint(figures.bounds.even, ==, 2);
    g_assert_cmpuint(figures.bounds.odd, ==, 2);
    g_assert_cmpfloat(figures.bounds.recurrence, ==, 10);
    g_assert_cmpfloat(figures.steady.cycles, ==, 10);
}

static void test_bounds(void)
{
    static const struct {
        const char *body;
        double recurrence, best;
    } cases[] = {
        {"lqd $3,0($4); fa $5,$3,$3", 0, 2},
        {"ai $3,$3,1; mpy $4,$4,$3", 7, 7},
        {"addx $3,$4,$5", 2, 2},
        /* Only true dependences count: the il ends the chain. */
        {"fa $3,$3,$3; il $3,0", 0, 2},
        /* Three registers hand one value round in two iterations. */
        {"ai $5,$3,0; mpyi $3,$4,1; ai $4,$5,0", 5.5, 5.5},
        {"dfa $3,$4,$4; dfa $5,$4,$4", 0, 15},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf(HINT "top: %s; close: brnz $9,top", cases[i].body);
        SpuFigures figures = measure_top(source);
        g_assert_cmpfloat(figures.bounds.recurrence, ==, cases[i].recurrence);
        g_assert_cmpfloat(figures.bounds.best, ==, cases[i].best);
        g_assert_cmpfloat(figures.steady.cycles, >=, cases[i].best);
    }
}

static void test_loop_in_pieces(void)
{
    SpuFigures apart = measure_top("top: lqd $5,0($3); brz $5,rare; brnz $4,top\n"
                                   ".rept 40; fa $6,$6,$7; .endr; bi $0\n"
                                   "rare: ai $9,$9,1; br top");
    g_assert_cmpuint(apart.instructions, ==, 5);
    g_assert_cmpuint(apart.steady_instructions, ==, 3);
    /* The load in cycle 0, the branches in 6 and 7, and the rare pair in 8. */
    g_assert_cmpint(apart.cycles, ==, 9);
    g_assert_cmpuint(measure_top("top: brz $3,cold; warm: brnz $4,top; bi $0; cold: nop; br warm").instructions, ==, 4);
}

static void test_memory(void)
{
    static const struct {
        const char *body;
        double memory;
        guint stride;
    } cases[] = {
        {"lqd $6,0($3); fa $6,$6,$6; stqd $6,0($3)", 13, 0},
        {"lqd $6,0($3); fa $6,$6,$6; stqd $6,0($4)", 0, 0},
        {"lqd $6,0($3); fa $6,$6,$6; stqd $6,0($3); ai $3,$3,16", 0, 16},
        {"lqd $6,0($3); fa $6,$6,$6; stqd $6,16($3); ai $3,$3,16", 13, 16},
        {"lqd $6,0($3); fa $6,$6,$6; stqd $6,-64($3); ai $3,$3,-32", 6.5, 32},
        {"lqa $6,256; il $7,1; stqa $7,256", 0, 0},
        /* A spill within the iteration, and a chain that is slower in registers. */
        {"stqd $6,32($1); lqd $6,32($1); ai $6,$6,1", 9, 0},
        {"lqd $6,32($1); stqd $6,32($1); mpy $7,$7,$7; mpy $7,$7,$7", 7, 0},
        {"lqx $6,$3,$4; a $4,$4,$20", 0, 1024},
        {"lqd $6,0($3); stqd $6,0($4); ai $3,$3,64; ai $4,$4,16", 0, 16},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf("il $20,1024;" HINT "top: %s; close: brnz $9,top", cases[i].body);
        SpuFigures figures = measure_top(source);
        g_assert_cmpfloat(figures.bounds.memory, ==, cases[i].memory);
        g_assert_cmpuint(figures.stride, ==, cases[i].stride);
        g_assert_cmpfloat(figures.steady.cycles, >=, figures.bounds.best);
    }
}

static void test_assumptions(void)
{
    g_assert_cmpuint(measure_top(HINT "top: rchcnt $3,$ch29; close: brz $3,top").assumptions, ==, 0);
    g_assert_cmpuint(measure_top("top: rdch $3,$ch29; br top").assumptions, ==, SPU_ASSUMES_CHANNEL_READY);
    g_assert_cmpuint(measure_top("hbr close,$4;" LOOP).assumptions, ==, SPU_ASSUMES_HINT_IS_RIGHT);
    g_assert_cmpuint(measure_top("top: lqa $3,0; il $3,0; br top").assumptions, ==, SPU_ASSUMES_WRITE_ORDER);

    g_autoptr(SpuRevision) cell = test_revision(LOOP);
    g_autoptr(SpuRevision) edp = spu_revision_with_model(cell, &(SpuModel){.cpu = &spu_cpu_edp});
    SpuSelection loop = select_top(edp);
    g_assert_cmpuint(spu_figures_measure(edp->analysis, &loop).assumptions, ==, SPU_ASSUMES_EDP);
}

static void test_missing_instruction_is_a_warning(void)
{
    g_autoptr(SpuProgram) program = test_program("nop\ndfceq $3,$4,$5\n");
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuAnalysis) edp = spu_analysis_new(program, &(SpuModel){.cpu = &spu_cpu_edp}, messages);
    g_assert_cmpuint(messages->list->len, ==, 0);
    g_autoptr(SpuAnalysis) cell = spu_analysis_new(program, NULL, messages);
    g_assert_cmpuint(spu_messages_find(messages, "missing-instruction")->line, ==, 2);
    g_assert_cmpuint(cell->straight->n_events, ==, edp->straight->n_events);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/figures/hint-on-entry", test_hint_on_entry);
    g_test_add_func("/figures/paths", test_paths);
    g_test_add_func("/figures/counts", test_counts);
    g_test_add_func("/figures/bounds", test_bounds);
    g_test_add_func("/figures/loop-in-pieces", test_loop_in_pieces);
    g_test_add_func("/figures/memory", test_memory);
    g_test_add_func("/figures/assumptions", test_assumptions);
    g_test_add_func("/figures/missing-instruction", test_missing_instruction_is_a_warning);
    return g_test_run();
}
