#include "program/compiled.h"
#include "program/layout-private.h"
#include "program/program-private.h"

/* Where one object's things are in the Program's arrays. */
typedef struct {
    gint32 *sections; /* the Program's index for each of its sections, or SPU_NONE */
    guint first_symbol, first_statement, first_file;
} Part;

typedef struct {
    SpuProgram *program;
    Part *parts;
    GHashTable *globals; /* name to SpuSymbol */
    SpuMessages *messages;
    bool failed;
} Linker;

static SpuProgram *program_new(SpuObject *const *objects, guint n_objects, Part *parts)
{
    SpuProgram *self = g_atomic_rc_box_new0(SpuProgram);
    guint n_relocations = 0, n_compiled_lines = 0;
    self->image = g_malloc0(SPU_LOCAL_STORE_SIZE);
    self->files = g_ptr_array_new();
    self->objects = g_ptr_array_new_with_free_func((GDestroyNotify)spu_object_unref);
    self->entry = SPU_NO_ADDRESS;
    for (guint i = 0; i < n_objects; i++) {
        SpuObject *object = objects[i];
        parts[i] = (Part){g_new(gint32, object->sections->len), self->n_symbols, self->n_statements, self->files->len};
        for (guint section = 0; section < object->sections->len; section++)
            parts[i].sections[section] = SPU_NONE;
        g_ptr_array_add(self->objects, spu_object_ref(object));
        g_ptr_array_extend(self->files, object->files, NULL, NULL);
        self->n_symbols += object->symbols->len;
        self->n_statements += object->n_statements;
        n_relocations += object->relocations->len;
        n_compiled_lines += object->compiled_lines->len;
        self->fixed_addresses |= object->fixed_addresses;
        if (self->entry == SPU_NO_ADDRESS)
            self->entry = object->entry;
    }
    self->symbols = g_new0(SpuSymbol, self->n_symbols + 1);
    self->borrows_statements = n_objects == 1;
    self->statements = self->borrows_statements ? objects[0]->statements : g_new(SpuStatement, self->n_statements + 1);
    self->relocations = g_new(SpuRelocation, n_relocations);
    self->compiled_lines = g_new(SpuCompiledLine, n_compiled_lines);
    return self;
}

static void copy_sections(Linker *linker, const GArray *placements)
{
    SpuProgram *program = linker->program;
    program->n_sections = placements->len;
    program->sections = g_new(SpuSection, placements->len);
    for (guint i = 0; i < placements->len; i++) {
        const SpuPlacement *placement = &g_array_index(placements, SpuPlacement, i);
        SpuSection *section = &program->sections[i];
        *section = placement->section;
        if (section->size && !(section->flags & SPU_SECTION_ZEROS))
            memcpy(program->image + section->address, section->bytes->data, section->size);
        section->bytes = NULL;
        if (section->size)
            program->end = MAX(program->end, section->address + section->size);
        if (!placement->is_common)
            linker->parts[placement->object].sections[placement->index] = (gint32)i;
    }
}

/* Turns an object's section and offset into the Program's section and address. False if it is not loaded. */
static bool place(const Linker *linker, const Part *part, gint32 *section, guint32 *offset)
{
    *section = *section < 0 ? SPU_NONE : part->sections[*section];
    *offset = *section == SPU_NONE ? SPU_NO_ADDRESS : *offset + linker->program->sections[*section].address;
    return *section != SPU_NONE;
}

static gint32 rebase(gint32 index, guint first)
{
    return index == SPU_NONE ? SPU_NONE : index + (gint32)first;
}

/* They are the largest thing in an Object, so those of a lone one are copied only if placing it changes one. */
static void copy_statements(Linker *linker, const SpuObject *object, const Part *part)
{
    SpuProgram *program = linker->program;
    for (guint i = 0; i < object->n_statements; i++) {
        const SpuStatement *original = &object->statements[i];
        SpuStatement statement = *original;
        statement.file += part->first_file;
        statement.parent = rebase(statement.parent, part->first_statement);
        place(linker, part, &statement.section, &statement.offset);
        if (program->borrows_statements) {
            if (statement.section == original->section && statement.offset == original->offset)
                continue;
            program->statements = g_memdup2(program->statements, program->n_statements * sizeof statement);
            program->borrows_statements = false;
        }
        program->statements[part->first_statement + i] = statement;
    }
}

