#include "sim/clock.h"

#define MAX_REMEMBERED_BYTES (4u << 20)
#define HASH_MULTIPLIER G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

static guint hash_state(gconstpointer data)
{
    const guint8 *bytes = (const guint8 *)&((const SpuClockState *)data)->key;
    guint64 hash = 0, part;
    for (gsize at = 0; at + sizeof part <= sizeof(SpuEngineKey); at += sizeof part) {
        memcpy(&part, bytes + at, sizeof part);
        hash = (hash ^ hash >> 32 ^ part) * HASH_MULTIPLIER;
    }
    return (guint)(hash >> 32);
}

static gboolean equal_states(gconstpointer a, gconstpointer b)
{
    return memcmp(&((const SpuClockState *)a)->key, &((const SpuClockState *)b)->key, sizeof(SpuEngineKey)) == 0;
}

static guint hash_transition(gconstpointer data)
{
    const SpuTransition *self = data;
    return g_direct_hash(self->from) ^ (guint)((self->serial << 20 ^ self->outcome) * HASH_MULTIPLIER >> 32);
}

static gboolean equal_transitions(gconstpointer first, gconstpointer second)
{
    const SpuTransition *a = first, *b = second;
    return a->from == b->from && a->serial == b->serial && a->outcome == b->outcome;
}

void spu_clock_init(SpuClock *self, const SpuCpu *cpu, bool timed)
{
    *self = (SpuClock){.cycle = -1, .hold = -1};
    if (!timed)
        return;
    spu_engine_init_run(&self->engine, cpu, 0);
    self->last = self->tallies = g_new0(SpuTally, SPU_LOCAL_STORE_SIZE / 4);
    self->states = g_hash_table_new_full(hash_state, equal_states, g_free, NULL);
    self->transitions = g_hash_table_new_full(hash_transition, equal_transitions, g_free, NULL);
}

void spu_clock_clear(SpuClock *self)
{
    g_clear_pointer(&self->tallies, g_free);
    g_clear_pointer(&self->states, g_hash_table_unref);
    g_clear_pointer(&self->transitions, g_hash_table_unref);
}

static void wake_engine(SpuClock *self)
{
    if (self->state)
        spu_engine_restore(&self->engine, &self->state->key, self->cycle);
    self->state = NULL;
}

void spu_clock_redirect(SpuClock *self, guint32 address)
{
    if (!self->tallies)
        return;
    wake_engine(self);
    if (self->cycle < 0)
        spu_engine_init_run(&self->engine, self->engine.cpu, address);
    else
        spu_engine_flush(&self->engine, address);
}

static void tally(SpuTally *self, guint64 cycles, guint64 times)
{
    self->executions += times;
    self->cycles += cycles * times;
    self->stalls += (MAX(cycles, 1) - 1) * times;
}

static void settle_transition(gpointer key, gpointer value, gpointer data)
{
    SpuTransition *transition = key;
    SpuClock *self = data;
    guint64 repeats = transition->repeats;
    if (!repeats)
        return;
    for (guint i = 0; i < transition->count; i++)
        tally(&self->tallies[transition->first + i], transition->costs[i], repeats);
    self->tallies[transition->first + transition->count - 1].taken += transition->taken * repeats;
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        self->breakdown[kind] += transition->breakdown[kind] * (gint64)repeats;
    transition->repeats = 0;
}

void spu_clock_settle(SpuClock *self)
{
    if (self->tallies)
        g_hash_table_foreach(self->transitions, settle_transition, self);
}

static void forget(SpuClock *self)
{
    wake_engine(self);
    spu_clock_settle(self);
    g_hash_table_remove_all(self->transitions);
    g_hash_table_remove_all(self->states);
    self->remembered_bytes = 0;
}

static gssize index_of(const SpuClock *self, const SpuTally *tally)
{
    return tally ? tally - self->tallies : -1;
}

static SpuTally *tally_at(const SpuClock *self, gssize index)
{
    return index < 0 ? NULL : &self->tallies[index];
}

SpuClockMoment spu_clock_save(const SpuClock *self)
{
    SpuClockMoment moment = {
        .cycle = self->cycle,
        .hold = self->hold,
        .sign = self->crossing.sign,
        .last = index_of(self, self->last),
        .branch = index_of(self, self->crossing.branch),
        .call = index_of(self, self->crossing.call),
        .engine = self->engine,
    };
    memcpy(moment.breakdown, self->breakdown, sizeof moment.breakdown);
    if (self->state)
        spu_engine_restore(&moment.engine, &self->state->key, self->cycle);
    return moment;
}

