/* Directives that define symbols or say what they are. */
#include "asm/directive.h"
#include "asm/expression.h"
#include "asm/fixup.h"
#include "asm/instruction.h"
#include "asm/sections.h"
#include "asm/symbols.h"

#define LARGEST_COMMON_ALIGNMENT 16u /* that a size implies, in GNU ld */
#define LARGEST_LOCAL_ALIGNMENT 8u   /* likewise in GNU as */
#define LOCAL_COMMON_SUBSECTION 1

/* SPU_NONE after an error. */
static gint32 parse_symbol(Assembler *self)
{
    Spot spot = asm_token_spot(self);
    const char *name = asm_parse_name(self);
    return name ? asm_symbol_named(self, name, spot) : SPU_NONE;
}

/* GNU as takes the $5 in ".set count, $5" for an undefined symbol, which nobody means. */
static bool accept_register(Assembler *self, Value *value)
{
    if (*self->token.start != '$' || *self->token.end)
        return false;
    Token name = {.start = self->token.start + 1, .end = self->token.end};
    *value = asm_number(self->token.kind == TOKEN_REGISTER ? (gint64)self->token.number : asm_named_register(&name));
    if (value->number < 0)
        return false;
    asm_warning(self, asm_token_spot(self), "register-syntax",
                N_("this is taken as the number %lld, but GNU as needs it without the $"), (long long)value->number);
    asm_advance(self);
    return true;
}

bool asm_parse_assignment(Assembler *self, const char *name, Spot spot, Assignment how)
{
    if (g_str_equal(name, "."))
        return asm_parse_origin(self);
    gint32 index = asm_symbol_named(self, name, spot);
    const char *text = self->token.start;
    Value value;
    if (!accept_register(self, &value) && !asm_parse_expression(self, &value))
        return false;
    if (how != ASSIGN_REDEFINABLE)
        asm_symbol(self, index)->is_redefinable = false;
    index = asm_begin_definition(self, index);
    if (index == SPU_NONE)
        return false;
    asm_assign(self, index, value);
    Symbol *symbol = asm_symbol(self, index);
    symbol->is_redefinable = how == ASSIGN_REDEFINABLE;
    if (how == ASSIGN_TEXT && *text != '$')
        symbol->equivalent = g_string_chunk_insert(self->symbols->keys, text);
    return true;
}

static bool assign(Assembler *self, int how)
{
    Spot spot = asm_token_spot(self);
    g_autofree char *name = g_strdup(asm_parse_name(self));
    return name && asm_expect(self, ',') && asm_parse_assignment(self, name, spot, how);
}

/* weakref = alias "," target */
static bool weak_reference(Assembler *self, int variant)
{
    gint32 alias = parse_symbol(self);
    gint32 target = alias != SPU_NONE && asm_expect(self, ',') ? parse_symbol(self) : SPU_NONE;
    if (target == SPU_NONE || (alias = asm_begin_definition(self, alias)) == SPU_NONE)
        return false;
    Symbol *symbol = asm_symbol(self, target);
    symbol->flags |= symbol->kind == SYMBOL_UNDEFINED && !symbol->is_referred_to ? SPU_SYMBOL_WEAK : 0;
    symbol->is_declared = symbol->is_referred_to = true;
    asm_assign(self, alias, asm_address(target, 0));
    return true;
}

enum { DECLARE_ONLY, DECLARE_GLOBAL, DECLARE_WEAK, DECLARE_LOCAL };

static bool declare(Assembler *self, int how)
{
    do {
        gint32 index = parse_symbol(self);
        if (index == SPU_NONE)
            return false;
        Symbol *symbol = asm_symbol(self, index);
        symbol->is_declared = true;
        if (how == DECLARE_ONLY || (how == DECLARE_GLOBAL && symbol->flags & SPU_SYMBOL_WEAK))
            continue;
        symbol->is_local = how == DECLARE_LOCAL;
        symbol->flags &= ~(SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK);
        symbol->flags |= how == DECLARE_GLOBAL ? SPU_SYMBOL_GLOBAL : how == DECLARE_WEAK ? SPU_SYMBOL_WEAK : 0;
    } while (asm_accept(self, ',') && !asm_at_end(self));
    return true;
}

