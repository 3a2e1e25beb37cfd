#include "schedule/plan.h"

#include "schedule/encode.h"
#include "semantics/facts.h"

#define N_GOALS (SPU_GOAL_DONE + 1)

typedef struct {
    const SpuLoopPlan *plan;
    const SpuLoopSite *site;
    SpuRewrite *rewrite;
    SpuStretch *stretch;
    SpuPlanLabels labels;
    SpuLabelId goals[SPU_N_LEGS][N_GOALS];
    SpuLabelId after[SPU_N_LEGS]; /* where each leg goes on to */
} Layout;

void spu_loop_plan_free(SpuLoopPlan *self)
{
    if (!self)
        return;
    for (SpuLeg leg = 0; leg < SPU_N_LEGS; leg++)
        spu_code_unref(self->legs[leg]);
    spu_code_unref(self->choice);
    spu_routine_free(self->routine);
    g_free(self);
}

static const char *tag_of(SpuRewrite *rewrite, const SpuItem *item, const char *prefix)
{
    if (item->loads_constant)
        return NULL; /* its label has its name */
    if (!prefix || item->trip == SPU_NONE)
        return item->comment;
    const char *trip = prefix[0] && item->trip == 0
                           ? prefix
                           : spu_rewrite_text(rewrite, "%s%s%d", prefix, prefix[0] ? "+" : "", item->trip);
    return item->comment ? spu_rewrite_text(rewrite, "%s: %s", trip, item->comment) : trip;
}

SpuPiece *spu_stretch_add_items(SpuStretch *stretch, SpuRewrite *rewrite, const GArray *items, const SpuLabelId *goals,
                                const char *trip_prefix)
{
    SpuPiece *piece = NULL;
    for (guint i = 0; i < items->len; i++) {
        const SpuItem *item = spu_item_at(items, i);
        SpuLabelId target = item->loads_constant ? spu_rewrite_constant(rewrite, &item->constant,
                                                                        item->comment ? item->comment : "constant")
                            : item->goal         ? goals[item->goal]
                                                 : SPU_NO_LABEL;
        const char *tag = tag_of(rewrite, item, trip_prefix);
        piece = spu_stretch_add(stretch, item->insn, item->origin);
        piece->target = target;
        piece->cycle = item->cycle;
        piece->text = tag;
        piece->wants_hint = item->goal == SPU_GOAL_KERNEL || item->goal == SPU_GOAL_DONE;
        memcpy(piece->namesakes, item->namesakes, sizeof piece->namesakes);
    }
    return piece;
}

static void add_part(Layout *self, SpuLeg leg, SpuCodePart part, const char *trip_prefix)
{
    const SpuCode *code = self->plan->legs[leg];
    bool is_tagged = code->stages > 1 || (code->trips > 1 && code->parts[SPU_PART_KERNEL]->len > 0);
    spu_stretch_add_items(self->stretch, self->rewrite, code->parts[part], self->goals[leg],
                          is_tagged ? trip_prefix : NULL);
}

static void add_jump(Layout *self, SpuLabelId target, bool wants_hint)
{
    SpuPiece *jump = spu_stretch_add(self->stretch, spu_encode(SPU_OP_BR, 0, 0, 0), SPU_NO_ADDRESS);
    jump->target = target;
    jump->wants_hint = wants_hint;
}

static void add_anchor(Layout *self, SpuLabelId label, SpuRegisters split)
{
    spu_stretch_label(self->stretch, label);
    spu_rewrite_anchor(self->rewrite, label, self->site->head, split);
}

static void add_kernel(Layout *self, SpuLeg leg)
{
    const SpuCode *code = self->plan->legs[leg];
    SpuLabelId label = self->goals[leg][SPU_GOAL_KERNEL];
    if (code->stages > 1 || code->trips > 1)
        spu_stretch_comment(self->stretch, "Kernel: %u %s in %d cycles. [i+1] marks work for the iteration after [i].",
                            code->trips, code->trips == 1 ? "iteration" : "iterations", code->period);
    spu_stretch_align(self->stretch, 3);
    add_anchor(self, label, (SpuRegisters){{0, 0}});
    spu_rewrite_note_iterations(self->rewrite, label, self->site->loop->first, code->trips);
    add_part(self, leg, SPU_PART_KERNEL, "i");
}

