/* Terms, values and facts against the simulator, which hardware vectors check in turn. */
#include "semantics/facts.h"
#include "semantics/meaning.h"
#include "sim/machine.h"
#include "support.h"

#define N_USED 6 /* registers */
#define CODE 0x100u

typedef struct {
    SpuMachine *machine;
    GRand *random;
} Bench;

static Bench bench_new(void)
{
    g_autoptr(SpuProgram) program = test_program("nop");
    return (Bench){spu_machine_new(program, NULL, SPU_MACHINE_PLAIN), g_rand_new_with_seed(12)};
}

static void bench_clear(Bench *bench)
{
    spu_machine_free(bench->machine);
    g_rand_free(bench->random);
}

static guint32 random_word(GRand *random)
{
    static const guint32 edges[] = {0,      1,          2,          15,         16,         31,         32,
                                    0xff,   0x8000,     0xffff,     0x00ff00ff, 0x7fffffff, 0x80000000, 0xffff0000,
                                    0x0203, 0x80808080, 0xc0e08003, 0xfffffff0, 0xffffffff, 0x00010203, 0x10111213};
    return g_rand_boolean(random) ? edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))] : g_rand_int(random);
}

static SpuWords random_value(GRand *random)
{
    SpuWords value = spu_words_splat(random_word(random));
    for (guint i = g_rand_boolean(random) ? 0 : SPU_QUAD_WORDS; i < SPU_QUAD_WORDS; i++)
        value.words[i] = random_word(random);
    return value;
}

static SpuInsn random_insn(GRand *random, SpuOp op)
{
    guint32 word = spu_ops[op].base_word;
    for (guint i = 0; i < spu_op_count_operands(op); i++) {
        SpuOperand operand = spu_ops[op].operands[i];
        guint32 value = operand <= SPU_OPERAND_BASE ? g_rand_int(random) % N_USED : random_word(random);
        word = spu_operand_insert(op, operand, word, (gint32)value);
    }
    return spu_insn_decode(word);
}

static bool is_integer(SpuOp op)
{
    SpuInsn insn = spu_insn_decode(spu_ops[op].base_word);
    SpuWords inputs[SPU_MAX_READS] = {0}, result;
    return insn.op == op && spu_evaluate(&insn, inputs, &result);
}

/* Returns where the machine goes next. */
static guint32 simulate(SpuMachine *machine, const SpuInsn *insn, SpuWords registers[N_USED])
{
    guint8 bytes[4];
    spu_write_word(bytes, insn->word);
    spu_machine_write(machine, CODE, bytes, sizeof bytes);
    for (guint reg = 0; reg < N_USED; reg++) {
        const guint32 *words = registers[reg].words;
        spu_machine_set_register(machine, reg, spu_quad_of_words(words[0], words[1], words[2], words[3]));
    }
    spu_machine_jump(machine, CODE);
    spu_machine_run(machine, &(SpuGoal){.instructions = spu_machine_instructions(machine) + 1}, NULL);
    for (guint reg = 0; reg < N_USED; reg++)
        registers[reg] = spu_words_read(spu_machine_register(machine, reg).bytes);
    return spu_machine_address(machine);
}

/* Symbols are named by their register and word. The caller frees the values. */
static guint32 *compute_all(const SpuTerms *terms, const SpuWords inputs[N_USED])
{
    guint32 *values = g_new0(guint32, terms->n_nodes);
    for (SpuTerm term = 1; term < terms->n_nodes; term++) {
        SpuTermNode node = spu_term_node(terms, term);
        guint32 arguments[SPU_MAX_TERM_ARGUMENTS];
        for (guint i = 0; i < node.n_arguments; i++)
            arguments[i] = values[node.arguments[i]];
        values[term] = node.kind == SPU_TERM_SYMBOL ? inputs[node.parameter / 4].words[node.parameter % 4]
                                                    : spu_term_apply(terms, term, arguments);
        g_assert_cmphex(values[term] & node.zeros, ==, 0);
        g_assert_cmphex(values[term] & node.ones, ==, node.ones);
    }
    return values;
}

