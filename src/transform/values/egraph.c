/* Adds values and ways to the graph, starting with a routine's. */
#include "transform/values/egraph.h"

#include "isa/cpu.h"
#include "semantics/facts.h"

#define MAX_DEPTH 4 /* of rewrites within what a rewrite made */
#define CLASSES_PER_NODE 60

typedef struct {
    guint32 op;
    guint32 words[SPU_QUAD_WORDS]; /* a constant, or the indexes of operands */
} WayKey;

static guint hash_key(gconstpointer data)
{
    const WayKey *key = data;
    guint hash = key->op;
    for (guint i = 0; i < SPU_QUAD_WORDS; i++)
        hash = (hash ^ hash >> 15 ^ key->words[i]) * 0x9e3779b1;
    return hash;
}

static gboolean keys_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(WayKey)) == 0;
}

static SpuEClass *look_up(const SpuEGraph *self, const WayKey *key)
{
    return spu_eclass_find(g_hash_table_lookup(self->known, key));
}

static void remember(SpuEGraph *self, const WayKey *key, SpuEClass *value)
{
    g_hash_table_insert(self->known, g_memdup2(key, sizeof *key), value);
}

guint spu_op_latency(SpuOp op)
{
    return op == SPU_OP_INVALID ? 0 : spu_cpu_cell.latency[spu_ops[op].unit];
}

SpuOp spu_value_way_shortest(const SpuValueWay *way, gint32 *immediate)
{
    const SpuEClass *second = spu_eclass_find(way->operands[1]);
    SpuOp shorter = second && second->kind == SPU_ECLASS_CONSTANT
                        ? spu_immediate_form(way->op, &second->range.ones, immediate)
                        : SPU_OP_INVALID;
    return shorter == SPU_OP_INVALID ? way->op : shorter;
}

static SpuEClass *new_class(SpuEGraph *self, SpuEClassKind kind, SpuValueRange range)
{
    SpuEClass *value = g_new0(SpuEClass, 1);
    value->index = self->classes->len;
    value->kind = kind;
    value->ref = SPU_NONE;
    value->range = range;
    spu_eclass_trace_bytes(value);
    g_ptr_array_add(self->classes, value);
    return value;
}

SpuEClass *spu_egraph_constant(SpuEGraph *self, SpuWords value)
{
    WayKey key = {.op = SPU_OP_INVALID};
    memcpy(key.words, value.words, sizeof key.words);
    SpuEClass *constant = look_up(self, &key);
    if (!constant) {
        constant = new_class(self, SPU_ECLASS_CONSTANT, spu_range_of_constant(value));
        remember(self, &key, constant);
    }
    return constant;
}

/* Of operands that commute, a constant goes second, where an immediate can take its place. */
static WayKey normalise(SpuValueWay *way)
{
    SpuEClass **operands = way->operands;
    for (guint i = 0; i < SPU_MAX_READS; i++)
        operands[i] = spu_eclass_find(operands[i]);
    if (spu_op_commutes(way->op)) {
        SpuEClass *a = operands[0], *b = operands[1];
        if ((a->kind == SPU_ECLASS_CONSTANT) != (b->kind == SPU_ECLASS_CONSTANT) ? a->kind == SPU_ECLASS_CONSTANT
                                                                                 : a->index > b->index) {
            operands[0] = b;
            operands[1] = a;
        }
    }
    WayKey key = {.op = way->op};
    for (guint i = 0; i < SPU_MAX_READS && operands[i]; i++)
        key.words[i] = operands[i]->index;
    return key;
}

SpuValueRange spu_value_way_range(const SpuValueWay *way)
{
    const SpuValueRange *ranges[SPU_MAX_READS] = {NULL};
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++)
        ranges[i] = &way->operands[i]->range;
    return spu_range_apply(way->op, ranges);
}

static bool is_invariant(const SpuValueWay *way)
{
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++)
        if (!spu_eclass_is_invariant(way->operands[i]))
            return false;
    return true;
}

