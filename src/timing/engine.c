#include "timing/engine.h"

#define LONG_AGO 1000                  /* cycles; too early to delay anything */
#define FLUSH_CYCLES 4                 /* from a flushing instruction to the fetch that follows */
#define FETCH_CYCLES 14                /* from a fetch to the issue of what it brings */
#define READ_AHEAD 6                   /* cycles by which the buffers are read ahead of issue */
#define BLOCK_BYTES 128                /* of one fetch */
#define HALF_LINE_BYTES 64             /* blocks start on such a boundary */
#define CHANNEL_WINDOW 5               /* a channel group used again within this many cycles is retried */
#define OLDEST_SLOT (FETCH_CYCLES + 2) /* a fetch older than this has arrived */

enum { KEY_STARTING = 1, KEY_HINTED = 2, KEY_UPPER_HALF = 4, KEY_HAS_LATER_SLOT = 8 };

const char *spu_cycle_kind_key(SpuCycleKind kind)
{
    static const char *const keys[SPU_N_CYCLE_KINDS] = {
        "dual", "single", "dependency", "double_precision", "fp_conflict", "branch_miss", "hint", "fetch", "channel",
    };
    return keys[kind];
}

static void restart(SpuEngine *self, guint32 address, gint64 request, bool hinted)
{
    self->block_start = address & ~(HALF_LINE_BYTES - 1u);
    self->upper_half = address & HALF_LINE_BYTES;
    self->starting = true;
    self->hinted = hinted;
    self->has_later_slot = false;
    self->slot = request;
}

void spu_engine_init_straight(SpuEngine *self, const SpuCpu *cpu)
{
    *self = (SpuEngine){
        .cpu = cpu, .cycle = -1, .last_fi = -LONG_AGO, .pair_address = SPU_NO_ADDRESS, .active_branch = SPU_NO_ADDRESS};
    for (guint i = 0; i < SPU_CHANNEL_HISTORY; i++)
        self->channel_cycle[i] = -LONG_AGO;
}

void spu_engine_init_run(SpuEngine *self, const SpuCpu *cpu, guint32 entry)
{
    spu_engine_init_straight(self, cpu);
    self->fetches = true;
    restart(self, entry, -LONG_AGO, false);
}

void spu_engine_set_hint(SpuEngine *self, guint32 branch, guint32 target)
{
    self->active_branch = branch;
    self->active_target = target;
}

void spu_engine_flush(SpuEngine *self, guint32 address)
{
    restart(self, address, self->cycle + FLUSH_CYCLES, false);
}

static inline void wait_until(SpuIssue *issue, gint64 cycle, SpuCycleKind cause)
{
    if (cycle > issue->cycle) {
        issue->cycle = cycle;
        issue->cause = cause;
    }
}

static gint64 arrival(const SpuEngine *self)
{
    return self->slot + FETCH_CYCLES + self->upper_half;
}

/* Returns whether @address is the first of its block to issue. */
static inline bool wait_for_front_end(SpuEngine *self, guint32 address, SpuIssue *issue)
{
    bool enters = self->starting || ((address - self->block_start) & SPU_ADDRESS_MASK) >= BLOCK_BYTES;
    if (enters && !self->starting) {
        self->block_start = (self->block_start + BLOCK_BYTES) & SPU_ADDRESS_MASK;
        self->slot = self->next_slot;
    }
    if (enters)
        wait_until(issue, arrival(self), self->starting ? SPU_CYCLE_BRANCH_MISS : SPU_CYCLE_FETCH);
    for (guint i = 0; i < self->n_pending; i++)
        if (self->pending[i].gate == address)
            wait_until(issue, self->pending[i].cycle + SPU_HINT_GATE_CYCLES, SPU_CYCLE_HINT);
    return enters;
}

static inline void wait_for_units(const SpuEngine *self, const SpuInsn *insn, SpuIssue *issue)
{
    wait_until(issue, self->free, SPU_CYCLE_DOUBLE_PRECISION);
    gint64 cycle = issue->cycle;
    guint reg = SPU_NO_REGISTER;
    SPU_UNROLLED
    for (guint i = 0; i < SPU_MAX_READS; i++) {
        guint read = insn->reads[i];
        reg = self->ready[read] > cycle ? read : reg;
        cycle = MAX(cycle, self->ready[read]);
    }
    issue->cause = cycle > issue->cycle ? SPU_CYCLE_DEPENDENCY : issue->cause;
    issue->cycle = cycle;
    issue->reg = reg;
    bool slips = insn->unit == SPU_UNIT_SP || (insn->unit == SPU_UNIT_DP && self->cpu->double_slips);
    if (slips && issue->cycle == self->last_fi + 1)
        wait_until(issue, issue->cycle + 1, SPU_CYCLE_FP_CONFLICT);
}

