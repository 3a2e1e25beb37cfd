/* One DMA transfer: the rules that it must keep, and how long it takes. */
#pragma once
#include "base/phrase.h"

#define SPU_MAX_TRANSFER_BYTES 16384u
#define SPU_LINE_BYTES 128u

typedef struct {
    guint64 effective;
    guint32 local, size;
    bool is_get;
    bool is_atomic, puts_zeros;
} SpuTransfer;

/* The rule that it breaks, or NULL. */
SpuPhrase *spu_transfer_check(const SpuTransfer *self);
/* From its command to the end of its tag wait, with the bus idle. */
guint spu_transfer_latency(const SpuTransfer *self);
/* The least time from the end of the transfer before it to its own. */
guint spu_transfer_occupancy(const SpuTransfer *self);
/* How much sooner it would end with both addresses on a 128-byte line. */
guint spu_transfer_alignment_cost(const SpuTransfer *self);
