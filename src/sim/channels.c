#include "isa/channel.h"
#include "semantics/facts.h"
#include "sim/machine-private.h"

#define CYCLES_PER_TICK 40
#define DECREMENTER_PERIOD (((gint64)G_MAXUINT32 + 1) * CYCLES_PER_TICK)
#define INBOX_DEPTH 4u
#define OUTSIDE_EVENTS (SPU_EVENT_INBOUND_MAIL | SPU_EVENT_SIGNAL1 | SPU_EVENT_SIGNAL2)

void spu_channels_init(SpuChannels *self)
{
    *self = (SpuChannels){
        .inbox = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .outbox = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .decrementer_expires = SPU_NEVER,
    };
}

void spu_channels_clear(SpuChannels *self)
{
    g_clear_pointer(&self->inbox, g_array_unref);
    g_clear_pointer(&self->outbox, g_array_unref);
}

gint64 spu_channels_next_change(const SpuMachine *machine)
{
    const SpuChannels *self = &machine->channels;
    gint64 next = spu_mfc_next_change(&machine->mfc);
    bool is_awaited = self->event_mask & ~self->events & SPU_EVENT_DECREMENTER;
    return is_awaited ? MIN(next, self->decrementer_expires) : next;
}

void spu_channels_advance(SpuMachine *machine, gint64 cycle)
{
    SpuChannels *self = &machine->channels;
    spu_mfc_advance(machine, cycle);
    for (; self->decrementer_expires <= cycle; self->decrementer_expires += DECREMENTER_PERIOD)
        self->events |= SPU_EVENT_DECREMENTER;
}

/* Mail and signals raise their events for as long as they are unread, as if the PPU sent each at the right moment. */
static guint32 enabled_events(const SpuChannels *self)
{
    guint32 unread = (self->ps3.n_answers || self->n_read < self->inbox->len ? SPU_EVENT_INBOUND_MAIL : 0) |
                     (self->signals[0].ready ? SPU_EVENT_SIGNAL1 : 0) |
                     (self->signals[1].ready ? SPU_EVENT_SIGNAL2 : 0);
    return (self->events | unread) & self->event_mask;
}

bool spu_channels_have_event(const SpuChannels *self)
{
    return enabled_events(self) & ~self->events_read;
}

static bool belongs_to_mfc(guint channel)
{
    return channel == SPU_CH_RD_TAG_MASK || (channel >= SPU_CH_LSA && channel <= SPU_CH_RD_ATOMIC_STAT);
}

/* The system's answers come ahead of the user's mail. */
static guint count_mail(const SpuChannels *self)
{
    return self->ps3.n_answers ? self->ps3.n_answers : MIN(self->inbox->len - self->n_read, INBOX_DEPTH);
}

static guint count(const SpuMachine *machine, guint channel)
{
    const SpuChannels *self = &machine->channels;
    switch (channel) {
    case SPU_CH_RD_EVENT_STAT:
        return spu_channels_have_event(self);
    case SPU_CH_RD_SIG_NOTIFY1:
    case SPU_CH_RD_SIG_NOTIFY2:
        return self->signals[channel - SPU_CH_RD_SIG_NOTIFY1].ready;
    case SPU_CH_RD_IN_MBOX:
        return count_mail(self);
    default:
        return belongs_to_mfc(channel) ? spu_mfc_count(&machine->mfc, channel)
                                       : spu_channel_direction(channel) != SPU_CHANNEL_ABSENT;
    }
}

/* A PS3 reads 0 from a channel that it lacks or that is for writing, and ignores the opposite mistake. */
static bool is_misused(const SpuInsn *insn)
{
    SpuChannelUse use = spu_channel_use(insn);
    SpuChannelDirection needed = use == SPU_CHANNEL_READ ? SPU_CHANNEL_FOR_READING : SPU_CHANNEL_FOR_WRITING;
    return use != SPU_CHANNEL_COUNTED && spu_channel_direction(insn->immediate) != needed;
}

