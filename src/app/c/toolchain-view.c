#include "app/c/toolchain-view.h"

#include "app/support/settings.h"
#include "app/support/wording.h"

#include <signal.h>

#define SCRIPT "spuvis-toolchain" /* Windows has none */
#define MOST_SHOWN_LINES 8

/* As the script numbers them. */
static const char *const steps[] = {N_("Fetching the sources…"), N_("Building binutils…"), N_("Building GCC…"),
                                    N_("Building libgcc…"), N_("Building newlib…")};

struct _SpuToolchainView {
    AdwBin parent_instance;
    SpuDocument *document;
    AdwStatusPage *status;
    GtkWidget *build, *cancel;
    GtkProgressBar *progress;
    GtkLabel *failure;

    GSubprocess *script;
    GCancellable *listening;
    GPtrArray *said; /* char *: its last lines */
};

G_DEFINE_FINAL_TYPE(SpuToolchainView, spu_toolchain_view, ADW_TYPE_BIN)

/* A compiler that the user has named comes before any that is built. */
static const char *named_compiler(SpuToolchainView *self)
{
    const char *name = spu_document_get_options(self->document)->compiler;
    name = name && *name ? name : g_getenv("SPU_CC");
    return name && *name ? name : NULL;
}

static char *describe(SpuToolchainView *self, bool has_script)
{
    if (named_compiler(self))
        return spu_text_new(N_("There is no %s. Correct the name in Preferences, or in the variable SPU_CC."),
                            named_compiler(self));
    return g_strdup(has_script ? _("C needs a compiler for the SPU. spuvis can download GCC 9.3 from Debian and build "
                                   "it in your cache folder, which takes about ten minutes. If you have one already, "
                                   "name it in Preferences.")
                               : _("C needs a compiler for the SPU, such as the spu-gcc of ps3dev. Name it in "
                                   "Preferences."));
}

static void update(SpuToolchainView *self)
{
    bool is_needed = spu_messages_find(spu_document_get_messages(self->document), "missing-compiler") != NULL;
    gtk_widget_set_visible(GTK_WIDGET(self), is_needed);
    if (!is_needed)
        return;
    g_autofree char *script = spu_settings_find_beside(SCRIPT), *text = describe(self, script != NULL);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_status_page_set_description(self->status, markup);
    gtk_widget_set_visible(self->build, script && !self->script && !named_compiler(self));
    gtk_widget_set_visible(self->cancel, self->script != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), self->script != NULL);
}

static void forget_script(SpuToolchainView *self)
{
    g_cancellable_cancel(self->listening);
    g_clear_object(&self->listening);
    g_clear_object(&self->script);
}

static void ended_cb(GObject *script, GAsyncResult *result, gpointer data)
{
    if (!g_subprocess_wait_finish(G_SUBPROCESS(script), result, NULL))
        return;
    SpuToolchainView *self = data;
    if (!g_subprocess_get_successful(self->script))
        spu_label_take_text(self->failure, self->said->len ? g_strjoinv("\n", (char **)self->said->pdata) : NULL);
    forget_script(self);
    update(self);
    spu_document_rebuild(self->document);
}

/* A step is announced as in "[2/5] Building binutils". */
static void hear(SpuToolchainView *self, const char *line)
{
    guint64 step = *line == '[' ? g_ascii_strtoull(line + 1, NULL, 10) : 0;
    const gsize n_steps = G_N_ELEMENTS(steps);
    if (step >= 1 && step <= n_steps) {
        gtk_progress_bar_set_text(self->progress, _(steps[step - 1]));
        gtk_progress_bar_set_fraction(self->progress, ((double)step - 0.5) / (double)n_steps);
        return;
    }
    if (self->said->len == MOST_SHOWN_LINES)
        g_ptr_array_remove_index(self->said, 0);
    g_ptr_array_add(self->said, g_utf8_make_valid(line, -1));
}

static void line_read_cb(GObject *stream, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *line = g_data_input_stream_read_line_finish(G_DATA_INPUT_STREAM(stream), result, NULL, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    SpuToolchainView *self = data;
    if (!line) {
        g_subprocess_wait_async(self->script, self->listening, ended_cb, self);
        return;
    }
    hear(self, line);
    g_data_input_stream_read_line_async(G_DATA_INPUT_STREAM(stream), G_PRIORITY_DEFAULT, self->listening, line_read_cb,
                                        self);
}

static void build_cb(SpuToolchainView *self)
{
    g_autofree char *path = spu_settings_find_beside(SCRIPT);
    g_autoptr(GError) error = NULL;
    self->script = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, &error,
                                    path ? path : SCRIPT, NULL);
    spu_label_take_text(self->failure, error ? g_strdup(error->message) : NULL);
    if (!self->script)
        return;
    g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stderr_pipe(self->script));
    self->listening = g_cancellable_new();
    g_ptr_array_set_size(self->said, 0);
    gtk_progress_bar_set_text(self->progress, _("Starting…"));
    gtk_progress_bar_set_fraction(self->progress, 0);
    g_data_input_stream_read_line_async(lines, G_PRIORITY_DEFAULT, self->listening, line_read_cb, self);
    update(self);
}

/* The script stops its compilers, and goes on from there the next time. */
static void stop_script(SpuToolchainView *self)
{
#ifdef G_OS_UNIX
    if (self->script)
        g_subprocess_send_signal(self->script, SIGTERM);
#endif
    forget_script(self);
}

static void cancel_cb(SpuToolchainView *self)
{
    stop_script(self);
    update(self);
}

/* Another tab, or a terminal, may have built one. */
static void map_cb(SpuToolchainView *self)
{
    g_autofree char *compiler = spu_compiler_find(spu_document_get_options(self->document)->compiler, NULL, NULL);
    if (compiler)
        spu_document_rebuild(self->document);
}

void spu_toolchain_view_set_document(SpuToolchainView *self, SpuDocument *document)
{
    self->document = g_object_ref(document);
    spu_document_watch(document, self, G_CALLBACK(update), "messages", NULL);
    g_signal_connect(self, "map", G_CALLBACK(map_cb), NULL);
    update(self);
}

static void spu_toolchain_view_dispose(GObject *object)
{
    SpuToolchainView *self = SPU_TOOLCHAIN_VIEW(object);
    stop_script(self);
    g_clear_object(&self->document);
    g_clear_pointer(&self->said, g_ptr_array_unref);
    G_OBJECT_CLASS(spu_toolchain_view_parent_class)->dispose(object);
}

static void spu_toolchain_view_class_init(SpuToolchainViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_toolchain_view_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "toolchain-view.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuToolchainView, status);
    gtk_widget_class_bind_template_child(widget_class, SpuToolchainView, build);
    gtk_widget_class_bind_template_child(widget_class, SpuToolchainView, cancel);
    gtk_widget_class_bind_template_child(widget_class, SpuToolchainView, progress);
    gtk_widget_class_bind_template_child(widget_class, SpuToolchainView, failure);
    gtk_widget_class_bind_template_callback(widget_class, build_cb);
    gtk_widget_class_bind_template_callback(widget_class, cancel_cb);
}

static void spu_toolchain_view_init(SpuToolchainView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->said = g_ptr_array_new_null_terminated(MOST_SHOWN_LINES, g_free, TRUE);
}
