#pragma once
#include "binary/images.h"
#include "input/input.h"

typedef enum {
    SPU_CONTENT_REFUSED,
    SPU_CONTENT_SOURCE,
    SPU_CONTENT_C,
    SPU_CONTENT_LISTING,
    SPU_CONTENT_BINARY
} SpuContent;

/* Says why, if it refuses. */
SpuContent spu_sniff(GBytes *bytes, const char *path, SpuMessages *messages);
/* Whether it is neither text, an ELF file nor an archive. */
bool spu_may_be_dump(GBytes *bytes);
/* The one of @images that @member names, or the only one. */
const SpuImage *spu_choose_image(const GPtrArray *images, const char *member, const char *path, SpuMessages *messages);
