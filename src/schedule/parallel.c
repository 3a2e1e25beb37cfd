#include "schedule/parallel.h"

#define REPORT_MICROSECONDS 100000

typedef struct {
    GFunc work;
    gpointer data;
    GAsyncQueue *finished;
} Shift;

static void work_cb(gpointer item, gpointer data)
{
    Shift *shift = data;
    shift->work(item, shift->data);
    g_async_queue_push(shift->finished, item);
}

void spu_work_in_parallel(gpointer *items, guint count, GFunc work, gpointer data, const SpuJob *job, double from,
                          double to)
{
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Shift shift = {work, data, finished};
    GThreadPool *pool = g_thread_pool_new(work_cb, &shift, (gint)g_get_num_processors(), FALSE, NULL);
    for (guint i = 0; i < count; i++)
        g_thread_pool_push(pool, items[i], NULL);
    for (guint done = 0; done < count;) {
        done += g_async_queue_timeout_pop(finished, REPORT_MICROSECONDS) != NULL;
        spu_job_report(job, from + (to - from) * done / count, done);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
}
