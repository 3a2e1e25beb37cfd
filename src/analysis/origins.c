#include "analysis/origins.h"

#include "isa/registers.h"
#include "semantics/facts.h"

#define BIT(n) (G_GUINT64_CONSTANT(1) << (n))
#define BITS(first, count) ((BIT(count) - 1) << (first))

#define UNKNOWN BIT(0)     /* a call may have put any pointer here */
#define LOADED BIT(1)      /* from memory that has no name */
#define AS_ON_ENTRY BIT(2) /* the register's own origin, which gets a bit when it is first read */
#define STACK BIT(3)

typedef enum { KIND_SYMBOL, KIND_VARIABLE, KIND_SLOT, KIND_NUMBER, N_KINDS } OriginKind;

static const struct {
    guint first, count;
} kind_bits[N_KINDS] = {{4, 12}, {16, 30}, {46, 13}, {59, 5}};

#define KIND_MASK(kind) BITS(kind_bits[kind].first, kind_bits[kind].count)

/* Keys that are no register and no address: one of these plus a symbol's index, or an instruction's address. */
enum { KEY_UNDEFINED = 1 << 20, KEY_CHANNEL_READ = 2 << 20 };

#define NO_SLOT G_MAXUINT

/* How far a register is from its one origin, as the bits that may be 1 and those that may be 0. Paths merge by OR. */
typedef struct {
    guint32 ones, zeros;
} Offset;

#define ANY_OFFSET ((Offset){G_MAXUINT32, G_MAXUINT32})

typedef struct {
    SpuOrigins of[SPU_N_REGISTERS + 1];
    Offset offsets[SPU_N_REGISTERS + 1];
} State;

/* A slot is a quadword at a fixed address, or at a known offset from one origin. */
typedef struct {
    const SpuProgram *program;
    const SpuFlow *flow;
    GHashTable *numbers[N_KINDS]; /* key to bit number */
    GHashTable *in_slot;          /* to a guint64: the pointers stored there */
    /* By the bit of an origin: the pointers in the memory that it points to, and those of them in no known slot. */
    guint64 anywhere[64], astray[64];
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
    if (likeness_to_pointer(a) == likeness_to_pointer(b) &&
        (advances_second || a.pointer & (LOADED | KIND_MASK(KIND_SLOT))))
        return either(a, b);
    return either(a, as_index(b));
}

static SpuOrigins of_symbol(Tracer *tracer, guint32 address)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(tracer->program, address, &count);
    if (!relocation)
        return (SpuOrigins){0};
    /* Two names within one quadword are one pointer. */
    const SpuSymbol *symbol = &tracer->program->symbols[relocation->symbol];
    guint key = symbol->section == SPU_SYMBOL_UNDEFINED ? KEY_UNDEFINED + (guint)relocation->symbol
                                                        : symbol->value / SPU_QUAD_BYTES;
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

static guint find_slot(const Tracer *tracer, const State *state, guint32 address, SpuOrigins place)
{
    const SpuInsn *insn = spu_program_insn(tracer->program, address);
    guint32 target = spu_program_target(tracer->program, address);
    if (target != SPU_NO_ADDRESS)
        return target / SPU_QUAD_BYTES;
    if (!spu_op_has_operand(insn->op, SPU_OPERAND_BASE) || spu_program_word(tracer->program, address)->unknown_operand)
        return NO_SLOT;
    Offset offset = state->offsets[insn->ra];
    if (offset.ones != ~offset.zeros || offset.ones % SPU_QUAD_BYTES || place.index || place.pointer & UNKNOWN)
        return NO_SLOT;
    for (guint bit = 0; bit < 64; bit++)
        if (place.pointer == BIT(bit))
            return (bit * SPU_LOCAL_STORE_SIZE + (offset.ones + (guint32)insn->immediate) % SPU_LOCAL_STORE_SIZE) /
                   SPU_QUAD_BYTES;
    return NO_SLOT;
}

/* A bare number is told from a variable, but not from another number. */
static guint64 pointer_of(SpuOrigins place)
{
    return place.pointer ? place.pointer : place.index ? UNKNOWN : KIND_MASK(KIND_NUMBER);
}

static void grow(Tracer *tracer, guint64 *set, guint64 more)
{
    tracer->grew |= (more & ~*set) != 0;
    *set |= more;
}

static void scatter(Tracer *tracer, guint64 memory[64], SpuOrigins place, guint64 pointers)
{
    for (guint bit = 0; bit < 64; bit++)
        if ((pointer_of(place) | place.index) & BIT(bit))
            grow(tracer, &memory[bit], pointers);
}

