/* Finds the loops that watch memory: a way out of them tests what is loaded from a place that does not change. */
#include "analysis/analysis-private.h"
#include "analysis/pinned.h"
#include "analysis/transfers.h"
#include "isa/registers.h"
#include "semantics/facts.h"

typedef enum {
    STEADY,  /* the same in every pass */
    WATCHED, /* the same until something else writes to memory */
    TESTED,  /* a comparison of that, perhaps joined with others such as a time limit */
    VARYING,
} Nature;

typedef struct {
    const SpuProgram *program;
    const SpuFlow *flow;
    const SpuLoop *loop;
    GHashTable *stored; /* the places that the loop itself stores to, as it names them */
    guint8 natures[SPU_N_REGISTERS + 1];
} Watch;

static gpointer place_of(const Watch *self, guint32 address)
{
    SpuLinear form = spu_linear_address(spu_program_insn(self->program, address), address);
    guint key = form.constant % SPU_LOCAL_STORE_SIZE / SPU_QUAD_BYTES;
    for (guint i = 0; i < form.n_terms; i++)
        key = key * (SPU_N_REGISTERS + 1) + form.terms[i].reg + 1;
    return GUINT_TO_POINTER(key * 3 + form.n_terms);
}

static Nature nature_of(const Watch *self, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    Nature most = STEADY;
    bool has_test = false;
    for (guint i = 0; i < SPU_MAX_READS; i++) {
        most = MAX(most, self->natures[insn->reads[i]]);
        has_test |= self->natures[insn->reads[i]] == TESTED;
    }
    if (insn->flags & SPU_IS_LOAD)
        return most == VARYING || g_hash_table_contains(self->stored, place_of(self, address)) ? VARYING : WATCHED;
    if (!spu_is_computation(insn))
        return VARYING;
    if (spu_is_comparison(insn))
        return most == WATCHED ? TESTED : most;
    return has_test && spu_is_bitwise(insn) && insn->op != SPU_OP_SELB ? TESTED : most;
}

static bool may_leave(const Watch *self, const SpuBlock *block)
{
    for (guint nth = 0; nth < block->n_successors; nth++)
        if (!spu_flow_loop_has_block(self->flow, self->loop, spu_flow_successor(self->flow, block, nth)))
            return true;
    return block->escapes || block->returns;
}

static void note_effects(Watch *self, const SpuBlock *block)
{
    for (guint32 at = block->first; at <= block->last; at += 4) {
        const SpuInsn *insn = spu_program_insn(self->program, at);
        if (insn->write != SPU_NO_REGISTER)
            self->natures[insn->write] = VARYING;
        if (insn->flags & SPU_IS_STORE)
            g_hash_table_add(self->stored, place_of(self, at));
    }
}

static bool ends_wait(Watch *self, const SpuBlock *block)
{
    SpuBranchTest test;
    for (guint32 at = block->first; at <= block->last; at += 4)
        if (spu_program_insn(self->program, at)->write != SPU_NO_REGISTER)
            self->natures[spu_program_insn(self->program, at)->write] = nature_of(self, at);
    if (spu_is_call(self->program, block->last))
        memset(self->natures + SPU_REGISTER_FIRST_ARGUMENT, VARYING,
               SPU_REGISTER_FIRST_SAVED - SPU_REGISTER_FIRST_ARGUMENT);
    return spu_branch_test(spu_program_insn(self->program, block->last), &test) && may_leave(self, block) &&
           (self->natures[test.reg] == WATCHED || self->natures[test.reg] == TESTED);
}

/* The second pass sees a test that stands above its load. */
static bool waits(const SpuAnalysis *analysis, const SpuLoop *loop)
{
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    Watch self = {analysis->program, analysis->flow, loop, stored, {STEADY}};
    for (guint pass = 0; pass < 3; pass++) {
        for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(self.flow, loop, block));) {
            if (pass == 0)
                note_effects(&self, block);
            else if (ends_wait(&self, block) && &self.flow->loops[block->loop] == loop)
                return true;
        }
    }
    return false;
}

static bool *find_waiting(const SpuAnalysis *analysis)
{
    const SpuFlow *flow = analysis->flow;
    bool *is_waiting = g_new0(bool, analysis->program->n_words + 1);
    g_autofree bool *loop_waits = g_new0(bool, flow->n_loops + 1);
    for (guint i = 0; i < flow->n_loops; i++)
        loop_waits[i] = waits(analysis, &flow->loops[i]);
    for (const SpuBlock *block = flow->blocks; block < flow->blocks + flow->n_blocks; block++)
        for (guint32 at = block->first; block->loop != SPU_NONE && at <= block->last; at += 4)
            is_waiting[at / 4] = loop_waits[block->loop];
    spu_mark_arrival_tests(analysis, is_waiting);
    return is_waiting;
}

bool spu_is_waiting_load(const SpuAnalysis *analysis, guint32 address)
{
    if (!(spu_program_insn(analysis->program, address)->flags & SPU_IS_LOAD))
        return false;
    if (g_once_init_enter(&analysis->cache->waiting))
        g_once_init_leave(&analysis->cache->waiting, find_waiting(analysis));
    return analysis->cache->waiting[address / 4];
}
