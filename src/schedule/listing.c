#include "schedule/listing.h"

#include "schedule/encode.h"
#include "schedule/rows.h"
#include "timing/steady.h"

#define SPARE_WORDS 4 /* for the alignment and the hint itself */

static void add_label(SpuListing *self, guint label)
{
    g_array_append_vals(self->lines, &(SpuLine){.kind = SPU_LINE_LABEL, .label = label}, 1);
}

static void add_item(SpuListing *self, SpuItem item)
{
    g_array_append_vals(self->lines, &(SpuLine){.kind = SPU_LINE_ITEM, .item = item}, 1);
    self->end += 4;
}

static void add_items(SpuListing *self, const GArray *items)
{
    for (guint i = 0; i < items->len; i++)
        add_item(self, *spu_item_at(items, i));
}

static SpuItem aimed(SpuOp op, guint hinted, guint target)
{
    SpuItem item = spu_item_make(spu_encode(op, 0, 0, 0));
    item.hinted = hinted;
    item.target = target;
    return item;
}

static SpuItem kernel_hint(void)
{
    return aimed(SPU_OP_HBRR, SPU_LABEL_BRANCH, SPU_LABEL_KERNEL);
}

static void keep_parity(SpuListing *self, guint32 address)
{
    if (self->end % 8 != address % 8)
        add_item(self, spu_item_make(spu_insn_decode(spu_padding_word(self->end))));
}

static guint count_words(const GArray *rows)
{
    g_autoptr(GArray) items = spu_rows_pad(rows, 0, SPU_NO_ADDRESS);
    return items->len;
}

static GArray *list_steps(const GArray *items, guint32 address)
{
    GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(SpuStep), items->len);
    for (guint i = 0; i < items->len; i++) {
        SpuStep step = spu_step_make(&spu_item_at(items, i)->insn, address + 4 * i);
        if (spu_item_at(items, i)->hinted == SPU_LABEL_BRANCH) {
            step.hint_branch = address + 4 * (items->len - 1);
            step.hint_target = address;
        }
        g_array_append_val(steps, step);
    }
    return steps;
}

static double time_kernel(const SpuCpu *cpu, const GArray *kernel, guint32 top)
{
    g_autoptr(GArray) steps = list_steps(kernel, top);
    SpuPass pass = {&g_array_index(steps, SpuStep, 0), steps->len, top + 4 * (steps->len - 1), top};
    return spu_steady_measure(cpu, &pass).cycles;
}

/* A kernel too short to hang gets the two hbrp only if it would starve without them. */
static GArray *pad_kernel(const SpuCode *code, bool *has_hint)
{
    const SpuCpu *cpu = code->graph->cpu;
    g_autoptr(GArray) rows = spu_rows_new(code->kernel, cpu);
    *has_hint = count_words(rows) + 2 * SPARE_WORDS > SPU_HINT_REACH;
    if (*has_hint)
        spu_rows_hint(rows, kernel_hint());
    g_autoptr(GArray) bare = spu_rows_pad(rows, 0, SPU_NO_ADDRESS);
    spu_rows_guard(rows);
    g_autoptr(GArray) guarded = spu_rows_pad(rows, 0, SPU_NO_ADDRESS);
    bool needs_guards = bare->len >= SPU_HANG_RUN || time_kernel(cpu, guarded, 0) < time_kernel(cpu, bare, 0);
    return g_array_ref(needs_guards ? guarded : bare);
}

/* The loop's old hint serves if it is in reach. A new one comes as early as it can. */
static void add_front(SpuListing *self, const SpuCode *code, const SpuPassage *passage, guint kernel_words,
                      bool has_hint)
{
    g_autoptr(GArray) rows = spu_rows_new(code->prologue, code->graph->cpu);
    guint ahead = count_words(rows) + kernel_words + SPARE_WORDS;
    if (passage->hint != SPU_NO_ADDRESS) {
        self->outgrows_hint = ABS((gint32)(passage->hint - passage->first)) / 4 + ahead > SPU_HINT_REACH;
        has_hint |= !self->outgrows_hint && !self->keeps_original;
    }
    if (!self->is_plain)
        add_label(self, SPU_LABEL_PROLOGUE);
    add_items(self, code->test);
    if (!has_hint && ahead <= SPU_HINT_REACH)
        add_item(self, kernel_hint());
    g_autoptr(GArray) prologue = spu_rows_pad(rows, self->end, SPU_NO_ADDRESS);
    add_items(self, prologue);
    if (!has_hint && ahead > SPU_HINT_REACH)
        add_item(self, kernel_hint());
    if (self->end != passage->first || self->end % 8 ||
        spu_program_section_at(passage->revision->program, passage->first)->alignment < 8)
        g_array_append_vals(self->lines, &(SpuLine){.kind = SPU_LINE_ALIGN}, 1);
    self->end += self->end % 8;
}

static bool are_alike(const GArray *a, const GArray *b)
{
    for (guint i = 0; a->len == b->len && i < a->len; i++)
        if (spu_item_at(a, i)->insn.word != spu_item_at(b, i)->insn.word)
            return false;
    return a->len == b->len;
}

