#include "asm/parser.h"

#include "asm/dialect.h"

const char *asm_take_rest(Assembler *self)
{
    const char *rest = self->token.start;
    asm_seek(self, self->clause.text + self->clause.length);
    return rest;
}

bool asm_expect(Assembler *self, char punctuation)
{
    return asm_accept(self, punctuation) ||
           (asm_check_dialect(self) &&
            asm_error(self, asm_token_spot(self), "syntax", N_("expected '%c' here"), punctuation));
}

bool asm_expect_end(Assembler *self)
{
    return asm_at_end(self) || (asm_check_dialect(self) &&
                                asm_error(self, asm_token_spot(self), "syntax",
                                          N_("'%s' follows a complete statement; remove it, or start a comment with #"),
                                          self->token.start));
}

const char *asm_word(Assembler *self, const char *start, const char *end)
{
    return memmove(g_string_set_size(self->word, end - start)->str, start, end - start);
}

const char *asm_lower_case_word(Assembler *self, const char *start, const char *end)
{
    asm_word(self, start, end);
    return g_string_ascii_down(self->word)->str;
}

const char *asm_token_text(Assembler *self)
{
    return asm_word(self, self->token.start, self->token.end);
}

const char *asm_parse_string(Assembler *self)
{
    if (self->token.kind != TOKEN_STRING) {
        if (asm_check_dialect(self))
            asm_error(self, asm_token_spot(self), "syntax", N_("expected a string between two \" marks here"));
        return NULL;
    }
    asm_token_append_string(&self->token, g_string_truncate(self->word, 0));
    asm_advance(self);
    return self->word->str;
}

const char *asm_parse_name(Assembler *self)
{
    if (self->token.kind == TOKEN_STRING)
        return asm_parse_string(self);
    if (self->token.kind != TOKEN_NAME && self->token.kind != TOKEN_REGISTER) {
        asm_error(self, asm_token_spot(self), "syntax", N_("expected a name here"));
        return NULL;
    }
    const char *name = asm_token_text(self);
    asm_advance(self);
    return name;
}

const char *asm_keep_text(Assembler *self, const char *text)
{
    g_autofree char *repaired = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return g_string_chunk_insert(self->object->strings, repaired ? repaired : text);
}
