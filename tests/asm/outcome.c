#include "outcome.h"

#include "disasm/disasm.h"

#include <glib/gstdio.h>

Outcome outcome_of(const char *source, const SpuAsmOptions *options)
{
    const SpuAsmOptions plain = {.path = "test.s"};
    /* With no NUL after it, so that a sanitizer sees any read past the end. */
    g_autoptr(GBytes) bytes = g_bytes_new(source, strlen(source));
    Outcome self = {.messages = spu_messages_new()};
    self.object = spu_assemble(bytes, options ? options : &plain, self.messages);
    g_assert_cmpint(self.object == NULL, ==, self.messages->n_errors > 0);
    return self;
}

void outcome_clear(Outcome *self)
{
    g_clear_pointer(&self->object, spu_object_unref);
    g_clear_pointer(&self->messages, spu_messages_free);
}

char *outcome_words(const Outcome *self)
{
    g_autoptr(SpuProgram) program = self->object ? spu_link(&self->object, 1, SPU_LINK_FRAGMENT, self->messages) : NULL;
    if (!program)
        g_error("%s", spu_messages_format(self->messages, SPU_WORDING_ENGLISH));
    g_autoptr(GBytes) hex = spu_disassemble_hex(program);
    gsize length = g_bytes_get_size(hex);
    return g_strchomp(g_strdelimit(g_strndup(length ? g_bytes_get_data(hex, NULL) : "", length), "\n", ' '));
}

void outcome_assert_says(const Outcome *self, SpuSeverity severity, const char *kind, guint line, const char *fragment)
{
    g_assert_cmpuint(self->messages->list->len, >, 0);
    const SpuMessage *message = self->messages->list->pdata[0];
    g_autofree char *text = spu_phrase_word(message->text, SPU_WORDING_ENGLISH);
    if (!strstr(text, fragment))
        g_error("\"%s\" does not say \"%s\"", text, fragment);
    g_assert_cmpstr(message->kind, ==, kind);
    g_assert_cmpint(message->severity, ==, severity);
    g_assert_cmpuint(message->line, ==, line);
}

char *outcome_outline(const Outcome *self, const char *source)
{
    static const char *const kinds[] = {"label",   "insn", "call",   "align",  "data", "set",
                                        "section", "if",   "define", "remark", "note"};
    g_assert_nonnull(self->object);
    const SpuStatement *statements = self->object->statements;
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < self->object->n_statements; i++) {
        const SpuStatement *statement = &statements[i];
        if (statement->file != 0)
            continue;
        for (gint32 call = statement->parent; call != SPU_NONE; call = statements[call].parent)
            g_string_append_c(out, ' ');
        g_string_append_printf(out, "%u %s:%.*s\n", statement->line, kinds[statement->kind],
                               (int)(statement->end - statement->begin), source + statement->begin);
    }
    return g_string_free(out, FALSE);
}

static void remove_tree(const char *path)
{
    GDir *folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    g_clear_pointer(&folder, g_dir_close);
    g_assert_cmpint(g_remove(path), ==, 0);
}

static void remove_scratch(gpointer data)
{
    char **root = data;
    remove_tree(*root);
    g_clear_pointer(root, g_free);
}

/* G_TEST_OPTION_ISOLATE_DIRS would do this, but it leaks. */
char *scratch_file(const char *name, const char *content)
{
    static char *root;
    if (!root) {
        root = g_dir_make_tmp("spuvis-test-XXXXXX", NULL);
        g_assert_nonnull(root);
        g_test_queue_destroy(remove_scratch, &root);
    }
    char *path = g_canonicalize_filename(name, root);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    if (content)
        g_assert_true(g_file_set_contents(path, content, -1, NULL));
    return path;
}
