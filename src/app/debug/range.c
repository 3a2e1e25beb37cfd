#include "app/debug/range.h"

#include "sim/debug/places.h"

bool spu_byte_range_read(const SpuPause *pause, bool in_main_memory, const char *text, SpuByteRange *range)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    const SpuValueReader reader = {pause->launch->program, "", text, NULL};
    *range = (SpuByteRange){.in_main_memory = in_main_memory};
    if (!*parts || !spu_values_read_integer(&reader, g_strstrip(parts[0]), 64, &range->address) ||
        (parts[1] && !spu_values_read_integer(&reader, g_strstrip(parts[1]), 32, &range->length)))
        return false;
    const SpuSymbol *symbol = spu_program_find_symbol(reader.program, parts[0]);
    if (!parts[1])
        range->length = symbol && symbol->size ? symbol->size : SPU_QUAD_BYTES;
    range->length = MIN(range->length, spu_byte_range_room(range, pause));
    return range->length > 0;
}

guint64 spu_byte_range_room(const SpuByteRange *self, const SpuPause *pause)
{
    if (!self->in_main_memory)
        return SPU_LOCAL_STORE_SIZE - MIN(self->address, SPU_LOCAL_STORE_SIZE);
    for (guint i = 0; i < pause->launch->inputs->len; i++) {
        const SpuBuffer *buffer = &g_array_index(pause->launch->inputs, SpuBuffer, i);
        if (buffer->in_main_memory && self->address - buffer->address < buffer->length)
            return buffer->length - (self->address - buffer->address);
    }
    return 0;
}

bool spu_byte_range_fetch(const SpuByteRange *self, const SpuPause *pause, guint8 *bytes)
{
    if (self->length > spu_byte_range_room(self, pause))
        return false;
    if (self->in_main_memory)
        return spu_machine_read_memory(pause->machine, self->address, bytes, self->length);
    spu_machine_read(pause->machine, self->address, bytes, self->length);
    return true;
}

char *spu_byte_range_print(const SpuByteRange *self, const SpuPause *pause)
{
    g_autofree char *name =
        self->in_main_memory ? NULL : spu_places_name_address(pause->launch->program, self->address);
    g_autofree char *named = name ? g_strdup_printf("%s:%u", name, (guint)self->length) : NULL;
    SpuByteRange read;
    /* Two files may each have a local symbol of that name. */
    if (named && spu_byte_range_read(pause, false, named, &read) && read.address == self->address)
        return g_steal_pointer(&named);
    return g_strdup_printf("0x%" G_GINT64_MODIFIER "x:%u", self->address, (guint)self->length);
}
