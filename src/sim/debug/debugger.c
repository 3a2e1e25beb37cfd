#include "sim/debug/debugger.h"

#include "sim/debug/past.h"

#define FLAGS (SPU_MACHINE_TIMED | SPU_MACHINE_WATCHED)
/* In instructions. The first keeps the cost of checkpoints to a small share of a run's, and the second that of a step
 * back below the cost of restoring one. */
#define CHECKPOINT_SPACING (1u << 22)
#define NEAR_SPACING (1u << 14)

struct SpuDebugger {
    SpuLaunch *launch;
    SpuMachine *machine;
    SpuPast *past; /* or NULL */
    guint64 spacing;
    GArray *breakpoints, *watchpoints;
    SpuTrapHit hit;
    bool has_paused; /* the user has seen the current instruction, so a breakpoint on it has done its work */
};

SpuDebugger *spu_debugger_new(SpuLaunch *launch, gsize checkpoint_bytes)
{
    SpuDebugger *self = g_new0(SpuDebugger, 1);
    self->launch = spu_launch_ref(launch);
    self->machine = spu_launch_start(launch, FLAGS);
    self->past = checkpoint_bytes ? spu_past_new(self->machine, checkpoint_bytes) : NULL;
    /* A checkpoint reads all of main memory. */
    self->spacing = CHECKPOINT_SPACING;
    for (guint i = 0; i < launch->inputs->len; i++)
        self->spacing += g_array_index(launch->inputs, SpuBuffer, i).length / 2;
    return self;
}

void spu_debugger_free(SpuDebugger *self)
{
    spu_debugger_set_traps(self, NULL, NULL);
    g_clear_pointer(&self->past, spu_past_free);
    spu_machine_free(self->machine);
    spu_launch_unref(self->launch);
    g_free(self);
}

static void replace_array(GArray **slot, GArray *array)
{
    GArray *old = *slot;
    *slot = array ? g_array_ref(array) : NULL;
    g_clear_pointer(&old, g_array_unref);
}

void spu_debugger_set_traps(SpuDebugger *self, GArray *breakpoints, GArray *watchpoints)
{
    replace_array(&self->breakpoints, breakpoints);
    replace_array(&self->watchpoints, watchpoints);
}

static SpuTraps users_traps(const SpuDebugger *self)
{
    return (SpuTraps){
        .breakpoints = self->breakpoints ? (gpointer)self->breakpoints->data : NULL,
        .n_breakpoints = self->breakpoints ? self->breakpoints->len : 0,
        .watchpoints = self->watchpoints ? (gpointer)self->watchpoints->data : NULL,
        .n_watchpoints = self->watchpoints ? self->watchpoints->len : 0,
    };
}

static guint64 present(const SpuDebugger *self)
{
    return spu_machine_instructions(self->machine);
}

static bool has_ended(const SpuDebugger *self)
{
    return spu_machine_status(self->machine) >= SPU_STATUS_WAITING;
}

bool spu_debugger_is_at_end(const SpuDebugger *self)
{
    return has_ended(self) || spu_machine_cycles(self->machine) >= self->launch->max_cycles;
}

/* Runs to @goal, and leaves checkpoints on the way. Returns whether it got there, which a trap or the end prevents. */
static bool advance(SpuDebugger *self, SpuGoal goal, const SpuJob *job)
{
    guint64 last = goal.instructions ? goal.instructions : G_MAXUINT64;
    SpuTraps traps = goal.traps ? *goal.traps : (SpuTraps){0};
    goal.cycles = goal.cycles ? MIN(goal.cycles, self->launch->max_cycles) : self->launch->max_cycles;
    goal.traps = traps.n_breakpoints || traps.n_watchpoints || traps.depth || traps.seeks_write ? &traps : NULL;
    for (; present(self) < last; traps.resumes = false) {
        guint64 milestone = self->past ? (present(self) / self->spacing + 1) * self->spacing : G_MAXUINT64;
        goal.instructions = MIN(last, milestone);
        SpuStatus status = spu_machine_run(self->machine, &goal, job);
        if (spu_machine_hit(self->machine)->kind)
            self->hit = *spu_machine_hit(self->machine);
        if (status == SPU_STATUS_PAUSED && present(self) == milestone)
            spu_past_keep(self->past, self->machine);
        if (status != SPU_STATUS_PAUSED || (self->hit.kind && !traps.only_looks))
            return false;
    }
    return true;
}

static void replay_to(SpuDebugger *self, guint64 instructions, const SpuJob *job)
{
    if (instructions > present(self))
        advance(self, (SpuGoal){.instructions = instructions}, job);
}

