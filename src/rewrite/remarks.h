/* What the text of some words has besides their instructions, taken apart so that it can follow them. */
#pragma once
#include "rewrite/speller.h"

/* Of one word. Each is NULL if there is none. */
typedef struct {
    GString *labels; /* whole lines */
    GString *above;  /* whole lines of comments and annotations */
    char *comment;   /* on its own line */
    guint comment_column;
} SpuWordRemarks;

typedef struct {
    gsize begin, end;     /* the bytes that were read */
    GString *assignments; /* every .set, in order, to go ahead of the code */
    SpuWordRemarks *words;
    guint n_words; /* and one more entry, for what follows the last */
} SpuRemarks;

/* The words from @first to @last must be written out in the file itself. The labels and notes that are in the set
 * @left_out are not taken. Teaches @speller the column of comments. */
SpuRemarks spu_remarks_read(SpuSpeller *speller, guint32 first, guint32 last, GHashTable *left_out);
void spu_remarks_clear(SpuRemarks *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuRemarks, spu_remarks_clear)
