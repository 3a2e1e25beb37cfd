/* A sentence that has not been worded yet: a gettext format and its arguments. The same phrase is translated for
 * people, English in CSV and JSON, and escaped in the window. */
#pragma once
#include <glib.h>
#include <glib/gi18n-lib.h>
#include <stdbool.h>

typedef struct SpuPhrase SpuPhrase;

typedef enum {
    SPU_WORDING_ENGLISH,
    SPU_WORDING_LOCAL,    /* translated plain text, for a terminal */
    SPU_WORDING_ISOLATED, /* translated plain text for Pango; each %s stays left to right */
    SPU_WORDING_MARKUP,   /* as ISOLATED, and escaped as Pango markup */
} SpuWording;

/* @format is a literal marked with N_(). It may use %s (a fragment of code or a name, in any encoding), %c, the
 * integer conversions with l, ll or z, %f and %g. Numbers never depend on the locale. */
SpuPhrase *spu_phrase_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
SpuPhrase *spu_phrase_new_valist(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);
/* The two literals need no N_(), and both take the same arguments. */
SpuPhrase *spu_phrase_new_plural(guint64 count, const char *one, const char *many, ...) G_GNUC_PRINTF(3, 4);

/* Takes @next, which is worded after @self and a space. Either may be NULL. Returns the whole. */
SpuPhrase *spu_phrase_append(SpuPhrase *self, SpuPhrase *next);
/* Takes both: the sentence @self names an option of the command line, and Pango's two wordings say @other instead,
 * which names a control of the window. */
SpuPhrase *spu_phrase_or_in_window(SpuPhrase *self, SpuPhrase *other);
SpuPhrase *spu_phrase_copy(const SpuPhrase *self);
void spu_phrase_free(SpuPhrase *self);

/* The caller frees the result, which is valid UTF-8 without control characters. */
char *spu_phrase_word(const SpuPhrase *self, SpuWording wording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuPhrase, spu_phrase_free)
