/* The search for inputs on which the programs differ: the solver is asked along the shortest ways through both, and
 * then made-up inputs are tried, which get further in long loops and in floating point. */
#include "proof/case.h"
#include "proof/trial.h"

#define MOST_WAYS 300u
#define MOST_STEPS 4000u
#define N_MADE_UP 60u
#define N_REFILLS 3u
#define SEED 1u
#define MOST_MINIMIZED 64u
#define QUESTION_SECONDS 2

typedef struct {
    SpuProver *prover;
    SpuPair entry;
    SpuCase *start;
    GQueue ways; /* GArray of facts, the shortest first */
    GRand *random;
    SpuWalker walkers[SPU_N_VERSIONS];
    GArray *conditions; /* SpuTerm: of the way that has been followed */
} Hunt;

static void fix_register(Hunt *self, guint reg, SpuQuad value)
{
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        for (guint word = 0; word < SPU_QUAD_WORDS; word++)
            self->start->states[version].cells[spu_cell_of(reg, word)] =
                spu_term_constant(self->prover->terms, 32, spu_quad_word(value, word));
}

static void hunt_init(Hunt *self, SpuProver *prover, SpuPair entry)
{
    *self = (Hunt){.prover = prover, .entry = entry, .random = g_rand_new_with_seed(SEED)};
    self->start = spu_case_new(prover, spu_prover_settle_pair(prover, entry));
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++)
        if (!self->start->states[SPU_OLD].cells[cell])
            self->start->states[SPU_OLD].cells[cell] = self->start->states[SPU_NEW].cells[cell] =
                spu_prover_fresh(prover, 32, G_MAXUINT64);
    self->start->states[SPU_OLD].cells[SPU_CELL_FLOOR] = self->start->states[SPU_NEW].cells[SPU_CELL_FLOOR] =
        SPU_NO_TERM;
    fix_register(self, SPU_REGISTER_LINK, spu_quad_of_words(SPU_RETURN_ADDRESS, 0, 0, 0));
    fix_register(self, SPU_REGISTER_STACK, spu_trial_stack());
    self->conditions = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    prover->promised = self->conditions;
    prover->is_hasty = true;
    g_queue_push_tail(&self->ways, g_array_ref(self->start->facts));
}

static void hunt_clear(Hunt *self)
{
    self->prover->promised = NULL;
    spu_prover_assume(self->prover, NULL);
    spu_case_free(self->start);
    g_queue_clear_full(&self->ways, (GDestroyNotify)g_array_unref);
    g_rand_free(self->random);
    g_array_unref(self->conditions);
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        spu_walker_clear(&self->walkers[version]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hunt, hunt_clear)

static void fork_way(Hunt *self, GArray *facts, SpuTerm question)
{
    spu_prover_assume(self->prover, NULL);
    const SpuTerm answers[] = {spu_term_not(self->prover->terms, question), question};
    for (gsize i = 0; i < G_N_ELEMENTS(answers); i++) {
        g_autoptr(GArray) longer = g_array_copy(facts);
        if (spu_facts_add(self->prover->terms, longer, answers[i]))
            g_queue_push_tail(&self->ways, g_steal_pointer(&longer));
    }
}

typedef enum { WAY_FORKS, WAY_TOO_LONG, WAY_NEVER_ENDS, WAY_ENDS } Way;

static Way follow(Hunt *self, GArray *facts, guint n_versions)
{
    spu_prover_assume(self->prover, facts);
    g_array_set_size(self->conditions, 0);
    for (guint version = 0; version < n_versions; version++) {
        SpuWalker *walker = &self->walkers[version];
        spu_walker_clear(walker);
        spu_walker_init(walker, self->prover, version, &self->start->states[version], NULL);
        walker->is_searching = true;
        SpuWalkEnd end;
        do {
            SpuTermState before = walker->state;
            end = before.steps < MOST_STEPS ? spu_walk(walker) : SPU_WALK_STUCK;
            if (end == SPU_WALK_CUT && spu_states_are_at_one_place(&before, &walker->state) &&
                memcmp(before.cells, walker->state.cells, sizeof before.cells) == 0)
                return WAY_NEVER_ENDS;
        } while (end == SPU_WALK_CUT || (end == SPU_WALK_BRANCH && spu_walk_into_call(walker)));
        if (end == SPU_WALK_STUCK)
            return WAY_TOO_LONG;
        if (end == SPU_WALK_QUESTION) {
            fork_way(self, facts, walker->question);
            return WAY_FORKS;
        }
    }
    spu_prover_assume(self->prover, NULL);
    g_array_append_vals(self->conditions, facts->data, facts->len);
    return WAY_ENDS;
}

static void require(Hunt *self, SpuTerm condition)
{
    g_array_append_val(self->conditions, condition);
}

/* Pointers lead to memory that a run can be given, and symbols are where they have been linked. */
static void keep_to_free_memory(Hunt *self)
{
    SpuProver *prover = self->prover;
    SpuTerms *terms = prover->terms;
    guint32 first = spu_trial_first_free(prover), size = spu_trial_end_of_free() - first;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        const GArray *accesses = self->walkers[version].accesses;
        for (guint i = 0; i < accesses->len; i++) {
            SpuTerm address = g_array_index(accesses, SpuTermAccess, i).address;
            if (!g_hash_table_add(seen, spu_term_key(address)))
                continue;
            g_autoptr(GArray) reached = spu_terms_reach(terms, &address, 1, NULL, NULL);
            bool is_pointer = !spu_term_is(terms, address, SPU_TERM_CONSTANT);
            for (guint k = 0; k < reached->len; k++) {
                SpuTerm part = spu_term_at(reached, k);
                guint32 linked = spu_term_is(terms, part, SPU_TERM_SYMBOL) ? spu_prover_unknown(prover, part)->address
                                                                           : SPU_NO_ADDRESS;
                if (linked != SPU_NO_ADDRESS && g_hash_table_add(seen, spu_term_key(part)))
                    require(self, spu_term_equal(terms, part, spu_term_like(terms, part, linked)));
                is_pointer &= linked == SPU_NO_ADDRESS;
            }
            if (is_pointer)
                require(self, spu_term_below(terms, spu_term_scale(terms, address, 1, -first),
                                             spu_term_like(terms, address, size)));
        }
    }
}

