/* Trip counts, unrolling, and the least that a pass can cost. */
#include "transform/loop.h"

#define MAX_STEP 65536
#define SETTLING_PASSES 12

static bool is_order(SpuOp op)
{
    return op == SPU_OP_CGT || op == SPU_OP_CGTI || op == SPU_OP_CLGT || op == SPU_OP_CLGTI;
}

static void set_count(SpuRoutine *self, SpuSum gap, gint32 step, guint32 extra)
{
    SpuSum distance = {.constant = extra};
    spu_sum_add(&distance, &gap, step > 0 ? G_MAXUINT32 : 1);
    self->count = (SpuTripCount){spu_routine_first_value(self, &distance), (guint32)ABS(step)};
}

static bool is_moving(const SpuRoutine *self, const SpuSum *sum, gint32 *step)
{
    return spu_routine_step(self, sum, step) && *step != 0 && ABS((gint64)*step) <= MAX_STEP;
}

/* The loop ends in the trip in which @gap is zero. */
static bool count_to_match(SpuRoutine *self, SpuSum gap)
{
    gint32 step;
    if (!is_moving(self, &gap, &step))
        return false;
    set_count(self, gap, step, (guint32)ABS(step));
    return true;
}

/* The count starts from the counter as the trip finds it. If the test comes after the step, that is short of the limit
 * in every trip; otherwise in all but the last. */
static bool count_to_limit(SpuRoutine *self, SpuSum sides[2], bool is_signed, bool goes_on_if_greater)
{
    gint32 steps[2];
    if (!spu_routine_step(self, &sides[0], &steps[0]) || !spu_routine_step(self, &sides[1], &steps[1]) ||
        (steps[0] != 0) == (steps[1] != 0))
        return false;
    guint moving = steps[1] != 0;
    bool is_stepped = (gint64)(gint32)sides[moving].constant * steps[moving] > 0;
    sides[moving].constant -= is_stepped ? (guint32)steps[moving] : 0;
    SpuSum gap = sides[0];
    gint32 step;
    if (!spu_sum_add(&gap, &sides[1], G_MAXUINT32) || !is_moving(self, &gap, &step) || goes_on_if_greater != (step < 0))
        return false;
    SpuRef left = spu_routine_first_value(self, &sides[0]), right = spu_routine_first_value(self, &sides[1]);
    SpuRef order = spu_routine_add(self, is_signed ? SPU_OP_CGT : SPU_OP_CLGT, left, right, SPU_NONE, 0);
    spu_routine_require(self, order, !goes_on_if_greater, "the counter is short of its limit");
    set_count(self, gap, step, (guint32)ABS(step) * (is_stepped ? 1 : 2) - goes_on_if_greater);
    return true;
}

static bool count_by(SpuRoutine *self, SpuCondition exit)
{
    if (exit.value == SPU_NONE)
        return false;
    const SpuNode *test = spu_routine_at(self, exit.value);
    bool is_match = test->op == SPU_OP_CEQ || test->op == SPU_OP_CEQI;
    if ((!is_match && !is_order(test->op)) || test->is_symbolic)
        return exit.when_zero && exit.bits == 32 && count_to_match(self, spu_routine_sum(self, exit.value));
    SpuSum sides[] = {spu_routine_sum(self, test->args[0]), {.constant = (guint32)test->immediate}};
    if (test->args[1] != SPU_NONE)
        sides[1] = spu_routine_sum(self, test->args[1]);
    if (is_match)
        return !exit.when_zero && spu_sum_add(&sides[0], &sides[1], G_MAXUINT32) && count_to_match(self, sides[0]);
    return count_to_limit(self, sides, test->op == SPU_OP_CGT || test->op == SPU_OP_CGTI, exit.when_zero);
}

bool spu_routine_find_count(SpuRoutine *self)
{
    if (self->count.distance != SPU_NONE || count_by(self, self->closing))
        return true;
    for (guint i = 0; i < self->exits->len; i++) {
        if (!count_by(self, g_array_index(self->exits, SpuCondition, i)))
            continue;
        g_array_remove_index(self->exits, i);
        if (self->closing.value != SPU_NONE)
            g_array_append_val(self->exits, self->closing);
        self->closing.value = SPU_NONE;
        return true;
    }
    return false;
}

/* @in_copy gives each node's stand-in in the copy before, and is made to give it in a new one. */
static void add_copy(SpuRoutine *self, SpuRef size, guint copy, guint last_sequence, SpuRef *in_copy)
{
    g_autofree SpuRef *before = g_memdup2(in_copy, size * sizeof *in_copy);
    for (SpuRef ref = 0; ref < size; ref++) {
        SpuNode node = *spu_routine_at(self, ref);
        if (node.kind == SPU_NODE_CARRIED)
            in_copy[ref] = before[node.next];
        if (node.kind != SPU_NODE_OPERATION || node.phase != SPU_PHASE_LOOP)
            continue;
        for (guint i = 0; i < SPU_MAX_READS && node.args[i] != SPU_NONE; i++)
            node.args[i] = in_copy[node.args[i]];
        node.sequence += node.sequence ? copy * last_sequence : 0;
        node.trip += copy * self->trips;
        in_copy[ref] = spu_routine_append(self, &node);
    }
}

