#include "analysis/origins.h"

#include "isa/registers.h"

#define BIT(n) (G_GUINT64_CONSTANT(1) << (n))
#define BITS(first, count) ((BIT(count) - 1) << (first))

#define UNKNOWN BIT(0)     /* a call may have put any pointer here */
#define LOADED BIT(1)      /* from memory that has no name */
#define AS_ON_ENTRY BIT(2) /* the register's own origin, which gets a bit when it is first read */
#define STACK BIT(3)

typedef enum { KIND_SYMBOL, KIND_VARIABLE, KIND_NUMBER, N_KINDS } OriginKind;

static const struct {
    guint first, count;
} kind_bits[N_KINDS] = {{4, 14}, {18, 38}, {56, 8}};

#define KIND_MASK(kind) BITS(kind_bits[kind].first, kind_bits[kind].count)

/* Keys of KIND_VARIABLE are a register, or one of these plus an address. */
enum { KEY_SLOT = 1 << 20, KEY_CHANNEL_READ = 2 << 20 };

typedef struct {
    SpuOrigins of[SPU_N_REGISTERS + 1];
} State;

typedef struct {
    const SpuProgram *program;
    GHashTable *numbers[N_KINDS]; /* key to bit number */
    guint64 stored[64];           /* by the bit of a slot, of LOADED or of STACK: the pointers stored there */
    guint64 plain_bases;
    bool grew;
} Tracer;

static guint bit_number(Tracer *tracer, OriginKind kind, guint key)
{
    GHashTable *numbers = tracer->numbers[kind];
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GUINT_TO_POINTER(key)));
    if (!number) {
        number = kind_bits[kind].first + g_hash_table_size(numbers) % kind_bits[kind].count;
        g_hash_table_insert(numbers, GUINT_TO_POINTER(key), GUINT_TO_POINTER(number));
    }
    return number;
}

static SpuOrigins read_register(Tracer *tracer, const State *state, guint reg)
{
    SpuOrigins origins = state->of[reg];
    if (origins.pointer & AS_ON_ENTRY)
        origins.pointer = (origins.pointer & ~AS_ON_ENTRY) |
                          (reg == SPU_REGISTER_STACK ? STACK : BIT(bit_number(tracer, KIND_VARIABLE, reg)));
    return origins;
}

static SpuOrigins either(SpuOrigins a, SpuOrigins b)
{
    return (SpuOrigins){a.pointer | b.pointer, a.index | b.index};
}

static SpuOrigins as_index(SpuOrigins origins)
{
    return (SpuOrigins){origins.pointer & UNKNOWN, origins.pointer | origins.index};
}

static guint likeness_to_pointer(SpuOrigins origins)
{
    if (origins.pointer & (STACK | KIND_MASK(KIND_SYMBOL)))
        return 3;
    return origins.pointer & ~KIND_MASK(KIND_NUMBER) ? 2 : origins.pointer != 0;
}

/* Between two that are as likely, the pointer is by custom the first. The custom does not hold for a first operand
 * from memory, or where the second is the one being advanced. */
static SpuOrigins sum(SpuOrigins a, SpuOrigins b, bool advances_second)
{
    if (likeness_to_pointer(a) < likeness_to_pointer(b))
        return either(as_index(a), b);
    if (likeness_to_pointer(a) == likeness_to_pointer(b) && (advances_second || a.pointer & LOADED))
        return either(a, b);
    return either(a, as_index(b));
}

static SpuOrigins of_symbol(Tracer *tracer, guint32 address)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(tracer->program, address, &count);
    if (!relocation)
        return (SpuOrigins){0};
    /* Two names for one place are one pointer. */
    const SpuSymbol *symbol = &tracer->program->symbols[relocation->symbol];
    guint key = symbol->section == SPU_SYMBOL_UNDEFINED ? KEY_SLOT + (guint)relocation->symbol : symbol->value;
    return (SpuOrigins){.pointer = BIT(bit_number(tracer, KIND_SYMBOL, key))};
}

