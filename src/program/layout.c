#include "program/layout-private.h"

#include "program/program-private.h"

/* Each even rank starts an output section, which the odd rank after it continues. */
enum {
    RANK_FIXED = 0,
    RANK_INTERRUPT = 2,
    RANK_INIT = 4,
    RANK_TEXT = 6,
    RANK_OTHER_CODE = 8,
    RANK_FINI = 10,
    RANK_RODATA = 12,
    RANK_DATA = 14,
    RANK_BSS = 16,
    RANK_COMMON = 17,
    RANK_OTHER = 18,
};

static guint rank_of_code(const char *name)
{
    if (g_str_equal(name, ".init"))
        return RANK_INIT;
    if (g_str_equal(name, ".fini"))
        return RANK_FINI;
    return spu_section_is_part_of(name, ".text") ? RANK_TEXT + !g_str_equal(name, ".text") : RANK_OTHER_CODE;
}

static guint rank_of(const SpuSection *section)
{
    if (section->flags & SPU_SECTION_FIXED)
        return RANK_FIXED;
    if (g_str_equal(section->name, ".interrupt"))
        return RANK_INTERRUPT;
    if (section->flags & SPU_SECTION_CODE)
        return rank_of_code(section->name);
    if (g_str_has_prefix(section->name, ".rodata"))
        return RANK_RODATA + !g_str_equal(section->name, ".rodata");
    if (g_str_has_prefix(section->name, ".data"))
        return RANK_DATA + !g_str_equal(section->name, ".data");
    return g_str_has_prefix(section->name, ".bss") ? RANK_BSS : RANK_OTHER;
}

/* The list of constructors or destructors that a section belongs to, or NULL. */
static const char *list_of(const char *name)
{
    static const char *const lists[] = {".preinit_array", ".init_array", ".fini_array", ".ctors", ".dtors"};
    for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
        if (spu_section_is_part_of(name, lists[i]))
            return lists[i];
    return NULL;
}

/* The parts that several files give to any other section lie together, where the first of them is met. */
static void group_by_name(GArray *placements)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < placements->len; i++) {
        SpuPlacement *placement = &g_array_index(placements, SpuPlacement, i);
        if (placement->rank != RANK_OTHER_CODE && placement->rank != RANK_OTHER)
            continue;
        const char *list = list_of(placement->section.name);
        gpointer output = (gpointer)(list ? list : placement->section.name);
        if (!g_hash_table_contains(groups, output))
            g_hash_table_insert(groups, output, GUINT_TO_POINTER(i));
        placement->group = GPOINTER_TO_UINT(g_hash_table_lookup(groups, output));
    }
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
    if (a->rank != b->rank || a->group != b->group)
        return a->rank != b->rank ? (gint)a->rank - (gint)b->rank : (gint)a->group - (gint)b->group;
    /* In the arrays, those with a priority come first, in its order. */
    const char *list = a->rank == RANK_OTHER ? list_of(a->section.name) : NULL;
    if (!list || !g_str_has_suffix(list, "_array"))
        return 0;
    bool a_is_plain = g_str_equal(a->section.name, list), b_is_plain = g_str_equal(b->section.name, list);
    return a_is_plain || b_is_plain ? a_is_plain - b_is_plain : strcmp(a->section.name, b->section.name);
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
    for (guint i = 0; i < object->n_statements && !placement->is_common; i++) {
        const SpuStatement *statement = &object->statements[i];
        if (statement->section == placement->index && statement->size &&
            address + statement->offset + statement->size > SPU_LOCAL_STORE_SIZE)
            return (SpuPosition){.file = object->files->pdata[statement->file], .line = statement->line};
    }
    return position;
}

static bool assign_addresses(GArray *placements, SpuObject *const *objects, guint32 base, SpuMessages *messages)
{
    SpuPlacement *all = (SpuPlacement *)(void *)placements->data;
    guint64 end = 0;
    for (guint i = 0; i < placements->len; i++) {
        SpuSection *section = &all[i].section;
        const SpuObject *object = objects[all[i].object];
        guint64 address = section->address;
        if (all[i].rank > RANK_INTERRUPT)
            end = MAX(end, base);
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
    guint32 base = 0;
    for (guint i = 0; i < n_objects; i++) {
        add_sections(placements, objects[i], i);
        add_commons(placements, commons, objects[i], i);
        base = MAX(base, objects[i]->base);
    }
    group_by_name(placements);
    g_array_sort(placements, compare_placements);
    return assign_addresses(placements, objects, base, messages) ? g_steal_pointer(&placements) : NULL;
}
