/* Changed code is proved from cut to cut. In each case the new program runs to its next cut, and the old one follows.
 * If they are in step there, the region ends. Otherwise the case waits for the other ways to that cut, and all go on
 * as one; at a loop's head, with an invariant. */
#include "proof/invariant.h"

#define MOST_SPLITS 256u     /* one within the other */
#define MOST_LOOP_SPLITS 40u /* of those, on whether a loop goes on */
#define MOST_NIBBLES 3u
#define MOST_LOOPS 2000u

typedef struct Loop {
    SpuInvariant *invariant;
    guint64 first, last; /* the orders of its instructions */
    bool is_weakened;
    struct Loop *outer;
} Loop;

typedef struct {
    SpuProver *prover;
    SpuPair start;
    SpuScope scope;
    GArray *pairs;
    Loop *loop; /* the innermost whose invariant is being tried */
    guint n_loops;
} Region;

/* How a case has come about. */
typedef struct {
    GPtrArray *arrivals; /* SpuCase: gets those that have come to a cut */
    bool is_from_head;
    guint n_splits, n_loop_splits, n_nibbles;
} Descent;

typedef struct {
    Region *region;
    const SpuCase *start;
    const Descent *descent;
    SpuWalker old, new;
    SpuTerm nibble;
    bool breaks_invariant;
} Attempt;

typedef enum { OUTCOME_FAILED, OUTCOME_DONE, OUTCOME_GO_ON, OUTCOME_OLD_ASKS, OUTCOME_NEW_ASKS } Outcome;

static void restart_old(Attempt *self)
{
    spu_walker_clear(&self->old);
    spu_walker_init(&self->old, self->region->prover, SPU_OLD, &self->start->states[SPU_OLD], self->start->solved);
    self->old.other = &self->new;
    self->region->prover->is_hasty = false;
}

static SpuTerm nibble_of(const Attempt *self, const SpuWalker *walker, const SpuWalker *other, guint least_uses)
{
    SpuTerm nibble;
    for (guint nth = 0; (nibble = spu_walker_nibble(walker, other, least_uses, nth)); nth++)
        if (spu_case_can_settle(self->region->prover, self->start, nibble))
            break;
    return nibble;
}

/* Where scalar code has become vector code, the two only look alike once the alignments are constants. So does the
 * count that a mask is made from, if no anchor has said so. */
static void find_nibble(Attempt *self, guint least_uses)
{
    bool may_split = self->descent->n_nibbles < MOST_NIBBLES;
    self->nibble = may_split ? nibble_of(self, &self->old, &self->new, least_uses) : SPU_NO_TERM;
    bool is_unguided = !spu_cut_at(self->region->prover, SPU_NEW, self->start->states[SPU_NEW].at)->anchor;
    if (may_split && !self->nibble && is_unguided && !self->descent->is_from_head)
        self->nibble = nibble_of(self, &self->new, &self->old, 1);
    self->region->prover->is_hasty = self->nibble;
}

static Outcome fail_to_follow(Attempt *self)
{
    find_nibble(self, 2);
    spu_fail_to_follow(self->region->prover, &self->old.state, &self->new.state);
    return OUTCOME_FAILED;
}

/* Whether both are at one call, and not the old one at an earlier call of that function, which has been inlined. */
static bool make_one_call(Attempt *self)
{
    SpuProver *prover = self->region->prover;
    const SpuTermState *old = &self->old.state, *new = &self->new.state;
    if (old->depth || !(spu_walker_insn(&self->new)->flags & spu_walker_insn(&self->old)->flags & SPU_IS_CALL) ||
        spu_subject_target(spu_walker_subject(&self->new), new->at) == SPU_NO_ADDRESS ||
        !spu_calls_correspond(prover, (SpuPair){{old->at, new->at}}))
        return false;
    SpuRegisters live = spu_subject_live_leaving(spu_walker_subject(&self->old), old->at);
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++) {
        SpuTerm a = old->cells[cell], b = new->cells[cell];
        if (spu_registers_has(live, cell / SPU_QUAD_WORDS) && a && b && !spu_samples_agree(prover, a, b) &&
            spu_facts_are_refuted_in(prover, spu_facts_find_samples(prover, SPU_NO_TERM),
                                     spu_term_equal(prover->terms, a, b)))
            return false;
    }
    return true;
}

