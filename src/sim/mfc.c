/* The MFC's channels, and the commands that are written to them. */
#include "isa/channel.h"
#include "sim/machine-private.h"

/* Measured by the CellGov project. */
#define TAG_WAIT_CYCLES 80
#define CONDITIONAL_ATOMIC_CYCLES 215
#define UNCONDITIONAL_ATOMIC_CYCLES 191

#define OPCODE_MASK 0xffffu /* the rest holds class numbers, which change no result */
#define LAST_TAG_CONDITION 2

enum {
    WITH_BARRIER = 0x01,
    WITH_FENCE = 0x02,
    WITH_LIST = 0x04,
    PUT = 0x20,
    PUT_RESULT = 0x30,
    GET = 0x40,
    SDCRT = 0x80,
    SDCRTST = 0x81,
    SDCRZ = 0x89,
    SDCRST = 0x8d,
    SDCRF = 0x8f,
    SEND_SIGNAL = 0xa0,
    PUTLLUC = 0xb0,
    PUTLLC = 0xb4,
    PUTQLLUC = 0xb8,
    BARRIER = 0xc0,
    EIEIO = 0xc8,
    SYNC = 0xcc,
    GETLLAR = 0xd0,
};

enum { PUTLLC_FAILED = 1, PUTLLUC_DONE = 2, GETLLAR_DONE = 4 };

static void fault(SpuMachine *machine, SpuPhrase *rule)
{
    spu_machine_end(machine, SPU_STATUS_FAULT, machine->address, rule);
}

static bool admit_line(SpuMachine *machine, SpuTransfer *transfer)
{
    if ((transfer->local | transfer->effective) % SPU_LINE_BYTES && spu_mfc_wants_warning(machine, machine->address))
        spu_machine_warn(machine, SPU_WARNING_IGNORED_BITS, machine->address,
                         spu_phrase_new(N_("an atomic command ignores the low 7 bits of 0x%x in local store and 0x%llx "
                                           "in main memory; make both multiples of 128"),
                                        transfer->local, (unsigned long long)transfer->effective));
    transfer->size = SPU_LINE_BYTES;
    transfer->local -= transfer->local % SPU_LINE_BYTES;
    transfer->effective -= transfer->effective % SPU_LINE_BYTES;
    transfer->is_atomic = true;
    return spu_mfc_admit(machine, transfer, machine->address);
}

/* Nothing else shares main memory, so only this SPU's own puts can break a reservation. */
static void issue_atomic(SpuMachine *machine, guint opcode, SpuTransfer transfer)
{
    SpuMfc *self = &machine->mfc;
    transfer.is_get = opcode == GETLLAR;
    if (!admit_line(machine, &transfer))
        return;
    bool fails = opcode == PUTLLC && !(self->has_reservation && self->reservation == transfer.effective);
    if (opcode != PUTLLUC) {
        self->has_reservation = opcode == GETLLAR;
        self->reservation = transfer.effective;
    }
    if (!fails)
        spu_mfc_move(machine, &transfer, machine->address);
    self->atomic_status = (SpuReply){
        .due = self->now + (opcode == PUTLLUC ? UNCONDITIONAL_ATOMIC_CYCLES : CONDITIONAL_ATOMIC_CYCLES),
        .value = opcode == GETLLAR ? GETLLAR_DONE : (opcode == PUTLLUC ? PUTLLUC_DONE : fails * PUTLLC_FAILED),
    };
    spu_activity_add(&machine->activity, transfer.is_get ? SPU_LANE_GET : SPU_LANE_PUT, self->now,
                     self->atomic_status.due);
    spu_watch_begin_dma(machine, &(SpuMfcCommand){.transfer = transfer,
                                                  .origin = machine->address,
                                                  .span_first = transfer.local,
                                                  .span_size = transfer.size,
                                                  .tag = SPU_ATOMIC_TAG});
}

