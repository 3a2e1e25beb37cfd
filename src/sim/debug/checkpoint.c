#include "sim/debug/checkpoint.h"

#include "sim/debug/pages.h"
#include "sim/machine-private.h"

/* The members that are plain values. Those that point to memory of the machine's own keep doing so. */
#define PART(member)                                                                                                   \
    {                                                                                                                  \
        offsetof(SpuMachine, member), sizeof(((SpuMachine *)NULL)->member)                                             \
    }
static const struct {
    gsize offset, size;
} parts[] = {
    PART(core.registers), PART(core.fpscr),  PART(core.stack_floor),
    PART(core.halted),    PART(core.guards), PART(core.store),
    PART(status),         PART(address),     PART(stop_code),
    PART(after_branch),   PART(channels),    PART(mfc),
    PART(calls),          PART(activity),    PART(watch),
    PART(warned),         PART(arming),
};

enum { TALLIES = G_N_ELEMENTS(parts), OUTPUT, MAILBOX, FIRST_REGION };

/* They only ever grow, so their number tells whether two moments have the same. */
typedef struct {
    SpuMessages *messages;
} SavedWarnings;

struct SpuCheckpoint {
    guint64 instructions;
    SpuClockMoment clock;
    SpuPhrase *ending;
    SavedWarnings *warnings;
    GPtrArray *copies; /* SpuPages */
};

static void clear_warnings(gpointer data)
{
    spu_messages_free(((SavedWarnings *)data)->messages);
}

static SavedWarnings *save_warnings(const SpuMachine *machine, SavedWarnings *other)
{
    if (other && other->messages->n_others == machine->warnings->n_others)
        return g_rc_box_acquire(other);
    SavedWarnings *self = g_rc_box_new(SavedWarnings);
    *self = (SavedWarnings){spu_messages_new()};
    spu_messages_extend(self->messages, machine->warnings);
    return self;
}

static void restore_warnings(const SavedWarnings *self, SpuMachine *machine)
{
    if (self->messages->n_others == machine->warnings->n_others)
        return;
    spu_messages_free(machine->warnings);
    machine->warnings = spu_messages_new();
    spu_messages_extend(machine->warnings, self->messages);
}

/* The memory that copy number @index is of, or NULL past the last. */
static void *locate(const SpuMachine *machine, guint index, gsize *length)
{
    switch (index) {
    case TALLIES:
        *length = SPU_N_WORDS * sizeof(SpuTally);
        return machine->clock.tallies;
    case OUTPUT:
        *length = machine->output->len;
        return machine->output->str;
    case MAILBOX:
        *length = machine->channels.outbox->len * sizeof(guint32);
        return *length ? machine->channels.outbox->data : (void *)"";
    default:
        if (index >= FIRST_REGION)
            return spu_memory_region(machine->memory, index - FIRST_REGION, length);
        *length = parts[index].size;
        return (guint8 *)machine + parts[index].offset;
    }
}

SpuCheckpoint *spu_checkpoint_new(const SpuMachine *machine, const SpuCheckpoint *other, gsize *total)
{
    SpuCheckpoint *self = g_new(SpuCheckpoint, 1);
    *self = (SpuCheckpoint){
        .instructions = machine->instructions,
        .clock = spu_clock_save(&machine->clock),
        .ending = machine->ending ? spu_phrase_copy(machine->ending) : NULL,
        .warnings = save_warnings(machine, other ? other->warnings : NULL),
        .copies = g_ptr_array_new_with_free_func((GDestroyNotify)spu_pages_free),
    };
    const void *bytes;
    gsize length;
    for (guint i = 0; (bytes = locate(machine, i, &length)); i++)
        g_ptr_array_add(self->copies, spu_pages_new(bytes, length, other ? other->copies->pdata[i] : NULL, total));
    return self;
}

void spu_checkpoint_free(SpuCheckpoint *self)
{
    spu_phrase_free(self->ending);
    g_rc_box_release_full(self->warnings, clear_warnings);
    g_ptr_array_unref(self->copies);
    g_free(self);
}

void spu_checkpoint_restore(const SpuCheckpoint *self, SpuMachine *machine)
{
    GArray *inbox = machine->channels.inbox, *outbox = machine->channels.outbox, *data = machine->watch.data;
    spu_clock_restore(&machine->clock, &self->clock);
    spu_decode_forget_all(machine);
    g_string_set_size(machine->output, spu_pages_length(self->copies->pdata[OUTPUT]));
    g_array_set_size(outbox, spu_pages_length(self->copies->pdata[MAILBOX]) / sizeof(guint32));
    for (guint i = 0; i < self->copies->len; i++) {
        spu_pages_restore(self->copies->pdata[i], locate(machine, i, &(gsize){0}));
        machine->channels.inbox = inbox;
        machine->channels.outbox = outbox;
        machine->watch.data = data;
    }
    for (guint quad = 0; quad < SPU_N_QUADS; quad++)
        machine->core.guards[quad] &= ~SPU_GUARD_CODE;
    machine->instructions = self->instructions;
    spu_phrase_free(machine->ending);
    machine->ending = self->ending ? spu_phrase_copy(self->ending) : NULL;
    restore_warnings(self->warnings, machine);
}

guint64 spu_checkpoint_instructions(const SpuCheckpoint *self)
{
    return self->instructions;
}

guint64 spu_checkpoint_cycles(const SpuCheckpoint *self)
{
    return self->clock.cycle + 1;
}