static Outcome leave(Attempt *self, SpuWalkEnd end)
{
    restart_old(self);
    for (;;) {
        SpuWalkEnd own = spu_walk(&self->old);
        if (own == SPU_WALK_QUESTION)
            return OUTCOME_OLD_ASKS;
        if (own == SPU_WALK_CUT ||
            (own == SPU_WALK_BRANCH && !(end == own && make_one_call(self)) && spu_walk_into_call(&self->old)))
            continue;
        if (own != end || own == SPU_WALK_STUCK)
            return fail_to_follow(self);
        find_nibble(self, 2);
        return spu_compare_ways_out(&self->old, &self->new, end, self->region->pairs) ? OUTCOME_DONE : OUTCOME_FAILED;
    }
}

static bool has_slots(const SpuTermState *state)
{
    for (guint cell = SPU_CELL_SLOTS; cell < SPU_CELL_MEMORY; cell++)
        if (state->cells[cell])
            return true;
    return false;
}

/* Forgets what neither program needs. Returns whether the new one needs no more than the old. */
static bool prune(SpuProver *prover, SpuCase *arrival, SpuRegisters live)
{
    SpuTermState *old = &arrival->states[SPU_OLD], *new = &arrival->states[SPU_NEW];
    SpuRegisters wanted = spu_registers_union(live, spu_subject_live(&prover->versions[SPU_NEW], new->at));
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++) {
        old->cells[cell] = spu_registers_has(live, cell / SPU_QUAD_WORDS) ? old->cells[cell] : SPU_NO_TERM;
        new->cells[cell] = spu_registers_has(wanted, cell / SPU_QUAD_WORDS) ? new->cells[cell] : SPU_NO_TERM;
    }
    gint32 floor;
    spu_subject_stack_floor(&prover->versions[SPU_OLD], old->depth ? old->calls[0] : old->at, &floor);
    if (has_slots(new) && !spu_subject_reads_below_stack(&prover->versions[SPU_NEW], new->at, floor))
        spu_state_clear_slots(prover, new);
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        arrival->states[version].cells[SPU_CELL_UNSET] = spu_prover_fresh(prover, 32, G_MAXUINT64);
    return !old->depth && !has_slots(new) && spu_registers_equal(wanted, live);
}

/* Gives equal cells one term. Sets *@is_doubtful if some seem equal and were not shown to be. */
static bool tie(SpuProver *prover, SpuCase *arrival, SpuRegisters live, bool *is_doubtful)
{
    SpuTerm *old = arrival->states[SPU_OLD].cells, *new = arrival->states[SPU_NEW].cells;
    bool all_equal = spu_flags_equal(prover, old[SPU_CELL_FLAGS], new[SPU_CELL_FLAGS]);
    new[SPU_CELL_FLAGS] = all_equal ? old[SPU_CELL_FLAGS] : new[SPU_CELL_FLAGS];
    for (guint cell = 0; cell < SPU_CELL_SLOTS && !(*is_doubtful && prover->is_hasty); cell++) {
        if (!spu_registers_has(live, cell / SPU_QUAD_WORDS))
            continue;
        if (old[cell] && new[cell] && spu_words_are_equal(prover, old[cell], new[cell])) {
            bool is_simpler =
                spu_term_node(prover->terms, new[cell]).depth < spu_term_node(prover->terms, old[cell]).depth;
            old[cell] = new[cell] = is_simpler ? new[cell] : old[cell];
        } else {
            if (all_equal)
                spu_proof_log("not in step at line %u: $%u",
                              spu_prover_line(prover, SPU_NEW, arrival->states[SPU_NEW].at), cell / SPU_QUAD_WORDS);
            all_equal = false;
            *is_doubtful |= old[cell] && new[cell] && spu_samples_agree(prover, old[cell], new[cell]);
        }
    }
    return all_equal;
}

