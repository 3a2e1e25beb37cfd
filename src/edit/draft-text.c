/* Writes a draft out as an edit of the source. */
#include "edit/draft.h"
#include "rewrite/clipping.h"
#include "rewrite/lines.h"

typedef struct {
    const SpuDraft *draft;
    const SpuRevision *revision;
    SpuEdit *edit;
    bool with_comments;
} Writer;

static const SpuStatement *outermost(const Writer *self, const SpuSlot *slot)
{
    return spu_program_outermost(self->revision->program, &self->revision->program->statements[slot->statement]);
}

/* A number stays a number in its base, and an expression keeps its names. */
static char *add_to_displacement(const char *written, gint32 added)
{
    const char *digits = written + (*written == '-');
    char *end;
    gint64 sum = g_ascii_strtoll(written, &end, 0) + added;
    if (*end)
        return g_strdup_printf(strpbrk(written, "<>&|^!=") ? "(%s)%+d" : "%s%+d", written, added);
    if (g_ascii_strncasecmp(digits, "0x", 2) == 0)
        return g_strdup_printf("%s0x%x", sum < 0 ? "-" : "", (guint)ABS(sum));
    return g_strdup_printf("%d", (int)sum);
}

/* The statement of a load or store, with the slot's displacement. */
static GString *rewrite(const Writer *self, const SpuSlot *slot)
{
    const SpuStatement *statement = outermost(self, slot);
    const char *source = g_bytes_get_data(self->revision->source, NULL);
    GString *text = g_string_new_len(source + statement->begin, statement->end - statement->begin);
    const char *comma = strchr(text->str, ','), *base = text->str + text->len;
    if (!slot->added_displacement || !comma)
        return text;
    int depth = 0;
    do {
        base--;
        depth += (*base == ')') - (*base == '(');
    } while (base > comma + 1 && depth > 0);
    const char *begin = comma + 1 + strspn(comma + 1, " \t");
    g_autofree char *written = g_strchomp(g_strndup(begin, MAX(base - begin, 0)));
    g_autofree char *sum = add_to_displacement(written, slot->added_displacement);
    gssize offset = begin - text->str;
    return g_string_insert(g_string_erase(text, offset, (gssize)strlen(written)), offset, sum);
}

/* Cuts the statements that are moved from slot *@index on and share a line, and passes them. */
static GString *cut(const Writer *self, guint *index)
{
    const SpuSlot *slot = spu_draft_slot(self->draft, *index), *last = slot;
    for (; *index + 1 < self->draft->slots->len; ++*index, last++) {
        const SpuSlot *next = last + 1;
        if (next->fate != SPU_FATE_MOVED || slot->added_displacement || next->added_displacement ||
            outermost(self, next)->line != outermost(self, last)->line)
            break;
        const SpuStatement *statements = self->revision->program->statements;
        if (outermost(self, next) - statements >
            spu_statement_end(self->revision->program, (gint32)(outermost(self, last) - statements)))
            break;
    }
    const SpuStatement *first = outermost(self, slot);
    gsize offset;
    GString *lines =
        spu_edit_cut(self->edit, self->revision, first, outermost(self, last), self->with_comments, &offset);
    if (slot->added_displacement) {
        g_autoptr(GString) text = rewrite(self, slot);
        g_string_insert_len(g_string_erase(lines, (gssize)offset, first->end - first->begin), (gssize)offset, text->str,
                            (gssize)text->len);
    }
    return lines;
}

static const SpuStatement *find_anchor(const Writer *self, const SpuSlot *slot)
{
    const SpuProgram *program = self->revision->program;
    if (slot->side == SPU_SIDE_AHEAD)
        return self->draft->prologue_anchor;
    const SpuStatement *anchor =
        slot->side == SPU_SIDE_BEFORE ? spu_anchor_before(program, slot->home, SPU_NONE) : NULL;
    return anchor ? anchor : spu_program_outermost(program, spu_program_statement(program, slot->home));
}

static GString *make_nop(const Writer *self, const SpuSlot *slot)
{
    const char *mnemonic = spu_ops[slot->step.insn.op].mnemonic;
    const SpuStatement *neighbour = spu_program_statement(self->revision->program, slot->home);
    g_autofree char *text = g_ascii_isupper(*neighbour->text) ? g_ascii_strup(mnemonic, -1) : g_strdup(mnemonic);
    return spu_clipping_new(self->revision, find_anchor(self, slot), text, -1);
}

static GString *make_lines(const Writer *self, guint *index)
{
    const SpuSlot *slot = spu_draft_slot(self->draft, *index);
    if (slot->fate == SPU_FATE_MOVED)
        return cut(self, index);
    if (slot->fate == SPU_FATE_ADDED)
        return make_nop(self, slot);
    g_autoptr(GString) text = rewrite(self, slot);
    GString *lines = spu_clipping_new(self->revision, outermost(self, slot), text->str, (gssize)text->len);
    /* The slots of a call are copied by copying the call once. */
    for (; *index + 1 < self->draft->slots->len && slot[1].fate == SPU_FATE_COPIED &&
           outermost(self, slot + 1) == outermost(self, slot);
         slot++)
        ++*index;
    return lines;
}

/* Pastes the new slots from *@index on that stand in one place, and passes them. */
static void paste(const Writer *self, guint *index)
{
    const SpuSlot *first = spu_draft_slot(self->draft, *index);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (; *index < self->draft->slots->len; ++*index) {
        const SpuSlot *slot = spu_draft_slot(self->draft, *index);
        if (slot->fate < SPU_FATE_MOVED || slot->home != first->home || slot->side != first->side)
            break;
        g_autoptr(GString) more = make_lines(self, index);
        g_string_append_len(lines, more->str, (gssize)more->len);
    }
    if (first->side > SPU_SIDE_AT)
        spu_edit_paste_after(self->edit, self->revision, find_anchor(self, first), lines);
    else
        spu_edit_paste_before(self->edit, self->revision, find_anchor(self, first), lines, self->with_comments);
}

static void change_in_place(const Writer *self, const SpuSlot *slot)
{
    if (slot->fate == SPU_FATE_KEPT && slot->added_displacement) {
        g_autoptr(GString) text = rewrite(self, slot);
        spu_edit_splice(self->edit, outermost(self, slot)->begin, outermost(self, slot)->end, text->str,
                        (gssize)text->len);
    } else if (slot->fate == SPU_FATE_REMOVED && slot->kind == SPU_SLOT_INSTRUCTION &&
               spu_draft_word(self->draft, slot->step.origin) == SPU_NO_ADDRESS) {
        spu_edit_remove(self->edit, self->revision, outermost(self, slot));
    }
}

SpuEdit *spu_draft_write(const SpuDraft *self, bool with_comments)
{
    Writer writer = {self, self->site->revision, spu_edit_new(), with_comments};
    for (guint index = 0; index < self->slots->len;) {
        if (spu_draft_slot(self, index)->fate >= SPU_FATE_MOVED)
            paste(&writer, &index);
        else
            change_in_place(&writer, spu_draft_slot(self, index++));
    }
    spu_edit_tidy(writer.edit, writer.revision->source);
    return writer.edit;
}
