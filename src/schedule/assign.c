/* Registers for variables, by colouring their interference graph. A variable takes the register of what it is copied
 * to or from, so that the copy goes, or else its own, so that the user's names stay. */
#include "schedule/emitter.h"

#define FIRST_SCRATCH_REGISTER 2
#define WISH_ROUNDS 3

typedef struct {
    SpuEmitter *emitter;
    guint count;
    GArray *live;      /* gint32 */
    gint32 *position;  /* by variable: in @live, or SPU_NONE */
    GArray **rivals;   /* by variable: those (gint32) that are live when it is written, and the reverse */
    GArray *copies;    /* gint32, in pairs */
    GArray *by_birth;  /* gint32: the kernel's variables as it writes them, and then the others */
    guint n_in_kernel; /* of those */
    guint8 *registers; /* by variable */
    SpuRegisters borrowed;
    SpuRegisters untouchable; /* reserved, and needed between the rows of a nest */
    SpuRegisters unsettled;   /* written there, or by the moves to the outputs */
    bool *is_held;            /* by variable: from row to row */
} Colouring;

static void make_live(Colouring *self, gint32 variable)
{
    if (variable == SPU_NONE || self->position[variable] != SPU_NONE)
        return;
    self->position[variable] = (gint32)self->live->len;
    g_array_append_val(self->live, variable);
}

static void make_dead(Colouring *self, gint32 variable)
{
    gint32 at = self->position[variable];
    if (at == SPU_NONE)
        return;
    self->position[g_array_index(self->live, gint32, self->live->len - 1)] = at;
    g_array_remove_index_fast(self->live, (guint)at);
    self->position[variable] = SPU_NONE;
}

static void make_all_live(Colouring *self, const GArray *variables)
{
    for (guint i = 0; variables && i < variables->len; i++)
        make_live(self, g_array_index(variables, gint32, i));
}

static gint32 written_by(const SpuItem *item)
{
    return item->insn.write == SPU_NO_REGISTER ? SPU_NONE : item->variables[SPU_OPERAND_RT];
}

static gint32 copied_by(const SpuItem *item)
{
    bool is_copy = item->insn.op == SPU_OP_ORI && item->insn.immediate == 0 && item->origin == SPU_NO_ADDRESS;
    return is_copy ? item->variables[SPU_OPERAND_RA] : SPU_NONE;
}

static void note_write(Colouring *self, gint32 written, gint32 source)
{
    for (guint i = 0; i < self->live->len; i++) {
        gint32 rival = g_array_index(self->live, gint32, i);
        if (rival != source) {
            g_array_append_val(self->rivals[written], rival);
            g_array_append_val(self->rivals[rival], written);
        }
    }
    if (source != SPU_NONE)
        g_array_append_vals(self->copies, (gint32[]){written, source}, 2);
}

/* @at_exit is what the exit needs. */
static void walk_back(Colouring *self, SpuCodePart part, const GArray *at_exit, bool notes_rivals)
{
    GArray *items = self->emitter->code->parts[part];
    for (guint i = items->len; i-- > 0;) {
        const SpuItem *item = spu_item_at(items, i);
        gint32 written = written_by(item);
        if (written != SPU_NONE && self->position[written] == SPU_NONE && !item->has_effect &&
            part != SPU_PART_KERNEL) {
            g_array_remove_index(items, i);
            continue;
        }
        if (item->goal == SPU_GOAL_EXIT || item->goal == SPU_GOAL_RETREAT)
            make_all_live(self, item->goal == SPU_GOAL_EXIT ? at_exit : self->emitter->tested);
        if (written != SPU_NONE)
            make_dead(self, written);
        if (written != SPU_NONE && notes_rivals)
            note_write(self, written, part == SPU_PART_KERNEL ? SPU_NONE : copied_by(item));
        for (SpuOperand field = SPU_OPERAND_RT; field <= SPU_OPERAND_RC; field++)
            if (spu_ops[item->insn.op].fields_read >> field & 1)
                make_live(self, item->variables[field]);
    }
}

static void find_held(Colouring *self)
{
    const SpuEmitter *emitter = self->emitter;
    const GArray *outputs = emitter->outputs[SPU_PART_ENDING];
    g_autofree bool *is_hoisted = g_new0(bool, self->count + 1);
    for (SpuCodePart part = 0; part < SPU_N_PARTS; part++) {
        for (guint i = 0; i < emitter->code->parts[part]->len; i++) {
            const SpuItem *item = spu_item_at(emitter->code->parts[part], i);
            if (part == SPU_PART_NEST && written_by(item) != SPU_NONE)
                is_hoisted[written_by(item)] = true;
            for (SpuOperand field = SPU_OPERAND_RT; part != SPU_PART_NEST && field <= SPU_OPERAND_RC; field++) {
                gint32 variable = item->variables[field];
                if (variable == SPU_NONE)
                    continue;
                const SpuVariable *read = &g_array_index(emitter->variables, SpuVariable, variable);
                self->is_held[variable] = is_hoisted[variable];
                spu_registers_add(&self->untouchable, read->is_fixed ? read->own : SPU_NO_REGISTER);
            }
        }
    }
    self->untouchable = spu_registers_union(self->untouchable, emitter->nest->mentioned);
    self->unsettled = emitter->nest->written;
    for (guint i = 0; i < outputs->len; i++) {
        SpuOutput output = g_array_index(outputs, SpuOutput, i);
        const SpuVariable *source = &g_array_index(emitter->variables, SpuVariable, output.variable);
        self->is_held[output.variable] = is_hoisted[output.variable];
        spu_registers_add(&self->unsettled, output.reg);
        spu_registers_add(&self->untouchable, source->is_fixed ? source->own : SPU_NO_REGISTER);
    }
}

