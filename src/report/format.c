#include "report/format.h"

static const char *const names[SPU_N_FORMATS] = {"text", "timing", "hex", "csv", "json", "png", "svg", "pdf"};

const char *spu_format_name(SpuFormat format)
{
    return names[format];
}

SpuFormat spu_format_find(const char *name)
{
    SpuFormat format = 0;
    while (format < SPU_N_FORMATS && g_ascii_strcasecmp(name, names[format]) != 0)
        format++;
    return format;
}

SpuFormat spu_format_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? spu_format_find(dot + 1) : SPU_N_FORMATS;
}
