/* Between the lines of the text that is edited, which may be C, and the revision's instructions. */
#include "document/document-private.h"

guint spu_document_line_of(SpuDocument *self, guint32 address)
{
    const SpuProgram *program = self->revision ? self->revision->program : NULL;
    if (!program || !spu_program_is_code(program, address))
        return 0;
    if (!spu_document_is_c(self))
        return spu_program_line(program, address);
    const SpuCompiledLine *line = spu_program_compiled_line(program, address);
    return line && g_strcmp0(line->file, program->files->pdata[0]) == 0 ? line->line : 0;
}

/* The compiler spreads a line about. Its place on show matters most, and then one in a loop. */
static guint rank(SpuDocument *self, guint32 address)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, address);
    return 1 + 4 * spu_selection_has(analysis, &self->selection, address) + 2 * (loop != NULL) +
           !spu_insn_is_nop(spu_program_insn(analysis->program, address));
}

guint32 spu_document_address_of_line(SpuDocument *self, guint line)
{
    if (!self->revision || !line)
        return SPU_NO_ADDRESS;
    if (!spu_document_is_c(self))
        return spu_program_address_of_line(self->revision->program, line);
    guint32 best = SPU_NO_ADDRESS;
    for (guint32 at = 0; at < 4 * self->revision->program->n_words; at += 4)
        if (spu_document_line_of(self, at) == line && (best == SPU_NO_ADDRESS || rank(self, at) > rank(self, best)))
            best = at;
    return best;
}
