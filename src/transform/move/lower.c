/* Says a move that nothing stands in the way of as a Rewrite. */
#include "transform/move/expansions.h"
#include "transform/move/move-private.h"

/* In a longer block, only the no-ops this near a move are laid out again. */
#define WHOLE_BLOCK_BYTES 2048
#define MARGIN_BYTES 256

typedef struct {
    const SpuDrag *drag;
    const SpuProgram *program;
    SpuRewrite *rewrite;
    GHashTable *added; /* to the displacement of each access, by address */
} Lowering;

static bool is_padding(const SpuProgram *program, guint32 address)
{
    return spu_program_word(program, address)->kind == SPU_WORD_PADDING;
}

SpuMovePlace spu_drag_resolve(const SpuDrag *self, SpuMovePlace place)
{
    const SpuProgram *program = self->revision->program;
    const SpuBlock *block = spu_flow_block_at(self->revision->analysis->flow, place.address);
    if (!is_padding(program, place.address))
        return (SpuMovePlace){place.kind == SPU_PLACE_FILL ? SPU_PLACE_BEFORE : place.kind, place.address};
    guint32 above = place.address, below = place.address;
    while (above > block->first && is_padding(program, above))
        above -= 4;
    while (below < block->last && is_padding(program, below))
        below += 4;
    if (place.kind == SPU_PLACE_PREVIOUS_ITERATION)
        return (SpuMovePlace){place.kind, below};
    bool goes_below = is_padding(program, above) || (place.kind == SPU_PLACE_AFTER && !is_padding(program, below));
    return goes_below ? (SpuMovePlace){SPU_PLACE_BEFORE, below} : (SpuMovePlace){SPU_PLACE_AFTER, above};
}

static const SpuStatement *statement_beside(const SpuDrag *self, SpuMovePlace place)
{
    const SpuProgram *program = self->revision->program;
    return &program->statements[spu_statement_within(program, spu_program_word(program, place.address)->statement,
                                                     self->span.parent)];
}

bool spu_drag_place_in(const SpuDrag *self, const SpuInstance *instance, SpuMovePlace place, SpuMovePlace *own)
{
    SpuSpan twin;
    *own = place;
    if (self->span.parent == SPU_NONE)
        return true;
    if (!spu_span_find_twin(self->revision->program, &instance->span, statement_beside(self, place), &twin))
        return false;
    own->address = place.kind == SPU_PLACE_AFTER ? twin.last : twin.first;
    return instance->span.begin != self->span.begin || own->address == place.address;
}

const SpuReach *spu_instance_reach(const SpuInstance *self, SpuMovePlace place)
{
    if (place.kind == SPU_PLACE_PREVIOUS_ITERATION)
        return &self->reaches[SPU_HEADING_AROUND];
    return &self->reaches[spu_place_rank(place) <= 2 * self->span.first ? SPU_HEADING_UP : SPU_HEADING_DOWN];
}

static void change_offsets(Lowering *self, const SpuReach *reach, guint32 rank)
{
    for (guint i = 0; i < reach->rewrites->len; i++) {
        const SpuOffsetChange *change = &g_array_index(reach->rewrites, SpuOffsetChange, i);
        gpointer access = GUINT_TO_POINTER(change->access);
        if (spu_reach_passes(reach, rank, change->rank))
            g_hash_table_insert(
                self->added, access,
                GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(self->added, access)) + change->added));
    }
}

static SpuInsn changed_insn(const Lowering *self, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    gint32 added = GPOINTER_TO_INT(g_hash_table_lookup(self->added, GUINT_TO_POINTER(address)));
    return added ? spu_insn_with_operand(insn, SPU_OPERAND_S14, insn->immediate + added) : *insn;
}

/* Returns how many words that makes. */
static guint quote(Lowering *self, SpuStretch *stretch, const SpuSpan *span, bool moves)
{
    guint count = 0;
    for (gint32 i = span->begin; i < span->end; i = spu_statement_end(self->program, i)) {
        const SpuStatement *statement = &self->program->statements[i];
        SpuSpan own;
        if (statement->kind == SPU_STATEMENT_ALIGN || !spu_span_of_statements(self->program, i, i, &own))
            continue;
        SpuPiece *piece = spu_stretch_quote(stretch, i, moves);
        if (statement->kind == SPU_STATEMENT_INSTRUCTION)
            piece->insn = changed_insn(self, statement->offset);
        if (moves)
            g_hash_table_remove(self->added, GUINT_TO_POINTER(statement->offset));
        count += (own.last - own.first) / 4 + 1;
    }
    return count;
}

static void add_nop(SpuStretch *stretch, guint32 address)
{
    spu_stretch_add(stretch, spu_insn_decode(spu_padding_word(address)), SPU_NO_ADDRESS);
}

