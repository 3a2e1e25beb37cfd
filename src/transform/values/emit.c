/* Writes a choice of ways back into the routine, and says what it did. */
#include "transform/values/egraph.h"

#include "transform/values/values.h"

#define MAX_NAMED_OPS 6

typedef struct {
    GString *before, *after; /* the mnemonics of its first use */
    guint count;
} RewriteUse;

typedef struct {
    const SpuEGraph *graph;
    const guint8 *choice;
    SpuRoutine *routine;
    SpuRef *refs; /* by class */
    RewriteUse uses[SPU_N_REWRITES];
} ChoiceEmitter;

static const char *name_constant(SpuOp reader, guint operand, const SpuWords *value)
{
    if (reader != SPU_OP_SHUFB || operand < 2)
        return spu_op_is_bitwise(reader) ? "mask" : NULL;
    bool fills = false, takes_second = false;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        fills |= spu_words_byte(value, i) >= 0x80;
        takes_second |= spu_words_byte(value, i) / SPU_QUAD_BYTES == 1;
    }
    return takes_second ? "merge_bytes" : fills ? "pick_bytes" : "move_bytes";
}

SpuRef spu_routine_add_shortest(SpuRoutine *self, SpuOp op, const SpuRef args[SPU_MAX_READS])
{
    for (guint i = 0; i < spu_op_count_reads(op); i++) {
        SpuNode *node = spu_routine_at(self, args[i]);
        gint32 immediate;
        bool can_be_immediate = node->is_known && (i == 1 || (i == 0 && spu_op_commutes(op)));
        SpuOp shorter = can_be_immediate ? spu_immediate_form(op, &node->value, &immediate) : SPU_OP_INVALID;
        if (shorter != SPU_OP_INVALID)
            return spu_routine_add(self, shorter, args[!i], SPU_NONE, SPU_NONE, immediate);
        if (node->kind == SPU_NODE_CONSTANT && !node->comment)
            node->comment = g_intern_static_string(name_constant(op, i, &node->value));
    }
    guint count = spu_op_count_reads(op);
    return spu_routine_add(self, op, args[0], count > 1 ? args[1] : SPU_NONE, count > 2 ? args[2] : SPU_NONE, 0);
}

static SpuRef masked(SpuRoutine *routine, SpuRef value, SpuWords bits)
{
    return spu_routine_add_shortest(routine, SPU_OP_AND,
                                    (SpuRef[SPU_MAX_READS]){value, spu_routine_constant(routine, bits, NULL)});
}

void spu_routine_require_clear(SpuRoutine *self, SpuRef value, SpuWords bits, const char *comment)
{
    spu_routine_require(self, spu_routine_add(self, SPU_OP_ORX, masked(self, value, bits), SPU_NONE, SPU_NONE, 0), true,
                        comment);
}

static SpuRef emit(ChoiceEmitter *self, SpuEClass *value);

static void require(ChoiceEmitter *self, const SpuProviso *proviso)
{
    SpuRoutine *routine = self->routine;
    if (proviso->value) {
        spu_routine_require_clear(routine, emit(self, proviso->value), proviso->bits, "a value fits the narrow lanes");
        return;
    }
    SpuRef address = spu_routine_first_value(routine, &proviso->sum);
    spu_routine_require(routine, masked(routine, address, spu_words_splat(proviso->bits.words[0])), true,
                        "the elements are aligned");
}

static const SpuValueWay *way_of(const ChoiceEmitter *self, const SpuEClass *value)
{
    return &value->ways[self->choice[value->index]];
}

static SpuRef emit(ChoiceEmitter *self, SpuEClass *value)
{
    value = spu_eclass_find(value);
    SpuRef *ref = &self->refs[value->index];
    if (*ref != SPU_NONE)
        return *ref;
    if (!spu_eclass_is_work(value) && value->ref != SPU_NONE)
        return *ref = value->ref;
    if (value->kind == SPU_ECLASS_CONSTANT)
        return *ref = spu_routine_constant(self->routine, value->range.ones, NULL);

    const SpuValueWay *way = way_of(self, value);
    SpuRef args[SPU_MAX_READS] = {SPU_NONE, SPU_NONE, SPU_NONE};
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++)
        args[i] = emit(self, way->operands[i]);
    for (guint i = 0; way->provisos && i < way->provisos->len; i++)
        require(self, &g_array_index(way->provisos, SpuProviso, i));
    if (way->original != SPU_NONE && spu_eclass_is_work(value))
        return *ref = way->original;
    return *ref = way->op == SPU_OP_INVALID ? args[0] : spu_routine_add_shortest(self->routine, way->op, args);
}

