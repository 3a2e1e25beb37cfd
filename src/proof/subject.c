#include "proof/subject.h"

#include "analysis/pinned.h"
#include "semantics/facts.h"

guint32 spu_subject_after(const SpuSubject *self, guint32 address)
{
    const SpuSection *section = spu_program_section_at(self->program, address);
    return section && address + 4 < section->address + section->size ? address + 4 : SPU_NO_ADDRESS;
}

guint32 spu_subject_skip_idle(const SpuSubject *self, guint32 address)
{
    while (spu_program_is_code(self->program, address) && spu_is_idle(spu_program_insn(self->program, address)) &&
           !spu_is_pinned(self->analysis, address))
        address = spu_subject_after(self, address);
    return address;
}

const SpuRelocation *spu_subject_relocation(const SpuSubject *self, guint32 address)
{
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(self->program, address, &count);
    for (guint i = 0; i < count; i++)
        if (!spu_relocation_names_hinted_branch(relocations[i].type))
            return &relocations[i];
    return NULL;
}

bool spu_subject_takes_address(const SpuSubject *self, const SpuRelocation *relocation)
{
    return !spu_program_is_code(self->program, relocation->offset) ||
           !(spu_program_insn(self->program, relocation->offset)->flags & (SPU_IS_BRANCH | SPU_IS_HINT));
}

guint32 spu_subject_target(const SpuSubject *self, guint32 address)
{
    const SpuRelocation *relocation = spu_subject_relocation(self, address);
    if (relocation && self->program->symbols[relocation->symbol].flags & SPU_SYMBOL_WEAK &&
        !self->program->fixed_addresses)
        return SPU_NO_ADDRESS;
    guint32 target = spu_program_target(self->program, address);
    return spu_program_section_at(self->program, target) ? target : SPU_NO_ADDRESS;
}

guint spu_subject_successors(const SpuSubject *self, guint block, guint successors[2])
{
    guint32 last = self->flow->blocks[block].last;
    bool branches = spu_program_insn(self->program, last)->flags & SPU_IS_BRANCH && !spu_is_call(self->program, last);
    const guint32 places[] = {spu_falls_through(self->program, last) ? spu_subject_after(self, last) : SPU_NO_ADDRESS,
                              branches ? spu_subject_target(self, last) : SPU_NO_ADDRESS};
    guint count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        if (spu_program_is_code(self->program, places[i]))
            successors[count++] = spu_subject_block(self, places[i]);
    return count;
}

bool spu_is_return(const SpuInsn *insn)
{
    return (insn->flags & (SPU_IS_INDIRECT | SPU_IS_CALL)) == SPU_IS_INDIRECT && insn->reads[0] == SPU_REGISTER_LINK;
}

bool spu_subject_is_tail_call(const SpuSubject *self, guint32 address)
{
    const SpuRelocation *relocation = spu_subject_relocation(self, address);
    guint32 flags = spu_program_insn(self->program, address)->flags;
    return (flags & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_CALL | SPU_IS_INDIRECT)) == SPU_IS_BRANCH &&
           relocation && !relocation->addend && spu_subject_target(self, address) == SPU_NO_ADDRESS &&
           self->program->symbols[relocation->symbol].name[0] != '.';
}

static guint depth_of(const SpuSubject *self, guint block)
{
    gint32 loop = self->flow->blocks[block].loop;
    return loop == SPU_NONE ? 0 : self->flow->loops[loop].depth;
}

/* The ways out of a loop are searched first, which ranks them after all of it. */
static void rank_from(SpuSubject *self, guint start, bool *is_seen, guint *next_rank)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint));
    for (g_array_append_val(path, start); path->len;) {
        guint block = g_array_index(path, guint, path->len - 1), next[2];
        guint count = spu_subject_successors(self, block, next), chosen = G_MAXUINT;
        is_seen[block] = true;
        for (guint i = 0; i < count; i++) {
            if (!is_seen[next[i]] && (chosen == G_MAXUINT || depth_of(self, next[i]) <= depth_of(self, chosen)))
                chosen = next[i];
        }
        if (chosen != G_MAXUINT) {
            g_array_append_val(path, chosen);
            continue;
        }
        self->ranked[self->blocks[block].rank = --*next_rank] = block;
        g_array_set_size(path, path->len - 1);
    }
}

static void rank_blocks(SpuSubject *self)
{
    guint next_rank = self->flow->n_blocks;
    g_autofree bool *is_seen = g_new0(bool, next_rank + 1);
    for (guint pass = 0; pass < 2; pass++)
        for (guint block = 0; block < self->flow->n_blocks; block++)
            if (!is_seen[block] && (pass || self->flow->blocks[block].is_entry))
                rank_from(self, block, is_seen, &next_rank);
}

