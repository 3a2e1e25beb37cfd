#include "builder.h"

#include "asm/assemble.h"

#include <elf.h>

#define HEADER_SIZE 52
#define SEGMENT_HEADER_SIZE 32

static void put(GByteArray *out, guint32 value, guint size)
{
    while (size-- > 0)
        g_byte_array_append(out, &(guint8){(guint8)(value >> 8 * size)}, 1);
}

static void put_words(GByteArray *out, const guint32 *words, guint count)
{
    for (guint i = 0; i < count; i++)
        put(out, words[i], 4);
}

#define PUT_WORDS(out, ...) put_words(out, (guint32[]){__VA_ARGS__}, sizeof(guint32[]){__VA_ARGS__} / 4)

static void put_bytes(GByteArray *out, GBytes *bytes)
{
    g_byte_array_append(out, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static guint32 put_name(GByteArray *table, const char *name)
{
    g_byte_array_append(table, (const guint8 *)name, strlen(name) + 1);
    return table->len - strlen(name) - 1;
}

static void put_header(GByteArray *out, guint type, guint32 entry, guint n_segments, guint n_sections)
{
    PUT_WORDS(out, 0x7f454c46, 0x01020100, 0, 0, type << 16 | EM_SPU, EV_CURRENT, entry, n_segments ? HEADER_SIZE : 0,
              n_sections ? HEADER_SIZE : 0, 0, HEADER_SIZE << 16 | SEGMENT_HEADER_SIZE, n_segments << 16 | 40,
              n_sections << 16 | (n_sections ? n_sections - 1 : 0));
}

typedef struct {
    const char *name;
    guint32 type, flags, address, size, link, info, alignment, entry_size;
    GByteArray *bytes; /* owned; NULL for NOBITS */
} Section;

static GByteArray *copy_of(const guint8 *bytes, guint size)
{
    return g_byte_array_append(g_byte_array_new(), bytes, size);
}

static void add_section(GArray *sections, const SpuSection *section, const guint8 *bytes)
{
    bool is_zeros = section->flags & SPU_SECTION_ZEROS;
    Section added = {
        .name = section->name,
        .type = is_zeros ? SHT_NOBITS : SHT_PROGBITS,
        .flags = (section->flags & SPU_SECTION_UNLOADED ? 0 : SHF_ALLOC) |
                 (section->flags & SPU_SECTION_CODE ? SHF_EXECINSTR : 0) |
                 (section->flags & SPU_SECTION_WRITABLE ? SHF_WRITE : 0),
        .address = section->address,
        .size = spu_section_size(section),
        .alignment = section->alignment,
        .bytes = is_zeros ? NULL : copy_of(bytes, spu_section_size(section)),
    };
    g_array_append_val(sections, added);
}

/* A private label becomes a nameless symbol. */
static void add_symbols(GArray *sections, const SpuSymbol *symbols, guint count)
{
    GByteArray *table = g_byte_array_new(), *names = g_byte_array_new();
    put_name(names, "");
    PUT_WORDS(table, 0, 0, 0, 0);
    for (const SpuSymbol *symbol = symbols; symbol < symbols + count; symbol++) {
        bool is_private = symbol->flags & SPU_SYMBOL_ANONYMOUS || g_str_has_prefix(symbol->name, ".L");
        guint binding = symbol->flags & SPU_SYMBOL_WEAK ? STB_WEAK : (symbol->flags & SPU_SYMBOL_GLOBAL) != 0;
        guint type = symbol->flags & SPU_SYMBOL_FUNCTION ? STT_FUNC : (symbol->flags & SPU_SYMBOL_OBJECT) != 0;
        guint section = symbol->section == SPU_SYMBOL_ABSOLUTE ? SHN_ABS
                        : symbol->section == SPU_SYMBOL_COMMON ? SHN_COMMON
                                                               : (guint)symbol->section + 1;
        PUT_WORDS(table, is_private ? 0 : put_name(names, symbol->name), symbol->value, symbol->size,
                  ELF32_ST_INFO(binding, type) << 24 | section);
    }
    Section pair[] = {
        {".symtab", SHT_SYMTAB, .link = sections->len + 2, .alignment = 4, .entry_size = 16, .bytes = table},
        {".strtab", SHT_STRTAB, .bytes = names},
    };
    g_array_append_vals(sections, pair, 2);
}

static GBytes *write_sections(GArray *sections, guint type, guint32 entry)
{
    GByteArray *out = g_byte_array_new(), *names = g_byte_array_new();
    g_array_append_vals(sections, &(Section){".shstrtab", SHT_STRTAB, .bytes = names}, 1);
    g_array_prepend_vals(sections, &(Section){.name = ""}, 1);
    put_header(out, type, entry, 0, sections->len);
    guint32 offset = HEADER_SIZE + 40 * sections->len;
    for (guint i = 0; i < sections->len; i++) {
        const Section *section = &g_array_index(sections, Section, i);
        guint32 name = put_name(names, section->name), size = section->bytes ? section->bytes->len : section->size;
        PUT_WORDS(out, name, section->type, section->flags, section->address, i ? offset : 0, size, section->link,
                  section->info, section->alignment, section->entry_size);
        offset += section->bytes ? (size + 3) & ~3u : 0;
    }
    for (guint i = 0; i < sections->len; i++) {
        g_autoptr(GByteArray) bytes = g_array_index(sections, Section, i).bytes;
        put(out, 0, -out->len % 4);
        if (bytes)
            g_byte_array_append(out, bytes->data, bytes->len);
    }
    return g_byte_array_free_to_bytes(out);
}

static void add_relocations(GArray *sections, const SpuObject *object, gint32 section)
{
    GByteArray *table = g_byte_array_new();
    for (guint i = 0; i < object->relocations->len; i++) {
        const SpuRelocation *relocation = &g_array_index(object->relocations, SpuRelocation, i);
        const SpuSymbol *symbol = &g_array_index(object->symbols, SpuSymbol, relocation->symbol);
        bool is_relative =
            relocation->type == SPU_RELOCATION_REL16 || spu_relocation_names_hinted_branch(relocation->type);
        if (relocation->section != section)
            continue;
        if (is_relative && symbol->section == section && !(symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK)))
            spu_relocation_apply(relocation->type,
                                 g_array_index(sections, Section, section).bytes->data + relocation->offset,
                                 relocation->offset, symbol->value + relocation->addend);
        else
            PUT_WORDS(table, relocation->offset, ELF32_R_INFO(relocation->symbol + 1, relocation->type),
                      relocation->addend);
    }
    Section added = {
        ".rela",          SHT_RELA,      .link = object->sections->len + 1, .info = section + 1, .alignment = 4,
        .entry_size = 12, .bytes = table};
    g_array_append_val(sections, added);
}

GBytes *build_object(const char *source)
{
    g_autoptr(GBytes) text = g_bytes_new(source, strlen(source));
    g_autoptr(SpuObject) object = spu_assemble(text, &(SpuAsmOptions){.path = "test.s"}, NULL);
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(Section));
    g_assert_nonnull(object);
    for (gint32 i = 0; i < (gint32)object->sections->len; i++)
        add_section(sections, spu_object_section(object, i), spu_object_section(object, i)->bytes->data);
    add_symbols(sections, (const SpuSymbol *)(void *)object->symbols->data, object->symbols->len);
    for (gint32 i = 0; i < (gint32)object->sections->len; i++)
        add_relocations(sections, object, i);
    return write_sections(sections, ET_REL, 0);
}

