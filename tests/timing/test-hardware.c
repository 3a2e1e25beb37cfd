/* The steady view against a PlayStation 3. The cycles were measured by the CellGov project
 * (github.com/RoyalAce22/CellGov) on a CECH-2001A, as the mean of 65536 passes. */
#include "analysis/figures.h"
#include "support.h"

#define TIMES(count, statements) "\n.rept " #count "\n" statements "\n.endr\n"
#define COUNT "ai $n,$n,-1;"
#define AGAIN "brnz $n,top"
#define LOAD "lqa $x,0x8000;"
#define EXIT_TEST "ceq $t,$i,$n; brnz $t,out; ai $i,$i,1;"

typedef struct {
    const char *name;
    const char *loop;
    double cycles;
    guint offset; /* of the loop's top in its 128-byte line */
    bool hinted;  /* from before */
} Measurement;

static const Measurement measurements[] = {
    {"hinted", "nop;" COUNT AGAIN, 4, 60, true},
    {"exit-not-taken", "brnz $z,out;" COUNT AGAIN, 4, 0, true},
    {"exit-paired", "nop; brnz $z,out;" COUNT "lnop; nop; lnop; nop;" AGAIN, 4, 0, true},
    {"exit-paired-unhinted", "nop; brnz $z,out; nop; lnop;" COUNT "lnop; nop;" AGAIN, 22, 0, false},
    {"exit-unhinted", "lnop" TIMES(8, "nop") "brnz $z,out;" COUNT AGAIN, 29, 0, false},
    {"exit-hinted-wrongly", "hbrr .+36,out" TIMES(8, "nop") "brnz $z,out;" COUNT AGAIN, 54, 0, false},
    {"hint-too-near", "hbrr .+12,top; nop;" COUNT AGAIN, 5, 0, false},
    {"hint-late", "hbrr .+48,top" TIMES(10, "nop") COUNT AGAIN, 19, 0, false},

    {"aligned-pairs", COUNT "lnop; nop; lnop; nop; lnop; nop;" AGAIN, 4, 0, true},
    {"misaligned-pairs", COUNT "lnop; nop; lnop; nop; lnop; nop;" AGAIN, 8, 4, true},
    {"load", "lqa $c,0x8000; a $n,$n,$c;" COUNT AGAIN, 11, 0, true},
    {"multiply", "mpy $x,$x,$y;" COUNT AGAIN, 7, 0, true},
    {"double", "dfa $x,$y,$z;" COUNT AGAIN, 10, 0, true},
    {"sync", "sync;" COUNT AGAIN, 38, 0, true},
    {"dsync", "dsync;" COUNT AGAIN, 4, 0, true},

    {"channel", "rchcnt $c,$ch0; a $n,$n,$c;" COUNT AGAIN, 11, 0, true},
    {"channel-branch", "rchcnt $c,$ch0; brnz $c,out;" COUNT AGAIN, 10, 4, true},
    {"channel-retried", "rchcnt $c,$ch0; rchcnt $x,$ch0;" COUNT AGAIN, 41, 0, true},
    {"channel-spaced", "rchcnt $c,$ch0" TIMES(6, "nop") "rchcnt $x,$ch0" TIMES(6, "nop") COUNT AGAIN, 16, 0, true},
    {"poll-channel", EXIT_TEST "rchcnt $c,$ch0; nop; brz $c,top", 28, 104, false},
    {"poll-memory", EXIT_TEST "lqa $c,0x8000; nop; brz $c,top", 28, 104, false},
    {"poll-channel-early", "nop; rchcnt $c,$ch0;" EXIT_TEST "lnop; nop; brz $c,top", 25, 104, false},
    {"poll-memory-early", "nop; lqa $c,0x8000;" EXIT_TEST "lnop; nop; brz $c,top", 25, 104, false},

    {"results-meet-0", "fa $x,$y,$z" TIMES(3, "nop") COUNT AGAIN, 7, 0, true},
    {"results-meet-1", "fa $x,$y,$z; nop; nop;" COUNT "nop;" AGAIN, 6, 0, true},
    {"results-meet-2", "fm $x,$y,$z; a $c,$z,$y; a $t,$z,$y; a $i,$z,$y;" COUNT AGAIN, 7, 0, true},
    {"results-meet-3", "fa $x,$y,$z" TIMES(4, "nop") COUNT AGAIN, 8, 0, true},

    {"64-lnops", TIMES(64, "lnop") COUNT AGAIN, 67, 0, true},
    {"64-stores", TIMES(64, "stqa $x,0x8000") COUNT AGAIN, 67, 0, true},
    {"32-pairs", TIMES(32, "nop; lnop") COUNT AGAIN, 35, 0, true},
    {"64-loads", TIMES(64, LOAD) COUNT AGAIN, 67, 0, true},
    {"72-loads", TIMES(72, LOAD) COUNT AGAIN, 75, 0, true},
    {"80-loads", TIMES(80, LOAD) COUNT AGAIN, 83, 0, true},
    {"88-loads", TIMES(88, LOAD) COUNT AGAIN, 91, 0, true},
    {"96-loads", TIMES(96, LOAD) COUNT AGAIN, 113, 0, true},
    {"104-loads", TIMES(104, LOAD) COUNT AGAIN, 121, 0, true},
    {"120-loads", TIMES(120, LOAD) COUNT AGAIN, 137, 0, true},
    {"128-loads", TIMES(128, LOAD) COUNT AGAIN, 145, 0, true},
    {"128-loads-upper-half", TIMES(128, LOAD) COUNT AGAIN, 146, 64, true},
    {"160-loads", TIMES(160, LOAD) COUNT AGAIN, 191, 0, true},
    {"loads-with-one-gap", TIMES(64, LOAD) "lnop" TIMES(64, LOAD) COUNT AGAIN, 146, 0, true},
    {"loads-with-four-gaps", TIMES(4, TIMES(32, LOAD) "lnop") COUNT AGAIN, 135, 0, true},
};

static void test_measurement(gconstpointer data)
{
    const Measurement *self = data;
    g_autofree char *source =
        g_strdup_printf("n=3; i=4; t=5; c=6; x=7; y=8; z=9\n"
                        "%s\n.rept %u\nlnop\n.endr\ntop: %s\nout: stop 0x2000\n",
                        self->hinted ? "hbrr out-4,top" : "nop", 31 + self->offset / 4, self->loop);
    g_autoptr(SpuRevision) revision = test_revision(source);
    SpuSelection loop = spu_selection_of_hottest(revision->analysis);
    g_assert_cmpuint(loop.first % 128, ==, self->offset);

    SpuSteady steady = spu_figures_measure(revision->analysis, &loop).steady;
    double sum = 0;
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        sum += steady.breakdown[kind];
    g_assert_cmpfloat(steady.cycles, ==, self->cycles);
    g_assert_cmpfloat_with_epsilon(sum, self->cycles, 1e-9);
}

static void test_miss_by_address(void)
{
    const guint offsets[] = {0, 4, 8, 16, 32, 48, 60, 64, 72, 96, 104, 124};
    for (guint i = 0; i < G_N_ELEMENTS(offsets); i++)
        test_measurement(&(Measurement){NULL, "nop;" COUNT AGAIN, offsets[i] < 64 ? 21 : 22, offsets[i], false});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(measurements); i++) {
        g_autofree char *name = g_strconcat("/hardware/", measurements[i].name, NULL);
        g_test_add_data_func(name, &measurements[i], test_measurement);
    }
    g_test_add_func("/hardware/miss-by-address", test_miss_by_address);
    return g_test_run();
}
