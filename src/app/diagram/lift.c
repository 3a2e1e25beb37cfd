#include "app/diagram/lift.h"

#include "app/support/wording.h"

#include <math.h>

#define WORK_MICROSECONDS 6000
#define MAX_UNSEEN_PLACES 500 /* with more, gains are worked out only for the rows in view */

struct SpuLift {
    SpuPage *page;
    const SpuLayout *layout;
    SpuDrag *drag;
    SpuPick pick;
    bool literal;

    const SpuMovePlace *places;
    SpuDrop *marks; /* by place; the event is SPU_NONE where the diagram does not show it */
    guint n_places, n_unknown;

    bool is_aimed, is_refused;
    SpuMovePlace place;
    SpuDrop drop;
    guint32 blocker;
    SpuLayout *preview;
};

static const SpuEvent *event_at(const SpuLift *self, gint32 event)
{
    return &spu_layout_get_timeline(self->layout)->events[event];
}

static SpuRevision *revision_of(const SpuLift *self)
{
    return spu_document_get_revision(spu_page_get_document(self->page));
}

static gpointer event_key(guint32 origin, bool is_previous)
{
    return GUINT_TO_POINTER(origin | is_previous);
}

/* Each value is an event's index + 1. */
static GHashTable *index_events(const SpuLift *self)
{
    GHashTable *events = g_hash_table_new(NULL, NULL);
    for (guint i = spu_layout_get_timeline(self->layout)->n_events; i-- > 0;) {
        const SpuEvent *event = event_at(self, (gint32)i);
        if (event->iteration <= 0 && spu_layout_row_of(self->layout, i) != SPU_NONE)
            g_hash_table_insert(events, event_key(event->step.origin, event->iteration < 0), GUINT_TO_POINTER(i + 1));
    }
    return events;
}

static void find_marks(SpuLift *self)
{
    static const SpuDropSide sides[] = {[SPU_PLACE_BEFORE] = SPU_DROP_BEFORE,
                                        [SPU_PLACE_AFTER] = SPU_DROP_AFTER,
                                        [SPU_PLACE_FILL] = SPU_DROP_ON,
                                        [SPU_PLACE_PREVIOUS_ITERATION] = SPU_DROP_BEFORE};
    const GArray *places = spu_drag_places(self->drag);
    g_autoptr(GHashTable) events = index_events(self);
    self->places = (const SpuMovePlace *)(void *)places->data;
    self->n_places = self->n_unknown = places->len;
    self->marks = g_new(SpuDrop, places->len);
    for (guint i = 0; i < places->len; i++) {
        SpuMovePlace place = self->places[i];
        gpointer found =
            g_hash_table_lookup(events, event_key(place.address, place.kind == SPU_PLACE_PREVIOUS_ITERATION));
        self->marks[i] = (SpuDrop){(gint32)GPOINTER_TO_UINT(found) - 1, sides[place.kind], NAN};
    }
}

static void say(SpuLift *self, SpuTone tone, SpuPhrase *text)
{
    spu_page_notify(self->page, &(SpuNotice){tone, text, NULL, NULL});
    spu_phrase_free(text);
}

static void describe_marks(SpuLift *self)
{
    double best = 0;
    for (guint i = 0; i < self->n_places; i++)
        best = fmax(best, self->marks[i].gain);
    if (self->n_places == 0)
        say(self, SPU_TONE_PLAIN, spu_phrase_new(N_("This cannot move anywhere. Point at a place to see why.")));
    else if (spu_tone_of_gain(best) == SPU_TONE_GOOD)
        say(self, SPU_TONE_GOOD,
            spu_phrase_append(spu_phrase_new(N_("Drop on a solid mark. The best one:")), spu_phrase_of_gain(best)));
    else if (self->n_unknown)
        say(self, SPU_TONE_PLAIN, spu_phrase_new(N_("Each mark shows how the cycles change. Escape cancels.")));
    else
        say(self, SPU_TONE_PLAIN, spu_phrase_new(N_("No place saves cycles for this. Escape cancels.")));
}

SpuLift *spu_lift_new(SpuPage *page, const SpuLayout *layout, bool literal)
{
    SpuLift *self = g_new(SpuLift, 1);
    *self = (SpuLift){.page = page,
                      .layout = layout,
                      .drag = spu_pick_up(page, literal),
                      .pick = spu_page_get_pick(page),
                      .literal = literal,
                      .blocker = SPU_NO_ADDRESS};
    find_marks(self);
    describe_marks(self);
    return self;
}