static void append_way(SpuEClass *value, const SpuValueWay *way)
{
    gint arrival = 0;
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++)
        arrival = MAX(arrival, way->operands[i]->arrival);
    arrival += spu_eclass_is_work(value) ? (gint)spu_op_latency(way->op) : 0;
    bool is_quickest = value->n_ways == 0 || arrival < value->arrival;
    if (is_quickest)
        value->arrival = arrival;
    if (value->n_ways < SPU_MAX_WAYS)
        value->ways[value->n_ways++] = *way;
    else if (is_quickest)
        value->ways[SPU_MAX_WAYS - 1] = *way;
}

void spu_egraph_merge(SpuEClass *a, SpuEClass *b, SpuRewriteKind kind)
{
    a = spu_eclass_find(a);
    b = spu_eclass_find(b);
    bool keeps_a = a->kind == b->kind ? a->index < b->index : a->kind < b->kind;
    SpuEClass *kept = keeps_a ? a : b, *gone = keeps_a ? b : a;
    if (a == b || gone->kind != SPU_ECLASS_PURE)
        return;
    gone->merged = kept;
    gone->merged_by = kind;
    if (kept->kind != SPU_ECLASS_PURE)
        return;
    spu_range_narrow(&kept->range, &gone->range);
    for (guint i = 0; i < gone->n_ways; i++)
        append_way(kept, &gone->ways[i]);
}

static void rewrite(SpuEGraph *self, SpuEClass *value, const SpuValueWay *way)
{
    if (self->wanted == SPU_WAYS_NONE || self->depth >= MAX_DEPTH ||
        (self->depth > 0 && self->classes->len >= self->max_classes))
        return;
    self->depth++;
    spu_egraph_apply_rules(self, value, way);
    spu_egraph_offer_unmasked(self, value, way);
    self->depth--;
}

static SpuEClass *add(SpuEGraph *self, SpuValueWay way, bool is_counter)
{
    WayKey key = normalise(&way);
    SpuEClass *value = look_up(self, &key);
    if (value) {
        /* A rewrite of earlier code came first. */
        for (SpuValueWay *known = value->ways; known < value->ways + value->n_ways; known++)
            if (known->original == SPU_NONE && known->op == way.op && !known->provisos && way.original != SPU_NONE &&
                memcmp(known->operands, way.operands, sizeof way.operands) == 0)
                *known = way;
        return value;
    }
    SpuValueRange range = spu_value_way_range(&way);
    if (spu_range_is_constant(&range))
        return spu_egraph_constant(self, range.ones);

    value = new_class(self,
                      is_invariant(&way) ? SPU_ECLASS_INVARIANT
                      : is_counter       ? SPU_ECLASS_COUNTER
                                         : SPU_ECLASS_PURE,
                      range);
    append_way(value, &way);
    spu_eclass_trace_bytes(value);
    remember(self, &key, value);
    if (value->kind == SPU_ECLASS_PURE && self->wanted != SPU_WAYS_NONE) {
        /* The parts of a composed shuffle are not taken apart again. */
        if (way.kind != SPU_REWRITE_SHUFFLE && way.kind != SPU_REWRITE_PIPE)
            spu_egraph_offer_moves(self, value);
        rewrite(self, value, &way);
        if (self->wanted == SPU_WAYS_WITH_PRODUCTS && way.original != SPU_NONE && !value->merged)
            spu_egraph_offer_products(self, value);
    }
    return spu_eclass_find(value);
}

SpuEClass *spu_egraph_add(SpuEGraph *self, SpuValueWay way)
{
    return add(self, way, false);
}

