#include "app/outline/outline.h"

#include "app/support/soon.h"
#include "app/support/wording.h"

#include <math.h>

/* The model holds only placeholders: row n is loop n, then come the functions, then the whole file. */
struct _SpuOutline {
    AdwBin parent_instance;
    SpuPage *page;
    SpuAnalysis *analysis;
    GPtrArray *loops; /* const SpuLoop * */
    GtkWidget *list;
    GtkStringList *rows;
    GtkSingleSelection *choice;
    GHashTable *bound; /* GtkListItem * */
    bool is_updating;
    SpuSoon refill;
};

G_DEFINE_FINAL_TYPE(SpuOutline, spu_outline, ADW_TYPE_BIN)

static guint count_entries(SpuOutline *self)
{
    return self->analysis ? self->loops->len + self->analysis->flow->n_functions + 1 : 0;
}

static SpuSelection entry_at(SpuOutline *self, guint position)
{
    const SpuFlow *flow = self->analysis->flow;
    if (position < self->loops->len)
        return spu_selection_of_loop(self->analysis, self->loops->pdata[position]);
    if (position - self->loops->len < flow->n_functions)
        return spu_selection_of_function(self->analysis, &flow->functions[position - self->loops->len]);
    return spu_selection_of_file(self->analysis);
}

static guint position_of(SpuOutline *self, const SpuSelection *selection)
{
    const SpuFlow *flow = self->analysis->flow;
    guint position = GTK_INVALID_LIST_POSITION;
    if (selection->kind == SPU_SELECTION_FILE)
        return count_entries(self) - 1;
    if (selection->kind == SPU_SELECTION_LOOP)
        g_ptr_array_find(self->loops, selection->loop, &position);
    for (guint i = 0; selection->kind == SPU_SELECTION_FUNCTION && i < flow->n_functions; i++) {
        if (flow->functions[i].first == selection->first)
            position = self->loops->len + i;
    }
    return position;
}

static const SpuLoopHeat *heat_of(SpuOutline *self, guint first_line)
{
    const SpuHeat *heat = spu_page_get_heat(self->page);
    for (guint i = 0; heat && i < heat->loops->len; i++) {
        if (g_array_index(heat->loops, SpuLoopHeat, i).first_line == first_line)
            return &g_array_index(heat->loops, SpuLoopHeat, i);
    }
    return NULL;
}

/* A compiler's labels and a binary's addresses do not tell one loop from another, but their functions do. */
static char *describe_place(SpuOutline *self, const SpuSelection *entry)
{
    const SpuFlow *flow = self->analysis->flow;
    g_autofree char *line = spu_text_new(N_("line %u"), entry->first_line);
    if (flow->n_functions < 2)
        return g_steal_pointer(&line);
    const SpuFunction *function = &flow->functions[spu_flow_block_at(flow, entry->first)->function];
    /* Translators: the function that holds a loop. */
    g_autofree char *owner = spu_text_new(N_("in %s"), function->name);
    return g_strdup_printf("%s\n%s", line, owner);
}

static char *describe_loop(SpuOutline *self, const SpuSelection *entry)
{
    g_autofree char *cost = spu_phrase_take_text(spu_phrase_of_cycles(spu_loop_cost(self->analysis, entry->loop)));
    g_autofree char *place = describe_place(self, entry);
    const SpuLoopHeat *heat = heat_of(self, entry->first_line);
    if (!heat)
        return g_strdup_printf("%s · %s", cost, place);
    double iterations = (double)heat->iterations, cycles = (double)heat->cycles;
    g_autofree char *share =
        spu_text_new(N_("%.0f%% of the run"), 100 * spu_ratio(cycles, (double)spu_page_get_heat(self->page)->cycles));
    g_autofree char *trips =
        spu_text_new(N_("%.10g × %.1f cycles"), round(10 * spu_ratio(iterations, (double)heat->entries)) / 10,
                     spu_ratio(cycles, iterations));
    return g_strdup_printf("%s · %s\n%s\n%s", cost, place, share, trips);
}

static void fill_row(SpuOutline *self, GtkListItem *item)
{
    guint position = gtk_list_item_get_position(item);
    if (position >= count_entries(self))
        return;
    SpuSelection entry = entry_at(self, position);
    GtkWidget *box = gtk_list_item_get_child(item);
    GtkLabel *title = GTK_LABEL(gtk_widget_get_first_child(box));
    spu_label_take_text(title, entry.kind == SPU_SELECTION_FUNCTION
                                   ? spu_text_new("%s", entry.label)
                                   : spu_phrase_take_text(spu_phrase_of_selection(&entry)));
    gtk_widget_set_tooltip_text(box, entry.label ? gtk_label_get_text(title) : NULL);
    char *detail = NULL;
    if (entry.kind == SPU_SELECTION_LOOP)
        detail = describe_loop(self, &entry);
    else if (entry.kind == SPU_SELECTION_FUNCTION)
        detail = spu_text_new(N_("Function · line %u"), entry.first_line);
    spu_label_take_text(GTK_LABEL(gtk_widget_get_last_child(box)), detail);
}

