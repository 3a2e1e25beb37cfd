#include "binary/images.h"

#include "binary/elf-reader.h"
#include "binary/foreign.h"
#include "binary/grow.h"

#define ARCHIVE_MAGIC "!<arch>\n"
#define ARCHIVE_MAGIC_LENGTH 8
#define ARCHIVE_HEADER_LENGTH 60
#define ARCHIVE_SIZE_DISTANCE 12 /* back from the header's end */
#define ARCHIVE_SIZE_DIGITS 10

typedef struct {
    const guint8 *bytes;
    gsize size;
    GPtrArray *images;
    gsize bytes_to_open; /* bounds the work on images that claim each other's bytes */
    SpuPosition position;
    SpuMessages *messages;
} ImageSearch;

typedef struct {
    gsize offset, size;
} Span;

static void image_free(gpointer data)
{
    SpuImage *image = data;
    g_free(image->name);
    g_free(image->title);
    g_free(image);
}

bool spu_is_archive(GBytes *bytes)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    return size >= ARCHIVE_MAGIC_LENGTH && memcmp(data, ARCHIVE_MAGIC, ARCHIVE_MAGIC_LENGTH) == 0;
}

/* One among several is numbered within @outer; so is the only one, if nothing else would name it. */
static char *nested_name(const char *outer, guint index, guint count)
{
    if (!*outer)
        return g_strdup_printf("%u", index + 1);
    return count > 1 ? g_strdup_printf("%s/%u", outer, index + 1) : g_strdup(outer);
}

static void add_image(ImageSearch *self, SpuImage image)
{
    g_ptr_array_add(self->images, g_memdup2(&image, sizeof image));
}

static void add_overlays(ImageSearch *self, const SpuElfFile *file, Span span, const char *name)
{
    guint first = self->images->len, count = file->overlays->len;
    for (guint i = 0; i < count; i++)
        add_image(self, (SpuImage){nested_name(name, i, count), NULL, span.offset, span.size, (gint32)i,
                                   (guint32)spu_elf_file_overlay(file, i)->p_memsz});
    for (guint i = 0; i < file->sections->len; i++) {
        gint32 overlay = spu_elf_file_overlay_of(file, i);
        SpuImage *image = overlay == SPU_NONE ? NULL : self->images->pdata[first + (guint)overlay];
        if (image && !image->title)
            image->title = g_strdup(spu_elf_file_section_name(file, i));
    }
}

/* A damaged one is listed all the same, and reported when it is read. */
static void add_program(ImageSearch *self, Span span, const char *name, const char *title)
{
    g_autoptr(SpuElfFile) file = NULL;
    if (span.size <= self->bytes_to_open) {
        self->bytes_to_open -= span.size;
        file = spu_elf_file_open(self->bytes + span.offset, span.size, NULL, NULL);
    }
    if (file && file->overlays->len > 0) {
        add_overlays(self, file, span, name);
        return;
    }
    bool is_numbered = g_ascii_isdigit(*name) || strchr(name, '/');
    char *own_title = !title && file && is_numbered ? spu_elf_file_program_name(file) : g_strdup(title);
    add_image(self, (SpuImage){g_strdup(name), own_title, span.offset, span.size, SPU_NONE, (guint32)span.size});
}

static GArray *find_headers(const ImageSearch *self, Span within)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    const guint8 *at = self->bytes + within.offset, *end = at + within.size;
    while (self->images->len + spans->len <= SPU_MAX_MEMBERS && (at = memchr(at, ELFMAG0, (gsize)(end - at)))) {
        gsize left = (gsize)(end - at), step = 1;
        if (spu_elf_is_spu(at, left) && at[EI_VERSION] == EV_CURRENT) {
            Span span = {(gsize)(at - self->bytes), spu_elf_extent(at, left)};
            g_array_append_val(spans, span);
            /* One that claims all the rest may be damaged, and must not hide others. */
            step = span.size < left ? span.size : 1;
        }
        at += step;
    }
    return spans;
}

static void add_embedded(ImageSearch *self, Span within, const char *outer)
{
    g_autoptr(GArray) spans = find_headers(self, within);
    if (spans->len == 0)
        return;
    g_autoptr(GHashTable) titles = spu_foreign_symbols_by_offset(self->bytes + within.offset, within.size);
    for (guint i = 0; i < spans->len && self->images->len <= SPU_MAX_MEMBERS; i++) {
        Span span = g_array_index(spans, Span, i);
        g_autofree char *name = nested_name(outer, i, spans->len);
        add_program(self, span, name, g_hash_table_lookup(titles, GSIZE_TO_POINTER(span.offset - within.offset)));
    }
}