/* type = symbol ","? ("@" | "%")? name */
static bool type(Assembler *self, int variant)
{
    static const char *const functions[] = {"function", "STT_FUNC", "gnu_indirect_function", "STT_GNU_IFUNC", NULL};
    static const char *const objects[] = {"object", "STT_OBJECT", "tls_object",        "STT_TLS",
                                          "common", "STT_COMMON", "gnu_unique_object", NULL};
    static const char *const others[] = {"notype", "STT_NOTYPE", NULL};
    gint32 index = parse_symbol(self);
    if (index == SPU_NONE)
        return false;
    asm_accept(self, ',');
    if (!asm_accept(self, '@'))
        asm_accept(self, '%');
    Spot spot = asm_token_spot(self);
    const char *name = asm_parse_name(self);
    if (!name)
        return false;
    guint flag = g_strv_contains(functions, name) ? SPU_SYMBOL_FUNCTION
                 : g_strv_contains(objects, name) ? SPU_SYMBOL_OBJECT
                                                  : 0;
    Symbol *symbol = asm_symbol(self, index);
    symbol->flags = (symbol->flags & ~(SPU_SYMBOL_FUNCTION | SPU_SYMBOL_OBJECT)) | flag;
    return flag || g_strv_contains(others, name) ||
           asm_error(self, spot, "syntax", N_("'%s' is not a type of symbol; write @function or @object"), name);
}

static bool size(Assembler *self, int variant)
{
    gint32 symbol = parse_symbol(self);
    if (symbol == SPU_NONE || !asm_expect(self, ','))
        return false;
    Spot spot = asm_token_spot(self);
    Value value;
    self->only_describes = true;
    if (!asm_parse_expression(self, &value))
        return false;
    asm_defer_symbol_size(self, symbol, value, spot);
    return true;
}

static bool allocate_local(Assembler *self, gint32 symbol, guint32 bytes, guint32 alignment)
{
    Subsection *outer = self->here;
    if (!alignment)
        alignment = MIN(1u << (g_bit_storage(MAX(bytes, 1)) - 1), LARGEST_LOCAL_ALIGNMENT);
    self->here = asm_subsection(self, asm_section_named(self, ".bss", NULL), LOCAL_COMMON_SUBSECTION);
    bool allocated = asm_emit_repeated(self, &(guint8){0}, 1, asm_gap_to(self, alignment)) &&
                     asm_define_label(self, symbol) && asm_emit_repeated(self, &(guint8){0}, 1, bytes);
    self->here = outer;
    asm_symbol(self, symbol)->size = bytes;
    return allocated;
}

static bool make_common(Assembler *self, gint32 index, guint32 bytes, guint32 alignment)
{
    if (asm_symbol(self, index)->kind != SYMBOL_COMMON && (index = asm_begin_definition(self, index)) == SPU_NONE)
        return false;
    if (!alignment)
        alignment = bytes <= 1 ? 1 : MIN(1u << g_bit_storage(bytes - 1), LARGEST_COMMON_ALIGNMENT);
    Symbol *symbol = asm_symbol(self, index);
    symbol->kind = SYMBOL_COMMON;
    symbol->size = MAX(symbol->size, bytes);
    symbol->offset = MAX(symbol->offset, alignment);
    return true;
}

/* common = symbol ","? size ("," alignment)? */
static bool common(Assembler *self, int is_local)
{
    gint32 index = parse_symbol(self);
    gint64 bytes, alignment = 0;
    if (index == SPU_NONE)
        return false;
    asm_accept(self, ',');
    if (!asm_parse_number_in(self, 0, SPU_LOCAL_STORE_SIZE, &bytes) ||
        (asm_accept(self, ',') && !asm_parse_number_in(self, 0, SPU_LOCAL_STORE_SIZE, &alignment)))
        return false;
    if (alignment & (alignment - 1))
        return asm_error(self, asm_statement_spot(self), "range",
                         N_("an alignment must be a power of 2, which %u is not"), (guint)alignment);
    asm_symbol(self, index)->flags |= SPU_SYMBOL_OBJECT;
    if (is_local)
        return allocate_local(self, index, bytes, alignment);
    if (asm_symbol(self, index)->is_local)
        return allocate_local(self, index, bytes, MAX(alignment, 1));
    return make_common(self, index, bytes, alignment);
}

