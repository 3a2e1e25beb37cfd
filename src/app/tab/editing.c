#include "app/tab/editing.h"

#include "app/diagram/moving.h"
#include "app/support/dialogs.h"
#include "app/support/numbers.h"
#include "app/support/wording.h"
#include "transform/move/commands.h"

static SpuRevision *revision_of(SpuTab *self)
{
    return spu_document_get_revision(spu_tab_get_document(self));
}

static const SpuSelection *selection_of(SpuTab *self)
{
    return spu_document_get_selection(spu_tab_get_document(self));
}

static SpuPick pick_of(SpuTab *self)
{
    return spu_page_get_pick(spu_tab_get_page(self));
}

void spu_tab_undo(SpuTab *self)
{
    if (spu_page_is_proving(spu_tab_get_page(self)))
        spu_tab_cancel_edit(self);
    else
        spu_document_undo(spu_tab_get_document(self));
}

void spu_tab_cancel_edit(SpuTab *self)
{
    spu_page_cancel_edit(spu_tab_get_page(self));
}

void spu_tab_redo(SpuTab *self)
{
    spu_document_redo(spu_tab_get_document(self));
}

void spu_tab_move_up(SpuTab *self)
{
    spu_nudge_pick(GTK_WIDGET(self), spu_tab_get_page(self), true, false);
}

void spu_tab_move_down(SpuTab *self)
{
    spu_nudge_pick(GTK_WIDGET(self), spu_tab_get_page(self), false, false);
}

void spu_tab_move_up_literally(SpuTab *self)
{
    spu_nudge_pick(GTK_WIDGET(self), spu_tab_get_page(self), true, true);
}

void spu_tab_move_down_literally(SpuTab *self)
{
    spu_nudge_pick(GTK_WIDGET(self), spu_tab_get_page(self), false, true);
}

static SpuChange *insert(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    return spu_insert_nop(order->revision, order->pick.first, GPOINTER_TO_UINT(order->data), job, messages);
}

void spu_tab_insert_nop(SpuTab *self)
{
    spu_page_edit(spu_tab_get_page(self), insert, GUINT_TO_POINTER(SPU_OP_NOP), NULL);
}

void spu_tab_insert_lnop(SpuTab *self)
{
    spu_page_edit(spu_tab_get_page(self), insert, GUINT_TO_POINTER(SPU_OP_LNOP), NULL);
}

static SpuChange *delete_nop(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    return spu_delete_nop(order->revision, order->pick.cursor, job, messages);
}

void spu_tab_delete_nop(SpuTab *self)
{
    spu_page_edit(spu_tab_get_page(self), delete_nop, NULL, NULL);
}

static SpuChange *repad(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    return spu_repad(order->revision, &order->selection, job, messages);
}

void spu_tab_repad(SpuTab *self)
{
    spu_page_edit(spu_tab_get_page(self), repad, NULL, NULL);
}

static SpuChange *expand_call(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    return spu_expand_call(order->revision, order->pick.first, messages);
}

void spu_tab_expand_call(SpuTab *self)
{
    spu_page_edit(spu_tab_get_page(self), expand_call, NULL, NULL);
}

static SpuChange *note_pixels(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    return spu_note_pixels(order->revision, &order->selection, order->selection.pixels, order->data, messages);
}

static void unit_entered_cb(GtkWidget *tab, const char *text)
{
    char *unit = *text && !g_str_equal(text, "pixel") ? g_strdup(text) : NULL;
    spu_page_edit(spu_tab_get_page(SPU_TAB(tab)), note_pixels, unit, g_free);
}

void spu_tab_note_pixels(SpuTab *self)
{
    const SpuSelection *selection = selection_of(self);
    g_autofree char *body = spu_text_new(N_("A comment by the label will say that an iteration handles %g of these, so "
                                            "that the count travels with the file. Name one, such as “sample”:"),
                                         selection->pixels);
    spu_prompt(GTK_WIDGET(self), _("Note the Count and Its Unit"), body, selection->unit ? selection->unit : "pixel",
               _("_Write"), unit_entered_cb);
}

void spu_tab_edit_assembly(SpuTab *self)
{
    spu_page_open_assembly(spu_tab_get_page(self), revision_of(self)->source);
}

void spu_tab_promise_no_alias(SpuTab *self)
{
    g_autoptr(SpuPhrase) text =
        spu_phrase_new(N_("A note at the top now promises that different pointers never overlap. Move it again."));
    SpuPromises promises = *spu_document_get_promises(spu_tab_get_document(self));
    promises.no_alias = true;
    spu_document_set_promises(spu_tab_get_document(self), &promises);
    spu_page_notify(spu_tab_get_page(self), &(SpuNotice){SPU_TONE_PLAIN, text, NULL, NULL});
    spu_tab_focus_diagram(self);
}

static void mark(SpuTab *self, const char *text, bool is_code)
{
    SpuMark range = {.is_code = is_code};
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (!spu_parse_range(text, &range.first, &range.last) || range.last >= SPU_LOCAL_STORE_SIZE) {
        spu_page_toast(spu_tab_get_page(self), _("That is no address in the local store"));
        return;
    }
    range.first &= SPU_ADDRESS_MASK;
    range.last &= SPU_ADDRESS_MASK;
    if (!spu_storage_mark(spu_tab_get_storage(self), range, messages))
        spu_page_refuse(spu_tab_get_page(self), messages);
    else if (is_code)
        spu_page_go_to_address(spu_tab_get_page(self), range.first);
}

static void code_entered_cb(GtkWidget *tab, const char *text)
{
    mark(SPU_TAB(tab), text, true);
}

static void data_entered_cb(GtkWidget *tab, const char *text)
{
    mark(SPU_TAB(tab), text, false);
}

/* Data cannot be picked, so the source's selected lines say where it is. */
static char *propose_range(SpuTab *self)
{
    const SpuProgram *program = revision_of(self)->program;
    guint first_line, last_line;
    guint32 first = SPU_NO_ADDRESS, last = 0;
    spu_source_pane_get_lines(spu_tab_get_source_pane(self), &first_line, &last_line);
    for (const SpuStatement *each = program->statements; each < program->statements + program->n_statements; each++) {
        if (each->line >= first_line && each->line <= last_line && each->size && each->offset != SPU_NO_ADDRESS) {
            first = MIN(first, each->offset);
            last = MAX(last, (each->offset + each->size - 1) & SPU_ADDRESS_MASK);
        }
    }
    if (pick_of(self).first != SPU_NO_ADDRESS && first_line == last_line) {
        first = pick_of(self).first;
        last = pick_of(self).last;
    }
    return first == SPU_NO_ADDRESS ? g_strdup("") : g_strdup_printf("0x%x-0x%x", first, last);
}

static void ask_for_range(SpuTab *self, const char *heading, SpuTextCallback entered)
{
    g_autofree char *range = propose_range(self);
    spu_prompt(GTK_WIDGET(self), heading,
               _("An address, or the first and last. The binary is disassembled again, in place of any edits; Undo "
                 "brings them back."),
               range, _("_Mark"), entered);
}

void spu_tab_mark_code(SpuTab *self)
{
    ask_for_range(self, _("Mark as Code"), code_entered_cb);
}

void spu_tab_mark_data(SpuTab *self)
{
    ask_for_range(self, _("Mark as Data"), data_entered_cb);
}
