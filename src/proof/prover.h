/* What the parts of the proof share. Start reading at proof.c. */
#pragma once
#include "proof/proof.h"
#include "proof/solver.h"
#include "proof/subject.h"
#include "semantics/meaning.h"

#define SPU_PROOF_LOG "spuvis-proof"
#define spu_proof_log(...) g_log(SPU_PROOF_LOG, G_LOG_LEVEL_DEBUG, __VA_ARGS__)
#define SPU_ADDRESS_BITS 18
#define SPU_N_SAMPLES 13

enum { SPU_OLD, SPU_NEW, SPU_N_VERSIONS };

/* The unknown functions that stand for what happens outside the registers. Those that give a quadword take four
 * names. */
enum {
    SPU_FUNCTION_EFFECT = SPU_FIRST_FREE_FUNCTION, /* the trace, the memory, what is done, and its operands */
    SPU_FUNCTION_MEMORY_AFTER,                     /* a trace */
    SPU_FUNCTION_RAISED,                           /* the flags so far, and a set of them */
    SPU_FUNCTION_FLAGS_WRITTEN,
    SPU_FUNCTION_ROUNDING_WRITTEN,
    SPU_FUNCTION_FLAG_SET, /* the four words of a result */
    SPU_FUNCTION_UNSET,    /* what a cell holds that nothing is known of */
    SPU_FUNCTION_ANSWER,
    SPU_FUNCTION_STATUS = SPU_FUNCTION_ANSWER + SPU_QUAD_WORDS,
};

/* An address in each program. */
typedef struct {
    guint32 at[SPU_N_VERSIONS];
} SpuPair;

/* An instruction at which ways meet, so that a stretch of the proof may end there. */
typedef struct {
    bool is_cut, is_head;
    guint32 before;          /* in the new code: where the old is then, or SPU_NO_ADDRESS if that has to be guessed */
    guint32 last;            /* of a head: the branch back to it that comes last in order */
    const SpuAnchor *anchor; /* if one gave it */
} SpuCut;

/* How far what is known of the registers is carried, and what is trusted to say where the programs correspond. */
typedef enum {
    SPU_SCOPE_LOCAL,     /* from the block that has changed */
    SPU_SCOPE_FORGETFUL, /* as the next, but without the values that a rewritten loop starts from */
    SPU_SCOPE_WIDE,      /* from the function's entry, or the last call */
    SPU_SCOPE_NAMELESS,  /* likewise, whatever the labels say */
} SpuScope;

typedef struct {
    guint64 origins; /* the pointers that it may derive from */
    guint32 address; /* of a section's base: where the linker has put it this time; else SPU_NO_ADDRESS */
    guint32 size;    /* and its bytes, if it shares no quadword with an earlier section; else 0 */
} SpuUnknown;

typedef struct {
    SpuSubject versions[SPU_N_VERSIONS];
    const SpuJob *job;
    gint64 deadline;
    guint work_limit;  /* in the solver's units; 0 for none */
    SpuPhrase *reason; /* the last thing that could not be shown */
    bool has_forgotten;
    bool is_doomed; /* that is so whichever way is tried next */

    SpuTerms *terms;
    GArray *unknowns; /* SpuUnknown, by a symbol's name */
    struct SpuPlaces *places;
    struct SpuProvenance *provenance;

    SpuCut *cuts[SPU_N_VERSIONS]; /* by word */
    GArray *roots;                /* SpuPair: from each, equal live registers and memory must lead to equal results */
    GHashTable *rooted;           /* the same, as a set */
    GHashTable *unchanged;        /* pairs from which the code is the same, up to the next calls */
    GHashTable *held;             /* pairs of pinned words that are the same */
    SpuTerm load_offset;          /* of the program from where it was linked */

    /* Of the case that is being tried. */
    GArray *facts;        /* SpuTerm: conditions that hold */
    guint32 region_start; /* in the old code */
    bool trusts_no_alias, ignores_flags;
    bool is_hasty;        /* there is another way to try, so hard questions are given up */
    GHashTable *overlaps; /* what has been decided of two addresses */
    GHashTable *equals;   /* terms that have been shown equal to others */
    GArray *lemmas;       /* SpuTerm: ranges that follow from the facts */
    SpuTerm last_excluded;
    GArray *promised; /* SpuTerm, or NULL: gets each condition that the promise of no_alias stood for */

    SpuSolver *solver;
    GHashTable *answers, *leaves;
    GHashTable *unsampled; /* conditions of which the solver has found no example */
    struct SpuSamples *samples;
    bool keeps_samples;
} SpuProver;

