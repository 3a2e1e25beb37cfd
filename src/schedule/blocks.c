#include "schedule/blocks.h"

#include "rewrite/arrangement.h"
#include "schedule/plan.h"
#include "schedule/search.h"

#include <math.h>

#define PIECE_BYTES 1024u
#define MOST_NEIGHBOURS 3u /* on each side of a block, that it is timed with */

typedef struct {
    SpuCodeRange range;
    SpuCode *code;
    SpuLevel level;
    double before;
} Piece;

static void clear_piece(gpointer piece)
{
    spu_code_unref(((Piece *)piece)->code);
}

static double time_alone(const SpuAnalysis *analysis, SpuCodeRange range)
{
    SpuEngine engine;
    spu_engine_init_straight(&engine, analysis->model.cpu);
    for (guint32 at = range.first; at <= range.last; at += 4) {
        SpuStep step = spu_analysis_step(analysis, at);
        spu_engine_step(&engine, &step, at + 4, 0);
    }
    return (double)engine.cycle + 1;
}

static double keep_cb(SpuCode *code, gpointer data)
{
    Piece *piece = data;
    if (code->parts[SPU_PART_ENTRY]->len > 0 || code->parts[SPU_PART_ENDING]->len > 0) {
        spu_code_unref(code);
        return INFINITY;
    }
    spu_code_unref(piece->code);
    piece->code = code;
    return code->period;
}

static SpuBound search_piece(SpuBlockPlan *self, const SpuAnalysis *analysis, Piece *piece,
                             const SpuOptimizeOptions *options, const SpuDeadline *deadline)
{
    SpuCodeRange range = piece->range;
    SpuPromises promises = spu_promises_at(analysis, range.first, &options->promises);
    bool has_branch = spu_program_insn(analysis->program, range.last)->flags & (SPU_IS_BRANCH | SPU_IS_STOP);
    g_autoptr(SpuRoutine) routine =
        spu_routine_lift(analysis, &promises, range.first, range.last - 4 * has_branch, false);
    SpuLevel highest = MIN(options->level, SPU_LEVEL_RENAME);
    SpuSearch search = {.deadline = deadline, .judge = keep_cb, .data = piece, .to_beat = piece->before};
    SpuBound bound = {piece->before, SPU_LIMIT_CHAIN};
    for (SpuLevel level = 0; routine && level <= highest; level++) {
        g_autoptr(SpuGraph) graph =
            spu_graph_new(spu_body_new(routine, (SpuApproach){level, .form = SPU_FORM_IN_PLACE}, range.last));
        double before = search.to_beat;
        search.graph = graph;
        spu_search_guess(&search);
        if (level == highest)
            bound = spu_search_solve(&search);
        piece->level = search.to_beat < before ? level : piece->level;
    }
    self->timed_out |= search.timed_out;
    return bound;
}

/* Padding at either end belongs to an alignment that must stay. */
static GArray *cut_pieces(const SpuProgram *program, const GArray *ranges)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(SpuCodeRange));
    for (guint i = 0; i < ranges->len; i++) {
        SpuCodeRange range = g_array_index(ranges, SpuCodeRange, i);
        while (range.first < range.last && spu_program_word(program, range.first)->kind == SPU_WORD_PADDING)
            range.first += 4;
        while (range.first < range.last && spu_program_word(program, range.last)->kind == SPU_WORD_PADDING)
            range.last -= 4;
        for (guint32 at = range.first; at < range.last; at += PIECE_BYTES)
            g_array_append_vals(pieces, &(SpuCodeRange){at, MIN(range.last, at + PIECE_BYTES - 4)}, 1);
    }
    return pieces;
}

/* The solver gets an equal share of the time that is left for each. */
static void search_pieces(SpuBlockPlan *self, SpuRevision *revision, const GArray *ranges,
                          const SpuOptimizeOptions *options, const SpuDeadline *deadline)
{
    double largest = 0;
    for (guint i = 0; i < ranges->len && !spu_job_is_cancelled(deadline->job); i++) {
        Piece piece = {.range = g_array_index(ranges, SpuCodeRange, i)};
        SpuPhrase *obstacle = spu_rewrite_obstacle(revision, piece.range.first, piece.range.last);
        if (obstacle) {
            spu_phrase_free(self->obstacle ? obstacle : NULL);
            self->obstacle = self->obstacle ? self->obstacle : obstacle;
            continue;
        }
        SpuDeadline share = *deadline;
        share.end -= MAX(share.end - g_get_monotonic_time(), 0) / (ranges->len - i) * (ranges->len - i - 1);
        piece.before = time_alone(revision->analysis, piece.range);
        SpuBound bound = search_piece(self, revision->analysis, &piece, options, &share);
        self->bound = (SpuBound){self->bound.cycles + bound.cycles - (self->n_searched++ > 0),
                                 bound.cycles > largest ? bound.limit : self->bound.limit};
        largest = MAX(largest, bound.cycles);
        if (piece.code)
            g_array_append_val(self->pieces, piece);
    }
}

