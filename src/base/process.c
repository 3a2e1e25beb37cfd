#include "base/process-private.h"

#include <errno.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static gboolean stop_cb(gpointer data)
{
    const SpuChild *child = data;
    if (!child->has_ended)
        spu_child_stop(child);
    return G_SOURCE_REMOVE;
}

static gboolean cancelled_cb(GCancellable *cancellable, gpointer child)
{
    return stop_cb(child);
}

static void ended_cb(GPid pid, int status, gpointer data)
{
    SpuChild *child = data;
    child->has_ended = true;
    child->succeeded = g_spawn_check_wait_status(status, NULL);
    spu_child_close(child);
}

/* A context of its own keeps the caller's main loop from running meanwhile. */
static void await(SpuChild *child, const SpuProcess *process)
{
    g_autoptr(GMainContext) context = g_main_context_new();
    g_autoptr(GSource) watch = g_child_watch_source_new(child->pid);
    g_autoptr(GSource) timeout = g_timeout_source_new(process->max_seconds * 1000);
    g_autoptr(GSource) cancel = g_cancellable_source_new(process->cancellable);
    g_source_set_callback(watch, G_SOURCE_FUNC(ended_cb), child, NULL);
    g_source_set_callback(timeout, stop_cb, child, NULL);
    g_source_set_priority(timeout, G_PRIORITY_LOW);
    g_source_set_callback(cancel, G_SOURCE_FUNC(cancelled_cb), child, NULL);
    g_source_set_priority(cancel, G_PRIORITY_LOW);
    g_source_attach(cancel, context);
    g_source_attach(watch, context);
    g_source_attach(timeout, context);
    while (!child->has_ended)
        g_main_context_iteration(context, TRUE);
    g_source_destroy(timeout);
    g_source_destroy(cancel);
}

static GString *read_back(FILE *file, gsize most)
{
    GString *text = g_string_new(NULL);
    char block[BUFSIZ];
    rewind(file);
    for (gsize length; text->len < most && (length = fread(block, 1, sizeof block, file));)
        g_string_append_len(text, block, (gssize)length);
    return text;
}

/* Files, unlike pipes, cannot block either side, and the system limits their size. */
bool spu_process_run(const SpuProcess *process, SpuProcessResult *result, GError **error)
{
    g_autoptr(FILE) input = spu_open_temporary();
    g_autoptr(FILE) output = spu_open_temporary();
    g_autoptr(FILE) errors = spu_open_temporary();
    if (!input || !output || !errors ||
        fwrite(process->input, 1, process->input_length, input) != process->input_length || fflush(input) != 0) {
        int number = errno;
        g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(number), g_strerror(number));
        return false;
    }
    rewind(input);
    SpuChild child = {0};
    if (!spu_child_start(&child, process, (FILE *const[]){input, output, errors}, error))
        return false;
    await(&child, process);
    result->output = read_back(output, process->max_output_bytes);
    result->errors = read_back(errors, process->max_output_bytes);
    result->succeeded = child.succeeded && result->output->len < process->max_output_bytes;
    return true;
}

void spu_process_result_clear(SpuProcessResult *result)
{
    if (result->output)
        g_string_free(g_steal_pointer(&result->output), TRUE);
    if (result->errors)
        g_string_free(g_steal_pointer(&result->errors), TRUE);
}

char **spu_process_compiler_environment(void)
{
    static const char *const unwanted[] = {"CPATH", "C_INCLUDE_PATH", "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"};
    GStrv environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    for (guint i = 0; i < G_N_ELEMENTS(unwanted); i++)
        environment = g_environ_unsetenv(environment, unwanted[i]);
    return environment;
}
