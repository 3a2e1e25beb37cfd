/* Comments that are written here go into the user's source, which is not translated. */
#include "rewrite/text.h"

#include "analysis/pixels.h"
#include "analysis/room.h"
#include "rewrite/clipping.h"
#include "rewrite/labels.h"
#include "rewrite/lines.h"
#include "rewrite/names.h"
#include "rewrite/remarks.h"

#define PAIR_INDENT "  "

typedef struct {
    const SpuArrangement *arrangement;
    const SpuRewrite *rewrite;
    const SpuRevision *revision;
    const SpuProgram *program;
    SpuLabelling *labelling;
    GHashTable *assignments;
    GHashTable *taken; /* the statements that are written elsewhere: labels, notes and moved instructions */
    GHashTable *calls;
    SpuEdit *edit;
    guint32 blamed; /* a word where nothing can be written */
} Writer;

static const SpuSpot *spot_at(const Writer *self, guint index)
{
    return spu_spot_at(self->arrangement, index);
}

/* The statement that makes the word at @old and that the text being edited has. */
static const SpuStatement *written_at(const Writer *self, guint32 old)
{
    gint32 own =
        spu_statement_within(self->program, spu_program_word(self->program, old)->statement, self->rewrite->definition);
    return own == SPU_NONE ? NULL : &self->program->statements[own];
}

/* Notes the call that hides the word at @old, or else that nothing can be done. */
static void want_written_out(Writer *self, guint32 old)
{
    const SpuStatement *statement = written_at(self, old);
    if (statement && statement->kind == SPU_STATEMENT_CALL && !(self->rewrite->flags & SPU_WRITING_EXACT))
        g_hash_table_add(self->calls, (gpointer)statement);
    else
        self->blamed = old;
}

static bool is_written_out(Writer *self, guint32 old)
{
    const SpuStatement *statement = written_at(self, old);
    bool is_own = statement && statement == spu_program_statement(self->program, old);
    if (!is_own)
        want_written_out(self, old);
    return is_own;
}

static const SpuStatement *note_of(const Writer *self, guint32 top)
{
    const SpuStatement *note = spu_selection_note(self->revision->analysis, &(SpuSelection){.first = top, .last = top});
    return note && note->parent == SPU_NONE ? note : NULL;
}

static void copy_note(const Writer *self, const SpuSpeller *speller, guint32 top, GString *out)
{
    const SpuStatement *note = top == SPU_NO_ADDRESS ? NULL : note_of(self, top);
    if (note && g_hash_table_contains(self->taken, note))
        g_string_append_printf(out, "# spuvis: %s%s", note->text, speller->ending);
}

