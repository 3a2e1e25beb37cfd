/* The bundled examples, in the Open menu and on the screen that shows while no file is open. */
#include "app/window/window-private.h"

#include "app/support/settings.h"

static const struct {
    const char *file, *title, *summary;
} examples[] = {
    {"drag-me.s", N_("Drag Me"), N_("Start here: one instruction is in the wrong place")},
    {"1-scalar.s", N_("1. Scalar"), N_("Brightens an image a pixel at a time")},
    {"2-simd.s", N_("2. SIMD"), N_("Sixteen pixels at once, with long waits")},
    {"3-unrolled.s", N_("3. Unrolled"), N_("Independent work fills the gaps")},
    {"4-balanced.s", N_("4. Balanced"), N_("Work moves to the idle pipe")},
    {"5-packed.s", N_("5. Packed"), N_("Both pipes are busy: unbroken Vs")},
};

static void add_to_menu(GMenu *menu, const char *title, const char *file)
{
    g_autoptr(GMenuItem) item = g_menu_item_new(title, NULL);
    g_menu_item_set_action_and_target(item, "win.open-example", "s", file);
    g_menu_append_item(menu, item);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_folder(SpuWindow *self, const char *folder, const char *title)
{
    g_autofree char *resource = g_strconcat(SPU_RESOURCES "examples/", folder, NULL);
    g_auto(GStrv) names = g_resources_enumerate_children(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    if (!names)
        return;
    g_autoptr(GMenu) section = g_menu_new();
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    for (char **name = names; *name; name++) {
        g_autofree char *file = g_strconcat(folder, "/", *name, NULL);
        add_to_menu(section, *name, file);
    }
    g_menu_append_section(self->examples_menu, title, G_MENU_MODEL(section));
}

void spu_window_list_examples(SpuWindow *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", _(examples[i].title), "subtitle",
                                      _(examples[i].summary), "activatable", TRUE, NULL);
        adw_action_row_add_suffix(ADW_ACTION_ROW(row), gtk_image_new_from_icon_name("go-next-symbolic"));
        gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "s", examples[i].file);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-example");
        gtk_list_box_append(self->examples, row);
        add_to_menu(self->examples_menu, _(examples[i].title), examples[i].file);
    }
    list_folder(self, "c", _("The Five Steps in C"));
    list_folder(self, "run", _("Programs to Run"));
}
