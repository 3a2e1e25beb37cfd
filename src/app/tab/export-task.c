#include "app/tab/export-task.h"

#include "app/support/dialogs.h"
#include "app/support/task.h"

#define PATIENCE_MS 400

typedef struct {
    SpuReport report;
    SpuFormat format;
    char *path;
    SpuMessages *messages;
    GBytes *png;
    bool is_written;

    GtkWidget *owner; /* these are for the main thread */
    const char *failure;
    SpuExportCallback done;
    SpuTask *task;
    guint timer;
    AdwMessageDialog *dialog;
    GtkProgressBar *bar;
} Export;

static void work(gpointer data, const SpuJob *job)
{
    Export *self = data;
    self->report.job = job;
    if (self->path) {
        self->is_written = spu_report_write(&self->report, self->format, self->path, self->messages);
    } else {
        self->png = spu_report_diagram_png(&self->report, self->messages);
        self->is_written = self->png != NULL;
    }
}

static void progress(gpointer owner, double fraction, guint64 done)
{
    Export *self = owner;
    if (self->dialog)
        gtk_progress_bar_set_fraction(self->bar, fraction);
}

static void cancel_cb(Export *self)
{
    self->dialog = NULL;
    spu_task_cancel(self->task);
}

static void show_dialog_cb(gpointer data)
{
    Export *self = data;
    self->timer = 0;
    if (!gtk_widget_get_root(self->owner))
        return;
    self->dialog = spu_question_new(self->owner, _("Drawing the Diagram"), NULL, NULL);
    self->bar = GTK_PROGRESS_BAR(gtk_progress_bar_new());
    adw_message_dialog_set_extra_child(self->dialog, GTK_WIDGET(self->bar));
    g_signal_connect_swapped(self->dialog, "unmap", G_CALLBACK(cancel_cb), self);
    gtk_window_present(GTK_WINDOW(self->dialog));
}

static void finish(gpointer owner, gpointer data)
{
    Export *self = data;
    g_clear_handle_id(&self->timer, g_source_remove);
    if (self->dialog)
        gtk_window_destroy(GTK_WINDOW(self->dialog));
    if (!gtk_widget_get_root(self->owner))
        return;
    if (self->is_written)
        self->done(self->owner, self->path, self->png, self->messages);
    else if (!spu_messages_find(self->messages, "cancelled"))
        spu_show_errors(self->owner, self->failure, self->messages);
}

static void free_export(gpointer data)
{
    Export *self = data;
    g_application_release(g_application_get_default());
    spu_revision_unref(self->report.revision);
    g_free((gpointer)self->report.layout.unfolded);
    g_free(self->path);
    spu_messages_free(self->messages);
    g_bytes_unref(self->png);
    g_object_unref(self->owner);
    g_free(self);
}

void spu_export_start(GtkWidget *owner, const SpuReport *report, SpuFormat format, const char *path,
                      const char *failure, SpuExportCallback done)
{
    static const SpuTaskCalls calls = {work, progress, finish, free_export};
    Export *self = g_new(Export, 1);
    *self = (Export){.report = *report,
                     .format = format,
                     .path = g_strdup(path),
                     .messages = spu_messages_new(),
                     .owner = g_object_ref(owner),
                     .failure = failure,
                     .done = done,
                     .timer = g_timeout_add_once(PATIENCE_MS, show_dialog_cb, self)};
    SpuLayoutOptions *layout = &self->report.layout;
    layout->unfolded = g_memdup2(layout->unfolded, layout->n_unfolded * sizeof *layout->unfolded);
    layout->like = NULL;
    spu_revision_ref(report->revision);
    /* So that the file is still written if the last window closes. */
    g_application_hold(g_application_get_default());
    spu_task_start(&self->task, &calls, self, self);
}
