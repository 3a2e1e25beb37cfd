/* Replaces a call by the statements that it expands to. */
#include "edit/commands.h"
#include "rewrite/clipping.h"
#include "rewrite/lines.h"
#include "rewrite/span.h"

static GString *write_expansion(const SpuRevision *revision, const SpuStatement *call)
{
    const SpuProgram *program = revision->program;
    gint32 index = (gint32)(call - program->statements), end = spu_statement_end(program, index);
    g_autofree char *indent = spu_line_indent(revision->source, call);
    const char *ending = spu_line_ending(revision->source, call->begin);
    GString *text = g_string_new(NULL);
    for (const SpuStatement *at = call + 1; at < program->statements + end; at++) {
        if (at->kind == SPU_STATEMENT_CALL || at->kind == SPU_STATEMENT_CONDITIONAL)
            continue;
        g_string_append_printf(text, "%s%s%s%s", at->kind == SPU_STATEMENT_LABEL ? "" : indent,
                               at->kind == SPU_STATEMENT_NOTE ? "# spuvis: " : "", at->text, ending);
    }
    return text;
}

static bool has_same_image(const SpuProgram *a, const SpuProgram *b)
{
    return a->end == b->end && a->n_relocations == b->n_relocations && memcmp(a->image, b->image, a->end) == 0;
}

SpuChange *spu_expand_call(SpuRevision *revision, guint32 address, SpuMessages *messages)
{
    const SpuProgram *program = revision->program;
    const SpuStatement *call = spu_program_outermost(program, spu_program_statement(program, address));
    SpuPosition position = spu_program_position(program, address);
    if (!call || call->kind != SPU_STATEMENT_CALL) {
        spu_error(messages, "unsafe-edit", &position, N_("line %u is no macro call or repeat; choose one that is"),
                  position.line);
        return NULL;
    }
    g_autoptr(GString) lines = write_expansion(revision, call);
    SpuEdit *edit = spu_edit_new();
    spu_edit_paste_before(edit, revision, call, lines, false);
    spu_edit_remove(edit, revision, call);
    g_autoptr(SpuChange) change = spu_change_new(revision, edit, NULL);
    if (change && has_same_image(program, change->after->program))
        return g_steal_pointer(&change);
    spu_error(messages, "unsafe-edit", &position,
              N_("written out, the expansion of line %u would not assemble to the same program; edit its definition "
                 "instead"),
              position.line);
    return NULL;
}
