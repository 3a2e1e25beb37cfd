#include "app/run/run-panel-private.h"

#include "app/run/run-dialog.h"
#include "app/support/dialogs.h"
#include "app/support/scrolling.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "render/run/summary.h"
#include "report/run/report.h"

#define MOST_SHOWN_OUTPUT 100000 /* bytes; a text view takes seconds over one line of a megabyte */

G_DEFINE_FINAL_TYPE(SpuRunPanel, spu_run_panel, ADW_TYPE_BIN)

static SpuPhrase *describe_state(SpuRunPanel *self)
{
    if (self->task)
        return spu_phrase_new(N_("Running…"));
    if (!self->stepper && self->trial && !spu_page_get_heat(self->page))
        return spu_phrase_new(N_("The text has changed since this run. F5 runs it again."));
    if (!self->stepper)
        return self->trial ? spu_run_headline(self->trial->run) : NULL;
    const SpuMachine *machine = spu_stepper_machine(self->stepper);
    if (spu_machine_status(machine) >= SPU_STATUS_WAITING)
        return spu_explain_ending(machine);
    return spu_phrase_new(N_("Paused after instruction %llu, in cycle %lld"),
                          (unsigned long long)spu_machine_instructions(machine),
                          (long long)spu_machine_cycles(machine) - 1);
}

static void show_state(SpuRunPanel *self)
{
    spu_label_take_phrase(self->headline, describe_state(self));
}

void spu_run_panel_update(SpuRunPanel *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    for (GtkWidget *view = gtk_widget_get_first_child(GTK_WIDGET(self->views)); view;
         view = gtk_widget_get_next_sibling(view))
        gtk_stack_page_set_visible(gtk_stack_get_page(self->views, view),
                                   self->trial || (view == GTK_WIDGET(self->state) && self->stepped));
    gtk_widget_set_visible(GTK_WIDGET(self->views), self->trial || self->stepped);
    show_state(self);
    gtk_widget_set_visible(self->progress, self->task != NULL);
    gtk_widget_action_set_enabled(widget, "run.export", self->trial != NULL);
    gtk_stack_set_visible_child_name(self->screens, self->task || self->trial || self->stepper ? "results" : "empty");
    if (self->task || self->stepper)
        gtk_widget_activate_action(widget, "win.show-run", NULL);
}

void spu_run_panel_show_progress(gpointer self, double fraction, guint64 cycles)
{
    spu_label_take_text(SPU_RUN_PANEL(self)->headline,
                        spu_text_new(N_("Running… %llu cycles so far"), (unsigned long long)cycles));
}

static void show_output(SpuRunPanel *self, const SpuRun *run)
{
    g_autofree char *text = spu_run_describe_output(run);
    g_autoptr(GString) shown = g_string_new(
        *text ? text : _("The program printed and mailed nothing. Set Up Run can add results to show here."));
    if (shown->len > MOST_SHOWN_OUTPUT) {
        g_string_truncate(shown, g_utf8_find_prev_char(shown->str, shown->str + MOST_SHOWN_OUTPUT) - shown->str);
        g_string_append_printf(shown, "\n%s", _("Export the report to see the rest."));
    }
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->output), shown->str, (int)shown->len);
}

/* Takes *@finished, and leaves the last trial there to be freed. */
static void show_trial(SpuRunPanel *self, SpuTrial **finished)
{
    SpuTrial *trial = *finished;
    bool is_first = !self->trial;
    *finished = self->trial;
    self->trial = trial;
    spu_run_overview_show(self->overview, self->page, trial);
    spu_profile_view_show(self->functions, self->page, trial->run, SPU_PROFILE_FUNCTION);
    spu_profile_view_show(self->loops, self->page, trial->run, SPU_PROFILE_LOOP);
    spu_profile_view_show(self->lines, self->page, trial->run, SPU_PROFILE_LINE);
    spu_state_view_show(self->state, trial->run->machine, false);
    show_output(self, trial->run);
    spu_page_set_heat(self->page, spu_trial_heat(trial));
    spu_run_panel_update(self);

    SpuTone tone;
    g_autoptr(SpuPhrase) verdict = spu_trial_verdict(trial, &tone);
    if (tone != SPU_TONE_PLAIN)
        spu_page_notify(self->page, &(SpuNotice){tone, verdict, NULL, NULL});
    if (is_first || !spu_status_is_success(spu_machine_status(trial->run->machine)))
        gtk_stack_set_visible_child(self->views, GTK_WIDGET(self->overview));
}

static void carry_out(gpointer slot, const SpuJob *job)
{
    spu_trial_carry_out(*(SpuTrial **)slot, job);
}

static void finished_cb(gpointer owner, gpointer data)
{
    SpuRunPanel *self = owner;
    SpuTrial **slot = data;
    const SpuTrial *trial = *slot;
    if (trial->run)
        show_trial(self, slot);
    else
        spu_run_panel_update(self);
    if (!trial->messages->n_errors || !gtk_widget_get_root(GTK_WIDGET(self)))
        return;
    if (trial->run)
        spu_show_errors(GTK_WIDGET(self), _("Cannot Save a Result"), trial->messages);
    else
        spu_run_panel_ask(self, trial->messages);
}

