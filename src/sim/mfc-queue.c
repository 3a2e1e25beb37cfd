/* The MFC's queue: in which order commands start, when they end, and the elements of lists. */
#include "sim/machine-private.h"

#define LIST_STALL_BIT 0x80000000u
#define LIST_SIZE_MASK 0x7fffu
#define LIST_UNUSED_SIZE_BIT 0x8000u
#define LIST_ELEMENT_BYTES 8

enum { UPDATE_NOW, UPDATE_ANY, UPDATE_ALL };

void spu_mfc_reset(SpuMfc *self)
{
    *self = (SpuMfc){.bus_free = G_MININT32, .tag_status.due = SPU_NEVER, .atomic_status.due = SPU_NEVER};
}

guint32 spu_mfc_busy_tags(const SpuMfc *self)
{
    guint32 tags = 0;
    for (guint i = 0; i < self->n_queued; i++)
        tags |= 1u << self->queue[i].tag;
    return tags;
}

bool spu_mfc_wants_warning(SpuMachine *machine, guint32 origin)
{
    return machine->flags & SPU_MACHINE_WATCHED && spu_machine_wants_warning(machine, SPU_WARNING_IGNORED_BITS, origin);
}

bool spu_mfc_admit(SpuMachine *machine, const SpuTransfer *transfer, guint32 origin)
{
    SpuPhrase *broken = spu_transfer_check(transfer);
    if (!broken && !spu_memory_has(machine->memory, transfer->effective, transfer->size))
        broken = spu_phrase_or_in_window(
            spu_phrase_new(N_("This DMA transfer of %u bytes at 0x%llx reaches outside the main memory that is "
                              "mapped. Map it with --memory."),
                           transfer->size, (unsigned long long)transfer->effective),
            spu_phrase_new(N_("This DMA transfer of %u bytes at 0x%llx reaches outside the main memory that is mapped. "
                              "Map it in Set Up Run."),
                           transfer->size, (unsigned long long)transfer->effective));
    if (broken)
        spu_machine_end(machine, SPU_STATUS_FAULT, origin, broken);
    else
        spu_watch_transfer(machine, transfer, origin);
    return !broken;
}

void spu_mfc_move(SpuMachine *machine, const SpuTransfer *transfer, guint32 origin)
{
    SpuMfc *self = &machine->mfc;
    guint8 bytes[SPU_MAX_TRANSFER_BYTES];
    machine->activity.transfers++;
    machine->activity.bytes += transfer->size;
    if (transfer->is_get) {
        spu_memory_read(machine->memory, transfer->effective, bytes, transfer->size);
        spu_machine_receive(machine, origin, transfer->local, bytes, transfer->size);
        return;
    }
    if (transfer->puts_zeros)
        memset(bytes, 0, transfer->size);
    else
        spu_machine_read(machine, transfer->local, bytes, transfer->size);
    spu_traps_notice_write(machine, (SpuTrapHit){SPU_TRAP_TRANSFER, 0, origin, transfer->effective, true}, bytes,
                           transfer->size);
    spu_memory_write(machine->memory, transfer->effective, bytes, transfer->size);
    if (self->has_reservation && (self->reservation - transfer->effective < transfer->size ||
                                  transfer->effective - self->reservation < SPU_LINE_BYTES)) {
        self->has_reservation = false;
        machine->channels.events |= transfer->is_atomic ? 0 : SPU_EVENT_RESERVATION_LOST;
    }
}

static guint32 whole_quads(guint32 size)
{
    return (size + SPU_QUAD_BYTES - 1) & ~(SPU_QUAD_BYTES - 1);
}

/* A list may be rewritten while it is stalled, so its span ends at the next stall. */
static void measure_list(const SpuMachine *machine, SpuMfcCommand *command)
{
    command->span_first = command->list_local;
    command->span_size = 0;
    for (guint32 at = 0, head = 0; at < command->list_left && !(head & LIST_STALL_BIT); at += LIST_ELEMENT_BYTES) {
        head = spu_core_word(&machine->core, command->list + at);
        command->span_size += whole_quads(head & LIST_SIZE_MASK);
    }
}

