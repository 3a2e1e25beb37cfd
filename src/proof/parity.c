/* Hashes and random generators are made of shifts and XORs, in which each bit is the parity of some bits of the inputs.
 * Comparing those sets is quick, and a SAT solver is at its worst on them. */
#include "proof/prover.h"

#define MOST_INPUTS 16u /* of up to 32 bits each */
#define MOST_TERMS 4096u

typedef struct {
    guint32 of[MOST_INPUTS];
    guint32 is_inverted;
} Parity;

typedef struct {
    Parity bits[32];
} Word;

static bool is_input(const SpuTerms *terms, SpuTerm term, gpointer data)
{
    const SpuTermNode *node = &terms->nodes[term];
    return node->kind != SPU_TERM_CONSTANT && node->kind != SPU_TERM_XOR && node->kind != SPU_TERM_NOT &&
           node->kind != SPU_TERM_EXTRACT && node->kind != SPU_TERM_CONCAT && !spu_sum_shift(terms, node);
}

static void add_bits(Word *self, guint to, const Word *other, guint from, guint count)
{
    for (guint bit = 0; bit < count; bit++) {
        for (guint input = 0; input < MOST_INPUTS; input++)
            self->bits[to + bit].of[input] ^= other->bits[from + bit].of[input];
        self->bits[to + bit].is_inverted ^= other->bits[from + bit].is_inverted;
    }
}

static void combine(const SpuTerms *terms, const SpuTermNode *node, GHashTable *words, Word *word)
{
    guint shift = spu_sum_shift(terms, node), end = node->width;
    for (guint i = 0; i < (shift ? 1 : node->n_arguments); i++) {
        const Word *part = g_hash_table_lookup(words, spu_term_key(node->arguments[i]));
        guint width = MIN(spu_term_width(terms, node->arguments[i]), node->width) - shift;
        guint to = node->kind == SPU_TERM_CONCAT ? (end -= width) : shift;
        add_bits(word, to, part, node->kind == SPU_TERM_EXTRACT ? node->parameter : 0, width);
    }
    guint32 inverted = node->kind == SPU_TERM_NOT ? G_MAXUINT32 : node->kind == SPU_TERM_CONSTANT ? node->parameter : 0;
    for (guint bit = 0; bit < node->width; bit++)
        word->bits[bit].is_inverted ^= inverted >> bit & 1;
}

bool spu_have_same_parities(SpuTerms *terms, SpuTerm a, SpuTerm b)
{
    g_autoptr(GArray) reached = spu_terms_reach(terms, (SpuTerm[]){a, b}, 2, is_input, NULL);
    guint n_inputs = 0, n_xors = 0;
    for (guint i = 0; i < reached->len; i++) {
        n_inputs += is_input(terms, spu_term_at(reached, i), NULL);
        n_xors += spu_term_is(terms, spu_term_at(reached, i), SPU_TERM_XOR);
    }
    if (!n_xors || n_inputs > MOST_INPUTS || reached->len > MOST_TERMS)
        return false;
    g_autoptr(GHashTable) words = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0, input = 0; i < reached->len; i++) {
        SpuTerm term = spu_term_at(reached, i);
        Word *word = g_new0(Word, 1);
        if (is_input(terms, term, NULL)) {
            for (guint bit = 0; bit < spu_term_width(terms, term); bit++)
                word->bits[bit].of[input] = 1u << bit;
            input++;
        } else {
            combine(terms, &terms->nodes[term], words, word);
        }
        g_hash_table_insert(words, spu_term_key(term), word);
    }
    return memcmp(g_hash_table_lookup(words, spu_term_key(a)), g_hash_table_lookup(words, spu_term_key(b)),
                  sizeof(Word)) == 0;
}