/* The loop keeps its parity: an odd number of copies takes the place of a no-op just before them, or gets one more. */
static void copy_to_prologue(Lowering *self, const SpuSpan *span)
{
    guint32 top = self->drag->site->selection.first;
    const SpuStatement *anchor = spu_prologue_anchor(self->program, self->drag->site->selection.loop);
    SpuStretch *prologue = spu_rewrite_insert(self->rewrite, top, SPU_INSERT_AHEAD);
    if (quote(self, prologue, span, false) % 2 == 0 ||
        (anchor->kind == SPU_STATEMENT_ALIGN && anchor->alignment_power >= 3))
        return;
    if (anchor->offset >= 4 && spu_is_spare_nop(self->drag->revision->analysis, anchor->offset - 4))
        spu_rewrite_remove(self->rewrite, anchor->offset - 4, anchor->offset - 4);
    else
        add_nop(prologue, anchor->offset + 4);
}

/* The no-op goes to where the run was, so that nothing in between changes its half of a pair. */
static void trade_places(Lowering *self, guint32 nop)
{
    guint32 first = self->drag->span.first;
    if (!spu_is_spare_nop(self->drag->revision->analysis, nop))
        return;
    spu_rewrite_remove(self->rewrite, nop, nop);
    add_nop(spu_rewrite_insert(self->rewrite, first, SPU_INSERT_BEFORE), first);
}

static void repad(Lowering *self, SpuMovePlace place)
{
    const SpuFlow *flow = self->drag->revision->analysis->flow;
    guint32 low = MIN(self->drag->span.first, place.address), high = MAX(self->drag->span.last, place.address);
    guint32 first = spu_flow_block_at(flow, low)->first, last = spu_flow_block_at(flow, high)->last;
    if (last - first > WHOLE_BLOCK_BYTES) {
        first = low - MIN(low - first, MARGIN_BYTES);
        last = MIN(last, high + MARGIN_BYTES);
    }
    spu_rewrite_repad(self->rewrite, first, last);
}

/* Returns whether it relies on a setting. */
static bool move_instance(Lowering *self, const SpuInstance *instance, SpuMovePlace place)
{
    SpuMovePlace own;
    spu_drag_place_in(self->drag, instance, place, &own);
    const SpuReach *reach = spu_instance_reach(instance, own);
    if (own.kind == SPU_PLACE_PREVIOUS_ITERATION) {
        change_offsets(self, &instance->reaches[SPU_HEADING_UP], 0);
        copy_to_prologue(self, &instance->span);
    }
    change_offsets(self, reach, spu_place_rank(own));
    SpuStretch *stretch = spu_rewrite_insert(self->rewrite, own.address,
                                             own.kind == SPU_PLACE_AFTER ? SPU_INSERT_AFTER : SPU_INSERT_BEFORE);
    if (instance->span.begin != self->drag->span.begin)
        spu_stretch_echo(stretch);
    quote(self, stretch, &instance->span, true);
    return own.kind == SPU_PLACE_PREVIOUS_ITERATION ||
           (reach->relies && spu_reach_passes(reach, spu_place_rank(own), reach->reliance));
}

SpuRewrite *spu_drag_lower(const SpuDrag *self, SpuMovePlace place, bool repads)
{
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    Lowering lowering = {self, self->revision->program, spu_rewrite_new_at(self->site, 0), added};
    bool relies = false;
    for (guint i = 0; i < self->instances->len; i++)
        relies |=
            move_instance(&lowering, &g_array_index(self->instances, SpuInstance, i), spu_drag_resolve(self, place));
    g_autoptr(GList) accesses = g_hash_table_get_keys(added);
    for (const GList *access = accesses; access; access = access->next) {
        guint32 at = GPOINTER_TO_UINT(access->data);
        spu_stretch_add(spu_rewrite_replace(lowering.rewrite, at, at), changed_insn(&lowering, at), at);
    }
    if (self->span.parent != SPU_NONE)
        spu_rewrite_edit_definition(lowering.rewrite, self->span.parent);
    else if (place.kind == SPU_PLACE_FILL)
        trade_places(&lowering, place.address);
    if (repads && self->span.parent == SPU_NONE)
        repad(&lowering, place);
    spu_rewrite_set_flags(lowering.rewrite, SPU_WRITING_EXACT | SPU_WRITING_NAMES_APART |
                                                (relies ? SPU_WRITING_ONLY_ADDRESSES : SPU_WRITING_ANY_SETTING) |
                                                (self->flags & SPU_MOVE_WITH_COMMENTS ? SPU_WRITING_WITH_COMMENTS : 0));
    return lowering.rewrite;
}