static void begin(SpuTerms *terms, GRand *random, SpuWords inputs[N_USED], SpuQuadTerm registers[N_USED])
{
    for (guint reg = 0; reg < N_USED; reg++) {
        inputs[reg] = random_value(random);
        registers[reg] = spu_quad_term_constant(terms, &inputs[reg]);
        for (guint word = g_rand_int(random) % 3 ? 0 : SPU_QUAD_WORDS; word < SPU_QUAD_WORDS; word++)
            registers[reg].words[word] = spu_term_symbol(terms, 32, 4 * reg + word);
    }
}

static SpuOperandTerms operands_of(const SpuInsn *insn, const SpuQuadTerm registers[N_USED])
{
    SpuOperandTerms operands = {0};
    for (guint i = 0; i < SPU_MAX_READS && insn->reads[i] != SPU_NO_REGISTER; i++)
        operands.reads[i] = registers[insn->reads[i]];
    return operands;
}

static void check_sequence(Bench *bench, const SpuOp *ops, guint n_ops)
{
    g_autoptr(SpuTerms) terms = spu_terms_new();
    g_autoptr(GString) text = g_string_new(NULL);
    SpuWords inputs[N_USED], state[N_USED];
    SpuQuadTerm registers[N_USED];
    begin(terms, bench->random, inputs, registers);
    memcpy(state, inputs, sizeof state);
    for (guint i = 0; i < n_ops; i++) {
        SpuInsn insn = random_insn(bench->random, ops[i]);
        SpuOperandTerms operands = operands_of(&insn, registers);
        registers[insn.write] = spu_meaning(terms, &insn, &operands);
        simulate(bench->machine, &insn, state);
        spu_insn_print(&insn, text);
        g_string_append(text, "; ");
    }
    g_autofree guint32 *values = compute_all(terms, inputs);
    for (guint reg = 0; reg < N_USED; reg++)
        for (guint word = 0; word < SPU_QUAD_WORDS; word++)
            if (values[registers[reg].words[word]] != state[reg].words[word])
                g_error("word %u of $%u differs after %s", word, reg, text->str);
}

static void test_every_term(void)
{
    Bench bench = bench_new();
    for (SpuOp op = 0; op < SPU_N_OPS; op++)
        for (guint i = 0; i < 60 && is_integer(op); i++)
            check_sequence(&bench, &op, 1);
    bench_clear(&bench);
}

/* The rules of the normal form come into play only where one result feeds the next. */
static void test_sequences(void)
{
    static const SpuOp common[] = {SPU_OP_A,      SPU_OP_SF,    SPU_OP_AI,    SPU_OP_ANDI,    SPU_OP_SELB, SPU_OP_CEQ,
                                   SPU_OP_CLGTI,  SPU_OP_CGT,   SPU_OP_SHLI,  SPU_OP_ROTQBYI, SPU_OP_OR,   SPU_OP_XOR,
                                   SPU_OP_ROTMAI, SPU_OP_ROTMI, SPU_OP_SHUFB, SPU_OP_CEQI,    SPU_OP_NOR,  SPU_OP_AH};
    Bench bench = bench_new();
    for (guint i = 0; i < (g_test_thorough() ? 400000u : 6000u); i++) {
        SpuOp ops[16];
        for (guint j = 0; j < G_N_ELEMENTS(ops); j++) {
            ops[j] = g_rand_int(bench.random) % SPU_N_OPS;
            if (!is_integer(ops[j]) || i % 2)
                ops[j] = common[g_rand_int(bench.random) % G_N_ELEMENTS(common)];
        }
        check_sequence(&bench, ops, 2 + i % 15);
    }
    bench_clear(&bench);
}

