#include "binary/foreign.h"

#include "binary/elf-file.h"

/* The header of Sony's signed files. A debug build's has the key below, and its contents are plain. */
#define SELF_MAGIC "SCE"
#define SELF_KEY_OFFSET 8
#define SELF_DEBUG_KEY 0x8000
#define SELF_LENGTH_OFFSET 20 /* of the low word */

bool spu_foreign_skip_wrapper(const guint8 *bytes, gsize size, gsize *start, const SpuPosition *position,
                              SpuMessages *messages)
{
    *start = 0;
    if (size < sizeof SELF_MAGIC || memcmp(bytes, SELF_MAGIC, sizeof SELF_MAGIC) != 0)
        return true;
    if (size >= SELF_LENGTH_OFFSET + 4 && spu_read_word(bytes + SELF_KEY_OFFSET) >> 16 == SELF_DEBUG_KEY) {
        *start = spu_read_word(bytes + SELF_LENGTH_OFFSET);
        if (*start < size && spu_elf_has_magic(bytes + *start, size - *start))
            return true;
    }
    return spu_error(messages, "encrypted", position,
                     N_("this is an encrypted or compressed PS3 SELF; open the plain ELF file that is inside it"));
}

static const char *machine_name(guint machine)
{
    static const struct {
        guint machine;
        const char *name;
    } names[] = {
        {EM_386, "x86"},     {EM_X86_64, "x86-64"},    {EM_ARM, "Arm"},   {EM_AARCH64, "AArch64"},
        {EM_MIPS, "MIPS"},   {EM_RISCV, "RISC-V"},     {EM_S390, "s390"}, {EM_SPARC, "SPARC"},
        {EM_PPC, "PowerPC"}, {EM_PPC64, "PowerPC 64"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].machine == machine)
            return names[i].name;
    return NULL;
}

bool spu_foreign_explain(const guint8 *bytes, gsize size, const SpuPosition *position, SpuMessages *messages)
{
    if (!spu_elf_has_magic(bytes, size))
        return spu_error(messages, "maybe-dump", position,
                         N_("this is neither text nor an ELF file; if it is a dump of local store, open it as one "
                            "(--raw)"));
    if (size < sizeof(Elf32_Ehdr))
        return spu_error(messages, "cut-off", position,
                         N_("this file is cut off: it has %zu bytes and needs at least %llu; get a whole copy of it"),
                         size, (unsigned long long)sizeof(Elf32_Ehdr));
    guint machine = spu_elf_machine(bytes, size);
    g_autofree char *number = g_strdup_printf("e_machine %u", machine);
    return spu_error(messages, "other-processor", position,
                     N_("this ELF file is for another processor (%s) and holds no SPU image; open a file that was "
                        "built for the SPU"),
                     machine_name(machine) ? machine_name(machine) : number);
}

/* Returns false if the symbol has no bytes in the file. */
static bool offset_of(Elf *elf, const GElf_Sym *symbol, guint64 *offset)
{
    GElf_Shdr section;
    if (symbol->st_shndx == SHN_UNDEF || !gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section))
        return false;
    *offset = section.sh_offset + symbol->st_value - section.sh_addr;
    return section.sh_type != SHT_NOBITS;
}

static void add_names(GHashTable *names, Elf *elf, Elf_Data *table, gsize strings, const guint8 *bytes, gsize size)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        guint64 offset;
        if (!offset_of(elf, &symbol, &offset) || offset >= size || !spu_elf_is_spu(bytes + offset, size - offset))
            continue;
        const char *name = elf_strptr(elf, strings, symbol.st_name);
        /* The end of one image may be the start of the next. */
        if (name && *name && !g_str_has_suffix(name, "_end") &&
            !g_hash_table_contains(names, GSIZE_TO_POINTER(offset)) && g_hash_table_size(names) < SPU_MAX_MEMBERS)
            g_hash_table_insert(names, GSIZE_TO_POINTER(offset), g_strdup(name));
    }
}

GHashTable *spu_foreign_symbols_by_offset(const guint8 *bytes, gsize size)
{
    GHashTable *names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(Elf) elf = spu_elf_has_magic(bytes, size) ? spu_elf_borrow(bytes, size) : NULL;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
            add_names(names, elf, elf_getdata(section, NULL), header.sh_link, bytes, size);
            break;
        }
    }
    return names;
}
