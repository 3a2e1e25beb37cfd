/* What the function around a loop has settled by the time that the loop starts. */
#include "semantics/facts.h"
#include "transform/loop.h"

#define MAX_DEPTH 6     /* of the instructions that a constant is made by */
#define MAX_WORDS 20000 /* looked at for one answer, so that a long function costs no more than a short one */
#define SAFE_STACK_BYTES 2000

typedef struct {
    const SpuAnalysis *analysis;
    guint32 loop_first, loop_last;
    gint budget;
} Lookup;

typedef enum { SCAN_PASSED, SCAN_FOUND, SCAN_LOST } Scan;

/* Backward from the word before @end. */
static Scan scan_block(Lookup *self, const SpuBlock *block, guint32 end, guint reg, guint32 *found)
{
    const SpuProgram *program = self->analysis->program;
    for (guint32 at = end; at > block->first;) {
        at -= 4;
        if (self->budget-- < 0 || (spu_is_call(program, at) && reg < SPU_REGISTER_FIRST_SAVED))
            return SCAN_LOST;
        if (spu_program_insn(program, at)->write == reg) {
            *found = at;
            return SCAN_FOUND;
        }
    }
    return block->is_entry || block->n_predecessors == 0 ? SCAN_LOST : SCAN_PASSED;
}

/* A loop with branches may have blocks past its closing branch, and other code among its own. */
static bool is_in_loop(const Lookup *self, const SpuBlock *block)
{
    const SpuLoop *loop = spu_flow_loop_at(self->analysis->flow, self->loop_first);
    if (loop && loop->first == self->loop_first && loop->last == self->loop_last)
        return spu_flow_loop_has_block(self->analysis->flow, loop, block);
    return block->last >= self->loop_first && block->last <= self->loop_last;
}

/* Adds to @definitions (guint32) each instruction whose result may reach @address. False if something else may. */
static bool find_definitions(Lookup *self, guint32 address, guint reg, bool skips_loop, GArray *definitions)
{
    const SpuFlow *flow = self->analysis->flow;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_add(open, (gpointer)spu_flow_block_at(flow, address));
    for (guint i = 0; i < open->len; i++) {
        const SpuBlock *block = open->pdata[i];
        guint32 found;
        Scan scan = block ? scan_block(self, block, i == 0 ? address : block->last + 4, reg, &found) : SCAN_LOST;
        if (scan == SCAN_LOST)
            return false;
        if (scan == SCAN_FOUND)
            g_array_append_val(definitions, found);
        for (guint nth = 0; scan == SCAN_PASSED && nth < block->n_predecessors; nth++) {
            const SpuBlock *earlier = spu_flow_predecessor(flow, block, nth);
            if (!(i == 0 && skips_loop && is_in_loop(self, earlier)) && g_hash_table_add(seen, (gpointer)earlier))
                g_ptr_array_add(open, (gpointer)earlier);
        }
    }
    return definitions->len > 0;
}

bool spu_loads_constant(const SpuProgram *program, guint32 address, SpuWords *value)
{
    guint32 target = spu_program_target(program, address);
    if (!(spu_program_insn(program, address)->flags & SPU_IS_LOAD) || target == SPU_NO_ADDRESS)
        return false;
    const SpuSection *section = spu_program_section_at(program, target);
    if (!section || section->flags & (SPU_SECTION_WRITABLE | SPU_SECTION_ZEROS) || section->alignment < SPU_QUAD_BYTES)
        return false;
    target -= target % SPU_QUAD_BYTES;
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        const SpuSymbol *symbol = &program->symbols[relocation->symbol];
        bool names_it = symbol->section >= 0 && symbol->value + (guint32)relocation->addend - target < SPU_QUAD_BYTES;
        bool is_load = spu_program_is_code(program, relocation->offset) &&
                       spu_program_insn(program, relocation->offset)->flags & SPU_IS_LOAD;
        if (relocation->offset - target < SPU_QUAD_BYTES || (names_it && !is_load))
            return false;
    }
    *value = spu_words_read(program->image + target);
    return true;
}

