/* The tokens of one statement, whose comments the scanner has already removed. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Any other character is a token of its own, with the character as its kind. */
enum {
    TOKEN_END = 0,
    TOKEN_NAME = 256,
    TOKEN_NUMBER,
    TOKEN_WIDE_NUMBER, /* needs more than 64 bits */
    TOKEN_BAD_NUMBER,
    TOKEN_REGISTER,    /* $12 */
    TOKEN_LOCAL_LABEL, /* 1f, 1b or 1$ */
    TOKEN_STRING,
    TOKEN_OPEN_STRING, /* lacks its closing quote */
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
};

typedef struct {
    int kind;
    const char *start, *end;
    guint64 number;
    guint64 high; /* the upper half of a WIDE_NUMBER */
} Token;

/* Reads the token at or after @at, in text that ends in NUL. */
void asm_lex(const char *at, Token *token);
/* Appends the bytes that a STRING stands for. */
void asm_token_append_string(const Token *token, GString *out);
/* Ignores case. */
bool asm_token_is(const Token *token, const char *word);

static inline gsize asm_token_length(const Token *token)
{
    return token->end - token->start;
}

static inline bool asm_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* No blank, and no part of a comment, quotation, label's end or separator. @c may be a vector of bytes. */
#define ASM_IS_PLAIN(c)                                                                                                \
    (((c) > ' ') & ((c) < 0x80) & ((c) != '"') & ((c) != '#') & ((c) != '\'') & ((c) != '/') & ((c) != ':') &          \
     ((c) != ';') & ((c) != '\\'))

enum {
    CHARACTER_NAME = 1 << 0,
    CHARACTER_PLAIN = 1 << 1,
};
extern const guint8 asm_character_classes[256];

static inline bool asm_is_name_character(char c)
{
    return asm_character_classes[(guint8)c] & CHARACTER_NAME;
}

static inline const char *asm_skip_name(const char *at)
{
    while (asm_is_name_character(*at))
        at++;
    return at;
}
