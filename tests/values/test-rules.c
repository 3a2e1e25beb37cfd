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

/* It returns one side of the rule, or 0 where the condition fails. */
static SpuRevision *program_of(const SpuRule *rule, guint side)
{
    g_autoptr(GString) text = g_string_new(".text\n.global f\nf:\n");
    if (rule->alignment)
        g_string_append_printf(text, "andi $%u,$%u,-%u\n", FIRST_VARIABLE + 'p' - 'a', FIRST_VARIABLE + 'p' - 'a',
                               rule->alignment);
    g_string_append_printf(text, "lr $3,$%u\n", write_part(rule, side, text));
    if (rule->has_condition)
        g_string_append_printf(text, "orx $4,$%u\nceqi $4,$4,0\nfsm $4,$4\nand $3,$3,$4\n",
                               write_part(rule, rule->zero, text));
    g_string_append(text, "bi $0\n");
    return test_revision(text->str);
}

static SpuVerdict prove(const SpuRule *rule)
{
    g_autoptr(SpuRevision) before = program_of(rule, rule->from), after = program_of(rule, rule->to);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    const SpuClaim claim = {.promises = {.has_returns = true, .returns = 1}, .entry = "f", .seconds = 120};
    g_autoptr(SpuProof) proof = spu_proof_new(before->analysis, after->analysis, &claim, NULL, messages);
    g_assert_nonnull(proof);
    return proof->verdict;
}

static void test_rule(gconstpointer data)
{
    const SpuRule *rule = data;
    if (prove(rule) != SPU_VERDICT_EQUAL)
        g_test_fail_printf("not proved: %s", rule->text);
}

static void test_condition_matters(gconstpointer data)
{
    SpuRule rule = *(const SpuRule *)data;
    rule.has_condition = false;
    rule.alignment = 0;
    g_assert_cmpint(prove(&rule), !=, SPU_VERDICT_EQUAL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (SpuOp op = 0; op < SPU_N_OPS; op++) {
        guint count;
        const SpuRule *rules = spu_rules_for(op, &count);
        for (guint i = 0; i < count; i++) {
            g_autofree char *holds = g_strdup_printf("/rules/holds/%s/%u", spu_ops[op].mnemonic, i);
            g_autofree char *needs = g_strdup_printf("/rules/needs-its-condition/%s/%u", spu_ops[op].mnemonic, i);
            g_test_add_data_func(holds, &rules[i], test_rule);
            if (rules[i].has_condition || rules[i].alignment)
                g_test_add_data_func(needs, &rules[i], test_condition_matters);
        }
    }
    return g_test_run();
}
