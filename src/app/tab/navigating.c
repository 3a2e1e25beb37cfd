#include "app/tab/navigating.h"

#include "analysis/references.h"
#include "app/diagram/diagram-pane.h"
#include "app/diagram/moving.h"
#include "app/outline/trail.h"
#include "app/source/problems.h"
#include "app/support/dialogs.h"
#include "app/support/numbers.h"
#include "app/support/wording.h"

static SpuRevision *revision_of(SpuTab *self)
{
    return spu_document_get_revision(spu_tab_get_document(self));
}

static guint32 cursor_of(SpuTab *self)
{
    return spu_page_get_pick(spu_tab_get_page(self)).cursor;
}

static guint line_holding(const SpuProgram *program, guint32 address)
{
    for (const SpuStatement *each = program->statements; each < program->statements + program->n_statements; each++) {
        if (address >= each->offset && address - each->offset < each->size)
            return spu_program_outermost(program, each)->line;
    }
    return 0;
}

static void show_address(SpuTab *self, guint32 address)
{
    const SpuProgram *program = revision_of(self)->program;
    SpuPage *page = spu_tab_get_page(self);
    if (spu_program_is_code(program, address)) {
        spu_trail_go_to(spu_trail_of(page), address & SPU_ADDRESS_MASK);
        spu_tab_focus_diagram(self);
    } else if (line_holding(program, address)) {
        spu_page_go_to_line(page, line_holding(program, address));
    } else {
        spu_page_toast(page, _("The file has nothing at that address"));
    }
}

static void place_entered_cb(GtkWidget *tab, const char *text)
{
    SpuTab *self = SPU_TAB(tab);
    const SpuProgram *program = spu_document_is_current(spu_tab_get_document(self)) ? revision_of(self)->program : NULL;
    const SpuSymbol *symbol = program ? spu_program_find_symbol(program, text) : NULL;
    guint32 number;
    bool is_number = spu_parse_number(text, &number);
    if (is_number && g_ascii_strncasecmp(text, "0x", 2) != 0) {
        guint32 address = program ? spu_document_address_of_line(spu_tab_get_document(self), number) : SPU_NO_ADDRESS;
        if (address == SPU_NO_ADDRESS)
            spu_page_go_to_source_line(spu_tab_get_page(self), number);
        else
            show_address(self, address);
    } else if (program && (is_number || symbol)) {
        show_address(self, is_number ? number : symbol->value);
    } else {
        spu_page_toast(spu_tab_get_page(self), _("The file has no such line, address or label"));
    }
}

void spu_tab_go_to(SpuTab *self)
{
    spu_prompt(GTK_WIDGET(self), _("Go To"), _("A line number, an address such as 0x1a8, or a label:"), "", _("_Go"),
               place_entered_cb);
}

void spu_tab_toggle_graph(SpuTab *self)
{
    spu_diagram_pane_toggle_graph(
        SPU_DIAGRAM_PANE(gtk_widget_get_ancestor(GTK_WIDGET(spu_tab_get_canvas(self)), SPU_TYPE_DIAGRAM_PANE)));
}

void spu_tab_follow(SpuTab *self)
{
    const SpuProgram *program = revision_of(self)->program;
    guint32 target = spu_referenced_address(program, cursor_of(self));
    if (target != SPU_NO_ADDRESS)
        show_address(self, target);
    else if (spu_flow_block_at(revision_of(self)->analysis->flow, cursor_of(self))->n_successors > 1 &&
             spu_program_insn(program, cursor_of(self))->flags & SPU_IS_INDIRECT)
        spu_tab_toggle_graph(self);
    else
        spu_page_toast(spu_tab_get_page(self), _("This instruction names no place in the file"));
}

void spu_tab_go_back(SpuTab *self)
{
    spu_trail_step(spu_trail_of(spu_tab_get_page(self)), -1);
}

void spu_tab_go_forward(SpuTab *self)
{
    spu_trail_step(spu_trail_of(spu_tab_get_page(self)), 1);
}

void spu_tab_filter_outline(SpuTab *self)
{
    spu_outline_focus_filter(spu_tab_get_outline(self));
}

static guint32 place_to_name(SpuTab *self)
{
    return cursor_of(self) != SPU_NO_ADDRESS ? cursor_of(self)
                                             : spu_document_get_selection(spu_tab_get_document(self))->first;
}

