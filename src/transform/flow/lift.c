/* Follows every way through one trip of a loop, and joins the ways where they meet:
 *
 *     loop: lqd  $5,0($3)                v5 = lqd 0(v3)
 *           cgt  $6,$5,$7                v6 = cgt v5,$7
 *           brz  $6,skip                 v8 = a v4,v5          the arm, with its callee inlined
 *           brsl $lr,add_to_4            v4' = selb v4,v8,fsm(v6)
 *     skip: ...
 *
 * A branch whose outcome is known is just followed, which is all that unrolling an inner loop takes. */
#include "transform/flow/flow.h"

#include "semantics/facts.h"
#include "transform/flow/callee.h"
#include "transform/flow/way.h"

#define MAX_STEPS 1024       /* instructions of the original in one trip, on all its ways together */
#define MAX_BLOCKS 96        /* of the loop, or of one callee */
#define MAX_CALL_DEPTH 8     /* which also ends a recursion */
#define LINK_SLOT_OFFSET 16  /* a callee saves $0 there, in its caller's frame */
#define UNRANKED G_MAXUINT32 /* of a block that is being ranked */

typedef struct {
    SpuCondition condition; /* its value is SPU_NONE if the way leaves in any case */
    SpuTruth truth;         /* of the ways that test it */
} WayOut;

typedef struct {
    SpuWays ways;
    const SpuProgram *program;
    const SpuFlow *flow;
    const SpuLoop *loop;
    const SpuLikelihoods *likelihoods;
    GArray *exits; /* WayOut, since there last was only one way */
    guint steps;
    guint steps_at_exit;  /* when the last exit was met, */
    guint32 exit_address; /* and where it leads */
    bool has_selects, has_calls, has_inner_loop, has_rare_way;
} Lift;

/* The loop's own code, or one call. */
typedef struct {
    guint depth;
    SpuRef link;          /* what the call put in its link register */
    GHashTable *ranks;    /* by block: every edge but a loop's leads to a lower one */
    GPtrArray *open;      /* SpuTripWay */
    SpuTripWay *finished; /* at the loop's head again, or back from the call */
} LiftedRegion;

static bool walk(Lift *self, SpuTripWay *way, guint depth, SpuRef link);

static SpuRoutine *routine_of(const Lift *self)
{
    return self->ways.builder.routine;
}

static bool rank_blocks(const Lift *self, LiftedRegion *region, const SpuBlock *block, guint *next_rank)
{
    if (g_hash_table_contains(region->ranks, block) ||
        (!region->depth && !spu_flow_loop_has_block(self->flow, self->loop, block)))
        return true;
    if (g_hash_table_size(region->ranks) == MAX_BLOCKS)
        return false;
    g_hash_table_insert(region->ranks, (gpointer)block, GUINT_TO_POINTER(UNRANKED));
    for (guint nth = 0; nth < block->n_successors; nth++)
        if (!rank_blocks(self, region, spu_flow_successor(self->flow, block, nth), next_rank))
            return false;
    g_hash_table_insert(region->ranks, (gpointer)block, GUINT_TO_POINTER(++*next_rank));
    return true;
}

/* 0 outside the region. */
static guint rank_of(const Lift *self, const LiftedRegion *region, guint32 address)
{
    const SpuBlock *block = address == SPU_NO_ADDRESS ? NULL : spu_flow_block_at(self->flow, address);
    return block && block->first == address ? GPOINTER_TO_UINT(g_hash_table_lookup(region->ranks, block)) : 0;
}

static void close_exits(Lift *self)
{
    SpuBuilder *builder = &self->ways.builder;
    for (guint i = 0; i < self->exits->len; i++) {
        const WayOut *exit = &g_array_index(self->exits, WayOut, i);
        SpuCondition condition = exit->condition;
        if (condition.value == SPU_NONE || ~exit->truth & self->ways.possible) {
            SpuMask mask = spu_predicates_mask(&self->ways.predicates, exit->truth, SPU_ALWAYS);
            if (condition.value != SPU_NONE)
                mask = spu_mask_both(builder, mask, spu_mask_of_condition(builder, condition));
            condition = spu_mask_condition(builder, mask);
            condition.origin = exit->condition.origin;
        }
        g_array_append_val(builder->routine->exits, condition);
    }
    g_array_set_size(self->exits, 0);
}

