#include "program/compiled.h"

bool spu_path_is_c(const char *path)
{
    return path && g_str_has_suffix(path, ".c");
}

SpuPosition spu_program_written_position(const SpuProgram *self, guint32 address)
{
    SpuPosition position = spu_program_position(self, address);
    if (!position.line || !spu_path_is_c(position.file))
        return position;
    const SpuCompiledLine *compiled = spu_program_compiled_line(self, address);
    return compiled && compiled->file ? (SpuPosition){.file = compiled->file, .line = compiled->line}
                                      : (SpuPosition){.file = position.file};
}
