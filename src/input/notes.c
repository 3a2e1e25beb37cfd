#include "input/notes.h"

#include "base/encoding.h"
#include "base/file.h"

#define KEYWORD "spuvis:"

typedef struct {
    const char *start, *at, *end;
    char newline;
    guint line, conditions;
    bool is_top, in_directive;
    GArray *notes;
} Scanner;

static bool sees(const Scanner *self, const char *text)
{
    return (gsize)(self->end - self->at) >= strlen(text) && memcmp(self->at, text, strlen(text)) == 0;
}

static bool at_line_end(const Scanner *self)
{
    return self->at == self->end || *self->at == self->newline;
}

static void advance(Scanner *self)
{
    self->line += *self->at++ == self->newline;
}

static void skip_blanks(Scanner *self)
{
    while (sees(self, " ") || sees(self, "\t"))
        self->at++;
}

static void read_comment(Scanner *self, const char *opener)
{
    bool is_block = g_str_equal(opener, "/*");
    self->at += strlen(opener);
    skip_blanks(self);
    bool is_note = sees(self, KEYWORD) && !self->conditions;
    SpuWrittenNote note = {(gsize)(self->at - self->start) + strlen(KEYWORD), 0, self->line, self->is_top};
    while (!at_line_end(self) && !(is_block && sees(self, "*/")))
        self->at++;
    note.end = (gsize)(self->at - self->start);
    if (is_note)
        g_array_append_val(self->notes, note);
    while (is_block && self->at < self->end && !sees(self, "*/"))
        advance(self);
    if (is_block && self->at < self->end)
        self->at += 2;
}

static void skip_literal(Scanner *self)
{
    char quote = *self->at++;
    while (!at_line_end(self) && *self->at != quote) {
        self->at += sees(self, "\\") && self->at + 1 < self->end;
        advance(self);
    }
    self->at += !at_line_end(self);
}

static void read_directive(Scanner *self)
{
    self->at++;
    self->in_directive = true;
    skip_blanks(self);
    if (sees(self, "if"))
        self->conditions++;
    else if (sees(self, "endif") && self->conditions)
        self->conditions--;
}

static void read_code(Scanner *self)
{
    self->is_top &= self->in_directive || g_ascii_isspace(*self->at);
    self->in_directive &= !at_line_end(self);
    if (sees(self, "\"") || sees(self, "'"))
        skip_literal(self);
    else
        advance(self);
}

GArray *spu_find_notes(GBytes *text, bool is_c)
{
    gsize length;
    g_autoptr(GBytes) bare = spu_bytes_without_mark(text);
    const char *start = g_bytes_get_data(text, &length);
    GArray *notes = g_array_new(FALSE, FALSE, sizeof(SpuWrittenNote));
    if (length == 0)
        return notes;
    Scanner self = {.start = start,
                    .at = start + (length - g_bytes_get_size(bare)),
                    .end = start + length,
                    .newline = spu_text_newline(start, length),
                    .line = 1,
                    .is_top = true,
                    .notes = notes};
    while (self.at < self.end) {
        if (sees(&self, "/*") || sees(&self, "//"))
            read_comment(&self, self.at[1] == '*' ? "/*" : "//");
        else if (sees(&self, "#") && is_c)
            read_directive(&self);
        else if (sees(&self, "#"))
            read_comment(&self, "#");
        else
            read_code(&self);
    }
    return notes;
}

char *spu_written_note_text(GBytes *text, const SpuWrittenNote *note)
{
    return g_strstrip(g_strndup((const char *)g_bytes_get_data(text, NULL) + note->begin, note->end - note->begin));
}

bool spu_note_starts_with(const char *note, const char *word)
{
    return g_ascii_strncasecmp(note, word, strlen(word)) == 0 && strchr(" \t,;", note[strlen(word)]);
}
