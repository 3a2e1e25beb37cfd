/* The new program has come to a cut. How many of its trips the old one has to make to be level with it is a guess,
 * made from samples: whatever is chosen, the states are then compared properly. */
#include "proof/case.h"

#define SPARE_TRIPS 32u
#define PASSES_IN_FLIGHT 12u /* that a pipeline may drain */
#define MOST_GUESSED_CUTS 8u
#define STORES_WEIGHT 10000u

typedef struct {
    SpuWalker *old;
    const SpuTermState *new;
    const SpuMeeting *meeting;
    const SpuCut *cut;
    guint32 goal;
    GArray *visits; /* SpuTermState */
    guint n_guessed, n_stores;
} Search;

static guint count_stores(const Search *self, const SpuTermState *state)
{
    return spu_memory_count_stores(self->old->prover->terms, state->cells[SPU_CELL_MEMORY]);
}

static bool is_head(const Search *self, guint32 address)
{
    return spu_cut_at(self->old->prover, SPU_OLD, address)->is_head;
}

/* Registers that the loop leaves alone say nothing of its trips, and the new code may have borrowed them. */
static SpuRegisters telling_registers(const Search *self, guint32 address)
{
    const SpuSubject *version = spu_walker_subject(self->old);
    const SpuLoop *loop = is_head(self, address) ? spu_flow_loop_at(version->flow, address) : NULL;
    SpuRegisters live = spu_subject_live(version, address);
    return loop ? spu_registers_without(live,
                                        spu_registers_without(live, version->loop_writes[loop - version->flow->loops]))
                : live;
}

/* In the two plainest samples, or with @example in that one. */
static guint count_differences(const Search *self, const SpuTermState *old, guint example)
{
    SpuProver *prover = self->old->prover;
    SpuRegisters registers = telling_registers(self, old->at);
    guint count = STORES_WEIGHT * (count_stores(self, old) != self->n_stores) +
                  STORES_WEIGHT * (old->cells[SPU_CELL_TRACE] != self->new->cells[SPU_CELL_TRACE]);
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++) {
        SpuTerm a = old->cells[cell], b = self->new->cells[cell];
        count += spu_registers_has(registers, cell / SPU_QUAD_WORDS) &&
                 (!a || !b ||
                  !(example ? spu_sample(prover, example, a) == spu_sample(prover, example, b)
                            : spu_samples_agree(prover, a, b)));
    }
    return count;
}

static bool is_at_goal(Search *self)
{
    const SpuTermState *state = &self->old->state;
    if (state->steps < self->meeting->least_steps)
        return false;
    if (self->meeting->place)
        return spu_states_are_at_one_place(state, self->meeting->place);
    if (self->goal == SPU_NO_ADDRESS && is_head(self, state->at) && state->at != self->meeting->outer_head)
        self->goal = state->at;
    if (self->goal != SPU_NO_ADDRESS)
        return state->at == self->goal;
    self->n_guessed += !self->cut->is_head;
    return !self->cut->is_head && !state->depth &&
           spu_same_instruction(self->old->prover, (SpuPair){{state->at, self->new->at}});
}

static bool is_guessing(const Search *self)
{
    return !self->meeting->place && self->meeting->address == SPU_NO_ADDRESS && !self->cut->is_head;
}

/* Whether the old program is to stay where it is. */
static bool visit(Search *self)
{
    const SpuMeeting *meeting = self->meeting;
    const SpuTermState *state = &self->old->state;
    if (meeting->trips) {
        g_array_set_size(self->visits, self->visits->len + 1);
        return self->visits->len == meeting->trips;
    }
    guint differences = count_differences(self, state, 0);
    bool enters_kernel = !meeting->place && self->cut->anchor && self->cut->anchor->trips && !meeting->trips_in_pass;
    if (!differences || (enters_kernel && differences < STORES_WEIGHT) ||
        (!is_guessing(self) && !is_head(self, state->at)))
        return true;
    g_array_append_vals(self->visits, state, 1);
    return false;
}

