#include "app/window/preferences.h"

#include "app/support/settings.h"
#include "base/shell.h"

#include <glib/gi18n-lib.h>

/* In the order of the list in preferences.ui. */
static const AdwColorScheme styles[] = {ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                        ADW_COLOR_SCHEME_FORCE_DARK};

static void style_chosen_cb(AdwComboRow *row)
{
    g_settings_set_enum(spu_settings(), "style", styles[adw_combo_row_get_selected(row)]);
}

static void bind_style(AdwComboRow *row)
{
    for (guint i = 0; i < G_N_ELEMENTS(styles); i++) {
        if ((int)styles[i] == g_settings_get_enum(spu_settings(), "style"))
            adw_combo_row_set_selected(row, i);
    }
    g_signal_connect(row, "notify::selected", G_CALLBACK(style_chosen_cb), NULL);
}

static void words_entered_cb(GtkWidget *row, const char *key)
{
    g_auto(GStrv) words = spu_shell_split(gtk_editable_get_text(GTK_EDITABLE(row)));
    if (!words) {
        gtk_widget_add_css_class(row, "error");
        adw_preferences_window_add_toast(ADW_PREFERENCES_WINDOW(gtk_widget_get_root(row)),
                                         adw_toast_new(_("A closing quotation mark is missing")));
        return;
    }
    gtk_widget_remove_css_class(row, "error");
    g_settings_set_strv(spu_settings(), key, (const char *const *)words);
}

static void bind_words(GObject *row, const char *key)
{
    g_auto(GStrv) words = g_settings_get_strv(spu_settings(), key);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = spu_shell_quote(*word);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
    }
    gtk_editable_set_text(GTK_EDITABLE(row), text->str);
    g_signal_connect(row, "apply", G_CALLBACK(words_entered_cb), (gpointer)key);
}

static void compiler_entered_cb(GtkEditable *row)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(row)));
    g_settings_set_string(spu_settings(), "compiler", name);
}

static void bind_compiler(GObject *row)
{
    g_settings_bind(spu_settings(), "compiler", row, "text", G_SETTINGS_BIND_GET);
    g_signal_connect(row, "apply", G_CALLBACK(compiler_entered_cb), NULL);
}

void spu_preferences_present(GtkWindow *parent)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(SPU_RESOURCES "preferences.ui");
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    bind_style(ADW_COMBO_ROW(gtk_builder_get_object(builder, "style")));
    bind_compiler(gtk_builder_get_object(builder, "compiler"));
    bind_words(gtk_builder_get_object(builder, "include_folders"), "include-folders");
    bind_words(gtk_builder_get_object(builder, "defines"), "defines");
    gtk_window_set_transient_for(window, parent);
    gtk_window_present(window);
}