/* Whether nothing is lost by forgetting all but that the two are in step. */
static bool may_end_at(const Region *self, const SpuCase *arrival)
{
    SpuPair pair = {{arrival->states[SPU_OLD].at, arrival->states[SPU_NEW].at}}, change;
    const SpuSubject *new = &self->prover->versions[SPU_NEW];
    /* Else the new program could go round for ever while the old one stands still. */
    if (!arrival->states[SPU_OLD].steps &&
        spu_order_of(new, pair.at[SPU_NEW]) <= spu_order_of(new, self->start.at[SPU_NEW]))
        return false;
    if (self->scope != SPU_SCOPE_LOCAL)
        return spu_is_unchanged_ahead(self->prover, pair);
    g_autoptr(GArray) ignored = g_array_new(FALSE, FALSE, sizeof(SpuPair));
    return memcmp(&pair, &self->start, sizeof pair) == 0 ||
           spu_lockstep(self->prover, pair, ignored, &change) == SPU_LOCKSTEP_SAME;
}

/* Work that is done ahead must read as a function of the old loop's state, which it does not once it has been folded
 * with the values that the loop starts from. */
static void forget_first_values(SpuProver *prover, SpuCase *arrival)
{
    const SpuSubject *subject = &prover->versions[SPU_OLD];
    SpuTerm *old = arrival->states[SPU_OLD].cells, *new = arrival->states[SPU_NEW].cells;
    const SpuLoop *loop = spu_flow_loop_at(subject->flow, arrival->states[SPU_OLD].at);
    for (guint cell = 0; loop && cell < SPU_CELL_SLOTS; cell++) {
        if (old[cell] && old[cell] == new[cell] && !spu_term_is(prover->terms, old[cell], SPU_TERM_SYMBOL) &&
            cell / SPU_QUAD_WORDS != SPU_REGISTER_STACK &&
            spu_registers_has(subject->loop_writes[loop - subject->flow->loops], cell / SPU_QUAD_WORDS)) {
            old[cell] = new[cell] = spu_prover_fresh(prover, 32, spu_provenance_of_term(prover, old[cell]));
            prover->has_forgotten = true;
        }
    }
}

static bool enters_fast_path(const Attempt *self)
{
    const SpuProver *prover = self->region->prover;
    const SpuCut *from = spu_cut_at(prover, SPU_NEW, self->start->states[SPU_NEW].at);
    const SpuCut *to = spu_cut_at(prover, SPU_NEW, self->new.state.at);
    return to->anchor && !to->is_head && spu_cut_at(prover, SPU_OLD, to->before)->is_head &&
           !(from->anchor && from->before == to->before);
}

static const SpuTermState *head_of(const Loop *loop, guint version)
{
    return &loop->invariant->entry->states[version];
}

static Loop *loop_with_head(const Region *self, guint32 address)
{
    Loop *loop = self->loop;
    while (loop && head_of(loop, SPU_NEW)->at != address)
        loop = loop->outer;
    return loop;
}

static Outcome arrive(Attempt *self, const Loop *loop)
{
    Region *region = self->region;
    SpuProver *prover = region->prover;
    g_autoptr(SpuCase) arrival = spu_case_copy(self->start);
    SpuTermState *old = &arrival->states[SPU_OLD], *new = &arrival->states[SPU_NEW];
    *old = self->old.state;
    *new = self->new.state;
    bool has_surroundings = spu_compare_surroundings(prover, old, new);
    if (loop && loop == region->loop) {
        /* Memory may differ only because a guess is wrong. */
        if (!has_surroundings && prover->is_hasty)
            return OUTCOME_FAILED;
        memcpy(&old->cells[SPU_CELL_MEMORY], &new->cells[SPU_CELL_MEMORY],
               (SPU_CELL_FLAGS - SPU_CELL_MEMORY) * sizeof *new->cells);
        self->breaks_invariant = !spu_invariant_check(loop->invariant, arrival);
        return has_surroundings && !self->breaks_invariant ? OUTCOME_DONE : OUTCOME_FAILED;
    }
    if (!has_surroundings)
        return OUTCOME_FAILED;
    SpuRegisters live = old->depth ? spu_registers_range(0, SPU_N_REGISTERS - 1)
                                   : spu_subject_live(&prover->versions[SPU_OLD], old->at);
    spu_state_adopt(prover, old, new, live);
    bool is_doubtful = false, are_equal = tie(prover, arrival, live, &is_doubtful);
    if (is_doubtful && prover->is_hasty)
        return OUTCOME_FAILED;
    if (region->scope == SPU_SCOPE_FORGETFUL && enters_fast_path(self))
        forget_first_values(prover, arrival);
    if (prune(prover, arrival, live) && are_equal && !loop && may_end_at(region, arrival))
        g_array_append_vals(region->pairs, &(SpuPair){{old->at, new->at}}, 1);
    else
        g_ptr_array_add(self->descent->arrivals, g_steal_pointer(&arrival));
    return OUTCOME_DONE;
}

