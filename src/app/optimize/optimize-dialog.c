/* It searches as soon as it opens, and again whenever an option changes. */
#include "app/optimize/optimize-dialog.h"

#include "app/inspector/promises-view.h"
#include "app/optimize/functions-view.h"
#include "app/optimize/sweep-view.h"
#include "app/support/task.h"
#include "app/support/wording.h"
#include "app/versions/diagram-pair.h"
#include "report/optimize/optimization.h"
#include "report/optimize/overhaul.h"

#define LEAST_SWEEP 8
#define MOST_SECONDS 999
#define MOST_WIDTH 1280
#define MOST_HEIGHT 860
#define INSET 24 /* from the size of the main window */

#define SPU_TYPE_OPTIMIZE_DIALOG (spu_optimize_dialog_get_type())
G_DECLARE_FINAL_TYPE(SpuOptimizeDialog, spu_optimize_dialog, SPU, OPTIMIZE_DIALOG, AdwWindow)

struct _SpuOptimizeDialog {
    AdwWindow parent_instance;
    AdwWindowTitle *heading;
    GtkWidget *apply, *again;
    GtkDropDown *level;
    GtkSpinButton *unroll, *seconds;
    SpuPromisesView *promises;
    GtkToggleButton *sweeps, *takes_all;
    GtkStack *stack;
    GtkProgressBar *progress;
    AdwStatusPage *stopped;
    GtkLabel *headline, *verdict, *tricks, *notes;
    SpuDiagramPair *pair;
    SpuSweepView *sweep;
    SpuFunctionsView *functions;

    SpuPage *page;
    SpuTask *task;
    SpuRevision *profiled; /* with the likelihoods of the last run, which are of it; or NULL */
    SpuLikelihoods *likelihoods;
    SpuOverhaul *overhaul;         /* or NULL */
    GPtrArray *results;            /* SpuOptimization; or NULL */
    const SpuOptimization *chosen; /* the one of them that is shown; or NULL */
};

G_DEFINE_FINAL_TYPE(SpuOptimizeDialog, spu_optimize_dialog, ADW_TYPE_WINDOW)

typedef struct {
    SpuRevision *revision;
    SpuSelection selection;
    SpuOptimizeOptions options;
    bool sweeps, takes_all;
    GStrv names; /* of the functions that are to be applied at once; or NULL */
    SpuLikelihoods *likelihoods;
    SpuMessages *messages;
    GPtrArray *results; /* both are NULL after an error */
    SpuOverhaul *overhaul;
} Search;

static void search_work(gpointer data, const SpuJob *job)
{
    Search *self = data;
    self->options.likelihoods = self->likelihoods;
    if (self->takes_all) {
        self->overhaul =
            spu_optimize_all(self->revision, &self->options, (const char *const *)self->names, job, self->messages);
        return;
    }
    if (self->sweeps) {
        self->results = spu_optimize_sweep(self->revision, &self->selection, &self->options, job, self->messages);
        return;
    }
    SpuOptimization *result = spu_optimize(self->revision, &self->selection, &self->options, job, self->messages);
    if (result) {
        self->results = g_ptr_array_new_with_free_func((GDestroyNotify)spu_optimization_free);
        g_ptr_array_add(self->results, result);
    }
}

static void search_free(gpointer data)
{
    Search *self = data;
    spu_revision_unref(self->revision);
    spu_messages_free(self->messages);
    g_clear_pointer(&self->results, g_ptr_array_unref);
    g_clear_pointer(&self->overhaul, spu_overhaul_free);
    g_clear_pointer(&self->likelihoods, spu_likelihoods_unref);
    g_strfreev(self->names);
    g_free(self);
}

static void append_phrases(SpuPhrase **whole, const GPtrArray *phrases)
{
    for (guint i = 0; i < phrases->len; i++)
        *whole = spu_phrase_append(*whole, spu_phrase_copy(phrases->pdata[i]));
}

