/* Control flow on terms. A branch is decided by the facts; or its arms are short and plain, and are merged where they
 * meet; or it is a question for the caller, who tries both answers. */
#include "proof/walk.h"

#include "analysis/pinned.h"
#include "semantics/facts.h"

#define MOST_STEPS 400000u
#define MOST_MERGED_STEPS 400u
#define MOST_ARMS 32u
#define LINK_SLOT_OFFSET 16
#define LEAST_FRAME_BYTES 32

void spu_walker_init(SpuWalker *self, SpuProver *prover, guint version, const SpuTermState *state, GHashTable *solved)
{
    *self = (SpuWalker){.prover = prover, .version = version, .state = *state, .solved = solved};
    self->nibbles = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    self->accesses = g_array_new(FALSE, FALSE, sizeof(SpuTermAccess));
}

void spu_walker_clear(SpuWalker *self)
{
    g_clear_pointer(&self->nibbles, g_array_unref);
    g_clear_pointer(&self->accesses, g_array_unref);
    g_clear_pointer(&self->guessed, g_array_unref);
}

static void go_to(SpuWalker *self, guint32 address)
{
    self->state.at = spu_subject_skip_idle(spu_walker_subject(self), address);
    self->state.steps++;
}

static void go_on(SpuWalker *self)
{
    go_to(self, spu_subject_after(spu_walker_subject(self), self->state.at));
}

static guint count_uses(const SpuWalker *self, SpuTerm nibble)
{
    guint count = 0;
    for (guint i = 0; self && i < self->nibbles->len; i++)
        count += spu_term_without_offset(self->prover->terms, spu_term_at(self->nibbles, i)) == nibble;
    return count;
}

SpuTerm spu_walker_nibble(const SpuWalker *self, const SpuWalker *other, guint least, guint nth)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->nibbles->len; i++) {
        SpuTerm nibble = spu_term_without_offset(self->prover->terms, spu_term_at(self->nibbles, i));
        guint count = g_hash_table_add(seen, spu_term_key(nibble)) ? count_uses(self, nibble) : 0;
        if (count >= least && count > count_uses(other, nibble) && nth-- == 0)
            return nibble;
    }
    return SPU_NO_TERM;
}

SpuTerm spu_walker_target(SpuWalker *self)
{
    const SpuInsn *insn = spu_walker_insn(self);
    SpuTerm target = spu_term_constant(self->prover->terms, 32, 0);
    if (!(insn->flags & SPU_IS_INDIRECT))
        target = spu_place_of_operand(self->prover, self->version, self->state.at);
    else if (insn->reads[0] != SPU_NO_REGISTER)
        target = spu_state_read(self->prover, &self->state, spu_cell_of(insn->ra, 0));
    return spu_term_extract(self->prover->terms, target, 2, SPU_ADDRESS_BITS - 2);
}

static void set_link(SpuWalker *self, SpuTerm link)
{
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        self->state.cells[spu_cell_of(spu_walker_insn(self)->rt, word)] =
            word ? spu_term_constant(self->prover->terms, 32, 0) : link;
}

bool spu_walk_into_call(SpuWalker *self)
{
    const SpuSubject *version = spu_walker_subject(self);
    SpuTermState *state = &self->state;
    const SpuInsn *insn = spu_walker_insn(self);
    guint32 callee = (insn->flags & (SPU_IS_CALL | SPU_IS_INDIRECT)) == SPU_IS_CALL
                         ? spu_subject_target(version, state->at)
                         : SPU_NO_ADDRESS;
    if (!spu_program_is_code(version->program, callee) || state->depth == SPU_MOST_OPEN_CALLS)
        return false;
    const SpuStackUse *use = spu_subject_stack(version, callee);
    if (!self->is_searching && (use->lets_escape || use->is_dynamic || use->is_irregular))
        return false;
    gint32 floor;
    if (!state->depth) {
        /* The slot is in the caller's own frame only if it has made one. */
        bool has_frame = state->cells[SPU_CELL_FLOOR] && spu_subject_stack_floor(version, state->at, &floor) &&
                         !floor && spu_subject_stack(version, state->at)->deepest <= -LEAST_FRAME_BYTES;
        SpuTerm stack = spu_state_read(self->prover, state, spu_cell_of(SPU_REGISTER_STACK, 0));
        state->cells[SPU_CELL_LINK_SLOT] =
            has_frame ? spu_term_scale(self->prover->terms, stack, 1, LINK_SLOT_OFFSET) : 0;
    }
    set_link(self, spu_place_of_link(self->prover, self->version, state->at));
    state->calls[state->depth++] = state->at;
    go_to(self, callee);
    return true;
}

