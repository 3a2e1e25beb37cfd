/* Guesses at what each cell holds at a loop's head, the likeliest first:
 *
 *     a counter          where it started, plus its stride times the passes
 *     a twin             what a cell of the old program holds
 *     from the last pass what the pass before left there, in terms of the present state
 *     from the way in    what it held at first, with the old state then replaced by the old state now
 */
#include "proof/probe.h"

#define MOST_STAGES 16u
#define LEAST_TELLING_GAIN 32u
#define MOST_ACCUMULATORS 8u

typedef struct {
    SpuTerm first;
    gint32 step;
} Stream;

typedef struct {
    SpuInvariant *invariant;
    SpuProver *prover;
    SpuTerms *terms;
    SpuProbe *probe;
    const SpuTerm *old, *new; /* the cells on the way in */
    SpuTerm memory;           /* the old program's variable */
    SpuTerm trips_so_far;

    bool has_seconds;
    SpuTermState seconds[SPU_N_VERSIONS]; /* after the first pass */
    GHashTable *still, *moving;           /* the old state on the way in, and what stands for it later */
    GArray *streams;                      /* Stream */
    GHashTable *earlier;                  /* the old program's counters, a pass before */
    GHashTable *before_pass;              /* the new program's variables, a pass before */
    SpuTerm derived[SPU_CELL_MEMORY];
} Guesser;

static SpuCellGuesses *cell_of(const Guesser *self, guint version, guint cell)
{
    return &self->invariant->cells[version][cell];
}

static void offer(const Guesser *self, guint version, guint cell, SpuTerm guess)
{
    SpuCellGuesses *own = cell_of(self, version, cell);
    for (guint i = 0; i < own->n_guesses; i++)
        guess = own->guesses[i] == guess ? SPU_NO_TERM : guess;
    if (guess && own->n_guesses < SPU_MOST_GUESSES)
        own->guesses[own->n_guesses++] = guess;
}

static const SpuStride *stride_at(const Guesser *self, guint version, guint cell)
{
    return &self->probe->strides[version][cell];
}

static bool moves(const Guesser *self, guint version, guint cell)
{
    return self->probe->may_move[version][cell];
}

static SpuTerm number(const Guesser *self, guint32 value)
{
    return spu_term_constant(self->terms, 32, value);
}

/* An atom of a counter's first value moves with the counter, unless a register still holds it. */
static void note_moving(Guesser *self, guint cell)
{
    SpuTerm first = self->old[cell], atom = spu_term_without_offset(self->terms, first);
    SpuTerm now =
        spu_term_scale(self->terms, cell_of(self, SPU_OLD, cell)->variable, 1, -spu_term_offset(self->terms, first));
    SpuTermNode node = spu_term_node(self->terms, atom);
    if (node.kind == SPU_TERM_CONSTANT)
        return;
    for (guint i = 0; node.kind == SPU_TERM_SUM && i < node.n_arguments; i += 2) {
        SpuTerm part = node.arguments[i];
        if (spu_term_node(self->terms, node.arguments[i + 1]).parameter == 1 && !spu_term_lookup(self->moving, part)) {
            spu_term_insert(self->moving, part,
                            spu_term_add(self->terms, part, spu_term_subtract(self->terms, now, atom)));
            return;
        }
    }
    if (!spu_term_lookup(self->moving, atom) || !spu_stride_is_known(stride_at(self, SPU_OLD, cell)))
        spu_term_insert(self->moving, atom, now);
}

