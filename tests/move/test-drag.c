/* Places, gains, and the drops that rewrite. */
#include "texts.h"
#include "transform/move/move.h"

static SpuChange *drop(const char *source, guint first_line, guint last_line, SpuMovePlaceKind kind, guint line,
                       SpuMoveFlags flags, SpuMessages *messages)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    const SpuProgram *program = revision->program;
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    g_autoptr(SpuDrag) drag = spu_drag_new(revision, &selection, spu_program_address_of_line(program, first_line),
                                           spu_program_address_of_line(program, last_line), flags, PROMISES_OF(flags));
    return spu_drag_drop(drag, (SpuMovePlace){kind, spu_program_address_of_line(program, line)}, NULL, messages);
}

static void drops(const char *source, guint from, SpuMovePlaceKind kind, guint to, SpuMoveFlags flags,
                  const char *expected)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuChange *change = drop(source, from, from, kind, to, flags, messages);
    assert_text(change, messages, expected);
}

static void refuses(const char *source, guint from, SpuMovePlaceKind kind, guint to, guint blamed, const char *words)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_refused(drop(source, from, from, kind, to, SPU_MOVE_REWRITE | NO_ALIAS, messages), messages, "unsafe-move",
                   blamed, words);
}

static void test_places_and_gains(void)
{
    g_autoptr(SpuRevision) revision = test_revision("il $3,1\nil $4,1\nil $5,1\nlqd $6,0($1)\nai $7,$6,1\n");
    SpuSelection selection = spu_selection_of_file(revision->analysis);
    g_autoptr(SpuDrag) drag = spu_drag_new(revision, &selection, 12, 12, 0, NULL);
    const GArray *places = spu_drag_places(drag);
    /* The load issues in cycle 2 and its reader in 8. Paired with the first il, or ahead of it, it issues in 0. */
    const double gains[] = {2, 2, 0};
    g_assert_cmpuint(places->len, ==, G_N_ELEMENTS(gains));
    for (guint i = 0; i < G_N_ELEMENTS(gains); i++) {
        SpuMovePlace place = g_array_index(places, SpuMovePlace, i);
        g_assert_cmpuint(place.address, ==, 4 * i);
        g_assert_cmpfloat(spu_drag_gain(drag, place), ==, gains[i]);
    }
}

static void test_runs_and_fills(void)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_text(drop("il $3,1\nil $4,1\nil $5,1", 1, 2, SPU_PLACE_AFTER, 3, 0, messages), messages,
                "il $5,1\nil $3,1\nil $4,1");
    drops("il $3,1\nlnop\nil $4,1\nlqd $5,0($1)\n", 4, SPU_PLACE_FILL, 2, 0, "il $3,1\nlqd $5,0($1)\nil $4,1\nlnop\n");
}

static void test_crossing_an_increment(void)
{
    drops("ai $3,$3,32\nlqd $5, 16($3) # x\n", 2, SPU_PLACE_BEFORE, 1, SPU_MOVE_REWRITE,
          "lqd $5, 48($3) # x\nai $3,$3,32\n");
    drops("stqd $5,0x10($3)\nai $3,$3,32\n", 2, SPU_PLACE_BEFORE, 1, SPU_MOVE_REWRITE,
          "ai $3,$3,32\nstqd $5,-0x10($3)\n");
    drops(".equ at,16\nlqd $5,at($3)\nai $3,$3,16\n", 2, SPU_PLACE_AFTER, 3, SPU_MOVE_REWRITE,
          ".equ at,16\nai $3,$3,16\nlqd $5,at-16($3)\n# The rewritten code holds only under these settings.\n"
          ".if at != 16\n\t.error \"a setting has changed since spuvis rewrote this code; optimize the original "
          "again\"\n.endif\n");
    refuses("ai $3,$3,4\nlqd $5,16($3)\n", 2, SPU_PLACE_BEFORE, 1, 1, "$3");
    refuses("ai $3,$3,16\nstqd $3,16($3)\n", 2, SPU_PLACE_BEFORE, 1, 1, "$3");
    refuses("ai $3,$3,32\nlqd $5,8176($3)\n", 2, SPU_PLACE_BEFORE, 1, 1, "$3");
}

