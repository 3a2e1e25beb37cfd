/* The search for code in a dump, whose disassembly must give back every byte. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || size > SPU_LOCAL_STORE_SIZE)
        return FUZZ_SKIP;
    /* Addresses wrap at both ends of local store. */
    guint32 base = size % 16 == 1 ? (SPU_LOCAL_STORE_SIZE - size) & ~3u : 0;
    g_autoptr(SpuProgram) program = fuzz_open_binary(data, size, &(SpuInputOptions){.raw = true, .base = base});
    g_assert_cmpmem(program->image + base, size, data, size);
    return 0;
}
