/* One pass of each loop, run on variables, to see how each cell moves. Only guesses are made from it. */
#pragma once
#include "proof/invariant.h"

/* What a pass adds to a cell, if that is the same each time. */
typedef struct {
    SpuTerm word;      /* to all of it; or SPU_NO_TERM */
    bool is_by_halves; /* else these, to each halfword */
    guint32 halves[2];
} SpuStride;

typedef struct {
    SpuInvariant *invariant;
    bool is_written[SPU_N_VERSIONS][SPU_N_CELLS];
    GHashTable *variables; /* of the cells that are */
    bool has_run;          /* the rest is known */
    SpuWalker passes[SPU_N_VERSIONS];
    bool may_move[SPU_N_VERSIONS][SPU_N_CELLS];
    guint32 most_added[SPU_CELL_SLOTS]; /* by a trip of the old loop, if that is a small number; else 0 */
    SpuStride strides[SPU_N_VERSIONS][SPU_CELL_MEMORY];
} SpuProbe;

/* Gives the cells their variables, and the invariant its trips. */
SpuProbe *spu_probe_new(SpuInvariant *invariant);
void spu_probe_free(SpuProbe *self);
/* The state after the first pass. False if that could not be followed. */
bool spu_probe_first_pass(const SpuProbe *self, guint version, SpuTermState *state);
/* What one time round the loop of @version adds to the address of its @nth access, and what that is at first. */
bool spu_probe_stream(const SpuProbe *self, guint version, guint nth, gint32 *step, SpuTerm *first);
bool spu_probe_varies(const SpuProbe *self, SpuTerm term);

bool spu_stride_is_known(const SpuStride *self);
/* Whether it is made of constants, so that a count of passes can multiply it. */
bool spu_stride_is_constant(const SpuTerms *terms, const SpuStride *self);
/* @term after @count strides. One of those two is constant. */
SpuTerm spu_stride_advance(SpuTerms *terms, const SpuStride *self, SpuTerm term, SpuTerm count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuProbe, spu_probe_free)