static void free_slot(gpointer slot)
{
    g_clear_pointer((SpuTrial **)slot, spu_trial_free);
    g_free(slot);
}

void spu_run_panel_repeat(SpuRunPanel *self)
{
    static const SpuTaskCalls calls = {carry_out, spu_run_panel_show_progress, finished_cb, free_slot};
    SpuTrial *trial = spu_trial_new(spu_page_get_document(self->page), &self->recipe);
    spu_run_panel_stop_stepping(self);
    spu_task_start(&self->task, &calls, self, g_memdup2(&trial, sizeof trial));
    spu_run_panel_update(self);
}

static void accepted_cb(SpuRunPanel *self, const SpuRecipe *recipe)
{
    spu_recipe_clear(&self->recipe);
    self->recipe = spu_recipe_copy(recipe);
    spu_run_panel_repeat(self);
}

void spu_run_panel_ask(SpuRunPanel *self, const SpuMessages *problems)
{
    SpuRunDialog *dialog = spu_run_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
                                              spu_page_get_document(self->page), &self->recipe, problems);
    g_signal_connect_object(dialog, "accepted", G_CALLBACK(accepted_cb), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

void spu_run_panel_set_up(SpuRunPanel *self)
{
    spu_run_panel_ask(self, NULL);
}

static void cancel(GtkWidget *widget, const char *action, GVariant *parameter)
{
    spu_task_cancel(SPU_RUN_PANEL(widget)->task);
}

static void cycle_entered_cb(SpuRunPanel *self, GtkEditable *entry)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    guint64 cycle;
    bool is_cycle = g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &cycle, NULL);
    spu_widget_set_tone(GTK_WIDGET(entry), is_cycle ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    if (is_cycle)
        spu_run_panel_seek(self, cycle);
}

static void export_chosen_cb(GtkWidget *widget, const char *path)
{
    SpuRunPanel *self = SPU_RUN_PANEL(widget);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (spu_launch_spares_files(self->trial->run->launch, path, messages) &&
        spu_run_report_write(self->trial->run, self->export_format, path, messages))
        spu_page_toast(self->page, _("Exported the run"));
    else
        spu_show_errors(widget, _("Cannot Export"), messages);
}

static void export(GtkWidget *widget, const char *action, GVariant *format)
{
    SpuRunPanel *self = SPU_RUN_PANEL(widget);
    const char *path = spu_document_get_path(spu_page_get_document(self->page));
    self->export_format = spu_format_find(g_variant_get_string(format, NULL));
    g_autofree char *suffix = g_strconcat("-run.", g_variant_get_string(format, NULL), NULL);
    g_autofree char *name = spu_name_with_suffix(path, suffix);
    spu_choose_file_to_save(widget, _("Export the Run"), path, name, export_chosen_cb);
}

GtkWidget *spu_run_panel_new(SpuPage *page)
{
    SpuRunPanel *self = g_object_new(SPU_TYPE_RUN_PANEL, NULL);
    self->page = g_object_ref(page);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(show_state), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

static void spu_run_panel_dispose(GObject *object)
{
    spu_task_abandon(&SPU_RUN_PANEL(object)->task);
    G_OBJECT_CLASS(spu_run_panel_parent_class)->dispose(object);
}

static void spu_run_panel_finalize(GObject *object)
{
    SpuRunPanel *self = SPU_RUN_PANEL(object);
    g_clear_pointer(&self->trial, spu_trial_free);
    g_clear_pointer(&self->stepper, spu_stepper_free);
    g_clear_pointer(&self->stepped, spu_revision_unref);
    spu_recipe_clear(&self->recipe);
    g_object_unref(self->page);
    G_OBJECT_CLASS(spu_run_panel_parent_class)->finalize(object);
}

static void spu_run_panel_class_init(SpuRunPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_run_panel_dispose;
    G_OBJECT_CLASS(class)->finalize = spu_run_panel_finalize;
    g_type_ensure(SPU_TYPE_RUN_OVERVIEW);
    g_type_ensure(SPU_TYPE_PROFILE_VIEW);
    g_type_ensure(SPU_TYPE_STATE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "run-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, screens);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, views);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, headline);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, progress);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, overview);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, functions);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, loops);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, lines);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, output);
    gtk_widget_class_bind_template_child(widget_class, SpuRunPanel, state);
    gtk_widget_class_bind_template_callback(widget_class, cycle_entered_cb);
    gtk_widget_class_bind_template_callback(widget_class, spu_run_panel_seek);
    gtk_widget_class_install_action(widget_class, "run.cancel", NULL, cancel);
    gtk_widget_class_install_action(widget_class, "run.export", "s", export);
}

static void spu_run_panel_init(SpuRunPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_direction(GTK_WIDGET(self->output), GTK_TEXT_DIR_LTR);
    spu_relay_scrolling(GTK_SCROLLED_WINDOW(gtk_widget_get_parent(GTK_WIDGET(self->output))));
}
