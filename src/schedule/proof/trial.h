/* One way through a Region, taken by both versions: first symbolically, then in the simulator. */
#pragma once
#include "analysis/origins.h"
#include "isa/registers.h"
#include "schedule/proof/region.h"

typedef enum {
    SPU_TRIAL_SAME,
    SPU_TRIAL_UNDECIDED,  /* this trial could not compare them */
    SPU_TRIAL_OTHER_TEST, /* the version after branches on a value that the version before does not */
    SPU_TRIAL_PATH,       /* the rest are what differs */
    SPU_TRIAL_EFFECTS,
    SPU_TRIAL_REGISTER,
} SpuTrialVerdict;

/* The preferred word that a register starts with, which decides the branches that follow from it. */
typedef struct {
    guint reg;
    guint32 word;
} SpuSample;

/* An instruction as it was executed. */
typedef struct {
    SpuInsn insn; /* from spu_region_insn() */
    guint32 address;
    bool is_taken;
    bool is_sampled; /* the samples decided this branch, so the simulator must agree */
    bool leaves;     /* a call, stop or indirect branch, after which the code is not followed */
} SpuExecuted;

/* The promise of --no-alias, for the accesses of the version before that lie from @first to @last. */
typedef struct {
    guint32 first, last;
    SpuOriginTrace origins;
} SpuPromise;

typedef struct {
    const SpuRegion *region;
    const SpuPromise *promise; /* or NULL */
    bool keeps_flags;          /* the floating-point flags are a result */
    SpuEntry entry;
    guint trips; /* how often to go round, where samples leave the choice open */
    SpuSample samples[2];
    guint n_samples;
    GRand *random;

    GArray *executed[SPU_N_SIDES]; /* SpuExecuted; spu_trial_trace() fills in these two and @live */
    SpuRegisters live;
    guint differing; /* the register of SPU_TRIAL_REGISTER */
} SpuTrial;

typedef struct SpuBench SpuBench;

/* A machine whose local store is random. */
SpuBench *spu_bench_new(SpuProgram *program, GRand *random);
void spu_bench_free(SpuBench *self);

SpuTrialVerdict spu_trial_trace(SpuTrial *self);
/* After a trace that found no difference. With @crowded, pointers lie so close that buffers overlap. */
SpuTrialVerdict spu_trial_replay(SpuTrial *self, SpuBench *bench, bool crowded);

/* @a and @b are addresses of instructions, or SPU_NO_ADDRESS. */
static inline bool spu_promise_separates(const SpuPromise *self, guint32 a, guint32 b)
{
    return self && MIN(a, b) >= self->first && MAX(a, b) <= self->last &&
           spu_origins_are_different(&self->origins, a, b);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuBench, spu_bench_free)
