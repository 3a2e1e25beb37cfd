#include "isa/cpu.h"

#define LATENCIES(double_precision)                                                                                    \
    {                                                                                                                  \
        [SPU_UNIT_FX] = 2, [SPU_UNIT_WS] = 4, [SPU_UNIT_BO] = 4, [SPU_UNIT_SP] = 6, [SPU_UNIT_FI] = 7,                 \
        [SPU_UNIT_DP] = (double_precision), [SPU_UNIT_NOP] = 1, [SPU_UNIT_LNOP] = 1, [SPU_UNIT_LS] = 6,                \
        [SPU_UNIT_SH] = 4, [SPU_UNIT_BR] = 4, [SPU_UNIT_HB] = 15, [SPU_UNIT_CH] = 6,                                   \
    }

const SpuCpu spu_cpu_cell = {.name = "cell", .latency = LATENCIES(13), .double_block = 6};
const SpuCpu spu_cpu_edp = {
    .name = "edp", .latency = LATENCIES(9), .double_slips = true, .has_edp_only = true, .timing_is_assumed = true};

const SpuCpu *spu_cpu_find(const char *name)
{
    if (g_ascii_strcasecmp(name, "cell") == 0)
        return &spu_cpu_cell;
    if (g_ascii_strcasecmp(name, "edp") == 0 || g_ascii_strcasecmp(name, "celledp") == 0 ||
        g_ascii_strcasecmp(name, "cell_edp") == 0)
        return &spu_cpu_edp;
    return NULL;
}
