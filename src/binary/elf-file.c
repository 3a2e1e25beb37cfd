#include "binary/elf-file.h"

#define LONGEST_PROGRAM_NAME 256
#define MACHINE_OFFSET 18       /* of e_machine, in both classes */
#define OVERLAY_FLAG (1u << 27) /* PF_OVERLAY in the SPU's ABI */

bool spu_elf_has_magic(const guint8 *bytes, gsize size)
{
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

guint spu_elf_machine(const guint8 *bytes, gsize size)
{
    if (size < MACHINE_OFFSET + 2)
        return EM_NONE;
    guint first = bytes[MACHINE_OFFSET], second = bytes[MACHINE_OFFSET + 1];
    return bytes[EI_DATA] == ELFDATA2MSB ? first << 8 | second : second << 8 | first;
}

bool spu_elf_is_spu(const guint8 *bytes, gsize size)
{
    return spu_elf_has_magic(bytes, size) && spu_elf_machine(bytes, size) == EM_SPU && bytes[EI_CLASS] == ELFCLASS32 &&
           bytes[EI_DATA] == ELFDATA2MSB;
}

static void agree_on_version(void)
{
    static gsize agreed;
    if (g_once_init_enter(&agreed)) {
        elf_version(EV_CURRENT);
        g_once_init_leave(&agreed, 1);
    }
}

Elf *spu_elf_borrow(const guint8 *bytes, gsize size)
{
    agree_on_version();
    return elf_memory((char *)bytes, size);
}

/* Puts one header into the host's byte order. libelf hides a table that is cut off, which we must report. */
static bool translate(const guint8 *bytes, gsize size, guint64 offset, Elf_Type type, void *out, gsize out_size)
{
    if (offset + out_size > size)
        return false;
    memcpy(out, bytes + offset, out_size);
    Elf_Data data = {.d_buf = out, .d_type = type, .d_version = EV_CURRENT, .d_size = out_size};
    return elf32_xlatetom(&data, &data, ELFDATA2MSB) != NULL;
}

/* RPCS3 writes an empty section header after it has worked out where its segments go, so that the first of them claims
 * to start on that header. Returns by how much each offset falls short. */
static guint32 segment_shortfall(const guint8 *bytes, gsize size)
{
    Elf32_Ehdr header;
    Elf32_Phdr first;
    bool is_short = translate(bytes, size, 0, ELF_T_EHDR, &header, sizeof header) && header.e_phnum &&
                    header.e_shnum == 1 && translate(bytes, size, header.e_phoff, ELF_T_PHDR, &first, sizeof first) &&
                    first.p_offset == header.e_shoff;
    return is_short ? sizeof(Elf32_Shdr) : 0;
}

/* Where the last table, segment or section ends. Stops at the first that passes @size. */
static guint64 declared_size(const guint8 *bytes, gsize size)
{
    Elf32_Ehdr header;
    agree_on_version();
    if (!translate(bytes, size, 0, ELF_T_EHDR, &header, sizeof header))
        return sizeof header;
    guint64 end = sizeof header, shortfall = segment_shortfall(bytes, size);
    for (guint64 i = 0; i < header.e_phnum && end <= size; i++) {
        Elf32_Phdr segment;
        guint64 offset = header.e_phoff + i * sizeof segment;
        end = MAX(end, offset + sizeof segment);
        if (translate(bytes, size, offset, ELF_T_PHDR, &segment, sizeof segment) && segment.p_filesz)
            end = MAX(end, shortfall + segment.p_offset + segment.p_filesz);
    }
    for (guint64 i = 0; i < header.e_shnum && end <= size; i++) {
        Elf32_Shdr section;
        guint64 offset = header.e_shoff + i * sizeof section;
        end = MAX(end, offset + sizeof section);
        if (translate(bytes, size, offset, ELF_T_SHDR, &section, sizeof section) && section.sh_size &&
            section.sh_type != SHT_NOBITS && section.sh_type != SHT_NULL)
            end = MAX(end, (guint64)section.sh_offset + section.sh_size);
    }
    return end;
}

gsize spu_elf_extent(const guint8 *bytes, gsize size)
{
    guint64 declared = declared_size(bytes, size);
    return MIN(declared, size);
}

bool spu_elf_file_damaged(const SpuElfFile *self)
{
    return spu_error(self->messages, "bad-binary", &self->position,
                     N_("this ELF file is damaged: its tables contradict each other; get another copy of it"));
}

static bool lies_in_file(const SpuElfFile *self, guint64 offset, guint64 size)
{
    return size == 0 || offset + size <= self->size;
}

static bool read_section_headers(SpuElfFile *self, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        GElf_Shdr section;
        if (!gelf_getshdr(elf_getscn(self->elf, i), &section))
            return false;
        if (section.sh_type != SHT_NOBITS && section.sh_type != SHT_NULL &&
            !lies_in_file(self, section.sh_offset, section.sh_size))
            return false;
        g_array_append_val(self->sections, section);
    }
    return true;
}

