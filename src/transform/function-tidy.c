/* Which nodes a routine needs, when, and in what order. */
#include "semantics/facts.h"
#include "transform/function.h"

typedef struct {
    SpuRoutine *routine;
    bool *marks;
    GArray *stack; /* SpuRef */
} Marking;

static void mark(SpuRef *ref, gpointer data)
{
    Marking *self = data;
    if (*ref != SPU_NONE && !self->marks[*ref]) {
        self->marks[*ref] = true;
        g_array_append_val(self->stack, *ref);
    }
}

static SpuRef pop(GArray *stack)
{
    SpuRef top = g_array_index(stack, SpuRef, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    return top;
}

/* Marks all that the marked nodes need. The @next of a carried value is marked in @beyond, which may be @self. */
static void spread(Marking *self, Marking *beyond)
{
    while (self->stack->len > 0) {
        SpuNode *node = spu_routine_at(self->routine, pop(self->stack));
        for (guint i = 0; i < SPU_MAX_READS; i++)
            mark(&node->args[i], self);
        mark(&node->initial, self);
        mark(&node->next, beyond);
    }
}

static Marking marking_make(const SpuRoutine *routine)
{
    return (Marking){(SpuRoutine *)routine, g_new0(bool, routine->nodes->len + 1),
                     g_array_new(FALSE, FALSE, sizeof(SpuRef))};
}

static bool *marking_finish(Marking *self)
{
    g_array_unref(self->stack);
    return self->marks;
}

static bool must_run(const SpuRoutine *self, const SpuNode *node)
{
    return spu_node_has_effect(node) || spu_routine_raises_flags(self, node);
}

static void drop_idle_carries(SpuRoutine *self)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
            const SpuNode *node = spu_routine_at(self, ref);
            if (node->kind == SPU_NODE_CARRIED && (node->next == ref || node->next == node->initial)) {
                spu_routine_replace(self, ref, node->initial);
                spu_routine_remove(self, ref);
                changed = true;
            }
        }
    }
}

typedef struct {
    SpuRoutine *routine;
    GArray *sorted; /* SpuNode */
    SpuRef *moved;  /* by old index */
} Sorting;

static SpuPhase phase_of(const Sorting *self, const SpuNode *node)
{
    if (node->kind != SPU_NODE_OPERATION || !self->routine->is_loop)
        return node->phase;
    bool is_invariant = true;
    for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++) {
        SpuPhase phase = g_array_index(self->sorted, SpuNode, self->moved[node->args[i]]).phase;
        if (phase == SPU_PHASE_AFTER)
            return phase;
        is_invariant &= phase == SPU_PHASE_BEFORE;
    }
    SpuInsn insn = spu_node_insn(node);
    if (!spu_is_computation(&insn) || insn.flags & SPU_IS_FLOAT)
        return node->phase;
    if (is_invariant)
        return SPU_PHASE_BEFORE;
    return node->phase == SPU_PHASE_AFTER ? SPU_PHASE_AFTER : SPU_PHASE_LOOP;
}

static SpuRef unplaced_argument(const Sorting *self, const SpuNode *node)
{
    for (guint i = 0; i < SPU_MAX_READS; i++)
        if (node->args[i] != SPU_NONE && self->moved[node->args[i]] == SPU_NONE)
            return node->args[i];
    return node->initial != SPU_NONE && self->moved[node->initial] == SPU_NONE ? node->initial : SPU_NONE;
}

static void place(Sorting *self, SpuRef root, GArray *stack)
{
    g_array_append_val(stack, root);
    while (stack->len > 0) {
        SpuRef ref = g_array_index(stack, SpuRef, stack->len - 1);
        SpuNode node = *spu_routine_at(self->routine, ref);
        SpuRef argument = unplaced_argument(self, &node);
        g_assert(stack->len <= self->routine->nodes->len); /* else a pass has made a cycle */
        if (argument != SPU_NONE) {
            g_array_append_val(stack, argument);
        } else if (self->moved[pop(stack)] == SPU_NONE) {
            node.phase = phase_of(self, &node);
            self->moved[ref] = (SpuRef)self->sorted->len;
            g_array_append_val(self->sorted, node);
        }
    }
}