static void add_contents(ImageSearch *self, Span span, const char *name)
{
    if (spu_elf_is_spu(self->bytes + span.offset, span.size))
        add_program(self, span, name, NULL);
    else
        add_embedded(self, span, name);
}

/* An archive may hold several members of one name. */
static char *member_name(GHashTable *seen, const char *name)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(seen, name)) + 1;
    g_hash_table_insert(seen, g_strdup(name), GUINT_TO_POINTER(count));
    return count > 1 || !*name ? g_strdup_printf("%s~%u", name, count) : g_strdup(name);
}

/* libelf shortens a member to what the file holds, and does not say so. */
static guint64 declared_size(const ImageSearch *self, gsize member)
{
    g_autofree char *digits =
        g_strndup((const char *)self->bytes + member - ARCHIVE_SIZE_DISTANCE, ARCHIVE_SIZE_DIGITS);
    return g_ascii_strtoull(digits, NULL, 10);
}

static bool add_members(ImageSearch *self)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Elf) archive = spu_elf_borrow(self->bytes, self->size);
    gsize end = ARCHIVE_MAGIC_LENGTH;
    for (Elf_Cmd command = ELF_C_READ_MMAP; archive && command != ELF_C_NULL && self->images->len <= SPU_MAX_MEMBERS;) {
        g_autoptr(Elf) member = elf_begin(-1, command, archive);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        if (!header || !header->ar_name || header->ar_size < 0)
            break;
        Span span = {(gsize)elf_getbase(member), (gsize)header->ar_size};
        if (span.offset < end + ARCHIVE_HEADER_LENGTH || span.offset > self->size ||
            span.size > self->size - span.offset || declared_size(self, span.offset) > self->size - span.offset)
            break;
        end = span.offset + span.size;
        g_autofree char *name = member_name(seen, header->ar_name);
        add_contents(self, span, name);
        command = elf_next(member);
    }
    return self->size - end <= 1 || self->images->len > SPU_MAX_MEMBERS ||
           spu_error(self->messages, "cut-off", &self->position,
                     N_("this archive is cut off or damaged after %zu bytes; get a whole copy of it"), end);
}

static bool search(ImageSearch *self, GBytes *bytes)
{
    gsize start;
    if (!spu_foreign_skip_wrapper(self->bytes, self->size, &start, &self->position, self->messages))
        return false;
    if (!spu_is_archive(bytes))
        add_contents(self, (Span){start, self->size - start}, "");
    else if (!add_members(self))
        return false;

    if (self->images->len > SPU_MAX_MEMBERS)
        return spu_error(self->messages, "limit", &self->position,
                         N_("this file is over the limit of %u SPU programs; open a part of it"), SPU_MAX_MEMBERS);
    if (self->images->len == 0 && spu_is_archive(bytes))
        return spu_error(self->messages, "no-image", &self->position,
                         N_("no member of this archive holds SPU code; open a library that was built for the SPU"));
    return self->images->len > 0 ||
           spu_foreign_explain(self->bytes + start, self->size - start, &self->position, self->messages);
}

GPtrArray *spu_images_find(GBytes *bytes, const char *path, SpuMessages *messages)
{
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func(image_free);
    ImageSearch self = {.images = images, .position = {.file = path}, .messages = messages};
    self.bytes = g_bytes_get_data(bytes, &self.size);
    self.bytes_to_open = 2 * self.size;
    return search(&self, bytes) ? g_steal_pointer(&images) : NULL;
}

static void shift_offsets(GArray *offsets, gsize distance)
{
    for (guint i = 0; i < offsets->len; i++)
        if (g_array_index(offsets, gsize, i) != SPU_NOT_IN_FILE)
            g_array_index(offsets, gsize, i) += distance;
}

SpuBinary *spu_image_read(const SpuImage *self, GBytes *bytes, const char *path, SpuMessages *messages)
{
    const guint8 *start = (const guint8 *)g_bytes_get_data(bytes, NULL) + self->offset;
    g_autoptr(SpuElfFile) file = spu_elf_file_open(start, self->size, path, messages);
    SpuBinary *binary = file ? spu_elf_read(file, self->overlay) : NULL;
    if (binary) {
        shift_offsets(binary->section_offsets, self->offset);
        shift_offsets(binary->relocation_offsets, self->offset);
        binary->image_offset = self->offset;
        binary->image_size = self->size;
        if (!binary->is_relocatable &&
            (self->overlay != SPU_NONE || !spu_image_can_grow(bytes, self->offset, self->size)))
            g_string_append(binary->notes, "# spuvis: keep-size\n");
    }
    return binary;
}
