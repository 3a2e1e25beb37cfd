/* The whole proof is a set of pairs of places, one in each program, with this claim: from a pair, equal memory and
 * equal live registers lead to the same effects and to another pair, again with those equal. The first pairs are the
 * ways into the program, and proving each one adds those that it leads to. */
#include "proof/prover.h"

#define WORK_FOR_A_FUNCTION 30u

typedef struct {
    SpuProver *prover;
    GHashTable *proved;
    GArray *entries; /* Entry: the functions that are compared */
    bool is_asked_by_user, has_anchors;
} Driver;

typedef struct {
    const char *name;
    SpuPair pair;
} Entry;

const char *spu_verdict_key(SpuVerdict verdict)
{
    return (const char *[]){"undecided", "equal", "different"}[verdict];
}

void spu_proof_free(SpuProof *self)
{
    g_clear_pointer(&self->reason, spu_phrase_free);
    g_free(self->entry);
    g_free(self->differs);
    g_free(self->value_before);
    g_free(self->value_after);
    g_array_unref(self->registers);
    g_array_unref(self->memory);
    g_free(self);
}

static bool prove_pair(SpuProver *prover, SpuPair pair, SpuScope scope, GArray *pairs)
{
    guint n_pairs = pairs->len;
    SpuPair change;
    SpuLockstep lockstep = spu_lockstep(prover, pair, pairs, &change);
    if (lockstep == SPU_LOCKSTEP_FAILED)
        return false;
    bool is_fixed = !spu_program_is_code(prover->versions[SPU_OLD].program, pair.at[SPU_OLD]) ||
                    g_hash_table_contains(prover->held, &pair);
    if (lockstep == SPU_LOCKSTEP_SAME && (scope == SPU_SCOPE_LOCAL || is_fixed || spu_is_unchanged_ahead(prover, pair)))
        return true;
    g_array_set_size(pairs, n_pairs);
    return (scope == SPU_SCOPE_LOCAL && spu_prove_stretch(prover, change, pairs)) ||
           spu_prove_region(prover, pair, scope, pairs);
}

/* All that @root leads to within its function. Nothing is kept of an attempt that fails. */
static bool prove_root(Driver *self, SpuPair root, SpuScope scope)
{
    g_autoptr(GHashTable) seen = spu_pair_set_new();
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(SpuPair));
    g_array_append_val(pairs, root);
    for (guint i = 0; i < pairs->len; i++) {
        SpuPair pair = g_array_index(pairs, SpuPair, i) =
            spu_prover_settle_pair(self->prover, g_array_index(pairs, SpuPair, i));
        if (g_hash_table_contains(self->proved, &pair) || !spu_pair_set_add(seen, pair))
            continue;
        if ((i % 256 == 0 && spu_prover_must_stop(self->prover)) || !prove_pair(self->prover, pair, scope, pairs))
            return false;
    }
    for (guint i = 0; i < pairs->len; i++)
        spu_pair_set_add(self->proved, g_array_index(pairs, SpuPair, i));
    return true;
}

/* What is false without the wider facts may take the solver long to refute, so this leaves time for them. */
static bool try_locally(Driver *self, SpuPair root)
{
    gint64 deadline = self->prover->deadline;
    self->prover->deadline -= (deadline - g_get_monotonic_time()) / 2;
    bool is_proved = prove_root(self, root, SPU_SCOPE_LOCAL);
    self->prover->deadline = deadline;
    return is_proved;
}

static bool try_widely(Driver *self, SpuPair root)
{
    self->prover->has_forgotten = false;
    if (self->has_anchors && prove_root(self, root, SPU_SCOPE_FORGETFUL))
        return true;
    return (!self->has_anchors || self->prover->has_forgotten) && prove_root(self, root, SPU_SCOPE_WIDE);
}

/* Code that comes with anchors has been rewritten at length, and mostly by what is known ahead of it. */
static bool try_each_scope(Driver *self, SpuPair root)
{
    SpuProver *prover = self->prover;
    /* Someone who asks for a proof has said how long to try. An optimizer has other things to try instead. */
    prover->work_limit = self->is_asked_by_user ? 0 : spu_prover_work(prover) + WORK_FOR_A_FUNCTION;
    if ((!self->has_anchors && try_locally(self, root)) || prover->is_doomed || try_widely(self, root))
        return !prover->is_doomed;
    g_autoptr(SpuPhrase) reason = spu_phrase_copy(prover->reason);
    bool is_proved = self->is_asked_by_user && prove_root(self, root, SPU_SCOPE_NAMELESS);
    g_clear_pointer(&prover->reason, spu_phrase_free);
    prover->reason = g_steal_pointer(&reason);
    return is_proved && !prover->is_doomed;
}

