#include "timing/timeline.h"

#define HORIZON 32 /* events; they span more cycles than any latency */

SpuTimeline *spu_timeline_new(const SpuCpu *cpu, guint expected_events)
{
    SpuTimeline *self = g_atomic_rc_box_new0(SpuTimeline);
    self->cpu = cpu;
    self->capacity = MAX(expected_events, 1);
    self->events = g_new(SpuEvent, self->capacity);
    memset(self->last_writer, -1, sizeof self->last_writer);
    memset(self->last_of_unit, -1, sizeof self->last_of_unit);
    return self;
}

SpuTimeline *spu_timeline_ref(SpuTimeline *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void timeline_clear(gpointer data)
{
    g_free(((SpuTimeline *)data)->events);
}

void spu_timeline_unref(SpuTimeline *self)
{
    g_atomic_rc_box_release_full(self, timeline_clear);
}

static bool gates(const SpuEvent *earlier, const SpuStep *step)
{
    return earlier->step.hint_branch == step->address + SPU_HINT_GATE_BYTES;
}

static bool shares_channel(const SpuEvent *earlier, const SpuStep *step)
{
    return earlier->step.insn.flags & SPU_IS_CHANNEL &&
           spu_channel_group(&earlier->step.insn) == spu_channel_group(&step->insn);
}

static gint32 find_recent(const SpuTimeline *self, bool (*matches)(const SpuEvent *, const SpuStep *),
                          const SpuStep *step)
{
    for (gint32 index = (gint32)self->n_events - 1; index >= 0 && self->n_events - index <= HORIZON; index--)
        if (matches(&self->events[index], step))
            return index;
    return -1;
}

static gint32 find_other_blame(const SpuTimeline *self, const SpuStep *step, const SpuIssue *issue)
{
    if (!spu_issue_stall(issue))
        return -1;
    switch (issue->cause) {
    case SPU_CYCLE_DOUBLE_PRECISION:
        return self->last_of_unit[SPU_UNIT_DP];
    case SPU_CYCLE_FP_CONFLICT:
        return self->last_of_unit[SPU_UNIT_FI];
    case SPU_CYCLE_BRANCH_MISS:
        return self->last_of_unit[SPU_UNIT_BR];
    case SPU_CYCLE_HINT:
        return find_recent(self, gates, step);
    case SPU_CYCLE_FETCH:
        return self->last_of_unit[SPU_UNIT_LS];
    default:
        return find_recent(self, shares_channel, step);
    }
}

/* Of the event that comes after the last. An issue without a stall waits for no register, which has no writer, so
 * this seldom branches on what varies from one instruction to the next. */
static inline void assign_blame(const SpuTimeline *self, SpuEvent *event, const SpuStep *step, const SpuIssue *issue)
{
    gint32 blame =
        issue->cause == SPU_CYCLE_DEPENDENCY ? self->last_writer[issue->reg] : find_other_blame(self, step, issue);
    event->blame = blame;
    event->blame_origin = self->events[MAX(blame, 0)].step.origin | (blame < 0 ? SPU_NO_ADDRESS : 0);
}

static inline SpuEvent *next_event(SpuTimeline *self)
{
    if (self->n_events == self->capacity) {
        self->capacity *= 2;
        self->events = g_renew(SpuEvent, self->events, self->capacity);
    }
    return &self->events[self->n_events];
}

/* Fills in the rest of the next event, which has its @issue. */
static inline SpuEvent *end_event(SpuTimeline *self, const SpuStep *step, const SpuIssue *issue)
{
    gint32 index = (gint32)self->n_events;
    SpuEvent *event = &self->events[index];
    event->step = *step;
    assign_blame(self, event, step, issue);
    self->n_events++;
    event->latency = self->cpu->latency[step->insn.unit];
    event->dual = issue->joined;
    event->iteration = 0;
    self->events[MAX(index - 1, 0)].dual |= issue->joined;
    self->last_writer[step->insn.write] = index;
    self->last_writer[SPU_NO_REGISTER] = -1;
    self->last_of_unit[step->insn.unit] = index;
    return event;
}

SpuEvent *spu_timeline_record(SpuTimeline *self, const SpuStep *step, const SpuIssue *issue)
{
    next_event(self)->issue = *issue;
    return end_event(self, step, issue);
}

SpuEvent *spu_timeline_step(SpuTimeline *self, SpuEngine *engine, const SpuStep *step, guint32 next)
{
    SpuIssue *issue = &next_event(self)->issue;
    spu_engine_step_into(engine, step, next, 0, issue);
    return end_event(self, step, issue);
}

void spu_timeline_repeat(SpuTimeline *self, guint times, gint64 cycles)
{
    guint count = self->n_events;
    g_assert(count * (times + 1) <= self->capacity);
    for (; times > 0; times--) {
        SpuEvent *copies = self->events + self->n_events;
        memcpy(copies, copies - count, count * sizeof *copies);
        for (SpuEvent *event = copies; event < copies + count; event++, self->n_events++) {
            event->issue.cycle += cycles;
            event->iteration++;
            if (G_UNLIKELY((event->blame < 0) & (spu_issue_stall(&event->issue) > 0)))
                assign_blame(self, event, &event->step, &event->issue);
            else
                event->blame += (event->blame >= 0) * (gint32)count;
        }
        copies[-1].dual |= copies->issue.joined;
    }
}

SpuTimeline *spu_timeline_slice(const SpuTimeline *self, guint first, guint count, gint64 zero)
{
    SpuTimeline *slice = spu_timeline_new(self->cpu, count);
    slice->n_events = count;
    for (guint i = 0; i < count; i++) {
        SpuEvent *event = &slice->events[i];
        *event = self->events[first + i];
        event->issue.cycle -= zero;
        event->blame = MAX(event->blame - (gint32)first, -1);
    }
    return slice;
}

void spu_timeline_resume(const SpuTimeline *self, guint index, SpuEngine *engine)
{
    spu_engine_init_straight(engine, self->cpu);
    for (guint i = index - MIN(index, HORIZON); i < index; i++)
        spu_engine_step(engine, &self->events[i].step, SPU_NO_ADDRESS, self->events[i].issue.cycle);
}

gint32 spu_timeline_producer(const SpuTimeline *self, guint index, guint slot)
{
    guint reg = self->events[index].step.insn.reads[slot];
    for (gint32 earlier = (gint32)index - 1; earlier >= 0 && reg != SPU_NO_REGISTER; earlier--)
        if (self->events[earlier].step.insn.write == reg)
            return earlier;
    return -1;
}

GArray *spu_timeline_consumers(const SpuTimeline *self, guint index)
{
    GArray *consumers = g_array_new(FALSE, FALSE, sizeof(guint));
    guint reg = self->events[index].step.insn.write;
    for (guint later = index + 1; later < self->n_events && reg != SPU_NO_REGISTER; later++) {
        if (spu_insn_reads(&self->events[later].step.insn, reg))
            g_array_append_val(consumers, later);
        if (self->events[later].step.insn.write == reg)
            break;
    }
    return consumers;
}

GArray *spu_timeline_critical_path(const SpuTimeline *self)
{
    typedef struct {
        guint length, count;
        gint32 previous;
    } Chain;
    g_autofree Chain *chains = g_new0(Chain, self->n_events + 1);
    gint32 writers[SPU_N_REGISTERS + 1], last = -1;
    memset(writers, -1, sizeof writers);

    for (guint i = 0; i < self->n_events && self->events[i].iteration <= 0; i++) {
        const SpuEvent *event = &self->events[i];
        const SpuInsn *insn = &event->step.insn;
        bool is_ghost = event->iteration < 0;
        Chain chain = {.previous = -1};
        for (guint slot = 0; slot < SPU_MAX_READS; slot++) {
            gint32 writer = writers[insn->reads[slot]];
            /* The iteration before counts only where it holds this one up. */
            bool counts = writer >= 0 && (self->events[writer].iteration == event->iteration || writer == event->blame);
            if (counts && chains[writer].length > chain.length)
                chain = (Chain){chains[writer].length, chains[writer].count, writer};
        }
        /* Nothing waits for an instruction without a result, however long it is drawn. */
        chain.length += insn->write == SPU_NO_REGISTER ? 1 : event->latency;
        chain.count++;
        chains[i] = chain;
        if (insn->write != SPU_NO_REGISTER)
            writers[insn->write] = (gint32)i;
        if (!is_ghost && (last < 0 || chain.length > chains[last].length))
            last = (gint32)i;
    }

    GArray *path = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_set_size(path, last < 0 ? 0 : chains[last].count);
    for (gint32 at = last; at >= 0; at = chains[at].previous)
        g_array_index(path, guint, chains[at].count - 1) = at;
    return path;
}
