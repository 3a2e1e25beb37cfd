#include "app/versions/versions-panel.h"

#include "app/support/chart-area.h"
#include "app/support/dialogs.h"
#include "app/support/settings.h"
#include "app/support/task.h"
#include "app/support/theme.h"
#include "app/support/wording.h"
#include "app/versions/diagram-pair.h"
#include "app/versions/version-table.h"

#define WINDOW_INSET 40

struct _SpuVersionsPanel {
    AdwBin parent_instance;
    SpuVersionTable *table;
    SpuChartArea *chart;
    GtkWidget *empty, *filled, *run_button, *stop_button;
    GtkLabel *assumptions;
    SpuPage *page;
    SpuFormat export_format; /* for a name whose extension implies none */
    SpuTask *task;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(SpuVersionsPanel, spu_versions_panel, ADW_TYPE_BIN)

bool spu_versions_panel_has_rows(SpuVersionsPanel *self)
{
    return spu_version_table_get_versions(self->table)->len > 0;
}

bool spu_versions_panel_has_pair(SpuVersionsPanel *self)
{
    const SpuVersion *pair[2];
    return spu_version_table_get_pair(self->table, pair);
}

static void update(SpuVersionsPanel *self)
{
    const GPtrArray *versions = spu_version_table_get_versions(self->table);
    bool has_rows = spu_versions_panel_has_rows(self);
    gtk_widget_set_visible(self->empty, !has_rows);
    gtk_widget_set_visible(self->filled, has_rows);
    gtk_widget_set_visible(self->run_button, !self->task);
    gtk_widget_set_visible(self->stop_button, self->task != NULL);
    spu_chart_area_show(self->chart, versions->len > 1 ? spu_versions_chart : NULL, versions);
    spu_label_take_phrase(self->assumptions, spu_versions_assumptions(versions));
    g_signal_emit(self, changed_signal, 0);
}

static SpuVersion *version_new(SpuRevision *revision, const SpuSelection *selection)
{
    const SpuCpu *cpu = revision->analysis->model.cpu;
    g_autofree char *file = g_filename_display_basename(revision->options.path);
    g_autofree char *name = cpu == &spu_cpu_cell ? g_strdup(file) : g_strdup_printf("%s (%s)", file, cpu->name);
    return spu_version_new(name, revision, selection);
}

static void heat_changed_cb(SpuVersionsPanel *self)
{
    const SpuHeat *heat = spu_page_get_heat(self->page);
    if (heat)
        spu_version_table_note_run(self->table, heat->source, spu_document_get_cpu(spu_page_get_document(self->page)),
                                   heat->microseconds);
}

void spu_versions_panel_set_page(SpuVersionsPanel *self, SpuPage *page)
{
    if (self->page)
        g_signal_handlers_disconnect_by_data(self->page, self);
    g_set_object(&self->page, page);
    if (page)
        g_signal_connect_swapped(page, "heat-changed", G_CALLBACK(heat_changed_cb), self);
}

void spu_versions_panel_add_snapshot(SpuVersionsPanel *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    spu_version_table_add(self->table,
                          version_new(spu_document_get_revision(document), spu_document_get_selection(document)));
    heat_changed_cb(self);
}

/* It is read with the processor, folders and macros of the document in front. */
static void file_chosen_cb(GtkWidget *widget, const char *path)
{
    SpuVersionsPanel *self = SPU_VERSIONS_PANEL(widget);
    if (!self->page)
        return;
    SpuDocument *document = spu_page_get_document(self->page);
    SpuAsmOptions options = *spu_document_get_options(document);
    SpuModel model = {.cpu = spu_document_get_cpu(document)};
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuInput) input = spu_input_open(path, NULL, messages);
    options.path = path;
    g_autoptr(SpuRevision) revision = input ? spu_revision_new(input->source, &options, &model, messages) : NULL;
    if (!revision) {
        spu_show_errors(widget, _("Cannot Add the Version"), messages);
        return;
    }
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    spu_version_table_add(self->table, version_new(revision, &selection));
}

void spu_versions_panel_add_files(SpuVersionsPanel *self)
{
    spu_choose_file_to_open(GTK_WIDGET(self), _("Add Versions"), true, file_chosen_cb);
}

void spu_versions_panel_show_pair(SpuVersionsPanel *self)
{
    const SpuVersion *pair[2];
    if (!self->page || !spu_version_table_get_pair(self->table, pair))
        return;
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(SPU_RESOURCES "side-by-side.ui");
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    SpuDiagramPair *diagrams = SPU_DIAGRAM_PAIR(gtk_builder_get_object(builder, "diagrams"));
    for (guint side = 0; side < 2; side++)
        spu_diagram_pair_show(diagrams, side, pair[side]->name, pair[side]->revision, &pair[side]->selection,
                              spu_document_get_view(spu_page_get_document(self->page)));
    GtkWidget *parent = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)));
    gtk_window_set_transient_for(window, GTK_WINDOW(parent));
    gtk_window_set_default_size(window, gtk_widget_get_width(parent) - WINDOW_INSET,
                                gtk_widget_get_height(parent) - WINDOW_INSET);
    gtk_window_present(window);
}

