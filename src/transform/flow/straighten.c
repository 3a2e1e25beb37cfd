#include "transform/flow/straighten.h"

#include "analysis/hints.h"
#include "analysis/pinned.h"
#include "transform/flow/flow.h"
#include "transform/flow/routes.h"
#include "transform/flow/shortcut.h"

#define LEAST_GAIN 1.0      /* cycles a call */
#define LOOP_NOISE 0.004    /* what a loop may lose just by moving, since a miss costs more at some addresses */
#define CYCLES_PER_BYTE 0.2 /* that new code must save besides */
#define LEAST_MISS 1.5
/* What a route may lose, where no run says that it is rare. */
#define SLACK_CYCLES 5
#define SLACK_SHARE 0.004
/* Each trial arranges the whole function, so a long one has fewer, for its costliest branches. */
#define TRIAL_WORDS 100000
#define MIN_TRIALS 16

typedef void (*ShortcutFinder)(const SpuSurvey *survey, guint32 branch, GArray *shortcuts);

typedef struct {
    SpuStraightening *result;
    SpuRevision *revision;
    const SpuSurvey *survey;
    const SpuJob *job;
    SpuRoutes routes;
    SpuRouteTimes original, best;
    bool is_measured;
    guint32 most_growth;
    guint n_words, trials_left;
    bool *is_claimed; /* by word of the function */
    double *misses;   /* likewise */
} Straightener;

static guint word_of(const Straightener *self, guint32 address)
{
    return (address - self->survey->function->first) / 4;
}

static void claim_lifted_loops(Straightener *self)
{
    const SpuSurvey *survey = self->survey;
    const SpuFlow *flow = survey->analysis->flow;
    for (const SpuLoop *loop = flow->loops; loop < flow->loops + flow->n_loops; loop++) {
        if (loop->first < survey->function->first || loop->furthest > survey->function->last ||
            self->is_claimed[word_of(self, loop->first)])
            continue;
        g_autoptr(SpuRoutine) routine =
            loop->is_one_block ? NULL
                               : spu_lift_branchy(survey->analysis, &survey->promises, survey->likelihoods, loop);
        bool is_lifted = routine || (loop->is_one_block && spu_flow_block_at(flow, loop->first)->last == loop->last);
        for (guint32 at = loop->first; is_lifted && at <= loop->furthest; at += 4)
            self->is_claimed[word_of(self, at)] = true;
    }
}

static bool can_claim(const Straightener *self, const SpuShortcut *shortcut)
{
    for (const SpuWordRun *run = shortcut->claims; run < shortcut->claims + shortcut->n_claims; run++) {
        for (const SpuWordRun *other = shortcut->claims; other < run; other++)
            if (other->first <= run->last && run->first <= other->last)
                return false;
        for (guint32 at = run->first; at <= run->last; at += 4)
            if (word_of(self, at) >= self->n_words || self->is_claimed[word_of(self, at)])
                return false;
        g_autoptr(SpuPhrase) obstacle = spu_rewrite_obstacle(self->revision, run->first, run->last);
        if (obstacle)
            return false;
    }
    for (guint32 at = shortcut->code.first; shortcut->code.last && at <= shortcut->code.last; at += 4)
        if (spu_is_pinned(self->survey->analysis, at))
            return false;
    return true;
}

static bool loses_on_a_route(const Straightener *self, const SpuRouteTimes *times)
{
    for (guint i = 0; !self->is_measured && i < self->routes.count; i++) {
        double before = (double)self->original.cycles[i];
        if ((double)times->cycles[i] > before + MAX(SLACK_CYCLES, SLACK_SHARE * before))
            return true;
    }
    return false;
}

/* With the shortcuts that have been chosen, and @more unless that is NULL. */
static bool time_with(Straightener *self, const SpuShortcut *more, SpuRouteTimes *times, gint32 *growth)
{
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(self->revision);
    spu_straightening_apply(self->result, rewrite);
    if (more)
        more->apply(more, self->survey, rewrite);
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new(rewrite);
    if (!arrangement)
        return false;
    *growth = spu_arrangement_growth(arrangement);
    return *growth <= (gint64)self->most_growth &&
           spu_routes_time(&self->routes, arrangement, times, more ? NULL : self->misses);
}

