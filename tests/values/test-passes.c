/* What the passes make of small loops, and that random loops compute what they did. */
#include "support.h"
#include "transform/loop.h"
#include "transform/values/known.h"
#include "transform/values/values.h"

#define PASSES 3
#define MEMORY_QUADS 64
#define PATTERN_REGISTER 20
#define N_PATTERNS 6

static const SpuTransform passes[] = {spu_reuse_memory,   spu_align_records, spu_shorten_lanes,
                                      spu_rewrite_values, spu_reuse_values,  spu_multiply_values};

/* $3 and $4 point at the output and the input, which the body has in $10 and $11. It leaves its result in $12. */
static char *loop_around(const char *constants, const char *body)
{
    return g_strdup_printf(".section .rodata\n.align 4\n"
                           "left: .long 0x80008001,0x80028003,0x80048005,0x80068007\n"
                           "right: .long 0x80088009,0x800a800b,0x800c800d,0x800e800f\n"
                           "halves: .long 0x80800001,0x80800203,0x80800405,0x80800607\n"
                           ".long 0x80800809,0x80800a0b,0x80800c0d,0x80800e0f\n"
                           ".long 0x02030607,0x0a0b0e0f,0x12131617,0x1a1b1e1f\n"
                           "pack: .long 0x01030507,0x090b0d0f,0x11131517,0x191b1d1f\n"
                           ".text\n.global f\nf: lqr $30,left; lqr $31,right; lqr $32,pack\n%s\n"
                           "top: lqd $10,0($4); lqd $11,256($4)\n%s\n"
                           "il $11,0; stqd $12,0($3); ai $3,$3,16; ai $4,$4,16; ai $5,$5,-1\n"
                           "close: brnz $5,top\nbi $0\n",
                           constants, body);
}

static double bound_of(const SpuRoutine *routine)
{
    SpuEstimate estimate = spu_routine_estimate(routine);
    return MAX(estimate.recurrence, MAX(estimate.even, estimate.odd));
}

static SpuRoutine *lift(const SpuRevision *revision)
{
    const SpuProgram *program = revision->analysis->program;
    SpuRoutine *routine =
        spu_routine_lift(revision->analysis, &(SpuPromises){.no_alias = true, .ignore_fp_flags = true},
                         test_address(program, "top"), test_address(program, "close"), true);
    spu_routine_tidy(routine);
    spu_routine_find_count(routine);
    spu_routine_tidy(routine);
    return routine;
}

static SpuRoutine *rewritten(const SpuRoutine *original, double effort)
{
    SpuRoutine *routine = spu_routine_copy(original);
    for (guint i = 0; i < G_N_ELEMENTS(passes); i++) {
        passes[i](routine, &(SpuTransformContext){.effort = effort, .cost = bound_of});
        spu_routine_tidy(routine);
    }
    return routine;
}

typedef struct {
    SpuWords registers[SPU_N_REGISTERS], memory[MEMORY_QUADS];
} MachineState;

static SpuWords execute(const SpuNode *node, const SpuWords *values, MachineState *state)
{
    if (node->kind != SPU_NODE_OPERATION)
        return node->is_known ? node->value : state->registers[node->reg];
    SpuWords inputs[SPU_MAX_READS] = {0}, result = {0};
    for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++)
        inputs[i] = values[node->args[i]];
    SpuInsn insn = spu_node_insn(node);
    bool is_indexed = node->op == SPU_OP_LQX || node->op == SPU_OP_STQX;
    guint32 address = inputs[0].words[0] + (is_indexed ? inputs[1].words[0] : (guint32)node->immediate);
    SpuWords *quad = &state->memory[address / SPU_QUAD_BYTES % MEMORY_QUADS];
    if (insn.flags & SPU_IS_LOAD)
        return *quad;
    if (insn.flags & SPU_IS_STORE)
        *quad = inputs[1 + is_indexed];
    else
        g_assert_true(spu_evaluate(&insn, inputs, &result));
    return result;
}