/* So that the cycles per pixel of the two versions can be compared. */
static void write_note(const Writer *self, const SpuSpeller *speller, const SpuAim *aim, GString *out)
{
    const SpuLoop *loop =
        aim->noted == SPU_NO_ADDRESS ? NULL : spu_flow_loop_at(self->revision->analysis->flow, aim->noted);
    if (!loop || (aim->iterations == 1 && (aim->namesake != SPU_NO_ADDRESS || !note_of(self, aim->noted)))) {
        copy_note(self, speller, loop ? aim->noted : aim->namesake, out);
        return;
    }
    SpuSelection selection = spu_selection_of_loop(self->revision->analysis, loop);
    SpuFigures figures = spu_figures_measure(self->revision->analysis, &selection);
    spu_pixels_infer(self->revision->analysis, &selection, &figures);
    char pixels[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(pixels, sizeof pixels, "%.10g", selection.pixels * aim->iterations);
    g_string_append_printf(out, "# spuvis: %s %ss%s", pixels, selection.unit ? selection.unit : "pixel",
                           speller->ending);
}

static void write_wanted_label(const Writer *self, const SpuSpeller *speller, guint32 address, GString *out)
{
    const char *name = g_hash_table_lookup(self->labelling->wanted, GUINT_TO_POINTER(address));
    if (name)
        g_string_append_printf(out, "%s:%s", name, speller->ending);
    g_hash_table_remove(self->labelling->wanted, GUINT_TO_POINTER(address));
}

static void spell_spot(const Writer *self, SpuSpeller *speller, guint index, GString *out)
{
    spu_speller_instruction(speller, &spot_at(self, index)->piece, self->labelling->targets[index],
                            self->labelling->hinted[index], out);
}

static void end_line(const SpuSpeller *speller, const SpuWordRemarks *remarks, const char *tag, GString *out)
{
    const char *comment = remarks ? remarks->comment : NULL;
    if (comment || tag)
        spu_pad_line(out, comment ? remarks->comment_column : speller->comment_column);
    if (comment)
        g_string_append(g_string_append(out, comment), tag ? " " : "");
    if (tag)
        g_string_append_printf(out, "%s[%s]", !comment || g_str_has_prefix(comment, "/*") ? "# " : "", tag);
    g_string_append(out, speller->ending);
}

/* @remarks are those of its origin, or NULL. */
static void write_spot(const Writer *self, SpuSpeller *speller, guint index, const SpuWordRemarks *remarks,
                       GString *out)
{
    const SpuSpot *spot = spot_at(self, index);
    const SpuPiece *piece = &spot->piece;
    if (spu_spot_size(spot) > 0)
        write_wanted_label(self, speller, spot->address, out);
    if (piece->kind == SPU_PIECE_INSTRUCTION) {
        g_string_append(g_string_append(out, speller->indent), spot->is_second ? PAIR_INDENT : "");
        spell_spot(self, speller, index, out);
        end_line(speller, remarks, piece->text, out);
    } else if (piece->kind == SPU_PIECE_ALIGNMENT) {
        spu_speller_directive(speller, out, ".align", "%u", piece->alignment_power);
    } else if (piece->kind == SPU_PIECE_COMMENT) {
        g_string_append_printf(out, "# %s%s", piece->text, speller->ending);
    } else if (piece->target && self->labelling->names[piece->target - 1]) {
        write_note(self, speller, spu_rewrite_aim(self->rewrite, piece->target), out);
        g_string_append_printf(out, "%s:%s", self->labelling->names[piece->target - 1], speller->ending);
    }
}

static void append_lines(GString *out, const GString *lines)
{
    if (lines)
        g_string_append_len(out, lines->str, (gssize)lines->len);
}

/* What stood above the word at @index, after all that belonged to the words before it that are gone. */
static void write_above(const SpuSpeller *speller, const SpuRemarks *remarks, const gint32 *homes, guint index,
                        GString *out)
{
    guint from = index;
    while (from > 0 && homes[from - 1] == SPU_NONE)
        from--;
    for (; from <= index; from++) {
        const char *comment = remarks->words[from].comment;
        append_lines(out, remarks->words[from].above);
        /* GCC numbers its hbrp, which says nothing once that is gone. */
        if (from < index && comment && comment[strspn(comment, "# 0123456789")])
            g_string_append_printf(out, "%s%s%s", speller->indent, comment, speller->ending);
    }
}

/* By old word: the spot that takes what stood above it, or SPU_NONE. */
static gint32 *find_homes(const Writer *self, const SpuStretch *stretch, guint begin, guint end)
{
    guint count = (stretch->last - stretch->first) / 4 + 1;
    gint32 *homes = memset(g_new(gint32, count), 0xff, count * sizeof *homes);
    for (guint i = begin; i < end; i++) {
        const SpuPiece *piece = &spot_at(self, i)->piece;
        if (piece->kind != SPU_PIECE_INSTRUCTION || !spu_stretch_covers(stretch, piece->origin))
            continue;
        gint32 *home = &homes[(piece->origin - stretch->first) / 4];
        if (*home == SPU_NONE || piece->is_home > spot_at(self, (guint)*home)->piece.is_home)
            *home = (gint32)i;
    }
    return homes;
}

static void write_replacement(const Writer *self, SpuSpeller *speller, const SpuRemarks *remarks,
                              const SpuStretch *stretch, guint begin, guint end, GString *out)
{
    g_autofree gint32 *homes = find_homes(self, stretch, begin, end);
    for (guint i = begin; i < end; i++) {
        const SpuPiece *piece = &spot_at(self, i)->piece;
        guint word = (piece->origin - stretch->first) / 4;
        bool is_old = spu_stretch_covers(stretch, piece->origin);
        if (is_old && piece->kind == SPU_PIECE_LABEL)
            append_lines(out, remarks->words[word].labels);
        if (is_old && piece->is_kept)
            copy_note(self, speller, piece->origin, out);
        if (is_old && homes[word] == (gint32)i)
            write_above(speller, remarks, homes, word, out);
        write_spot(self, speller, i, is_old ? &remarks->words[word] : NULL, out);
    }
    write_above(speller, remarks, homes, remarks->n_words, out);
    const SpuSpot *last = end > begin ? spot_at(self, end - 1) : NULL;
    if (last && !spu_program_is_code(self->program, stretch->last + 4))
        write_wanted_label(self, speller, last->address + spu_spot_size(last), out);
}

/* Where the text of a stretch that begins with @first begins: before the blanks, and before a label that has moved. */
static gsize take_line_start(Writer *self, const SpuStatement *first)
{
    GBytes *source = self->revision->source;
    gsize begin = first->begin, start = spu_line_start(source, begin);
    for (guint i = 0; i < self->edit->splices->len; i++)
        if (g_array_index(self->edit->splices, SpuSplice, i).end <= begin)
            start = MAX(start, g_array_index(self->edit->splices, SpuSplice, i).end);
    if (first > self->program->statements && first[-1].begin >= start && first[-1].parent == SPU_NONE &&
        g_hash_table_remove(self->labelling->moved, first - 1))
        begin = first[-1].begin;
    while (begin > start && spu_is_blank(source, begin - 1, begin))
        begin--;
    return begin;
}

static void replace(Writer *self, const SpuStretch *stretch, guint begin, guint end)
{
    bool is_ready = true;
    for (guint32 at = stretch->first; at <= stretch->last; at += 4)
        is_ready &= is_written_out(self, at);
    if (!is_ready)
        return;
    const SpuStatement *first = written_at(self, stretch->first), *last = written_at(self, stretch->last);
    for (const SpuStatement *at = first; at < last; at++)
        if (at->kind == SPU_STATEMENT_CALL && at->parent == SPU_NONE)
            g_hash_table_add(self->calls, (gpointer)at);
    g_auto(SpuSpeller) speller;
    spu_speller_init(&speller, self->arrangement, self->assignments, first, last + 1);
    g_auto(SpuRemarks) remarks = spu_remarks_read(&speller, stretch->first, stretch->last, self->taken);
    g_autoptr(GString) code = g_string_new(NULL), out = g_string_new(NULL);
    write_replacement(self, &speller, &remarks, stretch, begin, end, code);
    gsize start = take_line_start(self, first);
    if (start != spu_line_start(self->revision->source, start))
        g_string_append(out, speller.ending);
    append_lines(out, remarks.assignments);
    append_lines(out, speller.definitions);
    append_lines(out, code);
    spu_edit_splice(self->edit, start, remarks.end, out->str, (gssize)out->len);
}

static bool moves_statement(const Writer *self, guint index)
{
    const SpuPiece *piece = &spot_at(self, index)->piece;
    return piece->statement != SPU_NONE &&
           g_hash_table_contains(self->taken, &self->program->statements[piece->statement]) && piece->is_home;
}

static bool is_unchanged(const Writer *self, guint index)
{
    const SpuPiece *piece = &spot_at(self, index)->piece;
    return piece->kind != SPU_PIECE_INSTRUCTION ||
           piece->insn.word == spu_program_insn(self->program, piece->origin)->word;
}

/* Writes the statement that the spot at *@index names, with those that follow it on its line, and passes them. */
static void write_statement(Writer *self, SpuSpeller *speller, guint *index, guint end, GString *out)
{
    guint own = *index;
    gint32 first = spot_at(self, own)->piece.statement, last = first;
    const SpuStatement *statements = self->program->statements;
    bool moves = moves_statement(self, own);
    for (; *index + 1 < end; ++*index) {
        gint32 next = spot_at(self, *index + 1)->piece.statement;
        if (next != last &&
            !(moves && moves_statement(self, *index + 1) && is_unchanged(self, own) && is_unchanged(self, *index + 1) &&
              next == spu_statement_end(self->program, last) && statements[next].line == statements[last].line))
            break;
        last = next;
    }
    gsize offset;
    g_autofree char *text = spu_written_text(self->revision, &statements[first]);
    g_autoptr(GString) lines = moves ? spu_edit_cut(self->edit, self->revision, &statements[first], &statements[last],
                                                    self->rewrite->flags & SPU_WRITING_WITH_COMMENTS, &offset)
                                     : spu_clipping_new(self->revision, &statements[first], text, -1);
    if (!is_unchanged(self, own)) {
        g_autoptr(GString) changed = g_string_new(NULL);
        spell_spot(self, speller, own, changed);
        offset = moves ? offset : strspn(lines->str, " \t");
        g_string_insert(g_string_erase(lines, (gssize)offset, (gssize)strlen(text)), (gssize)offset, changed->str);
    }
    append_lines(out, lines);
}

static const SpuStatement *find_anchor(Writer *self, guint32 old, SpuInsertion where)
{
    gint32 parent = self->rewrite->definition;
    const SpuStatement *anchor = where == SPU_INSERT_AHEAD   ? spu_anchor_ahead(self->program, old)
                                 : where == SPU_INSERT_AFTER ? spu_anchor_after(self->program, old, parent)
                                                             : spu_anchor_before(self->program, old, parent);
    if (!anchor && where == SPU_INSERT_BEFORE && written_at(self, old) == spu_program_statement(self->program, old))
        anchor = written_at(self, old);
    if (!anchor)
        want_written_out(self, old);
    return anchor;
}

static void insert(Writer *self, guint32 old, SpuInsertion where, guint begin, guint end)
{
    const SpuStatement *anchor = find_anchor(self, old, where), *model = written_at(self, old);
    if (!anchor)
        return;
    g_auto(SpuSpeller) speller;
    spu_speller_init(&speller, self->arrangement, self->assignments, model, model + 1);
    for (guint i = begin; i < end; i++)
        if (spot_at(self, i)->piece.kind == SPU_PIECE_INSTRUCTION)
            spu_speller_learn_names(&speller, spot_at(self, i)->piece.origin);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = begin; i < end; i++) {
        if (spot_at(self, i)->piece.statement == SPU_NONE)
            write_spot(self, &speller, i, NULL, lines);
        else
            write_statement(self, &speller, &i, end, lines);
    }
    g_string_prepend(lines, speller.definitions->str);
    if (lines->len == 0)
        return;
    if (where == SPU_INSERT_AFTER)
        spu_edit_paste_after(self->edit, self->revision, anchor, lines);
    else
        spu_edit_paste_before(self->edit, self->revision, anchor, lines,
                              self->rewrite->flags & SPU_WRITING_WITH_COMMENTS);
}

