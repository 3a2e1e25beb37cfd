/* What each instruction that is no branch does to a state. Values come from semantics; this adds memory, the stack's
 * free quadwords, and what the outside can see. */
#include "analysis/pinned.h"
#include "proof/walk.h"
#include "semantics/facts.h"

#define NO_SLOT G_MAXUINT
#define MOST_CHOICES 4 /* nested in one address */

/* Kinds of effect, besides the instructions that are one. */
enum { EFFECT_HALT = SPU_N_OPS + 1, EFFECT_WAIT, EFFECT_FRAME, EFFECT_UNSAFE_ACCESS };

static SpuTerm apply(SpuProver *prover, guint function, guint width, const SpuTerm *arguments, guint count)
{
    return spu_term_make(prover->terms, SPU_TERM_OPAQUE, width, function, arguments, count);
}

static SpuTerm unset(SpuProver *prover, const SpuTermState *state, guint cell)
{
    const SpuTerm arguments[] = {state->cells[SPU_CELL_UNSET], spu_term_constant(prover->terms, 32, cell)};
    return apply(prover, SPU_FUNCTION_UNSET, 32, arguments, G_N_ELEMENTS(arguments));
}

SpuTerm spu_state_read(SpuProver *prover, SpuTermState *state, guint cell)
{
    if (!state->cells[cell])
        state->cells[cell] = unset(prover, state, cell);
    return state->cells[cell];
}

/* @reg may be a slot's number after the registers'. */
SpuQuadTerm spu_state_register(SpuProver *prover, SpuTermState *state, guint reg)
{
    SpuQuadTerm value;
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        value.words[word] = spu_state_read(prover, state, spu_cell_of(reg, word));
    return value;
}

static void set_register(SpuTermState *state, guint reg, SpuQuadTerm value)
{
    memcpy(&state->cells[spu_cell_of(reg, 0)], value.words, sizeof value.words);
}

void spu_state_adopt(SpuProver *prover, SpuTermState *old, SpuTermState *new, SpuRegisters registers)
{
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++)
        if (!old->cells[cell] && spu_registers_has(registers, cell / SPU_QUAD_WORDS))
            old->cells[cell] = spu_state_read(prover, new, cell);
}

void spu_state_clear_slots(SpuProver *prover, SpuTermState *state)
{
    memset(&state->cells[SPU_CELL_SLOTS], 0, (SPU_CELL_MEMORY - SPU_CELL_SLOTS) * sizeof *state->cells);
    state->cells[SPU_CELL_UNSET] = unset(prover, state, SPU_CELL_UNSET);
}

bool spu_states_are_at_one_place(const SpuTermState *a, const SpuTermState *b)
{
    return a->at == b->at && a->depth == b->depth && memcmp(a->calls, b->calls, a->depth * sizeof *a->calls) == 0;
}

SpuOperandTerms spu_walker_operands(SpuWalker *self)
{
    const SpuInsn *insn = spu_walker_insn(self);
    SpuOperandTerms operands = {.rounding = self->state.cells[SPU_CELL_ROUNDING]};
    for (guint i = 0; i < SPU_MAX_READS && insn->reads[i] != SPU_NO_REGISTER; i++)
        operands.reads[i] = spu_state_register(self->prover, &self->state, insn->reads[i]);
    if (!(insn->flags & SPU_IS_BRANCH))
        operands.immediate = spu_place_of_operand(self->prover, self->version, self->state.at);
    if (operands.immediate && self->solved)
        spu_prover_substitute(self->prover, self->solved, &operands.immediate, 1);
    return operands;
}

/* The other program's effect at this point of the trace, if it is the same. Sharing its term keeps all that follows
 * equal without the solver. */
static SpuTerm like_effect(SpuWalker *self, SpuTerm effect)
{
    SpuProver *prover = self->prover;
    SpuTermNode ours = spu_term_node(prover->terms, effect);
    for (SpuTerm trace = self->other->state.cells[SPU_CELL_TRACE]; trace != effect;) {
        SpuTermNode theirs = spu_term_node(prover->terms, trace);
        if (theirs.kind != SPU_TERM_OPAQUE || theirs.parameter != SPU_FUNCTION_EFFECT)
            break;
        if (theirs.arguments[0] != ours.arguments[0]) {
            trace = theirs.arguments[0];
            continue;
        }
        bool is_same = theirs.n_arguments == ours.n_arguments;
        for (guint i = 2; is_same && i < ours.n_arguments; i++)
            is_same = spu_words_are_equal(prover, ours.arguments[i], theirs.arguments[i]);
        return is_same && spu_memory_equal(prover, ours.arguments[1], theirs.arguments[1]) ? trace : effect;
    }
    return effect;
}