static SpuPhrase *explain_misuse(const SpuInsn *insn)
{
    g_autofree char *number = g_strdup_printf("$ch%d", insn->immediate);
    const char *name = spu_channel_name(insn->immediate) ? spu_channel_name(insn->immediate) : number;
    if (spu_channel_direction(insn->immediate) == SPU_CHANNEL_ABSENT)
        return spu_phrase_new(N_("the Cell has no channel %d; check the number"), insn->immediate);
    return spu_channel_use(insn) == SPU_CHANNEL_READ
               ? spu_phrase_new(N_("%s can only be written, so this reads 0; check the channel"), name)
               : spu_phrase_new(N_("%s can only be read, so this does nothing; check the channel"), name);
}

static void wait_forever(SpuMachine *machine, guint channel)
{
    const char *name = spu_channel_name(channel);
    bool needs_ppu =
        channel == SPU_CH_RD_EVENT_STAT ? machine->channels.event_mask & OUTSIDE_EVENTS : !belongs_to_mfc(channel);
    if (needs_ppu)
        spu_machine_end(
            machine, SPU_STATUS_WAITING, machine->address,
            spu_phrase_append(
                spu_ps3_recall_event(&machine->channels.ps3),
                spu_phrase_or_in_window(
                    spu_phrase_new(N_("The program is waiting for the PPU on %s. --mailbox, --signal1 and "
                                      "--signal2 give it more to read."),
                                   name),
                    spu_phrase_new(N_("The program is waiting for the PPU on %s. Set Up Run gives it more to read."),
                                   name))));
    else
        spu_machine_end(machine, SPU_STATUS_FAULT, machine->address,
                        spu_phrase_new(N_("The program would wait on %s forever: nothing that it has asked for can "
                                          "end the wait."),
                                       name));
}

bool spu_channels_wait(SpuMachine *machine, const SpuInsn *insn)
{
    const SpuChannels *self = &machine->channels;
    guint channel = insn->immediate;
    if (spu_channel_use(insn) == SPU_CHANNEL_COUNTED || is_misused(insn))
        return true;
    spu_channels_advance(machine, machine->clock.cycle);
    while (machine->status == SPU_STATUS_PAUSED && !count(machine, channel)) {
        if (self->interrupts_enabled && spu_channels_have_event(self))
            return false;
        gint64 next = spu_channels_next_change(machine);
        if (next == SPU_NEVER) {
            wait_forever(machine, channel);
        } else {
            machine->clock.hold = next;
            spu_channels_advance(machine, next);
        }
    }
    return machine->status == SPU_STATUS_PAUSED;
}

static guint32 read_decrementer(const SpuChannels *self, gint64 now)
{
    return self->decrementer - (guint32)((now - MIN(now, self->decrementer_start)) / CYCLES_PER_TICK);
}

static guint32 read_signal(SpuReply *signal)
{
    guint32 value = signal->value;
    *signal = (SpuReply){0};
    return value;
}

static guint32 read_channel(SpuMachine *machine, guint channel)
{
    SpuChannels *self = &machine->channels;
    switch (channel) {
    case SPU_CH_RD_EVENT_STAT:
        return self->events_read = enabled_events(self);
    case SPU_CH_RD_SIG_NOTIFY1:
    case SPU_CH_RD_SIG_NOTIFY2:
        return read_signal(&self->signals[channel - SPU_CH_RD_SIG_NOTIFY1]);
    case SPU_CH_RD_DEC:
        return read_decrementer(self, machine->clock.cycle);
    case SPU_CH_RD_EVENT_MASK:
        return self->event_mask;
    case SPU_CH_RD_MACH_STAT:
        return self->interrupts_enabled;
    case SPU_CH_RD_SRR0:
        return self->interrupt_return;
    case SPU_CH_RD_IN_MBOX:
        self->ps3.saw_no_mail = false;
        return self->ps3.n_answers ? self->ps3.answers[--self->ps3.n_answers]
                                   : g_array_index(self->inbox, guint32, self->n_read++);
    default:
        return spu_mfc_read(machine, channel);
    }
}

