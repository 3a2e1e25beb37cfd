#include "cli/progress.h"

#include <signal.h>
#include <stdio.h>

#define STANDARD_ERROR 2
#define REDRAW_MICROSECONDS (G_USEC_PER_SEC / 4)
#define CLEAR_LINE "\r\033[K"

typedef struct {
    SpuJob job; /* first, so that it leads to the rest */
    SpuDescribeProgress describe;
    void (*old_handler)(int);
    gint64 next_redraw;
    bool has_terminal, is_shown;
} Progress;

static volatile sig_atomic_t interrupted;

/* Some systems reset a handler when it is called, and timeout(1) sends its signal twice. */
static void interrupt_cb(int number)
{
    interrupted = 1;
    signal(number, interrupt_cb);
}

static void report_cb(double fraction, guint64 done, gpointer data)
{
    Progress *self = data;
    if (interrupted)
        g_cancellable_cancel(self->job.cancellable);
    if (!self->has_terminal || g_get_monotonic_time() < self->next_redraw)
        return;
    g_autoptr(SpuPhrase) phrase = self->describe(fraction, done);
    g_autofree char *text = spu_phrase_word(phrase, SPU_WORDING_LOCAL);
    fprintf(stderr, CLEAR_LINE "%s", text);
    self->is_shown = true;
    self->next_redraw = g_get_monotonic_time() + REDRAW_MICROSECONDS;
}

SpuJob *spu_cli_begin_job(SpuDescribeProgress describe)
{
    Progress *self = g_new(Progress, 1);
    interrupted = 0;
    *self = (Progress){
        .job = {g_cancellable_new(), report_cb, self},
        .describe = describe,
        .old_handler = signal(SIGINT, interrupt_cb),
        .next_redraw = g_get_monotonic_time() + REDRAW_MICROSECONDS,
        .has_terminal = g_log_writer_supports_color(STANDARD_ERROR) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
    };
    return &self->job;
}

void spu_cli_interject(SpuJob *job, const char *text)
{
    fprintf(stderr, "%s%s", ((Progress *)job)->is_shown ? CLEAR_LINE : "", text);
}

void spu_cli_end_job(SpuJob *job)
{
    Progress *self = (Progress *)job;
    signal(SIGINT, self->old_handler);
    if (self->is_shown)
        fputs(CLEAR_LINE, stderr);
    g_object_unref(job->cancellable);
    g_free(self);
}