static SpuWalkEnd jump_in_callee(SpuWalker *self, const SpuInsn *insn)
{
    SpuTermState *state = &self->state;
    guint32 call = state->calls[state->depth - 1];
    if (insn->flags & SPU_IS_CALL || insn->reads[0] == SPU_NO_REGISTER || !(insn->flags & SPU_IS_INDIRECT) ||
        spu_interrupt_effect(insn) != SPU_INTERRUPTS_KEPT)
        return SPU_WALK_BRANCH;
    SpuTerm link = spu_place_of_link(self->prover, self->version, call);
    if (state->cells[spu_cell_of(insn->ra, 0)] != link && !(self->is_searching && spu_is_return(insn)))
        return SPU_WALK_STUCK;
    if (!--state->depth) {
        spu_state_clear_slots(self->prover, state);
        state->cells[SPU_CELL_LINK_SLOT] = SPU_NO_TERM;
    }
    go_to(self, spu_subject_after(spu_walker_subject(self), call));
    return SPU_WALK_ON;
}

/* Where the branch at the walker's address goes, if it is a plain one to code in the file. */
static guint32 plain_target(const SpuWalker *self)
{
    const SpuSubject *version = spu_walker_subject(self);
    if (spu_walker_insn(self)->flags & (SPU_IS_CALL | SPU_IS_INDIRECT))
        return SPU_NO_ADDRESS;
    return spu_subject_target(version, self->state.at);
}

static SpuWalkEnd take_branch(SpuWalker *self, const SpuInsn *insn)
{
    SpuProver *prover = self->prover;
    guint32 target = plain_target(self);
    if (target != SPU_NO_ADDRESS) {
        go_to(self, target);
        return SPU_WALK_ON;
    }
    if (insn->flags & SPU_IS_CALL && !spu_is_call(spu_walker_subject(self)->program, self->state.at)) {
        SpuTerm linked = spu_place_of_link(prover, self->version, self->state.at);
        set_link(self, spu_term_add(prover->terms, linked, prover->load_offset));
        go_on(self);
        return SPU_WALK_ON;
    }
    return self->state.depth ? jump_in_callee(self, insn) : SPU_WALK_BRANCH;
}

static SpuTerm test_of(SpuWalker *self, const SpuInsn *insn)
{
    SpuBranchTest test;
    if (!spu_branch_test(insn, &test))
        return spu_term_constant(self->prover->terms, 1, 1);
    SpuOperandTerms operands = spu_walker_operands(self);
    return spu_meaning_of_test(self->prover->terms, insn, &operands);
}

typedef struct {
    SpuTermState state;
    SpuTerm guard;
    guint64 order; /* the last of all, once it has gone back to a loop's head */
} Arm;

static void add_arm(SpuWalker *self, GArray *arms, SpuTerm guard, guint32 from)
{
    SpuProver *prover = self->prover;
    guint64 order = spu_order_of(spu_walker_subject(self), self->state.at);
    order = order > spu_order_of(spu_walker_subject(self), from) ? order : G_MAXUINT64;
    for (guint i = 0; i < arms->len; i++) {
        Arm *arm = &g_array_index(arms, Arm, i);
        if (arm->state.at != self->state.at)
            continue;
        for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++)
            if (arm->state.cells[cell] != self->state.cells[cell])
                arm->state.cells[cell] =
                    spu_term_select(prover->terms, guard, spu_state_read(prover, &self->state, cell),
                                    spu_state_read(prover, &arm->state, cell));
        arm->state.steps = MIN(arm->state.steps, self->state.steps);
        arm->guard = spu_term_or(prover->terms, arm->guard, guard);
        return;
    }
    g_array_append_vals(arms, &(Arm){self->state, guard, order}, 1);
}

