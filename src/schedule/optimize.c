#include "analysis/figures.h"
#include "schedule/encode.h"
#include "schedule/guards.h"
#include "schedule/proof.h"
#include "schedule/request.h"
#include "schedule/rotate.h"

#define EPSILON 1e-6

const char *spu_level_name(SpuLevel level)
{
    static const char *const names[SPU_N_LEVELS] = {"reorder", "rename", "pipeline"};
    return names[level];
}

static SpuOptimization *optimization_new(SpuRevision *revision, const SpuSelection *selection)
{
    SpuFigures figures = spu_figures_measure(revision->analysis, selection);
    SpuOptimization *self = g_new(SpuOptimization, 1);
    SpuOutcome outcome = {revision, *selection, spu_figures_cost(&figures), 4 * figures.instructions,
                          figures.registers};
    *self = (SpuOptimization){.before = outcome,
                              .after = outcome,
                              .unroll = 1,
                              .stages = 1,
                              .iterations = 1,
                              .notes = g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free)};
    spu_revision_ref(self->before.revision);
    spu_revision_ref(self->after.revision);
    return self;
}

void spu_optimization_free(SpuOptimization *self)
{
    spu_change_free(self->change);
    spu_revision_unref(self->before.revision);
    spu_revision_unref(self->after.revision);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

/* Why the selection's iterations cannot overlap or be unrolled; NULL if they can. */
static SpuPhrase *why_only_blocks(const SpuRevision *revision, const SpuSelection *selection)
{
    const SpuProgram *program = revision->program;
    if (!selection->loop)
        return spu_phrase_new(N_("The selection is no loop, so each of its blocks was scheduled on its own."));
    if (program->fixed_addresses)
        return spu_phrase_new(N_("This code comes from a binary without relocations and cannot grow, so each block was "
                                 "scheduled in its own place."));
    for (guint32 at = selection->first; at < selection->last; at += 4) {
        if (spu_is_call(program, at))
            return spu_phrase_new(N_("The call on line %u keeps iterations from overlapping, so each block was "
                                     "scheduled on its own. Inline the function to pipeline the loop."),
                                  spu_program_line(program, at));
        guint32 target = spu_program_target(program, at);
        if (spu_program_insn(program, at)->flags & SPU_IS_CONDITIONAL &&
            (target < selection->first || target > selection->last))
            return spu_phrase_new(
                N_("The exit on line %u keeps iterations from overlapping, so each block was scheduled on its own. "
                   "Make the closing branch the loop's only test to pipeline it."),
                spu_program_line(program, at));
        if (spu_program_insn(program, at)->flags & (SPU_IS_BRANCH | SPU_IS_STOP))
            return spu_phrase_new(N_("The branch on line %u keeps iterations from overlapping, so each block was "
                                     "scheduled on its own. Choose an inner loop, or replace the branch by selb."),
                                  spu_program_line(program, at));
    }
    if (spu_loop_entry(revision->analysis->flow, selection->loop) == SPU_NO_ADDRESS)
        return spu_phrase_new(N_("The loop is entered in several places, so each block was scheduled on its own. Leave "
                                 "it one way in to pipeline it."));
    if (spu_op_opposite(spu_program_insn(program, selection->last)->op) == SPU_OP_INVALID)
        return spu_phrase_new(N_("Only a loop that brz, brnz, brhz or brhnz closes can be pipelined, so this one was "
                                 "scheduled as a block."));
    return NULL;
}

/* Makes @inner, which is about the rotated loop, the answer about the original. */
static void adopt_rotated(SpuRequest *self, SpuOptimization *inner)
{
    SpuOptimization *result = self->result;
    SpuRevision *after = inner->after.revision;
    SpuChange *change = g_new(SpuChange, 1);
    *change = (SpuChange){spu_revision_ref(self->revision), spu_revision_ref(after),
                          spu_edit_between(self->revision->source, after->source), .moved_first = SPU_NO_ADDRESS,
                          .moved_last = SPU_NO_ADDRESS};
    result->bound = inner->bound;
    result->level = inner->level;
    result->unroll = inner->unroll;
    result->stages = inner->stages;
    result->iterations = inner->iterations;
    result->timed_out = inner->timed_out;
    for (guint i = 0; i < inner->notes->len; i++)
        spu_request_note(self, spu_phrase_copy(inner->notes->pdata[i]));
    spu_request_answer(self, change, &inner->after.selection);
}

/* Leaves the result as it is if the loop cannot be shown to rotate safely, or gains nothing by it. False on an error.
 */
static bool try_rotation(SpuRequest *self)
{
    SpuSelection loop;
    g_autoptr(SpuChange) rotation = spu_rotate_loop(self->revision, self->selection, &loop);
    if (!rotation || !spu_prove(rotation, self->selection, false, self->deadline.job, NULL))
        return true;
    g_autoptr(SpuMessages) said = spu_messages_new();
    g_autoptr(SpuOptimization) inner = spu_optimize(rotation->after, &loop, self->options, self->deadline.job, said);
    if (!inner && !spu_messages_find(said, "cannot-optimize")) {
        spu_messages_extend(self->messages, said);
        return false;
    }
    if (inner && inner->after.cycles < self->result->before.cycles &&
        spu_count_unguarded_runs(inner->after.revision->program) <= spu_count_unguarded_runs(self->revision->program))
        adopt_rotated(self, inner);
    return true;
}

static bool answer(SpuRequest *self)
{
    const SpuSelection *selection = self->selection;
    if (selection->first > selection->last)
        return spu_request_refuse(self, spu_phrase_new(N_("It has no instructions.")));
    if (self->result->before.code_bytes / 4 > SPU_MAX_SCHEDULED)
        return spu_request_refuse(self, spu_phrase_new(N_("It has more than %u instructions; choose a loop or a range "
                                                          "of lines within it."),
                                                       SPU_MAX_SCHEDULED));
    g_autoptr(SpuPhrase) why = why_only_blocks(self->revision, selection);
    if (!why)
        return spu_optimize_loop(self);
    if (self->options->level == SPU_LEVEL_PIPELINE || self->options->unroll > 1) {
        if (!try_rotation(self))
            return false;
        if (self->result->change)
            return true;
        spu_request_note(self, g_steal_pointer(&why));
    }
    return spu_optimize_blocks(self);
}

SpuOptimization *spu_optimize(SpuRevision *revision, const SpuSelection *selection, const SpuOptimizeOptions *options,
                              const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuOptimization) result = optimization_new(revision, selection);
    gint64 start = g_get_monotonic_time();
    SpuDeadline deadline = {start, start + (gint64)(options->seconds * G_USEC_PER_SEC), job};
    SpuRequest request = {revision, selection, options, deadline, messages, result};
    if (!answer(&request))
        return NULL;
    if (spu_job_is_cancelled(job)) {
        spu_error(messages, "cancelled", NULL, N_("cancelled; nothing was changed"));
        return NULL;
    }
    /* A bound on schedules of one form says nothing of code in another, such as an original that beats them all. */
    if (result->bound.cycles > result->after.cycles + EPSILON)
        result->bound = spu_request_plain_bound(&request);
    result->optimal = result->after.cycles < result->bound.cycles + EPSILON;
    if (result->optimal)
        result->bound.cycles = result->after.cycles;
    return g_steal_pointer(&result);
}
