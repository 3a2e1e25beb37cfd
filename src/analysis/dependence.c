#include "analysis/dependence.h"

#include "analysis/affine.h"
#include "analysis/origins.h"
#include "analysis/pinned.h"
#include "analysis/promises.h"
#include "isa/registers.h"

#define ACCESSES (SPU_IS_LOAD | SPU_IS_STORE)

struct SpuDependences {
    SpuAnalysis *analysis;
    const SpuProgram *program;
    guint32 first, last;
    bool is_given_no_alias, no_alias;
    SpuAffine *accesses; /* by (address - first) / 4 */
    SpuAffineRegisters at_end;
    SpuOriginTrace origins; /* traced only if there is a store, or the stack pointer moves */
};

void spu_dependences_aim(SpuDependences *self, const SpuAnalysis *analysis, guint32 first, guint32 last)
{
    if (self->accesses && self->first == first && self->last == last)
        return;
    bool needs_origins = false;
    self->no_alias = self->is_given_no_alias || spu_promises_at(analysis, first, NULL).no_alias;
    self->first = first;
    self->last = last;
    g_free(self->accesses);
    self->accesses = g_new0(SpuAffine, (last - first) / 4 + 1);
    spu_affine_begin(&self->at_end);
    for (guint32 at = first; at <= last; at += 4) {
        guint flags = spu_program_insn(self->program, at)->flags;
        if (flags & ACCESSES)
            self->accesses[(at - first) / 4] = spu_affine_access(&self->at_end, self->program, at);
        needs_origins |= flags & SPU_IS_STORE || spu_program_insn(self->program, at)->write == SPU_REGISTER_STACK;
        spu_affine_execute(&self->at_end, self->program, at);
    }
    if (needs_origins)
        spu_origins_trace(&self->origins, analysis, first, last);
}

SpuDependences *spu_dependences_new(const SpuAnalysis *analysis, guint32 first, guint32 last, bool no_alias)
{
    SpuDependences *self = g_new0(SpuDependences, 1);
    self->analysis = spu_analysis_ref((SpuAnalysis *)analysis);
    self->program = analysis->program;
    self->is_given_no_alias = no_alias;
    spu_dependences_aim(self, analysis, first, last);
    return self;
}

void spu_dependences_free(SpuDependences *self)
{
    if (!self)
        return;
    g_free(self->origins.of_access);
    g_free(self->accesses);
    spu_analysis_unref(self->analysis);
    g_free(self);
}

/* Whether the gap between two accesses is known, when the second is made @distance passes later. */
static bool find_gap(const SpuDependences *self, const SpuAffine *a, const SpuAffine *b, guint distance, guint32 *gap)
{
    if (!spu_affine_difference(a, b, gap))
        return false;
    for (guint i = 0; i < b->n_terms && distance; i++) {
        guint32 step;
        if (!spu_affine_step(&self->at_end, b->terms[i].unknown, &step))
            return false;
        *gap += distance * step * b->terms[i].factor;
    }
    return true;
}

static SpuConflictKind memory_order(const SpuDependences *self, guint32 earlier, guint32 later, guint distance)
{
    guint a = (earlier - self->first) / 4, b = (later - self->first) / 4;
    guint32 gap;
    if (spu_affine_are_apart(self->program, &self->accesses[a], &self->accesses[b]))
        return SPU_CONFLICT_NONE;
    if (find_gap(self, &self->accesses[a], &self->accesses[b], distance, &gap)) {
        gap %= SPU_LOCAL_STORE_SIZE;
        return gap >= SPU_QUAD_BYTES && gap <= SPU_LOCAL_STORE_SIZE - SPU_QUAD_BYTES ? SPU_CONFLICT_NONE
                                                                                     : SPU_CONFLICT_MEMORY;
    }
    if (!spu_origins_are_different(&self->origins, earlier, later))
        return SPU_CONFLICT_MEMORY;
    return self->no_alias ? SPU_CONFLICT_NONE : SPU_CONFLICT_ALIAS;
}

