#include "analysis/path.h"

#include "analysis/hints.h"

#define MAX_CALL_DEPTH 16
#define MAX_STEPS 100000 /* past this, calls are left out: their number can grow as a power of the depth */

typedef struct {
    const SpuAnalysis *analysis;
    SpuPath *path;
    guint32 callers[MAX_CALL_DEPTH]; /* the callees that are being walked */
    guint depth;
    GHashTable *left_out; /* the addresses of the calls and branches that the path does not follow to their target */
} Walk;

/* Round @loop to its top or, if that is NULL, through a callee to its return through @link. */
typedef struct {
    const SpuLoop *loop;
    guint link;
} Goal;

typedef struct {
    const SpuBlock *block;
    guint tried;
    const SpuBlock *way; /* the successor that the trail goes to; NULL for a return */
} Visit;

static bool returns_through(const SpuProgram *program, const SpuBlock *block, guint link)
{
    const SpuInsn *insn = spu_program_insn(program, block->last);
    return block->returns || ((insn->flags & (SPU_IS_INDIRECT | SPU_IS_CALL)) == SPU_IS_INDIRECT && insn->ra == link);
}

static bool wants_taken(const Walk *walk, const Goal *goal, const SpuBlock *block)
{
    return (goal->loop && block->last == goal->loop->last) || spu_analysis_is_taken(walk->analysis, block->last);
}

/* The case that a jump through a table goes to by preference, as an index of its successors. */
static guint chosen_case(const Walk *walk, const SpuBlock *block)
{
    const SpuAnalysis *analysis = walk->analysis;
    for (guint nth = 0; nth < block->n_successors && analysis->model.n_taken_lines; nth++) {
        guint32 first = spu_flow_successor(analysis->flow, block, nth)->first;
        if (!(spu_program_insn(analysis->program, first)->flags & SPU_IS_CONDITIONAL) &&
            spu_analysis_is_taken(analysis, first))
            return nth;
    }
    return 0;
}

/* A loop that is entered in the middle and left at its closing branch would never run its first part. So the path
 * enters it at its top. */
static const SpuBlock *enter_at_top(const SpuAnalysis *analysis, const SpuBlock *from, const SpuBlock *to)
{
    const SpuFlow *flow = analysis->flow;
    const SpuBlock *entry = to;
    for (gint32 i = to->loop; i != SPU_NONE && !spu_flow_loop_has_block(flow, &flow->loops[i], from);
         i = flow->loops[i].parent)
        if (to->first <= flow->loops[i].last &&
            spu_program_insn(analysis->program, flow->loops[i].last)->flags & SPU_IS_CONDITIONAL)
            entry = spu_flow_block_at(flow, flow->loops[i].first);
    return entry;
}

/* The ways out of a block are its successors, the fall-through first, and then its return. Gives the @nth to try. */
static guint nth_way(const Walk *walk, const Goal *goal, const SpuBlock *block, guint nth)
{
    const SpuInsn *insn = spu_program_insn(walk->analysis->program, block->last);
    if (!(insn->flags & SPU_IS_CONDITIONAL))
        return nth == 0 ? block->n_successors : (nth - 1 + chosen_case(walk, block)) % block->n_successors;
    return wants_taken(walk, goal, block) ? (nth + 1) % (block->n_successors + 1) : nth;
}

/* Depth first, each edge at most once, so that an inner loop is passed through once. Returns the blocks (Visit). */
static GArray *find_trail(const Walk *walk, const SpuBlock *start, const Goal *goal)
{
    const SpuFlow *flow = walk->analysis->flow;
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    GArray *trail = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_vals(trail, &(Visit){.block = start}, 1);
    while (trail->len) {
        Visit *visit = &g_array_index(trail, Visit, trail->len - 1);
        const SpuBlock *block = visit->block;
        if (visit->tried > block->n_successors) {
            g_array_set_size(trail, trail->len - 1);
            continue;
        }
        guint way = nth_way(walk, goal, block, visit->tried++);
        visit->way = way < block->n_successors ? spu_flow_successor(flow, block, way) : NULL;
        if (!visit->way) {
            if (!goal->loop && returns_through(walk->analysis->program, block, goal->link))
                break;
            continue;
        }
        const SpuBlock *next = visit->way;
        if (goal->loop && next == start)
            break;
        if ((!goal->loop || spu_flow_loop_has_block(flow, goal->loop, next)) &&
            g_hash_table_add(used, &flow->successors[block->first_successor + way]))
            g_array_append_vals(trail, &(Visit){.block = enter_at_top(walk->analysis, block, next)}, 1);
    }
    return trail;
}

