/* Values that are in a register already: loaded, stored or computed earlier in the pass, or in the pass before. */
#include "transform/values/ahead.h"
#include "transform/values/forms.h"
#include "transform/values/values.h"

#define MAX_ROUNDS 4
#define BARRIERS (SPU_IS_CHANNEL | SPU_IS_SYNC)

typedef enum {
    REUSE_REPEATED,
    REUSE_STORED,
    REUSE_OVERWRITTEN,
    REUSE_HOISTED,
    REUSE_LOADED_LAST,
    REUSE_COMPUTED_LAST,
    REUSE_ALIGNMENT,
    REUSE_UNMASKED,
    N_REUSES
} ReuseKind;

typedef struct {
    SpuRoutine *routine;
    SpuRef size;     /* nodes from here on are new */
    bool *in_kernel; /* and not yet replaced */
    guint32 flags;   /* of all instructions in the kernel */
    guint counts[N_REUSES];
    bool has_changed;
} Reuser;

static const SpuNode *node_at(const Reuser *self, SpuRef ref)
{
    return spu_routine_at(self->routine, ref);
}

static guint32 flags_at(const Reuser *self, SpuRef ref)
{
    return self->in_kernel[ref] ? spu_node_flags(node_at(self, ref)) : 0;
}

static void replace(Reuser *self, SpuRef old, SpuRef with, ReuseKind kind)
{
    spu_routine_replace(self->routine, old, with);
    spu_routine_remove(self->routine, old);
    self->in_kernel[old] = false;
    self->counts[kind]++;
    self->has_changed = true;
}

/* A compiler gives a[i] and a[i + 1] a register each. The code ahead of the loop shows that, and a test makes sure. */
static bool is_likely_zero(const SpuRoutine *routine, const SpuSum *gap)
{
    SpuSum ahead;
    gint32 step;
    return spu_routine_step(routine, gap, &step) && step == 0 && spu_sum_follow_ahead(routine, gap, &ahead) &&
           ahead.n_terms == 0 && ahead.constant == 0;
}

/* Whether @later, @distance passes on, has the very address that @earlier has. If that needs a test, @requires adds it.
 */
static bool same_address(Reuser *self, SpuRef earlier, SpuRef later, guint distance, bool requires)
{
    SpuSum first = spu_routine_address(self->routine, earlier), gap = spu_routine_address(self->routine, later);
    gint32 step = 0;
    if ((distance > 0 && !spu_routine_step(self->routine, &gap, &step)) || !spu_sum_add(&gap, &first, G_MAXUINT32))
        return false;
    gap.constant += (guint32)step;
    if (gap.n_terms == 0)
        return gap.constant == 0;
    if (!is_likely_zero(self->routine, &gap))
        return false;
    if (requires)
        spu_routine_require(self->routine, spu_routine_first_value(self->routine, &gap), true,
                            "two pointers lie as the code ahead sets them");
    return true;
}

/* What the quadword holds after the access. */
static SpuRef content_after(const Reuser *self, SpuRef access)
{
    const SpuNode *node = node_at(self, access);
    return spu_node_flags(node) & SPU_IS_LOAD ? access : node->args[spu_op_count_reads(node->op) - 1];
}

/* The last access before @load that has its address, in this pass or *@distance before, with no store between that may
 * meet it. If @requires, the tests that this needs are added. */
static SpuRef find_source(Reuser *self, SpuRef load, bool requires, guint *distance)
{
    for (SpuRef at = self->size + load; at-- > 0;) {
        SpuRef other = at % self->size;
        guint32 flags = flags_at(self, other);
        *distance = at < self->size;
        if (flags & BARRIERS)
            return SPU_NONE;
        if (other == load && node_at(self, load)->args[0] == SPU_NONE)
            return other;
        if (flags & (SPU_IS_LOAD | SPU_IS_STORE) && same_address(self, other, load, *distance, requires))
            return other;
        SpuOverlap overlap =
            flags & SPU_IS_STORE ? spu_routine_overlap(self->routine, other, load, *distance) : SPU_OVERLAP_NEVER;
        if (overlap > SPU_OVERLAP_TESTABLE)
            return SPU_NONE;
        if (overlap == SPU_OVERLAP_TESTABLE && requires)
            spu_routine_require_apart(self->routine, other, load, *distance);
    }
    return SPU_NONE;
}

