/* Picks a run up, and decides where it may go. */
#include "transform/move/expansions.h"
#include "transform/move/move-private.h"
#include "transform/move/refusal.h"

/* Of source that may be assembled to list the places. Those past it are tried when the pointer is over them. */
#define TRIAL_BYTES (1u << 20)

static void instance_clear(gpointer data)
{
    for (SpuHeading way = 0; way < SPU_N_HEADINGS; way++)
        spu_reach_clear(&((SpuInstance *)data)->reaches[way]);
}

static SpuDrag *drag_new(SpuRevision *revision, SpuMoveFlags flags, const SpuPromises *promises)
{
    SpuDrag *self = g_new0(SpuDrag, 1);
    self->revision = spu_revision_ref(revision);
    self->flags = flags;
    self->promises = promises ? *promises : (SpuPromises){0};
    self->refusal = spu_messages_new();
    self->span.parent = SPU_NONE;
    self->instances = g_array_new(FALSE, FALSE, sizeof(SpuInstance));
    g_array_set_clear_func(self->instances, instance_clear);
    return self;
}

static bool is_own_text(SpuDrag *self, const SpuSpan *span)
{
    const SpuProgram *program = self->revision->program;
    const SpuStatement *first = &program->statements[span->begin];
    SpuPosition position = spu_program_position(program, span->first);
    if (first->file != 0)
        return spu_error(self->refusal, "unsafe-move", &position,
                         N_("this instruction is written in %s, which is never changed from here; open that file, or "
                            "expand line %u in place"),
                         (const char *)program->files->pdata[first->file], position.line);
    if (span->parent != SPU_NONE && first->begin == program->statements[span->parent].begin)
        return spu_error(self->refusal, "unsafe-move", &position,
                         N_("the preprocessor makes line %u into several statements; move the whole line, or expand "
                            "it in place"),
                         position.line);
    return true;
}

static void pick_up(SpuDrag *self, const SpuSelection *selection, const SpuSpan *span)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    self->span = *span;
    if (!is_own_text(self, span))
        return;
    if (span->parent != SPU_NONE)
        self->flags &= ~SPU_MOVE_REWRITE;

    g_autoptr(GArray) spans = spu_span_expansions(analysis->program, span);
    g_autoptr(SpuDependences) dependences = NULL;
    guint32 first = span->first, last = span->last;
    for (guint i = 0; i < spans->len; i++) {
        SpuInstance instance = {.span = g_array_index(spans, SpuSpan, i)};
        spu_reach_find(analysis, &instance.span, selection->loop, self->flags, &self->promises, &dependences,
                       instance.reaches);
        first = MIN(first, instance.reaches[SPU_HEADING_UP].limit / 2);
        last = MAX(last, instance.span.last);
        /* A refusal names the expansion that is being dragged, if that is one of those to blame. */
        g_array_insert_val(self->instances, instance.span.begin == span->begin ? 0 : self->instances->len, instance);
    }
    self->site = spu_site_new(self->revision, selection, first, last);
    self->cost = spu_site_own_score(self->site).cost;
}

SpuDrag *spu_drag_new_of_span(SpuRevision *revision, const SpuSelection *selection, const SpuSpan *span,
                              SpuMoveFlags flags, const SpuPromises *promises)
{
    SpuDrag *self = drag_new(revision, flags, promises);
    pick_up(self, selection, span);
    return self;
}

SpuDrag *spu_drag_new(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last,
                      SpuMoveFlags flags, const SpuPromises *promises)
{
    SpuDrag *self = drag_new(revision, flags, promises);
    SpuSpan span;
    if (spu_span_find(revision->program, first, last, &span, self->refusal))
        pick_up(self, selection, &span);
    return self;
}

void spu_drag_free(SpuDrag *self)
{
    if (!self)
        return;
    spu_arrangement_free(self->arrangement);
    spu_rewrite_free(self->rewrite);
    g_clear_pointer(&self->places, g_array_unref);
    spu_site_free(self->site);
    g_array_unref(self->instances);
    spu_messages_free(self->refusal);
    spu_revision_unref(self->revision);
    g_free(self);
}

bool spu_drag_is_in_definition(const SpuDrag *self)
{
    return self->span.parent != SPU_NONE;
}

