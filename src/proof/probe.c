#include "proof/probe.h"

#define MOST_GUESSED_BRANCHES 256u
#define MOST_UNEVEN_STEP 128u
#define MOST_TRIPS 1024u

bool spu_stride_is_known(const SpuStride *self)
{
    return self->word || self->is_by_halves;
}

bool spu_stride_is_constant(const SpuTerms *terms, const SpuStride *self)
{
    return self->word ? spu_term_is(terms, self->word, SPU_TERM_CONSTANT) : self->is_by_halves;
}

SpuTerm spu_stride_advance(SpuTerms *terms, const SpuStride *self, SpuTerm term, SpuTerm count)
{
    if (self->word)
        return spu_term_add(terms, term, spu_term_multiply(terms, self->word, count));
    SpuTerm halves[2];
    for (guint i = 0; i < 2; i++)
        halves[i] = spu_term_add_scaled(terms, spu_term_extract(terms, term, 16 * i, 16),
                                        spu_term_extract(terms, count, 0, 16), self->halves[i]);
    return spu_term_concat(terms, halves[1], halves[0]);
}

bool spu_probe_varies(const SpuProbe *self, SpuTerm term)
{
    g_autoptr(GArray) reached = spu_terms_reach(self->invariant->prover->terms, &term, 1, NULL, NULL);
    for (guint i = 0; i < reached->len; i++)
        if (spu_term_lookup(self->variables, spu_term_at(reached, i)))
            return true;
    return false;
}

static SpuStride stride_of(const SpuProbe *self, SpuTerm before, SpuTerm after)
{
    SpuTerms *terms = self->invariant->prover->terms;
    SpuStride stride = {.word = spu_term_subtract(terms, after, before)};
    if (!spu_probe_varies(self, stride.word))
        return stride;
    stride = (SpuStride){.is_by_halves = true};
    for (guint i = 0; i < 2; i++) {
        SpuTerm step = spu_term_subtract(terms, spu_term_extract(terms, after, 16 * i, 16),
                                         spu_term_extract(terms, before, 16 * i, 16));
        stride.is_by_halves &= spu_term_is_constant(terms, step, &stride.halves[i]);
    }
    return stride;
}

/* The old program may go through calls and through loops of a fixed count, which the new one has written out. */
static bool go_round(SpuWalker *walker)
{
    const SpuTermState start = walker->state;
    while (walker->guessed->len < MOST_GUESSED_BRANCHES) {
        SpuWalkEnd end = spu_walk(walker);
        if (end != SPU_WALK_CUT &&
            !(end == SPU_WALK_BRANCH && walker->version == SPU_OLD && spu_walk_into_call(walker)))
            return false;
        if (spu_states_are_at_one_place(&walker->state, &start))
            return true;
        if (walker->version == SPU_NEW && spu_cut_at(walker->prover, SPU_NEW, walker->state.at)->is_head)
            return false;
    }
    return false;
}

static void begin_walk(const SpuProbe *self, guint version, const SpuTermState *state, SpuWalker *walker)
{
    spu_walker_init(walker, self->invariant->prover, version, state, self->invariant->entry->solved);
    walker->guessed = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
}

bool spu_probe_first_pass(const SpuProbe *self, guint version, SpuTermState *state)
{
    g_auto(SpuWalker) walker = {0};
    begin_walk(self, version, &self->invariant->entry->states[version], &walker);
    for (guint trip = 0; trip < (version == SPU_OLD ? self->invariant->trips : 1); trip++) {
        g_array_set_size(walker.guessed, 0);
        if (!go_round(&walker))
            return false;
    }
    *state = walker.state;
    return true;
}

static void make_variables(SpuProbe *self, guint version)
{
    SpuProver *prover = self->invariant->prover;
    const SpuSubject *own = &prover->versions[version];
    const SpuTermState *entry = &self->invariant->entry->states[version];
    const SpuLoop *loop = spu_flow_loop_at(own->flow, entry->at);
    guint64 origins[SPU_N_REGISTERS];
    bool has_origins = version == SPU_OLD && prover->trusts_no_alias && !entry->depth;
    if (has_origins)
        spu_provenance_at(prover, entry->at, origins);
    for (guint cell = 0; cell < SPU_N_CELLS; cell++) {
        guint reg = cell / SPU_QUAD_WORDS;
        bool is_register = cell < SPU_CELL_SLOTS;
        if (!entry->cells[cell])
            continue;
        SpuTerm variable = spu_prover_fresh(prover, cell == SPU_CELL_MEMORY ? 0 : 32,
                                            has_origins && is_register ? origins[reg] : G_MAXUINT64);
        self->invariant->cells[version][cell].variable = variable;
        self->is_written[version][cell] =
            is_register
                ? !loop || spu_registers_has(own->loop_writes[loop - own->flow->loops], reg)
                : cell == SPU_CELL_MEMORY || cell == SPU_CELL_TRACE || cell == SPU_CELL_FLAGS || cell == SPU_CELL_UNSET;
        if (self->is_written[version][cell])
            spu_term_insert(self->variables, variable, entry->cells[cell]);
    }
}

static guint32 most_added(SpuTerms *terms, SpuTerm variable, const SpuTerm ends[2])
{
    guint32 most = MAX(spu_term_highest(terms, spu_term_subtract(terms, ends[0], variable)),
                       spu_term_highest(terms, spu_term_subtract(terms, ends[1], variable)));
    return most <= MOST_UNEVEN_STEP ? most : 0;
}