static void remove_statements(Writer *self, const SpuStretch *stretch)
{
    const SpuStatement *done = NULL;
    for (guint32 at = stretch->first; at <= stretch->last; at += 4) {
        const SpuStatement *statement = written_at(self, at);
        if (statement && statement != done && !g_hash_table_contains(self->taken, statement) &&
            is_written_out(self, at))
            spu_edit_remove(self->edit, self->revision, statement);
        done = statement;
    }
}

static void label_old_word(Writer *self, guint32 old, guint32 address)
{
    const char *name = g_hash_table_lookup(self->labelling->wanted, GUINT_TO_POINTER(address));
    if (!name)
        return;
    while (spu_program_word(self->program, old)->kind == SPU_WORD_PADDING &&
           spu_program_is_code(self->program, old + 4))
        old += 4;
    const SpuStatement *statement = written_at(self, old);
    g_autofree char *label = g_strconcat(name, ":", NULL);
    if (statement && statement->offset == old)
        spu_edit_insert_before(self->edit, self->revision, statement, label);
    else
        want_written_out(self, old);
    g_hash_table_remove(self->labelling->wanted, GUINT_TO_POINTER(address));
}

static void change_in_place(Writer *self, guint index)
{
    const SpuStatement *statement = written_at(self, spot_at(self, index)->old);
    if (!is_written_out(self, spot_at(self, index)->old))
        return;
    g_auto(SpuSpeller) speller;
    spu_speller_init(&speller, self->arrangement, self->assignments, statement, statement + 1);
    g_autoptr(GString) text = g_string_new(NULL);
    spell_spot(self, &speller, index, text);
    if (speller.definitions->len)
        spu_edit_paste_before(self->edit, self->revision, statement, speller.definitions, false);
    spu_edit_splice(self->edit, statement->begin, statement->end, text->str, (gssize)text->len);
}

