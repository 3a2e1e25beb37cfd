/* Looks out for the mistakes that the SPU makes silently. Nothing here changes what a program computes, and all of it
 * is idle unless the machine is watched. */
#pragma once
#include "isa/registers.h"
#include "sim/mfc.h"
#include "sim/ops/core.h"

#define SPU_HISTORY_LENGTH 64
#define SPU_MAX_LOOKS 16 /* at the misaligned accesses of one instruction, after which it is trusted */

typedef struct {
    guint32 first, end;
} SpuRange;

/* A register that holds a quadword whose address had low bits. */
typedef struct {
    guint32 load, quad;
    guint32 address; /* as the source has it; 0 for any other register */
} SpuSuspect;

/* The DMA at a quadword that has not been waited for. */
typedef struct {
    guint64 gets, puts;  /* a bit for each tag */
    guint32 tag, origin; /* of the latest */
} SpuPendingDma;

typedef struct {
    SpuRegisters set;
    SpuRegisters copied; /* have been given a copy of one that was not set */
} SpuSetRegisters;

typedef struct {
    /* The latest straight runs of execution, in a ring; the one under way has no end yet. */
    SpuRange history[SPU_HISTORY_LENGTH];
    guint64 n_jumps;
    SpuSuspect suspects[SPU_N_REGISTERS + 1], fresh;
    guint follow; /* instructions through which suspects are still followed, one at a time */

    GArray *data; /* SpuRange */
    guint32 stack_top, stack_extent;

    SpuRange tag_spans[SPU_N_TAGS + 1];  /* of quadwords; @end may wrap */
    guint32 tag_origins[SPU_N_TAGS + 1]; /* of each one's latest command */
    SpuPendingDma pending[SPU_N_QUADS];
    guint8 looks[SPU_N_WORDS];

    SpuSetRegisters registers;
    guint8 code_words[SPU_N_QUADS]; /* a bit for each word that is still the program's instruction */
} SpuWatch;

void spu_watch_reset(SpuMachine *machine);
/* $1 has been given a value that does not derive from its last. */
void spu_watch_place_stack(SpuMachine *machine);

void spu_watch_transfer(SpuMachine *machine, const SpuTransfer *transfer, guint32 origin);
/* Nothing makes @later wait for @earlier. */
void spu_watch_unordered(SpuMachine *machine, const SpuMfcCommand *earlier, const SpuMfcCommand *later);
void spu_watch_begin_dma(SpuMachine *machine, const SpuMfcCommand *command);
/* The program has learnt that the commands of these @tags are complete. */
void spu_watch_end_dma(SpuMachine *machine, guint64 tags);

/* The instruction at @site accesses @address. */
void spu_watch_access(SpuMachine *machine, guint32 site, guint32 address, bool is_store);
/* SpuOperation.watched_bits for the load or store that has been decoded at @site. */
guint8 spu_watch_bits(const SpuMachine *machine, guint32 site);
void spu_watch_misaligned_load(SpuMachine *machine, guint32 site, guint32 address);
void spu_watch_misaligned_store(SpuMachine *machine, guint32 site, guint32 address);
/* Call after each instruction while @follow is not 0. */
void spu_watch_follow(SpuMachine *machine, guint32 site);

/* Whether the result is ra, unchanged. */
bool spu_watch_is_copy(const SpuInsn *insn);

/* watch-unset.c: these two stand around each execution of a new block. The first returns how many of the next @count
 * instructions may run before it must look again, at least one. */
guint spu_watch_look_ahead(SpuMachine *machine, guint count);
void spu_watch_look_back(SpuMachine *machine, guint32 address, guint count);

/* watch-code.c */
void spu_watch_find_code(SpuMachine *machine);
void spu_watch_executed(SpuMachine *machine, guint32 address);
/* That quadword is about to hold @value. Returns the first instruction that is lost, or SPU_NO_ADDRESS. */
guint32 spu_watch_replace_code(SpuMachine *machine, guint quad, U32x4 value);
void spu_watch_store_near_code(SpuMachine *machine, guint32 site, guint quad, U32x4 value);

/* Execution leaves before @end, and goes on at @target. */
static inline void spu_watch_jump(SpuWatch *self, guint32 end, guint32 target)
{
    self->history[self->n_jumps++ % SPU_HISTORY_LENGTH].end = end;
    self->history[self->n_jumps % SPU_HISTORY_LENGTH].first = target;
}