static void name_op(GString *names, SpuOp op)
{
    g_autofree char *padded = g_strconcat(" ", names->str, ",", NULL);
    g_autofree char *name = g_strconcat(" ", spu_ops[op].mnemonic, ",", NULL);
    if (!strstr(padded, name))
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", spu_ops[op].mnemonic);
}

/* The instructions that gave @ref, back to the values that are still computed. */
static void name_dropped(const ChoiceEmitter *self, SpuRef ref, GString *names, guint depth)
{
    const SpuNode *node = spu_routine_at(self->routine, ref);
    for (guint i = 0; depth < MAX_NAMED_OPS && i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++) {
        const SpuEClass *argument = spu_eclass_find(self->graph->of_ref[node->args[i]]);
        if (argument->kind == SPU_ECLASS_PURE && self->refs[argument->index] == SPU_NONE)
            name_dropped(self, node->args[i], names, depth + 1);
    }
    /* An earlier pass may have changed it, and the user knows it as it was written. */
    const SpuProgram *program = self->routine->analysis->program;
    name_op(names, node->origin == SPU_NO_ADDRESS ? node->op : spu_program_insn(program, node->origin)->op);
}

/* Likewise the new instructions, back to the values that the routine had. */
static void name_added(const ChoiceEmitter *self, SpuRef ref, GString *names)
{
    const SpuNode *node = spu_routine_at(self->routine, ref);
    for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++) {
        const SpuNode *argument = spu_routine_at(self->routine, node->args[i]);
        if (argument->kind == SPU_NODE_OPERATION && argument->phase == SPU_PHASE_LOOP && !argument->comment &&
            node->args[i] >= self->graph->n_refs)
            name_added(self, node->args[i], names);
    }
    name_op(names, node->op);
}

static SpuRewriteKind kind_of(const ChoiceEmitter *self, SpuRef ref)
{
    const SpuEClass *imported = self->graph->of_ref[ref], *value = spu_eclass_find(self->graph->of_ref[ref]);
    SpuRewriteKind kind = value->kind == SPU_ECLASS_PURE ? way_of(self, value)->kind : SPU_REWRITE_NONE;
    if (kind == SPU_REWRITE_NONE)
        kind = imported->merged_by;
    return kind == SPU_REWRITE_NONE ? SPU_REWRITE_SIMPLIFY : kind == SPU_REWRITE_SPREAD ? SPU_REWRITE_REGROUP : kind;
}

static void describe(ChoiceEmitter *self, SpuRef old, SpuRef new)
{
    const SpuNode *was = spu_routine_at(self->routine, old);
    SpuNode *node = spu_routine_at(self->routine, new);
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
    name_dropped(self, old, before, 0);
    if (new >= self->graph->n_refs && node->phase == SPU_PHASE_LOOP && !node->comment) {
        name_added(self, new, after);
        g_autofree char *comment = g_strconcat("was ", before->str, NULL);
        node->comment = g_intern_string(comment);
        node->origin = was->origin;
        node->reg = was->reg;
        node->trip = was->trip;
    }
    RewriteUse *use = &self->uses[kind_of(self, old)];
    if (use->count++ == 0)
        *use = (RewriteUse){g_steal_pointer(&before), g_steal_pointer(&after), 1};
}

static SpuPhrase *explain(SpuRewriteKind kind)
{
    switch (kind) {
    case SPU_REWRITE_KNOWN_BITS:
        return spu_phrase_new(N_("Dropped work on bits that are known, or that nothing reads."));
    case SPU_REWRITE_HOIST:
        return spu_phrase_new(N_("Combined what does not change, ahead of the loop."));
    case SPU_REWRITE_FUSE:
        return spu_phrase_new(N_("Fused instructions."));
    case SPU_REWRITE_PRODUCT:
        return spu_phrase_new(N_("Multiplied values that fit 16 bits, in place of shifting and adding them."));
    case SPU_REWRITE_SHUFFLE:
        return spu_phrase_new(N_("Composed shifts, masks and shuffles that only move bytes."));
    case SPU_REWRITE_PIPE:
        return spu_phrase_new(N_("Moved work to the pipe that had room."));
    case SPU_REWRITE_IN_PLACE:
        return spu_phrase_new(N_("Worked on elements where they lie, without rotating them."));
    case SPU_REWRITE_REGROUP:
        return spu_phrase_new(N_("Regrouped integer arithmetic, to shorten the chain carried round the loop."));
    case SPU_REWRITE_LANES:
        return spu_phrase_new(N_("Found a shorter way to compute each lane."));
    default:
        return spu_phrase_new(N_("Dropped repeated or needless work."));
    }
}