static void choose_among(Straightener *self, const GArray *shortcuts)
{
    const SpuShortcut *chosen = NULL;
    double to_beat = self->best.score + CYCLES_PER_BYTE * self->result->growth - LEAST_GAIN -
                     LOOP_NOISE * (self->best.score - self->best.mean);
    for (guint i = 0; i < shortcuts->len && self->trials_left; i++) {
        const SpuShortcut *shortcut = &g_array_index(shortcuts, SpuShortcut, i);
        SpuRouteTimes times;
        gint32 growth;
        if (!can_claim(self, shortcut))
            continue;
        self->trials_left--;
        if (time_with(self, shortcut, &times, &growth) && times.score + CYCLES_PER_BYTE * growth < to_beat &&
            !loses_on_a_route(self, &times)) {
            chosen = shortcut;
            to_beat = times.score + CYCLES_PER_BYTE * growth;
        }
    }
    if (!chosen)
        return;
    g_array_append_vals(self->result->shortcuts, chosen, 1);
    for (const SpuWordRun *run = chosen->claims; run < chosen->claims + chosen->n_claims; run++)
        for (guint32 at = run->first; at <= run->last; at += 4)
            self->is_claimed[word_of(self, at)] = true;
    time_with(self, NULL, &self->best, &self->result->growth);
}

/* Goes through the branches that miss, the costliest first. */
static void try_finder(Straightener *self, ShortcutFinder find, guint n_trials)
{
    g_autofree bool *is_tried = g_memdup2(self->is_claimed, self->n_words * sizeof *is_tried);
    g_autoptr(GArray) shortcuts = g_array_new(FALSE, FALSE, sizeof(SpuShortcut));
    self->trials_left = n_trials;
    for (guint n_branches = 0; n_branches < 4 * n_trials && self->trials_left; n_branches++) {
        guint worst = 0;
        for (guint word = 0; word < self->n_words; word++)
            worst = is_tried[worst] || (!is_tried[word] && self->misses[word] > self->misses[worst]) ? word : worst;
        guint32 branch = self->survey->function->first + 4 * worst;
        if (is_tried[worst] || self->misses[worst] < LEAST_MISS || spu_job_is_cancelled(self->job))
            return;
        is_tried[worst] = true;
        if (!(spu_program_insn(self->survey->program, branch)->flags & SPU_IS_BRANCH))
            continue;
        g_array_set_size(shortcuts, 0);
        find(self->survey, branch, shortcuts);
        choose_among(self, shortcuts);
    }
}

static bool may_call(const SpuSurvey *survey, const SpuLoop *loop)
{
    const SpuFlow *flow = survey->analysis->flow;
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(flow, loop, block));) {
        guint32 flags = spu_program_insn(survey->program, block->last)->flags;
        if (flags & SPU_IS_CALL &&
            (flags & SPU_IS_INDIRECT || spu_callee(survey->program, block->last) == survey->function->first))
            return true;
    }
    return false;
}

/* There is one hint at a time. A function that gives none leaves in force the one ahead of a loop that calls it. */
static bool spares_callers_hint(const SpuSurvey *survey)
{
    const SpuFlow *flow = survey->analysis->flow;
    for (guint32 at = survey->function->first; at <= survey->function->last; at += 4)
        if (spu_program_insn(survey->program, at)->flags & (SPU_IS_HINT | SPU_IS_CALL))
            return false;
    for (const SpuLoop *loop = flow->loops; loop < flow->loops + flow->n_loops; loop++)
        if (may_call(survey, loop) && spu_find_entry_hint(survey->analysis, loop, loop->last) != SPU_NO_ADDRESS)
            return true;
    return false;
}

