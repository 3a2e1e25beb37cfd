/* DWARF's line tables. */
#include "binary/elf-dwarf-private.h"

/* An object's sections all begin at 0. To tell their lines apart, each gets a local store of its own. */
#define SECTION_SPACING (SPU_LOCAL_STORE_SIZE + 4)
#define MAX_LINES (SPU_LOCAL_STORE_SIZE / 2)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dwarf, dwarf_end)

static guint64 expanded_size(const SpuElfFile *file, guint index)
{
    const GElf_Shdr *section = spu_elf_file_section(file, index);
    GElf_Chdr header;
    bool is_compressed = section->sh_flags & SHF_COMPRESSED && gelf_getchdr(elf_getscn(file->elf, index), &header);
    return is_compressed ? header.ch_size : section->sh_size;
}

/* libdw expands every compressed section as it opens a file, takes a hundred bytes for each byte of a line table, and
 * ends the program if it runs out of memory. It would also open any file that .gnu_debugaltlink names. */
static bool is_safe_for_libdw(const SpuElfFile *file)
{
    guint64 debug_bytes = 0, line_bytes = 0;
    for (guint i = 0; i < file->sections->len; i++) {
        const char *name = spu_elf_file_section_name(file, i);
        if (g_str_has_prefix(name, ".zdebug") || g_str_equal(name, ".gnu_debugaltlink"))
            return false;
        if (spu_elf_file_section(file, i)->sh_flags & SHF_COMPRESSED || strstr(name, ".debug_"))
            debug_bytes += expanded_size(file, i);
        if (strstr(name, ".debug_line"))
            line_bytes += expanded_size(file, i);
    }
    if (debug_bytes <= SPU_MAX_UNLOADED_BYTES && line_bytes <= SPU_MAX_LINE_TABLE_BYTES)
        return true;
    spu_warning(file->messages, "debug-limit", &file->position,
                N_("C lines are not shown, since the debug sections pass the limit of %u MB, or %u MB for line tables"),
                SPU_MAX_UNLOADED_BYTES >> 20, SPU_MAX_LINE_TABLE_BYTES >> 20);
    return false;
}

static void relocate(const SpuElfReader *self, guint table_index, Elf_Data *contents)
{
    int count, n_symbols;
    Elf_Data *table = spu_elf_file_table(self->file, table_index, ELF_T_RELA, &count);
    Elf_Data *symbols = spu_elf_file_table(self->file, self->symbol_table, ELF_T_SYM, &n_symbols);
    for (int i = 0; table && symbols && i < count; i++) {
        GElf_Rela entry;
        GElf_Sym symbol;
        if (!gelf_getrela(table, i, &entry) || GELF_R_TYPE(entry.r_info) != SPU_RELOCATION_ADDR32 ||
            entry.r_offset + 4 > contents->d_size || !gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol))
            continue;
        guint32 base = (guint32)(spu_elf_reader_section(self, symbol.st_shndx) + 1) * SECTION_SPACING;
        spu_write_word((guint8 *)contents->d_buf + entry.r_offset,
                       base + (guint32)symbol.st_value + (guint32)entry.r_addend);
    }
}

/* libdw reads an object's debug sections as they stand. */
static void relocate_debug_sections(const SpuElfReader *self)
{
    const SpuElfFile *file = self->file;
    for (guint i = 0; i < file->sections->len; i++) {
        const GElf_Shdr *header = spu_elf_file_section(file, i);
        if (header->sh_type != SHT_RELA || header->sh_info >= file->sections->len ||
            !g_str_has_prefix(spu_elf_file_section_name(file, header->sh_info), ".debug_"))
            continue;
        Elf_Data *contents = elf_getdata(elf_getscn(file->elf, header->sh_info), NULL);
        if (contents && contents->d_buf)
            relocate(self, i, contents);
    }
}

static bool is_in_an_overlay(const SpuElfFile *file, guint64 address)
{
    for (guint i = 0; i < file->overlays->len; i++)
        if (address - spu_elf_file_overlay(file, i)->p_vaddr < spu_elf_file_overlay(file, i)->p_memsz)
            return true;
    return false;
}

bool spu_elf_locate(const SpuElfReader *self, Dwarf_Addr address, SpuCompiledLine *line)
{
    const SpuObject *object = self->binary->object;
    if (self->binary->is_relocatable) {
        line->section = (gint32)((guint32)address / SECTION_SPACING) - 1;
        line->offset = (guint32)address % SECTION_SPACING;
        return line->section != SPU_NONE && line->section < (gint32)object->sections->len &&
               line->offset < spu_section_size(spu_object_section(object, line->section));
    }
    line->section = spu_binary_section_at(self->binary, (guint32)address);
    /* An address does not say which overlay it means. */
    if (line->section == SPU_NONE || is_in_an_overlay(self->file, address))
        return false;
    line->offset = (guint32)address - spu_object_section(object, line->section)->address;
    return true;
}

static void add_line(const SpuElfReader *self, Dwarf_Line *row, GArray *ends)
{
    SpuObject *object = self->binary->object;
    const char *name = dwarf_linesrc(row, NULL, NULL);
    Dwarf_Addr address;
    int number;
    bool is_end;
    SpuCompiledLine line;
    if (!name || dwarf_lineaddr(row, &address) != 0 || dwarf_lineno(row, &number) != 0 || number < 0 ||
        dwarf_lineendsequence(row, &is_end) != 0 || !spu_elf_locate(self, address, &line))
        return;
    line.file = g_string_chunk_insert_const(object->strings, name);
    line.line = is_end ? 0 : (guint)number;
    g_array_append_val(is_end ? ends : object->compiled_lines, line);
}

void spu_elf_read_lines(SpuElfReader *self)
{
    if (!is_safe_for_libdw(self->file))
        return;
    g_autoptr(Dwarf) dwarf = dwarf_begin_elf(self->file->elf, DWARF_C_READ, NULL);
    if (!dwarf)
        return;
    if (self->binary->is_relocatable)
        relocate_debug_sections(self);

    Dwarf_Off offset = 0, next;
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *rows;
    gsize n_rows;
    GArray *lines = self->binary->object->compiled_lines;
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(SpuCompiledLine));
    while (dwarf_next_lines(dwarf, offset, &next, &unit, NULL, NULL, &rows, &n_rows) == 0 && next > offset &&
           lines->len + ends->len < MAX_LINES) {
        for (gsize i = 0; i < n_rows && lines->len + ends->len < MAX_LINES; i++)
            add_line(self, dwarf_onesrcline(rows, i), ends);
        offset = next;
    }
    /* Of several entries for one address the last counts, and one sequence may begin where another ends. */
    g_array_prepend_vals(lines, ends->data, ends->len);
    spu_elf_read_prototypes(self, dwarf);
}
