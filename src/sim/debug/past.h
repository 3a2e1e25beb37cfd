/* The checkpoints of a run, within a cap on their memory. Over it they are thinned, most where they are far from the
 * present. The first is always kept. */
#pragma once
#include "sim/debug/checkpoint.h"

typedef struct SpuPast SpuPast;

/* Starts with @machine as it is now. */
SpuPast *spu_past_new(const SpuMachine *machine, gsize most_bytes);
void spu_past_free(SpuPast *self);

/* Keeps the paused @machine's present. */
void spu_past_keep(SpuPast *self, const SpuMachine *machine);
/* A checkpoint for the caller to free, before the next call that keeps one. */
SpuCheckpoint *spu_past_borrow(SpuPast *self, const SpuMachine *machine);

/* The latest that has executed no more than so many instructions, or spent no more than so many cycles. */
const SpuCheckpoint *spu_past_by_instructions(const SpuPast *self, guint64 instructions);
const SpuCheckpoint *spu_past_by_cycles(const SpuPast *self, guint64 cycles);
gsize spu_past_bytes(const SpuPast *self);
