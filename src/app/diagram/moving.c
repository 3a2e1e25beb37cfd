#include "app/diagram/moving.h"

#include "app/support/dialogs.h"
#include "app/support/wording.h"
#include "transform/move/commands.h"

/* A move that waits for the user's answer. */
typedef struct {
    SpuPage *page;
    SpuRevision *revision;
    SpuSelection selection;
    SpuPick pick;
    SpuMovePlace place;
    SpuMoveFlags flags;
} Move;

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

static SpuChange *drop_in(const Move *move, SpuRevision *revision, const SpuSelection *selection, SpuMessages *messages)
{
    g_autoptr(SpuDrag) drag = spu_drag_new(revision, selection, move->pick.first, move->pick.last, move->flags, NULL);
    return spu_drag_drop(drag, move->place, NULL, messages);
}

/* As one change, so that one Undo takes back both. Expanding moves no word, so the addresses still hold. */
static SpuChange *expand_and_drop(const Move *move, SpuMessages *messages)
{
    g_autoptr(SpuChange) expansion = spu_expand_call(move->revision, move->pick.first, messages);
    if (!expansion)
        return NULL;
    SpuSelection selection = spu_selection_follow(&move->selection, move->revision, expansion->edit, expansion->after);
    SpuChange *drop = drop_in(move, expansion->after, &selection, messages);
    return drop ? spu_change_chain(g_steal_pointer(&expansion), drop) : NULL;
}

static void answered_cb(AdwMessageDialog *dialog, const char *response, Move *move)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (g_str_equal(response, "expand"))
        spu_page_finish_edit(move->page, expand_and_drop(move, messages), messages);
    else if (g_str_equal(response, "reorder"))
        spu_page_finish_edit(move->page, drop_in(move, move->revision, &move->selection, messages), messages);
}

static void move_free(gpointer data, GClosure *closure)
{
    Move *move = data;
    g_object_unref(move->page);
    spu_revision_unref(move->revision);
    g_free(move);
}

static void ask_about_macro(GtkWidget *owner, SpuPage *page, SpuMovePlace place, bool literal, double gain)
{
    SpuDocument *document = spu_page_get_document(page);
    Move *move = g_new(Move, 1);
    *move = (Move){g_object_ref(page),
                   spu_revision_ref(spu_document_get_revision(document)),
                   *spu_document_get_selection(document),
                   spu_page_get_pick(page),
                   place,
                   spu_move_flags(document, literal)};
    SpuPhrase *text = spu_phrase_new(N_("You can expand this one call in place and move there, or reorder the "
                                        "definition, which is safe in every expansion. Reordering, in all:"));
    g_autofree char *body = spu_phrase_take_text(spu_phrase_append(text, spu_phrase_of_gain(gain)));
    AdwMessageDialog *dialog = spu_question_new(owner, _("Reorder the Macro?"), body, NULL);
    adw_message_dialog_add_responses(dialog, "expand", _("_Expand This Call"), "reorder", _("_Reorder the Definition"),
                                     NULL);
    adw_message_dialog_set_response_appearance(dialog, "reorder", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "reorder");
    g_signal_connect_data(dialog, "response", G_CALLBACK(answered_cb), move, move_free, G_CONNECT_DEFAULT);
    gtk_window_present(GTK_WINDOW(dialog));
}

void spu_move_pick(GtkWidget *owner, SpuPage *page, SpuMovePlace place, bool literal)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuDrag) drag = spu_pick_up(page, literal);
    if (!spu_drag_check(drag, place, messages))
        spu_refuse_drop(page, drag, messages);
    else if (spu_drag_is_in_definition(drag))
        ask_about_macro(owner, page, place, literal, spu_drag_gain(drag, place));
    else
        spu_page_finish_edit(page, spu_drag_drop(drag, place, NULL, messages), messages);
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