static void walk_way_out(Colouring *self, SpuCodePart part)
{
    const GArray *outputs = self->emitter->outputs[part];
    while (self->live->len > 0)
        make_dead(self, g_array_index(self->live, gint32, 0));
    for (guint i = 0; i < outputs->len; i++)
        make_live(self, g_array_index(outputs, SpuOutput, i).variable);
    for (guint variable = 0; variable < self->count; variable++)
        if (self->is_held[variable])
            make_live(self, (gint32)variable);
    walk_back(self, part, NULL, true);
}

static void list_births(Colouring *self, SpuCodePart part)
{
    const GArray *items = self->emitter->code->parts[part];
    for (guint i = 0; i < items->len; i++) {
        gint32 written = written_by(spu_item_at(items, i));
        if (written != SPU_NONE)
            g_array_append_val(self->by_birth, written);
    }
}

static void find_rivals(Colouring *self)
{
    if (self->emitter->nest)
        find_held(self);
    walk_way_out(self, SPU_PART_EXIT);
    g_autoptr(GArray) at_exit = g_array_copy(self->live);
    walk_way_out(self, SPU_PART_ENDING);
    if (self->emitter->routine->is_loop) {
        g_autoptr(GArray) at_end = g_array_copy(self->live);
        walk_back(self, SPU_PART_KERNEL, at_exit, false);
        make_all_live(self, at_end);
    }
    walk_back(self, SPU_PART_KERNEL, at_exit, true);
    walk_back(self, SPU_PART_ENTRY, NULL, true);
    make_live(self, self->emitter->split);
    walk_back(self, SPU_PART_TESTS, NULL, true);
    walk_back(self, SPU_PART_NEST, NULL, true);
    list_births(self, SPU_PART_KERNEL);
    self->n_in_kernel = self->by_birth->len;
    for (SpuCodePart part = 0; part < SPU_N_PARTS; part++)
        if (part != SPU_PART_KERNEL)
            list_births(self, part);
}

static SpuRegisters taken_by_rivals(const Colouring *self, gint32 variable)
{
    SpuRegisters taken = self->is_held[variable] ? self->unsettled : (SpuRegisters){{0, 0}};
    for (guint i = 0; i < self->rivals[variable]->len; i++)
        spu_registers_add(&taken, self->registers[g_array_index(self->rivals[variable], gint32, i)]);
    return taken;
}

static void grant(Colouring *self, gint32 variable, guint reg)
{
    bool is_open = !spu_registers_has(self->emitter->reserved, reg) || spu_registers_has(self->borrowed, reg);
    if (self->registers[variable] == SPU_NO_REGISTER && reg != SPU_NO_REGISTER && reg != SPU_REGISTER_STACK &&
        is_open && !spu_registers_has(taken_by_rivals(self, variable), reg))
        self->registers[variable] = (guint8)reg;
}

static void follow_copies(Colouring *self, gint32 variable)
{
    const gint32 *ends = &g_array_index(self->copies, gint32, 0);
    for (guint i = 0; i < self->copies->len; i++)
        if (variable == SPU_NONE || ends[i] == variable)
            grant(self, ends[i ^ 1], self->registers[ends[i]]);
}

static void grant_wishes(Colouring *self)
{
    follow_copies(self, SPU_NONE);
    for (SpuCodePart part = SPU_PART_ENDING; part <= SPU_PART_EXIT; part++) {
        const GArray *outputs = self->emitter->outputs[part];
        for (guint i = 0; i < outputs->len; i++)
            grant(self, g_array_index(outputs, SpuOutput, i).variable, g_array_index(outputs, SpuOutput, i).reg);
    }
    for (guint round = 0; round < WISH_ROUNDS; round++)
        follow_copies(self, SPU_NONE);
}

/* The first of @pool from @start on, round and round; SPU_NO_REGISTER if it is empty. */
static guint next_in(SpuRegisters pool, guint start)
{
    for (guint i = 0; i < SPU_N_REGISTERS; i++)
        if (spu_registers_has(pool, (start + i) % SPU_N_REGISTERS))
            return (start + i) % SPU_N_REGISTERS;
    return SPU_NO_REGISTER;
}

/* Straight code goes round the registers, so that its instructions can pass each other. Those that the ABI has a
 * function preserve are borrowed first. */
