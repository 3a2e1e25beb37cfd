/* The times are fitted to measurements of a PS3 by the CellGov project and the PS3 Linux Information Site. */
#include "sim/transfer.h"

#define QUAD_BYTES 16u
#define LEAST_OCCUPANCY 57u
#define PARTIAL_LINE_CYCLES 90u

typedef struct {
    guint setup, per_line;
} Rate;

static const Rate short_get = {540, 15}, long_get = {350, 29}, skewed_get = {370, 70}, put = {335, 18};

SpuPhrase *spu_transfer_check(const SpuTransfer *self)
{
    unsigned long long effective = self->effective;
    bool is_small = self->size < QUAD_BYTES;
    if (self->size > SPU_MAX_TRANSFER_BYTES)
        return spu_phrase_new(N_("A DMA transfer is at most 16384 bytes, and this one is %u. Split it, or use a list."),
                              self->size);
    if (is_small ? self->size & (self->size - 1) : self->size % QUAD_BYTES)
        return spu_phrase_new(N_("A DMA transfer is 1, 2, 4 or 8 bytes or a multiple of 16, and this one is %u."),
                              self->size);
    guint alignment = MIN(self->size, QUAD_BYTES);
    if (self->size && (self->local | effective) % alignment)
        return spu_phrase_new(N_("A DMA transfer of %u bytes needs addresses that are multiples of %u, and these are "
                                 "0x%x in local store and 0x%llx in main memory."),
                              self->size, alignment, self->local, effective);
    if (self->size && (self->local ^ effective) % QUAD_BYTES)
        return spu_phrase_new(N_("The two addresses of a DMA transfer must agree in their low four bits, and these are "
                                 "0x%x in local store and 0x%llx in main memory."),
                              self->local, effective);
    return NULL;
}

static guint count_lines(const SpuTransfer *self)
{
    return (self->effective % SPU_LINE_BYTES + self->size + SPU_LINE_BYTES - 1) / SPU_LINE_BYTES;
}

static const Rate *rate_of(const SpuTransfer *self)
{
    if (!self->is_get)
        return &put;
    return (self->effective ^ self->local) % SPU_LINE_BYTES ? &skewed_get : &long_get;
}

guint spu_transfer_latency(const SpuTransfer *self)
{
    const Rate *rate = rate_of(self);
    guint lines = count_lines(self), cycles = rate->setup + rate->per_line * lines;
    if (rate == &long_get && self->effective % SPU_LINE_BYTES)
        cycles += PARTIAL_LINE_CYCLES;
    return self->is_get ? MAX(cycles, short_get.setup + short_get.per_line * lines) : cycles;
}

guint spu_transfer_occupancy(const SpuTransfer *self)
{
    return MAX(LEAST_OCCUPANCY, rate_of(self)->per_line * count_lines(self));
}

guint spu_transfer_alignment_cost(const SpuTransfer *self)
{
    SpuTransfer aligned = {.size = self->size, .is_get = self->is_get};
    return self->size ? spu_transfer_latency(self) - spu_transfer_latency(&aligned) : 0;
}
