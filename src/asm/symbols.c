#include "asm/symbols.h"

#include "asm/parser.h"
#include "asm/sections.h"
#include "asm/suggest.h"

#define KEY_CHUNK_BYTES 4096
#define LOCAL_KEY_BYTES 24
/* A suggestion looks at every symbol, so a fragment with thousands of undefined ones gets only the first few. */
#define MAX_COMPARISONS 500000u

Symbols *asm_symbols_new(void)
{
    Symbols *symbols = g_new0(Symbols, 1);
    symbols->list = g_array_new(FALSE, FALSE, sizeof(Symbol));
    symbols->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    symbols->keys = g_string_chunk_new(KEY_CHUNK_BYTES);
    return symbols;
}

void asm_symbols_free(Symbols *symbols)
{
    g_array_unref(symbols->list);
    g_hash_table_unref(symbols->by_name);
    g_string_chunk_free(symbols->keys);
    g_free(symbols);
}

static gint32 add_symbol(Assembler *self, const char *name, Spot spot)
{
    Symbol symbol = {.name = name, .value = asm_number(0), .spot = spot, .exported = SPU_NONE};
    g_array_append_val(self->symbols->list, symbol);
    /* A symbol takes more memory than a statement. */
    asm_spend(self, 1, 0);
    return (gint32)self->symbols->list->len - 1;
}

static void bind(Assembler *self, const char *name, gint32 symbol)
{
    const char *kept = asm_symbol(self, symbol)->name;
    g_hash_table_insert(self->symbols->by_name,
                        strcmp(kept, name) == 0 ? (gpointer)kept : g_string_chunk_insert(self->symbols->keys, name),
                        GINT_TO_POINTER(symbol + 1));
}

gint32 asm_symbol_find(const Assembler *self, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(self->symbols->by_name, name)) - 1;
}

gint32 asm_symbol_named(Assembler *self, const char *name, Spot spot)
{
    gint32 symbol = asm_symbol_find(self, name);
    if (symbol == SPU_NONE) {
        symbol = add_symbol(self, asm_keep_text(self, name), spot);
        bind(self, name, symbol);
    }
    return symbol;
}

static const char *local_key(char key[LOCAL_KEY_BYTES], guint64 number, const char *suffix)
{
    g_snprintf(key, LOCAL_KEY_BYTES, "%" G_GUINT64_FORMAT "%s", number, suffix);
    return key;
}

gint32 asm_local_label(Assembler *self, guint64 number, bool forward, Spot spot)
{
    char key[LOCAL_KEY_BYTES];
    gint32 symbol = asm_symbol_find(self, local_key(key, number, forward ? "f" : "b"));
    if (!forward && symbol == SPU_NONE)
        asm_error(self, spot, "undefined-symbol",
                  N_("no label %llu: comes before this line; for a later one write %lluf"), (unsigned long long)number,
                  (unsigned long long)number);
    if (!forward || (symbol != SPU_NONE && asm_symbol(self, symbol)->kind == SYMBOL_UNDEFINED))
        return symbol;
    char name[LOCAL_KEY_BYTES];
    symbol = add_symbol(self, asm_keep_text(self, local_key(name, number, "")), spot);
    asm_symbol(self, symbol)->is_numeric = true;
    bind(self, key, symbol);
    return symbol;
}

gint32 asm_dollar_label(Assembler *self, guint64 number, Spot spot)
{
    char name[LOCAL_KEY_BYTES];
    g_autofree char *key = g_strdup_printf("%s%u", local_key(name, number, "$"), self->symbols->dollar_scope);
    gint32 symbol = asm_symbol_find(self, key);
    if (symbol == SPU_NONE) {
        symbol = add_symbol(self, asm_keep_text(self, name), spot);
        asm_symbol(self, symbol)->is_numeric = true;
        bind(self, key, symbol);
    }
    return symbol;
}

static void place_here(Assembler *self, gint32 index)
{
    Symbol *symbol = asm_symbol(self, index);
    symbol->kind = self->here->is_absolute ? SYMBOL_ASSIGNED : SYMBOL_LABEL;
    symbol->section = self->here->section;
    symbol->offset = asm_offset(self);
    symbol->value = asm_number(symbol->offset);
}

static gint32 add_anonymous(Assembler *self)
{
    gint32 symbol = add_symbol(self, ".", asm_statement_spot(self));
    asm_symbol(self, symbol)->flags = SPU_SYMBOL_ANONYMOUS;
    return symbol;
}

