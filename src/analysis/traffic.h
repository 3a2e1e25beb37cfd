/* Where the loads and stores of a loop's path go, from one iteration to the next. */
#pragma once
#include "analysis/path.h"

#define SPU_MAX_RELAY_DISTANCE 64

/* A load that certainly reads the quadword that a store has written. */
typedef struct {
    guint store, load; /* indexes of the path's steps */
    guint distance;    /* in iterations; 0 within one */
} SpuRelay;

typedef struct {
    GArray *relays; /* SpuRelay, by load */
    guint stride;   /* the bytes by which most stores, else most loads, move on in an iteration; 0 if none does */
} SpuTraffic;

SpuTraffic spu_traffic_follow(const SpuAnalysis *analysis, const SpuLoop *loop, const SpuPath *path);
void spu_traffic_clear(SpuTraffic *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuTraffic, spu_traffic_clear)
