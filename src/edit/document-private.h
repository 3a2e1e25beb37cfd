#pragma once
#include "edit/document.h"
#include "edit/history.h"

struct _SpuDocument {
    GObject parent_instance;

    SpuInput *input;
    SpuAsmOptions options; /* its path is the document's */
    GBytes *source, *saved;
    bool is_saved_as_source;
    SpuHistory *history;

    SpuRevision *revision, *opening;
    bool is_current;
    SpuMessages *messages;

    const SpuCpu *cpu;
    GArray *taken_lines; /* guint, of the revision */
    SpuSelection selection;
    GHashTable *pixels; /* that the user has set, by label */
    SpuFigures figures;
    bool has_figures;
    SpuView view;
    bool no_alias;
};

void spu_document_emit_changed(SpuDocument *self);
SpuModel spu_document_model(const SpuDocument *self);
/* Takes @revision, which @edit makes of the present one, and has the selection follow. */
void spu_document_take_revision(SpuDocument *self, SpuRevision *revision, const SpuEdit *edit);
