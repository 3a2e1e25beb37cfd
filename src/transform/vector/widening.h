/* The making of one wide pass. A value of the scalar loop is had in two ways: whole, for one trip, or as a column,
 * which has the low bits of one of its words for every trip of the pass, each in a lane. */
#pragma once
#include "transform/vector/bytes.h"
#include "transform/vector/streams.h"

#define SPU_MAX_COLUMN_QUADS 4
/* A pass makes all its loads, and then its stores. */
#define SPU_WIDE_LOAD_SEQUENCE 1
#define SPU_WIDE_STORE_SEQUENCE 2

typedef struct {
    gint64 low, high;
} SpuLaneInterval;

/* The word's last @span bits are those of a number in @range, and the lanes hold as many of them as they can. */
typedef struct {
    SpuRef quads[SPU_MAX_COLUMN_QUADS];
    guint span; /* 0 if there is no such column */
    SpuLaneInterval range;
} SpuColumn;

typedef struct {
    SpuBuilder builder;
    SpuRoutine *routine;
    SpuStreams streams; /* its own alignments; the accesses are borrowed */
    guint trips;
    guint bits;    /* of a lane */
    guint n_quads; /* of a column; 0 if the pass is too short for one */
    /* The other words of a loaded element are its neighbours. Where the order of trips does not matter, the element
     * itself may stand for them. */
    bool ignores_turns;
    bool ignores_neighbours; /* from here on, values are needed only for stores and tests */
    bool has_scalar_work;    /* a store or an exit could not go by lanes */
    bool is_refused;

    GHashTable *in_trip, *columns, *quads; /* private */
} SpuWidening;

void spu_widening_init(SpuWidening *self, SpuRoutine *routine, const SpuStreams *streams, guint trips, guint bits);
void spu_widening_clear(SpuWidening *self);

/* All of @value, as trip @trip of the pass has it. For a carried value, @trip may be that after the last. */
SpuRef spu_widening_in_trip(SpuWidening *self, SpuRef value, guint trip);
/* Whether each trip adds the constant @step to every word of @carried. */
bool spu_is_counter(const SpuRoutine *routine, SpuRef carried, gint32 *step);
/* Whether @carried is only a value of the trip before, which no other such value goes into. */
bool spu_is_echo(const SpuRoutine *routine, SpuRef carried);
/* Whether @value needs @carried, in the same trip; or any carried value, if that is SPU_NONE. */
bool spu_depends_on(const SpuRoutine *routine, SpuRef value, SpuRef carried);

/* The address of the lowest byte of a stream, in this pass and in the first. */
SpuRef spu_widening_start(SpuWidening *self, guint stream);
SpuRef spu_widening_first_start(SpuWidening *self, guint stream);
/* Has the guard test what the pass takes for granted of them. */
void spu_widening_require_alignments(SpuWidening *self);
/* The quadword of memory that is @index after the one with that byte. */
SpuRef spu_widening_load(SpuWidening *self, guint stream, gint32 index);
/* From that byte to the element of @access in @trip. */
gint32 spu_widening_offset(const SpuWidening *self, const SpuStreamAccess *access, guint trip);
/* The byte of a stream at such an offset. */
SpuByte spu_widening_byte(SpuWidening *self, guint stream, gint32 offset);

/* Of word @word of @value. */
SpuColumn spu_widening_column(SpuWidening *self, SpuRef value, guint word);
/* The register form @op on columns. @constant is its second operand's word, if that is known. */
SpuColumn spu_column_apply(SpuWidening *self, SpuOp op, const SpuColumn args[SPU_MAX_READS], const guint32 *constant);
/* What the last @bits of a column are, read with or without a sign. */
SpuLaneInterval spu_column_range(const SpuColumn *self, guint bits, bool is_signed);

/* The quadwords of a stored stream as the pass leaves them, and whether each has a store in the original. */
typedef struct {
    SpuRef data;      /* SPU_NONE if no store touches it */
    SpuRef is_stored; /* the preferred word is not zero; SPU_NONE if it always has */
    bool is_whole;    /* every byte is new */
} SpuStoredQuad;

SpuStoredQuad spu_widening_stored_quad(SpuWidening *self, guint stream, gint32 index);
/* A store, with the place in the order and the origin of the stream's own. */
void spu_widening_store(SpuWidening *self, guint stream, SpuRef address, gint32 offset, SpuRef data);
void spu_widening_store_all(SpuWidening *self);
/* This comes last, since the tests for overlap are made from them. */
void spu_widening_drop_scalar_stores(SpuWidening *self);

/* If @carried is a sum, a least or greatest value or the like: its value after the pass, from columns. Else SPU_NONE.
 */
SpuRef spu_widening_reduce(SpuWidening *self, SpuRef carried);

static inline SpuLaneInterval spu_lane_interval_of_type(guint bits, bool is_signed)
{
    gint64 count = (gint64)1 << bits, low = is_signed ? -count / 2 : 0;
    return (SpuLaneInterval){low, low + count - 1};
}

static inline bool spu_lane_interval_fits(SpuLaneInterval self, guint bits, bool is_signed)
{
    SpuLaneInterval type = spu_lane_interval_of_type(bits, is_signed);
    return self.low >= type.low && self.high <= type.high;
}

static inline bool spu_column_is_mask(const SpuColumn *self)
{
    return self->span && self->range.low >= -1 && self->range.high <= 0;
}

/* The byte of @trip's lane that is @significance from its right end. */
static inline SpuByte spu_column_byte(const SpuWidening *widening, const SpuColumn *self, guint trip,
                                      guint significance)
{
    guint place = (trip + 1) * widening->bits / 8 - 1 - significance;
    return (SpuByte){self->quads[place / SPU_QUAD_BYTES], place % SPU_QUAD_BYTES};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuWidening, spu_widening_clear)