static bool is_ordered(const SpuRoutine *self, const SpuNode *node)
{
    return must_run(self, node) || spu_node_flags(node) & SPU_IS_LOAD;
}

static gint compare_sequences(gconstpointer a, gconstpointer b, gpointer routine)
{
    guint first = spu_routine_at(routine, *(const SpuRef *)a)->sequence;
    guint second = spu_routine_at(routine, *(const SpuRef *)b)->sequence;
    return (first > second) - (first < second);
}

static void renumber(SpuRef *ref, gpointer moved)
{
    if (*ref != SPU_NONE)
        *ref = ((const SpuRef *)moved)[*ref];
}

/* New arithmetic has no number, and is placed when its first reader is. */
static void sort_nodes(SpuRoutine *self, const bool *is_needed)
{
    g_autofree SpuRef *moved = g_new(SpuRef, self->nodes->len + 1);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(SpuRef));
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(SpuRef));
    Sorting sorting = {self, g_array_sized_new(FALSE, FALSE, sizeof(SpuNode), self->nodes->len), moved};
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
        const SpuNode *node = spu_routine_at(self, ref);
        moved[ref] = SPU_NONE;
        if (is_needed[ref] && (node->kind != SPU_NODE_OPERATION || (node->sequence > 0 && is_ordered(self, node)) ||
                               spu_node_has_effect(node)))
            g_array_append_val(order, ref);
    }
    g_array_sort_with_data(order, compare_sequences, self);
    for (guint i = 0; i < order->len; i++)
        place(&sorting, g_array_index(order, SpuRef, i), stack);
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++)
        if (is_needed[ref])
            place(&sorting, ref, stack);

    g_array_unref(self->nodes);
    self->nodes = sorting.sorted;
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
        SpuNode *node = spu_routine_at(self, ref);
        for (guint i = 0; i < SPU_MAX_READS; i++)
            renumber(&node->args[i], moved);
        renumber(&node->initial, moved);
        renumber(&node->next, moved);
    }
    spu_routine_each_root(self, renumber, moved);
}

void spu_routine_tidy(SpuRoutine *self)
{
    drop_idle_carries(self);
    Marking needed = marking_make(self);
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++)
        if (must_run(self, spu_routine_at(self, ref)))
            mark(&ref, &needed);
    spu_routine_each_root(self, mark, &needed);
    spread(&needed, &needed);
    g_autofree bool *is_needed = marking_finish(&needed);
    sort_nodes(self, is_needed);
}

/* What is left behind is made from the last pass. That needs the pass before it only through carried values. */
bool *spu_routine_find_kernel(const SpuRoutine *self)
{
    Marking kernel = marking_make(self), in_last = marking_make(self), after = marking_make(self);
    SpuRef closing = self->closing.value;
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
        const SpuNode *node = spu_routine_at(self, ref);
        if (node->phase == SPU_PHASE_AFTER)
            mark(&ref, &after);
        else if (node->phase == SPU_PHASE_LOOP && is_ordered(self, node))
            mark(&ref, &kernel);
    }
    for (guint i = 0; i < self->exits->len; i++)
        mark(&g_array_index(self->exits, SpuCondition, i).value, &kernel);
    mark(&closing, self->count.distance == SPU_NONE ? &kernel : &in_last);
    for (guint i = 0; i < self->state->len; i++)
        mark(&g_array_index(self->state, SpuBinding, i).value, self->runs_once ? &kernel : &after);
    for (guint i = 0; i < self->results->len; i++) {
        SpuRef *value = &g_array_index(self->results, SpuBinding, i).value;
        mark(value, after.marks[*value] && spu_routine_at(self, *value)->phase == SPU_PHASE_AFTER ? &after : &in_last);
    }
    spread(&after, &in_last);
    spread(&in_last, &kernel);
    spread(&kernel, &kernel);
    g_free(marking_finish(&after));
    g_free(marking_finish(&in_last));
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++)
        kernel.marks[ref] &= spu_routine_at(self, ref)->phase == SPU_PHASE_LOOP;
    return marking_finish(&kernel);
}
