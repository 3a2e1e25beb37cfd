#include "render/layout-private.h"

/* A collapsed stall keeps a row for every cycle in which a bar can end, then one for the rest. */
#define COLLAPSED_ROWS (SPU_LONGEST_BAR + 1)

static gint64 cycle_of(const SpuLayout *self, guint event)
{
    return spu_layout_event(self, event)->issue.cycle;
}

static void trim_ghosts(SpuLayout *self)
{
    guint first = 0, end = self->timeline->n_events;
    self->begin = 0;
    self->end = end;
    if (self->options.ghost_cycles == 0)
        return;
    while (first < end && spu_layout_event(self, first)->iteration < 0)
        first++;
    while (end > first && spu_layout_event(self, end - 1)->iteration > 0)
        end--;
    while (self->begin < first && cycle_of(self, first - 1) - cycle_of(self, self->begin) >= self->options.ghost_cycles)
        self->begin++;
    while (self->end > end && cycle_of(self, self->end - 1) - cycle_of(self, end) >= self->options.ghost_cycles)
        self->end--;
}

const SpuStatement *spu_layout_call(const SpuLayout *self, guint event)
{
    const SpuProgram *program = self->analysis->program;
    const SpuStatement *statement = spu_program_statement(program, spu_layout_event(self, event)->step.origin);
    return statement && statement->parent != SPU_NONE ? spu_program_outermost(program, statement) : NULL;
}

/* The no-ops that a preview adds belong to a call when they lie inside it. */
static guint end_of_call(const SpuLayout *self, guint first, const SpuStatement *call)
{
    guint end = first + 1;
    for (guint next = end; next < self->end; next++) {
        const SpuEvent *event = spu_layout_event(self, next);
        if (event->step.origin == SPU_NO_ADDRESS)
            continue;
        if (event->iteration != spu_layout_event(self, first)->iteration || spu_layout_call(self, next) != call)
            break;
        end = next + 1;
    }
    return end;
}

static bool is_unfolded(const SpuLayoutOptions *options, const SpuStatement *call)
{
    for (guint i = 0; i < options->n_unfolded; i++)
        if (options->unfolded[i] - call->offset < call->size)
            return true;
    return false;
}

/* One row for all that there is to see would show nothing. */
static bool is_whole_iteration(const SpuLayout *self, guint first, guint end)
{
    gint8 iteration = spu_layout_event(self, first)->iteration;
    return (first == self->begin || spu_layout_event(self, first - 1)->iteration != iteration) &&
           (end == self->end || spu_layout_event(self, end)->iteration != iteration);
}

static bool fold_calls(SpuLayout *self, const SpuLayoutOptions *options)
{
    bool has_calls = false;
    for (guint first = self->begin, end; first < self->end; first = end) {
        const SpuStatement *call = spu_layout_call(self, first);
        end = call ? end_of_call(self, first, call) : first + 1;
        if (end - first < 2 || is_whole_iteration(self, first, end))
            continue;
        has_calls = self->spots[first].opens_call = true;
        if (!is_unfolded(options, call))
            for (guint i = first; i < end; i++)
                self->spots[i].is_folded = true;
    }
    return has_calls;
}

static gint64 empty_before(const SpuLayout *self, guint event)
{
    return event > self->begin ? MAX(cycle_of(self, event) - cycle_of(self, event - 1) - 1, 0) : 0;
}

static guint stall_rows(gint64 empty)
{
    return empty > SPU_MAX_STALL_ROWS ? COLLAPSED_ROWS : (guint)empty;
}

static void place_after(SpuLayout *self, guint event)
{
    SpuEventSpot *spot = &self->spots[event];
    const SpuEventSpot *previous = spot - 1;
    gint64 empty = empty_before(self, event);
    guint waited = stall_rows(empty);
    bool same_cycle = cycle_of(self, event) == cycle_of(self, event - 1);
    self->has_collapsed |= waited != empty;
    spot->stalled = previous->stalled + waited;
    spot->column = previous->column + waited + !same_cycle;

    if (spot->is_folded && !spot->opens_call)
        spot->row = previous->row;
    else if (self->options.kind == SPU_DIAGRAM_TIMELINE)
        spot->row = previous->row + 1;
    else
        spot->row = previous->row + waited + (!same_cycle || spot->is_folded || previous->is_folded);
}

/* The cycles after the last issue that some bar reaches. */
static guint count_drain(const SpuLayout *self)
{
    gint64 last = cycle_of(self, self->end - 1), reach = last;
    for (guint i = self->end; i-- > self->begin && last - cycle_of(self, i) < SPU_LONGEST_BAR;)
        if (!self->spots[i].is_folded)
            reach = MAX(reach, cycle_of(self, i) + spu_layout_event(self, i)->latency - 1);
    return (guint)(reach - last);
}