static char *list_tricks(const SpuOptimization *result)
{
    g_autoptr(GPtrArray) tricks = spu_optimization_tricks(result);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < tricks->len; i++) {
        g_autofree char *trick = spu_phrase_as_sentence(tricks->pdata[i]);
        g_string_append_printf(text, "%s%s• %s", i ? "\n" : "", spu_direction_mark(), trick);
    }
    return g_string_free(text, tricks->len == 0);
}

static void choose(SpuOptimizeDialog *self, const SpuOptimization *result)
{
    self->chosen = result;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "optimize.apply", result && result->change);
    if (!result)
        return;
    SpuPhrase *notes = NULL;
    g_autoptr(GPtrArray) prospects = spu_optimization_prospects(result);
    append_phrases(&notes, result->notes);
    append_phrases(&notes, prospects);
    spu_label_take_text(self->tricks, list_tricks(result));
    spu_label_take_phrase(self->headline, spu_optimization_headline(result));
    spu_widget_set_tone(GTK_WIDGET(self->headline), result->change ? SPU_TONE_GOOD : SPU_TONE_PLAIN);
    spu_label_take_phrase(self->verdict,
                          spu_phrase_append(spu_optimization_verdict(result), spu_optimization_cost(result)));
    spu_label_take_phrase(self->notes, notes);
    spu_diagram_pair_show(self->pair, 0, _("Before"), result->before.revision, &result->before.selection,
                          SPU_VIEW_STEADY);
    spu_diagram_pair_show(self->pair, 1, _("After"), result->after.revision, &result->after.selection, SPU_VIEW_STEADY);
}

static void show_stop(SpuOptimizeDialog *self, const SpuMessages *messages)
{
    bool is_cancelled = spu_messages_find(messages, "cancelled");
    g_autofree char *reason = is_cancelled ? NULL : spu_describe_message(spu_messages_first_error(messages));
    g_autofree char *markup = reason ? g_markup_escape_text(reason, -1) : NULL;
    adw_status_page_set_title(self->stopped, is_cancelled ? _("Search Cancelled") : _("Cannot Optimize"));
    adw_status_page_set_description(self->stopped, markup);
    gtk_widget_set_visible(self->again, is_cancelled);
    gtk_stack_set_visible_child_name(self->stack, "stopped");
}

static void functions_toggled_cb(SpuOptimizeDialog *self)
{
    bool are_all;
    g_auto(GStrv) names = spu_functions_view_list_chosen(self->functions, &are_all);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "optimize.apply", names[0] != NULL);
}

static void show_overhaul(SpuOptimizeDialog *self)
{
    spu_label_take_phrase(self->headline, spu_overhaul_headline(self->overhaul));
    spu_widget_set_tone(GTK_WIDGET(self->headline), self->overhaul->change ? SPU_TONE_GOOD : SPU_TONE_PLAIN);
    spu_label_take_phrase(
        self->verdict,
        self->overhaul->change
            ? spu_phrase_new(N_("Every change has been proved. The functions that are ticked are applied as one edit."))
            : NULL);
    spu_label_take_phrase(self->tricks, NULL);
    spu_label_take_phrase(self->notes, NULL);
    spu_functions_view_show(self->functions, self->overhaul->rows);
    functions_toggled_cb(self);
}

static void apply_overhaul(SpuOptimizeDialog *self);

