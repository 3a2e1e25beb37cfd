#include "binary/binary.h"

#include "program/names.h"

SpuBinary *spu_binary_new(const char *path)
{
    SpuBinary *self = g_new0(SpuBinary, 1);
    self->object = spu_object_new(path);
    self->object->fixed_addresses = true;
    self->section_offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
    self->relocation_offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
    self->section_names = spu_names_new();
    self->notes = g_string_new(NULL);
    return self;
}

void spu_binary_free(SpuBinary *self)
{
    if (!self)
        return;
    spu_object_unref(self->object);
    g_array_unref(self->section_offsets);
    g_array_unref(self->relocation_offsets);
    g_hash_table_unref(self->section_names);
    g_string_free(self->notes, TRUE);
    g_free(self);
}

gint32 spu_binary_add_section(SpuBinary *self, const SpuSection *section, const guint8 *bytes, gsize file_offset)
{
    /* The assembler allows only zeros under these names. */
    bool is_misnamed = !(section->flags & SPU_SECTION_ZEROS) &&
                       g_regex_match_simple("^\\.(t?bss|noinit|toe)(\\.|$)", section->name, G_REGEX_RAW, 0);
    g_autofree char *name = g_strconcat(is_misnamed ? ".data" : "", section->name, NULL);
    gint32 index = spu_object_add_section(self->object, spu_names_claim(self->section_names, name), section->flags,
                                          section->alignment);
    SpuSection *added = spu_object_section(self->object, index);
    added->address = section->address;
    if (section->flags & SPU_SECTION_ZEROS) {
        added->size = section->size;
        file_offset = SPU_NOT_IN_FILE;
    } else {
        g_byte_array_append(added->bytes, bytes, section->size);
    }
    g_array_append_val(self->section_offsets, file_offset);
    return index;
}

gint32 spu_binary_add_symbol(SpuBinary *self, const char *name, gint32 section, guint32 value, guint flags)
{
    SpuSymbol symbol = {
        .name = g_string_chunk_insert(self->object->strings, name),
        .section = section,
        .value = value,
        .flags = flags,
        .statement = SPU_NONE,
    };
    g_array_append_val(self->object->symbols, symbol);
    return (gint32)self->object->symbols->len - 1;
}

gint32 spu_binary_section_at(const SpuBinary *self, guint32 address)
{
    for (gint32 i = 0; i < (gint32)self->object->sections->len; i++) {
        const SpuSection *section = spu_object_section(self->object, i);
        if (section->flags & SPU_SECTION_FIXED && address - section->address < spu_section_size(section))
            return i;
    }
    return SPU_NONE;
}

bool spu_binary_allow_code(SpuBinary *self, guint32 address)
{
    gint32 index = spu_binary_section_at(self, address);
    if (index == SPU_NONE || spu_object_section(self->object, index)->flags & SPU_SECTION_ZEROS)
        return false;
    spu_object_section(self->object, index)->flags |= SPU_SECTION_CODE;
    return true;
}

SpuBinary *spu_dump_read(GBytes *bytes, guint32 base, const char *path, SpuMessages *messages)
{
    const SpuPosition file = {.file = path};
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (base % 4 != 0) {
        spu_error(messages, "bad-binary", &file, N_("a dump cannot begin at 0x%x; give a multiple of 4"), base);
        return NULL;
    }
    if (base >= SPU_LOCAL_STORE_SIZE || size > SPU_LOCAL_STORE_SIZE - base) {
        spu_error(messages, "bad-binary", &file,
                  N_("%zu bytes at 0x%x do not fit in the 256 KB of local store; check the file and its address"), size,
                  base);
        return NULL;
    }
    SpuBinary *self = spu_binary_new(path);
    SpuSection section = {".text", SPU_SECTION_CODE | SPU_SECTION_FIXED, 16, base, (guint32)size, NULL};
    spu_binary_add_section(self, &section, data, 0);
    return self;
}
