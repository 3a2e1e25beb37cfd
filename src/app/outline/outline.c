#include "app/outline/outline.h"

#include "app/outline/callers-view.h"
#include "app/outline/entries.h"
#include "app/outline/rows.h"
#include "app/outline/trail.h"
#include "app/support/settings.h"
#include "app/support/soon.h"
#include "app/support/wording.h"

#include <math.h>

#define FEW_ENTRIES 8 /* need no filter */

struct _SpuOutline {
    AdwBin parent_instance;
    SpuPage *page;
    SpuAnalysis *analysis;
    GArray *entries; /* SpuOutlineEntry */
    GSimpleActionGroup *actions;
    GtkWidget *tools, *filter, *list, *nothing;
    SpuCallersView *callers;
    GtkStringList *rows;
    GtkSingleSelection *choice;
    GHashTable *bound; /* GtkListItem * */
    bool is_updating, wants_tools;
    SpuSoon refill;
};

G_DEFINE_FINAL_TYPE(SpuOutline, spu_outline, ADW_TYPE_BIN)

static const SpuOutlineEntry *entry_at(SpuOutline *self, guint position)
{
    return &g_array_index(self->entries, SpuOutlineEntry, position);
}

static guint position_of(SpuOutline *self, const SpuSelection *selection)
{
    for (guint i = 0; i < self->entries->len; i++) {
        const SpuOutlineEntry *entry = entry_at(self, i);
        if (entry->loop       ? selection->kind == SPU_SELECTION_LOOP && selection->loop == entry->loop
            : entry->function ? selection->kind == SPU_SELECTION_FUNCTION && selection->first == entry->function->first
                              : selection->kind == SPU_SELECTION_FILE)
            return i;
    }
    return GTK_INVALID_LIST_POSITION;
}

static guint line_of(SpuOutline *self, const SpuSelection *selection)
{
    SpuDocument *document = spu_page_get_document(self->page);
    /* A compiled loop may begin with any part of its body, but its closing branch comes from the "for". */
    guint32 address = selection->kind == SPU_SELECTION_LOOP ? selection->last : selection->first;
    return spu_document_is_c(document) ? spu_document_line_of(document, address) : selection->first_line;
}

static double percent_of_run(SpuOutline *self, guint64 cycles)
{
    return 100 * spu_ratio((double)cycles, (double)spu_page_get_heat(self->page)->cycles);
}

static void add_line(GString *text, char *line)
{
    g_string_append_printf(text, "\n%s", line);
    g_free(line);
}

static char *describe_loop(SpuOutline *self, const SpuOutlineEntry *entry, guint line)
{
    g_autofree char *cost = spu_phrase_take_text(spu_phrase_of_cycles(spu_loop_cost(self->analysis, entry->loop)));
    g_autofree char *place = spu_text_new(N_("line %u"), line);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s · %s", cost, place);
    if (entry->function && self->analysis->flow->n_functions > 1)
        /* Translators: the function that holds a loop. */
        add_line(text, spu_text_new(N_("in %s"), entry->function->name));
    if (entry->heat) {
        double iterations = (double)entry->heat->iterations, own = percent_of_run(self, entry->own_cycles);
        double total = percent_of_run(self, entry->heat->cycles);
        add_line(text, spu_text_new(N_("%.0f%% of the run"), total));
        if (round(own) != round(total))
            add_line(text, spu_text_new(N_("%.0f%% by itself"), own));
        add_line(text, spu_text_new(N_("%.10g × %.1f cycles"),
                                    round(10 * spu_ratio(iterations, (double)entry->heat->entries)) / 10,
                                    spu_ratio((double)entry->heat->cycles, iterations)));
    }
    return g_string_free(text, FALSE);
}

static char *describe_function(SpuOutline *self, const SpuOutlineEntry *entry, guint line)
{
    g_autofree char *place = spu_text_new(N_("Function · line %u"), line);
    GString *text = g_string_new(place);
    if (entry->own_cycles)
        add_line(text, spu_text_new(N_("%.0f%% by itself"), percent_of_run(self, entry->own_cycles)));
    return g_string_free(text, FALSE);
}

static void fill_row(SpuOutline *self, GtkListItem *item)
{
    guint position = gtk_list_item_get_position(item);
    if (position >= self->entries->len)
        return;
    const SpuOutlineEntry *entry = entry_at(self, position);
    SpuSelection selection = spu_outline_entry_selection(entry, self->analysis);
    GtkWidget *row = gtk_list_item_get_child(item);
    if (entry->function && !entry->loop)
        spu_titled_row_take(row, spu_text_new("%s", selection.label),
                            describe_function(self, entry, line_of(self, &selection)));
    else
        spu_titled_row_take(row, spu_phrase_take_text(spu_phrase_of_selection(&selection)),
                            entry->loop ? describe_loop(self, entry, line_of(self, &selection)) : NULL);
}

static void setup_cb(SpuOutline *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, spu_titled_row_new());
}

static void bind_cb(SpuOutline *self, GtkListItem *item)
{
    g_hash_table_add(self->bound, item);
    fill_row(self, item);
}

static void unbind_cb(SpuOutline *self, GtkListItem *item)
{
    g_hash_table_remove(self->bound, item);
}

static void refill_cb(gpointer data)
{
    SpuOutline *self = data;
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->bound);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);)
        fill_row(self, item);
}

static SpuOutlineQuery read_query(SpuOutline *self)
{
    g_autoptr(GVariant) order = g_action_group_get_action_state(G_ACTION_GROUP(self->actions), "order");
    g_autoptr(GVariant) kind = g_action_group_get_action_state(G_ACTION_GROUP(self->actions), "kind");
    return (SpuOutlineQuery){
        .text = gtk_editable_get_text(GTK_EDITABLE(self->filter)),
        .has_loops = !g_str_equal(g_variant_get_string(kind, NULL), "functions"),
        .has_functions = !g_str_equal(g_variant_get_string(kind, NULL), "loops"),
        .order = (SpuOutlineOrder)g_variant_get_int32(order),
    };
}

