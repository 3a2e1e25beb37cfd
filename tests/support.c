#include "support.h"

#include "asm/assemble.h"

static void fail_with(const SpuMessages *messages)
{
    g_autofree char *text = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    g_error("%s", text);
}

SpuProgram *test_program(const char *source)
{
    g_autoptr(GBytes) bytes = g_bytes_new(source, strlen(source));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuObject) object = spu_assemble(bytes, &(SpuAsmOptions){.path = "test.s"}, messages);
    SpuProgram *program = object ? spu_link(&object, 1, SPU_LINK_FRAGMENT, messages) : NULL;
    if (!program)
        fail_with(messages);
    return program;
}

guint32 test_address(const SpuProgram *program, const char *label)
{
    const SpuSymbol *symbol = spu_program_find_symbol(program, label);
    g_assert_nonnull(symbol);
    return symbol->value;
}

bool test_lacks_cpp(void)
{
#ifdef G_OS_WIN32
    g_autofree char *cpp = g_find_program_in_path("cpp");
    return !cpp;
#else
    return false;
#endif
}
