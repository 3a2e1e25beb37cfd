/* Whether two accesses of a loop may meet, and the tests that rule it out at run time. */
#include "transform/loop.h"

#define NEAR ((gint32)SPU_QUAD_BYTES - 1) /* two addresses that differ by more are in different quadwords */
#define MAX_SPREAD (SPU_LOCAL_STORE_SIZE / 2)

#define MAX_CHOICES 2 /* addresses of one access */
#define MAX_SELECT_DEPTH 4

/* In each pass the address is @start, moved on by @step a pass and up to @slack more, plus up to @spread. Those two
 * depend on data. */
typedef struct {
    SpuSum start;
    gint32 step;
    guint32 slack, spread;
} Sweep;

/* The access of an if and its else has two. */
typedef struct {
    Sweep of[MAX_CHOICES];
    guint count;
} Sweeps;

typedef struct {
    gint64 least, most;
} Growth;

static bool is_scratch(const SpuRoutine *self, SpuRef ref)
{
    const SpuNode *node = spu_routine_at(self, ref);
    if (node->op != SPU_OP_AI || node->immediate >= 0)
        return false;
    const SpuNode *base = spu_routine_at(self, node->args[0]);
    return base->kind == SPU_NODE_INPUT && base->reg == SPU_REGISTER_STACK;
}

static SpuSum address_of(const SpuRoutine *self, SpuRef access)
{
    SpuSum sum = spu_routine_address(self, access);
    const SpuNode *node = sum.n_terms == 1 && sum.constant == 0 ? spu_routine_at(self, sum.terms[0].node) : NULL;
    for (guint side = 0; node && node->op == SPU_OP_SELB && side < 2; side++)
        if (is_scratch(self, node->args[side]))
            return spu_routine_sum(self, node->args[!side]);
    return sum;
}

static guint32 upper_bound(const SpuRoutine *self, SpuRef ref)
{
    const SpuNode *node = spu_routine_at(self, ref);
    if (node->is_known)
        return node->value.words[0];
    if (node->kind != SPU_NODE_OPERATION || node->is_symbolic)
        return G_MAXUINT32;
    if (node->op == SPU_OP_ANDI)
        return (guint32)node->immediate;
    if (node->op == SPU_OP_ROTMI)
        return -node->immediate & 32 ? 0 : G_MAXUINT32 >> (-node->immediate & 31);
    guint32 bound = G_MAXUINT32;
    for (guint side = 0; node->op == SPU_OP_AND && side < 2; side++)
        if (spu_routine_at(self, node->args[side])->is_known)
            bound = spu_routine_at(self, node->args[side])->value.words[0];
    return bound;
}

static bool is_mask(const SpuNode *node)
{
    return node->op == SPU_OP_FSM || node->op == SPU_OP_CEQ || node->op == SPU_OP_CEQI || node->op == SPU_OP_CGT ||
           node->op == SPU_OP_CGTI || node->op == SPU_OP_CLGT || node->op == SPU_OP_CLGTI;
}

/* The bounds of @value less @counter, where only a branch or a comparison decides between constants. */
static bool find_growth(const SpuRoutine *self, SpuRef value, SpuRef counter, guint depth, Growth *growth)
{
    SpuSum sum = spu_routine_sum(self, value);
    *growth = (Growth){(gint32)sum.constant, (gint32)sum.constant};
    guint n_counted = 0;
    for (guint i = 0; i < sum.n_terms; i++) {
        const SpuNode *node = spu_routine_at(self, sum.terms[i].node);
        gint64 factor = (gint32)sum.terms[i].factor;
        Growth sides[2];
        if (sum.terms[i].node == counter && factor == 1) {
            n_counted++;
        } else if (node->op == SPU_OP_SELB && factor == 1 && depth < MAX_SELECT_DEPTH &&
                   find_growth(self, node->args[0], counter, depth + 1, &sides[0]) &&
                   find_growth(self, node->args[1], counter, depth + 1, &sides[1])) {
            n_counted++;
            growth->least += MIN(sides[0].least, sides[1].least);
            growth->most += MAX(sides[0].most, sides[1].most);
        } else {
            gint64 far = (is_mask(node) ? -1 : (gint64)upper_bound(self, sum.terms[i].node)) * factor;
            if (ABS(far) > MAX_SPREAD)
                return false;
            growth->least += MIN(far, 0);
            growth->most += MAX(far, 0);
        }
    }
    return n_counted == 1 && growth->least > -(gint64)MAX_SPREAD && growth->most < MAX_SPREAD;
}