static void setup_cb(SpuOutline *self, GtkListItem *item)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    GtkWidget *detail = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                     "css-classes", (const char *[]){"caption", "dim-label", "numeric", NULL}, NULL);
    gtk_widget_set_valign(box, GTK_ALIGN_CENTER);
    gtk_box_append(GTK_BOX(box), title);
    gtk_box_append(GTK_BOX(box), detail);
    gtk_list_item_set_child(item, box);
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

static int compare_by_run(gconstpointer a, gconstpointer b, gpointer cycles)
{
    const guint64 *left = g_hash_table_lookup(cycles, *(gpointer const *)a);
    const guint64 *right = g_hash_table_lookup(cycles, *(gpointer const *)b);
    guint64 first = left ? *left : 0, second = right ? *right : 0;
    return (first < second) - (first > second);
}

static void sort_by_run(SpuOutline *self)
{
    g_autoptr(GHashTable) cycles = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->loops->len; i++) {
        const SpuLoopHeat *heat = heat_of(self, entry_at(self, i).first_line);
        if (heat)
            g_hash_table_insert(cycles, self->loops->pdata[i], (gpointer)&heat->cycles);
    }
    g_ptr_array_sort_with_data(self->loops, compare_by_run, cycles);
}

static void list_entries(SpuOutline *self, SpuAnalysis *analysis)
{
    guint before = count_entries(self);
    g_clear_pointer(&self->loops, g_ptr_array_unref);
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    self->analysis = spu_analysis_ref(analysis);
    self->loops = spu_loops_by_heat(analysis);
    if (spu_page_get_heat(self->page))
        sort_by_run(self);

    guint after = count_entries(self), kept = MIN(before, after);
    g_autofree const char **added = g_new0(const char *, after - kept + 1);
    for (guint i = 0; i < after - kept; i++)
        added[i] = "";
    gtk_string_list_splice(self->rows, kept, before - kept, added);
    spu_soon(&self->refill, refill_cb, self);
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
    if (position != gtk_single_selection_get_selected(self->choice) && position != GTK_INVALID_LIST_POSITION)
        gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", position);
    gtk_single_selection_set_selected(self->choice, position);
    self->is_updating = false;
}

static void document_changed_cb(SpuOutline *self)
{
    update(self, false);
}

static void heat_changed_cb(SpuOutline *self)
{
    update(self, true);
}

static void chosen_cb(SpuOutline *self)
{
    guint position = gtk_single_selection_get_selected(self->choice);
    if (self->is_updating || position >= count_entries(self))
        return;
    SpuSelection selection = entry_at(self, position);
    spu_page_select(self->page, &selection);
}

void spu_outline_step(SpuOutline *self, int step)
{
    guint count = count_entries(self), position = gtk_single_selection_get_selected(self->choice);
    SpuSelection selection = entry_at(self, position >= count ? 0 : (position + count + step) % count);
    spu_page_select(self->page, &selection);
}

void spu_outline_set_page(SpuOutline *self, SpuPage *page)
{
    self->page = g_object_ref(page);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(document_changed_cb), "selection", NULL);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(heat_changed_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->choice, "notify::selected", G_CALLBACK(chosen_cb), self, G_CONNECT_SWAPPED);
    update(self, true);
}

static void spu_outline_finalize(GObject *object)
{
    SpuOutline *self = SPU_OUTLINE(object);
    spu_soon_cancel(&self->refill);
    g_clear_pointer(&self->loops, g_ptr_array_unref);
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    g_hash_table_unref(self->bound);
    g_object_unref(self->page);
    G_OBJECT_CLASS(spu_outline_parent_class)->finalize(object);
}

static void spu_outline_class_init(SpuOutlineClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_outline_finalize;
}

static void spu_outline_init(SpuOutline *self)
{
    self->bound = g_hash_table_new(NULL, NULL);
    self->rows = gtk_string_list_new(NULL);
    self->choice = gtk_single_selection_new(G_LIST_MODEL(self->rows));
    gtk_single_selection_set_autoselect(self->choice, FALSE);
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_object(factory, "setup", G_CALLBACK(setup_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_cb), self, G_CONNECT_SWAPPED);
    GtkWidget *list = self->list = gtk_list_view_new(GTK_SELECTION_MODEL(self->choice), factory);
    gtk_widget_add_css_class(list, "navigation-sidebar");
    gtk_widget_add_css_class(list, "outline");
    spu_widget_take_name(list, g_strdup(_("Loops and functions")));
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                                  "child", list, NULL));
}
