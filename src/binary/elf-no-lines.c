/* Stands in for elf-lines.c in a build without libdw. */
#include "binary/elf-reader-private.h"

void spu_elf_read_lines(SpuElfReader *self)
{
    for (guint i = 0; i < self->file->sections->len; i++) {
        if (g_str_has_suffix(spu_elf_file_section_name(self->file, i), "debug_line")) {
            spu_warning(self->file->messages, "no-libdw", &self->file->position,
                        N_("C lines are not shown, since this build of spuvis has no libdw to read them from a binary; "
                           "open the C file or its assembly to see them"));
            return;
        }
    }
}
