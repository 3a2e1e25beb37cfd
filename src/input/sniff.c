/* Tells what a file is by its content, and C by its name. */
#include "binary/listing.h"
#include "input/input-private.h"

#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define NULS_IN_A_BINARY 4 /* fewer may be strays in text, which the assembler reports with their line */
#define SHORTEST_S_RECORD 10
#define WIDE_SAMPLE 16u /* bytes */

static bool starts_with(const guint8 *bytes, gsize size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool is_utf16(const guint8 *bytes, gsize size)
{
    if (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff"))
        return true;
    guint high = bytes[0] != 0;
    for (gsize i = 0; i + 1 < MIN(size, WIDE_SAMPLE); i += 2)
        if (bytes[i + high] != 0 || !(g_ascii_isprint(bytes[i + !high]) || g_ascii_isspace(bytes[i + !high])))
            return false;
    return size >= WIDE_SAMPLE / 2;
}

static bool has_nuls(const guint8 *bytes, gsize size)
{
    const guint8 *at = bytes;
    for (guint i = 0; at && i < NULS_IN_A_BINARY; i++) {
        at = memchr(at, 0, size - (gsize)(at - bytes));
        at = at ? at + 1 : NULL;
    }
    return at != NULL;
}

static bool is_motorola_records(const guint8 *bytes, gsize size)
{
    gsize length = 1;
    while (length < size && g_ascii_isxdigit(bytes[length]))
        length++;
    return bytes[0] == 'S' && length >= SHORTEST_S_RECORD && length < size && g_ascii_isspace(bytes[length]);
}

bool spu_may_be_dump(GBytes *bytes)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (spu_is_archive(bytes) || starts_with(data, size, "\177ELF"))
        return false;
    for (gsize i = 0; i < size; i++)
        if (data[i] < '\a')
            return true;
    /* A few instructions may hold no control byte, but hardly a line's end either. */
    return size > 0 && !memchr(data, '\n', size) && !g_utf8_validate_len((const char *)data, size, NULL);
}

SpuContent spu_sniff(GBytes *bytes, const char *path, SpuMessages *messages)
{
    const SpuPosition file = {.file = path};
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (size == 0)
        spu_error(messages, "empty", &file, N_("this file is empty; open one that holds SPU code"));
    else if (is_utf16(data, size))
        spu_error(messages, "encoding", &file, N_("this file is in UTF-16; save it as UTF-8"));
    else if (starts_with(data, size, THIN_ARCHIVE_MAGIC))
        spu_error(messages, "no-image", &file, N_("a thin archive only names its members; open those files"));
    else if (is_motorola_records(data, size))
        spu_error(messages, "no-image", &file,
                  N_("this file holds Motorola S-records; make it a dump with objcopy -I srec -O binary"));
    else if (starts_with(data, size, "\x1f\x8b\x08") || starts_with(data, size, "PK\3\4"))
        spu_error(messages, "no-image", &file, N_("this file is packed with gzip or zip; unpack it first"));
    else if (spu_is_archive(bytes) || starts_with(data, size, "\177ELF") || has_nuls(data, size))
        return SPU_CONTENT_BINARY;
    else if (spu_path_is_c(path))
        return SPU_CONTENT_C;
    else
        return spu_is_listing(bytes) ? SPU_CONTENT_LISTING : SPU_CONTENT_SOURCE;
    return SPU_CONTENT_REFUSED;
}