/* Floating point is an unknown function, so its term must name all that the result depends on. */
static void test_floating_point_names_its_inputs(void)
{
    Bench bench = bench_new();
    guint n_tried = 0;
    for (SpuOp op = 0; op < SPU_N_OPS; op++) {
        SpuInsn insn = random_insn(bench.random, op);
        if (insn.op != op || !spu_is_computation(&insn) || is_integer(op) || insn.flags & SPU_IS_EDP_ONLY)
            continue;
        g_autoptr(SpuTerms) terms = spu_terms_new();
        SpuQuadTerm registers[N_USED];
        for (guint cell = 0; cell < 4 * N_USED; cell++)
            registers[cell / 4].words[cell % 4] = spu_term_symbol(terms, 32, cell);
        SpuOperandTerms operands = operands_of(&insn, registers);
        operands.rounding = spu_term_constant(terms, 32, 0);
        SpuQuadTerm result = spu_meaning(terms, &insn, &operands);
        for (guint trial = 0; trial < 40; trial++, n_tried++) {
            SpuWords one[N_USED], other[N_USED];
            for (guint reg = 0; reg < N_USED; reg++) {
                one[reg] = random_value(bench.random);
                other[reg] = random_value(bench.random);
            }
            SpuTermNode node = spu_term_node(terms, result.words[trial % 4]);
            g_assert_cmpint(node.kind, ==, SPU_TERM_OPAQUE);
            for (guint i = 0; i < node.n_arguments; i++) {
                SpuTermNode input = spu_term_node(terms, node.arguments[i]);
                guint reg = input.parameter / 4, word = input.parameter % 4;
                if (input.kind == SPU_TERM_SYMBOL)
                    other[reg].words[word] = one[reg].words[word];
            }
            simulate(bench.machine, &insn, one);
            simulate(bench.machine, &insn, other);
            g_assert_cmphex(one[insn.write].words[trial % 4], ==, other[insn.write].words[trial % 4]);
        }
    }
    g_assert_cmpuint(n_tried, >, 20 * 40);
    bench_clear(&bench);
}

static void check_facts(Bench *bench, SpuOp op)
{
    SpuInsn insn = random_insn(bench->random, op);
    SpuWords before[N_USED], after[N_USED], inputs[SPU_MAX_READS], value;
    for (guint reg = 0; reg < N_USED; reg++)
        before[reg] = after[reg] = random_value(bench->random);
    for (guint i = 0; i < SPU_MAX_READS; i++)
        inputs[i] = before[insn.reads[i] % N_USED];
    simulate(bench->machine, &insn, after);
    g_assert_true(spu_evaluate(&insn, inputs, &value) && spu_words_equal(&value, &after[insn.write]));
    if (spu_copy_source(&insn) != SPU_NO_REGISTER)
        g_assert_true(spu_words_equal(&value, &before[spu_copy_source(&insn)]));
    SpuLinear form;
    for (guint word = 0; word < SPU_QUAD_WORDS && spu_linear_result(&insn, &form); word++) {
        for (guint i = 0; i < form.n_terms; i++)
            form.constant += form.terms[i].factor * before[form.terms[i].reg].words[word];
        g_assert_cmphex(form.constant, ==, value.words[word]);
    }
}

static void test_values_and_facts(void)
{
    Bench bench = bench_new();
    for (SpuOp op = 0; op < SPU_N_OPS; op++)
        for (guint i = 0; i < 200 && is_integer(op); i++)
            check_facts(&bench, op);
    bench_clear(&bench);
}

static void test_branches_and_halts(void)
{
    Bench bench = bench_new();
    for (guint trial = 0; trial < 100 * SPU_N_OPS; trial++) {
        SpuInsn insn = random_insn(bench.random, trial % SPU_N_OPS);
        SpuBranchTest test;
        bool halts = insn.flags & SPU_IS_HALT;
        if (!halts && (!spu_branch_test(&insn, &test) || spu_interrupt_effect(&insn)))
            continue;
        g_autoptr(SpuTerms) terms = spu_terms_new();
        SpuWords inputs[N_USED];
        SpuQuadTerm registers[N_USED];
        begin(terms, bench.random, inputs, registers);
        SpuOperandTerms operands = operands_of(&insn, registers);
        SpuTerm condition = spu_meaning_of_test(terms, &insn, &operands);
        g_autofree guint32 *values = compute_all(terms, inputs);
        guint32 target = insn.flags & SPU_IS_INDIRECT ? inputs[insn.ra].words[0] : spu_insn_target(&insn, CODE);
        guint32 next = simulate(bench.machine, &insn, inputs);
        if (halts)
            g_assert_cmpint(values[condition], ==, spu_machine_status(bench.machine) != SPU_STATUS_PAUSED);
        else if ((target & SPU_ADDRESS_MASK) != CODE + 4)
            g_assert_cmpint(values[condition], ==, next != CODE + 4);
    }
    bench_clear(&bench);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/meaning/every-term", test_every_term);
    g_test_add_func("/meaning/sequences", test_sequences);
    g_test_add_func("/meaning/floating-point-names-its-inputs", test_floating_point_names_its_inputs);
    g_test_add_func("/meaning/values-and-facts", test_values_and_facts);
    g_test_add_func("/meaning/branches-and-halts", test_branches_and_halts);
    return g_test_run();
}