GBytes *build_image(const char *source)
{
    g_autoptr(SpuProgram) program = test_program(source);
    return g_bytes_new(program->image + program->sections[0].address, program->end - program->sections[0].address);
}

GBytes *build_executable(const char *source, Contents contents)
{
    g_autoptr(SpuProgram) program = test_program(source);
    const SpuSymbol *start = spu_program_find_symbol(program, "_start");
    guint32 entry = start ? start->value : 0;
    if (contents == SEGMENTS_ONLY) {
        g_autoptr(GBytes) image = build_image(source);
        return build_segments(&(Segment){program->sections[0].address, PF_R | PF_W | PF_X, image}, 1, entry);
    }
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(Section));
    for (guint i = 0; i < program->n_sections; i++)
        add_section(sections, &program->sections[i], program->image + program->sections[i].address);
    if (contents == WITH_SYMBOLS)
        add_symbols(sections, program->symbols, program->n_symbols);
    return write_sections(sections, ET_EXEC, entry);
}

GBytes *build_segments(const Segment *segments, guint count, guint32 entry)
{
    GByteArray *out = g_byte_array_new();
    put_header(out, ET_EXEC, entry, count, 0);
    guint32 offset = HEADER_SIZE + SEGMENT_HEADER_SIZE * count;
    for (guint i = 0; i < count; i++) {
        guint32 size = g_bytes_get_size(segments[i].bytes);
        PUT_WORDS(out, PT_LOAD, offset, segments[i].address, segments[i].address, size, size, segments[i].flags, 4);
        offset += size;
    }
    for (guint i = 0; i < count; i++)
        put_bytes(out, segments[i].bytes);
    return g_byte_array_free_to_bytes(out);
}

GBytes *build_archive(const Member *members)
{
    GByteArray *out = copy_of((const guint8 *)"!<arch>\n", 8);
    for (; members->name; members++) {
        GBytes *member = members->bytes;
        g_autofree char *slashed = g_strconcat(members->name, "/", NULL);
        g_autofree char *header =
            g_strdup_printf("%-16s%-12d%-6d%-6d%-8d%-10zu`\n", slashed, 0, 0, 0, 644, g_bytes_get_size(member));
        g_byte_array_append(out, (const guint8 *)header, strlen(header));
        put_bytes(out, member);
        put(out, '\n', out->len % 2);
    }
    return g_byte_array_free_to_bytes(out);
}

GBytes *build_host(guint bits, GBytes *const *images)
{
    GByteArray *out = g_byte_array_new();
    PUT_WORDS(out, 0x7f454c46, (bits / 32) << 24 | 0x020100, 0, 0, ET_EXEC << 16 | (bits == 64 ? EM_PPC64 : EM_PPC),
              EV_CURRENT, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (; *images; images++) {
        put(out, 0x7f454c, 3);
        put_bytes(out, *images);
    }
    PUT_WORDS(out, 0x4e800020);
    return g_byte_array_free_to_bytes(out);
}
