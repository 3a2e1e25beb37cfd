#include "asm/suggest.h"

#define LONGEST_WORD 64
#define SHORTEST_SLIP 4
/* The costs of edits. */
#define CASE 1
#define SWAP 3
#define EDIT 4

static guint distance(const char *a, gsize a_length, const char *b, gsize b_length)
{
    guint cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (gsize i = 0; i <= a_length; i++) {
        for (gsize j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (i + j) * EDIT;
                continue;
            }
            bool same_letter = g_ascii_tolower(a[i - 1]) == g_ascii_tolower(b[j - 1]);
            guint best = cost[i - 1][j - 1] + (same_letter ? 0 : EDIT);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + EDIT);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + SWAP);
            cost[i][j] = best;
        }
    }
    return MAX(cost[a_length][b_length], CASE);
}

/* G_MAXUINT where it is plainly above @limit. */
static guint bounded_distance(const char *a, gsize a_length, const char *b, guint limit)
{
    gsize b_length = strlen(b);
    if (MAX(a_length, b_length) > LONGEST_WORD || (MAX(a_length, b_length) - MIN(a_length, b_length)) * EDIT > limit)
        return G_MAXUINT;
    return distance(a, a_length, b, b_length);
}

Suggestion asm_suggestion_for(const char *word)
{
    gsize length = strlen(word);
    guint edits = length < 2 ? 0 : length < 5 ? 1 : length < 10 ? 2 : 3;
    return (Suggestion){word, length, NULL, edits * EDIT + CASE + 1};
}

void asm_suggest(Suggestion *self, const char *candidate)
{
    guint cost = bounded_distance(self->word, self->length, candidate, self->cost);
    /* Among equals the choice must not depend on the order of a hash table. */
    if (cost < self->cost || (cost == self->cost && self->best && strcmp(candidate, self->best) < 0)) {
        self->cost = cost;
        self->best = candidate;
    }
}

bool asm_is_slip(const char *word, const char *candidate)
{
    gsize length = strlen(word), common = 0;
    while (word[common] && g_ascii_tolower(word[common]) == g_ascii_tolower(candidate[common]))
        common++;
    if (!word[common] && !candidate[common])
        return true;
    /* Families of names differ by a digit, and a wrapper from what it wraps by an underscore in front. */
    if (length < SHORTEST_SLIP - 1 || strlen(candidate) < SHORTEST_SLIP || g_ascii_isdigit(word[common]) ||
        g_ascii_isdigit(candidate[common]) || strspn(word, "_") != strspn(candidate, "_"))
        return false;
    /* After the first difference, one edit leaves equal tails. */
    const char *a = word + common, *b = candidate + common;
    bool swapped = a[0] && b[0] && a[0] == b[1] && a[1] == b[0] && g_str_equal(a + 2, b + 2);
    return swapped || (a[0] && g_str_equal(a + 1, b)) || (b[0] && g_str_equal(a, b + 1)) ||
           (a[0] && b[0] && g_str_equal(a + 1, b + 1));
}