void spu_lift_free(SpuLift *self)
{
    g_clear_pointer(&self->preview, spu_layout_free);
    spu_drag_free(self->drag);
    g_free(self->marks);
    g_free(self);
}

bool spu_lift_is_literal(const SpuLift *self)
{
    return self->literal;
}

static bool wraps(const SpuLift *self, guint index)
{
    return index < self->n_places && self->places[index].kind == SPU_PLACE_PREVIOUS_ITERATION;
}

/* Of equally good places the last, which keeps the result in its register for the shortest time. */
static guint best_wrap(const SpuLift *self)
{
    guint best = 0;
    for (guint i = 0; wraps(self, i); i++) {
        if (isnan(self->marks[best].gain) || self->marks[i].gain >= self->marks[best].gain)
            best = i;
    }
    return best;
}

bool spu_lift_can_wrap(const SpuLift *self, double *gain)
{
    *gain = wraps(self, 0) ? self->marks[best_wrap(self)].gain : NAN;
    return wraps(self, 0);
}

static void work_out(SpuLift *self, guint index)
{
    if (!isnan(self->marks[index].gain))
        return;
    self->marks[index].gain = spu_drag_gain(self->drag, self->places[index]);
    self->n_unknown--;
}

static void work_on_rows(SpuLift *self, gint32 first_row, gint32 last_row, gint64 deadline)
{
    for (guint i = 0; i < self->n_places && g_get_monotonic_time() < deadline; i++) {
        gint32 event = self->marks[i].event;
        gint32 row = event == SPU_NONE ? SPU_NONE : spu_layout_row_of(self->layout, event);
        if (row >= first_row && row <= last_row)
            work_out(self, i);
    }
}

bool spu_lift_work(SpuLift *self, gint32 first_row, gint32 last_row)
{
    guint n_unknown = self->n_unknown;
    gint64 deadline = g_get_monotonic_time() + WORK_MICROSECONDS;
    if (n_unknown == 0)
        return false;
    work_on_rows(self, first_row, last_row, deadline);
    if (self->n_places <= MAX_UNSEEN_PLACES)
        work_on_rows(self, SPU_NONE, G_MAXINT32, deadline);
    if (self->n_unknown != n_unknown && !self->is_aimed)
        describe_marks(self);
    return self->n_unknown != n_unknown;
}

static SpuPhrase *describe_place(const SpuLift *self)
{
    guint line = spu_program_line(revision_of(self)->program, self->place.address);
    switch (self->place.kind) {
    case SPU_PLACE_BEFORE:
        return spu_phrase_new(N_("It goes above line %u."), line);
    case SPU_PLACE_AFTER:
        return spu_phrase_new(N_("It goes below line %u."), line);
    case SPU_PLACE_FILL:
        return spu_phrase_new(N_("It replaces the no-op on line %u."), line);
    default:
        return spu_phrase_new(N_("It goes above line %u of the previous iteration, and a copy ahead of the loop."),
                              line);
    }
}

static void show_preview(SpuLift *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    SpuFigures figures;
    g_autoptr(SpuTimeline) timeline =
        spu_drag_preview(self->drag, self->place, spu_document_get_view(document), &figures);
    SpuLayoutOptions options = *spu_layout_get_options(self->layout);
    options.like = self->layout;
    options.unfolded = spu_page_get_unfolded(self->page, &options.n_unfolded);
    self->preview = spu_layout_new(revision_of(self)->analysis, timeline, &options);

    double before = spu_figures_cost(spu_document_get_figures(document));
    self->drop.gain = before - spu_figures_cost(&figures);
    SpuPhrase *text = spu_phrase_append(spu_phrase_of_gain(self->drop.gain), describe_place(self));
    if (self->literal)
        text = spu_phrase_append(text, spu_phrase_new(N_("The no-ops stay as they are.")));
    say(self, spu_tone_of_gain(self->drop.gain), text);
}

static void forget_aim(SpuLift *self)
{
    g_clear_pointer(&self->preview, spu_layout_free);
    self->is_aimed = self->is_refused = false;
    self->blocker = SPU_NO_ADDRESS;
}

