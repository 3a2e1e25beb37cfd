#include "sim/memory.h"

typedef struct {
    guint64 first, last;
    guint8 bytes[];
} MappedRegion;

struct SpuMemory {
    GPtrArray *regions;
};

SpuMemory *spu_memory_new(void)
{
    SpuMemory *self = g_new(SpuMemory, 1);
    self->regions = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void spu_memory_free(SpuMemory *self)
{
    g_ptr_array_unref(self->regions);
    g_free(self);
}

static MappedRegion *find_overlap(const SpuMemory *self, guint64 first, guint64 last)
{
    for (guint i = 0; i < self->regions->len; i++) {
        MappedRegion *region = self->regions->pdata[i];
        if (first <= region->last && region->first <= last)
            return region;
    }
    return NULL;
}

bool spu_memory_map(SpuMemory *self, guint64 address, const void *bytes, gsize length)
{
    guint64 last = address + length - 1;
    if (!length)
        return true;
    if (last < address || find_overlap(self, address, last))
        return false;
    MappedRegion *region = g_malloc(sizeof *region + length);
    *region = (MappedRegion){address, last};
    memcpy(region->bytes, bytes, length);
    g_ptr_array_add(self->regions, region);
    return true;
}

/* The bytes at @address, or NULL. @count is how many of the @wanted lie in one piece. */
static guint8 *piece_at(const SpuMemory *self, guint64 address, gsize wanted, gsize *count)
{
    MappedRegion *region = find_overlap(self, address, address);
    *count = region ? MIN(wanted, region->last - address + 1) : wanted;
    return region ? region->bytes + (address - region->first) : NULL;
}

bool spu_memory_has(const SpuMemory *self, guint64 address, gsize length)
{
    for (gsize done = 0, count; done < length; done += count)
        if (address + done < address || !piece_at(self, address + done, length - done, &count))
            return false;
    return true;
}

void spu_memory_read(const SpuMemory *self, guint64 address, guint8 *bytes, gsize length)
{
    for (gsize done = 0, count; done < length; done += count) {
        const guint8 *piece = piece_at(self, address + done, length - done, &count);
        g_assert(piece);
        memcpy(bytes + done, piece, count);
    }
}

void spu_memory_write(SpuMemory *self, guint64 address, const guint8 *bytes, gsize length)
{
    for (gsize done = 0, count; done < length; done += count) {
        guint8 *piece = piece_at(self, address + done, length - done, &count);
        g_assert(piece);
        memcpy(piece, bytes + done, count);
    }
}

guint8 *spu_memory_region(const SpuMemory *self, guint index, gsize *length)
{
    if (index >= self->regions->len)
        return NULL;
    MappedRegion *region = self->regions->pdata[index];
    *length = region->last - region->first + 1;
    return region->bytes;
}
