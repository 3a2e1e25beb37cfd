/* Integer and quadword instructions against the ISA's rules written out for one element or bit at a time, and control
 * flow against programs that are short enough to follow by hand. */
#include "helpers.h"

#define TRIALS 300

static gint64 extend(guint64 value, guint bits)
{
    return (gint64)(value << (64 - bits)) >> (64 - bits);
}

static guint64 field(SpuQuad quad, guint first_bit, guint bits)
{
    guint64 value = 0;
    for (guint bit = first_bit; bit < first_bit + bits; bit++)
        value = value << 1 | (bit < 128 && quad.bytes[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

static guint64 sum_of_bytes(guint64 word)
{
    return (word >> 24) + (word >> 16 & 255) + (word >> 8 & 255) + (word & 255);
}

static guint64 shuffled(const SpuQuad in[4], guint64 control)
{
    if (control >= 0x80)
        return control >= 0xe0 ? 0x80 : control >= 0xc0 ? 0xff : 0;
    return in[control & 16 ? 2 : 1].bytes[control % 16];
}

static guint64 insertion(guint byte, guint64 address, guint size)
{
    guint offset = byte - address % 16 / size * size;
    return offset < size ? offset + (size < 4 ? 4 - size : 0) : 16 + byte;
}

#define S(x) extend(x, bits)
#define LOW(x) extend(x, 16)
#define HIGH(x) extend((x) >> 16, 16)
#define ALL(condition) (-(gint64)(condition))
#define ROTATE(count) (a << (count) % bits | a >> (bits - (count) % bits))
#define MASKED(count) ((count) & (2 * bits - 1))
#define BIT(at) field(in[1], at, 1)

/* In each rule t, a, b and c are element n of the operands, and pa and pb are preferred words. */
/* clang-format off */
#define RULES(RULE) \
    RULE(IL, 32, i) RULE(ILA, 32, i) RULE(ILH, 16, i) RULE(ILHU, 32, i << 16) RULE(IOHL, 32, t | (i & 0xffff)) \
    RULE(A, 32, a + b) RULE(AI, 32, a + i) RULE(AH, 16, a + b) RULE(AHI, 16, a + i) \
    RULE(SF, 32, b - a) RULE(SFI, 32, i - a) RULE(SFH, 16, b - a) RULE(SFHI, 16, i - a) \
    RULE(ADDX, 32, a + b + t % 2) RULE(SFX, 32, b - a - 1 + t % 2) \
    RULE(CG, 32, (a + b) >> 32) RULE(CGX, 32, (a + b + t % 2) >> 32) \
    RULE(BG, 32, b >= a) RULE(BGX, 32, b + t % 2 > a) \
    RULE(MPY, 32, LOW(a) * LOW(b)) RULE(MPYI, 32, LOW(a) * LOW(i)) RULE(MPYA, 32, LOW(a) * LOW(b) + c) \
    RULE(MPYU, 32, (a & 0xffff) * (b & 0xffff)) RULE(MPYUI, 32, (a & 0xffff) * (i & 0xffff)) \
    RULE(MPYH, 32, HIGH(a) * LOW(b) * 65536) RULE(MPYS, 32, LOW(a) * LOW(b) >> 16) \
    RULE(MPYHH, 32, HIGH(a) * HIGH(b)) RULE(MPYHHA, 32, HIGH(a) * HIGH(b) + t) \
    RULE(MPYHHU, 32, (a >> 16) * (b >> 16)) RULE(MPYHHAU, 32, (a >> 16) * (b >> 16) + t) \
    RULE(CLZ, 32, 31 - g_bit_nth_msf(a, -1)) RULE(CNTB, 8, __builtin_popcountll(a)) \
    RULE(AVGB, 8, (a + b + 1) / 2) RULE(ABSDB, 8, MAX(a, b) - MIN(a, b)) \
    RULE(SUMB, 32, sum_of_bytes(b) << 16 | sum_of_bytes(a)) \
    RULE(XSBH, 16, extend(a, 8)) RULE(XSHW, 32, extend(a, 16)) RULE(XSWD, 64, extend(a, 32)) \
    RULE(AND, 1, a && b) RULE(ANDC, 1, a && !b) RULE(ANDI, 32, a & i) RULE(ANDHI, 16, a & i) RULE(ANDBI, 8, a & i) \
    RULE(OR, 1, a || b) RULE(ORC, 1, a || !b) RULE(ORI, 32, a | i) RULE(ORHI, 16, a | i) RULE(ORBI, 8, a | i) \
    RULE(XOR, 1, a != b) RULE(XORI, 32, a ^ i) RULE(XORHI, 16, a ^ i) RULE(XORBI, 8, a ^ i) \
    RULE(NAND, 1, !a || !b) RULE(NOR, 1, !a && !b) RULE(EQV, 1, a == b) RULE(SELB, 1, c ? b : a) \
    RULE(CEQ, 32, ALL(a == b)) RULE(CEQH, 16, ALL(a == b)) RULE(CEQB, 8, ALL(a == b)) \
    RULE(CEQI, 32, ALL(S(a) == S(i))) RULE(CEQHI, 16, ALL(S(a) == S(i))) RULE(CEQBI, 8, ALL(S(a) == S(i))) \
    RULE(CGT, 32, ALL(S(a) > S(b))) RULE(CGTH, 16, ALL(S(a) > S(b))) RULE(CGTB, 8, ALL(S(a) > S(b))) \
    RULE(CGTI, 32, ALL(S(a) > S(i))) RULE(CGTHI, 16, ALL(S(a) > S(i))) RULE(CGTBI, 8, ALL(S(a) > S(i))) \
    RULE(CLGT, 32, ALL(a > b)) RULE(CLGTH, 16, ALL(a > b)) RULE(CLGTB, 8, ALL(a > b)) \
    RULE(CLGTI, 32, ALL(a > (guint32)i)) RULE(CLGTHI, 16, ALL(a > (guint16)i)) RULE(CLGTBI, 8, ALL(a > (guint8)i)) \
    RULE(SHL, 32, a << MASKED(b)) RULE(SHLI, 32, a << MASKED(i)) \
    RULE(SHLH, 16, a << MASKED(b)) RULE(SHLHI, 16, a << MASKED(i)) \
    RULE(ROTM, 32, a >> MASKED(-b)) RULE(ROTMI, 32, a >> MASKED(-i)) \
    RULE(ROTHM, 16, a >> MASKED(-b)) RULE(ROTHMI, 16, a >> MASKED(-i)) \
    RULE(ROTMA, 32, S(a) >> MASKED(-b)) RULE(ROTMAI, 32, S(a) >> MASKED(-i)) \
    RULE(ROTMAH, 16, S(a) >> MASKED(-b)) RULE(ROTMAHI, 16, S(a) >> MASKED(-i)) \
    RULE(ROT, 32, ROTATE(b)) RULE(ROTI, 32, ROTATE(i)) RULE(ROTH, 16, ROTATE(b)) RULE(ROTHI, 16, ROTATE(i)) \
    RULE(SHLQBI, 1, BIT(n + pb % 8)) RULE(SHLQBII, 1, BIT(n + i % 8)) RULE(SHLQBYBI, 1, BIT(n + (pb & 0xf8))) \
    RULE(SHLQBY, 1, BIT(n + pb % 32 * 8)) RULE(SHLQBYI, 1, BIT(n + i % 32 * 8)) \
    RULE(ROTQMBI, 1, BIT(n - -pb % 8)) RULE(ROTQMBII, 1, BIT(n - -i % 8)) \
    RULE(ROTQMBY, 1, BIT(n - -pb % 32 * 8)) RULE(ROTQMBYI, 1, BIT(n - -i % 32 * 8)) \
    RULE(ROTQMBYBI, 1, BIT(n - -(pb / 8) % 32 * 8)) \
    RULE(ROTQBI, 1, BIT((n + pb % 8) % 128)) RULE(ROTQBII, 1, BIT((n + i % 8) % 128)) \
    RULE(ROTQBY, 1, BIT((n + pb * 8) % 128)) RULE(ROTQBYI, 1, BIT((n + i * 8) % 128)) \
    RULE(ROTQBYBI, 1, BIT((n + (pb & 0x78)) % 128)) \
    RULE(SHUFB, 8, shuffled(in, c)) \
    RULE(CBD, 8, insertion(n, pa + i, 1)) RULE(CHD, 8, insertion(n, pa + i, 2)) \
    RULE(CWD, 8, insertion(n, pa + i, 4)) RULE(CDD, 8, insertion(n, pa + i, 8)) \
    RULE(CBX, 8, insertion(n, pa + pb, 1)) RULE(CHX, 8, insertion(n, pa + pb, 2)) \
    RULE(CWX, 8, insertion(n, pa + pb, 4)) RULE(CDX, 8, insertion(n, pa + pb, 8)) \
    RULE(FSM, 32, ALL(BIT(28 + n))) RULE(FSMH, 16, ALL(BIT(24 + n))) RULE(FSMB, 8, ALL(BIT(16 + n))) \
    RULE(FSMBI, 8, ALL(i >> (15 - n) & 1)) \
    RULE(GB, 1, n >= 28 && n < 32 && BIT((n - 28) * 32 + 31)) \
    RULE(GBH, 1, n >= 24 && n < 32 && BIT((n - 24) * 16 + 15)) \
    RULE(GBB, 1, n >= 16 && n < 32 && BIT((n - 16) * 8 + 7)) \
    RULE(ORX, 1, n < 32 && (BIT(n) | BIT(n + 32) | BIT(n + 64) | BIT(n + 96))) \
    RULE(MFSPR, 32, 0)
/* clang-format on */

#define DEFINE_RULE(id, width, rule)                                                                                   \
    static guint64 rule_##id(const SpuQuad in[4], guint64 i, guint n)                                                  \
    {                                                                                                                  \
        const guint bits = width;                                                                                      \
        G_GNUC_UNUSED const guint64 t = field(in[0], n * bits, bits), a = field(in[1], n * bits, bits),                \
                                    b = field(in[2], n * bits, bits), c = field(in[3], n * bits, bits),                \
                                    pa = spu_quad_word(in[1], 0), pb = spu_quad_word(in[2], 0);                        \
        return (guint64)(rule)&G_MAXUINT64 >> (64 - bits);                                                             \
    }
#define LIST_RULE(id, width, rule) [SPU_OP_##id] = {width, rule_##id},

RULES(DEFINE_RULE)

static const struct {
    guint bits;
    guint64 (*element)(const SpuQuad in[4], guint64 i, guint n);
} rules[SPU_N_OPS] = {RULES(LIST_RULE)};

/* Edges come often enough that elements are equal, overflow and match small immediates. */
static SpuQuad random_quad(GRand *rand)
{
    static const guint8 edges[] = {0, 0, 0, 0xff, 0xff, 0x80, 0x7f, 1};
    bool is_edgy = g_rand_boolean(rand);
    SpuQuad quad;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        quad.bytes[i] = is_edgy ? edges[g_rand_int(rand) % sizeof edges] : g_rand_int(rand);
    return quad;
}

static void test_rules(gconstpointer flags)
{
    g_autoptr(SpuProgram) program = test_program("nop");
    g_autoptr(SpuMachine) machine = spu_machine_new(program, NULL, GPOINTER_TO_UINT(flags));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (SpuOp op = 0; op < SPU_N_OPS; op++) {
        for (guint trial = 0; rules[op].element && trial < TRIALS; trial++) {
            SpuQuad in[] = {random_quad(rand), random_quad(rand), random_quad(rand), random_quad(rand)};
            SpuInsn insn = spu_insn_decode(encode(op, trial % 2 ? (gint32)g_rand_int(rand) : (gint32)trial % 3 - 1));
            SpuQuad out = execute_word(machine, insn.word, in);
            for (guint n = 0, bits = rules[op].bits; n < 128 / bits; n++)
                if (field(out, n * bits, bits) != rules[op].element(in, (guint64)insn.immediate, n))
                    g_error("%s is wrong in element %u of trial %u", spu_ops[op].mnemonic, n, trial);
        }
    }
}

static void test_every_integer_instruction_has_a_rule(void)
{
    for (SpuOp op = 0; op < SPU_N_OPS; op++) {
        guint unit = spu_ops[op].unit;
        bool is_integer = (unit <= SPU_UNIT_BO || unit == SPU_UNIT_SH || unit == SPU_UNIT_FI) &&
                          (spu_ops[op].flags & (SPU_IS_WRITES | SPU_IS_ALIAS | SPU_IS_FLOAT)) == SPU_IS_WRITES;
        if (is_integer && !rules[op].element && !g_str_has_prefix(spu_ops[op].mnemonic, "fc"))
            g_error("%s has no rule", spu_ops[op].mnemonic);
    }
}

typedef struct {
    const char *name, *source;
    guint32 result; /* in $3 */
} Case;

static const Case cases[] = {
    {"low-bits-are-dropped", "il $4,7; stqa $4,0x1000; ila $5,0x100f; lqd $3,0($5); stop", 7},
    {"addresses-wrap", "il $4,7; il $5,-16; stqd $4,-16($5); lqa $3,0x3ffe0; stop", 7},
    {"indexed", "il $4,7; ila $5,0x3ff00; il $6,0x1100; stqx $4,$5,$6; lqa $3,0x1000; stop", 7},
    {"relative", "il $4,7; stqr $4,1f; lqr $3,1f; stop; .align 4; 1: .octa 0", 7},
    {"store-starts-as-zeros", "il $3,1; lqa $3,0x20000; stop", 0},
    {"halfword-conditions",
     "ilhu $4,1; brhnz $4,1f; ai $3,$3,1; 1: brhz $4,1f; ai $3,$3,2; 1: brz $4,1f; ai $3,$3,4;"
     "1: brnz $4,1f; ai $3,$3,8; 1: stop",
     5},
    {"indirect-conditions",
     "ilhu $4,1; ila $5,1f; bihnz $4,$5; biz $4,$5; ila $5,2f; bihz $4,$5; 1: stop;"
     "2: ila $5,3f; binz $4,$5; stop; 3: il $3,9; stop",
     9},
    {"target-low-bits", "ila $4,1f+3; bi $4; stop; 1: il $3,9; stop", 9},
    {"link", "nop; brasl $3,1f; stop; 1: stop", 8},
    {"link-is-target", "ila $3,1f; bisl $3,$3; stop; 1: ai $3,$3,1; stop", 9},
    {"halts-that-hold-fire", "il $4,-1; heqi $4,0; hgti $4,0; hlgt $3,$4; heq $3,$4; il $3,9; stop", 9},
    {"rewrites-the-next-word", "lqa $4,2f; stqa $4,1f; .align 4; 1: il $3,1; stop; .align 4; 2: il $3,2; stop", 2},
    {"rewrites-its-own-loop",
     "il $5,3; lqa $4,2f; .align 4; 1: ai $3,$3,1; nop; nop; nop; stqa $4,1b; ai $5,$5,-1;"
     "brnz $5,1b; stop; .align 4; 2: ai $3,$3,16; nop; nop; nop",
     33},
    {"execution-wraps",
     "brnz $3,1f; lqa $4,2f; stqa $4,0x3fff0; bra 0x3fff0; 1: stop; .align 4;"
     "2: il $3,4; nop; nop; ai $3,$3,1",
     5},
};

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autoptr(SpuRun) run = test_run(self->source, "");
    g_assert_cmpint(spu_machine_status(run->machine), ==, SPU_STATUS_STOPPED);
    g_assert_cmphex(preferred_word(run->machine, 3), ==, self->result);
}

static void test_endings(void)
{
    static const struct {
        const char *source;
        SpuStatus status;
        const char *words;
    } endings[] = {
        {"il $3,-5\nbi $0", SPU_STATUS_RETURNED, "-5 (0xfffffffb)"},
        {"nop\nstop 0x2003", SPU_STATUS_STOPPED, "status 3"},
        {"nop\nstopd $0,$0,$0", SPU_STATUS_STOPPED, "breakpoint"},
        {"il $4,-1\nhlgti $4,5\nstop", SPU_STATUS_FAULT, "halts"},
        {"nop\n.long 0x00a00000", SPU_STATUS_FAULT, "no instruction"},
        {"nop\ndfceq $3,$4,$5", SPU_STATUS_FAULT, "--cpu edp"},
        {"nop\nbr .", SPU_STATUS_LIMIT, "--max-cycles"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autoptr(SpuRun) run = test_run(endings[i].source, "--max-cycles 1000");
        assert_ending(run->machine, endings[i].status, 2, endings[i].words);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/instructions/rules/plain", GUINT_TO_POINTER(SPU_MACHINE_PLAIN), test_rules);
    g_test_add_data_func("/instructions/rules/accelerated", NULL, test_rules);
    g_test_add_func("/instructions/rules/complete", test_every_integer_instruction_has_a_rule);
    g_test_add_func("/instructions/endings", test_endings);
    ADD_CASES("/instructions/", cases, test_case);
    return g_test_run();
}
