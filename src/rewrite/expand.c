#include "rewrite/expand.h"

#include "rewrite/clipping.h"
#include "rewrite/lines.h"
#include "rewrite/names.h"
#include "rewrite/span.h"

/* With one call fewer, "\@" counts differently, and a later call would make the same label again. */
static GHashTable *rename_counted_labels(const SpuRevision *revision, const SpuStatement *begin,
                                         const SpuStatement *end)
{
    GHashTable *renamed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const SpuStatement *at = begin; at < end; at++) {
        const char *text = at->text;
        g_autofree char *name = at->kind == SPU_STATEMENT_LABEL ? spu_take_name(&text) : NULL;
        g_autofree char *written = name ? spu_written_text(revision, at) : NULL;
        if (!name || g_ascii_isdigit(*name) || (at->file == 0 && !strstr(written, "\\@")) ||
            (at->file != 0 && !g_str_has_prefix(name, ".L")))
            continue;
        g_autofree char *stem = g_strconcat(name, "_here", NULL);
        g_hash_table_insert(renamed, g_steal_pointer(&name), spu_fresh_label(revision->program, stem));
    }
    return renamed;
}

static void append_renamed(GString *out, const char *text, GHashTable *renamed)
{
    const char *done = text;
    for (char *name; (name = spu_take_name(&text)); g_free(name)) {
        const char *other = g_hash_table_lookup(renamed, name);
        if (other) {
            g_string_append(g_string_append_len(out, done, text - strlen(name) - done), other);
            done = text;
        }
    }
    g_string_append(out, done);
}

static GString *write_expansion(const SpuRevision *revision, const SpuStatement *call, bool names_it)
{
    const SpuProgram *program = revision->program;
    const SpuStatement *end = &program->statements[spu_statement_end(program, (gint32)(call - program->statements))];
    g_autoptr(GHashTable) renamed = rename_counted_labels(revision, call + 1, end);
    g_autofree char *indent = spu_line_indent(revision->source, call);
    const char *ending = spu_line_ending(revision->source, call->begin);
    GString *text = g_string_new(NULL);
    if (names_it)
        g_string_append_printf(text, "%s# Expanded: %s%s", indent, call->text, ending);
    for (const SpuStatement *at = call + 1; at < end; at++) {
        if (at->kind == SPU_STATEMENT_CALL || at->kind == SPU_STATEMENT_CONDITIONAL)
            continue;
        g_string_append(text, at->kind == SPU_STATEMENT_LABEL ? "" : indent);
        append_renamed(g_string_append(text, at->kind == SPU_STATEMENT_NOTE ? "# spuvis: " : ""), at->text, renamed);
        g_string_append(text, ending);
    }
    return text;
}

SpuProposal *spu_write_out_calls(SpuRevision *revision, GHashTable *calls, bool names_them)
{
    const SpuProgram *before = revision->program;
    SpuEdit *edit = spu_edit_new();
    for (const SpuStatement *call = before->statements; call < before->statements + before->n_statements; call++) {
        if (!g_hash_table_contains(calls, call))
            continue;
        g_autoptr(GString) lines = write_expansion(revision, call, names_them);
        spu_edit_paste_before(edit, revision, call, lines, false);
        spu_edit_remove(edit, revision, call);
    }
    g_autoptr(SpuProposal) proposal = spu_proposal_new(revision, edit, NULL);
    return proposal && spu_proposal_changes_no_code(proposal) ? g_steal_pointer(&proposal) : NULL;
}