/* Returns whether the instruction had to be fetched again. */
static bool use_channel(SpuEngine *self, const SpuStep *step, SpuIssue *issue)
{
    guint8 group = spu_channel_group(&step->insn);
    bool retried = false;
    for (guint i = 0; i < SPU_CHANNEL_HISTORY; i++)
        retried |= self->channel_group[i] == group && issue->cycle - self->channel_cycle[i] <= CHANNEL_WINDOW;
    if (retried) {
        restart(self, step->address, issue->cycle + FLUSH_CYCLES, false);
        wait_until(issue, arrival(self), SPU_CYCLE_CHANNEL);
    }
    self->channel_cycle[issue->cycle % SPU_CHANNEL_HISTORY] = issue->cycle;
    self->channel_group[issue->cycle % SPU_CHANNEL_HISTORY] = group;
    return retried;
}

static inline void commit(SpuEngine *self, const SpuStep *step, gint64 cycle)
{
    const SpuInsn *insn = &step->insn;
    bool blocks = insn->unit == SPU_UNIT_DP && self->cpu->double_block;
    self->ready[insn->write] = cycle + self->cpu->latency[insn->unit];
    self->ready[SPU_NO_REGISTER] = 0;
    if (blocks)
        self->free = cycle + 1 + self->cpu->double_block;
    if (insn->unit == SPU_UNIT_FI)
        self->last_fi = cycle;
    bool leads = step->address % 8 == 0 && spu_insn_pipe(insn) == SPU_PIPE_EVEN && !blocks;
    self->pair_address = leads ? step->address + 4 : SPU_NO_ADDRESS;
    self->port = cycle - self->cycle > READ_AHEAD ? 0 : self->port << (cycle - self->cycle);
    self->cycle = cycle;
}

static gint64 first_free_slot(const SpuEngine *self, gint64 from)
{
    from = MAX(from, self->cycle - READ_AHEAD);
    while (from <= self->cycle && self->port >> (self->cycle - from) & 1)
        from++;
    return from;
}

/* A buffer asks for its next block once it has been read. */
static void request_blocks(SpuEngine *self)
{
    self->next_slot = self->has_later_slot ? self->later_slot : first_free_slot(self, self->slot + 1);
    self->has_later_slot = self->starting && self->hinted;
    if (self->has_later_slot)
        self->later_slot = first_free_slot(self, self->next_slot + 1);
    self->starting = false;
}

/* Fetch gets the cycles left over, so a waiting fetch is put off by each instruction that takes its cycle. */
static inline void take_port(SpuEngine *self)
{
    self->port |= 1;
    self->next_slot += self->next_slot == self->cycle;
    self->later_slot = MAX(self->later_slot, self->next_slot + 1);
    self->later_slot += self->later_slot == self->cycle;
}

static inline void load_hints(SpuEngine *self, const SpuStep *step)
{
    while (self->n_pending && self->cycle - self->pending[0].cycle >= SPU_HINT_LOAD_CYCLES &&
           self->serial - self->pending[0].serial >= SPU_HINT_DISTANCE) {
        spu_engine_set_hint(self, self->pending[0].branch, self->pending[0].target);
        memmove(self->pending, self->pending + 1, --self->n_pending * sizeof *self->pending);
    }
    if (step->insn.flags & SPU_IS_HINT) {
        bool has_gate =
            step->hint_branch != SPU_NO_ADDRESS && step->hint_branch >= step->address + 4 * SPU_HINT_DISTANCE;
        self->pending[self->n_pending++] =
            (SpuPendingHint){self->cycle, self->serial, step->hint_branch, step->hint_target,
                             has_gate ? step->hint_branch - SPU_HINT_GATE_BYTES : SPU_NO_ADDRESS};
    }
    self->serial++;
}

static void follow_control(SpuEngine *self, const SpuStep *step, guint32 next)
{
    bool is_named = self->active_branch == step->address;
    if (step->insn.op == SPU_OP_SYNC || step->insn.op == SPU_OP_SYNCC) {
        self->active_branch = SPU_NO_ADDRESS;
        self->n_pending = 0;
        spu_engine_flush(self, next);
    } else if (is_named && (self->active_target == next || self->active_target == SPU_NO_ADDRESS)) {
        restart(self, next, self->cycle - LONG_AGO, true);
    } else if (is_named || next != ((step->address + 4) & SPU_ADDRESS_MASK)) {
        spu_engine_flush(self, next);
    }
}

void spu_engine_step_into(SpuEngine *self, const SpuStep *step, guint32 next, gint64 earliest, SpuIssue *result)
{
    const SpuInsn *insn = &step->insn;
    const gint64 previous = self->cycle;
    const bool can_pair = step->address == self->pair_address && spu_insn_pipe(insn) == SPU_PIPE_ODD;
    SpuIssue issue = {.cycle = previous + !can_pair, .cause = SPU_CYCLE_DEPENDENCY, .reg = SPU_NO_REGISTER};

    bool enters_block = self->fetches && wait_for_front_end(self, step->address, &issue);
    wait_for_units(self, insn, &issue);
    wait_until(&issue, earliest, SPU_CYCLE_CHANNEL);
    if (self->fetches && insn->flags & SPU_IS_CHANNEL)
        enters_block |= use_channel(self, step, &issue);
    commit(self, step, issue.cycle);

    if (self->fetches) {
        if (enters_block)
            request_blocks(self);
        if (insn->unit == SPU_UNIT_LS || insn->flags & SPU_IS_HINT)
            take_port(self);
        load_hints(self, step);
        if (insn->unit == SPU_UNIT_BR)
            follow_control(self, step, next);
    }
    /* Built afresh, because reading @issue as a whole would wait for each of the small stores to it. */
    *result = (SpuIssue){.cycle = issue.cycle,
                         .empty = MAX(issue.cycle - previous - 1, 0),
                         .cause = issue.cause,
                         .reg = issue.reg,
                         .can_pair = can_pair,
                         .joined = issue.cycle == previous};
}

