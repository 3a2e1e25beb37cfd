#include "asm/substitute.h"

#include "asm/expression.h"

void asm_bindings_clear(MacroBindings *bindings)
{
    g_clear_pointer(&bindings->indexes, g_hash_table_unref);
    g_clear_pointer(&bindings->values, g_ptr_array_unref);
}

static bool is_wordy(int kind)
{
    return (kind >= TOKEN_NAME && kind <= TOKEN_OPEN_STRING) || kind == '\\';
}

char *asm_take_arguments(Assembler *self)
{
    GString *out = g_string_new(NULL);
    for (Token previous = {0}; !asm_at_end(self); asm_advance(self)) {
        if (is_wordy(previous.kind) && is_wordy(self->token.kind) && previous.end != self->token.start)
            g_string_append_c(out, ' ');
        g_string_append_len(out, self->token.start, (gssize)asm_token_length(&self->token));
        previous = self->token;
    }
    return g_string_free(out, FALSE);
}

/* A doubled quote stands for one. */
static const char *read_quoted(const char *at, GString *out)
{
    for (at++; *at; at++) {
        if (*at == '"' && *++at != '"')
            break;
        if (*at == '\\' && at[1])
            g_string_append_c(out, *at++);
        g_string_append_c(out, *at);
    }
    return at;
}

/* After .altmacro: <text>, in which ! protects the next character. */
static const char *read_bracketed(const char *at, GString *out)
{
    guint depth = 1;
    for (at++; *at; at++) {
        depth += (*at == '<') - (*at == '>');
        if (depth == 0)
            return at + 1;
        at += *at == '!' && at[1];
        g_string_append_c(out, *at);
    }
    return at;
}

/* After .altmacro: %expression. NULL after an error. */
static const char *read_evaluated(Assembler *self, const char *at, GString *out)
{
    Token after = self->token;
    const char *clause_text = self->clause.text;
    gint64 number = 0;
    self->clause.text = at;
    asm_seek(self, at + 1);
    at = asm_parse_number(self, &number) ? self->token.start : NULL;
    self->clause.text = clause_text;
    self->token = after;
    g_string_append_printf(out, "%" G_GINT64_FORMAT, number);
    return at;
}

/* As in GNU as, parentheses protect a blank but not a comma. */
static const char *read_bare(const char *start, GString *out)
{
    const char *at = start;
    for (gssize depth = 0; *at && *at != ',' && (*at != ' ' || depth > 0);) {
        Token token;
        asm_lex(at, &token);
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        at = *at == '"' || *at == '\'' ? token.end : *at == ' ' ? at + 1 : token.end;
    }
    g_string_append_len(out, start, at - start);
    return at;
}

char *asm_read_argument(Assembler *self, const char **at, bool is_alternate)
{
    GString *out = g_string_new(NULL);
    const char *next;
    if (is_alternate && **at == '<')
        next = read_bracketed(*at, out);
    else if (is_alternate && **at == '%')
        next = read_evaluated(self, *at, out);
    else if (**at == '"' && !is_alternate)
        next = read_quoted(*at, out);
    else
        next = read_bare(*at, out);
    if (next) {
        next += *next == ' ';
        *at = next + (*next == ',');
    }
    return g_string_free(out, !next);
}

static const char *value_of(Assembler *self, const MacroBindings *bindings, const char *name, const char *end)
{
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(bindings->indexes, asm_word(self, name, end)));
    return index ? bindings->values->pdata[index - 1] : NULL;
}

/* Appends what the text at @at stands for, and returns where that text ends. */
static const char *substitute_one(Assembler *self, const char *at, const MacroBindings *bindings, GString *out)
{
    if (at[0] == '\\' && at[1] == '@') {
        g_string_append_printf(out, "%u", bindings->serial);
        return at + 2;
    }
    if (at[0] == '\\' && at[1] == '(') {
        gsize length = strcspn(at + 2, ")");
        g_string_append_len(out, at + 2, (gssize)length);
        return at + 2 + length + (at[2 + length] == ')');
    }
    bool is_marked = *at == '\\' || *at == '&';
    const char *end = asm_skip_name(at + is_marked);
    const char *value = is_marked || bindings->is_alternate ? value_of(self, bindings, at + is_marked, end) : NULL;
    if (value) {
        g_string_append(out, value);
        return end + (*at != '\\' && *end == '&');
    }
    end = MAX(end, at + 1);
    g_string_append_len(out, at, end - at);
    return end;
}

bool asm_substitute(Assembler *self, const Clause *clause, const MacroBindings *bindings, GString *out)
{
    if (!bindings->indexes || clause->kind > CLAUSE_LABEL || (!bindings->is_alternate && !strpbrk(clause->text, "\\&")))
        return false;
    g_string_truncate(out, 0);
    for (const char *at = clause->text; *at && out->len <= SPU_MAX_SOURCE_BYTES;) {
        gsize plain = bindings->is_alternate ? 0 : strcspn(at, "\\&");
        g_string_append_len(out, at, (gssize)plain);
        at = plain ? at + plain : substitute_one(self, at, bindings, out);
    }
    return true;
}
