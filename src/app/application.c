#include "app/application.h"

#include "app/support/settings.h"
#include "app/window/preferences.h"
#include "app/window/window.h"
#include "config.h"

#include <gtksourceview/gtksource.h>

static SpuWindow *find_window(GtkApplication *application)
{
    for (GList *each = gtk_application_get_windows(application); each; each = each->next) {
        if (SPU_IS_WINDOW(each->data))
            return each->data;
    }
    return NULL;
}

static SpuWindow *present_window(GtkApplication *application)
{
    SpuWindow *window = find_window(application);
    if (!window)
        window = spu_window_new(application);
    gtk_window_present(GTK_WINDOW(window));
    return window;
}

static void activate_cb(GtkApplication *application)
{
    present_window(application);
}

static void open_cb(GtkApplication *application, GFile **files, int n_files)
{
    SpuWindow *window = present_window(application);
    for (int i = 0; i < n_files; i++)
        spu_window_open_file(window, files[i]);
}

static void about_cb(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    adw_show_about_window(GTK_WINDOW(find_window(application)), "application-name", "spuvis", "application-icon",
                          SPU_APP_ID, "version", SPU_VERSION, "comments",
                          _("See what each cycle of a Cell SPU does, and make its code faster."), "translator-credits",
                          _("translator-credits"), NULL);
}

static void preferences_cb(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    spu_preferences_present(GTK_WINDOW(find_window(application)));
}

static void quit_cb(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    gtk_window_close(GTK_WINDOW(find_window(application)));
}

static void style_changed_cb(GSettings *settings)
{
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), g_settings_get_enum(settings, "style"));
}

/* GTK goes by the locale or by its own translation, and either may be missing where ours is in use. */
static void follow_direction_of_translation(void)
{
    /* Translators: "rtl" if your language is written from right to left, or else "ltr". */
    if (g_str_equal(C_("direction of writing", "ltr"), "rtl"))
        gtk_widget_set_default_direction(GTK_TEXT_DIR_RTL);
}

static void startup_cb(GtkApplication *application)
{
    static const GActionEntry actions[] = {
        {.name = "about", .activate = about_cb},
        {.name = "preferences", .activate = preferences_cb},
        {.name = "quit", .activate = quit_cb},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
    gtk_application_set_accels_for_action(application, "app.preferences", (const char *[]){"<Control>comma", NULL});
    gtk_application_set_accels_for_action(application, "app.quit", (const char *[]){"<Control>q", NULL});
    gtk_window_set_default_icon_name(SPU_APP_ID);
    follow_direction_of_translation();

    gtk_source_init();
    gtk_source_language_manager_append_search_path(gtk_source_language_manager_get_default(),
                                                   "resource://" SPU_RESOURCES "language-specs");
    g_signal_connect(spu_settings(), "changed::style", G_CALLBACK(style_changed_cb), NULL);
    style_changed_cb(spu_settings());
}

static int local_options_cb(GApplication *application, GVariantDict *options)
{
    if (!g_variant_dict_contains(options, "version"))
        return -1;
    g_print("spuvis %s\n", SPU_VERSION);
    return EXIT_SUCCESS;
}

GApplication *spu_application_new(void)
{
    GApplication *self = G_APPLICATION(adw_application_new(SPU_APP_ID, G_APPLICATION_HANDLES_OPEN));
    g_application_set_option_context_parameter_string(self, _("[FILE…]"));
    g_application_set_option_context_summary(self,
                                             _("See what each cycle of a Cell SPU does, and make its code faster."));
    g_application_add_main_option(self, "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE, _("Print the version"),
                                  NULL);
    g_signal_connect(self, "handle-local-options", G_CALLBACK(local_options_cb), NULL);
    g_signal_connect_after(self, "startup", G_CALLBACK(startup_cb), NULL);
    g_signal_connect(self, "activate", G_CALLBACK(activate_cb), NULL);
    g_signal_connect(self, "open", G_CALLBACK(open_cb), NULL);
    return self;
}
