/* How a long job is stopped and watched. A NULL job is neither. */
#pragma once
#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
    GCancellable *cancellable;
    /* Called on the job's thread. @fraction is negative when the end is not known; @done counts the job's own unit,
     * such as cycles. */
    void (*progress)(double fraction, guint64 done, gpointer data);
    gpointer data;
} SpuJob;

bool spu_job_is_cancelled(const SpuJob *self);
void spu_job_report(const SpuJob *self, double fraction, guint64 done);
