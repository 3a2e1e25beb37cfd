/* Optimizes a straight loop: every level up to the one asked for competes. */
#include "analysis/liveness.h"
#include "schedule/guards.h"
#include "schedule/proof.h"
#include "schedule/request.h"

/* Why every copy of the unrolled loop must keep its own exit, or NULL if @counter lets one serve for all. */
static SpuPhrase *why_exits_stay(const SpuPassage *passage, guint unroll, SpuCounter *counter)
{
    const SpuProgram *program = passage->revision->program;
    if (!spu_counter_find(passage->revision->analysis, passage->first, passage->last, counter) ||
        !spu_counter_can_unroll(counter, unroll))
        return spu_phrase_new(N_("The trip count is unknown, so every unrolled copy keeps its test. Compare a counter "
                                 "that moves by a constant with a limit that stays."));
    if (!passage->label || passage->entry != passage->first)
        return spu_phrase_new(N_("Other code jumps into the loop, so every unrolled copy keeps its test. Let it fall "
                                 "in at the top, and give the closing branch a label of its own."));
    if (passage->assignments->len > 0 || spu_program_statement(program, passage->last)->parent != SPU_NONE)
        return spu_phrase_new(N_("The loop sets symbols or ends in a macro, so every unrolled copy keeps its test."));
    return NULL;
}

/* With @counter, the original loop takes over from the kernel, and needs what it reads. The compare is made again
 * on the way there. */
static SpuGraph *graph_new(const SpuRequest *self, SpuLevel level, guint unroll, const SpuCounter *counter)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    guint32 first = self->selection->first, last = self->selection->last;
    SpuRegisters kept = spu_program_is_code(analysis->program, last + 4) && !counter
                            ? spu_live_before(analysis, last + 4)
                            : spu_live_after(analysis, last);
    guint condition = spu_program_insn(analysis->program, last)->rt;
    if (counter && counter->compare == SPU_NO_ADDRESS)
        spu_registers_add(&kept, condition);
    else if (counter && !spu_registers_has(spu_live_before(analysis, first), condition))
        spu_registers_remove(&kept, condition);
    SpuBody *body = spu_body_new(analysis, first, last, true, unroll, kept);
    if (counter)
        spu_counter_merge_exits(counter, body);
    if (level != SPU_LEVEL_REORDER)
        spu_body_fold(body, true);
    return spu_graph_new(body, counter, level, self->options->no_alias);
}

static SpuBound search_levels(SpuRequest *self, SpuSearch *search, guint unroll, const SpuCounter *counter)
{
    SpuLevel asked = self->options->level;
    g_autoptr(GPtrArray) graphs = g_ptr_array_new_with_free_func((GDestroyNotify)spu_graph_free);
    for (SpuLevel level = 0; level <= asked; level++)
        g_ptr_array_add(graphs, graph_new(self, level, unroll, level == SPU_LEVEL_REORDER ? NULL : counter));
    for (SpuLevel level = asked + 1; level-- > 0;)
        spu_search_guess(search, graphs->pdata[level]);
    SpuBound bound = spu_search_solve(search, graphs->pdata[asked]);
    for (SpuLevel level = asked; search->forgone > 0 && level-- > 0;)
        if (!search->best || search->best->level <= level)
            spu_search_solve(search, graphs->pdata[level]);
    return bound;
}

static void search_unrolled(SpuRequest *self, SpuSearch *search)
{
    const SpuSelection *selection = self->selection;
    guint unroll = self->options->unroll;
    if (((selection->last - selection->first) / 4 + 1) * unroll > SPU_MAX_SCHEDULED) {
        spu_request_note(self, spu_phrase_new(N_("The loop was not unrolled, since that would pass the limit of %u "
                                                 "instructions. Choose a smaller factor."),
                                              SPU_MAX_SCHEDULED));
        return;
    }
    SpuCounter counter;
    g_autoptr(SpuPhrase) why = why_exits_stay(search->passage, unroll, &counter);
    self->result->bound = search_levels(self, search, unroll, why ? NULL : &counter);
    if (!search->best)
        spu_request_note(self, spu_phrase_new(N_("The loop was not unrolled, since no faster schedule was found that "
                                                 "way.")));
    else if (why && self->options->level != SPU_LEVEL_REORDER)
        spu_request_note(self, g_steal_pointer(&why));
}