static void guess_old(Guesser *self)
{
    for (guint cell = 0; cell < SPU_CELL_UNSET; cell++) {
        if (!self->old[cell] || moves(self, SPU_OLD, cell))
            continue;
        offer(self, SPU_OLD, cell, self->old[cell]);
        if (cell < SPU_CELL_MEMORY && !spu_term_is(self->terms, self->old[cell], SPU_TERM_CONSTANT)) {
            spu_term_insert(self->still, self->old[cell], self->old[cell]);
            spu_term_insert(self->moving, self->old[cell], self->old[cell]);
        }
    }
    spu_term_insert(self->earlier, self->invariant->passes,
                    spu_term_scale(self->terms, self->invariant->passes, 1, G_MAXUINT32));
    for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++) {
        const SpuStride *stride = stride_at(self, SPU_OLD, cell);
        SpuTerm variable = cell_of(self, SPU_OLD, cell)->variable;
        if (!self->old[cell] || !moves(self, SPU_OLD, cell))
            continue;
        if (spu_stride_is_constant(self->terms, stride))
            offer(self, SPU_OLD, cell, spu_stride_advance(self->terms, stride, self->old[cell], self->trips_so_far));
        if (spu_stride_is_known(stride))
            spu_term_insert(self->earlier, variable,
                            spu_stride_advance(self->terms, stride, variable, number(self, -self->invariant->trips)));
        note_moving(self, cell);
    }
    Stream stream;
    for (guint i = 0; self->probe->has_run && i < self->probe->passes[SPU_OLD].accesses->len; i++)
        if (spu_probe_stream(self->probe, SPU_OLD, i, &stream.step, &stream.first))
            g_array_append_val(self->streams, stream);
}

/* Where a load from @address on the way in loads from later, if it is near the start of one of the old loop's. */
static SpuTerm follow_stream(const Guesser *self, SpuTerm address)
{
    guint32 nearest = G_MAXUINT32, distance;
    gint32 step = 0;
    for (guint i = 0; i < self->streams->len; i++) {
        const Stream *stream = &g_array_index(self->streams, Stream, i);
        if (!spu_term_is_constant(self->terms, spu_term_subtract(self->terms, address, stream->first), &distance))
            continue;
        distance = MIN(distance, SPU_LOCAL_STORE_SIZE - distance);
        step = distance < nearest ? stream->step : step;
        nearest = MIN(nearest, distance);
    }
    SpuTerm trips = spu_term_extract(self->terms, self->trips_so_far, 0, SPU_ADDRESS_BITS);
    return step ? spu_term_add_scaled(self->terms, address, trips, (guint32)step) : SPU_NO_TERM;
}

static bool is_given(const SpuTerms *terms, SpuTerm term, gpointer table)
{
    return !spu_term_width(terms, term) || spu_term_lookup(table, term);
}

/* With @table's terms replaced, and every load made from the memory at the head. */
static SpuTerm restate(const Guesser *self, GHashTable *table, SpuTerm term)
{
    g_autoptr(GArray) reached = spu_terms_reach(self->terms, &term, 1, is_given, table);
    g_autoptr(GHashTable) remade = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < reached->len; i++) {
        SpuTerm part = spu_term_at(reached, i), now = spu_term_lookup(table, part);
        SpuTermNode node = spu_term_node(self->terms, part);
        SpuTerm address = !now && node.kind == SPU_TERM_LOAD && table == self->moving
                              ? follow_stream(self, node.arguments[1])
                              : SPU_NO_TERM;
        if (address)
            now = spu_memory_load_word(self->prover, self->memory, spu_memory_address(self->prover, address),
                                       node.parameter);
        spu_term_insert(remade, part,
                        now          ? now
                        : node.width ? spu_prover_remake(self->prover, part, remade)
                                     : self->memory);
    }
    return spu_term_lookup(remade, term);
}

static bool agree_later(const Guesser *self, guint old, guint new)
{
    const SpuTerm a = self->seconds[SPU_OLD].cells[old], b = self->seconds[SPU_NEW].cells[new];
    return self->has_seconds && a && b && spu_samples_agree(self->prover, a, b);
}

static bool keep_pace(const Guesser *self, guint old, guint new)
{
    const SpuStride *ours = stride_at(self, SPU_OLD, old), *theirs = stride_at(self, SPU_NEW, new);
    return spu_stride_is_known(ours) && spu_stride_is_known(theirs) &&
           spu_stride_advance(self->terms, ours, number(self, 0), number(self, self->invariant->trips)) ==
               spu_stride_advance(self->terms, theirs, number(self, 0), number(self, 1));
}