static bool run(SpuProbe *self, guint version)
{
    const SpuCellGuesses *cells = self->invariant->cells[version];
    SpuTermState state = self->invariant->entry->states[version];
    for (guint cell = 0; cell < SPU_N_CELLS; cell++)
        if (self->is_written[version][cell])
            state.cells[cell] = cells[cell].variable;
    SpuWalker *walker = &self->passes[version];
    g_auto(SpuWalker) other_way = {0};
    begin_walk(self, version, &state, walker);
    begin_walk(self, version, &state, &other_way);
    other_way.guesses_taken = true;
    if (!go_round(walker))
        return false;
    SpuTermState *other = walker->guessed->len > 1 && go_round(&other_way) ? &other_way.state : &walker->state;
    for (guint cell = 0; cell < SPU_N_CELLS; cell++) {
        if (!self->is_written[version][cell])
            continue;
        const SpuTerm ends[] = {spu_state_read(walker->prover, &walker->state, cell),
                                spu_state_read(walker->prover, other, cell)};
        self->may_move[version][cell] = ends[0] != cells[cell].variable || ends[1] != cells[cell].variable;
        if (cell < SPU_CELL_MEMORY && ends[0] == ends[1])
            self->strides[version][cell] = stride_of(self, cells[cell].variable, ends[0]);
        if (version == SPU_OLD && cell < SPU_CELL_SLOTS)
            self->most_added[cell] = most_added(walker->prover->terms, cells[cell].variable, ends);
    }
    return true;
}

bool spu_probe_stream(const SpuProbe *self, guint version, guint nth, gint32 *step, SpuTerm *first)
{
    SpuProver *prover = self->invariant->prover;
    SpuTerm address = g_array_index(self->passes[version].accesses, SpuTermAccess, nth).address, next = address;
    g_autoptr(GHashTable) later = g_hash_table_new(NULL, NULL);
    for (guint cell = 0; cell < SPU_CELL_MEMORY; cell++)
        if (self->is_written[version][cell])
            spu_term_insert(later, self->invariant->cells[version][cell].variable,
                            self->passes[version].state.cells[cell]);
    spu_prover_substitute(prover, later, &next, 1);
    guint32 bytes;
    if (!spu_term_is_constant(prover->terms,
                              spu_term_subtract(prover->terms, spu_memory_address(prover, next), address), &bytes))
        return false;
    *step = (gint32)(bytes << (32 - SPU_ADDRESS_BITS)) >> (32 - SPU_ADDRESS_BITS);
    spu_prover_substitute(prover, self->variables, &address, 1);
    *first = spu_memory_address(prover, address);
    return *step;
}

static guint widest_step(const SpuProbe *self, guint version, bool of_stores)
{
    const GArray *accesses = self->passes[version].accesses;
    guint widest = 0;
    gint32 step;
    SpuTerm first;
    for (guint i = 0; i < accesses->len; i++)
        if (g_array_index(accesses, SpuTermAccess, i).is_store == of_stores &&
            spu_probe_stream(self, version, i, &step, &first))
            widest = MAX(widest, (guint)ABS(step));
    return widest;
}

static guint ratio_of_counters(const SpuProbe *self)
{
    const SpuTerms *terms = self->invariant->prover->terms;
    const SpuTermState *states = self->invariant->entry->states;
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell += SPU_QUAD_WORDS) {
        SpuTerm old = self->strides[SPU_OLD][cell].word, new = self->strides[SPU_NEW][cell].word;
        guint32 a, b;
        if (old && new &&states[SPU_OLD].cells[cell] == states[SPU_NEW].cells[cell] &&
            spu_term_is_constant(terms, old, &a) && spu_term_is_constant(terms, new, &b) && a && b &&
            (gint64)(gint32)b % (gint32)a == 0 && (gint64)(gint32)b / (gint32)a > 0)
            return (guint)((gint64)(gint32)b / (gint32)a);
    }
    return 0;
}

/* By how far the stores move, or the loads, or a counter; failing those, by the number of instructions. */
static guint guess_trips(const SpuProbe *self)
{
    for (guint of_loads = 0; of_loads < 2; of_loads++) {
        guint old = widest_step(self, SPU_OLD, !of_loads), new = widest_step(self, SPU_NEW, !of_loads);
        if (old && new &&new % old == 0)
            return new / old;
    }
    guint ratio = ratio_of_counters(self);
    guint64 steps[SPU_N_VERSIONS];
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        steps[version] = self->passes[version].state.steps - self->invariant->entry->states[version].steps;
    guint64 work = MAX(steps[SPU_OLD], 3) - 2; /* without the counter and the branch */
    return ratio ? ratio : (guint)((MAX(steps[SPU_NEW], 3) - 2 + work / 2) / work);
}

SpuProbe *spu_probe_new(SpuInvariant *invariant)
{
    SpuProbe *self = g_new0(SpuProbe, 1);
    self->invariant = invariant;
    self->variables = g_hash_table_new(NULL, NULL);
    make_variables(self, SPU_OLD);
    make_variables(self, SPU_NEW);
    self->has_run = run(self, SPU_NEW) && run(self, SPU_OLD);
    if (!self->has_run) {
        memset(self->strides, 0, sizeof self->strides);
        memcpy(self->may_move, self->is_written, sizeof self->may_move);
    }
    const SpuAnchor *anchor = spu_cut_at(invariant->prover, SPU_NEW, invariant->entry->states[SPU_NEW].at)->anchor;
    guint trips = anchor && anchor->trips ? anchor->trips : self->has_run ? guess_trips(self) : 1;
    invariant->trips = CLAMP(trips, 1, MOST_TRIPS);
    return self;
}

void spu_probe_free(SpuProbe *self)
{
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        spu_walker_clear(&self->passes[version]);
    g_hash_table_unref(self->variables);
    g_free(self);
}
