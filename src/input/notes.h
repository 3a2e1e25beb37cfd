/* The comments that begin "spuvis:", found in text that need not compile or assemble. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    gsize begin, end; /* of what follows the colon, short of the comment's end */
    guint line;
    bool is_top; /* no code comes before it */
} SpuWrittenNote;

/* SpuWrittenNote, in order. In C, those under #if are left out: they may be switched off. */
GArray *spu_find_notes(GBytes *text, bool is_c);
/* Its text, without blanks at the ends. The caller frees it. */
char *spu_written_note_text(GBytes *text, const SpuWrittenNote *note);
/* Whether that text has @word as its first. */
bool spu_note_starts_with(const char *note, const char *word);