static void place_events(SpuLayout *self)
{
    gint64 phase = cycle_of(self, self->begin) % SPU_GRID_CYCLES;
    self->spots[self->begin].column = (guint32)(phase < 0 ? phase + SPU_GRID_CYCLES : phase);
    for (guint i = self->begin + 1; i < self->end; i++)
        place_after(self, i);

    const SpuEventSpot *last = &self->spots[self->end - 1];
    guint drain = count_drain(self);
    bool drains = self->options.kind == SPU_DIAGRAM_V && !last->is_folded &&
                  spu_layout_event(self, self->end - 1)->iteration == 0;
    self->n_rows = last->row + 1 + (drains ? drain : 0);
    self->n_columns = last->column + 1 + drain;
}

SpuLayout *spu_layout_new(SpuAnalysis *analysis, SpuTimeline *timeline, const SpuLayoutOptions *options)
{
    const SpuLayoutOptions plain = {0};
    SpuLayout *self = g_new0(SpuLayout, 1);
    options = options ? options : &plain;
    self->analysis = spu_analysis_ref(analysis);
    self->timeline = spu_timeline_ref(timeline);
    self->options = (SpuLayoutOptions){.kind = options->kind,
                                       .line_numbers = options->line_numbers,
                                       .addresses = options->addresses,
                                       .compiled_lines = options->compiled_lines,
                                       .fold_calls = options->fold_calls,
                                       .ghost_cycles = options->ghost_cycles};
    self->spots = g_new0(SpuEventSpot, timeline->n_events + 1);
    trim_ghosts(self);
    bool has_calls = options->fold_calls && fold_calls(self, options);
    if (self->begin < self->end)
        place_events(self);
    if (options->like) {
        self->widths = options->like->widths;
    } else {
        self->widths = spu_layout_measure_widths(self);
        self->widths.has_calls = has_calls;
    }
    return self;
}

void spu_layout_free(SpuLayout *self)
{
    spu_analysis_unref(self->analysis);
    spu_timeline_unref(self->timeline);
    g_free(self->spots);
    g_free(self);
}

const SpuTimeline *spu_layout_get_timeline(const SpuLayout *self)
{
    return self->timeline;
}

const SpuLayoutOptions *spu_layout_get_options(const SpuLayout *self)
{
    return &self->options;
}

const SpuWidths *spu_layout_get_widths(const SpuLayout *self)
{
    return &self->widths;
}

guint spu_layout_count_rows(const SpuLayout *self)
{
    return self->n_rows;
}

guint spu_layout_event_from(const SpuLayout *self, guint row)
{
    guint low = self->begin, high = self->end;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (self->spots[middle].row < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static SpuRow row_for(const SpuLayout *self, SpuRowKind kind, guint event)
{
    return (SpuRow){.kind = kind,
                    .cycle = cycle_of(self, event),
                    .n_cycles = 1,
                    .slots = {SPU_NONE, SPU_NONE},
                    .first = (gint32)event,
                    .last = (gint32)event,
                    .iteration = spu_layout_event(self, event)->iteration};
}

static SpuRow stall_row(const SpuLayout *self, guint index, guint waiting)
{
    SpuRow row = row_for(self, SPU_ROW_STALL, waiting);
    guint nth = index - self->spots[waiting - 1].row;
    row.cycle = cycle_of(self, waiting - 1) + nth;
    row.starts_stall = nth == 1;
    if (index + 1 == self->spots[waiting].row)
        row.n_cycles = cycle_of(self, waiting) - row.cycle;
    return row;
}

static SpuRow issue_row(const SpuLayout *self, guint index, guint first)
{
    SpuRow row = row_for(self, self->spots[first].is_folded ? SPU_ROW_CALL : SPU_ROW_ISSUE, first);
    row.last = (gint32)spu_layout_event_from(self, index + 1) - 1;
    row.n_cycles = cycle_of(self, row.last) - row.cycle + 1;
    if (row.kind == SPU_ROW_ISSUE)
        for (gint32 i = row.first; i <= row.last; i++)
            row.slots[spu_insn_pipe(&spu_layout_event(self, i)->step.insn)] = i;
    return row;
}

SpuRow spu_layout_row(const SpuLayout *self, guint row)
{
    g_assert(row < self->n_rows);
    guint event = spu_layout_event_from(self, row);
    if (event < self->end)
        return self->spots[event].row == row ? issue_row(self, row, event) : stall_row(self, row, event);
    SpuRow drain = row_for(self, SPU_ROW_DRAIN, event - 1);
    drain.cycle += row - self->spots[event - 1].row;
    return drain;
}

gint32 spu_layout_row_of(const SpuLayout *self, guint event)
{
    return event >= self->begin && event < self->end ? (gint32)self->spots[event].row : SPU_NONE;
}

gint32 spu_layout_find(const SpuLayout *self, guint32 origin)
{
    for (guint i = self->begin; i < self->end; i++)
        if (spu_layout_event(self, i)->step.origin == origin && spu_layout_event(self, i)->iteration == 0)
            return (gint32)i;
    return SPU_NONE;
}
