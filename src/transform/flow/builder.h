/* Adds operations to a routine, and folds or shares them on the way, so that equal values have equal references. */
#pragma once
#include "transform/function.h"

typedef struct {
    SpuRoutine *routine;
    GHashTable *made; /* private */
} SpuBuilder;

void spu_builder_init(SpuBuilder *self, SpuRoutine *routine);
void spu_builder_clear(SpuBuilder *self);

/* What the operation @ref, which is in the routine already, comes to: an argument, a constant, a twin or itself. */
SpuRef spu_builder_settle(SpuBuilder *self, SpuRef ref);
SpuRef spu_build(SpuBuilder *self, SpuOp op, SpuRef a, SpuRef b, SpuRef c, gint32 immediate);
/* @value plus @addend, in every word. */
SpuRef spu_build_offset(SpuBuilder *self, SpuRef value, gint32 addend);
/* The low @bits of @value, in each lane of that width. */
SpuRef spu_build_splat(SpuBuilder *self, guint32 value, guint bits);

static inline SpuRef spu_build_unary(SpuBuilder *self, SpuOp op, SpuRef a, gint32 immediate)
{
    return spu_build(self, op, a, SPU_NONE, SPU_NONE, immediate);
}

static inline SpuRef spu_build_binary(SpuBuilder *self, SpuOp op, SpuRef a, SpuRef b)
{
    return spu_build(self, op, a, b, SPU_NONE, 0);
}

/* The bits of @set where @mask has ones, and those of @clear elsewhere. */
static inline SpuRef spu_build_select(SpuBuilder *self, SpuRef mask, SpuRef set, SpuRef clear)
{
    return set == clear ? set : spu_build(self, SPU_OP_SELB, clear, set, mask, 0);
}

static inline bool spu_node_is(const SpuNode *self, SpuOp op)
{
    return self->kind == SPU_NODE_OPERATION && self->op == op;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuBuilder, spu_builder_clear)