static void note_use(SpuRoutine *routine, SpuRewriteKind kind, const RewriteUse *use, double gain)
{
    SpuPhrase *example;
    if (use->after->len == 0)
        example = spu_phrase_new_plural(use->count, "“%s” is gone (%u place).", "“%s” is gone (%u places like it).",
                                        use->before->str, use->count);
    else
        example =
            spu_phrase_new_plural(use->count, "“%s” became “%s” (%u place).", "“%s” became “%s” (%u places like it).",
                                  use->before->str, use->after->str, use->count);
    /* Work that is simply gone was never among the choices. */
    SpuTrick trick = {spu_phrase_append(explain(kind), example), gain + (use->after->len == 0 ? use->count : 0)};
    g_array_append_val(routine->tricks, trick);
    g_string_free(use->before, TRUE);
    g_string_free(use->after, TRUE);
}

/* What @ref gives way to, or SPU_NONE if it stays or goes unread. */
static SpuRef successor_of(ChoiceEmitter *self, SpuRef ref)
{
    SpuEClass *value = spu_eclass_find(self->graph->of_ref[ref]);
    if (!value || spu_routine_at(self->routine, ref)->phase != SPU_PHASE_LOOP)
        return SPU_NONE;
    SpuRef successor = spu_eclass_is_work(value) ? self->refs[value->index] : emit(self, value);
    return successor == ref ? SPU_NONE : successor;
}

void spu_egraph_emit(const SpuEGraph *self, const guint8 *choice, SpuRoutine *routine)
{
    g_autofree SpuRef *refs = g_new(SpuRef, self->classes->len), *successors = g_new(SpuRef, self->n_refs);
    for (guint i = 0; i < self->classes->len; i++)
        refs[i] = SPU_NONE;
    ChoiceEmitter emitter = {.graph = self, .choice = choice, .routine = routine, .refs = refs};
    for (guint i = 0; i < self->roots->len; i++)
        emit(&emitter, g_ptr_array_index(self->roots, i));
    for (SpuRef ref = 0; ref < self->n_refs; ref++) {
        successors[ref] = successor_of(&emitter, ref);
        if (successors[ref] != SPU_NONE)
            describe(&emitter, ref, successors[ref]);
    }
    for (SpuRef ref = 0; ref < self->n_refs; ref++)
        if (successors[ref] != SPU_NONE)
            spu_routine_replace(routine, ref, successors[ref]);
    double gains[SPU_N_REWRITES];
    spu_egraph_rate_kinds(self, choice, gains);
    gains[SPU_REWRITE_REGROUP] += gains[SPU_REWRITE_SPREAD];
    for (SpuRewriteKind kind = 0; kind < SPU_N_REWRITES; kind++)
        if (emitter.uses[kind].count > 0)
            note_use(routine, kind, &emitter.uses[kind], gains[kind]);
}

bool spu_egraph_apply(const SpuEGraph *self, SpuRoutine *routine, const SpuTransformContext *context)
{
    g_autoptr(GPtrArray) choices = spu_egraph_choose(self, context->effort);
    guint best = 0;
    double best_cost = G_MAXDOUBLE;
    for (guint i = 0; choices->len > 1 && i < choices->len && !spu_job_is_cancelled(context->job); i++) {
        g_autoptr(SpuRoutine) trial = spu_routine_copy(routine);
        spu_egraph_emit(self, g_bytes_get_data(choices->pdata[i], NULL), trial);
        spu_routine_tidy(trial);
        double cost = context->cost(trial);
        if (cost < best_cost) {
            best_cost = cost;
            best = i;
        }
    }
    if (choices->len > 0)
        spu_egraph_emit(self, g_bytes_get_data(choices->pdata[best], NULL), routine);
    return choices->len > 0;
}
