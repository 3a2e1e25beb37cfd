/* Lifting code to a routine, and what passes ask about a loop's counters, addresses and cost. */
#pragma once
#include "transform/function.h"

#define SPU_SUM_TERMS 6

/* Follows instructions one by one, and knows which value each register holds. */
typedef struct {
    SpuRoutine *routine;
    SpuRef holds[SPU_N_REGISTERS]; /* SPU_NONE until it is read or written */
    SpuRef at_head[SPU_N_REGISTERS];
    guint sequence;
} SpuLifter;

/* @routine has its extent, @head and @done. In a loop every register is read as a carried value. */
void spu_lifter_begin(SpuLifter *self, SpuRoutine *routine);
SpuRef spu_lifter_read(SpuLifter *self, guint reg);
/* Adds the instruction at @address, which is no branch. SPU_NONE for a no-op or hint. */
SpuRef spu_lifter_step(SpuLifter *self, guint32 address);
/* When the conditional branch at @address is taken, or when it is not. */
SpuCondition spu_lifter_condition(SpuLifter *self, guint32 address, bool taken);
/* Closes the carried values with what the registers now hold, and makes inputs of those that did not change. Fills in
 * the state, the results (if there is a @done) and the known inputs. The caller tidies. */
void spu_lifter_end(SpuLifter *self);

/* Each instruction as it stands, untidied: of a block without its closing branch, or of a loop that is one run from
 * @first to the branch back at @last, and whose other branches are exits. NULL for a loop of another shape. */
SpuRoutine *spu_routine_lift(const SpuAnalysis *analysis, const SpuPromises *promises, guint32 first, guint32 last,
                             bool is_loop);

/* Whether @reg has one value on every way to @address within its function. With @loop_last, ways that come from the
 * words from @loop_first to there do not count. */
bool spu_known_before(const SpuAnalysis *analysis, guint32 address, guint reg, guint32 loop_first, guint32 loop_last,
                      SpuWords *value);
/* The one instruction that sets @reg on every way to @address, or SPU_NO_ADDRESS. */
guint32 spu_sole_definition(const SpuAnalysis *analysis, guint32 address, guint reg);
/* Whether the load at @address reads a quadword that never changes. */
bool spu_loads_constant(const SpuProgram *program, guint32 address, SpuWords *value);
/* The quadwords below $1 that new code at @address may use: from *@highest down, and this many. */
guint spu_scratch_quadwords(const SpuAnalysis *analysis, guint32 address, gint32 *highest);

/* The preferred word of a value as a constant plus multiples of nodes that are no such sums. */
typedef struct {
    guint32 constant;
    guint n_terms;
    struct {
        SpuRef node;
        guint32 factor;
    } terms[SPU_SUM_TERMS]; /* by node */
} SpuSum;

SpuSum spu_routine_sum(const SpuRoutine *self, SpuRef value);
/* Of a load or store, before it wraps and loses its low four bits. */
SpuSum spu_routine_address(const SpuRoutine *self, SpuRef access);
/* Whether @sum grows by a constant in each pass, which may be 0. */
bool spu_routine_step(const SpuRoutine *self, const SpuSum *sum, gint32 *step);
/* A node in the phase BEFORE whose preferred word is @sum in the first pass. @sum has a step. */
SpuRef spu_routine_first_value(SpuRoutine *self, const SpuSum *sum);
/* @a plus @factor times @b. False if that has too many terms. */
bool spu_sum_add(SpuSum *a, const SpuSum *b, guint32 factor);

typedef enum {
    SPU_OVERLAP_NEVER,    /* by their addresses, or by the promise of no_alias */
    SPU_OVERLAP_TESTABLE, /* a test ahead of the loop can tell */
    SPU_OVERLAP_ALIAS,    /* only the promise could */
    SPU_OVERLAP_MAYBE,
} SpuOverlap;

/* Whether the access @later, @distance passes on, may touch the quadword that @earlier does. */
SpuOverlap spu_routine_overlap(const SpuRoutine *self, SpuRef earlier, SpuRef later, guint distance);
/* Has the guard test that it does not. They are TESTABLE. The scheduler does this for the loads that it moves. */
void spu_routine_require_apart(SpuRoutine *self, SpuRef earlier, SpuRef later, guint distance);

/* Whether each pass adds a constant to every word of @carried, by the one instruction that is its @next. */
bool spu_routine_increment(const SpuRoutine *self, SpuRef carried, gint32 *step);
/* Sets @count if the closing test, or else one of the exits, compares a counter with a limit. Such an exit is taken
 * off the list. The driver does this before the first pass. */
bool spu_routine_find_count(SpuRoutine *self);
/* @factor passes in one. Needs a count. */
void spu_routine_unroll(SpuRoutine *self, guint factor);

/* Lower bounds on the cycles of one pass. Counters and the branch are as they will be once they are merged. */
typedef struct {
    guint even, odd;
    double recurrence; /* through values alone */
} SpuEstimate;

SpuEstimate spu_routine_estimate(const SpuRoutine *self);
