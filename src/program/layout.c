#include "program/layout-private.h"

/* Each even rank starts an output section, which the odd rank after it continues. */
enum {
    RANK_FIXED = 0,
    RANK_TEXT = 2,
    RANK_OTHER_CODE = 4,
    RANK_RODATA = 6,
    RANK_DATA = 8,
    RANK_BSS = 10,
    RANK_COMMON = 11,
    RANK_OTHER = 12,
};

static guint rank_of(const SpuSection *section)
{
    if (section->flags & SPU_SECTION_FIXED)
        return RANK_FIXED;
    if (section->flags & SPU_SECTION_CODE)
        return g_str_equal(section->name, ".text")         ? RANK_TEXT
               : g_str_has_prefix(section->name, ".text.") ? RANK_TEXT + 1
                                                           : RANK_OTHER_CODE;
    if (g_str_has_prefix(section->name, ".rodata"))
        return RANK_RODATA + !g_str_equal(section->name, ".rodata");
    if (g_str_has_prefix(section->name, ".data"))
        return RANK_DATA + !g_str_equal(section->name, ".data");
    return g_str_has_prefix(section->name, ".bss") ? RANK_BSS : RANK_OTHER;
}

static void add_sections(GArray *placements, const SpuObject *object, guint object_index)
{
    for (guint i = 0; i < object->sections->len; i++) {
        SpuPlacement placement = {.section = *spu_object_section(object, i), .object = object_index, .index = i};
        if (placement.section.flags & SPU_SECTION_UNLOADED)
            continue;
        placement.section.size = spu_section_size(&placement.section);
        if (placement.section.flags & SPU_SECTION_CODE)
            placement.section.alignment = MAX(placement.section.alignment, 4);
        placement.rank = rank_of(&placement.section);
        g_array_append_val(placements, placement);
    }
}

/* Common symbols of one name share the largest size and alignment. @placed maps a name to its placement, plus 1. */
static void add_commons(GArray *placements, GHashTable *placed, const SpuObject *object, guint object_index)
{
    for (guint i = 0; i < object->symbols->len; i++) {
        const SpuSymbol *symbol = &g_array_index(object->symbols, SpuSymbol, i);
        if (symbol->section != SPU_SYMBOL_COMMON)
            continue;
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(placed, symbol->name));
        if (!number) {
            SpuPlacement placement = {
                .section = {.name = ".bss",
                            .flags = SPU_SECTION_WRITABLE | SPU_SECTION_ZEROS | SPU_SECTION_COMMON,
                            .alignment = 1},
                .object = object_index,
                .index = i,
                .is_common = true,
                .rank = RANK_COMMON};
            number = g_array_append_val(placements, placement)->len;
            g_hash_table_insert(placed, (gpointer)symbol->name, GUINT_TO_POINTER(number));
        }
        SpuSection *section = &g_array_index(placements, SpuPlacement, number - 1).section;
        section->size = MAX(section->size, symbol->size);
        section->alignment = MAX(section->alignment, symbol->value);
    }
}

/* g_array_sort() is stable, so sections of one rank keep the order of their files. */
static gint compare_placements(gconstpointer first, gconstpointer second)
{
    const SpuPlacement *a = first, *b = second;
    if (a->rank == RANK_FIXED && b->rank == RANK_FIXED)
        return (a->section.address > b->section.address) - (a->section.address < b->section.address);
    return (gint)a->rank - (gint)b->rank;
}

static guint64 align_up(guint64 address, guint64 alignment)
{
    return (address + alignment - 1) / alignment * alignment;
}

static guint32 output_alignment(const SpuPlacement *first, const SpuPlacement *end)
{
    guint32 alignment = first->rank >= RANK_RODATA ? SPU_QUAD_BYTES : 1;
    for (const SpuPlacement *at = first; at < end && at->rank / 2 == first->rank / 2; at++)
        alignment = MAX(alignment, at->section.alignment);
    return alignment;
}

/* The statement that first passes the end of local store, so that the error has a line. */
static SpuPosition overflow_position(const SpuObject *object, const SpuPlacement *placement, guint64 address)
{
    SpuPosition position = {.file = object->files->pdata[0]};
    for (guint i = 0; i < object->statements->len && !placement->is_common; i++) {
        const SpuStatement *statement = &g_array_index(object->statements, SpuStatement, i);
        if (statement->section == placement->index && statement->size &&
            address + statement->offset + statement->size > SPU_LOCAL_STORE_SIZE)
            return (SpuPosition){.file = object->files->pdata[statement->file], .line = statement->line};
    }
    return position;
}

static bool assign_addresses(GArray *placements, SpuObject *const *objects, SpuMessages *messages)
{
    SpuPlacement *all = (SpuPlacement *)(void *)placements->data;
    guint64 end = 0;
    for (guint i = 0; i < placements->len; i++) {
        SpuSection *section = &all[i].section;
        const SpuObject *object = objects[all[i].object];
        guint64 address = section->address;
        if (all[i].rank != RANK_FIXED) {
            bool starts_output = i == 0 || all[i - 1].rank / 2 != all[i].rank / 2;
            address = align_up(end, starts_output ? output_alignment(&all[i], all + placements->len)
                                                  : MAX(section->alignment, 1));
        } else if (address < end && section->size) {
            return spu_error(messages, "layout", &(SpuPosition){.file = object->files->pdata[0]},
                             N_("section %s at 0x%x overlaps the one before it; link one executable at a time, and "
                                "do not let its sections grow"),
                             section->name, section->address);
        }
        if (address + section->size > SPU_LOCAL_STORE_SIZE) {
            SpuPosition position = overflow_position(object, &all[i], address);
            return spu_error(messages, "limit", &position,
                             N_("section %s passes the limit of %u KB of local store; make the program smaller"),
                             section->name, SPU_LOCAL_STORE_SIZE >> 10);
        }
        section->address = (guint32)address;
        end = MAX(end, address + section->size);
    }
    return true;
}

GArray *spu_lay_out(SpuObject *const *objects, guint n_objects, SpuMessages *messages)
{
    g_autoptr(GArray) placements = g_array_new(FALSE, FALSE, sizeof(SpuPlacement));
    g_autoptr(GHashTable) commons = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < n_objects; i++) {
        add_sections(placements, objects[i], i);
        add_commons(placements, commons, objects[i], i);
    }
    g_array_sort(placements, compare_placements);
    return assign_addresses(placements, objects, messages) ? g_steal_pointer(&placements) : NULL;
}