/* Returns the index of the first root that fails, or their number. */
static guint prove_roots(Driver *self)
{
    const GArray *roots = self->prover->roots;
    guint count = 0;
    for (; count < roots->len && try_each_scope(self, g_array_index(roots, SpuPair, count)); count++)
        spu_job_report(self->prover->job, (double)count / roots->len, count);
    return count;
}

static bool is_function(const SpuSubject *version, const SpuSymbol *symbol)
{
    const SpuBlock *block = symbol->section >= 0 ? spu_flow_block_at(version->flow, symbol->value) : NULL;
    return block && block->first == symbol->value && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) &&
           (symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK | SPU_SYMBOL_FUNCTION) || block->is_entry);
}

static void add_entry(Driver *self, const char *name, guint32 old, guint32 new)
{
    Entry entry = {name, {{old, new}}};
    g_array_append_val(self->entries, entry);
    spu_prover_add_root(self->prover, entry.pair);
}

static bool add_named_entry(Driver *self, const char *name, SpuMessages *messages)
{
    guint32 addresses[SPU_N_VERSIONS];
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        const SpuProgram *program = self->prover->versions[version].program;
        const SpuSymbol *symbol = spu_program_find_symbol(program, name);
        if (!symbol || symbol->section < 0 || !spu_program_is_code(program, symbol->value))
            return spu_error(messages, "no-entry", &(SpuPosition){.file = program->files->pdata[0]},
                             N_("no code has the label %s; name a function that both versions define"), name);
        addresses[version] = symbol->value;
    }
    add_entry(self, name, addresses[SPU_OLD], addresses[SPU_NEW]);
    return true;
}

/* Returns the old program's symbols that the new one has too. */
static GHashTable *add_common_functions(Driver *self)
{
    const SpuSubject *versions = self->prover->versions;
    GHashTable *common = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < versions[SPU_NEW].program->n_symbols; i++) {
        const SpuSymbol *symbol = &versions[SPU_NEW].program->symbols[i];
        const SpuSymbol *old = spu_places_counterpart(self->prover, symbol);
        if (old)
            g_hash_table_insert(common, (gpointer)old, (gpointer)symbol);
        if (old && is_function(&versions[SPU_OLD], old) &&
            spu_program_is_code(versions[SPU_NEW].program, symbol->value) &&
            (is_function(&versions[SPU_NEW], symbol) || old->flags & SPU_SYMBOL_GLOBAL))
            add_entry(self, old->name, old->value, symbol->value);
    }
    return common;
}

/* Other files, and the loader, may use any global symbol and the start of any section. */
static void add_whole_program(Driver *self, GHashTable *common)
{
    SpuProver *prover = self->prover;
    const SpuProgram *old = prover->versions[SPU_OLD].program, *new = prover->versions[SPU_NEW].program;
    bool is_sound = true;
    for (guint i = 0; i < old->n_symbols && is_sound; i++) {
        const SpuSymbol *symbol = &old->symbols[i], *other = g_hash_table_lookup(common, symbol);
        if (symbol->section < 0 || !(symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK)) ||
            symbol->flags & SPU_SYMBOL_PROVIDED)
            continue;
        if (!other || (other->flags ^ symbol->flags) & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK) ||
            spu_place_of_symbol(prover, SPU_OLD, symbol, 0) != spu_place_of_symbol(prover, SPU_NEW, other, 0))
            is_sound = spu_prover_fail(prover, N_("%s is gone, or what it names has changed"), symbol->name);
    }
    for (guint i = 0; i < old->n_sections && is_sound; i++)
        is_sound = spu_places_pair_section(prover, (gint32)i);
    if (old->entry != SPU_NO_ADDRESS && new->entry != SPU_NO_ADDRESS)
        spu_prover_add_root(prover, (SpuPair){{old->entry, new->entry}});
    for (guint i = 0; old->fixed_addresses && i < prover->versions[SPU_OLD].flow->n_blocks; i++) {
        const SpuBlock *block = &prover->versions[SPU_OLD].flow->blocks[i];
        if (block->is_entry)
            spu_prover_add_root(prover, (SpuPair){{block->first, block->first}});
    }
    prover->is_doomed |= !is_sound;
}

