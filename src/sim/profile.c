#include "sim/profile.h"

#include "program/compiled.h"
#include "sim/ops/core.h"

typedef struct {
    const SpuProgram *program;
    const SpuFlow *flow;
    const SpuTally *tallies;
    guint32 pending; /* the instruction that the run has reached and not executed, or SPU_NO_ADDRESS */
    const SpuMachine *machine;
    GPtrArray *texts;
} Counts;

static const char *keep_text(const Counts *counts, char *text)
{
    g_ptr_array_add(counts->texts, text);
    return text;
}

static SpuProfileRow row_at(const Counts *counts, const char *name, guint32 address)
{
    SpuPosition position = spu_program_position(counts->program, address);
    return (SpuProfileRow){.name = name,
                           .file = position.line ? position.file : NULL,
                           .line = position.line,
                           .written = spu_program_written_position(counts->program, address),
                           .address = address};
}

static void add_tallies(SpuProfileRow *row, const Counts *counts, guint32 first, guint32 last)
{
    for (const SpuTally *tally = &counts->tallies[first / 4]; tally <= &counts->tallies[last / 4]; tally++) {
        row->cycles += tally->cycles;
        row->total += tally->cycles + (tally->is_recursive ? 0 : (guint64)tally->called);
        row->stalls += tally->stalls;
        row->instructions += tally->executions;
        row->taken += tally->taken;
    }
}

static guint64 executions(const Counts *counts, guint32 address)
{
    return counts->tallies[address / 4].executions;
}

/* How often execution went from @from straight on to @to. A call counts as returning. */
static guint64 count_edge(const Counts *counts, const SpuBlock *from, const SpuBlock *to)
{
    const SpuTally *last = &counts->tallies[from->last / 4];
    guint32 flags = spu_program_insn(counts->program, from->last)->flags;
    if (flags & SPU_IS_CALL)
        return last->executions;
    return to->first == from->last + 4 && !(flags & SPU_IS_INDIRECT && !(flags & SPU_IS_CONDITIONAL))
               ? last->executions - last->taken
               : last->taken;
}

/* How often @block was reached other than from within @loop, or from within its function if @loop is NULL. */
static guint64 count_entries(const Counts *counts, const SpuBlock *block, const SpuLoop *loop)
{
    guint64 entries = executions(counts, block->first) + (block->first == counts->pending);
    for (guint i = 0; i < block->n_predecessors; i++) {
        const SpuBlock *from = spu_flow_predecessor(counts->flow, block, i);
        if (loop ? spu_flow_loop_has_block(counts->flow, loop, from) : from->function == block->function)
            entries -= MIN(entries, count_edge(counts, from, block));
    }
    return entries;
}

/* Code that the program has made or loaded itself has a row for each unbroken stretch that was executed. */
static void list_strays(const Counts *counts, const bool *is_listed, GArray *rows)
{
    for (guint32 first = 0, end; first < SPU_LOCAL_STORE_SIZE; first = end + 4) {
        for (end = first; end < SPU_LOCAL_STORE_SIZE && !is_listed[end / 4] && executions(counts, end);)
            end += 4;
        if (end == first)
            continue;
        SpuProfileRow row = row_at(counts, keep_text(counts, g_strdup_printf("0x%x", first)), first);
        add_tallies(&row, counts, first, end - 4);
        row.entries = executions(counts, end - 4);
        for (guint32 address = first; address < end; address += 4)
            row.entries = MIN(row.entries, executions(counts, address));
        g_array_append_val(rows, row);
    }
}

static void list_functions(const Counts *counts, GArray *rows)
{
    g_autofree bool *is_listed = g_new0(bool, SPU_N_WORDS);
    for (guint i = 0; i < counts->flow->n_functions; i++) {
        const SpuFunction *function = &counts->flow->functions[i];
        const SpuBlock *block = spu_flow_block_at(counts->flow, function->first);
        SpuProfileRow row = row_at(counts, function->name, function->first);
        add_tallies(&row, counts, function->first, function->last);
        row.entries = MAX(block ? count_entries(counts, block, NULL) : 0, 1);
        if (row.instructions)
            g_array_append_val(rows, row);
        memset(is_listed + function->first / 4, true, (function->last - function->first) / 4 + 1);
    }
    list_strays(counts, is_listed, rows);
}

/* The iterations that begin at @head, where @loop is entered. A head that is a small part of the loop and leaves it is
 * only its test, which runs once more than the body. */
static guint64 count_iterations(const Counts *counts, const SpuBlock *head, const SpuLoop *loop)
{
    guint64 staying = 0;
    for (guint i = 0; i < head->n_successors; i++) {
        const SpuBlock *next = spu_flow_successor(counts->flow, head, i);
        if (spu_flow_loop_has_block(counts->flow, loop, next))
            staying += count_edge(counts, head, next);
    }
    bool is_test = 2 * (head->last - head->first) < loop->last - loop->first;
    return MIN(executions(counts, head->first), is_test ? staying : G_MAXUINT64);
}

