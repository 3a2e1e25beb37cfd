/* Finds the real name that a misspelt one is nearest to. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *word;
    gsize length;
    const char *best; /* NULL while no candidate is near enough */
    guint cost;
} Suggestion;

Suggestion asm_suggestion_for(const char *word);
void asm_suggest(Suggestion *self, const char *candidate);
/* Whether @word is more likely a slip of the fingers for @candidate than a name of its own, as "loop2" is beside
 * "loop1". */
bool asm_is_slip(const char *word, const char *candidate);