static bool refuse_place(const SpuDrag *self, SpuMovePlace place, SpuMessages *messages)
{
    SpuPosition position = spu_program_position(self->revision->program, place.address);
    if (spu_drag_is_in_definition(self))
        return spu_error(messages, "unsafe-move", &position,
                         N_("a line of a definition can only go between other lines that every expansion of it has; "
                            "expand line %u in place to move it further"),
                         spu_program_line(self->revision->program, self->span.first));
    return spu_error(messages, "unsafe-move", &position,
                     N_("nothing can be written at this place in line %u; choose a place beside it, or expand it if "
                        "it is a call"),
                     position.line);
}

static bool has_anchor(const SpuDrag *self, const SpuInstance *instance, SpuMovePlace place)
{
    const SpuProgram *program = self->revision->program;
    if (place.address >= instance->span.first && place.address <= instance->span.last)
        return false;
    return place.kind == SPU_PLACE_AFTER ? spu_anchor_after(program, place.address, instance->span.parent)
                                         : spu_anchor_before(program, place.address, instance->span.parent);
}

static bool is_within(const SpuReach *reach, SpuMovePlace place, SpuMessages *messages)
{
    if (spu_reach_passes(reach, reach->limit, spu_place_rank(place)))
        return true;
    spu_messages_extend(messages, reach->reason);
    return false;
}

/* Sets @doubter to a reach that has doubts about the place, or to NULL. */
static bool is_reachable(const SpuDrag *self, SpuMovePlace place, const SpuReach **doubter, SpuMessages *messages)
{
    const SpuLoop *loop = self->site->selection.loop;
    const SpuInstance *dragged = &g_array_index(self->instances, SpuInstance, 0);
    *doubter = NULL;
    if (!is_within(spu_instance_reach(dragged, place), place, messages))
        return false;
    if (!has_anchor(self, dragged, place) || (place.kind == SPU_PLACE_PREVIOUS_ITERATION && place.address > loop->last))
        return refuse_place(self, place, messages);
    for (guint i = 0; i < self->instances->len; i++) {
        const SpuInstance *instance = &g_array_index(self->instances, SpuInstance, i);
        SpuMovePlace own;
        if (!spu_drag_place_in(self, instance, place, &own) || !has_anchor(self, instance, own))
            return refuse_place(self, place, messages);
        const SpuReach *reach = spu_instance_reach(instance, own);
        if (!is_within(reach, own, messages))
            return false;
        if (reach->doubted != SPU_NONE && spu_reach_passes(reach, spu_place_rank(own), reach->doubt))
            *doubter = reach;
    }
    return true;
}

static void pass_on(const SpuMessages *said, const char *kind, SpuMessages *messages)
{
    const SpuMessage *error = spu_messages_first_error(said);
    spu_messages_add(messages, SPU_SEVERITY_ERROR, kind, &(SpuPosition){.file = error->file, .line = error->line},
                     spu_phrase_copy(error->text));
}

SpuProposal *spu_write_edit(const SpuRewrite *rewrite, const char *kind, SpuMessages *messages)
{
    g_autoptr(SpuMessages) said = spu_messages_new();
    SpuProposal *proposal = spu_rewrite_write(rewrite, said);
    if (!proposal)
        pass_on(said, kind, messages);
    return proposal;
}

SpuChange *spu_prove_edit(SpuProposal *proposal, const SpuPromises *promises, const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuProposal) owned = proposal;
    return owned ? spu_change_prove(owned, promises, 0, job, messages) : NULL;
}

/* Sets @was_tried if the text had to be assembled, which happens only with @may_try. */
static bool check(SpuDrag *self, SpuMovePlace place, bool may_try, bool *was_tried, SpuMessages *messages)
{
    const SpuProgram *program = self->revision->program;
    const SpuReach *doubter;
    if (self->refusal->n_errors) {
        spu_messages_extend(messages, self->refusal);
        return false;
    }
    if (place.kind == SPU_PLACE_FILL && !spu_insn_is_nop(spu_program_insn(program, place.address)))
        return refuse_place(self, place, messages);
    if (!is_reachable(self, spu_drag_resolve(self, place), &doubter, messages))
        return false;
    g_autoptr(SpuMessages) said = spu_messages_new();
    g_autoptr(SpuRewrite) rewrite = spu_drag_lower(self, place, false);
    g_autoptr(SpuArrangement) arrangement = spu_site_arrange(rewrite, said);
    if (!arrangement) {
        pass_on(said, "unsafe-move", messages);
        return false;
    }
    *was_tried = doubter && may_try;
    if (!*was_tried)
        return true;
    bool is_own_doubt = doubter->doubted >= self->span.begin && doubter->doubted < self->span.end;
    g_autoptr(SpuProposal) trial = spu_write_edit(rewrite, "unsafe-move", is_own_doubt ? messages : NULL);
    if (!trial && !is_own_doubt)
        spu_refuse_statement(&(SpuRefusal){program, &self->span, messages}, doubter->doubted);
    return trial != NULL;
}