static void add_block_to_loops(const Counts *counts, const SpuBlock *block, SpuProfileRow *rows)
{
    SpuProfileRow own = {0};
    add_tallies(&own, counts, block->first, block->last);
    for (gint32 i = block->loop; i != SPU_NONE; i = counts->flow->loops[i].parent) {
        const SpuLoop *loop = &counts->flow->loops[i];
        guint64 entries = count_entries(counts, block, loop);
        guint64 iterations = entries ? count_iterations(counts, block, loop) : 0;
        rows[i].cycles += own.cycles;
        rows[i].total += own.total;
        rows[i].stalls += own.stalls;
        rows[i].instructions += own.instructions;
        rows[i].entries += entries;
        rows[i].iterations = MAX(rows[i].iterations, iterations);
    }
}

static void list_loops(const Counts *counts, GArray *rows)
{
    const SpuFlow *flow = counts->flow;
    g_autofree SpuProfileRow *all = g_new(SpuProfileRow, flow->n_loops);
    for (guint i = 0; i < flow->n_loops; i++)
        all[i] = row_at(counts, flow->loops[i].label, flow->loops[i].first);
    for (guint i = 0; i < flow->n_blocks; i++)
        if (flow->blocks[i].loop != SPU_NONE && executions(counts, flow->blocks[i].first))
            add_block_to_loops(counts, &flow->blocks[i], all);
    for (guint i = 0; i < flow->n_loops; i++) {
        /* A fault can leave the one entry uncounted. */
        if (!all[i].entries)
            all[i].iterations = executions(counts, all[i].address);
        all[i].entries = MAX(all[i].entries, 1);
        if (all[i].instructions)
            g_array_append_val(rows, all[i]);
    }
}

static const char *text_at(const Counts *counts, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(counts->program, address);
    if (statement)
        return spu_program_outermost(counts->program, statement)->text;
    guint8 bytes[4];
    spu_machine_read(counts->machine, address, bytes, sizeof bytes);
    SpuInsn insn = spu_insn_decode(spu_read_word(bytes));
    return keep_text(counts, g_strdup_printf("0x%x: %s", address, spu_ops[insn.op].mnemonic));
}

static bool is_same_line(const SpuProfileRow *a, const SpuProfileRow *b)
{
    return a->line && a->file == b->file && a->line == b->line;
}

static gint compare_lines(gconstpointer first, gconstpointer second)
{
    const SpuProfileRow *a = first, *b = second;
    return a->file != b->file ? g_strcmp0(a->file, b->file) : (a->line > b->line) - (a->line < b->line);
}

static void list_lines(const Counts *counts, GArray *rows)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(SpuProfileRow));
    for (guint32 address = 0; address < SPU_LOCAL_STORE_SIZE; address += 4) {
        if (!executions(counts, address))
            continue;
        SpuProfileRow row = row_at(counts, text_at(counts, address), address);
        add_tallies(&row, counts, address, address);
        row.entries = row.instructions;
        g_array_append_val(words, row);
    }
    g_array_sort(words, compare_lines);
    for (guint i = 0; i < words->len; i++) {
        const SpuProfileRow *word = &g_array_index(words, SpuProfileRow, i);
        SpuProfileRow *line = rows->len ? &g_array_index(rows, SpuProfileRow, rows->len - 1) : NULL;
        if (line && is_same_line(line, word))
            add_tallies(line, counts, word->address, word->address);
        else
            g_array_append_val(rows, *word);
    }
}

static gint compare_heat(gconstpointer first, gconstpointer second)
{
    const SpuProfileRow *a = first, *b = second;
    return (a->cycles < b->cycles) - (a->cycles > b->cycles);
}

SpuProfile *spu_profile_new(const SpuMachine *machine, const SpuFlow *flow)
{
    static void (*const listers[SPU_N_PROFILE_KINDS])(const Counts *, GArray *) = {list_functions, list_loops,
                                                                                   list_lines};
    const Counts counts = {spu_machine_program(machine),
                           flow,
                           spu_machine_tallies(machine),
                           spu_machine_status(machine) < SPU_STATUS_STOPPED ? spu_machine_address(machine)
                                                                            : SPU_NO_ADDRESS,
                           machine,
                           g_ptr_array_new_with_free_func(g_free)};
    SpuProfile *self = g_new(SpuProfile, 1);
    self->texts = counts.texts;
    for (SpuProfileKind kind = 0; kind < SPU_N_PROFILE_KINDS; kind++) {
        self->rows[kind] = g_array_new(FALSE, FALSE, sizeof(SpuProfileRow));
        listers[kind](&counts, self->rows[kind]);
        g_array_sort(self->rows[kind], compare_heat);
        /* Calls that never return, and recursion through several calls, cover the same cycles more than once. */
        for (guint i = 0; i < self->rows[kind]->len; i++) {
            SpuProfileRow *row = &g_array_index(self->rows[kind], SpuProfileRow, i);
            row->total = MIN(row->total, spu_machine_cycles(machine));
        }
    }
    return self;
}

void spu_profile_free(SpuProfile *self)
{
    for (SpuProfileKind kind = 0; kind < SPU_N_PROFILE_KINDS; kind++)
        g_array_unref(self->rows[kind]);
    g_ptr_array_unref(self->texts);
    g_free(self);
}

double spu_profile_row_cost(const SpuProfileRow *self)
{
    return (double)self->total / (double)MAX(self->iterations ? self->iterations : self->entries, 1);
}
