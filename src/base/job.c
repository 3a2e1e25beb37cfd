#include "base/job.h"

bool spu_job_is_cancelled(const SpuJob *self)
{
    return self && g_cancellable_is_cancelled(self->cancellable);
}

void spu_job_report(const SpuJob *self, double fraction, guint64 done)
{
    if (self && self->progress)
        self->progress(fraction, done, self->data);
}