static bool has_gone_too_far(const Search *self)
{
    const SpuTermState *state = &self->old->state;
    const SpuFlow *flow = spu_walker_subject(self->old)->flow;
    const SpuLoop *loop = spu_flow_loop_at(flow, self->goal);
    const SpuBlock *block = spu_flow_block_at(flow, state->at);
    bool is_outside = !block || (loop && !spu_flow_loop_has_block(flow, loop, block));
    if (self->meeting->place && self->meeting->trips)
        return is_outside && state->depth == self->meeting->place->depth && is_head(self, self->goal) &&
               self->meeting->trips > 1;
    if (self->n_guessed > MOST_GUESSED_CUTS)
        return true;
    if (!self->visits->len || !is_head(self, self->goal))
        return false;
    guint depth = g_array_index(self->visits, SpuTermState, 0).depth;
    bool has_left = state->depth < depth || (state->depth == depth && is_outside);
    /* Stores at an unknown alignment may turn out to be one. */
    bool has_stored_more = state->cells[SPU_CELL_TRACE] == self->new->cells[SPU_CELL_TRACE] &&
                           count_stores(self, state) > self->n_stores &&
                           !spu_walker_nibble(self->old, self->old->other, 1, 0);
    return has_left || has_stored_more ||
           self->visits->len > SPARE_TRIPS + PASSES_IN_FLIGHT * self->meeting->trips_in_pass;
}

static bool needs_answer(const Search *self)
{
    if (is_guessing(self))
        return false;
    return self->meeting->trips || !self->visits->len || spu_walker_awaits_alignment(self->old, self->old->question) ||
           count_stores(self, &self->old->state) < self->n_stores ||
           (self->meeting->trips_in_pass && !self->old->may_leave_loop);
}

/* After a loop the new code may have worked its state out from the test that ended it, which samples know nothing of.
 * On the way into one it is ahead in all but its stores. */
static SpuWalkEnd choose_visit(Search *self)
{
    if (self->meeting->trips || !self->visits->len || (is_guessing(self) && !self->meeting->trips_in_pass))
        return SPU_WALK_STUCK;
    bool goes_by_stores = self->cut->is_head && !self->meeting->trips_in_pass;
    guint examples =
        !goes_by_stores && self->visits->len > 1 ? spu_facts_find_samples(self->old->prover, SPU_NO_TERM) : 0;
    guint example = examples ? (guint)__builtin_ctz(examples) : 0;
    guint best = 0, least = G_MAXUINT;
    for (guint i = 0; i < self->visits->len; i++) {
        guint differences = count_differences(self, &g_array_index(self->visits, SpuTermState, i), example);
        differences /= goes_by_stores ? STORES_WEIGHT : 1;
        best = differences < least ? i : best;
        least = MIN(least, differences);
    }
    self->old->state = g_array_index(self->visits, SpuTermState, best);
    return least && is_guessing(self) ? SPU_WALK_STUCK : SPU_WALK_CUT;
}

SpuWalkEnd spu_meet(SpuWalker *old, const SpuMeeting *meeting)
{
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(SpuTermState));
    const SpuTermState *new = &old->other->state;
    Search self = {old,
                   new,
                   meeting,
                   spu_cut_at(old->prover, SPU_NEW, new->at),
                   meeting->place ? meeting->place->at : meeting->address,
                   visits,
                   .n_guessed = 0};
    self.n_stores = count_stores(&self, new);
    for (;;) {
        if (is_at_goal(&self) && visit(&self))
            return SPU_WALK_CUT;
        SpuWalkEnd end = has_gone_too_far(&self) ? SPU_WALK_STUCK : spu_walk(old);
        if (end == SPU_WALK_QUESTION && needs_answer(&self))
            return end;
        if (end != SPU_WALK_CUT && !(end == SPU_WALK_BRANCH && spu_walk_into_call(old)))
            return choose_visit(&self);
    }
}