static guint choose(Colouring *self, gint32 variable, guint start, SpuRegisters *opened)
{
    SpuRegisters taken = taken_by_rivals(self, variable);
    SpuRegisters usable =
        spu_registers_without(spu_registers_range(FIRST_SCRATCH_REGISTER, SPU_N_REGISTERS - 1), taken);
    SpuRegisters unreserved = spu_registers_without(usable, self->emitter->reserved);
    guint reg = next_in(spu_registers_without(*opened, taken), start);
    if (reg == SPU_NO_REGISTER || (start > 0 && reg < start && next_in(unreserved, start) != SPU_NO_REGISTER))
        reg = next_in(unreserved, start);
    if (reg == SPU_NO_REGISTER) {
        reg = next_in(spu_registers_without(usable, self->untouchable), SPU_REGISTER_FIRST_SAVED);
        spu_registers_add(&self->borrowed, reg);
    }
    spu_registers_add(opened, reg);
    return reg;
}

/* With @is_thrifty, the fewest registers count for more than the user's names. Returns how many are borrowed. */
static guint colour(Colouring *self, bool is_thrifty)
{
    const SpuVariable *variables = &g_array_index(self->emitter->variables, SpuVariable, 0);
    SpuRegisters opened = {{0, 0}};
    self->borrowed = opened;
    for (guint i = 0; i < self->count; i++)
        self->registers[i] = variables[i].is_fixed ? variables[i].own : SPU_NO_REGISTER;
    if (!is_thrifty)
        grant_wishes(self);
    for (guint i = 0; i < self->n_in_kernel && !is_thrifty; i++) {
        gint32 variable = g_array_index(self->by_birth, gint32, i);
        grant(self, variable, variables[variable].own);
        follow_copies(self, variable);
    }
    for (guint i = 0, start = 0; i < self->by_birth->len; i++) {
        gint32 variable = g_array_index(self->by_birth, gint32, i);
        if (i == self->n_in_kernel)
            grant_wishes(self);
        if (self->registers[variable] != SPU_NO_REGISTER)
            continue;
        self->registers[variable] = (guint8)choose(self, variable, start, &opened);
        if (self->registers[variable] == SPU_NO_REGISTER)
            return G_MAXUINT;
        start = i < self->n_in_kernel ? 0 : self->registers[variable] + 1u;
        follow_copies(self, variable);
    }
    return spu_registers_count(self->borrowed);
}

static void rewrite(const Colouring *self, SpuCodePart part)
{
    GArray *items = self->emitter->code->parts[part];
    GArray *outputs = self->emitter->outputs[part];
    for (guint i = items->len; i-- > 0;) {
        SpuItem *item = spu_item_at(items, i);
        for (SpuOperand field = SPU_OPERAND_RT; field <= SPU_OPERAND_RC; field++) {
            if (item->variables[field] == SPU_NONE)
                continue;
            item->insn = spu_insn_with_operand(&item->insn, field, self->registers[item->variables[field]]);
            item->namesakes[field] = g_array_index(self->emitter->variables, SpuVariable, item->variables[field]).own;
        }
        if (copied_by(item) != SPU_NONE && item->insn.rt == item->insn.ra)
            g_array_remove_index(items, i);
    }
    for (guint i = 0; i < outputs->len; i++)
        g_array_index(outputs, SpuOutput, i).variable = self->registers[g_array_index(outputs, SpuOutput, i).variable];
}

bool spu_emitter_assign(SpuEmitter *self, guint most_borrowed)
{
    guint count = self->variables->len;
    g_autoptr(GArray) live = g_array_new(FALSE, FALSE, sizeof(gint32));
    g_autoptr(GArray) copies = g_array_sized_new(FALSE, FALSE, sizeof(gint32), 1);
    g_autoptr(GArray) by_birth = g_array_new(FALSE, FALSE, sizeof(gint32));
    g_autoptr(GPtrArray) rivals = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree guint8 *registers = g_new0(guint8, count + 1);
    g_autofree bool *is_held = g_new0(bool, count + 1);
    g_autofree gint32 *position = g_new0(gint32, count + 1);
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(rivals, g_array_new(FALSE, FALSE, sizeof(gint32)));
        position[i] = SPU_NONE;
    }
    Colouring colouring = {.emitter = self,
                           .count = count,
                           .live = live,
                           .position = position,
                           .is_held = is_held,
                           .rivals = (GArray **)rivals->pdata,
                           .copies = copies,
                           .by_birth = by_birth,
                           .registers = registers};
    find_rivals(&colouring);
    guint n_borrowed = colour(&colouring, false);
    if (n_borrowed > 0) {
        guint fewest = colour(&colouring, true);
        bool is_better = fewest < n_borrowed && (n_borrowed > most_borrowed || fewest + 1 < n_borrowed);
        n_borrowed = is_better ? fewest : colour(&colouring, false);
    }
    if (n_borrowed > most_borrowed)
        return false;
    for (SpuCodePart part = 0; part < SPU_N_PARTS; part++)
        rewrite(&colouring, part);
    self->code->borrowed = colouring.borrowed;
    if (self->split != SPU_NONE)
        spu_registers_add(&self->code->split, registers[self->split]);
    return true;
}
