/* The instructions that reach beyond registers and local store: channels, stops, and branches that deal with
 * interrupts or events. */
#include "sim/console.h"
#include "sim/machine-private.h"

#define DISABLES_INTERRUPTS 0x80000u /* bits of an indirect branch */
#define ENABLES_INTERRUPTS 0x40000u
#define STOPD_CODE 0x3fff

static guint32 following(const SpuMachine *self)
{
    return (self->address + 4) & SPU_ADDRESS_MASK;
}

static void use_channel(SpuMachine *self, const SpuInsn *insn)
{
    guint32 site = self->address, next = following(self);
    gint64 waiting_since = self->clock.cycle + 1;
    bool issues = spu_channels_wait(self, insn);
    if (!issues && self->status != SPU_STATUS_PAUSED) {
        self->clock.hold = -1;
        return;
    }
    spu_activity_add(&self->activity, SPU_LANE_WAIT, waiting_since, self->clock.hold);
    if (!issues)
        return;
    /* What a channel does depends on the cycle in which its instruction issues. */
    spu_machine_retire(self, 1, next);
    self->address = site;
    spu_channels_execute(self, insn);
    if (self->status == SPU_STATUS_PAUSED)
        self->address = next;
}

/* Zeros read as a stop. A fragment that runs off its end, or branches there, has merely finished. */
static bool has_jumped_into_nothing(SpuMachine *self)
{
    const SpuWatch *watch = &self->watch;
    guint32 address = self->address;
    if (spu_core_word(&self->core, address) || !watch->n_jumps ||
        watch->history[watch->n_jumps % SPU_HISTORY_LENGTH].first != address ||
        spu_program_is_code(self->program, address) || spu_program_is_code(self->program, address - 4))
        return false;
    guint32 branch = (watch->history[(watch->n_jumps - 1) % SPU_HISTORY_LENGTH].end - 4) & SPU_ADDRESS_MASK;
    spu_machine_end(self, SPU_STATUS_FAULT, branch,
                    spu_phrase_new(N_("Execution went from here to 0x%x, where local store is empty. A link register "
                                      "or function pointer may have been overwritten, or never set."),
                                   address));
    return true;
}

static void stop(SpuMachine *self, guint code)
{
    if (has_jumped_into_nothing(self))
        return;
    guint32 site = self->address, next = spu_console_stop(self, code);
    spu_machine_retire(self, 1, next);
    if (self->status != SPU_STATUS_PAUSED)
        self->address = site;
}

static void branch_on_event(SpuMachine *self, const SpuInsn *insn)
{
    spu_channels_advance(self, self->clock.cycle);
    if (spu_channels_have_event(&self->channels))
        self->core.next = spu_preferred(self->core.registers[insn->ra]) & SPU_ADDRESS_MASK;
    self->core.registers[insn->rt] = spu_scalar(following(self));
}

static void branch(SpuMachine *self, const SpuInsn *insn)
{
    SpuOp plain = spu_op_of_word(insn->word & ~(DISABLES_INTERRUPTS | ENABLES_INTERRUPTS));
    const SpuOperation *op = &self->core.operations[self->address / 4];
    self->core.end = op + 1;
    self->core.next = SPU_NO_ADDRESS;
    if (plain == SPU_OP_IRET)
        self->core.next = self->channels.interrupt_return;
    else if (plain == SPU_OP_BISLED)
        branch_on_event(self, insn);
    else
        spu_control_handlers[plain](&self->core, op);
    bool taken = self->core.next != SPU_NO_ADDRESS;
    if (taken && insn->op != plain)
        self->channels.interrupts_enabled = !(insn->word & DISABLES_INTERRUPTS);
    spu_machine_retire(self, 1, taken ? self->core.next : following(self));
}

void spu_system_execute(SpuMachine *self)
{
    const SpuInsn insn = self->steps[self->address / 4].insn;
    if (insn.flags & SPU_IS_CHANNEL)
        use_channel(self, &insn);
    else if (insn.flags & SPU_IS_STOP && insn.op != SPU_OP_INVALID)
        stop(self, insn.op == SPU_OP_STOPD ? STOPD_CODE : (guint)insn.immediate);
    else if (insn.flags & SPU_IS_BRANCH)
        branch(self, &insn);
    else if (insn.op == SPU_OP_INVALID)
        spu_machine_end(self, SPU_STATUS_FAULT, self->address,
                        spu_phrase_new(N_("The word 0x%08x at 0x%x is no instruction. A branch may have gone astray, "
                                          "or a store may have overwritten code."),
                                       insn.word, self->address));
    else
        spu_machine_end(
            self, SPU_STATUS_FAULT, self->address,
            spu_phrase_or_in_window(
                spu_phrase_new(N_("Only the processor with enhanced double precision has %s. Choose it with "
                                  "--cpu edp."),
                               spu_ops[insn.op].mnemonic),
                spu_phrase_new(
                    N_("Only the processor with enhanced double precision has %s. Choose it with the eDP switch."),
                    spu_ops[insn.op].mnemonic)));
}
