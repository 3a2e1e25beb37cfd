#include "app/storage/recovery.h"

#include "base/file.h"

#define COPY_TYPE "(aybsay)"
#define COPY_SUFFIX ".unsaved"
#define PRIVATE_FOLDER_MODE 0700

static char *recovery_folder(void)
{
    return g_build_filename(g_get_user_state_dir(), "spuvis", NULL);
}

char *spu_recovery_new_copy(void)
{
    g_autofree char *folder = recovery_folder();
    g_autofree char *id = g_uuid_string_random();
    return g_strconcat(folder, G_DIR_SEPARATOR_S, id, COPY_SUFFIX, NULL);
}

bool spu_recovery_write(const char *copy, const SpuRescue *rescue)
{
    g_autofree char *folder = recovery_folder();
    g_autoptr(GVariant) record =
        g_variant_ref_sink(g_variant_new("(^aybs@ay)", rescue->path, rescue->is_draft, rescue->checksum,
                                         g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, rescue->source, TRUE)));
    return g_mkdir_with_parents(folder, PRIVATE_FOLDER_MODE) == 0 &&
           spu_file_write(copy, g_variant_get_data(record), g_variant_get_size(record), NULL);
}

GPtrArray *spu_recovery_list(void)
{
    GPtrArray *copies = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = recovery_folder();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_suffix(name, COPY_SUFFIX))
            g_ptr_array_add(copies, g_build_filename(folder, name, NULL));
    }
    return copies;
}

SpuRescue *spu_recovery_read(const char *copy)
{
    g_autoptr(GBytes) bytes = spu_file_read(copy, NULL, NULL);
    if (!bytes)
        return NULL;
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(COPY_TYPE), bytes, FALSE));
    if (!g_variant_is_normal_form(record))
        return NULL;
    g_autoptr(GVariant) source = NULL;
    gboolean is_draft;
    SpuRescue *self = g_new0(SpuRescue, 1);
    g_variant_get(record, "(^aybs@ay)", &self->path, &is_draft, &self->checksum, &source);
    self->is_draft = is_draft;
    self->source = g_variant_get_data_as_bytes(source);
    return self;
}

void spu_rescue_free(SpuRescue *self)
{
    g_free(self->path);
    g_free(self->checksum);
    g_bytes_unref(self->source);
    g_free(self);
}
