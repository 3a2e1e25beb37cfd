/* Registers for a Code's variables, by colouring their interference graph. Each keeps its own register where it can,
 * so that the user's names stay. */
#include "analysis/liveness.h"
#include "schedule/code.h"

typedef struct {
    const SpuCode *code;
    const SpuVariable *variables;
    guint count;
    GArray *live;      /* gint32 */
    GArray **rivals;   /* by variable: those (gint32) that are live when it is written, and the reverse */
    guint8 *registers; /* by variable */
    GArray *by_birth;  /* gint32: the variables in the order in which they are first written */
} Colouring;

static guint find_live(const Colouring *self, gint32 variable)
{
    guint index = 0;
    while (index < self->live->len && g_array_index(self->live, gint32, index) != variable)
        index++;
    return index;
}

static void add_reads(Colouring *self, const SpuItem *item)
{
    for (SpuOperand field = SPU_OPERAND_RT; field <= SPU_OPERAND_RC; field++) {
        gint32 variable = item->variables[field];
        if (variable != SPU_NONE && spu_ops[item->insn.op].fields_read >> field & 1 &&
            find_live(self, variable) == self->live->len)
            g_array_append_val(self->live, variable);
    }
}

static gint32 written_by(const SpuItem *item)
{
    return item->insn.write == SPU_NO_REGISTER ? SPU_NONE : item->variables[SPU_OPERAND_RT];
}

static void walk_back(Colouring *self, const GArray *items, bool notes_rivals)
{
    for (guint i = items->len; i-- > 0;) {
        const SpuItem *item = spu_item_at(items, i);
        const GArray *exit = item->exit == SPU_NONE ? NULL : self->code->exits->pdata[item->exit];
        gint32 written = written_by(item);
        for (guint n = 0; exit && n < exit->len; n++)
            add_reads(self, spu_item_at(exit, n));
        if (written != SPU_NONE && find_live(self, written) < self->live->len)
            g_array_remove_index_fast(self->live, find_live(self, written));
        for (guint n = 0; notes_rivals && written != SPU_NONE && n < self->live->len; n++) {
            gint32 rival = g_array_index(self->live, gint32, n);
            g_array_append_val(self->rivals[written], rival);
            g_array_append_val(self->rivals[rival], written);
        }
        add_reads(self, item);
    }
}

static void find_rivals(Colouring *self)
{
    const SpuCode *code = self->code;
    if (code->graph->body->is_loop)
        walk_back(self, code->kernel, false);
    walk_back(self, code->kernel, true);
    walk_back(self, code->prologue, true);
    walk_back(self, code->test, true);
    const GArray *parts[] = {code->kernel, code->test, code->prologue};
    for (guint part = 0; part < G_N_ELEMENTS(parts); part++) {
        for (guint i = 0; i < parts[part]->len; i++) {
            gint32 written = written_by(spu_item_at(parts[part], i));
            if (written != SPU_NONE)
                g_array_append_val(self->by_birth, written);
        }
    }
}

static SpuRegisters taken_by_rivals(const Colouring *self, gint32 variable)
{
    SpuRegisters taken = {{0, 0}};
    for (guint i = 0; i < self->rivals[variable]->len; i++)
        spu_registers_add(&taken, self->registers[g_array_index(self->rivals[variable], gint32, i)]);
    return taken;
}

static guint lowest(SpuRegisters set)
{
    guint reg = 0;
    while (reg < SPU_N_REGISTERS && !spu_registers_has(set, reg))
        reg++;
    return reg;
}

static SpuRegisters only(guint reg)
{
    SpuRegisters set = {{0, 0}};
    spu_registers_add(&set, reg);
    return set;
}

/* Once the walk is done, what is still live is what the code is entered with. */
static void give_own_registers(Colouring *self, bool is_thrifty)
{
    for (guint i = 0; i < self->count; i++) {
        SpuVariable variable = self->variables[i];
        bool is_seen = spu_registers_has(self->code->graph->body->kept, variable.own) ||
                       find_live(self, (gint32)i) < self->live->len;
        self->registers[i] = variable.is_pinned && (is_seen || !is_thrifty) ? variable.own : SPU_NO_REGISTER;
    }
    for (guint i = 0; i < self->by_birth->len && !is_thrifty; i++) {
        gint32 variable = g_array_index(self->by_birth, gint32, i);
        if (!spu_registers_has(taken_by_rivals(self, variable), self->variables[variable].own))
            self->registers[variable] = self->variables[variable].own;
    }
}

