#include "fuzz.h"

/* GLib ends with a breakpoint, at which libFuzzer would not save the input. */
static void abort_cb(const char *domain, GLogLevelFlags level, const char *text, gpointer data)
{
    g_printerr("%s\n", text);
    abort();
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    g_log_set_default_handler(abort_cb, NULL);
    return 0;
}

void fuzz_check_messages(const SpuMessages *messages, bool has_failed)
{
    g_autofree char *text = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    if (has_failed != (messages->n_errors > 0) || !g_utf8_validate(text, -1, NULL))
        g_error("the messages do not fit the result:\n%s", text);
}

SpuProgram *fuzz_open_binary(const uint8_t *data, size_t size, const SpuInputOptions *options)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuInput) input = spu_input_from_bytes(bytes, "fuzz", options, messages);
    fuzz_check_messages(messages, !input);
    if (!input || input->kind == SPU_INPUT_SOURCE)
        return NULL;

    g_autoptr(SpuObject) object = spu_assemble(input->source, &(SpuAsmOptions){.path = "fuzz"}, messages);
    SpuProgram *program = object ? spu_link(&object, 1, SPU_LINK_FRAGMENT, messages) : NULL;
    /* Rounding each section up to its alignment, as source is, can take an object past the end of local store. */
    if (input->kind == SPU_INPUT_OBJECT && spu_messages_find(messages, "limit"))
        return program;
    fuzz_check_messages(messages, false);
    g_autoptr(GBytes) patched = spu_input_patch(input, program, NULL);
    g_assert_true(input->kind == SPU_INPUT_LISTING || input->kind == SPU_INPUT_OBJECT || patched);
    g_assert_true(!patched || g_bytes_get_size(patched) == size);
    return program;
}