static bool fork_arm(SpuWalker *self, GArray *arms, SpuTerm guard, SpuTerm test)
{
    SpuTerms *terms = self->prover->terms;
    guint32 branch = self->state.at, target = plain_target(self), value;
    bool is_known = spu_term_is_constant(terms, test, &value);
    if (!is_known || value) {
        if (target == SPU_NO_ADDRESS)
            return false;
        go_to(self, target);
        add_arm(self, arms, spu_term_and(terms, guard, test), branch);
    }
    if (!is_known || !value) {
        self->state.at = branch;
        go_on(self);
        add_arm(self, arms, spu_term_and(terms, guard, spu_term_not(terms, test)), branch);
    }
    return arms->len <= MOST_ARMS;
}

/* A loop's head, or a place that an anchor names, must be reached by one way at a time. */
static bool is_landmark(const SpuWalker *self, guint32 address)
{
    const SpuCut *cut = spu_cut_at(self->prover, self->version, address);
    return cut->is_head || cut->anchor ||
           (self->other && spu_cut_at(self->prover, SPU_NEW, self->other->state.at)->before == address);
}

static bool advance_arm(SpuWalker *self, GArray *arms)
{
    const SpuSubject *version = spu_walker_subject(self);
    guint first = 0;
    for (guint i = 1; i < arms->len; i++)
        if (g_array_index(arms, Arm, i).order < g_array_index(arms, Arm, first).order)
            first = i;
    SpuTerm guard = g_array_index(arms, Arm, first).guard;
    self->state = g_array_index(arms, Arm, first).state;
    g_array_remove_index_fast(arms, first);
    const SpuInsn *insn = spu_walker_insn(self);
    if (!spu_program_is_code(version->program, self->state.at) || is_landmark(self, self->state.at) ||
        spu_is_pinned(version->analysis, self->state.at) || insn->write == SPU_REGISTER_STACK)
        return false;
    if (insn->flags & SPU_IS_BRANCH)
        return fork_arm(self, arms, guard, test_of(self, insn));
    SpuTermState before = self->state;
    self->guard = guard;
    bool has_run = (spu_is_computation(insn) || insn->flags & (SPU_IS_LOAD | SPU_IS_STORE)) &&
                   spu_walker_execute(self) == SPU_WALK_ON;
    self->guard = SPU_NO_TERM;
    if (!has_run || memcmp(&before.cells[SPU_CELL_TRACE], &self->state.cells[SPU_CELL_TRACE],
                           (SPU_N_CELLS - SPU_CELL_TRACE) * sizeof *before.cells) != 0)
        return false;
    /* The arms share one memory, in which each store has its arm's condition. */
    for (guint i = 0; i < arms->len; i++)
        g_array_index(arms, Arm, i).state.cells[SPU_CELL_MEMORY] = self->state.cells[SPU_CELL_MEMORY];
    go_on(self);
    add_arm(self, arms, guard, before.at);
    return true;
}

/* Stores to several places are clearer case by case. */
static bool store_to_one_place(const GArray *accesses, guint first)
{
    SpuTerm place = SPU_NO_TERM;
    for (guint i = first; i < accesses->len; i++) {
        const SpuTermAccess *access = &g_array_index(accesses, SpuTermAccess, i);
        if (access->is_store && place && place != access->address)
            return false;
        place = access->is_store ? access->address : place;
    }
    return true;
}

static bool merge_arms(SpuWalker *self, SpuTerm test)
{
    const SpuTermState start = self->state;
    guint n_nibbles = self->nibbles->len, n_accesses = self->accesses->len;
    g_autoptr(GArray) arms = g_array_new(FALSE, FALSE, sizeof(Arm));
    bool goes_on = fork_arm(self, arms, spu_term_constant(self->prover->terms, 1, 1), test);
    for (guint steps = 0; goes_on && arms->len > 1; steps++)
        goes_on =
            steps < MOST_MERGED_STEPS && advance_arm(self, arms) && store_to_one_place(self->accesses, n_accesses);
    /* The new code's ways to a loop stand for different numbers of the old one's trips. */
    if (goes_on && self->version == SPU_NEW && !self->is_searching) {
        const SpuCut *cut = spu_cut_at(self->prover, SPU_NEW, g_array_index(arms, Arm, 0).state.at);
        goes_on = (!cut->anchor && !cut->is_head) || g_array_index(arms, Arm, 0).order == G_MAXUINT64;
    }
    self->state = goes_on ? g_array_index(arms, Arm, 0).state : start;
    if (!goes_on) {
        g_array_set_size(self->nibbles, n_nibbles);
        g_array_set_size(self->accesses, n_accesses);
    }
    return goes_on;
}