void spu_egraph_offer(SpuEGraph *self, SpuEClass *value, SpuValueWay way)
{
    value = spu_eclass_find(value);
    if (value->kind != SPU_ECLASS_PURE)
        return;
    WayKey key = normalise(&way);
    if (way.provisos) {
        append_way(value, &way);
        return;
    }
    SpuValueRange range = spu_value_way_range(&way);
    if (look_up(self, &key) || is_invariant(&way) || spu_range_is_constant(&range)) {
        spu_egraph_merge(value, spu_egraph_add(self, way), way.kind);
        return;
    }
    for (guint i = 0; i < SPU_MAX_READS; i++)
        if (way.operands[i] == value)
            return;
    append_way(value, &way);
    remember(self, &key, value);
    spu_range_narrow(&value->range, &range);
    /* A sum of bytes that do not meet shows as a move only once it is an or. */
    if (way.kind == SPU_REWRITE_KNOWN_BITS || way.kind == SPU_REWRITE_SIMPLIFY) {
        spu_eclass_trace_bytes(value);
        spu_egraph_offer_moves(self, value);
    }
    rewrite(self, value, &way);
}

GArray *spu_egraph_new_provisos(SpuEGraph *self)
{
    GArray *provisos = g_array_new(FALSE, FALSE, sizeof(SpuProviso));
    g_ptr_array_add(self->provisos, provisos);
    return provisos;
}

static bool is_counter(const SpuRoutine *routine, SpuRef ref)
{
    SpuSum sum = spu_routine_sum(routine, ref);
    gint32 step;
    return routine->is_loop && spu_routine_step(routine, &sum, &step) && step != 0;
}

/* The last store before @load, going back round the loop, that the scheduler cannot let it pass. */
static SpuRef find_hindering_store(const SpuRoutine *routine, SpuRef load)
{
    SpuRef size = spu_routine_size(routine);
    for (SpuRef back = 1; routine->is_loop && back < size; back++) {
        SpuRef store = (load + size - back) % size;
        const SpuNode *node = spu_routine_at(routine, store);
        if (spu_node_flags(node) & SPU_IS_STORE && node->phase == SPU_PHASE_LOOP &&
            spu_routine_overlap(routine, store, load, store > load) >= SPU_OVERLAP_ALIAS)
            return store;
    }
    return SPU_NONE;
}

static SpuEClass *import_operation(SpuEGraph *self, SpuRef ref)
{
    const SpuNode *node = spu_routine_at(self->routine, ref);
    SpuValueWay way = {.op = node->op, .original = ref};
    for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++)
        way.operands[i] = spu_eclass_find(self->of_ref[node->args[i]]);

    if (node->is_symbolic || !spu_op_is_pure(node->op)) {
        if (node->phase == SPU_PHASE_BEFORE)
            return new_class(self, SPU_ECLASS_INVARIANT, spu_range_any());
        SpuEClass *value = new_class(self, SPU_ECLASS_OPAQUE, spu_range_any());
        append_way(value, &way);
        if (spu_node_flags(node) & SPU_IS_LOAD && find_hindering_store(self->routine, ref) != SPU_NONE)
            value->arrival = MAX(value->arrival, SPU_ON_RECURRENCE);
        return value;
    }
    SpuInsn insn = spu_node_insn(node);
    if (spu_copy_source(&insn) != SPU_NO_REGISTER)
        return way.operands[0];
    SpuWords constant;
    if (!way.operands[0]) {
        spu_evaluate(&insn, (SpuWords[SPU_MAX_READS]){0}, &constant);
        return spu_egraph_constant(self, constant);
    }
    SpuOp with_register = spu_register_form(node->op, node->immediate, &constant);
    if (with_register != SPU_OP_INVALID) {
        way.op = with_register;
        way.operands[1] = spu_egraph_constant(self, constant);
    }
    return add(self, way, is_counter(self->routine, ref));
}

static SpuValueRange assumed_range(const GArray *assumptions, SpuRef ref)
{
    SpuValueRange range = spu_range_any(), assumed = range;
    for (guint i = 0; assumptions && i < assumptions->len; i++)
        if (g_array_index(assumptions, SpuAssumption, i).ref == ref)
            assumed.maybe = g_array_index(assumptions, SpuAssumption, i).possible;
    spu_range_narrow(&range, &assumed);
    return range;
}

