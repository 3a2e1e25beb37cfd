/* All of a timed machine at one moment of its run, from which it goes on exactly as it did. */
#pragma once
#include "sim/machine.h"

typedef struct SpuCheckpoint SpuCheckpoint;

/* Shares what has not changed with @other, a checkpoint of the same run or NULL. @total is as in pages.h. */
SpuCheckpoint *spu_checkpoint_new(const SpuMachine *machine, const SpuCheckpoint *other, gsize *total);
void spu_checkpoint_free(SpuCheckpoint *self);
/* @machine was started as the checkpoint's own was. It stops recording. */
void spu_checkpoint_restore(const SpuCheckpoint *self, SpuMachine *machine);

guint64 spu_checkpoint_instructions(const SpuCheckpoint *self);
guint64 spu_checkpoint_cycles(const SpuCheckpoint *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuCheckpoint, spu_checkpoint_free)