static bool stays_in(const SpuFlow *flow, const SpuLoop *loop, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(flow, address);
    return loop && block && spu_flow_loop_has_block(flow, loop, block);
}

bool spu_walker_awaits_alignment(SpuWalker *self, SpuTerm test)
{
    return self->other && !self->is_searching && spu_walker_nibble(self, self->other, 1, 0) &&
           spu_term_picks(self->prover->terms, test);
}

/* The new program's tests are mostly guards, which may go either way. One that cannot is only a needless case. */
static bool is_certain(const SpuWalker *self, SpuTerm condition)
{
    if (self->version == SPU_OLD || self->is_searching)
        return spu_facts_suggest(self->prover, condition);
    return spu_facts_allow_range(self->prover, spu_term_not(self->prover->terms, condition)) == SPU_SOLVER_IMPOSSIBLE;
}

static SpuWalkEnd branch(SpuWalker *self, const SpuInsn *insn)
{
    SpuProver *prover = self->prover;
    SpuTerm test = test_of(self, insn), denial = spu_term_not(prover->terms, test);
    guint32 is_taken;
    if (!spu_term_is_constant(prover->terms, test, &is_taken)) {
        const SpuFlow *flow = spu_walker_subject(self)->flow;
        const SpuLoop *loop = spu_flow_loop_at(flow, self->state.at);
        bool stays_taken = stays_in(flow, loop, plain_target(self)),
             stays_past = stays_in(flow, loop, self->state.at + 4);
        bool asks = !self->guessed && !spu_walker_awaits_alignment(self, test);
        is_taken = stays_taken == stays_past ? self->guesses_taken : stays_taken;
        self->may_leave_loop = stays_taken != stays_past;
        if (asks && is_certain(self, is_taken ? test : denial)) {
            /* It is as expected. */
        } else if (asks && is_certain(self, is_taken ? denial : test)) {
            is_taken = !is_taken;
        } else if (!self->may_leave_loop && merge_arms(self, test)) {
            return SPU_WALK_ON;
        } else {
            self->question = is_taken ? test : denial;
            if (!self->guessed)
                return SPU_WALK_QUESTION;
            g_array_append_val(self->guessed, self->question);
        }
    }
    if (is_taken)
        return take_branch(self, insn);
    go_on(self);
    return SPU_WALK_ON;
}

static SpuWalkEnd step(SpuWalker *self)
{
    const SpuSubject *version = spu_walker_subject(self);
    const SpuInsn *insn = spu_walker_insn(self);
    if (!spu_program_is_code(version->program, self->state.at) ||
        (spu_is_pinned(version->analysis, self->state.at) && !self->is_searching))
        return SPU_WALK_END;
    if (insn->flags & SPU_IS_STOP)
        return SPU_WALK_STOP;
    if (insn->flags & SPU_IS_BRANCH)
        return branch(self, insn);
    self->may_leave_loop = false;
    SpuWalkEnd end = spu_walker_execute(self);
    if (end == SPU_WALK_ON)
        go_on(self);
    return end;
}

SpuWalkEnd spu_walk(SpuWalker *self)
{
    do {
        if (self->state.steps > MOST_STEPS || (self->state.steps % 64 == 0 && spu_prover_must_stop(self->prover)))
            return SPU_WALK_STUCK;
        SpuWalkEnd end = step(self);
        if (end != SPU_WALK_ON)
            return end;
    } while (!spu_cut_at(self->prover, self->version, self->state.at)->is_cut);
    return SPU_WALK_CUT;
}
