/* A run that can be paused anywhere, and taken back. Runs of one Launch are all alike, so to go back is to go forward
 * from a checkpoint. It stands before an instruction, the current one, until the run has ended. It belongs to one
 * thread at a time. */
#pragma once
#include "sim/launch.h"

#define SPU_STRETCH_LENGTH 2000u          /* instructions */
#define SPU_CHECKPOINT_BYTES (256u << 20) /* for all of a run's together */

typedef struct SpuDebugger SpuDebugger;

typedef enum {
    SPU_GO_ON, /* to a breakpoint, a watchpoint or the end; the next four pause there too */
    SPU_GO_INTO,
    SPU_GO_OVER,
    SPU_GO_OUT,
    SPU_GO_TO_ADDRESS,         /* @target */
    SPU_GO_BACK,               /* by one instruction */
    SPU_GO_ON_BACK,            /* to a breakpoint, to just before a watched byte changed, or to the start */
    SPU_GO_TO_INSTRUCTION,     /* to where @target have been executed */
    SPU_GO_TO_CYCLE,           /* to the first instruction that issues in cycle @target or later */
    SPU_GO_TO_REGISTER_WRITER, /* these three stay where they are if nothing has written @target */
    SPU_GO_TO_BYTE_WRITER,     /* what last changed it, or else what last wrote it */
    SPU_GO_TO_MAIN_BYTE_WRITER,
} SpuCourse;

typedef struct {
    SpuCourse course;
    guint64 target;
    bool by_compiled_lines; /* INTO, OVER and BACK go on while the line of C stays the same */
    guint32 length;         /* of the bytes whose writer is sought; 0 is as 1 */
} SpuJourney;

/* What led to the present, and what the current instruction will do. */
typedef struct {
    SpuTimeline *timeline; /* the latest instructions in the cycles of the run, with the current one if it issues */
    bool executes;         /* there is a current instruction, and it can issue */
    SpuQuad result;        /* that it leaves in the register that it writes */
    guint32 next;          /* where execution goes on after it */
} SpuOutlook;

/* Before the first instruction. With 0 @checkpoint_bytes it takes no checkpoints, and can only go forward. */
SpuDebugger *spu_debugger_new(SpuLaunch *launch, gsize checkpoint_bytes);
void spu_debugger_free(SpuDebugger *self);

/* Takes references to arrays of SpuBreakpoint and SpuWatchpoint, which must not change. Either may be NULL. */
void spu_debugger_set_traps(SpuDebugger *self, GArray *breakpoints, GArray *watchpoints);
/* Ends early where the run does. If @job, which may be NULL, is cancelled, a journey forward pauses where it has got
 * to, and a search backward where it began. */
void spu_debugger_go(SpuDebugger *self, SpuJourney journey, const SpuJob *job);

SpuLaunch *spu_debugger_launch(const SpuDebugger *self);
const SpuMachine *spu_debugger_machine(const SpuDebugger *self);
/* What ended the last journey, if a trap did. */
const SpuTrapHit *spu_debugger_hit(const SpuDebugger *self);
/* Whether no journey forward gets any further. */
bool spu_debugger_is_at_end(const SpuDebugger *self);
gsize spu_debugger_checkpoint_bytes(const SpuDebugger *self);

/* Needs checkpoints. The caller releases the timeline. */
SpuOutlook spu_debugger_look(SpuDebugger *self);
/* A machine in the same state, for the caller to free. A debugger without checkpoints gives its own away, and can
 * then only be freed. */
SpuMachine *spu_debugger_export_machine(SpuDebugger *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuDebugger, spu_debugger_free)
