/* A document's text: changing, building and saving it. */
#include "base/file.h"
#include "document/build.h"
#include "document/document-private.h"
#include "rewrite/lines.h"

static guint spliced_signal;

G_DEFINE_FINAL_TYPE(SpuDocument, spu_document, G_TYPE_OBJECT)

static void spu_document_finalize(GObject *object)
{
    SpuDocument *self = SPU_DOCUMENT(object);
    spu_input_free(self->input);
    spu_asm_options_clear(&self->options);
    g_bytes_unref(self->source);
    g_bytes_unref(self->saved);
    spu_history_free(self->history);
    g_clear_pointer(&self->revision, spu_revision_unref);
    g_clear_pointer(&self->opening, spu_revision_unref);
    spu_messages_free(self->messages);
    g_clear_pointer(&self->built, g_bytes_unref);
    g_clear_pointer(&self->unbuilt, spu_edit_free);
    g_ptr_array_unref(self->dependencies);
    g_cancellable_cancel(self->build);
    g_clear_object(&self->build);
    g_hash_table_unref(self->pixels);
    g_hash_table_unref(self->fitting);
    G_OBJECT_CLASS(spu_document_parent_class)->finalize(object);
}

static void spu_document_class_init(SpuDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_document_finalize;
    spu_document_install_properties(G_OBJECT_CLASS(class));
    spliced_signal = g_signal_new("spliced", SPU_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                                  G_TYPE_POINTER, G_TYPE_BYTES);
}

static void spu_document_init(SpuDocument *self)
{
    self->history = spu_history_new();
    self->fitting = g_hash_table_new(NULL, NULL);
    self->messages = spu_messages_new();
    self->dependencies = g_ptr_array_new();
    self->pixels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* The revision is of the present text, if it has no errors. */
static void settle(SpuDocument *self, SpuRevision *revision)
{
    self->is_building = false;
    self->has_errors = !revision;
    spu_document_touch(self, PROP_STATE);
    if (!revision)
        return;
    if (revision->program->fixed_addresses)
        g_hash_table_add(self->fitting, GUINT_TO_POINTER(g_bytes_hash(self->source)));
    g_autoptr(SpuEdit) edit = g_steal_pointer(&self->unbuilt);
    spu_document_take_revision(self, revision, edit);
    g_clear_pointer(&self->built, g_bytes_unref);
    self->built = g_bytes_ref(self->source);
}

static void take_build(SpuDocument *self, SpuBuild *build)
{
    spu_messages_free(self->messages);
    self->messages = g_steal_pointer(&build->messages);
    spu_document_touch(self, PROP_MESSAGES);
    /* A build that fails may not have come to the file that will mend it. */
    if (build->revision || build->dependencies->len >= self->dependencies->len) {
        g_ptr_array_unref(self->dependencies);
        self->dependencies = g_steal_pointer(&build->dependencies);
        spu_document_touch(self, PROP_DEPENDENCIES);
    }
    settle(self, build->revision);
}

/* The file itself fits, and so does whatever Undo and Redo come back to. */
static bool must_check_fit(SpuDocument *self)
{
    return self->revision && self->revision->program->fixed_addresses && !spu_document_is_c(self) &&
           !g_bytes_equal(self->source, self->input->source) &&
           !g_hash_table_contains(self->fitting, GUINT_TO_POINTER(g_bytes_hash(self->source)));
}

static SpuBuild *describe_build(SpuDocument *self)
{
    SpuBuild *build = spu_build_new(self->source, spu_document_is_c(self), &self->options, self->cpu);
    build->to_fit = must_check_fit(self) ? spu_revision_ref(self->revision) : NULL;
    return build;
}

static void build_cb(GTask *task, gpointer source, gpointer build, GCancellable *cancellable)
{
    spu_build_carry_out(build, &(SpuJob){.cancellable = cancellable});
    g_task_return_boolean(task, TRUE);
}

static void start_build(SpuDocument *self);

static void built_cb(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autofree GWeakRef *document = data;
    g_autoptr(SpuDocument) self = g_weak_ref_get(document);
    g_weak_ref_clear(document);
    if (!self)
        return;
    g_autoptr(GCancellable) job = g_steal_pointer(&self->build);
    if (!g_cancellable_is_cancelled(job))
        take_build(self, g_task_get_task_data(G_TASK(result)));
    else if (self->is_building)
        start_build(self);
    spu_document_announce(self);
}

/* One job at a time, so that quick typing cannot pile them up: the next starts when a cancelled one has ended. */
static void start_build(SpuDocument *self)
{
    if (!self->is_building)
        spu_document_touch(self, PROP_STATE);
    self->is_building = true;
    if (self->build) {
        g_cancellable_cancel(self->build);
        return;
    }
    GWeakRef *document = g_new(GWeakRef, 1);
    g_weak_ref_init(document, self);
    self->build = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->build, built_cb, document);
    g_task_set_task_data(task, describe_build(self), (GDestroyNotify)spu_build_free);
    g_task_run_in_thread(task, build_cb);
}

