#include "base/file.h"

#include "base/encoding.h"
#include "base/limits.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>
#ifdef G_OS_WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

#define MAX_SYMLINKS 40
#define READ_CHUNK (1u << 16)
#define KEPT_ATTRIBUTES "unix::uid,unix::gid,xattr::*,xattr-sys::system.posix_acl_access"
#define PERMISSION_BITS 07777
#define WRITE_ACCESS 2 /* W_OK, which Windows has no name for */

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
    /* The array has up to twice the room. */
    return g_bytes_new_take(g_realloc(g_byte_array_free(g_steal_pointer(&bytes), FALSE), length + 1), length);
}

GBytes *spu_file_read(const char *path, const SpuPosition *position, SpuMessages *messages)
{
    bool standard = g_str_equal(path, "-");
    FILE *stream = standard ? stdin : g_fopen(path, "rb");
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

GBytes *spu_bytes_without_mark(GBytes *text)
{
    gsize length, mark = strlen(SPU_BYTE_ORDER_MARK);
    const char *data = g_bytes_get_data(text, &length);
    bool has_mark = length >= mark && memcmp(data, SPU_BYTE_ORDER_MARK, mark) == 0;
    return has_mark ? g_bytes_new_from_bytes(text, mark, length - mark) : g_bytes_ref(text);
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

static bool cannot_write(const char *path, const char *reason, SpuMessages *messages)
{
    return spu_error(messages, "unwritable", &(SpuPosition){.file = path},
                     N_("cannot write this file: %s; choose another place or make room"), reason);
}

static bool write_directly(const char *path, const void *data, gsize length, SpuMessages *messages)
{
    FILE *stream = g_str_equal(path, "-") ? stdout : g_fopen(path, "wb");
    bool written = stream && (length == 0 || fwrite(data, 1, length, stream) == length) && fflush(stream) == 0;
    int error_number = errno;
    if (stream && stream != stdout)
        fclose(stream);
    return written || cannot_write(path, g_strerror(error_number), messages);
}

/* One by one, since a user may be allowed to keep the group and not the owner. */
static void restore_attributes(GFile *file, GFileInfo *attributes)
{
    g_auto(GStrv) names = g_file_info_list_attributes(attributes, NULL);
    for (char **name = names; *name; name++) {
        GFileAttributeType type;
        gpointer value;
        if (g_file_info_get_attribute_data(attributes, *name, &type, &value, NULL))
            g_file_set_attribute(file, *name, type, value, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    }
}

#ifdef G_OS_WIN32
/* NUL, CON and named pipes pass for regular files, or for none. */
static bool is_stream(const char *path)
{
    static const wchar_t devices[] = L"\\\\.\\";
    wchar_t whole[MAX_PATH] = L"";
    g_autofree wchar_t *wide = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR) ||
           (wide && GetFullPathNameW(wide, MAX_PATH, whole, NULL) && wcsncmp(whole, devices, wcslen(devices)) == 0);
}

/* When GLib's own rename fails here, as it does while a virus scanner has the new file open, it deletes both files. */
static bool replace(const char *path, const char *data, gsize length, int mode, GError **error)
{
    g_autofree char *beside = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(beside, O_RDWR | O_BINARY, mode);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
    bool is_written =
        stream && fwrite(data, 1, length, stream) == length && fflush(stream) == 0 && _commit(descriptor) == 0;
    if (stream && fclose(stream) == 0 && is_written && g_rename(beside, path) == 0)
        return true;
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
    if (descriptor >= 0)
        g_unlink(beside);
    return false;
}
#else
static bool is_stream(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool replace(const char *path, const char *data, gsize length, int mode, GError **error)
{
    return g_file_set_contents_full(path, data, (gssize)length,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode, error);
}
#endif

/* g_file_replace() would keep the owner by itself, but may fall back on overwriting the file in place. */
bool spu_file_write(const char *path, const void *data, gsize length, SpuMessages *messages)
{
#ifdef SIGXFSZ
    /* A limit on the size of files would otherwise end the program, with whatever is unsaved. */
    signal(SIGXFSZ, SIG_IGN);
#endif
    GStatBuf old;
    bool exists = g_stat(path, &old) == 0;
    if (g_str_equal(path, "-") || is_stream(path))
        return write_directly(path, data, length, messages);

    g_autofree char *target = follow_symlinks(path);
    if (!target)
        return cannot_write(path, g_strerror(ELOOP), messages);
    /* Renaming over a read-only file would succeed, against its owner's wish. */
    if (exists && g_access(target, WRITE_ACCESS) != 0)
        return cannot_write(path, g_strerror(errno), messages);

    g_autoptr(GFile) file = g_file_new_for_path(target);
    g_autoptr(GFileInfo) attributes = g_file_query_info(file, KEPT_ATTRIBUTES, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    g_autoptr(GError) error = NULL;
    int mode = exists ? (int)(old.st_mode & PERMISSION_BITS) : 0666;
    if (!replace(target, length ? data : "", length, mode, &error))
        return cannot_write(path, error->message, messages);
    if (attributes)
        restore_attributes(file, attributes);
    /* The umask and a change of owner both clear bits. */
    if (exists)
        g_chmod(target, mode);
    return true;
}

static char *identify(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(g_str_equal(path, "-") ? "/dev/stdin" : path);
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
    return !output || g_str_equal(output, "-") || !g_file_test(output, G_FILE_TEST_IS_REGULAR) ||
           !spu_file_is_same(output, input) ||
           spu_error(messages, "usage", &(SpuPosition){.file = output},
                     N_("the result would overwrite the input, %s; choose another name"), input);
}
