#pragma once
#include "analysis/room.h"

typedef struct SpuLiveness SpuLiveness;
typedef struct SpuNotes SpuNotes;

void spu_liveness_free(SpuLiveness *self);
void spu_notes_free(SpuNotes *self);

/* What is computed on first use, under g_once_init_enter(). */
struct SpuAnalysisCache {
    SpuLiveness *liveness;
    SpuNotes *notes;
    SpuRoom *room;
    guint32 *pins;     /* by word: the instruction that pins it, with the SpuPin in its low bits */
    bool *waiting;     /* by word */
    gpointer *figures; /* the SpuFigures of each loop */
    GHashTable *taken; /* the model's lines, from the start */
};
