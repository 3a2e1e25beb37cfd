#include "base/search.h"
#include "sim/machine-private.h"

static int compare_addresses(const void *a, const void *b)
{
    guint32 first = ((const SpuArmedBreakpoint *)a)->breakpoint.address;
    guint32 second = ((const SpuArmedBreakpoint *)b)->breakpoint.address;
    return (first > second) - (first < second);
}

static guint last_writer(const SpuMachine *machine, guint32 address, guint count)
{
    while (count && machine->steps[address / 4 + count - 1].insn.write != machine->arming.traps.reg)
        count--;
    return count;
}

void spu_traps_mark_block(SpuMachine *machine, guint32 address)
{
    const SpuArming *self = &machine->arming;
    SpuCodeBlock *block = &machine->blocks[address / 4];
    block->flags &= ~SPU_BLOCK_IS_ARMED;
    if (!self->breakpoints)
        return;
    guint first;
    SPU_LOWER_BOUND(first, self->traps.n_breakpoints, self->breakpoints[first].breakpoint.address < address);
    block->first_breakpoint = first;
    if (self->breakpoints[first].breakpoint.address < address + 4 * block->count ||
        (self->traps.seeks_write &&
         (block->flags & SPU_BLOCK_IS_SYSTEM || last_writer(machine, address, block->count))))
        block->flags |= SPU_BLOCK_IS_ARMED;
}

static void mark_everything(SpuMachine *machine)
{
    const SpuArming *self = &machine->arming;
    for (guint quad = 0; quad < SPU_N_QUADS; quad++)
        for (guint word = 4 * quad; machine->core.guards[quad] & SPU_GUARD_CODE && word < 4 * quad + 4; word++)
            if (machine->blocks[word].serial)
                spu_traps_mark_block(machine, 4 * word);
    for (guint i = 0; i < self->traps.n_watchpoints; i++) {
        const SpuWatchpoint *watched = &self->traps.watchpoints[i];
        guint64 end = watched->in_main_memory ? 0 : MIN(watched->address + watched->length, SPU_LOCAL_STORE_SIZE);
        for (guint64 quad = watched->address / SPU_QUAD_BYTES; quad * SPU_QUAD_BYTES < end; quad++) {
            guint8 others = machine->core.guards[quad] & ~SPU_GUARD_WATCHPOINT;
            machine->core.guards[quad] = others | (self->breakpoints ? SPU_GUARD_WATCHPOINT : 0);
        }
    }
}

void spu_traps_arm(SpuMachine *machine, const SpuTraps *traps)
{
    SpuArming *self = &machine->arming;
    *self = (SpuArming){0};
    if (!traps)
        return;
    g_return_if_fail(machine->clock.tallies || !traps->n_breakpoints);
    self->traps = *traps;
    self->resumed_at = traps->resumes ? machine->instructions : G_MAXUINT64;
    self->breakpoints = g_new0(SpuArmedBreakpoint, traps->n_breakpoints + 1);
    for (guint i = 0; i < traps->n_breakpoints; i++) {
        SpuBreakpoint breakpoint = traps->breakpoints[i];
        breakpoint.address &= SPU_ADDRESS_MASK;
        self->breakpoints[i] =
            (SpuArmedBreakpoint){breakpoint, machine->clock.tallies[breakpoint.address / 4].executions};
    }
    self->breakpoints[traps->n_breakpoints].breakpoint.address = SPU_NO_ADDRESS;
    qsort(self->breakpoints, traps->n_breakpoints, sizeof *self->breakpoints, compare_addresses);
    mark_everything(machine);
}

void spu_traps_disarm(SpuMachine *machine)
{
    SpuArming *self = &machine->arming;
    if (!self->breakpoints)
        return;
    spu_traps_have_sprung(machine);
    g_clear_pointer(&self->breakpoints, g_free);
    mark_everything(machine);
    self->traps = (SpuTraps){0};
}

/* Floats are ordered as their signs and magnitudes are. */
static gint64 rank_of(const SpuBreakCondition *condition, guint32 word)
{
    gint64 magnitude = word & G_MAXINT32;
    return !condition->is_float ? (gint32)word : word >> 31 ? -magnitude : magnitude;
}

static bool holds(const SpuMachine *machine, const SpuBreakCondition *condition)
{
    enum { BELOW = 1, SAME = 2, ABOVE = 4 };
    static const guint8 accepted[SPU_N_BREAK_TESTS] = {
        [SPU_IF_ANYTHING] = BELOW | SAME | ABOVE,
        [SPU_IF_EQUAL] = SAME,
        [SPU_IF_UNEQUAL] = BELOW | ABOVE,
        [SPU_IF_AT_MOST] = BELOW | SAME,
        [SPU_IF_AT_LEAST] = SAME | ABOVE,
        [SPU_IF_LESS] = BELOW,
        [SPU_IF_GREATER] = ABOVE,
    };
    gint64 actual = rank_of(condition, spu_preferred(machine->core.registers[condition->reg]));
    gint64 wanted = rank_of(condition, condition->value);
    return accepted[condition->test] & (actual < wanted ? BELOW : actual == wanted ? SAME : ABOVE);
}