void spu_document_rebuild(SpuDocument *self)
{
    start_build(self);
    spu_document_announce(self);
}

static void set_options(SpuDocument *self, SpuAsmOptions options, const char *path)
{
    options.path = path;
    options = spu_asm_options_copy(&options);
    spu_asm_options_clear(&self->options);
    self->options = options;
    spu_document_touch(self, PROP_OPTIONS);
}

SpuDocument *spu_document_new(SpuInput *input, const SpuAsmOptions *options, const SpuCpu *cpu)
{
    SpuDocument *self = g_object_new(SPU_TYPE_DOCUMENT, NULL);
    self->input = input;
    set_options(self, options ? *options : (SpuAsmOptions){0}, input->path);
    self->source = g_bytes_ref(input->source);
    self->saved = g_bytes_ref(input->source);
    self->cpu = cpu ? cpu : &spu_cpu_cell;
    if (spu_document_is_c(self)) {
        start_build(self);
    } else {
        g_autoptr(SpuBuild) build = describe_build(self);
        spu_build_carry_out(build, NULL);
        take_build(self, build);
    }
    self->unannounced = 0;
    return self;
}

bool spu_document_is_c(SpuDocument *self)
{
    return self->input->kind == SPU_INPUT_C;
}

const SpuInput *spu_document_get_input(SpuDocument *self)
{
    return self->input;
}

const char *spu_document_get_path(SpuDocument *self)
{
    return self->options.path;
}

GBytes *spu_document_get_source(SpuDocument *self)
{
    return self->source;
}

SpuRevision *spu_document_get_revision(SpuDocument *self)
{
    return self->revision;
}

GBytes *spu_document_get_built_source(SpuDocument *self)
{
    return self->built;
}

SpuDocumentState spu_document_get_state(SpuDocument *self)
{
    return self->is_building ? SPU_DOCUMENT_BUILDING : self->has_errors ? SPU_DOCUMENT_BROKEN : SPU_DOCUMENT_CURRENT;
}

bool spu_document_is_current(SpuDocument *self)
{
    return spu_document_get_state(self) == SPU_DOCUMENT_CURRENT;
}

bool spu_document_has_errors(SpuDocument *self)
{
    return self->has_errors;
}

const GPtrArray *spu_document_get_dependencies(SpuDocument *self)
{
    return self->dependencies;
}

const SpuMessages *spu_document_get_messages(SpuDocument *self)
{
    return self->messages;
}

static void splice(SpuDocument *self, const SpuEdit *edit)
{
    g_autoptr(GBytes) old = self->source;
    g_clear_pointer(&self->unbuilt, spu_edit_free);
    self->unbuilt = old == self->built ? spu_edit_copy(edit) : NULL;
    self->source = spu_edit_apply(edit, old);
    self->is_building = true;
    spu_document_touch(self, PROP_STATE);
    spu_document_touch(self, PROP_SOURCE);
    spu_document_touch(self, PROP_MODIFIED);
    g_signal_emit(self, spliced_signal, 0, edit, old);
}

static void make_edit(SpuDocument *self, const SpuEdit *edit, bool joins)
{
    spu_history_record(self->history, edit, self->source, joins);
    splice(self, edit);
}

/* A Change comes assembled, so the warnings are the old ones. Those about the lines that it rewrites are dropped. */
static void follow_messages(SpuDocument *self, const SpuChange *change)
{
    GPtrArray *list = self->messages->list;
    for (guint i = list->len; i-- > 0;) {
        SpuMessage *message = list->pdata[i];
        if (!message->line || g_strcmp0(message->file, self->options.path) != 0)
            continue;
        gsize start = spu_line_offset(change->before->source, message->line);
        gsize moved = spu_edit_map(change->edit, start);
        message->line = spu_line_number(change->after->source, moved);
        if (spu_edit_map(change->edit, start + 1) == moved) {
            g_ptr_array_remove_index(list, i);
            self->messages->n_others--;
        }
        spu_document_touch(self, PROP_MESSAGES);
    }
}

