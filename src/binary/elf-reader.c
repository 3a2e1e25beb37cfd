#include "binary/elf-reader-private.h"

#define SEGMENT_ALIGNMENT 16

static bool add_section(SpuElfReader *self, const SpuSection *section, guint64 offset)
{
    bool overflows = (guint64)section->address + section->size > SPU_LOCAL_STORE_SIZE ||
                     section->size > SPU_LOCAL_STORE_SIZE - self->loaded_bytes;
    if (overflows)
        return spu_error(self->file->messages, "bad-binary", &self->file->position,
                         N_("%s does not fit in the 256 KB of local store; get another copy of this file"),
                         section->name);
    self->loaded_bytes += section->size;
    spu_binary_add_section(self->binary, section, self->file->bytes + MIN(offset, self->file->size), offset);
    return true;
}

static bool is_loaded(const SpuElfReader *self, guint index)
{
    const GElf_Shdr *header = spu_elf_file_section(self->file, index);
    if (!(header->sh_flags & SHF_ALLOC) || header->sh_type == SHT_NULL)
        return false;
    if (self->binary->is_relocatable)
        return true;
    /* The PPU's data that __ea pointers name is linked at addresses of its own. */
    if (header->sh_size == 0 || g_str_equal(spu_elf_file_section_name(self->file, index), "._ea"))
        return false;
    gint32 overlay = spu_elf_file_overlay_of(self->file, index);
    return overlay == SPU_NONE || overlay == self->overlay;
}

static bool read_section(SpuElfReader *self, guint index)
{
    const GElf_Shdr *header = spu_elf_file_section(self->file, index);
    guint64 alignment = MAX(header->sh_addralign, 1);
    if (alignment & (alignment - 1) || alignment > SPU_LOCAL_STORE_SIZE)
        return spu_elf_file_damaged(self->file);
    SpuSection section = {
        .name = spu_elf_file_section_name(self->file, index),
        .flags = (header->sh_flags & SHF_WRITE ? SPU_SECTION_WRITABLE : 0) |
                 (self->binary->is_relocatable ? 0 : SPU_SECTION_FIXED),
        .alignment = (guint32)alignment,
        .address = self->binary->is_relocatable ? 0 : (guint32)header->sh_addr,
        .size = (guint32)header->sh_size,
    };
    if (header->sh_type == SHT_NOBITS)
        section.flags |= SPU_SECTION_ZEROS;
    else if (header->sh_flags & SHF_EXECINSTR)
        section.flags |= SPU_SECTION_CODE;
    self->section_of[index] = (gint32)self->binary->object->sections->len;
    return add_section(self, &section, header->sh_offset);
}

static bool read_segment(SpuElfReader *self, const GElf_Phdr *segment)
{
    bool is_code = segment->p_flags & PF_X;
    SpuSection filled = {
        .name = is_code ? ".text" : ".data",
        .flags = SPU_SECTION_FIXED | (is_code ? SPU_SECTION_CODE : SPU_SECTION_WRITABLE),
        .alignment = SEGMENT_ALIGNMENT,
        .address = (guint32)segment->p_vaddr,
        .size = (guint32)segment->p_filesz,
    };
    SpuSection zeros = {
        .name = ".bss",
        .flags = SPU_SECTION_FIXED | SPU_SECTION_WRITABLE | SPU_SECTION_ZEROS,
        .alignment = 1,
        .address = filled.address + filled.size,
        .size = (guint32)segment->p_memsz - filled.size,
    };
    return (filled.size == 0 || add_section(self, &filled, segment->p_offset)) &&
           (zeros.size == 0 || add_section(self, &zeros, 0));
}

static bool read_segments(SpuElfReader *self)
{
    const SpuElfFile *file = self->file;
    gint32 next_overlay = 0;
    for (guint i = 0; i < file->segments->len; i++) {
        bool is_overlay =
            next_overlay < (gint32)file->overlays->len && g_array_index(file->overlays, guint, next_overlay) == i;
        if (is_overlay && next_overlay++ != self->overlay)
            continue;
        if (!read_segment(self, &g_array_index(file->segments, GElf_Phdr, i)))
            return false;
    }
    return true;
}

static bool check_apart(const SpuElfReader *self)
{
    const SpuObject *object = self->binary->object;
    for (gint32 i = 0; i < (gint32)object->sections->len; i++) {
        const SpuSection *one = spu_object_section(object, i);
        for (gint32 j = 0; j < i; j++) {
            const SpuSection *other = spu_object_section(object, j);
            if (one->address < other->address + spu_section_size(other) &&
                other->address < one->address + spu_section_size(one))
                return spu_error(self->file->messages, "overlays", &self->file->position,
                                 N_("%s and %s are overlays that share addresses; open a file with only one of them"),
                                 other->name, one->name);
        }
    }
    return true;
}

/* Sections say more than segments do, so those serve only a file that has none. */
static bool read_contents(SpuElfReader *self)
{
    for (guint i = 0; i < self->file->sections->len; i++) {
        self->section_of[i] = SPU_NONE;
        if (is_loaded(self, i) && !read_section(self, i))
            return false;
    }
    if (self->binary->is_relocatable)
        return true;
    return (self->binary->object->sections->len > 0 || read_segments(self)) && check_apart(self);
}

static bool read_all(SpuElfReader *self)
{
    if (!read_contents(self) || !spu_elf_read_symbols(self))
        return false;
    if (self->binary->is_relocatable && !spu_elf_read_relocations(self))
        return false;
    guint32 entry = (guint32)self->file->header.e_entry;
    if (entry % 4 == 0 && spu_binary_allow_code(self->binary, entry))
        self->binary->object->entry = entry;
    spu_elf_read_lines(self);
    return true;
}

SpuBinary *spu_elf_read(const SpuElfFile *file, gint32 overlay)
{
    g_autoptr(SpuBinary) binary = spu_binary_new(file->position.file);
    g_autofree gint32 *section_of = g_new(gint32, file->sections->len);
    g_autoptr(GArray) symbol_of = g_array_new(FALSE, FALSE, sizeof(gint32));
    binary->is_relocatable = file->header.e_type == ET_REL;
    binary->object->fixed_addresses = !binary->is_relocatable;
    SpuElfReader self = {
        .file = file, .overlay = overlay, .binary = binary, .section_of = section_of, .symbol_of = symbol_of};
    return read_all(&self) ? g_steal_pointer(&binary) : NULL;
}
