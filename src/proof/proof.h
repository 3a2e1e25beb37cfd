/* Whether two Programs compute the same, on every path and for every trip count. docs/proof.md has the method, and
 * what "the same" means. */
#pragma once
#include "analysis/analysis.h"
#include "analysis/promises.h"
#include "base/job.h"
#include "isa/registers.h"
#include "semantics/evaluate.h"

#define SPU_DEFAULT_PROOF_SECONDS 30.0

/* A hint, which is checked like all else: whenever the new code is at @after, the old code is at @before. Labels of
 * one name need none. The new code may be ahead by work that follows from the old code's state, as a pipelined kernel
 * is; the way to it then starts at an anchor of its own, with the same @before. */
typedef struct {
    guint32 before, after;
    /* The code from here on is proved once for each value of the low four bits of these registers of the new code.
     * That is for a count that a mask is made from: the alignments of pointers are tried without being asked. */
    SpuRegisters split;
    guint trips; /* of the old loop, in one pass of a new loop that starts here; 0 has them guessed */
} SpuAnchor;

typedef struct {
    SpuPromises promises; /* those that the old code's comments make are added */
    /* Compare only this function, with what it calls. NULL compares the whole programs. */
    const char *entry;
    bool only_common; /* without an entry: compare the functions that both define, and nothing else */
    const SpuAnchor *anchors;
    guint n_anchors;
    double seconds;            /* 0 for the default */
    bool wants_counterexample; /* without one, what is not equal is undecided */
} SpuClaim;

typedef enum { SPU_VERDICT_UNDECIDED, SPU_VERDICT_EQUAL, SPU_VERDICT_DIFFERENT } SpuVerdict;

/* A register's number or a quadword's address, and what it holds at the start. */
typedef struct {
    guint32 place;
    SpuWords value;
} SpuGiven;

typedef struct {
    SpuVerdict verdict;
    SpuPhrase *reason; /* unless they are equal: what could not be shown, and at which lines */

    /* Of a counterexample, on which the simulator has told the two apart. */
    char *entry;
    char *differs;                    /* "$3", "memory at 0x2000", "FPSCR" or "channels" */
    char *value_before, *value_after; /* of that, as text */
    GArray *registers, *memory;       /* SpuGiven; the rest is as a run leaves it */
} SpuProof;

/* NULL, with an error, if it is cancelled ("cancelled"), a program lacks the entry, or nothing satisfies the promises
 * ("false-promise"). @job may be NULL. Safe on any thread. */
SpuProof *spu_proof_new(const SpuAnalysis *before, const SpuAnalysis *after, const SpuClaim *claim, const SpuJob *job,
                        SpuMessages *messages);
void spu_proof_free(SpuProof *self);

/* As in JSON: "equal". */
const char *spu_verdict_key(SpuVerdict verdict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuProof, spu_proof_free)
