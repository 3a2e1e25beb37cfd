/* Where each section and common symbol lies in local store. */
#pragma once
#include "program/object.h"

typedef struct {
    SpuSection section; /* with its address and size; its bytes are borrowed */
    guint object;
    gint32 index; /* of the section in that object; for a common symbol, of the symbol */
    bool is_common;
    guint rank, group;
} SpuPlacement;

/* The placements (SpuPlacement) by address, or NULL if they overlap or overflow local store. */
GArray *spu_lay_out(SpuObject *const *objects, guint n_objects, SpuMessages *messages);
