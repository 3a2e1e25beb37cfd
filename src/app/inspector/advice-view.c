#include "app/inspector/advice-view.h"

#include "advice/advice.h"
#include "app/diagram/best-move.h"
#include "app/diagram/moving.h"
#include "app/support/task.h"
#include "app/support/wording.h"

#define MAX_CARDS 8
#define SPACING 6
#define PAUSE_MS 200 /* so that nothing is searched for between two keys */

/* A remedy without the assembled result, which in a large file takes many megabytes. */
typedef struct {
    SpuRevision *revision;
    SpuEdit *edit;
    SpuPhrase *label;
    double gain;
} Offer;

/* The question that a task is asked, and its answer. */
typedef struct {
    SpuRevision *revision;
    SpuSelection selection;
    SpuMoveFlags flags;

    GPtrArray *advice;
    Offer *offers[MAX_CARDS];
    SpuBestMove move;
    SpuPhrase *beyond_moves; /* if no move gains */
} Findings;

struct _SpuAdviceView {
    AdwBin parent_instance;
    SpuPage *page;
    GtkBox *move_cards, *advice_cards;
    Findings *asked; /* without an answer */
    guint timer;
    SpuTask *advice_task, *move_task;
};

G_DEFINE_FINAL_TYPE(SpuAdviceView, spu_advice_view, ADW_TYPE_BIN)

static Offer *offer_new(const SpuRemedy *remedy)
{
    Offer *self = g_rc_box_new(Offer);
    *self = (Offer){spu_revision_ref(remedy->change->before), spu_edit_copy(remedy->change->edit),
                    spu_phrase_copy(remedy->label), remedy->gain};
    return self;
}

static void offer_clear(gpointer data)
{
    Offer *self = data;
    spu_revision_unref(self->revision);
    spu_edit_free(self->edit);
    spu_phrase_free(self->label);
}

static void offer_free(gpointer data)
{
    g_rc_box_release_full(data, offer_clear);
}

static Findings *findings_new(SpuRevision *revision, const SpuSelection *selection, SpuMoveFlags flags)
{
    Findings *self = g_new(Findings, 1);
    *self = (Findings){.revision = spu_revision_ref(revision), .selection = *selection, .flags = flags};
    return self;
}

static void findings_free(gpointer data)
{
    Findings *self = data;
    for (guint i = 0; i < MAX_CARDS; i++)
        g_clear_pointer(&self->offers[i], offer_free);
    g_clear_pointer(&self->advice, g_ptr_array_unref);
    spu_phrase_free(self->beyond_moves);
    spu_revision_unref(self->revision);
    g_free(self);
}

static void empty(GtkBox *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
        gtk_box_remove(box, child);
    gtk_widget_set_sensitive(GTK_WIDGET(box), TRUE);
    gtk_widget_set_visible(GTK_WIDGET(box), FALSE);
}

/* Shown first: GTK 4.8 does not measure a hidden box again when it gains a child. */
static void append(GtkBox *box, gpointer child)
{
    gtk_widget_set_visible(GTK_WIDGET(box), TRUE);
    gtk_box_append(box, child);
}

/* Takes @text. */
static void add_text(GtkBox *box, char *text, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                    "css-classes", (const char *[]){style, NULL}, NULL);
    spu_label_take_text(GTK_LABEL(label), text);
    append(box, label);
}

/* Takes @body. */
static GtkBox *add_card(GtkBox *cards, const char *title, SpuPhrase *body)
{
    GtkBox *card = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", SPACING,
                                "css-classes", (const char *[]){"card", "advice", NULL}, NULL);
    add_text(card, g_strdup(title), "heading");
    add_text(card, spu_phrase_take_text(body), NULL);
    append(cards, card);
    return card;
}

/* Takes @text. The label wraps, so that a long translation does not widen the panel. */
static GtkWidget *add_button(GtkBox *card, char *text)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", label, "focus-on-click", FALSE, NULL);
    spu_widget_take_name(button, text);
    gtk_box_append(card, button);
    return button;
}

static void show_c_line_cb(SpuAdviceView *self, GObject *button)
{
    spu_page_go_to_source_line(self->page, GPOINTER_TO_UINT(g_object_get_data(button, "line")));
}