/* The variable of an old cell that starts as @cell does; with @is_sure, one that also goes on as it does. */
static SpuTerm find_twin(const Guesser *self, guint cell, bool is_sure)
{
    for (guint i = 0; i < SPU_CELL_MEMORY; i++) {
        guint other = (cell + i) % SPU_CELL_MEMORY;
        if (self->old[other] != self->new[cell] || moves(self, SPU_OLD, other) != moves(self, SPU_NEW, cell))
            continue;
        if (!is_sure || !moves(self, SPU_NEW, cell) || keep_pace(self, other, cell) || agree_later(self, other, cell))
            return cell_of(self, SPU_OLD, other)->variable;
    }
    return SPU_NO_TERM;
}

static SpuTerm follow_counter(const Guesser *self, guint cell)
{
    for (guint other = 0; other < SPU_CELL_MEMORY; other++)
        if (self->old[other] && keep_pace(self, other, cell))
            return spu_term_add(self->terms, cell_of(self, SPU_OLD, other)->variable,
                                spu_term_subtract(self->terms, self->new[cell], self->old[other]));
    return SPU_NO_TERM;
}

static void note_formula(Guesser *self, guint cell, SpuTerm formula)
{
    spu_prover_substitute(self->prover, self->earlier, &formula, 1);
    spu_term_insert(self->before_pass, cell_of(self, SPU_NEW, cell)->variable, formula);
}

static void guess_plain(Guesser *self, guint cell)
{
    const SpuStride *stride = stride_at(self, SPU_NEW, cell);
    SpuTerm first = self->new[cell];
    bool is_constant = spu_term_is(self->terms, first, SPU_TERM_CONSTANT);
    if (!moves(self, SPU_NEW, cell)) {
        /* The trips of a pass may undo each other. */
        if (self->old[cell] == first && agree_later(self, cell, cell))
            offer(self, SPU_NEW, cell, cell_of(self, SPU_OLD, cell)->variable);
        offer(self, SPU_NEW, cell, is_constant && self->old[cell] != first ? first : find_twin(self, cell, true));
        if (!cell_of(self, SPU_NEW, cell)->n_guesses)
            offer(self, SPU_NEW, cell, restate(self, self->still, first));
        offer(self, SPU_NEW, cell, first);
        spu_term_insert(self->before_pass, cell_of(self, SPU_NEW, cell)->variable, first);
        return;
    }
    offer(self, SPU_NEW, cell, find_twin(self, cell, true));
    if (spu_stride_is_constant(self->terms, stride))
        offer(self, SPU_NEW, cell, spu_stride_advance(self->terms, stride, first, self->invariant->passes));
    else if (spu_stride_is_known(stride))
        offer(self, SPU_NEW, cell, follow_counter(self, cell));
    if (spu_stride_is_known(stride) && cell_of(self, SPU_NEW, cell)->n_guesses)
        note_formula(self, cell, cell_of(self, SPU_NEW, cell)->guesses[0]);
}

static bool uses_new_variable(const Guesser *self, SpuTerm term)
{
    g_autoptr(GArray) reached = spu_terms_reach(self->terms, &term, 1, NULL, NULL);
    /* The new program's variables were made last, one after the other. */
    SpuTerm first = cell_of(self, SPU_OLD, SPU_CELL_UNSET)->variable,
            last = cell_of(self, SPU_NEW, SPU_CELL_UNSET)->variable;
    for (guint i = 0; i < reached->len; i++)
        if (spu_term_at(reached, i) > first && spu_term_at(reached, i) <= last)
            return true;
    return false;
}

/* @term of the pass that has just ended; SPU_NO_TERM if that depends on what is no longer there. */
static SpuTerm derive(const Guesser *self, SpuTerm term)
{
    term = restate(self, self->before_pass, term);
    return uses_new_variable(self, term) ? SPU_NO_TERM : term;
}

static bool is_open(const Guesser *self, guint cell)
{
    return self->new[cell] && moves(self, SPU_NEW, cell) && !spu_stride_is_known(stride_at(self, SPU_NEW, cell));
}

