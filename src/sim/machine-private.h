/* The machine's parts, for each other. */
#pragma once
#include "sim/calls.h"
#include "sim/channels.h"
#include "sim/memory.h"
#include "sim/traps-private.h"
#include "sim/warnings.h"
#include "sim/watch.h"

#define SPU_MAX_BLOCK_LENGTH 256u

typedef enum {
    SPU_BLOCK_IS_SYSTEM = 1 << 0,    /* one instruction that has no handler */
    SPU_BLOCK_PLACES_STACK = 1 << 1, /* its last instruction gives $1 a new value */
    SPU_BLOCK_HINTS_INDIRECTLY = 1 << 2,
    SPU_BLOCK_MAY_CALL_OR_RETURN = 1 << 3,
    SPU_BLOCK_IS_NEW = 1 << 4,   /* a watched machine has yet to see all that it sets */
    SPU_BLOCK_IS_ARMED = 1 << 5, /* a trap concerns it */
} SpuCodeBlockFlags;

/* The decoded instructions that are executed in one go from some address. Only the last can branch. */
typedef struct {
    guint64 serial; /* 0 until it is decoded */
    guint16 count;
    guint16 flags;            /* SpuCodeBlockFlags */
    guint32 first_breakpoint; /* of an armed block */
} SpuCodeBlock;

/* What a run changes here, debug/checkpoint.c must save. */
struct SpuMachine {
    SpuCore core; /* first, so that a handler's core leads to its machine */
    guint32 address;
    guint64 instructions;
    gint64 horizon; /* until this cycle, blocks follow each other with no further checks */
    SpuStatus status;
    SpuClock clock;

    gpointer allocation;
    SpuProgram *program;
    const SpuCpu *cpu;
    SpuMachineFlags flags;
    SpuChannels channels;
    SpuMfc mfc;
    SpuMemory *memory;
    GString *output;
    guint stop_code;
    SpuPhrase *ending;
    SpuMessages *warnings; /* the first of each idiom */
    SpuWarningCache warning_cache;
    bool after_branch;
    guint32 stale_code; /* a quadword of code that the running block has overwritten, or SPU_NO_ADDRESS */
    guint64 last_serial;

    SpuArming arming;
    SpuCalls calls;
    SpuActivity activity;
    SpuWatch watch;
    SpuWarned warned;
    SpuCodeBlock blocks[SPU_N_WORDS];
    SpuStep steps[SPU_N_WORDS];
};

/* Ends the run at the instruction at @address, unless it has ended. Takes @why, which may be NULL. */
void spu_machine_end(SpuMachine *self, SpuStatus status, guint32 address, SpuPhrase *why);
/* As spu_machine_write(), on behalf of a DMA command queued at @site, or of the present instruction. */
void spu_machine_receive(SpuMachine *self, guint32 site, guint32 address, const void *bytes, gsize length);
void spu_machine_store(SpuMachine *self, guint32 address, const void *bytes, gsize length);

/* Makes the instruction at @site the last of the running block. */
static inline void spu_machine_cut_block(SpuMachine *self, guint32 site)
{
    self->core.end = &self->core.operations[site / 4 + 1];
    self->horizon = G_MININT64;
}

/* Executes decoded instructions without retiring them. Returns how many, which a handler can make fewer. */
static inline guint spu_machine_execute(SpuMachine *self, guint32 address, guint count)
{
    const SpuOperation *first = &self->core.operations[address / 4];
    self->core.end = first + count;
    self->core.next = SPU_NO_ADDRESS;
    first->run(&self->core, first);
    return self->core.end - first;
}

/* decode.c */
void spu_decode_block(SpuMachine *self, guint32 address);
/* Forgets what was decoded from the quadword at @address. */
void spu_decode_forget(SpuMachine *self, guint32 address);
void spu_decode_forget_all(SpuMachine *self);

/* system.c: executes the instruction without a handler at the machine's address. */
void spu_system_execute(SpuMachine *self);

/* execute.c: accounts for the @count instructions just executed, after which comes @next. */
void spu_machine_retire(SpuMachine *self, guint count, guint32 next);
