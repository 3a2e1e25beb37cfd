#include "program/program.h"

#include "base/search.h"

SpuProgram *spu_program_ref(SpuProgram *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void program_clear(gpointer data)
{
    SpuProgram *self = data;
    g_free(self->image);
    g_free(self->words);
    g_free(self->sections);
    g_free(self->symbols);
    g_free(self->relocations);
    if (!self->borrows_statements)
        g_free(self->statements);
    g_free(self->compiled_lines);
    g_ptr_array_unref(self->files);
    g_clear_pointer(&self->by_name, g_hash_table_unref);
    g_clear_pointer(&self->labels, g_array_unref);
    g_ptr_array_unref(self->objects);
}

void spu_program_unref(SpuProgram *self)
{
    g_atomic_rc_box_release_full(self, program_clear);
}

guint32 spu_program_target(const SpuProgram *self, guint32 address)
{
    const SpuWord *word = spu_program_word(self, address);
    return word->unknown_operand ? SPU_NO_ADDRESS : spu_insn_target(&word->insn, address);
}

guint32 spu_program_hinted_branch(const SpuProgram *self, guint32 address)
{
    const SpuWord *word = spu_program_word(self, address);
    if (!(word->insn.flags & SPU_IS_HINT) || word->unknown_hinted)
        return SPU_NO_ADDRESS;
    return (address + (guint32)word->insn.hinted) & SPU_ADDRESS_MASK;
}

guint32 spu_program_code_bytes(const SpuProgram *self)
{
    guint32 bytes = 0;
    for (guint i = 0; i < self->n_sections; i++)
        if (self->sections[i].flags & SPU_SECTION_CODE)
            bytes += self->sections[i].size;
    return bytes;
}

const SpuSection *spu_program_section_at(const SpuProgram *self, guint32 address)
{
    guint after;
    SPU_LOWER_BOUND(after, self->n_sections, self->sections[after].address <= address);
    while (after > 0 && self->sections[after - 1].size == 0)
        after--;
    const SpuSection *section = after ? &self->sections[after - 1] : NULL;
    return section && address - section->address < section->size ? section : NULL;
}

const SpuSymbol *spu_program_find_symbol(const SpuProgram *self, const char *name)
{
    return g_hash_table_lookup(self->by_name, name);
}

static const SpuSymbol *nth_label(const SpuProgram *self, guint index)
{
    return &self->symbols[g_array_index(self->labels, guint, index)];
}

const SpuSymbol *spu_program_label_at(const SpuProgram *self, guint32 address, guint nth)
{
    guint index;
    SPU_LOWER_BOUND(index, self->labels->len, nth_label(self, index)->value < address);
    index += nth;
    return index < self->labels->len && nth_label(self, index)->value == address ? nth_label(self, index) : NULL;
}

const SpuRelocation *spu_program_relocations_at(const SpuProgram *self, guint32 address, guint *count)
{
    guint first;
    SPU_LOWER_BOUND(first, self->n_relocations, self->relocations[first].offset < address);
    *count = 0;
    while (first + *count < self->n_relocations && self->relocations[first + *count].offset == address)
        ++*count;
    return *count ? &self->relocations[first] : NULL;
}

const SpuCompiledLine *spu_program_compiled_line(const SpuProgram *self, guint32 address)
{
    guint after;
    SPU_LOWER_BOUND(after, self->n_compiled_lines, self->compiled_lines[after].offset <= address);
    const SpuCompiledLine *line = after ? &self->compiled_lines[after - 1] : NULL;
    return line && line->line && &self->sections[line->section] == spu_program_section_at(self, address) ? line : NULL;
}

const SpuStatement *spu_program_statement(const SpuProgram *self, guint32 address)
{
    gint32 index = spu_program_word(self, address)->statement;
    return index == SPU_NONE ? NULL : &self->statements[index];
}

const SpuStatement *spu_program_outermost(const SpuProgram *self, const SpuStatement *statement)
{
    while (statement && statement->parent != SPU_NONE)
        statement = &self->statements[statement->parent];
    return statement;
}

guint spu_program_line(const SpuProgram *self, guint32 address)
{
    return spu_program_position(self, address).line;
}

SpuPosition spu_program_position(const SpuProgram *self, guint32 address)
{
    const SpuStatement *statement = spu_program_outermost(self, spu_program_statement(self, address));
    return (SpuPosition){.file = self->files->pdata[statement ? statement->file : 0],
                         .line = statement ? statement->line : 0};
}

guint32 spu_program_address_of_line(const SpuProgram *self, guint line)
{
    const SpuStatement *outermost = NULL;
    for (guint i = 0; i < self->n_statements; i++) {
        const SpuStatement *statement = &self->statements[i];
        if (statement->parent == SPU_NONE)
            outermost = statement;
        if (outermost && outermost->file == 0 && outermost->line == line &&
            spu_program_word(self, statement->offset)->kind == SPU_WORD_CODE &&
            spu_program_statement(self, statement->offset) == statement)
            return statement->offset;
    }
    return SPU_NO_ADDRESS;
}
