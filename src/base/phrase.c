#include "base/phrase.h"

#define MAX_ARGUMENTS 10
#define LONGEST_SPECIFIER 15
#define MAX_FRAGMENT_CHARACTERS 1000
#define LEFT_TO_RIGHT_ISOLATE "\xe2\x81\xa6"
#define POP_ISOLATE "\xe2\x81\xa9"

struct SpuPhrase {
    const char *format;
    const char *plural;
    guint64 count;
    char *arguments[MAX_ARGUMENTS];
    SpuPhrase *next, *in_window;
};

/* From just after a '%' to its conversion letter. */
static const char *conversion_of(const char *specifier)
{
    while (*specifier && strchr("0123456789$#+-.lzI'", *specifier))
        specifier++;
    return specifier;
}

static char *printable(const char *text)
{
    text = text ? text : "";
    gsize plain = 0;
    while (plain < MAX_FRAGMENT_CHARACTERS && text[plain] && g_ascii_isprint(text[plain]))
        plain++;
    if (!text[plain])
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text + plain, -1);
    GString *result = g_string_new_len(text, (gssize)plain);
    const char *at = valid;
    for (gsize count = plain; *at && count < MAX_FRAGMENT_CHARACTERS; at = g_utf8_next_char(at), count++) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(result, g_unichar_iscntrl(character) ? ' ' : character);
    }
    if (*at)
        g_string_append(result, "…");
    return g_string_free(result, FALSE);
}

/* The format is a piece of a literal that the compiler has checked at the call. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static char *take_argument(const char *specifier, char conversion, va_list *arguments)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (conversion == 's')
        return printable(va_arg(*arguments, const char *));
    if (conversion == 'c')
        return printable((char[]){(char)va_arg(*arguments, int), 0});
    if (conversion == 'f' || conversion == 'g')
        return g_strdup(g_ascii_formatd(number, sizeof number, specifier, va_arg(*arguments, double)));
    if (strstr(specifier, "ll"))
        return g_strdup_printf(specifier, va_arg(*arguments, long long));
    if (strchr(specifier, 'l'))
        return g_strdup_printf(specifier, va_arg(*arguments, long));
    if (strchr(specifier, 'z'))
        return g_strdup_printf(specifier, va_arg(*arguments, size_t));
    g_snprintf(number, sizeof number, specifier, va_arg(*arguments, int));
    return g_strdup(number);
}

SpuPhrase *spu_phrase_new_valist(const char *format, va_list arguments)
{
    SpuPhrase *self = g_memdup2(&(SpuPhrase){.format = format}, sizeof *self);
    guint count = 0;
    va_list remaining;
    va_copy(remaining, arguments);
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%')) {
        const char *start = at;
        at = conversion_of(at + 1);
        if (*at == '%')
            continue;
        g_assert(*at && count < MAX_ARGUMENTS);
        char specifier[LONGEST_SPECIFIER + 1] = "";
        memcpy(specifier, start, MIN(at - start + 1, LONGEST_SPECIFIER));
        self->arguments[count++] = take_argument(specifier, *at, &remaining);
    }
    va_end(remaining);
    return self;
}

SpuPhrase *spu_phrase_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    SpuPhrase *self = spu_phrase_new_valist(format, arguments);
    va_end(arguments);
    return self;
}

SpuPhrase *spu_phrase_new_plural(guint64 count, const char *one, const char *many, ...)
{
    va_list arguments;
    va_start(arguments, many);
    SpuPhrase *self = spu_phrase_new_valist(many, arguments);
    va_end(arguments);
    self->format = one;
    self->plural = many;
    self->count = count;
    return self;
}

SpuPhrase *spu_phrase_append(SpuPhrase *self, SpuPhrase *next)
{
    SpuPhrase **end = &self;
    while (*end)
        end = &(*end)->next;
    *end = next;
    return self;
}

SpuPhrase *spu_phrase_or_in_window(SpuPhrase *self, SpuPhrase *other)
{
    self->in_window = other;
    return self;
}

SpuPhrase *spu_phrase_copy(const SpuPhrase *self)
{
    if (!self)
        return NULL;
    SpuPhrase *copy = g_memdup2(self, sizeof *self);
    for (guint i = 0; i < MAX_ARGUMENTS; i++)
        copy->arguments[i] = g_strdup(self->arguments[i]);
    copy->next = spu_phrase_copy(self->next);
    copy->in_window = spu_phrase_copy(self->in_window);
    return copy;
}

void spu_phrase_free(SpuPhrase *self)
{
    if (!self)
        return;
    for (guint i = 0; i < MAX_ARGUMENTS; i++)
        g_free(self->arguments[i]);
    spu_phrase_free(self->next);
    spu_phrase_free(self->in_window);
    g_free(self);
}

static const char *format_for(const SpuPhrase *self, SpuWording wording)
{
    if (wording == SPU_WORDING_ENGLISH)
        return self->plural && self->count != 1 ? self->plural : self->format;
    if (self->plural)
        return g_dngettext(GETTEXT_PACKAGE, self->format, self->plural, self->count);
    return g_dgettext(GETTEXT_PACKAGE, self->format);
}

static void append_sentence(GString *text, const SpuPhrase *self, SpuWording wording)
{
    guint next_argument = 0;
    for (const char *at = format_for(self, wording); *at; at++) {
        gsize plain = strcspn(at, "%");
        g_string_append_len(text, at, (gssize)plain);
        at += plain;
        if (!*at)
            return;
        if (*++at == '%') {
            g_string_append_c(text, *at);
            continue;
        }
        char *after_number = NULL;
        guint64 position = g_ascii_isdigit(*at) ? g_ascii_strtoull(at, &after_number, 10) : 0;
        guint64 index = position && *after_number == '$' ? position - 1 : next_argument++;
        at = conversion_of(at);
        if (!*at || index >= MAX_ARGUMENTS || !self->arguments[index])
            return;
        if (*at == 's' && wording >= SPU_WORDING_ISOLATED)
            g_string_append_printf(text, "%s%s%s", LEFT_TO_RIGHT_ISOLATE, self->arguments[index], POP_ISOLATE);
        else
            g_string_append(text, self->arguments[index]);
    }
}

char *spu_phrase_word(const SpuPhrase *self, SpuWording wording)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; self; self = self->next) {
        append_sentence(text, self->in_window && wording >= SPU_WORDING_ISOLATED ? self->in_window : self, wording);
        if (self->next)
            g_string_append_c(text, ' ');
    }
    return wording == SPU_WORDING_MARKUP ? g_markup_escape_text(text->str, -1) : g_strdup(text->str);
}