static void path_chosen_cb(GtkWidget *widget, const char *path)
{
    SpuVersionsPanel *self = SPU_VERSIONS_PANEL(widget);
    const GPtrArray *versions = spu_version_table_get_versions(self->table);
    SpuFormat format = spu_format_of_path(path);
    if (format != SPU_FORMAT_CSV && format != SPU_FORMAT_JSON && !spu_format_is_picture(format))
        format = self->export_format;
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autofree char *name = g_filename_display_basename(path), *text = spu_text_new(N_("Exported %s"), name);
    if (!spu_versions_write(versions, format, spu_theme_current(), path, messages))
        spu_show_errors(widget, _("Cannot Export"), messages);
    else if (self->page)
        spu_page_toast(self->page, text);
}

void spu_versions_panel_export(SpuVersionsPanel *self, const char *extension)
{
    const SpuVersion *first = spu_version_table_get_versions(self->table)->pdata[0];
    g_autofree char *name = g_strconcat("versions.", extension, NULL);
    self->export_format = spu_format_of_path(name);
    spu_choose_file_to_save(GTK_WIDGET(self), _("Export Versions"), first->revision->options.path, name,
                            path_chosen_cb);
}

/* The rows may change while they run, so a result goes by its text. */
typedef struct {
    GPtrArray *revisions;
    double *microseconds;
    SpuMessages *messages;
} Runs;

static void run_all(gpointer data, const SpuJob *job)
{
    Runs *runs = data;
    for (guint i = 0; i < runs->revisions->len && !spu_job_is_cancelled(job); i++)
        runs->microseconds[i] = spu_version_run(runs->revisions->pdata[i], &(SpuSetup){0}, job, runs->messages);
    if (spu_job_is_cancelled(job))
        g_clear_pointer(&runs->messages, spu_messages_free);
}

static void runs_done(gpointer owner, gpointer data)
{
    SpuVersionsPanel *self = owner;
    const Runs *runs = data;
    for (guint i = 0; i < runs->revisions->len; i++) {
        const SpuRevision *revision = runs->revisions->pdata[i];
        if (runs->microseconds[i] > 0)
            spu_version_table_note_run(self->table, revision->source, revision->analysis->model.cpu,
                                       runs->microseconds[i]);
    }
    update(self);
    if (runs->messages && runs->messages->n_errors > 0)
        spu_show_errors(GTK_WIDGET(self), _("Cannot Run Every Version"), runs->messages);
}

static void runs_free(gpointer data)
{
    Runs *runs = data;
    g_ptr_array_unref(runs->revisions);
    g_clear_pointer(&runs->messages, spu_messages_free);
    g_free(runs->microseconds);
    g_free(runs);
}

void spu_versions_panel_run_all(SpuVersionsPanel *self)
{
    static const SpuTaskCalls calls = {.work = run_all, .done = runs_done, .free_data = runs_free};
    if (self->task)
        return;
    const GPtrArray *versions = spu_version_table_get_versions(self->table);
    Runs *runs = g_new(Runs, 1);
    *runs = (Runs){g_ptr_array_new_with_free_func((GDestroyNotify)spu_revision_unref), g_new0(double, versions->len),
                   spu_messages_new()};
    for (guint i = 0; i < versions->len; i++)
        g_ptr_array_add(runs->revisions, spu_revision_ref(((SpuVersion *)versions->pdata[i])->revision));
    spu_task_start(&self->task, &calls, self, runs);
    update(self);
}

static void stop_cb(GtkWidget *widget, const char *action, GVariant *parameter)
{
    spu_task_cancel(SPU_VERSIONS_PANEL(widget)->task);
}

static void spu_versions_panel_dispose(GObject *object)
{
    SpuVersionsPanel *self = SPU_VERSIONS_PANEL(object);
    spu_task_abandon(&self->task);
    spu_versions_panel_set_page(self, NULL);
    G_OBJECT_CLASS(spu_versions_panel_parent_class)->dispose(object);
}

static void spu_versions_panel_class_init(SpuVersionsPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_versions_panel_dispose;
    changed_signal =
        g_signal_new("changed", SPU_TYPE_VERSIONS_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_type_ensure(SPU_TYPE_CHART_AREA);
    g_type_ensure(SPU_TYPE_DIAGRAM_PAIR);
    g_type_ensure(SPU_TYPE_VERSION_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "versions-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuVersionsPanel, table);
    gtk_widget_class_bind_template_child(widget_class, SpuVersionsPanel, chart);
    gtk_widget_class_bind_template_child(widget_class, SpuVersionsPanel, empty);
    gtk_widget_class_bind_template_child(widget_class, SpuVersionsPanel, filled);
    gtk_widget_class_bind_template_child(widget_class, SpuVersionsPanel, run_button);
    gtk_widget_class_bind_template_child(widget_class, SpuVersionsPanel, stop_button);
    gtk_widget_class_bind_template_child(widget_class, SpuVersionsPanel, assumptions);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_install_action(widget_class, "versions.stop", NULL, stop_cb);
}

static void spu_versions_panel_init(SpuVersionsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    update(self);
}
