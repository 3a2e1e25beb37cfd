/* The handlers of semantics/integer.def. */
#include "semantics/integer.def"
#include "sim/ops/core.h"

SPU_INTEGER_ROWS(SPU_DEFINE_HANDLER)

const SpuHandler spu_integer_handlers[SPU_N_OPS + 1] = {SPU_INTEGER_ROWS(SPU_LIST_HANDLER)};
