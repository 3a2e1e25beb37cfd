#include "schedule/passage.h"

#include "analysis/hints.h"
#include "edit/prologue.h"
#include "program/spelling.h"
#include "rewrite/lines.h"
#include "schedule/obstacle.h"

#define TAB_COLUMNS 8
#define LEAST_COMMENT_COLUMN 32
#define USUAL_COMMENT_COLUMN 40

typedef struct {
    SpuPassage *passage;
    const SpuProgram *program;
    const char *text;
    GString *pending;   /* lines that wait for the next instruction */
    SpuWritten *latest; /* the instruction that a comment on this line is about, or NULL */
    GString *open;      /* or the text whose last line it ends, or NULL */
} Reader;

guint spu_column_after(const char *line, gsize length)
{
    guint column = 0;
    for (gsize i = 0; i < length; i++)
        column += line[i] == '\t' ? TAB_COLUMNS - column % TAB_COLUMNS : (line[i] & 0xc0) != 0x80;
    return column;
}

static void close_line(Reader *self)
{
    if (self->open)
        g_string_append(self->open, self->passage->style.ending);
    self->open = NULL;
    self->latest = NULL;
}

static void open_line(Reader *self, GString *lines, const char *indent, const char *text, gssize length)
{
    close_line(self);
    g_string_append_len(g_string_append(lines, indent), text, length);
    self->open = lines;
}

/* With its own indent, if it starts a line. */
static void copy_line(Reader *self, GString *lines, gsize begin, gsize end, const char *indent)
{
    GBytes *source = self->passage->revision->source;
    gsize start = spu_line_start(source, begin);
    bool starts_line = spu_is_blank(source, start, begin);
    start = starts_line ? start : begin;
    open_line(self, lines, starts_line ? "" : indent, self->text + start, (gssize)(end - start));
}

static void take_comment(Reader *self, gsize begin, gsize end)
{
    SpuPassage *passage = self->passage;
    if (passage->note && passage->note->begin >= begin && passage->note->begin < end)
        return;
    bool is_one_line = spu_line_end(passage->revision->source, begin) >= end;
    if (self->latest && !self->latest->comment && is_one_line) {
        gsize start = spu_line_start(passage->revision->source, begin);
        self->latest->comment = g_strndup(self->text + begin, end - begin);
        self->latest->comment_column = spu_column_after(self->text + start, begin - start);
        if (self->latest->comment_column >= LEAST_COMMENT_COLUMN)
            passage->style.comment_column = self->latest->comment_column;
    } else if (self->open) {
        gsize blanks = begin;
        while (blanks > 0 && (self->text[blanks - 1] == ' ' || self->text[blanks - 1] == '\t'))
            blanks--;
        g_string_append_len(self->open, self->text + blanks, (gssize)(end - blanks));
    } else {
        copy_line(self, self->pending, begin, end, passage->style.indent);
    }
}

/* Between two statements there are only blanks, semicolons and comments. */
static void read_gap(Reader *self, gsize at, gsize end)
{
    const char *text = self->text;
    while (at < end) {
        gsize begin = at++;
        if (text[begin] == '\n' || (text[begin] == '\r' && (at == end || text[at] != '\n'))) {
            close_line(self);
        } else if (text[begin] == '/' && at < end && text[at] == '*') {
            for (at += 2; at < end && !(text[at - 1] == '*' && text[at] == '/');)
                at++;
            take_comment(self, begin, at = MIN(at + 1, end));
        } else if (text[begin] == '#' || text[begin] == '/') {
            while (at < end && text[at] != '\n' && text[at] != '\r')
                at++;
            take_comment(self, begin, at);
        }
    }
}