static void add_effect(SpuWalker *self, guint kind, const SpuTerm *operands, guint count)
{
    SpuTerm *cells = self->state.cells;
    SpuTerm arguments[4 + SPU_QUAD_WORDS] = {cells[SPU_CELL_TRACE], cells[SPU_CELL_MEMORY],
                                             spu_term_constant(self->prover->terms, 32, kind)};
    for (guint i = 0; i < count; i++)
        arguments[3 + i] = operands[i];
    SpuTerm effect = apply(self->prover, SPU_FUNCTION_EFFECT, 32, arguments, 3 + count);
    cells[SPU_CELL_TRACE] = self->other && !self->is_searching ? like_effect(self, effect) : effect;
}

/* After this, memory may be anything that the same trace gives the other program too. */
static void add_barrier(SpuWalker *self, guint kind, const SpuTerm *operands, guint count)
{
    add_effect(self, kind, operands, count);
    if (!self->is_searching)
        self->state.cells[SPU_CELL_MEMORY] =
            apply(self->prover, SPU_FUNCTION_MEMORY_AFTER, 0, &self->state.cells[SPU_CELL_TRACE], 1);
}

static SpuQuadTerm apply_to_words(SpuProver *prover, guint first_function, const SpuTerm *arguments, guint count)
{
    SpuQuadTerm result;
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        result.words[word] = apply(prover, first_function + word, 32, arguments, count);
    return result;
}

static bool distance_from(SpuProver *prover, SpuTerm address, SpuTerm base, gint32 *distance)
{
    guint32 bytes;
    if (!base || !spu_term_is_constant(prover->terms, spu_term_subtract(prover->terms, address, base), &bytes))
        return false;
    *distance = (gint32)bytes;
    return true;
}

static bool is_unsafe(SpuWalker *self, SpuTerm address)
{
    gint32 distance;
    return distance_from(self->prover, address, self->state.cells[spu_cell_of(SPU_REGISTER_STACK, 0)], &distance) &&
           distance < -SPU_SAFE_STACK_BYTES;
}

static guint slot_at(SpuWalker *self, SpuTerm address)
{
    const SpuTerm *cells = self->state.cells;
    gint32 distance;
    if (self->state.depth && address == cells[SPU_CELL_LINK_SLOT])
        return SPU_N_SLOTS - 1;
    if (!distance_from(self->prover, address, cells[SPU_CELL_FLOOR], &distance) || distance >= 0 ||
        distance < -SPU_SAFE_STACK_BYTES || distance % (gint32)SPU_QUAD_BYTES || is_unsafe(self, address))
        return NO_SLOT;
    return (guint)-distance / SPU_QUAD_BYTES - 1;
}

/* The first condition by which @address chooses between a slot and somewhere else; else SPU_NO_TERM. */
static SpuTerm choice_of_slot(SpuWalker *self, SpuTerm address, guint depth)
{
    SpuTerms *terms = self->prover->terms;
    SpuTerm choice = spu_term_without_offset(terms, address);
    SpuTermNode node = spu_term_node(terms, choice);
    for (guint arm = 1; node.kind == SPU_TERM_SELECT && depth < MOST_CHOICES && arm <= 2; arm++) {
        SpuTerm chosen = spu_term_scale(terms, node.arguments[arm], 1, spu_term_offset(terms, address));
        if (slot_at(self, chosen) != NO_SLOT || choice_of_slot(self, chosen, depth + 1))
            return node.arguments[0];
    }
    return SPU_NO_TERM;
}

static SpuTerm address_of(SpuWalker *self, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    SpuTerms *terms = self->prover->terms;
    SpuLinear form = spu_linear_address(insn, self->state.at);
    SpuTerm address = operands->immediate ? operands->immediate : spu_term_constant(terms, 32, form.constant);
    for (guint i = 0; i < form.n_terms; i++)
        address = spu_term_add_scaled(terms, address, self->state.cells[spu_cell_of(form.terms[i].reg, 0)],
                                      form.terms[i].factor);
    return address;
}