/* Each element starts in a quadword of its own, a small one at the offset that its effective address has. */
static bool take_element(SpuMachine *machine, SpuMfcCommand *command)
{
    guint32 head = spu_core_word(&machine->core, command->list), low = spu_core_word(&machine->core, command->list + 4);
    SpuTransfer *transfer = &command->transfer;
    transfer->size = head & LIST_SIZE_MASK;
    transfer->effective = (transfer->effective & ~(guint64)G_MAXUINT32) | low;
    transfer->local = (command->list_local + low % SPU_QUAD_BYTES) & SPU_BYTE_ADDRESS_MASK;
    if (head & LIST_UNUSED_SIZE_BIT && spu_mfc_wants_warning(machine, command->origin))
        spu_machine_warn(machine, SPU_WARNING_IGNORED_BITS, command->origin,
                         spu_phrase_new(N_("the size of a list element has 15 bits, so the one at 0x%x moves %u bytes; "
                                           "split it into elements of at most 16384"),
                                        command->list, transfer->size));
    /* After the last element there is nothing to hold back. */
    command->stalls = head & LIST_STALL_BIT && command->list_left > LIST_ELEMENT_BYTES;
    command->list += LIST_ELEMENT_BYTES;
    command->list_left -= LIST_ELEMENT_BYTES;
    command->list_local += whole_quads(transfer->size);
    return spu_mfc_admit(machine, transfer, command->origin);
}

static bool waits_for(const SpuMfcCommand *later, const SpuMfcCommand *earlier)
{
    if (later->order == SPU_ORDER_ALL || earlier->order == SPU_ORDER_ALL)
        return true;
    return later->tag == earlier->tag &&
           (later->order != SPU_ORDER_NONE || (earlier->order == SPU_ORDER_BARRIER && earlier->start == SPU_NEVER));
}

static bool may_start(const SpuMfc *self, guint index)
{
    for (guint i = 0; i < index; i++)
        if (waits_for(&self->queue[index], &self->queue[i]))
            return false;
    return true;
}

/* Transfers overlap their latencies, but their data takes turns on the bus. */
static void time_transfer(SpuMachine *machine, SpuMfcCommand *command)
{
    SpuMfc *self = &machine->mfc;
    const SpuTransfer *transfer = &command->transfer;
    command->end = self->now;
    if (!transfer->size)
        return;
    command->end = self->bus_free =
        MAX(command->start + spu_transfer_latency(transfer), self->bus_free + spu_transfer_occupancy(transfer));
    spu_activity_add(&machine->activity, transfer->is_get ? SPU_LANE_GET : SPU_LANE_PUT, command->start, command->end);
}

static void start_commands(SpuMachine *machine)
{
    SpuMfc *self = &machine->mfc;
    for (guint i = 0; i < self->n_queued; i++) {
        SpuMfcCommand *command = &self->queue[i];
        if (command->end != SPU_NEVER || command->stalled || (command->start == SPU_NEVER && !may_start(self, i)))
            continue;
        command->start = MIN(command->start, self->now);
        if (command->list_left && !take_element(machine, command))
            command->stalled = true;
        else
            time_transfer(machine, command);
    }
}

/* Whether the last command is sure to start after the one at @index has ended. */
static bool follows(const SpuMfc *self, guint index)
{
    const SpuMfcCommand *earlier = &self->queue[index], *last = &self->queue[self->n_queued - 1];
    for (const SpuMfcCommand *between = earlier + 1; between <= last; between++) {
        bool same_group = between->tag == earlier->tag && between->tag == last->tag;
        if (between->order == SPU_ORDER_ALL || (same_group && between->order == SPU_ORDER_BARRIER))
            return true;
    }
    return last->tag == earlier->tag && last->order == SPU_ORDER_FENCE;
}

