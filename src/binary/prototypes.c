#include "binary/prototypes.h"

#include "base/search.h"

#include <string.h>

#define REGISTER_BYTES 16u
#define MOST_REGISTERS 72u
#define MOST_STEPS 64 /* from type to type, which in a damaged file may go round */

static const SpuDebugEntry *find(const GArray *entries, guint64 offset)
{
    const SpuDebugEntry *all = (const SpuDebugEntry *)(void *)entries->data;
    guint index;
    SPU_LOWER_BOUND(index, entries->len, all[index].offset < offset);
    return index < entries->len && all[index].offset == offset ? &all[index] : NULL;
}

static const SpuDebugEntry *next_of(const GArray *entries, const SpuDebugEntry *entry)
{
    return entry + 1 < &g_array_index(entries, SpuDebugEntry, entries->len) ? entry + 1 : NULL;
}

static const SpuDebugEntry *unqualified(const GArray *entries, guint64 offset, bool *is_restricted)
{
    const SpuDebugEntry *type = find(entries, offset);
    for (guint steps = 0; type && (type->kind == SPU_DEBUG_SYNONYM || type->kind == SPU_DEBUG_RESTRICT); steps++) {
        if (is_restricted && type->kind == SPU_DEBUG_RESTRICT)
            *is_restricted = true;
        type = steps < MOST_STEPS ? find(entries, type->type) : NULL;
    }
    return type;
}

static guint64 size_of(const GArray *entries, const SpuDebugEntry *type)
{
    if (type->kind != SPU_DEBUG_ARRAY)
        return type->kind == SPU_DEBUG_SIZED || type->kind == SPU_DEBUG_POINTER ? type->size : 0;
    const SpuDebugEntry *range = next_of(entries, type), *element = unqualified(entries, type->type, NULL);
    bool is_vector = range && range->kind == SPU_DEBUG_RANGE && element && element->kind == SPU_DEBUG_SIZED;
    return is_vector && range->size <= G_MAXUINT32 && element->size <= G_MAXUINT32 ? range->size * element->size : 0;
}

/* The halves of a complex number may each have a register. */
static guint count_registers(const GArray *entries, const SpuDebugEntry *type)
{
    guint64 size = type ? size_of(entries, type) : 0;
    if (size == 0 || size > (guint64)MOST_REGISTERS * REGISTER_BYTES)
        return SPU_UNKNOWN_COUNT;
    return MAX((guint)(size + REGISTER_BYTES - 1) / REGISTER_BYTES, type->is_complex ? 2u : 1u);
}

static bool add_parameter(const GArray *entries, const SpuDebugEntry *parameter, SpuPrototype *self)
{
    bool is_restricted = false;
    const SpuDebugEntry *type = unqualified(entries, parameter->type, &is_restricted);
    guint count = count_registers(entries, type);
    if (count > MOST_REGISTERS - self->takes)
        return false;
    if (type->kind == SPU_DEBUG_POINTER && self->takes < 64) {
        const SpuDebugEntry *target = unqualified(entries, type->type, NULL);
        bool is_vector = target && target->kind == SPU_DEBUG_ARRAY && size_of(entries, target) == REGISTER_BYTES;
        self->pointers |= 1ull << self->takes;
        self->restricted |= (guint64)is_restricted << self->takes;
        self->to_vectors |= (guint64)is_vector << self->takes;
    }
    self->takes += count;
    /* Where the next one is would be a guess. */
    return !type->is_complex;
}

static bool add_parameters(const GArray *entries, const SpuDebugEntry *function, SpuPrototype *self)
{
    for (const SpuDebugEntry *entry = next_of(entries, function); entry && entry->parent >= function->offset;
         entry = next_of(entries, entry)) {
        if (entry->parent != function->offset)
            continue;
        if (entry->kind == SPU_DEBUG_ELLIPSIS ||
            (entry->kind == SPU_DEBUG_PARAMETER && !add_parameter(entries, entry, self)))
            return false;
    }
    return true;
}

/* With -g1 every function looks as if it returned nothing. GCC lists the types of a unit's headers first. */
static bool shows_types(const GArray *entries, const SpuDebugEntry *function)
{
    bool shows = function->is_prototyped || function->type;
    for (guint i = 0; !shows && i < MIN(entries->len, MOST_STEPS); i++)
        shows = g_array_index(entries, SpuDebugEntry, i).kind == SPU_DEBUG_SIZED;
    return shows;
}

bool spu_prototype_read(const GArray *entries, const SpuDebugEntry *function, SpuPrototype *prototype)
{
    function = function->origin ? find(entries, function->origin) : function;
    const SpuDebugEntry *parent = function ? find(entries, function->parent) : NULL;
    if (!parent || parent->kind != SPU_DEBUG_UNIT || function->kind != SPU_DEBUG_FUNCTION || !function->name ||
        function->is_declaration || !shows_types(entries, function))
        return false;
    guint returns = function->type ? count_registers(entries, unqualified(entries, function->type, NULL)) : 0;
    *prototype = (SpuPrototype){.name = function->name, .returns = returns};
    /* A result of no known size may come by way of a hidden first argument. */
    if (!function->is_prototyped || returns == SPU_UNKNOWN_COUNT || !add_parameters(entries, function, prototype))
        *prototype = (SpuPrototype){.name = function->name, .returns = returns, .takes = SPU_UNKNOWN_COUNT};
    return true;
}

bool spu_is_clone_of(const char *symbol, const char *name)
{
    if (!g_str_has_prefix(symbol, name))
        return false;
    const char *suffix = symbol + strlen(name);
    return g_str_has_prefix(suffix, ".isra.") || g_str_has_prefix(suffix, ".constprop.") ||
           g_str_has_prefix(suffix, ".part.");
}
