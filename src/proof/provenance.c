/* The proof's own reading of "different pointers". A value's origins are the arguments, symbols and variables that went
 * into it. The pointers among those are the ones that lead an address: that come first in a sum, and are not scaled.
 * Two addresses are different if each has a pointer among its origins, and they share none. Origins that share a bit
 * only make different pointers look like one. */
#include "proof/prover.h"
#include "semantics/facts.h"

#define N_OWN_ARGUMENTS 28u /* registers from $0 that have a bit each; the rest share the next */
#define FIRST_VARIABLE 32u
#define N_VARIABLES 16u
#define FIRST_SYMBOL 48u

typedef struct {
    guint64 all, leading;
} Origins;

typedef struct {
    Origins of[SPU_N_REGISTERS];
} Holdings;

typedef struct SpuProvenance {
    const SpuSubject *version;
    guint family;
    GHashTable *at_block;            /* Holdings */
    SpuRegisters written;            /* anywhere in the family */
    Origins stored[N_VARIABLES + 1]; /* the last is what has been stored through a pointer that moves */
    guint64 pointers;
    bool has_grown;
} SpuProvenance;

static Origins only(guint bit)
{
    return (Origins){G_GUINT64_CONSTANT(1) << bit, G_GUINT64_CONSTANT(1) << bit};
}

static Origins either(Origins a, Origins b)
{
    return (Origins){a.all | b.all, a.leading | b.leading};
}

static void widen(SpuProvenance *self, Origins *origins, Origins more)
{
    more = either(*origins, more);
    self->has_grown |= more.all != origins->all || more.leading != origins->leading;
    *origins = more;
}

guint64 spu_provenance_of_symbol(const SpuProgram *program, const SpuSymbol *symbol)
{
    const char *name = symbol->section >= 0 ? program->sections[symbol->section].name : symbol->name;
    return only(FIRST_SYMBOL + g_str_hash(name) % (64 - FIRST_SYMBOL)).all;
}

static Origins of_sum(const SpuProvenance *self, const Holdings *holdings, guint32 address, const SpuLinear *form)
{
    const SpuRelocation *relocation = spu_subject_relocation(self->version, address);
    const SpuProgram *program = self->version->program;
    Origins sum = {0, 0};
    if (relocation)
        sum.all = sum.leading = spu_provenance_of_symbol(program, &program->symbols[relocation->symbol]);
    for (guint i = 0; i < form->n_terms; i++) {
        Origins term = holdings->of[form->terms[i].reg];
        sum.all |= term.all;
        sum.leading = sum.leading || form->terms[i].factor != 1 ? sum.leading : term.leading;
    }
    return sum;
}

/* Only an address that is the same each time names a variable. */
static guint variable_at(const SpuProvenance *self, const SpuLinear *form)
{
    guint reg = form->n_terms ? form->terms[0].reg : SPU_NO_REGISTER;
    if (form->n_terms > 1 || (reg != SPU_REGISTER_STACK && spu_registers_has(self->written, reg)))
        return N_VARIABLES;
    return (form->constant / SPU_QUAD_BYTES + 5 * reg) % N_VARIABLES;
}

static Origins loaded_from(const SpuProvenance *self, guint variable)
{
    Origins loaded = self->stored[N_VARIABLES];
    for (guint i = 0; i < N_VARIABLES; i++)
        if (i == variable || variable == N_VARIABLES)
            loaded = either(loaded, either(only(FIRST_VARIABLE + i), self->stored[i]));
    return loaded;
}

static Origins of_result(const SpuProvenance *self, const Holdings *holdings, guint32 address, const SpuInsn *insn)
{
    SpuLinear form = {0};
    if (spu_linear_result(insn, &form))
        return of_sum(self, holdings, address, &form);
    if (!spu_is_computation(insn))
        return only(N_OWN_ARGUMENTS + 1);
    Origins result = of_sum(self, holdings, address, &(SpuLinear){0});
    /* The last operand of a shuffle, a rotation or a select only steers it. */
    guint n_reads = 0;
    while (n_reads < SPU_MAX_READS && insn->reads[n_reads] != SPU_NO_REGISTER)
        n_reads++;
    n_reads -= (insn->unit == SPU_UNIT_SH && n_reads > 1) || insn->op == SPU_OP_SELB ||
               spu_op_has_operand(insn->op, SPU_OPERAND_BASE);
    bool scales = insn->unit != SPU_UNIT_FX && insn->unit != SPU_UNIT_SH;
    for (guint i = 0; i < n_reads; i++) {
        result.all |= holdings->of[insn->reads[i]].all;
        if (!scales && (!result.leading || n_reads == 2) && (i == 0 || insn->reads[2] != SPU_NO_REGISTER))
            result.leading |= holdings->of[insn->reads[i]].leading;
    }
    return result;
}

