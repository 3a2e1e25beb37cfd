#include "schedule/rotate.h"

#include "analysis/hints.h"
#include "edit/commands.h"
#include "rewrite/clipping.h"
#include "rewrite/lines.h"
#include "schedule/encode.h"
#include "schedule/print.h"

typedef struct {
    const SpuPassage *passage;
    const SpuProgram *program;
    guint32 exit;
    SpuEdit *edit;
    char *body;   /* what the new closing branch goes to */
    gint32 added; /* instructions, up to and with that branch */
} Rotation;

/* The relative branch that is taken when @op, which may also be an indirect one, is not. */
static SpuOp opposite_of_exit(SpuOp op)
{
    switch (op) {
    case SPU_OP_BIZ:
        return SPU_OP_BRNZ;
    case SPU_OP_BINZ:
        return SPU_OP_BRZ;
    case SPU_OP_BIHZ:
        return SPU_OP_BRHNZ;
    case SPU_OP_BIHNZ:
        return SPU_OP_BRHZ;
    default:
        return spu_op_opposite(op);
    }
}

static bool is_written_out(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    return statement && statement->parent == SPU_NONE;
}

/* The only branch between the ends of a loop that a jump closes, if that leaves it; else SPU_NO_ADDRESS. */
static guint32 find_exit(const SpuAnalysis *analysis, const SpuLoop *loop)
{
    const SpuProgram *program = analysis->program;
    const SpuBlock *top = spu_flow_block_at(analysis->flow, loop->first);
    const SpuBlock *end = spu_flow_block_at(analysis->flow, loop->last);
    if (end != top + 1 || end->n_predecessors != 1 || end->is_entry ||
        spu_program_insn(program, loop->last)->op != SPU_OP_BR ||
        opposite_of_exit(spu_program_insn(program, top->last)->op) == SPU_OP_INVALID)
        return SPU_NO_ADDRESS;
    for (guint32 at = loop->first; at < loop->last; at += 4)
        if (spu_is_call(program, at))
            return SPU_NO_ADDRESS;
    return is_written_out(program, top->last) && is_written_out(program, loop->last) ? top->last : SPU_NO_ADDRESS;
}

/* One instruction in the passage's style, without indent or line end. @second may be NULL. */
static char *spell(const Rotation *self, SpuOp op, const char *first, const char *second)
{
    g_autofree char *operands = g_strjoin(self->passage->style.spaces_operands ? ", " : ",", first, second, NULL);
    GString *line = g_string_new(NULL);
    spu_print_directive(self->passage, spu_ops[op].mnemonic, operands, line);
    return g_strstrip(g_string_free(line, FALSE));
}

/* Takes @text. */
static void replace(Rotation *self, guint32 address, char *text)
{
    const SpuStatement *statement = spu_program_statement(self->program, address);
    spu_edit_splice(self->edit, statement->begin, statement->end, text, -1);
    g_free(text);
}

/* The note of the loop's pixels goes to its new top. */
static void label_body(Rotation *self, const SpuStatement *note)
{
    const SpuRevision *revision = self->passage->revision;
    const SpuStatement *exit = spu_program_statement(self->program, self->exit);
    g_autofree char *label = g_strconcat(self->body, ":", NULL);
    spu_edit_insert_after(self->edit, revision, exit, label);
    if (note && note->parent == SPU_NONE) {
        g_autofree char *comment = g_strconcat("# spuvis: ", note->text, NULL);
        spu_edit_insert_after(self->edit, revision, exit, comment);
        spu_edit_remove(self->edit, revision, note);
    }
}

/* The copy goes above the labels by which hints name the closing branch. */
static void copy_head(Rotation *self)
{
    const SpuPassage *passage = self->passage;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint32 at = passage->first; at < self->exit; at += 4) {
        SpuItem item = spu_item_make(*spu_program_insn(self->program, at));
        if (spu_insn_is_nop(&item.insn) || item.insn.unit == SPU_UNIT_HB)
            continue;
        item.origin = at;
        spu_print_item(passage, &item, NULL, NULL, lines);
        spu_print_line_end(passage, spu_passage_at(passage, at), NULL, lines);
        self->added++;
    }
    const SpuStatement *place = spu_program_statement(self->program, passage->last);
    while (place[-1].kind == SPU_STATEMENT_LABEL && place[-1].parent == SPU_NONE)
        place--;
    if (lines->len > 0)
        spu_edit_paste_before(self->edit, passage->revision, place, lines, false);
}