static bool aim(SpuLift *self, SpuMovePlace place, SpuDrop drop)
{
    if (self->is_aimed && place.kind == self->place.kind && place.address == self->place.address)
        return false;
    forget_aim(self);
    self->is_aimed = true;
    self->place = place;
    self->drop = drop;
    g_autoptr(SpuMessages) messages = spu_messages_new();
    self->is_refused = !spu_drag_check(self->drag, place, messages);
    if (self->is_refused) {
        self->blocker =
            spu_program_address_of_line(revision_of(self)->program, spu_messages_first_error(messages)->line);
        spu_refuse_drop(self->page, self->drag, messages);
    } else {
        show_preview(self);
    }
    return true;
}

static bool aim_at_home(SpuLift *self)
{
    if (!self->is_aimed)
        return false;
    forget_aim(self);
    describe_marks(self);
    return true;
}

static const SpuLoop *loop_of(const SpuLift *self)
{
    return spu_document_get_selection(spu_page_get_document(self->page))->loop;
}

static SpuMovePlace place_of(const SpuLift *self, SpuDrop drop)
{
    static const SpuMovePlaceKind kinds[] = {
        [SPU_DROP_BEFORE] = SPU_PLACE_BEFORE, [SPU_DROP_AFTER] = SPU_PLACE_AFTER, [SPU_DROP_ON] = SPU_PLACE_FILL};
    const SpuEvent *event = event_at(self, drop.event);
    guint32 origin = event->step.origin;
    if (event->iteration == 0)
        return (SpuMovePlace){kinds[drop.side], origin};
    if (event->iteration > 0)
        return (SpuMovePlace){SPU_PLACE_AFTER, loop_of(self)->last};
    if (drop.side != SPU_DROP_AFTER)
        return (SpuMovePlace){SPU_PLACE_PREVIOUS_ITERATION, origin};
    return origin == loop_of(self)->last ? (SpuMovePlace){SPU_PLACE_BEFORE, loop_of(self)->first}
                                         : (SpuMovePlace){SPU_PLACE_PREVIOUS_ITERATION, origin + 4};
}

static bool is_home(const SpuLift *self, SpuMovePlace place)
{
    const SpuFlow *flow = revision_of(self)->analysis->flow;
    guint32 gap = place.kind == SPU_PLACE_AFTER ? place.address + 4 : place.address;
    guint32 end = place.kind == SPU_PLACE_FILL ? self->pick.last : self->pick.last + 4;
    return place.kind != SPU_PLACE_PREVIOUS_ITERATION && gap >= self->pick.first && gap <= end &&
           spu_flow_block_at(flow, place.address) == spu_flow_block_at(flow, self->pick.first);
}

bool spu_lift_aim(SpuLift *self, SpuDrop drop)
{
    if (drop.event == SPU_NONE)
        return aim_at_home(self);
    SpuMovePlace place = place_of(self, drop);
    return is_home(self, place) ? aim_at_home(self) : aim(self, place, drop);
}

bool spu_lift_aim_off_top(SpuLift *self)
{
    if (!wraps(self, 0))
        return aim(self, (SpuMovePlace){SPU_PLACE_PREVIOUS_ITERATION, loop_of(self)->last},
                   (SpuDrop){.event = SPU_NONE});
    for (guint i = 0; wraps(self, i) && self->n_places <= MAX_UNSEEN_PLACES; i++)
        work_out(self, i);
    guint best = best_wrap(self);
    return aim(self, self->places[best], self->marks[best]);
}

bool spu_lift_get_place(const SpuLift *self, SpuMovePlace *place)
{
    *place = self->place;
    return self->is_aimed;
}

void spu_lift_paint(SpuLift *self, SpuPainter *painter, SpuHighlights highlights, cairo_t *cr, SpuRect visible)
{
    highlights.lifted = true;
    highlights.blocker = self->blocker;
    highlights.hovered = highlights.focus = SPU_NONE;
    highlights.critical_path = NULL;
    spu_diagram_paint(painter, self->preview ? self->preview : self->layout, &highlights, cr, visible);
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(SpuDrop));
    for (guint i = 0; i < self->n_places; i++) {
        /* The no-ops that could be filled are elsewhere in a preview, and their marks would cover other text. */
        if (self->marks[i].event != SPU_NONE && !(self->preview && self->marks[i].side == SPU_DROP_ON))
            g_array_append_val(shown, self->marks[i]);
    }
    spu_diagram_paint_drops(painter, self->layout, (const SpuDrop *)(void *)shown->data, shown->len, cr, visible);
    if (self->is_aimed && self->drop.event != SPU_NONE)
        spu_diagram_paint_drop_line(painter, self->layout, self->drop, self->is_refused, cr);
}