void spu_clock_restore(SpuClock *self, const SpuClockMoment *moment)
{
    forget(self);
    self->cycle = moment->cycle;
    self->hold = moment->hold;
    self->last = tally_at(self, moment->last);
    self->crossing = (SpuCrossing){tally_at(self, moment->branch), tally_at(self, moment->call), moment->sign};
    self->timeline = NULL;
    self->engine = moment->engine;
    memcpy(self->breakdown, moment->breakdown, sizeof self->breakdown);
}

static SpuClockState *intern_engine(SpuClock *self)
{
    SpuClockState wanted = {0};
    spu_engine_save(&self->engine, &wanted.key);
    SpuClockState *state = g_hash_table_lookup(self->states, &wanted);
    if (!state) {
        state = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(self->states, state);
        self->remembered_bytes += sizeof wanted;
    }
    return state;
}

static bool ends_taken(const SpuExecutedSteps *passage)
{
    const SpuStep *last = &passage->steps[passage->count - 1];
    return last->insn.flags & SPU_IS_BRANCH && passage->outcome != last->address + 4;
}

static SpuIssue issue_step(SpuClock *self, const SpuExecutedSteps *passage, guint index)
{
    SpuStep step = passage->steps[index];
    guint32 next = (step.address + 4) & SPU_ADDRESS_MASK;
    if (step.insn.op == SPU_OP_HBR)
        step.hint_target = passage->outcome;
    else if (index == passage->count - 1)
        next = passage->outcome;
    SpuIssue issue = spu_engine_step(&self->engine, &step, next, self->hold);
    if (self->timeline)
        spu_timeline_record(self->timeline, &step, &issue);
    return issue;
}

static gint64 miss_of(const SpuIssue *issue)
{
    return issue->cause == SPU_CYCLE_BRANCH_MISS ? issue->empty : 0;
}

static gint64 cost_of(const SpuIssue *issue)
{
    return !issue->joined + issue->empty - miss_of(issue);
}

static void time_plainly(SpuClock *self, const SpuExecutedSteps *passage)
{
    wake_engine(self);
    for (guint i = 0; i < passage->count; i++) {
        SpuIssue issue = issue_step(self, passage, i);
        spu_issue_count(&issue, self->breakdown);
        spu_clock_charge_miss(self, miss_of(&issue));
        self->last = &self->tallies[passage->steps[i].address / 4];
        tally(self->last, cost_of(&issue), 1);
    }
    self->last->taken += ends_taken(passage);
    self->cycle = self->engine.cycle;
}

static SpuTransition *learn(SpuClock *self, const SpuExecutedSteps *passage)
{
    gsize size = sizeof(SpuTransition) + passage->count;
    SpuTransition *transition = g_malloc(size);
    *transition = (SpuTransition){
        .serial = passage->serial,
        .outcome = passage->outcome,
        .from = self->state,
        .first = passage->steps[0].address / 4,
        .count = passage->count,
        .taken = ends_taken(passage),
    };
    wake_engine(self);
    for (guint i = 0; i < passage->count; i++) {
        SpuIssue issue = issue_step(self, passage, i);
        spu_issue_count(&issue, transition->breakdown);
        transition->miss += miss_of(&issue);
        transition->costs[i] = cost_of(&issue);
    }
    transition->cycles = self->engine.cycle - self->cycle;
    transition->to = intern_engine(self);
    g_hash_table_add(self->transitions, transition);
    self->remembered_bytes += size;
    return transition;
}

void spu_clock_time_slowly(SpuClock *self, const SpuExecutedSteps *passage)
{
    if (!passage->serial) {
        time_plainly(self, passage);
        return;
    }
    if (self->remembered_bytes > MAX_REMEMBERED_BYTES)
        forget(self);
    SpuClockState *state = self->state ? self->state : intern_engine(self);
    self->state = state;
    SpuTransition wanted = {.from = state, .serial = passage->serial, .outcome = passage->outcome};
    SpuTransition *transition = g_hash_table_lookup(self->transitions, &wanted);
    if (!transition)
        transition = learn(self, passage);
    state->previous = state->latest;
    state->latest = transition;
    spu_clock_repeat(self, transition);
}