static bool admit_list(SpuMachine *machine, SpuMfcCommand *command)
{
    command->list = machine->mfc.effective_low;
    command->list_left = command->transfer.size;
    command->list_local = command->transfer.local & ~(SPU_QUAD_BYTES - 1);
    command->transfer.size = 0;
    guint32 dropped = command->transfer.local - command->list_local;
    /* A small first element lands at the offset that its effective address has, which a program may well repeat. */
    if (dropped && dropped != spu_core_word(&machine->core, command->list + 4) % SPU_QUAD_BYTES &&
        spu_mfc_wants_warning(machine, command->origin))
        spu_machine_warn(machine, SPU_WARNING_IGNORED_BITS, command->origin,
                         spu_phrase_new(N_("a DMA list ignores the low 4 bits of its local address 0x%x; make it a "
                                           "multiple of 16"),
                                        command->transfer.local));
    if ((command->list | command->list_left) % 8 == 0 && command->list_left <= SPU_MAX_TRANSFER_BYTES)
        return true;
    fault(machine, spu_phrase_new(N_("A DMA list is at most 2048 entries of 8 bytes at an address that is a multiple "
                                     "of 8, and this one is %u bytes at 0x%x."),
                                  command->list_left, command->list));
    return false;
}

static bool admit_transfer(SpuMachine *machine, guint opcode, SpuMfcCommand *command)
{
    guint kind = opcode & ~(WITH_BARRIER | WITH_FENCE | WITH_LIST);
    bool known = kind == PUT || kind == PUT_RESULT || kind == GET || (kind == SEND_SIGNAL && !(opcode & WITH_LIST));
    if (!known || (opcode & WITH_BARRIER && opcode & WITH_FENCE)) {
        fault(machine, spu_phrase_new(N_("0x%x is not an MFC command. A get is 0x40, and a put 0x20."), opcode));
        return false;
    }
    if (kind == SEND_SIGNAL && command->transfer.size != sizeof(guint32)) {
        fault(machine, spu_phrase_new(N_("A signal is 4 bytes, and this one is %u."), command->transfer.size));
        return false;
    }
    command->transfer.is_get = kind == GET;
    if (opcode & (WITH_BARRIER | WITH_FENCE))
        command->order = opcode & WITH_BARRIER ? SPU_ORDER_BARRIER : SPU_ORDER_FENCE;
    return opcode & WITH_LIST ? admit_list(machine, command)
                              : spu_mfc_admit(machine, &command->transfer, command->origin);
}

/* Of the commands to the PPU's cache, only the one that zeroes a range changes what memory holds. */
static bool admit_cache_command(SpuMachine *machine, guint opcode, SpuTransfer *transfer)
{
    if (opcode != SDCRZ)
        transfer->size = 0;
    transfer->puts_zeros = true;
    transfer->local = transfer->effective % SPU_LINE_BYTES;
    return !transfer->size || spu_mfc_admit(machine, transfer, machine->address);
}

static bool admit_command(SpuMachine *machine, guint opcode, SpuMfcCommand *command)
{
    if (machine->mfc.tag >= SPU_N_TAGS) {
        fault(machine, spu_phrase_new(N_("A DMA tag is 0 to 31, and this one is %u."), machine->mfc.tag));
        return false;
    }
    if (opcode == BARRIER || opcode == EIEIO || opcode == SYNC) {
        command->order = opcode == BARRIER ? SPU_ORDER_ALL : SPU_ORDER_BARRIER;
        command->transfer.size = 0;
        machine->mfc.barrier_tags |= (guint32)(opcode == BARRIER) << command->tag;
        return true;
    }
    if (opcode == SDCRT || opcode == SDCRTST || opcode == SDCRZ || opcode == SDCRST || opcode == SDCRF)
        return admit_cache_command(machine, opcode, &command->transfer);
    if (opcode == PUTQLLUC) {
        command->order = SPU_ORDER_FENCE;
        return admit_line(machine, &command->transfer);
    }
    return admit_transfer(machine, opcode, command);
}

