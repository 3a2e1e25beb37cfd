#include "schedule/site.h"

#include "analysis/figures.h"
#include "analysis/path.h"
#include "analysis/pinned.h"
#include "semantics/facts.h"

#include <math.h>

/* Where nothing says how long a loop runs, it is taken to go through one transfer, or one row of that in a nest. */
#define LIKELY_BYTES 16384.0
#define LIKELY_ROW_BYTES 1024.0
#define LIKELY_STRIDE 16
#define FEWEST_LIKELY_TRIPS 16.0
#define MOST_LIKELY_TRIPS 1024.0
#define MOST_MEASURED_TRIPS 1e6
#define MISS_CYCLES 10 /* a pass that loses more than this to branches has missed one */

SpuSum spu_count_on_entry(const SpuRoutine *routine)
{
    SpuSum count = spu_routine_sum(routine, routine->count.distance);
    const SpuLoop *loop = spu_flow_loop_at(routine->analysis->flow, routine->first);
    guint32 furthest = loop && loop->first == routine->first ? loop->furthest : routine->last;
    for (guint i = count.n_terms; i-- > 0;) {
        const SpuNode *node = spu_routine_at(routine, count.terms[i].node);
        SpuWords value;
        if (node->kind != SPU_NODE_INPUT ||
            !spu_known_before(routine->analysis, routine->head, node->reg, routine->first, furthest, &value))
            continue;
        SpuSum known = {.constant = -value.words[0], .n_terms = 1, .terms = {{count.terms[i].node, 1}}};
        spu_sum_add(&count, &known, -count.terms[i].factor);
    }
    return count;
}

static SpuSum sum_of_register(guint reg, guint32 factor)
{
    return (SpuSum){.n_terms = 1, .terms = {{(SpuRef)reg, factor}}};
}

/* Makes @sum, whose terms are registers, what it is before the instruction at @address. */
static bool step_back(const SpuProgram *program, guint32 address, SpuSum *sum)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    guint index = 0, n_relocations = 0;
    while (index < sum->n_terms && sum->terms[index].node != insn->write)
        index++;
    SpuLinear form;
    spu_program_relocations_at(program, address, &n_relocations);
    if (index == sum->n_terms || n_relocations > 0 || !spu_linear_result(insn, &form))
        return index == sum->n_terms;
    guint32 factor = sum->terms[index].factor;
    SpuSum term = sum_of_register(insn->write, 1);
    bool fits = spu_sum_add(sum, &term, -factor);
    sum->constant += factor * form.constant;
    for (guint i = 0; i < form.n_terms; i++) {
        term = sum_of_register(form.terms[i].reg, form.terms[i].factor);
        fits &= spu_sum_add(sum, &term, factor);
    }
    return fits;
}

SpuSum spu_loop_site_shorten_count(const SpuLoopSite *self, SpuRoutine *routine, SpuSum count)
{
    const SpuProgram *program = self->revision->program;
    SpuSum sum = {.constant = count.constant};
    for (guint i = 0; i < count.n_terms; i++) {
        SpuSum term = sum_of_register(spu_routine_at(routine, count.terms[i].node)->reg, count.terms[i].factor);
        if (spu_routine_at(routine, count.terms[i].node)->kind != SPU_NODE_INPUT || !spu_sum_add(&sum, &term, 1))
            return count;
    }
    if (self->way_in == SPU_NO_ADDRESS || spu_is_call(program, self->way_in) ||
        self->jumps->len > (self->door == SPU_DOOR_JUMP))
        return count;
    guint32 first = spu_flow_block_at(self->revision->analysis->flow, self->way_in)->first;
    SpuRegisters changed = {{0, 0}};
    for (guint32 end = self->way_in + 4; end > first && count.n_terms > 1 && step_back(program, end - 4, &sum);
         end -= 4) {
        spu_registers_add(&changed, spu_program_insn(program, end - 4)->write);
        if (sum.n_terms == 1 && !spu_registers_has(changed, (guint)sum.terms[0].node)) {
            count = sum;
            count.terms[0].node = spu_routine_input(routine, (guint)sum.terms[0].node);
        }
    }
    return count;
}