static void copy_object(Linker *linker, const SpuObject *object, const Part *part)
{
    SpuProgram *program = linker->program;
    copy_statements(linker, object, part);
    for (guint i = 0; i < object->symbols->len; i++) {
        SpuSymbol *symbol = &program->symbols[part->first_symbol + i];
        *symbol = g_array_index(object->symbols, SpuSymbol, i);
        symbol->statement = rebase(symbol->statement, part->first_statement);
        if (symbol->section >= 0 && part->sections[symbol->section] == SPU_NONE)
            symbol->section = SPU_SYMBOL_ABSOLUTE;
        else if (symbol->section >= 0)
            place(linker, part, &symbol->section, &symbol->value);
    }
    for (guint i = 0; i < object->relocations->len; i++) {
        SpuRelocation relocation = g_array_index(object->relocations, SpuRelocation, i);
        relocation.symbol = rebase(relocation.symbol, part->first_symbol);
        relocation.statement = rebase(relocation.statement, part->first_statement);
        if (place(linker, part, &relocation.section, &relocation.offset))
            program->relocations[program->n_relocations++] = relocation;
    }
    for (guint i = 0; i < object->compiled_lines->len; i++) {
        SpuCompiledLine line = g_array_index(object->compiled_lines, SpuCompiledLine, i);
        if (place(linker, part, &line.section, &line.offset))
            program->compiled_lines[program->n_compiled_lines++] = line;
    }
}

/* The lines are not yet sorted for spu_program_compiled_line(). */
static SpuPosition position_in_c(const SpuProgram *program, const SpuStatement *statement, const char *file)
{
    SpuPosition position = {.file = file};
    for (guint i = 0; i < program->n_compiled_lines; i++) {
        const SpuCompiledLine *line = &program->compiled_lines[i];
        if (line->section == statement->section && line->offset <= statement->offset && line->line && line->file)
            position = (SpuPosition){.file = line->file, .line = line->line};
    }
    return position;
}

static SpuPosition position_of(const SpuProgram *program, gint32 index)
{
    if (index == SPU_NONE)
        return (SpuPosition){.file = program->files->pdata[0]};
    const SpuStatement *statement = &program->statements[index];
    const SpuStatement *outermost = spu_program_outermost(program, statement);
    if (spu_path_is_c(program->files->pdata[outermost->file]))
        return position_in_c(program, statement, program->files->pdata[outermost->file]);
    return (SpuPosition){program->files->pdata[outermost->file], outermost->line, 1, statement->text,
                         strlen(statement->text)};
}

static void define_globals(Linker *linker)
{
    SpuProgram *program = linker->program;
    for (guint i = 0; i < program->n_symbols; i++) {
        SpuSymbol *symbol = &program->symbols[i];
        if (!(symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK)) || symbol->section == SPU_SYMBOL_UNDEFINED ||
            symbol->section == SPU_SYMBOL_COMMON)
            continue;
        const SpuSymbol *earlier = g_hash_table_lookup(linker->globals, symbol->name);
        bool is_strong = !(symbol->flags & SPU_SYMBOL_WEAK);
        if (!earlier || (is_strong && earlier->flags & SPU_SYMBOL_WEAK)) {
            g_hash_table_insert(linker->globals, (gpointer)symbol->name, symbol);
        } else if (is_strong) {
            SpuPosition here = position_of(program, symbol->statement);
            SpuPosition there = position_of(program, earlier->statement);
            if (there.line && !spu_path_is_c(here.file))
                spu_error(linker->messages, "duplicate-symbol", &here,
                          N_("%s is also defined in %s on line %u; rename one, or leave it out of .global"),
                          symbol->name, there.file, there.line);
            else
                spu_error(linker->messages, "duplicate-symbol", &here, N_("%s is also defined in %s; rename one"),
                          symbol->name, there.file);
            linker->failed = true;
        }
    }
}