static void search_done(gpointer owner, gpointer data)
{
    SpuOptimizeDialog *self = owner;
    Search *search = data;
    if (!search->results && !search->overhaul) {
        show_stop(self, search->messages);
        return;
    }
    g_clear_pointer(&self->results, g_ptr_array_unref);
    self->results = g_steal_pointer(&search->results);
    g_clear_pointer(&self->overhaul, spu_overhaul_free);
    self->overhaul = g_steal_pointer(&search->overhaul);
    if (search->names && self->overhaul->change) {
        apply_overhaul(self);
        return;
    }
    gtk_widget_set_visible(GTK_WIDGET(self->pair), !search->sweeps && !search->takes_all);
    gtk_widget_set_visible(GTK_WIDGET(self->sweep), search->sweeps);
    gtk_widget_set_visible(GTK_WIDGET(self->functions), search->takes_all);
    if (search->takes_all)
        show_overhaul(self);
    else if (search->sweeps)
        spu_sweep_view_show(self->sweep, self->results);
    else
        choose(self, self->results->pdata[0]);
    gtk_stack_set_visible_child_name(self->stack, "result");
}

static void search_progress(gpointer owner, double fraction, guint64 done)
{
    gtk_progress_bar_set_fraction(SPU_OPTIMIZE_DIALOG(owner)->progress, fraction);
}

/* Takes @names. */
static void search_for(SpuOptimizeDialog *self, GStrv names)
{
    static const SpuTaskCalls calls = {search_work, search_progress, search_done, search_free};
    SpuDocument *document = spu_page_get_document(self->page);
    Search *search = g_new(Search, 1);
    *search = (Search){spu_revision_ref(spu_document_get_revision(document)), *spu_document_get_selection(document),
                       .takes_all = gtk_toggle_button_get_active(self->takes_all), .names = names,
                       .messages = spu_messages_new()};
    search->sweeps = gtk_toggle_button_get_active(self->sweeps) && !search->takes_all;
    /* A promise is an edit that moves no instruction, so the run still holds after it. */
    if (self->likelihoods &&
        spu_program_code_bytes(self->profiled->program) == spu_program_code_bytes(search->revision->program))
        search->likelihoods = spu_likelihoods_ref(self->likelihoods);
    gtk_widget_set_sensitive(GTK_WIDGET(self->sweeps), search->selection.loop && !search->takes_all);
    guint unroll = gtk_spin_button_get_value_as_int(self->unroll);
    search->options = (SpuOptimizeOptions){.level = gtk_drop_down_get_selected(self->level),
                                           .unroll = search->sweeps ? MAX(unroll, LEAST_SWEEP) : unroll,
                                           .seconds = gtk_spin_button_get_value(self->seconds)};
    g_autofree char *subtitle = search->takes_all ? g_strdup(_("All functions"))
                                                  : spu_phrase_take_text(spu_phrase_of_selection(&search->selection));
    adw_window_title_set_subtitle(self->heading, subtitle);
    choose(self, NULL);
    gtk_progress_bar_set_fraction(self->progress, 0);
    gtk_stack_set_visible_child_name(self->stack, "searching");
    spu_task_start(&self->task, &calls, self, search);
}

static void start_search(SpuOptimizeDialog *self)
{
    search_for(self, NULL);
}

/* Leaving the sweep shows the diagrams of the factor that was chosen in it. */
static void sweeps_toggled_cb(SpuOptimizeDialog *self)
{
    if (gtk_toggle_button_get_active(self->sweeps) || !self->chosen) {
        start_search(self);
        return;
    }
    g_signal_handlers_block_by_func(self->unroll, start_search, self);
    gtk_spin_button_set_value(self->unroll, self->chosen->unroll);
    g_signal_handlers_unblock_by_func(self->unroll, start_search, self);
    gtk_widget_set_visible(GTK_WIDGET(self->sweep), false);
    gtk_widget_set_visible(GTK_WIDGET(self->pair), true);
}

static void search_cb(GtkWidget *widget, const char *name, GVariant *parameter)
{
    start_search(SPU_OPTIMIZE_DIALOG(widget));
}

static void cancel_cb(GtkWidget *widget, const char *name, GVariant *parameter)
{
    spu_task_cancel(SPU_OPTIMIZE_DIALOG(widget)->task);
}

