#include "document/memo.h"

#include "base/file.h"

#include <glib/gstdio.h>

#define MAGIC "spuvis state "
#define PRIVATE_FOLDER_MODE 0700

struct _SpuMemo {
    GObject parent_instance;
    GHashTable *values; /* GVariant by name */
    char *file;         /* that they are stored in, or NULL */
    guint writing;
    bool has_complained;
};

static guint unwritable_signal;

G_DEFINE_FINAL_TYPE(SpuMemo, spu_memo, G_TYPE_OBJECT)

static char *file_for(const char *path, const char *member)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *subject = g_strjoin("\n", whole, member, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, subject, -1);
    return g_build_filename(g_get_user_state_dir(), "spuvis", "files", name, NULL);
}

/* The version in the first line, or 0. @length is that line's. */
static guint64 read_version(GBytes *bytes, gsize *length)
{
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size), *end = size ? memchr(text, '\n', size) : NULL;
    g_autofree char *line = end ? g_strndup(text, end - text) : NULL;
    *length = end ? (gsize)(end - text) + 1 : 0;
    return line && g_str_has_prefix(line, MAGIC) ? g_ascii_strtoull(line + strlen(MAGIC), NULL, 10) : 0;
}

static bool is_newer(const char *file)
{
    g_autoptr(GBytes) bytes = spu_file_read(file, NULL, NULL);
    return bytes && read_version(bytes, &(gsize){0}) > SPU_MEMO_VERSION;
}

static void read_values(SpuMemo *self)
{
    g_autoptr(GBytes) bytes = spu_file_read(self->file, NULL, NULL);
    gsize header;
    if (!bytes || read_version(bytes, &header) != SPU_MEMO_VERSION)
        return;
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(bytes, header, g_bytes_get_size(bytes) - header);
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARDICT, body, FALSE));
    if (!g_variant_is_normal_form(record))
        return;
    GVariantIter each;
    char *name;
    GVariant *value;
    g_variant_iter_init(&each, record);
    while (g_variant_iter_next(&each, "{sv}", &name, &value))
        g_hash_table_replace(self->values, name, value);
}

static bool write_values(SpuMemo *self)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    GHashTableIter each;
    gpointer name, value;
    g_hash_table_iter_init(&each, self->values);
    while (g_hash_table_iter_next(&each, &name, &value))
        g_variant_builder_add(&builder, "{sv}", name, value);
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_builder_end(&builder));
    g_autoptr(GString) contents = g_string_new(MAGIC G_STRINGIFY(SPU_MEMO_VERSION) "\n");
    g_string_append_len(contents, g_variant_get_data(record), (gssize)g_variant_get_size(record));
    g_autofree char *folder = g_path_get_dirname(self->file);
    return !is_newer(self->file) && g_mkdir_with_parents(folder, PRIVATE_FOLDER_MODE) == 0 &&
           spu_file_write(self->file, contents->str, contents->len, NULL);
}

void spu_memo_flush(SpuMemo *self)
{
    if (!self->writing)
        return;
    g_clear_handle_id(&self->writing, g_source_remove);
    if (!write_values(self) && !self->has_complained) {
        self->has_complained = true;
        g_signal_emit(self, unwritable_signal, 0);
    }
}

static void schedule_writing(SpuMemo *self)
{
    if (self->file && !self->writing)
        self->writing = g_idle_add_once((GSourceOnceFunc)spu_memo_flush, self);
}

/* Takes @file. */
static void set_file(SpuMemo *self, char *file)
{
    spu_memo_flush(self);
    g_free(self->file);
    self->file = file;
}

SpuMemo *spu_memo_new(void)
{
    return g_object_new(SPU_TYPE_MEMO, NULL);
}

void spu_memo_open(SpuMemo *self, const char *path, const char *member)
{
    set_file(self, file_for(path, member));
    read_values(self);
}

void spu_memo_move(SpuMemo *self, const char *path)
{
    g_autofree char *file = file_for(path, NULL);
    if (g_strcmp0(file, self->file) == 0)
        return;
    set_file(self, g_steal_pointer(&file));
    if (g_hash_table_size(self->values))
        schedule_writing(self);
    else
        spu_memo_open(self, path, NULL);
}

void spu_memo_forget(SpuMemo *self)
{
    g_clear_handle_id(&self->writing, g_source_remove);
    if (self->file)
        g_remove(self->file);
    set_file(self, NULL);
}

GVariant *spu_memo_get(SpuMemo *self, const char *name, const char *type)
{
    GVariant *value = g_hash_table_lookup(self->values, name);
    return value && g_variant_is_of_type(value, G_VARIANT_TYPE(type)) ? value : NULL;
}

void spu_memo_set(SpuMemo *self, const char *name, GVariant *value)
{
    g_autoptr(GVariant) owned = value ? g_variant_ref_sink(value) : NULL;
    GVariant *old = g_hash_table_lookup(self->values, name);
    if (old && value ? g_variant_equal(old, value) : old == value)
        return;
    if (value)
        g_hash_table_replace(self->values, g_strdup(name), g_steal_pointer(&owned));
    else
        g_hash_table_remove(self->values, name);
    schedule_writing(self);
}

static void spu_memo_dispose(GObject *object)
{
    set_file(SPU_MEMO(object), NULL);
    G_OBJECT_CLASS(spu_memo_parent_class)->dispose(object);
}

static void spu_memo_finalize(GObject *object)
{
    g_hash_table_unref(SPU_MEMO(object)->values);
    G_OBJECT_CLASS(spu_memo_parent_class)->finalize(object);
}

static void spu_memo_class_init(SpuMemoClass *class)
{
    G_OBJECT_CLASS(class)->dispose = spu_memo_dispose;
    G_OBJECT_CLASS(class)->finalize = spu_memo_finalize;
    unwritable_signal =
        g_signal_new("unwritable", SPU_TYPE_MEMO, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_memo_init(SpuMemo *self)
{
    self->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
}
