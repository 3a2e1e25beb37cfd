#pragma once
#include "rewrite/change.h"

/* Proves a Change that was made without its proof. */
static inline bool spu_prove(const SpuChange *change, G_GNUC_UNUSED const SpuSelection *selection,
                             G_GNUC_UNUSED bool no_alias, const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuProposal) proposal = spu_proposal_new(change->before, spu_edit_copy(change->edit), messages);
    g_autoptr(SpuChange) proved = proposal ? spu_change_prove(proposal, NULL, 0, job, messages) : NULL;
    return proved != NULL;
}
