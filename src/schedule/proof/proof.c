/* Chooses the trials, and words what they find. */
#include "schedule/proof.h"

#include "analysis/dependence.h"
#include "schedule/counter.h"
#include "schedule/proof/trial.h"

#define SEED 2008
#define LEAST_TRIALS 12
#define MOST_TRIPS 160

typedef struct {
    SpuTrial trial;
    const SpuCounter *counter; /* or NULL */
    SpuBench *bench;
    const SpuJob *job;
    SpuPosition position;
    SpuMessages *messages;
    guint n_compared; /* trials of this entry that both checks have passed */
} Proof;

/* Counting starts from a number at which compares are easily got wrong, or from a random one. */
static void draw_samples(Proof *self)
{
    static const guint32 edges[] = {0, G_MAXINT32, (guint32)G_MININT32, G_MAXUINT32};
    const SpuCounter *counter = self->counter;
    SpuTrial *trial = &self->trial;
    guint32 choice = g_rand_int_range(trial->random, 0, 3 * G_N_ELEMENTS(edges));
    guint32 span = counter->offset + (trial->trips - 1) * counter->step;
    if (!counter->needs_match)
        span -= (g_rand_int_range(trial->random, 0, ABS(counter->step)) + counter->passes_limit) *
                (counter->step < 0 ? -1 : 1);
    guint32 start = choice < G_N_ELEMENTS(edges) ? edges[choice] : g_rand_int(trial->random);
    bool has_register = counter->limit_reg != SPU_NO_REGISTER;
    if (!has_register || choice / G_N_ELEMENTS(edges) == 1)
        start = (has_register ? edges[choice % G_N_ELEMENTS(edges)] : (guint32)counter->limit) - span;
    trial->samples[0] = (SpuSample){counter->reg, start};
    trial->samples[1] = (SpuSample){counter->limit_reg, start + span};
    trial->n_samples = 1 + has_register;
}

static bool fail(const Proof *self, SpuTrialVerdict verdict, bool in_simulator)
{
    SpuPhrase *text = spu_phrase_new(N_("the rewritten code has failed its proof, so nothing was changed."));
    SpuPhrase *cause = NULL;
    if (verdict == SPU_TRIAL_UNDECIDED)
        cause = spu_phrase_new(N_("No way through the two versions could be compared."));
    else if (verdict == SPU_TRIAL_REGISTER)
        cause = spu_phrase_new(N_("The two versions leave different values in $%u."), self->trial.differing);
    else if (verdict == SPU_TRIAL_EFFECTS)
        cause = spu_phrase_new(N_("The two versions differ in what they store, send or signal."));
    else
        cause = spu_phrase_new(N_("The two versions branch differently."));
    if (in_simulator)
        cause = spu_phrase_append(cause, spu_phrase_new(N_("The simulator found this.")));
    spu_messages_add(self->messages, SPU_SEVERITY_ERROR, "proof-failed", &self->position,
                     spu_phrase_append(text, cause));
    return false;
}

static bool run_trial(Proof *self)
{
    SpuTrial *trial = &self->trial;
    SpuTrialVerdict verdict = spu_trial_trace(trial);
    /* An unrolled loop tests its counter in a way of its own, which only samples can follow. */
    if (verdict == SPU_TRIAL_UNDECIDED || (verdict == SPU_TRIAL_OTHER_TEST && self->counter && !trial->n_samples))
        return true;
    if (verdict != SPU_TRIAL_SAME)
        return fail(self, verdict, false);
    for (guint crowded = 0; crowded <= 1; crowded++) {
        verdict = spu_trial_replay(trial, self->bench, crowded);
        self->n_compared += verdict == SPU_TRIAL_SAME;
        if (verdict > SPU_TRIAL_UNDECIDED)
            return fail(self, verdict, true);
    }
    return true;
}

/* Enough for every copy of the loop's body to be the last, on the first time round and on the second. */
static guint most_trips(const SpuRegion *region)
{
    guint copies = spu_region_size(region, SPU_SIDE_AFTER) / MAX(spu_region_size(region, SPU_SIDE_BEFORE), 1) + 1;
    return MIN(2 * copies + 2, MOST_TRIPS);
}

static bool prove_entry(Proof *self)
{
    guint most = most_trips(self->trial.region);
    self->n_compared = 0;
    for (guint n = 0; n < MAX(most, LEAST_TRIALS); n++) {
        if (spu_job_is_cancelled(self->job))
            return spu_error(self->messages, "cancelled", NULL, N_("cancelled; nothing was changed"));
        self->trial.trips = 1 + n % most;
        self->trial.n_samples = 0;
        if (!run_trial(self))
            return false;
        if (!self->counter)
            continue;
        draw_samples(self);
        if (!run_trial(self))
            return false;
    }
    return self->n_compared > 0 || fail(self, SPU_TRIAL_UNDECIDED, false);
}

static bool prove_region(Proof *self, const SpuChange *change, const SpuSelection *covered, SpuMessages *messages)
{
    g_autoptr(SpuRegion) region = spu_region_new(change, covered);
    self->messages = messages;
    if (!region)
        return fail(self, SPU_TRIAL_PATH, false);
    if (region->entries->len == 0 && spu_region_size(region, SPU_SIDE_BEFORE) > 0)
        return fail(self, SPU_TRIAL_UNDECIDED, false);
    self->trial.region = region;
    for (guint i = 0; i < region->entries->len; i++) {
        self->trial.entry = g_array_index(region->entries, SpuEntry, i);
        if (!prove_entry(self))
            return false;
    }
    return true;
}

bool spu_prove(const SpuChange *change, const SpuSelection *selection, bool no_alias, const SpuJob *job,
               SpuMessages *messages)
{
    const SpuAnalysis *analysis = change->before->analysis;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(SpuBench) bench = spu_bench_new(analysis->program, random);
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(SpuExecuted));
    g_autoptr(GArray) after = g_array_new(FALSE, FALSE, sizeof(SpuExecuted));
    SpuPromise promise = {.first = selection->first, .last = selection->last};
    SpuCounter counter;
    bool is_counted = selection->loop && selection->loop->is_one_block &&
                      spu_counter_find(analysis, selection->first, selection->last, &counter);
    if (no_alias)
        spu_origins_trace(&promise.origins, analysis, promise.first, promise.last);
    Proof self = {.trial = {.promise = no_alias ? &promise : NULL,
                            .keeps_flags = spu_reads_float_flags(analysis->program),
                            .random = random,
                            .executed = {before, after}},
                  .counter = is_counted ? &counter : NULL,
                  .bench = bench,
                  .job = job,
                  .position = spu_program_position(analysis->program, selection->first)};
    /* Either proof is enough. The narrow one also serves a loop that never ends; the wide one, code that has crossed
     * the back edge. */
    bool holds = prove_region(&self, change, NULL, NULL) || prove_region(&self, change, selection, messages);
    g_free(promise.origins.of_access);
    return holds;
}
