#include "app/window/window-private.h"

#include "app/storage/recovery.h"
#include "app/support/focus-keeper.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "app/tab/saving.h"

#define NARROW_WIDTH 1400 /* below this the source would crowd the diagram */
#define TIGHT_WIDTH 1500
#define DRAWER_SHARE 0.4
#define TOAST_SECONDS 3

G_DEFINE_FINAL_TYPE(SpuWindow, spu_window, ADW_TYPE_APPLICATION_WINDOW)

SpuTab *spu_window_tab_at(SpuWindow *self, int position)
{
    return SPU_TAB(adw_tab_page_get_child(adw_tab_view_get_nth_page(self->tabs, position)));
}

void spu_window_toast(SpuWindow *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    if (self->toast)
        adw_toast_dismiss(self->toast);
    g_set_weak_pointer(&self->toast, adw_toast_new(markup));
    adw_toast_set_timeout(self->toast, TOAST_SECONDS);
    adw_toast_overlay_add_toast(self->toasts, self->toast);
}

bool spu_window_shows_source(SpuWindow *self)
{
    return self->is_narrow ? self->narrow_shows_source : g_settings_get_boolean(spu_settings(), "show-source");
}

static void lay_out_tab(SpuWindow *self, SpuTab *tab)
{
    spu_tab_lay_out(tab, (SpuTabLayout){spu_window_shows_source(self), self->is_narrow,
                                        self->is_tight && !self->is_narrow, gtk_widget_get_visible(self->drawer)});
}

static void update_source_panes(SpuWindow *self)
{
    for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++)
        lay_out_tab(self, spu_window_tab_at(self, i));
    spu_window_update_actions(self);
}

void spu_window_show_source(SpuWindow *self, bool shows)
{
    if (self->is_narrow)
        self->narrow_shows_source = shows;
    else
        g_settings_set_boolean(spu_settings(), "show-source", shows);
    update_source_panes(self);
}

static void source_wanted_cb(SpuWindow *self)
{
    spu_window_show_source(self, true);
}

bool spu_window_shows_panel(SpuWindow *self, const char *name)
{
    return gtk_widget_get_visible(self->drawer) && g_str_equal(gtk_stack_get_visible_child_name(self->panels), name);
}

void spu_window_show_panel(SpuWindow *self, const char *name)
{
    if (name && !gtk_widget_get_visible(self->drawer))
        gtk_paned_set_position(self->drawer_split,
                               (int)(gtk_widget_get_height(GTK_WIDGET(self->drawer_split)) * (1 - DRAWER_SHARE)));
    if (name)
        gtk_stack_set_visible_child_name(self->panels, name);
    gtk_widget_set_visible(self->drawer, name != NULL);
    update_source_panes(self);
}

static char *marked_name(SpuStorage *storage)
{
    g_autofree char *name = spu_storage_dup_name(storage);
    return g_strconcat(spu_storage_has_unsaved(storage) ? "• " : "", name, NULL);
}

static void update_title(SpuWindow *self)
{
    SpuStorage *storage = self->front ? spu_tab_get_storage(self->front) : NULL;
    const char *file = storage ? spu_storage_get_file(storage) : NULL;
    g_autofree char *name = storage ? marked_name(storage) : g_strdup("spuvis");
    g_autofree char *folder = file ? g_path_get_dirname(file) : NULL;
    g_autofree char *subtitle = folder ? g_filename_display_name(folder) : NULL;
    adw_window_title_set_title(self->title, name);
    adw_window_title_set_subtitle(self->title, subtitle);
    gtk_window_set_title(GTK_WINDOW(self), name);
}

static void update_tabs(SpuWindow *self)
{
    for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
        g_autofree char *name = marked_name(spu_tab_get_storage(spu_window_tab_at(self, i)));
        adw_tab_page_set_title(adw_tab_view_get_nth_page(self->tabs, i), name);
    }
    update_title(self);
    spu_window_update_actions(self);
}

static void show_source_if_no_diagram(SpuWindow *self)
{
    SpuDocument *document = self->front ? spu_tab_get_document(self->front) : NULL;
    if (document && !spu_document_get_revision(document) &&
        (spu_document_has_errors(document) || spu_document_is_c(document)))
        spu_window_show_source(self, true);
}

