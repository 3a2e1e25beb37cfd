/* Loads and stores. The hardware wraps addresses and drops their low four bits. */
#include "isa/registers.h"
#include "sim/ops/core.h"

static inline void load_plainly(SpuCore *core, const SpuOperation *op, guint32 address)
{
    core->registers[op->rt] = core->store[address / 16];
    spu_core_go_on(core, op);
}

static inline void store_plainly(SpuCore *core, const SpuOperation *op, guint32 address)
{
    core->store[address / 16] = core->registers[op->rt];
    spu_core_go_on(core, op);
}

/* The rare cases are calls in tail position, so that the common ones need no stack frame. */
static G_GNUC_NO_INLINE void load_noticed(SpuCore *core, const SpuOperation *op, guint32 address)
{
    spu_core_notice_load(core, op, address);
    load_plainly(core, op, address);
}

static G_GNUC_NO_INLINE void store_noticed(SpuCore *core, const SpuOperation *op, guint32 address)
{
    spu_core_notice_store(core, op, address);
    store_plainly(core, op, address);
}

static inline void load(SpuCore *core, const SpuOperation *op, guint32 address)
{
    address &= SPU_BYTE_ADDRESS_MASK;
    if (G_UNLIKELY(spu_operation_loses_bits(op, address) | (core->guards[address / 16] & SPU_GUARD_GET)))
        load_noticed(core, op, address);
    else
        load_plainly(core, op, address);
}

static inline void store(SpuCore *core, const SpuOperation *op, guint32 address)
{
    address &= SPU_BYTE_ADDRESS_MASK;
    bool overflows = op->ra == SPU_REGISTER_STACK && address < core->stack_floor;
    if (G_UNLIKELY(spu_operation_loses_bits(op, address) | core->guards[address / 16] | overflows))
        store_noticed(core, op, address);
    else
        store_plainly(core, op, address);
}

#define DEFINE_HANDLER(id, access, address)                                                                            \
    static void run_##id(SpuCore *core, const SpuOperation *op)                                                        \
    {                                                                                                                  \
        G_GNUC_UNUSED const guint32 a = spu_preferred(core->registers[op->ra]),                                        \
                                    b = spu_preferred(core->registers[op->rb]), i = (guint32)op->immediate;            \
        access(core, op, address);                                                                                     \
    }

/* clang-format off */
#define ROWS(ROW) \
    ROW(LQD,  load,  a + i) \
    ROW(LQX,  load,  a + b) \
    ROW(LQA,  load,  i) \
    ROW(LQR,  load,  i) \
    ROW(STQD, store, a + i) \
    ROW(STQX, store, a + b) \
    ROW(STQA, store, i) \
    ROW(STQR, store, i)
/* clang-format on */

ROWS(DEFINE_HANDLER)

const SpuHandler spu_access_handlers[SPU_N_OPS + 1] = {ROWS(SPU_LIST_HANDLER)};
