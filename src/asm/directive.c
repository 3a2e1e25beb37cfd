#include "asm/directive.h"

#include "asm/parser.h"

GHashTable *asm_directives_new(void)
{
    static const Directive *const tables[] = {
        asm_conditional_directives, asm_data_directives,   asm_expansion_directives,
        asm_layout_directives,      asm_remark_directives, asm_symbol_directives,
    };
    GHashTable *directives = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Directive *directive = tables[i]; directive->name; directive++)
            g_hash_table_insert(directives, (gpointer)directive->name, (gpointer)directive);
    return directives;
}

const Directive *asm_find_directive(Assembler *self, const char *text)
{
    const char *name = asm_lower_case_word(self, text + (*text == '.'), asm_skip_name(text));
    if (*text == '.' && g_str_has_prefix(name, "cfi_"))
        name = "cfi_startproc";
    return g_hash_table_lookup(self->assembly->directives, name);
}