/* Nothing that a pass does counts once an exit fires, so the way goes on as if there were none. */
static void add_exit(Lift *self, const SpuTripWay *way, SpuCondition condition, guint32 target)
{
    self->steps_at_exit = self->steps;
    self->exit_address = target;
    for (guint i = 0; i < self->exits->len; i++) {
        WayOut *exit = &g_array_index(self->exits, WayOut, i);
        if (exit->condition.value == condition.value && exit->condition.bits == condition.bits &&
            exit->condition.when_zero == condition.when_zero) {
            exit->truth |= way->truth;
            return;
        }
    }
    WayOut exit = {condition, way->truth};
    g_array_append_val(self->exits, exit);
}

/* With only one way left, no branch is open. */
static bool settle(Lift *self, SpuTripWay *way)
{
    if (!spu_way_is_certain(&self->ways, way))
        return true;
    close_exits(self);
    self->ways.predicates.n_tests = 0;
    way->truth = self->ways.possible = SPU_ALWAYS;
    return spu_way_make_stores(&self->ways, way);
}

static bool merge_into(Lift *self, SpuTripWay *kept, SpuTripWay *way)
{
    self->has_selects = true;
    return spu_way_merge(&self->ways, kept, way);
}

static bool finish(Lift *self, LiftedRegion *region, SpuTripWay *way)
{
    if (region->finished)
        return merge_into(self, region->finished, way);
    region->finished = g_memdup2(way, sizeof *way);
    return true;
}

typedef enum { GOAL_INSIDE, GOAL_FINISH, GOAL_OUTSIDE } DestinationKind;

typedef struct {
    DestinationKind kind;
    guint32 address;
} Destination;

static Destination goal_at(const Lift *self, const LiftedRegion *region, guint32 address)
{
    if (!region->depth && address == routine_of(self)->head)
        return (Destination){GOAL_FINISH, address};
    return (Destination){rank_of(self, region, address) ? GOAL_INSIDE : GOAL_OUTSIDE, address};
}

static Destination goal_of_branch(const Lift *self, const LiftedRegion *region, const SpuTripWay *way, guint32 branch)
{
    const SpuInsn *insn = spu_program_insn(self->program, branch);
    if (insn->flags & SPU_IS_INDIRECT)
        return (Destination){region->depth && way->holds[insn->ra] == region->link ? GOAL_FINISH : GOAL_OUTSIDE,
                             SPU_NO_ADDRESS};
    if (spu_names_weak_symbol(self->program, branch))
        return (Destination){GOAL_OUTSIDE, SPU_NO_ADDRESS};
    return goal_at(self, region, spu_program_target(self->program, branch));
}

/* Sends a copy of @way on from the block that ends at @from. */
static bool send(Lift *self, LiftedRegion *region, const SpuTripWay *way, SpuTruth truth, guint32 from,
                 Destination goal)
{
    SpuTripWay copy = *way;
    copy.truth = truth;
    copy.address = goal.address;
    if (!(truth & self->ways.possible))
        return true;
    if (goal.kind == GOAL_FINISH)
        return finish(self, region, &copy);
    if (goal.kind == GOAL_OUTSIDE) {
        add_exit(self, &copy, (SpuCondition){.value = SPU_NONE, .origin = from}, goal.address);
        self->ways.possible &= ~truth;
        return !region->depth && self->ways.possible;
    }
    self->has_inner_loop |=
        rank_of(self, region, goal.address) >= rank_of(self, region, spu_flow_block_at(self->flow, from)->first);
    for (guint i = 0; i < region->open->len; i++) {
        SpuTripWay *other = g_ptr_array_index(region->open, i);
        if (other->address == goal.address)
            return merge_into(self, other, &copy);
    }
    g_ptr_array_add(region->open, g_memdup2(&copy, sizeof copy));
    return true;
}

/* Besides constants, this knows a pointer that is compared with its own start plus a constant. */
static bool is_decided(const SpuRoutine *routine, SpuCondition condition, bool *holds)
{
    const SpuNode *node = spu_routine_at(routine, condition.value);
    if (node->is_known) {
        *holds = !(node->value.words[0] << (32 - condition.bits)) == condition.when_zero;
        return true;
    }
    if (!spu_node_is(node, SPU_OP_CEQ))
        return false;
    SpuSum left = spu_routine_sum(routine, node->args[0]), right = spu_routine_sum(routine, node->args[1]);
    gint32 difference;
    if (!spu_sums_differ_by(&left, &right, &difference))
        return false;
    *holds = (difference != 0) == condition.when_zero;
    return true;
}

