#include "asm/macro.h"

#include "asm/dialect.h"
#include "asm/directive.h"
#include "asm/expression.h"
#include "asm/frames.h"

#define TEXT_CHUNK_BYTES 4096

typedef struct {
    char *name;
    char *fallback;
    bool is_required;
    bool takes_rest;
} Parameter;

struct Macro {
    char *name;
    GArray *parameters;
    GHashTable *indexes; /* as in MacroBindings */
    const GArray *body;
};

struct Macros {
    GHashTable *by_name; /* in lower case */
    GPtrArray *bodies;   /* kept to the end of the pass, since a running macro may be purged */
    GStringChunk *texts;
    guint calls, locals;
    bool is_alternate;
};

static void parameter_clear(gpointer data)
{
    Parameter *parameter = data;
    g_free(parameter->name);
    g_free(parameter->fallback);
}

static void macro_free(Macro *macro)
{
    g_free(macro->name);
    g_array_unref(macro->parameters);
    g_hash_table_unref(macro->indexes);
    g_free(macro);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Macro, macro_free)

static GHashTable *indexes_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

Macros *asm_macros_new(void)
{
    Macros *macros = g_new0(Macros, 1);
    macros->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)macro_free);
    macros->bodies = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    macros->texts = g_string_chunk_new(TEXT_CHUNK_BYTES);
    return macros;
}

void asm_macros_free(Macros *macros)
{
    g_hash_table_unref(macros->by_name);
    g_ptr_array_unref(macros->bodies);
    g_string_chunk_free(macros->texts);
    g_free(macros);
}

const Macro *asm_find_macro(Assembler *self, const Token *name)
{
    if (g_hash_table_size(self->macros->by_name) == 0)
        return NULL;
    return g_hash_table_lookup(self->macros->by_name, asm_lower_case_word(self, name->start, name->end));
}

void asm_suggest_macros(const Assembler *self, Suggestion *suggestion)
{
    GHashTableIter iterator;
    gpointer macro;
    for (g_hash_table_iter_init(&iterator, self->macros->by_name); g_hash_table_iter_next(&iterator, NULL, &macro);)
        asm_suggest(suggestion, ((const Macro *)macro)->name);
}

/* Which of these a body is: the variants of the directives that open and close one. */
typedef enum { BODY_MACRO, BODY_REPEAT } BodyKind;

static bool define_macro(Assembler *self, int variant);
static bool repeat(Assembler *self, int variant);
static bool iterate(Assembler *self, int by_character);
static bool stray_end(Assembler *self, int kind);

/* 1 if the current clause opens a body of that kind, -1 if it closes one, else 0. */
static int nesting_change(Assembler *self, BodyKind kind)
{
    const Directive *directive =
        self->clause.kind == CLAUSE_STATEMENT ? asm_find_directive(self, self->clause.text) : NULL;
    if (!directive)
        return 0;
    if (directive->run == stray_end)
        return directive->variant == (int)kind ? -1 : 0;
    return kind == BODY_MACRO ? directive->run == define_macro : directive->run == repeat || directive->run == iterate;
}

/* Reads up to the directive that closes the current statement, which then spans it all. NULL after an error. */
static const GArray *collect_body(Assembler *self, BodyKind kind)
{
    /* About what a body takes in memory, beside a statement. */
    const guint cost = 4;
    GArray *body = g_array_new(FALSE, FALSE, sizeof(Clause));
    g_ptr_array_add(self->macros->bodies, body);
    asm_spend(self, cost, 0);
    const Clause *own_call = self->clause.call;
    bool closed = false;
    for (int depth = 1; !closed && asm_next_clause_of_frame(self);) {
        depth += nesting_change(self, kind);
        closed = depth == 0;
        Clause clause = self->clause;
        clause.with_names = NULL;
        clause.call = clause.call == own_call ? NULL : clause.call;
        clause.text = g_string_chunk_insert_len(self->macros->texts, clause.text, clause.length);
        g_array_append_vals(body, &clause, !closed);
    }
    SpuStatement *statement = asm_statement(self, self->statement);
    if (closed && self->clause.file == statement->file)
        statement->end = MAX(statement->end, self->clause.end);
    self->clause = (Clause){.text = ""};
    asm_seek(self, self->clause.text);
    if (!closed)
        asm_error(self, asm_statement_spot(self), "syntax", N_("this is never closed; add %s"),
                  kind == BODY_MACRO ? ".endm" : ".endr");
    return closed ? body : NULL;
}