static void note_what_would_help(SpuRequest *self, const SpuSearch *search)
{
    const SpuOptimization *result = self->result;
    if (search->forgone > 0 && search->forgone < 0.98 * result->after.cycles)
        spu_request_note(self, spu_phrase_new(N_("Too few registers are free for a schedule of %.4g cycles. Unroll "
                                                 "less, or keep fewer values alive across the loop."),
                                              search->forgone));
    bool is_at_bound = result->after.cycles <= result->bound.cycles;
    if (result->bound.limit == SPU_LIMIT_ALIAS || (search->may_alias && !is_at_bound))
        spu_request_note(self, spu_phrase_new(N_("If different pointers never overlap, promise so (--no-alias), and "
                                                 "loads can pass the stores before them.")));
    if (self->options->level != SPU_LEVEL_PIPELINE && result->bound.limit >= SPU_LIMIT_CHAIN)
        spu_request_note(self, spu_phrase_new(N_("The pipeline level can go further, by overlapping iterations.")));
}

/* The kernel's section may have moved, if it is now aligned. */
static SpuSelection select_kernel(const SpuChange *change, const SpuListing *listing, guint32 first)
{
    const SpuProgram *before = change->before->program, *after = change->after->program;
    const SpuSection *section = spu_program_section_at(before, first);
    guint32 shift = after->sections[section - before->sections].address - section->address;
    const SpuAnalysis *analysis = change->after->analysis;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, (listing->top + listing->closing) / 8 * 4 + shift);
    return loop ? spu_selection_of_loop(analysis, loop) : spu_selection_of_file(analysis);
}

/* False if the guards push a hint out of reach. Runs that were unguarded before are the user's to keep. */
static bool guard_ways_in(SpuChange **change, guint32 prologue, SpuSelection *kernel, GPtrArray *notes)
{
    SpuRevision *before = (*change)->before, *middle = (*change)->after;
    if (spu_count_unguarded_runs(middle->program) <= spu_count_unguarded_runs(before->program))
        return true;
    g_autoptr(SpuEdit) edit = spu_guard_runs_into(middle, prologue, kernel, notes);
    if (edit->splices->len == 0)
        return true;
    g_autoptr(GBytes) source = spu_edit_apply(edit, middle->source);
    SpuChange *whole = spu_change_new(before, spu_edit_between(before->source, source), NULL);
    if (!whole)
        return false;
    *kernel = spu_selection_follow(kernel, middle, edit, whole->after);
    spu_change_free(*change);
    *change = whole;
    return true;
}

static bool adopt(SpuRequest *self, const SpuPassage *passage, const SpuListing *listing)
{
    SpuOptimization *result = self->result;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free);
    SpuPhrase *why = NULL;
    g_autoptr(SpuChange) change = spu_request_write(self, listing, passage, notes, &why);
    if (!change)
        return spu_request_refuse(self, why);
    SpuSelection kernel = select_kernel(change, listing, passage->first);
    if (!guard_ways_in(&change, passage->first, &kernel, notes))
        return spu_request_refuse(
            self,
            spu_phrase_new(
                N_("A hinted run that leads into it would grow long enough to hang the SPU; give that run two hbrp.")));
    if (!spu_prove(change, self->selection, self->options->no_alias, self->deadline.job, self->messages))
        return false;
    if (spu_selection_cost(change->after->analysis, &kernel) / spu_listing_iterations(listing) >= result->before.cycles)
        return true;
    bool overlaps = listing->shape.stages > 1 || listing->shape.copies > 1;
    result->level = overlaps ? listing->level : MIN(listing->level, SPU_LEVEL_RENAME);
    result->unroll = listing->unroll;
    result->stages = listing->shape.stages;
    result->iterations = spu_listing_iterations(listing);
    g_ptr_array_extend_and_steal(result->notes, g_steal_pointer(&notes));
    spu_request_answer(self, g_steal_pointer(&change), &kernel);
    return true;
}

bool spu_optimize_loop(SpuRequest *self)
{
    SpuPhrase *obstacle = NULL;
    g_autoptr(SpuPassage) passage =
        spu_passage_new(self->revision, self->selection->first, self->selection->last, true, &obstacle);
    if (!passage)
        return spu_request_refuse(self, obstacle);
    SpuSearch search = {passage, &self->deadline, .to_beat = self->result->before.cycles};
    if (self->options->unroll > 1)
        search_unrolled(self, &search);
    if (!search.best)
        self->result->bound = search_levels(self, &search, 1, NULL);
    g_autoptr(SpuListing) best = search.best;
    self->result->timed_out = search.timed_out;
    if (best && !spu_job_is_cancelled(self->deadline.job) && !adopt(self, passage, best))
        return false;
    note_what_would_help(self, &search);
    return true;
}