SpuPhrase *spu_loop_obstacle(SpuRevision *revision, const SpuLoop *loop)
{
    const SpuAnalysis *analysis = revision->analysis;
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(analysis->flow, loop, block));) {
        for (guint32 at = block->first; at <= block->last; at += 4) {
            if (spu_is_waiting_load(analysis, at))
                return spu_phrase_new(N_("The load on line %u waits for memory to change, so the loop takes as long as "
                                         "that does."),
                                      spu_program_line(analysis->program, at));
        }
        SpuPhrase *obstacle = spu_rewrite_obstacle(revision, block->first, block->last);
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

static bool follows_its_hint(const SpuLoopSite *self)
{
    const SpuProgram *program = self->revision->program;
    guint32 at = self->head - 4;
    while (at > self->hint && spu_insn_is_nop(spu_program_insn(program, at)))
        at -= 4;
    const SpuFlow *flow = self->revision->analysis->flow;
    return at == self->hint && self->jumps->len == 0 &&
           spu_flow_block_at(flow, at) == spu_flow_block_at(flow, self->head - 4);
}

static bool is_entered_only_at_head(const SpuLoopSite *self)
{
    const SpuFlow *flow = self->revision->analysis->flow;
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(flow, self->loop, block));) {
        bool is_entered = block->is_entry;
        for (guint i = 0; i < block->n_predecessors; i++)
            is_entered |= !spu_flow_loop_has_block(flow, self->loop, spu_flow_predecessor(flow, block, i));
        if (is_entered && block->first != self->head)
            return false;
    }
    return true;
}

static void find_door(SpuLoopSite *self)
{
    const SpuProgram *program = self->revision->program;
    const SpuFlow *flow = self->revision->analysis->flow;
    const SpuBlock *head = spu_flow_block_at(flow, self->head);
    bool is_fallen_into = false;
    guint n_ways_back = 0;
    for (guint i = 0; i < head->n_predecessors; i++) {
        const SpuBlock *earlier = spu_flow_predecessor(flow, head, i);
        bool falls = earlier->last + 4 == self->head && spu_falls_through(program, earlier->last);
        bool jumps = spu_program_insn(program, earlier->last)->flags & SPU_IS_BRANCH &&
                     !spu_is_call(program, earlier->last) && spu_program_target(program, earlier->last) == self->head;
        if (spu_flow_loop_has_block(flow, self->loop, earlier)) {
            is_fallen_into |= falls;
            n_ways_back++;
            continue;
        }
        if (jumps)
            g_array_append_val(self->jumps, earlier->last);
        if (falls || (jumps && self->way_in == SPU_NO_ADDRESS && !spu_falls_through(program, earlier->last)))
            self->way_in = earlier->last;
    }
    bool is_at_top =
        self->head == self->loop->first && spu_loop_is_one_piece(self->loop) && is_entered_only_at_head(self);
    self->is_replaceable = is_at_top && self->done == self->loop->last + 4;
    if (is_fallen_into)
        self->door = self->way_in == SPU_NO_ADDRESS ? SPU_DOOR_NONE : SPU_DOOR_JUMP;
    else if (self->is_hinted_late && follows_its_hint(self))
        self->door = SPU_DOOR_HINT;
    else
        self->door = head->is_entry && is_at_top && n_ways_back == 1 ? SPU_DOOR_LABEL : SPU_DOOR_AHEAD;
}

