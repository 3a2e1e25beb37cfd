/* Proves every rule for all inputs, as two programs of a few instructions. */
#include "proof/proof.h"
#include "support.h"
#include "transform/values/rules.h"

#define FIRST_VARIABLE 10 /* the register of "a" */
#define FIRST_TEMPORARY 40

/* Returns the register that holds the part. */
static guint write_part(const SpuRule *rule, guint part, GString *text)
{
    const SpuPattern *pattern = &rule->parts[part];
    guint reg = FIRST_TEMPORARY + part, operands[SPU_MAX_READS] = {0};
    if (pattern->kind == SPU_PATTERN_NUMBER) {
        g_string_append_printf(text, "ilhu $%u,%u\niohl $%u,%u\n", reg, pattern->number >> 16, reg,
                               pattern->number & 0xffff);
        return reg;
    }
    if (pattern->kind != SPU_PATTERN_OP)
        return FIRST_VARIABLE + pattern->variable;

    guint count = spu_op_count_reads(pattern->op);
    for (guint i = 0; i < count; i++)
        operands[i] = write_part(rule, pattern->operands[i], text);
    if (spu_ops[pattern->op].fields_read & 1 << SPU_OPERAND_RT)
        g_string_append_printf(text, "lr $%u,$%u\n", reg, operands[--count]);
    g_string_append_printf(text, "%s $%u", spu_ops[pattern->op].mnemonic, reg);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, ",$%u", operands[i]);
    g_string_append_c(text, '\n');
    return reg;
}

/* Clears @bits in each variable of an or of variables; false if @part is anything else. */
static bool clear_bits(const SpuRule *rule, guint part, guint bits, GString *text)
{
    const SpuPattern *pattern = &rule->parts[part];
    if (pattern->kind == SPU_PATTERN_OP)
        return pattern->op == SPU_OP_OR && clear_bits(rule, pattern->operands[0], bits, text) &&
               clear_bits(rule, pattern->operands[1], bits, text);
    guint reg = write_part(rule, part, text);
    g_string_append_printf(text, "andc $%u,$%u,$%u\n", reg, reg, bits);
    return true;
}

/* A condition that only names bits of the variables is made true, which leaves the solver no products to compare. */
static bool arrange_condition(const SpuRule *rule, GString *text)
{
    const SpuPattern *zero = &rule->parts[rule->zero];
    g_autoptr(GString) clearing = g_string_new(NULL);
    if (zero->op != SPU_OP_AND || rule->parts[zero->operands[1]].kind != SPU_PATTERN_NUMBER ||
        !clear_bits(rule, zero->operands[0], write_part(rule, zero->operands[1], clearing), clearing))
        return false;
    g_string_append(text, clearing->str);
    return true;
}

/* The variables by which quadwords rotate. The proof is far quicker for each of their values than for all at once. */
static SpuRegisters find_rotations(const SpuRule *rule)
{
    SpuRegisters counts = {0};
    for (const SpuPattern *pattern = rule->parts; pattern < rule->parts + rule->n_parts; pattern++) {
        const SpuPattern *count = &rule->parts[pattern->operands[1]];
        if (pattern->kind == SPU_PATTERN_OP && pattern->op == SPU_OP_ROTQBY && count->kind <= SPU_PATTERN_INVARIANT)
            spu_registers_add(&counts, FIRST_VARIABLE + count->variable);
    }
    return counts;
}

/* It returns one side of the rule, or 0 where the condition fails. @rotations has four bits for each count. */
static SpuRevision *program_of(const SpuRule *rule, guint side, guint rotations)
{
    g_autoptr(GString) text = g_string_new(".text\n.global f\nf:\n");
    /* The proof would pass over a start that both sides share, and learn what it says only on a second try. */
    g_string_append_printf(text, "il $%u,%u\n", FIRST_TEMPORARY - 1, side);
    SpuRegisters counts = find_rotations(rule);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        if (!spu_registers_has(counts, reg))
            continue;
        g_string_append_printf(text, "shli $%u,$%u,4\nai $%u,$%u,%u\n", reg, reg, reg, reg, rotations % 16);
        rotations /= 16;
    }
    if (rule->alignment)
        g_string_append_printf(text, "andi $%u,$%u,-%u\n", FIRST_VARIABLE + 'p' - 'a', FIRST_VARIABLE + 'p' - 'a',
                               rule->alignment);
    bool is_tested = rule->has_condition && !arrange_condition(rule, text);
    g_string_append_printf(text, "lr $3,$%u\n", write_part(rule, side, text));
    if (is_tested)
        g_string_append_printf(text, "orx $4,$%u\nceqi $4,$4,0\nfsm $4,$4\nand $3,$3,$4\n",
                               write_part(rule, rule->zero, text));
    g_string_append(text, "bi $0\n");
    return test_revision(text->str);
}

static bool holds(const SpuRule *rule)
{
    /* As a user asks: for an optimizer the proof gives up hard questions, such as two shifts by unknown counts. */
    const SpuClaim claim = {
        .promises = {.has_returns = true, .returns = 1}, .entry = "f", .seconds = 300, .wants_counterexample = true};
    bool is_equal = true;
    for (guint rotations = 1u << 4 * spu_registers_count(find_rotations(rule)); is_equal && rotations-- > 0;) {
        g_autoptr(SpuRevision) before = program_of(rule, rule->from, rotations);
        g_autoptr(SpuRevision) after = program_of(rule, rule->to, rotations);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_autoptr(SpuProof) proof = spu_proof_new(before->analysis, after->analysis, &claim, NULL, messages);
        g_assert_nonnull(proof);
        is_equal = proof->verdict == SPU_VERDICT_EQUAL;
    }
    return is_equal;
}

static void test_rule(gconstpointer data)
{
    const SpuRule *rule = data;
    if (!holds(rule))
        g_test_fail_printf("not proved: %s", rule->text);
}

static void test_condition_matters(gconstpointer data)
{
    SpuRule rule = *(const SpuRule *)data;
    rule.has_condition = false;
    rule.alignment = 0;
    g_assert_false(holds(&rule));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (SpuOp op = 0; op < SPU_N_OPS; op++) {
        guint count;
        const SpuRule *rules = spu_rules_for(op, &count);
        for (guint i = 0; i < count; i++) {
            g_autofree char *is_true = g_strdup_printf("/rules/holds/%s/%u", spu_ops[op].mnemonic, i);
            g_autofree char *needs = g_strdup_printf("/rules/needs-its-condition/%s/%u", spu_ops[op].mnemonic, i);
            g_test_add_data_func(is_true, &rules[i], test_rule);
            if (rules[i].has_condition || rules[i].alignment)
                g_test_add_data_func(needs, &rules[i], test_condition_matters);
        }
    }
    return g_test_run();
}