/* False if a condition fails. */
static bool run(const SpuRoutine *routine, MachineState *state)
{
    SpuRef size = spu_routine_size(routine);
    g_autofree SpuWords *values = g_new0(SpuWords, size), *last = g_new0(SpuWords, size);
    for (SpuRef ref = 0; ref < size; ref++)
        if (spu_routine_at(routine, ref)->phase == SPU_PHASE_BEFORE)
            values[ref] = execute(spu_routine_at(routine, ref), values, state);
    for (guint i = 0; i < routine->conditions->len; i++) {
        const SpuCondition *condition = &g_array_index(routine->conditions, SpuCondition, i);
        if ((values[condition->value].words[0] == 0) != condition->when_zero)
            return false;
    }
    for (guint pass = 0; pass < PASSES; pass++) {
        memcpy(last, values, size * sizeof *values);
        for (SpuRef ref = 0; ref < size; ref++) {
            const SpuNode *node = spu_routine_at(routine, ref);
            if (node->kind == SPU_NODE_CARRIED)
                values[ref] = last[pass == 0 ? node->initial : node->next];
            else if (node->phase == SPU_PHASE_LOOP)
                values[ref] = execute(node, values, state);
        }
    }
    for (guint i = 0; i < routine->results->len; i++)
        state->registers[g_array_index(routine->results, SpuBinding, i).reg] =
            values[g_array_index(routine->results, SpuBinding, i).value];
    return true;
}

static SpuWords random_words(GRand *random, guint32 mask)
{
    SpuWords words;
    for (guint i = 0; i < SPU_QUAD_WORDS; i++)
        words.words[i] = g_rand_int(random) & mask;
    return words;
}

/* Returns how often the conditions held. */
static guint compare_runs(const SpuRoutine *original, const SpuRoutine *routine, const char *source)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    static const guint32 masks[] = {0x00fc00fc, G_MAXUINT32, 0xfc};
    guint n_held = 0;
    for (guint trial = 0; trial < 12; trial++) {
        MachineState before;
        for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
            before.registers[reg] = random_words(random, masks[trial % G_N_ELEMENTS(masks)]);
        for (guint i = 0; i < MEMORY_QUADS; i++)
            before.memory[i] = random_words(random, G_MAXUINT32);
        before.registers[3] = spu_words_splat(512);
        before.registers[4] = spu_words_splat(0);
        before.registers[8] = spu_words_splat(trial % 2 ? 16 : 32);
        before.registers[5] = spu_words_splat(100);
        MachineState after = before;
        g_assert_true(run(original, &before));
        if (!run(routine, &after))
            continue;
        n_held++;
        if (memcmp(&before, &after, sizeof before) != 0) {
            g_autoptr(GString) text = g_string_new(source);
            spu_routine_print(routine, text);
            g_error("the results differ:\n%s", text->str);
        }
    }
    return n_held;
}

typedef struct {
    const char *name, *constants, *body;
    guint work;  /* instructions in a pass, at most, beyond the counters */
    guint chain; /* the longest recurrence, at most */
    bool has_condition;
} PassCase;

#define WIDEN "shufb $13,$10,$10,$30; shufb $14,$10,$10,$31; shufb $15,$11,$11,$30; shufb $16,$11,$11,$31;"
#define PACK "; shufb $12,$13,$14,$32"
#define HALVES "lqr $30,halves; lqr $31,halves+16; lqr $32,halves+32"
#define SIGNS "xshw $13,$13; xshw $14,$14; xshw $15,$15; xshw $16,$16;"
#define BOTH(step) "\n.irp x,13,14\n" step "\n.endr\n"

