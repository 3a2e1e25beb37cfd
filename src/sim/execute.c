/* The run loop. It sprints from block to block until a horizon, and takes careful steps wherever something could
 * happen in the middle of a block, so that both give the same result to the cycle. */
#include "sim/machine-private.h"

#define SLOWEST_INSTRUCTION 32 /* cycles, unless a channel blocks */
#define SLOWEST_BLOCK ((gint64)SLOWEST_INSTRUCTION * SPU_MAX_BLOCK_LENGTH)
#define CYCLES_BETWEEN_REPORTS (1 << 20)
#define LAST_CYCLE (SPU_NEVER / 2) /* so that cycles can be added to */

typedef struct {
    const SpuGoal *goal;
    const SpuJob *job;
    guint64 first_instruction, last_instruction;
    gint64 last_cycle, next_report;
} Execution;

void spu_core_notice_load(SpuCore *core, const SpuOperation *op, guint32 address)
{
    SpuMachine *self = (SpuMachine *)core;
    spu_watch_access(self, spu_core_address_of(core, op), address, false);
    if (spu_operation_loses_bits(op, address))
        spu_watch_misaligned_load(self, spu_core_address_of(core, op), address);
}

void spu_core_notice_store(SpuCore *core, const SpuOperation *op, guint32 address)
{
    SpuMachine *self = (SpuMachine *)core;
    guint32 site = spu_core_address_of(core, op), quad = address / SPU_QUAD_BYTES;
    spu_watch_access(self, site, address, true);
    if (spu_operation_loses_bits(op, address))
        spu_watch_misaligned_store(self, site, address);
    core->guards[quad] &= ~SPU_GUARD_UNSTORED;
    if (core->guards[quad] & SPU_GUARD_PROGRAM)
        spu_watch_store_near_code(self, site, quad, core->registers[op->rt]);
    if (core->guards[quad] & SPU_GUARD_WATCHPOINT) {
        SpuTrapHit write = {.kind = SPU_TRAP_STORE, .site = site, .address = (guint64)quad * SPU_QUAD_BYTES};
        spu_traps_notice_write(self, write, spu_machine_register(self, op->rt).bytes, SPU_QUAD_BYTES);
        if (self->arming.hit_is_fresh)
            spu_machine_cut_block(self, site);
    }
    if (core->guards[quad] & SPU_GUARD_CODE && !spu_vector_is_zero(core->store[quad] ^ core->registers[op->rt])) {
        self->stale_code = address;
        spu_machine_cut_block(self, site);
    }
}

static bool has_returned(const SpuMachine *self, const SpuInsn *branch)
{
    const SpuWord *word = spu_program_word(self->program, SPU_RETURN_ADDRESS);
    return branch->flags & SPU_IS_INDIRECT && !(word->kind != SPU_WORD_OUTSIDE && word->insn.word);
}

/* The part of retiring that every block needs. */
G_ALWAYS_INLINE static inline void move_on(SpuMachine *self, SpuExecutedSteps passage, guint32 next)
{
    guint32 end = self->address + 4 * passage.count;
    spu_clock_time(&self->clock, passage);
    self->instructions += passage.count;
    if (next != end)
        spu_watch_jump(&self->watch, end, next);
    self->address = next;
}