static bool is_seen_outside(const SpuInsn *insn)
{
    return insn->unit == SPU_UNIT_CH || insn->flags & (SPU_IS_STORE | SPU_IS_HALT | SPU_IS_FPSCR);
}

/* What @a demands of @b, whichever comes first. */
static SpuConflictKind demand(const SpuInsn *a, const SpuInsn *b)
{
    if (a->flags & (SPU_IS_BRANCH | SPU_IS_STOP))
        return SPU_CONFLICT_BRANCH;
    /* A sync may be there for code that has just been written, so nothing at all passes it. */
    if (a->flags & SPU_IS_SYNC && (a->op != SPU_OP_DSYNC || is_seen_outside(b) || b->flags & SPU_IS_LOAD))
        return SPU_CONFLICT_SYNC;
    if (a->flags & SPU_IS_HALT && is_seen_outside(b))
        return SPU_CONFLICT_HALT;
    /* Any channel can start a transfer, or tell that one has ended. */
    if (a->unit == SPU_UNIT_CH && (b->unit == SPU_UNIT_CH || b->flags & ACCESSES))
        return SPU_CONFLICT_CHANNEL;
    if (a->flags & SPU_IS_FPSCR && b->flags & (SPU_IS_FPSCR | SPU_IS_FLOAT))
        return SPU_CONFLICT_FPSCR;
    return SPU_CONFLICT_NONE;
}

static bool leaves_frame(const SpuDependences *self, guint32 mover, guint32 access)
{
    return spu_program_insn(self->program, mover)->write == SPU_REGISTER_STACK &&
           spu_program_insn(self->program, access)->flags & ACCESSES &&
           spu_origins_may_be_stack(&self->origins, access);
}

SpuConflictKind spu_dependences_order(const SpuDependences *self, guint32 earlier, guint32 later, guint distance)
{
    const SpuInsn *a = spu_program_insn(self->program, earlier), *b = spu_program_insn(self->program, later);
    if (spu_insn_is_nop(a) || spu_insn_is_nop(b))
        return SPU_CONFLICT_NONE;
    SpuConflictKind kind = MAX(demand(a, b), demand(b, a));
    if (kind != SPU_CONFLICT_NONE)
        return kind;
    if (leaves_frame(self, earlier, later) || leaves_frame(self, later, earlier))
        return SPU_CONFLICT_FRAME;
    if (!(a->flags & ACCESSES) || !(b->flags & ACCESSES))
        return SPU_CONFLICT_NONE;
    if (spu_is_waiting_load(self->analysis, earlier) || spu_is_waiting_load(self->analysis, later))
        return SPU_CONFLICT_WAIT;
    return (a->flags | b->flags) & SPU_IS_STORE ? memory_order(self, earlier, later, distance) : SPU_CONFLICT_NONE;
}

SpuConflict spu_register_conflict(const SpuInsn *earlier, const SpuInsn *later)
{
    if (spu_insn_reads(later, earlier->write))
        return (SpuConflict){SPU_CONFLICT_TRUE, earlier->write};
    if (spu_insn_reads(earlier, later->write))
        return (SpuConflict){SPU_CONFLICT_ANTI, later->write};
    if (earlier->write == later->write && later->write != SPU_NO_REGISTER)
        return (SpuConflict){SPU_CONFLICT_OUTPUT, later->write};
    return (SpuConflict){SPU_CONFLICT_NONE, SPU_NO_REGISTER};
}

SpuConflict spu_dependences_conflict(const SpuDependences *self, guint32 earlier, guint32 later)
{
    SpuConflict conflict =
        spu_register_conflict(spu_program_insn(self->program, earlier), spu_program_insn(self->program, later));
    if (conflict.kind == SPU_CONFLICT_NONE)
        conflict.kind = spu_dependences_order(self, earlier, later, 0);
    return conflict;
}