static void note_choice(Walk *walk, const Goal *goal, const SpuBlock *block, const SpuBlock *next)
{
    const SpuFlow *flow = walk->analysis->flow;
    guint flags = spu_program_insn(walk->analysis->program, block->last)->flags;
    bool is_conditional = flags & SPU_IS_CONDITIONAL;
    if (flags & SPU_IS_CALL || !(is_conditional || (flags & SPU_IS_INDIRECT && next)) ||
        (goal->loop && block->last == goal->loop->last))
        return;

    SpuChoice choice = {.address = block->last,
                        .next = next ? next->first : SPU_NO_ADDRESS,
                        .taken = !next || next->first != block->last + 4};
    choice.forced = !is_conditional || choice.taken != wants_taken(walk, goal, block);
    if (goal->loop) {
        choice.forced |= block->n_successors < 2;
        for (guint nth = 0; nth < block->n_successors; nth++)
            choice.forced |= !spu_flow_loop_has_block(flow, goal->loop, spu_flow_successor(flow, block, nth));
    }
    g_array_append_val(walk->path->choices, choice);
}

static bool append_trail(Walk *walk, const SpuBlock *start, const Goal *goal);

static bool append_callee(Walk *walk, guint32 call)
{
    const SpuProgram *program = walk->analysis->program;
    guint32 callee = spu_callee(program, call);
    if (callee == SPU_NO_ADDRESS || walk->depth == MAX_CALL_DEPTH || walk->path->steps->len > MAX_STEPS)
        return false;
    for (guint i = 0; i < walk->depth; i++)
        if (walk->callers[i] == callee)
            return false;
    walk->callers[walk->depth++] = callee;
    bool found = append_trail(walk, spu_flow_block_at(walk->analysis->flow, callee),
                              &(Goal){.link = spu_program_insn(program, call)->rt});
    walk->depth--;
    return found;
}

static void append_block(Walk *walk, const SpuBlock *block)
{
    GArray *steps = walk->path->steps;
    guint count = steps->len;
    g_array_set_size(steps, count + (block->last - block->first) / 4 + 1);
    const SpuEvent *event = &walk->analysis->straight->events[spu_analysis_event_at(walk->analysis, block->first)];
    while (count < steps->len)
        g_array_index(steps, SpuStep, count++) = event++->step;

    if (!spu_is_call(walk->analysis->program, block->last))
        return;
    if (append_callee(walk, block->last)) {
        walk->path->n_calls_included++;
        return;
    }
    g_hash_table_add(walk->left_out, GUINT_TO_POINTER(block->last));
    if (walk->path->call_left_out == SPU_NO_ADDRESS)
        walk->path->call_left_out = block->last;
}

static bool append_trail(Walk *walk, const SpuBlock *start, const Goal *goal)
{
    const SpuFlow *flow = walk->analysis->flow;
    g_autoptr(GArray) trail = find_trail(walk, start, goal);
    for (guint i = 0; i < trail->len; i++) {
        const Visit *visit = &g_array_index(trail, Visit, i);
        const SpuBlock *block = visit->block;
        append_block(walk, block);
        note_choice(walk, goal, block, visit->way);
        if (i + 1 < trail->len && visit[1].block != visit->way)
            g_hash_table_add(walk->left_out, GUINT_TO_POINTER(block->last));
        walk->path->has_inner_loop |= block->loop != SPU_NONE && &flow->loops[block->loop] != goal->loop;
    }
    return trail->len > 0;
}

/* That the path goes elsewhere must not count against the hint that names a call or branch. */
static guint32 target_as_timed(const Walk *walk, const SpuStep *hint)
{
    return g_hash_table_contains(walk->left_out, GUINT_TO_POINTER(hint->hint_branch)) ? SPU_NO_ADDRESS
                                                                                      : hint->hint_target;
}

SpuPath *spu_path_new(const SpuAnalysis *analysis, const SpuLoop *loop)
{
    SpuPath *self = g_new(SpuPath, 1);
    *self = (SpuPath){.steps = g_array_new(FALSE, FALSE, sizeof(SpuStep)),
                      .choices = g_array_new(FALSE, FALSE, sizeof(SpuChoice)),
                      .hint_branch = SPU_NO_ADDRESS,
                      .hint_target = SPU_NO_ADDRESS,
                      .call_left_out = SPU_NO_ADDRESS};
    g_autoptr(GHashTable) left_out = g_hash_table_new(NULL, NULL);
    Walk walk = {.analysis = analysis, .path = self, .left_out = left_out};
    append_trail(&walk, spu_flow_block_at(analysis->flow, loop->first), &(Goal){.loop = loop});

    for (guint i = 0; i < self->steps->len && g_hash_table_size(left_out); i++) {
        SpuStep *step = &g_array_index(self->steps, SpuStep, i);
        step->hint_target = target_as_timed(&walk, step);
    }
    guint32 closing_branch = g_array_index(self->steps, SpuStep, self->steps->len - 1).address;
    self->entry_hint = spu_find_entry_hint(analysis, loop, closing_branch);
    if (self->entry_hint != SPU_NO_ADDRESS) {
        SpuStep hint = spu_analysis_step(analysis, self->entry_hint);
        self->hint_branch = hint.hint_branch;
        self->hint_target = target_as_timed(&walk, &hint);
    }
    return self;
}

void spu_path_free(SpuPath *self)
{
    if (!self)
        return;
    g_array_unref(self->steps);
    g_array_unref(self->choices);
    g_free(self);
}