static void issue(SpuMachine *machine, guint opcode)
{
    SpuMfc *self = &machine->mfc;
    SpuMfcCommand command = {
        .transfer = {.effective = (guint64)self->effective_high << 32 | self->effective_low,
                     .local = self->local,
                     .size = self->size},
        .origin = machine->address,
        .tag = self->tag % SPU_N_TAGS,
    };
    if (opcode == GETLLAR || opcode == PUTLLC || opcode == PUTLLUC)
        issue_atomic(machine, opcode, command.transfer);
    else if (admit_command(machine, opcode, &command))
        spu_mfc_enqueue(machine, &command);
    /* Code with 32-bit addresses never writes it. */
    self->effective_high = 0;
}

static void request_tag_status(SpuMachine *machine, guint32 condition)
{
    SpuMfc *self = &machine->mfc;
    if (condition > LAST_TAG_CONDITION) {
        if (spu_mfc_wants_warning(machine, machine->address))
            spu_machine_warn(
                machine, SPU_WARNING_IGNORED_BITS, machine->address,
                spu_phrase_new(N_("a tag update of %u asks for nothing; give 0 (now), 1 (any) or 2 (all)"), condition));
        return;
    }
    /* An unread status stays until the new one can replace it. */
    if (self->tag_status.due != SPU_NEVER && spu_mfc_tag_condition_holds(self))
        spu_mfc_post_tag_status(machine);
    self->tag_condition = condition;
    self->tag_status.due = self->now + TAG_WAIT_CYCLES;
    if (self->tag_status.ready && spu_mfc_tag_condition_holds(self))
        spu_mfc_post_tag_status(machine);
}

void spu_mfc_write(SpuMachine *machine, guint channel, guint32 value)
{
    SpuMfc *self = &machine->mfc;
    switch (channel) {
    case SPU_CH_LSA:
        self->local = value & SPU_BYTE_ADDRESS_MASK;
        break;
    case SPU_CH_EAH:
        self->effective_high = value;
        break;
    case SPU_CH_EAL:
        self->effective_low = value;
        break;
    case SPU_CH_SIZE:
        self->size = value;
        break;
    case SPU_CH_TAG_ID:
        self->tag = value;
        break;
    case SPU_CH_CMD:
        issue(machine, value & OPCODE_MASK);
        break;
    case SPU_CH_WR_TAG_MASK:
        self->tag_mask = value;
        break;
    case SPU_CH_WR_TAG_UPDATE:
        request_tag_status(machine, value);
        break;
    default:
        spu_mfc_resume_lists(machine, value % SPU_N_TAGS);
    }
}

static guint32 read_tag_status(SpuMachine *machine)
{
    SpuMfc *self = &machine->mfc;
    guint32 done = self->tag_status.value, known = done & self->barrier_tags ? G_MAXUINT32 : done;
    spu_watch_end_dma(machine, known & ~spu_mfc_busy_tags(self));
    self->barrier_tags &= ~done;
    self->tag_status.ready = false;
    return done;
}

guint32 spu_mfc_read(SpuMachine *machine, guint channel)
{
    SpuMfc *self = &machine->mfc;
    guint32 stalled = self->stalled_tags;
    switch (channel) {
    case SPU_CH_RD_TAG_STAT:
        return read_tag_status(machine);
    case SPU_CH_RD_LIST_STALL_STAT:
        spu_watch_end_dma(machine, stalled);
        self->stalled_tags = 0;
        return stalled;
    case SPU_CH_RD_ATOMIC_STAT:
        spu_watch_end_dma(machine, (guint64)1 << SPU_ATOMIC_TAG);
        self->atomic_status.ready = false;
        return self->atomic_status.value;
    default:
        return self->tag_mask;
    }
}

guint spu_mfc_count(const SpuMfc *self, guint channel)
{
    switch (channel) {
    case SPU_CH_CMD:
        return SPU_MFC_QUEUE_LENGTH - self->n_queued;
    case SPU_CH_RD_TAG_STAT:
        return self->tag_status.ready;
    case SPU_CH_RD_LIST_STALL_STAT:
        return self->stalled_tags != 0;
    case SPU_CH_RD_ATOMIC_STAT:
        return self->atomic_status.ready;
    default:
        return 1;
    }
}