static void add_c_button(SpuAdviceView *self, GtkBox *card, guint line)
{
    GtkWidget *button = add_button(card, spu_text_new(N_("Show Line %u"), line));
    g_object_set_data(G_OBJECT(button), "line", GUINT_TO_POINTER(line));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(show_c_line_cb), self);
}

static void add_show_button(GtkBox *card, const SpuProgram *program, guint32 address)
{
    GtkWidget *button = add_button(card, spu_text_new(N_("Show Line %u"), spu_program_line(program, address)));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", address);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.show-instruction");
}

static SpuChange *prove_offer(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages)
{
    const Offer *offer = order->data;
    g_autoptr(SpuProposal) proposal = spu_proposal_new(offer->revision, spu_edit_copy(offer->edit), messages);
    return proposal ? spu_change_prove(proposal, NULL, 0, job, messages) : NULL;
}

static void apply_cb(SpuAdviceView *self, GObject *button)
{
    spu_page_edit(self->page, prove_offer, g_rc_box_acquire(g_object_get_data(button, "offer")), offer_free);
}

/* Takes @offer. */
static void add_remedy_button(SpuAdviceView *self, GtkBox *card, Offer *offer)
{
    add_text(card, spu_phrase_take_text(spu_phrase_of_gain(offer->gain)), "success");
    GtkWidget *button = add_button(card, spu_phrase_word(offer->label, SPU_WORDING_ISOLATED));
    gtk_widget_add_css_class(button, "suggested-action");
    g_object_set_data_full(G_OBJECT(button), "offer", offer, offer_free);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(apply_cb), self);
}

static void find_advice(gpointer data, const SpuJob *job)
{
    Findings *findings = data;
    findings->advice = spu_advice_list(findings->revision, &findings->selection);
    /* Remedies and moves change the assembly, which in C is not the user's to edit. */
    if (spu_path_is_c(findings->revision->options.path))
        return;
    for (guint i = 0; i < MIN(findings->advice->len, MAX_CARDS) && !spu_job_is_cancelled(job); i++) {
        g_autoptr(SpuRemedy) remedy = spu_advice_find_remedy(findings->revision, findings->advice->pdata[i], job);
        findings->offers[i] = remedy ? offer_new(remedy) : NULL;
    }
}

static void show_advice(gpointer owner, gpointer data)
{
    SpuAdviceView *self = owner;
    Findings *findings = data;
    empty(self->advice_cards);
    for (guint i = 0; i < MIN(findings->advice->len, MAX_CARDS); i++) {
        const SpuAdvice *advice = findings->advice->pdata[i];
        GtkBox *card = add_card(self->advice_cards, spu_advice_kind_title(advice->kind), spu_advice_message(advice));
        if (findings->offers[i])
            add_remedy_button(self, card, g_steal_pointer(&findings->offers[i]));
        else if (advice->c_line)
            add_c_button(self, card, advice->c_line);
        else if (advice->kind == SPU_ADVICE_LITTLE_OVERLAP)
            gtk_actionable_set_action_name(GTK_ACTIONABLE(add_button(card, g_strdup(_("Optimize…")))), "win.optimize");
        else
            add_show_button(card, findings->revision->program, advice->address);
    }
    if (findings->advice->len > MAX_CARDS)
        add_text(self->advice_cards, g_strdup(_("There is more. Select one loop to see its own advice.")), "dim-label");
}

static void find_move(gpointer data, const SpuJob *job)
{
    Findings *findings = data;
    if (spu_find_best_move(findings->revision, &findings->selection, findings->flags, job, &findings->move) &&
        spu_tone_of_gain(findings->move.gain) != SPU_TONE_GOOD)
        findings->beyond_moves = spu_advice_beyond_moves(findings->revision, &findings->selection);
}

static SpuPhrase *describe_move(const SpuProgram *program, SpuBestMove move)
{
    guint from = spu_program_line(program, move.first), to = spu_program_line(program, move.place.address);
    switch (move.place.kind) {
    case SPU_PLACE_BEFORE:
        return spu_phrase_new(N_("Drag line %u above line %u."), from, to);
    case SPU_PLACE_AFTER:
        return spu_phrase_new(N_("Drag line %u below line %u."), from, to);
    case SPU_PLACE_FILL:
        return spu_phrase_new(N_("Drag line %u onto the no-op on line %u."), from, to);
    default:
        return spu_phrase_new(N_("Drag line %u off the top, into the previous iteration."), from);
    }
}

