/* An instruction that does the work of another on the other pipe. */
#pragma once
#include "transform/values/egraph.h"

/* In the order in which they are recommended. */
typedef enum {
    SPU_EQUIVALENT_COPY,
    SPU_EQUIVALENT_MASK,
    SPU_EQUIVALENT_SPREAD,
    SPU_EQUIVALENT_OTHER,
    SPU_EQUIVALENT_NONE,
} SpuEquivalentKind;

typedef struct {
    SpuEquivalentKind kind;
    SpuOp op;
    const SpuValueWay *way; /* the graph's; NULL for a copy */
} SpuEquivalent;

/* For @insn, which computes @value. It needs only constants, and values that the loop has. */
SpuEquivalent spu_find_equivalent(const SpuEClass *value, const SpuInsn *insn);
