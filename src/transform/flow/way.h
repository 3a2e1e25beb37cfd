/* One way through a trip of a loop: what the registers hold on it, and the stores that it has yet to make. Stores wait
 * until ways meet, so that those of an if and its else can become one. */
#pragma once
#include "transform/flow/elements.h"
#include "transform/flow/predicates.h"

#define SPU_MAX_FRAME_SLOTS 64
#define SPU_MAX_WAITING_STORES 4

typedef struct {
    SpuNode store;
    SpuRef element; /* what it inserts, if @size is not 0 */
    guint size;
    SpuMask when; /* its value is SPU_NONE if the way always stores */
} SpuWaitingStore;

typedef struct {
    guint32 address; /* of its next instruction */
    SpuTruth truth;
    SpuRef holds[SPU_N_REGISTERS];     /* SPU_NONE for what it held at the head */
    SpuRef slots[SPU_MAX_FRAME_SLOTS]; /* the frames of inlined functions */
    gint32 stack_offset;               /* of $1, from the loop's own */
    SpuWaitingStore waiting[SPU_MAX_WAITING_STORES];
    guint n_waiting;
    SpuRef stored_at; /* the routine's size when it last made a store */
} SpuTripWay;

/* What the ways of one trip share. */
typedef struct {
    SpuLifter lifter;
    SpuBuilder builder;
    SpuPredicates predicates;
    SpuTruth possible; /* what is left once the ways that leave for the original are taken out */
} SpuWays;

SpuRef spu_way_read(SpuWays *ways, SpuTripWay *self, guint reg);

/* The stores of each of these are refused if they depend on a branch and there is no scratch, or they name a symbol. */
bool spu_way_store(SpuWays *ways, SpuTripWay *self, const SpuNode *store);
bool spu_way_make_stores(SpuWays *ways, SpuTripWay *self);
/* @self becomes both. */
bool spu_way_merge(SpuWays *ways, SpuTripWay *self, SpuTripWay *other);

static inline bool spu_way_is_certain(const SpuWays *ways, const SpuTripWay *self)
{
    return !(~self->truth & ways->possible);
}