static bool stray_end(Assembler *self, int kind)
{
    return asm_error(self, asm_statement_spot(self), "syntax", N_("no %s is open here; add one, or remove this line"),
                     kind == BODY_MACRO ? ".macro" : ".rept");
}

static bool read_qualifier(Assembler *self, const char **at, Parameter *parameter)
{
    const char *end = asm_skip_name(*at + 1), *qualifier = asm_word(self, *at + 1, end);
    *at = end;
    parameter->is_required = g_str_equal(qualifier, "req");
    parameter->takes_rest = g_str_equal(qualifier, "vararg");
    return parameter->is_required || parameter->takes_rest ||
           asm_error(self, asm_statement_spot(self), "macro", N_("a parameter can be :req or :vararg, but not :%s"),
                     qualifier);
}

/* parameter = name (":" qualifier)? ("=" argument)? */
static bool read_parameter(Assembler *self, const char **at, Macro *macro)
{
    const char *end = asm_skip_name(*at);
    g_array_set_size(macro->parameters, macro->parameters->len + 1);
    Parameter *parameter = &g_array_index(macro->parameters, Parameter, macro->parameters->len - 1);
    parameter->name = g_strndup(*at, end - *at);
    if (end == *at ||
        !g_hash_table_insert(macro->indexes, g_strdup(parameter->name), GUINT_TO_POINTER(macro->parameters->len)))
        return asm_check_dialect(self) && asm_error(self, asm_statement_spot(self), "macro",
                                                    N_("expected the name of a new parameter at '%s'"), *at);
    *at = end;
    if (**at == ':' && !read_qualifier(self, at, parameter))
        return false;
    if (**at != '=') {
        *at += **at == ' ' || **at == ',';
        return true;
    }
    ++*at;
    parameter->fallback = asm_read_argument(self, at, self->macros->is_alternate);
    return parameter->fallback != NULL;
}

static bool parse_heading(Assembler *self, Macro *macro)
{
    Token name = self->token;
    if (asm_find_macro(self, &name))
        return asm_error(self, asm_token_spot(self), "macro",
                         N_("the macro '%s' is already defined; rename this one, or use .purgem first"),
                         asm_token_text(self));
    if (*name.start == '.' && asm_find_directive(self, name.start))
        asm_warning(self, asm_token_spot(self), "macro", N_("the directive %s hides this macro"), asm_token_text(self));
    macro->name = g_strdup(asm_parse_name(self));
    if (!macro->name)
        return false;
    asm_accept(self, ',');
    g_autofree char *parameters = asm_take_arguments(self);
    for (const char *at = parameters; *at;)
        if (!read_parameter(self, &at, macro) || !asm_spend(self, 4, 0))
            return false;
    return true;
}

static bool define_macro(Assembler *self, int variant)
{
    g_autoptr(Macro) macro = g_new0(Macro, 1);
    macro->parameters = g_array_new(FALSE, TRUE, sizeof(Parameter));
    g_array_set_clear_func(macro->parameters, parameter_clear);
    macro->indexes = indexes_new();
    bool parsed = parse_heading(self, macro);
    macro->body = collect_body(self, BODY_MACRO);
    if (!parsed || !macro->body)
        return false;
    char *key = g_ascii_strdown(macro->name, -1);
    g_hash_table_insert(self->macros->by_name, key, g_steal_pointer(&macro));
    return true;
}

