#include "rewrite/remarks.h"

#include "rewrite/lines.h"

#define LEAST_COMMENT_COLUMN 32

typedef struct {
    SpuSpeller *speller;
    GBytes *source;
    const char *text;
    SpuWordRemarks *next;   /* the word that lines of comments stand above */
    SpuWordRemarks *latest; /* the instruction that a comment on this line is about, or NULL */
    GString *open;          /* or the text whose last line it ends, or NULL */
} Reader;

static void close_line(Reader *self)
{
    if (self->open)
        g_string_append(self->open, self->speller->ending);
    self->open = NULL;
    self->latest = NULL;
}

/* With its own indent, if it starts a line. */
static void copy_line(Reader *self, GString **lines, gsize begin, gsize end, const char *indent)
{
    gsize start = spu_line_start(self->source, begin);
    bool starts_line = spu_is_blank(self->source, start, begin);
    start = starts_line ? start : begin;
    close_line(self);
    self->open = *lines = *lines ? *lines : g_string_new(NULL);
    g_string_append_len(g_string_append(*lines, starts_line ? "" : indent), self->text + start, (gssize)(end - start));
}

static void take_comment(Reader *self, gsize begin, gsize end)
{
    if (self->latest && !self->latest->comment && spu_line_end(self->source, begin) >= end) {
        gsize start = spu_line_start(self->source, begin);
        self->latest->comment = g_strndup(self->text + begin, end - begin);
        self->latest->comment_column = spu_count_columns(self->text + start, begin - start);
        if (self->latest->comment_column >= LEAST_COMMENT_COLUMN)
            self->speller->comment_column = self->latest->comment_column;
    } else if (self->open) {
        gsize blanks = begin;
        while (blanks > 0 && (self->text[blanks - 1] == ' ' || self->text[blanks - 1] == '\t'))
            blanks--;
        g_string_append_len(self->open, self->text + blanks, (gssize)(end - blanks));
    } else {
        copy_line(self, &self->next->above, begin, end, self->speller->indent);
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

static void read_statement(Reader *self, SpuRemarks *remarks, const SpuStatement *statement, SpuWordRemarks *word)
{
    if (statement->kind == SPU_STATEMENT_INSTRUCTION) {
        close_line(self);
        self->latest = word;
        self->next = word + 1;
    } else if (statement->kind == SPU_STATEMENT_LABEL) {
        copy_line(self, &word->labels, statement->begin, statement->end, "");
    } else if (statement->kind == SPU_STATEMENT_ASSIGNMENT) {
        copy_line(self, &remarks->assignments, statement->begin, statement->end, self->speller->indent);
    } else if (statement->kind == SPU_STATEMENT_ANNOTATION) {
        copy_line(self, &self->next->above, statement->begin, statement->end, self->speller->indent);
    }
}

SpuRemarks spu_remarks_read(SpuSpeller *speller, guint32 first, guint32 last, GHashTable *left_out)
{
    const SpuProgram *program = speller->revision->program;
    const SpuStatement *begin = spu_program_statement(program, first), *end = spu_program_statement(program, last) + 1;
    GBytes *source = speller->revision->source;
    guint count = (last - first) / 4 + 1;
    SpuRemarks remarks = {begin->begin, 0, g_string_new(NULL), g_new0(SpuWordRemarks, count + 1), count};
    Reader self = {speller, source, g_bytes_get_data(source, NULL), .next = remarks.words};
    gsize at = begin->begin;
    for (const SpuStatement *statement = begin; statement < end; statement++) {
        bool is_left_out = g_hash_table_contains(left_out, statement);
        if (statement->parent != SPU_NONE || (statement->kind == SPU_STATEMENT_NOTE && !is_left_out))
            continue;
        read_gap(&self, at, statement->begin);
        at = MAX(at, statement->end);
        if (!is_left_out)
            read_statement(&self, &remarks, statement, &remarks.words[MIN((statement->offset - first) / 4, count)]);
    }
    remarks.end = spu_is_only_comment(source, at, spu_line_end(source, at)) ? spu_line_end(source, at) : at;
    if (end == program->statements + program->n_statements || !g_hash_table_contains(left_out, end))
        read_gap(&self, at, remarks.end);
    close_line(&self);
    return remarks;
}

void spu_remarks_clear(SpuRemarks *self)
{
    for (guint i = 0; self->words && i <= self->n_words; i++) {
        if (self->words[i].labels)
            g_string_free(self->words[i].labels, TRUE);
        if (self->words[i].above)
            g_string_free(self->words[i].above, TRUE);
        g_free(self->words[i].comment);
    }
    g_free(self->words);
    if (self->assignments)
        g_string_free(self->assignments, TRUE);
}
