#include "analysis/figures.h"

#include "analysis/analysis-private.h"
#include "analysis/traffic.h"
#include "isa/channel.h"

#define LEAD_IN_EVENTS 32 /* enough to hold whatever a loop's first instructions wait for */

static bool can_block(const SpuInsn *insn)
{
    if (insn->op != SPU_OP_RDCH && insn->op != SPU_OP_WRCH)
        return false;
    switch (insn->immediate) {
    case SPU_CH_RD_EVENT_STAT:
    case SPU_CH_RD_SIG_NOTIFY1:
    case SPU_CH_RD_SIG_NOTIFY2:
    case SPU_CH_WR_MSSYNC_REQ:
    case SPU_CH_CMD:
    case SPU_CH_WR_TAG_UPDATE:
    case SPU_CH_RD_TAG_STAT:
    case SPU_CH_RD_LIST_STALL_STAT:
    case SPU_CH_RD_ATOMIC_STAT:
    case SPU_CH_WR_OUT_MBOX:
    case SPU_CH_RD_IN_MBOX:
    case SPU_CH_WR_OUT_INTR_MBOX:
        return true;
    default:
        return false;
    }
}

static guint assumptions_of_instruction(const SpuInsn *insn)
{
    if (insn->flags & (SPU_IS_FPSCR | SPU_IS_HALT) || (insn->unit == SPU_UNIT_CH && !(insn->flags & SPU_IS_CHANNEL)))
        return SPU_ASSUMES_SPECIAL_IS_FREE;
    return can_block(insn) ? SPU_ASSUMES_CHANNEL_READY : 0;
}

static guint assumptions_of_pass(const SpuPass *pass)
{
    guint assumptions = 0;
    const SpuStep *last_hint = NULL;
    if (pass->hint_branch != SPU_NO_ADDRESS && pass->hint_target == SPU_NO_ADDRESS)
        assumptions |= SPU_ASSUMES_HINT_IS_RIGHT;
    for (const SpuStep *step = pass->steps; step < pass->steps + pass->n_steps; step++) {
        assumptions |= assumptions_of_instruction(&step->insn);
        if (step->insn.flags & SPU_IS_STOP)
            assumptions |= SPU_ASSUMES_SPECIAL_IS_FREE;
        if (last_hint && last_hint->hint_branch == step->address)
            last_hint = NULL;
        if (!(step->insn.flags & SPU_IS_HINT))
            continue;
        if (step->hint_target == SPU_NO_ADDRESS)
            assumptions |= SPU_ASSUMES_HINT_IS_RIGHT;
        if (last_hint)
            assumptions |= SPU_ASSUMES_HINTS_OVERLAP;
        last_hint = step;
    }
    return assumptions;
}

static void measure_straight(SpuFigures *self, const SpuEvent *events, guint count)
{
    bool is_used[SPU_N_REGISTERS + 1] = {false};
    gint64 ready[SPU_N_REGISTERS + 1] = {0};
    self->instructions = count;
    self->cycles = events[count - 1].issue.cycle - events[0].issue.cycle + 1;
    self->breakdown[SPU_CYCLE_SINGLE] = 1;
    for (guint i = 0; i < count; i++) {
        const SpuInsn *insn = &events[i].step.insn;
        if (i > 0)
            spu_issue_count(&events[i].issue, self->breakdown);
        self->nops += spu_insn_is_nop(insn);
        self->assumptions |= assumptions_of_instruction(insn);
        SPU_UNROLLED
        for (guint slot = 0; slot < SPU_MAX_READS; slot++)
            is_used[insn->reads[slot]] = true;
        is_used[insn->write] = true;
        gint64 due = events[i].issue.cycle - events[0].issue.cycle + events[i].latency;
        self->assumptions |= due < ready[insn->write] ? SPU_ASSUMES_WRITE_ORDER : 0;
        ready[insn->write] = due;
        ready[SPU_NO_REGISTER] = 0;
    }
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        self->registers += is_used[reg];
}

static void measure_pass(SpuFigures *self, const SpuCpu *cpu, const SpuPass *pass, const SpuSteady *steady)
{
    self->is_loop = true;
    self->steady = steady ? *steady : spu_steady_measure(cpu, pass);
    self->bounds = spu_bounds_measure(cpu, pass->steps, pass->n_steps, true);
    self->steady_instructions = pass->n_steps;
    self->steady_nops = pass->n_steps - self->bounds.even - self->bounds.odd;
    self->assumptions |= assumptions_of_pass(pass);
}

/* @steady is that of @pass, or NULL if it has not been measured. */
static SpuFigures measure(const SpuCpu *cpu, const SpuEvent *events, guint count, const SpuPass *pass,
                          const SpuSteady *steady, double pixels)
{
    SpuFigures self = {.pixels = pixels, .assumptions = cpu->timing_is_assumed ? SPU_ASSUMES_EDP : 0};
    if (count)
        measure_straight(&self, events, count);
    if (pass) {
        measure_pass(&self, cpu, pass, steady);
        return self;
    }
    g_autofree SpuStep *steps = g_new(SpuStep, count);
    for (guint i = 0; i < count; i++)
        steps[i] = events[i].step;
    self.bounds = spu_bounds_measure(cpu, steps, count, false);
    return self;
}

