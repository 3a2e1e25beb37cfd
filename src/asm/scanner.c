#include "asm/scanner.h"

#include "base/encoding.h"

#include "asm/lexer.h"

#define NOTE_PREFIX "spuvis:"
#define DOS_END_OF_FILE '\x1a'
#define NUL_STAND_IN '\x7f' /* no token may hold it, and it does not cut the text short */

/* Bytes that are copied without a second look. */
static inline bool is_plain(char c)
{
    return asm_character_classes[(guint8)c] & CHARACTER_PLAIN;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v' || c == DOS_END_OF_FILE;
}

static bool starts_with(const char *at, const char *end, const char *prefix)
{
    return (gsize)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

/* The length of a blank that pasting from a web page or a PDF brings along, or 0. */
static gsize unicode_blank_length(const char *at, const char *end)
{
    if (!(*at & 0x80))
        return 0;
    gunichar character = g_utf8_get_char_validated(at, end - at);
    bool is_space = g_unichar_validate(character) &&
                    (g_unichar_isspace(character) || character == 0x200b || starts_with(at, end, SPU_BYTE_ORDER_MARK));
    return is_space ? (gsize)(g_utf8_next_char(at) - at) : 0;
}

/* Just after the comment that opens at @at, or NULL if it never closes. */
static const char *block_comment_end(const char *at, const char *end)
{
    for (at += 2; (at = memchr(at, '*', end - at)); at++)
        if (starts_with(at, end, "*/"))
            return at + 2;
    return NULL;
}

void asm_scanner_start(AsmScanner *self, const char *text, gsize length, guint32 file)
{
    text = length ? text : "";
    GString *buffer = self->buffer ? self->buffer : g_string_new(NULL);
    *self = (AsmScanner){.start = text, .at = text, .end = text + length, .buffer = buffer, .file = file, .line = 1};
    self->newline = spu_text_newline(text, length);
    g_string_set_size(buffer, length);
    if (starts_with(text, self->end, SPU_BYTE_ORDER_MARK))
        self->at += strlen(SPU_BYTE_ORDER_MARK);
}

void asm_scanner_clear(AsmScanner *self)
{
    if (self->buffer)
        g_string_free(g_steal_pointer(&self->buffer), TRUE);
}

static void note_oddity(AsmScanner *self, Oddity oddity)
{
    if (!self->oddities[oddity].line) {
        self->oddities[oddity].line = self->line;
        self->oddities[oddity].offset = self->at - self->start;
    }
}

static void advance_to(AsmScanner *self, const char *to)
{
    for (; self->at < to; self->at++)
        self->line += *self->at == self->newline;
}

static const char *line_end(const AsmScanner *self, const char *from)
{
    const char *end = memchr(from, self->newline, self->end - from);
    return end ? end : self->end;
}

/* The length of a backslash and line end that join two lines at @at, or 0. */
static gsize splice_length(const AsmScanner *self, const char *at)
{
    if (!self->keeps_hash_lines || *at != '\\')
        return 0;
    const char *next = at + 1;
    while (next < self->end && *next != self->newline && is_blank(*next))
        next++;
    return next < self->end && *next == self->newline ? (gsize)(next + 1 - at) : 0;
}

static void trim(const char **from, const char **to)
{
    while (*from < *to && is_blank(**from))
        ++*from;
    while (*to > *from && is_blank((*to)[-1]))
        --*to;
}

typedef struct {
    const char *words, *words_end; /* without the comment's marks and outer blanks */
    const char *end;
    bool is_block;
} Comment;

static bool find_comment(const AsmScanner *self, Comment *comment)
{
    bool is_hash = *self->at == '#';
    comment->is_block = starts_with(self->at, self->end, "/*");
    if (!is_hash && !comment->is_block && !starts_with(self->at, self->end, "//"))
        return false;
    comment->words = self->at + (is_hash ? 1 : 2);
    comment->end = comment->is_block ? block_comment_end(self->at, self->end) : line_end(self, self->at);
    comment->words_end = !comment->end ? comment->words : comment->end - (comment->is_block ? 2 : 0);
    trim(&comment->words, &comment->words_end);
    return true;
}

static bool is_note(const Comment *comment)
{
    return starts_with(comment->words, comment->words_end, NOTE_PREFIX);
}

ClauseKind asm_cpp_directive_kind(const char *word, const char *end)
{
    static const char *const definitions[] = {"define", "undef", "include", "include_next", NULL};
    static const char *const conditionals[] = {"if",       "ifdef", "ifndef", "elif", "elifdef",
                                               "elifndef", "else",  "endif",  NULL};
    char name[16] = "";
    for (gsize i = 0; i + 1 < sizeof name && word + i < end && asm_is_name_character(word[i]); i++)
        name[i] = word[i];
    if (g_strv_contains(definitions, name))
        return CLAUSE_CPP_DEFINITION;
    return g_strv_contains(conditionals, name) ? CLAUSE_CPP_CONDITIONAL : CLAUSE_HASH_LINE;
}

static void skip_comment(AsmScanner *self, const Comment *comment)
{
    if (!comment->end)
        note_oddity(self, ODDITY_OPEN_COMMENT);
    else if (*self->at == '/' && !comment->is_block)
        note_oddity(self, ODDITY_SLASH_COMMENT);
    else if (*self->at == '#' && !self->next_flags &&
             asm_cpp_directive_kind(self->at + 1, comment->words_end) != CLAUSE_HASH_LINE)
        note_oddity(self, ODDITY_CPP_DIRECTIVE);
    advance_to(self, comment->end ? comment->end : self->end);
}

static void open_clause(const AsmScanner *self, Clause *clause, ClauseKind kind)
{
    *clause = (Clause){.text = self->buffer->str,
                       .file = self->file,
                       .line = self->line,
                       .begin = self->at - self->start,
                       .kind = kind,
                       .flags = self->next_flags};
}

static void close_clause(AsmScanner *self, Clause *clause, const char *text_end, const char *source_end)
{
    clause->length = text_end - clause->text;
    clause->end = source_end - self->start;
    self->buffer->str[clause->length] = '\0';
    self->next_flags = CLAUSE_CONTINUES_LINE;
}

static char *copy_bytes(char *out, const char *from, const char *to, Clause *clause)
{
    for (; from < to; from++) {
        clause->flags |= *from & 0x80 ? CLAUSE_NOT_ASCII : 0;
        *out++ = *from ? *from : NUL_STAND_IN;
    }
    return out;
}

static void read_note(AsmScanner *self, const Comment *comment, Clause *clause)
{
    const char *from = comment->words + strlen(NOTE_PREFIX), *to = comment->words_end;
    trim(&from, &to);
    open_clause(self, clause, CLAUSE_NOTE);
    close_clause(self, clause, copy_bytes(self->buffer->str, from, to, clause),
                 comment->is_block ? comment->end : comment->words_end);
    advance_to(self, comment->end);
}

/* Just after the string or character constant at the scanner, which a line's end cuts short. */
static const char *quotation_end(const AsmScanner *self)
{
    const char *at = self->at + 1;
    char quote = *self->at;
    do {
        if (at == self->end || *at == self->newline || *at == '\r' || (quote == '"' && *at == '"'))
            break;
        at += *at == '\\' && at + 1 < self->end && at[1] != self->newline ? 2 : 1;
    } while (quote == '"');
    return at + (at < self->end && *at == quote);
}

/* A macro's body may build a label from its arguments, as in "\name\()_end". */
static bool is_label(const char *text, const char *end)
{
    if (text == end || *text == '"')
        return end - text >= 2 && end[-1] == '"';
    const char *allowed = memchr(text, '\\', end - text) ? "\\@()&" : "&";
    for (const char *at = text; at < end; at++)
        if (!asm_is_name_character(*at) && !strchr(allowed, *at))
            return false;
    return true;
}

/* Skips one blank, or one comment that is no note. */
static bool skip_gap(AsmScanner *self)
{
    Comment comment;
    gsize length;
    if (is_blank(*self->at)) {
        self->at++;
    } else if ((length = splice_length(self, self->at))) {
        advance_to(self, self->at + length);
    } else if ((length = unicode_blank_length(self->at, self->end))) {
        note_oddity(self, ODDITY_UNICODE_BLANK);
        self->at += length;
    } else if (find_comment(self, &comment) && !is_note(&comment)) {
        skip_comment(self, &comment);
    } else {
        return false;
    }
    return true;
}

static bool ends_statement(const AsmScanner *self, ClauseKind kind)
{
    Comment comment;
    if (kind == CLAUSE_HASH_LINE)
        return false;
    return *self->at == ';' || *self->at == '#' ||
           (*self->at == '/' && find_comment(self, &comment) && is_note(&comment));
}

typedef guint8 Chunk __attribute__((vector_size(16)));

/* How many of a chunk's bytes, from @at on, are plain or a space before a plain one. Looks one byte further. */
static inline guint count_tidy(const char *at)
{
    Chunk here, next;
    guint64 halves[2];
    memcpy(&here, at, sizeof here);
    memcpy(&next, at + 1, sizeof next);
    Chunk is_other = (Chunk) ~(ASM_IS_PLAIN(here) | ((here == ' ') & ASM_IS_PLAIN(next)));
    memcpy(halves, &is_other, sizeof halves);
    if (halves[0])
        return __builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8;
    return 8 + (halves[1] ? __builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8 : 8);
}

/* Copies plain words and the spaces and tabs between them, which is all of most statements. */
static char *copy_plain(AsmScanner *self, char *out)
{
    const char *at = self->at, *end = self->end;
    for (;;) {
        /* The copy is never ahead of the source, so there is room for a whole chunk. */
        for (guint count = sizeof(Chunk); count == sizeof(Chunk) && (gsize)(end - at) > sizeof(Chunk);
             at += count, out += count) {
            count = count_tidy(at);
            memcpy(out, at, sizeof(Chunk));
        }
        for (char c; at < end && is_plain(c = *at); at++)
            *out++ = c;
        self->at = at;
        while (at < end && (*at == ' ' || *at == '\t'))
            at++;
        if (at == end || !is_plain(*at))
            return out;
        *out++ = ' ';
    }
}

static void read_statement(AsmScanner *self, Clause *clause, ClauseKind kind)
{
    char *out = self->buffer->str;
    const char *source_end = self->at;
    bool may_be_label = kind == CLAUSE_STATEMENT;
    open_clause(self, clause, kind);
    while (self->at < self->end && *self->at != self->newline && clause->kind == kind) {
        bool plain = is_plain(*self->at);
        if (!plain && ends_statement(self, kind))
            break;
        if (!plain && *self->at != '#' && skip_gap(self))
            continue;
        if (*self->at == ':' && may_be_label) {
            clause->kind = is_label(clause->text, out) ? CLAUSE_LABEL : kind;
            may_be_label = false;
        }
        if (self->at != source_end && clause->kind == kind)
            *out++ = ' ';
        if (plain) {
            out = copy_plain(self, out);
        } else {
            const char *to = *self->at == '"' || *self->at == '\'' ? quotation_end(self) : self->at + 1;
            out = copy_bytes(out, self->at, to, clause);
            self->at = to;
        }
        source_end = self->at;
    }
    close_clause(self, clause, out, source_end);
}

bool asm_scanner_next(AsmScanner *self, Clause *clause)
{
    Comment comment;
    while (self->at < self->end) {
        char first = *self->at;
        if (first == '\t' || first == ' ') {
            self->at++;
        } else if (first == self->newline) {
            self->at++;
            self->line++;
            self->next_flags = 0;
        } else if (first == ';') {
            self->at++;
            self->next_flags |= CLAUSE_AFTER_SEMICOLON;
        } else if ((first == '#' || first == '/') && find_comment(self, &comment) && is_note(&comment)) {
            read_note(self, &comment, clause);
            return true;
        } else if (first == '#' && self->keeps_hash_lines && !self->next_flags) {
            read_statement(self, clause, CLAUSE_HASH_LINE);
            return true;
        } else if (is_plain(first) || !skip_gap(self)) {
            read_statement(self, clause, CLAUSE_STATEMENT);
            return true;
        }
    }
    return false;
}

const char *asm_scanner_locate(const char *source, const char *source_end, const char *text, gsize offset)
{
    AsmScanner scanner = {.start = source, .at = source, .end = source_end, .newline = '\n'};
    const char *found = source_end;
    for (gsize i = 0; text[i]; i++) {
        while (scanner.at < source_end && (text[i] == ' ' || text[i] != *scanner.at) && skip_gap(&scanner))
            continue;
        if (i == offset)
            found = scanner.at;
        if (text[i] != ' ' && (scanner.at == source_end || text[i] != *scanner.at++))
            return NULL;
    }
    return found;
}
