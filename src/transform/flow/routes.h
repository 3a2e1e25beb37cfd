/* Sampled ways from a function's entry to its return. A route is the outcomes of the old code's branches, so it can be
 * followed through any arrangement whose branches have their origins. */
#pragma once
#include "rewrite/arrangement.h"
#include "transform/flow/likelihoods.h"

#define SPU_MAX_ROUTES 28

typedef struct {
    const SpuAnalysis *analysis;
    const SpuFunction *function;
    guint count;
    guint n_likely; /* the rest take every branch, or none */

    GArray *outcomes[SPU_MAX_ROUTES]; /* private from here */
    guint loop_weight;
} SpuRoutes;

typedef struct {
    gint64 cycles[SPU_MAX_ROUTES];
    double mean;  /* of the likely routes */
    double score; /* the same, with the cycles in loops weighted up, since a route cuts its loops short */
} SpuRouteTimes;

/* @unchanged is the arrangement of an empty Rewrite. The same arguments give the same routes. */
void spu_routes_init(SpuRoutes *self, const SpuAnalysis *analysis, const SpuFunction *function,
                     const SpuLikelihoods *likelihoods, const SpuArrangement *unchanged);
void spu_routes_clear(SpuRoutes *self);

/* False if a route cannot be followed. @misses may be NULL; it gets the share of the score that the misses of each of
 * the function's old words make. */
bool spu_routes_time(const SpuRoutes *self, const SpuArrangement *arrangement, SpuRouteTimes *times, double *misses);