static void front_changed_cb(SpuWindow *self)
{
    AdwTabPage *page = adw_tab_view_get_selected_page(self->tabs);
    spu_window_drop_commands(self);
    self->front = page ? SPU_TAB(adw_tab_page_get_child(page)) : NULL;
    /* The tab view asks only for an allocation. GTK 4.8 loses a resize that is asked for during that, as the editor's
     * first is, and then draws nothing. */
    gtk_widget_queue_resize(GTK_WIDGET(self->tabs));
    gtk_widget_set_visible(self->welcome, page == NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->drawer_split), page != NULL);
    gtk_widget_set_visible(self->edit_tools, page != NULL);
    gtk_widget_set_visible(self->code_tools, page != NULL);
    adw_bin_set_child(self->run_slot, page ? GTK_WIDGET(spu_tab_get_run_panel(self->front)) : NULL);
    adw_bin_set_child(self->debug_slot, page ? GTK_WIDGET(spu_tab_get_debug_panel(self->front)) : NULL);
    spu_versions_panel_set_page(self->versions, page ? spu_tab_get_page(self->front) : NULL);
    show_source_if_no_diagram(self);
    update_title(self);
    spu_window_update_actions(self);
}

static void tab_finished_cb(SpuWindow *self, SpuTab *tab)
{
    adw_tab_view_close_page(self->tabs, adw_tab_view_get_page(self->tabs, GTK_WIDGET(tab)));
    if (self->is_closing)
        gtk_window_close(GTK_WINDOW(self));
}

void spu_window_add_tab(SpuWindow *self, SpuStorage *storage)
{
    SpuTab *tab = spu_tab_new(storage);
    SpuPage *page = spu_tab_get_page(tab);
    g_signal_connect_object(storage, "changed", G_CALLBACK(update_tabs), self, G_CONNECT_SWAPPED);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(spu_window_update_actions), "state", "selection",
                       "view", "cpu", "promises", "source", NULL);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(spu_window_resume_commands), "state", NULL);
    g_signal_connect_object(page, "picked", G_CALLBACK(spu_window_update_actions), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "stretch-changed", G_CALLBACK(spu_window_update_actions), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "proving-changed", G_CALLBACK(spu_window_update_actions), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "proving-changed", G_CALLBACK(spu_window_resume_commands), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "toast", G_CALLBACK(spu_window_toast), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "line-wanted", G_CALLBACK(source_wanted_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "draft-wanted", G_CALLBACK(spu_window_open_draft), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(tab, "finished", G_CALLBACK(tab_finished_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(spu_tab_get_session(tab), "changed", G_CALLBACK(spu_window_update_actions), self,
                            G_CONNECT_SWAPPED);
    spu_versions_panel_add_page(self->versions, page);
    lay_out_tab(self, tab);
    adw_tab_view_set_selected_page(self->tabs, adw_tab_view_append(self->tabs, GTK_WIDGET(tab)));
    update_tabs(self);
    spu_tab_focus_diagram(tab);
}

static bool ask_if_unsaved(SpuWindow *self, AdwTabPage *page)
{
    SpuTab *tab = SPU_TAB(adw_tab_page_get_child(page));
    if (!spu_storage_has_unsaved(spu_tab_get_storage(tab)))
        return false;
    adw_tab_view_set_selected_page(self->tabs, page);
    spu_tab_ask_before_closing(tab);
    return true;
}

static gboolean close_page_cb(SpuWindow *self, AdwTabPage *page)
{
    bool asks = ask_if_unsaved(self, page);
    if (asks)
        self->is_closing = false;
    else
        spu_versions_panel_remove_page(self->versions, spu_tab_get_page(SPU_TAB(adw_tab_page_get_child(page))));
    adw_tab_view_close_page_finish(self->tabs, page, !asks);
    return GDK_EVENT_STOP;
}

static gboolean spu_window_close_request(GtkWindow *window)
{
    SpuWindow *self = SPU_WINDOW(window);
    self->is_closing = true;
    for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
        if (ask_if_unsaved(self, adw_tab_view_get_nth_page(self->tabs, i)))
            return GDK_EVENT_STOP;
    }
    return GTK_WINDOW_CLASS(spu_window_parent_class)->close_request(window);
}

/* A file monitor misses changes behind a symbolic link and on some network drives. */
static void activity_changed_cb(SpuWindow *self)
{
    if (self->front && gtk_window_is_active(GTK_WINDOW(self)))
        spu_storage_check(spu_tab_get_storage(self->front));
}

static bool is_editing_source(SpuWindow *self)
{
    GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self));
    return self->front && focus && gtk_widget_is_ancestor(focus, GTK_WIDGET(spu_tab_get_source_pane(self->front)));
}

static void narrowness_changed_cb(gpointer data)
{
    SpuWindow *self = data;
    bool shows_c = self->front && spu_document_is_c(spu_tab_get_document(self->front)) && spu_window_shows_source(self);
    self->is_narrow = gtk_widget_get_width(GTK_WIDGET(self)) < NARROW_WIDTH;
    self->is_tight = gtk_widget_get_width(GTK_WIDGET(self)) < TIGHT_WIDTH;
    if (shows_c || is_editing_source(self))
        spu_window_show_source(self, true);
    else
        update_source_panes(self);
    show_source_if_no_diagram(self);
}

