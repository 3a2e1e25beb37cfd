/* How often each branch of a Program goes each way: as a run has counted it, or else by a guess. Immutable and
 * reference-counted. Wherever one is asked for, NULL is a run of nothing. */
#pragma once
#include "rewrite/change.h"
#include "sim/profile.h"

typedef struct SpuLikelihoods SpuLikelihoods;

/* The run may have linked other files with @program's own. A line counts if it still has the text that it ran with.
 * NULL if none does. */
SpuLikelihoods *spu_likelihoods_of_profile(const SpuProfile *profile, const SpuProgram *program);
/* The same from the JSON report of a run. Fails with the kind "unreadable" or "bad-profile". */
SpuLikelihoods *spu_likelihoods_read(const char *path, const SpuProgram *program, SpuMessages *messages);
/* For the Program after @change. Of the lines that it has written, nothing is known. */
SpuLikelihoods *spu_likelihoods_follow(const SpuLikelihoods *self, const SpuChange *change);
SpuLikelihoods *spu_likelihoods_ref(SpuLikelihoods *self);
void spu_likelihoods_unref(SpuLikelihoods *self);

/* What the run spent on the words from @first to @last. */
guint64 spu_likelihoods_cycles(const SpuLikelihoods *self, guint32 first, guint32 last);
/* The mean cycles that a trip from @head took in the blocks of @loop, without its calls; 0 if the run made none. */
double spu_likelihoods_trip_cycles(const SpuLikelihoods *self, const SpuFlow *flow, const SpuLoop *loop, guint32 head);
/* Whether the run has executed the conditional branch at @address. If so, sets the share of times that it was taken. */
bool spu_likelihoods_measured(const SpuLikelihoods *self, guint32 address, double *taken);
/* That share, or a guess: lines named as taken are, loops go on, and other branches go either way. */
double spu_likelihoods_taken(const SpuLikelihoods *self, const SpuAnalysis *analysis, guint32 address);
/* Whether just one way of the conditional branch at @address stays in its innermost loop. If so, sets which. */
bool spu_branch_can_leave_loop(const SpuAnalysis *analysis, guint32 address, bool *stays_if_taken);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuLikelihoods, spu_likelihoods_unref)
