/* Work on another thread, with progress and the result on the main one. */
#pragma once
#include "base/job.h"

typedef struct {
    /* On the worker thread. It may use only @data, which holds immutable things and room for the result. */
    void (*work)(gpointer data, const SpuJob *job);
    /* On the main thread, ten times a second at most, and only after the job has reported. May be NULL. */
    void (*progress)(gpointer owner, double fraction, guint64 done);
    /* On the main thread, also after Cancel. */
    void (*done)(gpointer owner, gpointer data);
    GDestroyNotify free_data; /* on the main thread, last */
} SpuTaskCalls;

typedef struct SpuTask SpuTask;

/* Starts a task and keeps it in *@slot, a field of @owner, which is NULL again by the time of the call to done().
 * A task that was in the slot is abandoned. @calls must be static. */
void spu_task_start(SpuTask **slot, const SpuTaskCalls *calls, gpointer owner, gpointer data);
/* Blocks until the work is over, and then calls done(); or gives up after that long, and returns false. */
bool spu_task_wait(SpuTask *self, guint milliseconds);
/* Asks the work to stop; done() still comes. @self may be NULL. */
void spu_task_cancel(SpuTask *self);
/* Cancels, and the owner hears no more of it. An owner calls this in its dispose(). The slot may be empty. */
void spu_task_abandon(SpuTask **slot);