static bool purge(Assembler *self, int variant)
{
    do {
        Token name = self->token;
        if (!asm_parse_name(self))
            return false;
        if (!g_hash_table_remove(self->macros->by_name, asm_lower_case_word(self, name.start, name.end)))
            asm_warning(self, asm_spot(self, name.start), "macro", N_("there is no macro '%s'"), self->word->str);
    } while (asm_accept(self, ','));
    return true;
}

/* Reads "name=" if it is there. Returns false after an error. */
static bool read_keyword(Assembler *self, const Macro *macro, const char **at, guint *index)
{
    const char *end = asm_skip_name(*at);
    if (end == *at || end[0] != '=' || end[1] == '=')
        return *index < macro->parameters->len ||
               asm_error(self, asm_statement_spot(self), "macro",
                         N_("the macro '%s' has no parameter left for '%s'; blanks separate arguments too"),
                         macro->name, *at);
    *index = GPOINTER_TO_UINT(g_hash_table_lookup(macro->indexes, asm_word(self, *at, end))) - 1;
    *at = end + 1;
    return *index < macro->parameters->len ||
           asm_error(self, asm_statement_spot(self), "macro", N_("the macro '%s' has no parameter '%s'"), macro->name,
                     self->word->str);
}

static bool read_arguments(Assembler *self, const Macro *macro, GPtrArray *values)
{
    g_autofree char *arguments = asm_take_arguments(self);
    guint index = 0;
    for (const char *at = arguments; *at; index++) {
        if (!read_keyword(self, macro, &at, &index))
            return false;
        g_free(values->pdata[index]);
        if (g_array_index(macro->parameters, Parameter, index).takes_rest) {
            values->pdata[index] = g_strdup(at);
            break;
        }
        values->pdata[index] = asm_read_argument(self, &at, self->macros->is_alternate);
        if (!values->pdata[index])
            return false;
    }
    return true;
}

static bool fill_defaults(Assembler *self, const Macro *macro, GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++) {
        const Parameter *parameter = &g_array_index(macro->parameters, Parameter, i);
        if (values->pdata[i] && *(const char *)values->pdata[i])
            continue;
        if (parameter->is_required)
            return asm_error(self, asm_statement_spot(self), "macro", N_("the macro '%s' needs a value for '%s'"),
                             macro->name, parameter->name);
        g_free(values->pdata[i]);
        values->pdata[i] = g_strdup(parameter->fallback ? parameter->fallback : "");
        if (!asm_spend(self, 1, strlen(values->pdata[i])))
            return false;
    }
    return true;
}

void asm_call_macro(Assembler *self, const Macro *macro)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_full(macro->parameters->len, g_free);
    g_ptr_array_set_size(values, (gint)macro->parameters->len);
    if (!read_arguments(self, macro, values) || !fill_defaults(self, macro, values))
        return;
    MacroBindings bindings = {g_hash_table_ref(macro->indexes), g_steal_pointer(&values), self->macros->calls++,
                              self->macros->is_alternate};
    asm_push_expansion(self, (AsmExpansion){macro->body, 1, bindings, .is_macro = true});
}

bool asm_parse_macro_locals(Assembler *self)
{
    MacroBindings *bindings = asm_macro_bindings(self);
    if (!bindings || !bindings->is_alternate || g_ascii_strncasecmp(self->clause.text, "local ", strlen("local ")) != 0)
        return false;
    /* The table is the macro's own, and these names are only this call's. */
    GHashTable *indexes = indexes_new();
    GHashTableIter iterator;
    gpointer name, index;
    for (g_hash_table_iter_init(&iterator, bindings->indexes); g_hash_table_iter_next(&iterator, &name, &index);)
        g_hash_table_insert(indexes, g_strdup(name), index);
    g_hash_table_unref(bindings->indexes);
    bindings->indexes = indexes;
    asm_spend(self, g_hash_table_size(indexes), 0);
    for (const char *local; !asm_at_end(self) && (local = asm_parse_name(self)); asm_accept(self, ',')) {
        g_ptr_array_add(bindings->values, g_strdup_printf(".LL%04x", ++self->macros->locals));
        g_hash_table_insert(indexes, g_strdup(local), GUINT_TO_POINTER(bindings->values->len));
        if (!asm_spend(self, 2, 0))
            break;
    }
    return true;
}

