/* Floating point against the host's IEEE arithmetic where the two agree, and against the SPU's own rules, as Andrew
 * Church's self-checking program shows them on a real Cell, where they do not. */
#include "helpers.h"
#include "sim/ops/core.h"

#include <fenv.h>
#include <math.h>

#define TRIALS 20000

typedef union {
    float value;
    guint32 bits;
} Single;

typedef union {
    double value;
    guint64 bits;
} Double;

/* MinGW's own fma() is not exact, so there the processor's instruction is the reference. */
#ifdef __MINGW32__
#define FUSED __attribute__((target("fma"), noinline))
#else
#define FUSED
#endif

FUSED static float fused_single(float a, float b, float c)
{
    return __builtin_fmaf(a, b, c);
}

FUSED static double fused_double(double a, double b, double c)
{
    return __builtin_fma(a, b, c);
}

static SpuQuad of_word(guint32 word)
{
    return spu_quad_of_words(word, word, word, word);
}

static SpuQuad of_double(guint64 bits)
{
    return spu_quad_of_words(bits >> 32, (guint32)bits, bits >> 32, (guint32)bits);
}

static guint64 first_double(SpuQuad quad)
{
    return (guint64)spu_quad_word(quad, 0) << 32 | spu_quad_word(quad, 1);
}

static SpuMachine *new_machine(SpuMachineFlags flags)
{
    g_autoptr(SpuProgram) program = test_program("nop");
    return spu_machine_new(program, &spu_cpu_edp, flags);
}

/* Runs of ones and zeros make for carries, cancellation and ties. */
static guint64 random_fraction(GRand *rand, guint bits)
{
    guint64 noise = (guint64)g_rand_int(rand) << 32 | g_rand_int(rand);
    guint64 run = G_MAXUINT64 >> g_rand_int_range(rand, 64 - (gint32)bits, 64);
    const guint64 choices[] = {noise, noise & ~run, noise | run, run, ~run, 0};
    return choices[g_rand_int(rand) % G_N_ELEMENTS(choices)] & G_MAXUINT64 >> (64 - bits);
}

static guint32 random_single(GRand *rand, gint32 least_exponent, gint32 most_exponent)
{
    return (g_rand_int(rand) & 0x80000000) | (guint32)g_rand_int_range(rand, least_exponent, most_exponent + 1) << 23 |
           (guint32)random_fraction(rand, 23);
}

static void test_single_truncates(void)
{
    g_autoptr(SpuMachine) machine = new_machine(SPU_MACHINE_PLAIN);
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (guint trial = 0; trial < TRIALS; trial++) {
        gint32 spread = trial % 2 ? 1 : 30;
        volatile Single a, b, c, expected[7];
        a.bits = random_single(rand, 127 - spread, 127 + spread);
        b.bits = random_single(rand, 127 - spread, 127 + spread);
        c.bits = random_single(rand, 127 - spread, 127 + spread);
        fesetround(FE_TOWARDZERO);
        expected[0].value = a.value + b.value;
        expected[1].value = a.value - b.value;
        expected[2].value = a.value * b.value;
        expected[3].value = fused_single(a.value, b.value, c.value);
        expected[4].value = fused_single(a.value, b.value, -c.value);
        expected[5].value = fused_single(-a.value, b.value, c.value);
        expected[6].value = (float)(gint32)a.bits;
        fesetround(FE_TONEAREST);
        static const SpuOp ops[] = {SPU_OP_FA, SPU_OP_FS, SPU_OP_FM, SPU_OP_FMA, SPU_OP_FMS, SPU_OP_FNMS, SPU_OP_CSFLT};
        const SpuQuad in[] = {of_word(0), of_word(a.bits), of_word(b.bits), of_word(c.bits)};
        for (gsize i = 0; i < G_N_ELEMENTS(ops); i++)
            g_assert_cmphex(spu_quad_word(execute_word(machine, encode(ops[i], 0), in), 3), ==, expected[i].bits);
        g_assert_cmpint((gint32)spu_quad_word(execute_word(machine, encode(SPU_OP_CFLTS, 0), in), 1), ==,
                        (gint32)a.value);
        g_assert_cmpint(!spu_quad_word(execute_word(machine, encode(SPU_OP_FCGT, 0), in), 2), ==, a.value <= b.value);
    }
}

