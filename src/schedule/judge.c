/* Times a plan beside the original, from the block ahead of the loop to the instruction after it, at every place where
 * the two may be linked. Short counts are stepped through the engine; a long one is one pass so stepped, and steady
 * passes for the rest. */
#include "schedule/plan.h"

#include <math.h>

#define MOST_LOSS 6          /* cycles that a short count may pay */
#define MISS_CYCLES 19       /* at the worst */
#define SHORT_TRIPS 4        /* are stepped, besides one for each stage */
#define LONGEST_WAY_IN 24    /* instructions ahead of the loop */
#define MOST_STEPS 100000    /* of a walk */
#define BYTES_PER_SCORE 5e4  /* a kilobyte must gain 2% */
#define LEAST_BLIND_GAIN 1.5 /* of a fast path that is entered without knowing that the loop will last */
#define LIKELY_ROWS 16
#define EPSILON 1e-6

typedef struct {
    const SpuLoopSite *site;
    const SpuArrangement *arrangement;
    guint32 entry;  /* where the loop is entered */
    guint32 fast;   /* the branch to here is taken, and loops before it are not; or SPU_NO_ADDRESS */
    guint32 finish; /* it ends here too, if not SPU_NO_ADDRESS */
    guint passes;   /* of each loop; with 0, it ends at the first branch from @finish on */
    bool is_nested; /* it ends at @finish only the second time */
    bool is_of_row; /* it starts at @entry itself */
} Walk;

static guint32 start_of(const Walk *self)
{
    const SpuLoopSite *site = self->site;
    if (site->way_in == SPU_NO_ADDRESS || spu_is_call(site->revision->program, site->way_in))
        return self->entry;
    guint32 first = spu_flow_block_at(site->revision->analysis->flow, site->way_in)->first;
    return spu_arrangement_place(self->arrangement, MAX(first, site->way_in - MIN(site->way_in, 4 * LONGEST_WAY_IN)));
}

static void preset_hint(const Walk *self, SpuEngine *engine, guint32 start, guint32 shift)
{
    SpuStep hint;
    guint32 at = spu_arrangement_place(self->arrangement, self->site->hint);
    if (self->site->hint != SPU_NO_ADDRESS &&
        (at < start || at > spu_arrangement_place(self->arrangement, self->site->head)) &&
        spu_arrangement_step(self->arrangement, at, &hint) && hint.hint_branch != SPU_NO_ADDRESS)
        spu_engine_set_hint(engine, hint.hint_branch + shift, hint.hint_target + shift);
}

/* Tests pass, and exits are not taken. */
static guint32 go_on(const Walk *self, const SpuStep *step, guint32 done, guint *passes)
{
    guint32 target = spu_arrangement_target(self->arrangement, step->address), next = step->address + 4;
    if (!(step->insn.flags & SPU_IS_BRANCH) || target == SPU_NO_ADDRESS || step->insn.flags & SPU_IS_CALL)
        return next;
    const SpuPiece *piece = spu_arrangement_piece(self->arrangement, step->address);
    if (target == self->fast || (target == done && piece && piece->wants_hint))
        return target;
    bool is_loop =
        target <= step->address &&
        (self->fast == SPU_NO_ADDRESS ? target >= self->entry : piece && piece->cycle != SPU_NONE && piece->wants_hint);
    if (!is_loop)
        return step->insn.flags & SPU_IS_CONDITIONAL ? next : target;
    *passes = (*passes + 1) % MAX(self->passes, 1);
    return *passes ? target : next;
}

static double walk(const Walk *self, guint32 shift)
{
    guint32 at = self->is_of_row ? self->entry : start_of(self),
            done = spu_arrangement_place(self->arrangement, self->site->done);
    SpuEngine engine;
    SpuStep step;
    spu_engine_init_run(&engine, self->site->revision->analysis->model.cpu, at + shift);
    preset_hint(self, &engine, at, shift);
    bool is_inside = false, is_finishing = false;
    for (guint count = 0, passes = 0, visits = 0;
         count < MOST_STEPS && spu_arrangement_step(self->arrangement, at, &step); count++) {
        visits += at == self->finish;
        is_finishing |= visits > self->is_nested;
        bool is_last =
            (is_inside && at == done) || (is_finishing && (self->passes > 0 || step.insn.flags & SPU_IS_BRANCH));
        is_inside |= at == self->entry || is_finishing || step.insn.flags & SPU_IS_BRANCH;
        at = is_last || (self->passes == 0 && step.insn.flags & SPU_IS_CONDITIONAL) ? at + 4
                                                                                    : go_on(self, &step, done, &passes);
        spu_step_shift(&step, shift);
        spu_engine_step(&engine, &step, at + shift, 0);
        if (is_last)
            break;
    }
    return (double)engine.cycle;
}

