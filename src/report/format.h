/* The forms that a result can take. */
#pragma once
#include "render/picture.h"

typedef enum {
    SPU_FORMAT_TEXT,
    SPU_FORMAT_TIMING,
    SPU_FORMAT_HEX,
    SPU_FORMAT_CSV,
    SPU_FORMAT_JSON,
    SPU_FORMAT_PNG, /* the pictures come last, in the order of SpuPictureFormat */
    SPU_FORMAT_SVG,
    SPU_FORMAT_PDF,
    SPU_N_FORMATS,
} SpuFormat;

/* As --format takes it, which is also the extension that implies it. */
const char *spu_format_name(SpuFormat format);
/* These two ignore case, and return SPU_N_FORMATS if there is none. */
SpuFormat spu_format_find(const char *name);
SpuFormat spu_format_of_path(const char *path);

static inline bool spu_format_is_picture(SpuFormat format)
{
    return format >= SPU_FORMAT_PNG && format < SPU_N_FORMATS;
}

static inline SpuPictureFormat spu_format_picture(SpuFormat format)
{
    return (SpuPictureFormat)(format - SPU_FORMAT_PNG);
}
