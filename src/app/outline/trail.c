#include "app/outline/trail.h"

#include "analysis/references.h"

#define MOST_PLACES 200

typedef struct {
    SpuSelectionKind kind;
    guint32 first, last, cursor;
} TrailPlace;

struct SpuTrail {
    SpuPage *page;
    GArray *places; /* TrailPlace */
    guint present;
    const SpuProgram *program; /* only to tell when there is another */
    bool is_moving;
};

static TrailPlace *present_place(const SpuTrail *self)
{
    return &g_array_index(self->places, TrailPlace, self->present);
}

static void add_place(SpuTrail *self)
{
    TrailPlace copy = *present_place(self);
    g_array_set_size(self->places, self->present + 1);
    if (self->places->len == MOST_PLACES)
        g_array_remove_index(self->places, 0);
    g_array_append_val(self->places, copy);
    self->present = self->places->len - 1;
}

/* A selection that only follows its code through an edit is the same place. */
static void selected_cb(SpuPage *page)
{
    SpuTrail *self = spu_trail_of(page);
    const SpuSelection *selection = spu_document_get_selection(spu_page_get_document(page));
    if (!selection)
        return;
    const SpuProgram *program = spu_document_get_revision(spu_page_get_document(page))->program;
    const TrailPlace *was = present_place(self);
    if (was->kind != selection->kind || was->first != selection->first || was->last != selection->last) {
        if (program == self->program && !self->is_moving)
            add_place(self);
        *present_place(self) = (TrailPlace){selection->kind, selection->first, selection->last, SPU_NO_ADDRESS};
    }
    self->program = program;
}

/* The pick is cleared before another selection is made, and the old place should keep it. */
static void picked_cb(SpuPage *page)
{
    guint32 cursor = spu_page_get_pick(page).cursor;
    if (cursor != SPU_NO_ADDRESS)
        present_place(spu_trail_of(page))->cursor = cursor;
}

static void trail_free(gpointer self)
{
    g_array_unref(((SpuTrail *)self)->places);
    g_free(self);
}

SpuTrail *spu_trail_of(SpuPage *page)
{
    SpuTrail *self = g_object_get_data(G_OBJECT(page), "trail");
    if (self)
        return self;
    self = g_new(SpuTrail, 1);
    *self = (SpuTrail){.page = page, .places = g_array_new(FALSE, FALSE, sizeof(TrailPlace))};
    g_array_append_vals(self->places, &(TrailPlace){.first = SPU_NO_ADDRESS, .cursor = SPU_NO_ADDRESS}, 1);
    g_object_set_data_full(G_OBJECT(page), "trail", self, trail_free);
    spu_document_watch(spu_page_get_document(page), page, G_CALLBACK(selected_cb), "selection", NULL);
    g_signal_connect(page, "picked", G_CALLBACK(picked_cb), NULL);
    selected_cb(page);
    return self;
}

void spu_trail_go_to(SpuTrail *self, guint32 address)
{
    spu_page_set_stretch(self->page, NULL);
    add_place(self);
    self->is_moving = true;
    spu_page_go_to_address(self->page, address);
    self->is_moving = false;
}

bool spu_trail_can_step(const SpuTrail *self, int step)
{
    return self->present + (guint)step < self->places->len;
}

/* Edits may have moved the code since, so this is whatever of that kind is there now. */
static SpuSelection find_selection(const SpuAnalysis *analysis, TrailPlace place)
{
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, place.first);
    const SpuFunction *function = spu_function_at(analysis, place.first);
    SpuSelection lines;
    if (place.kind == SPU_SELECTION_LOOP && loop) {
        const SpuLoop *outer = loop;
        while (outer->last != place.last && outer->parent != SPU_NONE)
            outer = &analysis->flow->loops[outer->parent];
        return spu_selection_of_loop(analysis, outer->last == place.last ? outer : loop);
    }
    if (place.kind == SPU_SELECTION_LINES &&
        spu_selection_of_lines(analysis, spu_program_line(analysis->program, place.first),
                               spu_program_line(analysis->program, place.last), &lines, NULL))
        return lines;
    return function && place.kind != SPU_SELECTION_FILE ? spu_selection_of_function(analysis, function)
                                                        : spu_selection_of_file(analysis);
}

void spu_trail_step(SpuTrail *self, int step)
{
    g_return_if_fail(spu_trail_can_step(self, step));
    self->present += (guint)step;
    TrailPlace place = *present_place(self);
    SpuSelection selection =
        find_selection(spu_document_get_revision(spu_page_get_document(self->page))->analysis, place);
    self->is_moving = true;
    spu_page_select(self->page, &selection);
    spu_page_pick(self->page, place.cursor, place.cursor);
    self->is_moving = false;
}
