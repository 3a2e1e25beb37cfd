/* A change to source text: byte splices that are made, and undone, as one. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    gsize begin, end; /* the bytes replaced, in the text before the edit */
    GBytes *text;
} SpuSplice;

typedef struct {
    GArray *splices; /* SpuSplice, in order of position */
} SpuEdit;

SpuEdit *spu_edit_new(void);
SpuEdit *spu_edit_copy(const SpuEdit *self);
void spu_edit_free(SpuEdit *self);

/* Splices may come in any order, but must not overlap. Insertions at one place keep the order they were added in.
 * A @length of -1 means up to the NUL. */
void spu_edit_splice(SpuEdit *self, gsize begin, gsize end, const char *text, gssize length);
GBytes *spu_edit_apply(const SpuEdit *self, GBytes *source);
/* The edit that turns the result back into @source. */
SpuEdit *spu_edit_invert(const SpuEdit *self, GBytes *source);
/* One splice, of all but what the two begin and end with. */
SpuEdit *spu_edit_between(GBytes *before, GBytes *after);
/* One edit that does both, of which @result is the outcome. */
SpuEdit *spu_edit_compose(const SpuEdit *first, const SpuEdit *second, GBytes *result);
/* Where a byte of the old text is in the new. One that was replaced maps to the start of what replaces it. */
gsize spu_edit_map(const SpuEdit *self, gsize offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuEdit, spu_edit_free)
