/* Matches the rules against a way, and offers what they give. */
#include "transform/values/egraph.h"

#define MAX_MATCHES 8 /* of one rule on one way */
#define MAX_PENDING 16

typedef struct {
    SpuEClass *of[SPU_N_RULE_VARIABLES];
} RuleBindings;

/* The parts of the pattern that have still to match, each with its value. */
typedef struct {
    guint count;
    guint8 parts[MAX_PENDING];
    SpuEClass *values[MAX_PENDING];
} PendingParts;

typedef struct {
    SpuEGraph *graph;
    const SpuRule *rule;
    RuleBindings bindings;
    guint n_found;
    RuleBindings found[MAX_MATCHES];
} RuleMatcher;

static void match_pending(RuleMatcher *self, PendingParts pending);

static void match_way(RuleMatcher *self, const SpuPattern *pattern, const SpuValueWay *way, const PendingParts *rest)
{
    if (way->op != pattern->op || way->provisos)
        return;
    bool commutes = spu_op_commutes(way->op) && way->operands[0] != way->operands[1];
    for (guint swapped = 0; swapped <= commutes; swapped++) {
        PendingParts pending = *rest;
        for (guint i = 0; i < spu_op_count_reads(way->op); i++) {
            pending.parts[pending.count] = pattern->operands[i];
            pending.values[pending.count++] = way->operands[i < 2 ? i ^ swapped : i];
        }
        match_pending(self, pending);
    }
}

static SpuValueRange range_of(const RuleMatcher *self, guint part, const RuleBindings *bindings)
{
    const SpuPattern *pattern = &self->rule->parts[part];
    if (pattern->kind == SPU_PATTERN_NUMBER)
        return spu_range_of_constant(spu_words_splat(pattern->number));
    if (pattern->kind != SPU_PATTERN_OP)
        return bindings->of[pattern->variable]->range;
    SpuValueRange operands[SPU_MAX_READS];
    for (guint i = 0; i < spu_op_count_reads(pattern->op); i++)
        operands[i] = range_of(self, pattern->operands[i], bindings);
    return spu_range_apply(pattern->op, (const SpuValueRange *[]){&operands[0], &operands[1], &operands[2]});
}

static bool is_number(const SpuValueRange *range, guint32 number)
{
    SpuWords words = spu_words_splat(number);
    return spu_range_is_constant(range) && spu_words_equal(&range->ones, &words);
}

static void accept(RuleMatcher *self)
{
    if (self->rule->has_condition) {
        SpuValueRange condition = range_of(self, self->rule->zero, &self->bindings);
        if (!is_number(&condition, 0))
            return;
    }
    self->found[self->n_found++] = self->bindings;
}

static void match_pending(RuleMatcher *self, PendingParts pending)
{
    if (self->n_found == MAX_MATCHES)
        return;
    if (pending.count == 0) {
        accept(self);
        return;
    }
    const SpuPattern *pattern = &self->rule->parts[pending.parts[--pending.count]];
    SpuEClass *value = spu_eclass_find(pending.values[pending.count]), **bound = &self->bindings.of[pattern->variable];
    if (pattern->kind == SPU_PATTERN_OP) {
        for (guint i = 0; value->kind != SPU_ECLASS_OPAQUE && i < value->n_ways; i++)
            match_way(self, pattern, &value->ways[i], &pending);
    } else if (pattern->kind == SPU_PATTERN_NUMBER) {
        if (is_number(&value->range, pattern->number))
            match_pending(self, pending);
    } else if (*bound == value) {
        match_pending(self, pending);
    } else if (!*bound && (pattern->kind == SPU_PATTERN_VALUE || spu_eclass_is_invariant(value))) {
        *bound = value;
        match_pending(self, pending);
        *bound = NULL;
    }
}

static gint arrival_of(const RuleMatcher *self, guint part, const RuleBindings *bindings)
{
    const SpuPattern *pattern = &self->rule->parts[part];
    if (pattern->kind != SPU_PATTERN_OP)
        return pattern->kind == SPU_PATTERN_NUMBER ? 0 : bindings->of[pattern->variable]->arrival;
    gint arrival = 0;
    for (guint i = 0; i < spu_op_count_reads(pattern->op); i++)
        arrival = MAX(arrival, arrival_of(self, pattern->operands[i], bindings));
    return arrival + (gint)spu_op_latency(pattern->op);
}

