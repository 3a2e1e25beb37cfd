/* The only maker of Changes. */
#include "rewrite/change.h"

static SpuChange *change_of(const SpuProposal *proposal)
{
    SpuChange *self = g_new(SpuChange, 1);
    *self = (SpuChange){spu_revision_ref(proposal->before), spu_revision_ref(proposal->after),
                        spu_edit_copy(proposal->edit), proposal->moved_first, proposal->moved_last};
    return self;
}

SpuChange *spu_change_prove(const SpuProposal *proposal, const SpuPromises *promises, double seconds, const SpuJob *job,
                            SpuMessages *messages)
{
    if (spu_proposal_changes_no_code(proposal))
        return change_of(proposal);
    SpuClaim claim = {.promises = promises ? *promises : (SpuPromises){0},
                      .anchors = (const SpuAnchor *)(void *)proposal->anchors->data,
                      .n_anchors = proposal->anchors->len,
                      .seconds = seconds};
    g_autoptr(SpuProof) proof =
        spu_proof_new(proposal->before->analysis, proposal->after->analysis, &claim, job, messages);
    if (!proof)
        return NULL;
    if (proof->verdict == SPU_VERDICT_EQUAL)
        return change_of(proposal);
    spu_messages_add(messages, SPU_SEVERITY_ERROR, "unproved",
                     &(SpuPosition){.file = proposal->before->program->files->pdata[0]},
                     spu_phrase_append(spu_phrase_new(N_("the change could not be proved to compute the same, so it "
                                                         "is not made:")),
                                       spu_phrase_copy(proof->reason)));
    return NULL;
}