static bool repeat(Assembler *self, int variant)
{
    gint64 count = 0;
    bool parsed = asm_parse_number_in(self, 0, G_MAXINT64, &count) && asm_expect_end(self);
    const GArray *body = collect_body(self, BODY_REPEAT);
    return parsed && body && asm_push_expansion(self, (AsmExpansion){.body = body, .passes = count});
}

static bool read_choices(Assembler *self, bool by_character, GPtrArray *choices)
{
    g_autofree char *list = asm_take_arguments(self);
    bool is_quoted = false;
    for (const char *at = list; *at && asm_spend(self, 1, 0);) {
        char *choice = by_character ? g_strndup(at++, 1) : asm_read_argument(self, &at, self->macros->is_alternate);
        if (!choice)
            return false;
        is_quoted ^= *choice == '"';
        if (by_character && (*choice == '"' || (*choice == ' ' && !is_quoted)))
            g_free(choice);
        else
            g_ptr_array_add(choices, choice);
    }
    if (choices->len == 0)
        g_ptr_array_add(choices, g_strdup(""));
    return true;
}

/* irp = name ","? argument* */
static bool iterate(Assembler *self, int by_character)
{
    g_autofree char *name = g_strdup(asm_parse_name(self));
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    asm_accept(self, ',');
    bool parsed = name && read_choices(self, by_character, choices);
    const GArray *body = collect_body(self, BODY_REPEAT);
    if (!parsed || !body)
        return false;
    MacroBindings bindings = {indexes_new(), g_ptr_array_new(), self->macros->calls, self->macros->is_alternate};
    g_hash_table_insert(bindings.indexes, g_steal_pointer(&name), GUINT_TO_POINTER(1));
    g_ptr_array_add(bindings.values, NULL);
    guint passes = choices->len;
    return asm_push_expansion(self, (AsmExpansion){body, passes, bindings, g_steal_pointer(&choices), false});
}

static bool leave(Assembler *self, int variant)
{
    if (!asm_leave_expansion(self))
        asm_warning(self, asm_statement_spot(self), "macro", N_("there is no macro to leave here"));
    return true;
}

static bool set_alternate(Assembler *self, int is_alternate)
{
    self->macros->is_alternate = is_alternate;
    return true;
}

static bool include(Assembler *self, int variant)
{
    gint32 file = asm_parse_included_file(self);
    if (file == SPU_NONE)
        return false;
    const SourceFile *source = asm_sources_file(self->assembly->sources, file);
    if (memchr(source->text, '\0', MIN(source->length, sizeof(guint32))))
        return asm_error(self, asm_statement_spot(self), "encoding",
                         N_("%s is UTF-16 or binary; save it as UTF-8, or use .incbin for its bytes"), source->path);
    return asm_expect_end(self) && asm_push_file(self, file);
}

#define CALL SPU_STATEMENT_CALL
#define DEFINITION SPU_STATEMENT_DEFINITION

const Directive asm_expansion_directives[] = {
    {"macro", define_macro, 0, DEFINITION},
    {"endm", stray_end, BODY_MACRO, DEFINITION},
    {"purgem", purge, 0, DEFINITION},
    {"altmacro", set_alternate, true, DEFINITION},
    {"noaltmacro", set_alternate, false, DEFINITION},
    {"exitm", leave, 0, SPU_STATEMENT_CONDITIONAL},
    {"mexit", leave, 0, SPU_STATEMENT_CONDITIONAL},
    {"rept", repeat, 0, CALL},
    {"rep", repeat, 0, CALL},
    {"irp", iterate, false, CALL},
    {"irep", iterate, false, CALL},
    {"irpc", iterate, true, CALL},
    {"irepc", iterate, true, CALL},
    {"endr", stray_end, BODY_REPEAT, CALL},
    {"include", include, 0, CALL},
    {0},
};
