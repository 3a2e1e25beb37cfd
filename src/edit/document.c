/* A document's text: changing, assembling and saving it. */
#include "base/file.h"
#include "edit/document-private.h"

enum { SPLICED, CHANGED, N_SIGNALS };
static guint signals[N_SIGNALS];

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
    g_array_unref(self->taken_lines);
    g_hash_table_unref(self->pixels);
    G_OBJECT_CLASS(spu_document_parent_class)->finalize(object);
}

static void spu_document_class_init(SpuDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_document_finalize;
    signals[SPLICED] = g_signal_new("spliced", SPU_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                    2, G_TYPE_POINTER, G_TYPE_BYTES);
    signals[CHANGED] =
        g_signal_new("changed", SPU_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_document_init(SpuDocument *self)
{
    self->history = spu_history_new();
    self->taken_lines = g_array_new(FALSE, FALSE, sizeof(guint));
    self->pixels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void spu_document_emit_changed(SpuDocument *self)
{
    g_signal_emit(self, signals[CHANGED], 0);
}

static void forget_messages(SpuDocument *self)
{
    spu_messages_free(self->messages);
    self->messages = spu_messages_new();
}

/* @edit leads from the revision's text to the present one. If it is NULL, the two are compared. */
static void assemble(SpuDocument *self, const SpuEdit *edit)
{
    g_autoptr(SpuEdit) difference =
        self->revision && !edit ? spu_edit_between(self->revision->source, self->source) : NULL;
    SpuModel model = spu_document_model(self);
    edit = edit ? edit : difference;
    g_autoptr(GArray) taken =
        self->revision ? spu_follow_taken_lines(&model, self->revision->source, edit, self->source) : NULL;
    if (taken)
        model.taken_lines = (const guint *)(void *)taken->data;
    forget_messages(self);
    SpuRevision *revision = spu_revision_new(self->source, &self->options, &model, self->messages);
    self->is_current = revision != NULL;
    if (revision)
        spu_document_take_revision(self, revision, edit);
}

SpuDocument *spu_document_new(SpuInput *input, const SpuAsmOptions *options, const SpuModel *model)
{
    SpuDocument *self = g_object_new(SPU_TYPE_DOCUMENT, NULL);
    self->input = input;
    self->options = spu_asm_options_copy(
        &(SpuAsmOptions){input->path, options ? options->include_dirs : NULL, options ? options->defines : NULL});
    self->source = g_bytes_ref(input->source);
    self->saved = g_bytes_ref(input->source);
    self->cpu = model && model->cpu ? model->cpu : &spu_cpu_cell;
    if (model)
        g_array_append_vals(self->taken_lines, model->taken_lines, model->n_taken_lines);
    assemble(self, NULL);
    return self;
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

bool spu_document_is_current(SpuDocument *self)
{
    return self->is_current;
}

const SpuMessages *spu_document_get_messages(SpuDocument *self)
{
    return self->messages;
}

static void splice(SpuDocument *self, const SpuEdit *edit)
{
    g_autoptr(GBytes) old = self->source;
    self->source = spu_edit_apply(edit, old);
    g_signal_emit(self, signals[SPLICED], 0, edit, old);
}

static void make_edit(SpuDocument *self, const SpuEdit *edit, bool joins)
{
    spu_history_record(self->history, edit, self->source, joins);
    splice(self, edit);
    assemble(self, self->is_current ? edit : NULL);
}

bool spu_document_apply(SpuDocument *self, const SpuChange *change)
{
    if (!self->is_current || !g_bytes_equal(change->before->source, self->source))
        return false;
    if (change->edit->splices->len) {
        make_edit(self, change->edit, false);
        spu_document_emit_changed(self);
    }
    return true;
}

void spu_document_splice(SpuDocument *self, gsize begin, gsize end, const char *text, gsize length, bool joins)
{
    g_autoptr(SpuEdit) edit = spu_edit_new();
    spu_edit_splice(edit, begin, end, text, (gssize)length);
    make_edit(self, edit, joins);
    spu_document_emit_changed(self);
}

void spu_document_reload(SpuDocument *self, SpuInput *input)
{
    g_autoptr(SpuEdit) edit = spu_edit_between(self->source, input->source);
    spu_input_free(self->input);
    self->input = input;
    g_bytes_unref(self->saved);
    self->saved = g_bytes_ref(input->source);
    /* The same text can have other includes now. */
    if (edit->splices->len)
        make_edit(self, edit, false);
    else
        assemble(self, NULL);
    spu_document_emit_changed(self);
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
    const SpuEdit *edit = NULL;
    guint count = 0;
    for (bool has_more = true; has_more; count++) {
        edit = step(self->history, &has_more);
        splice(self, edit);
    }
    assemble(self, self->is_current && count == 1 ? edit : NULL);
    spu_document_emit_changed(self);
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

bool spu_document_needs_path(SpuDocument *self)
{
    return self->input->kind != SPU_INPUT_SOURCE && !self->is_saved_as_source;
}

bool spu_document_save(SpuDocument *self, const char *path, SpuMessages *messages)
{
    gsize length;
    const void *bytes = g_bytes_get_data(self->source, &length);
    if (self->input->kind != SPU_INPUT_SOURCE && spu_file_is_same(path, self->input->path))
        return spu_error(messages, "unwritable", &(SpuPosition){.file = path},
                         N_("this is the binary that was opened, which is never overwritten; choose another name"));
    if (!spu_file_write(path, bytes, length, messages))
        return false;
    g_bytes_unref(self->saved);
    self->saved = g_bytes_ref(self->source);
    self->is_saved_as_source = true;
    /* The name decides where includes are sought, and whether cpp runs. */
    if (!g_str_equal(path, self->options.path)) {
        char *copy = g_strdup(path);
        g_free((char *)self->options.path);
        self->options.path = copy;
        assemble(self, NULL);
    }
    spu_document_emit_changed(self);
    return true;
}

const SpuAsmOptions *spu_document_get_options(SpuDocument *self)
{
    return &self->options;
}

void spu_document_set_options(SpuDocument *self, const char *const *include_dirs, const char *const *defines)
{
    SpuAsmOptions options = spu_asm_options_copy(&(SpuAsmOptions){self->options.path, include_dirs, defines});
    spu_asm_options_clear(&self->options);
    self->options = options;
    assemble(self, NULL);
    spu_document_emit_changed(self);
}