/* Leaves a checkpoint close by, since the next step back is likely to be a short one. */
static void go_to_instruction(SpuDebugger *self, guint64 instructions, const SpuJob *job)
{
    const SpuCheckpoint *start = spu_past_by_instructions(self->past, instructions);
    if (spu_machine_status(self->machine) != SPU_STATUS_PAUSED || present(self) > instructions ||
        present(self) < spu_checkpoint_instructions(start))
        spu_checkpoint_restore(start, self->machine);
    if (instructions - present(self) > 2 * (guint64)NEAR_SPACING) {
        if (!advance(self, (SpuGoal){.instructions = instructions - NEAR_SPACING}, job))
            return;
        spu_past_keep(self->past, self->machine);
    }
    replay_to(self, instructions, job);
}

static void go_to_cycle(SpuDebugger *self, guint64 cycle, const SpuJob *job)
{
    cycle = MIN(cycle, self->launch->max_cycles - 1);
    spu_checkpoint_restore(spu_past_by_cycles(self->past, cycle), self->machine);
    advance(self, (SpuGoal){.cycles = cycle + 1}, job);
    if (spu_machine_cycles(self->machine) > cycle)
        go_to_instruction(self, present(self) - 1, NULL);
}

/* A run can end with its last instruction, or at one that never issues. */
static void step_back(SpuDebugger *self)
{
    bool had_ended = has_ended(self);
    if (had_ended)
        go_to_instruction(self, present(self), NULL);
    if ((!had_ended || has_ended(self)) && present(self))
        go_to_instruction(self, present(self) - 1, NULL);
}

/* Looks through one stretch between checkpoints after another, the latest first. */
static bool go_back_to_trap(SpuDebugger *self, SpuTraps traps, const SpuJob *job)
{
    guint64 origin = present(self) + has_ended(self);
    traps.only_looks = true;
    for (guint64 end = origin; end && !self->hit.kind && !spu_job_is_cancelled(job);) {
        spu_checkpoint_restore(spu_past_by_instructions(self->past, end - 1), self->machine);
        guint64 start = present(self);
        advance(self, (SpuGoal){.instructions = end, .traps = &traps}, job);
        end = start;
    }
    SpuTrapHit hit = spu_job_is_cancelled(job) ? (SpuTrapHit){0} : self->hit;
    self->hit = (SpuTrapHit){0};
    bool is_after = hit.kind != SPU_TRAP_BREAKPOINT && hit.instructions;
    go_to_instruction(self, hit.kind ? hit.instructions - is_after : origin, NULL);
    self->hit = hit;
    return hit.kind || spu_job_is_cancelled(job);
}

static void go_to_byte_writer(SpuDebugger *self, SpuJourney journey, const SpuJob *job)
{
    SpuWatchpoint byte = {journey.target, MAX(journey.length, 1), journey.course == SPU_GO_TO_MAIN_BYTE_WRITER, false};
    SpuTraps traps = {.watchpoints = &byte, .n_watchpoints = 1};
    if (!byte.in_main_memory) {
        guint32 quad = (guint32)byte.address & ~(SPU_QUAD_BYTES - 1);
        if (spu_machine_next_stored(self->machine, quad) >= byte.address + byte.length)
            return;
    }
    byte.sees_rewrites = !go_back_to_trap(self, traps, job);
    if (byte.sees_rewrites)
        go_back_to_trap(self, traps, job);
}

/* With the user's traps, and for @count instructions unless that is 0. */
static void go_on(SpuDebugger *self, guint64 count, guint depth, const SpuJob *job)
{
    SpuTraps traps = users_traps(self);
    traps.resumes = self->has_paused || count;
    traps.depth = depth;
    advance(self, (SpuGoal){.instructions = count ? present(self) + count : 0, .traps = &traps}, job);
    if (self->hit.kind == SPU_TRAP_RETURN)
        self->hit = (SpuTrapHit){0};
}

static void go_to_address(SpuDebugger *self, guint32 address, const SpuJob *job)
{
    g_autoptr(GArray) users = g_steal_pointer(&self->breakpoints);
    self->breakpoints = users ? g_array_copy(users) : g_array_new(FALSE, FALSE, sizeof(SpuBreakpoint));
    g_array_append_vals(self->breakpoints, &(SpuBreakpoint){.address = address}, 1);
    go_on(self, 0, 0, job);
    replace_array(&self->breakpoints, users);
    if (self->hit.kind == SPU_TRAP_BREAKPOINT && self->hit.site == address)
        self->hit = (SpuTrapHit){0};
}