static void warn_of_missing(const Driver *self, GHashTable *common, SpuMessages *messages)
{
    const SpuSubject *old = &self->prover->versions[SPU_OLD];
    for (guint i = 0; i < old->program->n_symbols; i++) {
        const SpuSymbol *symbol = &old->program->symbols[i];
        if (!(symbol->flags & SPU_SYMBOL_GLOBAL) || !is_function(old, symbol) || g_hash_table_contains(common, symbol))
            continue;
        SpuPosition position = spu_program_position(old->program, symbol->value);
        spu_warning(messages, "missing-function", &position, N_("the new version has no %s, so that is not compared"),
                    symbol->name);
    }
}

static bool add_roots(Driver *self, const SpuClaim *claim, SpuMessages *messages)
{
    if (claim->entry)
        return add_named_entry(self, claim->entry, messages);
    g_autoptr(GHashTable) common = add_common_functions(self);
    if (!claim->only_common || !self->entries->len)
        add_whole_program(self, common);
    else
        warn_of_missing(self, common, messages);
    if (!self->entries->len && self->prover->roots->len)
        g_array_append_vals(self->entries, &(Entry){NULL, g_array_index(self->prover->roots, SpuPair, 0)}, 1);
    return true;
}

/* The function that has failed is the likeliest to show a difference. */
static void look_for_difference(Driver *self, SpuPair failed, SpuProof *proof)
{
    for (guint is_other = 0; is_other < 2; is_other++) {
        for (guint i = 0; i < self->entries->len && proof->verdict != SPU_VERDICT_DIFFERENT; i++) {
            const Entry *entry = &g_array_index(self->entries, Entry, i);
            SpuPair pair = spu_prover_settle_pair(self->prover, entry->pair);
            if ((memcmp(&pair, &failed, sizeof pair) != 0) == is_other && !spu_prover_must_stop(self->prover) &&
                spu_find_witness(self->prover, entry->pair, proof)) {
                proof->verdict = SPU_VERDICT_DIFFERENT;
                proof->entry = g_strdup(entry->name);
            }
        }
    }
}

static bool check_promises(Driver *self, SpuMessages *messages)
{
    for (guint i = 0; i < self->entries->len; i++) {
        guint32 address = g_array_index(self->entries, Entry, i).pair.at[SPU_OLD];
        if (!spu_promises_can_hold(self->prover, address)) {
            SpuPosition position = spu_program_position(self->prover->versions[SPU_OLD].program, address);
            return spu_error(messages, "false-promise", &position,
                             N_("on every way through this function two of its pointers overlap, so the promise "
                                "no-alias cannot hold; leave it out"));
        }
    }
    return true;
}

SpuProof *spu_proof_new(const SpuAnalysis *before, const SpuAnalysis *after, const SpuClaim *claim, const SpuJob *job,
                        SpuMessages *messages)
{
    gint64 start = g_get_monotonic_time();
    gint64 span =
        (gint64)(MIN(claim->seconds > 0 ? claim->seconds : SPU_DEFAULT_PROOF_SECONDS, G_MAXINT32) * G_USEC_PER_SEC);
    g_autoptr(SpuProver) prover = spu_prover_new(before, after, claim, job);
    g_autoptr(GHashTable) proved = spu_pair_set_new();
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    Driver self = {prover, proved, entries, claim->wants_counterexample, claim->n_anchors};
    /* A search for a counterexample keeps a share of the time. */
    prover->deadline = start + (claim->wants_counterexample ? span / 4 * 3 : span);
    if (!add_roots(&self, claim, messages))
        return NULL;

    g_autoptr(SpuProof) proof = g_new0(SpuProof, 1);
    proof->registers = g_array_new(FALSE, FALSE, sizeof(SpuGiven));
    proof->memory = g_array_new(FALSE, FALSE, sizeof(SpuGiven));
    guint failed = prove_roots(&self);
    if (failed == prover->roots->len && !prover->is_doomed)
        proof->verdict = SPU_VERDICT_EQUAL;
    else if (spu_prover_must_stop(prover) || !prover->reason)
        proof->reason = spu_phrase_new(N_("the proof ran out of time"));
    else
        proof->reason = spu_phrase_copy(prover->reason);

    prover->deadline = start + span;
    if (claim->wants_counterexample && proof->verdict != SPU_VERDICT_EQUAL && prover->roots->len)
        look_for_difference(&self, g_array_index(prover->roots, SpuPair, MIN(failed, prover->roots->len - 1)), proof);
    if (claim->wants_counterexample && proof->verdict == SPU_VERDICT_EQUAL && !check_promises(&self, messages))
        return NULL;
    if (spu_job_is_cancelled(job)) {
        spu_error(messages, "cancelled", NULL, N_("the proof was cancelled"));
        return NULL;
    }
    return g_steal_pointer(&proof);
}
