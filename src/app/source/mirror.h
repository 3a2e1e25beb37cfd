/* Keeps a text buffer and a document's bytes the same, line for line. The buffer shows no BOM or CR, and a stand-in
 * for each byte that is not UTF-8; typing changes only the bytes that it touches. */
#pragma once
#include "document/document.h"

#include <gtksourceview/gtksource.h>

#define SPU_TYPE_MIRROR (spu_mirror_get_type())
G_DECLARE_FINAL_TYPE(SpuMirror, spu_mirror, SPU, MIRROR, GObject)

SpuMirror *spu_mirror_new(SpuDocument *document, GtkTextBuffer *buffer);
/* Whether either side is just being brought up to date, so that the cursor's moves are not the user's. */
bool spu_mirror_is_busy(SpuMirror *self);
/* As an offset in the document's bytes. */
gsize spu_mirror_get_cursor(SpuMirror *self);
/* Puts @text between each pair of @ends (GtkTextIter, in order), as one edit. */
void spu_mirror_replace(SpuMirror *self, const GArray *ends, const char *text);
