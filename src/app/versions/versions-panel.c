#include "app/versions/versions-panel.h"

#include "app/support/chart-area.h"
#include "app/support/dialogs.h"
#include "app/support/settings.h"
#include "app/support/task.h"
#include "app/support/theme.h"
#include "app/support/wording.h"
#include "app/versions/diagram-pair.h"
#include "app/versions/diff-window.h"
#include "app/versions/version-table.h"
#include "base/file.h"
#include "document/build.h"
#include "document/diff.h"
#include "document/run-setup.h"

#define WINDOW_INSET 40
#define MEMO_NAME "versions"
#define MEMO_TYPE "aa{sv}"

struct _SpuVersionsPanel {
    AdwBin parent_instance;
    SpuVersionTable *table;
    SpuChartArea *chart;
    GtkWidget *empty, *filled, *run_button, *stop_button;
    GtkLabel *assumptions;
    SpuPage *page;
    SpuFormat export_format; /* for a name whose extension implies none */
    SpuTask *task;
    GPtrArray *pages; /* whose rows are all in the table */
    GQueue paths;     /* of the files that are still to be added */
    SpuTask *reading;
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
    return spu_version_table_get_ticked(self->table, pair) == 2;
}

bool spu_versions_panel_has_tick(SpuVersionsPanel *self)
{
    const SpuVersion *pair[2];
    return spu_version_table_get_ticked(self->table, pair) > 0;
}

const GPtrArray *spu_versions_panel_get_versions(SpuVersionsPanel *self)
{
    return spu_version_table_get_versions(self->table);
}

static void keep_rows(SpuVersionsPanel *self, SpuPage *page)
{
    const GPtrArray *versions = spu_version_table_get_versions(self->table);
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(MEMO_TYPE));
    for (guint i = 0; i < versions->len; i++) {
        const SpuSnapshot *snapshot = spu_version_table_get_snapshot(self->table, versions->pdata[i]);
        if (snapshot->page == page)
            g_variant_builder_add_value(&builder, spu_snapshot_store(snapshot, versions->pdata[i]));
    }
    g_autoptr(GVariant) rows = g_variant_ref_sink(g_variant_builder_end(&builder));
    spu_memo_set(spu_page_get_memo(page), MEMO_NAME, g_variant_n_children(rows) ? rows : NULL);
}

void spu_versions_panel_add_page(SpuVersionsPanel *self, SpuPage *page)
{
    GVariant *rows = spu_memo_get(spu_page_get_memo(page), MEMO_NAME, MEMO_TYPE);
    for (gsize i = 0; rows && i < g_variant_n_children(rows); i++) {
        g_autoptr(GVariant) record = g_variant_get_child_value(rows, i);
        SpuVersion *version;
        SpuSnapshot *snapshot = spu_snapshot_recall(page, record, &version);
        if (snapshot)
            spu_version_table_add(self->table, version, snapshot);
    }
    g_ptr_array_add(self->pages, g_object_ref(page));
}

void spu_versions_panel_remove_page(SpuVersionsPanel *self, SpuPage *page)
{
    g_autoptr(SpuPage) kept = g_object_ref(page);
    g_ptr_array_remove(self->pages, page);
    spu_version_table_remove_page(self->table, kept);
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
    for (guint i = 0; i < self->pages->len; i++)
        keep_rows(self, self->pages->pdata[i]);
    g_signal_emit(self, changed_signal, 0);
}

static void add_row(SpuVersionsPanel *self, SpuRevision *revision, const SpuSelection *selection, GBytes *text,
                    bool is_own)
{
    const SpuCpu *cpu = revision->analysis->model.cpu;
    const char *flags = revision->options.compiler_flags;
    g_autoptr(GString) name = g_string_new(NULL);
    g_autofree char *file = g_filename_display_basename(revision->options.path);
    g_string_append(name, file);
    if (spu_path_is_c(revision->options.path))
        g_string_append_printf(name, " %s", flags ? flags : SPU_DEFAULT_COMPILER_FLAGS);
    if (cpu != &spu_cpu_cell)
        g_string_append_printf(name, " (%s)", cpu->name);
    SpuVersion *version = spu_version_new(name->str, revision, selection);
    spu_version_table_add(self->table, version, spu_snapshot_new(self->page, version, text, is_own));
}

static void restore_cb(SpuVersionsPanel *self, const SpuVersion *version)
{
    const SpuSnapshot *snapshot = spu_version_table_get_snapshot(self->table, version);
    if (snapshot->page != self->page) {
        spu_page_toast(self->page, _("That is a snapshot of another tab"));
        return;
    }
    SpuDocument *document = spu_page_get_document(self->page);
    g_autoptr(SpuEdit) edit = spu_diff_lines(spu_document_get_source(document), snapshot->text);
    g_autoptr(SpuPhrase) text = spu_phrase_new(N_("The text is that of %s."), version->name);
    if (edit->splices->len)
        spu_document_edit(document, edit, false);
    spu_page_notify(self->page, &(SpuNotice){SPU_TONE_PLAIN, text, edit->splices->len ? _("Undo") : NULL, "win.undo"});
}

void spu_versions_panel_show_differences(SpuVersionsPanel *self)
{
    const SpuVersion *pair[2];
    bool has_pair = spu_version_table_get_ticked(self->table, pair) == 2;
    spu_show_differences(GTK_WIDGET(self), pair[0]->name, spu_version_table_get_snapshot(self->table, pair[0])->text,
                         has_pair ? pair[1]->name : _("the present text"),
                         has_pair ? spu_version_table_get_snapshot(self->table, pair[1])->text
                                  : spu_document_get_source(spu_page_get_document(self->page)));
}