/* Before cpp has run, the operands may be split in another way. */
static void spell(const Reader *self, const SpuStatement *statement, SpuWritten *written)
{
    const SpuInsn *insn = spu_program_insn(self->program, statement->offset);
    char *raw[SPU_MAX_OPERANDS];
    bool is_own = statement->parent == SPU_NONE, matches = true;
    written->text = is_own ? g_strndup(self->text + statement->begin, statement->end - statement->begin)
                           : g_strdup(statement->text);
    spu_split_operands(insn, statement->text, written->operands);
    spu_split_operands(insn, written->text, raw);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        matches &= !raw[i] == !written->operands[i] && !(raw[i] && strstr(raw[i], "/*"));
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++) {
        g_free(matches ? written->operands[i] : raw[i]);
        if (matches)
            written->operands[i] = raw[i];
    }
}

static void read_instruction(Reader *self, const SpuStatement *statement)
{
    SpuWritten *written = &self->passage->written[(statement->offset - self->passage->first) / 4];
    close_line(self);
    spell(self, statement, written);
    written->above = self->pending->len ? g_strdup(self->pending->str) : NULL;
    g_string_truncate(self->pending, 0);
    self->latest = written;
}

static GString *lines_for(const Reader *self, const SpuStatement *statement, bool is_head)
{
    const SpuPassage *passage = self->passage;
    if (statement->kind == SPU_STATEMENT_ASSIGNMENT)
        return passage->assignments;
    if (statement->kind == SPU_STATEMENT_LABEL && statement->offset == passage->entry &&
        passage->entry != passage->first)
        return passage->entry_labels;
    return is_head ? passage->head : self->pending;
}

static void read_statement(Reader *self, const SpuStatement *statement, bool is_head)
{
    SpuPassage *passage = self->passage;
    const char *indent = statement->kind == SPU_STATEMENT_LABEL ? "" : passage->style.indent;
    GString *lines = lines_for(self, statement, is_head);
    bool is_own = statement->parent == SPU_NONE;
    if (statement->kind == SPU_STATEMENT_INSTRUCTION) {
        read_instruction(self, statement);
    } else if (statement->kind == SPU_STATEMENT_CALL && is_own) {
        g_autofree char *comment = g_strconcat("# Expanded: ", statement->text, NULL);
        open_line(self, self->pending, indent, comment, -1);
    } else if (statement->kind == SPU_STATEMENT_LABEL || statement->kind == SPU_STATEMENT_ASSIGNMENT ||
               statement->kind == SPU_STATEMENT_ANNOTATION) {
        if (is_own)
            copy_line(self, lines, statement->begin, statement->end, indent);
        else
            open_line(self, lines, indent, statement->text, -1);
    }
}

static void read_text(SpuPassage *passage, SpuStatements statements, const SpuStatement *first)
{
    GBytes *source = passage->revision->source;
    g_autoptr(GString) pending = g_string_new(NULL);
    Reader self = {passage, passage->revision->program, g_bytes_get_data(source, NULL), .pending = pending};
    gsize at = statements.begin->begin, start = spu_line_start(source, at);
    for (passage->begin = at; passage->begin > start && spu_is_blank(source, passage->begin - 1, at);)
        passage->begin--;
    for (const SpuStatement *statement = statements.begin; statement < statements.end; statement++) {
        if (statement->parent == SPU_NONE && statement->kind != SPU_STATEMENT_NOTE) {
            read_gap(&self, at, statement->begin);
            at = MAX(at, statement->end);
        }
        read_statement(&self, statement, statement < first);
    }
    passage->end = spu_is_only_comment(source, at, spu_line_end(source, at)) ? spu_line_end(source, at) : at;
    read_gap(&self, at, passage->end);
    close_line(&self);
    passage->written[(passage->last - passage->first) / 4 + 1].above = g_strdup(pending->str);
}

static bool mentions(const char *operand, GHashTable *names)
{
    g_auto(GStrv) words = g_strsplit_set(operand, " \t$()+-*/%&|^<>!~@", -1);
    for (char **word = words; *word; word++)
        if (g_hash_table_contains(names, *word))
            return true;
    return false;
}

static char *spell_relocation(const SpuProgram *program, guint32 address, SpuOperand operand)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    if (!count || !spu_relocation_fills(relocation->type, operand))
        return NULL;
    const char *half = relocation->type == SPU_RELOCATION_ADDR16_HI   ? "@h"
                       : relocation->type == SPU_RELOCATION_ADDR16_LO ? "@l"
                                                                      : "";
    return g_strdup_printf("%s%+d%s", program->symbols[relocation->symbol].name, relocation->addend, half);
}

