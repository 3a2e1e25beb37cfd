#include "app/inspector/promises-view.h"

#include "app/support/wording.h"

#define SPACING 6
#define USUAL_RESULTS 1
#define USUAL_ARGUMENTS 8

enum { NO_ALIAS, FP_FLAGS, RETURNS, ARGUMENTS, N_ROWS };

static const struct {
    const char *title, *meaning, *count;
    guint usual;
} rows[N_ROWS] = {
    [NO_ALIAS] = {N_("Pointers never overlap"),
                  N_("Accesses through different pointers never overlap. This lets loads pass stores."), NULL, 0},
    [FP_FLAGS] = {N_("Float flags are unused"),
                  N_("Nothing reads the FPSCR’s sticky flags. This lets floating-point work start early."), NULL, 0},
    [RETURNS] = {N_("Results"),
                 N_("Each function’s result fills at most this many registers, from $3. This frees the rest."),
                 N_("Registers that a result fills"), USUAL_RESULTS},
    [ARGUMENTS] = {N_("Arguments"),
                   N_("The functions that are called read at most this many registers, from $3. This frees the rest."),
                   N_("Registers that a called function reads"), USUAL_ARGUMENTS},
};

struct _SpuPromisesView {
    AdwBin parent_instance;
    SpuDocument *document;
    GtkSwitch *switches[N_ROWS];
    GtkSpinButton *counts[N_ROWS];
    GtkLabel *own;
    bool is_updating;
};

G_DEFINE_FINAL_TYPE(SpuPromisesView, spu_promises_view, ADW_TYPE_BIN)

static void show_count(SpuPromisesView *self, guint row, bool is_promised, guint count)
{
    gtk_switch_set_active(self->switches[row], is_promised);
    gtk_widget_set_sensitive(GTK_WIDGET(self->counts[row]), is_promised);
    if (is_promised)
        gtk_spin_button_set_value(self->counts[row], count);
}

static void show_promises(SpuPromisesView *self)
{
    const SpuPromises *promises = spu_document_get_promises(self->document);
    self->is_updating = true;
    gtk_switch_set_active(self->switches[NO_ALIAS], promises->no_alias);
    gtk_switch_set_active(self->switches[FP_FLAGS], promises->ignore_fp_flags);
    show_count(self, RETURNS, promises->has_returns, promises->returns);
    show_count(self, ARGUMENTS, promises->has_arguments, promises->arguments);
    self->is_updating = false;
}

/* A prototype, or a note of its own, may promise more of the selected function. */
static void show_own(SpuPromisesView *self)
{
    const SpuSelection *selection = spu_document_get_selection(self->document);
    if (!selection)
        return;
    const SpuAnalysis *analysis = spu_document_get_revision(self->document)->analysis;
    const SpuBlock *block = spu_flow_block_at(analysis->flow, selection->first);
    const SpuPromises own = spu_promises_at(analysis, selection->first, NULL);
    const SpuPromises of_file = spu_promises_at(analysis, SPU_NO_ADDRESS, NULL);
    g_autofree char *words = spu_promises_spell(&own), *common = spu_promises_spell(&of_file);
    spu_label_take_text(
        self->own, !block || g_str_equal(words, common)
                       ? NULL
                       : spu_text_new(N_("Known of %s: %s"), analysis->flow->functions[block->function].name, words));
}

static void changed_cb(SpuPromisesView *self)
{
    if (self->is_updating || !self->document)
        return;
    const SpuPromises promises = {
        .has_returns = gtk_switch_get_active(self->switches[RETURNS]),
        .has_arguments = gtk_switch_get_active(self->switches[ARGUMENTS]),
        .returns = (guint)gtk_spin_button_get_value_as_int(self->counts[RETURNS]),
        .arguments = (guint)gtk_spin_button_get_value_as_int(self->counts[ARGUMENTS]),
        .ignore_fp_flags = gtk_switch_get_active(self->switches[FP_FLAGS]),
        .no_alias = gtk_switch_get_active(self->switches[NO_ALIAS]),
    };
    spu_document_set_promises(self->document, &promises);
}

void spu_promises_view_set_document(SpuPromisesView *self, SpuDocument *document)
{
    self->document = g_object_ref(document);
    spu_document_watch(document, self, G_CALLBACK(show_promises), "promises", NULL);
    spu_document_watch(document, self, G_CALLBACK(show_own), "selection", NULL);
    show_promises(self);
    show_own(self);
}

static void spu_promises_view_dispose(GObject *object)
{
    g_clear_object(&SPU_PROMISES_VIEW(object)->document);
    G_OBJECT_CLASS(spu_promises_view_parent_class)->dispose(object);
}

static void spu_promises_view_class_init(SpuPromisesViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = spu_promises_view_dispose;
}

static GtkWidget *label_new(const char *text, const char *style)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                        PANGO_WRAP_WORD_CHAR, "css-classes", (const char *[]){style, NULL}, NULL);
}

static GtkWidget *row_new(SpuPromisesView *self, guint row)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", SPACING, "tooltip-text", _(rows[row].meaning), NULL);
    gtk_box_append(box, label_new(_(rows[row].title), NULL));
    if (rows[row].count) {
        self->counts[row] = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0, SPU_MAX_PASSED_REGISTERS, 1));
        gtk_spin_button_set_value(self->counts[row], rows[row].usual);
        spu_widget_take_name(GTK_WIDGET(self->counts[row]), g_strdup(_(rows[row].count)));
        g_signal_connect_swapped(self->counts[row], "value-changed", G_CALLBACK(changed_cb), self);
        gtk_box_append(box, GTK_WIDGET(self->counts[row]));
    }
    self->switches[row] = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL);
    spu_widget_take_name(GTK_WIDGET(self->switches[row]), g_strdup(_(rows[row].title)));
    g_signal_connect_swapped(self->switches[row], "notify::active", G_CALLBACK(changed_cb), self);
    gtk_box_append(box, GTK_WIDGET(self->switches[row]));
    return GTK_WIDGET(box);
}

static void spu_promises_view_init(SpuPromisesView *self)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", SPACING, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(box), "compact");
    gtk_box_append(box, label_new(_("Promises"), "heading"));
    for (guint row = 0; row < N_ROWS; row++)
        gtk_box_append(box, row_new(self, row));
    self->own = GTK_LABEL(label_new(NULL, "dim-label"));
    gtk_box_append(box, GTK_WIDGET(self->own));
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
}
