/* A Problem as clauses for CaDiCaL. Each task has a variable for "it has issued by this cycle", one for "it issues in
 * this cycle", and one for each slot of the period. */
#include "schedule/problem.h"

#include <ccadical.h>

#define MAX_CLAUSES 1500000 /* keeps the solver well under 500 MB */
#define CLAUSES_PER_CYCLE 8 /* of a task's window, its delays aside */
#define ALWAYS 1            /* the variable that is true */
#define NEVER (-ALWAYS)

enum { SATISFIABLE = 10, UNSATISFIABLE = 20 };

typedef struct {
    const SpuProblem *problem;
    CCaDiCaL *solver;
    int n_variables;
    int *first_by; /* by task */
    int *in_slot;  /* by task and slot */
} Encoding;

static void add_clause(const Encoding *self, const int *literals, guint count)
{
    for (guint i = 0; i < count; i++)
        if (literals[i] == ALWAYS)
            return;
    for (guint i = 0; i < count; i++)
        if (literals[i] != NEVER)
            ccadical_add(self->solver, literals[i]);
    ccadical_add(self->solver, 0);
}

static void imply(const Encoding *self, int premise, int conclusion)
{
    add_clause(self, (const int[]){-premise, conclusion}, 2);
}

static int issued_by(const Encoding *self, gint32 index, gint32 time)
{
    const SpuSlotTask *task = &self->problem->tasks[index];
    if (time < task->earliest)
        return NEVER;
    return time >= task->latest ? ALWAYS : self->first_by[index] + time - task->earliest;
}

static int in_slot(const Encoding *self, gint32 index, gint32 slot)
{
    return slot == SPU_NONE ? NEVER : self->in_slot[index * self->problem->shape.period + slot];
}

/* The solver first tries each variable as false, which puts every task as late as it can go. */
static void encode_task(Encoding *self, gint32 index)
{
    const SpuSlotTask *task = &self->problem->tasks[index];
    gint32 period = self->problem->shape.period;
    g_autoptr(GArray) reasons = g_array_new(FALSE, FALSE, sizeof(int));
    self->first_by[index] = self->n_variables + 1;
    self->n_variables += task->latest - task->earliest;
    for (gint32 slot = 0; slot < period; slot++)
        self->in_slot[index * period + slot] = NEVER;
    for (gint32 first = task->earliest; first <= task->latest && first < task->earliest + period; first++) {
        int slot = self->in_slot[index * period + first % period] = ++self->n_variables, not_in_slot = -slot;
        g_array_append_val(g_array_set_size(reasons, 0), not_in_slot);
        for (gint32 time = first; time <= task->latest; time += period) {
            int by = issued_by(self, index, time), before = issued_by(self, index, time - 1);
            int at = ++self->n_variables;
            imply(self, before, by);
            imply(self, at, by);
            imply(self, at, -before);
            add_clause(self, (const int[]){-by, before, at}, 3);
            imply(self, at, slot);
            g_array_append_val(reasons, at);
        }
        add_clause(self, &g_array_index(reasons, int, 0), reasons->len);
    }
}

static void encode_delay(const Encoding *self, const SpuDelay *delay)
{
    const SpuSlotTask *to = &self->problem->tasks[delay->to];
    for (gint32 time = to->earliest; time <= to->latest; time++)
        imply(self, issued_by(self, delay->to, time), issued_by(self, delay->from, time - delay->cycles));
}

/* Saying that every slot of a full pipe is taken adds no constraint, and saves most of the search. */
static void encode_slot(Encoding *self, gint32 slot, SpuPipe pipe, bool is_full)
{
    const SpuProblem *problem = self->problem;
    g_autoptr(GArray) takers = g_array_new(FALSE, FALSE, sizeof(int));
    int taken = NEVER;
    for (gint32 i = 0; i < problem->n_tasks; i++) {
        for (gint32 cycle = 0; problem->tasks[i].pipes >> pipe & 1 && cycle < problem->tasks[i].length; cycle++) {
            int takes = in_slot(self, i, spu_problem_slot_after(problem, slot, -cycle));
            if (takes == NEVER)
                continue;
            int taken_now = ++self->n_variables;
            imply(self, taken, -takes);
            imply(self, taken, taken_now);
            imply(self, takes, taken_now);
            taken = taken_now;
            g_array_append_val(takers, takes);
        }
    }
    if (is_full)
        add_clause(self, (const int *)(void *)takers->data, takers->len);
}