static bool add_uneven_counter(const SpuRoutine *self, const SpuSum *term, Sweep *sweep)
{
    SpuRef counter = term->terms[0].node;
    gint64 factor = (gint32)term->terms[0].factor;
    Growth growth;
    if (spu_routine_at(self, counter)->kind != SPU_NODE_CARRIED ||
        !find_growth(self, spu_routine_at(self, counter)->next, counter, 0, &growth))
        return false;
    gint64 least = MIN(growth.least * factor, growth.most * factor), slack = (growth.most - growth.least) * ABS(factor);
    if (ABS(least) + slack > MAX_SPREAD)
        return false;
    sweep->step += (gint32)least;
    sweep->slack += (guint32)slack;
    return spu_sum_add(&sweep->start, term, 1);
}

/* In an unrolled pass, an index is such a counter as the trips before have moved it. */
static bool add_moved_counter(const SpuRoutine *self, SpuSum term, Sweep *sweep)
{
    SpuRef value = term.terms[0].node;
    for (guint depth = 0; depth < MAX_SELECT_DEPTH && spu_routine_at(self, term.terms[0].node)->op == SPU_OP_SELB;
         depth++) {
        SpuSum side = spu_routine_sum(self, spu_routine_at(self, term.terms[0].node)->args[0]);
        term.terms[0].node = side.n_terms == 1 ? side.terms[0].node : value;
    }
    gint64 factor = (gint32)term.terms[0].factor;
    Growth growth;
    if (factor < 0 || !find_growth(self, value, term.terms[0].node, 0, &growth) ||
        (growth.most - growth.least) * factor + sweep->spread > MAX_SPREAD || !add_uneven_counter(self, &term, sweep))
        return false;
    sweep->start.constant += (guint32)(growth.least * factor);
    sweep->spread += (guint32)((growth.most - growth.least) * factor);
    return true;
}

static bool find_sweep(const SpuRoutine *self, SpuSum sum, Sweep *sweep)
{
    *sweep = (Sweep){.start = {.constant = sum.constant}};
    for (guint i = 0; i < sum.n_terms; i++) {
        SpuSum term = {.n_terms = 1, .terms = {sum.terms[i]}};
        gint32 step;
        if (spu_routine_step(self, &term, &step)) {
            spu_sum_add(&sweep->start, &term, 1);
            sweep->step += step;
            continue;
        }
        if (add_uneven_counter(self, &term, sweep) || add_moved_counter(self, term, sweep))
            continue;
        guint64 spread = sweep->spread + (guint64)upper_bound(self, sum.terms[i].node) * sum.terms[i].factor;
        if (spread > MAX_SPREAD)
            return false;
        sweep->spread = (guint32)spread;
    }
    return ABS((gint64)sweep->step) < MAX_SPREAD;
}

static bool find_sweeps(const SpuRoutine *self, SpuRef access, Sweeps *sweeps)
{
    SpuSum sum = address_of(self, access);
    const SpuNode *node = sum.n_terms == 1 && sum.constant == 0 && sum.terms[0].factor == 1
                              ? spu_routine_at(self, sum.terms[0].node)
                              : NULL;
    bool is_choice = node && node->op == SPU_OP_SELB && node->phase == SPU_PHASE_LOOP;
    sweeps->count = is_choice ? MAX_CHOICES : 1;
    for (guint i = 0; i < sweeps->count; i++)
        if (!find_sweep(self, is_choice ? spu_routine_sum(self, node->args[i]) : sum, &sweeps->of[i]))
            return false;
    return self->is_loop;
}

/* The most that @later gains on @earlier in a pass, or loses. False if it may do either. */
static bool find_drift(const Sweep *earlier, const Sweep *later, gint32 *drift)
{
    gint32 least = later->step - earlier->step - (gint32)earlier->slack;
    gint32 most = later->step - earlier->step + (gint32)later->slack;
    *drift = least < 0 ? least : most;
    return least >= 0 || most <= 0;
}

/* A test over the whole of a sweep needs its length. */
static bool is_testable(const SpuRoutine *self, const Sweep *earlier, const Sweep *later)
{
    SpuSum gap = later->start;
    gint32 drift;
    return spu_sum_add(&gap, &earlier->start, G_MAXUINT32) && gap.n_terms > 0 && find_drift(earlier, later, &drift) &&
           (drift == 0 || self->count.distance != SPU_NONE);
}

static bool are_testable(const SpuRoutine *self, SpuRef earlier, SpuRef later, Sweeps sweeps[2])
{
    if (!find_sweeps(self, earlier, &sweeps[0]) || !find_sweeps(self, later, &sweeps[1]))
        return false;
    for (guint i = 0; i < sweeps[0].count; i++)
        for (guint k = 0; k < sweeps[1].count; k++)
            if (!is_testable(self, &sweeps[0].of[i], &sweeps[1].of[k]))
                return false;
    return true;
}

