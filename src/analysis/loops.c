/* A loop is a strongly connected set of blocks, and its top is the lowest of them. The loops inside it are those that
 * remain when the top is taken away. So each cycle belongs to one loop, however it is entered. */
#include "analysis/flow-private.h"

#include "program/compiled.h"

#define UNVISITED 0
#define FINISHED G_MAXUINT

typedef struct {
    guint block, next_successor;
} CycleFrame;

/* Tarjan's algorithm, without recursion: a chain of blocks can be as long as the program. */
typedef struct {
    SpuFlow *flow;
    const SpuProgram *program;
    GArray *loops;
    guint *order, *low; /* by block */
    gint32 *region;     /* by block: the loop within which it is being searched, or SPU_NONE at the top level */
    guint *stack, n_stacked;
    CycleFrame *frames;
    guint counter;
    GArray *remaining; /* the blocks that the next level searches */
} CycleSearch;

static bool has_edge_to(const SpuFlow *flow, const SpuBlock *from, const SpuBlock *to)
{
    for (guint nth = 0; nth < from->n_successors; nth++)
        if (spu_flow_successor(flow, from, nth) == to)
            return true;
    return false;
}

static bool is_only_nops(const SpuProgram *program, const SpuBlock *block)
{
    for (guint32 at = block->first; at <= block->last; at += 4)
        if (!spu_insn_is_nop(spu_program_insn(program, at)))
            return false;
    return true;
}

/* The branch back to @top that ends the run of blocks which @top begins, so that rare blocks further on do not count
 * as the body. If another branch ends that run, the last of all that go back. */
static guint32 find_closing_branch(const CycleSearch *search, const SpuBlock *top)
{
    const SpuFlow *flow = search->flow;
    const SpuBlock *end = top;
    for (const SpuBlock *block = top; block < flow->blocks + flow->n_blocks; block++) {
        if (block->loop == top->loop)
            end = block;
        else if (!is_only_nops(search->program, block))
            break;
    }
    if (has_edge_to(flow, end, top))
        return end->last;
    guint32 last = 0;
    for (guint nth = 0; nth < top->n_predecessors; nth++)
        if (spu_flow_predecessor(flow, top, nth)->loop == top->loop)
            last = MAX(last, spu_flow_predecessor(flow, top, nth)->last);
    return last;
}

static void add_loop(CycleSearch *search, const guint *members, guint count)
{
    SpuFlow *flow = search->flow;
    guint top = members[0];
    for (guint i = 0; i < count; i++)
        top = MIN(top, members[i]);

    const SpuBlock *header = &flow->blocks[top];
    gint32 index = (gint32)search->loops->len;
    SpuLoop loop = {.first = header->first, .parent = header->loop, .depth = 1, .is_innermost = true};
    if (loop.parent != SPU_NONE) {
        g_array_index(search->loops, SpuLoop, loop.parent).is_innermost = false;
        loop.depth += g_array_index(search->loops, SpuLoop, loop.parent).depth;
    }
    for (guint i = 0; i < count; i++) {
        SpuBlock *member = &flow->blocks[members[i]];
        member->loop = index;
        loop.furthest = MAX(loop.furthest, member->last);
        loop.n_instructions += (member->last - member->first) / 4 + 1;
        if (members[i] != top)
            g_array_append_val(search->remaining, members[i]);
    }
    loop.last = find_closing_branch(search, header);
    loop.is_one_block = count == 1;
    g_array_append_val(search->loops, loop);
}

static void finish_component(CycleSearch *search, guint root)
{
    guint end = search->n_stacked;
    do
        search->order[search->stack[--search->n_stacked]] = FINISHED;
    while (search->stack[search->n_stacked] != root);
    const SpuBlock *block = &search->flow->blocks[root];
    if (end - search->n_stacked > 1 || has_edge_to(search->flow, block, block))
        add_loop(search, search->stack + search->n_stacked, end - search->n_stacked);
}

static CycleFrame visit(CycleSearch *search, guint block)
{
    search->order[block] = search->low[block] = ++search->counter;
    search->stack[search->n_stacked++] = block;
    return (CycleFrame){block, 0};
}

static void search_from(CycleSearch *search, guint start)
{
    const SpuFlow *flow = search->flow;
    guint depth = 0;
    search->frames[depth++] = visit(search, start);
    while (depth) {
        CycleFrame *frame = &search->frames[depth - 1];
        const SpuBlock *block = &flow->blocks[frame->block];
        if (frame->next_successor < block->n_successors) {
            guint next = flow->successors[block->first_successor + frame->next_successor++];
            if (search->region[next] != search->region[start])
                continue;
            if (search->order[next] == UNVISITED)
                search->frames[depth++] = visit(search, next);
            else
                search->low[frame->block] = MIN(search->low[frame->block], search->order[next]);
            continue;
        }
        if (search->low[frame->block] == search->order[frame->block])
            finish_component(search, frame->block);
        if (--depth)
            search->low[frame[-1].block] = MIN(search->low[frame[-1].block], search->low[frame->block]);
    }
}