static void make_move_cb(SpuAdviceView *self, GObject *button)
{
    SpuBestMove move = *(const SpuBestMove *)g_object_get_data(button, "move");
    if (!spu_document_is_current(spu_page_get_document(self->page)))
        return;
    spu_page_set_stretch(self->page, NULL);
    spu_page_pick(self->page, move.first, move.last);
    spu_move_pick(GTK_WIDGET(self), self->page, move.place, false);
}

static void show_move(gpointer owner, gpointer data)
{
    SpuAdviceView *self = owner;
    Findings *findings = data;
    const SpuProgram *program = findings->revision->program;
    SpuBestMove move = findings->move;
    empty(self->move_cards);
    if (findings->beyond_moves) {
        add_text(self->move_cards, spu_phrase_take_text(g_steal_pointer(&findings->beyond_moves)), "dim-label");
    } else if (spu_tone_of_gain(move.gain) == SPU_TONE_GOOD) {
        SpuPhrase *text = describe_move(program, move);
        GtkBox *card =
            add_card(self->move_cards, _("Best single move"), spu_phrase_append(text, spu_phrase_of_gain(move.gain)));
        GtkWidget *button = add_button(card, g_strdup(_("Make the Move")));
        gtk_widget_add_css_class(button, "suggested-action");
        g_object_set_data_full(G_OBJECT(button), "move", g_memdup2(&move, sizeof move), g_free);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(make_move_cb), self);
        add_show_button(card, program, move.first);
    }
}

static void start_cb(gpointer data)
{
    static const SpuTaskCalls advice_calls = {find_advice, NULL, show_advice, findings_free};
    static const SpuTaskCalls move_calls = {find_move, NULL, show_move, findings_free};
    SpuAdviceView *self = data;
    const Findings *asked = self->asked;
    self->timer = 0;
    spu_task_start(&self->advice_task, &advice_calls, self,
                   findings_new(asked->revision, &asked->selection, asked->flags));
    if (!spu_document_is_c(spu_page_get_document(self->page)))
        spu_task_start(&self->move_task, &move_calls, self,
                       findings_new(asked->revision, &asked->selection, asked->flags));
}

static void update(SpuAdviceView *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    SpuRevision *revision = spu_document_get_revision(document);
    const SpuSelection *selection = spu_document_get_selection(document);
    SpuMoveFlags flags = spu_move_flags(document, false);
    const Findings *asked = self->asked;
    if (!revision || (asked && asked->revision == revision && asked->flags == flags &&
                      asked->selection.first == selection->first && asked->selection.last == selection->last))
        return;
    g_clear_pointer(&self->asked, findings_free);
    self->asked = findings_new(revision, selection, flags);
    /* The old cards keep their room until the new ones come, so that the panel does not jump. */
    gtk_widget_set_sensitive(GTK_WIDGET(self->advice_cards), FALSE);
    gtk_widget_set_sensitive(GTK_WIDGET(self->move_cards), FALSE);
    spu_task_abandon(&self->advice_task);
    spu_task_abandon(&self->move_task);
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add_once(PAUSE_MS, start_cb, self);
}

void spu_advice_view_set_page(SpuAdviceView *self, SpuPage *page)
{
    self->page = g_object_ref(page);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(update), "selection", "promises", NULL);
    update(self);
}

static void spu_advice_view_dispose(GObject *object)
{
    SpuAdviceView *self = SPU_ADVICE_VIEW(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    spu_task_abandon(&self->advice_task);
    spu_task_abandon(&self->move_task);
    g_clear_pointer(&self->asked, findings_free);
    g_clear_object(&self->page);
    G_OBJECT_CLASS(spu_advice_view_parent_class)->dispose(object);
}

static void spu_advice_view_class_init(SpuAdviceViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = spu_advice_view_dispose;
}

static void spu_advice_view_init(SpuAdviceView *self)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2 * SPACING));
    self->move_cards = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    self->advice_cards = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2 * SPACING));
    gtk_box_append(box, GTK_WIDGET(self->move_cards));
    gtk_box_append(box, GTK_WIDGET(self->advice_cards));
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
}