static Walk walk_of_original(const SpuLoopSite *site, guint passes, bool ends_at_head)
{
    return (Walk){
        site, site->original, site->head, SPU_NO_ADDRESS, ends_at_head ? site->head : SPU_NO_ADDRESS, .passes = passes};
}

/* A walk starts with one block of code fetched, wherever in that it starts, so single places cannot be compared. */
typedef struct {
    double least, mean;
} Spread;

static Spread walk_everywhere(const Walk *self)
{
    Spread spread = {INFINITY, 0};
    for (guint i = 0; i < self->site->n_shifts; i++) {
        double cycles = walk(self, spu_loop_site_shift(self->site, i));
        spread = (Spread){MIN(spread.least, cycles), spread.mean + cycles / self->site->n_shifts};
    }
    return spread;
}

static double loss_between(Spread old, Spread changed)
{
    return MAX(changed.least - old.least, floor(changed.mean - old.mean));
}

static double least_steady(const SpuLoopSite *site)
{
    double least = INFINITY;
    for (guint i = 0; i < site->n_shifts; i++)
        least = MIN(least, site->steady[i]);
    return least;
}

/* Where the original has branches, its path is not known: each trip is taken to cost what its steady path does. */
static Spread time_original(const SpuLoopSite *site, guint trips)
{
    Walk original = walk_of_original(site, site->is_straight ? trips : 1, !site->is_straight);
    Spread spread = walk_everywhere(&original);
    double more = site->is_straight ? 0 : trips * least_steady(site) - (site->misses ? MISS_CYCLES : 0);
    return (Spread){spread.least + more, spread.mean + more};
}

double spu_loop_score(const SpuLoopSite *site, double cycles, double overhead, gint32 growth)
{
    return (site->trips * cycles + overhead) * (1 + MAX(growth, 0) / BYTES_PER_SCORE);
}

/* False if it gains nowhere, or loses anywhere. */
static bool time_kernel(SpuLoopPlan *self, const SpuArrangement *arrangement, SpuLabelId kernel)
{
    const SpuLoopSite *site = self->site;
    self->cycles = 0;
    for (guint i = 0; i < site->n_shifts; i++) {
        double cycles = spu_arrangement_steady(arrangement, kernel, spu_loop_site_shift(site, i)).cycles /
                        self->legs[SPU_LEG_MAIN]->trips;
        if (cycles > site->steady[i] + EPSILON || (i == 0 && cycles > site->cycles - EPSILON))
            return false;
        self->cycles = MAX(self->cycles, cycles);
    }
    return true;
}

/* A hint makes a loop miss as it ends, in place of each time that it goes on. Only a count can spare one trip that. */
static double loss_allowed(const SpuLoopPlan *self, guint trips)
{
    return MOST_LOSS +
           (self->site->is_hinted_late && !self->could_choose && trips == 1 ? MISS_CYCLES + SPU_HINT_GATE_CYCLES : 0);
}

static bool judge_in_place(SpuLoopPlan *self, const SpuArrangement *arrangement, SpuPlanLabels labels)
{
    const SpuLoopSite *site = self->site;
    guint most = SHORT_TRIPS + (guint)self->legs[SPU_LEG_MAIN]->stages, least = 1;
    if (site->has_fixed_count)
        least = most = (guint)MIN(site->trips, most);
    Walk way_in = walk_of_original(site, 1, true);
    for (guint trips = least; trips <= most; trips++) {
        Walk changed = {site,           arrangement,    spu_arrangement_label(arrangement, labels.entry),
                        SPU_NO_ADDRESS, SPU_NO_ADDRESS, .passes = trips};
        Spread spread = walk_everywhere(&changed);
        double loss = loss_between(time_original(site, trips), spread);
        if (loss > (site->has_fixed_count ? (site->trips - trips) * (least_steady(site) - self->cycles)
                                          : loss_allowed(self, trips)))
            return false;
        if (trips == most)
            self->overhead = spread.mean - walk_everywhere(&way_in).mean - trips * self->cycles;
    }
    return true;
}

