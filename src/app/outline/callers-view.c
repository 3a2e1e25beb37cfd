#include "app/outline/callers-view.h"

#include "analysis/references.h"
#include "app/outline/rows.h"
#include "app/outline/trail.h"
#include "app/support/soon.h"
#include "app/support/wording.h"

#define MOST_HEIGHT 190

/* The model holds only placeholders. */
struct _SpuCallersView {
    GtkBox parent_instance;
    SpuPage *page;
    SpuAnalysis *analysis;
    GArray *callers; /* SpuCaller */
    GtkLabel *heading;
    GtkStringList *rows;
    SpuSoon update;
};

G_DEFINE_FINAL_TYPE(SpuCallersView, spu_callers_view, GTK_TYPE_BOX)

static guint64 executions(SpuCallersView *self, const SpuCaller *caller)
{
    const SpuHeat *heat = spu_page_get_heat(self->page);
    return heat ? spu_count_at(heat->lines, self->analysis->program, caller->address).executions : 0;
}

static gint compare_callers(gconstpointer a, gconstpointer b, gpointer self)
{
    return (executions(self, a) < executions(self, b)) - (executions(self, a) > executions(self, b));
}

static char *describe(SpuCallersView *self, const SpuCaller *caller)
{
    guint line = spu_document_line_of(spu_page_get_document(self->page), caller->address);
    g_autofree char *place = spu_text_new(caller->kind == SPU_CALLER_CALLS   ? N_("line %u")
                                          : caller->kind == SPU_CALLER_JUMPS ? N_("jumps on line %u")
                                                                             : N_("takes its address on line %u"),
                                          line);
    unsigned long long count = executions(self, caller);
    g_autofree char *times = spu_phrase_take_text(spu_phrase_new_plural(count, "%llu time", "%llu times", count));
    return spu_page_get_heat(self->page) ? g_strdup_printf("%s · %s", place, times) : g_steal_pointer(&place);
}

static void setup_cb(SpuCallersView *self, GtkListItem *item)
{
    GtkWidget *row = spu_titled_row_new();
    g_object_set(gtk_widget_get_last_child(row), "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_list_item_set_child(item, row);
}

static void bind_cb(SpuCallersView *self, GtkListItem *item)
{
    const SpuCaller *caller = &g_array_index(self->callers, SpuCaller, gtk_list_item_get_position(item));
    spu_titled_row_take(gtk_list_item_get_child(item),
                        spu_text_new("%s", spu_function_at(self->analysis, caller->address)->name),
                        describe(self, caller));
}

static void activate_cb(SpuCallersView *self, guint position)
{
    spu_trail_go_to(spu_trail_of(self->page), g_array_index(self->callers, SpuCaller, position).address);
}

static void update_cb(gpointer data)
{
    SpuCallersView *self = data;
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuSelection *selection = spu_document_get_selection(document);
    if (!selection)
        return;
    gtk_string_list_splice(self->rows, 0, g_list_model_get_n_items(G_LIST_MODEL(self->rows)), NULL);
    g_clear_pointer(&self->callers, g_array_unref);
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    self->analysis = spu_analysis_ref(spu_document_get_revision(document)->analysis);
    const SpuFunction *function =
        selection->kind == SPU_SELECTION_FILE ? NULL : spu_function_at(self->analysis, selection->first);
    gtk_widget_set_visible(GTK_WIDGET(self), function && self->analysis->flow->n_functions > 1);
    if (!function)
        return;
    self->callers = spu_list_callers(self->analysis, function);
    g_array_sort_with_data(self->callers, compare_callers, self);
    spu_label_take_text(self->heading,
                        spu_text_new(self->callers->len ? N_("Callers of %s") : N_("No caller of %s"), function->name));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->heading), gtk_label_get_text(self->heading));
    gtk_widget_set_visible(gtk_widget_get_last_child(GTK_WIDGET(self)), self->callers->len > 0);
    spu_placeholders_resize(self->rows, self->callers->len);
}

static void changed_cb(SpuCallersView *self)
{
    spu_soon(&self->update, update_cb, self);
}

void spu_callers_view_set_page(SpuCallersView *self, SpuPage *page)
{
    self->page = g_object_ref(page);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(changed_cb), "selection", NULL);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(changed_cb), self, G_CONNECT_SWAPPED);
    update_cb(self);
}

static void spu_callers_view_dispose(GObject *object)
{
    SpuCallersView *self = SPU_CALLERS_VIEW(object);
    spu_soon_cancel(&self->update);
    G_OBJECT_CLASS(spu_callers_view_parent_class)->dispose(object);
    g_clear_pointer(&self->callers, g_array_unref);
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    g_clear_object(&self->page);
}

static void spu_callers_view_class_init(SpuCallersViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = spu_callers_view_dispose;
}

static void spu_callers_view_init(SpuCallersView *self)
{
    self->rows = gtk_string_list_new(NULL);
    self->heading = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1,
                                 "css-classes", (const char *[]){"caption-heading", "callers-heading", NULL}, NULL);
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_object(factory, "setup", G_CALLBACK(setup_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_cb), self, G_CONNECT_SWAPPED);
    GtkWidget *list = gtk_list_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(self->rows))), factory);
    gtk_list_view_set_single_click_activate(GTK_LIST_VIEW(list), TRUE);
    gtk_widget_add_css_class(list, "navigation-sidebar");
    spu_widget_take_name(list, g_strdup(_("Callers")));
    g_signal_connect_object(list, "activate", G_CALLBACK(activate_cb), self, G_CONNECT_SWAPPED);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
    gtk_box_append(GTK_BOX(self), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->heading));
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                               "propagate-natural-height", TRUE, "max-content-height", MOST_HEIGHT,
                                               "child", list, NULL));
}
