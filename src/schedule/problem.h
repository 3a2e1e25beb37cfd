/* The question that the heuristic and the solver both answer: at which cycle does each operation issue, if a new
 * pass starts every so many cycles? The closing branch is the last of its pass, so all that an exit cuts short is work
 * without effects. No value lives for longer than a period: unrolling makes the period as long as that needs. */
#pragma once
#include "analysis/hang.h"
#include "base/job.h"
#include "schedule/graph.h"

typedef struct {
    gint32 period;
    gint32 stages;
    bool guarded; /* leaves slots for the two hbrp */
} SpuShape;

/* @to issues at least @cycles after @from, which may be negative. */
typedef struct {
    gint32 from, to, cycles;
} SpuDelay;

/* An operation, or a slot that is left empty. */
typedef struct {
    gint32 earliest, latest;
    guint8 pipes;     /* 1 << SpuPipe */
    guint8 length;    /* cycles for which it holds them */
    bool holds_float; /* what @slips cannot issue in the next cycle */
    bool slips;
    gint32 increment; /* the operation that rewrites its pointer in place, which it cannot follow closely; or NONE */
} SpuSlotTask;

typedef struct {
    const SpuGraph *graph;
    SpuShape shape;
    SpuSlotTask *tasks; /* the operations come first */
    gint32 n_tasks;
    GArray *delays; /* SpuDelay */
} SpuProblem;

typedef enum { SPU_ANSWER_UNKNOWN, SPU_ANSWER_NO, SPU_ANSWER_YES, SPU_ANSWER_TOO_LARGE } SpuAnswer;

/* When a search must stop. */
typedef struct {
    gint64 start, end; /* monotonic microseconds */
    const SpuJob *job;
} SpuDeadline;

/* NULL if the delays or the count of slots rule @shape out. */
SpuProblem *spu_problem_new(const SpuGraph *graph, SpuShape shape);
void spu_problem_free(SpuProblem *self);

/* The slot @cycles after @slot; SPU_NONE beyond the ends of a block. */
gint32 spu_problem_slot_after(const SpuProblem *self, gint32 slot, gint32 cycles);
/* The slots of @pipe that the tasks take. */
gint32 spu_problem_load(const SpuProblem *self, SpuPipe pipe);

/* Both fill in @times, by task. The heuristic is quick, and its failure proves nothing. */
bool spu_problem_guess(const SpuProblem *self, gint32 *times);
SpuAnswer spu_problem_solve(const SpuProblem *self, int conflicts, const SpuDeadline *deadline, gint32 *times);
/* Changes @times, which solve the problem, into a solution that needs fewer registers. */
void spu_problem_compact(const SpuProblem *self, gint32 *times);

/* Also when the job has been cancelled. Reports the job's progress. */
bool spu_deadline_has_passed(const SpuDeadline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuProblem, spu_problem_free)
