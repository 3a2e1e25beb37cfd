/* Whether a function's restrict parameters amount to the no-alias promise. They say less in two ways. Pointers that the
 * function loads, or that lack the word, may still meet each other. And two arrays that are apart may share a quadword,
 * all of which a scalar store reads and writes. */
#include "input/compile-private.h"
#include "semantics/facts.h"

/* What a register may point into: a bit for each of the first parameters, and these. */
typedef guint32 Bases;

#define N_PARAMETERS 29u
#define PARAMETERS ((1u << N_PARAMETERS) - 1)
#define FRAME (1u << N_PARAMETERS)
#define SYMBOL (2u << N_PARAMETERS)
#define ANYTHING (4u << N_PARAMETERS) /* on some path it derives from none of the others */
#define STACK_POINTER 1

typedef struct {
    Bases of[SPU_N_REGISTERS + 1];
} RegisterBases;

typedef struct {
    const SpuProgram *program;
    Bases accessed, stored;
    bool inserts;
} Survey;

/* A pointer plus anything is that pointer. The distance between two is none. */
static Bases bases_of_sum(const RegisterBases *state, const SpuLinear *sum)
{
    Bases bases = 0;
    bool has_pointer = false, is_distance = false;
    for (guint i = 0; i < sum->n_terms; i++) {
        Bases term = state->of[sum->terms[i].reg];
        bases |= term & ~ANYTHING;
        has_pointer |= sum->terms[i].factor == 1 && !(term & ANYTHING);
        is_distance |= sum->terms[i].factor != 1 && term != ANYTHING;
    }
    return has_pointer && !is_distance ? bases : bases | ANYTHING;
}

static bool is_relocated(const SpuProgram *program, guint32 address)
{
    guint count;
    spu_program_relocations_at(program, address, &count);
    return count > 0;
}

static Bases bases_of_result(const SpuProgram *program, const RegisterBases *state, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    SpuLinear sum;
    if (spu_copy_source(insn) != SPU_NO_REGISTER)
        return state->of[spu_copy_source(insn)];
    if (!spu_is_computation(insn))
        return ANYTHING;
    if (is_relocated(program, address))
        return SYMBOL;
    if (spu_linear_result(insn, &sum))
        return bases_of_sum(state, &sum);
    Bases bases = ANYTHING;
    for (guint i = 0; i < SPU_MAX_READS; i++)
        bases |= state->of[insn->reads[i]];
    return bases;
}

static bool is_constant_load(const SpuProgram *program, guint32 address)
{
    guint32 target = spu_program_target(program, address);
    const SpuSection *section = target == SPU_NO_ADDRESS ? NULL : spu_program_section_at(program, target);
    return spu_program_insn(program, address)->flags & SPU_IS_LOAD && section &&
           !(section->flags & SPU_SECTION_WRITABLE);
}

static bool makes_insertion_control(SpuOp op)
{
    return op == SPU_OP_CBD || op == SPU_OP_CBX || op == SPU_OP_CHD || op == SPU_OP_CHX || op == SPU_OP_CWD ||
           op == SPU_OP_CWX || op == SPU_OP_CDD || op == SPU_OP_CDX;
}

static void execute(Survey *self, RegisterBases *state, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE) && !is_constant_load(self->program, address)) {
        SpuLinear place = spu_linear_address(insn, address);
        Bases bases = place.n_terms                          ? bases_of_sum(state, &place)
                      : is_relocated(self->program, address) ? SYMBOL
                                                             : ANYTHING;
        self->accessed |= bases;
        self->stored |= insn->flags & SPU_IS_STORE ? bases : 0;
    }
    self->inserts |= makes_insertion_control(insn->op);
    if (insn->write < SPU_N_REGISTERS)
        state->of[insn->write] = bases_of_result(self->program, state, address);
}

static bool merge(RegisterBases *into, const RegisterBases *from)
{
    bool has_grown = false;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        has_grown |= (from->of[reg] & ~into->of[reg]) != 0;
        into->of[reg] |= from->of[reg];
    }
    return has_grown;
}

static bool is_leaf(const SpuAnalysis *analysis, const SpuBlock *first, const SpuBlock *last)
{
    for (const SpuBlock *block = first; block <= last; block++) {
        if (block->escapes || spu_is_call(analysis->program, block->last))
            return false;
        for (guint i = 0; i < block->n_successors; i++)
            if (spu_flow_successor(analysis->flow, block, i)->function != first->function)
                return false;
    }
    return true;
}

/* A block has not been reached while its stack pointer points into nothing. */
static void survey(Survey *self, const SpuFlow *flow, const SpuBlock *first, const SpuBlock *last, Bases pointers)
{
    g_autofree RegisterBases *states = g_new0(RegisterBases, (gsize)(last - first) + 1);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        guint nth = reg - SPU_FIRST_PASSED_REGISTER;
        states[0].of[reg] = nth < N_PARAMETERS && pointers >> nth & 1 ? 1u << nth : ANYTHING;
    }
    states[0].of[STACK_POINTER] = FRAME;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const SpuBlock *block = first; block <= last; block++) {
            RegisterBases state = states[block - first];
            if (!state.of[STACK_POINTER])
                continue;
            for (guint32 at = block->first; at <= block->last; at += 4)
                execute(self, &state, at);
            for (guint i = 0; i < block->n_successors; i++)
                has_grown |= merge(&states[spu_flow_successor(flow, block, i) - first], &state);
        }
    }
}

static bool has_several(Bases bases)
{
    return (bases & (bases - 1)) != 0;
}

bool spu_restrict_keeps_apart(const SpuAnalysis *analysis, const SpuPrototype *prototype)
{
    const SpuFlow *flow = analysis->flow;
    const SpuSymbol *symbol = spu_program_find_symbol(analysis->program, prototype->name);
    const SpuBlock *first = symbol ? spu_flow_block_at(flow, symbol->value) : NULL;
    const SpuFunction *function = first ? &flow->functions[first->function] : NULL;
    const SpuBlock *last = function ? spu_flow_block_at(flow, function->last) : NULL;
    if (!last || function->first != symbol->value || !is_leaf(analysis, first, last))
        return false;
    Survey self = {.program = analysis->program};
    survey(&self, flow, first, last, prototype->pointers & PARAMETERS);

    Bases stored = self.stored & ~FRAME, plain = self.accessed & ~FRAME & ~(Bases)(prototype->restricted & PARAMETERS);
    bool may_meet = self.accessed & ANYTHING || (stored & plain && (has_several(plain) || plain == SYMBOL));
    bool may_share = has_several(stored) && (self.inserts || stored & ~(Bases)(prototype->to_vectors & PARAMETERS));
    return stored && !may_meet && !may_share;
}