static void step(SpuDebugger *self, SpuCourse course, const SpuJob *job)
{
    guint depth = spu_machine_call_depth(self->machine);
    go_on(self, 1, 0, job);
    self->has_paused = false;
    if (course == SPU_GO_OVER && !self->hit.kind && spu_machine_call_depth(self->machine) > depth)
        go_on(self, 0, depth + 1, job);
}

static bool is_on_line(const SpuDebugger *self, const SpuCompiledLine *line)
{
    const SpuCompiledLine *here = spu_program_compiled_line(self->launch->program, spu_machine_address(self->machine));
    return line && here && here->line == line->line && g_strcmp0(here->file, line->file) == 0;
}

static void take_steps(SpuDebugger *self, SpuJourney journey, const SpuJob *job)
{
    const SpuCompiledLine *line = spu_program_compiled_line(self->launch->program, spu_machine_address(self->machine));
    bool goes_on;
    do {
        if (journey.course == SPU_GO_BACK)
            step_back(self);
        else
            step(self, journey.course, job);
        goes_on = journey.by_compiled_lines && present(self) && !self->hit.kind && !spu_debugger_is_at_end(self);
    } while (goes_on && is_on_line(self, line) && !spu_job_is_cancelled(job));
}

void spu_debugger_go(SpuDebugger *self, SpuJourney journey, const SpuJob *job)
{
    g_return_if_fail(self->past || journey.course < SPU_GO_BACK);
    self->hit = (SpuTrapHit){0};
    switch (journey.course) {
    case SPU_GO_ON:
    case SPU_GO_OUT:
        go_on(self, 0, journey.course == SPU_GO_OUT ? spu_machine_call_depth(self->machine) : 0, job);
        break;
    case SPU_GO_INTO:
    case SPU_GO_OVER:
    case SPU_GO_BACK:
        take_steps(self, journey, job);
        break;
    case SPU_GO_TO_ADDRESS:
        go_to_address(self, (guint32)journey.target, job);
        break;
    case SPU_GO_ON_BACK:
        if (!(users_traps(self).n_breakpoints || users_traps(self).n_watchpoints) ||
            !go_back_to_trap(self, users_traps(self), job))
            go_to_instruction(self, 0, NULL);
        break;
    case SPU_GO_TO_INSTRUCTION:
        go_to_instruction(self, journey.target, job);
        break;
    case SPU_GO_TO_CYCLE:
        go_to_cycle(self, journey.target, job);
        break;
    case SPU_GO_TO_REGISTER_WRITER:
        go_back_to_trap(self, (SpuTraps){.seeks_write = true, .reg = journey.target % SPU_N_REGISTERS}, job);
        break;
    case SPU_GO_TO_BYTE_WRITER:
    case SPU_GO_TO_MAIN_BYTE_WRITER:
        go_to_byte_writer(self, journey, job);
        break;
    }
    self->has_paused = true;
}

SpuOutlook spu_debugger_look(SpuDebugger *self)
{
    SpuMachine *machine = self->machine;
    SpuTrapHit hit = self->hit;
    guint64 now = present(self);
    guint written = spu_machine_instruction(machine).write;
    bool is_at_end = spu_debugger_is_at_end(self);
    g_autoptr(SpuCheckpoint) here = spu_past_borrow(self->past, machine);

    self->hit = (SpuTrapHit){0};
    go_to_instruction(self, now - MIN(now, SPU_STRETCH_LENGTH), NULL);
    SpuOutlook outlook = {.timeline = spu_timeline_new(self->launch->cpu, SPU_STRETCH_LENGTH + 1)};
    spu_machine_record(machine, outlook.timeline);
    replay_to(self, now + !is_at_end, NULL);
    outlook.executes = present(self) > now;
    outlook.next = spu_machine_address(machine);
    if (written != SPU_NO_REGISTER)
        outlook.result = spu_machine_register(machine, written);
    spu_checkpoint_restore(here, machine);
    self->hit = hit;
    return outlook;
}

SpuMachine *spu_debugger_export_machine(SpuDebugger *self)
{
    if (!self->past)
        return g_steal_pointer(&self->machine);
    g_autoptr(SpuCheckpoint) here = spu_past_borrow(self->past, self->machine);
    SpuMachine *copy = spu_launch_start(self->launch, FLAGS);
    spu_checkpoint_restore(here, copy);
    return copy;
}

SpuLaunch *spu_debugger_launch(const SpuDebugger *self)
{
    return self->launch;
}

const SpuMachine *spu_debugger_machine(const SpuDebugger *self)
{
    return self->machine;
}

const SpuTrapHit *spu_debugger_hit(const SpuDebugger *self)
{
    return &self->hit;
}

gsize spu_debugger_checkpoint_bytes(const SpuDebugger *self)
{
    return self->past ? spu_past_bytes(self->past) : 0;
}
