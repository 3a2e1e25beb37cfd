/* Loads and stores whose low address bits are dropped. Scalar code does that all the time, and makes up for it: it
 * rotates what it has loaded, and inserts what it stores into the old quadword. So a loaded value is followed forward
 * to its first use, and a stored one back to where it was made. */
#include "isa/registers.h"
#include "sim/machine-private.h"

#define FOLLOWED_INSTRUCTIONS 256
#define MAX_MERGES 8 /* a longer chain of shuffles and selects gets the benefit of the doubt */

/* A place in the history: just before the instruction at @address in the straight run with that number. */
typedef struct {
    guint64 run;
    guint32 address;
} Moment;

typedef struct {
    const SpuInsn *insn; /* NULL if there is none */
    bool is_forgotten;   /* because the history is too short */
    Moment moment;
} Producer;

bool spu_watch_is_copy(const SpuInsn *insn)
{
    switch (insn->op) {
    case SPU_OP_ORI:
    case SPU_OP_ORHI:
    case SPU_OP_ORBI:
    case SPU_OP_XORI:
    case SPU_OP_AI:
    case SPU_OP_AHI:
    case SPU_OP_SHLI:
    case SPU_OP_ROTI:
    case SPU_OP_SHLQBII:
    case SPU_OP_ROTQBII:
    case SPU_OP_ROTQMBYI:
    case SPU_OP_SHLQBYI:
    case SPU_OP_ROTQBYI:
        return insn->immediate == 0;
    case SPU_OP_ANDI:
        return insn->immediate == -1;
    case SPU_OP_OR:
    case SPU_OP_AND:
        return insn->ra == insn->rb;
    default:
        return false;
    }
}

static bool moves_bytes(const SpuInsn *insn)
{
    return (insn->op >= SPU_OP_ROTQBY && insn->op <= SPU_OP_ROTQBYI) ||
           (insn->op >= SPU_OP_ROTQMBY && insn->op <= SPU_OP_ROTQMBYI) ||
           (insn->op >= SPU_OP_SHLQBY && insn->op <= SPU_OP_SHLQBYI);
}

static bool merges(const SpuInsn *insn)
{
    return insn->op == SPU_OP_SHUFB || insn->op == SPU_OP_SELB;
}

static bool is_spill(const SpuInsn *insn)
{
    return (insn->op == SPU_OP_LQD || insn->op == SPU_OP_STQD) && insn->ra == SPU_REGISTER_STACK;
}

static bool is_at_fixed_address(const SpuInsn *insn)
{
    return insn->op == SPU_OP_LQA || insn->op == SPU_OP_LQR;
}

static bool makes_constant(const SpuInsn *insn)
{
    return insn->reads[0] == SPU_NO_REGISTER &&
           (insn->unit == SPU_UNIT_FX || insn->unit == SPU_UNIT_SH || is_at_fixed_address(insn));
}

static Moment moment_at(const SpuMachine *machine, guint32 site)
{
    return (Moment){machine->watch.n_jumps, site};
}

/* The last instruction before @at that gave @reg its value, other than by copying it. */
static Producer find_producer(const SpuMachine *machine, guint reg, Moment at)
{
    const SpuWatch *self = &machine->watch;
    for (;;) {
        while (at.address > self->history[at.run % SPU_HISTORY_LENGTH].first) {
            at.address -= 4;
            const SpuInsn *insn = &machine->steps[at.address / 4].insn;
            if (insn->write == reg && !spu_watch_is_copy(insn))
                return (Producer){insn, false, at};
            if (insn->write == reg)
                reg = insn->ra;
        }
        if (at.run == 0 || self->n_jumps - at.run == SPU_HISTORY_LENGTH - 1)
            return (Producer){NULL, at.run != 0, at};
        at.run--;
        at.address = self->history[at.run % SPU_HISTORY_LENGTH].end;
    }
}

/* Whether the value is a loaded quadword, or one with other bytes merged into it. */
static bool keeps_memory(const SpuMachine *machine, Producer made, guint depth)
{
    if (!made.insn)
        return made.is_forgotten;
    if (!merges(made.insn))
        return made.insn->flags & SPU_IS_LOAD && !is_at_fixed_address(made.insn);
    return depth == MAX_MERGES ||
           keeps_memory(machine, find_producer(machine, made.insn->rb, made.moment), depth + 1) ||
           keeps_memory(machine, find_producer(machine, made.insn->ra, made.moment), depth + 1);
}

static bool has_constant_control(const SpuMachine *machine, const SpuInsn *merge, Moment at)
{
    Producer control = find_producer(machine, merge->rc, at);
    return control.insn && makes_constant(control.insn);
}

static bool was_inserted(const SpuMachine *machine, Producer made)
{
    if (!made.insn)
        return made.is_forgotten;
    if (made.insn->op == SPU_OP_SHUFB && !has_constant_control(machine, made.insn, made.moment))
        return true;
    return merges(made.insn) ? keeps_memory(machine, made, 0) : moves_bytes(made.insn) || is_spill(made.insn);
}