static void encode_neighbours(Encoding *self, gint32 slot)
{
    const SpuProblem *problem = self->problem;
    int is_held = ++self->n_variables;
    for (gint32 i = 0; i < problem->n_tasks; i++) {
        const SpuSlotTask *task = &problem->tasks[i];
        if (task->holds_float)
            imply(self, in_slot(self, i, spu_problem_slot_after(problem, slot, -1)), is_held);
        if (task->slips)
            imply(self, is_held, -in_slot(self, i, slot));
        for (gint32 cycle = 0; task->increment != SPU_NONE && cycle < problem->graph->cpu->latency[SPU_UNIT_FX];
             cycle++)
            imply(self, in_slot(self, i, slot),
                  -in_slot(self, task->increment, spu_problem_slot_after(problem, slot, -cycle)));
    }
}

static void encode(Encoding *self)
{
    const SpuProblem *problem = self->problem;
    ccadical_add(self->solver, ALWAYS);
    ccadical_add(self->solver, 0);
    for (gint32 i = 0; i < problem->n_tasks; i++)
        encode_task(self, i);
    for (guint i = 0; i < problem->delays->len; i++)
        encode_delay(self, &g_array_index(problem->delays, SpuDelay, i));
    for (SpuPipe pipe = SPU_PIPE_EVEN; pipe <= SPU_PIPE_ODD; pipe++) {
        bool is_full = spu_problem_load(problem, pipe) == problem->shape.period;
        for (gint32 slot = 0; slot < problem->shape.period; slot++)
            encode_slot(self, slot, pipe, is_full);
    }
    for (gint32 slot = 0; slot < problem->shape.period; slot++)
        encode_neighbours(self, slot);
}

static gint64 estimate_clauses(const SpuProblem *self)
{
    gint64 count = 0;
    for (gint32 i = 0; i < self->n_tasks; i++)
        count += (gint64)CLAUSES_PER_CYCLE * (self->tasks[i].latest - self->tasks[i].earliest + 1);
    for (guint i = 0; i < self->delays->len; i++) {
        const SpuDelay *delay = &g_array_index(self->delays, SpuDelay, i);
        const SpuSlotTask *to = &self->tasks[delay->to];
        count += MAX(0, MIN(to->latest, self->tasks[delay->from].latest + delay->cycles) - to->earliest);
    }
    return count;
}

static void decode(const Encoding *self, gint32 *times)
{
    for (gint32 i = 0; i < self->problem->n_tasks; i++)
        for (times[i] = self->problem->tasks[i].earliest; ccadical_val(self->solver, issued_by(self, i, times[i])) < 0;)
            times[i]++;
}

static int must_stop(void *deadline)
{
    return spu_deadline_has_passed(deadline);
}

SpuAnswer spu_problem_solve(const SpuProblem *self, int conflicts, const SpuDeadline *deadline, gint32 *times)
{
    if (estimate_clauses(self) > MAX_CLAUSES)
        return SPU_ANSWER_TOO_LARGE;
    g_autofree int *first_by = g_new0(int, self->n_tasks);
    g_autofree int *slots = g_new0(int, (gsize)self->n_tasks * self->shape.period);
    Encoding encoding = {self, ccadical_init(), ALWAYS, first_by, slots};
    SpuDeadline stop = *deadline;
    /* Options must be set before the first clause. Unless it is quiet, the solver writes to standard output. */
    ccadical_set_option(encoding.solver, "quiet", 1);
    ccadical_set_option(encoding.solver, "phase", 0);
    ccadical_set_option(encoding.solver, "stabilizeonly", 1);
    encode(&encoding);
    ccadical_set_terminate(encoding.solver, &stop, must_stop);
    ccadical_limit(encoding.solver, "conflicts", conflicts);

    int status = ccadical_solve(encoding.solver);
    if (status == SATISFIABLE)
        decode(&encoding, times);
    ccadical_release(encoding.solver);
    if (status == SATISFIABLE)
        return SPU_ANSWER_YES;
    return status == UNSATISFIABLE ? SPU_ANSWER_NO : SPU_ANSWER_UNKNOWN;
}
