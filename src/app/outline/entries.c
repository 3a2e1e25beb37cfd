#include "app/outline/entries.h"

#include "analysis/references.h"
#include "app/support/numbers.h"

static const char *name_of(const SpuOutlineEntry *entry)
{
    return entry->loop ? entry->loop->label : entry->function->name;
}

static bool contains(const char *name, const char *lower_part)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, lower_part);
}

static bool matches(const SpuAnalysis *analysis, const SpuOutlineEntry *entry, const char *lower_text)
{
    guint32 address;
    const SpuBlock *block = g_str_has_prefix(lower_text, "0x") && spu_parse_address(lower_text, &address)
                                ? spu_flow_block_at(analysis->flow, address & SPU_ADDRESS_MASK)
                                : NULL;
    if (block && (entry->loop ? spu_flow_loop_has_block(analysis->flow, entry->loop, block)
                              : &analysis->flow->functions[block->function] == entry->function))
        return true;
    return contains(name_of(entry), lower_text) || contains(entry->function->name, lower_text);
}

/* The largest comes first. Equal ones keep the order of their likely heat. */
static double key_of(const SpuAnalysis *analysis, const SpuOutlineEntry *entry, SpuOutlineOrder order)
{
    const SpuLoop *loop = entry->loop;
    switch (order) {
    case SPU_SORT_HEAT:
        return (double)entry->own_cycles;
    case SPU_SORT_TOTAL:
        return (double)(entry->heat ? entry->heat->cycles : entry->own_cycles);
    case SPU_SORT_ADDRESS:
        return -(double)(loop ? loop->first : entry->function->first);
    case SPU_SORT_NAME:
        return 0;
    default:
        if (!loop)
            return entry->function->last - entry->function->first;
        return order == SPU_SORT_COST ? spu_loop_cost(analysis, loop) : loop->n_instructions;
    }
}

static gint compare_entries(gconstpointer first, gconstpointer second, gpointer query)
{
    const SpuOutlineEntry *a = first, *b = second;
    if (!a->loop != !b->loop)
        return a->loop ? -1 : 1;
    if (((const SpuOutlineQuery *)query)->order != SPU_SORT_NAME)
        return (a->key < b->key) - (a->key > b->key);
    /* So that 0x80 comes before 0x100. */
    bool are_addresses = g_str_has_prefix(name_of(a), "0x") && g_str_has_prefix(name_of(b), "0x");
    int longer = (int)strlen(name_of(a)) - (int)strlen(name_of(b));
    return are_addresses && longer ? longer : g_ascii_strcasecmp(name_of(a), name_of(b));
}

static void add_loops(GArray *entries, const SpuAnalysis *analysis, const SpuHeat *heat)
{
    const SpuFlow *flow = analysis->flow;
    g_autoptr(GPtrArray) loops = spu_loops_by_heat(analysis);
    g_autoptr(GHashTable) heats = g_hash_table_new(NULL, NULL);
    g_autofree guint64 *own = g_new0(guint64, flow->n_loops + 1);
    for (guint i = heat ? heat->loops->len : 0; i-- > 0;) {
        SpuLoopHeat *loop = &g_array_index(heat->loops, SpuLoopHeat, i);
        g_hash_table_insert(heats, GUINT_TO_POINTER(loop->first_line), loop);
    }
    for (const SpuBlock *block = flow->blocks; heat && block < flow->blocks + flow->n_blocks; block++)
        if (block->loop != SPU_NONE)
            own[block->loop] += spu_count_cycles(heat->lines, analysis->program, block->first, block->last);
    for (guint i = 0; i < loops->len; i++) {
        const SpuLoop *loop = loops->pdata[i];
        SpuOutlineEntry entry = {
            .loop = loop,
            .function = spu_function_at(analysis, loop->first),
            .heat = g_hash_table_lookup(heats, GUINT_TO_POINTER(spu_program_line(analysis->program, loop->first))),
            .own_cycles = own[loop - flow->loops],
        };
        g_array_append_val(entries, entry);
    }
}

GArray *spu_outline_entries_new(const SpuAnalysis *analysis, const SpuHeat *heat, const SpuOutlineQuery *query)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(SpuOutlineEntry));
    if (query->has_loops)
        add_loops(all, analysis, heat);
    for (guint i = 0; query->has_functions && i < analysis->flow->n_functions; i++) {
        SpuOutlineEntry entry = {.function = &analysis->flow->functions[i]};
        if (heat)
            entry.own_cycles =
                spu_count_cycles(heat->lines, analysis->program, entry.function->first, entry.function->last);
        g_array_append_val(all, entry);
    }
    GArray *entries = g_array_new(FALSE, TRUE, sizeof(SpuOutlineEntry));
    g_autofree char *text = g_strstrip(g_ascii_strdown(query->text, -1));
    for (guint i = 0; i < all->len; i++) {
        SpuOutlineEntry *entry = &g_array_index(all, SpuOutlineEntry, i);
        if (*text && !matches(analysis, entry, text))
            continue;
        entry->key = key_of(analysis, entry, query->order);
        g_array_append_val(entries, *entry);
    }
    g_array_sort_with_data(entries, compare_entries, (gpointer)query);
    return g_array_set_size(entries, entries->len + !*text);
}

SpuSelection spu_outline_entry_selection(const SpuOutlineEntry *self, const SpuAnalysis *analysis)
{
    return self->loop       ? spu_selection_of_loop(analysis, self->loop)
           : self->function ? spu_selection_of_function(analysis, self->function)
                            : spu_selection_of_file(analysis);
}