static bool value_before(Lookup *self, guint32 address, guint reg, guint depth, SpuWords *value);

static bool result_of(Lookup *self, guint32 address, guint depth, SpuWords *value)
{
    const SpuProgram *program = self->analysis->program;
    const SpuInsn *insn = spu_program_insn(program, address);
    SpuWords inputs[SPU_MAX_READS] = {0};
    guint n_relocations = 0;
    if (insn->flags & SPU_IS_LOAD)
        return spu_loads_constant(program, address, value);
    spu_program_relocations_at(program, address, &n_relocations);
    for (guint i = 0; i < SPU_MAX_READS && insn->reads[i] != SPU_NO_REGISTER; i++)
        if (depth == MAX_DEPTH || !value_before(self, address, insn->reads[i], depth + 1, &inputs[i]))
            return false;
    return n_relocations == 0 && spu_evaluate(insn, inputs, value);
}

static bool value_before(Lookup *self, guint32 address, guint reg, guint depth, SpuWords *value)
{
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!find_definitions(self, address, reg, depth == 0 && self->loop_last > 0, definitions))
        return false;
    for (guint i = 0; i < definitions->len; i++) {
        SpuWords result;
        if (!result_of(self, g_array_index(definitions, guint32, i), depth, &result) ||
            (i > 0 && !spu_words_equal(&result, value)))
            return false;
        *value = result;
    }
    return true;
}

bool spu_known_before(const SpuAnalysis *analysis, guint32 address, guint reg, guint32 loop_first, guint32 loop_last,
                      SpuWords *value)
{
    return value_before(&(Lookup){analysis, loop_first, loop_last, MAX_WORDS}, address, reg, 0, value);
}

guint32 spu_sole_definition(const SpuAnalysis *analysis, guint32 address, guint reg)
{
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!find_definitions(&(Lookup){analysis, 0, 0, MAX_WORDS}, address, reg, false, definitions))
        return SPU_NO_ADDRESS;
    guint32 first = g_array_index(definitions, guint32, 0);
    for (guint i = 1; i < definitions->len; i++)
        if (g_array_index(definitions, guint32, i) != first)
            return SPU_NO_ADDRESS;
    return first;
}

/* Only a function under the ABI has the bytes below $1, and a leaf may keep its own variables there. */
guint spu_scratch_quadwords(const SpuAnalysis *analysis, guint32 address, gint32 *highest)
{
    const SpuProgram *program = analysis->program;
    const SpuFunction *function = &analysis->flow->functions[spu_flow_block_at(analysis->flow, address)->function];
    bool returns = false, has_frame = false, escapes = false;
    gint32 lowest = 0;
    for (guint32 at = function->first; at <= function->last; at += 4) {
        const SpuInsn *insn = spu_program_insn(program, at);
        const SpuBlock *block = spu_flow_block_at(analysis->flow, at);
        if (!block)
            continue;
        if (spu_is_interrupt_return(insn))
            return 0;
        bool tail_calls = insn->op == SPU_OP_BR && spu_program_word(program, at)->unknown_operand;
        returns |= block->returns || tail_calls;
        has_frame |= insn->write == SPU_REGISTER_STACK;
        bool is_offset =
            insn->ra == SPU_REGISTER_STACK && (insn->op == SPU_OP_AI || spu_op_has_operand(insn->op, SPU_OPERAND_BASE));
        if (is_offset)
            lowest = MIN(lowest, insn->immediate);
        escapes |= spu_insn_reads(insn, SPU_REGISTER_STACK) && !spu_op_has_operand(insn->op, SPU_OPERAND_BASE);
    }
    *highest = (lowest - (gint32)SPU_QUAD_BYTES) & -(gint32)SPU_QUAD_BYTES;
    if (!returns || (escapes && !has_frame) || *highest < -SAFE_STACK_BYTES)
        return 0;
    return (guint)(*highest + SAFE_STACK_BYTES) / SPU_QUAD_BYTES + 1;
}
