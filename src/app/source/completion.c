/* GtkSourceView's provider of words would do, but it has none to offer until five seconds after the start. */
#include "app/source/completion.h"

#include "advice/explain.h"
#include "app/support/wording.h"
#include "isa/channel.h"
#include "isa/isa.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define SHORTEST_UNASKED 2 /* letters typed before proposals come by themselves */

#define SPU_TYPE_WORD_PROPOSAL (spu_word_proposal_get_type())
G_DECLARE_FINAL_TYPE(SpuWordProposal, spu_word_proposal, SPU, WORD_PROPOSAL, GObject)

struct _SpuWordProposal {
    GObject parent_instance;
    const char *word;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(SpuWordProposal, spu_word_proposal, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void spu_word_proposal_class_init(SpuWordProposalClass *class)
{
}

static void spu_word_proposal_init(SpuWordProposal *self)
{
}

static void propose(GPtrArray *proposals, const char *word, const char *typed)
{
    if (!word || g_ascii_strncasecmp(word, typed, strlen(typed)) != 0)
        return;
    SpuWordProposal *proposal = g_object_new(SPU_TYPE_WORD_PROPOSAL, NULL);
    proposal->word = word;
    g_ptr_array_add(proposals, proposal);
}

static int compare_proposals(gconstpointer a, gconstpointer b)
{
    return g_ascii_strcasecmp((*(SpuWordProposal *const *)a)->word, (*(SpuWordProposal *const *)b)->word);
}

static bool is_wanted(GtkSourceCompletionContext *context, const char *typed)
{
    if (gtk_source_completion_context_get_activation(context) == GTK_SOURCE_COMPLETION_ACTIVATION_USER_REQUESTED)
        return true;
    GtkTextIter begin;
    GtkTextIter end;
    gtk_source_completion_context_get_bounds(context, &begin, &end);
    return strlen(typed) >= SHORTEST_UNASKED &&
           !gtk_source_buffer_iter_has_context_class(gtk_source_completion_context_get_buffer(context), &begin,
                                                     "comment");
}

static void refilter(GtkSourceCompletionProvider *self, GtkSourceCompletionContext *context, GListModel *model)
{
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(g_object_unref);
    g_autofree char *typed = gtk_source_completion_context_get_word(context);
    if (is_wanted(context, typed)) {
        for (guint op = 0; op < SPU_N_OPS; op++)
            propose(proposals, spu_ops[op].mnemonic, typed);
        for (guint channel = 0; channel < SPU_N_CHANNELS; channel++)
            propose(proposals, spu_channel_name(channel), typed);
    }
    g_ptr_array_sort(proposals, compare_proposals);
    g_list_store_splice(G_LIST_STORE(model), 0, g_list_model_get_n_items(model), proposals->pdata, proposals->len);
}

static GListModel *populate(GtkSourceCompletionProvider *self, GtkSourceCompletionContext *context, GError **error)
{
    GListModel *proposals = G_LIST_MODEL(g_list_store_new(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL));
    refilter(self, context, proposals);
    return proposals;
}

static char *describe(const SpuCpu *cpu, SpuOp op, GtkSourceCompletionColumn column)
{
    guint unit = spu_ops[op].unit;
    if (column == GTK_SOURCE_COMPLETION_COLUMN_COMMENT)
        return spu_phrase_take_text(spu_explain_op(cpu, op));
    if (column != GTK_SOURCE_COMPLETION_COLUMN_AFTER)
        return NULL;
    g_autofree char *operands = spu_explain_operands(op);
    return spu_unit_pipe(unit) == SPU_PIPE_EVEN
               ? spu_text_new(N_("%s · even, latency %u"), operands, cpu->latency[unit])
               : spu_text_new(N_("%s · odd, latency %u"), operands, cpu->latency[unit]);
}

static void display(GtkSourceCompletionProvider *self, GtkSourceCompletionContext *context,
                    GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
    GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column(cell);
    const char *word = SPU_WORD_PROPOSAL(proposal)->word;
    SpuOp op = spu_op_find(word, strlen(word));
    const SpuCpu *cpu = spu_document_get_cpu(g_object_get_data(G_OBJECT(self), "document"));
    g_autofree char *detail = op == SPU_OP_INVALID ? NULL : describe(cpu, op, column);
    gtk_source_completion_cell_set_text(cell, column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT ? word : detail);
}

static void activate(GtkSourceCompletionProvider *self, GtkSourceCompletionContext *context,
                     GtkSourceCompletionProposal *proposal)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
    GtkTextIter begin;
    GtkTextIter end;
    if (!gtk_source_completion_context_get_bounds(context, &begin, &end))
        return;
    gtk_text_buffer_begin_user_action(buffer);
    gtk_text_buffer_delete(buffer, &begin, &end);
    gtk_text_buffer_insert(buffer, &begin, SPU_WORD_PROPOSAL(proposal)->word, -1);
    gtk_text_buffer_end_user_action(buffer);
}

static char *get_title(GtkSourceCompletionProvider *self)
{
    return g_strdup(_("Mnemonics and channels"));
}

static void provider_init(GtkSourceCompletionProviderInterface *provider)
{
    provider->get_title = get_title;
    provider->populate = populate;
    provider->refilter = refilter;
    provider->display = display;
    provider->activate = activate;
}

#define SPU_TYPE_PROPOSER (spu_proposer_get_type())
G_DECLARE_FINAL_TYPE(SpuProposer, spu_proposer, SPU, PROPOSER, GObject)

struct _SpuProposer {
    GObject parent_instance;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(SpuProposer, spu_proposer, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROVIDER, provider_init))

static void spu_proposer_class_init(SpuProposerClass *class)
{
}

static void spu_proposer_init(SpuProposer *self)
{
}

void spu_add_completion(GtkSourceView *view, SpuDocument *document)
{
    g_autoptr(SpuProposer) proposer = g_object_new(SPU_TYPE_PROPOSER, NULL);
    g_object_set_data_full(G_OBJECT(proposer), "document", g_object_ref(document), g_object_unref);
    GtkSourceCompletion *completion = gtk_source_view_get_completion(view);
    g_object_set(completion, "show-icons", FALSE, NULL);
    gtk_source_completion_add_provider(completion, GTK_SOURCE_COMPLETION_PROVIDER(proposer));
}