static bool are_different_pointers(const SpuRoutine *self, SpuRef earlier, SpuRef later)
{
    guint32 origins[] = {spu_routine_at(self, earlier)->origin, spu_routine_at(self, later)->origin};
    for (guint i = 0; i < G_N_ELEMENTS(origins); i++)
        if (origins[i] < self->first || origins[i] > self->last ||
            !(spu_program_insn(self->analysis->program, origins[i])->flags & (SPU_IS_LOAD | SPU_IS_STORE)))
            return false;
    return self->origins->of_access && spu_origins_are_different(self->origins, origins[0], origins[1]);
}

static bool reads_constant(const SpuRoutine *self, SpuRef access)
{
    const SpuNode *node = spu_routine_at(self, access);
    SpuWords value;
    return node->is_symbolic && node->args[0] == SPU_NONE &&
           spu_loads_constant(self->analysis->program, node->origin, &value);
}

SpuOverlap spu_routine_overlap(const SpuRoutine *self, SpuRef earlier, SpuRef later, guint distance)
{
    SpuSum first = address_of(self, earlier), second = address_of(self, later), gap = second;
    gint32 step = 0;
    if (spu_sum_add(&gap, &first, G_MAXUINT32) && gap.n_terms == 0) {
        if (distance > 0 && !spu_routine_step(self, &second, &step))
            return SPU_OVERLAP_MAYBE;
        guint32 bytes = (gap.constant + distance * (guint32)step + NEAR) % SPU_LOCAL_STORE_SIZE;
        return bytes > 2 * NEAR ? SPU_OVERLAP_NEVER : SPU_OVERLAP_MAYBE;
    }
    bool are_different = are_different_pointers(self, earlier, later);
    if ((are_different && self->promises.no_alias) || reads_constant(self, earlier) || reads_constant(self, later))
        return SPU_OVERLAP_NEVER;
    Sweeps sweeps[2];
    if (are_testable(self, earlier, later, sweeps))
        return SPU_OVERLAP_TESTABLE;
    return are_different ? SPU_OVERLAP_ALIAS : SPU_OVERLAP_MAYBE;
}

/* No less than @bytes for each pass that is left. */
static SpuRef extent_of(SpuRoutine *self, guint32 bytes, bool is_tight)
{
    guint64 per_pass = (guint64)self->count.step * self->trips;
    SpuRef distance = self->count.distance;
    gint32 shift = 0;
    while (per_pass << shift < bytes)
        shift++;
    while (shift <= 0 && (guint64)bytes << (1 - shift) <= per_pass)
        shift--;
    SpuRef excess = spu_routine_add(self, SPU_OP_ROTMI, distance, SPU_NONE, SPU_NONE, MAX(shift, 0) - 24);
    spu_routine_require(self, excess, true, "a count that fits the local store");
    gint32 whole_trips = -(gint32)self->count.step;
    if (is_tight && whole_trips != -1 && (self->count.step & (self->count.step - 1)) == 0 &&
        spu_immediate_fits(SPU_OP_ANDI, whole_trips))
        distance = spu_routine_add(self, SPU_OP_ANDI, distance, SPU_NONE, SPU_NONE, whole_trips);
    return shift == 0
               ? distance
               : spu_routine_add(self, shift > 0 ? SPU_OP_SHLI : SPU_OP_ROTMI, distance, SPU_NONE, SPU_NONE, shift);
}

/* A difference of 0, which is work in place, stays allowed if it can. */
static void add_clearance(SpuRoutine *self, SpuClearance clearance)
{
    for (guint i = 0; i < self->clearances->len; i++) {
        SpuClearance *other = &g_array_index(self->clearances, SpuClearance, i);
        bool are_across_zero = (other->high < 0 && clearance.low > 0) || (other->low > 0 && clearance.high < 0);
        if (other->difference == clearance.difference && other->extent == clearance.extent &&
            (!are_across_zero || clearance.extent != SPU_NONE)) {
            other->low = MIN(other->low, clearance.low);
            other->high = MAX(other->high, clearance.high);
            return;
        }
    }
    g_array_append_val(self->clearances, clearance);
}

static SpuRef add_immediate(SpuRoutine *self, SpuOp op, SpuRef value, gint32 immediate)
{
    return spu_routine_add(self, op, value, SPU_NONE, SPU_NONE, immediate);
}

