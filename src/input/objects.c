#include "input/input.h"

bool spu_input_load_objects(const char *const *paths, const SpuInputOptions *options,
                            const SpuAsmOptions *source_options, GPtrArray *objects, SpuMessages *messages)
{
    for (; *paths; paths++) {
        g_autoptr(SpuInput) input = spu_input_open(*paths, options, messages);
        SpuAsmOptions own = *source_options;
        own.path = *paths;
        SpuObject *object = input ? spu_assemble(input->source, &own, messages) : NULL;
        if (!object)
            return false;
        g_ptr_array_add(objects, object);
    }
    return true;
}
