/* One SPU: registers, local store, channels and MFC, executed bit for bit and timed by the pipeline engine. A machine
 * belongs to one thread at a time. */
#pragma once
#include "base/job.h"
#include "program/program.h"
#include "sim/activity.h"
#include "sim/transfer.h"
#include "sim/traps.h"
#include "timing/timeline.h"

#define SPU_STACK_TOP (SPU_LOCAL_STORE_SIZE - 0x30)   /* where the ABI starts $1 */
#define SPU_RETURN_ADDRESS (SPU_LOCAL_STORE_SIZE - 4) /* in $0 at the start; reaching it ends the run */
#define SPU_MAX_OUTPUT_BYTES (1u << 20)
#define SPU_MAX_MAILBOX_WORDS 65536u

/* As the SPU numbers them: byte 0 starts the preferred slot, and elements are big-endian. */
typedef struct {
    guint8 bytes[SPU_QUAD_BYTES];
} SpuQuad;

typedef enum {
    SPU_STATUS_PAUSED,      /* at the goal's trap or count, or not started */
    SPU_STATUS_LIMIT,       /* the goal's cycles have passed */
    SPU_STATUS_INTERRUPTED, /* the job was cancelled */
    SPU_STATUS_WAITING,     /* on an empty inbound mailbox or signal */
    SPU_STATUS_STOPPED,     /* from here on the run is over, until a jump or reset */
    SPU_STATUS_RETURNED,
    SPU_STATUS_FAULT,
} SpuStatus;

typedef enum {
    SPU_MACHINE_TIMED = 1 << 0,   /* counts cycles and profiles; otherwise each instruction takes one cycle */
    SPU_MACHINE_WATCHED = 1 << 1, /* warns of the mistakes that the SPU makes silently */
    SPU_MACHINE_PLAIN = 1 << 2,   /* takes no fast path: the reference that those are tested against */
} SpuMachineFlags;

/* Where a run pauses. All zeros is nowhere. */
typedef struct {
    const SpuTraps *traps;
    guint64 instructions; /* once the machine has executed this many in all */
    guint64 cycles;       /* once it has spent this many in all */
} SpuGoal;

/* What one instruction has cost. An instruction is charged the cycles since the issue before it, except that a missed
 * branch pays for its own miss. */
typedef struct {
    guint64 executions, cycles;
    guint64 stalls; /* those of the cycles in which nothing issued */
    guint64 taken;  /* times that it branched */
    gint64 called;  /* of a call: the cycles charged from there to its return */
    guint32 open_calls;
    bool is_recursive; /* it has been reached from its own callee, so @called counts cycles more than once */
} SpuTally;

typedef struct {
    SpuTransfer transfer; /* of a list, the element under way */
    guint32 origin;       /* the instruction that queued it */
    guint tag;
    gint64 cycles_left; /* negative while it waits for another command, or is a stalled list */
} SpuQueuedDma;

typedef struct SpuMachine SpuMachine;

/* A machine in the state of spu_machine_reset(). A NULL @cpu is the Cell. */
SpuMachine *spu_machine_new(SpuProgram *program, const SpuCpu *cpu, SpuMachineFlags flags);
void spu_machine_free(SpuMachine *self);

/* Loads the program's image again, empties channels and counters, clears the registers but for $0 and $1, and goes to
 * the program's entry or address 0. Main memory is unmapped. Decoded code is kept where it has not changed, so this
 * costs about one copy of the local store. */
void spu_machine_reset(SpuMachine *self);
/* Execution goes on at @address, whatever had ended it. */
void spu_machine_jump(SpuMachine *self, guint32 address);
/* @goal and @job may be NULL. Progress counts cycles. */
SpuStatus spu_machine_run(SpuMachine *self, const SpuGoal *goal, const SpuJob *job);

SpuQuad spu_machine_register(const SpuMachine *self, guint reg);
void spu_machine_set_register(SpuMachine *self, guint reg, SpuQuad value);
SpuQuad spu_machine_fpscr(const SpuMachine *self);
void spu_machine_set_fpscr(SpuMachine *self, SpuQuad value);