static void search_level(CycleSearch *search)
{
    g_autoptr(GArray) blocks = g_steal_pointer(&search->remaining);
    search->remaining = g_array_new(FALSE, FALSE, sizeof(guint));
    search->counter = 0;
    for (guint i = 0; i < blocks->len; i++) {
        guint block = g_array_index(blocks, guint, i);
        search->order[block] = UNVISITED;
        search->region[block] = search->flow->blocks[block].loop;
    }
    for (guint i = 0; i < blocks->len; i++)
        if (search->order[g_array_index(blocks, guint, i)] == UNVISITED)
            search_from(search, g_array_index(blocks, guint, i));
}

static const SpuSymbol *label_named_by(const SpuProgram *program, guint32 branch)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, branch, &count);
    return relocation && relocation->addend == 0 ? &program->symbols[relocation->symbol] : NULL;
}

/* A loop's top belongs to no loop inside it, so the tops in block order are the loops in address order. */
static void store_by_address(SpuFlow *self, const SpuProgram *program, const GArray *found)
{
    g_autofree gint32 *renumbered = g_new0(gint32, found->len);
    self->loops = g_new(SpuLoop, found->len + 1);
    for (guint i = 0; i < self->n_blocks; i++) {
        SpuBlock *block = &self->blocks[i];
        if (block->loop == SPU_NONE)
            continue;
        SpuLoop loop = g_array_index(found, SpuLoop, block->loop);
        if (loop.first == block->first) {
            loop.label = spu_flow_name(self, program, loop.first, label_named_by(program, loop.last));
            loop.parent = loop.parent == SPU_NONE ? SPU_NONE : renumbered[loop.parent];
            renumbered[block->loop] = (gint32)self->n_loops;
            self->loops[self->n_loops++] = loop;
        }
        block->loop = renumbered[block->loop];
    }
}

/* Numbers the loops as a walk of their tree meets them. A loop comes after its parent by address. */
static void order_by_nesting(SpuFlow *self)
{
    g_autofree guint *next_inside = g_new0(guint, self->n_loops + 1);
    guint next_outermost = 0;
    for (guint i = self->n_loops; i-- > 0;)
        if (self->loops[i].parent != SPU_NONE)
            self->loops[self->loops[i].parent].n_inside += 1 + self->loops[i].n_inside;
    for (guint i = 0; i < self->n_loops; i++) {
        SpuLoop *loop = &self->loops[i];
        guint *next = loop->parent == SPU_NONE ? &next_outermost : &next_inside[loop->parent];
        loop->order = *next;
        *next += 1 + loop->n_inside;
        next_inside[i] = loop->order + 1;
    }
}

static bool check_depth(const SpuProgram *program, const GArray *found, SpuMessages *messages)
{
    if (found->len == 0)
        return true;
    const SpuLoop *deepest = &g_array_index(found, SpuLoop, found->len - 1);
    if (deepest->depth <= SPU_MAX_LOOP_DEPTH)
        return true;
    SpuPosition position = spu_program_written_position(program, deepest->first);
    return spu_error(messages, "limit", &position,
                     N_("loops are nested past the limit of %u; open a part of the program"), SPU_MAX_LOOP_DEPTH);
}

bool spu_flow_find_loops(SpuFlow *self, const SpuProgram *program, SpuMessages *messages)
{
    guint count = self->n_blocks + 1;
    g_autoptr(GArray) loops = g_array_new(FALSE, FALSE, sizeof(SpuLoop));
    g_autofree guint *order = g_new0(guint, count), *low = g_new0(guint, count), *stack = g_new0(guint, count);
    g_autofree gint32 *region = g_new0(gint32, count);
    g_autofree CycleFrame *frames = g_new(CycleFrame, count);
    CycleSearch search = {
        self, program, loops, order, low, region, stack, 0, frames, 0, g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint i = 0; i < self->n_blocks; i++)
        g_array_append_val(search.remaining, i);
    for (guint depth = 0; search.remaining->len && depth <= SPU_MAX_LOOP_DEPTH; depth++)
        search_level(&search);
    g_array_unref(search.remaining);

    if (!check_depth(program, loops, messages))
        return false;
    store_by_address(self, program, loops);
    order_by_nesting(self);
    return true;
}
