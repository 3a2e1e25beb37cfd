#include "disasm/writer.h"

#define LINE_BYTES 16
#define SHORTEST_STRING 5
#define LONGEST_STRING 200

void spu_write_string(GString *out, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(out, "\"%s\"", escaped);
}

void spu_write_relocation(SpuWriter *self, const SpuRelocation *relocation, guint32 address)
{
    g_string_append_printf(self->out, "\t.reloc\t.+%u,%s,", relocation->offset - address,
                           spu_relocation_name(relocation->type));
    spu_labels_append_target(self->labels, relocation, self->out);
    g_string_append_c(self->out, '\n');
}

static void write_relocated_word(SpuWriter *self, guint32 address, const SpuRelocation *relocations, guint count)
{
    bool is_plain = relocations->type == SPU_RELOCATION_ADDR32 || relocations->type == SPU_RELOCATION_REL32;
    for (guint i = is_plain; i < count; i++)
        spu_write_relocation(self, &relocations[i], address);
    g_string_append(self->out, "\t.long\t");
    if (is_plain)
        spu_labels_append_target(self->labels, relocations, self->out);
    else
        g_string_append_printf(self->out, "0x%08x", spu_read_word(self->program->image + address));
    g_string_append(self->out, relocations->type == SPU_RELOCATION_REL32 ? "-.\n" : "\n");
}

static void write_table_entry(SpuWriter *self, guint32 address)
{
    const SpuMappedWord *entry = &self->map[address / 4];
    guint32 target =
        spu_read_word(self->program->image + address) + (entry->role == SPU_ROLE_OFFSET ? entry->table : 0);
    SpuDisasmPlace place = {(gint32)(spu_program_section_at(self->program, target) - self->program->sections), target};
    g_string_append_printf(self->out, "\t.long\t%s", spu_labels_at(self->labels, place));
    if (entry->role == SPU_ROLE_OFFSET)
        g_string_append_printf(self->out, "-%s",
                               spu_labels_at(self->labels, (SpuDisasmPlace){self->section, entry->table}));
    g_string_append_c(self->out, '\n');
}

/* With its NUL; 0 if these bytes are no string. */
static guint32 string_size(const guint8 *bytes, guint32 room)
{
    guint32 length = 0;
    while (length < MIN(room, LONGEST_STRING) &&
           (g_ascii_isprint(bytes[length]) || bytes[length] == '\n' || bytes[length] == '\t'))
        length++;
    return length >= SHORTEST_STRING && length < room && bytes[length] == 0 ? length + 1 : 0;
}

static guint32 write_numbers(GString *out, const guint8 *bytes, guint32 address, guint32 room)
{
    bool as_words = address % 4 == 0 && room >= 4;
    guint32 size = as_words ? MIN(room & ~3u, LINE_BYTES - address % LINE_BYTES) : MIN(room, 4 - address % 4);
    g_string_append(out, as_words ? "\t.long\t" : "\t.byte\t");
    for (guint32 i = 0; i < size; i += as_words ? 4 : 1)
        g_string_append_printf(out, "%s0x%0*x", i ? "," : "", as_words ? 8 : 2,
                               as_words ? spu_read_word(bytes + i) : bytes[i]);
    g_string_append_c(out, '\n');
    return size;
}

static bool is_table_entry(const SpuWriter *self, guint32 address)
{
    guint role = self->map[address / 4].role;
    return address % 4 == 0 && (role == SPU_ROLE_ADDRESS || role == SPU_ROLE_OFFSET);
}

guint32 spu_write_data(SpuWriter *self, guint32 address, guint32 limit)
{
    const guint8 *bytes = self->program->image + address;
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(self->program, address, &count);
    if (relocations) {
        write_relocated_word(self, address, relocations, count);
        return 4;
    }
    if (is_table_entry(self, address)) {
        write_table_entry(self, address);
        return 4;
    }

    guint32 room = limit - address, size = 0;
    while (size < room && bytes[size] == 0)
        size++;
    if (size == room || size >= LINE_BYTES) {
        size -= size < room ? (address + size) % 4 : 0;
        g_string_append_printf(self->out, "\t.space\t%u\n", size);
        return size;
    }
    size = string_size(bytes, room);
    if (size == 0)
        return write_numbers(self->out, bytes, address, room);
    g_string_append(self->out, "\t.string\t");
    spu_write_string(self->out, (const char *)bytes);
    g_string_append_c(self->out, '\n');
    return size;
}
