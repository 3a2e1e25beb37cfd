#include "binary/grow.h"

#include "binary/elf-file.h"

#define SEGMENT_ALIGNMENT 128 /* loaders use DMA */

static void align(GByteArray *file, guint alignment, guint remainder)
{
    while (file->len % alignment != remainder)
        g_byte_array_append(file, &(guint8){0}, 1);
}

/* Writes a table in the file's byte order, which is big-endian on both processors. */
static void put(GByteArray *file, gsize offset, const void *table, gsize size, Elf_Type type, bool is_wide)
{
    if (offset + size > file->len)
        g_byte_array_set_size(file, (guint)(offset + size));
    Elf_Data from = {.d_buf = (void *)table, .d_type = type, .d_version = EV_CURRENT, .d_size = size}, to = from;
    g_autofree void *buffer = to.d_buf = g_malloc(size);
    (is_wide ? elf64_xlatetof : elf32_xlatetof)(&to, &from, ELFDATA2MSB);
    memcpy(file->data + offset, buffer, size);
}

static guint32 append_table(GByteArray *file, GArray *table, Elf_Type type)
{
    align(file, 4, 0);
    guint32 offset = file->len;
    put(file, offset, table->data, table->len * g_array_get_element_size(table), type, false);
    return offset;
}

static void add_section_headers(GByteArray *file, Elf *elf, Elf32_Ehdr *header, const SpuProgram *program, guint first,
                                const Elf32_Phdr *segment)
{
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(Elf32_Shdr));
    for (guint i = 0; i < header->e_shnum; i++)
        g_array_append_vals(sections, elf32_getshdr(elf_getscn(elf, i)), 1);
    Elf32_Shdr names = g_array_index(sections, Elf32_Shdr, header->e_shstrndx);
    g_autofree guint8 *old_names = g_memdup2(file->data + names.sh_offset, names.sh_size);
    names.sh_offset = file->len;
    g_byte_array_append(file, old_names, names.sh_size);
    for (const SpuSection *section = program->sections + first; section < program->sections + program->n_sections;
         section++) {
        Elf32_Shdr added = {.sh_name = file->len - names.sh_offset,
                            .sh_type = SHT_PROGBITS,
                            .sh_flags = SHF_ALLOC | (section->flags & SPU_SECTION_CODE ? SHF_EXECINSTR : 0),
                            .sh_addr = section->address,
                            .sh_offset = segment->p_offset + section->address - segment->p_vaddr,
                            .sh_size = section->size,
                            .sh_addralign = section->alignment};
        g_array_append_val(sections, added);
        g_byte_array_append(file, (const guint8 *)section->name, (guint)strlen(section->name) + 1);
    }
    names.sh_size = file->len - names.sh_offset;
    g_array_index(sections, Elf32_Shdr, header->e_shstrndx) = names;
    header->e_shoff = append_table(file, sections, ELF_T_SHDR);
    header->e_shnum = (Elf32_Half)sections->len;
}

/* The tables are written anew at the end. */
static GByteArray *add_segment(const SpuElfFile *old, const SpuProgram *program, guint first)
{
    GByteArray *file = g_byte_array_append(g_byte_array_new(), old->bytes, (guint)old->size);
    Elf32_Ehdr header = *elf32_getehdr(old->elf);
    guint32 address = program->sections[first].address,
            size = (program->end - address + SPU_QUAD_BYTES - 1) & -SPU_QUAD_BYTES;
    align(file, SEGMENT_ALIGNMENT, address % SEGMENT_ALIGNMENT);
    Elf32_Phdr segment = {PT_LOAD, file->len, address, address, size, size, PF_R | PF_X, SEGMENT_ALIGNMENT};
    g_byte_array_append(file, program->image + address, size);

    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Elf32_Phdr));
    g_array_append_vals(segments, elf32_getphdr(old->elf), header.e_phnum);
    guint place = segments->len;
    while (place > 0 && g_array_index(segments, Elf32_Phdr, place - 1).p_type != PT_LOAD)
        place--;
    g_array_insert_val(segments, place, segment);
    header.e_phoff = append_table(file, segments, ELF_T_PHDR);
    header.e_phnum++;
    if (header.e_shnum > 0)
        add_section_headers(file, old->elf, &header, program, first, &segment);
    put(file, 0, &header, sizeof header, ELF_T_EHDR, false);
    return file;
}