bool spu_document_apply(SpuDocument *self, const SpuChange *change)
{
    /* The same text may mean something else, under other macros or with other includes. */
    if (spu_document_is_c(self) || !spu_document_is_current(self) || change->before->program != self->revision->program)
        return false;
    if (change->edit->splices->len == 0)
        return true;
    make_edit(self, change->edit, false);
    follow_messages(self, change);
    settle(self, change->after);
    spu_document_announce(self);
    return true;
}

void spu_document_edit(SpuDocument *self, const SpuEdit *edit, bool joins)
{
    make_edit(self, edit, joins);
    spu_document_rebuild(self);
}

void spu_document_splice(SpuDocument *self, gsize begin, gsize end, const char *text, gsize length, bool joins)
{
    g_autoptr(SpuEdit) edit = spu_edit_new();
    spu_edit_splice(edit, begin, end, text, (gssize)length);
    spu_document_edit(self, edit, joins);
}

static void set_saved(SpuDocument *self, GBytes *saved)
{
    g_bytes_unref(self->saved);
    self->saved = g_bytes_ref(saved);
    spu_document_touch(self, PROP_MODIFIED);
}

void spu_document_reload(SpuDocument *self, SpuInput *input)
{
    g_autoptr(SpuEdit) edit = spu_edit_between(self->source, input->source);
    spu_input_free(self->input);
    self->input = input;
    set_saved(self, input->source);
    if (edit->splices->len)
        make_edit(self, edit, false);
    /* Even the same text can have other includes now. */
    spu_document_rebuild(self);
}

void spu_document_take_as_saved(SpuDocument *self)
{
    set_saved(self, self->source);
    spu_document_announce(self);
}

GBytes *spu_document_get_saved(SpuDocument *self)
{
    return self->saved;
}

bool spu_document_can_undo(SpuDocument *self)
{
    return spu_history_can_undo(self->history);
}

bool spu_document_can_redo(SpuDocument *self)
{
    return spu_history_can_redo(self->history);
}

static void travel(SpuDocument *self, const SpuEdit *(*step)(SpuHistory *, bool *))
{
    for (bool has_more = true; has_more;)
        splice(self, step(self->history, &has_more));
    spu_document_rebuild(self);
}

void spu_document_undo(SpuDocument *self)
{
    if (spu_document_can_undo(self))
        travel(self, spu_history_undo);
}

void spu_document_redo(SpuDocument *self)
{
    if (spu_document_can_redo(self))
        travel(self, spu_history_redo);
}

bool spu_document_is_modified(SpuDocument *self)
{
    return !g_bytes_equal(self->source, self->saved);
}

static bool is_disassembly(SpuDocument *self)
{
    return self->input->kind != SPU_INPUT_SOURCE && !spu_document_is_c(self);
}

bool spu_document_needs_path(SpuDocument *self)
{
    return is_disassembly(self) && !self->is_saved_as_source;
}

static bool spares_dependencies(SpuDocument *self, const char *path, SpuMessages *messages)
{
    for (guint i = 0; i < self->dependencies->len; i++)
        if (!spu_file_spares(path, self->dependencies->pdata[i], messages))
            return false;
    return true;
}

bool spu_document_spares(SpuDocument *self, const char *path, SpuMessages *messages)
{
    return spu_file_spares(path, self->options.path, messages) && spu_file_spares(path, self->input->path, messages) &&
           spares_dependencies(self, path, messages);
}

bool spu_document_save(SpuDocument *self, const char *path, SpuMessages *messages)
{
    gsize length;
    const void *bytes = g_bytes_get_data(self->source, &length);
    if (is_disassembly(self) && spu_file_is_same(path, self->input->path))
        return spu_error(messages, "unwritable", &(SpuPosition){.file = path},
                         N_("this is the binary that was opened, which is never overwritten; choose another name"));
    if (spu_document_is_c(self) != spu_path_is_c(path))
        return spu_error(messages, "unwritable", &(SpuPosition){.file = path},
                         N_("C, and nothing else, is saved under a name that ends in .c; choose another name"));
    if (!spares_dependencies(self, path, messages) || !spu_file_write(path, bytes, length, messages))
        return false;
    set_saved(self, self->source);
    self->is_saved_as_source = true;
    /* The name decides where includes are sought, and whether cpp runs. */
    if (!g_str_equal(path, self->options.path)) {
        set_options(self, self->options, path);
        start_build(self);
    }
    spu_document_announce(self);
    return true;
}

const SpuAsmOptions *spu_document_get_options(SpuDocument *self)
{
    return &self->options;
}

void spu_document_set_options(SpuDocument *self, const SpuAsmOptions *options)
{
    set_options(self, *options, self->options.path);
    spu_document_rebuild(self);
}