/* The label that was selected may now be that of the loop for the iterations left over. */
static void select_kernel(SpuPage *page, const SpuOptimization *result)
{
    const SpuAnalysis *analysis = spu_document_get_revision(spu_page_get_document(page))->analysis;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, result->after.selection.first);
    if (!loop || !result->after.selection.loop)
        return;
    SpuSelection kernel = spu_selection_of_loop(analysis, loop);
    kernel.pixels = result->after.selection.pixels;
    spu_page_select(page, &kernel);
}

/* Returns whether the document now has @change, so that there is more to say. */
static bool commit(SpuOptimizeDialog *self, const SpuChange *change)
{
    SpuDocument *document = spu_page_get_document(self->page);
    g_signal_handlers_disconnect_by_data(document, self);
    if (spu_document_is_c(document)) {
        spu_page_open_assembly(self->page, change->after->source);
        gtk_window_close(GTK_WINDOW(self));
        return false;
    }
    if (spu_document_apply(document, change))
        return true;
    /* Another program has rewritten the file meanwhile. */
    spu_document_watch(document, self, G_CALLBACK(start_search), "revision", NULL);
    start_search(self);
    return false;
}

static void announce(SpuOptimizeDialog *self, SpuTone tone, SpuPhrase *text)
{
    spu_page_notify(self->page, &(SpuNotice){tone, text, _("Undo"), "win.undo"});
    spu_phrase_free(text);
    gtk_window_close(GTK_WINDOW(self));
}

static void apply_overhaul(SpuOptimizeDialog *self)
{
    if (commit(self, self->overhaul->change))
        announce(self, SPU_TONE_GOOD, spu_overhaul_headline(self->overhaul));
}

/* Some of the functions make another change than all of them, which needs a proof of its own. */
static void apply_cb(GtkWidget *widget, const char *name, GVariant *parameter)
{
    SpuOptimizeDialog *self = SPU_OPTIMIZE_DIALOG(widget);
    const SpuOptimization *result = self->chosen;
    if (self->overhaul) {
        bool are_all;
        g_auto(GStrv) names = spu_functions_view_list_chosen(self->functions, &are_all);
        if (are_all)
            apply_overhaul(self);
        else
            search_for(self, g_steal_pointer(&names));
    } else if (commit(self, result->change)) {
        g_autoptr(SpuMessages) others = spu_messages_new();
        spu_change_note_other_loops(result->change, &result->before.selection, others);
        select_kernel(self->page, result);
        announce(self, others->n_others ? SPU_TONE_WARNING : SPU_TONE_GOOD,
                 spu_phrase_append(spu_optimization_headline(result), spu_phrase_of_messages(others)));
    }
}

static void spu_optimize_dialog_dispose(GObject *object)
{
    SpuOptimizeDialog *self = SPU_OPTIMIZE_DIALOG(object);
    spu_task_abandon(&self->task);
    G_OBJECT_CLASS(spu_optimize_dialog_parent_class)->dispose(object);
}

static void spu_optimize_dialog_finalize(GObject *object)
{
    SpuOptimizeDialog *self = SPU_OPTIMIZE_DIALOG(object);
    g_clear_pointer(&self->results, g_ptr_array_unref);
    g_clear_pointer(&self->overhaul, spu_overhaul_free);
    g_clear_pointer(&self->likelihoods, spu_likelihoods_unref);
    g_clear_pointer(&self->profiled, spu_revision_unref);
    g_clear_object(&self->page);
    G_OBJECT_CLASS(spu_optimize_dialog_parent_class)->finalize(object);
}

