#include "program/object.h"

#define STRING_CHUNK_BYTES 16384

static void section_clear(gpointer data)
{
    g_clear_pointer(&((SpuSection *)data)->bytes, g_byte_array_unref);
}

SpuObject *spu_object_new(const char *file)
{
    SpuObject *self = g_atomic_rc_box_new0(SpuObject);
    self->strings = g_string_chunk_new(STRING_CHUNK_BYTES);
    self->files = g_ptr_array_new();
    self->sections = g_array_new(FALSE, TRUE, sizeof(SpuSection));
    self->symbols = g_array_sized_new(FALSE, TRUE, sizeof(SpuSymbol), 1);
    self->relocations = g_array_new(FALSE, TRUE, sizeof(SpuRelocation));
    spu_object_reserve_statements(self, 0);
    self->compiled_lines = g_array_new(FALSE, TRUE, sizeof(SpuCompiledLine));
    self->entry = SPU_NO_ADDRESS;
    g_array_set_clear_func(self->sections, section_clear);
    g_ptr_array_add(self->files, g_string_chunk_insert(self->strings, file));
    return self;
}

SpuObject *spu_object_ref(SpuObject *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void object_clear(gpointer data)
{
    SpuObject *self = data;
    g_string_chunk_free(self->strings);
    g_ptr_array_unref(self->files);
    g_array_unref(self->sections);
    g_array_unref(self->symbols);
    g_array_unref(self->relocations);
    g_free(self->statements);
    g_array_unref(self->compiled_lines);
}

void spu_object_unref(SpuObject *self)
{
    g_atomic_rc_box_release_full(self, object_clear);
}

gint32 spu_object_add_section(SpuObject *self, const char *name, guint flags, guint32 alignment)
{
    SpuSection section = {.name = g_string_chunk_insert(self->strings, name),
                          .flags = flags,
                          .alignment = MAX(alignment, 1),
                          .bytes = g_byte_array_new()};
    g_array_append_val(self->sections, section);
    return (gint32)self->sections->len - 1;
}

void spu_object_reserve_statements(SpuObject *self, guint more)
{
    self->statements_reserved = self->n_statements + MAX(more, 1);
    self->statements = g_renew(SpuStatement, self->statements, self->statements_reserved);
}
