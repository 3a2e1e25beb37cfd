#include "base/message.h"

#include "base/limits.h"

#define EXCERPT_REACH 100 /* bytes shown on each side of the caret */

static void message_free(gpointer data)
{
    SpuMessage *message = data;
    g_free(message->file);
    g_free(message->excerpt);
    spu_phrase_free(message->text);
    g_free(message);
}

SpuMessages *spu_messages_new(void)
{
    SpuMessages *self = g_new0(SpuMessages, 1);
    self->list = g_ptr_array_new_with_free_func(message_free);
    return self;
}

void spu_messages_free(SpuMessages *self)
{
    if (self)
        g_ptr_array_unref(self->list);
    g_free(self);
}

/* Returns the terminal cells appended. */
static guint append_printable(GString *excerpt, const char *bytes, gsize length)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)length);
    guint cells = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(excerpt, g_unichar_iscntrl(character) ? ' ' : character);
        cells += g_unichar_iswide(character) ? 2 : !g_unichar_iszerowidth(character);
    }
    return cells;
}

static void set_excerpt(SpuMessage *message, const SpuPosition *position)
{
    gsize caret = MIN(position->column ? position->column - 1 : 0, position->line_length);
    gsize before = MIN(caret, EXCERPT_REACH);
    GString *excerpt = g_string_new(NULL);
    message->caret = append_printable(excerpt, position->line_text + caret - before, before);
    append_printable(excerpt, position->line_text + caret, MIN(position->line_length - caret, EXCERPT_REACH));
    message->excerpt = g_strchomp(g_string_free(excerpt, FALSE));
}

static bool count_one(SpuMessages *self, SpuSeverity severity)
{
    guint *count = severity == SPU_SEVERITY_ERROR ? &self->n_errors : &self->n_others;
    return ++*count <= SPU_MAX_MESSAGES;
}

void spu_messages_add(SpuMessages *self, SpuSeverity severity, const char *kind, const SpuPosition *position,
                      SpuPhrase *text)
{
    if (!self || !count_one(self, severity)) {
        spu_phrase_free(text);
        return;
    }
    SpuMessage *message = g_new(SpuMessage, 1);
    *message = (SpuMessage){.severity = severity, .kind = kind, .text = text};
    if (position) {
        message->file = g_strdup(position->file);
        message->line = position->line;
        message->column = position->column;
        if (position->line_text)
            set_excerpt(message, position);
    }
    g_ptr_array_add(self->list, message);
}

bool spu_error(SpuMessages *self, const char *kind, const SpuPosition *position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    spu_messages_add(self, SPU_SEVERITY_ERROR, kind, position, spu_phrase_new_valist(format, arguments));
    va_end(arguments);
    return false;
}

void spu_warning(SpuMessages *self, const char *kind, const SpuPosition *position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    spu_messages_add(self, SPU_SEVERITY_WARNING, kind, position, spu_phrase_new_valist(format, arguments));
    va_end(arguments);
}

static guint left_out(guint count)
{
    return count - MIN(count, SPU_MAX_MESSAGES);
}

void spu_messages_extend(SpuMessages *self, const SpuMessages *other)
{
    if (!self)
        return;
    for (guint i = 0; i < other->list->len; i++) {
        const SpuMessage *message = other->list->pdata[i];
        if (!count_one(self, message->severity))
            continue;
        SpuMessage *copy = g_memdup2(message, sizeof *message);
        copy->file = g_strdup(message->file);
        copy->excerpt = g_strdup(message->excerpt);
        copy->text = spu_phrase_copy(message->text);
        g_ptr_array_add(self->list, copy);
    }
    self->n_errors += left_out(other->n_errors);
    self->n_others += left_out(other->n_others);
}

const SpuMessage *spu_messages_find(const SpuMessages *self, const char *kind)
{
    for (guint i = 0; i < self->list->len; i++) {
        const SpuMessage *message = self->list->pdata[i];
        if (g_str_equal(message->kind, kind))
            return message;
    }
    return NULL;
}

const SpuMessage *spu_messages_first_error(const SpuMessages *self)
{
    for (guint i = 0; i < self->list->len; i++) {
        const SpuMessage *message = self->list->pdata[i];
        if (message->severity == SPU_SEVERITY_ERROR)
            return message;
    }
    return NULL;
}

static void append_message(GString *out, const SpuMessage *message, SpuWording wording)
{
    static const char *const severities[] = {"note", "warning", "error"};
    g_autofree char *text = spu_phrase_word(message->text, wording);
    g_string_append(out, message->file ? message->file : "spuvis");
    if (message->line)
        g_string_append_printf(out, ":%u", message->line);
    g_string_append_printf(out, ": %s: %s\n", severities[message->severity], text);
    if (message->excerpt)
        g_string_append_printf(out, "    %s\n    %*s^\n", message->excerpt, (int)message->caret, "");
}

char *spu_messages_format(const SpuMessages *self, SpuWording wording)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < self->list->len; i++)
        append_message(out, self->list->pdata[i], wording);
    guint more = left_out(self->n_errors) + left_out(self->n_others);
    if (more) {
        g_autoptr(SpuPhrase) text =
            spu_phrase_new_plural(more, "%u more message is not shown", "%u more messages are not shown", more);
        append_message(out, &(SpuMessage){.severity = SPU_SEVERITY_NOTE, .text = text}, wording);
    }
    return g_string_free(out, FALSE);
}
