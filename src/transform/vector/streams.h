/* The arrays that a loop walks through, an element at a time. */
#pragma once
#include "transform/flow/elements.h"

#define SPU_MAX_STREAMS 8
/* Alignments of pointers, and lengths of masks. The proof goes through their 16 values each, in all combinations. */
#define SPU_MAX_UNKNOWN_OFFSETS 1

typedef struct {
    SpuSum base;      /* the address of its first access */
    SpuRef access;    /* that access */
    gint32 step;      /* bytes in a trip */
    gint32 low, high; /* the bytes of one trip, from @base: those that it stores, if it stores any */
    guint size;       /* of its largest element */
    bool is_stored;
    bool is_aligned; /* the lowest byte of a pass must start a quadword */
} SpuStream;

typedef struct {
    SpuElement element;
    SpuRef node;   /* the store, or the value that is loaded */
    guint stream;  /* an index */
    gint32 offset; /* from the stream's base */
    bool is_store;
} SpuStreamAccess;

typedef struct {
    SpuStream of[SPU_MAX_STREAMS];
    guint count;
    SpuRef n_nodes;   /* of the scalar loop */
    GArray *accesses; /* SpuStreamAccess, in the routine's order */
} SpuStreams;

/* False unless there is a stream, and nothing but streams is stored to. @self is to be cleared in any case. */
bool spu_streams_find(SpuStreams *self, SpuRoutine *routine);
void spu_streams_clear(SpuStreams *self);

/* The access that loads @value, or NULL. */
const SpuStreamAccess *spu_streams_load_of(const SpuStreams *self, SpuRef value);
/* The fewest trips after which every stream has its alignment again. */
guint spu_streams_period(const SpuStreams *self);
/* Whether a pass of @trips may do all its loads before its stores. If only a test can tell, @routine gets that. */
bool spu_streams_keep_apart(const SpuStreams *self, SpuRoutine *routine, guint trips);

/* From the stream's base to the lowest byte of a pass. */
static inline gint32 spu_stream_start(const SpuStream *self, guint trips)
{
    return self->low + MIN(self->step, 0) * (gint32)(trips - 1);
}

static inline const SpuStreamAccess *spu_streams_access(const SpuStreams *self, guint index)
{
    return &g_array_index(self->accesses, SpuStreamAccess, index);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuStreams, spu_streams_clear)