static SpuEClass *import_node(SpuEGraph *self, SpuRef ref, const GArray *assumptions)
{
    const SpuNode *node = spu_routine_at(self->routine, ref);
    if (node->is_known)
        return spu_egraph_constant(self, node->value);
    if (node->kind == SPU_NODE_OPERATION)
        return import_operation(self, ref);
    SpuValueRange range = assumed_range(assumptions, ref);
    if (!self->routine->is_loop)
        return new_class(self, SPU_ECLASS_CARRIED, range);
    if (node->kind != SPU_NODE_CARRIED)
        return new_class(self, SPU_ECLASS_INVARIANT, range);
    SpuEClass *value = new_class(self, is_counter(self->routine, ref) ? SPU_ECLASS_COUNTER : SPU_ECLASS_CARRIED, range);
    value->arrival = value->kind == SPU_ECLASS_CARRIED ? SPU_ON_RECURRENCE : 0;
    return value;
}

static void add_root(SpuEGraph *self, SpuRef ref)
{
    if (ref != SPU_NONE && self->of_ref[ref])
        g_ptr_array_add(self->roots, self->of_ref[ref]);
}

static void close_loop(SpuEGraph *self)
{
    const SpuRoutine *routine = self->routine;
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        SpuEClass *value = self->of_ref[ref];
        if (!value || node->phase != SPU_PHASE_LOOP)
            continue;
        SpuRef followed = spu_node_flags(node) & SPU_IS_LOAD ? find_hindering_store(routine, ref) : SPU_NONE;
        if (node->kind == SPU_NODE_CARRIED) {
            followed = node->next;
            add_root(self, followed);
        }
        if (followed != SPU_NONE) {
            value->follows = self->of_ref[followed];
            value->follows_last_pass = node->kind == SPU_NODE_CARRIED || followed > ref;
        }
        if (spu_node_has_effect(node) || spu_routine_raises_flags(routine, node))
            add_root(self, ref);
    }
    for (guint i = 0; i < routine->exits->len; i++)
        add_root(self, g_array_index(routine->exits, SpuCondition, i).value);
    if (routine->count.distance == SPU_NONE)
        add_root(self, routine->closing.value);
}

static SpuEGraph *import(const SpuRoutine *routine, SpuWaysWanted wanted, const GArray *assumptions)
{
    SpuEGraph *self = g_new0(SpuEGraph, 1);
    self->routine = routine;
    self->n_refs = spu_routine_size(routine);
    self->classes = g_ptr_array_new_with_free_func(g_free);
    self->of_ref = g_new0(SpuEClass *, routine->nodes->len);
    self->roots = g_ptr_array_new();
    self->known = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    self->wanted = wanted;
    self->provisos = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    g_autofree bool *in_kernel = routine->is_loop ? spu_routine_find_kernel(routine) : NULL;
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++) {
        bool is_ahead = spu_routine_at(routine, ref)->phase == SPU_PHASE_BEFORE;
        if (in_kernel && !in_kernel[ref] && !is_ahead)
            continue;
        self->max_classes = self->classes->len + CLASSES_PER_NODE;
        SpuEClass *value = self->of_ref[ref] = import_node(self, ref, assumptions);
        g_assert(value); /* the operands of a copy are in the graph */
        if (value->ref == SPU_NONE && (is_ahead || !spu_eclass_is_invariant(value)))
            value->ref = ref;
    }
    if (routine->is_loop)
        close_loop(self);
    return self;
}

SpuEGraph *spu_egraph_new(const SpuRoutine *routine, SpuWaysWanted wanted)
{
    return import(routine, wanted, NULL);
}

SpuEGraph *spu_egraph_new_assuming(const SpuRoutine *routine, const GArray *assumptions)
{
    return import(routine, SPU_WAYS_BY_RULES, assumptions);
}

void spu_egraph_free(SpuEGraph *self)
{
    g_ptr_array_unref(self->classes);
    g_free(self->of_ref);
    g_ptr_array_unref(self->roots);
    g_hash_table_unref(self->known);
    g_ptr_array_unref(self->provisos);
    g_free(self);
}
