/* Instructions that do the same work on the other pipe, by the rules that the optimizer has. */
#include "advice/equivalents-private.h"
#include "advice/review-private.h"
#include "semantics/facts.h"

#define MAX_GROUPS 3
#define MAX_EVENTS 2048 /* advice is given as the user types */

static const SpuEquivalent none = {SPU_EQUIVALENT_NONE, SPU_OP_INVALID, NULL};

static SpuEquivalent equivalent_of(const SpuValueWay *way, const SpuInsn *insn)
{
    gint32 immediate;
    SpuOp op = spu_value_way_shortest(way, &immediate);
    if (insn->op == SPU_OP_FSM || insn->op == SPU_OP_FSMH || insn->op == SPU_OP_FSMB)
        return (SpuEquivalent){SPU_EQUIVALENT_SPREAD, op, way};
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++)
        if (!spu_eclass_is_invariant(way->operands[i]) && spu_eclass_find(way->operands[i])->ref == SPU_NONE)
            return none;
    return insn->op == SPU_OP_SHUFB && spu_op_is_bitwise(way->op) ? (SpuEquivalent){SPU_EQUIVALENT_MASK, way->op, way}
                                                                  : (SpuEquivalent){SPU_EQUIVALENT_OTHER, op, way};
}

SpuEquivalent spu_find_equivalent(const SpuEClass *value, const SpuInsn *insn)
{
    if (spu_copy_source(insn) != SPU_NO_REGISTER)
        return (SpuEquivalent){SPU_EQUIVALENT_COPY, spu_insn_pipe(insn) == SPU_PIPE_EVEN ? SPU_OP_ROTQBYI : SPU_OP_ORI,
                               NULL};
    SpuEquivalent best = none;
    for (const SpuValueWay *way = value->ways; value->kind == SPU_ECLASS_PURE && way < value->ways + value->n_ways;
         way++) {
        SpuEquivalent other =
            spu_unit_pipe(spu_ops[way->op].unit) != spu_insn_pipe(insn) ? equivalent_of(way, insn) : none;
        best = other.kind < best.kind ? other : best;
    }
    return best;
}

static void mark_if_constant(SpuReview *review, SpuNode *node, guint32 definition)
{
    guint8 bytes[SPU_QUAD_BYTES];
    node->is_known = spu_constant_at(review->program, definition, bytes);
    if (node->is_known)
        node->value = spu_words_read(bytes);
}

/* One iteration along the path that is timed, as a block. @refs gets the node of each event. */
static SpuRoutine *lift_iteration(SpuReview *review, SpuRef *refs)
{
    SpuRoutine *routine = spu_routine_new(review->revision->analysis, &(SpuPromises){0});
    SpuLifter lifter;
    routine->is_loop = false;
    spu_lifter_begin(&lifter, routine);
    for (guint i = 0; i < review->n_events; i++) {
        const SpuStep *step = &review->events[i].step;
        refs[i] = step->insn.write == SPU_NO_REGISTER ? SPU_NONE : spu_lifter_step(&lifter, step->origin);
        if (refs[i] != SPU_NONE)
            mark_if_constant(review, spu_routine_at(routine, refs[i]), step->origin);
    }
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (lifter.at_head[reg] != SPU_NONE && lifter.holds[reg] == lifter.at_head[reg])
            mark_if_constant(review, spu_routine_at(routine, lifter.at_head[reg]), spu_entry_definition(review, reg));
    return routine;
}

static SpuPhrase *name_group(const SpuProgram *program, SpuEquivalent equivalent, const GArray *addresses)
{
    SpuLineList lines = spu_line_list(program, addresses);
    const char *now = spu_mnemonic(spu_program_insn(program, g_array_index(addresses, guint32, 0)));
    const char *instead = spu_ops[equivalent.op].mnemonic;
    if (equivalent.kind == SPU_EQUIVALENT_MASK)
        return spu_phrase_new_plural(lines.count, "The %s on line %s only masks, which “%s” can do.",
                                     "Each %s on lines %s only masks, which “%s” can do.", now, lines.text, instead);
    if (equivalent.kind == SPU_EQUIVALENT_SPREAD)
        return spu_phrase_new_plural(
            lines.count, "The %s on line %s spreads bits that were just gathered; a compare such as “%s” can do both.",
            "Each %s on lines %s spreads bits that were just gathered; a compare such as “%s” can do both.", now,
            lines.text, instead);
    return spu_phrase_new_plural(lines.count, "The %s on line %s can be “%s”.", "Each %s on lines %s can be “%s”.", now,
                                 lines.text, instead);
}