static void heat_changed_cb(SpuVersionsPanel *self)
{
    const SpuHeat *heat = spu_page_get_heat(self->page);
    if (heat && heat->microseconds > 0)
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
    add_row(self, spu_document_get_revision(document), spu_document_get_selection(document),
            spu_document_get_built_source(document), true);
    heat_changed_cb(self);
}

static void build_version(gpointer build, const SpuJob *job)
{
    spu_build_carry_out(build, job);
}

static void read_next_file(SpuVersionsPanel *self);

static void built_cb(gpointer owner, gpointer data)
{
    SpuVersionsPanel *self = owner;
    SpuBuild *build = data;
    if (!build->revision) {
        spu_show_errors(GTK_WIDGET(self), _("Cannot Add the Version"), build->messages);
    } else if (self->page) {
        SpuSelection selection = spu_selection_of_hottest(build->revision->analysis);
        add_row(self, build->revision, &selection, build->text, false);
    }
    read_next_file(self);
}

/* It is read with the processor, folders, macros and compiler flags of the document in front. */
static void read_next_file(SpuVersionsPanel *self)
{
    static const SpuTaskCalls calls = {build_version, NULL, built_cb, (GDestroyNotify)spu_build_free};
    while (self->page && !self->reading && self->paths.length) {
        SpuDocument *document = spu_page_get_document(self->page);
        SpuAsmOptions options = *spu_document_get_options(document);
        g_autofree char *path = g_queue_pop_head(&self->paths);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_autoptr(SpuInput) input = spu_input_open(path, NULL, messages);
        options.path = path;
        if (input)
            spu_task_start(
                &self->reading, &calls, self,
                spu_build_new(input->source, input->kind == SPU_INPUT_C, &options, spu_document_get_cpu(document)));
        else
            spu_show_errors(GTK_WIDGET(self), _("Cannot Add the Version"), messages);
    }
}

static void file_chosen_cb(GtkWidget *widget, const char *path)
{
    g_queue_push_tail(&SPU_VERSIONS_PANEL(widget)->paths, g_strdup(path));
    read_next_file(SPU_VERSIONS_PANEL(widget));
}

void spu_versions_panel_add_files(SpuVersionsPanel *self)
{
    spu_choose_file_to_open(GTK_WIDGET(self), _("Add Versions"), true, file_chosen_cb);
}

void spu_versions_panel_show_pair(SpuVersionsPanel *self)
{
    const SpuVersion *pair[2];
    if (!self->page || spu_version_table_get_ticked(self->table, pair) < 2)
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

static bool spares_files(SpuVersionsPanel *self, const char *path, SpuMessages *messages)
{
    const GPtrArray *versions = spu_version_table_get_versions(self->table);
    bool spares = !self->page || spu_document_spares(spu_page_get_document(self->page), path, messages);
    for (guint i = 0; i < versions->len; i++) {
        const GPtrArray *files = ((const SpuVersion *)versions->pdata[i])->revision->program->files;
        for (guint j = 0; j < files->len; j++)
            spares = spares && spu_file_spares(path, files->pdata[j], messages);
    }
    return spares;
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
    if (!spares_files(self, path, messages) ||
        !spu_versions_write(versions, format, spu_theme_current(), path, messages))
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
    SpuSetup *setups; /* each that of the file whose row it is */
    double *microseconds;
    SpuMessages *messages;
} VersionRuns;

static void run_all(gpointer data, const SpuJob *job)
{
    VersionRuns *runs = data;
    for (guint i = 0; i < runs->revisions->len && !spu_job_is_cancelled(job); i++)
        runs->microseconds[i] = spu_version_run(runs->revisions->pdata[i], &runs->setups[i], job, runs->messages);
    if (spu_job_is_cancelled(job))
        g_clear_pointer(&runs->messages, spu_messages_free);
}

static void runs_done(gpointer owner, gpointer data)
{
    SpuVersionsPanel *self = owner;
    const VersionRuns *runs = data;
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
    VersionRuns *runs = data;
    for (guint i = 0; i < runs->revisions->len; i++)
        spu_setup_clear(&runs->setups[i]);
    g_free(runs->setups);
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
    VersionRuns *runs = g_new(VersionRuns, 1);
    *runs = (VersionRuns){g_ptr_array_new_with_free_func((GDestroyNotify)spu_revision_unref),
                          g_new(SpuSetup, versions->len), g_new0(double, versions->len), spu_messages_new()};
    for (guint i = 0; i < versions->len; i++) {
        SpuPage *page = spu_version_table_get_snapshot(self->table, versions->pdata[i])->page;
        g_ptr_array_add(runs->revisions, spu_revision_ref(((SpuVersion *)versions->pdata[i])->revision));
        runs->setups[i] = spu_run_setup_recall(spu_page_get_memo(page));
    }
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
    spu_task_abandon(&self->reading);
    g_queue_clear_full(&self->paths, g_free);
    for (guint i = 0; self->pages && i < self->pages->len; i++)
        spu_memo_flush(spu_page_get_memo(self->pages->pdata[i]));
    g_clear_pointer(&self->pages, g_ptr_array_unref);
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
    gtk_widget_class_bind_template_callback(widget_class, restore_cb);
    gtk_widget_class_install_action(widget_class, "versions.stop", NULL, stop_cb);
}

static void spu_versions_panel_init(SpuVersionsPanel *self)
{
    self->pages = g_ptr_array_new_with_free_func(g_object_unref);
    gtk_widget_init_template(GTK_WIDGET(self));
    update(self);
}
