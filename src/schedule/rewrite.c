/* Comments written here go into the user's source, which is not translated. */
#include "schedule/rewrite.h"

#include "rewrite/lines.h"
#include "schedule/print.h"

typedef struct {
    const SpuPassage *passage;
    const SpuListing *listing;
    const SpuSelection *selection;
    const SpuProgram *program;
    SpuEdit *edit;
    GString *out;
    gsize begin;       /* of the text that @out replaces */
    char *stem;        /* of new labels */
    gint32 *homes;     /* by word of the passage: the line that takes what stood above it, or SPU_NONE */
    GPtrArray *labels; /* by SpuLabel */
} Writer;

static G_GNUC_PRINTF(3, 4) void write_line(Writer *self, const char *indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(self->out, indent), format, arguments);
    va_end(arguments);
    g_string_append(self->out, self->passage->style.ending);
}

static bool is_named(const SpuSymbol *label)
{
    return label && !g_ascii_isdigit(label->name[0]);
}

/* The user's own label for that place, if it has one that will be there. */
static const SpuSymbol *own_label(const Writer *self, guint label)
{
    const SpuSymbol *found = NULL;
    if (label == (self->listing->keeps_original ? SPU_LABEL_REST_TOP : SPU_LABEL_KERNEL))
        found = self->passage->label;
    if (label == (self->listing->keeps_original ? SPU_LABEL_REST_BRANCH : SPU_LABEL_BRANCH) &&
        self->passage->entry != self->passage->last)
        found = spu_program_label_at(self->program, self->passage->last, 0);
    return is_named(found) ? found : NULL;
}

static const char *label_name(Writer *self, guint label)
{
    static const char *const suffixes[] = {"",     "prologue", "kernel",   "branch",      "epilogue",
                                           "done", "rest",     "rest_top", "rest_branch", "rest_done"};
    if (label == SPU_LABEL_NONE || own_label(self, label))
        return label == SPU_LABEL_NONE ? NULL : own_label(self, label)->name;
    if (label >= self->labels->len)
        g_ptr_array_set_size(self->labels, (gint)label + 1);
    if (!self->labels->pdata[label]) {
        g_autofree char *stem = label < SPU_LABEL_FIRST_EXIT
                                    ? g_strdup_printf("%s_%s", self->stem, suffixes[label])
                                    : g_strdup_printf("%s_exit%u", self->stem, label - SPU_LABEL_FIRST_EXIT);
        self->labels->pdata[label] = spu_fresh_label(self->program, stem);
    }
    return self->labels->pdata[label];
}

/* The closing branch keeps its own way of naming the loop's label, such as "1b". */
static guint target_of(const Writer *self, const SpuItem *item)
{
    bool is_as_written = item->target == SPU_LABEL_KERNEL && item->origin != SPU_NO_ADDRESS && self->passage->label &&
                         !self->listing->keeps_original;
    return is_as_written ? SPU_LABEL_NONE : item->target;
}

static bool needs_label(const Writer *self, guint label)
{
    for (guint i = 0; i < self->listing->lines->len && !own_label(self, label); i++) {
        const SpuItem *item = &spu_line_at(self->listing, i)->item;
        if (target_of(self, item) == label || item->hinted == label)
            return true;
    }
    return label == SPU_LABEL_PROLOGUE || label == SPU_LABEL_EPILOGUE;
}

static void copy_note(Writer *self)
{
    const SpuStatement *note = self->passage->note;
    const char *text = g_bytes_get_data(self->passage->revision->source, NULL);
    write_line(self, "", "%.*s", (int)(note->end - note->begin), text + note->begin);
}