static void spu_optimize_dialog_class_init(SpuOptimizeDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = spu_optimize_dialog_dispose;
    G_OBJECT_CLASS(klass)->finalize = spu_optimize_dialog_finalize;
    g_type_ensure(SPU_TYPE_DIAGRAM_PAIR);
    g_type_ensure(SPU_TYPE_FUNCTIONS_VIEW);
    g_type_ensure(SPU_TYPE_PROMISES_VIEW);
    g_type_ensure(SPU_TYPE_SWEEP_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/spuvis/Spuvis/optimize-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, heading);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, apply);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, again);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, level);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, unroll);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, seconds);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, promises);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, takes_all);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, tricks);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, functions);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, sweeps);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, stack);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, progress);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, stopped);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, headline);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, verdict);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, notes);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, pair);
    gtk_widget_class_bind_template_child(widget_class, SpuOptimizeDialog, sweep);
    gtk_widget_class_install_action(widget_class, "optimize.search", NULL, search_cb);
    gtk_widget_class_install_action(widget_class, "optimize.cancel", NULL, cancel_cb);
    gtk_widget_class_install_action(widget_class, "optimize.apply", NULL, apply_cb);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static gboolean unroll_output_cb(GtkSpinButton *unroll)
{
    bool is_automatic = gtk_spin_button_get_value_as_int(unroll) == 0;
    if (is_automatic)
        gtk_editable_set_text(GTK_EDITABLE(unroll), _("Auto"));
    return is_automatic;
}

static int unroll_input_cb(GtkSpinButton *unroll, double *value)
{
    *value = g_ascii_strtod(gtk_editable_get_text(GTK_EDITABLE(unroll)), NULL);
    return TRUE;
}

static void spu_optimize_dialog_init(SpuOptimizeDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect(self->unroll, "output", G_CALLBACK(unroll_output_cb), NULL);
    g_signal_connect(self->unroll, "input", G_CALLBACK(unroll_input_cb), NULL);
    gtk_spin_button_set_adjustment(self->unroll, gtk_adjustment_new(0, 0, SPU_MAX_UNROLL, 1, 4, 0));
    gtk_spin_button_set_adjustment(self->seconds,
                                   gtk_adjustment_new(SPU_DEFAULT_SEARCH_SECONDS, 0, MOST_SECONDS, 1, 10, 0));
    gtk_window_set_default_widget(GTK_WINDOW(self), self->apply);
}

void spu_optimize_dialog_present(GtkWindow *parent, SpuPage *page, const SpuProfile *profile)
{
    SpuDocument *document = spu_page_get_document(page);
    SpuOptimizeDialog *self = g_object_new(SPU_TYPE_OPTIMIZE_DIALOG, "transient-for", parent, NULL);
    self->page = g_object_ref(page);
    spu_promises_view_set_document(self->promises, document);
    self->profiled = spu_revision_ref(spu_document_get_revision(document));
    self->likelihoods = profile ? spu_likelihoods_of_profile(profile, self->profiled->program) : NULL;
    gtk_window_set_default_size(GTK_WINDOW(self), MIN(gtk_widget_get_width(GTK_WIDGET(parent)) - INSET, MOST_WIDTH),
                                MIN(gtk_widget_get_height(GTK_WIDGET(parent)) - INSET, MOST_HEIGHT));
    g_signal_connect_swapped(self->level, "notify::selected", G_CALLBACK(start_search), self);
    g_signal_connect_swapped(self->unroll, "value-changed", G_CALLBACK(start_search), self);
    g_signal_connect_swapped(self->seconds, "value-changed", G_CALLBACK(start_search), self);
    g_signal_connect_swapped(self->takes_all, "toggled", G_CALLBACK(start_search), self);
    g_signal_connect_swapped(self->functions, "toggled", G_CALLBACK(functions_toggled_cb), self);
    g_signal_connect_swapped(self->sweeps, "toggled", G_CALLBACK(sweeps_toggled_cb), self);
    g_signal_connect_swapped(self->sweep, "chosen", G_CALLBACK(choose), self);
    /* A promise is an edit of the text. */
    spu_document_watch(document, self, G_CALLBACK(start_search), "revision", NULL);
    if (spu_document_is_c(document))
        gtk_button_set_label(GTK_BUTTON(self->apply), _("_Open as Assembly"));
    start_search(self);
    gtk_window_present(GTK_WINDOW(self));
}
