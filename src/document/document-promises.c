/* The promises about a whole file, which live in its notes. */
#include "document/document-private.h"
#include "input/notes.h"
#include "rewrite/lines.h"

#define OPENING "^[ \\t]*(#|//|/\\*)[ \\t]*spuvis:[ \\t,;]*(file)?[ \\t,;]*"

const SpuPromises *spu_document_get_promises(SpuDocument *self)
{
    return &self->promises;
}

void spu_document_read_promises(SpuDocument *self)
{
    self->promises = spu_promises_at(self->revision->analysis, SPU_NO_ADDRESS, NULL);
    spu_document_touch(self, PROP_PROMISES);
}

/* Those of @self that @other lacks, or makes with another count. */
static SpuPromises subtract(const SpuPromises *self, const SpuPromises *other)
{
    SpuPromises rest = *self;
    rest.has_returns &= !other->has_returns || other->returns != self->returns;
    rest.has_arguments &= !other->has_arguments || other->arguments != self->arguments;
    rest.ignore_fp_flags &= !other->ignore_fp_flags;
    rest.no_alias &= !other->no_alias;
    return rest;
}

static GRegex *match_words(const SpuPromises *promises)
{
    g_autofree char *pattern = g_strconcat(
        "[ \\t]*(?<![\\w-])-*(\\b\\B", promises->has_returns ? "|returns[ \\t=]+\\d+" : "",
        promises->has_arguments ? "|arguments[ \\t=]+\\d+" : "", promises->ignore_fp_flags ? "|ignore-fp-flags" : "",
        promises->no_alias ? "|no-alias" : "", ")\\b[,;]?", NULL);
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
}

/* The rest of the comment stays. A line that is left with nothing to say goes. */
static void strike_out(GString *text, GBytes *source, const SpuWrittenNote *note, const GRegex *words)
{
    gsize length = note->end - note->begin;
    g_autofree char *rest = g_regex_replace_literal(words, text->str + note->begin, (gssize)length, 0, "", 0, NULL);
    if (strlen(rest) == length)
        return;
    gsize start = spu_line_start(source, note->begin), end = spu_line_end(source, note->begin);
    g_string_insert(g_string_erase(text, (gssize)note->begin, (gssize)length), (gssize)note->begin, rest);
    g_autofree char *line = g_strndup(text->str + start, end - start - length + strlen(rest));
    bool is_whole = !strstr(line, "/*") == !strstr(line, "*/");
    if (is_whole && g_regex_match_simple(OPENING "(\\*/)?\\s*$", line, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        g_string_erase(text, (gssize)start, (gssize)strlen(line));
}

static void withdraw(SpuDocument *self, GString *text, const SpuPromises *promises)
{
    g_autoptr(GRegex) words = match_words(promises);
    g_autoptr(GArray) notes = spu_find_notes(self->source, spu_document_is_c(self));
    for (guint i = notes->len, later_line = 0; i-- > 0;) {
        const SpuWrittenNote *note = &g_array_index(notes, SpuWrittenNote, i);
        g_autofree char *said = spu_written_note_text(self->source, note);
        bool is_of_file = spu_note_starts_with(said, "file") || (note->is_top && !spu_note_starts_with(said, "run") &&
                                                                 !spu_note_starts_with(said, "function"));
        if (is_of_file && note->line != later_line) {
            strike_out(text, self->source, note, words);
            later_line = note->line;
        }
    }
}

void spu_document_set_promises(SpuDocument *self, const SpuPromises *promises)
{
    const SpuPromises withdrawn = subtract(&self->promises, promises), made = subtract(promises, &self->promises);
    g_autofree char *words = spu_promises_spell(&made);
    GString *text = g_string_new_len(g_bytes_get_data(self->source, NULL), (gssize)g_bytes_get_size(self->source));
    withdraw(self, text, &withdrawn);
    if (*words) {
        bool is_c = spu_document_is_c(self);
        gsize top = spu_line_offset(self->source, 1);
        g_autofree char *line = g_strconcat(is_c ? "/*" : "#", " spuvis: file ", words, is_c ? " */" : "",
                                            spu_line_ending(self->source, top), NULL);
        g_string_insert(text, (gssize)top, line);
    }
    g_autoptr(GBytes) source = g_string_free_to_bytes(text);
    g_autoptr(SpuEdit) edit = spu_edit_between(self->source, source);
    /* One that an included file makes cannot be withdrawn here, and its switch springs back. */
    spu_document_touch(self, PROP_PROMISES);
    if (edit->splices->len) {
        self->promises = *promises;
        spu_document_edit(self, edit, false);
    }
    spu_document_announce(self);
}
