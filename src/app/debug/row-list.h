/* A list of any number of one-line rows, whose text is asked for only as they come into view. */
#pragma once
#include <adwaita.h>
#include <stdbool.h>

/* Signals, about a row's position:
 *   "activated" (guint)            by a double click or Enter
 *   "clicked" (guint, guint byte)  on that byte of its text
 *   "selected" (guint) */
#define SPU_TYPE_ROW_LIST (spu_row_list_get_type())
G_DECLARE_FINAL_TYPE(SpuRowList, spu_row_list, SPU, ROW_LIST, AdwBin)

typedef struct {
    GString *text;
    PangoAttrList *attributes;
} SpuRowText;

/* These add to the text from byte @start on. */
void spu_row_text_dim(SpuRowText *self, gsize start);
void spu_row_text_mark_changed(SpuRowText *self, gsize start);
void spu_row_text_mark_chosen(SpuRowText *self, gsize start);

typedef void (*SpuRowFill)(gpointer owner, guint position, SpuRowText *row);

typedef enum {
    SPU_ROWS_OF_WORDS = 0,
    SPU_ROWS_OF_CODE = 1 << 0,    /* in a fixed font, left to right in every language */
    SPU_ROWS_UNSCROLLED = 1 << 1, /* few enough to be shown whole */
} SpuRowListFlags;

/* @name is for screen readers, and @nothing, which may be NULL, stands in for no rows. Both are translated. */
SpuRowList *spu_row_list_new(const char *name, const char *nothing, SpuRowListFlags flags, SpuRowFill fill,
                             gpointer owner);
/* There are so many rows now, and any of them may have changed. */
void spu_row_list_show(SpuRowList *self, guint count);
void spu_row_list_reveal(SpuRowList *self, guint position);
/* Or GTK_INVALID_LIST_POSITION. */
guint spu_row_list_get_selected(SpuRowList *self);
