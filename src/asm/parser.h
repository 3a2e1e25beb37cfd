/* Steps through the tokens of the current statement. A function that returns false has reported why. */
#pragma once
#include "asm/diagnostics.h"

static inline void asm_seek(Assembler *self, const char *at)
{
    asm_lex(at, &self->token);
}

static inline void asm_advance(Assembler *self)
{
    asm_lex(self->token.end, &self->token);
}

/* Reports nothing. */
static inline bool asm_accept(Assembler *self, int kind)
{
    if (self->token.kind != kind)
        return false;
    asm_advance(self);
    return true;
}

static inline bool asm_at_end(const Assembler *self)
{
    return self->token.kind == TOKEN_END;
}

/* Whether an operand has been left out here. */
static inline bool asm_at_gap(const Assembler *self)
{
    return asm_at_end(self) || self->token.kind == ',';
}

/* Takes the rest of the statement unparsed. */
const char *asm_take_rest(Assembler *self);
bool asm_expect(Assembler *self, char punctuation);
bool asm_expect_end(Assembler *self);

/* These return a copy that ends in NUL and lasts until one of them is called again. */
const char *asm_word(Assembler *self, const char *start, const char *end);
const char *asm_lower_case_word(Assembler *self, const char *start, const char *end);
const char *asm_token_text(Assembler *self);
/* A name, bare or quoted; NULL if there is none. */
const char *asm_parse_name(Assembler *self);
/* A string, whose length is that of self->word; NULL if there is none. */
const char *asm_parse_string(Assembler *self);

/* A copy of @text that the object owns, as valid UTF-8. */
const char *asm_keep_text(Assembler *self, const char *text);