static bool has_plain_end(const SpuCode *code)
{
    const GArray *kernel = code->parts[SPU_PART_KERNEL];
    return kernel->len == 0 || spu_item_at(kernel, kernel->len - 1)->insn.flags & SPU_IS_CONDITIONAL;
}

static bool has_goal(const GArray *items, SpuBranchGoal goal)
{
    for (guint i = 0; i < items->len; i++)
        if (spu_item_at(items, i)->goal == goal)
            return true;
    return false;
}

/* Whether the branches of @leg for @goal go to code that stands after the last leg. */
static bool has_stub(const Layout *self, SpuLeg leg, SpuBranchGoal goal)
{
    const SpuCode *code = self->plan->legs[leg];
    return code && code->parts[goal == SPU_GOAL_EXIT ? SPU_PART_EXIT : SPU_PART_RETREAT]->len > 0 &&
           (goal == SPU_GOAL_RETREAT || has_plain_end(code));
}

static void add_leg(Layout *self, SpuLeg leg)
{
    static const char *const titles[] = {[SPU_LEG_LEAD] = "Up to the edge of a quadword.",
                                         [SPU_LEG_REST] = "The whole passes that are left.",
                                         [SPU_LEG_TRAIL] = "Part of a quadword."};
    const SpuCode *code = self->plan->legs[leg];
    SpuLabelId *goals = self->goals[leg];
    bool has_kernel = code->parts[SPU_PART_KERNEL]->len > 0;
    goals[SPU_GOAL_KERNEL] =
        has_kernel ? spu_rewrite_label(self->rewrite, leg == SPU_LEG_MAIN ? "kernel" : "steps") : SPU_NO_LABEL;
    goals[SPU_GOAL_DONE] =
        self->site->done == SPU_NO_ADDRESS ? SPU_NO_LABEL : spu_rewrite_place(self->rewrite, self->site->done);
    goals[SPU_GOAL_RETREAT] =
        has_stub(self, leg, SPU_GOAL_RETREAT) ? spu_rewrite_label(self->rewrite, "retreat") : self->after[leg];
    goals[SPU_GOAL_EXIT] =
        code->parts[SPU_PART_EXIT]->len > 0 ? spu_rewrite_label(self->rewrite, "exit") : self->after[leg];
    if (titles[leg])
        spu_stretch_comment(self->stretch, "%s", titles[leg]);
    add_part(self, leg, SPU_PART_NEST, NULL);
    if (code->is_nested)
        add_anchor(self, self->labels.row = spu_rewrite_label(self->rewrite, "row"), (SpuRegisters){{0, 0}});
    add_part(self, leg, SPU_PART_TESTS, NULL);
    if (code->parts[SPU_PART_TESTS]->len > 0)
        add_anchor(self, spu_rewrite_label(self->rewrite, "tested"), code->split);
    add_part(self, leg, SPU_PART_ENTRY, "");
    if (has_kernel)
        add_kernel(self, leg);
    if (code->drained > 0)
        spu_stretch_comment(self->stretch, "Drain: finishes the iterations that have been started.");
    if (!has_plain_end(code) && code->parts[SPU_PART_EXIT]->len > 0)
        spu_stretch_label(self->stretch, goals[SPU_GOAL_EXIT]);
    add_part(self, leg, has_plain_end(code) ? SPU_PART_ENDING : SPU_PART_EXIT, "i");
}

static bool add_stubs(Layout *self, bool only_asks)
{
    bool has_any = false;
    for (SpuLeg leg = 0; leg < SPU_N_LEGS; leg++) {
        for (SpuBranchGoal goal = SPU_GOAL_EXIT; goal <= SPU_GOAL_RETREAT; goal++) {
            has_any |= has_stub(self, leg, goal);
            if (only_asks || !has_stub(self, leg, goal))
                continue;
            spu_stretch_label(self->stretch, self->goals[leg][goal]);
            add_part(self, leg, goal == SPU_GOAL_EXIT ? SPU_PART_EXIT : SPU_PART_RETREAT, NULL);
            add_jump(self, self->after[leg], false);
        }
    }
    return has_any;
}

static void put_back_hint(Layout *self)
{
    SpuLabelId branch = spu_rewrite_place(self->rewrite, self->site->hint_branch);
    SpuLabelId target = self->site->door == SPU_DOOR_LABEL ? self->labels.original
                                                           : spu_rewrite_place(self->rewrite, self->site->hint_target);
    add_anchor(self, self->labels.hint, (SpuRegisters){{0, 0}});
    SpuPiece *hint = spu_stretch_add(self->stretch, spu_encode(SPU_OP_HBRR, 0, 0, 0), self->site->hint);
    hint->hinted = branch;
    hint->target = target;
}

