#include "app/source/completion.h"

#include "isa/channel.h"
#include "isa/isa.h"

#include <glib/gi18n-lib.h>

#define SHORTEST_WORD 2

static GtkTextBuffer *list_words(void)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (guint op = 0; op < SPU_N_OPS; op++)
        g_string_append_printf(words, "%s\n", spu_ops[op].mnemonic);
    for (guint channel = 0; channel < SPU_N_CHANNELS; channel++) {
        if (spu_channel_name(channel))
            g_string_append_printf(words, "%s\n", spu_channel_name(channel));
    }
    GtkTextBuffer *buffer = gtk_text_buffer_new(NULL);
    gtk_text_buffer_set_text(buffer, words->str, (int)words->len);
    return buffer;
}

void spu_add_completion(GtkSourceView *view)
{
    /* One for the whole app: the provider reads its words from a buffer, a few at a time. */
    static GtkSourceCompletionWords *provider;
    if (!provider) {
        g_autoptr(GtkTextBuffer) words = list_words();
        provider = g_object_new(GTK_SOURCE_TYPE_COMPLETION_WORDS, "title", _("Mnemonics and channels"),
                                "minimum-word-size", SHORTEST_WORD, NULL);
        gtk_source_completion_words_register(provider, words);
    }
    GtkSourceCompletion *completion = gtk_source_view_get_completion(view);
    g_object_set(completion, "show-icons", FALSE, NULL);
    gtk_source_completion_add_provider(completion, GTK_SOURCE_COMPLETION_PROVIDER(provider));
}
