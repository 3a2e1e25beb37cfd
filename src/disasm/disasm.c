/* The text as a whole: its notes, sections and labels, around the items that the writers spell. */
#include "base/search.h"
#include "disasm/writer.h"
#include "program/names.h"

typedef struct {
    SpuWriter writer;
    const SpuDisasmLabel *label; /* the next to write */
    GHashTable *section_names;
    GHashTable *file_numbers; /* of the compiled files that have been declared */
    SpuCompiledLine line;     /* the last that was written */
} Text;

static bool is_code(const SpuWriter *self, guint32 address)
{
    const SpuSection *section = &self->program->sections[self->section];
    return address % 4 == 0 && address >= section->address &&
           (guint64)address + 4 <= section->address + section->size && section->flags & SPU_SECTION_CODE &&
           self->map[address / 4].role == SPU_ROLE_CODE;
}

/* Whether execution can run into @address from the code before it. No-ops are padding, unless something leads to one.
 */
static bool is_run_into(const SpuWriter *self, guint32 address)
{
    guint32 at = address - 4;
    for (;
         is_code(self, at) && spu_insn_is_nop(spu_program_insn(self->program, at)) && address - at < 4 * SPU_QUAD_BYTES;
         at -= 4)
        if (self->map[at / 4].is_jumped_to || self->map[at / 4].is_called || spu_program_label_at(self->program, at, 0))
            return true;
    return is_code(self, at) && !spu_ends_flow(spu_program_insn(self->program, at));
}

static bool starts_function(const SpuWriter *self, guint32 address)
{
    const SpuMappedWord *word = &self->map[address / 4];
    return is_code(self, address) && (word->is_called || (!word->is_jumped_to && !is_run_into(self, address) &&
                                                          !spu_insn_is_nop(spu_program_insn(self->program, address))));
}

/* Unless it is declared an object, data that code runs into is taken for instructions encoded by hand. */
static bool interrupts_code(const SpuWriter *self, guint32 address)
{
    const SpuSection *section = &self->program->sections[self->section];
    return is_code(self, address - 4) && !is_code(self, address) && address < section->address + section->size &&
           !spu_ends_flow(spu_program_insn(self->program, address - 4));
}

static void write_binding(GString *out, const char *name, const SpuSymbol *symbol)
{
    if (symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK))
        g_string_append_printf(out, "\t%s\t%s\n", symbol->flags & SPU_SYMBOL_WEAK ? ".weak" : ".global", name);
}

/* @address is that of the item about to be written, which the label may lie inside. */
static void write_label(SpuWriter *self, const SpuDisasmLabel *label, guint32 address)
{
    guint flags = label->symbol ? label->symbol->flags : 0;
    bool is_function = flags & SPU_SYMBOL_FUNCTION || (!label->symbol && starts_function(self, label->place.address));
    bool is_object = flags & SPU_SYMBOL_OBJECT || interrupts_code(self, label->place.address);
    if (is_function || flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_OBJECT))
        g_string_append_c(self->out, '\n');
    if (label->symbol)
        write_binding(self->out, label->name, label->symbol);
    if (is_function || is_object)
        g_string_append_printf(self->out, "\t.type\t%s,%s\n", label->name, is_object ? "@object" : "@function");
    if (flags & SPU_SYMBOL_OBJECT && label->symbol->size)
        g_string_append_printf(self->out, "\t.size\t%s,%u\n", label->name, label->symbol->size);
    if (label->place.address == address)
        g_string_append_printf(self->out, "%s:\n", label->name);
    else
        g_string_append_printf(self->out, "\t.set\t%s,.+%u\n", label->name, label->place.address - address);
}

static void write_labels(Text *self, guint32 address, guint32 size)
{
    for (; self->label && self->label->place.address < address + size;
         self->label = spu_labels_next(self->writer.labels, self->label))
        write_label(&self->writer, self->label, address);
}

