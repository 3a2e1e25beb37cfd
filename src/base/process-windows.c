/* GLib cannot limit a child, and from a window it would open a console for each. */
#include "base/process-private.h"

#include "base/shell.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <io.h>
#include <windows.h>

#define TICKS_PER_SECOND G_GINT64_CONSTANT(10000000)

/* tmpfile() would write to the root of the drive, which only an administrator may. */
FILE *spu_open_temporary(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "spuvis-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_BINARY | O_TEMPORARY, 0600);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "w+b");
}

static wchar_t *widen(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? g_utf8_to_utf16(valid, -1, NULL, NULL, NULL) : NULL;
}

static wchar_t *make_command_line(const char *const *words)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *quoted = spu_shell_quote(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
    }
    return widen(line->str);
}

/* Each variable with its NUL, and then another. */
static void *make_environment(const char *const *variables)
{
    if (!variables)
        return NULL;
    GArray *block = g_array_new(TRUE, FALSE, sizeof(wchar_t));
    for (; *variables; variables++) {
        g_autofree wchar_t *wide = widen(*variables);
        g_array_append_vals(block, wide, wcslen(wide) + 1);
    }
    return g_array_free(block, FALSE);
}

static HANDLE make_job(const SpuProcess *process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.ProcessMemoryLimit = process->max_memory_bytes};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_PROCESS_TIME | JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = process->max_processor_seconds * TICKS_PER_SECOND;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

/* It starts suspended, so that whatever it starts is in the job too. */
bool spu_child_start(SpuChild *self, const SpuProcess *process, FILE *const streams[3], GError **error)
{
    g_autofree wchar_t *program = widen(process->argv[0]), *folder = widen(process->folder);
    g_autofree wchar_t *line = make_command_line(process->argv);
    g_autofree void *environment = make_environment(process->environment);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = handle_of(streams[0]),
                            .hStdOutput = handle_of(streams[1]),
                            .hStdError = handle_of(streams[2])};
    PROCESS_INFORMATION started;
    if (!CreateProcessW(program, line, NULL, NULL, TRUE,
                        CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT, environment, folder, &startup,
                        &started)) {
        g_autofree char *reason = g_win32_error_message((int)GetLastError());
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, reason);
        return false;
    }
    self->pid = started.hProcess;
    self->group = make_job(process);
    AssignProcessToJobObject(self->group, self->pid);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return true;
}

void spu_child_stop(const SpuChild *self)
{
    TerminateProcess(self->pid, 1);
}

/* Closing the job ends what the child has left running. */
void spu_child_close(const SpuChild *self)
{
    CloseHandle(self->pid);
    CloseHandle(self->group);
}
