/* What is left to do once variables have their registers. */
#include "analysis/liveness.h"
#include "schedule/emitter.h"
#include "schedule/encode.h"

static void append(GArray *items, SpuInsn insn)
{
    SpuItem item = spu_item_make(insn);
    g_array_append_val(items, item);
}

static bool is_read_later(const GArray *moves, guint reg)
{
    for (guint i = 0; i < moves->len; i++)
        if (g_array_index(moves, SpuOutput, i).variable == (gint32)reg)
            return true;
    return false;
}

static void exchange(GArray *items, GArray *moves, gint32 a, gint32 b)
{
    append(items, spu_encode(SPU_OP_XOR, a, a, b));
    append(items, spu_encode(SPU_OP_XOR, b, a, b));
    append(items, spu_encode(SPU_OP_XOR, a, a, b));
    for (guint i = 0; i < moves->len; i++) {
        gint32 *source = &g_array_index(moves, SpuOutput, i).variable;
        *source = *source == a ? b : *source == b ? a : *source;
    }
}

/* They are meant all at once, so each waits until nothing more needs the register that it writes. */
static void add_moves(GArray *items, GArray *moves)
{
    while (moves->len > 0) {
        guint count = moves->len;
        for (guint i = count; i-- > 0;) {
            SpuOutput move = g_array_index(moves, SpuOutput, i);
            if (move.variable != move.reg && is_read_later(moves, move.reg))
                continue;
            if (move.variable != move.reg)
                append(items, spu_encode(SPU_OP_ORI, move.reg, move.variable, 0));
            g_array_remove_index(moves, i);
        }
        if (moves->len == count)
            exchange(items, moves, g_array_index(moves, SpuOutput, 0).reg, g_array_index(moves, SpuOutput, 0).variable);
    }
}

/* The highest of the scratch quadwords is the routine's own. */
static void add_spills(GArray *items, SpuOp op, SpuRegisters borrowed, gint32 highest)
{
    guint count = 0;
    for (gint32 reg = 0; reg < SPU_N_REGISTERS; reg++) {
        if (!spu_registers_has(borrowed, (guint)reg))
            continue;
        highest -= (gint32)SPU_QUAD_BYTES;
        SpuItem item = spu_item_make(spu_encode(op, reg, highest, SPU_REGISTER_STACK));
        item.is_private = true;
        item.has_effect = op == SPU_OP_STQD;
        item.comment = op == SPU_OP_STQD ? "borrowed" : "given back";
        g_array_insert_val(items, op == SPU_OP_STQD ? count++ : items->len, item);
    }
}

static bool has_tests(const SpuEmitter *self)
{
    return self->routine->conditions->len > 0;
}

SpuCode *spu_emitter_finish(SpuEmitter *self, bool may_borrow, const SpuItem *closing)
{
    const SpuRoutine *routine = self->routine;
    GArray **parts = self->code->parts;
    gint32 highest = 0;
    guint room = may_borrow && spu_registers_has(self->reserved, SPU_REGISTER_STACK)
                     ? spu_scratch_quadwords(routine->analysis, routine->head, &highest)
                     : 0;
    if (!spu_emitter_assign(self, MAX(room, 1) - 1))
        return NULL;
    SpuRegisters borrowed = self->code->borrowed;
    bool has_exit = routine->exits->len > 0;
    add_spills(parts[self->nest                ? SPU_PART_NEST
                     : self->split == SPU_NONE ? SPU_PART_ENTRY
                                               : SPU_PART_TESTS],
               SPU_OP_STQD, borrowed, highest);
    for (SpuCodePart part = SPU_PART_ENDING; part < SPU_N_PARTS; part++) {
        add_moves(parts[part], self->outputs[part]);
        if (part == SPU_PART_RETREAT ? has_tests(self)
            : part == SPU_PART_EXIT  ? has_exit
                                     : !self->nest && (!has_exit || routine->count.distance != SPU_NONE))
            add_spills(parts[part], SPU_OP_LQD, borrowed, highest);
    }
    if (closing)
        g_array_append_val(parts[SPU_PART_ENDING], *closing);
    if (parts[SPU_PART_KERNEL]->len == 0) {
        g_array_append_vals(parts[SPU_PART_ENTRY], parts[SPU_PART_ENDING]->data, parts[SPU_PART_ENDING]->len);
        g_array_set_size(parts[SPU_PART_ENDING], 0);
    }
    SpuRegisters kept =
        spu_registers_without(spu_live_before_under(routine->analysis, &routine->promises, routine->head), borrowed);
    for (SpuCodePart part = 0; part < SPU_N_PARTS; part++)
        if (part != SPU_PART_KERNEL)
            spu_items_schedule(parts[part], routine->analysis->model.cpu, kept);
    return g_steal_pointer(&self->code);
}
