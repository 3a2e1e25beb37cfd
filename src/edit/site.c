/* Reads a stretch of the Program into slots. */
#include "edit/draft.h"

static void append(SpuSite *self, SpuSlotKind kind, gint32 statement, guint32 address, SpuSide side)
{
    SpuSlot slot = {.step = {.address = address, .origin = address},
                    .statement = statement,
                    .home = address,
                    .kind = kind,
                    .side = side};
    if (kind == SPU_SLOT_INSTRUCTION)
        slot.step = spu_analysis_step(self->revision->analysis, address);
    g_array_append_val(self->slots, slot);
}

/* Alignment directives that emit nothing now will once the code before them shifts. */
static void append_idle_alignments(SpuSite *self, guint32 address)
{
    const SpuStatement *statements = self->revision->program->statements;
    const SpuBlock *block = spu_flow_block_at(self->revision->analysis->flow, address);
    gint32 own = spu_program_word(self->revision->program, address)->statement, begin = own, last_label = SPU_NONE;
    for (; begin > 0; begin--) {
        const SpuStatement *earlier = &statements[begin - 1];
        if (earlier->section != statements[own].section)
            continue;
        if (earlier->offset != address && earlier->kind != SPU_STATEMENT_CALL)
            break;
        if (earlier->kind == SPU_STATEMENT_LABEL)
            last_label = MAX(last_label, begin - 1);
    }
    for (gint32 i = begin; i < own; i++)
        if (statements[i].kind == SPU_STATEMENT_ALIGN && statements[i].section == statements[own].section)
            append(self, SPU_SLOT_ALIGNMENT, i, address,
                   i < last_label && block && block->first == address ? SPU_SIDE_AHEAD : SPU_SIDE_BEFORE);
}

static void read_slots(SpuSite *self)
{
    const SpuProgram *program = self->revision->program;
    for (guint32 at = self->first; at <= self->last; at += 4) {
        const SpuWord *word = spu_program_word(program, at);
        const SpuStatement *statement = spu_program_statement(program, at);
        bool starts = statement && statement->offset == at;
        if (starts)
            append_idle_alignments(self, at);
        if (word->kind == SPU_WORD_PADDING && starts) {
            append(self, SPU_SLOT_ALIGNMENT, word->statement, at, SPU_SIDE_AT);
            at += statement->size - 4;
            self->last = MAX(self->last, at);
        } else {
            append(self, spu_program_is_code(program, at) ? SPU_SLOT_INSTRUCTION : SPU_SLOT_DATA, word->statement, at,
                   SPU_SIDE_AT);
        }
    }
}

static void cover_block(SpuSite *self, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(self->revision->analysis->flow, address);
    if (block) {
        self->first = MIN(self->first, block->first);
        self->last = MAX(self->last, block->last);
    }
}

SpuSite *spu_site_new(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last)
{
    SpuSite *self = g_new0(SpuSite, 1);
    self->revision = spu_revision_ref(revision);
    self->selection = *selection;
    self->path = selection->loop ? spu_path_new(revision->analysis, selection->loop) : NULL;
    self->first = MIN(first, selection->first);
    self->last = MAX(last, selection->last);
    cover_block(self, self->first);
    cover_block(self, self->last);
    /* A prologue goes into the block before, and an alignment directive in the block after takes up a shift. */
    cover_block(self, self->first - 4);
    cover_block(self, self->last + 4);
    self->slots = g_array_sized_new(FALSE, FALSE, sizeof(SpuSlot), (self->last - self->first) / 4 + 1);
    read_slots(self);
    return self;
}

void spu_site_free(SpuSite *self)
{
    if (!self)
        return;
    g_clear_pointer(&self->spacings, g_array_unref);
    g_array_unref(self->slots);
    spu_path_free(self->path);
    spu_revision_unref(self->revision);
    g_free(self);
}