/* What a fast path costs for any count. */
typedef struct {
    const SpuLoopPlan *plan;
    double once;      /* with one pass of each kernel */
    guint least;      /* trips that that takes */
    double per_trip;  /* in the original, at best */
    double left_over; /* and after the fast path, at worst */
    double shared;    /* what a row is spared of @once, on average */
} Model;

static double time_left_over(const Model *self, guint trips)
{
    const SpuCode *main = self->plan->legs[SPU_LEG_MAIN], *rest = self->plan->legs[SPU_LEG_REST];
    double cycles = 0;
    if (rest && trips > main->reserved) {
        cycles = floor((double)(trips - main->reserved) / rest->trips) * rest->period;
        trips = (trips - main->reserved) % rest->trips + main->reserved;
    }
    trips = self->plan->legs[SPU_LEG_TRAIL] ? MIN(trips, 1) : trips;
    if (trips == 0)
        return cycles;
    return cycles + trips * self->left_over +
           MISS_CYCLES * ((main->reserved ? 0 : 2) +
                          (self->plan->rehint != SPU_REHINT_NOWHERE && !spu_loop_plan_leaves_one_trip(self->plan)));
}

static double time_fast(const Model *self, guint trips)
{
    const SpuCode *main = self->plan->legs[SPU_LEG_MAIN];
    if (trips < self->least)
        return self->once + time_left_over(self, trips);
    guint passes = (trips - self->least) / main->trips;
    return self->once + (double)passes * main->trips * self->plan->cycles +
           time_left_over(self, trips - self->least - passes * main->trips + main->reserved);
}

/* The fewest trips from which on the fast path is never slower; 0 if there is no such count within reason. */
static guint find_threshold(const Model *self)
{
    const SpuLoopSite *site = self->plan->site;
    const SpuCode *rest = self->plan->legs[SPU_LEG_REST];
    guint threshold = rest ? rest->trips + rest->reserved : self->least, width = self->plan->legs[SPU_LEG_MAIN]->trips;
    for (guint trips = threshold; trips < MAX(threshold, self->least) + width; trips++) {
        if (time_fast(self, trips) > trips * self->per_trip - (site->misses ? MISS_CYCLES : 0))
            threshold = trips + 1;
        if (threshold > site->trips)
            return 0;
    }
    return threshold;
}

static Model model_of(const SpuLoopPlan *self, const SpuArrangement *arrangement, SpuPlanLabels labels)
{
    const SpuLoopSite *site = self->site;
    const SpuCode *main = self->legs[SPU_LEG_MAIN];
    Model model = {self, .least = (main->drained + 1) * main->trips + main->reserved, .per_trip = least_steady(site)};
    Walk way_in = walk_of_original(site, 1, true);
    Walk fast = {site,
                 arrangement,
                 spu_arrangement_label(arrangement, labels.entry),
                 spu_arrangement_label(arrangement, labels.fast),
                 spu_arrangement_label(arrangement, main->is_nested ? labels.row : labels.original),
                 .passes = 1,
                 .is_nested = main->is_nested};
    for (guint i = 0; i < site->n_shifts; i++) {
        guint32 shift = spu_loop_site_shift(site, i);
        model.once = MAX(model.once, walk(&fast, shift) - walk(&way_in, shift));
        model.left_over = MAX(model.left_over, site->steady[i]);
    }
    if (!main->is_nested)
        return model;
    /* A nest of one row pays for leaving, and gains nothing by the way to the next. */
    Walk row = fast;
    row.entry = row.finish;
    row.is_of_row = true;
    model.once += 2 * MISS_CYCLES + spu_registers_count(main->borrowed);
    double next_row = walk_everywhere(&row).mean - spu_nest_cycles(&site->nest, site->revision->analysis);
    model.shared = (model.once - next_row) * (1 - 1.0 / LIKELY_ROWS);
    return model;
}

