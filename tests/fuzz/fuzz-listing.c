/* objdump's text and its like. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(SpuProgram) program = fuzz_open_binary(data, size, NULL);
    return 0;
}