static void write_compiled_line(Text *self, guint32 address)
{
    GString *out = self->writer.out;
    const SpuCompiledLine *found = spu_program_compiled_line(self->writer.program, address);
    SpuCompiledLine line = found ? *found : (SpuCompiledLine){.file = self->line.file};
    if (line.file == self->line.file && line.line == self->line.line)
        return;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->file_numbers, line.file));
    if (number == 0) {
        number = g_hash_table_size(self->file_numbers) + 1;
        g_hash_table_insert(self->file_numbers, (gpointer)line.file, GUINT_TO_POINTER(number));
        g_string_append_printf(out, "\t.file\t%u ", number);
        spu_write_string(out, line.file);
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out, "\t.loc\t%u %u\n", number, line.line);
    self->line = line;
}

static guint first_relocation_from(const SpuProgram *program, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, program->n_relocations, program->relocations[index].offset < address);
    return index;
}

/* Where the plain data at @address ends. */
static guint32 data_limit(const Text *self, guint32 address, guint32 end)
{
    const SpuWriter *writer = &self->writer;
    const SpuDisasmLabel *label = spu_labels_from(writer->labels, (SpuDisasmPlace){writer->section, address + 1});
    guint relocation = first_relocation_from(writer->program, address + 1);
    guint32 limit = label ? label->place.address : end;
    if (relocation < writer->program->n_relocations)
        limit = MIN(limit, writer->program->relocations[relocation].offset);
    guint32 at = (address & ~3u) + 4;
    while (at < limit && writer->map[at / 4].role <= SPU_ROLE_DATA)
        at += 4;
    return MIN(at, limit);
}

/* An edit may shift what follows it, and a quadword among the code must stay one. */
static void keep_alignment(const SpuWriter *self, guint32 address)
{
    if (!self->program->fixed_addresses && address % SPU_QUAD_BYTES == 0 && is_code(self, address - 4) &&
        self->program->sections[self->section].alignment >= SPU_QUAD_BYTES)
        g_string_append_printf(self->out, "\t.balign\t%u\n", SPU_QUAD_BYTES);
}

static void write_items(Text *self, const SpuSection *section)
{
    SpuWriter *writer = &self->writer;
    const SpuProgram *program = writer->program;
    GString *out = writer->out;
    g_autoptr(GString) item = g_string_new(NULL);
    guint32 end = section->address + section->size, limit = 0, size;
    self->label = spu_labels_from(writer->labels, (SpuDisasmPlace){writer->section, section->address});
    for (guint32 at = section->address; at < end; at += size) {
        if (starts_function(writer, at) || interrupts_code(writer, at))
            spu_labels_at(writer->labels, (SpuDisasmPlace){writer->section, at});
        limit = at < limit || is_code(writer, at) ? limit : data_limit(self, at, end);

        /* What lies inside an item must be written before it, so the item waits until its size is known. */
        writer->out = g_string_truncate(item, 0);
        size = 4;
        if (is_code(writer, at))
            spu_write_instruction(writer, at);
        else
            size = spu_write_data(writer, at, limit);
        writer->out = out;

        if (!is_code(writer, at))
            keep_alignment(writer, at);
        write_labels(self, at, size);
        for (guint i = first_relocation_from(program, at + 1);
             i < program->n_relocations && program->relocations[i].offset < at + size; i++)
            spu_write_relocation(writer, &program->relocations[i], at);
        if (is_code(writer, at))
            write_compiled_line(self, at);
        g_string_append(out, item->str);
    }
    write_labels(self, end, 1);
}

/* The assembler pads code to its alignment, which must not move the end of a fixed section. */
static guint32 alignment_of(const SpuSection *section)
{
    guint32 edges = section->alignment;
    if (section->flags & SPU_SECTION_FIXED)
        edges |= section->address | (section->flags & SPU_SECTION_CODE ? section->size : 0);
    return edges & -edges;
}

