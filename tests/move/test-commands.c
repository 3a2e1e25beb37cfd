#include "analysis/figures.h"
#include "texts.h"
#include "transform/move/commands.h"

#define FIXED "# spuvis: fixed-addresses\n"

static SpuChange *repad(const char *source, SpuMessages *messages)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    SpuChange *change = spu_repad(revision, &selection, NULL, messages);
    g_assert_cmpfloat(spu_repad_gain(revision, &selection), ==, change ? spu_change_gain(change, &selection) : 0);
    return change;
}

#define PAIRS "il $4,1\nlqd $5,0($1)\nil $6,1\nlqd $7,0($1)\nil $8,1\nlqd $9,0($1)\n"

static void test_repad(void)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_text(repad("il $3,1\n" PAIRS "il $10,1\n", messages), messages, "il $3,1\nlnop\n" PAIRS "il $10,1\nlnop\n");
    assert_text(repad(FIXED "il $3,1\n" PAIRS "il $10,1\nnop\nlnop\n", messages), messages,
                FIXED "il $3,1\nlnop\n" PAIRS "il $10,1\nlnop\n");
    assert_refused(repad(FIXED "il $3,1\n" PAIRS "il $10,1\n", messages), messages, "no-gain", 2, "no other layout");
}

/* Every way to put at most one no-op before each of a few instructions, and after them. */
static gint64 fewest_cycles(char **lines, guint count)
{
    gint64 fewest = G_MAXINT64;
    for (guint mask = 0; mask < 1u << count; mask++) {
        g_autoptr(GString) source = g_string_new(NULL);
        guint n_words = 0;
        for (guint i = 0; i < count; i++) {
            if (mask >> i & 1)
                g_string_append(source, n_words++ % 2 ? "lnop\n" : "nop\n");
            g_string_append(source, lines[i]);
            n_words++;
        }
        g_string_append(source, (n_words - count) % 2 == 0 ? "" : n_words % 2 ? "lnop\n" : "nop\n");
        g_autoptr(SpuRevision) revision = test_revision(source->str);
        SpuSelection selection = spu_selection_of_file(revision->analysis);
        gint64 cycles = spu_figures_measure(revision->analysis, &selection).cycles;
        fewest = MIN(fewest, cycles);
    }
    return fewest;
}

static void test_repad_is_optimal(void)
{
    static const char *const ops[] = {"ai", "shli", "mpyi", "rotqbyi", "shlqbyi"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (guint round = 0; round < 30; round++) {
        g_auto(GStrv) lines = g_new0(char *, 8);
        for (guint i = 0; i < 7; i++)
            lines[i] = g_strdup_printf("%s $%u,$%d,1\n", ops[g_rand_int_range(random, 0, G_N_ELEMENTS(ops))], 3 + i,
                                       g_rand_int_range(random, 3, 20));
        g_autofree char *source = g_strjoinv("", lines);
        g_autoptr(SpuRevision) revision = test_revision(source);
        SpuSelection selection = spu_selection_of_file(revision->analysis);
        double cycles = (double)spu_figures_measure(revision->analysis, &selection).cycles;
        g_assert_cmpfloat(cycles - spu_repad_gain(revision, &selection), ==, (double)fewest_cycles(lines, 7));
    }
}

static void inserts(const char *source, guint32 address, const char *expected)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_text(spu_insert_nop(revision, address, SPU_OP_LNOP, NULL, messages), messages, expected);
}

static void cannot_insert(const char *source, guint32 address, guint line, const char *words)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_refused(spu_insert_nop(revision, address, SPU_OP_LNOP, NULL, messages), messages, "unsafe-edit", line,
                   words);
}

static void test_insert_nop(void)
{
    inserts("top:\r\n  il $3,1\r\n", 0, "top:\r\n  lnop\r\n  il $3,1\r\n");
    inserts("\thbrr back,away\nback:\n\tbr away\n", 4, "\thbrr back,away\n\tlnop\nback:\n\tbr away\n");
    inserts("il $5,0\nbrz $3,.+8\nil $3,1\nstop\n", 0, "lnop\nil $5,0\nbrz $3,.+8\nil $3,1\nstop\n");
    cannot_insert("brz $3,.+8\nil $3,1\nstop\n", 4, 1, "counts 8 bytes");
    cannot_insert("br at+4\nat: il $3,1\nstop\n", 4, 1, "counts 4 bytes");
    cannot_insert(FIXED "il $3,1\nstop\n", 4, 3, "no relocations");
    cannot_insert(FIXED "# spuvis: address 0\nil $3,1\nstop\n.data\n# spuvis: address 8\n.long 1\n", 4, 4,
                  "no relocations");
    cannot_insert("lqr $3,table\nnop\nnop\nstop\ntable: .long 1,2,3,4\n", 4, 5, ".align 4");
    cannot_insert("from: il $3,to-from\nstop\nto: stop\n", 4, 1, "measures");
    cannot_insert(".rept 2\nil $3,1\n.endr\n", 4, 1, "nothing can be written");
}

