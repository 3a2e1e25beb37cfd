#include "app/run/run-panel.h"

#include "app/run/overview.h"
#include "app/run/profile-view.h"
#include "app/run/run-dialog.h"
#include "app/support/dialogs.h"
#include "app/support/scrolling.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "render/run/summary.h"
#include "report/run/report.h"

#define MOST_SHOWN_OUTPUT 100000 /* bytes; a text view takes seconds over one line of a megabyte */

struct _SpuRunPanel {
    AdwBin parent_instance;
    SpuSession *session;
    SpuPage *page;
    SpuFormat export_format;
    bool has_unfolded; /* for the run that is under way */

    GtkStack *screens, *views;
    GtkLabel *headline;
    GtkWidget *progress;
    SpuRunOverview *overview;
    SpuProfileView *functions, *loops, *lines;
    GtkTextView *output;
};

G_DEFINE_FINAL_TYPE(SpuRunPanel, spu_run_panel, ADW_TYPE_BIN)

static bool awaits_results(SpuRunPanel *self)
{
    return spu_session_is_busy(self->session) && !spu_session_is_debugging(self->session);
}

static SpuPhrase *describe_state(SpuRunPanel *self)
{
    const SpuRunTrial *trial = spu_session_get_trial(self->session);
    if (awaits_results(self))
        return spu_phrase_new(N_("Running…"));
    if (trial && !spu_page_get_heat(self->page))
        return spu_phrase_new(N_("The text has changed since this run. F5 runs it again."));
    return trial ? spu_run_headline(trial->run) : NULL;
}

static void update(SpuRunPanel *self)
{
    const SpuPause *pause = spu_session_get_pause(self->session);
    bool has_trial = spu_session_get_trial(self->session) != NULL;
    self->has_unfolded &= awaits_results(self);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->views)), has_trial);
    spu_label_take_phrase(self->headline, describe_state(self));
    gtk_widget_set_visible(self->progress, awaits_results(self));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.export", has_trial);
    gtk_stack_set_visible_child_name(self->screens, has_trial || awaits_results(self) ? "results" : "empty");
    spu_run_overview_mark(self->overview,
                          pause && spu_session_is_debugging(self->session) ? (gint64)spu_pause_cycle(pause) : -1);
}

static void unfold(SpuRunPanel *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.show-run", NULL);
}

static void progress_cb(SpuRunPanel *self, guint64 cycles)
{
    if (!awaits_results(self))
        return;
    spu_label_take_text(self->headline, spu_text_new(N_("Running… %llu cycles so far"), (unsigned long long)cycles));
    if (!self->has_unfolded)
        unfold(self);
    self->has_unfolded = true;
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

static void finished_cb(SpuRunPanel *self)
{
    const SpuRunTrial *trial = spu_session_get_trial(self->session);
    spu_run_overview_show(self->overview, self->page, trial);
    spu_profile_view_show(self->functions, self->page, trial->run, SPU_PROFILE_FUNCTION);
    spu_profile_view_show(self->loops, self->page, trial->run, SPU_PROFILE_LOOP);
    spu_profile_view_show(self->lines, self->page, trial->run, SPU_PROFILE_LINE);
    show_output(self, trial->run);
    spu_page_set_heat(self->page, spu_run_trial_heat(trial));

    SpuTone tone;
    g_autoptr(SpuPhrase) verdict = spu_run_trial_verdict(trial, &tone);
    if (tone != SPU_TONE_PLAIN && !spu_session_is_debugging(self->session))
        spu_page_notify(self->page, &(SpuNotice){tone, verdict, NULL, NULL});
    if (!spu_status_is_success(spu_machine_status(trial->run->machine)))
        gtk_stack_set_visible_child(self->views, GTK_WIDGET(self->overview));
    if (trial->messages->n_errors && gtk_widget_get_root(GTK_WIDGET(self)))
        spu_show_errors(GTK_WIDGET(self), _("Cannot Save a Result"), trial->messages);
}

static void accepted_cb(SpuRunPanel *self, gboolean steps)
{
    spu_session_stop(self->session);
    spu_session_go(self->session, steps ? SPU_GO_INTO : SPU_GO_ON, 0);
}

static void ask(SpuRunPanel *self, const SpuMessages *problems)
{
    if (!gtk_widget_get_root(GTK_WIDGET(self)))
        return;
    SpuRunDialog *dialog = spu_run_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), self->page, problems);
    g_signal_connect_object(dialog, "accepted", G_CALLBACK(accepted_cb), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

void spu_run_panel_set_up(SpuRunPanel *self)
{
    ask(self, NULL);
}

static void cycle_chosen_cb(SpuRunPanel *self, guint64 cycle)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.go-to-cycle", "t", cycle);
}

static void export_chosen_cb(GtkWidget *widget, const char *path)
{
    SpuRunPanel *self = SPU_RUN_PANEL(widget);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    const SpuRun *run = spu_session_get_trial(self->session)->run;
    if (spu_launch_spares_files(run->launch, path, messages) &&
        spu_run_report_write(run, self->export_format, path, messages))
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

GtkWidget *spu_run_panel_new(SpuSession *session)
{
    SpuRunPanel *self = g_object_new(SPU_TYPE_RUN_PANEL, NULL);
    self->session = g_object_ref(session);
    self->page = spu_session_get_page(session);
    g_signal_connect_object(self->page, "heat-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "progress", G_CALLBACK(progress_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "finished", G_CALLBACK(finished_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "wants-results", G_CALLBACK(unfold), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "refused", G_CALLBACK(ask), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

static void spu_run_panel_finalize(GObject *object)
{
    g_object_unref(SPU_RUN_PANEL(object)->session);
    G_OBJECT_CLASS(spu_run_panel_parent_class)->finalize(object);
}

static void spu_run_panel_class_init(SpuRunPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = spu_run_panel_finalize;
    g_type_ensure(SPU_TYPE_RUN_OVERVIEW);
    g_type_ensure(SPU_TYPE_PROFILE_VIEW);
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
    gtk_widget_class_bind_template_callback(widget_class, cycle_chosen_cb);
    gtk_widget_class_install_action(widget_class, "run.export", "s", export);
}

static void spu_run_panel_init(SpuRunPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_direction(GTK_WIDGET(self->output), GTK_TEXT_DIR_LTR);
    spu_relay_scrolling(GTK_SCROLLED_WINDOW(gtk_widget_get_parent(GTK_WIDGET(self->output))));
}
