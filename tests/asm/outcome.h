/* What came of assembling a string, and a folder for the files that it includes. */
#pragma once
#include "asm/assemble.h"

typedef struct {
    SpuObject *object; /* NULL after an error */
    SpuMessages *messages;
} Outcome;

/* Without @options the source is called test.s. */
Outcome outcome_of(const char *source, const SpuAsmOptions *options);
void outcome_clear(Outcome *self);

/* The linked code as words in hex, with a space between them. Aborts if there was an error. */
char *outcome_words(const Outcome *self);
/* Asserts that the first message is of that severity and kind, stands on @line and says @fragment. */
void outcome_assert_says(const Outcome *self, SpuSeverity severity, const char *kind, guint line, const char *fragment);
/* Each statement of the first file as "LINE KIND:its range of @source", children indented, one on a line. */
char *outcome_outline(const Outcome *self, const char *source);

/* The path of @name in a folder that is removed after the test. With @content, the file is written. */
char *scratch_file(const char *name, const char *content);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)
