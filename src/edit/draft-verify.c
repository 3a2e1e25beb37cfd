/* Compares what an edited text assembles to with the draft that it was written from. A .set, a numeric label or a
 * macro that has been crossed can make the same text mean something else. */
#include "base/search.h"
#include "edit/draft.h"

/* A word of a code section that no alignment directive made. */
typedef struct {
    const SpuSlot *slot; /* NULL outside the site */
    guint32 origin;      /* SPU_NO_ADDRESS for a new no-op */
    guint32 address;     /* after the edit */
} Item;

typedef struct {
    const SpuDraft *draft;
    const SpuProgram *before, *after;
    guint8 *old_image, *new_image; /* without what relocations put in */
    GArray *items;
    guint32 blamed; /* the word of the old Program that differs */
} Comparison;

static bool is_item(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    return spu_program_word(program, address)->kind > SPU_WORD_UNCLAIMED && statement &&
           statement->kind != SPU_STATEMENT_ALIGN;
}

static const Item *nth_item(const Comparison *self, guint index)
{
    return &g_array_index(self->items, Item, index);
}

static void expect_words(Comparison *self, guint32 begin, guint32 end)
{
    for (guint32 at = begin; at < end; at += 4)
        if (is_item(self->before, at))
            g_array_append_vals(self->items, &((Item){NULL, at, 0}), 1);
}

static void expect(Comparison *self)
{
    expect_words(self, 0, self->draft->site->first);
    for (guint i = 0; i < self->draft->slots->len; i++) {
        const SpuSlot *slot = spu_draft_slot(self->draft, i);
        if (slot->fate == SPU_FATE_ADDED || (slot->fate != SPU_FATE_REMOVED && slot->kind != SPU_SLOT_ALIGNMENT &&
                                             is_item(self->before, slot->step.origin)))
            g_array_append_vals(self->items, &((Item){slot, slot->step.origin, 0}), 1);
    }
    expect_words(self, self->draft->site->last + 4, 4 * self->before->n_words);
}

static guint8 *blank_relocations(const SpuProgram *program)
{
    guint8 *image = g_memdup2(program->image, SPU_LOCAL_STORE_SIZE);
    for (guint i = 0; i < program->n_relocations; i++)
        spu_relocation_apply(program->relocations[i].type, image + program->relocations[i].offset, 0, 0);
    return image;
}

static bool same_words(Comparison *self)
{
    guint index = 0;
    for (guint32 at = 0; at < 4 * self->after->n_words; at += 4) {
        if (!is_item(self->after, at))
            continue;
        if (index == self->items->len)
            return false;
        Item *item = &g_array_index(self->items, Item, index++);
        bool is_new = item->slot && (item->slot->fate == SPU_FATE_ADDED || item->slot->added_displacement);
        item->address = at;
        if (spu_read_word(self->new_image + at) !=
            (is_new ? item->slot->step.insn.word : spu_read_word(self->old_image + item->origin))) {
            self->blamed = item->origin;
            return false;
        }
    }
    return index == self->items->len;
}

static bool same_data(const Comparison *self)
{
    if (self->before->n_sections != self->after->n_sections)
        return false;
    for (guint i = 0; i < self->before->n_sections; i++) {
        const SpuSection *old = &self->before->sections[i], *new = &self->after->sections[i];
        if (!(old->flags & SPU_SECTION_CODE) &&
            (old->size != new->size ||
             memcmp(self->old_image + old->address, self->new_image + new->address, old->size) != 0))
            return false;
    }
    return true;
}

static guint item_from(const Comparison *self, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, self->items->len, nth_item(self, index)->address < address);
    return index;
}

/* Where a byte of the new Program was in the old. */
static guint32 origin_of(const Comparison *self, guint32 address)
{
    const SpuSection *section = spu_program_section_at(self->after, address);
    if (section && !(section->flags & SPU_SECTION_CODE))
        return self->before->sections[section - self->after->sections].address + address - section->address;
    guint index = item_from(self, address & ~3u);
    bool is_known = index < self->items->len && nth_item(self, index)->address == (address & ~3u);
    return is_known ? nth_item(self, index)->origin | (address & 3) : SPU_NO_ADDRESS;
}

/* Orders items and the labels between them: the labels at an old address have twice that, plus one. */
static guint32 rank(const Item *item)
{
    return item->slot ? 2 * item->slot->home + (item->slot->side != SPU_SIDE_AHEAD) : 2 * item->origin + 1;
}

static bool lies_at_rank(const Comparison *self, guint32 address, guint32 wanted)
{
    guint index = item_from(self, address);
    return (index == 0 || rank(nth_item(self, index - 1)) < wanted) &&
           (index == self->items->len || rank(nth_item(self, index)) >= wanted);
}