static void test_single_edges(gconstpointer flags)
{
    static const struct {
        SpuOp op;
        gint32 scale;
        guint32 a, b, c, result, flags;
    } edges[] = {
        {SPU_OP_FA, 0, 0x7f000000, 0x7f000000, 0, 0x7f800000, 1},           /* no infinity */
        {SPU_OP_FM, 0, 0xff800000, 0x40000000, 0, 0xffffffff, 5},           /* overflow saturates */
        {SPU_OP_FM, 0, 0x80800000, 0x3f000000, 0, 0, 3},                    /* underflow is +0 */
        {SPU_OP_FA, 0, 0x00000001, 0x3f800000, 0, 0x3f800000, 1},           /* a denormal reads as zero */
        {SPU_OP_FM, 0, 0x80000000, 0x3f800000, 0, 0, 0},                    /* no -0 */
        {SPU_OP_FA, 0, 0x3f800000, 0x80800000, 0, 0x3f7fffff, 0},           /* a tiny value takes a unit */
        {SPU_OP_FMA, 0, 0x00800000, 0x80800000, 0x00800000, 0, 3},          /* even from the smallest */
        {SPU_OP_FMA, 0, 0x7f800000, 0x40000000, 0xffc00000, 0x7f000000, 1}, /* the product comes back */
        {SPU_OP_CFLTS, 1, 0xcf000000, 0, 0, 0x80000000, 0},
        {SPU_OP_CFLTU, 4, 0x3fc00000, 0, 0, 24, 0},
        {SPU_OP_CFLTU, 0, 0xbf800000, 0, 0, 0, 0},
        {SPU_OP_CUFLT, 32, 0xffffffff, 0, 0, 0x3f7fffff, 0},
        {SPU_OP_FCEQ, 0, 0x80000000, 0x00000001, 0, 0xffffffff, 0},
        {SPU_OP_FCMGT, 0, 0xffffffff, 0x7f800000, 0, 0xffffffff, 0},
        {SPU_OP_FCMEQ, 0, 0xbf800000, 0x3f800000, 0, 0xffffffff, 0},
    };
    g_autoptr(SpuMachine) machine = new_machine(GPOINTER_TO_UINT(flags));
    for (gsize i = 0; i < G_N_ELEMENTS(edges); i++) {
        const SpuQuad in[] = {of_word(0), of_word(edges[i].a), of_word(edges[i].b), of_word(edges[i].c)};
        spu_machine_set_fpscr(machine, of_word(0));
        g_assert_cmphex(spu_quad_word(execute_word(machine, encode(edges[i].op, edges[i].scale), in), 0), ==,
                        edges[i].result);
        g_assert_cmphex(spu_quad_word(spu_machine_fpscr(machine), 0), ==, edges[i].flags);
    }
}

/* The ISA promises 12 bits of both. */
static void test_estimates(void)
{
    g_autoptr(SpuMachine) machine = new_machine(0);
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    for (guint trial = 0; trial < TRIALS; trial++) {
        Single x = {.bits = random_single(rand, 10, 240) & 0x7fffffff};
        SpuQuad in[] = {of_word(0), of_word(x.bits), of_word(0), of_word(0)};
        in[2] = execute_word(machine, encode(trial % 2 ? SPU_OP_FREST : SPU_OP_FRSQEST, 0), in);
        Single estimate = {.bits = spu_quad_word(execute_word(machine, encode(SPU_OP_FI, 0), in), 0)};
        g_assert_cmpfloat_with_epsilon(estimate.value * (trial % 2 ? x.value : sqrt(x.value)), 1, 0x1p-11);
    }
    execute_word(machine, encode(SPU_OP_FREST, 0),
                 (SpuQuad[]){of_word(0), spu_quad_of_words(1u << 23, 0, 1u << 23, 1u << 23), of_word(0), of_word(0)});
    g_assert_cmphex(spu_quad_word(spu_machine_fpscr(machine), 3), ==, 0x400);
}

static guint64 random_double(GRand *rand, gint32 around)
{
    gint32 exponent = around + g_rand_int_range(rand, -60, 61) / g_rand_int_range(rand, 1, 30);
    return (guint64)g_rand_boolean(rand) << 63 | (guint64)CLAMP(exponent, 1, 2046) << 52 | random_fraction(rand, 52);
}

