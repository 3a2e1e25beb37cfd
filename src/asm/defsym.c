#include "asm/defsym.h"

#include "asm/symbols.h"

#include <errno.h>

/* NAME alone is 1, as for cpp. */
static bool parse_value(const char *definition, gint64 *value)
{
    const char *equals = strchr(definition, '=');
    *value = 1;
    if (!equals)
        return true;
    char *end;
    errno = 0;
    *value = (gint64)g_ascii_strtoull(equals + 1, &end, 0);
    return end != equals + 1 && !*end && !errno;
}

static char *name_of(const char *definition)
{
    return g_strndup(definition, strcspn(definition, "=("));
}

/* One -D serves every file of a program, so a macro for those that cpp reads is no fault of the others. */
bool asm_check_definitions(const AsmSources *sources, SpuMessages *messages)
{
    const SourceFile *file = asm_sources_file(sources, 0);
    for (const char *const *definition = sources->options->defines; definition && *definition; definition++) {
        g_autofree char *name = name_of(*definition), *escaped = g_regex_escape_string(name, -1);
        g_autofree char *pattern = g_strdup_printf("^[^#\\n]*(?<![\\w.$])%s(?![\\w.$])", escaped);
        gint64 value;
        if (parse_value(*definition, &value) || !file->length)
            continue;
        g_autoptr(GRegex) use = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        if (use && g_regex_match_full(use, file->text, (gssize)file->length, 0, 0, NULL, NULL))
            return spu_error(messages, "bad-definition", &(SpuPosition){.file = file->path},
                             N_("-D %s gives no number, which a symbol needs; give one, or name the file .S to have "
                                "macros"),
                             *definition);
    }
    return true;
}

void asm_apply_definitions(Assembler *self)
{
    for (const char *const *definition = self->assembly->sources->options->defines; definition && *definition;
         definition++) {
        g_autofree char *name = name_of(*definition);
        gint64 value;
        if (!*name || !parse_value(*definition, &value))
            continue;
        Symbol *symbol = asm_symbol(self, asm_symbol_named(self, name, asm_statement_spot(self)));
        symbol->kind = SYMBOL_ASSIGNED;
        symbol->value = asm_number(value);
        symbol->is_redefinable = true;
    }
}
