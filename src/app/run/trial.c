#include "app/run/trial.h"

SpuTrial *spu_trial_new(SpuDocument *document, const SpuRecipe *recipe)
{
    SpuTrial *self = g_new0(SpuTrial, 1);
    self->revision = spu_revision_ref(spu_document_get_revision(document));
    self->opened = spu_revision_ref(spu_document_get_opening_revision(document));
    self->recipe = spu_recipe_copy(recipe);
    self->messages = spu_messages_new();
    return self;
}

void spu_trial_free(SpuTrial *self)
{
    spu_revision_unref(self->revision);
    spu_revision_unref(self->opened);
    spu_recipe_clear(&self->recipe);
    spu_messages_free(self->messages);
    g_clear_pointer(&self->run, spu_run_free);
    g_free(self);
}

static bool is_edited(const SpuTrial *self)
{
    return !g_bytes_equal(self->revision->source, self->opened->source);
}

/* Both texts get the inputs of the present one, whose notes may have been edited too. */
static void compare(SpuTrial *self, const SpuJob *job)
{
    SpuOutputs now = spu_outputs_measure(self->run->launch, self->run->machine);
    spu_setup_take_notes(&self->recipe.setup, self->revision->object, NULL);
    g_autoptr(SpuLaunch) launch = now.is_complete ? spu_recipe_launch(&self->recipe, self->opened, NULL) : NULL;
    g_autoptr(SpuRun) run = launch ? spu_run_new(launch, job, NULL) : NULL;
    if (!run)
        return;
    SpuOutputs before = spu_outputs_measure(launch, run->machine);
    self->opened_cycles = before.is_complete ? spu_machine_cycles(run->machine) : 0;
    self->difference = spu_outputs_compare(&before, &now);
}

void spu_trial_carry_out(SpuTrial *self, const SpuJob *job)
{
    g_autoptr(SpuLaunch) launch = spu_recipe_launch(&self->recipe, self->revision, self->messages);
    self->run = launch ? spu_run_new(launch, job, self->messages) : NULL;
    if (self->run && is_edited(self))
        compare(self, job);
    /* Last, since a dump may replace one of the inputs. */
    if (self->run)
        spu_run_save_dumps(self->run, self->messages);
}

static SpuPhrase *describe_difference(SpuOutputKind kind)
{
    switch (kind) {
    case SPU_OUTPUT_ENDING:
        return spu_phrase_new(N_("The program ends differently than when the file was opened."));
    case SPU_OUTPUT_TEXT:
        return spu_phrase_new(N_("The output has changed since the file was opened: it prints other text."));
    case SPU_OUTPUT_MAILBOX:
        return spu_phrase_new(N_("The output has changed since the file was opened: it sends other mail."));
    case SPU_OUTPUT_MAIN_MEMORY:
        return spu_phrase_new(N_("The output has changed since the file was opened: main memory differs."));
    case SPU_OUTPUT_LOCAL_STORE:
        return spu_phrase_new(N_("The output has changed since the file was opened: local store differs."));
    default:
        return spu_phrase_new(N_("The output has changed since the file was opened: $3 differs."));
    }
}

SpuPhrase *spu_trial_verdict(const SpuTrial *self, SpuTone *tone)
{
    *tone = SPU_TONE_PLAIN;
    if (!is_edited(self))
        return spu_phrase_new(N_("The file is as it was opened. After an edit, a run compares the two outputs."));
    if (!self->opened_cycles) {
        *tone = SPU_TONE_WARNING;
        return spu_phrase_new(N_("The output was not compared: this text or the opened one did not run to its end."));
    }
    *tone = self->difference == SPU_N_OUTPUTS ? SPU_TONE_GOOD : SPU_TONE_BAD;
    if (self->difference != SPU_N_OUTPUTS)
        return describe_difference(self->difference);
    return spu_phrase_new(N_("The output is the same as when the file was opened, and the speed-up is %.2f."),
                          spu_ratio((double)self->opened_cycles, (double)spu_machine_cycles(self->run->machine)));
}

SpuHeat *spu_trial_heat(const SpuTrial *self)
{
    const SpuProfile *profile = self->run->profile;
    const char *file = self->run->launch->program->files->pdata[0];
    SpuHeat *heat = spu_heat_new(self->revision->source);
    heat->cycles = spu_machine_cycles(self->run->machine);
    heat->microseconds = spu_run_microseconds(self->run);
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