/* A common symbol gives way to any real definition. */
static void define_commons(Linker *linker, const GArray *placements)
{
    for (guint i = 0; i < placements->len; i++) {
        const SpuPlacement *placement = &g_array_index(placements, SpuPlacement, i);
        if (!placement->is_common)
            continue;
        SpuSymbol *symbol = &linker->program->symbols[linker->parts[placement->object].first_symbol + placement->index];
        if (g_hash_table_contains(linker->globals, symbol->name))
            continue;
        symbol->section = (gint32)i;
        symbol->value = placement->section.address;
        symbol->size = placement->section.size;
        symbol->flags |= SPU_SYMBOL_GLOBAL;
        g_hash_table_insert(linker->globals, (gpointer)symbol->name, symbol);
    }
}

static SpuSymbol *resolve(const Linker *linker, SpuSymbol *symbol, SpuLinkMode mode)
{
    bool may_be_elsewhere = symbol->section == SPU_SYMBOL_UNDEFINED || symbol->section == SPU_SYMBOL_COMMON ||
                            symbol->flags & SPU_SYMBOL_WEAK;
    SpuSymbol *global = may_be_elsewhere ? g_hash_table_lookup(linker->globals, symbol->name) : NULL;
    /* In a fragment, a name as plain as "end" is likelier to be another file's label. */
    if (!global && symbol->section == SPU_SYMBOL_UNDEFINED && (mode == SPU_LINK_WHOLE || symbol->name[0] == '_'))
        spu_provide_symbol(linker->program, symbol);
    return global ? global : symbol;
}

static void report_misfit(Linker *linker, const SpuRelocation *relocation, guint32 target)
{
    SpuPosition position = position_of(linker->program, relocation->statement);
    if (spu_relocation_names_hinted_branch(relocation->type))
        spu_error(linker->messages, "hint-reach", &position,
                  N_("the branch is %d instructions from its hint, which reaches from -256 to 255; move the hint "
                     "nearer"),
                  (gint32)(target - relocation->offset) / 4);
    else
        spu_error(linker->messages, "range", &position,
                  N_("the address 0x%x of %s does not fit this operand; load it with ila"), target,
                  linker->program->symbols[relocation->symbol].name);
    linker->failed = true;
}

static void relocate(Linker *linker, SpuLinkMode mode)
{
    SpuProgram *program = linker->program;
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < program->n_relocations; i++) {
        SpuRelocation *relocation = &program->relocations[i];
        SpuSymbol *symbol = resolve(linker, &program->symbols[relocation->symbol], mode);
        relocation->symbol = (gint32)(symbol - program->symbols);
        if (symbol->section == SPU_SYMBOL_UNDEFINED && mode == SPU_LINK_FRAGMENT)
            continue;
        if (symbol->section == SPU_SYMBOL_UNDEFINED && !(symbol->flags & SPU_SYMBOL_WEAK)) {
            SpuPosition position = position_of(program, relocation->statement);
            if (g_hash_table_add(reported, symbol))
                spu_error(linker->messages, "undefined-symbol", &position,
                          N_("no file defines %s; add the file that does, and mark it .global there"), symbol->name);
            linker->failed = true;
            continue;
        }
        guint32 target = (symbol->section == SPU_SYMBOL_UNDEFINED ? 0 : symbol->value) + (guint32)relocation->addend;
        if (relocation->offset > SPU_ADDRESS_MASK ||
            !spu_relocation_apply(relocation->type, program->image + relocation->offset, relocation->offset, target))
            report_misfit(linker, relocation, target);
    }
}

SpuProgram *spu_link(SpuObject *const *objects, guint n_objects, SpuLinkMode mode, SpuMessages *messages)
{
    g_return_val_if_fail(n_objects > 0, NULL);
    g_autoptr(GArray) placements = spu_lay_out(objects, n_objects, messages);
    if (!placements)
        return NULL;

    g_autofree Part *parts = g_new(Part, n_objects);
    g_autoptr(SpuProgram) program = program_new(objects, n_objects, parts);
    g_autoptr(GHashTable) globals = g_hash_table_new(g_str_hash, g_str_equal);
    Linker linker = {program, parts, globals, messages, false};
    copy_sections(&linker, placements);
    for (guint i = 0; i < n_objects; i++) {
        copy_object(&linker, objects[i], &parts[i]);
        g_free(parts[i].sections);
    }
    define_globals(&linker);
    define_commons(&linker, placements);
    relocate(&linker, mode);
    if (linker.failed)
        return NULL;
    spu_program_index(program);
    return g_steal_pointer(&program);
}
