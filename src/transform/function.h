/* The form that every pass takes and gives: a loop, or a block, as operations on values.
 *
 *     loop: lqd  $5,0($3)          v0 = input $3           v3 = lqd 0(v2)
 *           a    $5,$5,$6          v1 = input $6           v4 = a v3,v1
 *           stqd $5,0($3)          v2 = carried v0, v6     v5 = stqd v4,0(v2)
 *           ai   $3,$3,16                                  v6 = ai v2,16
 *           ...                    state $3 = v2; results $3 = v6, $5 = v4
 *
 * A loop's routine is a fast path, with the original loop kept behind it. It is entered at the original's head if its
 * conditions hold. It then makes whole passes, and hands the state of some later head back to the original, or, if it
 * has done the last trip too, leaves the results at the loop's exit. Only what the stores, the exits and the carried
 * values need runs in each pass: what does not change is computed ahead of the loop, and what only the state or the
 * results need is computed once, after it. So a pass never has to keep a temporary right. */
#pragma once
#include "analysis/analysis.h"
#include "analysis/origins.h"
#include "analysis/promises.h"
#include "base/job.h"
#include "isa/registers.h"
#include "semantics/evaluate.h"

/* The index of a node, or SPU_NONE. */
typedef gint32 SpuRef;

typedef enum {
    SPU_NODE_INPUT,     /* @reg as the routine finds it */
    SPU_NODE_CONSTANT,  /* @value; the scheduler makes it, or loads it from a new quadword */
    SPU_NODE_CARRIED,   /* @initial in the first pass, and in each later one what @next was in the pass before */
    SPU_NODE_OPERATION, /* any instruction but a branch, a hint or a no-op */
} SpuNodeKind;

typedef enum {
    SPU_PHASE_LOOP,
    SPU_PHASE_BEFORE, /* the preheader: once, and the same in every pass */
    SPU_PHASE_AFTER,  /* once, after the last pass; it sees carried values as the next pass would */
} SpuPhase;

typedef struct {
    SpuNodeKind kind;
    /* Tidying moves inputs, constants and integer arithmetic on them to BEFORE. A pass may put a load, a store or
     * floating point there or AFTER, if it knows that to be right. */
    SpuPhase phase;

    SpuOp op;
    SpuRef args[SPU_MAX_READS]; /* as SpuInsn.reads: ra, rb, rc, rt, those that @op reads; then SPU_NONE */
    gint32 immediate;           /* as SpuInsn.immediate; of lqr and stqr, the address itself */
    bool is_symbolic;           /* only the linker knows @immediate: it is the operand of the instruction at @origin */
    /* Loads, stores and all else with an effect take place in this order, and equals in the order of their indexes.
     * A new access takes the number of one that it replaces. */
    guint sequence;
    guint trip; /* within the pass, that it works for */

    SpuRef initial, next; /* of a carried value; @initial is in the phase BEFORE */

    bool is_known; /* @value holds: always for a constant, and for an input that code ahead of the loop sets */
    SpuWords value;

    guint8 reg;          /* that holds it in the original, or SPU_NO_REGISTER */
    guint32 origin;      /* the instruction that it stands for, whose comment it gets; or SPU_NO_ADDRESS */
    const char *comment; /* what it replaced, or the name of a constant; from g_intern_string(), or NULL */
} SpuNode;

/* Holds if the last @bits (16 or 32) of the preferred word of @value are zero, or if they are not. */
typedef struct {
    SpuRef value;
    guint8 bits;
    bool when_zero;
    guint32 origin;      /* the branch that it stands for, or SPU_NO_ADDRESS */
    const char *comment; /* as a node's */
} SpuCondition;

typedef struct {
    guint8 reg;
    SpuRef value;
} SpuBinding;

/* What a counter says of the trips that are left, as the routine is entered. */
typedef struct {
    /* In the phase BEFORE, or SPU_NONE if nothing counts. With d its preferred word, unsigned, the counter ends the
     * loop in none of the first d / @step - 1 trips. If @step divides d and d is not 0, it ends it in the next. */
    SpuRef distance;
    guint32 step;
} SpuTripCount;

/* A condition on two addresses: their difference, the preferred word of @difference, is none from @low to @high plus
 * that of @extent, modulo the size of local store. Both nodes are in the phase BEFORE; @extent may be SPU_NONE. */
typedef struct {
    SpuRef difference, extent;
    gint32 low, high;
} SpuClearance;

/* A rewrite that was made, for the report. */
typedef struct {
    SpuPhrase *what;
    double gain; /* cycles an iteration; the driver fills it in */
} SpuTrick;

typedef struct SpuRoutine SpuRoutine;

struct SpuRoutine {
    const SpuAnalysis *analysis; /* borrowed */
    SpuPromises promises;
    bool is_loop;
    bool is_straight;    /* the original is one run from @first to @last that a conditional branch closes, or a block */
    guint32 first, last; /* the original's extent */
    guint32 head;        /* where the original's trips start */
    guint32 done;        /* where it goes when @closing holds, or SPU_NO_ADDRESS */

    GArray *nodes; /* SpuNode; once tidied, each comes after its arguments, and accesses are in sequence */
    guint trips;   /* of the original, in one pass */
    bool folds;    /* it regroups a total across lanes */