/* The load of the first pass, ahead of the loop. */
static SpuRef load_ahead(Reuser *self, SpuRef load)
{
    SpuNode node = *node_at(self, load);
    if (node.args[0] != SPU_NONE) {
        SpuSum address = spu_routine_address(self->routine, load);
        guint32 offset = spu_immediate_fits(SPU_OP_LQD, (gint32)address.constant) ? address.constant : 0;
        address.constant -= offset;
        node.op = SPU_OP_LQD;
        node.immediate = (gint32)offset;
        node.args[0] = spu_routine_first_value(self->routine, &address);
        node.args[1] = SPU_NONE;
    }
    node.phase = SPU_PHASE_BEFORE;
    return spu_routine_append(self->routine, &node);
}

static SpuRef carry(Reuser *self, SpuRef initial, SpuRef next)
{
    SpuRef carried = spu_routine_carry(self->routine, initial);
    spu_routine_at(self->routine, initial)->comment =
        g_intern_static_string("for the first iteration; later ones keep it from the last");
    spu_routine_at(self->routine, carried)->next = next;
    return carried;
}

static void reuse_load(Reuser *self, SpuRef load, bool from_last_pass)
{
    guint distance;
    SpuRef source = find_source(self, load, false, &distance);
    /* A loop that neither counts nor stores may be waiting for a transfer to change this. */
    bool may_wait = self->routine->count.distance == SPU_NONE && !(self->flags & SPU_IS_STORE);
    if (source == SPU_NONE ||
        (distance > 0 && (!from_last_pass || may_wait || self->flags & BARRIERS || self->routine->runs_once)))
        return;
    find_source(self, load, true, &distance);
    bool was_stored = flags_at(self, source) & SPU_IS_STORE;
    if (distance == 0)
        replace(self, load, content_after(self, source), was_stored ? REUSE_STORED : REUSE_REPEATED);
    else if (source == load)
        replace(self, load, load_ahead(self, load), REUSE_HOISTED);
    else
        replace(self, load, carry(self, load_ahead(self, load), content_after(self, source)),
                was_stored ? REUSE_STORED : REUSE_LOADED_LAST);
}

static void drop_if_overwritten(Reuser *self, SpuRef store)
{
    for (SpuRef later = store + 1; later < self->size; later++) {
        guint32 flags = flags_at(self, later);
        if (flags & (BARRIERS | SPU_IS_HALT) ||
            (flags & SPU_IS_LOAD && spu_routine_overlap(self->routine, store, later, 0) != SPU_OVERLAP_NEVER))
            return;
        if (flags & SPU_IS_STORE && same_address(self, store, later, 0, true)) {
            replace(self, store, later, REUSE_OVERWRITTEN);
            return;
        }
    }
}

/* An operation of the kernel before @end that is @node with the arguments @args. */
static SpuRef find_like(const Reuser *self, const SpuNode *node, const SpuRef args[SPU_MAX_READS], SpuRef end)
{
    for (SpuRef ref = 0; ref < end; ref++) {
        const SpuNode *other = node_at(self, ref);
        if (self->in_kernel[ref] && other->op == node->op && other->immediate == node->immediate &&
            !other->is_symbolic && memcmp(other->args, args, sizeof other->args) == 0)
            return ref;
    }
    return SPU_NONE;
}

static bool is_counter(const Reuser *self, SpuRef ref)
{
    SpuSum sum = spu_routine_sum(self->routine, ref);
    gint32 step;
    return spu_routine_step(self->routine, &sum, &step);
}

