#pragma once
#include "document/document.h"
#include "document/history.h"

/* In the order in which they are announced. */
typedef enum {
    PROP_REVISION = 1,
    PROP_STATE,
    PROP_MESSAGES,
    PROP_SELECTION,
    PROP_VIEW,
    PROP_CPU,
    PROP_PROMISES,
    PROP_OPTIONS,
    PROP_DEPENDENCIES,
    PROP_SOURCE,
    PROP_MODIFIED,
    N_DOCUMENT_PROPERTIES
} DocumentProperty;

struct _SpuDocument {
    GObject parent_instance;
    guint unannounced; /* 1 << DocumentProperty */
    bool is_saved_as_source, has_errors, is_building;

    SpuInput *input;
    SpuAsmOptions options; /* its path is the document's */
    GBytes *source, *saved;
    SpuHistory *history;

    SpuRevision *revision, *opening;
    GBytes *built;       /* the text that the revision is of */
    SpuEdit *unbuilt;    /* from that text to the present one, if it was one edit */
    GHashTable *fitting; /* the hashes of the texts with fixed addresses that have been revisions */
    GCancellable *build; /* of the job under way, which is cancelled if it is for an older text */
    SpuMessages *messages;
    GPtrArray *dependencies;

    const SpuCpu *cpu;
    SpuSelection selection;
    SpuPixelsOrigin pixels_origin;
    GHashTable *pixels; /* that the user has set, by the selection's name */
    SpuFigures figures;
    SpuView view;
    SpuPromises promises;
};

void spu_document_install_properties(GObjectClass *class);
/* Nobody hears of a change until spu_document_announce(), when all the properties agree again. */
void spu_document_touch(SpuDocument *self, DocumentProperty property);
void spu_document_announce(SpuDocument *self);

void spu_document_read_promises(SpuDocument *self);

/* Has the selection and the taken branches follow to @revision. @edit, if it is known, leads there. */
void spu_document_take_revision(SpuDocument *self, SpuRevision *revision, const SpuEdit *edit);
