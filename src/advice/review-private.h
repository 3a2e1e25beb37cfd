/* The review of one loop, and the checks that add advice to it. */
#pragma once
#include "advice/advice.h"
#include "advice/wording-private.h"
#include "analysis/figures.h"
#include "analysis/path.h"
#include "isa/registers.h"

#define SPU_CHAIN_SHARE 0.5 /* from this share of the cycles, a carried chain would defeat unrolling */

typedef struct {
    SpuRevision *revision;
    const SpuProgram *program;
    const SpuLoop *loop;
    SpuSelection selection;
    SpuFigures figures;
    SpuPath *path;
    SpuTimeline *timeline;
    const SpuEvent *events; /* the settled iteration, with a whole iteration on either side */
    guint n_events;
    GPtrArray *advice;
    double explained;       /* of the cycles above the bound, those that the advice so far accounts for */
    bool waits_for_results; /* it has been found latency-bound */
    bool could_select;      /* it has been found to have a branch that selb could replace */
    bool uses_stack;        /* it has been found to keep its variables there */

    gint32 *producers; /* these three remember answers, so that the review takes linear time */
    SpuRegisters looked_up;
    guint32 entry_definitions[SPU_N_REGISTERS];
} SpuReview;

/* Appends advice about the instruction at @address, for the caller to word. */
SpuAdvice *spu_advice_add(GPtrArray *list, const SpuProgram *program, SpuAdviceKind kind, guint32 address);
SpuAdvice *spu_review_add(SpuReview *self, SpuAdviceKind kind, guint32 address, double cycles);
/* The same for several instructions, of which the first is the chief one. */
SpuAdvice *spu_review_add_all(SpuReview *self, SpuAdviceKind kind, const GArray *addresses, double cycles);
/* Whether the instruction is this loop's, and not an inner loop's or a callee's. */
bool spu_review_owns(const SpuReview *self, guint32 address);
/* The event whose result an operand of @event reads, or NULL if the loop never writes that register. */
const SpuEvent *spu_review_producer(SpuReview *self, const SpuEvent *event, guint reg);

void spu_check_hints(SpuReview *review);
void spu_check_selects(SpuReview *review);
/* Comes after the selects, which would remove the same misses. */
void spu_check_inner_misses(SpuReview *review);
void spu_check_balance(SpuReview *review);
void spu_check_pairs(SpuReview *review);
void spu_check_stack(SpuReview *review);
void spu_check_scalars(SpuReview *review);
void spu_check_stalls(SpuReview *review);
/* Comes last: it speaks of what the others have left unexplained. */
void spu_check_overlap(SpuReview *review);
void spu_check_offsets(GPtrArray *list, const SpuAnalysis *analysis, guint32 first, guint32 last);
/* Words finished advice again, if the code is a C file's. */
void spu_review_word_for_c(const SpuReview *review, SpuAdvice *advice);
/* How many iterations walk through one quadword, if each of the @accesses (guint32) walks through an array; else 0. */
guint spu_iterations_per_quadword(const SpuReview *review, const GArray *accesses);

/* Names what could move from @pipe to the other one, and adds those instructions to @addresses. NULL if nothing. */
SpuPhrase *spu_name_equivalents(SpuReview *review, SpuPipe pipe, GArray *addresses);

/* The one instruction ahead of the loop that gives @reg its value on entry, or SPU_NO_ADDRESS. */
guint32 spu_entry_definition(SpuReview *review, guint reg);
/* What the instruction at @address puts in its register, if that is a constant or is loaded from a fixed address. */
bool spu_constant_at(const SpuProgram *program, guint32 address, guint8 bytes[16]);