static bool branch(Lift *self, LiftedRegion *region, SpuTripWay *way, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    Destination taken = goal_of_branch(self, region, way, address), next = goal_at(self, region, address + 4);
    SpuBranchTest test;
    if (!spu_branch_test(insn, &test))
        return send(self, region, way, way->truth, address, taken);

    SpuCondition condition = {spu_way_read(&self->ways, way, test.reg), test.bits, test.when_zero, address, NULL};
    bool is_taken;
    if (is_decided(routine_of(self), condition, &is_taken))
        return send(self, region, way, way->truth, address, is_taken ? taken : next);
    double share;
    if (spu_likelihoods_measured(self->likelihoods, address, &share) && (share <= 0 || share >= 1) &&
        taken.kind != GOAL_OUTSIDE && next.kind != GOAL_OUTSIDE) {
        is_taken = share >= 1;
        condition.when_zero ^= is_taken;
        add_exit(self, way, condition, SPU_NO_ADDRESS);
        self->has_rare_way = true;
        return send(self, region, way, way->truth, address, is_taken ? taken : next);
    }
    if (!region->depth && (taken.kind == GOAL_OUTSIDE || next.kind == GOAL_OUTSIDE)) {
        is_taken = taken.kind != GOAL_OUTSIDE;
        condition.when_zero ^= is_taken;
        add_exit(self, way, condition, (is_taken ? next : taken).address);
        return send(self, region, way, way->truth, address, is_taken ? taken : next);
    }
    SpuTruth truth;
    return spu_predicates_add(&self->ways.predicates, condition, &truth) &&
           send(self, region, way, way->truth & truth, address, taken) &&
           send(self, region, way, way->truth & ~truth, address, next);
}

static bool call(Lift *self, LiftedRegion *region, SpuTripWay *way, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    way->address = spu_callee(self->program, address);
    if (way->address == SPU_NO_ADDRESS || insn->flags & SPU_IS_INDIRECT ||
        spu_names_weak_symbol(self->program, address) || region->depth == MAX_CALL_DEPTH)
        return false;
    /* It stands for the return address, and the routine is refused if anything but a return needs that. */
    SpuRef link = spu_routine_add(routine_of(self), SPU_OP_ILA, SPU_NONE, SPU_NONE, SPU_NONE, 0);
    spu_routine_at(routine_of(self), link)->origin = address;
    spu_routine_at(routine_of(self), link)->is_symbolic = true;
    way->holds[insn->write] = link;

    gint32 stack_offset = way->stack_offset;
    self->has_calls = true;
    return walk(self, way, region->depth + 1, link) && way->stack_offset == stack_offset &&
           send(self, region, way, way->truth, address, goal_at(self, region, address + 4));
}

/* An inlined function's frame becomes values. $1 stays as the loop has it, which an insertion control may read, since
 * frames are multiples of 16 bytes. */
static bool use_frame(Lift *self, SpuTripWay *way, const SpuInsn *insn)
{
    if (insn->op == SPU_OP_AI && insn->ra == SPU_REGISTER_STACK && insn->rt == SPU_REGISTER_STACK) {
        way->stack_offset += insn->immediate;
        return insn->immediate % (gint32)SPU_QUAD_BYTES == 0;
    }
    if ((insn->op != SPU_OP_LQD && insn->op != SPU_OP_STQD) || insn->ra != SPU_REGISTER_STACK)
        return false;
    gint32 offset = way->stack_offset + insn->immediate;
    gint32 slot = (LINK_SLOT_OFFSET - offset) / (gint32)SPU_QUAD_BYTES;
    if (offset == 0 || offset > LINK_SLOT_OFFSET || slot >= SPU_MAX_FRAME_SLOTS)
        return false;
    if (insn->op == SPU_OP_STQD) {
        way->slots[slot] = insn->rt == SPU_REGISTER_STACK ? SPU_NONE : spu_way_read(&self->ways, way, insn->rt);
        return true;
    }
    way->holds[insn->rt] = way->slots[slot];
    return way->slots[slot] != SPU_NONE && insn->rt != SPU_REGISTER_STACK;
}

static bool touches_frame(const SpuInsn *insn)
{
    bool is_control =
        insn->op == SPU_OP_CBD || insn->op == SPU_OP_CHD || insn->op == SPU_OP_CWD || insn->op == SPU_OP_CDD;
    return insn->write == SPU_REGISTER_STACK || (spu_insn_reads(insn, SPU_REGISTER_STACK) && !is_control);
}

static bool may_run(const Lift *self, const SpuTripWay *way, const SpuInsn *insn)
{
    if (insn->op == SPU_OP_INVALID || insn->unit == SPU_UNIT_CH ||
        insn->flags & (SPU_IS_STOP | SPU_IS_SYNC | SPU_IS_FPSCR))
        return false;
    bool is_felt =
        insn->flags & SPU_IS_HALT || (insn->flags & SPU_IS_FLOAT && !routine_of(self)->promises.ignore_fp_flags);
    return !is_felt || spu_way_is_certain(&self->ways, way);
}