    GArray *conditions; /* SpuCondition, in the phase BEFORE: unless all hold, only the original runs */
    GArray *clearances; /* SpuClearance, likewise */
    /* SpuCondition. If any would hold in a pass, no effect of that pass takes place, and the original goes on from the
     * state at its head. These are the exits that depend on data, and any rare path that the pass leaves out. */
    GArray *exits;
    /* The test that ends the last trip of a pass: if it holds, the loop is over. Its value is SPU_NONE if there is none
     * such, and then the last trip is left to the original. With a @count it is made once, after the last pass. */
    SpuCondition closing;
    SpuTripCount count;

    /* SpuBinding: each register that is live at @head and that the original changes, at the head of a pass. They
     * depend only on carried values and on the phases BEFORE and AFTER. */
    GArray *state;
    /* SpuBinding: each register that is live at @done and that the original changes, at the end of a pass. */
    GArray *results;
    bool has_results; /* without them the last trip is always left to the original */

    /* It makes one pass and has no count and no exits; @state then binds the registers after that pass, to any node. */
    bool runs_once;
    SpuRef
        split; /* a value that the proof tries case by case from the conditions on, in the phase BEFORE; or SPU_NONE */
    /* Owned, or NULL: routines of the same loop, without results. Once the trips left have been found enough, @lead
     * runs if its conditions hold, then this routine if its own do, then @trail likewise, and then the original. */
    SpuRoutine *lead, *trail;

    GArray *tricks;          /* SpuTrick */
    SpuOriginTrace *origins; /* private, and shared by copies */
};

/* Empty, with one trip in a pass. For lifters. */
SpuRoutine *spu_routine_new(const SpuAnalysis *analysis, const SpuPromises *promises);
SpuRoutine *spu_routine_copy(const SpuRoutine *self);
void spu_routine_free(SpuRoutine *self);

/* Each of these may move the nodes, so hold a SpuRef across it and not a pointer. Inputs and constants are shared. */
SpuRef spu_routine_input(SpuRoutine *self, guint reg);
SpuRef spu_routine_constant(SpuRoutine *self, SpuWords value, const char *name);
/* The caller sets its @next. */
SpuRef spu_routine_carry(SpuRoutine *self, SpuRef initial);
/* Arguments that @op lacks are SPU_NONE. In a loop, integer arithmetic on the phase BEFORE is in that phase
 * at once, and shared. */
SpuRef spu_routine_add(SpuRoutine *self, SpuOp op, SpuRef a, SpuRef b, SpuRef c, gint32 immediate);
SpuRef spu_routine_append(SpuRoutine *self, const SpuNode *node);
/* @value plus @addend in every word, by whichever instruction can. */
SpuRef spu_routine_offset(SpuRoutine *self, SpuRef value, gint32 addend);
/* Ones in each word of @value that is above @limit, unsigned. */
SpuRef spu_routine_exceeds(SpuRoutine *self, SpuRef value, guint32 limit);

/* The address of a quadword that the routine may store rubbish to; SPU_NONE if the function has none. To the tests for
 * overlap, an access at selb(that, p) is an access at p. */
SpuRef spu_routine_scratch(SpuRoutine *self);

/* Whatever used @old uses @with, except @with itself. */
void spu_routine_replace(SpuRoutine *self, SpuRef old, SpuRef with);
/* Drops a store, or another operation that would stay for its effect. Nothing may use it. */
void spu_routine_remove(SpuRoutine *self, SpuRef node);
/* The preferred word of @value, in the phase BEFORE, must be zero, or must not. */
void spu_routine_require(SpuRoutine *self, SpuRef value, bool zero, const char *comment);
/* Takes @what: a sentence for the report. */
void spu_routine_note(SpuRoutine *self, SpuPhrase *what);
/* Drops what nothing needs, hoists, and sorts. Every SpuRef changes. The driver does it after each pass. */
void spu_routine_tidy(SpuRoutine *self);

/* Whether it must run just when the original would: a store, a channel, a halt, the FPSCR. */
bool spu_node_has_effect(const SpuNode *self);
/* Whether it is floating point whose flags count. Tidying keeps it even if nothing reads its value. */
bool spu_routine_raises_flags(const SpuRoutine *self, const SpuNode *node);
/* With argument n in register n + 1, and the result in register 4 unless it overwrites an argument. It suits
 * spu_evaluate() and semantics/facts.h. */
SpuInsn spu_node_insn(const SpuNode *self);
/* Whether the field of @op can hold @immediate. */
bool spu_immediate_fits(SpuOp op, gint32 immediate);
/* By node: whether each pass computes it. The caller frees the array. */
bool *spu_routine_find_kernel(const SpuRoutine *self);

void spu_routine_print(const SpuRoutine *self, GString *out);

/* Calls @visit on every SpuRef outside the nodes that is not SPU_NONE. */
void spu_routine_each_root(SpuRoutine *self, void (*visit)(SpuRef *ref, gpointer data), gpointer data);

static inline SpuNode *spu_routine_at(const SpuRoutine *self, SpuRef ref)
{
    return &g_array_index(self->nodes, SpuNode, ref);
}

static inline SpuRef spu_routine_size(const SpuRoutine *self)
{
    return (SpuRef)self->nodes->len;
}

static inline guint32 spu_node_flags(const SpuNode *self)
{
    return self->kind == SPU_NODE_OPERATION ? spu_ops[self->op].flags : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRoutine, spu_routine_free)