static const PassCase cases[] = {
    {"copies", "", "lr $13,$10; ai $14,$13,0; a $12,$14,$11", 4, 2, false},
    {"constants", "", "ai $13,$10,300; ai $13,$13,400; a $12,$13,$6", 3, 2, false},
    {"repeats", "", "mpy $13,$10,$11; mpy $14,$11,$10; sf $15,$13,$14; a $12,$15,$10", 3, 2, false},
    {"mpya", "", "mpy $13,$10,$11; a $12,$13,$10", 4, 2, false},
    {"selb", "", "and $13,$10,$6; nor $14,$6,$6; and $14,$14,$11; or $12,$13,$14", 4, 2, false},
    {"known-bits", "", "rotmi $13,$10,-24; andi $13,$13,255; mpyu $14,$13,$6; mpyh $15,$13,$6; a $12,$14,$15", 4, 2,
     false},
    {"byte-swap", "ilhu $20,255; ila $21,0xff00",
     "shli $13,$10,24; rotmi $14,$10,-24; shli $15,$10,8; rotmi $16,$10,-8; and $15,$15,$20; and $16,$16,$21;"
     "or $13,$13,$14; a $15,$15,$16; or $12,$13,$15",
     3, 2, false},
    {"rotations-cancel", "", "rotqby $13,$10,$6; rotqby $14,$11,$6; xor $13,$13,$14; sfi $15,$6,0; rotqby $12,$13,$15",
     4, 2, false},
    {"regroups-a-sum", "", "a $7,$7,$10; a $7,$7,$11; mpya $7,$10,$11,$7; lr $12,$7", 6, 2, false},
    {"last-load", "", "lqd $13,16($4); a $12,$10,$13", 3, 2, false},
    {"last-result", "", "mpy $13,$7,$6; mpy $14,$10,$6; sf $12,$13,$14; lr $7,$10", 4, 2, false},
    {"stored-value", "", "lqd $13,-16($3); a $12,$13,$10", 3, 2, false},
    {"element-in-place", "", "lqd $13,768($4); rotqby $14,$13,$6; a $14,$14,$10; cwd $15,0($6); shufb $12,$14,$13,$15",
     5, 2, true},
    {"brighten", "ilh $20,255",
     WIDEN "ah $13,$13,$6; ah $14,$14,$6; clgthi $15,$13,255; clgthi $16,$14,255; selb $13,$13,$20,$15; selb "
           "$14,$14,$20,$16" PACK,
     5, 2, true},
    {"lighter", "", WIDEN "cgth $17,$13,$15; cgth $18,$14,$16; selb $13,$15,$13,$17; selb $14,$16,$14,$18" PACK, 5, 2,
     false},
    {"add-images", "",
     WIDEN "ah $13,$13,$15; ah $14,$14,$16; cgthi $15,$13,255; cgthi $16,$14,255; or $13,$13,$15; or $14,$14,$16" PACK,
     7, 2, false},
    {"average-down", "", WIDEN "ah $13,$13,$15; ah $14,$14,$16; rothmi $13,$13,-1; rothmi $14,$14,-1" PACK, 7, 2,
     false},
    {"contrast-of-difference", "ilh $20,255",
     WIDEN BOTH("sfh $17,$\\x,$(\\x+2); sfh $18,$(\\x+2),$\\x; cgthi $19,$17,0; selb $\\x,$18,$17,$19;"
                "ah $\\x,$\\x,$\\x; clgthi $17,$\\x,255; selb $\\x,$\\x,$20,$17") PACK,
     7, 2, false},
    {"add-halfwords", HALVES "; ila $20,65535",
     WIDEN BOTH("a $\\x,$\\x,$(\\x+2); clgt $17,$\\x,$20; selb $\\x,$\\x,$20,$17") PACK, 6, 2, false},
    {"signed-limit", HALVES, WIDEN SIGNS BOTH("cgt $17,$\\x,$6; selb $\\x,$\\x,$6,$17") PACK, 5, 2, true},
    {"sum-of-differences", "",
     WIDEN BOTH(
         "sfh $17,$\\x,$(\\x+2); sfh $18,$(\\x+2),$\\x; cgthi $19,$17,0; selb $\\x,$18,$17,$19") "ah $12,$13,$14",
     7, 2, false},
    {"count-brighter", "", WIDEN "cgth $13,$13,$15; cgth $14,$14,$16; ah $12,$13,$14", 7, 2, false},
    {"channels-by-shifts", "ilh $20,255",
     "rothmi $13,$10,-8; andhi $14,$10,255" BOTH(
         "ahi $\\x,$\\x,30; clgthi $17,$\\x,255; selb $\\x,$\\x,$20,$17") "shlhi $13,$13,8; a $12,$13,$14",
     5, 2, false},
    {"keeps-alpha", "il $20,255",
     "rotmi $13,$10,-16; rotmi $14,$10,-8; lr $15,$10\n.irp x,13,14,15\n"
     "andi $\\x,$\\x,255; ai $\\x,$\\x,30; clgti $17,$\\x,255; selb $\\x,$\\x,$20,$17\n.endr\n"
     "rotmi $12,$10,-24; shli $12,$12,24; shli $13,$13,16; shli $14,$14,8; or $12,$12,$13; or $14,$14,$15; or "
     "$12,$12,$14",
     6, 2, false},
    {"product-by-shifts", "",
     "rotmi $13,$10,-24; shli $14,$13,3; sf $14,$13,$14; shli $14,$14,2; a $14,$14,$13; a $12,$14,$11", 5, 2, false},
    {"three-neighbours", "", "lqd $13,32($4); lqd $14,16($4); a $12,$10,$13; xor $12,$12,$14", 4, 2, false},
    {"pointer-set-ahead", "ai $8,$4,16", "lqd $13,0($8); ai $8,$8,16; a $12,$10,$13", 3, 2, true},
    {"fields-of-records", "",
     "ai $13,$3,4; lqd $14,0($13); rotqby $14,$14,$13; lqd $15,0($3); rotqby $15,$15,$3; a $14,$14,$15;"
     "ai $13,$3,8; lqd $15,0($13); cwd $13,8($3); shufb $12,$14,$15,$13",
     6, 2, true},
    {"gathered-bits", "",
     WIDEN "cgth $13,$13,$15; cgth $14,$14,$16" PACK "; gbb $12,$12; fsmb $12,$12; and $12,$12,$10", 5, 2, false},
    {"argument-cut-ahead", "andi $6,$6,255", "mpyu $13,$10,$6; mpyh $14,$6,$10; a $12,$13,$14", 3, 2, true},
    {"small-carried-value", "il $7,0", "mpyh $13,$7,$11; a $12,$13,$10; rotmi $7,$10,-24; a $12,$12,$7", 4, 2, true},
    {"steady-alignment", "", "a $13,$4,$6; cwd $13,4($13); shufb $12,$10,$11,$13", 4, 2, false},
    {"masked-address", "", "andi $13,$4,-16; lqd $13,512($13); a $12,$13,$10", 4, 2, false},
};