/* Sums can be grouped in too many ways to keep them all. */
static bool is_worth_keeping(const RuleMatcher *self, const SpuEClass *value, const RuleBindings *bindings)
{
    SpuRewriteKind kind = self->rule->kind;
    if (kind != SPU_REWRITE_REGROUP && kind != SPU_REWRITE_SPREAD)
        return true;
    /* Spreading what was spread gains little more, and gives the proof long parities to compare. */
    if (kind == SPU_REWRITE_SPREAD && self->graph->depth > 1)
        return false;
    return value->arrival >= SPU_ON_RECURRENCE &&
           arrival_of(self, self->rule->to, bindings) < value->arrival + (kind == SPU_REWRITE_SPREAD);
}

/* False if not even a test ahead of the loop can show it. */
static bool arrange_alignment(SpuEGraph *graph, const SpuEClass *address, guint alignment, GArray **provisos)
{
    g_assert(address); /* such a rule has a p */
    guint32 low_bits = alignment - 1;
    if (!(address->range.maybe.words[0] & low_bits))
        return true;
    if (address->ref == SPU_NONE || !graph->routine->is_loop)
        return false;
    SpuSum whole = spu_routine_sum(graph->routine, address->ref);
    SpuProviso proviso = {.sum.constant = whole.constant, .bits.words[0] = low_bits};
    for (guint i = 0; i < whole.n_terms; i++) {
        const SpuEClass *term = spu_eclass_find(graph->of_ref[whole.terms[i].node]);
        if (whole.terms[i].factor & low_bits && (!term || term->range.maybe.words[0] & low_bits))
            proviso.sum.terms[proviso.sum.n_terms++] = whole.terms[i];
    }
    gint32 step;
    if (proviso.sum.n_terms == 0 || !spu_routine_step(graph->routine, &proviso.sum, &step) || (guint32)step & low_bits)
        return false;
    *provisos = spu_egraph_new_provisos(graph);
    g_array_append_val(*provisos, proviso);
    return true;
}

static SpuEClass *build_value(const RuleMatcher *self, guint part, const RuleBindings *bindings);

static SpuValueWay build_way(const RuleMatcher *self, const SpuPattern *pattern, const RuleBindings *bindings)
{
    SpuValueWay way = spu_value_way(self->rule->kind, pattern->op, NULL, NULL, NULL);
    for (guint i = 0; i < spu_op_count_reads(pattern->op); i++)
        way.operands[i] = build_value(self, pattern->operands[i], bindings);
    return way;
}

static SpuEClass *build_value(const RuleMatcher *self, guint part, const RuleBindings *bindings)
{
    const SpuPattern *pattern = &self->rule->parts[part];
    if (pattern->kind == SPU_PATTERN_OP)
        return spu_egraph_add(self->graph, build_way(self, pattern, bindings));
    if (pattern->kind == SPU_PATTERN_NUMBER)
        return spu_egraph_constant(self->graph, spu_words_splat(pattern->number));
    return bindings->of[pattern->variable];
}

static void offer_match(const RuleMatcher *self, SpuEClass *value, const RuleBindings *bindings)
{
    const SpuRule *rule = self->rule;
    GArray *provisos = NULL;
    if (!is_worth_keeping(self, spu_eclass_find(value), bindings) ||
        (rule->alignment && !arrange_alignment(self->graph, bindings->of['p' - 'a'], rule->alignment, &provisos)))
        return;
    if (rule->parts[rule->to].kind != SPU_PATTERN_OP && !provisos) {
        spu_egraph_merge(value, build_value(self, rule->to, bindings), rule->kind);
        return;
    }
    SpuValueWay way = build_way(self, &rule->parts[rule->to], bindings);
    way.provisos = provisos;
    spu_egraph_offer(self->graph, value, way);
}

void spu_egraph_apply_rules(SpuEGraph *self, SpuEClass *value, const SpuValueWay *way)
{
    RuleMatcher matcher = {.graph = self};
    guint n_rules;
    const SpuRule *rules = spu_rules_for(way->op, &n_rules);
    for (guint i = 0; i < n_rules && !value->merged; i++) {
        matcher.rule = &rules[i];
        matcher.n_found = 0;
        match_way(&matcher, &matcher.rule->parts[matcher.rule->from], way, &(PendingParts){0});
        for (guint match = 0; match < matcher.n_found; match++)
            offer_match(&matcher, value, &matcher.found[match]);
    }
}