static bool can_take_segment(const SpuElfFile *file, guint32 address)
{
    for (guint i = 0; i < file->segments->len; i++)
        if (g_array_index(file->segments, GElf_Phdr, i).p_vaddr + g_array_index(file->segments, GElf_Phdr, i).p_memsz >
            address)
            return false;
    const GElf_Ehdr *header = &file->header;
    return header->e_type == ET_EXEC && header->e_phnum < PN_XNUM && (!header->e_phnum || elf32_getphdr(file->elf)) &&
           header->e_shnum == file->sections->len && header->e_shnum < SHN_LORESERVE / 2 &&
           (header->e_shnum == 0 || (header->e_shstrndx < header->e_shnum &&
                                     spu_elf_file_section(file, header->e_shstrndx)->sh_type == SHT_STRTAB));
}

/* The section of a PPU object that ends with the image, but for padding; 0 if there is none. */
static gsize find_wrapper(Elf *elf, gsize offset, gsize size, gsize file_size, GElf_Shdr *section)
{
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || header.e_type != ET_REL || header.e_ident[EI_DATA] != ELFDATA2MSB)
        return 0;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, section);)
        if (section->sh_type == SHT_PROGBITS && section->sh_offset <= offset &&
            section->sh_size <= file_size - section->sh_offset &&
            section->sh_offset + section->sh_size - (offset + size) < SPU_QUAD_BYTES)
            return elf_ndxscn(at);
    return 0;
}

/* A symbol at the image's end, or one that gives its size, would no longer be true. */
static bool measures_image(Elf *elf, gsize wrapper, gsize start)
{
    GElf_Shdr section;
    GElf_Sym symbol;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &section);)
        for (int i = 0; section.sh_type == SHT_SYMTAB && gelf_getsym(elf_getdata(at, NULL), i, &symbol); i++)
            if (symbol.st_shndx == wrapper && symbol.st_value + symbol.st_size > start)
                return true;
    return false;
}

bool spu_image_can_grow(GBytes *bytes, gsize offset, gsize size)
{
    gsize file_size;
    const guint8 *data = g_bytes_get_data(bytes, &file_size);
    GElf_Shdr section;
    g_autoptr(Elf) elf = offset ? spu_elf_borrow(data, file_size) : NULL;
    gsize wrapper = find_wrapper(elf, offset, size, file_size, &section);
    return offset == 0 || (wrapper && !measures_image(elf, wrapper, offset - section.sh_offset));
}

/* The section goes to the file's end, and its old bytes are cleared. */
static GByteArray *wrap(GBytes *bytes, gsize offset, gsize size, const GByteArray *image)
{
    gsize file_size;
    const guint8 *data = g_bytes_get_data(bytes, &file_size);
    g_autoptr(Elf) elf = spu_elf_borrow(data, file_size);
    GElf_Ehdr header;
    GElf_Shdr section = {0};
    gsize index = find_wrapper(elf, offset, size, file_size, &section);
    GByteArray *file = g_byte_array_append(g_byte_array_new(), data, (guint)file_size);
    align(file, SEGMENT_ALIGNMENT, 0);
    guint start = file->len;
    g_byte_array_append(file, data + section.sh_offset, (guint)(offset - section.sh_offset));
    g_byte_array_append(file, image->data, image->len);
    memset(file->data + section.sh_offset, 0, section.sh_size);
    section.sh_offset = start;
    section.sh_size = file->len - start;
    gsize entry = gelf_getehdr(elf, &header)->e_shoff + index * header.e_shentsize;
    Elf32_Shdr narrow = gelf_getclass(elf) == ELFCLASS32 ? *elf32_getshdr(elf_getscn(elf, index)) : (Elf32_Shdr){0};
    narrow.sh_offset = start;
    narrow.sh_size = file->len - start;
    if (gelf_getclass(elf) == ELFCLASS32)
        put(file, entry, &narrow, sizeof narrow, ELF_T_SHDR, false);
    else
        put(file, entry, &section, sizeof section, ELF_T_SHDR, true);
    return file;
}

GBytes *spu_image_grow(GBytes *bytes, gsize offset, gsize size, const SpuProgram *program, guint first,
                       const char *path, SpuMessages *messages)
{
    const guint8 *start = (const guint8 *)g_bytes_get_data(bytes, NULL) + offset;
    g_autoptr(SpuElfFile) old =
        size && spu_image_can_grow(bytes, offset, size) ? spu_elf_file_open(start, size, path, NULL) : NULL;
    if (!old || !can_take_segment(old, program->sections[first].address)) {
        spu_error(messages, "unpatchable", &(SpuPosition){.file = path},
                  N_("%s is new, and this file cannot take another segment; save it as source"),
                  program->sections[first].name);
        return NULL;
    }
    g_autoptr(GByteArray) image = add_segment(old, program, first);
    return g_byte_array_free_to_bytes(offset ? wrap(bytes, offset, size, image) : g_steal_pointer(&image));
}