/* Acknowledging the decrementer's event while it is disabled is how a program stops the decrementer. */
static void acknowledge(SpuChannels *self, guint32 events, gint64 now)
{
    self->events &= ~events;
    self->events_read = 0;
    if (events & ~self->event_mask & SPU_EVENT_DECREMENTER) {
        self->decrementer = read_decrementer(self, now);
        self->decrementer_start = self->decrementer_expires = SPU_NEVER;
    }
}

static void send_mail(SpuMachine *machine, guint32 word, SpuEventKind taken)
{
    SpuChannels *self = &machine->channels;
    self->events |= taken;
    if (self->outbox->len < SPU_MAX_MAILBOX_WORDS)
        g_array_append_val(self->outbox, word);
    else if (spu_machine_wants_warning(machine, SPU_WARNING_MAILBOX_LIMIT, machine->address))
        spu_machine_warn(
            machine, SPU_WARNING_MAILBOX_LIMIT, machine->address,
            spu_phrase_new(N_("only the first %u words of outbound mail are kept"), SPU_MAX_MAILBOX_WORDS));
}

static void write_channel(SpuMachine *machine, guint channel, guint32 value)
{
    SpuChannels *self = &machine->channels;
    gint64 now = machine->clock.cycle;
    switch (channel) {
    case SPU_CH_WR_EVENT_MASK:
        self->event_mask = value;
        self->events_read = 0;
        break;
    case SPU_CH_WR_EVENT_ACK:
        acknowledge(self, value, now);
        break;
    case SPU_CH_WR_DEC:
        self->decrementer = value;
        self->decrementer_start = now;
        self->decrementer_expires = now + ((gint64)value + 1) * CYCLES_PER_TICK;
        break;
    case SPU_CH_WR_MSSYNC_REQ:
        self->events |= SPU_EVENT_MULTISOURCE_SYNC;
        break;
    case SPU_CH_WR_SRR0:
        self->interrupt_return = value & SPU_ADDRESS_MASK;
        break;
    case SPU_CH_WR_OUT_MBOX:
        send_mail(machine, value, SPU_EVENT_MAIL_TAKEN);
        spu_ps3_take_argument(&self->ps3, value);
        break;
    case SPU_CH_WR_OUT_INTR_MBOX:
        send_mail(machine, value, SPU_EVENT_INTERRUPT_MAIL_TAKEN);
        spu_ps3_serve_mail(machine, value);
        break;
    case SPU_CH_SET_BOOKMARK:
    case SPU_CH_START_MONITOR:
    case SPU_CH_STOP_MONITOR:
        break;
    default:
        spu_mfc_write(machine, channel, value);
    }
}

void spu_channels_execute(SpuMachine *machine, const SpuInsn *insn)
{
    U32x4 *rt = &machine->core.registers[insn->rt];
    guint channel = insn->immediate;
    spu_channels_advance(machine, machine->clock.cycle);
    SpuChannelUse use = spu_channel_use(insn);
    if (is_misused(insn)) {
        if (use == SPU_CHANNEL_READ)
            *rt = spu_scalar(0);
        if (spu_machine_wants_warning(machine, SPU_WARNING_WRONG_CHANNEL, machine->address))
            spu_machine_warn(machine, SPU_WARNING_WRONG_CHANNEL, machine->address, explain_misuse(insn));
        return;
    }
    if (use == SPU_CHANNEL_WRITTEN)
        write_channel(machine, channel, spu_preferred(*rt));
    else
        *rt = spu_scalar(use == SPU_CHANNEL_READ ? read_channel(machine, channel) : count(machine, channel));
    if (use == SPU_CHANNEL_COUNTED && channel == SPU_CH_RD_IN_MBOX)
        machine->channels.ps3.saw_no_mail = !spu_preferred(*rt);
}
