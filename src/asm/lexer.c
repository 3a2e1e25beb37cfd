#include "asm/lexer.h"

#define SHORT_DECIMAL_DIGITS 18 /* cannot overflow */

#define IS_NAME(c)                                                                                                     \
    ((((c) | 0x20) >= 'a' && ((c) | 0x20) <= 'z') || ((c) >= '0' && (c) <= '9') || (c) == '_' || (c) == '.' ||         \
     (c) == '$' || (c) >= 0x80)
#define CLASS(c) (IS_NAME(c) * CHARACTER_NAME | ASM_IS_PLAIN(c) * CHARACTER_PLAIN)
#define CLASSES_4(c) CLASS(c), CLASS((c) + 1), CLASS((c) + 2), CLASS((c) + 3)
#define CLASSES_16(c) CLASSES_4(c), CLASSES_4((c) + 4), CLASSES_4((c) + 8), CLASSES_4((c) + 12)
#define CLASSES_64(c) CLASSES_16(c), CLASSES_16((c) + 16), CLASSES_16((c) + 32), CLASSES_16((c) + 48)

const guint8 asm_character_classes[256] = {CLASSES_64(0), CLASSES_64(64), CLASSES_64(128), CLASSES_64(192)};

static const char *closing_quote(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at;
}

/* @at follows a backslash, and is moved past the escape. */
static guint8 read_escape(const char **at)
{
    static const char letters[] = "bfnrtv", meanings[] = "\b\f\n\r\t\v";
    guint value = 0;
    if (asm_is_digit(**at)) {
        for (guint count = 0; count < 3 && asm_is_digit(**at); count++)
            value = value * 8 + (*(*at)++ - '0');
        return (guint8)value;
    }
    char letter = *(*at)++;
    if (letter == 'x' || letter == 'X') {
        while (g_ascii_isxdigit(**at))
            value = value * 16 + g_ascii_xdigit_value(*(*at)++);
        return (guint8)value;
    }
    const char *known = strchr(letters, letter);
    return known ? meanings[known - letters] : letter;
}

void asm_token_append_string(const Token *token, GString *out)
{
    for (const char *at = token->start + 1; at < token->end - 1;) {
        char c = *at++;
        g_string_append_c(out, c == '\\' ? (char)read_escape(&at) : c);
    }
}

bool asm_token_is(const Token *token, const char *word)
{
    return asm_token_length(token) == strlen(word) && g_ascii_strncasecmp(token->start, word, strlen(word)) == 0;
}

/* Returns false if the number outgrows 128 bits. */
static bool add_digit(Token *token, guint base, guint digit)
{
    guint64 low = (token->number & G_MAXUINT32) * base + digit;
    guint64 middle = (token->number >> 32) * base + (low >> 32);
    token->number = middle << 32 | (low & G_MAXUINT32);
    return g_uint64_checked_mul(&token->high, token->high, base) &&
           g_uint64_checked_add(&token->high, token->high, middle >> 32);
}

static guint read_base(const char **at)
{
    if (**at != '0')
        return 10;
    char letter = g_ascii_tolower((*at)[1]);
    if ((letter != 'x' && letter != 'b') || !g_ascii_isxdigit((*at)[2]))
        return 8;
    *at += 2;
    return letter == 'x' ? 16 : 2;
}

static int read_any_number(Token *token)
{
    const char *at = token->start;
    guint base = read_base(&at);
    token->number = token->high = 0;
    for (; (guint)g_ascii_xdigit_value(*at) < base; at++)
        if (!add_digit(token, base, g_ascii_xdigit_value(*at)))
            return TOKEN_BAD_NUMBER;
    /* Headers shared with C write 1UL. */
    at += strspn(at, "uUlL");
    if (at != token->end)
        return TOKEN_BAD_NUMBER;
    return token->high ? TOKEN_WIDE_NUMBER : TOKEN_NUMBER;
}

static const char *read_decimal(const char *at, Token *token)
{
    guint64 number = 0;
    for (; asm_is_digit(*at); at++)
        number = number * 10 + (*at - '0');
    token->number = number;
    return at;
}

static int read_number(Token *token)
{
    const char *after_digits = read_decimal(token->start, token);
    gsize digits = after_digits - token->start;
    token->end = asm_skip_name(after_digits);
    if (token->end == after_digits && digits <= SHORT_DECIMAL_DIGITS && (*token->start != '0' || digits == 1))
        return TOKEN_NUMBER;
    if (token->end == after_digits + 1 && strchr("fb$", *after_digits))
        return TOKEN_LOCAL_LABEL;
    return read_any_number(token);
}

static int read_name(Token *token)
{
    if (*token->start != '$') {
        token->end = asm_skip_name(token->end);
        return TOKEN_NAME;
    }
    const char *after_digits = read_decimal(token->start + 1, token);
    gsize digits = after_digits - token->start - 1;
    token->end = asm_skip_name(after_digits);
    bool is_register = token->end == after_digits && digits && digits <= SHORT_DECIMAL_DIGITS;
    return is_register ? TOKEN_REGISTER : TOKEN_NAME;
}

/* The closing quote is optional. */
static int read_character(Token *token)
{
    const char *at = token->start + 1;
    if (!*at)
        return '\'';
    token->number = (guint8)*at++;
    if (token->number == '\\' && *at)
        token->number = read_escape(&at);
    token->end = at + (*at == '\'');
    return TOKEN_NUMBER;
}

static int read_operator(Token *token)
{
    static const struct {
        char text[3];
        int kind;
    } pairs[] = {
        {"<<", TOKEN_SHIFT_LEFT}, {">>", TOKEN_SHIFT_RIGHT}, {"==", TOKEN_EQUAL},
        {"!=", TOKEN_NOT_EQUAL},  {"<>", TOKEN_NOT_EQUAL},   {">=", TOKEN_GREATER_EQUAL},
        {"<=", TOKEN_LESS_EQUAL}, {"&&", TOKEN_AND},         {"||", TOKEN_OR},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (token->start[0] == pairs[i].text[0] && token->start[1] == pairs[i].text[1]) {
            token->end++;
            return pairs[i].kind;
        }
    }
    return *token->start;
}

static int read_punctuation(Token *token)
{
    switch (*token->start) {
    case '"':
        token->end = closing_quote(token->start);
        if (!*token->end)
            return TOKEN_OPEN_STRING;
        token->end++;
        return TOKEN_STRING;
    case '\'':
        return read_character(token);
    case '<':
    case '>':
    case '=':
    case '!':
    case '&':
    case '|':
        return read_operator(token);
    default:
        return *token->start;
    }
}

void asm_lex(const char *at, Token *token)
{
    while (*at == ' ')
        at++;
    token->start = at;
    token->end = at + (*at != '\0');
    if (asm_is_name_character(*at))
        token->kind = asm_is_digit(*at) ? read_number(token) : read_name(token);
    else
        token->kind = *at == ',' || *at == '\0' ? *at : read_punctuation(token);
}
