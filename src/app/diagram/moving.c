#include "app/diagram/moving.h"

#include "app/support/dialogs.h"
#include "app/support/wording.h"
#include "transform/move/commands.h"

typedef struct {
    SpuMovePlace place;
    SpuMoveFlags flags;
} Move;

/* A move that waits for the user's answer. */
typedef struct {
    SpuPage *page;
    SpuRevision *revision;
    Move move;
} AskedMove;

SpuMoveFlags spu_move_flags(SpuDocument *document, bool literal)
{
    return SPU_MOVE_WITH_COMMENTS | SPU_MOVE_REWRITE | (literal ? 0 : SPU_MOVE_KEEP_PAIRS);
}

SpuDrag *spu_pick_up(SpuPage *page, bool literal)
{
    SpuDocument *document = spu_page_get_document(page);
    SpuPick pick = spu_page_get_pick(page);
    return spu_drag_new(spu_document_get_revision(document), spu_document_get_selection(document), pick.first,
                        pick.last, spu_move_flags(document, literal), NULL);
}

void spu_refuse_drop(SpuPage *page, const SpuDrag *drag, const SpuMessages *messages)
{
    if (spu_drag_is_in_definition(drag) && !spu_messages_find(messages, "may-alias"))
        spu_page_notify(page, &(SpuNotice){SPU_TONE_BAD, spu_messages_first_error(messages)->text, _("Expand the Call"),
                                           "win.expand-call"});
    else
        spu_page_refuse(page, messages);
}

static SpuChange *drop(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    const Move *move = order->data;
    g_autoptr(SpuDrag) drag =
        spu_drag_new(order->revision, &order->selection, order->pick.first, order->pick.last, move->flags, NULL);
    return spu_drag_drop(drag, move->place, job, messages);
}

/* As one change, so that one Undo takes back both. Expanding moves no word, so the addresses still hold. */
static SpuChange *expand_and_drop(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuChange) expansion = spu_expand_call(order->revision, order->pick.first, messages);
    if (!expansion)
        return NULL;
    SpuEditOrder expanded = *order;
    expanded.revision = expansion->after;
    expanded.selection = spu_selection_follow(&order->selection, order->revision, expansion->edit, expansion->after);
    SpuChange *dropped = drop(&expanded, job, messages);
    return dropped ? spu_change_chain(g_steal_pointer(&expansion), dropped) : NULL;
}

static void make_move(SpuPage *page, SpuChangeMaker make, Move move)
{
    spu_page_edit(page, make, g_memdup2(&move, sizeof move), g_free);
}

static void answered_cb(AdwMessageDialog *dialog, const char *response, AskedMove *asked)
{
    if (g_str_equal(response, "cancel"))
        return;
    if (spu_document_get_revision(spu_page_get_document(asked->page)) != asked->revision)
        spu_page_toast(asked->page, _("The source has changed in the meantime. Try again."));
    else
        make_move(asked->page, g_str_equal(response, "expand") ? expand_and_drop : drop, asked->move);
}

static void move_free(gpointer data, GClosure *closure)
{
    AskedMove *asked = data;
    g_object_unref(asked->page);
    spu_revision_unref(asked->revision);
    g_free(asked);
}

static void ask_about_macro(GtkWidget *owner, SpuPage *page, Move move, double gain)
{
    AskedMove *asked = g_new(AskedMove, 1);
    *asked =
        (AskedMove){g_object_ref(page), spu_revision_ref(spu_document_get_revision(spu_page_get_document(page))), move};
    SpuPhrase *text = spu_phrase_new(N_("You can expand this one call in place and move there, or reorder the "
                                        "definition, which is safe in every expansion. Reordering, in all:"));
    g_autofree char *body = spu_phrase_take_text(spu_phrase_append(text, spu_phrase_of_gain(gain)));
    AdwMessageDialog *dialog = spu_question_new(owner, _("Reorder the Macro?"), body, NULL);
    adw_message_dialog_add_responses(dialog, "expand", _("_Expand This Call"), "reorder", _("_Reorder the Definition"),
                                     NULL);
    adw_message_dialog_set_response_appearance(dialog, "reorder", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "reorder");
    g_signal_connect_data(dialog, "response", G_CALLBACK(answered_cb), asked, move_free, G_CONNECT_DEFAULT);
    gtk_window_present(GTK_WINDOW(dialog));
}

void spu_move_pick(GtkWidget *owner, SpuPage *page, SpuMovePlace place, bool literal)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuDrag) drag = spu_pick_up(page, literal);
    const Move move = {place, spu_move_flags(spu_page_get_document(page), literal)};
    if (!spu_drag_check(drag, place, messages))
        spu_refuse_drop(page, drag, messages);
    else if (spu_drag_is_in_definition(drag))
        ask_about_macro(owner, page, move, spu_drag_gain(drag, place));
    else
        make_move(page, drop, move);
}

void spu_call_extent(const SpuProgram *program, guint32 address, guint32 *first, guint32 *last)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    const SpuStatement *call = statement ? spu_program_outermost(program, statement) : NULL;
    bool is_inside = call != statement && address >= call->offset && address < call->offset + call->size;
    *first = is_inside ? call->offset : address;
    *last = is_inside ? call->offset + call->size - 4 : address;
}

/* A drop lays the no-ops out again, so passing one of them would change nothing. */
static guint32 find_neighbour(const SpuProgram *program, guint32 from, int step, bool literal)
{
    guint32 address = from + step;
    while (!literal && spu_program_is_code(program, address) && spu_insn_is_nop(spu_program_insn(program, address)))
        address += step;
    return spu_program_is_code(program, address) ? address : SPU_NO_ADDRESS;
}

void spu_nudge_pick(GtkWidget *owner, SpuPage *page, bool up, bool literal)
{
    const SpuRevision *revision = spu_document_get_revision(spu_page_get_document(page));
    SpuPick pick = spu_page_get_pick(page);
    guint32 end = up ? pick.first : pick.last;
    guint32 neighbour = find_neighbour(revision->program, end, up ? -4 : 4, literal);
    const SpuLoop *loop = spu_flow_loop_at(revision->analysis->flow, pick.first);
    if (up && loop && (neighbour == SPU_NO_ADDRESS || neighbour < loop->first)) {
        spu_move_pick(owner, page, (SpuMovePlace){SPU_PLACE_PREVIOUS_ITERATION, loop->last}, literal);
        return;
    }
    if (neighbour == SPU_NO_ADDRESS) {
        g_autoptr(SpuPhrase) text = spu_phrase_new(N_("The code ends here."));
        spu_page_notify(page, &(SpuNotice){SPU_TONE_BAD, text, NULL, NULL});
        return;
    }
    guint32 first, last;
    spu_call_extent(revision->program, neighbour, &first, &last);
    if (end >= first && end <= last)
        first = last = neighbour;
    spu_move_pick(owner, page, up ? (SpuMovePlace){SPU_PLACE_BEFORE, first} : (SpuMovePlace){SPU_PLACE_AFTER, last},
                  literal);
}