static SpuWalkEnd access_slot(SpuWalker *self, const SpuInsn *insn, guint slot)
{
    /* The floor was meant to lie under all that the old function uses. */
    if (self->version == SPU_OLD && !self->state.depth)
        return SPU_WALK_STUCK;
    guint from = insn->flags & SPU_IS_STORE ? insn->rt : SPU_N_REGISTERS + slot;
    guint to = insn->flags & SPU_IS_STORE ? SPU_N_REGISTERS + slot : insn->rt;
    set_register(&self->state, to, spu_state_register(self->prover, &self->state, from));
    return SPU_WALK_ON;
}

/* A store to "here if this holds, else to a slot" is a store that may not happen. Returns the condition. */
static SpuTerm divert(SpuWalker *self, const SpuInsn *insn, SpuTerm *address)
{
    SpuTerms *terms = self->prover->terms;
    SpuTermNode choice = spu_term_node(terms, spu_term_without_offset(terms, *address));
    if (!(insn->flags & SPU_IS_STORE) || choice.kind != SPU_TERM_SELECT || self->guard || self->version == SPU_OLD)
        return SPU_NO_TERM;
    SpuTerm then = spu_term_scale(terms, choice.arguments[1], 1, spu_term_offset(terms, *address));
    SpuTerm otherwise = spu_term_scale(terms, choice.arguments[2], 1, spu_term_offset(terms, *address));
    bool is_reversed = slot_at(self, then) != NO_SLOT;
    guint slot = slot_at(self, is_reversed ? then : otherwise);
    SpuTerm real = is_reversed ? otherwise : then;
    if (slot == NO_SLOT || slot_at(self, real) != NO_SLOT || choice_of_slot(self, real, 0) || is_unsafe(self, real))
        return SPU_NO_TERM;
    SpuTerm happens = is_reversed ? spu_term_not(terms, choice.arguments[0]) : choice.arguments[0];
    for (guint word = 0; word < SPU_QUAD_WORDS; word++) {
        guint cell = spu_cell_of(SPU_N_REGISTERS + slot, word);
        self->state.cells[cell] = spu_term_select(terms, happens, spu_state_read(self->prover, &self->state, cell),
                                                  self->state.cells[spu_cell_of(insn->rt, word)]);
    }
    *address = real;
    return happens;
}

static SpuWalkEnd access_memory(SpuWalker *self, const SpuInsn *insn)
{
    SpuProver *prover = self->prover;
    SpuTerm *cells = self->state.cells;
    SpuWords constant;
    if (spu_place_holds_constant(prover, self->version, self->state.at, &constant)) {
        set_register(&self->state, insn->rt, spu_quad_term_constant(prover->terms, &constant));
        return SPU_WALK_ON;
    }
    SpuOperandTerms operands = spu_walker_operands(self);
    SpuTerm whole = address_of(self, insn, &operands);
    guint slot = slot_at(self, whole);
    if (slot != NO_SLOT)
        return access_slot(self, insn, slot);
    SpuTerm happens = divert(self, insn, &whole);
    if (!self->guessed && (self->question = choice_of_slot(self, whole, 0)))
        return SPU_WALK_QUESTION;

    SpuTermAccess access = {spu_memory_address(prover, whole), insn->flags & SPU_IS_STORE};
    g_array_append_val(self->accesses, access);
    if (is_unsafe(self, whole))
        add_barrier(self, EFFECT_UNSAFE_ACCESS, &whole, 1);
    if (!access.is_store && spu_is_waiting_load(spu_walker_subject(self)->analysis, self->state.at))
        add_barrier(self, EFFECT_WAIT, NULL, 0);
    happens = happens ? happens : self->guard ? self->guard : spu_term_constant(prover->terms, 1, 1);
    if (access.is_store)
        cells[SPU_CELL_MEMORY] = spu_memory_store_if(prover, cells[SPU_CELL_MEMORY], access.address,
                                                     &cells[spu_cell_of(insn->rt, 0)], happens);
    else
        set_register(&self->state, insn->rt, spu_memory_load(prover, cells[SPU_CELL_MEMORY], access.address));
    return SPU_WALK_ON;
}

static void compute(SpuWalker *self, const SpuInsn *insn)
{
    SpuProver *prover = self->prover;
    SpuOperandTerms operands = spu_walker_operands(self);
    SpuTerm nibble = spu_meaning_of_alignment(prover->terms, insn, &operands);
    if (nibble && !spu_term_is(prover->terms, nibble, SPU_TERM_CONSTANT))
        g_array_append_val(self->nibbles, nibble);
    SpuQuadTerm result = spu_meaning(prover->terms, insn, &operands);
    if (insn->flags & SPU_IS_FLOAT && !prover->ignores_flags)
        self->state.cells[SPU_CELL_FLAGS] = spu_flags_raise(prover, self->state.cells[SPU_CELL_FLAGS], &result);
    set_register(&self->state, insn->write, result);
}