static void follow(SpuProvenance *self, Holdings *holdings, guint32 first, guint32 end)
{
    for (guint32 at = first; at < end; at += 4) {
        const SpuInsn *insn = spu_program_insn(self->version->program, at);
        if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE)) {
            SpuLinear form = spu_linear_address(insn, at);
            self->pointers |= of_sum(self, holdings, at, &form).leading;
            if (insn->flags & SPU_IS_STORE)
                widen(self, &self->stored[variable_at(self, &form)], holdings->of[insn->rt]);
            else
                holdings->of[insn->rt] = loaded_from(self, variable_at(self, &form));
        } else if (spu_is_call(self->version->program, at)) {
            for (guint reg = 2; reg < SPU_REGISTER_FIRST_SAVED; reg++)
                holdings->of[reg] = either(holdings->of[reg], (Origins){G_MAXUINT64, only(N_OWN_ARGUMENTS + 2).all});
        } else if (insn->write != SPU_NO_REGISTER) {
            holdings->of[insn->write] = of_result(self, holdings, at, insn);
        }
    }
}

static Holdings *holdings_of(const SpuProvenance *self, guint block)
{
    return g_hash_table_lookup(self->at_block, GUINT_TO_POINTER(block));
}

static void begin(SpuProvenance *self, GArray *blocks)
{
    const SpuSubject *version = self->version;
    for (guint rank = 0; rank < version->flow->n_blocks; rank++) {
        guint index = version->ranked[rank];
        const SpuBlock *block = &version->flow->blocks[index];
        if (version->blocks[index].family != self->family)
            continue;
        Holdings *holdings = g_new0(Holdings, 1);
        for (guint reg = 0; reg < SPU_N_REGISTERS && block->is_entry; reg++)
            holdings->of[reg] = only(MIN(reg, N_OWN_ARGUMENTS));
        for (guint32 at = block->first; at <= block->last; at += 4)
            spu_registers_add(&self->written, spu_program_insn(version->program, at)->write);
        g_hash_table_insert(self->at_block, GUINT_TO_POINTER(index), holdings);
        g_array_append_val(blocks, index);
    }
}

static SpuProvenance *provenance_new(const SpuSubject *version, guint family)
{
    SpuProvenance *self = g_new0(SpuProvenance, 1);
    *self = (SpuProvenance){.version = version, .family = family, .has_grown = true};
    self->at_block = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(guint));
    begin(self, blocks);
    while (self->has_grown) {
        self->has_grown = false;
        for (guint i = 0; i < blocks->len; i++) {
            const SpuBlock *block = &version->flow->blocks[g_array_index(blocks, guint, i)];
            Holdings holdings = *holdings_of(self, g_array_index(blocks, guint, i));
            follow(self, &holdings, block->first, block->last + 4);
            for (guint nth = 0; nth < block->n_successors; nth++) {
                Holdings *next = holdings_of(self, version->flow->successors[block->first_successor + nth]);
                for (guint reg = 0; next && reg < SPU_N_REGISTERS; reg++)
                    widen(self, &next->of[reg], holdings.of[reg]);
            }
        }
    }
    return self;
}

void spu_provenance_free(SpuProvenance *self)
{
    g_hash_table_unref(self->at_block);
    g_free(self);
}

void spu_provenance_at(SpuProver *prover, guint32 address, guint64 origins[SPU_N_REGISTERS])
{
    const SpuSubject *version = &prover->versions[SPU_OLD];
    guint block = spu_subject_block(version, address);
    if (prover->provenance && prover->provenance->family != version->blocks[block].family)
        g_clear_pointer(&prover->provenance, spu_provenance_free);
    if (!prover->provenance)
        prover->provenance = provenance_new(version, version->blocks[block].family);
    Holdings holdings = *holdings_of(prover->provenance, block);
    follow(prover->provenance, &holdings, version->flow->blocks[block].first, address);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        origins[reg] = holdings.of[reg].all;
}

static bool is_source(const SpuTerms *terms, SpuTerm term, gpointer data)
{
    return spu_term_is(terms, term, SPU_TERM_LOAD) || spu_term_width(terms, term) <= 5;
}

guint64 spu_provenance_of_term(SpuProver *prover, SpuTerm term)
{
    if (!prover->trusts_no_alias)
        return G_MAXUINT64;
    g_autoptr(GArray) reached = spu_terms_reach(prover->terms, &term, 1, is_source, NULL);
    guint64 origins = 0;
    for (guint i = 0; i < reached->len; i++) {
        SpuTerm part = spu_term_at(reached, i);
        if (spu_term_is(prover->terms, part, SPU_TERM_SYMBOL))
            origins |= spu_prover_unknown(prover, part)->origins;
        else if (spu_term_is(prover->terms, part, SPU_TERM_LOAD))
            origins |= loaded_from(prover->provenance, N_VARIABLES).all;
    }
    return origins;
}

guint64 spu_provenance_pointers(SpuProver *prover, SpuTerm term)
{
    return prover->trusts_no_alias ? spu_provenance_of_term(prover, term) & prover->provenance->pointers : 0;
}

bool spu_provenance_differs(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    guint64 of_a = spu_provenance_pointers(prover, a), of_b = spu_provenance_pointers(prover, b);
    return of_a && of_b && !(of_a & of_b);
}