/* Up to three stretches of code that run one after the other. */
typedef struct {
    SpuCodeRange ranges[3];
    guint count;
} Route;

/* A call or a return is timed up to the instruction that it leads to, since that is where a late hint is felt. */
static void time_leaving(SpuEngine *engine, SpuStep *branch, guint32 target, guint32 shift)
{
    SpuInsn lnop = spu_insn_decode(SPU_WORD_LNOP);
    SpuStep first = spu_step_make(&lnop, target == SPU_NO_ADDRESS ? 0 : target + shift);
    spu_step_shift(branch, shift);
    spu_engine_step(engine, branch, first.address, 0);
    spu_engine_step(engine, &first, first.address + 4, 0);
}

static double time_route(const SpuArrangement *arrangement, const SpuCpu *cpu, const Route *route, guint32 anchor)
{
    guint32 shift = (anchor - spu_arrangement_place(arrangement, anchor)) % SPU_FETCH_BYTES;
    SpuEngine engine;
    SpuStep step;
    spu_engine_init_run(&engine, cpu, spu_arrangement_place(arrangement, route->ranges[0].first) + shift);
    for (guint i = 0; i < route->count; i++) {
        guint32 end = spu_arrangement_past(arrangement, route->ranges[i].last);
        guint32 next = i + 1 < route->count ? spu_arrangement_place(arrangement, route->ranges[i + 1].first) : end;
        for (guint32 at = spu_arrangement_place(arrangement, route->ranges[i].first);
             at < end && spu_arrangement_step(arrangement, at, &step); at += 4) {
            if (i + 1 == route->count && step.insn.flags & SPU_IS_BRANCH && !(step.insn.flags & SPU_IS_CONDITIONAL)) {
                time_leaving(&engine, &step, spu_arrangement_target(arrangement, at), shift);
                break;
            }
            bool is_last = at + 4 == end || (step.insn.flags & SPU_IS_BRANCH && next != end);
            spu_step_shift(&step, shift);
            spu_engine_step(&engine, &step, (is_last ? next : at + 4) + shift, 0);
            if (is_last)
                break;
        }
    }
    return (double)engine.cycle;
}

static guint list_neighbours(const SpuAnalysis *analysis, SpuCodeRange range, bool are_later, SpuCodeRange *neighbours)
{
    const SpuFlow *flow = analysis->flow;
    const SpuBlock *block = spu_flow_block_at(flow, range.first);
    if (are_later ? range.last < block->last : range.first > block->first) {
        neighbours[0] =
            are_later ? (SpuCodeRange){range.last + 4, MIN(block->last, range.last + PIECE_BYTES)}
                      : (SpuCodeRange){MAX(block->first, range.first - MIN(range.first, PIECE_BYTES)), range.first - 4};
        return 1;
    }
    guint count = 0;
    for (guint i = 0; i < (are_later ? block->n_successors : block->n_predecessors) && count < MOST_NEIGHBOURS; i++) {
        const SpuBlock *other = are_later ? spu_flow_successor(flow, block, i) : spu_flow_predecessor(flow, block, i);
        if (!spu_is_call(analysis->program, are_later ? block->last : other->last) &&
            other->last - other->first < PIECE_BYTES)
            neighbours[count++] = (SpuCodeRange){other->first, other->last};
    }
    return count;
}