static void name_entered_cb(GtkWidget *tab, const char *text)
{
    SpuTab *self = SPU_TAB(tab);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (spu_document_is_current(spu_tab_get_document(self)) &&
        !spu_storage_name(spu_tab_get_storage(self), place_to_name(self), text, messages))
        spu_page_refuse(spu_tab_get_page(self), messages);
}

void spu_tab_name_place(SpuTab *self)
{
    const SpuSymbol *label = spu_program_label_at(revision_of(self)->program, place_to_name(self), 0);
    g_autofree char *body = spu_text_new(N_("A name for 0x%x, which is kept for this binary:"), place_to_name(self));
    spu_prompt(GTK_WIDGET(self), _("Name the Address"), body, label && *label->name != '.' ? label->name : "",
               C_("verb", "_Name"), name_entered_cb);
}

static void lines_entered_cb(GtkWidget *tab, const char *text)
{
    SpuTab *self = SPU_TAB(tab);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    guint32 first, last;
    SpuSelection selection;
    if (!spu_parse_range(text, &first, &last))
        spu_page_toast(spu_tab_get_page(self), _("Give the first and last line, as in 10-20"));
    else if (spu_selection_of_lines(revision_of(self)->analysis, first, last, &selection, messages))
        spu_page_select(spu_tab_get_page(self), &selection);
    else
        spu_page_refuse(spu_tab_get_page(self), messages);
}

void spu_tab_select_lines(SpuTab *self)
{
    const SpuSelection *selection = spu_document_get_selection(spu_tab_get_document(self));
    SpuPick pick = spu_page_get_pick(spu_tab_get_page(self));
    guint first, last;
    spu_source_pane_get_lines(spu_tab_get_source_pane(self), &first, &last);
    if (first == last || spu_document_is_c(spu_tab_get_document(self))) {
        bool is_run = pick.first != pick.last;
        first = is_run ? spu_program_line(revision_of(self)->program, pick.first) : selection->first_line;
        last = is_run ? spu_program_line(revision_of(self)->program, pick.last) : selection->last_line;
    }
    g_autofree char *range = g_strdup_printf("%u-%u", first, last);
    spu_prompt(GTK_WIDGET(self), _("Select Lines"), _("The first and last line to draw and measure:"), range,
               _("_Select"), lines_entered_cb);
}

void spu_tab_select_next(SpuTab *self)
{
    spu_outline_step(spu_tab_get_outline(self), 1);
}

void spu_tab_select_previous(SpuTab *self)
{
    spu_outline_step(spu_tab_get_outline(self), -1);
}

void spu_tab_go_to_next_stall(SpuTab *self)
{
    SpuCanvas *canvas = spu_tab_get_canvas(self);
    const SpuTimeline *timeline = spu_layout_get_timeline(spu_canvas_get_layout(canvas));
    for (guint step = 1; step <= timeline->n_events; step++) {
        const SpuEvent *event = &timeline->events[(spu_canvas_get_cursor(canvas) + step) % timeline->n_events];
        if (event->iteration == 0 && spu_issue_stall(&event->issue) > 0) {
            spu_page_pick(spu_tab_get_page(self), event->step.origin, event->step.origin);
            return;
        }
    }
    spu_page_toast(spu_tab_get_page(self), _("Nothing stalls here"));
}

void spu_tab_go_to_first_error(SpuTab *self)
{
    SpuDocument *document = spu_tab_get_document(self);
    const SpuMessage *error = spu_messages_first_error(spu_document_get_messages(document));
    spu_page_go_to_source_line(spu_tab_get_page(self), spu_message_line_in(error, document));
}

void spu_tab_edit_line(SpuTab *self)
{
    spu_page_go_to_line(spu_tab_get_page(self), spu_program_line(revision_of(self)->program, cursor_of(self)));
}

void spu_tab_fold_call(SpuTab *self)
{
    guint32 first, last;
    spu_call_extent(revision_of(self)->program, cursor_of(self), &first, &last);
    spu_page_toggle_fold(spu_tab_get_page(self), first);
}

void spu_tab_flip_branch(SpuTab *self)
{
    spu_document_toggle_taken(spu_tab_get_document(self),
                              spu_program_line(revision_of(self)->program, cursor_of(self)));
}

void spu_tab_switch_view(SpuTab *self)
{
    SpuDocument *document = spu_tab_get_document(self);
    spu_document_set_view(document,
                          spu_document_get_view(document) == SPU_VIEW_STEADY ? SPU_VIEW_STRAIGHT : SPU_VIEW_STEADY);
}

void spu_tab_leave_stretch(SpuTab *self)
{
    spu_page_set_stretch(spu_tab_get_page(self), NULL);
}