static void use_status(SpuWalker *self, const SpuInsn *insn)
{
    SpuTerm *cells = self->state.cells;
    if (insn->write != SPU_NO_REGISTER) {
        const SpuTerm status[] = {spu_flags_sort(self->prover, cells[SPU_CELL_FLAGS]), cells[SPU_CELL_ROUNDING]};
        set_register(&self->state, insn->write, apply_to_words(self->prover, SPU_FUNCTION_STATUS, status, 2));
        return;
    }
    SpuQuadTerm value = spu_walker_operands(self).reads[0];
    cells[SPU_CELL_FLAGS] = apply(self->prover, SPU_FUNCTION_FLAGS_WRITTEN, 32, value.words, SPU_QUAD_WORDS);
    cells[SPU_CELL_ROUNDING] = apply(self->prover, SPU_FUNCTION_ROUNDING_WRITTEN, 32, value.words, SPU_QUAD_WORDS);
}

static void halt_if(SpuWalker *self, const SpuInsn *insn)
{
    SpuOperandTerms operands = spu_walker_operands(self);
    SpuTerm halts = spu_meaning_of_test(self->prover->terms, insn, &operands);
    if (halts != spu_term_constant(self->prover->terms, 1, 0))
        add_effect(self, EFFECT_HALT, &halts, 1);
}

/* A channel, a special register or a sync. A channel takes only the preferred word. */
static void talk_to_outside(SpuWalker *self, const SpuInsn *insn)
{
    SpuOperandTerms operands = spu_walker_operands(self);
    SpuTerm said[1 + SPU_QUAD_WORDS] = {spu_term_constant(self->prover->terms, 32, (guint32)insn->immediate)};
    guint n_words = insn->reads[0] == SPU_NO_REGISTER ? 0 : insn->flags & SPU_IS_CHANNEL ? 1 : SPU_QUAD_WORDS;
    memcpy(said + 1, operands.reads[0].words, n_words * sizeof *said);
    add_barrier(self, insn->op, said, 1 + n_words);
    if (insn->write != SPU_NO_REGISTER)
        set_register(&self->state, insn->write,
                     apply_to_words(self->prover, SPU_FUNCTION_ANSWER, &self->state.cells[SPU_CELL_TRACE], 1));
}

/* The slots may leave the safe bytes, and so may a large frame: no access to it must pass its push or its pop. */
static void note_moved_stack(SpuWalker *self)
{
    SpuTermState *state = &self->state;
    const SpuStackUse *use = spu_subject_stack(spu_walker_subject(self), state->at);
    SpuTerm stack = state->cells[spu_cell_of(SPU_REGISTER_STACK, 0)];
    if (self->is_searching || use->is_irregular)
        return;
    if (use->is_dynamic || use->deepest < -SPU_SAFE_STACK_BYTES)
        add_barrier(self, EFFECT_FRAME, &stack, 1);
    if (state->depth)
        return;
    spu_state_clear_slots(self->prover, state);
    gint32 offset;
    if (state->cells[SPU_CELL_FLOOR] && use->is_dynamic) {
        /* Only the old program says where the floor is, and the new one has just made the same barrier or fails. */
        bool has_floor = spu_subject_stack_floor(&self->prover->versions[SPU_OLD], self->prover->region_start, &offset);
        state->cells[SPU_CELL_FLOOR] = has_floor ? spu_term_scale(self->prover->terms, stack, 1, (guint32)offset) : 0;
    }
}

SpuWalkEnd spu_walker_execute(SpuWalker *self)
{
    const SpuInsn *insn = spu_walker_insn(self);
    SpuWalkEnd end = SPU_WALK_ON;
    if (insn->op == SPU_OP_INVALID)
        return SPU_WALK_STUCK;
    if (spu_is_computation(insn))
        compute(self, insn);
    else if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE))
        end = access_memory(self, insn);
    else if (insn->flags & SPU_IS_FPSCR)
        use_status(self, insn);
    else if (insn->flags & SPU_IS_HALT)
        halt_if(self, insn);
    else if (!spu_is_idle(insn))
        talk_to_outside(self, insn);
    if (end == SPU_WALK_ON && insn->write == SPU_REGISTER_STACK)
        note_moved_stack(self);
    return end;
}
