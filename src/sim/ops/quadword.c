/* The handlers of semantics/quadword.def. */
#include "semantics/quadword.def"
#include "sim/ops/core.h"

SPU_QUADWORD_ROWS(SPU_DEFINE_HANDLER)

const SpuHandler spu_quadword_handlers[SPU_N_OPS + 1] = {SPU_QUADWORD_ROWS(SPU_LIST_HANDLER)};