static bool has_fixed_address(const SpuInsn *access)
{
    return spu_op_count_operands(access->op) == 2;
}

static guint32 dropped_offset(const SpuMachine *machine, guint32 site)
{
    const SpuStep *step = &machine->steps[site / 4];
    const SpuStatement *statement = spu_program_statement(machine->program, site);
    guint32 offset = statement && step->origin != SPU_NO_ADDRESS ? statement->dropped_offset : 0;
    /* The halfword at 2 and the byte at 3 are in their preferred slots as they are. */
    return step->insn.flags & SPU_IS_LOAD && offset / 2 == 1 ? 0 : offset;
}

guint8 spu_watch_bits(const SpuMachine *machine, guint32 site)
{
    if (!(machine->flags & SPU_MACHINE_WATCHED) || machine->watch.looks[site / 4] >= SPU_MAX_LOOKS)
        return 0;
    return (SPU_QUAD_BYTES - 1) | (dropped_offset(machine, site) ? SPU_LOST_BITS : 0);
}

static void count_look(SpuMachine *machine, guint32 site)
{
    if (++machine->watch.looks[site / 4] >= SPU_MAX_LOOKS)
        machine->core.operations[site / 4].watched_bits = 0;
}

void spu_watch_misaligned_store(SpuMachine *machine, guint32 site, guint32 address)
{
    const SpuInsn *insn = &machine->steps[site / 4].insn;
    Producer made = find_producer(machine, insn->rt, moment_at(machine, site));
    count_look(machine, site);
    /* Where the assembler knew the offset, a constant mask may well have allowed for it. */
    if (was_inserted(machine, made) || (has_fixed_address(insn) && made.insn && merges(made.insn)))
        return;
    if (spu_machine_wants_warning(machine, SPU_WARNING_MISALIGNED, site))
        spu_machine_warn(machine, SPU_WARNING_MISALIGNED, site,
                         spu_phrase_new(N_("this store to 0x%x overwrites the whole quadword at 0x%x; align the "
                                           "address, or insert the value into the old quadword first"),
                                        address + dropped_offset(machine, site), address & ~(SPU_QUAD_BYTES - 1)));
}

void spu_watch_misaligned_load(SpuMachine *machine, guint32 site, guint32 address)
{
    count_look(machine, site);
    machine->watch.fresh = (SpuSuspect){site, address & ~(SPU_QUAD_BYTES - 1), address + dropped_offset(machine, site)};
    machine->watch.follow = FOLLOWED_INSTRUCTIONS;
    spu_machine_cut_block(machine, site);
}

static bool makes_up_for(const SpuMachine *machine, guint32 site, guint reg, SpuSuspect suspect)
{
    const SpuInsn *insn = &machine->steps[site / 4].insn;
    if (insn->op == SPU_OP_SHUFB && reg != insn->rc)
        return has_fixed_address(&machine->steps[suspect.load / 4].insn) ||
               !has_constant_control(machine, insn, moment_at(machine, site));
    return (moves_bytes(insn) && reg == insn->ra) || (merges(insn) && reg != insn->rc) || is_spill(insn);
}

static void judge_use(SpuMachine *machine, guint32 site, guint reg)
{
    SpuWatch *self = &machine->watch;
    SpuSuspect suspect = self->suspects[reg];
    if (!makes_up_for(machine, site, reg, suspect) &&
        spu_machine_wants_warning(machine, SPU_WARNING_MISALIGNED, suspect.load))
        spu_machine_warn(machine, SPU_WARNING_MISALIGNED, suspect.load,
                         spu_phrase_new(N_("this load from 0x%x reads the quadword at 0x%x, and line %u uses it as it "
                                           "is; align the address, or rotate the value into place"),
                                        suspect.address, suspect.quad, spu_program_line(machine->program, site)));
    for (guint copy = 0; copy < SPU_N_REGISTERS; copy++)
        if (self->suspects[copy].load == suspect.load && self->suspects[copy].address == suspect.address)
            self->suspects[copy].address = 0;
}

static bool has_suspects(const SpuWatch *self)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (self->suspects[reg].address)
            return true;
    return false;
}

void spu_watch_follow(SpuMachine *machine, guint32 site)
{
    SpuWatch *self = &machine->watch;
    const SpuInsn *insn = &machine->steps[site / 4].insn;
    for (guint i = 0; i < SPU_MAX_READS && !spu_watch_is_copy(insn); i++)
        if (self->suspects[insn->reads[i]].address)
            judge_use(machine, site, insn->reads[i]);
    self->suspects[insn->write] = spu_watch_is_copy(insn) ? self->suspects[insn->ra] : self->fresh;
    self->fresh.address = 0;
    if (--self->follow == 0 || !has_suspects(self)) {
        memset(self->suspects, 0, sizeof self->suspects);
        self->follow = 0;
    }
}
