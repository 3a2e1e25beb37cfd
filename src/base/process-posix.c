/* GLib can neither limit a child's resources nor stop the children that it starts in turn. */
#define _POSIX_C_SOURCE 200809L
#include "base/process-private.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

FILE *spu_open_temporary(void)
{
    return tmpfile();
}

static void confine(gpointer data)
{
    const SpuProcess *process = data;
    setpgid(0, 0);
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_CPU, &(struct rlimit){process->max_processor_seconds, process->max_processor_seconds});
    setrlimit(RLIMIT_AS, &(struct rlimit){process->max_memory_bytes, process->max_memory_bytes});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){process->max_output_bytes, process->max_output_bytes});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

bool spu_child_start(SpuChild *self, const SpuProcess *process, FILE *const streams[3], GError **error)
{
    bool has_started = g_spawn_async_with_fds(process->folder, (char **)process->argv, (char **)process->environment,
                                              G_SPAWN_DO_NOT_REAP_CHILD, confine, (gpointer)process, &self->pid,
                                              fileno(streams[0]), fileno(streams[1]), fileno(streams[2]), error);
    self->group = self->pid;
    return has_started;
}

void spu_child_stop(const SpuChild *self)
{
    kill(-self->group, SIGKILL);
}

void spu_child_close(const SpuChild *self)
{
    g_spawn_close_pid(self->pid);
}