static SpuTerm either_differs(Hunt *self, SpuTerm any, SpuTerm a, SpuTerm b)
{
    SpuTerms *terms = self->prover->terms;
    return a == b ? any : spu_term_or(terms, any, spu_term_not(terms, spu_term_equal(terms, a, b)));
}

static SpuTerm registers_differ(Hunt *self)
{
    SpuWalker *old = &self->walkers[SPU_OLD];
    const SpuSubject *version = spu_walker_subject(old);
    bool branches = spu_program_is_code(version->program, old->state.at) && spu_walker_insn(old)->flags & SPU_IS_BRANCH;
    SpuRegisters live = (branches ? spu_subject_live_leaving : spu_subject_live)(version, old->state.at);
    SpuTerm any = spu_term_constant(self->prover->terms, 1, 0);
    for (guint cell = spu_cell_of(SPU_REGISTER_STACK, 0); cell < SPU_CELL_SLOTS; cell++)
        if (spu_registers_has(live, cell / SPU_QUAD_WORDS))
            any = either_differs(self, any, old->state.cells[cell], self->walkers[SPU_NEW].state.cells[cell]);
    return any;
}

static SpuTerm memory_differs(Hunt *self)
{
    SpuProver *prover = self->prover;
    SpuTerm old = self->walkers[SPU_OLD].state.cells[SPU_CELL_MEMORY],
            new = self->walkers[SPU_NEW].state.cells[SPU_CELL_MEMORY];
    SpuTerm probe = spu_prover_fresh(prover, SPU_ADDRESS_BITS, G_MAXUINT64),
            any = spu_term_constant(prover->terms, 1, 0);
    for (guint word = 0; old != new &&word < SPU_QUAD_WORDS; word++)
        any = either_differs(self, any, spu_memory_load_word(prover, old, probe, word),
                             spu_memory_load_word(prover, new, probe, word));
    return spu_term_and(
        prover->terms, any,
        spu_term_below(prover->terms, probe, spu_term_like(prover->terms, probe, spu_trial_end_of_free())));
}

static SpuTerm traces_differ(Hunt *self)
{
    SpuTerms *terms = self->prover->terms;
    SpuTerm old = self->walkers[SPU_OLD].state.cells[SPU_CELL_TRACE],
            new = self->walkers[SPU_NEW].state.cells[SPU_CELL_TRACE];
    SpuTerm any = spu_term_constant(terms, 1, 0);
    while (old != new) {
        SpuTermNode a = spu_term_node(terms, old), b = spu_term_node(terms, new);
        if (a.n_arguments != b.n_arguments || !a.n_arguments)
            return spu_term_constant(terms, 1, 1);
        for (guint i = 2; i < a.n_arguments; i++)
            any = either_differs(self, any, a.arguments[i], b.arguments[i]);
        old = a.arguments[0];
        new = b.arguments[0];
    }
    return any;
}

