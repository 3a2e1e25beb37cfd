/* Follows the words of a Program through any edit of its text, to see whether its spacings hold. */
#include "edit/commands.h"
#include "rewrite/spacing.h"
#include "rewrite/span.h"

typedef struct {
    const SpuProgram *before, *after;
    gint32 *statements; /* for each old one the new, or SPU_NONE if the edit touches it */
} Correspondence;

static void match_statements(Correspondence *self, const SpuEdit *edit)
{
    const SpuProgram *before = self->before, *after = self->after;
    const SpuSplice *splices = (const SpuSplice *)(void *)edit->splices->data;
    guint passed = 0;
    gsize growth = 0; /* wraps when the text shrinks */
    gint32 twin = 0;
    for (gint32 old = 0, end; old < (gint32)before->n_statements; old = end) {
        const SpuStatement *statement = &before->statements[old];
        end = spu_statement_end(before, old);
        for (; passed < edit->splices->len && splices[passed].end <= statement->begin; passed++)
            growth += g_bytes_get_size(splices[passed].text) - (splices[passed].end - splices[passed].begin);
        while (twin < (gint32)after->n_statements && after->statements[twin].begin < statement->begin + growth)
            twin = spu_statement_end(after, twin);
        bool survives = (passed == edit->splices->len || splices[passed].begin >= statement->end) &&
                        twin < (gint32)after->n_statements &&
                        after->statements[twin].begin == statement->begin + growth &&
                        spu_statement_end(after, twin) - twin == end - old;
        for (gint32 i = old; i < end; i++)
            self->statements[i] = survives ? twin + i - old : SPU_NONE;
    }
}

static guint32 follow_word(const Correspondence *self, guint32 address)
{
    gint32 old = spu_program_word(self->before, address)->statement;
    if (spu_program_word(self->before, address)->kind == SPU_WORD_OUTSIDE || old == SPU_NONE ||
        self->statements[old] == SPU_NONE || self->before->statements[old].kind == SPU_STATEMENT_ALIGN)
        return SPU_NO_ADDRESS;
    return self->after->statements[self->statements[old]].offset + address - self->before->statements[old].offset;
}

static bool follow_labels(const Correspondence *self, guint32 address, guint32 *lowest, guint32 *highest)
{
    const SpuSymbol *label;
    *lowest = SPU_NO_ADDRESS;
    *highest = 0;
    for (guint nth = 0; (label = spu_program_label_at(self->before, address, nth)); nth++) {
        if (label->statement == SPU_NONE || self->statements[label->statement] == SPU_NONE ||
            self->before->statements[label->statement].kind != SPU_STATEMENT_LABEL)
            continue;
        guint32 now = self->after->statements[self->statements[label->statement]].offset;
        *lowest = MIN(*lowest, now);
        *highest = MAX(*highest, now);
    }
    return *lowest != SPU_NO_ADDRESS;
}

/* A place without a label lies anywhere between the words that were on either side of it. */
static bool follow(gconstpointer data, SpuSpacingEnd end, guint32 *lowest, guint32 *highest)
{
    const Correspondence *self = data;
    if (!end.is_place) {
        *lowest = *highest = follow_word(self, end.address);
        return *lowest != SPU_NO_ADDRESS;
    }
    if (follow_labels(self, end.address, lowest, highest))
        return true;
    const SpuSection *section = spu_program_section_at(self->before, end.address - MIN(end.address, 4));
    if (!section || self->before->n_sections != self->after->n_sections)
        return false;
    guint32 above = end.address, below = end.address, section_end = section->address + section->size;
    while (above >= section->address + 4 && follow_word(self, above - 4) == SPU_NO_ADDRESS)
        above -= 4;
    while (below < section_end && follow_word(self, below) == SPU_NO_ADDRESS)
        below += 4;
    *lowest = above >= section->address + 4 ? follow_word(self, above - 4) + 4
                                            : self->after->sections[section - self->before->sections].address;
    *highest = below < section_end ? follow_word(self, below) : *lowest + end.address - above;
    /* Code added at the end of a block must not push that end out. */
    if (self->before->fixed_addresses)
        *lowest = *highest - (below - end.address);
    return true;
}

static bool still_names_branch(const Correspondence *self, const SpuSpacing *hint)
{
    guint32 from = follow_word(self, hint->from.address), to = follow_word(self, hint->to.address);
    return from == SPU_NO_ADDRESS || to == SPU_NO_ADDRESS || spu_program_hinted_branch(self->after, from) == to;
}

bool spu_change_keeps_references(const SpuChange *change, SpuMessages *messages)
{
    const SpuProgram *before = change->before->program;
    g_autofree gint32 *statements = g_new(gint32, before->n_statements + 1);
    Correspondence correspondence = {before, change->after->program, statements};
    match_statements(&correspondence, change->edit);

    g_autoptr(GArray) spacings = spu_spacings_find(change->before, 0, 4 * before->n_words);
    for (guint i = 0; i < spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(spacings, SpuSpacing, i);
        /* An edit that makes a run long enough to hang may well bring its own guards, and a .org has been obeyed. */
        bool is_settled = spacing->kind == SPU_SPACING_UNGUARDED || spacing->kind == SPU_SPACING_ORG;
        if (!is_settled && !spu_spacing_holds(spacing, follow, &correspondence))
            return spu_spacing_refuse(spacing, change->before->analysis, "unsafe-edit", messages);
    }
    for (guint i = 0; i < spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(spacings, SpuSpacing, i);
        if (spacing->kind == SPU_SPACING_HINT && !still_names_branch(&correspondence, spacing)) {
            SpuPosition position = spu_program_position(before, spacing->owner);
            return spu_error(messages, "unsafe-edit", &position,
                             N_("the hint on line %u would no longer name its branch; give the branch a label of its "
                                "own"),
                             position.line);
        }
    }
    return true;
}