static bool step(Lift *self, const LiftedRegion *region, SpuTripWay *way, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    if (spu_is_idle(insn))
        return true;
    if (++self->steps > MAX_STEPS || !may_run(self, way, insn))
        return false;
    if (region->depth && touches_frame(insn))
        return use_frame(self, way, insn);
    if (insn->write == SPU_REGISTER_STACK)
        return false;
    if (insn->flags & (SPU_IS_LOAD | SPU_IS_HALT) && !spu_way_make_stores(&self->ways, way))
        return false;

    SpuLifter *lifter = &self->ways.lifter;
    memcpy(lifter->holds, way->holds, sizeof way->holds);
    SpuRef ref = spu_lifter_step(lifter, address);
    if (insn->write != SPU_NO_REGISTER)
        way->holds[insn->write] = spu_builder_settle(&self->ways.builder, lifter->holds[insn->write]);
    if (!(insn->flags & SPU_IS_STORE))
        return true;
    SpuNode store = *spu_routine_at(lifter->routine, ref);
    spu_routine_remove(lifter->routine, ref);
    return spu_way_store(&self->ways, way, &store);
}

static bool run_block(Lift *self, LiftedRegion *region, SpuTripWay *way)
{
    const SpuBlock *block = spu_flow_block_at(self->flow, way->address);
    const SpuInsn *last = spu_program_insn(self->program, block->last);
    bool ends_in_branch = last->flags & SPU_IS_BRANCH;
    if (!settle(self, way))
        return false;
    for (guint32 address = block->first; address + (ends_in_branch ? 4 : 0) <= block->last; address += 4)
        if (!step(self, region, way, address))
            return false;
    if (!ends_in_branch)
        return send(self, region, way, way->truth, block->last, goal_at(self, region, block->last + 4));
    if (++self->steps > MAX_STEPS || spu_interrupt_effect(last) != SPU_INTERRUPTS_KEPT || spu_is_interrupt_return(last))
        return false;
    return last->flags & SPU_IS_CALL ? call(self, region, way, block->last) : branch(self, region, way, block->last);
}

static SpuTripWay *take_earliest(const Lift *self, LiftedRegion *region)
{
    guint best = 0, best_rank = 0;
    for (guint i = 0; i < region->open->len; i++) {
        guint rank = rank_of(self, region, ((SpuTripWay *)g_ptr_array_index(region->open, i))->address);
        if (rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return g_ptr_array_steal_index(region->open, best);
}

/* Takes @way to the end of the region that starts at its address. */
static bool walk(Lift *self, SpuTripWay *way, guint depth, SpuRef link)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    LiftedRegion region = {depth, link, ranks, open, NULL};
    const SpuBlock *entry = spu_flow_block_at(self->flow, way->address);
    guint next_rank = 0;
    bool is_well = entry && entry->first == way->address && rank_blocks(self, &region, entry, &next_rank);
    g_ptr_array_add(open, g_memdup2(way, sizeof *way));
    while (is_well && open->len) {
        g_autofree SpuTripWay *next = take_earliest(self, &region);
        is_well = run_block(self, &region, next);
    }
    g_autofree SpuTripWay *finished = region.finished;
    if (!is_well || !finished)
        return false;
    *way = *finished;
    return true;
}

static bool uses_return_address(const SpuRoutine *routine)
{
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        if (node->is_symbolic && spu_program_insn(routine->analysis->program, node->origin)->flags & SPU_IS_CALL)
            return true;
    }
    return false;
}

/* An exit that every way tests, and after which nothing runs, is the one that closes the loop. */
static void take_closing(Lift *self)
{
    if (!self->exits->len || self->steps != self->steps_at_exit || self->exit_address == SPU_NO_ADDRESS)
        return;
    const WayOut *exit = &g_array_index(self->exits, WayOut, self->exits->len - 1);
    const SpuBlock *block = spu_flow_block_at(self->flow, exit->condition.origin);
    if (exit->condition.value == SPU_NONE || exit->truth != SPU_ALWAYS || self->ways.predicates.n_tests ||
        !spu_flow_loop_has_block(self->flow, self->loop, block))
        return;
    routine_of(self)->closing = exit->condition;
    routine_of(self)->done = self->exit_address;
    g_array_set_size(self->exits, self->exits->len - 1);
}