static guint count_work(const SpuRoutine *routine)
{
    g_autofree bool *in_kernel = spu_routine_find_kernel(routine);
    guint count = 0;
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++) {
        SpuSum sum = spu_routine_sum(routine, ref);
        gint32 step;
        count += in_kernel[ref] && spu_routine_at(routine, ref)->kind == SPU_NODE_OPERATION &&
                 !spu_routine_step(routine, &sum, &step);
    }
    return count;
}

static void test_case(gconstpointer data)
{
    const PassCase *self = data;
    g_autofree char *source = loop_around(self->constants, self->body);
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuRoutine) original = lift(revision), routine = rewritten(original, 1);
    g_autoptr(GString) text = g_string_new(NULL);
    spu_routine_print(routine, text);
    g_test_message("%s", text->str);
    g_assert_cmpuint(count_work(routine), <=, self->work);
    g_assert_cmpfloat(spu_routine_estimate(routine).recurrence, <=, self->chain);
    g_assert_cmpuint(routine->conditions->len - original->conditions->len, ==, self->has_condition);
    g_assert_cmpuint(routine->tricks->len, >, 0);
    g_assert_cmpuint(compare_runs(original, routine, source), >, 0);
}

/* It clamps at both ends, so it is meant for amounts below zero too, which a test for 0 to 255 would turn away. */
static void test_signed_amount(void)
{
    g_autofree char *source = loop_around(
        "ilh $20,255", WIDEN BOTH("ah $\\x,$\\x,$6; cgthi $17,$\\x,0; and $\\x,$\\x,$17; cgthi $17,$\\x,255;"
                                  "selb $\\x,$\\x,$20,$17") PACK);
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuRoutine) original = lift(revision), routine = rewritten(original, 1);
    g_assert_cmpuint(routine->conditions->len, ==, original->conditions->len);
}

