#include "sim/debug/pages.h"

#include <string.h>

#define PAGE_BYTES 4096u

typedef struct {
    guint users, length;
    guint8 bytes[];
} SharedPage;

struct SpuPages {
    gsize length, count, *total;
    SharedPage *pages[];
};

static gsize size_of_index(gsize count)
{
    return sizeof(SpuPages) + count * sizeof(SharedPage *);
}

static SharedPage *share(SharedPage *page, const guint8 *bytes, guint length)
{
    if (!page || page->length != length || memcmp(page->bytes, bytes, length) != 0)
        return NULL;
    page->users++;
    return page;
}

SpuPages *spu_pages_new(const void *bytes, gsize length, const SpuPages *earlier, gsize *total)
{
    gsize count = (length + PAGE_BYTES - 1) / PAGE_BYTES;
    SpuPages *self = g_malloc(size_of_index(count));
    *self = (SpuPages){length, count, total};
    *total += size_of_index(count);
    for (gsize i = 0; i < count; i++) {
        const guint8 *part = (const guint8 *)bytes + i * PAGE_BYTES;
        guint size = MIN(PAGE_BYTES, length - i * PAGE_BYTES);
        SharedPage *page = share(earlier && i < earlier->count ? earlier->pages[i] : NULL, part, size);
        /* Most of a machine is long runs of zeros. */
        if (!page && i)
            page = share(self->pages[i - 1], part, size);
        if (!page) {
            page = g_malloc(sizeof *page + size);
            *page = (SharedPage){1, size};
            memcpy(page->bytes, part, size);
            *total += sizeof *page + size;
        }
        self->pages[i] = page;
    }
    return self;
}

void spu_pages_free(SpuPages *self)
{
    for (gsize i = 0; i < self->count; i++) {
        if (--self->pages[i]->users == 0) {
            *self->total -= sizeof(SharedPage) + self->pages[i]->length;
            g_free(self->pages[i]);
        }
    }
    *self->total -= size_of_index(self->count);
    g_free(self);
}

gsize spu_pages_length(const SpuPages *self)
{
    return self->length;
}

void spu_pages_restore(const SpuPages *self, void *bytes)
{
    for (gsize i = 0; i < self->count; i++) {
        guint8 *part = (guint8 *)bytes + i * PAGE_BYTES;
        if (memcmp(part, self->pages[i]->bytes, self->pages[i]->length) != 0)
            memcpy(part, self->pages[i]->bytes, self->pages[i]->length);
    }
}