/* Assignments go ahead of the code, so an operand whose symbol is set again later is written as its value. */
static void forget_stale_operands(SpuPassage *self, SpuStatements statements)
{
    const SpuProgram *program = self->revision->program;
    g_autoptr(GHashTable) assigned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const SpuStatement *statement = statements.end; statement-- > statements.begin;) {
        if (statement->kind == SPU_STATEMENT_ASSIGNMENT) {
            const char *name = statement->text, *end = name + strcspn(name, ",=");
            name += *end == ',' ? strcspn(name, " ") : 0;
            g_hash_table_add(assigned, g_strstrip(g_strndup(name, MAX(end - name, 0))));
        }
        for (guint i = 0; statement->kind == SPU_STATEMENT_INSTRUCTION && i < SPU_MAX_OPERANDS; i++) {
            SpuWritten *written = &self->written[(statement->offset - self->first) / 4];
            SpuOperand operand = spu_ops[spu_program_insn(program, statement->offset)->op].operands[i];
            if (written->operands[i] && mentions(written->operands[i], assigned)) {
                g_clear_pointer(&written->text, g_free);
                g_free(written->operands[i]);
                written->operands[i] = spell_relocation(program, statement->offset, operand);
            }
        }
    }
}

static void learn_names(SpuPassage *self)
{
    for (guint32 address = self->first; address <= self->last; address += 4) {
        const SpuInsn *insn = spu_program_insn(self->revision->program, address);
        for (guint i = 0; i < SPU_MAX_OPERANDS && !spu_insn_is_nop(insn); i++) {
            SpuOperand operand = spu_ops[insn->op].operands[i];
            if (operand == SPU_OPERAND_NONE || operand > SPU_OPERAND_BASE)
                continue;
            char **name = &self->names[spu_operand_extract(insn->op, operand, insn->word)];
            if (!*name)
                *name = g_strdup(spu_passage_at(self, address)->operands[i]);
        }
    }
}

/* The first instruction may share its line with a label. */
static char *learn_indent(GBytes *source, const SpuStatement *first, const SpuStatement *end)
{
    for (const SpuStatement *at = first; at < end; at++)
        if (at->parent == SPU_NONE && (at->kind == SPU_STATEMENT_INSTRUCTION || at->kind == SPU_STATEMENT_CALL) &&
            spu_is_blank(source, spu_line_start(source, at->begin), at->begin))
            return spu_line_indent(source, at);
    return spu_line_indent(source, first);
}

static SpuStyle learn_style(const SpuRevision *revision, const SpuStatement *first, SpuStatements statements)
{
    const char *text = g_bytes_get_data(revision->source, NULL);
    SpuStyle style = {spu_line_ending(revision->source, first->begin),
                      learn_indent(revision->source, first, statements.end), .comment_column = USUAL_COMMENT_COLUMN};
    for (const SpuStatement *statement = first; statement < statements.end; statement++) {
        if (statement->kind != SPU_STATEMENT_INSTRUCTION || statement->parent != SPU_NONE ||
            !strchr(statement->text, ','))
            continue;
        g_autofree char *line = g_strndup(text + statement->begin, statement->end - statement->begin);
        gsize mnemonic = strcspn(line, " \t"), blanks = strspn(line + mnemonic, " \t");
        style.operand_column = line[mnemonic] == '\t' ? 0 : blanks > 1 ? mnemonic + blanks : 1;
        style.spaces_operands = strstr(line, ", ") != NULL;
        break;
    }
    return style;
}

