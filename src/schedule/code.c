/* Iteration n of an operation issues n periods after iteration 0. The prologue is all that comes before the last stage
 * first runs, and the kernel the periods after that, one for each copy. */
#include "schedule/code.h"

#include "schedule/encode.h"

typedef struct {
    guint reg;
    gint32 offset, variable;
} Constant;

typedef struct {
    SpuCode *code;
    const SpuBody *body;
    gint32 *times;
    GArray *variables; /* SpuVariable: each operation's copies, then the rest */
    GArray *constants; /* Constant */
    GArray *setup;     /* SpuItem: what makes the constants */
    bool fits;
} Expansion;

SpuItem spu_item_make(SpuInsn insn)
{
    SpuItem self = {.insn = insn, .origin = SPU_NO_ADDRESS, .iteration = SPU_NONE, .exit = SPU_NONE};
    for (guint field = 0; field < G_N_ELEMENTS(self.variables); field++) {
        self.variables[field] = SPU_NONE;
        self.namesakes[field] = SPU_NO_REGISTER;
    }
    return self;
}

static gint32 floor_divide(gint32 number, gint32 divisor)
{
    return number / divisor - (number % divisor < 0);
}

static gint32 variable_of(const Expansion *self, gint32 producer, gint32 iteration)
{
    SpuWeb web = self->code->graph->webs[producer];
    gint32 copies = self->code->shape.copies, started = web.is_ring ? 0 : iteration - web.shift;
    return web.head * copies + started - copies * floor_divide(started, copies);
}

static gint32 add_variable(Expansion *self, guint namesake)
{
    g_array_append_vals(self->variables, &(SpuVariable){SPU_NO_REGISTER, namesake, false}, 1);
    return (gint32)self->variables->len - 1;
}

static void append(GArray *items, SpuInsn insn, gint32 rt, gint32 ra, gint32 rb)
{
    SpuItem item = spu_item_make(insn);
    item.variables[SPU_OPERAND_RT] = rt;
    item.variables[SPU_OPERAND_RA] = ra;
    item.variables[SPU_OPERAND_RB] = rb;
    g_array_append_val(items, item);
}

/* The variable that holds @reg plus @offset; SPU_NONE if that is @reg itself. */
static gint32 constant(Expansion *self, guint reg, gint32 offset)
{
    if (reg != SPU_NO_REGISTER && offset == 0)
        return SPU_NONE;
    for (guint i = 0; i < self->constants->len; i++) {
        const Constant *known = &g_array_index(self->constants, Constant, i);
        if (known->reg == reg && known->offset == offset)
            return known->variable;
    }
    gint32 variable = add_variable(self, reg);
    g_array_append_vals(self->constants, &(Constant){reg, offset, variable}, 1);
    self->fits &= spu_operand_holds(SPU_OPERAND_S16, offset);
    if (reg != SPU_NO_REGISTER && spu_operand_holds(SPU_OPERAND_S10, offset)) {
        append(self->setup, spu_encode(SPU_OP_AI, 0, reg, offset), variable, SPU_NONE, SPU_NONE);
        return variable;
    }
    append(self->setup, spu_encode(SPU_OP_IL, 0, offset, 0), variable, SPU_NONE, SPU_NONE);
    if (reg != SPU_NO_REGISTER)
        append(self->setup, spu_encode(SPU_OP_A, 0, 0, reg), variable, variable, SPU_NONE);
    return variable;
}

/* The variable that @use reads in @iteration, at @time, and what must be added to it. */
static gint32 resolve(Expansion *self, const SpuUse *use, gint32 iteration, gint32 time, gint32 *shortfall)
{
    *shortfall = 0;
    if (use->producer == SPU_NONE)
        return constant(self, use->reg, use->offset);
    if (!use->is_folded)
        return variable_of(self, use->producer, iteration - use->distance);
    gint32 wait = use->field == SPU_OPERAND_NONE ? 0 : self->code->graph->cpu->latency[SPU_UNIT_FX];
    gint32 newest = MAX(floor_divide(time - wait - self->times[use->producer], self->code->shape.period), -1);
    *shortfall = (iteration - newest - 1) * spu_body_at(self->body, use->producer)->offset + use->offset;
    return variable_of(self, use->producer, newest);
}

static void make_up(Expansion *self, SpuItem *item, const SpuUse *use, gint32 shortfall)
{
    if (spu_op_has_operand(item->insn.op, SPU_OPERAND_S14)) {
        self->fits &= spu_operand_holds(SPU_OPERAND_S14, item->insn.immediate + shortfall);
        item->insn = spu_insn_with_operand(&item->insn, SPU_OPERAND_S14, item->insn.immediate + shortfall);
        return;
    }
    bool is_first = use->field == SPU_OPERAND_RA;
    item->variables[is_first ? SPU_OPERAND_RB : SPU_OPERAND_RA] =
        constant(self, is_first ? item->insn.rb : item->insn.ra, shortfall);
}