static guint family_of(SpuSubject *self, guint block)
{
    while (self->blocks[block].family != block)
        block = self->blocks[block].family = self->blocks[self->blocks[block].family].family;
    return block;
}

static void join_families(SpuSubject *self, guint a, guint b)
{
    a = family_of(self, a);
    b = family_of(self, b);
    self->blocks[MAX(a, b)].family = MIN(a, b);
}

/* No-ops that align the next function fall into it, but nothing leads to them. */
static bool is_padding(const SpuSubject *self, const SpuBlock *block)
{
    return !block->n_predecessors && spu_subject_skip_idle(self, block->first) > block->last;
}

static void find_families(SpuSubject *self)
{
    const SpuFlow *flow = self->flow;
    for (guint block = 0; block < flow->n_blocks; block++)
        self->blocks[block].family = block;
    for (guint block = 0, next[2]; block < flow->n_blocks; block++) {
        if (is_padding(self, &flow->blocks[block]))
            continue;
        /* What follows a call that does not return is another function. */
        for (guint i = flow->blocks[block].n_successors ? spu_subject_successors(self, block, next) : 0; i > 0; i--)
            join_families(self, block, next[i - 1]);
        const SpuBlock *first = spu_flow_block_at(flow, flow->functions[flow->blocks[block].function].first);
        join_families(self, block, (guint)(first - flow->blocks));
    }
    for (guint block = 0; block < flow->n_blocks; block++)
        self->blocks[block].family = family_of(self, block);
}

static void find_loop_writes(SpuSubject *self)
{
    const SpuFlow *flow = self->flow;
    for (guint index = 0; index < flow->n_blocks; index++) {
        const SpuBlock *block = &flow->blocks[index];
        SpuRegisters writes = {{0, 0}};
        for (guint32 at = block->first; at <= block->last; at += 4)
            spu_registers_add(&writes, spu_program_insn(self->program, at)->write);
        if (spu_is_call(self->program, block->last))
            writes = spu_registers_union(writes, spu_registers_range(2, SPU_REGISTER_FIRST_SAVED - 1));
        for (gint32 loop = block->loop; loop != SPU_NONE; loop = flow->loops[loop].parent)
            self->loop_writes[loop] = spu_registers_union(self->loop_writes[loop], writes);
    }
}

static void find_taken_blocks(SpuSubject *self)
{
    const SpuProgram *program = self->program;
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        const SpuSymbol *symbol = &program->symbols[relocation->symbol];
        const SpuBlock *block = spu_flow_block_at(self->flow, symbol->value + (guint32)relocation->addend);
        if (symbol->section < 0 || !block || !spu_subject_takes_address(self, relocation) ||
            block->first == self->flow->functions[block->function].first)
            continue;
        GArray **taken = &self->taken[block->function];
        guint index = (guint)(block - self->flow->blocks);
        *taken = *taken ? *taken : g_array_new(FALSE, FALSE, sizeof(guint));
        g_array_append_val(*taken, index);
    }
}

void spu_subject_init(SpuSubject *self, const SpuAnalysis *analysis, const SpuPromises *promises)
{
    const SpuFlow *flow = analysis->flow;
    *self = (SpuSubject){
        .analysis = analysis,
        .program = analysis->program,
        .flow = flow,
        .promises = g_new0(SpuPromises, flow->n_functions + 1),
        .blocks = g_new0(SpuBlockFacts, flow->n_blocks + 1),
        .ranked = g_new0(guint, flow->n_blocks + 1),
        .stacks = g_new0(SpuStackUse, flow->n_blocks + 1),
        .loop_writes = g_new0(SpuRegisters, flow->n_loops + 1),
        .taken = g_new0(GArray *, flow->n_functions + 1),
    };
    for (guint i = 0; i < flow->n_functions; i++)
        self->promises[i] = spu_promises_at(analysis, flow->functions[i].first, promises);
    rank_blocks(self);
    find_families(self);
    find_loop_writes(self);
    spu_subject_survey_stack(self);
    find_taken_blocks(self);
    spu_subject_find_needs(self);
}

void spu_subject_clear(SpuSubject *self)
{
    for (guint i = 0; i < self->flow->n_functions; i++)
        g_clear_pointer(&self->taken[i], g_array_unref);
    g_free(self->taken);
    g_free(self->promises);
    g_free(self->blocks);
    g_free(self->ranked);
    g_free(self->stacks);
    g_free(self->loop_writes);
}
