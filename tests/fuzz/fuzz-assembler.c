/* Source text, through the assembler, the linker and the analysis. */
#include "fuzz.h"
#include "rewrite/change.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A finding must not depend on the files of this machine. */
    for (size_t i = 0; i + 4 <= size; i++)
        if (g_ascii_strncasecmp((const char *)data + i, "incl", 4) == 0 ||
            g_ascii_strncasecmp((const char *)data + i, "incb", 4) == 0)
            return FUZZ_SKIP;

    g_autoptr(GBytes) source = g_bytes_new(data, size);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuRevision) revision = spu_revision_new(source, &(SpuAsmOptions){.path = "fuzz.s"}, NULL, messages);
    fuzz_check_messages(messages, !revision);
    if (revision)
        g_bytes_unref(spu_disassemble(revision->program, NULL, 0));
    return 0;
}