static bool same_code_target(const Comparison *self, const SpuRelocation *old, guint32 was, guint32 is)
{
    if (spu_relocation_names_hinted_branch(old->type))
        return !(spu_program_insn(self->before, was)->flags & SPU_IS_BRANCH) || origin_of(self, is) == was;
    if (spu_program_word(self->before, was)->kind == SPU_WORD_DATA && is_item(self->before, was))
        return origin_of(self, is) == was && (is - was) % 16 == 0;
    /* Every way into a loop must run its new prologue, and its own branch must not. */
    const SpuLoop *loop = self->draft->site->selection.loop;
    bool enters = lies_at_rank(self, is, 2 * (was & ~3u)), skips = lies_at_rank(self, is, 2 * (was & ~3u) + 1);
    if (spu_program_insn(self->before, old->offset)->flags & SPU_IS_HINT)
        return enters || skips;
    return loop && old->offset == loop->last ? skips : enters;
}

static bool same_target(const Comparison *self, const SpuRelocation *old, const SpuRelocation *new)
{
    const SpuSymbol *a = &self->before->symbols[old->symbol], *b = &self->after->symbols[new->symbol];
    if (a->section != b->section)
        return false;
    guint32 was = a->value + (guint32)old->addend, is = b->value + (guint32) new->addend;
    const SpuSection *section = a->section < 0 ? NULL : &self->before->sections[a->section];
    if (!section || was - section->address > section->size)
        return g_strcmp0(a->name, b->name) == 0 && old->addend == new->addend;
    if (section->flags & SPU_SECTION_CODE)
        return same_code_target(self, old, was, is);
    return was - section->address == is - self->after->sections[b->section].address && (is - was) % 16 == 0;
}

static bool same_references(Comparison *self)
{
    g_autofree bool *is_matched = g_new0(bool, self->before->n_relocations + 1);
    for (guint i = 0; i < self->after->n_relocations; i++) {
        const SpuRelocation *new = &self->after->relocations[i];
        guint32 origin = origin_of(self, new->offset);
        guint count = 0;
        const SpuRelocation *old = spu_program_relocations_at(self->before, origin, &count);
        for (; count && old->type != new->type; count--)
            old++;
        if (!count || !same_target(self, old, new)) {
            self->blamed = origin;
            return false;
        }
        is_matched[old - self->before->relocations] = true;
    }
    for (guint i = 0; i < self->before->n_relocations; i++)
        if (!is_matched[i])
            return false;
    return true;
}

static void note_moved(const Comparison *self, SpuChange *change)
{
    for (guint i = 0; i < self->items->len; i++) {
        const Item *item = nth_item(self, i);
        bool is_moved = item->slot && item->slot->fate == SPU_FATE_MOVED;
        if (is_moved && change->moved_first == SPU_NO_ADDRESS)
            change->moved_first = item->address;
        if (is_moved)
            change->moved_last = item->address;
    }
}

static bool compare(const SpuDraft *draft, SpuChange *change, guint32 *blamed)
{
    g_autofree guint8 *old_image = blank_relocations(change->before->program);
    g_autofree guint8 *new_image = blank_relocations(change->after->program);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    Comparison self = {draft, change->before->program, change->after->program, old_image, new_image,
                       items, SPU_NO_ADDRESS};
    expect(&self);
    bool is_same = same_words(&self) && same_data(&self) && same_references(&self);
    if (is_same)
        note_moved(&self, change);
    *blamed = self.blamed;
    return is_same;
}

SpuChange *spu_draft_commit(const SpuDraft *self, SpuEdit *edit, SpuMessages *messages)
{
    SpuRevision *revision = self->site->revision;
    g_autoptr(SpuMessages) said = spu_messages_new();
    g_autoptr(SpuChange) change = spu_change_new(revision, edit, said);
    guint32 blamed = SPU_NO_ADDRESS;
    if (change && compare(self, change, &blamed))
        return g_steal_pointer(&change);

    SpuPosition position = spu_program_position(revision->program, blamed);
    position.file = revision->program->files->pdata[0];
    if (!change)
        spu_messages_add(messages, SPU_SEVERITY_ERROR, "unsafe-move", &position,
                         spu_phrase_append(spu_phrase_new(N_("the text would no longer assemble:")),
                                           spu_phrase_copy(spu_messages_first_error(said)->text)));
    else if (position.line)
        spu_error(messages, "unsafe-move", &position,
                  N_("line %u would mean something else after this edit; make the change in the text instead"),
                  position.line);
    else
        spu_error(messages, "unsafe-move", &position,
                  N_("the text would assemble to other code or data after this edit; make the change in the text "
                     "instead"));
    return NULL;
}
