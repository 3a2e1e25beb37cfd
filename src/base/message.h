/* Errors, warnings and notes with their positions. A function that can fail because of its input takes a
 * SpuMessages, adds at least one error to it, and returns NULL or false. */
#pragma once
#include "base/phrase.h"

typedef enum { SPU_SEVERITY_NOTE, SPU_SEVERITY_WARNING, SPU_SEVERITY_ERROR } SpuSeverity;

/* Any part may be absent: NULL or 0. */
typedef struct {
    const char *file;
    guint line;            /* from 1 */
    guint column;          /* in bytes of @line_text, from 1; the caret stands there */
    const char *line_text; /* need not end in NUL */
    gsize line_length;
} SpuPosition;

typedef struct {
    SpuSeverity severity;
    const char *kind; /* a static name that callers may match, such as "syntax" or "memory-dependence" */
    char *file;
    guint line;
    guint column;
    char *excerpt; /* the line around the caret, as printable UTF-8; or NULL */
    guint caret;   /* terminal cells from the excerpt's start */
    SpuPhrase *text;
} SpuMessage;

typedef struct {
    GPtrArray *list; /* SpuMessage, at most SPU_MAX_MESSAGES errors and as many others */
    guint n_errors;  /* these two count what the list had no room for as well */
    guint n_others;
} SpuMessages;

SpuMessages *spu_messages_new(void);
void spu_messages_free(SpuMessages *self);

/* @self and @position may be NULL in all of these. Takes @text. */
void spu_messages_add(SpuMessages *self, SpuSeverity severity, const char *kind, const SpuPosition *position,
                      SpuPhrase *text);
/* @format is as for spu_phrase_new(): what is wrong, and what to do. Returns false, for the caller to return. */
bool spu_error(SpuMessages *self, const char *kind, const SpuPosition *position, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void spu_warning(SpuMessages *self, const char *kind, const SpuPosition *position, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void spu_messages_extend(SpuMessages *self, const SpuMessages *other);

/* The first message of that kind, or NULL. */
const SpuMessage *spu_messages_find(const SpuMessages *self, const char *kind);
const SpuMessage *spu_messages_first_error(const SpuMessages *self);

/* "file:line: error: text", the excerpt and a caret for each, then how many were left out. */
char *spu_messages_format(const SpuMessages *self, SpuWording wording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuMessages, spu_messages_free)