static void derive_all(Guesser *self)
{
    const SpuTerm *ends = self->probe->passes[SPU_NEW].state.cells;
    bool has_grown = self->probe->has_run;
    for (guint stage = 0; has_grown && stage < MOST_STAGES; stage++) {
        has_grown = false;
        for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++) {
            if (!is_open(self, cell) || self->derived[cell] || !(self->derived[cell] = derive(self, ends[cell])))
                continue;
            offer(self, SPU_NEW, cell, self->derived[cell]);
            note_formula(self, cell, self->derived[cell]);
            has_grown = true;
        }
    }
}

static void guess_moving(Guesser *self)
{
    derive_all(self);
    for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++) {
        if (!self->new[cell] || !moves(self, SPU_NEW, cell))
            continue;
        bool is_constant = spu_term_is(self->terms, self->new[cell], SPU_TERM_CONSTANT);
        if (self->old[cell] == self->new[cell])
            offer(self, SPU_NEW, cell, cell_of(self, SPU_OLD, cell)->variable);
        offer(self, SPU_NEW, cell, is_constant ? SPU_NO_TERM : find_twin(self, cell, false));
        bool has_lost_start = self->old[cell] && spu_term_is(self->terms, self->old[cell], SPU_TERM_CONSTANT) &&
                              moves(self, SPU_OLD, cell);
        SpuTerm restated = restate(self, self->moving, self->new[cell]);
        /* A sum that is ahead of the old one, and started from a constant. */
        if (has_lost_start && !is_constant)
            offer(
                self, SPU_NEW, cell,
                spu_term_add(self->terms, restated,
                             spu_term_subtract(self->terms, cell_of(self, SPU_OLD, cell)->variable, self->old[cell])));
        offer(self, SPU_NEW, cell, is_constant ? SPU_NO_TERM : restated);
    }
    /* What is computed from a recurrence can be told from the value that the recurrence has come to. */
    for (guint cell = 0; self->probe->has_run && cell < SPU_CELL_MEMORY; cell++) {
        SpuTerm end = self->probe->passes[SPU_NEW].state.cells[cell];
        if (is_open(self, cell) && !self->derived[cell] && cell_of(self, SPU_NEW, cell)->n_guesses &&
            !spu_term_lookup(self->before_pass, end))
            spu_term_insert(self->before_pass, end, cell_of(self, SPU_NEW, cell)->guesses[0]);
    }
    for (guint cell = 0; self->probe->has_run && cell < SPU_CELL_MEMORY; cell++)
        if (is_open(self, cell) && !self->derived[cell])
            offer(self, SPU_NEW, cell, derive(self, self->probe->passes[SPU_NEW].state.cells[cell]));
}

static SpuTerm gain_of(const Guesser *self, guint version, guint cell)
{
    return spu_term_subtract(self->terms, self->seconds[version].cells[cell],
                             self->invariant->entry->states[version].cells[cell]);
}

static bool has_sure_twin(const Guesser *self, guint old)
{
    for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++)
        if (self->new[cell] && agree_later(self, old, cell))
            return true;
    return false;
}

/* Whether the first pass adds to the old @cell what it adds to some words of the registers in @chosen. */
static bool guess_sum_of(Guesser *self, guint cell, const guint *registers, guint chosen, guint words)
{
    guint32 gain = spu_sample(self->prover, 0, gain_of(self, SPU_OLD, cell));
    /* Small gains agree by chance. */
    if (gain + LEAST_TELLING_GAIN < 2 * LEAST_TELLING_GAIN)
        return false;
    for (guint is_sure = 0; is_sure < 2; is_sure++) {
        SpuTerm sum = self->old[cell];
        for (guint i = 0; i < SPU_QUAD_WORDS * MOST_ACCUMULATORS; i++) {
            if (!(chosen >> i / SPU_QUAD_WORDS & words >> i % SPU_QUAD_WORDS & 1))
                continue;
            guint part = spu_cell_of(registers[i / SPU_QUAD_WORDS], i % SPU_QUAD_WORDS);
            if (!is_sure) {
                gain -= spu_sample(self->prover, 0, gain_of(self, SPU_NEW, part));
                continue;
            }
            cell_of(self, SPU_NEW, part)->n_guesses = 0;
            sum = spu_term_add(self->terms, sum,
                               spu_term_subtract(self->terms, cell_of(self, SPU_NEW, part)->variable, self->new[part]));
        }
        if (gain)
            return false;
        if (is_sure)
            offer(self, SPU_OLD, cell, sum);
    }
    return true;
}

