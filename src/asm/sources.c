#include "asm/sources.h"

#include "base/encoding.h"
#include "base/file.h"

static void source_file_free(gpointer data)
{
    SourceFile *file = data;
    g_free(file->path);
    g_bytes_unref(file->bytes);
    g_free(file);
}

static SourceFile *add_file(AsmSources *self, const char *path, GBytes *bytes)
{
    SourceFile *file = g_new(SourceFile, 1);
    file->path = g_strdup(path);
    file->bytes = g_bytes_ref(bytes);
    file->length = g_bytes_get_size(bytes);
    file->text = file->length ? g_bytes_get_data(bytes, NULL) : "";
    g_ptr_array_add(self->files, file);
    return file;
}

AsmSources *asm_sources_new(GBytes *source, const SpuAsmOptions *options)
{
    AsmSources *self = g_new(AsmSources, 1);
    self->options = options;
    self->files = g_ptr_array_new_with_free_func(source_file_free);
    self->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    const SourceFile *first = add_file(self, options->path ? options->path : "-", source);
    g_hash_table_insert(self->by_path, first->path, GUINT_TO_POINTER(0));
    return self;
}

void asm_sources_free(AsmSources *self)
{
    g_hash_table_unref(self->by_path);
    g_ptr_array_unref(self->files);
    g_free(self);
}

static char *find_in(const char *folder, const char *name)
{
    bool stands_alone = g_path_is_absolute(name) || (g_str_equal(folder, ".") && !g_str_equal(name, "-"));
    g_autofree char *path = stands_alone ? g_strdup(name) : g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

char *asm_sources_find(const AsmSources *self, guint32 including_file, const char *name)
{
    g_autofree char *beside = g_path_get_dirname(asm_sources_file(self, including_file)->path);
    char *path = find_in(beside, name);
    for (const char *const *folder = self->options->include_dirs; !path && folder && *folder; folder++)
        path = find_in(*folder, name);
    /* GNU as looks in its working folder, which is usually that of the first file. */
    g_autofree char *top = g_path_get_dirname(asm_sources_file(self, 0)->path);
    return path ? path : find_in(top, name);
}

gint32 asm_sources_load(AsmSources *self, const char *path, const SpuPosition *position, SpuMessages *messages)
{
    gpointer known;
    if (g_hash_table_lookup_extended(self->by_path, path, NULL, &known))
        return GPOINTER_TO_INT(known);
    g_autoptr(GBytes) bytes = spu_file_read(path, position, messages);
    if (!bytes)
        return SPU_NONE;
    gint32 index = (gint32)self->files->len;
    g_hash_table_insert(self->by_path, add_file(self, path, bytes)->path, GINT_TO_POINTER(index));
    return index;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

SpuPosition asm_sources_position(const AsmSources *self, guint32 file, guint32 line, guint32 offset)
{
    const SourceFile *source = asm_sources_file(self, file);
    gsize first = offset, last = offset;
    while (first > 0 && !ends_line(source->text[first - 1]))
        first--;
    while (last < source->length && !ends_line(source->text[last]))
        last++;
    return (SpuPosition){source->path, line, offset - first + 1, source->text + first, last - first};
}

SpuPosition asm_sources_line_position(const AsmSources *self, guint32 file, guint32 line, guint32 column)
{
    const SourceFile *source = asm_sources_file(self, file);
    const char *at = source->text, *end = at + source->length;
    for (guint32 passed = 1; passed < line && at; passed++) {
        at = memchr(at, spu_text_newline(source->text, source->length), end - at);
        at = at ? at + 1 : NULL;
    }
    if (!line || !at)
        return (SpuPosition){.file = source->path, .line = line};
    SpuPosition position = asm_sources_position(self, file, line, at - source->text);
    position.column = MAX(column, 1);
    return position;
}

void asm_sources_report_missing(const char *name, const SpuPosition *position, SpuMessages *messages)
{
    spu_error(messages, "missing-include", position,
              N_("cannot find the file '%s'; put it beside this one, or name its folder with -I"), name);
}