/* Exits that need the same share it. */
static guint exit_label(const SpuCode *code, guint exit)
{
    const GPtrArray *exits = code->exits;
    guint first = 0;
    if (((GArray *)exits->pdata[exit])->len == 0)
        return SPU_LABEL_DONE;
    if (are_alike(exits->pdata[exit], exits->pdata[exits->len - 1]))
        return SPU_LABEL_EPILOGUE;
    while (!are_alike(exits->pdata[exit], exits->pdata[first]))
        first++;
    return SPU_LABEL_FIRST_EXIT + first;
}

static void add_kernel(SpuListing *self, const SpuCode *code, const GArray *kernel)
{
    self->top = self->end;
    add_label(self, SPU_LABEL_KERNEL);
    for (guint i = 0; i < kernel->len; i++) {
        SpuItem item = *spu_item_at(kernel, i);
        if (i + 1 == kernel->len) {
            item.target = SPU_LABEL_KERNEL;
            add_label(self, SPU_LABEL_BRANCH);
        } else if (item.exit != SPU_NONE) {
            item.insn = spu_encode(spu_op_opposite(item.insn.op), item.insn.rt, 0, 0);
            item.target = exit_label(code, item.exit);
        }
        add_item(self, item);
        g_array_index(self->lines, SpuLine, self->lines->len - 1).is_kernel = true;
    }
    self->closing = self->end - 4;
}

static void add_epilogue(SpuListing *self, const SpuCode *code, const SpuPassage *passage)
{
    if (!self->is_plain)
        add_label(self, SPU_LABEL_EPILOGUE);
    add_items(self, code->exits->pdata[code->exits->len - 1]);
    for (guint exit = 0; exit < code->exits->len; exit++) {
        if (exit_label(code, exit) == SPU_LABEL_FIRST_EXIT + exit) {
            add_item(self, aimed(SPU_OP_BR, SPU_LABEL_NONE, SPU_LABEL_DONE));
            add_label(self, SPU_LABEL_FIRST_EXIT + exit);
            add_items(self, code->exits->pdata[exit]);
        }
    }
    if (!self->keeps_original)
        keep_parity(self, passage->last + 4);
    add_label(self, SPU_LABEL_DONE);
}

static void add_rest(SpuListing *self, const SpuCode *code, const SpuPassage *passage)
{
    add_items(self, code->retest);
    add_label(self, SPU_LABEL_REST);
    if (passage->hint != SPU_NO_ADDRESS && (passage->last - passage->first) / 4 + SPARE_WORDS <= SPU_HINT_REACH)
        add_item(self, aimed(SPU_OP_HBRR, SPU_LABEL_REST_BRANCH, SPU_LABEL_REST_TOP));
    keep_parity(self, passage->first);
}

static void list_loop(SpuListing *self, const SpuCode *code, const SpuPassage *passage)
{
    bool has_hint;
    g_autoptr(GArray) kernel = pad_kernel(code, &has_hint);
    for (guint exit = 0; exit < code->exits->len; exit++)
        self->restores |= ((GArray *)code->exits->pdata[exit])->len > 0;
    self->is_plain = spu_listing_iterations(self) == 1 && code->prologue->len == 0 && !self->restores;
    add_front(self, code, passage, kernel->len, has_hint);
    add_kernel(self, code, kernel);
    add_epilogue(self, code, passage);
    if (self->keeps_original)
        add_rest(self, code, passage);
    self->cycles = time_kernel(code->graph->cpu, kernel, self->top) / spu_listing_iterations(self);
}

double spu_time_alone(const SpuCpu *cpu, const GArray *steps)
{
    SpuEngine engine;
    spu_engine_init_straight(&engine, cpu);
    for (guint i = 0; i < steps->len; i++)
        spu_engine_step(&engine, &g_array_index(steps, SpuStep, i), g_array_index(steps, SpuStep, i).address + 4, 0);
    return (double)engine.cycle + 1;
}

static void list_block(SpuListing *self, const SpuCode *code, const SpuPassage *passage)
{
    g_autoptr(GArray) rows = spu_rows_new(code->kernel, code->graph->cpu);
    g_autoptr(GArray) items = spu_rows_pad(rows, passage->first, passage->last + 4);
    if (passage->revision->program->fixed_addresses)
        spu_items_lengthen(items, passage->first, (passage->last - passage->first) / 4 + 1);
    self->is_plain = true;
    self->top = passage->first;
    add_items(self, items);
    for (guint i = 0; i < self->lines->len; i++)
        g_array_index(self->lines, SpuLine, i).is_kernel = true;
    self->closing = self->end - 4;
    g_autoptr(GArray) steps = list_steps(items, self->top);
    self->cycles = spu_time_alone(code->graph->cpu, steps);
}

SpuListing *spu_listing_new(const SpuCode *code, const SpuPassage *passage)
{
    g_autoptr(SpuListing) self = g_new(SpuListing, 1);
    *self = (SpuListing){.lines = g_array_new(FALSE, FALSE, sizeof(SpuLine)),
                         .end = passage->first,
                         .level = code->graph->level,
                         .shape = code->shape,
                         .unroll = code->graph->body->unroll,
                         .keeps_original = code->graph->counter != NULL};
    if (passage->is_loop)
        list_loop(self, code, passage);
    else
        list_block(self, code, passage);
    bool fits = !passage->revision->program->fixed_addresses || self->end == passage->last + 4;
    return fits ? g_steal_pointer(&self) : NULL;
}

void spu_listing_free(SpuListing *self)
{
    g_array_unref(self->lines);
    g_free(self);
}
