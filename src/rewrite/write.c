/* The one way from a Rewrite to text. */
#include "rewrite/expand.h"
#include "rewrite/spacing.h"
#include "rewrite/text.h"

static SpuProposal *assemble(SpuRevision *before, SpuEdit *edit, SpuMessages *messages)
{
    g_autoptr(SpuMessages) said = spu_messages_new();
    SpuProposal *proposal = spu_proposal_new(before, edit, said);
    if (!proposal)
        spu_refuse_writing(before->program, SPU_NO_ADDRESS,
                           spu_phrase_append(spu_phrase_new(N_("the text would no longer assemble:")),
                                             spu_phrase_copy(spu_messages_first_error(said)->text)),
                           messages);
    return proposal;
}

static SpuArrangement *arrange(const SpuRewrite *self, SpuRevision *revision, SpuMessages *messages)
{
    if (self->site)
        return spu_site_arrange(self, messages);
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new_on(self, revision, messages);
    g_autoptr(GArray) spacings =
        arrangement ? spu_spacings_find(self->revision, arrangement->first, arrangement->end) : NULL;
    return arrangement && spu_arrangement_keeps_spacings(arrangement, spacings, messages)
               ? g_steal_pointer(&arrangement)
               : NULL;
}

/* One edit of the text that @earlier starts from. Takes @edit. */
static SpuEdit *add_to(const SpuProposal *earlier, SpuEdit *edit)
{
    if (!earlier)
        return edit;
    g_autoptr(SpuEdit) owned = edit;
    g_autoptr(GBytes) result = spu_edit_apply(edit, earlier->after->source);
    return spu_edit_compose(earlier->edit, edit, result);
}

SpuProposal *spu_rewrite_write(const SpuRewrite *self, SpuMessages *messages)
{
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    g_autoptr(SpuProposal) written_out = NULL;
    g_autoptr(SpuArrangement) arrangement = arrange(self, self->revision, messages);
    SpuEdit *edit = arrangement ? spu_arrangement_write(arrangement, calls, messages) : NULL;
    if (arrangement && g_hash_table_size(calls) > 0) {
        guint32 first = arrangement->first;
        g_clear_pointer(&arrangement, spu_arrangement_free);
        written_out = spu_write_out_calls(self->revision, calls, true);
        g_hash_table_remove_all(calls);
        arrangement = written_out ? arrange(self, written_out->after, messages) : NULL;
        edit = arrangement ? spu_arrangement_write(arrangement, calls, messages) : NULL;
        if (!written_out || g_hash_table_size(calls) > 0)
            spu_refuse_writing(
                self->revision->program, first,
                spu_phrase_new(N_("the calls here cannot be written out; edit their definitions instead")), messages);
    }
    if (!edit)
        return NULL;
    if (!(self->flags & SPU_WRITING_ANY_SETTING) || self->flags & SPU_WRITING_NAMES_APART)
        spu_guard_settings(self, arrangement->revision, edit);
    g_autoptr(SpuProposal) proposal = assemble(self->revision, add_to(written_out, edit), messages);
    if (!proposal || !spu_arrangement_verify(arrangement, proposal, messages))
        return NULL;
    g_ptr_array_extend(proposal->notes, arrangement->notes, (GCopyFunc)(void (*)(void))spu_phrase_copy, NULL);
    return g_steal_pointer(&proposal);
}
