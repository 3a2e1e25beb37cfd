/* ELF files, archives and the search for embedded images. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(SpuProgram) program = fuzz_open_binary(data, size, &(SpuInputOptions){.member = size % 2 ? "2" : "1"});
    return 0;
}