static double host_double(SpuOp op, double a, double b, double t)
{
    switch (op) {
    case SPU_OP_DFA:
        return a + b;
    case SPU_OP_DFS:
        return a - b;
    case SPU_OP_DFM:
        return a * b;
    default:
        return fused_double(a, b, op == SPU_OP_DFMA || op == SPU_OP_DFNMA ? t : -t);
    }
}

static void test_double_rounds(void)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    static const SpuOp ops[] = {SPU_OP_DFA,  SPU_OP_DFS,   SPU_OP_DFM,  SPU_OP_DFMA,
                                SPU_OP_DFMS, SPU_OP_DFNMA, SPU_OP_DFNMS};
    static const gint32 exponents[] = {1023, 1023, 1, 2046};
    g_autoptr(SpuMachine) machine = new_machine(0);
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    for (guint trial = 0; trial < 5 * TRIALS; trial++) {
        SpuOp op = ops[trial % G_N_ELEMENTS(ops)];
        guint mode = g_rand_int(rand) % 4;
        gint32 exponent = exponents[g_rand_int(rand) % 4];
        volatile Double a, b, t, expected;
        a.bits = random_double(rand, exponent);
        b.bits = random_double(rand, op == SPU_OP_DFA || op == SPU_OP_DFS ? exponent : 1023);
        t.bits = random_double(rand, exponent);
        fesetround(modes[mode]);
        feclearexcept(FE_ALL_EXCEPT);
        expected.value = host_double(op, a.value, b.value, t.value);
        guint32 flags = (fetestexcept(FE_INEXACT) ? 0x800 : 0) | (fetestexcept(FE_OVERFLOW) ? 0x2000 : 0);
        fesetround(FE_TONEAREST);
        spu_machine_set_fpscr(machine, spu_quad_of_words(mode << 10, 0, 0, 0));
        SpuQuad out = execute_word(machine, encode(op, 0),
                                   (SpuQuad[]){of_double(t.bits), of_double(a.bits), of_double(b.bits), of_word(0)});
        g_assert_cmphex(first_double(out) ^ (guint64)(op == SPU_OP_DFNMA || op == SPU_OP_DFNMS) << 63, ==,
                        expected.bits);
        g_assert_cmphex(spu_quad_word(spu_machine_fpscr(machine), 1) & 0x2800, ==, flags);
    }
}

static void test_double_edges(void)
{
    static const struct {
        SpuOp op;
        guint64 a, b, result, flags;
    } edges[] = {
        {SPU_OP_DFA, 0x7ff0000000000000, 0xfff0000000000000, 0x7ff8000000000000, 0x400},
        {SPU_OP_DFM, 0xfff8000000000123, 0x3ff0000000000000, 0x7ff8000000000000, 0x200},
        {SPU_OP_DFM, 0x8000000000000001, 0x3ff0000000000000, 0x8000000000000000, 0x100},
        {SPU_OP_DFM, 0x0010000000000000, 0x3fe0000000000000, 0x0008000000000000, 0},
        {SPU_OP_FESD, 0x3fc0000012345678, 0, 0x3ff8000000000000, 0},
        {SPU_OP_FRDS, 0x3ff0000010000001, 0, 0x3f80000100000000, 0x800},
        {SPU_OP_FRDS, 0x7fe0000000000000, 0, 0x7f80000000000000, 0x2800},
        {SPU_OP_DFCEQ, 0x8000000000000000, 0, G_MAXUINT64, 0},
        {SPU_OP_DFCGT, 0xbff0000000000000, 0xc000000000000000, G_MAXUINT64, 0},
        {SPU_OP_DFCMGT, 0xbff0000000000000, 0xc000000000000000, 0, 0},
    };
    g_autoptr(SpuMachine) machine = new_machine(0);
    for (gsize i = 0; i < G_N_ELEMENTS(edges); i++) {
        const SpuQuad in[] = {of_word(0), of_double(edges[i].a), of_double(edges[i].b), of_word(0)};
        spu_machine_set_fpscr(machine, of_word(0));
        g_assert_cmphex(first_double(execute_word(machine, encode(edges[i].op, 0), in)), ==, edges[i].result);
        g_assert_cmphex(spu_quad_word(spu_machine_fpscr(machine), 2), ==, edges[i].flags);
    }
}