static void aim_hints(Rotation *self)
{
    guint32 last = self->passage->last, reach = SPU_HINT_REACH_BYTES + 4;
    const SpuSymbol *label = spu_program_label_at(self->program, last, 0);
    bool is_named = label && !g_ascii_isdigit(label->name[0]);
    for (guint32 at = last - MIN(last, reach); at <= last + reach; at += 4)
        if (spu_program_is_code(self->program, at) && spu_program_hinted_branch(self->program, at) == last &&
            is_written_out(self->program, at))
            replace(self, at, is_named ? spell(self, SPU_OP_HBRR, label->name, self->body) : g_strdup("lnop"));
}

/* What follows the loop keeps its addresses modulo 8. */
static void close_loop(Rotation *self)
{
    const SpuPassage *passage = self->passage;
    const SpuInsn *exit = spu_program_insn(self->program, self->exit);
    const SpuStatement *closing = spu_program_statement(self->program, passage->last);
    char *const *operands = spu_passage_at(passage, self->exit)->operands;
    bool falls_out = spu_program_target(self->program, self->exit) == passage->last + 4;
    g_autofree char *leave = spell(self, exit->flags & SPU_IS_INDIRECT ? SPU_OP_BI : SPU_OP_BR, operands[1], NULL);
    replace(self, passage->last, spell(self, opposite_of_exit(exit->op), operands[0], self->body));
    if (!falls_out)
        spu_edit_insert_after(self->edit, passage->revision, closing, leave);
    if ((self->added + !falls_out) % 2 != 0)
        spu_edit_insert_after(self->edit, passage->revision, closing, passage->last % 8 ? "lnop" : "nop");
}

/* With nothing between the test and the jump, the two become one branch, and nothing is copied. */
static void rotate(Rotation *self, const SpuSelection *selection)
{
    const SpuRevision *revision = self->passage->revision;
    if (self->exit + 4 == selection->last) {
        self->body = g_strdup(spu_passage_at(self->passage, selection->last)->operands[0]);
        spu_edit_remove(self->edit, revision, spu_program_statement(self->program, self->exit));
        self->added = -1;
    } else {
        const char *name = selection->loop->label;
        g_autofree char *stem = g_strconcat(g_str_has_prefix(name, ".L") ? "" : ".L", name, "_body", NULL);
        self->body = spu_fresh_label(self->program, g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".", '_'));
        label_body(self, spu_selection_note(revision->analysis, selection));
        copy_head(self);
        aim_hints(self);
    }
    close_loop(self);
    g_free(self->body);
}

SpuChange *spu_rotate_loop(SpuRevision *revision, const SpuSelection *selection, SpuSelection *rotated)
{
    const SpuProgram *program = revision->program;
    guint32 exit =
        selection->loop && !program->fixed_addresses ? find_exit(revision->analysis, selection->loop) : SPU_NO_ADDRESS;
    if (exit == SPU_NO_ADDRESS)
        return NULL;
    g_autoptr(SpuPhrase) obstacle = NULL;
    g_autoptr(SpuPassage) passage = spu_passage_new(revision, selection->first, selection->last, false, &obstacle);
    if (!passage || passage->assignments->len > 0)
        return NULL;
    Rotation self = {passage, program, exit, .edit = spu_edit_new()};
    rotate(&self, selection);

    g_autoptr(SpuChange) change = spu_change_new(revision, self.edit, NULL);
    if (!change || !spu_change_keeps_references(change, NULL))
        return NULL;
    const SpuAnalysis *after = change->after->analysis;
    guint32 closing = selection->last + 4 * self.added;
    const SpuLoop *loop = spu_flow_loop_at(after->flow, closing);
    if (!loop || loop->last != closing || !loop->is_one_block)
        return NULL;
    *rotated = spu_selection_of_loop(after, loop);
    rotated->pixels = selection->pixels;
    rotated->unit = selection->unit;
    return g_steal_pointer(&change);
}
