#include "rewrite/lines.h"

#include "base/encoding.h"
#include "rewrite/clipping.h"

char spu_line_break(GBytes *source)
{
    return spu_text_newline(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
}

gsize spu_line_start(GBytes *source, gsize offset)
{
    gsize length, mark = strlen(SPU_BYTE_ORDER_MARK);
    const char *text = g_bytes_get_data(source, &length);
    gsize first = length >= mark && memcmp(text, SPU_BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    char newline = spu_line_break(source);
    while (offset > first && text[offset - 1] != newline)
        offset--;
    return MAX(offset, first);
}

gsize spu_line_end(GBytes *source, gsize offset)
{
    gsize length;
    const char *text = g_bytes_get_data(source, &length);
    const char *newline = offset < length ? memchr(text + offset, spu_line_break(source), length - offset) : NULL;
    return newline ? (gsize)(newline - text) + 1 : length;
}

gsize spu_line_offset(GBytes *source, guint line)
{
    gsize offset = spu_line_start(source, 0);
    for (guint at = 1; at < line && offset < g_bytes_get_size(source); at++)
        offset = spu_line_end(source, offset);
    return offset;
}

guint spu_line_number(GBytes *source, gsize offset)
{
    const char *text = g_bytes_get_data(source, NULL);
    char newline = spu_line_break(source);
    guint line = 1;
    for (gsize at = 0; at < offset; at++)
        line += text[at] == newline;
    return line;
}

const char *spu_line_ending(GBytes *source, gsize offset)
{
    const char *text = g_bytes_get_data(source, NULL);
    gsize end = spu_line_end(source, offset);
    if (spu_line_break(source) == '\r')
        return "\r";
    /* A last line without an end follows the line before it. */
    if (end == 0 || text[end - 1] != '\n')
        end = spu_line_start(source, end);
    return end >= 2 && text[end - 1] == '\n' && text[end - 2] == '\r' ? "\r\n" : "\n";
}

bool spu_is_blank(GBytes *source, gsize begin, gsize end)
{
    const char *text = g_bytes_get_data(source, NULL);
    while (begin < end && g_ascii_isspace(text[begin]))
        begin++;
    return begin == end;
}

bool spu_is_only_comment(GBytes *source, gsize begin, gsize end)
{
    const char *text = g_bytes_get_data(source, NULL);
    for (gsize at = begin; at < end; at++) {
        bool is_pair = at + 1 < end && text[at] == '/';
        if (text[at] == '#' || (is_pair && text[at + 1] == '/'))
            return true;
        if (is_pair && text[at + 1] == '*') {
            for (at += 3; at < end && !(text[at - 1] == '*' && text[at] == '/');)
                at++;
            if (at >= end)
                return false;
        } else if (!g_ascii_isspace(text[at]) && text[at] != ';') {
            return false;
        }
    }
    return true;
}

/* That of the first indented line soon after @offset, else a tab. */
static char *indent_below(GBytes *source, gsize offset)
{
    const guint most_lines = 8;
    gsize length;
    const char *text = g_bytes_get_data(source, &length);
    for (guint i = 0; i < most_lines && (offset = spu_line_end(source, offset)) < length; i++) {
        gsize end = offset;
        while (end < length && (text[end] == ' ' || text[end] == '\t'))
            end++;
        if (end > offset && end < length && g_ascii_isalpha(text[end]))
            return g_strndup(text + offset, end - offset);
    }
    return g_strdup("\t");
}

gsize spu_skip_separators(GBytes *source, gsize offset)
{
    gsize length;
    const char *text = g_bytes_get_data(source, &length);
    while (offset < length && (text[offset] == ' ' || text[offset] == '\t' || text[offset] == ';'))
        offset++;
    return offset;
}

char *spu_line_indent(GBytes *source, const SpuStatement *statement)
{
    const char *text = g_bytes_get_data(source, NULL);
    gsize start = spu_line_start(source, statement->begin), end = start;
    while (end < statement->begin && (text[end] == ' ' || text[end] == '\t'))
        end++;
    bool is_heading = statement->kind == SPU_STATEMENT_LABEL || statement->kind == SPU_STATEMENT_NOTE;
    if (!is_heading && (end > start || end == statement->begin))
        return g_strndup(text + start, end - start);
    return indent_below(source, statement->end);
}

static GString *make_line(const SpuRevision *revision, const SpuStatement *beside, const char *text)
{
    GString *line = spu_clipping_new(revision, beside, text, -1);
    return g_str_has_suffix(text, ":") ? g_string_erase(line, 0, (gssize)strspn(line->str, " \t")) : line;
}

void spu_edit_insert_before(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement, const char *text)
{
    g_autoptr(GString) line = make_line(revision, statement, text);
    spu_edit_paste_before(edit, revision, statement, line, false);
}

void spu_edit_insert_after(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement, const char *text)
{
    g_autoptr(GString) line = make_line(revision, statement, text);
    spu_edit_paste_after(edit, revision, statement, line);
}

void spu_edit_remove(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement)
{
    GBytes *source = revision->source;
    gsize start = spu_line_start(source, statement->begin), end = spu_line_end(source, statement->end);
    if (spu_is_blank(source, start, statement->begin) && spu_is_blank(source, statement->end, end)) {
        spu_edit_splice(edit, start, end, "", 0);
        return;
    }
    spu_edit_splice(edit, statement->begin, spu_skip_separators(source, statement->end), "", 0);
}

static bool is_deletion(const SpuSplice *splice)
{
    return g_bytes_get_size(splice->text) == 0;
}

void spu_edit_tidy(SpuEdit *edit, GBytes *source)
{
    const char *text = g_bytes_get_data(source, NULL);
    for (guint i = 0; i < edit->splices->len; i++) {
        SpuSplice *splice = &g_array_index(edit->splices, SpuSplice, i);
        gsize start = spu_line_start(source, splice->end), end = spu_line_end(source, splice->end);
        if (!is_deletion(splice) || splice->end == start || !spu_is_blank(source, splice->end, end) ||
            (i + 1 < edit->splices->len && splice[1].begin < end))
            continue;
        while (i > 0 && is_deletion(splice - 1) && splice[-1].end == splice->begin && splice[-1].begin >= start) {
            splice->begin = splice[-1].begin;
            g_array_remove_index(edit->splices, --i);
            splice--;
        }
        gsize floor = i > 0 ? splice[-1].end : 0;
        while (splice->begin > MAX(floor, start) && strchr(" \t;", text[splice->begin - 1]))
            splice->begin--;
        if (splice->begin == start)
            splice->end = end;
    }
}

static bool has_symbol(const SpuProgram *program, const char *name)
{
    for (guint i = 0; i < program->n_symbols; i++)
        if (program->symbols[i].section == SPU_SYMBOL_UNDEFINED && g_str_equal(program->symbols[i].name, name))
            return true;
    return spu_program_find_symbol(program, name) != NULL;
}

char *spu_fresh_label(const SpuProgram *program, const char *stem)
{
    char *name = g_strdup(stem);
    for (guint number = 2; has_symbol(program, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s%u", stem, number);
    }
    return name;
}