static const char *pick(GRand *random, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    return g_intern_string(list[g_rand_int(random) % g_strv_length(list)]);
}

static char *random_loop(GRand *random)
{
    g_autoptr(GString) constants = g_string_new(NULL), body = g_string_new("lr $12,$10; lr $13,$11\n");
    for (guint i = 0; i < N_PATTERNS; i++)
        g_string_append_printf(constants, "ilhu $%u,%s; iohl $%u,%s\n", PATTERN_REGISTER + i,
                               pick(random, "0 0 255 0xff00 0xffff 0x0110 0x8002"), PATTERN_REGISTER + i,
                               pick(random, "0 1 255 0xff00 0xffff 0x1303 0xc011"));
    for (gint32 left = g_rand_int_range(random, 2, 14); left > 0; left--) {
        const char *to = pick(random, "12 12 12 13 13 7"), *a = pick(random, "12 12 12 13 13 7 10"),
                   *b = pick(random, "12 13 13 11 7 6 20 21 22 23");
        switch (g_rand_int_range(random, 0, 8)) {
        case 0:
        case 1:
        case 2:
            g_string_append_printf(body, "%s $%s,$%s,$%s\n",
                                   pick(random, "a a ah sf sfh and and or or xor xor andc nor mpy mpyu mpyh ceq clgt "
                                                "clgth cgtb rotqby shl rotm avgb"),
                                   to, a, b);
            break;
        case 3:
            g_string_append_printf(body, "%s $%s,$%s,%s\n",
                                   pick(random, "andi andi andhi ori xori ai ahi sfi ceqi clgti mpyi"), to, a,
                                   pick(random, "0 1 -1 255 255 -256 15"));
            break;
        case 4:
            g_string_append_printf(body, "%s $%s,$%s,%s\n", pick(random, "shli shli roti shlhi rothi rotqbyi shlqbyi"),
                                   to, a, pick(random, "1 4 8 8 16 24"));
            break;
        case 5:
            g_string_append_printf(body, "%s $%s,$%s,-%s\n", pick(random, "rotmi rotmi rotmai rothmi rotmahi rotqmbyi"),
                                   to, a, pick(random, "1 4 8 8 16 24"));
            break;
        case 6:
            g_string_append_printf(body, "%s $%s,$%s,$%s,$%s\n", pick(random, "shufb shufb selb mpya"), to, a, b,
                                   pick(random, "13 24 25 30 31 32"));
            break;
        default:
            g_string_append_printf(body, "%s $%s,%s\n", pick(random, "lqd lqd stqd"), to,
                                   pick(random, "0($3) -16($3) 16($3) 16($4) 32($4)"));
            g_string_append_printf(body, "%s $%s,$%s\n", pick(random, "xsbh xshw cntb gbb fsmb lr"), to, a);
        }
    }
    return loop_around(constants->str, body->str);
}

static void test_random_loops(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    guint n_loops = g_test_thorough() ? 20000 : 400, n_changed = 0;
    for (guint i = 0; i < n_loops; i++) {
        g_autofree char *source = random_loop(random);
        g_autoptr(SpuRevision) revision = test_revision(source);
        g_autoptr(SpuRoutine) original = lift(revision), routine = rewritten(original, i % 16 ? 0 : 0.1);
        n_changed += compare_runs(original, routine, source) > 0 && count_work(routine) < count_work(original);
    }
    g_assert_cmpuint(n_changed, >, n_loops / 2);
}