/* A branch that leaves the way goes to its original, which then makes the same choice. */
static void add_next_row(Layout *self)
{
    const SpuNest *nest = &self->site->nest;
    const GArray *restores = self->plan->legs[SPU_LEG_MAIN]->parts[SPU_PART_RETREAT];
    SpuLabelId ways_out[SPU_MAX_NEST_WORDS] = {0};
    SpuLabelId start = spu_rewrite_label(self->rewrite, "next_row");
    spu_stretch_label(self->stretch, start);
    spu_rewrite_anchor(self->rewrite, start, self->site->done, (SpuRegisters){{0, 0}});
    for (guint i = 0; i < nest->length; i++) {
        const SpuInsn *insn = spu_program_insn(self->site->revision->program, nest->way[i]);
        SpuBranchTest test;
        if (spu_branch_test(insn, &test)) {
            test.when_zero ^= nest->way[i + 1] != nest->way[i] + 4;
            ways_out[i] = restores->len ? spu_rewrite_label(self->rewrite, "out")
                                        : spu_rewrite_place(self->rewrite, nest->way[i]);
            spu_stretch_add(self->stretch, spu_encode(spu_branch_for_test(test), test.reg, 0, 0), SPU_NO_ADDRESS)
                ->target = ways_out[i];
        } else if (!spu_is_idle(insn) && !(insn->flags & SPU_IS_BRANCH)) {
            spu_stretch_add(self->stretch, *insn, nest->way[i]);
        }
    }
    add_jump(self, self->labels.row, true);
    for (guint i = 0; restores->len && i < nest->length; i++) {
        if (ways_out[i] == SPU_NO_LABEL)
            continue;
        spu_stretch_label(self->stretch, ways_out[i]);
        add_part(self, SPU_LEG_MAIN, SPU_PART_RETREAT, NULL);
        add_jump(self, spu_rewrite_place(self->rewrite, nest->way[i]), false);
    }
}

static void add_way_back(Layout *self, SpuLeg last, bool falls_into_original)
{
    const SpuLoopPlan *plan = self->plan;
    bool is_likely = !has_goal(plan->legs[last]->parts[SPU_PART_ENDING], SPU_GOAL_DONE);
    falls_into_original &= !add_stubs(self, true);
    if (plan->legs[SPU_LEG_MAIN]->is_nested)
        add_next_row(self);
    else if (plan->rehint != SPU_REHINT_NOWHERE && spu_loop_plan_leaves_one_trip(plan) && !falls_into_original)
        add_jump(self, self->labels.original, true);
    else if (plan->rehint != SPU_REHINT_AT_END && !falls_into_original)
        add_jump(self, self->after[last], is_likely);
    if (plan->rehint == SPU_REHINT_AT_END)
        put_back_hint(self);
    if (plan->rehint == SPU_REHINT_AT_END && !falls_into_original)
        add_jump(self, self->labels.original, false);
}

static void add_fast_path(Layout *self, bool falls_into_original)
{
    const SpuLoopPlan *plan = self->plan;
    SpuLeg last = SPU_N_LEGS - 1;
    while (!plan->legs[last])
        last--;
    if (plan->rehint == SPU_REHINT_AT_START) {
        put_back_hint(self);
        add_jump(self, self->labels.original, false);
    }
    spu_stretch_comment(self->stretch,
                        "Fast path. What it cannot do, or leaves over, the loop as it was written does.");
    add_anchor(self, self->labels.fast = spu_rewrite_label(self->rewrite, "fast"), (SpuRegisters){{0, 0}});
    for (SpuLeg leg = 0; leg <= last; leg++) {
        if (!plan->legs[leg])
            continue;
        self->after[leg] = leg < last          ? spu_rewrite_label(self->rewrite, "next")
                           : self->labels.hint ? self->labels.hint
                                               : self->labels.original;
        add_leg(self, leg);
        if (leg < last)
            add_anchor(self, self->after[leg], (SpuRegisters){{0, 0}});
    }
    add_way_back(self, last, falls_into_original);
    add_stubs(self, false);
    self->labels.kernel = self->goals[SPU_LEG_MAIN][SPU_GOAL_KERNEL];
}