static const SpuSymbol *find_own_label(const SpuPassage *self)
{
    const SpuProgram *program = self->revision->program;
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, self->last, &count);
    const SpuSymbol *own = count ? &program->symbols[relocation->symbol] : NULL, *label;
    if (!own || own->flags & SPU_SYMBOL_ANONYMOUS || own->value != self->first || own->statement == SPU_NONE ||
        program->statements[own->statement].kind != SPU_STATEMENT_LABEL ||
        program->statements[own->statement].parent != SPU_NONE)
        return NULL;
    for (guint nth = 0; (label = spu_program_label_at(program, self->first, nth)); nth++)
        if (label->statement >= own->statement && spu_label_is_way_in(program, label, self->last))
            return NULL;
    return own;
}

static guint32 find_own_hint(const SpuPassage *self, const SpuLoop *loop)
{
    const SpuProgram *program = self->revision->program;
    guint32 hint = spu_find_entry_hint(self->revision->analysis, loop, self->last);
    guint count = 0, fitting = 0;
    const SpuRelocation *relocations =
        hint == SPU_NO_ADDRESS ? NULL : spu_program_relocations_at(program, hint, &count);
    for (guint i = 0; i < count; i++) {
        SpuSymbol symbol = program->symbols[relocations[i].symbol];
        bool is_right = spu_relocation_names_hinted_branch(relocations[i].type)
                            ? symbol.value == self->last && !(symbol.flags & SPU_SYMBOL_ANONYMOUS)
                            : self->label && symbol.statement == self->label->statement;
        fitting += is_right && relocations[i].addend == 0;
    }
    return fitting == 2 ? hint : SPU_NO_ADDRESS;
}

guint32 spu_loop_entry(const SpuFlow *flow, const SpuLoop *loop)
{
    const SpuBlock *top = spu_flow_block_at(flow, loop->first), *end = spu_flow_block_at(flow, loop->last);
    if (top == end)
        return loop->first;
    return end == top + 1 && top->n_predecessors == 1 && !top->is_entry ? end->first : SPU_NO_ADDRESS;
}

static void find_loop_parts(SpuPassage *self)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    SpuSelection selection = spu_selection_of_loop(analysis, spu_flow_loop_at(analysis->flow, self->first));
    self->label = find_own_label(self);
    self->entry = spu_loop_entry(analysis->flow, selection.loop);
    if (self->entry == self->first || self->entry != self->last)
        self->hint = find_own_hint(self, selection.loop);
    self->note = spu_selection_note(analysis, &selection);
    if (self->note && self->note->parent != SPU_NONE)
        self->note = NULL;
}

SpuPassage *spu_passage_new(SpuRevision *revision, guint32 first, guint32 last, bool is_loop, SpuPhrase **obstacle)
{
    const SpuProgram *program = revision->program;
    g_autoptr(SpuPassage) self = g_new(SpuPassage, 1);
    *self = (SpuPassage){spu_revision_ref(revision),
                         first,
                         last,
                         is_loop,
                         .head = g_string_new(NULL),
                         .hint = SPU_NO_ADDRESS,
                         .entry = first,
                         .entry_labels = g_string_new(NULL),
                         .assignments = g_string_new(NULL),
                         .written = g_new0(SpuWritten, (last - first) / 4 + 2)};
    SpuStatements statements = spu_statements_of(program, first, last);
    const SpuStatement *start = statements.begin;
    if (is_loop)
        find_loop_parts(self);
    if (self->label)
        statements.begin = &program->statements[self->label->statement];
    if ((*obstacle = spu_find_obstacle(revision, statements, first, last, is_loop)))
        return NULL;
    self->style = learn_style(revision, start, statements);
    read_text(self, statements, start);
    forget_stale_operands(self, statements);
    learn_names(self);
    return g_steal_pointer(&self);
}

void spu_passage_free(SpuPassage *self)
{
    for (SpuWritten *written = self->written; written <= spu_passage_at(self, self->last + 4); written++) {
        g_free(written->text);
        g_free(written->above);
        g_free(written->comment);
        for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
            g_free(written->operands[i]);
    }
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        g_free(self->names[reg]);
    g_free(self->written);
    g_free(self->style.indent);
    g_string_free(self->head, TRUE);
    g_string_free(self->entry_labels, TRUE);
    g_string_free(self->assignments, TRUE);
    spu_revision_unref(self->revision);
    g_free(self);
}
