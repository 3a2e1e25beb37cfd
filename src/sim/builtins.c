#include "sim/builtins.h"

#include "program/builtin-names.h"

#define FUNCTION_BYTES 8

static bool is_needed(const GPtrArray *objects, const char *name)
{
    bool is_used = false;
    for (guint i = 0; i < objects->len; i++) {
        const GArray *symbols = ((const SpuObject *)objects->pdata[i])->symbols;
        for (guint j = 0; j < symbols->len; j++) {
            const SpuSymbol *symbol = &g_array_index(symbols, SpuSymbol, j);
            if (g_strcmp0(symbol->name, name) != 0)
                continue;
            if (symbol->section == SPU_SYMBOL_UNDEFINED)
                is_used = true;
            else if (symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK))
                return false;
        }
    }
    return is_used;
}

static void define(SpuObject *object, gint32 section, const char *name, SpuBuiltin code)
{
    GByteArray *bytes = spu_object_section(object, section)->bytes;
    SpuSymbol symbol = {name, section, bytes->len, FUNCTION_BYTES, SPU_SYMBOL_GLOBAL | SPU_SYMBOL_FUNCTION, SPU_NONE};
    SpuStatement statement = {
        .text = name,
        .line = object->n_statements + 1,
        .parent = SPU_NONE,
        .section = section,
        .offset = bytes->len,
        .size = FUNCTION_BYTES,
        .kind = SPU_STATEMENT_INSTRUCTION,
    };
    guint8 body[FUNCTION_BYTES];
    spu_write_word(body, spu_ops[SPU_OP_STOP].base_word | code);
    spu_write_word(body + 4, spu_ops[SPU_OP_BI].base_word);
    g_byte_array_append(bytes, body, sizeof body);
    g_array_append_val(object->symbols, symbol);
    *spu_object_add_statement(object) = statement;
}

SpuProgram *spu_link_with_builtins(const GPtrArray *objects, SpuMessages *messages)
{
    static const char *const names[SPU_BUILTIN_END - SPU_BUILTIN_PRINTF] = {SPU_BUILTIN_NAMES};
    g_autoptr(SpuObject) builtins = spu_object_new("built-in");
    gint32 section = spu_object_add_section(builtins, SPU_BUILTINS_SECTION, SPU_SECTION_CODE, FUNCTION_BYTES);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (is_needed(objects, names[i]))
            define(builtins, section, names[i], SPU_BUILTIN_PRINTF + i);

    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, (GPtrArray *)objects, NULL, NULL);
    if (builtins->symbols->len)
        g_ptr_array_add(all, builtins);
    return spu_link((SpuObject *const *)all->pdata, all->len, SPU_LINK_WHOLE, messages);
}
