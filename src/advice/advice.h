/* What to do about lost cycles. Good code gets no advice. */
#pragma once
#include "base/phrase.h"
#include "rewrite/change.h"

typedef enum {
    SPU_ADVICE_UNHINTED_BRANCH,
    SPU_ADVICE_LATE_HINT,
    SPU_ADVICE_PIPE_IMBALANCE,
    SPU_ADVICE_LOST_DUAL_ISSUE,
    SPU_ADVICE_LATENCY_BOUND,
    SPU_ADVICE_SCALAR_LOAD,
    SPU_ADVICE_SCALAR_STORE,
    SPU_ADVICE_BRANCH_TO_SELECT,
    SPU_ADVICE_FETCH_STARVATION,
    SPU_ADVICE_DOUBLE_PRECISION,
    SPU_ADVICE_MISALIGNED_OFFSET,
    SPU_ADVICE_LITTLE_OVERLAP,
    SPU_ADVICE_STACK_TRAFFIC,
    SPU_ADVICE_INNER_MISS,
    SPU_N_ADVICE_KINDS,
} SpuAdviceKind;

/* Valid while the Revision that it is about lives. */
typedef struct {
    SpuAdviceKind kind;
    const SpuLoop *loop; /* NULL outside loops */
    guint32 address;     /* the instruction that it is chiefly about */
    guint line;          /* and its line */
    guint c_line;        /* in a C file, the line to change, and the phrases are then about the C; else 0 */
    GArray *addresses;   /* guint32: every instruction that it is about, in order */
    double cycles;       /* at stake in an iteration: an estimate to rank by, and 0 for what is no matter of speed */
    SpuPhrase *reason;   /* whole sentences, which name the lines */
    SpuPhrase *remedy;
} SpuAdvice;

/* As in JSON: "unhinted-branch". */
const char *spu_advice_kind_key(SpuAdviceKind kind);
/* Translated, for a heading: "Branch without a hint". */
const char *spu_advice_kind_title(SpuAdviceKind kind);

/* The advice (SpuAdvice *, owned by the array), most cycles first; that of innermost loops, which run most often, comes
 * before the rest. A loop gets only its own; any other selection gets that of the loops and instructions within it,
 * and NULL means the whole file. It never assembles. */
GPtrArray *spu_advice_list(SpuRevision *revision, const SpuSelection *selection);
/* The reason, then the remedy. The caller frees it. */
SpuPhrase *spu_advice_message(const SpuAdvice *self);

/* A remedy that one click applies. It never changes what the program computes. */
typedef struct {
    SpuPhrase *label;  /* for a button: "Add a hint" */
    SpuChange *change; /* for spu_document_apply() */
    double gain;       /* spu_change_gain() of the advice's loop; always above 0 */
} SpuRemedy;

/* The mechanical remedy that gains most, proved; or NULL if none gains. @job may be NULL. It assembles the file a few
 * times, so ask only for the advice on show. Safe on any thread. */
SpuRemedy *spu_advice_find_remedy(SpuRevision *revision, const SpuAdvice *advice, const SpuJob *job);
void spu_remedy_free(SpuRemedy *self);

/* For when no place that a drag offers gains: says so, and names what would or points to the advice.
 * The caller frees it. */
SpuPhrase *spu_advice_beyond_moves(SpuRevision *revision, const SpuSelection *selection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRemedy, spu_remedy_free)