/* Local store. Addresses wrap. Writing over code takes effect. */
void spu_machine_read(const SpuMachine *self, guint32 address, void *bytes, gsize length);
void spu_machine_write(SpuMachine *self, guint32 address, const void *bytes, gsize length);
/* Tells a watched machine that these bytes are data, which the stack must not grow into. */
void spu_machine_claim(SpuMachine *self, guint32 address, guint32 length);
/* The address of the first quadword at or after @address that a store or DMA has written since the reset, even with
 * the same value; SPU_NO_ADDRESS if there is none. */
guint32 spu_machine_next_stored(const SpuMachine *self, guint32 address);
/* The lowest address at which a watched machine has stored through $1 into the stack at the top of local store. */
guint32 spu_machine_stack_extent(const SpuMachine *self);

/* Main memory gets a copy of @bytes. False if they overlap what is mapped or pass the last address. */
bool spu_machine_map_memory(SpuMachine *self, guint64 address, const void *bytes, gsize length);
/* False unless all of the range is mapped. */
bool spu_machine_read_memory(const SpuMachine *self, guint64 address, void *bytes, gsize length);
/* Queues a word for the inbound mailbox, which has room for any number. */
void spu_machine_post_mail(SpuMachine *self, guint32 word);
/* ORs @word into signal 1 or 2. */
void spu_machine_post_signal(SpuMachine *self, guint number, guint32 word);

SpuProgram *spu_machine_program(const SpuMachine *self);
SpuStatus spu_machine_status(const SpuMachine *self);
/* Of the next instruction; after a stop or fault, of the one that ended the run. */
guint32 spu_machine_address(const SpuMachine *self);
/* The one at that address. */
SpuInsn spu_machine_instruction(const SpuMachine *self);
/* The trap that the last run sprang, whose kind may be NONE. */
const SpuTrapHit *spu_machine_hit(const SpuMachine *self);
guint64 spu_machine_instructions(const SpuMachine *self);
guint64 spu_machine_cycles(const SpuMachine *self);
guint spu_machine_stop_code(const SpuMachine *self);
/* Why the run has stopped, faulted or is waiting; else NULL. */
const SpuPhrase *spu_machine_ending(const SpuMachine *self);
/* The words (guint32) written to either outbound mailbox, and the bytes printed, each up to its limit. */
const GArray *spu_machine_mailbox(const SpuMachine *self);
const GString *spu_machine_output(const SpuMachine *self);
const SpuMessages *spu_machine_warnings(const SpuMachine *self);
const SpuActivity *spu_machine_activity(const SpuMachine *self);

/* The DMA commands in the queue, the oldest first. False past the last. */
bool spu_machine_queued_dma(const SpuMachine *self, guint index, SpuQueuedDma *dma);

/* The rest need a timed machine. The tallies are indexed by address / 4, and the breakdown by SpuCycleKind. */
const SpuTally *spu_machine_tallies(const SpuMachine *self);
const gint64 *spu_machine_breakdown(const SpuMachine *self);
/* The calls that have not returned, and the address of each, the outermost first. */
guint spu_machine_call_depth(const SpuMachine *self);
guint32 spu_machine_call_site(const SpuMachine *self, guint index);
/* Appends each instruction to @timeline, which the caller keeps alive, until this is called with NULL. */
void spu_machine_record(SpuMachine *self, SpuTimeline *timeline);

static inline guint32 spu_quad_word(SpuQuad self, guint index)
{
    return spu_read_word(self.bytes + sizeof(guint32) * index);
}

static inline SpuQuad spu_quad_of_words(guint32 first, guint32 second, guint32 third, guint32 fourth)
{
    const guint32 words[] = {first, second, third, fourth};
    SpuQuad self;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        spu_write_word(self.bytes + sizeof(guint32) * i, words[i]);
    return self;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuMachine, spu_machine_free)
