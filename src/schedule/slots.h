/* A schedule in the making: which task holds each slot of the period. */
#pragma once
#include "schedule/problem.h"

typedef struct {
    const SpuProblem *problem;
    gint32 *times;       /* by task; SPU_NONE while it is not placed */
    gint32 *owners;      /* by slot and pipe */
    GPtrArray *touching; /* by task: an array of the SpuDelay that name it */
} SpuSlots;

/* Borrows @times, and places each task that has one. */
SpuSlots *spu_slots_new(const SpuProblem *problem, gint32 *times);
void spu_slots_free(SpuSlots *self);

void spu_slots_place(SpuSlots *self, gint32 index, gint32 time);
void spu_slots_evict(SpuSlots *self, gint32 index);
/* A placed task that keeps task @index from issuing at @time, its delays aside; or SPU_NONE. */
gint32 spu_slots_find_obstacle(const SpuSlots *self, gint32 index, gint32 time);
/* The times that the placed tasks' delays leave for task @index. */
void spu_slots_window(const SpuSlots *self, gint32 index, gint32 *earliest, gint32 *latest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuSlots, spu_slots_free)
