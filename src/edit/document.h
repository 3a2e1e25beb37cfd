/* An open file: its bytes, the only undo history, and the settings that it is viewed with. Main thread only. */
#pragma once
#include "analysis/figures.h"
#include "input/input.h"
#include "rewrite/change.h"

#include <glib-object.h>

/* Signals:
 *   "spliced" (const SpuEdit *edit, GBytes *old_source)  the bytes have changed, by any means, undo too
 *   "changed" ()  then, and whenever the revision, messages, selection, view, settings or saved state change */
#define SPU_TYPE_DOCUMENT (spu_document_get_type())
G_DECLARE_FINAL_TYPE(SpuDocument, spu_document, SPU, DOCUMENT, GObject)

/* Takes @input. Text with errors opens too. @options->path is ignored, and @options and @model may be NULL. */
SpuDocument *spu_document_new(SpuInput *input, const SpuAsmOptions *options, const SpuModel *model);

const SpuInput *spu_document_get_input(SpuDocument *self);
/* The file that messages name and Save writes. */
const char *spu_document_get_path(SpuDocument *self);
GBytes *spu_document_get_source(SpuDocument *self);
/* The last text that assembled; NULL if none has. */
SpuRevision *spu_document_get_revision(SpuDocument *self);
/* Whether that is the present text. Changes are refused while it is not. */
bool spu_document_is_current(SpuDocument *self);
/* The present text's errors and warnings. */
const SpuMessages *spu_document_get_messages(SpuDocument *self);

/* Commits @change, unless it was made from a text that is no longer the present one. */
bool spu_document_apply(SpuDocument *self, const SpuChange *change);
/* Typing, which may leave errors. With @joins it is undone together with the splice before it. */
void spu_document_splice(SpuDocument *self, gsize begin, gsize end, const char *text, gsize length, bool joins);
/* Takes @input, the file as another program has left it or as other marks disassemble it. It can be undone. */
void spu_document_reload(SpuDocument *self, SpuInput *input);
bool spu_document_can_undo(SpuDocument *self);
bool spu_document_can_redo(SpuDocument *self);
void spu_document_undo(SpuDocument *self);
void spu_document_redo(SpuDocument *self);

bool spu_document_is_modified(SpuDocument *self);
/* Whether Save must ask for a name: the text is a binary's disassembly that has not been saved as source. */
bool spu_document_needs_path(SpuDocument *self);
/* Writes the source to @path, which becomes the document's. It never overwrites the binary that was opened. */
bool spu_document_save(SpuDocument *self, const char *path, SpuMessages *messages);

/* It follows the code through edits. NULL while there is no revision. */
const SpuSelection *spu_document_get_selection(SpuDocument *self);
/* Pixels that the user has set for a loop are remembered when it is selected again. */
void spu_document_select(SpuDocument *self, const SpuSelection *selection);
void spu_document_set_pixels(SpuDocument *self, double pixels);
/* The selection's figures now, and when the file was opened; false if it was not there. */
const SpuFigures *spu_document_get_figures(SpuDocument *self);
bool spu_document_get_opening_figures(SpuDocument *self, SpuFigures *figures);
/* The first text that assembled, under the present model. */
SpuRevision *spu_document_get_opening_revision(SpuDocument *self);

SpuView spu_document_get_view(SpuDocument *self);
void spu_document_set_view(SpuDocument *self, SpuView view);
const SpuCpu *spu_document_get_cpu(SpuDocument *self);
void spu_document_set_cpu(SpuDocument *self, const SpuCpu *cpu);
bool spu_document_get_no_alias(SpuDocument *self);
void spu_document_set_no_alias(SpuDocument *self, bool no_alias);
/* Flips whether the conditional branch on @line is taken. */
void spu_document_toggle_taken(SpuDocument *self, guint line);
const SpuAsmOptions *spu_document_get_options(SpuDocument *self);
void spu_document_set_options(SpuDocument *self, const char *const *include_dirs, const char *const *defines);
