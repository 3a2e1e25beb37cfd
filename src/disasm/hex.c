#include "disasm/disasm.h"

GBytes *spu_disassemble_hex(const SpuProgram *program)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < program->n_sections; i++) {
        const SpuSection *section = &program->sections[i];
        if (!(section->flags & SPU_SECTION_CODE))
            continue;
        for (guint32 at = section->address & ~3u; at < section->address + section->size; at += 4)
            g_string_append_printf(out, "%08x\n", spu_read_word(program->image + at));
    }
    return g_string_free_to_bytes(out);
}