static Outcome come_to_cut(Attempt *self)
{
    Region *region = self->region;
    const SpuCut *cut = spu_cut_at(region->prover, SPU_NEW, self->new.state.at);
    const Loop *loop = loop_with_head(region, self->new.state.at);
    SpuMeeting meeting = {.address = cut->anchor || region->scope != SPU_SCOPE_NAMELESS ? cut->before : SPU_NO_ADDRESS,
                          .trips_in_pass = self->descent->is_from_head ? region->loop->invariant->trips : 0};
    bool is_within =
        region->loop && spu_order_of(&region->prover->versions[SPU_NEW], self->new.state.at) <= region->loop->last;
    meeting.outer_head = is_within && cut->is_head ? head_of(region->loop, SPU_OLD)->at : SPU_NO_ADDRESS;
    if (loop) {
        meeting.place = head_of(loop, SPU_OLD);
        meeting.least_steps = meeting.place->steps + 1;
        meeting.trips = loop == region->loop ? meeting.trips_in_pass : 0;
    }
    bool is_optional = !cut->is_head && !cut->anchor;
    /* A pass of several trips goes as a whole, or it would not be known how many of them are left. */
    if (is_optional && meeting.trips_in_pass > 1 && is_within)
        return OUTCOME_GO_ON;
    restart_old(self);
    SpuWalkEnd end = spu_meet(&self->old, &meeting);
    if (end == SPU_WALK_QUESTION)
        return OUTCOME_OLD_ASKS;
    if (end != SPU_WALK_CUT)
        return is_optional ? OUTCOME_GO_ON : fail_to_follow(self);
    find_nibble(self, 2);
    Outcome outcome = arrive(self, loop);
    return outcome == OUTCOME_FAILED && is_optional && !self->nibble ? OUTCOME_GO_ON : outcome;
}

static Outcome follow(Attempt *self)
{
    for (;;) {
        SpuWalkEnd end = spu_walk(&self->new);
        Outcome outcome = end == SPU_WALK_QUESTION ? OUTCOME_NEW_ASKS
                          : end == SPU_WALK_CUT    ? come_to_cut(self)
                                                   : leave(self, end);
        if (outcome != OUTCOME_GO_ON)
            return outcome;
    }
}

static bool prove_case(Region *self, const SpuCase *start, const Descent *descent);

static bool prove_given(Region *self, const SpuCase *start, SpuTerm condition, const Descent *descent)
{
    g_autoptr(SpuCase) part = spu_case_given(self->prover, start, condition);
    return !part || prove_case(self, part, descent);
}

static bool prove_each_value(Region *self, const SpuCase *start, SpuTerm nibble, Descent descent)
{
    SpuTerms *terms = self->prover->terms;
    descent.n_nibbles++;
    for (guint value = 0; value < SPU_QUAD_BYTES; value++) {
        spu_prover_assume(self->prover, NULL);
        if (!prove_given(self, start, spu_term_equal(terms, nibble, spu_term_like(terms, nibble, value)), &descent))
            return false;
    }
    return true;
}

static bool prove_both_answers(Region *self, const SpuCase *start, SpuTerm question, Descent descent)
{
    spu_prover_assume(self->prover, NULL);
    SpuTerm denial = spu_term_not(self->prover->terms, question);
    descent.n_splits++;
    return prove_given(self, start, question, &descent) && prove_given(self, start, denial, &descent);
}