static void test_rising_above_a_branch(void)
{
    drops("brz $3,out\nlqd $9,0($4)\nstqd $9,0($5)\nout: bi $0\n", 2, SPU_PLACE_BEFORE, 1, SPU_MOVE_REWRITE,
          "lqd $9,0($4)\nbrz $3,out\nstqd $9,0($5)\nout: bi $0\n");
    refuses("brz $3,out\nlqd $9,0($4)\nout: stqd $9,0($5)\nbi $0\n", 2, SPU_PLACE_BEFORE, 1, 1, "overwrite $9");
    refuses("brz $3,out\nlqd $4,0($4)\nout: bi $0\n", 2, SPU_PLACE_BEFORE, 1, 1, "may be a result");
    refuses("brz $3,out\nfm $9,$4,$4\nout: bi $0\n", 2, SPU_PLACE_BEFORE, 1, 1, "ignore-fp-flags");
    refuses("brz $3,out\nstqd $9,0($5)\nout: bi $0\n", 2, SPU_PLACE_BEFORE, 1, 1, "other path");
    refuses("brz $9,out\nil $9,0\nstqd $9,0($5)\nout: bi $0\n", 2, SPU_PLACE_BEFORE, 1, 1, "$9");
}

#define LOOP_END "stqd $10,0($3)\nai $3,$3,16\nai $4,$4,16\nai $5,$5,-1\n"

static void test_previous_iteration(void)
{
    const char *source = "f:\n.align 3\ntop:\nlqd $9,0($4)\nai $10,$9,1\n" LOOP_END "brnz $5,top\nbi $0\n";
    drops(source, 4, SPU_PLACE_PREVIOUS_ITERATION, 6, SPU_MOVE_REWRITE | NO_ALIAS,
          "f:\nlqd $9,0($4)\n.align 3\ntop:\nai $10,$9,1\nlqd $9,16($4)\n" LOOP_END "brnz $5,top\nbi $0\n");
    drops("top:\nlqd $9,0($4)\nai $10,$9,1\n" LOOP_END "brnz $5,top\nbi $0\n", 2, SPU_PLACE_PREVIOUS_ITERATION, 8,
          SPU_MOVE_REWRITE, "lqd $9,0($4)\nlnop\ntop:\nai $10,$9,1\n" LOOP_END "lqd $9,0($4)\nbrnz $5,top\nbi $0\n");
    refuses(source, 4, SPU_PLACE_PREVIOUS_ITERATION, 5, 5, "$9");
    refuses(source, 5, SPU_PLACE_PREVIOUS_ITERATION, 10, 4, "$9");
    refuses("top:\nlqd $9,0($4)\nai $10,$9,1\n" LOOP_END "brnz $5,top\nori $3,$9,0\nbi $0\n", 2,
            SPU_PLACE_PREVIOUS_ITERATION, 8, 8, "overwrite $9");
    refuses("brz $6,top\nil $7,1\ntop:\nlqd $9,0($4)\nai $10,$9,1\n" LOOP_END "brnz $5,top\nbi $0\n", 4,
            SPU_PLACE_PREVIOUS_ITERATION, 10, 4, "no place for a copy");
    refuses("top:\nlqd $9,0($3)\nai $10,$9,1\nstqd $10,16($3)\nai $3,$3,16\nai $5,$5,-1\nbrnz $5,top\nbi $0\n", 2,
            SPU_PLACE_PREVIOUS_ITERATION, 4, 4, "same memory");
}

static void test_gain_in_every_expansion(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".macro step r\nai \\r,\\r,1\nai \\r,\\r,1\nil $20+\\r,0\n.endm\n"
                                                    "step 3\nstep 4\nstep 5\n");
    SpuSelection selection = spu_selection_of_file(revision->analysis);
    g_autoptr(SpuDrag) drag = spu_drag_new(revision, &selection, 20, 20, SPU_MOVE_KEEP_PAIRS, NULL);
    SpuMovePlace place = {SPU_PLACE_BEFORE, 16};
    g_assert_true(spu_drag_is_in_definition(drag));
    g_assert_false(spu_drag_check(drag, (SpuMovePlace){SPU_PLACE_BEFORE, 4}, NULL));
    g_assert_true(spu_drag_check(drag, place, NULL));
    g_assert_cmpfloat(spu_drag_gain(drag, place), ==, 3);
    g_autoptr(SpuChange) change = spu_drag_drop(drag, place, NULL, NULL);
    g_assert_cmpfloat(spu_change_gain(change, &selection), ==, 3);
    g_assert_cmpuint(change->moved_first, ==, 16);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/drag/places-and-gains", test_places_and_gains);
    g_test_add_func("/drag/runs-and-fills", test_runs_and_fills);
    g_test_add_func("/drag/crossing-an-increment", test_crossing_an_increment);
    g_test_add_func("/drag/rising-above-a-branch", test_rising_above_a_branch);
    g_test_add_func("/drag/previous-iteration", test_previous_iteration);
    g_test_add_func("/drag/gain-in-every-expansion", test_gain_in_every_expansion);
    return g_test_run();
}
