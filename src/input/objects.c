/* The objects of a whole program. As with a linker, an archive gives only the members that something needs. */
#include "base/file.h"
#include "input/input-private.h"
#include "program/builtin-names.h"

typedef struct {
    GPtrArray *objects;
    GPtrArray *members;    /* SpuBinary, of every archive */
    GHashTable *suppliers; /* a symbol's name to the first member that defines it */
    GHashTable *defined;   /* the names that the objects define */
    SpuMessages *messages;
    const char *compiler;
    bool has_libraries;
} Loader;

static const char *const builtins[] = {SPU_BUILTIN_NAMES, NULL};

static bool is_definition(const SpuSymbol *symbol)
{
    return symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK) && symbol->section != SPU_SYMBOL_UNDEFINED;
}

static void note_definitions(Loader *self, const SpuObject *object)
{
    for (guint i = 0; i < object->symbols->len; i++) {
        const SpuSymbol *symbol = &g_array_index(object->symbols, SpuSymbol, i);
        if (is_definition(symbol))
            g_hash_table_add(self->defined, (gpointer)symbol->name);
    }
}

static bool add_object(Loader *self, GBytes *source, const SpuAsmOptions *options)
{
    SpuObject *object = spu_assemble(source, options, self->messages);
    if (!object)
        return false;
    g_ptr_array_add(self->objects, object);
    note_definitions(self, object);
    return true;
}

static bool add_archive(Loader *self, GBytes *bytes, const char *path)
{
    g_autoptr(GPtrArray) images = spu_images_find(bytes, path, self->messages);
    for (guint i = 0; images && i < images->len; i++) {
        const SpuImage *image = images->pdata[i];
        g_autofree char *name = g_strdup_printf("%s(%s)", path, image->name);
        SpuBinary *member = spu_image_read(image, bytes, name, self->messages);
        if (!member)
            return false;
        g_ptr_array_add(self->members, member);
        for (guint j = 0; member->is_relocatable && j < member->object->symbols->len; j++) {
            const SpuSymbol *symbol = &g_array_index(member->object->symbols, SpuSymbol, j);
            if (is_definition(symbol) && !g_hash_table_contains(self->suppliers, symbol->name))
                g_hash_table_insert(self->suppliers, (gpointer)symbol->name, member);
        }
    }
    return images != NULL;
}

static bool add_file(Loader *self, const char *path, const SpuInputOptions *options, SpuAsmOptions source_options)
{
    g_autoptr(GBytes) bytes = spu_file_read(path, NULL, self->messages);
    if (bytes && spu_is_archive(bytes) && !options->member && !options->raw)
        return add_archive(self, bytes, path);
    g_autoptr(SpuInput) input = bytes ? spu_input_from_bytes(bytes, path, options, self->messages) : NULL;
    source_options.path = path;
    g_autoptr(GPtrArray) dependencies = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) source =
        input ? spu_input_to_assembly(input, &source_options, dependencies, self->messages) : NULL;
    if (!source || !add_object(self, source, &source_options))
        return false;
    SpuObject *object = self->objects->pdata[self->objects->len - 1];
    for (guint i = 0; i < dependencies->len; i++)
        g_ptr_array_add(object->files, g_string_chunk_insert_const(object->strings, dependencies->pdata[i]));
    return true;
}

/* Only for what nothing else defines, since reading them takes time. */
static bool add_libraries(Loader *self)
{
    g_auto(GStrv) paths = spu_compiler_list_libraries(self->compiler);
    self->has_libraries = true;
    /* So that a program takes the same cycles with a compiler installed and without. */
    for (const char *const *name = builtins; *name; name++)
        if (!g_hash_table_contains(self->suppliers, *name))
            g_hash_table_insert(self->suppliers, (gpointer)*name, NULL);
    for (char **path = paths; *path; path++) {
        g_autoptr(GBytes) bytes = spu_file_read(*path, NULL, self->messages);
        if (!bytes || !add_archive(self, bytes, *path))
            return false;
    }
    return true;
}

static bool supply(Loader *self, const char *name)
{
    SpuBinary *member = g_hash_table_lookup(self->suppliers, name);
    if (!member || g_hash_table_contains(self->defined, name))
        return true;
    g_hash_table_remove(self->suppliers, name);
    g_autoptr(GBytes) source = spu_binary_to_source(member, NULL, 0, self->messages);
    return source && add_object(self, source, &(SpuAsmOptions){.path = member->object->files->pdata[0]});
}

static bool supply_entry(Loader *self, const char *entry)
{
    if (entry)
        return supply(self, entry);
    if (self->objects->len == 0 && !supply(self, "_start"))
        return false;
    return g_hash_table_contains(self->defined, "_start") || supply(self, "main");
}

static bool supply_need(Loader *self, const char *name)
{
    bool is_builtin = g_strv_contains(builtins, name);
    bool is_known =
        is_builtin || g_hash_table_contains(self->defined, name) || g_hash_table_contains(self->suppliers, name);
    if (!is_known && !self->has_libraries && !add_libraries(self))
        return false;
    return supply(self, name);
}

/* A member's own needs are met as the loop reaches it. */
static bool supply_needs(Loader *self)
{
    for (guint i = 0; i < self->objects->len; i++) {
        const SpuObject *object = self->objects->pdata[i];
        for (guint j = 0; j < object->symbols->len; j++) {
            const SpuSymbol *symbol = &g_array_index(object->symbols, SpuSymbol, j);
            if (symbol->section == SPU_SYMBOL_UNDEFINED && !(symbol->flags & SPU_SYMBOL_WEAK) &&
                !supply_need(self, symbol->name))
                return false;
        }
    }
    return true;
}

bool spu_input_load_objects(const char *const *paths, const SpuInputOptions *options,
                            const SpuAsmOptions *source_options, GPtrArray *objects, SpuMessages *messages)
{
    static const SpuInputOptions defaults;
    options = options ? options : &defaults;
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)spu_binary_free);
    g_autoptr(GHashTable) suppliers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    Loader self = {objects, members, suppliers, defined, messages, source_options->compiler, false};
    for (guint i = 0; i < objects->len; i++)
        note_definitions(&self, objects->pdata[i]);

    bool is_read = true;
    for (const char *const *path = paths; *path; path++)
        is_read &= add_file(&self, *path, options, *source_options);
    if (!is_read || !supply_entry(&self, options->entry) || !supply_needs(&self))
        return false;
    return objects->len > 0 || spu_error(messages, "no-entry", &(SpuPosition){.file = paths[0]},
                                         N_("no member of this archive defines %s; name a function with --entry"),
                                         options->entry ? options->entry : "main");
}
