#include "app/run/run-dialog.h"

#include "app/run/command-line.h"
#include "app/run/option-list.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "document/run-setup.h"

struct _SpuRunDialog {
    AdwWindow parent_instance;
    SpuPage *page;
    SpuDocument *document;
    GtkWidget *fields[SPU_N_SETTINGS]; /* an option list if the setting has a form, else an entry row */
    SpuOptionList *files;
    GtkLabel *problem, *command;
};

static const SpuOptionForm forms[SPU_N_SETTINGS] = {
    [SPU_SETTING_REGISTER] = {N_("Add a Register"), N_("Register number"), N_("Values"), SPU_BROWSE_NONE},
    [SPU_SETTING_LOAD] = {N_("Add a Buffer in Local Store"), N_("Address or symbol"), N_("Values or file"),
                          SPU_BROWSE_OPEN},
    [SPU_SETTING_MEMORY] = {N_("Add a Buffer in Main Memory"), N_("Effective address"), N_("Values or file"),
                            SPU_BROWSE_OPEN},
    [SPU_SETTING_DUMP] = {N_("Add a Result in Local Store"), N_("Address:length"), N_("File, or nothing to show it"),
                          SPU_BROWSE_SAVE},
    [SPU_SETTING_DUMP_MEMORY] = {N_("Add a Result in Main Memory"), N_("Address:length"),
                                 N_("File, or nothing to show it"), SPU_BROWSE_SAVE},
};
static const SpuOptionForm files_form = {N_("Add a File"), NULL, N_("Source, object or archive"), SPU_BROWSE_OPEN};

static guint accepted_signal;

G_DEFINE_FINAL_TYPE(SpuRunDialog, spu_run_dialog, ADW_TYPE_WINDOW)

static SpuSetup read_setup(SpuRunDialog *self)
{
    char **files = spu_option_list_dup_values(self->files);
    SpuSetup setup = {.files = files ? files : g_new0(char *, 1)};
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++) {
        if (forms[setting].add) {
            setup.values[setting] = spu_option_list_dup_values(SPU_OPTION_LIST(self->fields[setting]));
            continue;
        }
        g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->fields[setting]))));
        if (*text)
            spu_setup_add(&setup, setting, text);
    }
    return setup;
}

static void show_problem(SpuRunDialog *self, const SpuMessages *messages)
{
    const SpuMessage *error = messages ? spu_messages_first_error(messages) : NULL;
    spu_label_take_text(self->problem, error ? spu_describe_message(error) : NULL);
}

/* Pango would end a line after the hyphens of an option. */
static void keep_options_whole(GtkLabel *label)
{
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    const char *text = gtk_label_get_text(label);
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    for (const char *option = text; (option = strstr(option + 1, " --"));) {
        PangoAttribute *whole = pango_attr_allow_breaks_new(FALSE);
        whole->start_index = option + 1 - text;
        whole->end_index = whole->start_index + strcspn(option + 1, " ");
        pango_attr_list_insert(attributes, whole);
    }
    gtk_label_set_attributes(label, attributes);
}

static void changed_cb(SpuRunDialog *self)
{
    g_auto(SpuSetup) setup = read_setup(self);
    spu_label_take_text(self->command, spu_run_command_line(&setup, self->document));
    keep_options_whole(self->command);
}

static bool can_start(SpuRunDialog *self, const SpuSetup *setup, SpuMessages *messages)
{
    g_autoptr(SpuLaunch) launch = spu_revision_launch(spu_document_get_revision(self->document), setup, messages);
    show_problem(self, messages);
    return launch != NULL;
}

static void accept(GtkWidget *widget, const char *action, GVariant *parameter)
{
    SpuRunDialog *self = SPU_RUN_DIALOG(widget);
    g_auto(SpuSetup) setup = read_setup(self);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (!can_start(self, &setup, messages))
        return;
    spu_run_setup_keep(spu_page_get_memo(self->page), &setup, spu_document_get_revision(self->document)->object);
    g_signal_emit(self, accepted_signal, 0, g_str_equal(action, "dialog.step"));
    gtk_window_destroy(GTK_WINDOW(self));
}

static char *refuse_results(const char *name, bool is_written, gpointer data)
{
    return is_written ? NULL : g_strdup(name);
}

