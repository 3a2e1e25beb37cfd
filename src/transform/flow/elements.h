/* The SPU loads and stores only quadwords. These are the sequences that stand for a byte, a halfword or a word:
 *
 *     load:  lqd q,0(p); rotqby x,q,p+13          (p+14 for a halfword, p for a word)
 *     store: lqd q,0(p); cbd c,0(p); shufb r,x,q,c; stqd r,0(p) */
#pragma once
#include "transform/flow/builder.h"
#include "transform/loop.h"

typedef struct {
    SpuSum address;
    guint size;
    SpuRef load;  /* of the quadword that holds it */
    SpuRef value; /* in its preferred slot */
    SpuRef when;  /* of a store that may go to scratch instead: the word mask that chooses; else SPU_NONE */
    bool when_zero;
} SpuElement;

bool spu_element_find_load(const SpuRoutine *routine, SpuRef value, SpuElement *element);
/* Does not look at what may be stored between the load and @store. @scratch is its address, or SPU_NONE. */
bool spu_element_find_store(const SpuRoutine *routine, const SpuNode *store, SpuRef scratch, SpuElement *element);
/* The quadword @old with @value put at @address. */
SpuRef spu_element_insert(SpuBuilder *builder, SpuRef old, SpuRef value, SpuRef address, guint size);

/* Of a load or store, which need not be in the routine. False for lqa, lqr, their stores, and symbolic offsets. */
bool spu_access_sum(const SpuRoutine *routine, const SpuNode *access, SpuSum *address);
/* Whether @b is @a plus a constant. */
bool spu_sums_differ_by(const SpuSum *a, const SpuSum *b, gint32 *difference);
/* What a store stores. */
SpuRef spu_store_data(const SpuNode *store);
