#include "schedule/listing.h"

#include "schedule/encode.h"
#include "schedule/rows.h"
#include "timing/steady.h"

#define SPARE_WORDS 4 /* for the alignment and the hint itself */
#define FETCH_BYTES 128
#define TRIAL_STEP_BYTES 56
#define LONGEST_ACCESS_RUN 31
#define SHORTEST_ACCESS_RUN 8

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

static SpuSteady time_kernel(const SpuCpu *cpu, const GArray *kernel, guint32 top)
{
    g_autoptr(GArray) steps = list_steps(kernel, top);
    SpuPass pass = {&g_array_index(steps, SpuStep, 0), steps->len, top + 4 * (steps->len - 1), top};
    return spu_steady_measure(cpu, &pass);
}

/* Where the kernel will stand is not known yet, so it must do well early and late in a block of fetch. */
static double time_rows(const SpuCpu *cpu, const GArray *rows, bool *starves)
{
    g_autoptr(GArray) kernel = spu_rows_pad(rows, 0, SPU_NO_ADDRESS);
    double sum = 0;
    *starves = false;
    for (guint32 top = 0; top < FETCH_BYTES; top += TRIAL_STEP_BYTES) {
        SpuSteady steady = time_kernel(cpu, kernel, top);
        *starves |= steady.breakdown[SPU_CYCLE_FETCH] > 0;
        sum += steady.cycles;
    }
    return sum;
}

/* Unbroken loads and stores leave fetch no cycle of the local store, so it is given as few as will do. */
static GArray *feed_fetch(const SpuCpu *cpu, GArray *rows, guint first)
{
    bool starves;
    double least = time_rows(cpu, rows, &starves);
    GArray *best = g_array_ref(rows);
    for (guint run = LONGEST_ACCESS_RUN; starves && run >= SHORTEST_ACCESS_RUN; run--) {
        g_autoptr(GArray) fed = spu_rows_with_prefetches(rows, first, run);
        double cycles = time_rows(cpu, fed, &starves);
        if (cycles < least) {
            least = cycles;
            g_array_unref(best);
            best = g_steal_pointer(&fed);
        }
    }
    return best;
}

/* A kernel too short to hang gets the two hbrp only if it would starve without them. */
static GArray *pad_kernel(const SpuCode *code, bool *has_hint)
{
    const SpuCpu *cpu = code->graph->cpu;
    g_autoptr(GArray) rows = spu_rows_new(code->kernel, cpu);
    guint words = count_words(rows);
    bool starves;
    *has_hint = words + words / SHORTEST_ACCESS_RUN + 2 * SPARE_WORDS > SPU_HINT_REACH;
    if (*has_hint)
        spu_rows_hint(rows, kernel_hint());
    g_autoptr(GArray) bare = spu_rows_pad(rows, 0, SPU_NO_ADDRESS);
    double bare_cycles = time_rows(cpu, rows, &starves);
    if (words < SPU_HANG_RUN && !starves)
        return g_steal_pointer(&bare);
    g_autoptr(GArray) fed = feed_fetch(cpu, rows, spu_rows_guard(rows));
    if (words < SPU_HANG_RUN && time_rows(cpu, fed, &starves) >= bare_cycles)
        return g_steal_pointer(&bare);
    return spu_rows_pad(fed, 0, SPU_NO_ADDRESS);
}

/* A loop that is entered in its middle first runs from there to its test, as it always did. */
static void add_way_in(SpuListing *self, const SpuPassage *passage)
{
    for (guint32 at = passage->entry; passage->entry != passage->first && at <= passage->last; at += 4) {
        SpuItem item = spu_item_make(*spu_program_insn(passage->revision->program, at));
        item.origin = at;
        if (at == passage->last) {
            item.insn = spu_encode(spu_op_opposite(item.insn.op), item.insn.rt, 0, 0);
            item.target = SPU_LABEL_DONE;
        }
        if (!spu_insn_is_nop(&item.insn) && item.insn.unit != SPU_UNIT_HB)
            add_item(self, item);
    }
}

/* The loop's old hint serves if it is in reach. A new one comes as early as it can. */
static void add_front(SpuListing *self, const SpuCode *code, const SpuPassage *passage, guint kernel_words,
                      bool has_hint)
{
    g_autoptr(GArray) rows = spu_rows_new(code->prologue, code->graph->cpu);
    guint ahead = count_words(rows) + kernel_words + SPARE_WORDS;
    guint tests = code->test->len + (passage->entry == passage->first ? 0 : (passage->last - passage->entry) / 4 + 1);
    if (passage->hint != SPU_NO_ADDRESS) {
        self->outgrows_hint = ABS((gint32)(passage->hint - passage->first)) / 4 + tests + ahead > SPU_HINT_REACH;
        has_hint |= !self->outgrows_hint && !self->keeps_original;
    }
    if (!self->is_plain)
        add_label(self, SPU_LABEL_PROLOGUE);
    add_items(self, code->test);
    add_way_in(self, passage);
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
    self->is_plain = spu_listing_iterations(self) == 1 && code->prologue->len == 0 &&
                     passage->entry == passage->first && !self->restores;
    add_front(self, code, passage, kernel->len, has_hint);
    add_kernel(self, code, kernel);
    add_epilogue(self, code, passage);
    if (self->keeps_original)
        add_rest(self, code, passage);
    self->cycles = time_kernel(code->graph->cpu, kernel, self->top).cycles / spu_listing_iterations(self);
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
