/* It proves as soon as it opens, and again whenever either side changes. */
#include "app/prove/prove-dialog.h"

#include "app/support/settings.h"
#include "app/support/task.h"
#include "app/support/wording.h"
#include "document/build.h"
#include "present/text.h"
#include "report/versions.h"

#define TITLE_CELLS 10
#define PATIENCE 10 /* how much longer Try Longer tries */

#define SPU_TYPE_PROVE_DIALOG (spu_prove_dialog_get_type())
G_DECLARE_FINAL_TYPE(SpuProveDialog, spu_prove_dialog, SPU, PROVE_DIALOG, AdwWindow)

struct _SpuProveDialog {
    AdwWindow parent_instance;
    GtkDropDown *rival;
    GtkStack *stack;
    AdwStatusPage *result;
    GtkLabel *inputs;
    GtkWidget *run, *longer;

    SpuPage *page;
    SpuSession *session;
    GPtrArray *rivals; /* SpuRevision, by the list's rows; NULL for the saved text, which has to be built */
    double seconds;
    SpuTask *task;
    SpuSetup counterexample;
};

G_DEFINE_FINAL_TYPE(SpuProveDialog, spu_prove_dialog, ADW_TYPE_WINDOW)

typedef struct {
    SpuBuild *saved; /* or NULL */
    SpuRevision *before, *after;
    SpuClaim claim;
    SpuMessages *messages;
    SpuProof *proof;
} Attempt;

static void attempt_work(gpointer data, const SpuJob *job)
{
    Attempt *self = data;
    if (self->saved) {
        spu_build_carry_out(self->saved, job);
        self->before = g_steal_pointer(&self->saved->revision);
        spu_messages_extend(self->messages, self->saved->messages);
    }
    if (self->before)
        self->proof = spu_proof_new(self->before->analysis, self->after->analysis, &self->claim, job, self->messages);
}

static void attempt_free(gpointer data)
{
    Attempt *self = data;
    g_clear_pointer(&self->saved, spu_build_free);
    g_clear_pointer(&self->before, spu_revision_unref);
    g_clear_pointer(&self->proof, spu_proof_free);
    spu_revision_unref(self->after);
    spu_messages_free(self->messages);
    g_free(self);
}

/* Takes @description. */
static void show_result(SpuProveDialog *self, const char *icon, const char *title, char *description)
{
    g_autofree char *markup = g_markup_escape_text(description ? description : "", -1);
    g_free(description);
    adw_status_page_set_icon_name(self->result, icon);
    adw_status_page_set_title(self->result, title);
    adw_status_page_set_description(self->result, markup);
    gtk_stack_set_visible_child_name(self->stack, "result");
}

/* A quadword is set off in words. */
static void add_value(GString *shown, const char *title, const char *value)
{
    g_autoptr(GRegex) quadword = g_regex_new("^0x(\\w{8})(\\w{8})(\\w{8})(\\w{8})$", G_REGEX_RAW, 0, NULL);
    g_autofree char *spaced = g_regex_replace(quadword, value, -1, 0, "\\1 \\2 \\3 \\4", 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(spaced, -1);
    int padding = MAX(TITLE_CELLS - (int)spu_text_cells(title), 1);
    g_string_append_printf(shown, "%s%s%*s%s", shown->len ? "\n" : "", title, padding, "", valid);
}

static void take_givens(SpuProveDialog *self, GString *shown, const GArray *givens, SpuSetting setting)
{
    bool is_register = setting == SPU_SETTING_REGISTER;
    for (guint i = 0; givens && i < givens->len; i++) {
        const SpuGiven *given = &g_array_index(givens, SpuGiven, i);
        g_autofree char *value = spu_words_spell(&given->value);
        g_autofree char *place = g_strdup_printf(is_register ? "$%u" : "0x%x", given->place);
        g_autofree char *option = is_register ? g_strdup_printf("%u=%s", given->place, value)
                                              : g_strdup_printf("%s=hex:%s", place, value + strlen("0x"));
        spu_setup_add(&self->counterexample, setting, option);
        add_value(shown, place, value);
    }
}

static void show_difference(SpuProveDialog *self, const SpuProof *proof)
{
    GString *shown = g_string_new(NULL);
    if (proof->entry)
        spu_setup_add(&self->counterexample, SPU_SETTING_ENTRY, proof->entry);
    take_givens(self, shown, proof->registers, SPU_SETTING_REGISTER);
    take_givens(self, shown, proof->memory, SPU_SETTING_LOAD);
    g_string_append(shown, shown->len ? "\n" : "");
    add_value(shown, _("was"), proof->value_before);
    add_value(shown, _("is now"), proof->value_after);
    spu_label_take_text(self->inputs, g_string_free(shown, FALSE));
    SpuPhrase *text = spu_phrase_new(N_("On these inputs, %s leaves another result in %s."),
                                     proof->entry ? proof->entry : _("the program"), proof->differs);
    gtk_widget_set_visible(self->run, TRUE);
    show_result(self, "dialog-error-symbolic", _("Different"), spu_phrase_take_text(text));
}

static char *describe_equality(const SpuPromises *promises)
{
    g_autofree char *words = spu_promises_spell(promises);
    SpuPhrase *text = spu_phrase_new(N_("Each function that both define computes the same, for every input."));
    return spu_phrase_take_text(
        spu_phrase_append(text, *words ? spu_phrase_new(N_("This rests on your promises: %s."), words) : NULL));
}

static void attempt_done(gpointer owner, gpointer data)
{
    SpuProveDialog *self = owner;
    const Attempt *attempt = data;
    const SpuProof *proof = attempt->proof;
    if (!proof) {
        show_result(self, "dialog-warning-symbolic", _("Cannot Compare"),
                    spu_describe_message(spu_messages_first_error(attempt->messages)));
    } else if (proof->verdict == SPU_VERDICT_EQUAL) {
        show_result(self, "emblem-ok-symbolic", _("Equal"), describe_equality(&attempt->claim.promises));
    } else if (proof->verdict == SPU_VERDICT_DIFFERENT) {
        show_difference(self, proof);
    } else {
        gtk_widget_set_visible(self->longer, TRUE);
        show_result(self, "dialog-question-symbolic", _("Undecided"), spu_phrase_as_sentence(proof->reason));
    }
}

static void start_proof(SpuProveDialog *self)
{
    static const SpuTaskCalls calls = {.work = attempt_work, .done = attempt_done, .free_data = attempt_free};
    SpuDocument *document = spu_page_get_document(self->page);
    SpuRevision *rival = self->rivals->pdata[gtk_drop_down_get_selected(self->rival)];
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){
        .saved = rival ? NULL
                       : spu_build_new(spu_document_get_saved(document), spu_document_is_c(document),
                                       spu_document_get_options(document), spu_document_get_cpu(document)),
        .before = rival ? spu_revision_ref(rival) : NULL,
        .after = spu_revision_ref(spu_document_get_revision(document)),
        .claim = {.promises = *spu_document_get_promises(document),
                  .only_common = true,
                  .seconds = self->seconds,
                  .wants_counterexample = true},
        .messages = spu_messages_new(),
    };
    spu_setup_clear(&self->counterexample);
    spu_label_take_text(self->inputs, NULL);
    gtk_widget_set_visible(self->run, FALSE);
    gtk_widget_set_visible(self->longer, FALSE);
    gtk_stack_set_visible_child_name(self->stack, "proving");
    spu_task_start(&self->task, &calls, self, attempt);
}