static SpuPhrase *describe(SpuShortcutKind kind, guint count)
{
    switch (kind) {
    case SPU_SHORTCUT_SELECT:
        return spu_phrase_new_plural(count, "Turned %u branch into selects.", "Turned %u branches into selects.",
                                     count);
    case SPU_SHORTCUT_INLINE:
        return spu_phrase_new_plural(count, "Inlined %u call.", "Inlined %u calls.", count);
    case SPU_SHORTCUT_LAYOUT:
        return spu_phrase_new_plural(count, "Laid out the likely way of %u branch.",
                                     "Laid out the likely ways of %u branches.", count);
    default:
        return spu_phrase_new_plural(count, "Changed the hints of %u branch.", "Changed the hints of %u branches.",
                                     count);
    }
}

static void list_tricks(SpuStraightening *self)
{
    guint counts[SPU_N_SHORTCUT_KINDS] = {0};
    for (guint i = 0; i < self->shortcuts->len; i++)
        counts[g_array_index(self->shortcuts, SpuShortcut, i).kind]++;
    for (SpuShortcutKind kind = 0; kind < SPU_N_SHORTCUT_KINDS; kind++)
        if (counts[kind])
            g_ptr_array_add(self->tricks, describe(kind, counts[kind]));
}

static bool sample_routes(Straightener *self)
{
    const SpuSurvey *survey = self->survey;
    g_autoptr(SpuRewrite) nothing = spu_rewrite_new(self->revision);
    g_autoptr(SpuArrangement) unchanged = spu_arrangement_new(nothing);
    if (!unchanged)
        return false;
    spu_routes_init(&self->routes, survey->analysis, survey->function, survey->likelihoods, unchanged);
    return spu_routes_time(&self->routes, unchanged, &self->original, self->misses);
}

static void straighten(Straightener *self)
{
    static const ShortcutFinder finders[] = {spu_find_selects, spu_find_inlining, spu_find_layouts};
    if (!sample_routes(self))
        return;
    guint n_trials = MAX(MIN_TRIALS, TRIAL_WORDS / self->n_words);
    self->best = self->original;
    claim_lifted_loops(self);
    for (guint i = 0; i < G_N_ELEMENTS(finders); i++)
        try_finder(self, finders[i], n_trials);
    if (!spares_callers_hint(self->survey))
        try_finder(self, spu_find_hints, n_trials);
    self->result->before = self->original.mean;
    self->result->after = self->best.mean;
    list_tricks(self->result);
}

SpuStraightening *spu_straightening_new(SpuRevision *revision, const SpuFunction *function, const SpuPromises *given,
                                        const SpuLikelihoods *likelihoods, guint32 most_growth, const SpuJob *job)
{
    g_autoptr(SpuStraightening) result = g_new0(SpuStraightening, 1);
    result->tricks = g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free);
    result->shortcuts = g_array_new(FALSE, FALSE, sizeof(SpuShortcut));
    result->survey = g_new(SpuSurvey, 1);
    *result->survey = (SpuSurvey){revision->analysis, revision->program, function,
                                  spu_promises_at(revision->analysis, function->first, given), likelihoods};

    guint n_words = (function->last - function->first) / 4 + 1;
    g_autofree bool *is_claimed = g_new0(bool, n_words);
    g_autofree double *misses = g_new0(double, n_words);
    Straightener self = {.result = result,
                         .revision = revision,
                         .survey = result->survey,
                         .job = job,
                         .is_measured = spu_likelihoods_cycles(likelihoods, function->first, function->last) > 0,
                         .most_growth = most_growth,
                         .n_words = n_words,
                         .is_claimed = is_claimed,
                         .misses = misses};
    straighten(&self);
    spu_routes_clear(&self.routes);
    result->survey->likelihoods = NULL;
    return result->shortcuts->len && !spu_job_is_cancelled(job) ? g_steal_pointer(&result) : NULL;
}

void spu_straightening_free(SpuStraightening *self)
{
    if (!self)
        return;
    g_ptr_array_unref(self->tricks);
    g_array_unref(self->shortcuts);
    g_free(self->survey);
    g_free(self);
}

void spu_straightening_apply(const SpuStraightening *self, SpuRewrite *rewrite)
{
    for (guint i = 0; i < self->shortcuts->len; i++) {
        const SpuShortcut *shortcut = &g_array_index(self->shortcuts, SpuShortcut, i);
        shortcut->apply(shortcut, self->survey, rewrite);
    }
}