/* So that the cycles per pixel of the two versions can be compared. */
static void write_note(Writer *self, guint iterations)
{
    char pixels[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(pixels, sizeof pixels, "%.10g", self->selection->pixels * iterations);
    write_line(self, "", "# spuvis: %s %ss", pixels, self->selection->unit ? self->selection->unit : "pixel");
}

static void describe_kernel(Writer *self)
{
    const SpuListing *listing = self->listing;
    guint iterations = spu_listing_iterations(listing);
    char cycles[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(cycles, sizeof cycles, "%.5g", listing->cycles * iterations);
    if (!listing->is_plain)
        write_line(self, "", "# Kernel: %u iteration%s in %s cycles. [i+1] marks work for the iteration after [i].",
                   iterations, iterations == 1 ? "" : "s", cycles);
    write_line(self, "", "# An indented instruction issues together with the one above it.");
    if (iterations > 1)
        write_note(self, iterations);
    else if (self->passage->note)
        copy_note(self);
}

static void write_label(Writer *self, guint label)
{
    const SpuListing *listing = self->listing;
    if (label == SPU_LABEL_PROLOGUE)
        write_line(self, "", "# Prologue: %s.",
                   listing->keeps_original ? "goes to the original loop if too few iterations remain"
                   : self->passage->entry != self->passage->first ? "makes the first test, and then prepares the kernel"
                   : listing->shape.stages > 1                    ? "starts the first iterations, and stores nothing"
                                                                  : "prepares the kernel");
    else if (label == SPU_LABEL_KERNEL)
        describe_kernel(self);
    else if (label == SPU_LABEL_EPILOGUE)
        write_line(self, "", "# Epilogue: %s.",
                   listing->restores         ? "puts the values that are still needed in their own registers"
                   : listing->keeps_original ? "skips the original loop if no iteration is left over"
                                             : "none is needed, since work started ahead is simply dropped");
    else if (label == SPU_LABEL_REST)
        write_line(self, "", "# The original loop runs the iterations that are left over.");
    if (needs_label(self, label))
        write_line(self, "", "%s:", label_name(self, label));
    if (label == SPU_LABEL_KERNEL && !listing->keeps_original)
        g_string_append(self->out, self->passage->head->str);
}

/* A new hbrp stands for an old one, and so has its comment. */
static void find_homes(Writer *self)
{
    const SpuPassage *passage = self->passage;
    guint count = (passage->last - passage->first) / 4 + 1, guard = 0;
    for (guint i = 0; i < count; i++)
        self->homes[i] = SPU_NONE;
    for (guint line = 0; line < self->listing->lines->len; line++) {
        const SpuItem *item = &spu_line_at(self->listing, line)->item;
        guint index = (item->origin - passage->first) / 4;
        if (!spu_line_at(self->listing, line)->is_kernel)
            continue;
        if (item->origin == SPU_NO_ADDRESS && item->insn.op == SPU_OP_HBRP) {
            while (guard < count && spu_program_insn(self->program, passage->first + 4 * guard)->op != SPU_OP_HBRP)
                guard++;
            index = guard++;
        }
        if (index < count && (self->homes[index] == SPU_NONE || item->exit != SPU_NONE))
            self->homes[index] = (gint32)line;
    }
}

/* What stood above the word at @index, after all that belonged to the words before it that are gone. */
static void write_above(Writer *self, guint index)
{
    guint from = index;
    while (from > 0 && self->homes[from - 1] == SPU_NONE)
        from--;
    for (; from <= index && !self->listing->keeps_original; from++) {
        const SpuWritten *written = &self->passage->written[from];
        g_string_append(self->out, written->above ? written->above : "");
        /* GCC numbers its hbrp, which says nothing once that is gone. */
        if (from < index && written->comment && written->comment[strspn(written->comment, "# 0123456789")])
            write_line(self, self->passage->style.indent, "%s", written->comment);
    }
}

static char *tag_of(const Writer *self, const SpuLine *line)
{
    gint32 iteration = line->item.iteration;
    if (iteration == SPU_NONE || (self->listing->shape.stages == 1 && spu_listing_iterations(self->listing) == 1))
        return NULL;
    return !line->is_kernel ? g_strdup_printf("%d", iteration)
           : iteration      ? g_strdup_printf("i+%d", iteration)
                            : g_strdup("i");
}

/* A branch that ends a block gets a splice of its own, so that its line can be followed through the edit. */
static void split_before_branch(Writer *self)
{
    const SpuStatement *statement = spu_program_statement(self->program, self->passage->last);
    gsize start = spu_line_start(self->passage->revision->source, statement->begin);
    if (self->passage->is_loop || statement->parent != SPU_NONE || start <= self->begin)
        return;
    spu_edit_splice(self->edit, self->begin, start, self->out->str, (gssize)self->out->len);
    g_string_truncate(self->out, 0);
    self->begin = start;
}

static void write_item(Writer *self, guint number)
{
    const SpuPassage *passage = self->passage;
    const SpuLine *line = spu_line_at(self->listing, number);
    const SpuItem *item = &line->item;
    const SpuWritten *written = item->origin == SPU_NO_ADDRESS ? NULL : spu_passage_at(passage, item->origin);
    for (guint index = 0; index <= (passage->last - passage->first) / 4; index++) {
        if (self->homes[index] == (gint32)number) {
            write_above(self, index);
            written = &passage->written[index];
        }
    }
    if (item->exit != SPU_NONE)
        split_before_branch(self);
    g_autofree char *tag = tag_of(self, line);
    spu_print_item(passage, item, label_name(self, item->hinted), label_name(self, target_of(self, item)), self->out);
    spu_print_line_end(passage, written, tag, self->out);
}

static void define_aliases(Writer *self)
{
    const SpuStyle *style = &self->passage->style;
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint number = 0; number < self->listing->lines->len; number++) {
        const SpuLine *line = spu_line_at(self->listing, number);
        for (SpuOperand field = SPU_OPERAND_RT; line->kind == SPU_LINE_ITEM && field <= SPU_OPERAND_RC; field++) {
            char *alias = spu_register_alias(self->passage, &line->item, field);
            g_autofree char *operands =
                alias ? g_strdup_printf("%s,%s%d", alias, style->spaces_operands ? " " : "",
                                        spu_operand_extract(line->item.insn.op, field, line->item.insn.word))
                      : NULL;
            if (alias && g_hash_table_add(defined, alias))
                spu_print_directive(self->passage, ".equ", operands, self->out);
        }
    }
}

static void write_listing(Writer *self)
{
    const SpuPassage *passage = self->passage;
    if (passage->begin != spu_line_start(passage->revision->source, passage->begin))
        g_string_append(self->out, passage->style.ending);
    g_string_append(self->out, passage->assignments->str);
    define_aliases(self);
    g_string_append(self->out, passage->entry_labels->str);
    for (guint number = 0; number < self->listing->lines->len; number++) {
        const SpuLine *line = spu_line_at(self->listing, number);
        if (line->kind == SPU_LINE_ALIGN)
            spu_print_directive(passage, ".align", "3", self->out);
        else if (line->kind == SPU_LINE_LABEL)
            write_label(self, line->label);
        else
            write_item(self, number);
    }
    write_above(self, (passage->last - passage->first) / 4 + 1);
}

static void label_original(Writer *self)
{
    const SpuRevision *revision = self->passage->revision;
    const SpuStatement *branch = spu_program_statement(self->program, self->passage->last);
    g_autofree char *done = g_strconcat(label_name(self, SPU_LABEL_REST_DONE), ":", NULL);
    if (self->passage->note && self->passage->note->begin < self->passage->begin)
        copy_note(self);
    write_label(self, SPU_LABEL_REST_TOP);
    spu_edit_splice(self->edit, self->begin, self->begin, self->out->str, (gssize)self->out->len);
    if (needs_label(self, SPU_LABEL_REST_BRANCH)) {
        g_autofree char *label = g_strconcat(label_name(self, SPU_LABEL_REST_BRANCH), ":", NULL);
        spu_edit_insert_before(self->edit, revision, branch, label);
    }
    spu_edit_insert_after(self->edit, revision, branch, done);
}

/* Where the instruction at @address will be; of those in the passage, only the last is asked about. */
static gint32 moved(const Writer *self, guint32 address)
{
    const SpuPassage *passage = self->passage;
    const SpuListing *listing = self->listing;
    if (address < passage->first)
        return (gint32)address;
    if (listing->keeps_original)
        return (gint32)(address + listing->end - passage->first);
    return (gint32)(address <= passage->last ? listing->closing : address + listing->end - (passage->last + 4));
}

static bool counts_its_way(const Writer *self, guint32 hint)
{
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(self->program, hint, &count);
    for (guint i = 0; i < count; i++)
        if (self->program->symbols[relocations[i].symbol].flags & SPU_SYMBOL_ANONYMOUS || relocations[i].addend)
            return true;
    return false;
}

/* A hint that would no longer find its branch gives way to an lnop. */
static void retire_hints(Writer *self, GPtrArray *notes)
{
    const SpuPassage *passage = self->passage;
    const guint32 reach = 4 * (SPU_HINT_REACH + 1);
    for (guint32 at = passage->first - MIN(passage->first, reach); at <= passage->last + reach; at += 4) {
        const SpuStatement *statement = spu_program_statement(self->program, at);
        guint32 branch = spu_program_hinted_branch(self->program, at);
        if (!spu_program_is_code(self->program, at) || branch == SPU_NO_ADDRESS || statement->parent != SPU_NONE ||
            (at >= passage->first && at <= passage->last) || MAX(at, branch) < passage->first ||
            MIN(at, branch) > passage->last)
            continue;
        if (ABS(moved(self, branch) - moved(self, at)) <= 4 * SPU_HINT_REACH && !counts_its_way(self, at))
            continue;
        spu_edit_splice(self->edit, statement->begin, statement->end, "lnop", -1);
        g_ptr_array_add(notes, spu_phrase_new(N_("The hint on line %u could no longer reach its branch, and is now an "
                                                 "lnop."),
                                              statement->line));
    }
}

static char *stem_of(const SpuPassage *passage)
{
    const SpuSymbol *label =
        passage->label ? passage->label : spu_program_label_at(passage->revision->program, passage->first, 0);
    const char *name = is_named(label) ? label->name : "loop";
    return g_strcanon(g_strconcat(g_str_has_prefix(name, ".L") ? "" : ".L", name, NULL),
                      G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".", '_');
}

SpuEdit *spu_rewrite(const SpuPassage *passage, const SpuListing *listing, const SpuSelection *selection,
                     GPtrArray *notes)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *stem = stem_of(passage);
    g_autofree gint32 *homes = g_new0(gint32, (passage->last - passage->first) / 4 + 1);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    Writer self = {passage, listing, selection, passage->revision->program, spu_edit_new(), out, passage->begin,
                   stem,    homes,   labels};
    find_homes(&self);
    write_listing(&self);
    if (passage->note && passage->note->begin < passage->begin)
        spu_edit_remove(self.edit, passage->revision, passage->note);
    if (listing->keeps_original)
        label_original(&self);
    else
        spu_edit_splice(self.edit, self.begin, passage->end, out->str, (gssize)out->len);
    if (passage->is_loop)
        retire_hints(&self, notes);
    return self.edit;
}