void spu_routine_unroll(SpuRoutine *self, guint factor)
{
    SpuRef size = spu_routine_size(self);
    guint n_exits = self->exits->len, last_sequence = 0;
    g_autofree SpuRef *in_copy = g_new(SpuRef, size + 1);
    for (SpuRef ref = 0; ref < size; ref++) {
        in_copy[ref] = ref;
        last_sequence = MAX(last_sequence, spu_routine_at(self, ref)->sequence);
    }
    for (guint copy = 1; copy < factor; copy++) {
        add_copy(self, size, copy, last_sequence, in_copy);
        for (guint i = 0; i < n_exits; i++) {
            SpuCondition exit = g_array_index(self->exits, SpuCondition, i);
            exit.value = in_copy[exit.value];
            g_array_append_val(self->exits, exit);
        }
    }
    for (SpuRef ref = 0; ref < size; ref++) {
        SpuNode *node = spu_routine_at(self, ref);
        if (node->kind == SPU_NODE_CARRIED)
            node->next = in_copy[node->next];
        if (node->phase == SPU_PHASE_AFTER && node->sequence > 0)
            node->sequence += factor * last_sequence;
    }
    for (guint i = 0; i < self->results->len; i++)
        g_array_index(self->results, SpuBinding, i).value = in_copy[g_array_index(self->results, SpuBinding, i).value];
    if (self->closing.value != SPU_NONE)
        self->closing.value = in_copy[self->closing.value];
    self->trips *= factor;
}

/* How fast the carried values fall behind when nothing but latency holds them up. */
static double recurrence_of(const SpuRoutine *self, const bool *in_kernel)
{
    const SpuCpu *cpu = self->analysis->model.cpu;
    g_autofree gint32 *ready = g_new0(gint32, self->nodes->len + 1), *before = g_new0(gint32, self->nodes->len + 1);
    gint32 latest = 0, halfway = 0;
    for (guint pass = 0; pass < 2 * SETTLING_PASSES; pass++) {
        halfway = pass == SETTLING_PASSES ? latest : halfway;
        memcpy(before, ready, self->nodes->len * sizeof *ready);
        for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
            const SpuNode *node = spu_routine_at(self, ref);
            if (!in_kernel[ref])
                continue;
            ready[ref] = node->kind == SPU_NODE_CARRIED ? before[node->next] : 0;
            for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++)
                ready[ref] = MAX(ready[ref], ready[node->args[i]]);
            if (node->kind == SPU_NODE_OPERATION)
                ready[ref] += cpu->latency[spu_ops[node->op].unit];
            else
                latest = MAX(latest, ready[ref]);
        }
    }
    return (double)(latest - halfway) / SETTLING_PASSES;
}

/* A sum that steps is free if only addresses are made of it. */
static bool *find_paid(const SpuRoutine *self, const bool *in_kernel)
{
    bool *is_paid = g_new0(bool, self->nodes->len + 1);
    for (SpuRef ref = spu_routine_size(self); ref-- > 0;) {
        const SpuNode *node = spu_routine_at(self, ref);
        if (!in_kernel[ref] || node->kind != SPU_NODE_OPERATION)
            continue;
        bool is_access = spu_node_flags(node) & (SPU_IS_LOAD | SPU_IS_STORE);
        SpuSum sum = is_access ? spu_routine_address(self, ref) : spu_routine_sum(self, ref);
        gint32 step;
        bool steps = self->count.distance != SPU_NONE && spu_routine_step(self, &sum, &step);
        is_paid[ref] |= is_access || !steps;
        for (guint i = 0; is_paid[ref] && i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++) {
            bool is_last = i + 1 == SPU_MAX_READS || node->args[i + 1] == SPU_NONE;
            is_paid[node->args[i]] |= !(is_access && steps) || (is_last && spu_node_flags(node) & SPU_IS_STORE);
        }
    }
    return is_paid;
}

SpuEstimate spu_routine_estimate(const SpuRoutine *self)
{
    const SpuCpu *cpu = self->analysis->model.cpu;
    g_autofree bool *in_kernel = spu_routine_find_kernel(self), *is_paid = find_paid(self, in_kernel);
    guint on_pipe[] = {(self->count.distance != SPU_NONE) + self->exits->len, 1};
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
        const SpuNode *node = spu_routine_at(self, ref);
        if (!in_kernel[ref] || !is_paid[ref] || node->kind != SPU_NODE_OPERATION)
            continue;
        guint unit = spu_ops[node->op].unit;
        on_pipe[spu_unit_pipe(unit)]++;
        if (unit == SPU_UNIT_DP && cpu->double_block) {
            on_pipe[SPU_PIPE_EVEN] += cpu->double_block;
            on_pipe[SPU_PIPE_ODD] += cpu->double_block + 1;
        }
    }
    return (SpuEstimate){on_pipe[SPU_PIPE_EVEN], on_pipe[SPU_PIPE_ODD], recurrence_of(self, in_kernel)};
}