static SpuOrigins of_address(Tracer *tracer, const State *state, guint32 address, const SpuInsn *insn)
{
    if (spu_op_has_operand(insn->op, SPU_OPERAND_RB))
        return sum(read_register(tracer, state, insn->ra), read_register(tracer, state, insn->rb), false);
    if (!spu_op_has_operand(insn->op, SPU_OPERAND_BASE))
        return of_symbol(tracer, address);
    SpuOrigins base = read_register(tracer, state, insn->ra);
    if (!base.index)
        tracer->plain_bases |= base.pointer;
    return sum(of_symbol(tracer, address), base, false);
}

/* The bit of the memory that a load or store names: one of its own for a variable at a fixed address. */
static guint memory_bit(Tracer *tracer, guint32 address, const SpuInsn *insn)
{
    guint32 target = spu_program_target(tracer->program, address);
    if (target != SPU_NO_ADDRESS)
        return bit_number(tracer, KIND_VARIABLE, KEY_SLOT + target / 16);
    bool is_stack = spu_op_has_operand(insn->op, SPU_OPERAND_BASE) && insn->ra == SPU_REGISTER_STACK;
    return g_bit_nth_lsf(is_stack ? STACK : LOADED, -1);
}

static SpuOrigins of_operands(Tracer *tracer, const State *state, const SpuInsn *insn, guint count)
{
    SpuOrigins all = {0};
    for (guint i = 0; i < count; i++)
        all = either(all, read_register(tracer, state, insn->reads[i]));
    return all;
}

static SpuOrigins of_result(Tracer *tracer, const State *state, guint32 address, const SpuInsn *insn)
{
    if (insn->flags & SPU_IS_LOAD) {
        guint bit = memory_bit(tracer, address, insn);
        return (SpuOrigins){.pointer = (BIT(bit) == STACK ? LOADED : BIT(bit)) | tracer->stored[bit]};
    }
    switch (insn->op) {
    case SPU_OP_A:
        return sum(read_register(tracer, state, insn->ra), read_register(tracer, state, insn->rb),
                   insn->rt == insn->rb);
    case SPU_OP_SF:
        return either(read_register(tracer, state, insn->rb), as_index(read_register(tracer, state, insn->ra)));
    case SPU_OP_MPYA:
        return either(read_register(tracer, state, insn->rc), as_index(of_operands(tracer, state, insn, 2)));
    case SPU_OP_SELB:
    case SPU_OP_SHUFB:
        return of_operands(tracer, state, insn, 2);
    case SPU_OP_ROTQBY:
    case SPU_OP_SHLQBY:
    case SPU_OP_ROTQMBY:
        return of_operands(tracer, state, insn, 1);
    case SPU_OP_RDCH:
        return (SpuOrigins){.pointer = BIT(bit_number(tracer, KIND_VARIABLE, KEY_CHANNEL_READ + address))};
    case SPU_OP_ILA: {
        SpuOrigins symbol = of_symbol(tracer, address);
        return symbol.pointer ? symbol : (SpuOrigins){.pointer = BIT(bit_number(tracer, KIND_NUMBER, insn->immediate))};
    }
    default:
        break;
    }
    SpuOrigins all = either(of_operands(tracer, state, insn, SPU_MAX_READS), of_symbol(tracer, address));
    bool scales = (insn->unit == SPU_UNIT_WS && insn->immediate != 0) || insn->unit == SPU_UNIT_FI;
    return scales ? as_index(all) : all;
}

static void trace_instruction(Tracer *tracer, State *state, guint32 address, SpuOrigins *access)
{
    const SpuInsn *insn = spu_program_insn(tracer->program, address);
    if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE))
        *access = either(*access, of_address(tracer, state, address, insn));
    if (insn->flags & SPU_IS_STORE) {
        guint64 *stored = &tracer->stored[memory_bit(tracer, address, insn)];
        guint64 pointer = read_register(tracer, state, insn->rt).pointer;
        tracer->grew |= (pointer & ~*stored) != 0;
        *stored |= pointer;
    }
    if (insn->write != SPU_NO_REGISTER)
        state->of[insn->write] = of_result(tracer, state, address, insn);
    if (insn->flags & SPU_IS_CALL && spu_is_call(tracer->program, address))
        for (guint reg = SPU_REGISTER_STACK + 1; reg < SPU_REGISTER_FIRST_SAVED; reg++)
            state->of[reg].pointer |= UNKNOWN;
}