static guint64 gather(const guint64 memory[64], SpuOrigins place)
{
    guint64 pointers = 0, reached = pointer_of(place) & UNKNOWN ? G_MAXUINT64 : pointer_of(place) | UNKNOWN;
    for (guint bit = 0; bit < 64; bit++)
        if (reached & BIT(bit))
            pointers |= memory[bit];
    return pointers;
}

static guint64 *slot_contents(Tracer *tracer, guint slot)
{
    guint64 *contents = g_hash_table_lookup(tracer->in_slot, GUINT_TO_POINTER(slot));
    if (!contents)
        g_hash_table_insert(tracer->in_slot, GUINT_TO_POINTER(slot), contents = g_new0(guint64, 1));
    return contents;
}

static void store(Tracer *tracer, SpuOrigins place, guint slot, guint64 pointers)
{
    scatter(tracer, tracer->anywhere, place, pointers);
    if (slot == NO_SLOT)
        scatter(tracer, tracer->astray, place, pointers);
    else
        grow(tracer, slot_contents(tracer, slot), pointers);
}

static SpuOrigins load(Tracer *tracer, SpuOrigins place, guint slot)
{
    if (slot == NO_SLOT)
        return (SpuOrigins){.pointer = LOADED | gather(tracer->anywhere, place)};
    guint64 as_on_entry = BIT(bit_number(tracer, KIND_SLOT, slot));
    scatter(tracer, tracer->anywhere, place, as_on_entry);
    return (SpuOrigins){.pointer = as_on_entry | *slot_contents(tracer, slot) | gather(tracer->astray, place)};
}

/* What a loop adds to a register in every pass is a stride, never a pointer. */
static bool is_only_writer_in_loop(const Tracer *tracer, guint32 address, guint reg)
{
    const SpuLoop *loop = spu_flow_loop_at(tracer->flow, address);
    if (!loop || address < loop->first || address > loop->last)
        return false;
    guint32 at = address;
    do
        at = at == loop->first ? loop->last : at - 4;
    while (spu_program_insn(tracer->program, at)->write != reg);
    return at == address;
}

static SpuOrigins of_addition(Tracer *tracer, const State *state, guint32 address, const SpuInsn *insn)
{
    SpuOrigins a = read_register(tracer, state, insn->ra), b = read_register(tracer, state, insn->rb);
    if ((insn->rt == insn->ra || insn->rt == insn->rb) && is_only_writer_in_loop(tracer, address, insn->rt))
        return insn->rt == insn->ra ? either(a, as_index(b)) : either(as_index(a), b);
    return sum(a, b, insn->rt == insn->rb);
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
    SpuLinear form;
    bool is_linear = spu_linear_result(insn, &form);
    if (spu_copy_source(insn) != SPU_NO_REGISTER)
        return either(of_operands(tracer, state, insn, 1), of_symbol(tracer, address));
    if (is_linear && form.n_terms == 2 && form.terms[0].factor == 1)
        return of_addition(tracer, state, address, insn);
    if (is_linear && form.n_terms == 2)
        return either(read_register(tracer, state, form.terms[1].reg),
                      as_index(read_register(tracer, state, form.terms[0].reg)));
    if (insn->op == SPU_OP_MPYA)
        return either(read_register(tracer, state, insn->rc), as_index(of_operands(tracer, state, insn, 2)));
    if (spu_count_data_operands(insn) > 0)
        return of_operands(tracer, state, insn, spu_count_data_operands(insn));
    if (spu_channel_use(insn) == SPU_CHANNEL_READ)
        return (SpuOrigins){.pointer = BIT(bit_number(tracer, KIND_VARIABLE, KEY_CHANNEL_READ + address))};
    if (spu_op_has_operand(insn->op, SPU_OPERAND_U18)) {
        SpuOrigins symbol = of_symbol(tracer, address);
        return symbol.pointer ? symbol : (SpuOrigins){.pointer = BIT(bit_number(tracer, KIND_NUMBER, insn->immediate))};
    }
    SpuOrigins all = either(of_operands(tracer, state, insn, SPU_MAX_READS), of_symbol(tracer, address));
    bool scales = (insn->unit == SPU_UNIT_WS && insn->immediate != 0) || insn->unit == SPU_UNIT_FI;
    bool is_small = insn->op == SPU_OP_ANDI && insn->immediate >= 0;
    return scales || is_small ? as_index(all) : all;
}