Value asm_location(Assembler *self)
{
    gint32 symbol = add_anonymous(self);
    place_here(self, symbol);
    return asm_simplify(self, asm_address(symbol, 0));
}

gint32 asm_origin(Assembler *self)
{
    gint32 symbol = add_anonymous(self);
    asm_symbol(self, symbol)->kind = SYMBOL_ASSIGNED;
    return symbol;
}

static void report_duplicate(Assembler *self, const Symbol *symbol)
{
    const SpuStatement *first = asm_statement(self, symbol->spot.statement);
    const SpuStatement *second = asm_statement(self, self->statement);
    if (first->file == second->file && first->begin == second->begin && second->parent != SPU_NONE)
        asm_error(self, asm_statement_spot(self), "duplicate-symbol",
                  N_("'%s' is defined by every expansion; use a numeric label, or put \\@ in its name"), symbol->name);
    else
        asm_error(self, asm_statement_spot(self), "duplicate-symbol",
                  N_("'%s' is already defined at %s:%u; give one of them another name"), symbol->name,
                  asm_sources_file(self->assembly->sources, first->file)->path, first->line);
}

gint32 asm_begin_definition(Assembler *self, gint32 index)
{
    Symbol old = *asm_symbol(self, index);
    if (old.kind != SYMBOL_UNDEFINED && !old.is_redefinable) {
        report_duplicate(self, &old);
        return SPU_NONE;
    }
    if (old.kind != SYMBOL_UNDEFINED && (old.is_referred_to || old.kind == SYMBOL_LABEL)) {
        asm_symbol(self, index)->is_superseded = true;
        index = add_symbol(self, old.name, old.spot);
        asm_symbol(self, index)->flags = old.flags & ~SPU_SYMBOL_MEASURED;
        bind(self, old.name, index);
    }
    asm_symbol(self, index)->spot = asm_statement_spot(self);
    asm_symbol(self, index)->is_redefinable = false;
    return index;
}

bool asm_define_label(Assembler *self, gint32 symbol)
{
    const Symbol *old = asm_symbol(self, symbol);
    self->symbols->dollar_scope += !old->is_numeric && !g_str_has_prefix(old->name, ".L");
    if (old->kind == SYMBOL_LABEL && old->section == self->here->section && old->offset == asm_offset(self))
        return true;
    symbol = asm_begin_definition(self, symbol);
    if (symbol != SPU_NONE)
        place_here(self, symbol);
    return symbol != SPU_NONE;
}

bool asm_define_local_label(Assembler *self, guint64 number)
{
    char key[LOCAL_KEY_BYTES];
    gint32 symbol = asm_local_label(self, number, true, asm_statement_spot(self));
    bind(self, local_key(key, number, "b"), symbol);
    return asm_define_label(self, symbol);
}

void asm_assign(Assembler *self, gint32 index, Value value)
{
    const Symbol *source = value.symbol != SPU_NONE ? asm_symbol(self, value.symbol) : NULL;
    if (source && source->flags & SPU_SYMBOL_ANONYMOUS && source->spot.statement == self->statement && !value.number) {
        place_here(self, index);
        return;
    }
    asm_symbol(self, index)->value = asm_memoize(self, value, asm_statement_spot(self));
    asm_symbol(self, index)->kind = SYMBOL_ASSIGNED;
}

void asm_define_section_symbols(Assembler *self)
{
    for (gint32 section = 0; section < (gint32)self->object->sections->len; section++) {
        gint32 index = asm_symbol_find(self, spu_object_section(self->object, section)->name);
        Symbol *symbol = index != SPU_NONE ? asm_symbol(self, index) : NULL;
        if (symbol && symbol->kind == SYMBOL_UNDEFINED && !symbol->is_declared) {
            symbol->kind = SYMBOL_LABEL;
            symbol->section = section;
            symbol->flags |= SPU_SYMBOL_ANONYMOUS;
        }
    }
}

static const char *nearest_defined(const Assembler *self, const char *name, bool only_near_miss)
{
    Suggestion suggestion = asm_suggestion_for(name);
    for (guint i = 0; i < self->symbols->list->len; i++) {
        const Symbol *symbol = asm_symbol(self, (gint32)i);
        if (symbol->kind != SYMBOL_UNDEFINED && !symbol->is_numeric && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) &&
            (!only_near_miss || asm_is_slip(name, symbol->name)))
            asm_suggest(&suggestion, symbol->name);
    }
    return suggestion.best;
}