static bool prove_case(Region *self, const SpuCase *start, const Descent *descent)
{
    SpuProver *prover = self->prover;
    g_autofree Attempt *attempt = g_new0(Attempt, 1);
    *attempt = (Attempt){.region = self, .start = start, .descent = descent};
    spu_prover_assume(prover, start->facts);
    prover->is_hasty = false;
    spu_walker_init(&attempt->new, prover, SPU_NEW, &start->states[SPU_NEW], start->solved);
    Outcome outcome = follow(attempt);
    const SpuWalker *asker = outcome == OUTCOME_OLD_ASKS ? &attempt->old : &attempt->new;
    Descent next = *descent;
    if (outcome == OUTCOME_OLD_ASKS) {
        find_nibble(attempt, 1);
        attempt->nibble = spu_walker_awaits_alignment(&attempt->old, asker->question) ? attempt->nibble : SPU_NO_TERM;
        next.n_loop_splits += asker->may_leave_loop;
    }
    if (outcome >= OUTCOME_OLD_ASKS && (next.n_splits > MOST_SPLITS || next.n_loop_splits > MOST_LOOP_SPLITS)) {
        outcome = OUTCOME_FAILED;
        spu_fail_to_follow(prover, attempt->old.prover ? &attempt->old.state : &start->states[SPU_OLD],
                           &attempt->new.state);
    }
    spu_walker_clear(&attempt->old);
    spu_walker_clear(&attempt->new);
    if (outcome == OUTCOME_DONE || (outcome == OUTCOME_FAILED && spu_facts_are_contradictory(prover)))
        return true;
    if (spu_prover_must_stop(prover))
        return false;
    if (attempt->nibble && outcome != OUTCOME_NEW_ASKS)
        return prove_each_value(self, start, attempt->nibble, *descent);
    if (outcome != OUTCOME_FAILED)
        return prove_both_answers(self, start, asker->question, next);
    if (attempt->breaks_invariant)
        self->loop->is_weakened = true;
    return false;
}

/* Once for each value of the low bits of the registers in @split, which an anchor asks for. */
static bool prove_split(Region *self, const SpuCase *start, SpuRegisters split, const Descent *descent)
{
    guint reg = 0;
    while (reg < SPU_N_REGISTERS &&
           !(spu_registers_has(split, reg) && start->states[SPU_NEW].cells[spu_cell_of(reg, 0)]))
        reg++;
    if (reg == SPU_N_REGISTERS)
        return prove_case(self, start, descent);
    spu_registers_remove(&split, reg);
    SpuTerms *terms = self->prover->terms;
    for (guint value = 0; value < SPU_QUAD_BYTES; value++) {
        spu_prover_assume(self->prover, NULL);
        SpuTerm nibble = spu_term_extract(terms, start->states[SPU_NEW].cells[spu_cell_of(reg, 0)], 0, 4);
        g_autoptr(SpuCase) part =
            spu_case_given(self->prover, start, spu_term_equal(terms, nibble, spu_term_like(terms, nibble, value)));
        if (part && !prove_split(self, part, split, descent))
            return false;
    }
    return true;
}

static bool explore(Region *self, const SpuCase *start, bool is_from_head, GPtrArray *arrivals)
{
    const SpuAnchor *anchor = spu_cut_at(self->prover, SPU_NEW, start->states[SPU_NEW].at)->anchor;
    spu_proof_log("from line %u, with the old code at line %u",
                  spu_prover_line(self->prover, SPU_NEW, start->states[SPU_NEW].at),
                  spu_prover_line(self->prover, SPU_OLD, start->states[SPU_OLD].at));
    return prove_split(self, start, anchor ? anchor->split : (SpuRegisters){{0, 0}},
                       &(Descent){.arrivals = arrivals, .is_from_head = is_from_head});
}

static GPtrArray *cases_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)spu_case_free);
}

static guint64 order_of(const Region *self, const SpuCase *arrival)
{
    return spu_order_of(&self->prover->versions[SPU_NEW], arrival->states[SPU_NEW].at);
}

