/* The SPU's own channels: mailboxes, signals, events and the decrementer. The PPU's side is always prompt: mail and
 * signals are there from the start, and what is sent is taken at once. */
#pragma once
#include "sim/mfc.h"
#include "sim/ps3.h"

typedef enum {
    SPU_EVENT_TAG_STATUS = 0x1,
    SPU_EVENT_LIST_STALL = 0x2,
    SPU_EVENT_QUEUE_SPACE = 0x8,
    SPU_EVENT_INBOUND_MAIL = 0x10,
    SPU_EVENT_DECREMENTER = 0x20,
    SPU_EVENT_INTERRUPT_MAIL_TAKEN = 0x40,
    SPU_EVENT_MAIL_TAKEN = 0x80,
    SPU_EVENT_SIGNAL2 = 0x100,
    SPU_EVENT_SIGNAL1 = 0x200,
    SPU_EVENT_RESERVATION_LOST = 0x400,
    SPU_EVENT_MULTISOURCE_SYNC = 0x1000,
} SpuEventKind;

typedef struct {
    GArray *inbox, *outbox; /* guint32 */
    guint n_read;           /* of the inbox */
    SpuReply signals[2];
    guint32 events, event_mask;
    guint32 events_read; /* which do not raise the channel's count again until they are acknowledged */
    bool interrupts_enabled;
    guint32 interrupt_return;
    guint32 decrementer;        /* as it was set */
    gint64 decrementer_start;   /* SPU_NEVER while it is stopped */
    gint64 decrementer_expires; /* when it next turns negative */
    SpuPs3 ps3;
} SpuChannels;

void spu_channels_init(SpuChannels *self);
void spu_channels_clear(SpuChannels *self);

/* The next cycle in which an event could arise by itself, or SPU_NEVER. */
gint64 spu_channels_next_change(const SpuMachine *machine);
void spu_channels_advance(SpuMachine *machine, gint64 cycle);
bool spu_channels_have_event(const SpuChannels *self);

/* Holds the clock until the channel instruction @insn can issue. Returns false if it never does: the run has ended, or
 * an interrupt comes first. */
bool spu_channels_wait(SpuMachine *machine, const SpuInsn *insn);
/* Carries it out once it has issued. */
void spu_channels_execute(SpuMachine *machine, const SpuInsn *insn);

static inline bool spu_channels_can_interrupt(const SpuChannels *self)
{
    return self->interrupts_enabled && self->event_mask;
}