static void test_delete_nop(void)
{
    g_autoptr(SpuRevision) revision = test_revision("il $3,1\nlnop\nnop # why\n.align 4\n");
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuMessages) others = spu_messages_new();
    assert_text(spu_delete_nop(revision, 4, NULL, messages), messages, "il $3,1\nnop # why\n.align 4\n");
    assert_text(spu_delete_nop(revision, 8, NULL, messages), messages, "il $3,1\nlnop\n# why\n.align 4\n");
    assert_refused(spu_delete_nop(revision, 0, NULL, messages), messages, "unsafe-edit", 1, "only a nop");
    assert_refused(spu_delete_nop(revision, 12, NULL, others), others, "unsafe-edit", 4, "directive");
}

#define SKIP ".macro skip r\nbrz \\r,1f\n.if 1\nil \\r,1\n.endif\n1:\n.endm\n"

static void test_expand(void)
{
    g_autoptr(SpuRevision) revision = test_revision(SKIP "  skip $3\n  .irp r,4,5\n  il $\\r,0\n  .endr\n");
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_text(spu_expand_call(revision, 4, messages), messages,
                SKIP "  brz $3,1f\n  il $3,1\n1:\n  .irp r,4,5\n  il $\\r,0\n  .endr\n");
    assert_text(spu_expand_call(revision, 8, messages), messages, SKIP "  skip $3\n  il $4,0\n  il $5,0\n");
}

static void notes(const char *source, double pixels, const char *unit, const char *expected)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuChange *change = spu_note_pixels(revision, &selection, pixels, unit, messages);
    SpuSelection noted = spu_selection_of_hottest(change->after->analysis);
    g_assert_cmpfloat(noted.pixels, ==, pixels);
    g_assert_cmpstr(noted.unit, ==, unit);
    assert_text(change, messages, expected);
}

static void test_note_pixels(void)
{
    notes("top:\n\tbr top\n", 64, NULL, "top:\n\t# spuvis: 64 pixels\n\tbr top\n");
    notes("top: br top\n", 1, "sample", "top: # spuvis: 1 sample\n\tbr top\n");
    notes("top: # spuvis: 4 pixels\n\tbr top\n", 2.5, "byte", "top: # spuvis: 2.5 bytes\n\tbr top\n");
    notes("/* spuvis: 4 pixels */\ntop: br top\n", 8, NULL, "/* spuvis: 8 pixels */\ntop: br top\n");
}

static void test_other_loops(void)
{
    g_autoptr(SpuRevision) revision = test_revision("first: br first\nlnop\nsecond:\n" PAIRS "br second\n");
    SpuSelection selection = spu_selection_of_loop(revision->analysis, &revision->analysis->flow->loops[0]);
    g_autoptr(SpuChange) change = spu_insert_nop(revision, 0, SPU_OP_NOP, NULL, NULL);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    spu_change_note_other_loops(change, &selection, messages);
    g_assert_cmpuint(messages->list->len, ==, 1);
    g_assert_cmpuint(spu_messages_find(messages, "other-loop")->line, ==, 4);
}

static void test_caller_is_no_other_loop(void)
{
    g_autoptr(SpuRevision) revision = test_revision("inner: brnz $3,inner\nbi $0\nouter: brsl $0,inner\nbr outer\n");
    SpuSelection selection = spu_selection_of_loop(revision->analysis, &revision->analysis->flow->loops[0]);
    g_autoptr(SpuChange) change = spu_insert_nop(revision, 0, SPU_OP_LNOP, NULL, NULL);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    spu_change_note_other_loops(change, &selection, messages);
    g_assert_cmpuint(messages->list->len, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/commands/repad", test_repad);
    g_test_add_func("/commands/repad-is-optimal", test_repad_is_optimal);
    g_test_add_func("/commands/insert-nop", test_insert_nop);
    g_test_add_func("/commands/delete-nop", test_delete_nop);
    g_test_add_func("/commands/expand", test_expand);
    g_test_add_func("/commands/note-pixels", test_note_pixels);
    g_test_add_func("/commands/other-loops", test_other_loops);
    g_test_add_func("/commands/caller-is-no-other-loop", test_caller_is_no_other_loop);
    return g_test_run();
}