/* A sum from another register's counter goes first, since that register may be put right too. */
static void keep(Expansion *self, GArray *exit, const SpuUse *use, gint32 variable, gint32 shortfall)
{
    g_autoptr(GArray) items = spu_items_new();
    if (spu_operand_holds(SPU_OPERAND_S10, shortfall))
        append(items, spu_encode(shortfall ? SPU_OP_AI : SPU_OP_ORI, use->reg, 0, shortfall), SPU_NONE, variable,
               SPU_NONE);
    else
        append(items, spu_encode(SPU_OP_A, use->reg, 0, 0), SPU_NONE, variable,
               constant(self, SPU_NO_REGISTER, shortfall));
    bool is_own = spu_body_at(self->body, use->producer)->insn.write == use->reg;
    g_array_insert_vals(exit, is_own ? exit->len : 0, items->data, 1);
}

static SpuItem instantiate(Expansion *self, gint32 index, gint32 iteration)
{
    const SpuOperation *operation = spu_body_at(self->body, index);
    SpuItem item = spu_item_make(operation->insn);
    gint32 time = self->times[index] + iteration * self->code->shape.period, shortfall;
    GArray *exit = operation->is_exit ? spu_items_new() : NULL;
    item.origin = operation->address;
    item.iteration = iteration * (gint32)self->body->unroll + (gint32)operation->copy;
    if (exit) {
        item.exit = (gint32)self->code->exits->len;
        g_ptr_array_add(self->code->exits, exit);
    } else if (operation->insn.write != SPU_NO_REGISTER) {
        item.variables[SPU_OPERAND_RT] = variable_of(self, index, iteration);
    }
    for (guint n = 0; n < operation->uses->len; n++) {
        const SpuUse *use = spu_use_at(operation, n);
        gint32 variable = resolve(self, use, iteration, time, &shortfall);
        if (exit && use->field == SPU_OPERAND_NONE)
            keep(self, exit, use, variable, shortfall);
        else if (variable != SPU_NONE)
            item.variables[use->field] = variable;
        if (use->field != SPU_OPERAND_NONE && shortfall)
            make_up(self, &item, use, shortfall);
    }
    return item;
}

static gint compare_slots(gconstpointer a, gconstpointer b, gpointer data)
{
    const Expansion *self = data;
    gint32 keys[2];
    for (guint i = 0; i < 2; i++) {
        gint32 index = *(const gint32 *)(i ? b : a);
        const SpuOperation *operation = spu_body_at(self->body, index);
        keys[i] = 4 * (self->times[index] % self->code->shape.period) + (gint32)spu_insn_pipe(&operation->insn) +
                  spu_operation_is_virtual(operation);
    }
    return keys[0] - keys[1];
}

static void expand_periods(Expansion *self)
{
    SpuShape shape = self->code->shape;
    gint32 size = spu_body_size(self->body);
    g_autofree gint32 *order = g_new0(gint32, size);
    for (gint32 i = 0; i < size; i++)
        order[i] = i;
    g_qsort_with_data(order, size, sizeof *order, compare_slots, self);
    for (gint32 period = 0; period < shape.stages - 1 + shape.copies; period++) {
        for (gint32 i = 0; i < size; i++) {
            gint32 time = self->times[order[i]], iteration = period - time / shape.period;
            if (iteration < 0)
                continue;
            SpuItem item = instantiate(self, order[i], iteration);
            item.cycle = period * shape.period + time % shape.period;
            g_array_append_val(period < shape.stages - 1 ? self->code->prologue : self->code->kernel, item);
        }
    }
}

/* The first iteration's value must be short of the limit by all but two of the copies' steps. Moving the limit back
 * may wrap round, and then the moved limit is not short of the real one. */