void spu_machine_retire(SpuMachine *self, guint count, guint32 next)
{
    const SpuCodeBlock *block = &self->blocks[self->address / 4];
    SpuExecutedSteps passage = {&self->steps[self->address / 4], count, 0, next};
    const SpuStep *last = &passage.steps[count - 1];
    bool is_plain = self->flags & SPU_MACHINE_PLAIN || self->clock.timeline || self->clock.hold > self->clock.cycle;
    if (count == block->count && !is_plain)
        passage.serial = block->serial;
    if (last->insn.op == SPU_OP_HBR)
        passage.outcome = spu_preferred(self->core.registers[last->insn.ra]) & SPU_ADDRESS_MASK;
    if (self->watch.follow)
        spu_watch_follow(self, last->address);
    if (count == block->count && block->flags & SPU_BLOCK_PLACES_STACK)
        spu_watch_place_stack(self);
    move_on(self, passage, next);
    self->after_branch = last->insn.flags & SPU_IS_BRANCH;
    if (last->insn.flags & (SPU_IS_CALL | SPU_IS_INDIRECT) && self->clock.tallies) {
        spu_calls_follow(&self->calls, &self->clock, last, next);
        if (self->calls.depth < self->arming.traps.depth)
            spu_traps_notice_return(self, last->address);
    }

    if (self->stale_code != SPU_NO_ADDRESS)
        spu_decode_forget(self, self->stale_code);
    self->stale_code = SPU_NO_ADDRESS;
    if (self->core.halted)
        spu_machine_end(self, SPU_STATUS_FAULT, last->address,
                        spu_phrase_new(N_("The condition of this %s holds, which halts the SPU. Compilers use halts to "
                                          "catch a division by zero and failed assertions."),
                                       spu_ops[last->insn.op].mnemonic));
    else if (next == SPU_RETURN_ADDRESS && has_returned(self, &last->insn))
        spu_machine_end(self, SPU_STATUS_RETURNED, last->address, NULL);
}

static inline guint32 next_after(const SpuMachine *self, guint count)
{
    return self->core.next == SPU_NO_ADDRESS ? (self->address + 4 * count) & SPU_ADDRESS_MASK : self->core.next;
}

/* Runs the blocks that need nothing but to be executed and timed. */
G_ALWAYS_INLINE static inline void sprint(SpuMachine *self, bool is_armed)
{
    while (self->clock.cycle < self->horizon) {
        const SpuCodeBlock block = self->blocks[self->address / 4];
        if (!block.serial || block.flags & (SPU_BLOCK_IS_SYSTEM | SPU_BLOCK_IS_NEW))
            return;
        const SpuStep *steps = &self->steps[self->address / 4];
        guint count = is_armed && block.flags & SPU_BLOCK_IS_ARMED
                          ? spu_traps_execute(self, block.count)
                          : spu_machine_execute(self, self->address, block.count);
        if (is_armed && !count)
            return;
        guint32 next = next_after(self, count);
        if (G_UNLIKELY(block.flags & ~(is_armed ? SPU_BLOCK_IS_ARMED : 0) || self->horizon < 0 || self->core.halted)) {
            spu_machine_retire(self, count, next);
        } else {
            move_on(self, (SpuExecutedSteps){steps, count, block.serial, next}, next);
            self->after_branch = steps[count - 1].insn.flags & SPU_IS_BRANCH;
        }
    }
}

/* The first cycle at which something must be looked at between any two instructions. */
static gint64 deadline(const SpuMachine *self, const Execution *run)
{
    gint64 event = spu_channels_can_interrupt(&self->channels) ? spu_channels_next_change(self) : SPU_NEVER;
    return MIN(run->last_cycle, event);
}

static bool needs_single_steps(const SpuMachine *self)
{
    return self->flags & SPU_MACHINE_PLAIN || self->watch.follow || self->clock.hold > self->clock.cycle;
}

/* How many of the next @count instructions can run with no look in between. */
static guint allowance(const SpuMachine *self, const Execution *run, guint count)
{
    if (needs_single_steps(self))
        return 1;
    gint64 in_time = (deadline(self, run) - self->clock.cycle) / SLOWEST_INSTRUCTION;
    count = CLAMP(in_time, 1, count);
    return MIN(count, run->last_instruction - self->instructions);
}

static gint64 find_horizon(const SpuMachine *self, const Execution *run)
{
    bool interrupt_is_due = self->channels.interrupts_enabled && spu_channels_have_event(&self->channels);
    bool has_paused = self->arming.hit.kind && !self->arming.traps.only_looks;
    if (self->status != SPU_STATUS_PAUSED || needs_single_steps(self) || self->clock.timeline ||
        self->arming.hit_is_fresh || has_paused || interrupt_is_due)
        return G_MININT64;
    /* At most two instructions issue in a cycle. */
    gint64 instructions = (gint64)MIN(run->last_instruction - self->instructions, (guint64)LAST_CYCLE);
    gint64 counted = self->clock.cycle + (instructions - 2 * (gint64)SPU_MAX_BLOCK_LENGTH) / 2;
    gint64 timed = deadline(self, run) - SLOWEST_BLOCK, transfer = spu_mfc_next_change(&self->mfc);
    return MIN(MIN(counted, timed), MIN(transfer, run->next_report));
}

