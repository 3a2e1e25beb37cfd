/* GLib's own ways to replace a file either lose its owner or fall back on overwriting it in place. */
#define _POSIX_C_SOURCE 200809L
#include "base/file.h"

#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>
#ifdef G_OS_WIN32
#include <io.h>
#else
#define O_BINARY 0
#endif

#define MAX_SYMLINKS 40
#define READ_CHUNK (1u << 16)
#define PERMISSIONS "unix::uid,unix::gid,xattr::*,xattr-sys::system.posix_acl_access"
#define PERMISSION_BITS 07777
#define WRITE_ACCESS 2 /* W_OK, which Windows has no name for */

/* Windows would change the line ends in a binary or a picture. */
static FILE *as_bytes(FILE *standard)
{
#ifdef G_OS_WIN32
    _setmode(_fileno(standard), _O_BINARY);
#endif
    return standard;
}

/* Streams rather than maps, so that a pipe works, an endless device ends, and a file cut short cannot crash us. */
static GBytes *read_stream(FILE *stream, int *error_number)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    gsize length = 0, got;
    do {
        g_byte_array_set_size(bytes, length + READ_CHUNK);
        got = fread(bytes->data + length, 1, READ_CHUNK, stream);
        length += got;
    } while (got == READ_CHUNK && length <= SPU_MAX_FILE_BYTES);
    if (ferror(stream) || length > SPU_MAX_FILE_BYTES) {
        *error_number = ferror(stream) ? errno : EFBIG;
        return NULL;
    }
    g_byte_array_set_size(bytes, length);
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

GBytes *spu_file_read(const char *path, const SpuPosition *position, SpuMessages *messages)
{
    bool standard = g_str_equal(path, "-");
    FILE *stream = standard ? as_bytes(stdin) : g_fopen(path, "rb");
    int error_number = errno;
    GBytes *bytes = stream ? read_stream(stream, &error_number) : NULL;
    if (stream && !standard)
        fclose(stream);
    if (bytes)
        return bytes;

    SpuPosition whole_file = {.file = path};
    if (!position)
        position = &whole_file;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        spu_error(messages, "unreadable", position, N_("%s is a directory; name a file inside it"), path);
    else if (error_number == EFBIG)
        spu_error(messages, "unreadable", position, N_("%s is over the limit of %u MB for a file; open a part of it"),
                  path, SPU_MAX_FILE_BYTES >> 20);
    else
        spu_error(messages, "unreadable", position, N_("cannot read %s: %s; check its name and permissions"), path,
                  g_strerror(error_number));
    return NULL;
}

static char *follow_symlinks(const char *path)
{
    char *current = g_strdup(path);
    for (guint i = 0; i < MAX_SYMLINKS; i++) {
        g_autofree char *target = g_file_read_link(current, NULL);
        if (!target)
            return current;
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current = g_path_is_absolute(target) ? g_steal_pointer(&target) : g_build_filename(folder, target, NULL);
    }
    g_free(current);
    return NULL;
}

/* This and the others that write return 0, or an errno. */
static int write_stream(FILE *stream, const void *data, gsize length)
{
    return stream && (length == 0 || fwrite(data, 1, length, stream) == length) && fflush(stream) == 0 ? 0 : errno;
}

static int close_after(int error_number, FILE *stream)
{
    return stream && fclose(stream) != 0 && !error_number ? errno : error_number;
}

static int write_device(const char *path, const void *data, gsize length)
{
    FILE *stream = g_fopen(path, "wb");
    return close_after(write_stream(stream, data, length), stream);
}

/* One by one, since a user may be allowed to keep the group and not the owner. A change of owner clears mode bits. */
static void copy_permissions(const char *from, const char *to)
{
    g_autoptr(GFile) old = g_file_new_for_path(from), new = g_file_new_for_path(to);
    g_autoptr(GFileInfo) info = g_file_query_info(old, PERMISSIONS, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    g_auto(GStrv) names = info ? g_file_info_list_attributes(info, NULL) : NULL;
    for (char **name = names; name && *name; name++) {
        GFileAttributeType type;
        gpointer value;
        if (g_file_info_get_attribute_data(info, *name, &type, &value, NULL))
            g_file_set_attribute(new, *name, type, value, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    }
    GStatBuf status;
    if (g_stat(from, &status) == 0)
        g_chmod(to, status.st_mode & PERMISSION_BITS);
}

/* Takes @descriptor. */
static int write_to_disk(int descriptor, const void *data, gsize length)
{
    FILE *stream = fdopen(descriptor, "wb");
    int error_number = write_stream(stream, data, length);
    if (!stream)
        g_close(descriptor, NULL);
    else if (!error_number && g_fsync(descriptor) != 0 && errno != EINVAL)
        error_number = errno;
    return close_after(error_number, stream);
}

/* Makes a rename outlast a power cut, where the system lets a folder be opened. */
static void sync_folder(const char *folder)
{
    int descriptor = g_open(folder, O_RDONLY, 0);
    if (descriptor >= 0) {
        g_fsync(descriptor);
        g_close(descriptor, NULL);
    }
}

static int replace(const char *path, const void *data, gsize length)
{
    g_autofree char *target = follow_symlinks(path);
    if (!target)
        return ELOOP;
    bool exists = g_file_test(target, G_FILE_TEST_EXISTS);
    /* Renaming over a read-only file would succeed, against its owner's wish. */
    if (exists && g_access(target, WRITE_ACCESS) != 0)
        return errno;

    /* The target's own name may be too long to add to. */
    g_autofree char *folder = g_path_get_dirname(target), *fresh = g_build_filename(folder, ".spuvis-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(fresh, O_WRONLY | O_BINARY, exists ? 0600 : 0666);
    if (descriptor < 0)
        return errno;
    int error_number = write_to_disk(descriptor, data, length);
    if (!error_number && exists)
        copy_permissions(target, fresh);
    if (!error_number && g_rename(fresh, target) != 0)
        error_number = errno;
    if (error_number)
        g_remove(fresh);
    else
        sync_folder(folder);
    return error_number;
}

bool spu_file_write(const char *path, const void *data, gsize length, SpuMessages *messages)
{
#ifdef SIGXFSZ
    /* A limit on the size of files would otherwise end the program, with whatever is unsaved. */
    signal(SIGXFSZ, SIG_IGN);
#endif
    int error_number;
    if (g_str_equal(path, "-"))
        error_number = write_stream(as_bytes(stdout), data, length);
    else if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        error_number = write_device(path, data, length);
    else
        error_number = replace(path, data, length);
    return !error_number ||
           spu_error(messages, "unwritable", &(SpuPosition){.file = path},
                     N_("cannot write this file: %s; choose another place or make room"), g_strerror(error_number));
}

static char *identify(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInfo) info = g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    return info ? g_strdup(g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ID_FILE)) : NULL;
}

bool spu_file_is_same(const char *path, const char *other_path)
{
    g_autofree char *id = identify(path), *other_id = identify(other_path);
    return id && g_strcmp0(id, other_id) == 0;
}

bool spu_file_spares(const char *output, const char *input, SpuMessages *messages)
{
    return !output || !g_file_test(output, G_FILE_TEST_IS_REGULAR) || !spu_file_is_same(output, input) ||
           spu_error(messages, "usage", &(SpuPosition){.file = output},
                     N_("the result would overwrite the input, %s; choose another name"), input);
}