static bool is_constant(SpuReview *review, const SpuEvent *event, guint reg)
{
    const SpuEvent *producer = spu_review_producer(review, event, reg);
    guint32 definition = producer ? producer->step.origin : spu_entry_definition(review, reg);
    guint8 bytes[SPU_QUAD_BYTES];
    return definition != SPU_NO_ADDRESS && spu_constant_at(review->program, definition, bytes);
}

/* No rule has another way to load, to do arithmetic in floating point, or to shuffle by an unknown pattern. */
static bool may_have_equivalent(SpuReview *review, const SpuEvent *event, SpuPipe pipe)
{
    const SpuInsn *insn = &event->step.insn;
    return spu_insn_pipe(insn) == pipe &&
           (insn->op == SPU_OP_SHUFB ? is_constant(review, event, insn->rc) : spu_op_is_pure(insn->op)) &&
           spu_review_owns(review, event->step.origin);
}

/* The graph costs more than all other advice together. */
static bool is_worth_a_graph(SpuReview *review, SpuPipe pipe)
{
    for (guint i = 0; i < review->n_events && review->n_events <= MAX_EVENTS; i++)
        if (may_have_equivalent(review, &review->events[i], pipe))
            return true;
    return false;
}

/* One for each event. */
static SpuEquivalent *find_equivalents(SpuReview *review, SpuPipe pipe)
{
    g_autofree SpuRef *refs = g_new(SpuRef, review->n_events);
    g_autoptr(SpuRoutine) routine = lift_iteration(review, refs);
    g_autoptr(SpuEGraph) graph = spu_egraph_new(routine, SPU_WAYS_BY_RULES);
    SpuEquivalent *found = g_new(SpuEquivalent, review->n_events);
    for (guint i = 0; i < review->n_events; i++) {
        const SpuStep *step = &review->events[i].step;
        bool counts =
            refs[i] != SPU_NONE && spu_insn_pipe(&step->insn) == pipe && spu_review_owns(review, step->origin);
        found[i] = counts ? spu_find_equivalent(spu_eclass_find(graph->of_ref[refs[i]]), &step->insn) : none;
    }
    return found;
}

/* Takes out of @found the best that is left and all like it, and returns its sentence; NULL if none is left. */
static SpuPhrase *take_group(const SpuReview *review, SpuEquivalent *found, GArray *addresses)
{
    guint best = 0;
    for (guint i = 1; i < review->n_events; i++)
        best = found[i].kind < found[best].kind ? i : best;
    SpuEquivalent equivalent = found[best];
    if (equivalent.kind == SPU_EQUIVALENT_NONE)
        return NULL;

    g_autoptr(GArray) group = spu_addresses_new();
    for (guint i = best; i < review->n_events; i++) {
        if (found[i].op == equivalent.op && review->events[i].step.insn.op == review->events[best].step.insn.op) {
            spu_addresses_add(group, review->events[i].step.origin);
            found[i] = none;
        }
    }
    g_array_append_vals(addresses, group->data, group->len);
    return name_group(review->program, equivalent, group);
}

SpuPhrase *spu_name_equivalents(SpuReview *review, SpuPipe pipe, GArray *addresses)
{
    if (!is_worth_a_graph(review, pipe))
        return NULL;
    g_autofree SpuEquivalent *found = find_equivalents(review, pipe);
    SpuPhrase *phrase = NULL;
    for (guint i = 0; i < MAX_GROUPS; i++)
        phrase = spu_phrase_append(phrase, take_group(review, found, addresses));
    return phrase;
}
