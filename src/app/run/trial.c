#include "app/run/trial.h"

#include "document/build.h"
#include "document/run-setup.h"

static SpuRevision *build_baseline(const SpuRevision *present, const SpuBaseline *baseline, const SpuJob *job)
{
    if (!baseline->saved)
        return spu_revision_ref(baseline->opened);
    g_autoptr(SpuBuild) build = spu_build_new(baseline->saved, spu_path_is_c(present->options.path), &present->options,
                                              present->analysis->model.cpu);
    spu_build_carry_out(build, job);
    return g_steal_pointer(&build->revision);
}

/* Both texts get the inputs of the present one, whose notes may have been edited too. */
static SpuComparison compare(SpuRunTrial *self, const SpuSetup *setup, const SpuBaseline *baseline, const SpuJob *job)
{
    if (baseline->saved ? g_bytes_equal(baseline->present, baseline->saved)
                        : g_bytes_equal(self->revision->source, baseline->opened->source))
        return SPU_COMPARED_WITH_ITSELF;
    SpuOutputs now = spu_outputs_measure(self->run->launch, self->run->machine);
    if (!now.is_complete)
        return SPU_COMPARED_IN_PART;
    g_auto(SpuSetup) inputs = spu_setup_copy(setup);
    spu_setup_take_notes(&inputs, self->revision->object, NULL);
    g_autoptr(SpuRevision) earlier = build_baseline(self->revision, baseline, job);
    g_autoptr(SpuLaunch) launch = earlier ? spu_revision_launch(earlier, &inputs, NULL) : NULL;
    g_autoptr(SpuRun) run = launch ? spu_run_new(launch, job, NULL) : NULL;
    if (!run)
        return SPU_COMPARED_WITH_NOTHING;
    SpuOutputs before = spu_outputs_measure(launch, run->machine);
    self->earlier_cycles = spu_machine_cycles(run->machine);
    self->difference = spu_outputs_compare(&before, &now);
    return before.is_complete ? SPU_COMPARED : SPU_COMPARED_IN_PART;
}

SpuRunTrial *spu_run_trial_new(SpuDebugger *debugger, SpuRevision *revision, const SpuSetup *setup,
                               const SpuBaseline *baseline, const SpuMessages *warnings, const SpuJob *job)
{
    SpuRun *run = spu_run_of_debugger(debugger, NULL);
    if (!run)
        return NULL;
    SpuRunTrial *self = g_new(SpuRunTrial, 1);
    *self = (SpuRunTrial){.revision = spu_revision_ref(revision),
                          .messages = spu_messages_new(),
                          .run = run,
                          .is_since_save = baseline->saved != NULL};
    spu_messages_extend(self->messages, warnings);
    self->comparison = compare(self, setup, baseline, job);
    /* Last, since a dump may replace one of the inputs. A run that is only paused may yet go on. */
    if (spu_debugger_is_at_end(debugger))
        spu_run_save_dumps(run, self->messages);
    return self;
}

void spu_run_trial_free(SpuRunTrial *self)
{
    spu_revision_unref(self->revision);
    spu_messages_free(self->messages);
    spu_run_free(self->run);
    g_free(self);
}

static SpuPhrase *describe_difference(SpuOutputKind kind)
{
    switch (kind) {
    case SPU_OUTPUT_ENDING:
        return spu_phrase_new(N_("the program ends differently."));
    case SPU_OUTPUT_TEXT:
        return spu_phrase_new(N_("it prints other text."));
    case SPU_OUTPUT_MAILBOX:
        return spu_phrase_new(N_("it sends other mail."));
    case SPU_OUTPUT_MAIN_MEMORY:
        return spu_phrase_new(N_("main memory differs."));
    case SPU_OUTPUT_LOCAL_STORE:
        return spu_phrase_new(N_("local store differs."));
    default:
        return spu_phrase_new(N_("%s differs."), "$3");
    }
}

SpuPhrase *spu_run_trial_verdict(const SpuRunTrial *self, SpuTone *tone)
{
    bool saved = self->is_since_save;
    *tone = self->comparison == SPU_COMPARED_IN_PART ? SPU_TONE_WARNING : SPU_TONE_PLAIN;
    if (self->comparison == SPU_COMPARED_WITH_ITSELF)
        return saved
                   ? spu_phrase_new(N_("The file is as it was saved. After an edit, a run compares the two outputs."))
                   : spu_phrase_new(N_("The file is as it was opened. After an edit, a run compares the two outputs."));
    if (self->comparison == SPU_COMPARED_WITH_NOTHING)
        return spu_phrase_new(N_("The output was not compared: the text does not run as it was last opened or saved."));
    if (self->comparison == SPU_COMPARED_IN_PART)
        return spu_phrase_new(N_("The output was not compared: this text or the earlier one did not run to its end."));
    *tone = self->difference == SPU_N_OUTPUTS ? SPU_TONE_GOOD : SPU_TONE_BAD;
    if (self->difference != SPU_N_OUTPUTS)
        return spu_phrase_append(saved ? spu_phrase_new(N_("The output has changed since the file was saved:"))
                                       : spu_phrase_new(N_("The output has changed since the file was opened:")),
                                 describe_difference(self->difference));
    double speedup = spu_ratio((double)self->earlier_cycles, (double)spu_machine_cycles(self->run->machine));
    if (saved)
        return spu_phrase_new(N_("The output is the same as when the file was saved, and the speed-up is %.2f."),
                              speedup);
    return spu_phrase_new(N_("The output is the same as when the file was opened, and the speed-up is %.2f."), speedup);
}

SpuHeat *spu_run_trial_heat(const SpuRunTrial *self)
{
    const SpuProfile *profile = self->run->profile;
    const char *file = self->run->launch->program->files->pdata[0];
    SpuHeat *heat = spu_heat_new(self->revision->source);
    heat->cycles = spu_machine_cycles(self->run->machine);
    bool is_whole = spu_status_is_success(spu_machine_status(self->run->machine));
    heat->microseconds = is_whole ? spu_run_microseconds(self->run) : 0;
    for (guint i = 0; i < profile->rows[SPU_PROFILE_LINE]->len; i++) {
        const SpuProfileRow *row = spu_profile_row(profile, SPU_PROFILE_LINE, i);
        if (g_strcmp0(row->file, file) != 0)
            continue;
        g_array_set_size(heat->lines, MAX(heat->lines->len, row->line + 1));
        g_array_index(heat->lines, SpuLineCount, row->line) = (SpuLineCount){row->entries, row->taken, row->cycles};
    }
    for (guint i = 0; i < profile->rows[SPU_PROFILE_LOOP]->len; i++) {
        const SpuProfileRow *row = spu_profile_row(profile, SPU_PROFILE_LOOP, i);
        SpuLoopHeat loop = {row->line, row->total, row->iterations, row->entries};
        if (g_strcmp0(row->file, file) == 0)
            g_array_append_val(heat->loops, loop);
    }
    return heat;
}