static void list_entries(SpuOutline *self, SpuAnalysis *analysis)
{
    g_autoptr(SpuAnalysis) old = self->analysis;
    SpuOutlineQuery query = read_query(self);
    self->analysis = spu_analysis_ref(analysis);
    g_array_unref(self->entries);
    self->entries = spu_outline_entries_new(analysis, spu_page_get_heat(self->page), &query);
    self->wants_tools |= analysis->flow->n_loops + analysis->flow->n_functions > FEW_ENTRIES;
    gtk_widget_set_visible(self->tools, self->wants_tools);
    gtk_widget_set_visible(self->nothing, self->entries->len == 0);
    spu_placeholders_resize(self->rows, self->entries->len);
    spu_soon(&self->refill, refill_cb, self);
}

static void scroll_to(SpuOutline *self, guint position)
{
    if (position < self->entries->len)
        gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", position);
}

static void update(SpuOutline *self, bool lists_again)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuRevision *revision = spu_document_get_revision(document);
    if (!revision)
        return;
    self->is_updating = true;
    if (lists_again || revision->analysis != self->analysis)
        list_entries(self, revision->analysis);
    guint position = position_of(self, spu_document_get_selection(document));
    if (lists_again)
        scroll_to(self, 0);
    else if (position != gtk_single_selection_get_selected(self->choice))
        scroll_to(self, position);
    gtk_single_selection_set_selected(self->choice, position);
    self->is_updating = false;
}

static void document_changed_cb(SpuOutline *self)
{
    update(self, false);
}

static void query_changed_cb(SpuOutline *self)
{
    update(self, true);
}

/* The entries point into the heat, so they cannot wait. An edit that makes it stale should not scroll the list. */
static void heat_changed_cb(SpuOutline *self)
{
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    update(self, spu_page_get_heat(self->page) != NULL);
}

static void select_entry(SpuOutline *self, guint position)
{
    if (position >= self->entries->len)
        return;
    SpuSelection selection = spu_outline_entry_selection(entry_at(self, position), self->analysis);
    spu_page_select(self->page, &selection);
}

static void chosen_cb(SpuOutline *self)
{
    if (!self->is_updating)
        select_entry(self, gtk_single_selection_get_selected(self->choice));
}

static void filter_entered_cb(SpuOutline *self)
{
    select_entry(self, 0);
}

static void filter_stopped_cb(SpuOutline *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->filter), "");
}

void spu_outline_step(SpuOutline *self, int step)
{
    guint count = self->entries->len, position = gtk_single_selection_get_selected(self->choice);
    select_entry(self, position >= count ? 0 : (position + count + step) % count);
}

void spu_outline_focus_filter(SpuOutline *self)
{
    self->wants_tools = true;
    gtk_widget_set_visible(self->tools, TRUE);
    gtk_widget_grab_focus(self->filter);
}

void spu_outline_set_page(SpuOutline *self, SpuPage *page)
{
    self->page = g_object_ref(page);
    spu_trail_of(page);
    spu_callers_view_set_page(self->callers, page);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(document_changed_cb), "selection", NULL);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(heat_changed_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->choice, "notify::selected", G_CALLBACK(chosen_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->filter, "changed", G_CALLBACK(query_changed_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->actions, "action-state-changed", G_CALLBACK(query_changed_cb), self,
                            G_CONNECT_SWAPPED);
    update(self, false);
}

static void spu_outline_finalize(GObject *object)
{
    SpuOutline *self = SPU_OUTLINE(object);
    spu_soon_cancel(&self->refill);
    g_array_unref(self->entries);
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    g_hash_table_unref(self->bound);
    g_object_unref(self->actions);
    g_object_unref(self->page);
    G_OBJECT_CLASS(spu_outline_parent_class)->finalize(object);
}

static void spu_outline_class_init(SpuOutlineClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = spu_outline_finalize;
    g_type_ensure(SPU_TYPE_CALLERS_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "outline.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuOutline, tools);
    gtk_widget_class_bind_template_child(widget_class, SpuOutline, filter);
    gtk_widget_class_bind_template_child(widget_class, SpuOutline, list);
    gtk_widget_class_bind_template_child(widget_class, SpuOutline, nothing);
    gtk_widget_class_bind_template_child(widget_class, SpuOutline, callers);
    gtk_widget_class_bind_template_callback(widget_class, filter_entered_cb);
    gtk_widget_class_bind_template_callback(widget_class, filter_stopped_cb);
}

static void spu_outline_init(SpuOutline *self)
{
    static const GActionEntry actions[] = {
        {.name = "order", .parameter_type = "i", .state = "0"},
        {.name = "kind", .parameter_type = "s", .state = "'both'"},
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), actions, G_N_ELEMENTS(actions), NULL);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "outline", G_ACTION_GROUP(self->actions));
    self->entries = g_array_new(FALSE, FALSE, sizeof(SpuOutlineEntry));
    self->bound = g_hash_table_new(NULL, NULL);
    self->rows = gtk_string_list_new(NULL);
    g_autoptr(GtkSingleSelection) choice = self->choice = gtk_single_selection_new(G_LIST_MODEL(self->rows));
    gtk_single_selection_set_autoselect(choice, FALSE);
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_object(factory, "setup", G_CALLBACK(setup_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_cb), self, G_CONNECT_SWAPPED);
    g_object_set(self->list, "model", choice, "factory", factory, NULL);
    g_object_unref(factory);
}
