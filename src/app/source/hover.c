#include "app/source/hover.h"

#include "advice/explain.h"
#include "app/support/wording.h"

static bool is_in_word(const GtkTextIter *place)
{
    return g_unichar_isalnum(gtk_text_iter_get_char(place)) || gtk_text_iter_get_char(place) == '_';
}

static char *word_at(GtkTextIter begin)
{
    GtkTextIter end = begin, before = begin;
    while (gtk_text_iter_backward_char(&before) && is_in_word(&before))
        begin = before;
    while (is_in_word(&end) && gtk_text_iter_forward_char(&end))
        continue;
    return gtk_text_iter_get_text(&begin, &end);
}

/* In the source's own names, if the line is one instruction that has been assembled. */
static SpuPhrase *explain_line(SpuDocument *document, guint line, SpuOp op)
{
    const SpuProgram *program = spu_document_is_current(document) ? spu_document_get_revision(document)->program : NULL;
    guint32 address = program ? spu_program_address_of_line(program, line) : SPU_NO_ADDRESS;
    if (address == SPU_NO_ADDRESS || spu_program_word(program, address)->kind != SPU_WORD_CODE)
        return NULL;
    const SpuInsn *insn = spu_program_insn(program, address);
    bool is_alone =
        spu_program_word(program, address + 4)->kind != SPU_WORD_CODE || spu_program_line(program, address + 4) != line;
    if (insn->op == SPU_OP_INVALID || (!is_alone && insn->op != op))
        return NULL;
    return spu_phrase_append(
        spu_explain_operation(program, &(SpuStep){.insn = *insn, .address = address, .origin = address}),
        spu_explain_timing(spu_document_get_cpu(document), insn));
}

static gboolean tooltip_cb(GtkTextView *view, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip,
                           SpuDocument *document)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
    GtkTextIter place;
    gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
    if (by_keyboard)
        gtk_text_buffer_get_iter_at_mark(buffer, &place, gtk_text_buffer_get_insert(buffer));
    else if (!gtk_text_view_get_iter_at_location(view, &place, x, y))
        return FALSE;
    g_autofree char *word = is_in_word(&place) ? word_at(place) : NULL;
    SpuOp op = word ? spu_op_find(word, strlen(word)) : SPU_OP_INVALID;
    if (op == SPU_OP_INVALID || gtk_source_buffer_iter_has_context_class(GTK_SOURCE_BUFFER(buffer), &place, "comment"))
        return FALSE;
    SpuPhrase *phrase = explain_line(document, (guint)gtk_text_iter_get_line(&place) + 1, op);
    g_autofree char *operands = spu_explain_operands(op);
    g_autofree char *body = spu_phrase_take_text(phrase ? phrase : spu_explain_op(spu_document_get_cpu(document), op));
    g_autofree char *markup =
        g_markup_printf_escaped("<tt><b>%s</b> %s</tt>\n%s", spu_ops[op].mnemonic, operands, body);
    gtk_tooltip_set_markup(tooltip, markup);
    return TRUE;
}

void spu_add_hover(GtkSourceView *view, SpuDocument *document)
{
    gtk_widget_set_has_tooltip(GTK_WIDGET(view), TRUE);
    g_signal_connect_object(view, "query-tooltip", G_CALLBACK(tooltip_cb), document, G_CONNECT_DEFAULT);
}
