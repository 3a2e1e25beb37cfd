/* Addresses and counters as sums. */
#include "semantics/facts.h"
#include "transform/loop.h"

#define MAX_EXPANSIONS 256

static SpuSum sum_of_node(SpuRef node)
{
    return (SpuSum){.n_terms = 1, .terms = {{node, 1}}};
}

static bool add_term(SpuSum *sum, SpuRef node, guint32 factor)
{
    guint at = 0;
    while (at < sum->n_terms && sum->terms[at].node < node)
        at++;
    if (at == sum->n_terms || sum->terms[at].node != node) {
        if (sum->n_terms == SPU_SUM_TERMS)
            return false;
        memmove(&sum->terms[at + 1], &sum->terms[at], (sum->n_terms++ - at) * sizeof *sum->terms);
        sum->terms[at].node = node;
        sum->terms[at].factor = 0;
    }
    sum->terms[at].factor += factor;
    if (sum->terms[at].factor == 0)
        memmove(&sum->terms[at], &sum->terms[at + 1], (--sum->n_terms - at) * sizeof *sum->terms);
    return true;
}

bool spu_sum_add(SpuSum *a, const SpuSum *b, guint32 factor)
{
    SpuSum total = *a;
    total.constant += factor * b->constant;
    for (guint i = 0; i < b->n_terms; i++)
        if (!add_term(&total, b->terms[i].node, factor * b->terms[i].factor))
            return false;
    *a = total;
    return true;
}

/* spu_node_insn() has argument n in register n + 1. */
static SpuSum of_arguments(const SpuNode *node, const SpuLinear *form)
{
    SpuSum sum = {.constant = form->constant};
    for (guint i = 0; i < form->n_terms; i++)
        add_term(&sum, node->args[form->terms[i].reg - 1], form->terms[i].factor);
    return sum;
}

static bool open_term(const SpuRoutine *self, SpuSum *sum, guint index)
{
    SpuRef ref = sum->terms[index].node;
    const SpuNode *node = spu_routine_at(self, ref);
    SpuSum inner = {.constant = node->value.words[0]};
    if (!node->is_known) {
        if (node->kind != SPU_NODE_OPERATION || node->is_symbolic)
            return false;
        SpuInsn insn = spu_node_insn(node);
        SpuLinear form;
        if (!spu_linear_result(&insn, &form))
            return false;
        inner = of_arguments(node, &form);
    }
    SpuSum opened = *sum;
    guint32 factor = sum->terms[index].factor;
    add_term(&opened, ref, -factor);
    if (!spu_sum_add(&opened, &inner, factor))
        return false;
    *sum = opened;
    return true;
}

/* The latest node goes first, so that none is opened twice. */
static SpuSum expand(const SpuRoutine *self, SpuSum sum)
{
    for (guint round = 0; round < MAX_EXPANSIONS; round++) {
        guint index = sum.n_terms;
        while (index > 0 && !open_term(self, &sum, index - 1))
            index--;
        if (index == 0)
            break;
    }
    return sum;
}

SpuSum spu_routine_sum(const SpuRoutine *self, SpuRef value)
{
    return expand(self, sum_of_node(value));
}

/* The access itself stands for a symbol in its operand. */
SpuSum spu_routine_address(const SpuRoutine *self, SpuRef access)
{
    const SpuNode *node = spu_routine_at(self, access);
    SpuInsn insn = spu_node_insn(node);
    SpuLinear form = spu_linear_address(&insn, 0);
    if (form.n_terms == 0)
        form.constant = (guint32)node->immediate;
    SpuSum sum = of_arguments(node, &form);
    if (node->is_symbolic) {
        sum.constant = 0;
        add_term(&sum, access, 1);
    }
    return expand(self, sum);
}

static bool step_of_node(const SpuRoutine *self, SpuRef ref, guint32 *step)
{
    const SpuNode *node = spu_routine_at(self, ref);
    *step = 0;
    if (node->kind != SPU_NODE_CARRIED)
        return node->phase == SPU_PHASE_BEFORE && !(spu_node_flags(node) & SPU_IS_STORE);
    SpuSum next = spu_routine_sum(self, node->next);
    *step = next.constant;
    return next.n_terms == 1 && next.terms[0].node == ref && next.terms[0].factor == 1;
}

bool spu_routine_step(const SpuRoutine *self, const SpuSum *sum, gint32 *step)
{
    guint32 total = 0;
    for (guint i = 0; i < sum->n_terms; i++) {
        guint32 own;
        if (!step_of_node(self, sum->terms[i].node, &own))
            return false;
        total += own * sum->terms[i].factor;
    }
    *step = (gint32)total;
    return true;
}

static SpuRef add(SpuRoutine *self, SpuOp op, SpuRef a, SpuRef b)
{
    return spu_routine_add(self, op, a, b, SPU_NONE, 0);
}

static SpuRef multiple_of(SpuRoutine *self, SpuRef value, guint32 factor)
{
    SpuRef total = SPU_NONE;
    for (gint32 bit = 0; bit < 32; bit++) {
        if (!(factor >> bit & 1))
            continue;
        SpuRef part = bit == 0   ? value
                      : bit == 1 ? add(self, SPU_OP_A, value, value)
                                 : spu_routine_add(self, SPU_OP_SHLI, value, SPU_NONE, SPU_NONE, bit);
        total = total == SPU_NONE ? part : add(self, SPU_OP_A, total, part);
    }
    return total;
}

SpuRef spu_routine_first_value(SpuRoutine *self, const SpuSum *sum)
{
    SpuRef sides[2] = {SPU_NONE, SPU_NONE}; /* what is added, and what is taken away */
    for (guint i = 0; i < sum->n_terms; i++) {
        const SpuNode *node = spu_routine_at(self, sum->terms[i].node);
        guint32 factor = sum->terms[i].factor;
        bool is_negative = (gint32)factor < 0;
        SpuRef part = multiple_of(self, node->kind == SPU_NODE_CARRIED ? node->initial : sum->terms[i].node,
                                  is_negative ? -factor : factor);
        sides[is_negative] = sides[is_negative] == SPU_NONE ? part : add(self, SPU_OP_A, sides[is_negative], part);
    }
    gint32 constant = (gint32)sum->constant;
    if (sides[0] == SPU_NONE && sides[1] != SPU_NONE && spu_immediate_fits(SPU_OP_SFI, constant))
        return spu_routine_add(self, SPU_OP_SFI, sides[1], SPU_NONE, SPU_NONE, constant);
    SpuRef added = sides[0] == SPU_NONE ? spu_routine_constant(self, spu_words_splat(sum->constant), NULL) : sides[0];
    SpuRef total = sides[1] == SPU_NONE ? added : add(self, SPU_OP_SF, sides[1], added);
    return sides[0] == SPU_NONE ? total : spu_routine_offset(self, total, constant);
}

bool spu_routine_increment(const SpuRoutine *self, SpuRef carried, gint32 *step)
{
    const SpuNode *node = spu_routine_at(self, carried);
    if (node->kind != SPU_NODE_CARRIED)
        return false;
    const SpuNode *next = spu_routine_at(self, node->next);
    if (next->op == SPU_OP_AI) {
        *step = next->immediate;
        return next->args[0] == carried && !next->is_symbolic;
    }
    if (next->op != SPU_OP_A || (next->args[0] != carried && next->args[1] != carried))
        return false;
    const SpuNode *addend = spu_routine_at(self, next->args[next->args[0] == carried]);
    SpuWords splat = spu_words_splat(addend->value.words[0]);
    *step = (gint32)splat.words[0];
    return addend->is_known && spu_words_equal(&addend->value, &splat);
}