static void spu_window_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    SpuWindow *self = SPU_WINDOW(widget);
    GTK_WIDGET_CLASS(spu_window_parent_class)->size_allocate(widget, width, height, baseline);
    if (self->is_narrow != (width < NARROW_WIDTH) || self->is_tight != (width < TIGHT_WIDTH))
        spu_soon(&self->narrowing, narrowness_changed_cb, self);
}

static void recover(SpuWindow *self)
{
    g_autoptr(GPtrArray) copies = spu_recovery_list();
    for (guint i = 0; i < copies->len; i++) {
        SpuStorage *storage = spu_storage_recover(copies->pdata[i]);
        if (!storage)
            continue;
        spu_window_add_tab(self, storage);
        g_autoptr(SpuPhrase) text = spu_phrase_new(N_("These unsaved edits were recovered from the last session."));
        spu_page_notify(spu_storage_get_page(storage), &(SpuNotice){SPU_TONE_WARNING, text, _("Save"), "win.save"});
    }
}

SpuWindow *spu_window_new(GtkApplication *application)
{
    SpuWindow *self = g_object_new(SPU_TYPE_WINDOW, "application", application, NULL);
    g_settings_bind(spu_settings(), "window-width", self, "default-width", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(spu_settings(), "window-height", self, "default-height", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(spu_settings(), "window-maximized", self, "maximized", G_SETTINGS_BIND_DEFAULT);
    self->is_narrow = g_settings_get_int(spu_settings(), "window-width") < NARROW_WIDTH;
    spu_window_add_actions(self, application);
    spu_window_init_opening(self);
    spu_window_list_examples(self);
    g_signal_connect_swapped(self->tabs, "notify::selected-page", G_CALLBACK(front_changed_cb), self);
    g_signal_connect_swapped(self->tabs, "close-page", G_CALLBACK(close_page_cb), self);
    g_signal_connect_swapped(self->panels, "notify::visible-child", G_CALLBACK(spu_window_update_actions), self);
    g_signal_connect_swapped(self->versions, "changed", G_CALLBACK(spu_window_update_actions), self);
    g_signal_connect(self, "notify::is-active", G_CALLBACK(activity_changed_cb), NULL);
    front_changed_cb(self);
    recover(self);
    return self;
}

static void spu_window_dispose(GObject *object)
{
    SpuWindow *self = SPU_WINDOW(object);
    if (self->tabs) {
        g_signal_handlers_disconnect_by_data(self->tabs, self);
        g_signal_handlers_disconnect_by_data(self->panels, self);
        g_signal_handlers_disconnect_by_data(self->versions, self);
    }
    self->front = NULL;
    spu_window_drop_commands(self);
    spu_soon_cancel(&self->narrowing);
    g_clear_weak_pointer(&self->toast);
    G_OBJECT_CLASS(spu_window_parent_class)->dispose(object);
    self->tabs = NULL;
}

static void spu_window_class_init(SpuWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_window_dispose;
    widget_class->size_allocate = spu_window_size_allocate;
    GTK_WINDOW_CLASS(class)->close_request = spu_window_close_request;

    g_type_ensure(SPU_TYPE_VERSIONS_PANEL);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "window.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, title);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, open_button);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, run_button);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, edit_tools);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, code_tools);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, examples_menu);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, examples);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, welcome);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, tabs);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, drawer_split);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, drawer);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, panels);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, run_slot);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, debug_slot);
    gtk_widget_class_bind_template_child(widget_class, SpuWindow, versions);
    /* No accelerator, so that a text field under the focus gets the keys first. */
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste-new", NULL);
}

/* libadwaita 1.2 gives the arrow a tooltip, and no name for screen readers. */
static void name_arrow(AdwSplitButton *button)
{
    GtkWidget *arrow = gtk_widget_get_first_child(gtk_widget_get_last_child(GTK_WIDGET(button)));
    gtk_accessible_reset_relation(GTK_ACCESSIBLE(arrow), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    spu_widget_take_name(arrow, g_strdup(adw_split_button_get_dropdown_tooltip(button)));
}

static void spu_window_init(SpuWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    spu_keep_focus(GTK_WINDOW(self));
    name_arrow(self->open_button);
    name_arrow(self->run_button);
    /* The others are the editor's keys too. */
    adw_tab_view_set_shortcuts(self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_TAB | ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_TAB |
                                               ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_UP |
                                               ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_DOWN |
                                               ADW_TAB_VIEW_SHORTCUT_ALT_DIGITS);
}
