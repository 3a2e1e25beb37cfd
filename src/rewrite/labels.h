/* The names by which new code refers to places: the user's where there are any, else new ones. */
#pragma once
#include "rewrite/rewrite-private.h"

typedef struct {
    const SpuArrangement *arrangement;
    const char **targets, **hinted; /* by spot: the text of that operand, or NULL to leave it as it is written */
    const char **names;             /* by label - 1: of a constant, or a label that is written where it is placed */
    GHashTable *wanted;             /* by new address: a name that is yet to be written there */
    GHashTable *moved;              /* by statement: the new label that a user's label has become */

    GHashTable *given; /* private: owns every string */
} SpuLabelling;

SpuLabelling spu_labelling_make(const SpuArrangement *arrangement);
void spu_labelling_clear(SpuLabelling *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuLabelling, spu_labelling_clear)