static Offset offset_of_result(const Tracer *tracer, const State *state, guint32 address, const SpuInsn *insn)
{
    SpuLinear form;
    if (!spu_linear_result(insn, &form) || form.n_terms != 1 || form.terms[0].factor != 1 ||
        spu_program_word(tracer->program, address)->unknown_operand)
        return ANY_OFFSET;
    Offset offset = state->offsets[form.terms[0].reg];
    guint32 moved = offset.ones + form.constant;
    return offset.ones == ~offset.zeros ? (Offset){moved, ~moved} : offset;
}

static void trace_instruction(Tracer *tracer, State *state, guint32 address, SpuOrigins *access)
{
    const SpuInsn *insn = spu_program_insn(tracer->program, address);
    if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE)) {
        SpuOrigins place = of_address(tracer, state, address, insn);
        guint slot = find_slot(tracer, state, address, place);
        *access = either(*access, place);
        if (insn->flags & SPU_IS_STORE)
            store(tracer, place, slot, read_register(tracer, state, insn->rt).pointer);
        else
            state->of[insn->write] = load(tracer, place, slot);
    } else if (insn->write != SPU_NO_REGISTER) {
        state->of[insn->write] = of_result(tracer, state, address, insn);
    }
    if (insn->write != SPU_NO_REGISTER)
        state->offsets[insn->write] = offset_of_result(tracer, state, address, insn);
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
        Offset *offset = &into->offsets[reg], other = from->offsets[reg];
        grew |= other.ones & ~offset->ones || other.zeros & ~offset->zeros;
        *offset = (Offset){offset->ones | other.ones, offset->zeros | other.zeros};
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

static void enter(State *state)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        state->of[reg].pointer = AS_ON_ENTRY;
        state->offsets[reg].zeros = G_MAXUINT32;
    }
}

static void trace_blocks(Tracer *tracer, const SpuBlock *begin, const SpuBlock *end, SpuOrigins *accesses)
{
    const SpuFlow *flow = tracer->flow;
    g_autofree State *before = g_new0(State, end - begin);
    for (const SpuBlock *block = begin; block < end; block++)
        if (is_entered_from_outside(flow, block, begin, end))
            enter(&before[block - begin]);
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

void spu_origins_trace(SpuOriginTrace *self, const SpuAnalysis *analysis, guint32 first, guint32 last)
{
    const SpuFlow *flow = analysis->flow;
    const SpuBlock *begin = spu_flow_block_at(flow, first), *end = spu_flow_block_at(flow, last) + 1;
    if (self->of_access && first >= self->first && end[-1].function == self->last_function)
        return;
    /* Code that runs on into a global label is still one function as far as its pointers go. */
    while (begin > flow->blocks && (begin[-1].function == begin->function || begin->n_predecessors))
        begin--;
    while (end < flow->blocks + flow->n_blocks && end->function == end[-1].function)
        end++;

    g_autoptr(GHashTable) in_slot = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Tracer tracer = {.program = analysis->program, .flow = flow, .in_slot = in_slot};
    for (OriginKind kind = 0; kind < N_KINDS; kind++)
        tracer.numbers[kind] = g_hash_table_new(NULL, NULL);
    SpuOrigins *accesses = g_new0(SpuOrigins, (end[-1].last - begin->first) / 4 + 1);
    trace_blocks(&tracer, begin, end, accesses);
    for (OriginKind kind = 0; kind < N_KINDS; kind++)
        g_hash_table_unref(tracer.numbers[kind]);

    g_free(self->of_access);
    *self = (SpuOriginTrace){
        .of_access = accesses,
        .surely_pointers = (tracer.plain_bases & ~LOADED) | STACK | KIND_MASK(KIND_SYMBOL) | KIND_MASK(KIND_NUMBER),
        .first = begin->first,
        .last_function = end[-1].function,
    };
}

bool spu_origins_are_different(const SpuOriginTrace *trace, guint32 access, guint32 other_access)
{
    SpuOrigins a = trace->of_access[(access - trace->first) / 4],
               b = trace->of_access[(other_access - trace->first) / 4];
    a.pointer = pointer_of(a);
    b.pointer = pointer_of(b);
    if ((a.pointer | b.pointer) & UNKNOWN)
        return false;
    guint64 crossed = ((a.pointer & b.index) | (a.index & b.pointer));
    return !(a.pointer & b.pointer) && !crossed && !(a.index & b.index & trace->surely_pointers);
}

bool spu_origins_may_be_stack(const SpuOriginTrace *trace, guint32 access)
{
    SpuOrigins origins = trace->of_access[(access - trace->first) / 4];
    return (pointer_of(origins) | origins.index) & (STACK | UNKNOWN | LOADED);
}