static bool merge(State *into, const State *from)
{
    bool grew = false;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        SpuOrigins merged = either(into->of[reg], from->of[reg]);
        grew |= merged.pointer != into->of[reg].pointer || merged.index != into->of[reg].index;
        into->of[reg] = merged;
    }
    return grew;
}

static bool is_entered_from_outside(const SpuFlow *flow, const SpuBlock *block, const SpuBlock *begin,
                                    const SpuBlock *end)
{
    for (guint nth = 0; nth < block->n_predecessors; nth++)
        if (spu_flow_predecessor(flow, block, nth) < begin || spu_flow_predecessor(flow, block, nth) >= end)
            return true;
    return block->is_entry;
}

static void trace_blocks(Tracer *tracer, const SpuFlow *flow, const SpuBlock *begin, const SpuBlock *end,
                         SpuOrigins *accesses)
{
    g_autofree State *before = g_new0(State, end - begin);
    for (const SpuBlock *block = begin; block < end; block++)
        if (is_entered_from_outside(flow, block, begin, end))
            for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
                before[block - begin].of[reg].pointer = AS_ON_ENTRY;
    do {
        tracer->grew = false;
        for (const SpuBlock *block = begin; block < end; block++) {
            State state = before[block - begin];
            for (guint32 at = block->first; at <= block->last; at += 4)
                trace_instruction(tracer, &state, at, &accesses[(at - begin->first) / 4]);
            for (guint nth = 0; nth < block->n_successors; nth++) {
                const SpuBlock *next = spu_flow_successor(flow, block, nth);
                if (next >= begin && next < end && merge(&before[next - begin], &state))
                    tracer->grew |= next <= block;
            }
        }
    } while (tracer->grew);
}

SpuOriginTrace spu_origins_trace(const SpuAnalysis *analysis, guint32 first, guint32 last)
{
    const SpuFlow *flow = analysis->flow;
    const SpuBlock *begin = spu_flow_block_at(flow, first), *end = spu_flow_block_at(flow, last) + 1;
    /* Code that runs on into a global label is still one function as far as its pointers go. */
    while (begin > flow->blocks && (begin[-1].function == begin->function || begin->n_predecessors))
        begin--;
    while (end < flow->blocks + flow->n_blocks && end->function == end[-1].function)
        end++;

    Tracer tracer = {.program = analysis->program};
    for (OriginKind kind = 0; kind < N_KINDS; kind++)
        tracer.numbers[kind] = g_hash_table_new(NULL, NULL);
    g_autofree SpuOrigins *accesses = g_new0(SpuOrigins, (end[-1].last - begin->first) / 4 + 1);
    trace_blocks(&tracer, flow, begin, end, accesses);
    for (OriginKind kind = 0; kind < N_KINDS; kind++)
        g_hash_table_unref(tracer.numbers[kind]);

    return (SpuOriginTrace){
        g_memdup2(accesses + (first - begin->first) / 4, ((last - first) / 4 + 1) * sizeof *accesses),
        (tracer.plain_bases & ~LOADED) | STACK | KIND_MASK(KIND_SYMBOL) | KIND_MASK(KIND_NUMBER)};
}

bool spu_origins_are_different(const SpuOriginTrace *trace, guint first_index, guint second_index)
{
    SpuOrigins a = trace->of_access[first_index], b = trace->of_access[second_index];
    if (!a.pointer || !b.pointer || (a.pointer | b.pointer) & UNKNOWN)
        return false;
    guint64 crossed = ((a.pointer & b.index) | (a.index & b.pointer));
    return !(a.pointer & b.pointer) && !crossed && !(a.index & b.index & trace->surely_pointers);
}