/* The branch ahead of the loop leads to another loop, which hands over to this one. */
static bool has_fast_path(const SpuLoopSite *self)
{
    const SpuProgram *program = self->revision->program;
    const SpuFlow *flow = self->revision->analysis->flow;
    guint32 fast = spu_program_target(program, self->way_in);
    if (!(spu_program_insn(program, self->way_in)->flags & SPU_IS_CONDITIONAL) || !spu_program_is_code(program, fast) ||
        spu_falls_through(program, fast - 4))
        return false;
    for (guint i = 0; i < self->jumps->len; i++) {
        guint32 back = g_array_index(self->jumps, guint32, i);
        for (guint k = 0; k < flow->n_loops; k++)
            if (flow->loops[k].first >= fast && (flow->loops[k].last < back || back + 4 == fast) &&
                &flow->loops[k] != self->loop)
                return true;
    }
    return false;
}

static bool is_spanned_by_hint(const SpuProgram *program, guint32 address)
{
    for (guint32 at = address - MIN(address, SPU_HINT_REACH_BYTES); at < address + SPU_HINT_REACH_BYTES; at += 4) {
        if (!spu_program_is_code(program, at) || !(spu_program_insn(program, at)->flags & SPU_IS_HINT))
            continue;
        guint32 branch = spu_program_hinted_branch(program, at);
        if (branch != SPU_NO_ADDRESS && MIN(at, branch) <= address && MAX(at, branch) > address)
            return true;
    }
    return false;
}

/* The nearest after the loop, or else before it, where new code puts no hint out of reach. */
static void find_berth(SpuLoopSite *self)
{
    const SpuProgram *program = self->revision->program;
    const SpuFlow *flow = self->revision->analysis->flow;
    const SpuBlock *own = spu_flow_block_at(flow, self->loop->furthest);
    for (gint step = 1; step >= -1; step -= 2) {
        for (gint i = (gint)(own - flow->blocks);
             i >= 0 && i < (gint)flow->n_blocks && flow->blocks[i].function == own->function; i += step) {
            guint32 last = flow->blocks[i].last;
            if (spu_falls_through(program, last) || (last >= self->loop->first && last < self->loop->furthest) ||
                spu_is_pinned(self->revision->analysis, last))
                continue;
            g_autoptr(SpuPhrase) obstacle = spu_rewrite_obstacle(self->revision, last, last);
            if (!obstacle && !is_spanned_by_hint(program, last)) {
                self->berth = last;
                return;
            }
        }
    }
}

/* The share of trips that leave the loop, as if each came to every branch. False if the run has not been there. */
static bool measure_ending(const SpuLoopSite *self, const SpuLikelihoods *likelihoods, double *ending)
{
    const SpuFlow *flow = self->revision->analysis->flow;
    bool has_run = false;
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(flow, self->loop, block));) {
        const SpuBlock *target = spu_flow_block_at(flow, spu_program_target(self->revision->program, block->last));
        const SpuBlock *next = spu_flow_block_at(flow, block->last + 4);
        double taken;
        if (!spu_likelihoods_measured(likelihoods, block->last, &taken))
            continue;
        has_run = true;
        *ending += target && spu_flow_loop_has_block(flow, self->loop, target) ? 0 : taken;
        *ending += next && spu_flow_loop_has_block(flow, self->loop, next) ? 0 : 1 - taken;
    }
    return has_run;
}

static void guess_trips(SpuLoopSite *self, const SpuRoutine *routine, const SpuLikelihoods *likelihoods, guint stride)
{
    double bytes = self->loop->parent == SPU_NONE ? LIKELY_BYTES : LIKELY_ROW_BYTES;
    SpuSum count = routine->count.distance == SPU_NONE ? (SpuSum){.n_terms = 1} : spu_count_on_entry(routine);
    self->has_fixed_count = count.n_terms == 0 && count.constant >= routine->count.step;
    double ending = 0;
    self->is_measured = measure_ending(self, likelihoods, &ending);
    if (self->has_fixed_count && (routine->exits->len == 0 || !self->is_measured))
        self->trips = floor((double)count.constant / routine->count.step);
    else if (self->is_measured)
        self->trips = ceil(1 / MAX(ending, 1 / MOST_MEASURED_TRIPS));
    else
        self->trips = floor(CLAMP(bytes / (stride ? stride : LIKELY_STRIDE), FEWEST_LIKELY_TRIPS, MOST_LIKELY_TRIPS));
}

