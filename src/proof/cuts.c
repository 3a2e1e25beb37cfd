/* Where ways meet in each program, and a guess at which of those places correspond. */
#include "proof/prover.h"

guint64 spu_order_of(const SpuSubject *version, guint32 address)
{
    if (!spu_program_is_code(version->program, address))
        return G_MAXUINT64;
    return (guint64)version->blocks[spu_subject_block(version, address)].rank << 32 | address;
}

static SpuCut *cut_for(SpuProver *prover, guint version, guint32 address)
{
    const SpuSubject *own = &prover->versions[version];
    address = spu_subject_skip_idle(own, address);
    if (!spu_program_is_code(own->program, address))
        return NULL;
    prover->cuts[version][address / 4].is_cut = true;
    return &prover->cuts[version][address / 4];
}

static void mark_head(SpuProver *prover, guint version, guint32 address, guint32 branch)
{
    const SpuSubject *own = &prover->versions[version];
    SpuCut *cut = cut_for(prover, version, address);
    if (!cut)
        return;
    if (!cut->is_head || spu_order_of(own, branch) > spu_order_of(own, cut->last))
        cut->last = branch;
    cut->is_head = true;
}

static void mark_version(SpuProver *prover, guint version)
{
    const SpuSubject *own = &prover->versions[version];
    prover->cuts[version] = g_new(SpuCut, own->program->n_words + 1);
    for (guint word = 0; word <= own->program->n_words; word++)
        prover->cuts[version][word] = (SpuCut){.before = SPU_NO_ADDRESS};
    for (guint index = 0, next[2]; index < own->flow->n_blocks; index++) {
        const SpuBlock *block = &own->flow->blocks[index];
        if (block->is_entry || block->n_predecessors > 1)
            cut_for(prover, version, block->first);
        for (guint i = spu_subject_successors(own, index, next); i > 0; i--)
            if (own->blocks[next[i - 1]].rank <= own->blocks[index].rank)
                mark_head(prover, version, own->flow->blocks[next[i - 1]].first, block->last);
    }
}

static void pair_by_names(SpuProver *prover)
{
    const SpuSubject *old = &prover->versions[SPU_OLD], *new = &prover->versions[SPU_NEW];
    for (guint i = 0; i < new->program->n_symbols; i++) {
        const SpuSymbol *symbol = &new->program->symbols[i];
        guint32 address = symbol->section >= 0 ? spu_subject_skip_idle(new, symbol->value) : SPU_NO_ADDRESS;
        const SpuSymbol *known =
            spu_cut_at(prover, SPU_NEW, address)->is_cut ? spu_places_counterpart(prover, symbol) : NULL;
        guint32 before = known ? spu_subject_skip_idle(old, known->value) : SPU_NO_ADDRESS;
        if (!spu_cut_at(prover, SPU_OLD, before)->is_cut)
            continue;
        SpuCut *cut = &prover->cuts[SPU_NEW][address / 4];
        if (cut->before == SPU_NO_ADDRESS || spu_cut_at(prover, SPU_OLD, before)->is_head == cut->is_head)
            cut->before = before;
    }
}

void spu_find_cuts(SpuProver *prover, const SpuClaim *claim)
{
    mark_version(prover, SPU_OLD);
    mark_version(prover, SPU_NEW);
    pair_by_names(prover);
    for (guint i = 0; i < claim->n_anchors; i++) {
        const SpuAnchor *anchor = &claim->anchors[i];
        SpuCut *cut = cut_for(prover, SPU_OLD, anchor->before) ? cut_for(prover, SPU_NEW, anchor->after) : NULL;
        if (!cut)
            continue;
        cut->before = spu_subject_skip_idle(&prover->versions[SPU_OLD], anchor->before);
        if (!cut->anchor || anchor->trips || spu_registers_count(anchor->split))
            cut->anchor = anchor;
    }
}