bool spu_drag_check(SpuDrag *self, SpuMovePlace place, SpuMessages *messages)
{
    bool was_tried;
    return check(self, place, true, &was_tried, messages);
}

static void list_place(SpuDrag *self, SpuMovePlaceKind kind, guint32 address, gsize *tried_bytes)
{
    SpuMovePlace place = {kind, address};
    bool was_tried = false;
    if (check(self, place, *tried_bytes < TRIAL_BYTES, &was_tried, NULL))
        g_array_append_val(self->places, place);
    *tried_bytes += was_tried ? g_bytes_get_size(self->revision->source) : 0;
}

static void list_places(SpuDrag *self)
{
    const SpuProgram *program = self->revision->program;
    const SpuReach *reaches = g_array_index(self->instances, SpuInstance, 0).reaches;
    gsize tried_bytes = 0;
    if (reaches[SPU_HEADING_AROUND].limit != G_MAXUINT32)
        for (guint32 at = reaches[SPU_HEADING_AROUND].limit / 2; at <= self->site->selection.last; at += 4)
            if (spu_program_word(program, at)->kind == SPU_WORD_CODE)
                list_place(self, SPU_PLACE_PREVIOUS_ITERATION, at, &tried_bytes);

    for (guint32 at = reaches[SPU_HEADING_UP].limit / 2; at <= reaches[SPU_HEADING_DOWN].limit / 2; at += 4) {
        guint listed = self->places->len;
        if (spu_program_word(program, at)->kind != SPU_WORD_CODE)
            continue;
        if (at != self->span.last + 4)
            list_place(self, SPU_PLACE_BEFORE, at, &tried_bytes);
        if (spu_insn_is_nop(spu_program_insn(program, at)) && !spu_drag_is_in_definition(self) &&
            spu_program_statement(program, at)->parent == SPU_NONE && self->places->len > listed)
            list_place(self, SPU_PLACE_FILL, at, &tried_bytes);
        /* After one instruction is before the next, unless something stands between them. */
        if (at + 4 != self->span.first &&
            (spu_place_rank((SpuMovePlace){SPU_PLACE_AFTER, at}) == reaches[SPU_HEADING_DOWN].limit ||
             spu_program_word(program, at + 4)->kind != SPU_WORD_CODE))
            list_place(self, SPU_PLACE_AFTER, at, &tried_bytes);
    }
}

const GArray *spu_drag_places(SpuDrag *self)
{
    if (!self->places) {
        self->places = g_array_new(FALSE, FALSE, sizeof(SpuMovePlace));
        if (!self->refusal->n_errors)
            list_places(self);
    }
    return self->places;
}

static const SpuArrangement *arrange(SpuDrag *self, SpuMovePlace place)
{
    if (!self->rewrite || self->previewed.kind != place.kind || self->previewed.address != place.address) {
        spu_arrangement_free(self->arrangement);
        spu_rewrite_free(self->rewrite);
        self->rewrite = spu_drag_lower(self, place, self->flags & SPU_MOVE_KEEP_PAIRS);
        self->arrangement = spu_arrangement_new(self->rewrite);
        self->previewed = place;
    }
    return self->arrangement;
}

double spu_drag_gain(SpuDrag *self, SpuMovePlace place)
{
    return self->cost - spu_site_score(arrange(self, place)).cost;
}

SpuTimeline *spu_drag_preview(SpuDrag *self, SpuMovePlace place, SpuView view, SpuFigures *figures)
{
    return spu_site_timeline(arrange(self, place), view, figures);
}

SpuProposal *spu_drag_propose(SpuDrag *self, SpuMovePlace place, SpuMessages *messages)
{
    if (!spu_drag_check(self, place, messages))
        return NULL;
    g_autoptr(SpuRewrite) rewrite = spu_drag_lower(self, place, self->flags & SPU_MOVE_KEEP_PAIRS);
    return spu_write_edit(rewrite, "unsafe-move", messages);
}

SpuChange *spu_drag_drop(SpuDrag *self, SpuMovePlace place, const SpuJob *job, SpuMessages *messages)
{
    return spu_prove_edit(spu_drag_propose(self, place, messages), &self->promises, job, messages);
}
