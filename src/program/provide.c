/* The symbols that spu-elf-ld's script defines, for a program that uses one and does not define it. */
#include "program/program-private.h"

#define STACK_TOP (SPU_LOCAL_STORE_SIZE - 16)

typedef struct {
    guint32 first, end; /* first > end if no section is in it */
} Extent;

static bool is_code(const SpuSection *section, const char *name)
{
    return section->flags & SPU_SECTION_CODE;
}

static bool is_zeros(const SpuSection *section, const char *name)
{
    return section->flags & SPU_SECTION_ZEROS;
}

static bool is_any(const SpuSection *section, const char *name)
{
    return true;
}

static bool is_named(const SpuSection *section, const char *name)
{
    return spu_section_is_part_of(section->name, name);
}

static Extent extent_of(const SpuProgram *program, bool (*matches)(const SpuSection *, const char *), const char *name)
{
    Extent extent = {G_MAXUINT32, 0};
    for (const SpuSection *section = program->sections; section < program->sections + program->n_sections; section++)
        if (section->size && matches(section, name))
            extent = (Extent){MIN(extent.first, section->address), MAX(extent.end, section->address + section->size)};
    return extent;
}

static bool is_one_of(const char *name, const char *const *names)
{
    return g_strv_contains(names, name);
}

/* __init_array_start and its kin, which are equal where there is no such section; __start_NAME and __stop_NAME, which
 * exist only where there is. */
static guint32 edge_of_section(const SpuProgram *program, const char *name)
{
    static const char *const arrays[] = {"preinit_array", "init_array", "fini_array"};
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++) {
        if (!g_str_has_prefix(name, "__") || !g_str_has_prefix(name + 2, arrays[i]))
            continue;
        const char *edge = name + 2 + strlen(arrays[i]);
        g_autofree char *section = g_strconcat(".", arrays[i], NULL);
        Extent extent = extent_of(program, is_named, section);
        if (g_str_equal(edge, "_start") || g_str_equal(edge, "_end"))
            return extent.first > extent.end ? program->end : edge[1] == 's' ? extent.first : extent.end;
    }
    bool is_start = g_str_has_prefix(name, "__start_");
    if (!is_start && !g_str_has_prefix(name, "__stop_"))
        return SPU_NO_ADDRESS;
    Extent extent = extent_of(program, is_named, strchr(name + 2, '_') + 1);
    return extent.first > extent.end ? SPU_NO_ADDRESS : is_start ? extent.first : extent.end;
}

static guint32 value_of(const SpuProgram *program, const char *name)
{
    if (is_one_of(name, (const char *[]){"_end", "end", NULL}))
        return (program->end + SPU_QUAD_BYTES - 1) & ~(SPU_QUAD_BYTES - 1);
    if (is_one_of(name, (const char *[]){"__bss_start", "_edata", "edata", NULL}))
        return MIN(extent_of(program, is_zeros, NULL).first, program->end);
    if (is_one_of(name, (const char *[]){"__etext", "_etext", "etext", NULL}))
        return extent_of(program, is_code, NULL).end;
    if (g_str_equal(name, "__executable_start"))
        return MIN(extent_of(program, is_any, NULL).first, program->end);
    return g_str_equal(name, "__stack") ? STACK_TOP : edge_of_section(program, name);
}

void spu_provide_symbol(const SpuProgram *program, SpuSymbol *symbol)
{
    guint32 value = value_of(program, symbol->name);
    if (value == SPU_NO_ADDRESS)
        return;
    symbol->value = value;
    symbol->section = SPU_SYMBOL_ABSOLUTE;
    symbol->flags |= SPU_SYMBOL_PROVIDED;
}