static void time_original(SpuLoopSite *self, const SpuPath *path)
{
    const SpuProgram *program = self->revision->program;
    g_autoptr(GArray) steps = g_array_copy(path->steps);
    SpuPass pass = spu_path_pass(path);
    pass.steps = &g_array_index(steps, SpuStep, 0);
    guint32 alignment = CLAMP(spu_program_section_at(program, self->head)->alignment, 8, SPU_FETCH_BYTES);
    self->n_shifts = program->fixed_addresses ? 1 : SPU_FETCH_BYTES / alignment;
    for (guint shift = 0; shift < self->n_shifts; shift++) {
        self->steady[shift] = spu_steady_measure(self->revision->analysis->model.cpu, &pass).cycles;
        pass.hint_branch += pass.hint_branch == SPU_NO_ADDRESS ? 0 : alignment;
        pass.hint_target += pass.hint_target == SPU_NO_ADDRESS ? 0 : alignment;
        for (guint i = 0; i < steps->len; i++)
            spu_step_shift(&g_array_index(steps, SpuStep, i), alignment);
    }
}

/* The steady path is one of several, and a run knows what they cost together. */
static void heed_run(SpuLoopSite *self, const SpuLikelihoods *likelihoods)
{
    double measured = spu_likelihoods_trip_cycles(likelihoods, self->revision->analysis->flow, self->loop, self->head);
    double excess = self->is_straight ? 0 : MAX(measured - self->cycles, 0);
    self->cycles += excess;
    for (guint shift = 0; shift < self->n_shifts; shift++)
        self->steady[shift] += excess;
}

SpuLoopSite *spu_loop_site_new(SpuRevision *revision, const SpuLoop *loop, const SpuRoutine *routine,
                               const SpuLikelihoods *likelihoods)
{
    g_autoptr(SpuPath) path = spu_path_new(revision->analysis, loop);
    SpuSelection selection = spu_selection_of_loop(revision->analysis, loop);
    SpuFigures figures = spu_figures_measure(revision->analysis, &selection);
    SpuLoopSite *self = g_new(SpuLoopSite, 1);
    *self = (SpuLoopSite){.revision = revision,
                          .loop = loop,
                          .head = routine->head,
                          .done = routine->done,
                          .is_straight = loop->is_one_block && routine->is_straight,
                          .way_in = SPU_NO_ADDRESS,
                          .jumps = g_array_new(FALSE, FALSE, sizeof(guint32)),
                          .berth = SPU_NO_ADDRESS,
                          .hint = path->entry_hint,
                          .hint_branch = path->hint_branch,
                          .hint_target = path->hint_target,
                          .misses = figures.steady.breakdown[SPU_CYCLE_BRANCH_MISS] > MISS_CYCLES,
                          .cycles = figures.steady.cycles,
                          .untouched = spu_rewrite_new(revision)};
    self->original = spu_arrangement_new(self->untouched);
    self->is_hinted_late =
        self->misses || (self->hint < self->head && self->hint_branch - self->hint < 4 * SPU_HINT_DISTANCE);
    find_door(self);
    self->has_fast_path = has_fast_path(self);
    self->has_nest = spu_nest_find(&self->nest, revision->analysis, loop, self->head, self->done);
    find_berth(self);
    guess_trips(self, routine, likelihoods, figures.stride);
    time_original(self, path);
    heed_run(self, likelihoods);
    return self;
}

void spu_loop_site_free(SpuLoopSite *self)
{
    if (!self)
        return;
    spu_arrangement_free(self->original);
    spu_rewrite_free(self->untouched);
    g_array_unref(self->jumps);
    g_free(self);
}