static void note_what_was_done(const Lift *self)
{
    SpuRoutine *routine = routine_of(self);
    if (self->has_calls)
        spu_routine_note(routine, spu_phrase_new(N_("Inlined the functions that the loop calls.")));
    if (self->has_inner_loop)
        spu_routine_note(routine, spu_phrase_new(N_("Unrolled an inner loop whole.")));
    if (self->has_selects)
        spu_routine_note(routine, spu_phrase_new(N_("Turned branches into selects.")));
    if (self->has_rare_way)
        spu_routine_note(routine, spu_phrase_new(N_("Left the ways that the run never went to the original loop.")));
    if (routine->exits->len + (routine->closing.value != SPU_NONE) > 1)
        spu_routine_note(routine, spu_phrase_new(N_("Merged the exits into one test.")));
}

/* An inner loop's bound or step may have been set ahead of the outer one. */
static SpuRegisters hold_constants(const Lift *self, SpuTripWay *way)
{
    SpuRoutine *routine = routine_of(self);
    SpuRegisters read = {0}, constants = {0};
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(self->flow, self->loop, block));)
        for (guint32 address = block->first; address <= block->last; address += 4)
            spu_registers_add_reads(&read, spu_program_insn(self->program, address));
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        SpuWords value;
        if (!spu_registers_has(read, reg) || !spu_known_before(routine->analysis, routine->head, reg, 0, 0, &value))
            continue;
        guint32 definition = spu_sole_definition(routine->analysis, routine->head, reg);
        if (definition == SPU_NO_ADDRESS ||
            spu_flow_loop_has_block(self->flow, self->loop, spu_flow_block_at(self->flow, definition)))
            continue;
        way->holds[reg] = spu_routine_input(routine, reg);
        spu_routine_at(routine, way->holds[reg])->is_known = true;
        spu_routine_at(routine, way->holds[reg])->value = value;
        spu_registers_add(&constants, reg);
    }
    return constants;
}

static bool lift_trip(Lift *self)
{
    SpuRoutine *routine = routine_of(self);
    SpuTripWay way = {.address = routine->head, .truth = SPU_ALWAYS};
    for (guint slot = 0; slot < SPU_MAX_FRAME_SLOTS; slot++)
        way.slots[slot] = SPU_NONE;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        way.holds[reg] = SPU_NONE;
    SpuRegisters constants = hold_constants(self, &way);
    if (!walk(self, &way, 0, SPU_NONE))
        return false;
    take_closing(self);
    if (!settle(self, &way))
        return false;
    note_what_was_done(self);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        self->ways.lifter.holds[reg] = spu_registers_has(constants, reg) ? SPU_NONE : way.holds[reg];
    spu_lifter_end(&self->ways.lifter);
    spu_routine_tidy(routine);
    return !uses_return_address(routine);
}

static SpuRoutine *lift_from(const SpuAnalysis *analysis, const SpuPromises *promises,
                             const SpuLikelihoods *likelihoods, const SpuLoop *loop, guint32 head)
{
    g_autoptr(SpuRoutine) routine = spu_routine_new(analysis, promises);
    routine->is_loop = true;
    routine->first = loop->first;
    routine->last = loop->last;
    routine->head = head;
    routine->done = SPU_NO_ADDRESS;

    g_autoptr(GArray) exits = g_array_new(FALSE, FALSE, sizeof(WayOut));
    Lift self = {
        .program = analysis->program, .flow = analysis->flow, .loop = loop, .likelihoods = likelihoods, .exits = exits};
    self.ways.possible = SPU_ALWAYS;
    self.ways.predicates.builder = &self.ways.builder;
    spu_builder_init(&self.ways.builder, routine);
    spu_lifter_begin(&self.ways.lifter, routine);
    bool is_lifted = lift_trip(&self);
    spu_builder_clear(&self.ways.builder);
    return is_lifted ? g_steal_pointer(&routine) : NULL;
}

static bool is_entered(const SpuFlow *flow, const SpuLoop *loop, const SpuBlock *block)
{
    for (guint nth = 0; nth < block->n_predecessors; nth++)
        if (!spu_flow_loop_has_block(flow, loop, spu_flow_predecessor(flow, block, nth)))
            return true;
    return block->is_entry;
}

SpuRoutine *spu_lift_branchy(const SpuAnalysis *analysis, const SpuPromises *promises,
                             const SpuLikelihoods *likelihoods, const SpuLoop *loop)
{
    const SpuFlow *flow = analysis->flow;
    if (loop->n_instructions > MAX_STEPS)
        return NULL;
    SpuRoutine *routine = NULL;
    for (const SpuBlock *block = NULL; !routine && (block = spu_flow_loop_next_block(flow, loop, block));)
        if (is_entered(flow, loop, block))
            routine = lift_from(analysis, promises, likelihoods, loop, block->first);
    return routine;
}
