/* Traps while a run is armed with them. A breakpoint is a flag on the blocks that hold it, and a watchpoint a guard on
 * its quadwords, so all other code runs at full speed. */
#pragma once
#include "sim/machine.h"

typedef struct {
    SpuBreakpoint breakpoint;
    guint64 executions;
} SpuArmedBreakpoint;

typedef struct {
    SpuTraps traps;
    SpuArmedBreakpoint *breakpoints; /* by address, and ended by SPU_NO_ADDRESS; NULL unless it is armed */
    guint64 resumed_at;              /* a count of instructions, or G_MAXUINT64 */
    SpuTrapHit hit;
    bool hit_is_fresh; /* its instruction has not retired, so its count is not known yet */
} SpuArming;

/* @traps may be NULL. Forgets the last hit. */
void spu_traps_arm(SpuMachine *machine, const SpuTraps *traps);
void spu_traps_disarm(SpuMachine *machine);
/* Flags the decoded block at @address if a trap concerns it. */
void spu_traps_mark_block(SpuMachine *machine, guint32 address);

/* Whether a breakpoint pauses the run at the start of that flagged block. */
bool spu_traps_hold_back(SpuMachine *machine);
/* Executes up to @count instructions of the flagged block at the machine's address, and returns how many. */
guint spu_traps_execute(SpuMachine *machine, guint count);
/* Likewise for an instruction without a handler, which is not held back. */
void spu_traps_execute_system(SpuMachine *machine);

/* The instruction at @site is about to put these bytes at @address, by a STORE or a TRANSFER. */
void spu_traps_notice_write(SpuMachine *machine, SpuTrapHit write, const guint8 *bytes, gsize length);
void spu_traps_notice_return(SpuMachine *machine, guint32 site);
/* Call between instructions. */
bool spu_traps_have_sprung(SpuMachine *machine);
