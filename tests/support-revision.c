#include "support.h"

SpuRevision *test_revision(const char *source)
{
    g_autoptr(GBytes) bytes = g_bytes_new(source, strlen(source));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuRevision *revision = spu_revision_new(bytes, &(SpuAsmOptions){.path = "test.s"}, &(SpuModel){0}, messages);
    if (!revision)
        g_error("%s", spu_messages_format(messages, SPU_WORDING_ENGLISH));
    return revision;
}