/* On this target .bss reserves storage; alone, it means what it does on the others. */
static bool bss(Assembler *self, int variant)
{
    if (!asm_at_end(self))
        return common(self, true);
    asm_statement(self, self->statement)->kind = SPU_STATEMENT_SECTION;
    asm_enter(self, asm_subsection(self, asm_section_named(self, ".bss", NULL), 0));
    return true;
}

static bool parse_relocation_type(Assembler *self, SpuRelocationType *result)
{
    for (*result = 0; *result < SPU_N_RELOCATIONS; ++*result) {
        const char *name = spu_relocation_name(*result);
        g_autofree char *elf_name = g_strconcat("R_", name, NULL);
        if (asm_token_is(&self->token, name) || asm_token_is(&self->token, elf_name))
            return asm_accept(self, TOKEN_NAME);
    }
    *result = asm_token_is(&self->token, "BFD_RELOC_32") ? SPU_RELOCATION_ADDR32 : SPU_RELOCATION_NONE;
    if (*result || asm_token_is(&self->token, "BFD_RELOC_NONE"))
        return asm_accept(self, TOKEN_NAME);
    return asm_error(self, asm_token_spot(self), "syntax", N_("expected a relocation here, such as SPU_ADDR32"));
}

/* reloc = place "," type ("," target)? */
static bool relocation(Assembler *self, int variant)
{
    Spot spot = asm_token_spot(self);
    Value place, target = asm_number(0);
    SpuRelocationType relocation_type;
    if (!asm_parse_expression(self, &place) || !asm_expect(self, ',') ||
        !parse_relocation_type(self, &relocation_type) ||
        (asm_accept(self, ',') && !asm_parse_expression(self, &target)))
        return false;
    if (place.symbol != SPU_NONE)
        asm_symbol(self, place.symbol)->flags |= SPU_SYMBOL_MEASURED;
    asm_defer_relocation(self, place, relocation_type, target, spot);
    return true;
}

#define ASSIGNMENT SPU_STATEMENT_ASSIGNMENT
#define ANNOTATION SPU_STATEMENT_ANNOTATION

const Directive asm_symbol_directives[] = {
    {"set", assign, ASSIGN_REDEFINABLE, ASSIGNMENT},
    {"equ", assign, ASSIGN_REDEFINABLE, ASSIGNMENT},
    {"def", assign, ASSIGN_REDEFINABLE, ASSIGNMENT},
    {"equiv", assign, ASSIGN_ONCE, ASSIGNMENT},
    {"eqv", assign, ASSIGN_TEXT, ASSIGNMENT},
    {"weakref", weak_reference, 0, ASSIGNMENT},
    {"global", declare, DECLARE_GLOBAL, ANNOTATION},
    {"globl", declare, DECLARE_GLOBAL, ANNOTATION},
    {"xdef", declare, DECLARE_GLOBAL, ANNOTATION},
    {"weak", declare, DECLARE_WEAK, ANNOTATION},
    {"local", declare, DECLARE_LOCAL, ANNOTATION},
    {"extern", declare, DECLARE_ONLY, ANNOTATION},
    {"xref", declare, DECLARE_ONLY, ANNOTATION},
    {"hidden", declare, DECLARE_ONLY, ANNOTATION},
    {"internal", declare, DECLARE_ONLY, ANNOTATION},
    {"protected", declare, DECLARE_ONLY, ANNOTATION},
    {"type", type, 0, ANNOTATION},
    {"size", size, 0, ANNOTATION},
    {"comm", common, false, ANNOTATION},
    {"common", common, false, ANNOTATION},
    {"common.s", common, false, ANNOTATION},
    {"tls_common", common, false, ANNOTATION},
    {"xcom", common, false, ANNOTATION},
    {"lcomm", common, true, ANNOTATION},
    {"bss", bss, 0, ANNOTATION},
    {"reloc", relocation, 0, SPU_STATEMENT_DATA},
    {0},
};