static void write_section(Text *self, const SpuSection *section)
{
    GString *out = self->writer.out;
    g_string_append_printf(out, "\n\t.section\t%s,\"a%s%s\",%s\n", spu_names_claim(self->section_names, section->name),
                           section->flags & SPU_SECTION_WRITABLE ? "w" : "",
                           section->flags & SPU_SECTION_CODE ? "x" : "",
                           section->flags & SPU_SECTION_ZEROS ? "@nobits" : "@progbits");
    if (section->flags & SPU_SECTION_FIXED)
        g_string_append_printf(out, "# spuvis: address 0x%x\n", section->address);
    if (alignment_of(section) > 1)
        g_string_append_printf(out, "\t.balign\t%u\n", alignment_of(section));
    self->line.line = 0;
    write_items(self, section);
}

/* Constants come last: a branch to one that is already known would take it as a distance. */
static void write_other_symbols(const SpuWriter *self)
{
    for (guint i = 0; i < self->program->n_symbols; i++) {
        const SpuSymbol *symbol = &self->program->symbols[i];
        const SpuSection *section = symbol->section >= 0 ? &self->program->sections[symbol->section] : NULL;
        const char *name = spu_labels_name_of(self->labels, i);
        if (name && section && section->flags & SPU_SECTION_COMMON)
            g_string_append_printf(self->out, "\t.comm\t%s,%u,%u\n", name, section->size, section->alignment);
        if (!name || section || symbol->flags & SPU_SYMBOL_PROVIDED)
            continue;
        write_binding(self->out, name, symbol);
        if (symbol->section == SPU_SYMBOL_ABSOLUTE)
            g_string_append_printf(self->out, "\t.set\t%s,0x%x\n", name, symbol->value);
    }
}

/* A branch that was wrongly taken for data is written as a number, and would not follow its target. */
static bool hides_a_distance(const SpuProgram *program, const SpuMappedWord *map)
{
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuWord *word = spu_program_word(program, at);
        if (word->kind == SPU_WORD_UNCLAIMED && map[at / 4].role <= SPU_ROLE_DATA &&
            spu_op_has_operand(word->insn.op, SPU_OPERAND_REL18) &&
            spu_program_section_at(program, spu_insn_target(&word->insn, at)) == spu_program_section_at(program, at))
            return true;
    }
    return false;
}

static void write_text(SpuWriter writer)
{
    const SpuProgram *program = writer.program;
    g_autoptr(GHashTable) section_names = spu_names_new();
    g_autoptr(GHashTable) file_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Text self = {.writer = writer, .section_names = section_names, .file_numbers = file_numbers};
    g_string_assign(writer.out, "# Disassembled by spuvis. Labels that begin with .L0x are named for their address.\n");
    if (program->fixed_addresses || hides_a_distance(program, writer.map))
        g_string_append(writer.out, "# An address cannot be told from a number here, so edits must not shift code.\n"
                                    "# spuvis: fixed-addresses\n");
    if (program->entry != SPU_NO_ADDRESS)
        g_string_append_printf(writer.out, "# spuvis: entry 0x%x\n", program->entry);
    for (gint32 i = 0; i < (gint32)program->n_sections; i++) {
        const SpuSection *section = &program->sections[i];
        self.writer.section = i;
        bool is_needed = section->size || spu_labels_from(writer.labels, (SpuDisasmPlace){i, 0});
        if (is_needed && !(section->flags & SPU_SECTION_COMMON))
            write_section(&self, section);
    }
    g_string_append_c(writer.out, '\n');
    write_other_symbols(&writer);
}

GBytes *spu_disassemble(const SpuProgram *program, const SpuMark *marks, guint n_marks)
{
    g_autofree SpuMappedWord *map = spu_code_map_new(program, marks, n_marks);
    g_autoptr(SpuLabels) labels = spu_labels_new(program);
    SpuWriter writer = {.program = program, .map = map, .labels = labels, .out = g_string_new(NULL)};
    /* The first time only finds out which places need a label. */
    write_text(writer);
    write_text(writer);
    return g_string_free_to_bytes(writer.out);
}
