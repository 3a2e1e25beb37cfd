/* Terms to Z3, and its answers back. */
#pragma once
#include "base/job.h"
#include "semantics/term.h"

typedef struct SpuSolver SpuSolver;
typedef enum { SPU_SOLVER_UNKNOWN = 1, SPU_SOLVER_POSSIBLE, SPU_SOLVER_IMPOSSIBLE } SpuSolverAnswer;

/* Z3 is started by the first question. @job may be NULL. */
SpuSolver *spu_solver_new(SpuTerms *terms, const SpuJob *job);
void spu_solver_free(SpuSolver *self);

/* Whether all @conditions can hold at once. It gives up at the @deadline, or after so much @work: a unit is about a
 * fifth of a second on any day, however busy the machine is. 0 is no limit. */
SpuSolverAnswer spu_solver_ask(SpuSolver *self, const SpuTerm *conditions, guint count, guint work, gint64 deadline);
/* What @term is in the example behind the last answer, which was POSSIBLE. */
guint32 spu_solver_value(SpuSolver *self, SpuTerm term);
/* All that it has done so far, in those units. */
guint spu_solver_work(const SpuSolver *self);