/* Passes the additions of constants that @ref ends, and sums them in @added. */
static const SpuNode *skip_additions(const SpuRoutine *routine, SpuRef ref, gint32 *added)
{
    const SpuNode *node = spu_routine_at(routine, ref);
    for (*added = 0;
         node->kind == SPU_NODE_OPERATION && (node->op == SPU_OP_AHI || node->op == SPU_OP_AI) && !node->is_symbolic;
         node = spu_routine_at(routine, node->args[0]))
        *added += node->immediate;
    return node;
}

/* A halfword that counts down to zero is no count to the passes, but it does tell short runs from long. Returns its
 * first value, unless that is known, and sets what a trip takes from it; else SPU_NONE. */
static SpuRef find_halfword_count(const SpuRoutine *routine, guint32 *step)
{
    for (guint i = 0; i <= routine->exits->len; i++) {
        SpuCondition exit = i < routine->exits->len ? g_array_index(routine->exits, SpuCondition, i) : routine->closing;
        if (exit.value == SPU_NONE || exit.bits != 16 || !exit.when_zero)
            continue;
        gint32 added;
        const SpuNode *counter = skip_additions(routine, exit.value, &added);
        if (counter->kind == SPU_NODE_CARRIED && skip_additions(routine, counter->next, &added) == counter &&
            added < 0 && !spu_routine_at(routine, counter->initial)->is_known) {
            *step = (guint32)-added / routine->trips;
            return counter->initial;
        }
    }
    return SPU_NONE;
}

/* Adds to @test a value that is above @most_short if the loop makes @threshold trips or more. */
static SpuRef add_measure(const SpuLoopSite *site, SpuRoutine *test, guint threshold, gint32 *most_short)
{
    if (test->count.distance == SPU_NONE) {
        guint32 step = 0;
        SpuRef counter = find_halfword_count(test, &step);
        *most_short = (gint32)(threshold * step - 1);
        return spu_routine_add(test, SPU_OP_XSHW, counter, SPU_NONE, SPU_NONE, 0);
    }
    SpuSum count = spu_count_on_entry(test);
    SpuSum whole = spu_loop_site_shorten_count(site, test, spu_routine_sum(test, test->count.distance));
    bool is_far_off =
        !spu_immediate_fits(SPU_OP_IL, (gint32)count.constant) && spu_immediate_fits(SPU_OP_IL, (gint32)whole.constant);
    count = whole.n_terms < count.n_terms || is_far_off ? whole : count;
    *most_short = (gint32)(threshold * test->count.step - 1 - count.constant);
    count.constant = 0;
    return spu_routine_first_value(test, &count);
}

/* A signed comparison sends a counter that starts past its limit to the original too. */
static SpuCode *choice_new(const SpuLoopSite *site, const SpuRoutine *routine, guint threshold)
{
    g_autoptr(SpuRoutine) test = spu_routine_copy(routine);
    gint32 most_short;
    SpuRef value = add_measure(site, test, threshold, &most_short);
    SpuRef is_long =
        spu_immediate_fits(SPU_OP_CGTI, most_short)
            ? spu_routine_add(test, SPU_OP_CGTI, value, SPU_NONE, SPU_NONE, most_short)
            : spu_routine_add(test, SPU_OP_CGT, value,
                              spu_routine_constant(test, spu_words_splat((guint32)most_short), NULL), SPU_NONE, 0);
    GArray *roots[] = {test->conditions, test->clearances, test->exits, test->state, test->results};
    for (guint i = 0; i < G_N_ELEMENTS(roots); i++)
        g_array_set_size(roots[i], 0);
    test->closing.value = test->count.distance = test->split = SPU_NONE;
    for (SpuRef ref = 0; ref < spu_routine_size(test); ref++) {
        const SpuNode *node = spu_routine_at(test, ref);
        if (node->phase != SPU_PHASE_BEFORE || spu_node_has_effect(node) || spu_routine_raises_flags(test, node))
            spu_routine_remove(test, ref);
    }
    g_autofree char *comment = g_strdup_printf("%u iterations or more", threshold);
    spu_routine_require(test, is_long, true, comment);
    spu_routine_tidy(test);
    return spu_code_of_one_pass(test, false);
}

