/* An open file: its bytes, the only undo history, and the settings that it is viewed with. Main thread only. */
#pragma once
#include "analysis/figures.h"
#include "input/input.h"
#include "rewrite/change.h"

#include <glib-object.h>

/* The signal "spliced" (const SpuEdit *edit, GBytes *old_source) says that the bytes have changed, by any means.
 *
 * Read-only properties, each with a getter of its name. They are announced in this order, once all are up to date:
 *   "revision", "state", "messages"
 *   "selection"     also with each revision, and for its pixels: whenever the figures may be others
 *   "view", "cpu", "promises"
 *   "options"       the path is among them
 *   "dependencies"
 *   "source"        undo and redo may have become possible or impossible
 *   "modified" */
#define SPU_TYPE_DOCUMENT (spu_document_get_type())
G_DECLARE_FINAL_TYPE(SpuDocument, spu_document, SPU, DOCUMENT, GObject)

typedef enum {
    SPU_DOCUMENT_CURRENT,  /* the revision is of the present text */
    SPU_DOCUMENT_BUILDING, /* a job on another thread is compiling or assembling that */
    SPU_DOCUMENT_BROKEN,   /* it has errors */
} SpuDocumentState;

typedef enum { SPU_PIXELS_DEFAULT, SPU_PIXELS_INFERRED, SPU_PIXELS_GIVEN } SpuPixelsOrigin;

/* Takes @input. Text with errors opens too. Assembly is built before this returns; C, and every later text, in the
 * background. @options->path is ignored, and @options and @cpu may be NULL. */
SpuDocument *spu_document_new(SpuInput *input, const SpuAsmOptions *options, const SpuCpu *cpu);
/* Calls @callback (owner) for each of the properties named, for as long as the GObject @owner lives. */
void spu_document_watch(SpuDocument *self, gpointer owner, GCallback callback, ...) G_GNUC_NULL_TERMINATED;

/* The source of a C document is the C, and that of its revision the compiler's assembly. */
bool spu_document_is_c(SpuDocument *self);
const SpuInput *spu_document_get_input(SpuDocument *self);
/* The file that messages name and Save writes. */
const char *spu_document_get_path(SpuDocument *self);
GBytes *spu_document_get_source(SpuDocument *self);
/* The last text that assembled; NULL if none has. */
SpuRevision *spu_document_get_revision(SpuDocument *self);
/* The text that it is of, which is its source unless it was compiled. */
GBytes *spu_document_get_built_source(SpuDocument *self);
SpuDocumentState spu_document_get_state(SpuDocument *self);
bool spu_document_is_current(SpuDocument *self);
/* These three tell of the last build that finished. */
bool spu_document_has_errors(SpuDocument *self);
const SpuMessages *spu_document_get_messages(SpuDocument *self);
/* The paths (char *) of the headers and included files. */
const GPtrArray *spu_document_get_dependencies(SpuDocument *self);
/* For when one of those has changed, or a compiler has come. */
void spu_document_rebuild(SpuDocument *self);

/* Commits @change, unless the document is C, or the change was made from a text that is no longer the present one. */
bool spu_document_apply(SpuDocument *self, const SpuChange *change);
/* Typing, which may leave errors. With @joins it is undone together with the splice before it. */
void spu_document_splice(SpuDocument *self, gsize begin, gsize end, const char *text, gsize length, bool joins);
void spu_document_edit(SpuDocument *self, const SpuEdit *edit, bool joins);
/* Takes @input, the file as another program has left it or as other marks disassemble it. It can be undone. */
void spu_document_reload(SpuDocument *self, SpuInput *input);
bool spu_document_can_undo(SpuDocument *self);
bool spu_document_can_redo(SpuDocument *self);
void spu_document_undo(SpuDocument *self);
void spu_document_redo(SpuDocument *self);

/* The source as it was last read or saved. */
GBytes *spu_document_get_saved(SpuDocument *self);
/* For a text whose changes are kept in some other way. */
void spu_document_take_as_saved(SpuDocument *self);
bool spu_document_is_modified(SpuDocument *self);
/* Whether Save must ask for a name: the text is a binary's disassembly that has not been saved as source. */
bool spu_document_needs_path(SpuDocument *self);
/* Adds an error if an export to @path would replace the document's file, or one that it reads. */
bool spu_document_spares(SpuDocument *self, const char *path, SpuMessages *messages);
/* Writes the source to @path, which becomes the document's. It never overwrites the binary that was opened, or a file
 * that the text includes. */
bool spu_document_save(SpuDocument *self, const char *path, SpuMessages *messages);

/* These two are about the source's lines, also if it is C, as they were when the revision was built. 0 and
 * SPU_NO_ADDRESS mean that there is none. Of a C line's instructions, one in the selection is preferred. */
guint spu_document_line_of(SpuDocument *self, guint32 address);
guint32 spu_document_address_of_line(SpuDocument *self, guint line);
/* The selection's cycles (double), steady ones in a loop, by the line that takes them; at 0 are those of no line. It
 * may end early, and is empty unless the document is current. The caller frees it. */
GArray *spu_document_measure_lines(SpuDocument *self);

/* It follows the code through edits. NULL while there is no revision. */
const SpuSelection *spu_document_get_selection(SpuDocument *self);
/* Pixels that the user has set for a loop are remembered when it is selected again. */
void spu_document_select(SpuDocument *self, const SpuSelection *selection);
SpuPixelsOrigin spu_document_get_pixels_origin(SpuDocument *self);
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
/* Those that the text's notes make for the whole file. Setting them edits the notes, which can be undone. */
const SpuPromises *spu_document_get_promises(SpuDocument *self);
void spu_document_set_promises(SpuDocument *self, const SpuPromises *promises);
/* Flips whether the conditional branch on @line of the revision is taken. */
void spu_document_toggle_taken(SpuDocument *self, guint line);
/* Replaces them all with @lines (guint). */
void spu_document_set_taken(SpuDocument *self, const GArray *lines);
const SpuAsmOptions *spu_document_get_options(SpuDocument *self);
/* @options->path is ignored. */
void spu_document_set_options(SpuDocument *self, const SpuAsmOptions *options);