static bool gains_in_context(const SpuAnalysis *analysis, const SpuArrangement *old, const SpuArrangement *changed,
                             SpuCodeRange range)
{
    SpuCodeRange earlier[MOST_NEIGHBOURS], later[MOST_NEIGHBOURS];
    guint n_earlier = list_neighbours(analysis, range, false, earlier),
          n_later = list_neighbours(analysis, range, true, later);
    bool gains = false;
    for (guint i = 0; i < MAX(n_earlier, 1); i++) {
        for (guint k = 0; k < MAX(n_later, 1); k++) {
            Route route = {0};
            if (n_earlier > 0)
                route.ranges[route.count++] = earlier[i];
            route.ranges[route.count++] = range;
            if (n_later > 0)
                route.ranges[route.count++] = later[k];
            double gain = time_route(old, analysis->model.cpu, &route, range.first) -
                          time_route(changed, analysis->model.cpu, &route, range.first);
            if (gain < 0)
                return false;
            gains |= gain > 0;
        }
    }
    return gains;
}

static bool grows(const SpuArrangement *changed, SpuCodeRange range)
{
    return spu_arrangement_place(changed, range.last + 4) - spu_arrangement_place(changed, range.first) >
           range.last + 4 - range.first;
}

/* Returns whether it has dropped any. */
static bool drop_losers(SpuBlockPlan *self, SpuRevision *revision, bool may_grow)
{
    g_autoptr(SpuRewrite) untouched = spu_rewrite_new(revision), rewrite = spu_rewrite_new(revision);
    spu_block_plan_lay_out(self, revision, rewrite);
    g_autoptr(SpuArrangement) old = spu_arrangement_new(untouched), changed = spu_arrangement_new(rewrite);
    guint count = self->pieces->len;
    for (guint i = count; i-- > 0;) {
        SpuCodeRange range = g_array_index(self->pieces, Piece, i).range;
        if (!changed || (!may_grow && grows(changed, range)) ||
            !gains_in_context(revision->analysis, old, changed, range))
            g_array_remove_index(self->pieces, i);
    }
    self->growth = changed && self->pieces->len > 0 ? spu_arrangement_growth(changed) : 0;
    return self->pieces->len < count;
}

static void settle(SpuBlockPlan *self, SpuRevision *revision, bool may_grow)
{
    while (self->pieces->len > 0 && drop_losers(self, revision, may_grow))
        continue;
    self->before = self->after = 0;
    for (guint i = 0; i < self->pieces->len; i++) {
        const Piece *piece = &g_array_index(self->pieces, Piece, i);
        self->level = MAX(self->level, piece->level);
        self->before += piece->before;
        self->after += piece->code->period;
    }
}

void spu_block_plan_limit(SpuBlockPlan *self, SpuRevision *revision, gint32 most_growth)
{
    if (self->growth > most_growth)
        settle(self, revision, false);
}

SpuBlockPlan *spu_block_plan_new(SpuRevision *revision, const GArray *ranges, const SpuOptimizeOptions *options,
                                 const SpuDeadline *deadline)
{
    SpuBlockPlan *self = g_new(SpuBlockPlan, 1);
    *self = (SpuBlockPlan){.pieces = g_array_new(FALSE, FALSE, sizeof(Piece)), .hinted = SPU_NO_ADDRESS};
    g_array_set_clear_func(self->pieces, clear_piece);
    g_autoptr(GArray) pieces = cut_pieces(revision->program, ranges);
    search_pieces(self, revision, pieces, options, deadline);
    settle(self, revision, true);
    return self;
}

void spu_block_plan_free(SpuBlockPlan *self)
{
    if (!self)
        return;
    g_array_unref(self->pieces);
    spu_phrase_free(self->obstacle);
    g_free(self);
}

void spu_block_plan_lay_out(const SpuBlockPlan *self, SpuRevision *revision, SpuRewrite *rewrite)
{
    bool is_hinted = self->hinted == SPU_NO_ADDRESS;
    for (guint i = 0; i < self->pieces->len; i++) {
        const Piece *piece = &g_array_index(self->pieces, Piece, i);
        SpuStretch *stretch = spu_rewrite_replace(rewrite, piece->range.first, piece->range.last);
        SpuPiece *last = spu_stretch_add_items(stretch, rewrite, piece->code->parts[SPU_PART_KERNEL], NULL, NULL);
        if (piece->range.last == self->hinted)
            is_hinted = last->wants_hint = true;
    }
    if (!is_hinted)
        spu_stretch_add(spu_rewrite_replace(rewrite, self->hinted, self->hinted),
                        *spu_program_insn(revision->program, self->hinted), self->hinted)
            ->wants_hint = true;
}