void spu_mfc_enqueue(SpuMachine *machine, const SpuMfcCommand *command)
{
    SpuMfc *self = &machine->mfc;
    SpuMfcCommand *queued = &self->queue[self->n_queued++];
    *queued = *command;
    queued->start = queued->end = SPU_NEVER;
    queued->span_first = command->transfer.local;
    queued->span_size = command->transfer.puts_zeros ? 0 : command->transfer.size;
    if (queued->list_left)
        measure_list(machine, queued);
    for (guint i = 0; i + 1 < self->n_queued; i++)
        if (!follows(self, i))
            spu_watch_unordered(machine, &self->queue[i], queued);
    spu_watch_begin_dma(machine, queued);
    start_commands(machine);
}

void spu_mfc_resume_lists(SpuMachine *machine, guint tag)
{
    SpuMfc *self = &machine->mfc;
    for (guint i = 0; i < self->n_queued; i++) {
        SpuMfcCommand *command = &self->queue[i];
        if (command->stalled && command->tag == tag) {
            command->stalled = command->stalls = false;
            command->start = self->now;
            command->transfer.size = 0;
            measure_list(machine, command);
            spu_watch_begin_dma(machine, command);
        }
    }
    start_commands(machine);
}

static void finish_transfer(SpuMachine *machine, guint index)
{
    SpuMfc *self = &machine->mfc;
    SpuMfcCommand *command = &self->queue[index];
    if (command->transfer.size)
        spu_mfc_move(machine, &command->transfer, command->origin);
    command->end = SPU_NEVER;
    if (command->stalls) {
        command->stalled = true;
        self->stalled_tags |= 1u << command->tag;
        machine->channels.events |= SPU_EVENT_LIST_STALL;
    } else if (!command->list_left) {
        if (self->n_queued == SPU_MFC_QUEUE_LENGTH)
            machine->channels.events |= SPU_EVENT_QUEUE_SPACE;
        memmove(command, command + 1, (--self->n_queued - index) * sizeof *command);
    }
}

bool spu_mfc_tag_condition_holds(const SpuMfc *self)
{
    guint32 done = self->tag_mask & ~spu_mfc_busy_tags(self);
    return self->tag_condition == UPDATE_NOW || (self->tag_condition == UPDATE_ANY ? done : done == self->tag_mask);
}

void spu_mfc_post_tag_status(SpuMachine *machine)
{
    SpuMfc *self = &machine->mfc;
    self->tag_status = (SpuReply){SPU_NEVER, self->tag_mask & ~spu_mfc_busy_tags(self), true};
    machine->channels.events |= SPU_EVENT_TAG_STATUS;
}

static gint64 tag_status_due(const SpuMfc *self)
{
    return self->tag_status.due != SPU_NEVER && spu_mfc_tag_condition_holds(self) ? self->tag_status.due : SPU_NEVER;
}

gint64 spu_mfc_next_change(const SpuMfc *self)
{
    gint64 next = tag_status_due(self);
    next = MIN(next, self->atomic_status.due);
    for (guint i = 0; i < self->n_queued; i++)
        next = MIN(next, self->queue[i].end);
    return next;
}

static void complete_what_is_due(SpuMachine *machine)
{
    SpuMfc *self = &machine->mfc;
    for (guint i = self->n_queued; i-- > 0;)
        if (self->queue[i].end <= self->now)
            finish_transfer(machine, i);
    start_commands(machine);
    if (tag_status_due(self) <= self->now)
        spu_mfc_post_tag_status(machine);
    if (self->atomic_status.due <= self->now)
        self->atomic_status = (SpuReply){SPU_NEVER, self->atomic_status.value, true};
}

void spu_mfc_advance(SpuMachine *machine, gint64 cycle)
{
    SpuMfc *self = &machine->mfc;
    for (gint64 next; (next = spu_mfc_next_change(self)) <= cycle;) {
        self->now = MAX(self->now, next);
        complete_what_is_due(machine);
    }
    self->now = MAX(self->now, cycle);
}

void spu_mfc_drain(SpuMachine *machine)
{
    for (gint64 next; (next = spu_mfc_next_change(&machine->mfc)) != SPU_NEVER;)
        spu_mfc_advance(machine, next);
}