/* DMA lands at branches, so that a loop that polls local store sees it. */
static void serve_events(SpuMachine *self)
{
    SpuChannels *channels = &self->channels;
    if (self->after_branch || spu_channels_can_interrupt(channels))
        spu_channels_advance(self, self->clock.cycle);
    if (self->status != SPU_STATUS_PAUSED || !channels->interrupts_enabled || !spu_channels_have_event(channels))
        return;
    channels->interrupts_enabled = false;
    channels->interrupt_return = self->address;
    spu_machine_jump(self, 0);
}

static bool is_at_goal(SpuMachine *self, const Execution *run)
{
    return spu_traps_have_sprung(self) || self->instructions >= run->last_instruction;
}

static void step_carefully(SpuMachine *self, Execution *run)
{
    guint32 address = self->address;
    const SpuCodeBlock *block = &self->blocks[address / 4];
    if (!block->serial)
        spu_decode_block(self, address);
    bool is_new = block->flags & SPU_BLOCK_IS_NEW, is_armed = block->flags & SPU_BLOCK_IS_ARMED;
    guint count = allowance(self, run, block->count);
    if (is_armed && spu_traps_hold_back(self))
        return;
    if (is_new)
        count = spu_watch_look_ahead(self, count);
    if (block->flags & SPU_BLOCK_IS_SYSTEM) {
        /* One call to the console can take as long as thousands of instructions. */
        if (self->steps[address / 4].insn.flags & SPU_IS_STOP)
            run->next_report = self->clock.cycle;
        if (is_new)
            spu_watch_look_back(self, address, 1);
        (is_armed ? spu_traps_execute_system : spu_system_execute)(self);
        return;
    }
    count = is_armed ? spu_traps_execute(self, count) : spu_machine_execute(self, address, count);
    if (is_new)
        spu_watch_look_back(self, address, count);
    spu_machine_retire(self, count, next_after(self, count));
}

static bool report(SpuMachine *self, Execution *run)
{
    if (self->clock.cycle < run->next_report)
        return true;
    run->next_report = self->clock.cycle + CYCLES_BETWEEN_REPORTS;
    spu_job_report(run->job, -1, spu_machine_cycles(self));
    return !spu_job_is_cancelled(run->job);
}

static void run_to_goal(SpuMachine *self, Execution *run)
{
    for (serve_events(self); self->status == SPU_STATUS_PAUSED && !is_at_goal(self, run); serve_events(self)) {
        if (self->clock.cycle >= run->last_cycle) {
            self->status = SPU_STATUS_LIMIT;
        } else if (!report(self, run)) {
            self->status = SPU_STATUS_INTERRUPTED;
        } else {
            self->horizon = 0;
            step_carefully(self, run);
            self->horizon = find_horizon(self, run);
            if (run->goal->traps)
                sprint(self, true);
            else
                sprint(self, false);
        }
    }
}

SpuStatus spu_machine_run(SpuMachine *self, const SpuGoal *goal, const SpuJob *job)
{
    static const SpuGoal nowhere = {0};
    self->arming.hit = (SpuTrapHit){0};
    if (self->status >= SPU_STATUS_STOPPED)
        return self->status;
    goal = goal ? goal : &nowhere;
    Execution run = {
        .goal = goal,
        .job = job,
        .first_instruction = self->instructions,
        .last_instruction = goal->instructions ? goal->instructions : G_MAXUINT64,
        .last_cycle = goal->cycles && goal->cycles < LAST_CYCLE ? (gint64)goal->cycles - 1 : LAST_CYCLE,
        .next_report = self->clock.cycle,
    };
    self->status = SPU_STATUS_PAUSED;
    g_clear_pointer(&self->ending, spu_phrase_free);
    spu_traps_arm(self, goal->traps);
    run_to_goal(self, &run);
    if (self->status == SPU_STATUS_STOPPED || self->status == SPU_STATUS_RETURNED)
        spu_mfc_drain(self);
    spu_traps_disarm(self);
    spu_clock_settle(&self->clock);
    spu_calls_settle(&self->calls, &self->clock);
    return self->status;
}