static void aim_jumps_at_entry(Layout *self)
{
    const GArray *jumps = self->site->jumps;
    for (guint i = 0; i < jumps->len; i++) {
        guint32 at = g_array_index(jumps, guint32, i);
        spu_stretch_keep(spu_rewrite_replace(self->rewrite, at, at), at, at)->target = self->labels.entry;
    }
}

static SpuStretch *open_door(const SpuLoopSite *site, SpuRewrite *rewrite)
{
    switch (site->door) {
    case SPU_DOOR_LABEL:
        return spu_rewrite_replace(rewrite, site->loop->first, site->loop->last);
    case SPU_DOOR_JUMP:
        return spu_rewrite_insert(rewrite, site->way_in, SPU_INSERT_BEFORE);
    case SPU_DOOR_HINT:
        return spu_rewrite_insert(rewrite, site->hint, SPU_INSERT_BEFORE);
    default:
        return spu_rewrite_insert(rewrite, site->head, SPU_INSERT_AHEAD);
    }
}

static void lay_out_fast(Layout *self)
{
    const SpuLoopSite *site = self->site;
    SpuStretch *door = open_door(site, self->rewrite);
    self->labels.entry = spu_rewrite_label(self->rewrite, "entry");
    self->labels.original = site->door == SPU_DOOR_LABEL ? spu_rewrite_label(self->rewrite, "original")
                                                         : spu_rewrite_place(self->rewrite, site->head);
    self->labels.hint =
        self->plan->rehint == SPU_REHINT_NOWHERE ? SPU_NO_LABEL : spu_rewrite_label(self->rewrite, "rest");
    spu_stretch_label(door, self->labels.entry);
    if (site->door == SPU_DOOR_AHEAD)
        aim_jumps_at_entry(self);
    self->stretch = self->plan->choice ? spu_rewrite_insert(self->rewrite, site->berth, SPU_INSERT_AFTER) : door;
    add_fast_path(self, !self->plan->choice && site->door != SPU_DOOR_JUMP && site->door != SPU_DOOR_HINT);
    if (self->plan->choice) {
        const SpuLabelId goals[N_GOALS] = {[SPU_GOAL_RETREAT] = self->labels.fast};
        spu_stretch_add_items(door, self->rewrite, self->plan->choice->parts[SPU_PART_ENTRY], goals, NULL);
    }
    self->stretch = door;
    if (self->plan->rehint == SPU_REHINT_AT_DOOR)
        put_back_hint(self);
    if (site->door != SPU_DOOR_LABEL)
        return;
    add_anchor(self, self->labels.original, (SpuRegisters){{0, 0}});
    spu_stretch_keep(door, site->loop->first, site->loop->last)->target = self->labels.original;
}

static void lay_out_in_place(Layout *self)
{
    const SpuLoop *loop = self->site->loop;
    const SpuCode *code = self->plan->legs[SPU_LEG_MAIN];
    self->stretch = spu_rewrite_replace(self->rewrite, loop->first, loop->last);
    self->labels.entry = self->labels.fast = spu_rewrite_place(self->rewrite, loop->first);
    self->labels.kernel = self->goals[SPU_LEG_MAIN][SPU_GOAL_KERNEL] = spu_rewrite_label(self->rewrite, "kernel");
    spu_rewrite_take_name(self->rewrite, self->labels.kernel, loop->first);
    if (code->stages > 1)
        spu_stretch_comment(self->stretch, "Prologue: starts the first iterations, and stores nothing.");
    if (code->parts[SPU_PART_ENTRY]->len > 0)
        add_anchor(self, spu_rewrite_label(self->rewrite, "prologue"), (SpuRegisters){{0, 0}});
    add_part(self, SPU_LEG_MAIN, SPU_PART_ENTRY, "");
    add_kernel(self, SPU_LEG_MAIN);
    add_part(self, SPU_LEG_MAIN, SPU_PART_ENDING, NULL);
}

SpuPlanLabels spu_loop_plan_lay_out(const SpuLoopPlan *self, SpuRewrite *rewrite)
{
    Layout layout = {.plan = self, .site = self->site, .rewrite = rewrite};
    if (spu_loop_plan_is_in_place(self))
        lay_out_in_place(&layout);
    else
        lay_out_fast(&layout);
    return layout.labels;
}
