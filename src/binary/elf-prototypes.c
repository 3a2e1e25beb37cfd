/* DWARF's prototypes, as notes for the disassembly. */
#include "binary/elf-dwarf-private.h"
#include "binary/prototypes.h"

#include <dwarf.h>

#define MOST_DEPTH 3 /* a unit, a function, its parameters */
#define PLAIN_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_."

static SpuDebugKind kind_of(int tag)
{
    switch (tag) {
    case DW_TAG_compile_unit:
        return SPU_DEBUG_UNIT;
    case DW_TAG_subprogram:
        return SPU_DEBUG_FUNCTION;
    case DW_TAG_formal_parameter:
        return SPU_DEBUG_PARAMETER;
    case DW_TAG_unspecified_parameters:
        return SPU_DEBUG_ELLIPSIS;
    case DW_TAG_typedef:
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
        return SPU_DEBUG_SYNONYM;
    case DW_TAG_restrict_type:
        return SPU_DEBUG_RESTRICT;
    case DW_TAG_pointer_type:
        return SPU_DEBUG_POINTER;
    case DW_TAG_array_type:
        return SPU_DEBUG_ARRAY;
    case DW_TAG_subrange_type:
        return SPU_DEBUG_RANGE;
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return SPU_DEBUG_SIZED;
    default:
        return SPU_DEBUG_OTHER;
    }
}

static guint64 number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

/* One that is there and leads nowhere must not look like void. */
static guint64 reference_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;
    if (!dwarf_attr(die, name, &attribute))
        return 0;
    bool is_here = dwarf_formref_die(&attribute, &target) && target.cu == die->cu;
    return is_here ? dwarf_dieoffset(&target) : G_MAXUINT64;
}

static SpuDebugEntry read_entry(Dwarf_Die *die, guint64 parent)
{
    Dwarf_Attribute attribute;
    SpuDebugKind kind = kind_of(dwarf_tag(die));
    const char *symbol = dwarf_formstring(dwarf_attr(die, DW_AT_linkage_name, &attribute));
    bool has_bound = kind == SPU_DEBUG_RANGE && dwarf_hasattr(die, DW_AT_upper_bound);
    return (SpuDebugEntry){
        .kind = kind,
        .offset = dwarf_dieoffset(die),
        .parent = parent,
        .type = reference_of(die, DW_AT_type),
        .origin = reference_of(die, DW_AT_abstract_origin),
        .name = symbol ? symbol : dwarf_formstring(dwarf_attr(die, DW_AT_name, &attribute)),
        .size = has_bound ? number_of(die, DW_AT_upper_bound) + 1 : number_of(die, DW_AT_byte_size),
        .is_prototyped = dwarf_hasattr(die, DW_AT_prototyped),
        .is_declaration = dwarf_hasattr(die, DW_AT_declaration),
        /* GCC gives complex integers the first of the vendors' encodings. */
        .is_complex =
            number_of(die, DW_AT_encoding) == DW_ATE_complex_float || number_of(die, DW_AT_encoding) >= DW_ATE_lo_user,
    };
}

/* False if the entries are damaged, since a parameter may then be missing. */
static bool add_entries(GArray *entries, Dwarf_Die *die, guint64 parent, guint depth)
{
    SpuDebugEntry entry = read_entry(die, parent);
    if (entries->len && entry.offset <= g_array_index(entries, SpuDebugEntry, entries->len - 1).offset)
        return false;
    g_array_append_val(entries, entry);
    Dwarf_Die child;
    int status = depth < MOST_DEPTH ? dwarf_child(die, &child) : 1;
    for (; status == 0; status = dwarf_siblingof(&child, &child))
        if (!add_entries(entries, &child, entry.offset, depth + 1))
            return false;
    return status > 0;
}

static guint64 key_of(gint32 section, guint32 offset)
{
    return (guint64)(guint32)section << 32 | offset;
}

/* The functions by their place. A name that several symbols have is left out: the disassembly spells some otherwise. */
static GHashTable *index_functions(const SpuObject *object)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < object->symbols->len; i++) {
        gpointer name = (gpointer)g_array_index(object->symbols, SpuSymbol, i).name;
        g_hash_table_insert(counts, name, GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1));
    }
    for (guint i = 0; i < object->symbols->len; i++) {
        const SpuSymbol *symbol = &g_array_index(object->symbols, SpuSymbol, i);
        guint64 key = key_of(symbol->section, symbol->value);
        if (symbol->flags & SPU_SYMBOL_FUNCTION && !symbol->name[strspn(symbol->name, PLAIN_CHARACTERS)] &&
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, symbol->name)) == 1)
            g_hash_table_insert(names, g_memdup2(&key, sizeof key), (gpointer)symbol);
    }
    return names;
}

static const SpuSymbol *symbol_of(const SpuElfReader *self, Dwarf *dwarf, GHashTable *functions, guint64 offset)
{
    Dwarf_Die die;
    Dwarf_Addr address;
    SpuCompiledLine place;
    if (!dwarf_offdie(dwarf, offset, &die) || dwarf_lowpc(&die, &address) != 0 ||
        !spu_elf_locate(self, address, &place))
        return NULL;
    return g_hash_table_lookup(functions, &(guint64){key_of(place.section, place.offset)});
}

static void add_note(GString *notes, const SpuSymbol *symbol, const SpuPrototype *prototype)
{
    bool is_own = g_str_equal(symbol->name, prototype->name);
    if (prototype->returns == SPU_UNKNOWN_COUNT || (!is_own && !spu_is_clone_of(symbol->name, prototype->name)))
        return;
    g_string_append_printf(notes, "# spuvis: function %s returns %u", symbol->name, prototype->returns);
    if (is_own && prototype->takes != SPU_UNKNOWN_COUNT)
        g_string_append_printf(notes, ", takes %u", prototype->takes);
    g_string_append_c(notes, '\n');
}

static bool is_c(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 || language == DW_LANG_C11;
}

void spu_elf_read_prototypes(const SpuElfReader *self, Dwarf *dwarf)
{
    g_autoptr(GHashTable) functions = index_functions(self->binary->object);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(SpuDebugEntry));
    Dwarf_Off next;
    gsize header;
    for (Dwarf_Off at = 0; dwarf_nextcu(dwarf, at, &next, &header, NULL, NULL, NULL) == 0 && next > at; at = next) {
        Dwarf_Die unit;
        if (!dwarf_offdie(dwarf, at + header, &unit) || !is_c(&unit) ||
            !add_entries(g_array_set_size(entries, 0), &unit, 0, 1))
            continue;
        for (guint i = 0; i < entries->len; i++) {
            const SpuDebugEntry *entry = &g_array_index(entries, SpuDebugEntry, i);
            const SpuSymbol *symbol =
                entry->kind == SPU_DEBUG_FUNCTION ? symbol_of(self, dwarf, functions, entry->offset) : NULL;
            SpuPrototype prototype;
            if (symbol && spu_prototype_read(entries, entry, &prototype))
                add_note(self->binary->notes, symbol, &prototype);
        }
    }
}