/* The quadwords of a table are known exactly, so a buffer that lies right beside it passes. @moving rises, from the
 * pass
 * @first on, and the last @unmade passes do not count. */
static void require_clear_of_table(SpuRoutine *self, const Sweep *table, const Sweep *moving, guint first, guint unmade)
{
    SpuRef start = spu_routine_first_value(self, &table->start);
    SpuRef low = add_immediate(self, SPU_OP_ANDI, start, ~NEAR);
    SpuRef high = add_immediate(self, SPU_OP_ORI, spu_routine_offset(self, start, (gint32)table->spread), NEAR);
    SpuRef size = spu_routine_add(self, SPU_OP_SF, low, high, SPU_NONE, 0);
    SpuSum from = moving->start;
    gint32 offset = (gint32)from.constant, most_step = moving->step + (gint32)moving->slack;
    from.constant = 0;
    SpuClearance clearance = {
        .difference = spu_routine_add(self, SPU_OP_SF, spu_routine_first_value(self, &from), high, SPU_NONE, 0),
        .low = offset + (gint32)first * moving->step,
        .high = offset + (gint32)moving->spread - (gint32)unmade * most_step};
    clearance.extent = spu_routine_add(self, SPU_OP_A, size, extent_of(self, (guint32)most_step, true), SPU_NONE, 0);
    add_clearance(self, clearance);
}

/* Likewise where @moving rises toward the first quadword of an output that @lagging fills no faster. */
static void require_short_of_output(SpuRoutine *self, const Sweep *lagging, const Sweep *moving, guint distance)
{
    SpuRef low = add_immediate(self, SPU_OP_ANDI, spu_routine_first_value(self, &lagging->start), ~NEAR);
    SpuSum from = moving->start;
    gint32 offset = (gint32)from.constant;
    from.constant = 0;
    add_clearance(
        self, (SpuClearance){spu_routine_add(self, SPU_OP_SF, spu_routine_first_value(self, &from), low, SPU_NONE, 0),
                             extent_of(self, (guint32)moving->step, false),
                             offset + (gint32)distance * moving->step - 2 * NEAR - (gint32)lagging->spread,
                             offset + (gint32)moving->spread - moving->step});
}

static void require_sweeps_apart(SpuRoutine *self, const Sweep sweeps[2], guint distance)
{
    for (guint side = 0; side < 2 && self->exits->len == 0; side++) {
        if (sweeps[side].step == 0 && sweeps[side].slack == 0 && sweeps[!side].step > 0) {
            require_clear_of_table(self, &sweeps[side], &sweeps[!side], side ? 0 : distance, side ? 1 + distance : 1);
            return;
        }
    }
    if (self->exits->len == 0 && sweeps[0].step == 0 && sweeps[1].slack == 0 && sweeps[1].step > 0 &&
        (guint32)sweeps[1].step >= sweeps[0].slack) {
        require_short_of_output(self, &sweeps[0], &sweeps[1], distance);
        return;
    }
    SpuSum gap = sweeps[1].start;
    spu_sum_add(&gap, &sweeps[0].start, G_MAXUINT32);
    gint32 meeting = -(gint32)(gap.constant + distance * (guint32)sweeps[1].step);
    SpuClearance clearance = {.extent = SPU_NONE,
                              .low = meeting - NEAR - (gint32)(sweeps[1].spread + distance * sweeps[1].slack),
                              .high = meeting + NEAR + (gint32)sweeps[0].spread};
    gint32 drift;
    find_drift(&sweeps[0], &sweeps[1], &drift);
    gap.constant = 0;
    /* The difference is taken the way round in which it shrinks, or else in one way for both orders of a pair. */
    if (drift > 0 || (drift == 0 && (gint32)gap.terms[0].factor < 0)) {
        SpuSum negated = {0};
        spu_sum_add(&negated, &gap, G_MAXUINT32);
        gap = negated;
        clearance = (SpuClearance){.extent = SPU_NONE, .low = -clearance.high, .high = -clearance.low};
    }
    clearance.difference = spu_routine_first_value(self, &gap);
    if (drift != 0)
        clearance.extent = extent_of(self, (guint32)ABS(drift), false);
    add_clearance(self, clearance);
}

void spu_routine_require_apart(SpuRoutine *self, SpuRef earlier, SpuRef later, guint distance)
{
    Sweeps sweeps[2];
    if (!are_testable(self, earlier, later, sweeps))
        g_return_if_reached();
    for (guint i = 0; i < sweeps[0].count; i++)
        for (guint k = 0; k < sweeps[1].count; k++)
            require_sweeps_apart(self, (Sweep[]){sweeps[0].of[i], sweeps[1].of[k]}, distance);
}