/* With floating point, the solver cannot know which inputs matter; it only finds the way. */
static SpuTerm anything_else_differs(Hunt *self)
{
    const SpuTermState *old = &self->walkers[SPU_OLD].state, *new = &self->walkers[SPU_NEW].state;
    bool is_plain = spu_flags_sort(self->prover, old->cells[SPU_CELL_FLAGS]) ==
                        spu_flags_sort(self->prover, new->cells[SPU_CELL_FLAGS]) &&
                    spu_walker_insn(&self->walkers[SPU_OLD])->flags == spu_walker_insn(&self->walkers[SPU_NEW])->flags;
    return spu_term_constant(self->prover->terms, 1, !is_plain);
}

static void clear_givens(SpuProof *proof)
{
    g_array_set_size(proof->registers, 0);
    g_array_set_size(proof->memory, 0);
}

static bool is_given(const GArray *givens, guint32 place)
{
    for (guint i = 0; i < givens->len; i++)
        if (g_array_index(givens, SpuGiven, i).place == place)
            return true;
    return false;
}

static void read_example(Hunt *self, SpuProof *proof)
{
    SpuProver *prover = self->prover;
    const SpuTerm *cells = self->start->states[SPU_OLD].cells;
    g_autoptr(GArray) reached =
        spu_terms_reach(prover->terms, &g_array_index(self->conditions, SpuTerm, 0), self->conditions->len, NULL, NULL);
    g_autoptr(GHashTable) matters = g_hash_table_new(NULL, NULL);
    clear_givens(proof);
    for (guint i = 0; i < reached->len; i++) {
        SpuTermNode node = spu_term_node(prover->terms, spu_term_at(reached, i));
        g_hash_table_add(matters, spu_term_key(spu_term_at(reached, i)));
        if (node.kind != SPU_TERM_LOAD)
            continue;
        SpuGiven given = {.place =
                              spu_solver_value(prover->solver, node.arguments[1]) / SPU_QUAD_BYTES * SPU_QUAD_BYTES};
        if (!spu_trial_is_free(prover, given.place) || is_given(proof->memory, given.place))
            continue;
        for (guint word = 0; word < SPU_QUAD_WORDS; word++) {
            const SpuTerm arguments[] = {cells[SPU_CELL_MEMORY],
                                         spu_term_constant(prover->terms, SPU_ADDRESS_BITS, given.place)};
            given.value.words[word] =
                spu_solver_value(prover->solver, spu_term_make(prover->terms, SPU_TERM_LOAD, 32, word, arguments, 2));
        }
        g_array_append_val(proof->memory, given);
    }
    for (guint reg = SPU_REGISTER_STACK + 1; reg < SPU_N_REGISTERS; reg++) {
        SpuGiven given = {.place = reg};
        bool is_needed = false;
        for (guint word = 0; word < SPU_QUAD_WORDS; word++) {
            if (spu_term_lookup(matters, cells[spu_cell_of(reg, word)])) {
                given.value.words[word] = spu_solver_value(prover->solver, cells[spu_cell_of(reg, word)]);
                is_needed = true;
            }
        }
        if (is_needed)
            g_array_append_val(proof->registers, given);
    }
}

/* The registers that an instruction of either function may read before it is set. */
static SpuRegisters inputs_of(const Hunt *self)
{
    SpuRegisters inputs = {{0, 0}};
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        const SpuSubject *own = &self->prover->versions[version];
        inputs = spu_registers_union(inputs, own->blocks[spu_subject_block(own, self->entry.at[version])].needs.named);
    }
    return spu_registers_without(inputs, spu_registers_range(SPU_REGISTER_LINK, SPU_REGISTER_STACK));
}

/* Keeps the preferred words that are given, which steer, and makes up all else. */
static bool try_other_data(Hunt *self, SpuProof *proof)
{
    SpuRegisters inputs = inputs_of(self);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (spu_registers_has(inputs, reg) && !is_given(proof->registers, reg))
            g_array_append_vals(proof->registers, &(SpuGiven){reg, spu_words_splat(spu_trial_make_up(self->random))},
                                1);
    for (guint attempt = 0; attempt < N_REFILLS; attempt++) {
        for (guint i = 0; i < proof->registers->len; i++)
            for (guint word = 1; word < SPU_QUAD_WORDS; word++)
                g_array_index(proof->registers, SpuGiven, i).value.words[word] = spu_trial_make_up(self->random);
        g_array_set_size(proof->memory, 0);
        if (spu_trial_tells_apart(self->prover, self->entry, proof, self->random))
            return true;
    }
    return false;
}

static SpuSolverAnswer ask(Hunt *self)
{
    gint64 deadline = MIN(self->prover->deadline, g_get_monotonic_time() + (gint64)QUESTION_SECONDS * G_USEC_PER_SEC);
    return spu_solver_ask(self->prover->solver, &g_array_index(self->conditions, SpuTerm, 0), self->conditions->len, 0,
                          deadline);
}