/* prover.c */
SpuProver *spu_prover_new(const SpuAnalysis *before, const SpuAnalysis *after, const SpuClaim *claim,
                          const SpuJob *job);
void spu_prover_free(SpuProver *self);
/* What has been done so far, on terms and by the solver. */
guint spu_prover_work(const SpuProver *self);
bool spu_prover_must_stop(const SpuProver *self);
/* Returns false. */
bool spu_prover_fail(SpuProver *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
guint spu_prover_line(const SpuProver *self, guint version, guint32 address);
SpuTerm spu_prover_fresh(SpuProver *self, guint width, guint64 origins);
const SpuUnknown *spu_prover_unknown(const SpuProver *self, SpuTerm symbol);
/* Past any instructions that only take time. */
SpuPair spu_prover_settle_pair(const SpuProver *self, SpuPair pair);
/* Takes on the duty of proving @pair. */
void spu_prover_add_root(SpuProver *self, SpuPair pair);
GHashTable *spu_pair_set_new(void);
/* Returns whether it is new. */
bool spu_pair_set_add(GHashTable *set, SpuPair pair);
/* Replaces terms in each of @terms at once. The keys and values of @replacements are terms. */
void spu_prover_substitute(SpuProver *self, GHashTable *replacements, SpuTerm *terms, guint count);
SpuTerm spu_prover_remake(SpuProver *self, SpuTerm term, GHashTable *remade);

/* places.c: addresses as terms, which mean the same in both programs wherever the linker puts things. */
struct SpuPlaces *spu_places_new(const SpuProver *prover);
void spu_places_free(struct SpuPlaces *self);
/* The old program's symbol for one of the new; or NULL. */
const SpuSymbol *spu_places_counterpart(const SpuProver *prover, const SpuSymbol *symbol);
SpuTerm spu_place_of_symbol(SpuProver *prover, guint version, const SpuSymbol *symbol, gint32 addend);
/* The link that a call at @address sets. */
SpuTerm spu_place_of_link(SpuProver *prover, guint version, guint32 address);
/* The immediate of the instruction at @address if it is an address or a part of one; else SPU_NO_TERM. */
SpuTerm spu_place_of_operand(SpuProver *prover, guint version, guint32 address);
/* Whether the instruction at @address loads a quadword that nothing can have changed. */
bool spu_place_holds_constant(SpuProver *prover, guint version, guint32 address, SpuWords *value);
/* Holds the data at @pair in code sections against each other. Adds the code at or behind it to @pairs, unless that
 * is NULL. */
bool spu_places_pair_data(SpuProver *prover, SpuPair pair, GArray *pairs);
/* Holds the old section @index against the new one of its name: its data, or the code at its start. */
bool spu_places_pair_section(SpuProver *prover, gint32 index);
bool spu_places_same_word(SpuProver *prover, SpuPair pair);

/* provenance.c: what the promise of no_alias says of two addresses. */
void spu_provenance_free(struct SpuProvenance *self);
/* Of each register before the old instruction at @address. */
void spu_provenance_at(SpuProver *prover, guint32 address, guint64 origins[SPU_N_REGISTERS]);
guint64 spu_provenance_of_symbol(const SpuProgram *program, const SpuSymbol *symbol);
guint64 spu_provenance_of_term(SpuProver *prover, SpuTerm term);
/* The pointers among the origins of @term; none without the promise. */
guint64 spu_provenance_pointers(SpuProver *prover, SpuTerm term);
bool spu_provenance_differs(SpuProver *prover, SpuTerm a, SpuTerm b);

/* memory.c */
/* In normal form, from a term of 32 bits or of SPU_ADDRESS_BITS. */
SpuTerm spu_memory_address(SpuProver *prover, SpuTerm address);
SpuTerm spu_memory_same_quadword(SpuProver *prover, SpuTerm a, SpuTerm b);
SpuTerm spu_memory_load_word(SpuProver *prover, SpuTerm memory, SpuTerm address, guint word);
SpuQuadTerm spu_memory_load(SpuProver *prover, SpuTerm memory, SpuTerm address);
/* Where the bit @happens is 0, the four @words must be those that are there. */
SpuTerm spu_memory_store(SpuProver *prover, SpuTerm memory, SpuTerm address, const SpuTerm *words, SpuTerm happens);
SpuTerm spu_memory_store_if(SpuProver *prover, SpuTerm memory, SpuTerm address, const SpuTerm *words, SpuTerm happens);
/* One bit: that the two have the same contents at @probe, and have both been stored to there or neither. SPU_NO_TERM
 * if they do not start from one memory. */
SpuTerm spu_memory_agree_at(SpuProver *prover, SpuTerm a, SpuTerm b, SpuTerm probe);
guint spu_memory_count_stores(const SpuTerms *terms, SpuTerm memory);
bool spu_memory_equal(SpuProver *prover, SpuTerm a, SpuTerm b);

/* flags.c: the floating-point flags, as the set of operations that may have raised some. */
SpuTerm spu_flags_raise(SpuProver *prover, SpuTerm flags, const SpuQuadTerm *result);
/* The same term for any order of those operations. */
SpuTerm spu_flags_sort(SpuProver *prover, SpuTerm flags);
/* @base, with the operations of @flags that @known lacks. @known may be SPU_NO_TERM. */
SpuTerm spu_flags_rebase(SpuProver *prover, SpuTerm flags, SpuTerm known, SpuTerm base);
bool spu_flags_equal(SpuProver *prover, SpuTerm a, SpuTerm b);

/* cuts.c */
void spu_find_cuts(SpuProver *prover, const SpuClaim *claim);
/* Grows along every branch but those back to a head. */
guint64 spu_order_of(const SpuSubject *version, guint32 address);

/* decide.c: what follows from the facts. False means only that it was not shown. */
/* Appends @condition and its parts. False if it is plainly false. */
bool spu_facts_add(SpuTerms *terms, GArray *facts, SpuTerm condition);
bool spu_facts_is_conjunction(const SpuTerms *terms, SpuTerm condition);
/* Makes @facts, which may be NULL, those of the case that is being tried. */
void spu_prover_assume(SpuProver *self, GArray *facts);
/* A question that guides the search: it is asked only if a fact bears on it, and soon given up. */
bool spu_facts_suggest(SpuProver *prover, SpuTerm condition);
/* What the facts about the same symbols say of @condition, as ranges. */
SpuSolverAnswer spu_facts_allow_range(SpuProver *prover, SpuTerm condition);
bool spu_facts_imply_roughly(SpuProver *prover, SpuTerm condition);
bool spu_facts_imply(SpuProver *prover, SpuTerm condition);
bool spu_facts_mention_all_of(SpuProver *prover, SpuTerm term);
bool spu_facts_are_contradictory(SpuProver *prover);
/* Likewise, but it leaves the terms in @opaque unopened, and soon gives up. */
bool spu_facts_imply_nearby(SpuProver *prover, SpuTerm condition, GHashTable *opaque);
/* A bit for each sample that satisfies the facts about registers, and @also unless that is SPU_NO_TERM. If there is
 * none, it tries to make one. */
guint spu_facts_find_samples(SpuProver *prover, SpuTerm also);
/* Likewise, but as many as there is room for, which differ in all that the facts do not speak of. */
guint spu_facts_make_samples(SpuProver *prover);
bool spu_facts_are_refuted_in(SpuProver *prover, guint samples, SpuTerm condition);
/* Whether the solver would see @term as more than a few hundred operations. */
bool spu_is_large_question(SpuProver *prover, SpuTerm term, GHashTable *opaque);
/* Whether @term, short of the addresses that it loads from, has a byte from an unknown place. */
bool spu_term_picks(SpuTerms *terms, SpuTerm term);
/* A number that stands for the first byte from memory that @term is made of. */
guint32 spu_term_first_loaded_byte(SpuProver *prover, SpuTerm term);
/* The load that @term is, or is a part of; else SPU_NO_TERM. */
SpuTerm spu_term_load_of(const SpuTerms *terms, SpuTerm term);

/* guards.c */
bool spu_fact_is_guard(const SpuTerms *terms, SpuTerm fact);
/* Whether two addresses can be in one quadword; UNKNOWN if no fact is a guard. */
SpuSolverAnswer spu_guards_allow_overlap(SpuProver *prover, SpuTerm a, SpuTerm b);

/* interval.c: whether @condition can hold with @facts, if they are all ranges of one term. POSSIBLE is only likely. */
SpuSolverAnswer spu_intervals_meet(SpuTerms *terms, const GArray *facts, SpuTerm condition);
/* If the two are ranges of one term, the range that @later sweeps in so many more such @steps; else SPU_NO_TERM. */
SpuTerm spu_interval_extrapolate(SpuTerms *terms, SpuTerm earlier, SpuTerm later, guint steps);

/* parity.c */
bool spu_have_same_parities(SpuTerms *terms, SpuTerm a, SpuTerm b);

/* equality.c */
bool spu_words_are_equal(SpuProver *prover, SpuTerm a, SpuTerm b);

/* samples.c: terms on made-up inputs, which tell unequal ones apart at no cost. */
struct SpuSamples *spu_samples_new(void);
void spu_samples_free(struct SpuSamples *self);
/* In place of the oldest. The values (guint32) of some symbols are @given. */
void spu_samples_add(struct SpuSamples *self, GHashTable *given);
/* In place of all that have been added. Returns a bit for each. */
guint spu_samples_fill(struct SpuSamples *self, GHashTable *given);
guint spu_samples_count(const struct SpuSamples *self);
/* A bit for each sample in which all @conditions hold. */
guint spu_samples_satisfying(SpuProver *prover, const GArray *conditions);
guint32 spu_sample(SpuProver *prover, guint sample, SpuTerm term);
bool spu_samples_agree(SpuProver *prover, SpuTerm a, SpuTerm b);

/* lockstep.c: proofs by the instructions being the same. Each adds to @pairs what is left to prove. */
typedef enum { SPU_LOCKSTEP_SAME, SPU_LOCKSTEP_DIFFERENT, SPU_LOCKSTEP_FAILED } SpuLockstep;

/* If the code differs, sets @first_change. */
SpuLockstep spu_lockstep(SpuProver *prover, SpuPair pair, GArray *pairs, SpuPair *first_change);
bool spu_same_instruction(SpuProver *prover, SpuPair pair);
bool spu_is_unchanged_ahead(SpuProver *prover, SpuPair pair);
/* Whether the two direct calls at @pair seem to be to one function. */
bool spu_calls_correspond(SpuProver *prover, SpuPair pair);
/* Takes on the callee of the calls at @pair, and what follows a call or stop there. */
bool spu_follow_way_out(SpuProver *prover, SpuPair pair, GArray *pairs);

/* stretch.c: proves @first_change if it and all other changes before the next branch cancel out there. */
bool spu_prove_stretch(SpuProver *prover, SpuPair first_change, GArray *pairs);

/* region.c: proves @pair by following both programs until they are in step again. */
bool spu_prove_region(SpuProver *prover, SpuPair pair, SpuScope scope, GArray *pairs);

/* witness.c */
/* Fills in a counterexample from @entry, if it finds one. */
bool spu_find_witness(SpuProver *prover, SpuPair entry, SpuProof *proof);
/* False if every way through the old function at @entry breaks a promise. */
bool spu_promises_can_hold(SpuProver *prover, guint32 entry);

static inline const SpuCut *spu_cut_at(const SpuProver *self, guint version, guint32 address)
{
    return &self->cuts[version][MIN(address / 4, self->versions[version].program->n_words)];
}

static inline gpointer spu_term_key(SpuTerm term)
{
    return GUINT_TO_POINTER(term);
}

static inline SpuTerm spu_term_lookup(GHashTable *table, SpuTerm key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, spu_term_key(key)));
}

static inline void spu_term_insert(GHashTable *table, SpuTerm key, SpuTerm value)
{
    g_hash_table_insert(table, spu_term_key(key), spu_term_key(value));
}

static inline SpuTerm spu_term_at(const GArray *terms, guint index)
{
    return g_array_index(terms, SpuTerm, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuProver, spu_prover_free)