/* The files that results go to are this user's own affair, so a set-up that has any stays in the memo too. */
static void write_notes(GtkWidget *widget, const char *action, GVariant *parameter)
{
    SpuRunDialog *self = SPU_RUN_DIALOG(widget);
    g_auto(SpuSetup) setup = read_setup(self);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (!can_start(self, &setup, messages) || !spu_run_setup_write(self->document, &setup, messages)) {
        show_problem(self, messages);
        return;
    }
    bool writes_files = !spu_setup_rename_files(&setup, refuse_results, NULL);
    spu_run_setup_keep(spu_page_get_memo(self->page), writes_files ? &setup : NULL,
                       spu_document_get_revision(self->document)->object);
    g_autoptr(SpuPhrase) text = spu_phrase_new(N_("The set-up now stands in the source’s comments."));
    spu_page_notify(self->page, &(SpuNotice){SPU_TONE_PLAIN, text, _("Save"), "win.save"});
    gtk_window_destroy(GTK_WINDOW(self));
}

static void copy_command(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), gtk_label_get_text(SPU_RUN_DIALOG(widget)->command));
}

/* A file without main is most likely the function that the user is looking at. */
static void propose_entry(SpuSetup *setup, SpuDocument *document)
{
    const SpuAnalysis *analysis = spu_document_get_revision(document)->analysis;
    const SpuBlock *block = spu_flow_block_at(analysis->flow, spu_document_get_selection(document)->first);
    if (block && spu_default_entry(analysis->program) == SPU_NO_ADDRESS)
        spu_setup_add(setup, SPU_SETTING_ENTRY, analysis->flow->functions[block->function].name);
}

static void fill_field(SpuRunDialog *self, const SpuSetup *setup, SpuSetting setting)
{
    GtkWidget *field = self->fields[setting];
    if (forms[setting].add) {
        spu_option_list_fill(SPU_OPTION_LIST(field), &forms[setting], setup->values[setting]);
    } else if (setup->values[setting]) {
        bool is_list = setting >= SPU_SETTING_MAILBOX && setting <= SPU_SETTING_SIGNAL2;
        g_autofree char *text =
            is_list ? g_strjoinv(",", setup->values[setting]) : g_strdup(spu_setup_get(setup, setting));
        gtk_editable_set_text(GTK_EDITABLE(field), text);
    }
    g_signal_connect_object(field, "changed", G_CALLBACK(changed_cb), self, G_CONNECT_SWAPPED);
}

SpuRunDialog *spu_run_dialog_new(GtkWindow *parent, SpuPage *page, const SpuMessages *problems)
{
    SpuRunDialog *self = g_object_new(SPU_TYPE_RUN_DIALOG, "transient-for", parent, NULL);
    g_auto(SpuSetup) setup = spu_run_setup_recall(spu_page_get_memo(page));
    SpuDocument *document = self->document = spu_page_get_document(page);
    self->page = g_object_ref(page);
    spu_setup_take_notes(&setup, spu_document_get_revision(document)->object, NULL);
    if (!setup.values[SPU_SETTING_ENTRY] && !(setup.files && *setup.files))
        propose_entry(&setup, document);
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        fill_field(self, &setup, setting);
    spu_option_list_fill(self->files, &files_form, setup.files);
    g_signal_connect_object(self->files, "changed", G_CALLBACK(changed_cb), self, G_CONNECT_SWAPPED);
    show_problem(self, problems && !spu_messages_find(problems, "no-entry") ? problems : NULL);
    changed_cb(self);
    gtk_widget_grab_focus(self->fields[SPU_SETTING_ENTRY]);
    return self;
}

static void spu_run_dialog_finalize(GObject *object)
{
    g_object_unref(SPU_RUN_DIALOG(object)->page);
    G_OBJECT_CLASS(spu_run_dialog_parent_class)->finalize(object);
}

static void spu_run_dialog_class_init(SpuRunDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = spu_run_dialog_finalize;
    accepted_signal = g_signal_new("accepted", SPU_TYPE_RUN_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                   1, G_TYPE_BOOLEAN);
    g_type_ensure(SPU_TYPE_OPTION_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "run-dialog.ui");
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        gtk_widget_class_bind_template_child_full(widget_class, spu_setting_option(setting) + strlen("--"), FALSE,
                                                  G_STRUCT_OFFSET(SpuRunDialog, fields) + setting * sizeof(gpointer));
    gtk_widget_class_bind_template_child(widget_class, SpuRunDialog, files);
    gtk_widget_class_bind_template_child(widget_class, SpuRunDialog, problem);
    gtk_widget_class_bind_template_child(widget_class, SpuRunDialog, command);
    gtk_widget_class_install_action(widget_class, "dialog.accept", NULL, accept);
    gtk_widget_class_install_action(widget_class, "dialog.step", NULL, accept);
    gtk_widget_class_install_action(widget_class, "dialog.write-notes", NULL, write_notes);
    gtk_widget_class_install_action(widget_class, "dialog.copy-command", NULL, copy_command);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void spu_run_dialog_init(SpuRunDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_direction(GTK_WIDGET(self->command), GTK_TEXT_DIR_LTR);
}