SpuFigures spu_figures_of(const SpuTimeline *straight, const SpuPass *pass, double pixels)
{
    return measure(straight->cpu, straight->events, straight->n_events, pass, NULL, pixels);
}

static guint find_events(const SpuAnalysis *analysis, const SpuSelection *selection, guint *first)
{
    *first = spu_analysis_event_at(analysis, selection->first);
    return selection->first > selection->last ? 0 : spu_analysis_event_at(analysis, selection->last + 4) - *first;
}

/* Times a loop's own blocks as if they stood together, after the code ahead of its top. */
static SpuTimeline *record_pieces(const SpuAnalysis *analysis, const SpuLoop *loop)
{
    const SpuTimeline *straight = analysis->straight;
    guint first = spu_analysis_event_at(analysis, loop->first), n_ahead = MIN(first, LEAD_IN_EVENTS);
    g_autoptr(SpuTimeline) whole = spu_timeline_new(straight->cpu, n_ahead + loop->n_instructions);
    for (guint i = first - n_ahead; i < first; i++)
        spu_timeline_record(whole, &straight->events[i].step, &straight->events[i].issue);
    SpuEngine engine;
    spu_timeline_resume(straight, first, &engine);
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(analysis->flow, loop, block));) {
        for (guint32 at = block->first; at <= block->last; at += 4) {
            SpuStep step = spu_analysis_step(analysis, at);
            spu_timeline_step(whole, &engine, &step, at + 4);
        }
    }
    return spu_timeline_slice(whole, n_ahead, loop->n_instructions, whole->events[n_ahead].issue.cycle);
}

static SpuFigures measure_selection(const SpuAnalysis *analysis, const SpuSelection *selection, const SpuPath *path,
                                    const SpuSteady *steady)
{
    guint first, count = find_events(analysis, selection, &first);
    g_autoptr(SpuTimeline) pieces = spu_selection_is_range(selection) ? NULL : record_pieces(analysis, selection->loop);
    g_autoptr(SpuPath) found = selection->loop && !path ? spu_path_new(analysis, selection->loop) : NULL;
    path = path ? path : found;
    SpuPass pass = path ? spu_path_pass(path) : (SpuPass){0};
    SpuFigures figures = measure(analysis->model.cpu, pieces ? pieces->events : analysis->straight->events + first,
                                 pieces ? pieces->n_events : count, path ? &pass : NULL, steady, selection->pixels);
    if (path) {
        g_auto(SpuTraffic) traffic = spu_traffic_follow(analysis, selection->loop, path);
        spu_bounds_add_memory(&figures.bounds, analysis->model.cpu, &pass, traffic.relays);
        figures.stride = traffic.stride;
    }
    return figures;
}

/* Lists of loops, advice and reports all ask for the same loop's figures. */
SpuFigures spu_figures_complete(const SpuAnalysis *analysis, const SpuSelection *selection, const SpuPath *path,
                                const SpuSteady *steady)
{
    const SpuLoop *loop = selection->loop;
    if (!loop || selection->first != loop->first || selection->last != loop->last ||
        spu_selection_is_range(selection) != spu_loop_is_one_piece(loop))
        return measure_selection(analysis, selection, path, steady);
    gpointer *kept = &analysis->cache->figures[loop - analysis->flow->loops];
    if (g_once_init_enter(kept)) {
        SpuFigures measured = measure_selection(analysis, selection, path, steady);
        g_once_init_leave(kept, g_memdup2(&measured, sizeof measured));
    }
    SpuFigures figures = *(const SpuFigures *)*kept;
    figures.pixels = selection->pixels;
    return figures;
}

SpuFigures spu_figures_measure(const SpuAnalysis *analysis, const SpuSelection *selection)
{
    return spu_figures_complete(analysis, selection, NULL, NULL);
}

double spu_loop_cost(const SpuAnalysis *analysis, const SpuLoop *loop)
{
    g_autoptr(SpuPath) path = spu_path_new(analysis, loop);
    SpuPass pass = spu_path_pass(path);
    return spu_steady_measure(analysis->model.cpu, &pass).cycles;
}

SpuTimeline *spu_selection_timeline(const SpuAnalysis *analysis, const SpuSelection *selection, SpuView view)
{
    if (view == SPU_VIEW_STEADY && selection->loop) {
        g_autoptr(SpuPath) path = spu_path_new(analysis, selection->loop);
        SpuPass pass = spu_path_pass(path);
        return spu_steady_record(analysis->model.cpu, &pass, NULL);
    }
    if (!spu_selection_is_range(selection))
        return record_pieces(analysis, selection->loop);
    guint first, count = find_events(analysis, selection, &first);
    return spu_timeline_slice(analysis->straight, first, count,
                              count ? analysis->straight->events[first].issue.cycle : 0);
}