/* Where addresses are fixed, each has its own, and a name that says which. */
static void open_section(const Writer *self, const SpuSpeller *speller, bool is_code, guint32 address, GString *out)
{
    g_autofree char *number = self->program->fixed_addresses ? g_strdup_printf(".0x%x", address) : g_strdup("");
    spu_speller_directive(speller, out, ".pushsection", "%s%s" SPU_ADDED_SECTION_SUFFIX ",\"%s\",@progbits",
                          is_code ? ".text" : ".rodata", number, is_code ? "ax" : "a");
    if (self->program->fixed_addresses)
        g_string_append_printf(out, "# spuvis: address 0x%x%s", address, speller->ending);
}

/* Passes the spots of the function whose copy begins at *@index. */
static void write_copy(Writer *self, guint *index)
{
    const SpuAnnexed *function = spu_arrangement_annexed_at(self->arrangement, spot_at(self, *index)->old);
    const SpuStatement *model = written_at(self, function->first);
    g_auto(SpuSpeller) speller;
    spu_speller_init(&speller, self->arrangement, self->assignments, model, model + 1);
    g_autoptr(GString) lines = g_string_new(NULL), code = g_string_new(NULL);
    open_section(self, &speller, true, spot_at(self, *index)->address, lines);
    for (; *index < self->arrangement->spots->len && spot_at(self, *index)->old <= function->last; ++*index)
        write_spot(self, &speller, *index, NULL, code);
    g_string_append_printf(lines, "%s%s%s.popsection%s", speller.definitions->str, code->str, speller.indent,
                           speller.ending);
    spu_edit_append(self->edit, self->revision, lines);
}