static bool spares_short_counts(const SpuLoopPlan *self)
{
    const SpuLoopSite *site = self->site;
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(site->revision);
    SpuPlanLabels labels = spu_loop_plan_lay_out(self, rewrite);
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new(rewrite);
    for (guint trips = site->is_straight; arrangement && trips <= (site->is_straight ? 2u : 0u); trips++) {
        Walk old = walk_of_original(site, trips, !site->is_straight);
        Walk changed = {site,
                        arrangement,
                        spu_arrangement_label(arrangement, labels.entry),
                        SPU_NO_ADDRESS,
                        site->is_straight ? SPU_NO_ADDRESS : spu_arrangement_label(arrangement, labels.original),
                        .passes = trips};
        double loss = loss_between(walk_everywhere(&old), walk_everywhere(&changed));
        if (loss > MOST_LOSS) {
            g_log(SPU_SCHEDULE_LOG, G_LOG_LEVEL_DEBUG, "%u trips would lose %.0f cycles; hint %d", trips, loss,
                  self->rehint);
            return false;
        }
    }
    return arrangement != NULL;
}

static bool needs_choice(const SpuLoopPlan *self)
{
    guint32 step;
    return self->routine->count.distance == SPU_NONE ? find_halfword_count(self->routine, &step) != SPU_NONE
                                                     : spu_count_on_entry(self->routine).n_terms > 0;
}

static bool choose_from(SpuLoopPlan *self, guint threshold)
{
    self->threshold = threshold;
    spu_code_unref(self->choice);
    self->choice = choice_new(self->site, self->routine, threshold);
    return self->choice != NULL;
}

static bool judge_fast(SpuLoopPlan *self, const SpuArrangement *arrangement, SpuPlanLabels labels)
{
    const SpuLoopSite *site = self->site;
    const SpuCode *main = self->legs[SPU_LEG_MAIN];
    Model model = model_of(self, arrangement, labels);
    guint threshold = find_threshold(&model), trips = (guint)MIN(site->trips, G_MAXINT32);
    if (threshold == 0)
        return false;
    /* Half of all counts are taken to be round numbers. */
    double cycles = time_fast(&model, trips);
    for (guint more = 0; !site->has_fixed_count && more < main->trips; more++)
        cycles +=
            (time_fast(&model, trips + more) - more * self->cycles - time_fast(&model, trips)) / (2 * main->trips);
    self->overhead = cycles - trips * self->cycles - model.shared;
    self->threshold = threshold;
    if (main->form == SPU_FORM_AHEAD && cycles * LEAST_BLIND_GAIN > trips * model.per_trip)
        return false;
    return !self->choice || (choose_from(self, threshold) && spares_short_counts(self));
}

static bool is_hint_in_reach(const SpuArrangement *arrangement, SpuPlanLabels labels)
{
    SpuStep hint;
    return spu_arrangement_step(arrangement, spu_arrangement_label(arrangement, labels.hint), &hint) &&
           hint.insn.flags & SPU_IS_HINT;
}

bool spu_loop_plan_judge(SpuLoopPlan *self, gint32 most_growth)
{
    const SpuLoopSite *site = self->site;
    bool is_in_place = spu_loop_plan_is_in_place(self);
    if (!is_in_place && (site->door == SPU_DOOR_NONE ||
                         (needs_choice(self) && (site->berth == SPU_NO_ADDRESS || !choose_from(self, 1)))))
        return false;
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(site->revision);
    SpuPlanLabels labels = spu_loop_plan_lay_out(self, rewrite);
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new(rewrite);
    if (!arrangement)
        return false;
    if (self->rehint != SPU_REHINT_NOWHERE && !is_hint_in_reach(arrangement, labels))
        return self->choice && ++self->rehint != SPU_REHINT_NOWHERE && spu_loop_plan_judge(self, most_growth);
    self->growth = spu_arrangement_growth(arrangement);
    if (self->growth > most_growth || !time_kernel(self, arrangement, labels.kernel) ||
        !(is_in_place ? judge_in_place : judge_fast)(self, arrangement, labels))
        return false;
    self->score = spu_loop_score(site, self->cycles, self->overhead, self->growth);
    return true;
}
