#include "rewrite/clipping.h"

#include "rewrite/lines.h"
#include "rewrite/span.h"

static bool has(const char *text, gsize begin, gsize end, const char *part)
{
    return g_strstr_len(text + begin, (gssize)(end - begin), part) != NULL;
}

/* No comment of @statement lies before this. */
static gsize end_of_previous(const SpuRevision *revision, const SpuStatement *statement)
{
    const SpuStatement *statements = revision->program->statements;
    gint32 previous = spu_statement_sibling(revision->program, (gint32)(statement - statements), -1);
    return previous == SPU_NONE ? 0 : statements[previous].end;
}

static gsize start_of_comments(const SpuRevision *revision, const SpuStatement *statement)
{
    GBytes *source = revision->source;
    const char *text = g_bytes_get_data(source, NULL);
    gsize floor = MAX(end_of_previous(revision, statement), spu_line_start(source, 0));
    gsize start = spu_line_start(source, statement->begin);
    while (start > floor) {
        gsize above = spu_line_start(source, start - 1);
        while (above > floor && has(text, above, start, "*/") && !has(text, above, start, "/*"))
            above = spu_line_start(source, above - 1);
        if (above < floor || spu_is_blank(source, above, start) || !spu_is_only_comment(source, above, start))
            break;
        start = above;
    }
    return start;
}

static bool starts_line(GBytes *source, const SpuStatement *statement)
{
    return spu_is_only_comment(source, spu_line_start(source, statement->begin), statement->begin);
}

/* Past the end of the line that @statement ends on, and of those that a comment begun there runs on to. */
static gsize end_of_lines(GBytes *source, const SpuStatement *statement)
{
    gsize length, at = spu_skip_separators(source, statement->end);
    const char *text = g_bytes_get_data(source, &length);
    while (at + 1 < length && text[at] == '/' && text[at + 1] == '*') {
        for (at += 3; at < length && !(text[at - 1] == '*' && text[at] == '/');)
            at++;
        at = spu_skip_separators(source, MIN(at + 1, length));
    }
    return spu_line_end(source, at);
}

static bool ends_line(GBytes *source, const SpuStatement *statement)
{
    return spu_is_only_comment(source, statement->end, end_of_lines(source, statement));
}

static gsize end_of_line_text(GBytes *source, const SpuStatement *statement)
{
    const char *text = g_bytes_get_data(source, NULL);
    gsize end = end_of_lines(source, statement);
    while (end > statement->end && (text[end - 1] == '\n' || text[end - 1] == '\r'))
        end--;
    return end;
}

GString *spu_clipping_new(const SpuRevision *revision, const SpuStatement *model, const char *text, gssize length)
{
    g_autofree char *indent = spu_line_indent(revision->source, model);
    GString *lines = g_string_new(indent);
    g_string_append_len(lines, text, length);
    return g_string_append(lines, spu_line_ending(revision->source, model->begin));
}

static GString *cut_lines(SpuEdit *edit, GBytes *source, gsize begin, gsize end)
{
    const char *text = g_bytes_get_data(source, NULL);
    GString *lines = g_string_new_len(text + begin, (gssize)(end - begin));
    if (text[end - 1] != spu_line_break(source))
        g_string_append(lines, spu_line_ending(source, end));
    spu_edit_splice(edit, begin, end, "", 0);
    return lines;
}

GString *spu_edit_cut(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *first, const SpuStatement *last,
                      bool with_comments, gsize *statement_offset)
{
    GBytes *source = revision->source;
    const char *text = g_bytes_get_data(source, NULL);
    if (starts_line(source, first) && ends_line(source, last)) {
        gsize begin = with_comments ? start_of_comments(revision, first) : spu_line_start(source, first->begin);
        if (statement_offset)
            *statement_offset = first->begin - begin;
        return cut_lines(edit, source, begin, end_of_lines(source, last));
    }

    gsize begin = first->begin, end = ends_line(source, last) ? end_of_line_text(source, last) : last->end;
    GString *lines = spu_clipping_new(revision, first, text + begin, (gssize)(end - begin));
    if (statement_offset)
        *statement_offset = strspn(lines->str, " \t");
    if (ends_line(source, last)) {
        gsize blanks = begin;
        while (blanks > 0 && (text[blanks - 1] == ' ' || text[blanks - 1] == '\t'))
            blanks--;
        /* A splice of its own, so that text can still be pasted where the statement was. */
        if (blanks > 0 && blanks < begin && text[blanks - 1] == ':')
            spu_edit_splice(edit, blanks, begin, "", 0);
    } else {
        end = spu_skip_separators(source, end);
    }
    spu_edit_splice(edit, begin, end, "", 0);
    return lines;
}

void spu_edit_paste_before(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement,
                           const GString *lines, bool above_comments)
{
    GBytes *source = revision->source;
    if (starts_line(source, statement)) {
        gsize at = above_comments ? start_of_comments(revision, statement) : spu_line_start(source, statement->begin);
        spu_edit_splice(edit, at, at, lines->str, (gssize)lines->len);
        return;
    }
    g_autofree char *indent = spu_line_indent(source, statement);
    gsize skipped = strspn(lines->str, " \t");
    spu_edit_splice(edit, statement->begin, statement->begin, lines->str + skipped, (gssize)(lines->len - skipped));
    spu_edit_splice(edit, statement->begin, statement->begin, indent, -1);
}

void spu_edit_paste_after(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement,
                          const GString *lines)
{
    GBytes *source = revision->source;
    const char *text = g_bytes_get_data(source, NULL), *ending = spu_line_ending(source, statement->end);
    bool is_last = ends_line(source, statement);
    gsize at = is_last ? end_of_lines(source, statement) : spu_skip_separators(source, statement->end);
    gsize length = lines->len;
    bool is_mid_line = text[at - 1] != spu_line_break(source);
    if (is_mid_line)
        spu_edit_splice(edit, at, at, ending, -1);
    /* A file without a final newline stays so. */
    while (is_mid_line && at == g_bytes_get_size(source) && strchr("\r\n", lines->str[length - 1]))
        length--;
    spu_edit_splice(edit, at, at, lines->str, (gssize)length);
    g_autofree char *indent = spu_line_indent(source, statement);
    if (!is_last)
        spu_edit_splice(edit, at, at, indent, -1);
}