static bool belongs_with(const SpuSpot *spot, const SpuSpot *first)
{
    return spot->state == SPU_SPOT_NEW && spot->stretch == first->stretch &&
           (spot->stretch || (spot->old == first->old && spot->follows == first->follows));
}

static void write_spots(Writer *self)
{
    for (guint begin = 0, end; begin < self->arrangement->spots->len; begin = end) {
        const SpuSpot *spot = spot_at(self, begin);
        const SpuStretch *stretch = spot->stretch;
        if (spot->is_annexed) {
            end = begin;
            write_copy(self, &end);
            continue;
        }
        for (end = begin + 1; spot->state == SPU_SPOT_NEW && end < self->arrangement->spots->len &&
                              belongs_with(spot_at(self, end), spot);)
            end++;
        if (spot->state != SPU_SPOT_NEW && !spot->is_bypassed && spu_spot_size(spot) > 0)
            label_old_word(self, spot->old, spot->address);
        if (spot->state == SPU_SPOT_CHANGED)
            change_in_place(self, begin);
        else if (spot->state == SPU_SPOT_GONE)
            spu_edit_remove(self->edit, self->revision, written_at(self, spot->old));
        else if (spot->state == SPU_SPOT_NEW && !stretch)
            insert(self, spot->old, spot->follows ? SPU_INSERT_AFTER : SPU_INSERT_BEFORE, begin, end);
        else if (stretch && stretch->kind == SPU_STRETCH_REPLACE)
            replace(self, stretch, begin, end);
        else if (stretch && stretch->kind == SPU_STRETCH_INSERT && !stretch->is_echo)
            insert(self, stretch->first, stretch->where, begin, end);
    }
}

static bool is_inside_replacement(const Writer *self, const SpuStatement *statement)
{
    GBytes *source = self->revision->source;
    for (guint i = 0; i < self->rewrite->stretches->len; i++) {
        const SpuStretch *stretch = self->rewrite->stretches->pdata[i];
        if (stretch->kind == SPU_STRETCH_REPLACE && statement > written_at(self, stretch->first) &&
            statement->begin < spu_line_end(source, written_at(self, stretch->last)->end))
            return true;
    }
    return false;
}

/* A loop's note goes with its name, and stays with the loop's kept copy too. */
static void take_statements(Writer *self)
{
    for (guint i = 0; i < self->arrangement->spots->len; i++) {
        const SpuSpot *spot = spot_at(self, i);
        const SpuAim *aim = spot->piece.kind == SPU_PIECE_LABEL && spot->piece.target
                                ? spu_rewrite_aim(self->rewrite, spot->piece.target)
                                : NULL;
        guint32 top = !aim ? SPU_NO_ADDRESS : aim->namesake != SPU_NO_ADDRESS ? aim->namesake : aim->noted;
        const SpuStatement *note =
            spu_stretch_covers(spot->stretch, top) && !spot->is_annexed ? note_of(self, top) : NULL;
        if (note && g_hash_table_add(self->taken, (gpointer)note) && !is_inside_replacement(self, note))
            spu_edit_remove(self->edit, self->revision, note);
        if (spot->piece.statement != SPU_NONE && spot->piece.is_home)
            g_hash_table_add(self->taken, &self->program->statements[spot->piece.statement]);
    }
    g_autoptr(GList) labels = g_hash_table_get_keys(self->labelling->moved);
    for (const GList *label = labels; label; label = label->next)
        g_hash_table_add(self->taken, label->data);
}