bool asm_report_undefined(Assembler *self, gint32 symbol, Spot spot)
{
    const char *name = asm_symbol(self, symbol)->name;
    const char *nearest = asm_would_show_error(self, spot) ? nearest_defined(self, name, false) : NULL;
    if (nearest)
        return asm_error(self, spot, "undefined-symbol", N_("'%s' has no value here; did you mean '%s'?"), name,
                         nearest);
    return asm_error(self, spot, "undefined-symbol", N_("'%s' has no value here; define it on an earlier line"), name);
}

/* A fragment may name what another file defines, so only a likely slip earns a warning. */
static void check_undefined(Assembler *self, const Symbol *symbol, guint *comparisons)
{
    if (symbol->is_numeric && g_str_has_suffix(symbol->name, "$")) {
        asm_error(self, symbol->spot, "undefined-symbol",
                  N_("no label %s: lies between the named labels around this line"), symbol->name);
        return;
    }
    if (symbol->is_numeric) {
        asm_error(self, symbol->spot, "undefined-symbol",
                  N_("no label %s: comes after this line; for an earlier one write %sb"), symbol->name, symbol->name);
        return;
    }
    if (symbol->is_declared || !symbol->is_relocated || *comparisons > MAX_COMPARISONS)
        return;
    *comparisons += self->symbols->list->len;
    bool is_private = g_str_has_prefix(symbol->name, ".L");
    const char *nearest = nearest_defined(self, symbol->name, !is_private);
    if (nearest)
        asm_warning(self, symbol->spot, "misspelt-symbol", N_("'%s' is not defined in this file; did you mean '%s'?"),
                    symbol->name, nearest);
}

/* Returns false for a symbol that an object cannot hold, such as another name for an undefined one. */
static bool locate(Assembler *self, gint32 index, SpuSymbol *out)
{
    Resolved value;
    if (!asm_resolve(self, asm_address(index, 0), &value) || value.minus != SPU_NONE)
        return false;
    out->section = SPU_SYMBOL_ABSOLUTE;
    out->value = (guint32)value.number;
    if (value.plus == SPU_NONE)
        return true;
    const Symbol *base = asm_symbol(self, value.plus);
    out->value += base->offset;
    if (base->kind == SYMBOL_LABEL) {
        out->section = base->section;
        return true;
    }
    out->section = base->kind == SYMBOL_COMMON ? SPU_SYMBOL_COMMON : SPU_SYMBOL_UNDEFINED;
    out->flags |= out->flags & SPU_SYMBOL_WEAK ? 0 : SPU_SYMBOL_GLOBAL;
    return value.plus == index;
}

static bool is_wanted(const Symbol *symbol)
{
    if (symbol->is_relocated || symbol->flags & SPU_SYMBOL_MEASURED)
        return true;
    return symbol->kind != SYMBOL_UNDEFINED && !symbol->is_superseded && !(symbol->flags & SPU_SYMBOL_ANONYMOUS);
}

static void export_symbol(Assembler *self, gint32 index)
{
    Symbol *symbol = asm_symbol(self, index);
    SpuSymbol out = {symbol->name, .size = symbol->size, .flags = symbol->flags, .statement = symbol->spot.statement};
    if (symbol->is_superseded)
        out.flags &= ~(SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK);
    if (is_wanted(symbol) && locate(self, index, &out)) {
        symbol->exported = (gint32)self->object->symbols->len;
        g_array_append_val(self->object->symbols, out);
    }
}

static int compare_definitions(gconstpointer a, gconstpointer b, gpointer data)
{
    return asm_symbol(data, *(const gint32 *)a)->spot.statement - asm_symbol(data, *(const gint32 *)b)->spot.statement;
}

void asm_export_symbols(Assembler *self)
{
    guint comparisons = 0;
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(gint32), self->symbols->list->len);
    for (gint32 i = 0; i < (gint32)self->symbols->list->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_definitions, self);
    for (guint i = 0; i < order->len; i++) {
        gint32 index = g_array_index(order, gint32, i);
        if (asm_symbol(self, index)->kind == SYMBOL_UNDEFINED)
            check_undefined(self, asm_symbol(self, index), &comparisons);
        export_symbol(self, index);
    }
    for (guint i = 0; i < self->object->relocations->len; i++) {
        SpuRelocation *relocation = &g_array_index(self->object->relocations, SpuRelocation, i);
        relocation->symbol = asm_symbol(self, relocation->symbol)->exported;
    }
}