/* A sum that the new loop keeps in several parts. */
static void guess_sums(Guesser *self)
{
    guint registers[MOST_ACCUMULATORS] = {0}, count = 0;
    for (guint reg = 0; self->has_seconds && reg < SPU_N_REGISTERS && count < MOST_ACCUMULATORS; reg++) {
        guint cell = spu_cell_of(reg, 0);
        if (is_open(self, cell) && !self->derived[cell] && !find_twin(self, cell, true) &&
            spu_term_is(self->terms, self->probe->passes[SPU_NEW].state.cells[cell], SPU_TERM_SUM))
            registers[count++] = reg;
    }
    for (guint cell = 0; count && cell < SPU_CELL_SLOTS; cell++) {
        if (!self->old[cell] || !moves(self, SPU_OLD, cell) || cell_of(self, SPU_OLD, cell)->n_guesses ||
            has_sure_twin(self, cell))
            continue;
        for (guint chosen = 1; chosen < 1u << count; chosen++)
            if (guess_sum_of(self, cell, registers, chosen, 1u << cell % SPU_QUAD_WORDS) ||
                guess_sum_of(self, cell, registers, chosen, 0xf))
                break;
    }
}

static void guess_surroundings(Guesser *self)
{
    for (guint cell = SPU_CELL_MEMORY; cell < SPU_CELL_FLAGS; cell++)
        offer(self, SPU_NEW, cell, cell_of(self, SPU_OLD, cell)->variable);
    for (guint cell = SPU_CELL_FLOOR; cell < SPU_CELL_UNSET; cell++)
        offer(self, SPU_NEW, cell, self->new[cell]);
    /* A pipeline has raised the flags of work that the old loop has still to do, and so has work that was hoisted. */
    SpuTerm flags = cell_of(self, SPU_OLD, SPU_CELL_FLAGS)->variable;
    flags = spu_flags_rebase(self->prover, self->new[SPU_CELL_FLAGS], self->old[SPU_CELL_FLAGS], flags);
    offer(self, SPU_NEW, SPU_CELL_FLAGS, restate(self, self->moving, flags));
    offer(self, SPU_NEW, SPU_CELL_FLAGS, restate(self, self->still, flags));
    offer(self, SPU_NEW, SPU_CELL_FLAGS, flags);
}

/* With each variable as its first guess has it. */
static void resolve(const Guesser *self, GArray *terms)
{
    for (guint version = SPU_N_VERSIONS; terms->len && version-- > 0;) {
        g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
        for (guint cell = 0; cell < SPU_N_CELLS; cell++)
            if (cell_of(self, version, cell)->n_guesses)
                spu_term_insert(table, cell_of(self, version, cell)->variable,
                                cell_of(self, version, cell)->guesses[0]);
        spu_prover_substitute(self->prover, table, &g_array_index(terms, SpuTerm, 0), terms->len);
    }
}

/* A pointer that moves on only some trips has moved no further than if it did on all. */
static void guess_uneven_pointers(const Guesser *self)
{
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell += SPU_QUAD_WORDS) {
        if (!self->probe->most_added[cell] || spu_stride_is_known(stride_at(self, SPU_OLD, cell)))
            continue;
        SpuTerm moved = spu_term_subtract(self->terms, cell_of(self, SPU_OLD, cell)->variable, self->old[cell]);
        cell_of(self, SPU_OLD, cell)->origin = cell_of(self, SPU_OLD, cell)->n_guesses ? SPU_NO_TERM : self->old[cell];
        SpuTerm most = spu_term_scale(self->terms, self->trips_so_far, self->probe->most_added[cell], 0);
        SpuTerm fact = spu_term_not(self->terms, spu_term_below(self->terms, most, moved));
        g_array_append_val(self->invariant->facts, fact);
    }
}

