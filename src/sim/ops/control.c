/* Branches, halts, the FPSCR, and the instructions that only take time. */
#include "sim/ops/core.h"

static void branch(SpuCore *core, bool taken, guint32 target)
{
    if (taken)
        core->next = target & SPU_ADDRESS_MASK;
}

static void call(SpuCore *core, const SpuOperation *op, guint32 target)
{
    core->registers[op->rt] = spu_scalar((spu_core_address_of(core, op) + 4) & SPU_ADDRESS_MASK);
    branch(core, true, target);
}

static void halt(SpuCore *core, const SpuOperation *op, bool fires)
{
    if (fires) {
        core->halted = true;
        core->end = op + 1;
    }
}

/* In @effect, a, b and t are the preferred words of ra, rb and rt, and i is the immediate. */
#define DEFINE_HANDLER(id, effect)                                                                                     \
    static void run_##id(SpuCore *core, const SpuOperation *op)                                                        \
    {                                                                                                                  \
        G_GNUC_UNUSED const guint32 a = spu_preferred(core->registers[op->ra]),                                        \
                                    b = spu_preferred(core->registers[op->rb]),                                        \
                                    t = spu_preferred(core->registers[op->rt]), i = (guint32)op->immediate;            \
        effect;                                                                                                        \
        spu_core_go_on(core, op);                                                                                      \
    }

/* clang-format off */
#define ROWS(ROW) \
    ROW(BR,     branch(core, true, i)) \
    ROW(BRA,    branch(core, true, i)) \
    ROW(BRZ,    branch(core, t == 0, i)) \
    ROW(BRNZ,   branch(core, t != 0, i)) \
    ROW(BRHZ,   branch(core, (guint16)t == 0, i)) \
    ROW(BRHNZ,  branch(core, (guint16)t != 0, i)) \
    ROW(BI,     branch(core, true, a)) \
    ROW(BIZ,    branch(core, t == 0, a)) \
    ROW(BINZ,   branch(core, t != 0, a)) \
    ROW(BIHZ,   branch(core, (guint16)t == 0, a)) \
    ROW(BIHNZ,  branch(core, (guint16)t != 0, a)) \
    ROW(BRSL,   call(core, op, i)) \
    ROW(BRASL,  call(core, op, i)) \
    ROW(BISL,   call(core, op, a)) \
    ROW(HEQ,    halt(core, op, a == b)) \
    ROW(HEQI,   halt(core, op, a == i)) \
    ROW(HGT,    halt(core, op, (gint32)a > (gint32)b)) \
    ROW(HGTI,   halt(core, op, (gint32)a > (gint32)i)) \
    ROW(HLGT,   halt(core, op, a > b)) \
    ROW(HLGTI,  halt(core, op, a > i)) \
    ROW(FSCRRD, core->registers[op->rt] = core->fpscr) \
    ROW(FSCRWR, core->fpscr = core->registers[op->ra] & spu_writable_fpscr_bits()) \
    ROW(NOP, ) ROW(LNOP, ) ROW(HBR, ) ROW(HBRA, ) ROW(HBRR, ) ROW(HBRP, ) \
    ROW(SYNC, ) ROW(SYNCC, ) ROW(DSYNC, ) ROW(MTSPR, )
/* clang-format on */

ROWS(DEFINE_HANDLER)

const SpuHandler spu_control_handlers[SPU_N_OPS + 1] = {ROWS(SPU_LIST_HANDLER)};