static bool search_way(Hunt *self, SpuProof *proof)
{
    SpuTerm (*const kinds[])(Hunt * self) = {registers_differ, memory_differs, traces_differ, anything_else_differs};
    keep_to_free_memory(self);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        SpuTerm differs = kinds[i](self);
        if (differs == spu_term_constant(self->prover->terms, 1, 0))
            continue;
        guint n_conditions = self->conditions->len;
        require(self, differs);
        bool is_possible = ask(self) == SPU_SOLVER_POSSIBLE;
        if (is_possible)
            read_example(self, proof);
        if (is_possible &&
            (spu_trial_tells_apart(self->prover, self->entry, proof, NULL) || try_other_data(self, proof)))
            return true;
        g_array_set_size(self->conditions, n_conditions);
    }
    return false;
}

/* Pointers are far apart, which keeps any promise. */
static bool try_made_up_inputs(Hunt *self, SpuProof *proof)
{
    SpuRegisters inputs = inputs_of(self);
    guint32 first = spu_trial_first_free(self->prover), end = spu_trial_end_of_free();
    guint32 room = first < end ? (end - first) / (spu_registers_count(inputs) + 1) & -SPU_QUAD_BYTES : 0;
    for (guint attempt = 0; attempt < N_MADE_UP && !spu_prover_must_stop(self->prover); attempt++) {
        clear_givens(proof);
        for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
            if (!spu_registers_has(inputs, reg))
                continue;
            const guint32 choices[] = {first + room * proof->registers->len, first + room * proof->registers->len,
                                       (guint32)g_rand_int_range(self->random, 1, 9)
                                           << g_rand_int_range(self->random, 0, 6),
                                       spu_trial_make_up(self->random)};
            guint32 choice = choices[g_rand_int_range(self->random, 0, G_N_ELEMENTS(choices))];
            g_array_append_vals(proof->registers, &(SpuGiven){reg, spu_words_splat(choice)}, 1);
        }
        if (spu_trial_tells_apart(self->prover, self->entry, proof, self->random))
            return true;
    }
    return false;
}

static void drop_needless(Hunt *self, SpuProof *proof, GArray *givens)
{
    for (guint i = givens->len <= MOST_MINIMIZED ? givens->len : 0; i-- > 0 && !spu_prover_must_stop(self->prover);) {
        SpuGiven given = g_array_index(givens, SpuGiven, i);
        g_array_remove_index(givens, i);
        if (!spu_trial_tells_apart(self->prover, self->entry, proof, NULL))
            g_array_insert_val(givens, i, given);
    }
}

bool spu_find_witness(SpuProver *prover, SpuPair entry, SpuProof *proof)
{
    SpuPair start = spu_prover_settle_pair(prover, entry);
    if (!spu_program_is_code(prover->versions[SPU_OLD].program, start.at[SPU_OLD]) ||
        !spu_program_is_code(prover->versions[SPU_NEW].program, entry.at[SPU_NEW]))
        return false;
    g_auto(Hunt) self = {0};
    hunt_init(&self, prover, entry);
    bool is_found = false;
    for (guint n_ways = 0; n_ways < MOST_WAYS && !is_found && !spu_prover_must_stop(prover); n_ways++) {
        g_autoptr(GArray) facts = g_queue_pop_head(&self.ways);
        is_found = facts && follow(&self, facts, SPU_N_VERSIONS) == WAY_ENDS && search_way(&self, proof);
        /* By now the short ways have been seen. */
        if (!is_found && (n_ways == MOST_WAYS / 16 || (!facts && n_ways < MOST_WAYS / 16)))
            is_found = try_made_up_inputs(&self, proof);
        if (!facts)
            break;
    }
    if (!is_found) {
        clear_givens(proof);
        return false;
    }
    drop_needless(&self, proof, proof->memory);
    drop_needless(&self, proof, proof->registers);
    return true;
}

bool spu_promises_can_hold(SpuProver *prover, guint32 entry)
{
    const SpuSubject *old = &prover->versions[SPU_OLD];
    guint32 start = spu_subject_skip_idle(old, entry);
    if (!spu_program_is_code(old->program, start) || !spu_subject_promises(old, start)->no_alias)
        return true;
    g_auto(Hunt) self = {0};
    hunt_init(&self, prover, (SpuPair){{entry, SPU_NO_ADDRESS}});
    bool has_ended = false;
    for (guint n_ways = 0; n_ways < MOST_WAYS && !spu_prover_must_stop(prover); n_ways++) {
        g_autoptr(GArray) facts = g_queue_pop_head(&self.ways);
        if (!facts)
            return !has_ended;
        Way way = follow(&self, facts, 1);
        if (way == WAY_TOO_LONG || (way == WAY_ENDS && (!self.conditions->len || ask(&self) != SPU_SOLVER_IMPOSSIBLE)))
            return true;
        has_ended |= way == WAY_ENDS;
    }
    return true;
}