static bool read_program_headers(SpuElfFile *self, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(self->elf, (int)i, &segment))
            return false;
        if (segment.p_type != PT_LOAD || (segment.p_memsz == 0 && segment.p_filesz == 0))
            continue;
        segment.p_offset += segment_shortfall(self->bytes, self->size);
        if (!lies_in_file(self, segment.p_offset, segment.p_filesz) || segment.p_filesz > segment.p_memsz)
            return false;
        g_array_append_val(self->segments, segment);
    }
    return true;
}

static void find_overlays(SpuElfFile *self)
{
    const GElf_Phdr *segments = (const GElf_Phdr *)self->segments->data;
    for (guint i = 0; i < self->segments->len; i++) {
        bool is_overlay = segments[i].p_flags & OVERLAY_FLAG;
        for (guint j = 0; j < self->segments->len && !is_overlay; j++)
            is_overlay = i != j && segments[i].p_vaddr < segments[j].p_vaddr + segments[j].p_memsz &&
                         segments[j].p_vaddr < segments[i].p_vaddr + segments[i].p_memsz;
        if (is_overlay)
            g_array_append_val(self->overlays, i);
    }
}

static bool read_headers(SpuElfFile *self)
{
    gsize n_sections, n_segments;
    if (!gelf_getehdr(self->elf, &self->header) || elf_getshdrnum(self->elf, &n_sections) != 0 ||
        elf_getphdrnum(self->elf, &n_segments) != 0)
        return spu_elf_file_damaged(self);
    if (MAX(n_sections, n_segments) > SPU_MAX_BINARY_SECTIONS)
        return spu_error(self->messages, "limit", &self->position,
                         N_("this file is over the limit of %u sections; open a part of it"), SPU_MAX_BINARY_SECTIONS);
    if (!read_section_headers(self, n_sections) || !read_program_headers(self, n_segments))
        return spu_elf_file_damaged(self);
    find_overlays(self);
    return true;
}

SpuElfFile *spu_elf_file_open(const guint8 *bytes, gsize size, const char *path, SpuMessages *messages)
{
    const SpuPosition position = {.file = path};
    guint64 declared = declared_size(bytes, size);
    if (declared > size) {
        spu_error(messages, "cut-off", &position,
                  N_("this file is cut off: it has %zu bytes and needs at least %llu; get a whole copy of it"), size,
                  (unsigned long long)declared);
        return NULL;
    }
    g_autoptr(SpuElfFile) self = g_new(SpuElfFile, 1);
    *self = (SpuElfFile){
        .bytes = g_memdup2(bytes, size),
        .size = size,
        .sections = g_array_new(FALSE, FALSE, sizeof(GElf_Shdr)),
        .segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr)),
        .overlays = g_array_new(FALSE, FALSE, sizeof(guint)),
        .position = position,
        .messages = messages,
    };
    self->elf = spu_elf_borrow(self->bytes, size);
    return read_headers(self) ? g_steal_pointer(&self) : NULL;
}

void spu_elf_file_free(SpuElfFile *self)
{
    if (!self)
        return;
    elf_end(self->elf);
    g_free(self->bytes);
    g_array_unref(self->sections);
    g_array_unref(self->segments);
    g_array_unref(self->overlays);
    g_free(self);
}

const char *spu_elf_file_section_name(const SpuElfFile *self, guint index)
{
    gsize names;
    if (elf_getshdrstrndx(self->elf, &names) != 0)
        return "";
    const char *name = elf_strptr(self->elf, names, spu_elf_file_section(self, index)->sh_name);
    return name ? name : "";
}

char *spu_elf_file_program_name(const SpuElfFile *self)
{
    for (guint i = 0; i < self->sections->len; i++) {
        if (!g_str_equal(spu_elf_file_section_name(self, i), ".note.spu_name"))
            continue;
        GElf_Nhdr note;
        gsize owner, text;
        Elf_Data *data = elf_getdata(elf_getscn(self->elf, i), NULL);
        if (data && data->d_buf && gelf_getnote(data, 0, &note, &owner, &text) > 0)
            return g_strndup((const char *)data->d_buf + text, MIN(note.n_descsz, LONGEST_PROGRAM_NAME));
    }
    return NULL;
}

gint32 spu_elf_file_overlay_of(const SpuElfFile *self, guint section)
{
    const GElf_Shdr *header = spu_elf_file_section(self, section);
    for (guint i = 0; i < self->overlays->len; i++) {
        const GElf_Phdr *segment = spu_elf_file_overlay(self, i);
        guint64 inside = header->sh_addr - segment->p_vaddr;
        bool has_its_bytes = header->sh_type == SHT_NOBITS ? header->sh_offset - segment->p_offset <= segment->p_memsz
                                                           : header->sh_offset == segment->p_offset + inside;
        if (header->sh_flags & SHF_ALLOC && inside < segment->p_memsz && has_its_bytes)
            return (gint32)i;
    }
    return SPU_NONE;
}

Elf_Data *spu_elf_file_table(const SpuElfFile *self, guint section, Elf_Type type, int *count)
{
    Elf_Data *data = elf_getdata(elf_getscn(self->elf, section), NULL);
    if (!data || data->d_type != type)
        return NULL;
    *count = (int)(data->d_size / gelf_fsize(self->elf, type, 1, EV_CURRENT));
    return data;
}
