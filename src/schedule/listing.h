/* A Code in the order and at the addresses where it will stand, with its labels, hints and padding. */
#pragma once
#include "schedule/code.h"
#include "schedule/passage.h"

#define SPU_HINT_REACH (SPU_HINT_REACH_BYTES / 4 - 1) /* in instructions, either way */

typedef enum { SPU_LINE_ITEM, SPU_LINE_LABEL, SPU_LINE_ALIGN } SpuLineKind;

typedef struct {
    SpuLineKind kind;
    guint label; /* SpuLabel */
    SpuItem item;
    bool is_kernel;
} SpuLine;

typedef struct {
    GArray *lines;        /* SpuLine */
    double cycles;        /* the judge's: for an iteration of the original loop, or for a block on its own */
    guint32 top, closing; /* the kernel's first and last address */
    guint32 end;
    SpuLevel level;
    SpuShape shape;
    guint unroll;
    bool keeps_original; /* which follows at @end */
    bool outgrows_hint;  /* the one that the loop had */
    bool restores;       /* its epilogue has registers to put right */
    bool is_plain;       /* one copy of the body, with nothing ahead of it or after it but a hint and padding */
} SpuListing;

/* NULL if @code outgrows a place of fixed size. */
SpuListing *spu_listing_new(const SpuCode *code, const SpuPassage *passage);
void spu_listing_free(SpuListing *self);

/* The straight cycles of @steps (SpuStep), with nothing in flight before them. */
double spu_time_alone(const SpuCpu *cpu, const GArray *steps);

static inline const SpuLine *spu_line_at(const SpuListing *self, guint index)
{
    return &g_array_index(self->lines, SpuLine, index);
}

static inline guint spu_listing_iterations(const SpuListing *self)
{
    return self->unroll * self->shape.copies;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuListing, spu_listing_free)