/* The execution in question comes after @done more instructions than the machine has retired. */
static inline bool pauses(SpuMachine *machine, const SpuArmedBreakpoint *armed, guint done)
{
    SpuArming *self = &machine->arming;
    guint64 moment = machine->instructions + done;
    if (armed->executions + 1 < armed->breakpoint.count || !holds(machine, &armed->breakpoint.condition) ||
        moment == self->resumed_at)
        return false;
    self->hit = (SpuTrapHit){SPU_TRAP_BREAKPOINT, moment, armed->breakpoint.address, 0, false};
    if (!self->traps.only_looks)
        machine->horizon = G_MININT64;
    return !self->traps.only_looks;
}

static SpuArmedBreakpoint *first_in_block(const SpuMachine *machine)
{
    return &machine->arming.breakpoints[machine->blocks[machine->address / 4].first_breakpoint];
}

bool spu_traps_hold_back(SpuMachine *machine)
{
    for (const SpuArmedBreakpoint *armed = first_in_block(machine); armed->breakpoint.address == machine->address;
         armed++)
        if (pauses(machine, armed, 0))
            return true;
    return false;
}

static guint execute_to_breakpoint(SpuMachine *machine, guint count)
{
    guint32 start = machine->address;
    guint done = 0;
    for (SpuArmedBreakpoint *armed = first_in_block(machine); armed->breakpoint.address < start + 4 * count; armed++) {
        guint offset = (armed->breakpoint.address - start) / 4;
        if (offset > done) {
            done += spu_machine_execute(machine, start + 4 * done, offset - done);
            if (machine->horizon < 0 || machine->core.halted)
                return done;
        }
        if (pauses(machine, armed, done))
            return done;
        armed->executions++;
    }
    return done + spu_machine_execute(machine, start + 4 * done, count - done);
}

guint spu_traps_execute(SpuMachine *machine, guint count)
{
    guint done = execute_to_breakpoint(machine, count);
    guint through = machine->arming.traps.seeks_write ? last_writer(machine, machine->address, done) : 0;
    if (through)
        machine->arming.hit = (SpuTrapHit){SPU_TRAP_REGISTER, machine->instructions + through,
                                           machine->address + 4 * (through - 1), 0, false};
    return done;
}

void spu_traps_execute_system(SpuMachine *machine)
{
    SpuArming *self = &machine->arming;
    guint32 site = machine->address;
    guint64 before = machine->instructions;
    SpuArmedBreakpoint *armed = first_in_block(machine);
    U32x4 old = machine->core.registers[self->traps.reg];
    spu_system_execute(machine);
    /* An interrupt can come first. */
    for (; machine->instructions > before && armed->breakpoint.address == site; armed++)
        armed->executions++;
    /* A built-in function returns its result by a stop. */
    if (self->traps.seeks_write && machine->instructions > before &&
        (last_writer(machine, site, 1) || !spu_vector_is_zero(old ^ machine->core.registers[self->traps.reg])))
        self->hit = (SpuTrapHit){SPU_TRAP_REGISTER, machine->instructions, site, 0, false};
}

static void spring(SpuMachine *machine, SpuTrapHit hit)
{
    SpuArming *self = &machine->arming;
    if (self->hit.kind && !self->traps.only_looks)
        return;
    self->hit = hit;
    self->hit_is_fresh = true;
    machine->horizon = G_MININT64;
}

static bool is_hit(const SpuMachine *machine, const SpuWatchpoint *watched, guint64 address, guint8 byte)
{
    guint8 old;
    if (watched->in_main_memory)
        spu_memory_read(machine->memory, address, &old, 1);
    else
        spu_machine_read(machine, (guint32)address, &old, 1);
    return watched->sees_rewrites || old != byte;
}

void spu_traps_notice_write(SpuMachine *machine, SpuTrapHit write, const guint8 *bytes, gsize length)
{
    const SpuTraps *traps = &machine->arming.traps;
    guint64 start = write.address, wrap = write.in_main_memory ? G_MAXUINT64 : SPU_BYTE_ADDRESS_MASK;
    for (guint i = 0; i < traps->n_watchpoints; i++) {
        const SpuWatchpoint *watched = &traps->watchpoints[i];
        if (watched->in_main_memory != write.in_main_memory)
            continue;
        bool starts_inside = ((start - watched->address) & wrap) < watched->length;
        for (guint64 at = starts_inside ? 0 : (watched->address - start) & wrap; at < length; at++) {
            write.address = (start + at) & wrap;
            if (write.address - watched->address >= watched->length)
                break;
            if (is_hit(machine, watched, write.address, bytes[at])) {
                spring(machine, write);
                return;
            }
        }
    }
}

void spu_traps_notice_return(SpuMachine *machine, guint32 site)
{
    spring(machine, (SpuTrapHit){.kind = SPU_TRAP_RETURN, .site = site});
}

bool spu_traps_have_sprung(SpuMachine *machine)
{
    SpuArming *self = &machine->arming;
    if (self->hit_is_fresh)
        self->hit.instructions = machine->instructions;
    self->hit_is_fresh = false;
    return self->hit.kind && !self->traps.only_looks;
}

const SpuTrapHit *spu_machine_hit(const SpuMachine *self)
{
    return &self->arming.hit;
}