static void write_test(Expansion *self, const SpuCounter *counter)
{
    GArray *test = self->code->test;
    SpuUse moved = spu_counter_early_limit(counter, self->body->unroll);
    gint32 limit = constant(self, moved.reg, moved.offset),
           first_limit = constant(self, moved.reg, moved.offset + counter->step);
    gint32 fits = add_variable(self, SPU_NO_REGISTER), value = counter->offset ? fits : SPU_NONE;
    bool rises = counter->step > 0;
    g_array_append_vals(test, self->setup->data, self->setup->len);
    g_array_set_size(self->setup, 0);
    if (counter->offset)
        append(test, spu_encode(SPU_OP_AI, 0, counter->reg, counter->offset), value, SPU_NONE, SPU_NONE);
    append(test, spu_counter_compare(counter, 0, counter->reg, counter->limit_reg), fits, rises ? first_limit : value,
           rises ? value : first_limit);
    if (counter->limit_reg != SPU_NO_REGISTER) {
        gint32 is_short = add_variable(self, SPU_NO_REGISTER);
        append(test, spu_counter_compare(counter, 0, 0, counter->limit_reg), is_short, rises ? SPU_NONE : limit,
               rises ? limit : SPU_NONE);
        append(test, spu_encode(SPU_OP_AND, 0, 0, 0), fits, fits, is_short);
    }
    append(test, spu_encode(SPU_OP_BRZ, 0, 0, 0), fits, SPU_NONE, SPU_NONE);
    spu_item_at(test, test->len - 1)->target = SPU_LABEL_REST;
}

/* The original's own test, of the last iteration that the kernel ran. */
static void write_retest(Expansion *self, const SpuCounter *counter)
{
    GArray *retest = self->code->retest;
    const SpuInsn *branch = spu_program_insn(self->body->analysis->program, self->body->last);
    if (counter->compare != SPU_NO_ADDRESS) {
        guint value = counter->offset == counter->step ? counter->reg : branch->rt;
        if (counter->offset != counter->step)
            append(retest, spu_encode(SPU_OP_AI, value, counter->reg, counter->offset - counter->step), SPU_NONE,
                   SPU_NONE, SPU_NONE);
        const SpuInsn *compare = spu_program_insn(self->body->analysis->program, counter->compare);
        append(retest, spu_insn_with_operand(compare, counter->field, (gint32)value), SPU_NONE, SPU_NONE, SPU_NONE);
        spu_item_at(retest, retest->len - 1)->origin = counter->compare;
    }
    append(retest, spu_encode(spu_op_opposite(branch->op), branch->rt, 0, 0), SPU_NONE, SPU_NONE, SPU_NONE);
    spu_item_at(retest, retest->len - 1)->target = SPU_LABEL_REST_DONE;
}

/* A register's last value is in that register on entry and when the closing branch falls through. */
static void list_variables(Expansion *self)
{
    for (gint32 i = 0; i < spu_body_size(self->body) * self->code->shape.copies; i++) {
        guint own = spu_body_at(self->body, i / self->code->shape.copies)->insn.write;
        SpuVariable variable = {own, own, self->code->graph->level == SPU_LEVEL_REORDER};
        g_array_append_val(self->variables, variable);
    }
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (self->body->last_writer[reg] != SPU_NONE)
            g_array_index(self->variables, SpuVariable, variable_of(self, self->body->last_writer[reg], -1)).is_pinned =
                true;
}

static void drop_empty_stages(Expansion *self)
{
    gint32 size = spu_body_size(self->body), period = self->code->shape.period, empty = G_MAXINT32;
    for (gint32 i = 0; i < size; i++)
        empty = MIN(empty, self->times[i] / period);
    for (gint32 i = 0; i < size; i++)
        self->times[i] -= empty * period;
    self->code->shape.stages -= empty;
}

SpuCode *spu_code_new(const SpuProblem *problem, const gint32 *times)
{
    const SpuGraph *graph = problem->graph;
    g_autoptr(SpuCode) code = g_new(SpuCode, 1);
    *code = (SpuCode){graph,           problem->shape,  spu_items_new(),
                      spu_items_new(), spu_items_new(), g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                      spu_items_new()};
    g_autofree gint32 *own_times = g_memdup2(times, spu_body_size(graph->body) * sizeof *times);
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(SpuVariable));
    g_autoptr(GArray) constants = g_array_new(FALSE, FALSE, sizeof(Constant));
    g_autoptr(GArray) setup = spu_items_new();
    Expansion self = {code, graph->body, own_times, variables, constants, setup, true};

    drop_empty_stages(&self);
    list_variables(&self);
    if (graph->counter) {
        write_test(&self, graph->counter);
        write_retest(&self, graph->counter);
    }
    expand_periods(&self);
    for (guint i = 0; i < setup->len; i++)
        spu_item_at(setup, i)->cycle = (gint32)i - (gint32)setup->len;
    g_array_prepend_vals(code->prologue, setup->data, setup->len);
    return self.fits && spu_code_assign_registers(code, variables) ? g_steal_pointer(&code) : NULL;
}

void spu_code_free(SpuCode *self)
{
    g_array_unref(self->test);
    g_array_unref(self->prologue);
    g_array_unref(self->kernel);
    g_ptr_array_unref(self->exits);
    g_array_unref(self->retest);
    g_free(self);
}