static void write_rest(Writer *self)
{
    g_autoptr(GList) labels = g_hash_table_get_keys(self->labelling->moved);
    g_autoptr(GList) addresses = g_hash_table_get_keys(self->labelling->wanted);
    for (const GList *label = labels; label; label = label->next)
        if (!is_inside_replacement(self, label->data))
            spu_edit_remove(self->edit, self->revision, label->data);
    for (const GList *at = addresses; at; at = at->next) {
        guint32 address = GPOINTER_TO_UINT(at->data);
        if (spu_arrangement_find(self->arrangement, address) == self->arrangement->spots->len)
            label_old_word(self, spu_arrangement_unshift(self->arrangement, address), address);
    }
    for (guint i = 0; i < self->rewrite->stretches->len; i++) {
        const SpuStretch *stretch = self->rewrite->stretches->pdata[i];
        if (stretch->kind == SPU_STRETCH_REMOVE && !stretch->is_echo &&
            !spu_arrangement_annexed_at(self->arrangement, stretch->first))
            remove_statements(self, stretch);
    }
}

void spu_edit_append(SpuEdit *edit, const SpuRevision *revision, const GString *lines)
{
    const SpuProgram *program = revision->program;
    const SpuStatement *last = spu_program_outermost(program, &program->statements[program->n_statements - 1]);
    gsize size;
    const char *text = g_bytes_get_data(revision->source, &size);
    if (g_ascii_strcasecmp(last->text, ".end") == 0) {
        spu_edit_paste_before(edit, revision, last, lines, false);
        return;
    }
    if (text[size - 1] != spu_line_break(revision->source))
        spu_edit_splice(edit, size, size, spu_line_ending(revision->source, size), -1);
    spu_edit_splice(edit, size, size, lines->str, (gssize)lines->len);
}

static void write_constants(Writer *self)
{
    const SpuStretch *stretch = self->rewrite->stretches->len ? self->rewrite->stretches->pdata[0] : NULL;
    const SpuStatement *model = stretch ? written_at(self, stretch->first) : NULL;
    if (!model)
        return;
    g_auto(SpuSpeller) speller;
    spu_speller_init(&speller, self->arrangement, self->assignments, model, model + 1);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (SpuLabelId label = 1; label <= self->rewrite->aims->len; label++) {
        const SpuAim *aim = spu_rewrite_aim(self->rewrite, label);
        const guint32 *words = aim->value.words;
        if (aim->kind != SPU_AIM_CONSTANT || !self->labelling->names[label - 1])
            continue;
        if (lines->len == 0) {
            open_section(self, &speller, false, spu_arrangement_constants(self->arrangement), lines);
            spu_speller_directive(&speller, lines, ".align", "4");
        }
        g_string_append_printf(lines, "%s:%s", self->labelling->names[label - 1], speller.ending);
        spu_speller_directive(&speller, lines, ".long", "0x%08x,0x%08x,0x%08x,0x%08x", words[0], words[1], words[2],
                              words[3]);
    }
    if (lines->len == 0)
        return;
    g_string_append_printf(lines, "%s.popsection%s", speller.indent, speller.ending);
    spu_edit_append(self->edit, self->revision, lines);
}

SpuEdit *spu_arrangement_write(const SpuArrangement *self, GHashTable *calls, SpuMessages *messages)
{
    g_auto(SpuLabelling) labelling = spu_labelling_make(self);
    g_autoptr(GHashTable) assignments = spu_assignments_new(self->program), taken = g_hash_table_new(NULL, NULL);
    g_autoptr(SpuEdit) edit = spu_edit_new();
    Writer writer = {self,        &self->rewrite, self->revision, self->program, &labelling,
                     assignments, taken,          calls,          edit,          SPU_NO_ADDRESS};
    take_statements(&writer);
    write_spots(&writer);
    write_rest(&writer);
    write_constants(&writer);
    if (writer.blamed != SPU_NO_ADDRESS) {
        g_hash_table_remove_all(calls);
        spu_refuse_writing(
            self->program, writer.blamed,
            spu_phrase_new(N_("nothing can be written at this place in line %u; choose a place beside it, "
                              "or expand it if it is a call"),
                           spu_program_line(self->program, writer.blamed)),
            messages);
    }
    if (writer.blamed != SPU_NO_ADDRESS || g_hash_table_size(calls) > 0)
        return NULL;
    spu_edit_tidy(edit, self->revision->source);
    return g_steal_pointer(&edit);
}
