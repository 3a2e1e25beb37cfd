#include "document/follow-compiled.h"

static const SpuFunction *function_at(const SpuFlow *flow, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(flow, address);
    return block ? &flow->functions[block->function] : NULL;
}

/* Loops are listed by address, so those of one function stand together. */
static const SpuLoop *find_loops(const SpuFlow *flow, const SpuFunction *function, guint *count)
{
    const SpuLoop *first = flow->loops, *end = flow->loops + flow->n_loops;
    while (first < end && first->first < function->first)
        first++;
    for (*count = 0; first + *count < end && first[*count].first <= function->last;)
        ++*count;
    return first;
}

char *spu_compiled_selection_name(const SpuAnalysis *analysis, const SpuSelection *selection)
{
    if (!selection->loop)
        return g_strdup(selection->label);
    guint count;
    const SpuFunction *function = function_at(analysis->flow, selection->loop->first);
    return g_strdup_printf("%s %d", function->name,
                           (int)(selection->loop - find_loops(analysis->flow, function, &count)));
}

static const SpuFunction *find_function(const SpuFlow *flow, const char *name)
{
    for (guint i = 0; i < flow->n_functions; i++)
        if (g_str_equal(flow->functions[i].name, name))
            return &flow->functions[i];
    return NULL;
}

static const SpuLoop *find_hottest(const SpuAnalysis *analysis, const SpuLoop *first, guint count)
{
    g_autoptr(GPtrArray) loops = spu_loops_by_heat(analysis);
    for (guint i = 0; i < loops->len; i++) {
        const SpuLoop *loop = loops->pdata[i];
        if (loop >= first && loop < first + count)
            return loop;
    }
    return NULL;
}

bool spu_compiled_selection_follow(const SpuSelection *selection, const SpuAnalysis *before, const SpuAnalysis *after,
                                   SpuSelection *followed)
{
    const SpuFunction *old = selection->kind == SPU_SELECTION_FILE ? NULL : function_at(before->flow, selection->first);
    const SpuFunction *new = old ? find_function(after->flow, old->name) : NULL;
    if (!new)
        return false;
    if (!selection->loop) {
        *followed = spu_selection_of_function(after, new);
        return true;
    }
    guint n_old, n_new;
    const SpuLoop *old_loops = find_loops(before->flow, old, &n_old), *new_loops = find_loops(after->flow, new, &n_new);
    const SpuLoop *loop =
        n_old == n_new ? new_loops + (selection->loop - old_loops) : find_hottest(after, new_loops, n_new);
    if (loop)
        *followed = spu_selection_of_loop(after, loop);
    return loop != NULL;
}