/* A register that an exit keeps holds only its own values, so putting one right there destroys no other. With
 * @is_thrifty, the fewest registers count for more than the user's names. */
static bool colour(Colouring *self, bool is_thrifty)
{
    const SpuBody *body = self->code->graph->body;
    SpuRegisters unused = spu_free_registers(body->analysis, body->first, body->last), opened = {{0, 0}};
    SpuRegisters borrowed = spu_registers_without(body->written, body->kept);
    spu_registers_remove(&borrowed, SPU_REGISTER_LINK);
    spu_registers_remove(&borrowed, SPU_REGISTER_STACK);
    give_own_registers(self, is_thrifty);
    for (guint i = 0; i < self->by_birth->len; i++) {
        gint32 variable = g_array_index(self->by_birth, gint32, i);
        guint own = self->variables[variable].own;
        if (self->registers[variable] != SPU_NO_REGISTER)
            continue;
        const SpuRegisters pools[] = {only(spu_registers_has(body->kept, own) ? own : SPU_NO_REGISTER), opened,
                                      is_thrifty ? borrowed : unused, is_thrifty ? unused : borrowed, only(own)};
        SpuRegisters taken = taken_by_rivals(self, variable);
        for (guint pool = 0; pool < G_N_ELEMENTS(pools) && self->registers[variable] == SPU_NO_REGISTER; pool++)
            self->registers[variable] = lowest(spu_registers_without(pools[pool], taken));
        if (self->registers[variable] == SPU_NO_REGISTER)
            return false;
        if (self->registers[variable] != own)
            spu_registers_add(&opened, self->registers[variable]);
    }
    return true;
}

static void rewrite(const Colouring *self, GArray *items)
{
    for (guint i = 0; i < items->len; i++) {
        SpuItem *item = spu_item_at(items, i);
        for (SpuOperand field = SPU_OPERAND_RT; field <= SPU_OPERAND_RC; field++) {
            if (item->variables[field] == SPU_NONE)
                continue;
            item->insn = spu_insn_with_operand(&item->insn, field, self->registers[item->variables[field]]);
            item->namesakes[field] = self->variables[item->variables[field]].namesake;
        }
    }
}

static void drop_idle_copies(GArray *exit)
{
    for (guint i = exit->len; i-- > 0;) {
        const SpuInsn *insn = &spu_item_at(exit, i)->insn;
        if (insn->op == SPU_OP_ORI && insn->rt == insn->ra)
            g_array_remove_index(exit, i);
    }
}

bool spu_code_assign_registers(SpuCode *self, const GArray *variables)
{
    g_autoptr(GArray) live = g_array_new(FALSE, FALSE, sizeof(gint32));
    g_autoptr(GArray) by_birth = g_array_new(FALSE, FALSE, sizeof(gint32));
    g_autoptr(GPtrArray) rivals = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree guint8 *registers = g_new0(guint8, variables->len);
    for (guint i = 0; i < variables->len; i++)
        g_ptr_array_add(rivals, g_array_new(FALSE, FALSE, sizeof(gint32)));
    Colouring colouring = {.code = self,
                           .variables = &g_array_index(variables, SpuVariable, 0),
                           .count = variables->len,
                           .live = live,
                           .rivals = (GArray **)rivals->pdata,
                           .registers = registers,
                           .by_birth = by_birth};
    find_rivals(&colouring);
    if (!colour(&colouring, false) && !colour(&colouring, true))
        return false;
    rewrite(&colouring, self->test);
    rewrite(&colouring, self->prologue);
    rewrite(&colouring, self->kernel);
    for (guint i = 0; i < self->exits->len; i++) {
        rewrite(&colouring, self->exits->pdata[i]);
        drop_idle_copies(self->exits->pdata[i]);
    }
    return true;
}
