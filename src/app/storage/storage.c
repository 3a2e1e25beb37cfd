#include "app/storage/storage.h"

#include "app/storage/dependency-watch.h"
#include "app/storage/file-watch.h"
#include "app/storage/recovery.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "base/file.h"
#include "document/given-names.h"

#include <glib/gstdio.h>

#define SETTLE_MS 150 /* a compiler writes its output in several pieces */
#define COPY_DELAY_MS 500

struct _SpuStorage {
    GObject parent_instance;
    SpuPage *page;
    SpuDocument *document;
    SpuMemo *memo; /* a draft's goes with its recovery copy */
    char *file;
    bool is_precious, is_discarded;

    SpuInputOptions options; /* owns its member; its marks are in @marks */
    GArray *marks;
    GPtrArray *unmarked; /* GBytes: the text before each mark, by which one that was undone is known */

    char *known;    /* the checksum of the file as it was read or saved */
    char *declined; /* that of a newer file, which the user has chosen not to load */
    bool has_conflict;
    GPtrArray *monitors;
    guint settle_timer;
    SpuDependencyWatch *dependencies;
    SpuFigures before_reload;
    bool awaits_cost;

    char *copy;
    guint copy_timer;
    bool copy_exists, copy_has_failed;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(SpuStorage, spu_storage, G_TYPE_OBJECT)

SpuPage *spu_storage_get_page(SpuStorage *self)
{
    return self->page;
}

const char *spu_storage_get_file(SpuStorage *self)
{
    return self->file;
}

char *spu_storage_dup_name(SpuStorage *self)
{
    g_autofree char *name =
        g_filename_display_basename(self->file ? self->file : spu_document_get_path(self->document));
    g_autofree char *member = self->options.member ? g_utf8_make_valid(self->options.member, -1) : NULL;
    return member ? g_strdup_printf("%s(%s)", name, member) : g_steal_pointer(&name);
}

bool spu_storage_has_unsaved(SpuStorage *self)
{
    return !self->is_discarded && (self->is_precious || spu_document_is_modified(self->document));
}

bool spu_storage_needs_path(SpuStorage *self)
{
    return !self->file || spu_document_needs_path(self->document);
}

bool spu_storage_has_conflict(SpuStorage *self)
{
    return self->has_conflict;
}

static gboolean write_copy_cb(gpointer data)
{
    SpuStorage *self = data;
    g_autofree char *path = g_strdup(self->file ? self->file : spu_document_get_path(self->document));
    SpuRescue rescue = {path, !self->file, self->known, spu_document_get_source(self->document)};
    self->copy_timer = 0;
    if (spu_recovery_write(self->copy, &rescue)) {
        self->copy_exists = true;
        if (!self->file)
            spu_memo_move(self->memo, self->copy);
    } else if (!self->copy_has_failed) {
        self->copy_has_failed = true;
        spu_page_toast(self->page, _("Cannot keep a recovery copy of the unsaved edits"));
    }
    return G_SOURCE_REMOVE;
}

static void remove_copy(SpuStorage *self)
{
    g_clear_handle_id(&self->copy_timer, g_source_remove);
    if (!self->file)
        spu_memo_forget(self->memo);
    if (self->copy_exists)
        self->copy_exists = g_remove(self->copy) != 0;
}

static void schedule_copy(SpuStorage *self)
{
    if (!self->copy_timer)
        self->copy_timer = g_timeout_add(COPY_DELAY_MS, write_copy_cb, self);
}

static void announce(SpuStorage *self)
{
    if (!spu_storage_has_unsaved(self))
        remove_copy(self);
    g_signal_emit(self, changed_signal, 0);
}

void spu_storage_discard(SpuStorage *self)
{
    self->is_discarded = true;
    announce(self);
}

static char *checksum_of(GBytes *bytes)
{
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
}

static void know(SpuStorage *self, GBytes *bytes)
{
    g_free(self->known);
    self->known = checksum_of(bytes);
    self->has_conflict = false;
    g_clear_pointer(&self->declined, g_free);
}

/* NULL unless the file is there and differs. A pipe cannot be read twice. */
static char *newer_checksum(SpuStorage *self)
{
    if (!self->file || !g_file_test(self->file, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(GBytes) bytes = spu_file_read(self->file, NULL, NULL);
    g_autofree char *checksum = bytes ? checksum_of(bytes) : NULL;
    return g_strcmp0(checksum, self->known) == 0 ? NULL : g_steal_pointer(&checksum);
}

bool spu_storage_is_outdated(SpuStorage *self)
{
    g_autofree char *checksum = newer_checksum(self);
    return checksum != NULL;
}

static const SpuInputOptions *input_options(SpuStorage *self)
{
    self->options.marks = (const SpuMark *)(void *)self->marks->data;
    self->options.n_marks = self->marks->len;
    self->options.may_be_empty = !spu_document_needs_path(self->document);
    return &self->options;
}

/* @after is NULL until the new text has been built. */
static void tell_of_reload(SpuStorage *self, const SpuFigures *after)
{
    g_autoptr(SpuPhrase) text = spu_phrase_new(N_("The file has changed, and was loaded again."));
    double gain = after ? spu_gain_between(&self->before_reload, after) : 0;
    if (after) {
        SpuPhrase *speed_up = spu_phrase_of_speed_up(&self->before_reload, after);
        text = spu_phrase_append(text, speed_up ? speed_up : spu_phrase_of_gain(gain));
    }
    spu_page_notify(self->page, &(SpuNotice){spu_tone_of_gain(gain), text, NULL, NULL});
}

void spu_storage_reload(SpuStorage *self)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuInput *input = spu_input_open(self->file, input_options(self), messages);
    if (!input) {
        spu_page_refuse(self->page, messages);
        return;
    }
    spu_given_names_restore(self->memo, input, input_options(self));
    bool had_cost = spu_document_is_current(self->document);
    if (had_cost)
        self->before_reload = *spu_document_get_figures(self->document);
    know(self, input->original);
    spu_document_reload(self->document, input);
    self->awaits_cost = had_cost;
    tell_of_reload(self, NULL);
    announce(self);
}

static void state_changed_cb(SpuStorage *self)
{
    spu_given_names_keep(self->memo, self->document);
    if (self->awaits_cost && spu_document_is_current(self->document))
        tell_of_reload(self, spu_document_get_figures(self->document));
    self->awaits_cost &= spu_document_get_state(self->document) == SPU_DOCUMENT_BUILDING;
}

void spu_storage_check(SpuStorage *self)
{
    g_autofree char *checksum = newer_checksum(self);
    if (checksum && !spu_storage_has_unsaved(self)) {
        spu_storage_reload(self);
        return;
    }
    self->has_conflict = checksum && g_strcmp0(checksum, self->declined) != 0;
    announce(self);
}

void spu_storage_keep_edits(SpuStorage *self)
{
    g_free(self->declined);
    self->declined = newer_checksum(self);
    self->has_conflict = false;
    announce(self);
}

static void set_file(SpuStorage *self, const char *path);

static gboolean settled_cb(gpointer data)
{
    SpuStorage *self = data;
    self->settle_timer = 0;
    set_file(self, self->file);
    spu_storage_check(self);
    return G_SOURCE_REMOVE;
}

static void file_changed_cb(SpuStorage *self)
{
    g_clear_handle_id(&self->settle_timer, g_source_remove);
    self->settle_timer = g_timeout_add(SETTLE_MS, settled_cb, self);
}

static void set_file(SpuStorage *self, const char *path)
{
    g_autoptr(GPtrArray) old = self->monitors;
    char *copy = g_strdup(path);
    g_free(self->file);
    self->file = copy;
    self->monitors = spu_file_watch_new(copy, self, G_CALLBACK(file_changed_cb));
}

static void keep_marks(SpuStorage *self, guint count)
{
    g_array_set_size(self->marks, count);
    g_ptr_array_set_size(self->unmarked, (int)count);
}

static void forget_binary_options(SpuStorage *self)
{
    g_free((char *)self->options.member);
    self->options = (SpuInputOptions){0};
    keep_marks(self, 0);
}

bool spu_storage_save(SpuStorage *self, const char *path, SpuMessages *messages)
{
    if (!spu_document_save(self->document, path, messages))
        return false;
    self->is_precious = false;
    forget_binary_options(self);
    know(self, spu_document_get_source(self->document));
    if (!self->file)
        spu_memo_forget(self->memo);
    set_file(self, spu_document_get_path(self->document));
    spu_memo_move(self->memo, self->file);
    announce(self);
    return true;
}

bool spu_storage_mark(SpuStorage *self, SpuMark mark, SpuMessages *messages)
{
    const SpuInput *present = spu_document_get_input(self->document);
    GBytes *source = spu_document_get_source(self->document);
    guint first_undone;
    if (g_ptr_array_find_with_equal_func(self->unmarked, source, g_bytes_equal, &first_undone))
        keep_marks(self, first_undone);
    g_array_append_val(self->marks, mark);
    g_ptr_array_add(self->unmarked, g_bytes_ref(source));
    SpuInput *input = spu_input_from_bytes(present->original, present->path, input_options(self), messages);
    if (!input) {
        keep_marks(self, self->marks->len - 1);
        return false;
    }
    spu_given_names_restore(self->memo, input, input_options(self));
    spu_document_reload(self->document, input);
    return true;
}

/* The memo keeps the name, so it leaves nothing to be saved. */
bool spu_storage_name(SpuStorage *self, guint32 address, const char *name, SpuMessages *messages)
{
    g_autoptr(SpuEdit) edit = spu_given_names_edit(self->document, address, name, messages);
    bool was_saved = !spu_document_is_modified(self->document);
    if (edit)
        spu_document_edit(self->document, edit, false);
    if (edit && was_saved && self->file && spu_document_get_input(self->document)->kind != SPU_INPUT_OBJECT)
        spu_document_take_as_saved(self->document);
    return edit != NULL;
}

static void assembler_settings_changed_cb(SpuStorage *self)
{
    g_auto(GStrv) folders = g_settings_get_strv(spu_settings(), "include-folders");
    g_auto(GStrv) defines = g_settings_get_strv(spu_settings(), "defines");
    g_autofree char *compiler = g_settings_get_string(spu_settings(), "compiler");
    SpuAsmOptions options = *spu_document_get_options(self->document);
    options.compiler = *compiler ? compiler : NULL;
    options.include_dirs = (const char *const *)folders;
    options.defines = (const char *const *)defines;
    spu_document_set_options(self->document, &options);
}

/* @subject is the path that its memo is kept under, or NULL. */
static SpuStorage *storage_new(SpuInput *input, const char *subject)
{
    g_auto(GStrv) folders = g_settings_get_strv(spu_settings(), "include-folders");
    g_auto(GStrv) defines = g_settings_get_strv(spu_settings(), "defines");
    g_autofree char *cpu = g_settings_get_string(spu_settings(), "cpu");
    g_autofree char *compiler = g_settings_get_string(spu_settings(), "compiler");
    SpuStorage *self = g_object_new(SPU_TYPE_STORAGE, NULL);
    if (subject)
        spu_memo_open(self->memo, subject, input->member);
    GVariant *flags = spu_memo_get(self->memo, SPU_MEMO_COMPILER_FLAGS, "s");
    const SpuAsmOptions options = {.include_dirs = (const char *const *)folders,
                                   .defines = (const char *const *)defines,
                                   .compiler = *compiler ? compiler : NULL,
                                   .compiler_flags = flags ? g_variant_get_string(flags, NULL) : NULL};
    spu_given_names_restore(self->memo, input, NULL);
    know(self, input->original);
    self->document = spu_document_new(input, &options, spu_cpu_find(cpu));
    spu_document_set_view(self->document, g_settings_get_enum(spu_settings(), "view"));
    self->page = spu_page_new(self->document, self->memo);
    self->dependencies = spu_dependency_watch_new(self->document);

    spu_document_watch(self->document, self, G_CALLBACK(state_changed_cb), "state", NULL);
    g_signal_connect_object(self->document, "spliced", G_CALLBACK(schedule_copy), self, G_CONNECT_SWAPPED);
    spu_document_watch(self->document, self, G_CALLBACK(announce), "modified", "options", NULL);
    g_signal_connect_object(spu_settings(), "changed::include-folders", G_CALLBACK(assembler_settings_changed_cb), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(spu_settings(), "changed::compiler", G_CALLBACK(assembler_settings_changed_cb), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(spu_settings(), "changed::defines", G_CALLBACK(assembler_settings_changed_cb), self,
                            G_CONNECT_SWAPPED);
    return self;
}

SpuStorage *spu_storage_open(const char *path, const SpuInputOptions *options, SpuMessages *messages)
{
    SpuInput *input = spu_input_open(path, options ? options : &(SpuInputOptions){.may_be_empty = true}, messages);
    if (!input)
        return NULL;
    SpuStorage *self = storage_new(input, path);
    if (options)
        self->options =
            (SpuInputOptions){.raw = options->raw, .base = options->base, .member = g_strdup(options->member)};
    set_file(self, path);
    return self;
}

static SpuStorage *draft_new(GBytes *bytes, const char *name, bool is_precious, const char *subject,
                             SpuMessages *messages)
{
    SpuInput *input = spu_input_from_bytes(bytes, name, &(SpuInputOptions){.may_be_empty = true}, messages);
    if (!input)
        return NULL;
    SpuStorage *self = storage_new(input, subject);
    self->is_precious = is_precious;
    if (is_precious)
        schedule_copy(self);
    return self;
}

SpuStorage *spu_storage_new_draft(GBytes *bytes, const char *name, bool is_precious, SpuMessages *messages)
{
    return draft_new(bytes, name, is_precious, NULL, messages);
}

static SpuStorage *reopen_with_edits(const SpuRescue *rescue)
{
    SpuStorage *self = spu_storage_open(rescue->path, NULL, NULL);
    if (!self)
        return NULL;
    gsize length;
    const char *text = g_bytes_get_data(rescue->source, &length);
    if (g_bytes_equal(rescue->source, spu_document_get_source(self->document)))
        return self;
    spu_document_splice(self->document, 0, g_bytes_get_size(spu_document_get_source(self->document)), text, length,
                        false);
    g_free(self->known);
    self->known = g_strdup(rescue->checksum);
    spu_storage_check(self);
    return self;
}

SpuStorage *spu_storage_recover(const char *copy)
{
    g_autoptr(SpuRescue) rescue = spu_recovery_read(copy);
    if (!rescue)
        return NULL;
    SpuStorage *self = rescue->is_draft ? NULL : reopen_with_edits(rescue);
    if (!self) {
        g_autofree char *name = g_path_get_basename(rescue->path);
        self = draft_new(rescue->source, name, true, rescue->is_draft ? copy : rescue->path, NULL);
    }
    if (self) {
        g_free(self->copy);
        self->copy = g_strdup(copy);
        self->copy_exists = true;
        announce(self);
    }
    return self;
}

static void spu_storage_finalize(GObject *object)
{
    SpuStorage *self = SPU_STORAGE(object);
    g_clear_handle_id(&self->copy_timer, g_source_remove);
    g_clear_handle_id(&self->settle_timer, g_source_remove);
    g_clear_pointer(&self->monitors, g_ptr_array_unref);
    forget_binary_options(self);
    g_array_unref(self->marks);
    g_ptr_array_unref(self->unmarked);
    g_object_unref(self->dependencies);
    g_object_unref(self->page);
    g_object_unref(self->document);
    spu_memo_flush(self->memo);
    g_object_unref(self->memo);
    g_free(self->file);
    g_free(self->known);
    g_free(self->declined);
    g_free(self->copy);
    G_OBJECT_CLASS(spu_storage_parent_class)->finalize(object);
}

static void spu_storage_class_init(SpuStorageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_storage_finalize;
    changed_signal = g_signal_new("changed", SPU_TYPE_STORAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_storage_init(SpuStorage *self)
{
    self->marks = g_array_new(FALSE, FALSE, sizeof(SpuMark));
    self->unmarked = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    self->copy = spu_recovery_new_copy();
    self->memo = spu_memo_new();
}