static void longer_cb(SpuProveDialog *self)
{
    self->seconds *= PATIENCE;
    start_proof(self);
}

static void run_cb(SpuProveDialog *self)
{
    spu_session_restart(self->session, &self->counterexample);
    gtk_window_close(GTK_WINDOW(self));
}

static void spu_prove_dialog_dispose(GObject *object)
{
    SpuProveDialog *self = SPU_PROVE_DIALOG(object);
    spu_task_abandon(&self->task);
    spu_setup_clear(&self->counterexample);
    G_OBJECT_CLASS(spu_prove_dialog_parent_class)->dispose(object);
    g_clear_pointer(&self->rivals, g_ptr_array_unref);
    g_clear_object(&self->session);
    g_clear_object(&self->page);
}

static void spu_prove_dialog_class_init(SpuProveDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_prove_dialog_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "prove-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuProveDialog, rival);
    gtk_widget_class_bind_template_child(widget_class, SpuProveDialog, stack);
    gtk_widget_class_bind_template_child(widget_class, SpuProveDialog, result);
    gtk_widget_class_bind_template_child(widget_class, SpuProveDialog, inputs);
    gtk_widget_class_bind_template_child(widget_class, SpuProveDialog, run);
    gtk_widget_class_bind_template_child(widget_class, SpuProveDialog, longer);
    gtk_widget_class_bind_template_callback(widget_class, run_cb);
    gtk_widget_class_bind_template_callback(widget_class, longer_cb);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rival_free(gpointer revision)
{
    if (revision)
        spu_revision_unref(revision);
}

static void spu_prove_dialog_init(SpuProveDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_direction(GTK_WIDGET(self->inputs), GTK_TEXT_DIR_LTR);
    self->rivals = g_ptr_array_new_with_free_func(rival_free);
    self->seconds = SPU_DEFAULT_PROOF_SECONDS;
}

/* It starts with the first that has something to prove. */
static void list_rivals(SpuProveDialog *self, const GPtrArray *versions)
{
    SpuDocument *document = spu_page_get_document(self->page);
    g_autoptr(GtkStringList) names = gtk_string_list_new((const char *[]){_("The saved file"), NULL});
    bool is_chosen = spu_document_is_modified(document);
    guint chosen = 0;
    g_ptr_array_add(self->rivals, NULL);
    for (guint i = 0; i < versions->len; i++) {
        const SpuVersion *version = versions->pdata[i];
        gtk_string_list_append(names, version->name);
        g_ptr_array_add(self->rivals, spu_revision_ref(version->revision));
        if (!is_chosen && !g_bytes_equal(version->revision->source, spu_document_get_revision(document)->source)) {
            is_chosen = true;
            chosen = i + 1;
        }
    }
    gtk_drop_down_set_model(self->rival, G_LIST_MODEL(names));
    gtk_drop_down_set_selected(self->rival, chosen);
}

void spu_prove_dialog_present(GtkWindow *parent, SpuSession *session, const GPtrArray *versions)
{
    SpuProveDialog *self = g_object_new(SPU_TYPE_PROVE_DIALOG, "transient-for", parent, NULL);
    SpuPage *page = spu_session_get_page(session);
    self->page = g_object_ref(page);
    self->session = g_object_ref(session);
    list_rivals(self, versions);
    g_signal_connect_swapped(self->rival, "notify::selected", G_CALLBACK(start_proof), self);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(start_proof), "revision", NULL);
    start_proof(self);
    gtk_window_present(GTK_WINDOW(self));
}
