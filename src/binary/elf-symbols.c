/* The symbols and relocations of an ELF file. */
#include "binary/elf-reader-private.h"

static guint flags_of(const GElf_Sym *symbol, const char *name)
{
    guint binding = GELF_ST_BIND(symbol->st_info), type = GELF_ST_TYPE(symbol->st_info);
    if (type == STT_SECTION || !*name)
        return SPU_SYMBOL_ANONYMOUS;
    return (binding != STB_LOCAL ? SPU_SYMBOL_GLOBAL : 0) | (binding == STB_WEAK ? SPU_SYMBOL_WEAK : 0) |
           (type == STT_FUNC ? SPU_SYMBOL_FUNCTION : 0) | (type == STT_OBJECT ? SPU_SYMBOL_OBJECT : 0);
}

/* Returns false for a symbol of something that is not in local store. */
static bool locate(const SpuElfReader *self, const GElf_Sym *symbol, gint32 *section, guint32 *value)
{
    *value = (guint32)symbol->st_value;
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_COMMON) {
        *section = symbol->st_shndx == SHN_UNDEF ? SPU_SYMBOL_UNDEFINED : SPU_SYMBOL_COMMON;
        return self->binary->is_relocatable;
    }
    if (symbol->st_shndx == SHN_ABS) {
        *section = SPU_SYMBOL_ABSOLUTE;
        return GELF_ST_TYPE(symbol->st_info) != STT_FILE;
    }
    *section = spu_elf_reader_section(self, symbol->st_shndx);
    if (*section == SPU_NONE)
        return false;
    const SpuSection *home = spu_object_section(self->binary->object, *section);
    if (!self->binary->is_relocatable && *value - home->address > spu_section_size(home))
        *section = SPU_SYMBOL_ABSOLUTE;
    else
        *value -= home->address;
    return true;
}

static bool is_sound_common(const GElf_Sym *symbol)
{
    return symbol->st_value <= SPU_LOCAL_STORE_SIZE && (symbol->st_value & (symbol->st_value - 1)) == 0 &&
           symbol->st_size <= SPU_LOCAL_STORE_SIZE;
}

static gint32 add_symbol(SpuElfReader *self, const GElf_Sym *symbol, const char *name)
{
    gint32 section;
    guint32 value;
    if (!locate(self, symbol, &section, &value))
        return SPU_NONE;
    if (section == SPU_SYMBOL_COMMON)
        value = MAX(value, 1);
    gint32 index = spu_binary_add_symbol(self->binary, name, section, value, flags_of(symbol, name));
    g_array_index(self->binary->object->symbols, SpuSymbol, index).size = (guint32)symbol->st_size;
    return index;
}

bool spu_elf_read_symbols(SpuElfReader *self)
{
    const SpuElfFile *file = self->file;
    for (guint i = 1; i < file->sections->len; i++)
        if (spu_elf_file_section(file, i)->sh_type == SHT_SYMTAB)
            self->symbol_table = i;
    if (!self->symbol_table)
        return true;

    int count;
    gsize name_bytes = 0;
    Elf_Data *table = spu_elf_file_table(file, self->symbol_table, ELF_T_SYM, &count);
    if (!table)
        return spu_elf_file_damaged(file);
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        const char *name = NULL;
        if (gelf_getsym(table, i, &symbol))
            name = elf_strptr(file->elf, spu_elf_file_section(file, self->symbol_table)->sh_link, symbol.st_name);
        if (!name || (symbol.st_shndx == SHN_COMMON && !is_sound_common(&symbol)))
            return spu_elf_file_damaged(file);
        name_bytes += strlen(name) + 1;
        if (name_bytes > SPU_MAX_SYMBOL_BYTES)
            return spu_error(file->messages, "limit", &file->position,
                             N_("the symbols of this file are over the limit of %u MB; strip it"),
                             SPU_MAX_SYMBOL_BYTES >> 20);
        /* A relocation that names symbol 0 holds a plain number. */
        gint32 index = i == 0 ? spu_binary_add_symbol(self->binary, "", SPU_SYMBOL_ABSOLUTE, 0, SPU_SYMBOL_ANONYMOUS)
                              : add_symbol(self, &symbol, name);
        g_array_append_val(self->symbol_of, index);
    }
    return true;
}

static bool add_relocation(SpuElfReader *self, gint32 section, const GElf_Rela *entry, gsize file_offset)
{
    const SpuSection *home = spu_object_section(self->binary->object, section);
    guint64 type = GELF_R_TYPE(entry->r_info), symbol = GELF_R_SYM(entry->r_info);
    if (type >= SPU_N_RELOCATIONS || symbol >= self->symbol_of->len || home->flags & SPU_SECTION_ZEROS ||
        entry->r_offset + 4 > spu_section_size(home))
        return false;
    SpuRelocation relocation = {
        .section = section,
        .offset = (guint32)entry->r_offset,
        .type = (guint8)type,
        .symbol = g_array_index(self->symbol_of, gint32, symbol),
        .addend = (gint32)entry->r_addend,
        .statement = SPU_NONE,
    };
    if (type != SPU_RELOCATION_NONE && relocation.symbol != SPU_NONE) {
        g_array_append_val(self->binary->object->relocations, relocation);
        g_array_append_val(self->binary->relocation_offsets, file_offset);
    }
    return true;
}

static bool read_relocation_table(SpuElfReader *self, guint index, gint32 section)
{
    int count;
    Elf_Data *table = spu_elf_file_table(self->file, index, ELF_T_RELA, &count);
    /* No word has more than two. */
    if (!table || self->binary->object->relocations->len + (guint)count > SPU_LOCAL_STORE_SIZE / 2)
        return false;
    for (int i = 0; i < count; i++) {
        GElf_Rela entry;
        gsize file_offset = spu_elf_file_section(self->file, index)->sh_offset + i * sizeof(Elf32_Rela);
        if (!gelf_getrela(table, i, &entry) || !add_relocation(self, section, &entry, file_offset))
            return false;
    }
    return true;
}

bool spu_elf_read_relocations(SpuElfReader *self)
{
    for (guint i = 0; i < self->file->sections->len; i++) {
        const GElf_Shdr *header = spu_elf_file_section(self->file, i);
        gint32 section = spu_elf_reader_section(self, header->sh_info);
        bool relocates = header->sh_type == SHT_RELA || header->sh_type == SHT_REL;
        if (relocates && section != SPU_NONE && !read_relocation_table(self, i, section))
            return spu_elf_file_damaged(self->file);
    }
    return true;
}
