/* Where an instruction points, and what points at a function. */
#pragma once
#include "analysis/analysis.h"

typedef enum { SPU_CALLER_CALLS, SPU_CALLER_JUMPS, SPU_CALLER_TAKES_ADDRESS } SpuCallerKind;

typedef struct {
    guint32 address;
    SpuCallerKind kind;
} SpuCaller;

/* The target of a branch or hint, or the place that an operand names; else SPU_NO_ADDRESS. */
guint32 spu_referenced_address(const SpuProgram *program, guint32 address);
/* The instructions (SpuCaller) that lead to @function's start, by address. Its own loops are not among them. */
GArray *spu_list_callers(const SpuAnalysis *analysis, const SpuFunction *function);
/* NULL where there is no instruction. */
const SpuFunction *spu_function_at(const SpuAnalysis *analysis, guint32 address);