static void assert_same_effect(SpuCore *core, SpuHandler fast, SpuHandler plain, const SpuOperation *op)
{
    const U32x4 old_value = core->registers[op->rt], old_fpscr = core->fpscr;
    U32x4 values[2], fpscrs[2];
    core->end = op + 1;
    for (guint i = 0; i < 2; i++) {
        (i ? fast : plain)(core, op);
        values[i] = core->registers[op->rt];
        fpscrs[i] = core->fpscr;
        core->registers[op->rt] = old_value;
        core->fpscr = old_fpscr;
    }
    g_assert_true(spu_vector_is_zero(values[0] ^ values[1]));
    g_assert_true(spu_vector_is_zero(fpscrs[0] ^ fpscrs[1]));
}

static void test_accelerated_doubles(void)
{
    static const gint32 exponents[] = {1023, 1023, 1, 512, 1535, 2046};
    static const guint64 specials[] = {0, 0x8000000000000000, 1, 0x7ff0000000000000, 0x7ff0000000000001};
    static SpuCore core;
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);
    for (guint trial = 0; trial < 5 * TRIALS; trial++) {
        for (guint reg = 0; reg <= 2; reg++) {
            guint64 bits = g_rand_int(rand) % 8
                               ? random_double(rand, exponents[g_rand_int(rand) % G_N_ELEMENTS(exponents)])
                               : specials[g_rand_int(rand) % G_N_ELEMENTS(specials)];
            guint64 other = random_double(rand, 1023);
            core.registers[reg] = trial % 2 ? spu_vector_of_halves(bits, other) : spu_vector_of_halves(other, bits);
        }
        core.fpscr = trial % 3 ? spu_vector_of_halves(0x800, 0x80000000000)
                               : spu_vector_of_halves(g_rand_int(rand) * G_GUINT64_CONSTANT(0x100000005),
                                                      (guint64)g_rand_int(rand) << 32);
        for (SpuOp id = 0; id < SPU_N_OPS; id++)
            if (spu_double_handlers[id] && spu_accelerated_handler(id))
                assert_same_effect(&core, spu_accelerated_handler(id), spu_double_handlers[id],
                                   &(SpuOperation){.rt = 0, .ra = 1, .rb = 2});
    }
}

/* The handlers for other processors than this one are tried too. */
static void test_accelerated(void)
{
    static const gint32 ranges[][2] = {{0, 255}, {0, 2}, {1, 2}, {125, 129}, {252, 255}, {62, 65}, {189, 192}};
    static SpuCore core;
    g_autoptr(GRand) rand = g_rand_new_with_seed(4);
    for (guint trial = 0; trial < 5 * TRIALS; trial++) {
        for (guint reg = 1; reg <= 3; reg++) {
            const gint32 *range = ranges[g_rand_int(rand) % G_N_ELEMENTS(ranges)];
            core.registers[reg] = spu_splat(0x3f800000);
            core.registers[reg][trial % 4] = random_single(rand, range[0], range[1]);
        }
        const SpuOperation op = {
            .rt = 0, .ra = 1, .rb = 2, .rc = 3, .immediate = trial % 3 ? 0 : 155 - (gint32)(trial % 256)};
        for (SpuOp id = 0; id < SPU_N_OPS; id++) {
            if (spu_single_handlers[id] && spu_portable_handlers[id]) {
                assert_same_effect(&core, spu_portable_handlers[id], spu_single_handlers[id], &op);
                assert_same_effect(&core, spu_accelerated_handler(id), spu_single_handlers[id], &op);
            }
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/floats/single/truncates", test_single_truncates);
    g_test_add_data_func("/floats/single/edges/plain", GUINT_TO_POINTER(SPU_MACHINE_PLAIN), test_single_edges);
    g_test_add_data_func("/floats/single/edges/accelerated", NULL, test_single_edges);
    g_test_add_func("/floats/single/estimates", test_estimates);
    g_test_add_func("/floats/single/accelerated", test_accelerated);
    g_test_add_func("/floats/double/rounds", test_double_rounds);
    g_test_add_func("/floats/double/accelerated", test_accelerated_doubles);
    g_test_add_func("/floats/double/edges", test_double_edges);
    return g_test_run();
}
