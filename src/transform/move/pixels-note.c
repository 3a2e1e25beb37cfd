/* Writes the comment that makes a loop's pixels travel with its file. */
#include "rewrite/lines.h"
#include "transform/move/commands.h"
#include "transform/move/move-private.h"

static char *word_note(double pixels, const char *unit)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *name = g_strdup(unit && *unit ? unit : "pixel");
    g_strdelimit(name, " \t\r\n,;/*\\", '-');
    return g_strdup_printf("spuvis: %s %s%s", g_ascii_formatd(number, sizeof number, "%.10g", pixels), name,
                           pixels == 1 ? "" : "s");
}

static void replace_note(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *note, const char *text)
{
    const char *source = g_bytes_get_data(revision->source, NULL);
    gsize start = spu_line_start(revision->source, note->begin), end = note->end;
    const char *begin = g_strrstr_len(source + start, (gssize)(end - start), "spuvis:");
    if (end - start > 2 && strncmp(source + end - 2, "*/", 2) == 0)
        end -= source[end - 3] == ' ' ? 3 : 2;
    spu_edit_splice(edit, begin ? (gsize)(begin - source) : note->begin, end, text, -1);
}

SpuChange *spu_note_pixels(SpuRevision *revision, const SpuSelection *selection, double pixels, const char *unit,
                           SpuMessages *messages)
{
    const SpuStatement *note = spu_selection_note(revision->analysis, selection);
    const SpuStatement *beside = note ? note : spu_program_statement(revision->program, selection->first);
    if (!beside || beside->file != 0 || selection->first > selection->last) {
        spu_error(messages, "unsafe-edit", &(SpuPosition){.file = revision->program->files->pdata[0]},
                  N_("this code is not written in this file; put the comment in the file that has it"));
        return NULL;
    }
    g_autofree char *text = word_note(pixels, unit), *comment = g_strconcat("# ", text, NULL);
    SpuEdit *edit = spu_edit_new();
    if (note)
        replace_note(edit, revision, note, text);
    else
        spu_edit_insert_before(edit, revision, beside, comment);
    return spu_prove_edit(spu_proposal_new(revision, edit, messages), NULL, NULL, messages);
}