/* Work on carried values alone is what the pass before did, if that did the same to their next values. */
static void reuse_from_last_pass(Reuser *self, SpuRef ref)
{
    SpuNode first = *node_at(self, ref);
    SpuRef next[SPU_MAX_READS];
    bool is_invariant = true;
    for (guint i = 0; i < SPU_MAX_READS; i++) {
        next[i] = first.args[i];
        if (first.args[i] == SPU_NONE || node_at(self, first.args[i])->phase == SPU_PHASE_BEFORE)
            continue;
        const SpuNode *argument = node_at(self, first.args[i]);
        if (argument->kind != SPU_NODE_CARRIED)
            return;
        next[i] = argument->next;
        first.args[i] = argument->initial;
        is_invariant = false;
    }
    SpuRef ahead = is_invariant ? ref : find_like(self, &first, next, self->size);
    if (ahead == SPU_NONE)
        return;
    first.phase = SPU_PHASE_BEFORE;
    SpuRef initial = spu_routine_append(self->routine, &first);
    replace(self, ref, is_invariant ? initial : carry(self, initial, ahead),
            is_invariant ? REUSE_HOISTED : REUSE_COMPUTED_LAST);
}

/* A pointer that steps by whole quadwords keeps the last four bits, which are all that some instructions read. */
static bool reuse_alignment(Reuser *self, SpuRef ref)
{
    const SpuNode node = *node_at(self, ref);
    guint first = node.op == SPU_OP_ROTQBY;
    if (!first && !spu_op_makes_insertion(node.op))
        return false;
    SpuSum pointer = {0};
    for (guint i = first; i < spu_op_count_reads(node.op); i++) {
        SpuSum part = spu_routine_sum(self->routine, node.args[i]);
        if (!spu_sum_add(&pointer, &part, 1))
            return false;
    }
    gint32 step;
    if (!spu_routine_step(self->routine, &pointer, &step) || step == 0 || step % (gint32)SPU_QUAD_BYTES != 0)
        return false;
    pointer.constant %= SPU_QUAD_BYTES;
    SpuRef low_bits = spu_routine_add(self->routine, SPU_OP_ANDI, spu_routine_first_value(self->routine, &pointer),
                                      SPU_NONE, SPU_NONE, SPU_QUAD_BYTES - 1);
    SpuRef zero = spu_op_count_reads(node.op) - first > 1
                      ? spu_routine_constant(self->routine, spu_words_splat(0), NULL)
                      : SPU_NONE;
    spu_routine_at(self->routine, ref)->args[first] = low_bits;
    spu_routine_at(self->routine, ref)->args[first + 1] = zero;
    self->counts[REUSE_ALIGNMENT]++;
    return self->has_changed = true;
}

static void reuse_computation(Reuser *self, SpuRef ref)
{
    const SpuNode *node = node_at(self, ref);
    bool is_float = spu_node_flags(node) & SPU_IS_FLOAT;
    if (node->is_symbolic ||
        (is_float ? self->flags & SPU_IS_FPSCR : !spu_op_is_pure(node->op) || is_counter(self, ref)))
        return;
    SpuRef earlier = find_like(self, node, node->args, ref);
    if (earlier != SPU_NONE)
        replace(self, ref, earlier, REUSE_REPEATED);
    else if (!spu_routine_raises_flags(self->routine, node) && !self->routine->runs_once)
        reuse_from_last_pass(self, ref);
}