/* Stages on widened bytes or halfwords, in which "H" stands for the "h" of an instruction on halfwords. */
static char *random_widened_loop(GRand *random)
{
    static const char *const stages[] = {
        "aH X,X,Y; clgtH $17,X,$20; selb X,X,$20,$17",
        "sfH X,Y,X; cgtHi $17,X,0; and X,X,$17",
        "aH X,X,Y; rotHmi X,X,-1",
        "cgtH $17,X,Y; selb X,X,Y,$17",
        "sfH $17,X,Y; sfH $18,Y,X; cgtH $19,X,Y; selb X,$17,$18,$19",
        "cgtH X,X,Y",
        "aH X,X,Y",
        "xor X,X,Y",
        "rotmaHi X,X,-2",
        "shlHi X,X,1",
    };
    bool on_bytes = g_rand_boolean(random);
    g_autoptr(GString) body = g_string_new(WIDEN);
    if (g_rand_int_range(random, 0, 4) == 0)
        g_string_append(body, on_bytes ? "xsbh $13,$13; xsbh $14,$14;" : SIGNS);
    g_string_append(body, "\n.irp x,13,14\n");
    for (gint32 left = g_rand_int_range(random, 1, 4); left > 0; left--) {
        g_string_append_printf(body, "%s\n", stages[g_rand_int(random) % G_N_ELEMENTS(stages)]);
        g_string_replace(body, "Y", pick(random, "$(\\x+2) $(\\x+2) $6 $21"), 0);
    }
    g_string_replace(body, "X", "$\\x", 0);
    g_string_replace(body, "H", on_bytes ? "h" : "", 0);
    g_string_append(body, g_rand_int_range(random, 0, 4) ? ".endr" PACK : ".endr; a $12,$13,$14");
    return loop_around(on_bytes ? "ilh $20,255; ilh $21,100" : HALVES "; ila $20,65535; il $21,1000", body->str);
}

static void test_random_widened_loops(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    guint n_loops = g_test_thorough() ? 300 : 16, n_changed = 0;
    for (guint i = 0; i < n_loops; i++) {
        g_autofree char *source = random_widened_loop(random);
        g_autoptr(SpuRevision) revision = test_revision(source);
        g_autoptr(SpuRoutine) original = lift(revision), routine = rewritten(original, 0.5);
        n_changed += compare_runs(original, routine, source) > 0 && count_work(routine) < count_work(original);
    }
    g_assert_cmpuint(n_changed, >, n_loops / 2);
}

/* What is known of two values alike. */
static SpuValueRange range_of_both(const SpuWords *a, const SpuWords *b)
{
    SpuValueRange range;
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        range.ones.words[i] = a->words[i] & b->words[i];
        range.maybe.words[i] = a->words[i] | b->words[i];
        range.min[i] = MIN((gint32)a->words[i], (gint32)b->words[i]);
        range.max[i] = MAX((gint32)a->words[i], (gint32)b->words[i]);
    }
    return range;
}

static void test_ranges(void)
{
    static const guint32 masks[] = {0, 0xff, 0x1ffff, 0x80007f, 0xffff8001, G_MAXUINT32};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (guint trial = 0; trial < SPU_N_OPS * 300; trial++) {
        SpuOp op = trial % SPU_N_OPS;
        SpuWords inputs[SPU_MAX_READS], constant;
        if (!spu_op_is_pure(op) || spu_op_count_reads(op) == 0 || spu_register_form(op, 0, &constant) != SPU_OP_INVALID)
            continue;
        SpuValueRange ranges[SPU_MAX_READS];
        for (guint i = 0; i < SPU_MAX_READS; i++) {
            inputs[i] = random_words(random, masks[g_rand_int(random) % G_N_ELEMENTS(masks)]);
            SpuWords change = random_words(random, masks[g_rand_int(random) % G_N_ELEMENTS(masks)]);
            SpuWords other = spu_op_apply(SPU_OP_XOR, (SpuWords[SPU_MAX_READS]){inputs[i], change});
            ranges[i] = range_of_both(&inputs[i], &other);
        }
        SpuValueRange range = spu_range_apply(op, (const SpuValueRange *[]){&ranges[0], &ranges[1], &ranges[2]});
        SpuWords result = spu_op_apply(op, inputs);
        for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
            g_assert_cmphex((result.words[i] | range.ones.words[i]) & range.maybe.words[i], ==, result.words[i]);
            g_assert_cmpint(CLAMP((gint32)result.words[i], range.min[i], range.max[i]), ==, (gint32)result.words[i]);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/passes/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/passes/signed-amount", test_signed_amount);
    g_test_add_func("/passes/random-loops", test_random_loops);
    g_test_add_func("/passes/random-widened-loops", test_random_widened_loops);
    g_test_add_func("/passes/ranges", test_ranges);
    return g_test_run();
}
