#include "timing/steady.h"

#define WARM_UP_PASSES 20
#define LAST_PASS 80
#define CHECKPOINT 40 /* steps into a pass, by when the engine has mostly forgotten the pass before */

static void begin(const SpuCpu *cpu, const SpuPass *pass, SpuEngine *engine)
{
    spu_engine_init_run(engine, cpu, pass->steps[0].address);
    spu_engine_set_hint(engine, pass->hint_branch, pass->hint_target);
}

static guint32 address_after(const SpuPass *pass, guint index)
{
    return pass->steps[index + 1 < pass->n_steps ? index + 1 : 0].address;
}

static void issue_steps(SpuEngine *engine, const SpuPass *pass, guint first, guint end, gint64 *counts,
                        SpuIssue *issues)
{
    for (guint i = first; i < end; i++) {
        SpuIssue unwanted, *issue = issues ? &issues[i] : &unwanted;
        spu_engine_step_into(engine, &pass->steps[i], address_after(pass, i), 0, issue);
        spu_issue_count(issue, counts);
    }
}

/* The steps of a long pass from its checkpoint on, as they last went. */
typedef struct {
    SpuEngineKey before;
    gint64 cycle;
    gint64 counts[SPU_N_CYCLE_KINDS];
} Tail;

/* Returns whether the engine reached the checkpoint as it did the time before. The rest of the pass is then a copy,
 * and the engine is left there. */
static bool issue_pass(SpuEngine *engine, const SpuPass *pass, bool is_first, Tail *tail, gint64 *counts,
                       SpuIssue *issues)
{
    if (pass->n_steps < 2 * CHECKPOINT) {
        issue_steps(engine, pass, 0, pass->n_steps, counts, issues);
        return false;
    }
    SpuEngineKey key;
    issue_steps(engine, pass, 0, CHECKPOINT, counts, issues);
    spu_engine_save(engine, &key);
    bool repeats = !is_first && memcmp(&key, &tail->before, sizeof key) == 0;
    if (repeats) {
        for (guint i = CHECKPOINT; issues && i < pass->n_steps; i++)
            issues[i].cycle += engine->cycle - tail->cycle;
    } else {
        *tail = (Tail){.before = key, .cycle = engine->cycle};
        issue_steps(engine, pass, CHECKPOINT, pass->n_steps, tail->counts, issues);
    }
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        counts[kind] += tail->counts[kind];
    return repeats;
}

/* Steps until the state after a pass is one seen before, or until @most passes are done. Returns how many were, and
 * sets @period to the length of the repetition, or 0; if that is 1, @engine is of no further use. @counts, which
 * starts at zero, gets each pass's own cycles, and @issues, unless it is NULL, those of the last pass. */
static guint settle(SpuEngine *engine, const SpuPass *pass, guint most, gint64 counts[][SPU_N_CYCLE_KINDS],
                    SpuIssue *issues, guint *period)
{
    SpuEngineKey keys[LAST_PASS];
    Tail tail;
    guint done = 0;
    for (*period = 0; done < most && !*period; done++) {
        if (issue_pass(engine, pass, done == 0, &tail, counts[done], issues)) {
            *period = 1;
            continue;
        }
        spu_engine_save(engine, &keys[done]);
        for (guint back = 1; back <= done && !*period; back++)
            if (memcmp(&keys[done], &keys[done - back], sizeof *keys) == 0)
                *period = back;
    }
    return done;
}

/* How many of the passes before the @end-th are like the @nth, which is one of a repetition of @period. */
static guint count_repeats(guint nth, guint period, guint end)
{
    return end > nth ? (end - nth + period - 1) / period : 0;
}

/* Of the passes that count. The first @done are in @counts, and any others repeat the last @period of those. */
static SpuSteady average(gint64 counts[][SPU_N_CYCLE_KINDS], guint done, guint period)
{
    gint64 sums[SPU_N_CYCLE_KINDS] = {0}, total = 0;
    for (guint i = 0; i < done; i++) {
        guint weight = i + period < done
                           ? i >= WARM_UP_PASSES
                           : count_repeats(i, period, LAST_PASS) - count_repeats(i, period, WARM_UP_PASSES);
        for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
            sums[kind] += weight * counts[i][kind];
    }
    SpuSteady steady;
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++) {
        steady.breakdown[kind] = (double)sums[kind] / (LAST_PASS - WARM_UP_PASSES);
        total += sums[kind];
    }
    steady.cycles = (double)total / (LAST_PASS - WARM_UP_PASSES);
    return steady;
}

SpuSteady spu_steady_measure(const SpuCpu *cpu, const SpuPass *pass)
{
    SpuEngine engine;
    gint64 counts[LAST_PASS][SPU_N_CYCLE_KINDS] = {{0}};
    guint period;
    begin(cpu, pass, &engine);
    guint done = settle(&engine, pass, LAST_PASS, counts, NULL, &period);
    return average(counts, done, period);
}

/* From the last issue of the pass before that of @issues to its own. */
static gint64 cycles_of_pass(const SpuPass *pass, const SpuIssue *issues)
{
    return issues[pass->n_steps - 1].cycle - (issues[0].cycle - issues[0].empty - !issues[0].joined);
}

/* Where every pass is like that of @issues, which takes no stepping. */
static void record_repeats(SpuTimeline *timeline, const SpuPass *pass, const SpuIssue *issues)
{
    gint64 cycles = cycles_of_pass(pass, issues);
    for (guint i = 0; i < pass->n_steps; i++) {
        SpuEvent *event = spu_timeline_record(timeline, &pass->steps[i], &issues[i]);
        event->iteration = -1;
        event->issue.cycle -= cycles + issues[0].cycle;
    }
    spu_timeline_repeat(timeline, 2, cycles);
}

static void record_next_passes(SpuTimeline *timeline, const SpuPass *pass, SpuEngine *engine)
{
    for (int iteration = -1; iteration <= 1; iteration++) {
        for (guint i = 0; i < pass->n_steps; i++)
            spu_timeline_step(timeline, engine, &pass->steps[i], address_after(pass, i))->iteration = (gint8)iteration;
    }
    gint64 zero = timeline->events[pass->n_steps].issue.cycle;
    for (guint i = 0; i < timeline->n_events; i++)
        timeline->events[i].issue.cycle -= zero;
}

SpuTimeline *spu_steady_record(const SpuCpu *cpu, const SpuPass *pass, SpuSteady *steady)
{
    SpuEngine engine;
    gint64 counts[WARM_UP_PASSES][SPU_N_CYCLE_KINDS] = {{0}};
    g_autofree SpuIssue *issues = g_new0(SpuIssue, pass->n_steps);
    guint period;
    begin(cpu, pass, &engine);
    guint done = settle(&engine, pass, WARM_UP_PASSES, counts, issues, &period);
    if (steady)
        *steady = period ? average(counts, done, period) : spu_steady_measure(cpu, pass);

    SpuTimeline *timeline = spu_timeline_new(cpu, 3 * pass->n_steps);
    if (period == 1)
        record_repeats(timeline, pass, issues);
    else
        record_next_passes(timeline, pass, &engine);
    /* The first ghost repeats what came before it, so its stalls have the same culprits as the iteration after. */
    for (guint i = 0; i < pass->n_steps; i++)
        if (spu_issue_stall(&timeline->events[i].issue) && timeline->events[i].blame < 0)
            timeline->events[i].blame_origin = timeline->events[i + pass->n_steps].blame_origin;
    return timeline;
}