guint spu_engine_backlog(const SpuEngine *self)
{
    gint64 backlog = MAX(self->free - self->cycle - 1, 0);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        backlog += MAX(self->ready[reg] - self->cycle, 0);
    return (guint)backlog;
}

static gint8 slot_key(const SpuEngine *self, gint64 slot)
{
    return (gint8)MAX(slot - self->cycle, -OLDEST_SLOT);
}

static void save_front_end(const SpuEngine *self, SpuEngineKey *key)
{
    key->block_start = self->block_start;
    key->active_branch = self->active_branch;
    key->active_target = self->active_branch == SPU_NO_ADDRESS ? 0 : self->active_target;
    key->port = self->port & ((2u << READ_AHEAD) - 1);
    key->flags = (self->starting ? KEY_STARTING : 0) | (self->starting && self->hinted ? KEY_HINTED : 0) |
                 (self->upper_half ? KEY_UPPER_HALF : 0) | (self->has_later_slot ? KEY_HAS_LATER_SLOT : 0);
    if (self->starting)
        key->slot = slot_key(self, self->slot);
    else
        key->next_slot = slot_key(self, self->next_slot);
    if (self->has_later_slot)
        key->later_slot = (gint8)MAX(slot_key(self, self->later_slot), key->next_slot + 1);

    for (guint i = 0; i < SPU_CHANNEL_HISTORY; i++)
        if (self->cycle - self->channel_cycle[i] <= CHANNEL_WINDOW)
            key->channels[self->cycle - self->channel_cycle[i]] = self->channel_group[i] + 1;
    key->n_pending = self->n_pending;
    for (guint i = 0; i < self->n_pending; i++) {
        const SpuPendingHint *hint = &self->pending[i];
        key->pending[i].branch = hint->branch;
        key->pending[i].target = hint->target;
        key->pending[i].gate = hint->gate;
        key->pending[i].age = MIN(self->cycle - hint->cycle, SPU_HINT_LOAD_CYCLES);
        key->pending[i].distance = MIN(self->serial - hint->serial, SPU_HINT_DISTANCE);
    }
}

void spu_engine_save(const SpuEngine *self, SpuEngineKey *key)
{
    memset(key, 0, sizeof *key);
    key->pair_address = self->pair_address;
    key->free = MAX(self->free - self->cycle, 0);
    key->fi_age = self->last_fi != self->cycle;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        key->ready[reg] = MAX(self->ready[reg] - self->cycle, 0);
    if (self->fetches)
        save_front_end(self, key);
}

static void restore_front_end(SpuEngine *self, const SpuEngineKey *key)
{
    self->block_start = key->block_start;
    spu_engine_set_hint(self, key->active_branch, key->active_target);
    self->port = key->port;
    self->starting = key->flags & KEY_STARTING;
    self->hinted = key->flags & KEY_HINTED;
    self->upper_half = key->flags & KEY_UPPER_HALF;
    self->has_later_slot = key->flags & KEY_HAS_LATER_SLOT;
    self->slot = self->cycle + key->slot;
    self->next_slot = self->cycle + key->next_slot;
    self->later_slot = self->cycle + key->later_slot;

    for (guint age = 0; age < SPU_CHANNEL_HISTORY; age++) {
        guint index = (guint64)(self->cycle - age) % SPU_CHANNEL_HISTORY;
        self->channel_cycle[index] = key->channels[age] ? self->cycle - age : -LONG_AGO;
        self->channel_group[index] = key->channels[age] - 1;
    }
    self->n_pending = key->n_pending;
    self->serial = SPU_HINT_DISTANCE;
    for (guint i = 0; i < self->n_pending; i++)
        self->pending[i] = (SpuPendingHint){self->cycle - key->pending[i].age, self->serial - key->pending[i].distance,
                                            key->pending[i].branch, key->pending[i].target, key->pending[i].gate};
}

void spu_engine_restore(SpuEngine *self, const SpuEngineKey *key, gint64 cycle)
{
    self->cycle = cycle;
    self->pair_address = key->pair_address;
    self->free = cycle + key->free;
    self->last_fi = cycle - key->fi_age;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        self->ready[reg] = cycle + key->ready[reg];
    if (self->fetches)
        restore_front_end(self, key);
}
