#include "asm/dialect.h"

#include "asm/c-text.h"
#include "asm/directive.h"
#include "asm/macro.h"
#include "asm/parser.h"
#include "asm/suggest.h"

#define ESCAPE '\x1b'

bool asm_check_typography(Assembler *self, const Token *token)
{
    static const char *const typographic[] = {"–", "—", "−", "“", "”", "‘", "’", "，", "＄"};
    for (guint i = 0; token->kind != TOKEN_STRING && i < G_N_ELEMENTS(typographic); i++)
        if (g_strstr_len(token->start, (gssize)asm_token_length(token), typographic[i]))
            return asm_error(self, asm_spot(self, token->start), "syntax",
                             N_("'%s' is a typographic character; type the plain ASCII one"), typographic[i]);
    return true;
}

static bool check_characters(Assembler *self)
{
    Token token;
    for (asm_lex(self->clause.text, &token); token.kind != TOKEN_END; asm_lex(token.end, &token)) {
        Spot spot = asm_spot(self, token.start);
        if (token.kind == '{' && strchr(token.start, '}'))
            return asm_error(self, spot, "dialect",
                             N_("%s is another assembler's pipe note or placeholder in braces; write nop or lnop "
                                "without them, and notes as /* comments */"),
                             asm_word(self, token.start, strchr(token.start, '}') + 1));
        if (token.kind == '{')
            break;
        if (token.kind == TOKEN_OPEN_STRING)
            return asm_error(self, spot, "syntax", N_("this string never ends; close it with \" on the same line"));
        if (token.kind == ESCAPE)
            return asm_error(self, spot, "syntax",
                             N_("this is a terminal's colour code; save the text without colour"));
        if (token.kind == '\\' && !*token.end)
            return asm_error(self, spot, "syntax",
                             N_("only the C preprocessor joins lines at a backslash; end the file's name in .S"));
        if (token.kind == '\\')
            return asm_error(self, spot, "syntax", N_("no macro has a parameter '%s' here"),
                             asm_word(self, token.start, asm_skip_name(token.end)));
        if (!asm_check_typography(self, &token))
            return false;
    }
    return true;
}

/* Operands have registers or commas, and never two words side by side. */
static bool is_prose(const char *text)
{
    if (*text == '.' || strchr(text, '{'))
        return false;
    Token token, next;
    asm_lex(asm_skip_name(text), &token);
    for (; token.kind != TOKEN_END; token = next) {
        asm_lex(token.end, &next);
        if (asm_is_name_character(*token.start) && asm_is_name_character(*next.start))
            return true;
    }
    return !strpbrk(text, "$,");
}

bool asm_check_dialect(Assembler *self)
{
    if (!asm_would_show_error(self, asm_statement_spot(self)))
        return true;
    if (self->clause.flags & CLAUSE_AFTER_SEMICOLON && is_prose(self->clause.text))
        return asm_error(self, asm_statement_spot(self), "dialect",
                         N_("';' separates statements, and this is not one; start a comment with #"));
    return check_characters(self);
}

static bool is_listing(const char *text)
{
    const guint shown_bytes = 4;
    for (guint i = 0; i < shown_bytes; i++, text += 3)
        if (!g_ascii_isxdigit(text[0]) || !g_ascii_isxdigit(text[1]) || text[2] != ' ')
            return false;
    return true;
}

/* What people who know another processor type. */
static const char *translate(const char *name)
{
    static const char *const pairs[][2] = {
        {"add", "a"},     {"addi", "ai"},    {"sub", "sf"},     {"subi", "ai"},
        {"subf", "sf"},   {"mov", "lr"},     {"move", "lr"},    {"mr", "lr"},
        {"li", "il"},     {"la", "ila"},     {"lis", "ilhu"},   {"mul", "mpy"},
        {"muli", "mpyi"}, {"jmp", "br"},     {"b", "br"},       {"bl", "brsl"},
        {"call", "brsl"}, {"ret", "bi $lr"}, {"blr", "bi $lr"}, {"fadd", "fa"},
        {"fsub", "fs"},   {"fmul", "fm"},    {"not", "nor"},    {".rodata", ".section .rodata"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (g_ascii_strcasecmp(name, pairs[i][0]) == 0)
            return pairs[i][1];
    return NULL;
}

static char *nearest_statement(const Assembler *self, const char *name)
{
    if (translate(name))
        return g_strdup(translate(name));
    bool is_directive = *name == '.';
    Suggestion suggestion = asm_suggestion_for(name + is_directive);
    if (is_directive) {
        GHashTableIter iterator;
        gpointer key;
        for (g_hash_table_iter_init(&iterator, self->assembly->directives);
             g_hash_table_iter_next(&iterator, &key, NULL);)
            asm_suggest(&suggestion, key);
    } else {
        for (SpuOp op = 0; op < SPU_N_OPS; op++)
            asm_suggest(&suggestion, spu_ops[op].mnemonic);
        asm_suggest_macros(self, &suggestion);
    }
    return suggestion.best ? g_strconcat(is_directive ? "." : "", suggestion.best, NULL) : NULL;
}

static void report_unknown_name(Assembler *self, const Token *first)
{
    Spot spot = asm_spot(self, first->start);
    g_autofree char *name = g_strndup(first->start, asm_token_length(first));
    g_autofree char *nearest = asm_would_show_error(self, spot) ? nearest_statement(self, name) : NULL;
    const char *kind = *name == '.' ? "unknown-directive" : "unknown-mnemonic";
    if (nearest)
        asm_error(self, spot, kind, N_("'%s' is not an instruction, macro or directive; did you mean '%s'?"), name,
                  nearest);
    else if (asm_at_end(self))
        asm_error(self, spot, kind, N_("'%s' is not an instruction, macro or directive; a label needs a colon"), name);
    else
        asm_error(self, spot, kind, N_("'%s' is not an instruction, macro or directive"), name);
}

void asm_report_unknown_statement(Assembler *self, const Token *first)
{
    Spot spot = asm_statement_spot(self);
    if (!asm_check_dialect(self))
        return;
    if (asm_token_is(first, ".reg"))
        asm_error(self, spot, "dialect",
                  N_(".reg declares virtual registers for an assembler that allocates them; give each a number, as in "
                     "'.set name, 3'"));
    else if (is_listing(self->clause.text))
        asm_error(self, spot, "dialect",
                  N_("this is a line of objdump's listing; open the listing as a file of its own"));
    else if (first->kind == TOKEN_NAME)
        report_unknown_name(self, first);
    else
        asm_error(self, spot, "syntax", N_("expected an instruction, a directive or a label here"));
}

bool asm_check_not_c(const AsmSources *sources, SpuMessages *messages)
{
    static const char *const suffixes[] = {".cc", ".cpp", ".cxx", ".C"};
    const SourceFile *file = asm_sources_file(sources, 0);
    bool is_c = false;
    for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++)
        is_c |= g_str_has_suffix(file->path, suffixes[i]);
    guint line;
    is_c |= spu_looks_like_c(file->text, file->length, &line);
    SpuPosition position = {.file = file->path, .line = line};
    return !is_c || spu_error(messages, "c-source", &position,
                              N_("this is C, not assembly; give it a name that ends in .c, or compile it with "
                                 "'spu-gcc -O3 -S' and open the .s file"));
}
