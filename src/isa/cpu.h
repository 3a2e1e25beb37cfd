/* A processor is a row of parameters. */
#pragma once
#include "isa/isa.h"

typedef struct {
    const char *name;
    guint8 latency[SPU_N_UNITS];
    guint8 double_block;    /* cycles for which double precision stops both pipes; it never pairs if there are any */
    bool double_slips;      /* double precision waits a cycle behind the FI unit, as single precision does */
    bool has_edp_only;      /* the double-precision compares */
    bool timing_is_assumed; /* no listing or measurement backs it */
} SpuCpu;

extern const SpuCpu spu_cpu_cell;
extern const SpuCpu spu_cpu_edp;

/* "cell" or "edp", also as GCC and spu_timing spell it. NULL for another name. */
const SpuCpu *spu_cpu_find(const char *name);

static inline bool spu_cpu_has(const SpuCpu *self, const SpuInsn *insn)
{
    return self->has_edp_only || !(insn->flags & SPU_IS_EDP_ONLY);
}
