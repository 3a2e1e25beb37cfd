#include "app/support/task.h"

#define PROGRESS_INTERVAL_MS 100

struct SpuTask {
    const SpuTaskCalls *calls;
    SpuTask **slot; /* NULL once abandoned */
    gpointer owner, data;
    SpuJob job;
    guint timer;

    GMutex lock; /* over the rest */
    GCond finished;
    bool has_news, is_finished;
    double fraction;
    guint64 done;
};

static void record_progress(double fraction, guint64 done, gpointer data)
{
    SpuTask *self = data;
    g_mutex_lock(&self->lock);
    self->has_news = true;
    self->fraction = fraction;
    self->done = done;
    g_mutex_unlock(&self->lock);
}

static gboolean show_progress_cb(gpointer data)
{
    SpuTask *self = data;
    g_mutex_lock(&self->lock);
    bool has_news = self->has_news;
    double fraction = self->fraction;
    guint64 done = self->done;
    self->has_news = false;
    g_mutex_unlock(&self->lock);
    if (has_news && self->slot)
        self->calls->progress(self->owner, fraction, done);
    return G_SOURCE_CONTINUE;
}

static void work_cb(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    SpuTask *self = data;
    self->calls->work(self->data, &self->job);
    g_mutex_lock(&self->lock);
    self->is_finished = true;
    g_cond_signal(&self->finished);
    g_mutex_unlock(&self->lock);
    g_task_return_boolean(task, TRUE);
}

static void deliver(SpuTask *self)
{
    SpuTask **slot = g_steal_pointer(&self->slot);
    if (!slot)
        return;
    *slot = NULL;
    self->calls->done(self->owner, self->data);
}

static void done_cb(GObject *source, GAsyncResult *result, gpointer data)
{
    SpuTask *self = data;
    g_clear_handle_id(&self->timer, g_source_remove);
    deliver(self);
    self->calls->free_data(self->data);
    g_object_unref(self->job.cancellable);
    g_cond_clear(&self->finished);
    g_mutex_clear(&self->lock);
    g_free(self);
}

void spu_task_start(SpuTask **slot, const SpuTaskCalls *calls, gpointer owner, gpointer data)
{
    spu_task_abandon(slot);
    SpuTask *self = g_new0(SpuTask, 1);
    self->calls = calls;
    self->slot = slot;
    self->owner = owner;
    self->data = data;
    self->job = (SpuJob){g_cancellable_new(), record_progress, self};
    g_cond_init(&self->finished);
    g_mutex_init(&self->lock);
    if (calls->progress)
        self->timer = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress_cb, self);
    *slot = self;

    g_autoptr(GTask) task = g_task_new(NULL, NULL, done_cb, self);
    g_task_set_task_data(task, self, NULL);
    g_task_run_in_thread(task, work_cb);
}

bool spu_task_wait(SpuTask *self, guint milliseconds)
{
    gint64 deadline = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    g_mutex_lock(&self->lock);
    while (!self->is_finished && g_cond_wait_until(&self->finished, &self->lock, deadline))
        continue;
    bool is_finished = self->is_finished;
    g_mutex_unlock(&self->lock);
    if (is_finished)
        deliver(self);
    return is_finished;
}

void spu_task_cancel(SpuTask *self)
{
    if (self)
        g_cancellable_cancel(self->job.cancellable);
}

void spu_task_abandon(SpuTask **slot)
{
    SpuTask *self = g_steal_pointer(slot);
    spu_task_cancel(self);
    if (self)
        self->slot = NULL;
}