static bool is_mere_copy(const Guesser *self, const GArray *conditions)
{
    g_autoptr(GArray) old = g_array_copy(self->probe->passes[SPU_OLD].guessed);
    resolve(self, old);
    bool is_same = self->invariant->trips == 1 && old->len == conditions->len &&
                   (!old->len || memcmp(old->data, conditions->data, old->len * sizeof(SpuTerm)) == 0);
    for (guint cell = 0; is_same && cell < SPU_CELL_SLOTS; cell++)
        is_same = !self->new[cell] || !moves(self, SPU_NEW, cell) || self->new[cell] == self->old[cell];
    const SpuCut *cut = spu_cut_at(self->prover, SPU_NEW, self->invariant->entry->states[SPU_NEW].at);
    return is_same && !(cut->anchor && cut->anchor->trips);
}

static void guess_facts(Guesser *self)
{
    const GArray *guessed = self->probe->passes[SPU_NEW].guessed;
    g_autoptr(GArray) conditions = g_array_copy((GArray *)guessed), parts = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    resolve(self, conditions);
    if (is_mere_copy(self, conditions))
        return;
    for (guint i = 0; i < guessed->len; i++)
        spu_facts_add(self->terms, parts, spu_term_at(guessed, i));
    for (guint i = 0; i < parts->len; i++) {
        SpuTerm fact = derive(self, spu_term_at(parts, i));
        if (fact && !spu_facts_is_conjunction(self->terms, fact) && !spu_term_is(self->terms, fact, SPU_TERM_CONSTANT))
            g_array_append_val(self->invariant->facts, fact);
    }
    resolve(self, parts);
    for (guint i = 0; i < parts->len; i++)
        spu_guess_bounds(self->invariant, spu_term_at(parts, i));
    if (!self->prover->trusts_no_alias &&
        self->probe->passes[SPU_NEW].state.cells[SPU_CELL_MEMORY] != cell_of(self, SPU_NEW, SPU_CELL_MEMORY)->variable)
        guess_uneven_pointers(self);
}

static bool has_recurrence(const Guesser *self)
{
    for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++)
        if (self->old[cell] && moves(self, SPU_OLD, cell) && !spu_stride_is_known(stride_at(self, SPU_OLD, cell)))
            return true;
    return false;
}

void spu_guess_invariant(SpuInvariant *invariant)
{
    SpuProver *prover = invariant->prover;
    spu_prover_assume(prover, invariant->entry->facts);
    g_autoptr(SpuProbe) probe = spu_probe_new(invariant);
    g_autoptr(GHashTable) still = g_hash_table_new(NULL, NULL), moving = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL), before_pass = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) streams = g_array_new(FALSE, FALSE, sizeof(Stream));
    g_autofree Guesser *self = g_new(Guesser, 1);
    *self = (Guesser){.invariant = invariant,
                      .prover = prover,
                      .terms = prover->terms,
                      .probe = probe,
                      .old = invariant->entry->states[SPU_OLD].cells,
                      .new = invariant->entry->states[SPU_NEW].cells,
                      .memory = invariant->cells[SPU_OLD][SPU_CELL_MEMORY].variable,
                      .trips_so_far = spu_term_scale(prover->terms, invariant->passes, invariant->trips, 0),
                      .still = still,
                      .moving = moving,
                      .streams = streams,
                      .earlier = earlier,
                      .before_pass = before_pass};
    self->has_seconds = probe->has_run && has_recurrence(self) &&
                        spu_probe_first_pass(probe, SPU_OLD, &self->seconds[SPU_OLD]) &&
                        spu_probe_first_pass(probe, SPU_NEW, &self->seconds[SPU_NEW]);
    /* A guess must not be simplified by facts about the first pass. */
    spu_prover_assume(prover, NULL);
    guess_old(self);
    for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++)
        if (self->new[cell])
            guess_plain(self, cell);
    guess_moving(self);
    guess_sums(self);
    guess_surroundings(self);
    if (probe->has_run)
        guess_facts(self);
    spu_proof_log("loop at line %u: %u trips in a pass, %u facts",
                  spu_prover_line(prover, SPU_NEW, invariant->entry->states[SPU_NEW].at), invariant->trips,
                  invariant->facts->len);
}