/* Those at the first place within the loop. Its head comes before all else, since a failure there is cheapest now. */
static GPtrArray *take_next(const Region *self, GPtrArray *arrivals)
{
    const SpuCase *first = NULL;
    for (guint i = 0; i < arrivals->len; i++) {
        guint64 order = order_of(self, arrivals->pdata[i]);
        const Loop *headed = loop_with_head(self, ((const SpuCase *)arrivals->pdata[i])->states[SPU_NEW].at);
        bool is_inside = !self->loop ||
                         (order >= self->loop->first && order <= self->loop->last && (!headed || headed == self->loop));
        if (is_inside && (!first || order < order_of(self, first)))
            first = arrivals->pdata[i];
    }
    GPtrArray *group = cases_new();
    for (guint i = 0; first && i < arrivals->len;) {
        const SpuCase *arrival = arrivals->pdata[i];
        if (order_of(self, arrival) == order_of(self, first) &&
            spu_states_are_at_one_place(&arrival->states[SPU_OLD], &first->states[SPU_OLD]))
            g_ptr_array_add(group, g_ptr_array_steal_index(arrivals, i));
        else
            i++;
    }
    return group;
}

static bool close_loop(Region *self, const GPtrArray *group)
{
    self->prover->is_hasty = false;
    for (guint i = 0; i < group->len; i++) {
        if (!spu_invariant_check(self->loop->invariant, group->pdata[i]) &&
            !spu_facts_are_contradictory(self->prover)) {
            self->loop->is_weakened = true;
            return false;
        }
    }
    return true;
}

static bool prove_loop(Region *self, const SpuCase *entry, GPtrArray *exits);

static bool drain(Region *self, GPtrArray *arrivals)
{
    while (!spu_prover_must_stop(self->prover)) {
        g_autoptr(GPtrArray) group = take_next(self, arrivals);
        if (!group->len)
            return true;
        guint32 address = ((const SpuCase *)group->pdata[0])->states[SPU_NEW].at;
        bool goes_on;
        if (loop_with_head(self, address)) {
            goes_on = close_loop(self, group);
        } else {
            g_autoptr(SpuCase) joined = spu_cases_join(self->prover, group);
            goes_on = spu_cut_at(self->prover, SPU_NEW, address)->is_head ? prove_loop(self, joined, arrivals)
                                                                          : explore(self, joined, false, arrivals);
        }
        if (!goes_on)
            return false;
    }
    return false;
}

static bool prove_loop(Region *self, const SpuCase *entry, GPtrArray *exits)
{
    SpuProver *prover = self->prover;
    if (++self->n_loops > MOST_LOOPS)
        return spu_fail_to_follow(prover, &entry->states[SPU_OLD], &entry->states[SPU_NEW]);
    g_autoptr(SpuInvariant) invariant = spu_invariant_new(prover, entry);
    const SpuCut *cut = spu_cut_at(prover, SPU_NEW, entry->states[SPU_NEW].at);
    Loop loop = {invariant, order_of(self, entry), spu_order_of(&prover->versions[SPU_NEW], cut->last),
                 .outer = self->loop};
    guint n_pairs = self->pairs->len;
    self->loop = &loop;
    bool is_proved = false;
    while (!spu_prover_must_stop(prover)) {
        g_autoptr(GPtrArray) arrivals = cases_new();
        if ((is_proved = explore(self, invariant->start, true, arrivals) && drain(self, arrivals)))
            g_ptr_array_extend_and_steal(exits, g_steal_pointer(&arrivals));
        if (!loop.is_weakened)
            break;
        loop.is_weakened = false;
        g_array_set_size(self->pairs, n_pairs);
        spu_invariant_weaken(invariant);
    }
    self->loop = loop.outer;
    return is_proved;
}

bool spu_prove_region(SpuProver *prover, SpuPair pair, SpuScope scope, GArray *pairs)
{
    if (!spu_program_is_code(prover->versions[SPU_OLD].program, pair.at[SPU_OLD]))
        return spu_places_pair_data(prover, pair, pairs);
    Region self = {.prover = prover, .start = pair, .scope = scope, .pairs = pairs};
    spu_proof_log("a region in scope %u", scope);
    g_autoptr(SpuCase) start = spu_case_new(prover, pair);
    g_autoptr(GPtrArray) arrivals = cases_new();
    if (spu_cut_at(prover, SPU_NEW, pair.at[SPU_NEW])->is_head &&
        spu_cut_at(prover, SPU_OLD, pair.at[SPU_OLD])->is_head)
        g_ptr_array_add(arrivals, g_steal_pointer(&start));
    else if (!explore(&self, start, false, arrivals))
        return false;
    return drain(&self, arrivals);
}