static SpuPhrase *explain(ReuseKind kind, guint count)
{
    switch (kind) {
    case REUSE_STORED:
        return spu_phrase_new_plural(count, "Kept %u stored value in a register, in place of loading it again.",
                                     "Kept %u stored values in registers, in place of loading them again.", count);
    case REUSE_OVERWRITTEN:
        return spu_phrase_new_plural(count, "Dropped %u store that a later one overwrites.",
                                     "Dropped %u stores that later ones overwrite.", count);
    case REUSE_HOISTED:
        return spu_phrase_new_plural(count, "Moved %u instruction whose result does not change ahead of the loop.",
                                     "Moved %u instructions whose results do not change ahead of the loop.", count);
    case REUSE_LOADED_LAST:
        return spu_phrase_new_plural(count, "Kept %u value that the last iteration loaded.",
                                     "Kept %u values that the last iteration loaded.", count);
    case REUSE_COMPUTED_LAST:
        return spu_phrase_new_plural(count, "Kept %u value that the last iteration computed.",
                                     "Kept %u values that the last iteration computed.", count);
    case REUSE_ALIGNMENT:
        return spu_phrase_new_plural(count, "Took the alignment for %u instruction from ahead of the loop.",
                                     "Took the alignment for %u instructions from ahead of the loop.", count);
    case REUSE_UNMASKED:
        return spu_phrase_new_plural(count, "Dropped the mask on %u address, whose last four bits count for nothing.",
                                     "Dropped the masks on %u addresses, whose last four bits count for nothing.",
                                     count);
    default:
        return spu_phrase_new_plural(count, "Dropped %u instruction that repeats an earlier one.",
                                     "Dropped %u instructions that repeat earlier ones.", count);
    }
}

static void unmask_address(Reuser *self, SpuRef access)
{
    SpuNode *node = spu_routine_at(self->routine, access);
    if (node->op != SPU_OP_LQD && node->op != SPU_OP_STQD)
        return;
    const SpuNode *base = node_at(self, node->args[0]);
    if (base->op != SPU_OP_ANDI || base->phase != SPU_PHASE_LOOP || base->is_symbolic ||
        (base->immediate | (gint32)(SPU_QUAD_BYTES - 1)) != -1)
        return;
    node->args[0] = base->args[0];
    self->counts[REUSE_UNMASKED]++;
    self->has_changed = true;
}

static void reuse_accesses(Reuser *self)
{
    for (SpuRef ref = 0; ref < self->size; ref++)
        if (flags_at(self, ref))
            unmask_address(self, ref);
    /* Loads of one quadword become one first, so that only that is carried. */
    for (guint from_last_pass = 0; from_last_pass < 2; from_last_pass++)
        for (SpuRef ref = 0; ref < self->size; ref++)
            if (flags_at(self, ref) & SPU_IS_LOAD)
                reuse_load(self, ref, from_last_pass);
    for (SpuRef ref = 0; ref < self->size; ref++)
        if (flags_at(self, ref) & SPU_IS_STORE)
            drop_if_overwritten(self, ref);
}

static void reuse_computations(Reuser *self)
{
    for (SpuRef ref = 0; ref < self->size; ref++)
        if (flags_at(self, ref) & SPU_IS_WRITES && (node_at(self, ref)->is_symbolic || !reuse_alignment(self, ref)))
            reuse_computation(self, ref);
}

/* One round may show that an address or an operand does not change, which lets the next do more. */
static bool reuse(SpuRoutine *routine, void (*round)(Reuser *self))
{
    Reuser self = {.routine = routine, .has_changed = routine->is_loop};
    for (guint i = 0; i < MAX_ROUNDS && self.has_changed; i++) {
        spu_routine_tidy(routine);
        g_autofree bool *in_kernel = self.in_kernel = spu_routine_find_kernel(routine);
        self.size = spu_routine_size(routine);
        self.has_changed = false;
        for (SpuRef ref = 0; ref < self.size; ref++)
            self.flags |= flags_at(&self, ref);
        round(&self);
    }
    guint n_tricks = routine->tricks->len;
    for (ReuseKind kind = 0; kind < N_REUSES; kind++)
        if (self.counts[kind] > 0)
            g_array_append_vals(routine->tricks, &(SpuTrick){explain(kind, self.counts[kind]), self.counts[kind]}, 1);
    return routine->tricks->len > n_tricks;
}

bool spu_reuse_memory(SpuRoutine *routine, G_GNUC_UNUSED const SpuTransformContext *context)
{
    return reuse(routine, reuse_accesses);
}

bool spu_reuse_values(SpuRoutine *routine, G_GNUC_UNUSED const SpuTransformContext *context)
{
    return reuse(routine, reuse_computations);
}
