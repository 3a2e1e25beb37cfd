#include "sim/debug/places.h"

#include "program/compiled.h"
#include "program/spelling.h"

#define NAMING_REACH 2048 /* instructions to either side */

static bool names_file(const char *typed, const char *path)
{
    g_autofree char *whole_typed = g_canonicalize_filename(typed, NULL);
    g_autofree char *whole = g_canonicalize_filename(path, NULL), *tail = g_strconcat(G_DIR_SEPARATOR_S, typed, NULL);
    return strcmp(whole, whole_typed) == 0 || g_str_has_suffix(whole, tail);
}

/* Remembers its last answer, since neighbours come from one file. */
typedef struct {
    const char *typed, *path;
    bool matches;
} FileMatcher;

static bool matches(FileMatcher *self, const char *path)
{
    if (path != self->path)
        self->matches = path && names_file(self->typed, path);
    self->path = path;
    return self->matches;
}

typedef struct {
    guint wanted, found; /* lines */
    GArray *addresses;
    guint first; /* of those that are this search's */
} LineSearch;

static void offer(LineSearch *self, guint line, guint32 address)
{
    if (line < self->wanted || (self->found && line > self->found))
        return;
    if (line != self->found)
        g_array_set_size(self->addresses, self->first);
    self->found = line;
    g_array_append_val(self->addresses, address);
}

static bool starts_block(const SpuProgram *program, const guint8 *targets, guint32 address)
{
    return !address || targets[address / 4] || spu_program_insn(program, address - 4)->flags & SPU_IS_BRANCH;
}

static void search_compiled_lines(const SpuProgram *program, const char *file, LineSearch *search)
{
    g_autofree guint8 *targets = g_malloc0(program->n_words + 1);
    g_autoptr(GHashTable) in_block = g_hash_table_new(NULL, NULL);
    FileMatcher matcher = {.typed = file};
    for (guint32 at = 0; at < 4 * program->n_words; at += 4)
        if (spu_program_insn(program, at)->flags & SPU_IS_BRANCH)
            targets[MIN(spu_program_target(program, at) / 4, program->n_words)] = true;
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuCompiledLine *line = spu_program_compiled_line(program, at);
        bool follows_call = at && spu_program_insn(program, at - 4)->flags & SPU_IS_CALL;
        if (starts_block(program, targets, at) && !follows_call)
            g_hash_table_remove_all(in_block);
        if (line && matches(&matcher, line->file) && !spu_insn_is_nop(spu_program_insn(program, at)) &&
            g_hash_table_add(in_block, GUINT_TO_POINTER(line->line)))
            offer(search, line->line, at);
    }
}

/* A line of a macro or a repeat stands wherever that was expanded, and the call's line before the first of it all. */
static void search_statements(const SpuProgram *program, const char *file, LineSearch *search)
{
    FileMatcher matcher = {.typed = file};
    const SpuStatement *previous = NULL;
    for (guint i = 0; i < program->n_statements; i++) {
        const SpuStatement *statement = &program->statements[i];
        bool is_code = statement->kind == SPU_STATEMENT_INSTRUCTION || statement->kind == SPU_STATEMENT_CALL;
        if (!is_code || !statement->size || !spu_program_is_code(program, statement->offset))
            continue;
        bool shares_line = previous && previous->line == statement->line && previous->file == statement->file &&
                           previous->parent == statement->parent && previous->begin < statement->begin;
        if (!shares_line && matches(&matcher, program->files->pdata[statement->file]))
            offer(search, statement->line, statement->offset);
        previous = statement;
    }
}

guint spu_places_of_line(const SpuProgram *program, const char *file, guint line, GArray *addresses)
{
    LineSearch search = {line, 0, addresses, addresses->len};
    bool is_assembly = !g_str_has_suffix(file, ".c") && !g_str_has_suffix(file, ".h");
    if (is_assembly)
        search_statements(program, file, &search);
    if (!search.found)
        search_compiled_lines(program, file, &search);
    if (!search.found && !is_assembly)
        search_statements(program, file, &search);
    return search.found;
}

guint spu_places_of_own_line(const SpuProgram *program, guint line, bool is_of_c, GArray *addresses)
{
    LineSearch search = {line, 0, addresses, addresses->len};
    (is_of_c ? search_compiled_lines : search_statements)(program, program->files->pdata[0], &search);
    return search.found;
}

guint spu_places_own_line(const SpuProgram *program, guint32 address)
{
    SpuPosition position = spu_program_position(program, address);
    return g_strcmp0(position.file, program->files->pdata[0]) == 0 ? position.line : 0;
}

static void take_names(const SpuProgram *program, guint32 address, char *names[SPU_N_REGISTERS], bool *is_seen)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    const guint8 used[] = {insn->write, insn->reads[0], insn->reads[1], insn->reads[2]};
    for (gsize i = 0; spu_program_is_code(program, address) && i < G_N_ELEMENTS(used); i++) {
        if (used[i] == SPU_NO_REGISTER || is_seen[used[i]])
            continue;
        g_autofree char *name = spu_spell_register(program, address, used[i]);
        is_seen[used[i]] = true;
        if (!g_ascii_isdigit(name[*name == '$']))
            names[used[i]] = g_steal_pointer(&name);
    }
}

void spu_places_name_registers(const SpuProgram *program, guint32 address, char *names[SPU_N_REGISTERS])
{
    bool is_seen[SPU_N_REGISTERS] = {false};
    memset(names, 0, SPU_N_REGISTERS * sizeof *names);
    for (guint32 distance = 0; distance < 4 * NAMING_REACH; distance += 4) {
        take_names(program, address + distance, names, is_seen);
        if (distance < address)
            take_names(program, address - distance - 4, names, is_seen);
    }
}

char *spu_places_name_address(const SpuProgram *program, guint32 address)
{
    const SpuSection *section = spu_program_section_at(program, address);
    const SpuSymbol *best = NULL;
    for (guint i = 0; section && i < program->n_symbols; i++) {
        const SpuSymbol *symbol = &program->symbols[i];
        bool is_named = !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && symbol->name && *symbol->name &&
                        !g_ascii_isdigit(*symbol->name) && !g_str_has_prefix(symbol->name, ".L");
        if (is_named && symbol->section >= 0 && symbol->value >= section->address && symbol->value <= address &&
            (!best || symbol->value > best->value))
            best = symbol;
    }
    if (!best)
        return NULL;
    return best->value == address ? g_strdup(best->name) : g_strdup_printf("%s+%u", best->name, address - best->value);
}

char *spu_places_name_instruction(const SpuProgram *program, guint32 address)
{
    SpuPosition position = spu_program_written_position(program, address);
    if (!position.line || !position.file)
        return g_strdup_printf("0x%x", address);
    g_autofree char *name = g_filename_display_basename(position.file);
    return g_strdup_printf("%s:%u", name, position.line);
}

static bool read_register(const SpuValueReader *reader, const char *text, guint32 address, guint8 *reg)
{
    const char *bare = text + (*text == '$');
    guint64 number = SPU_NO_REGISTER;
    char *names[SPU_N_REGISTERS];
    g_ascii_string_to_unsigned(bare, 10, 0, SPU_N_REGISTERS - 1, &number, NULL);
    spu_places_name_registers(reader->program, address, names);
    for (guint i = 0; i < SPU_N_REGISTERS; i++) {
        if (names[i] && strcmp(names[i] + (*names[i] == '$'), bare) == 0)
            number = i;
        g_free(names[i]);
    }
    *reg = (guint8)number;
    return number != SPU_NO_REGISTER ||
           spu_values_refuse(reader, spu_phrase_new(N_("'%s' is no register; give its number, as in $3"), text));
}

bool spu_places_read_condition(const SpuValueReader *reader, const char *text, guint32 address,
                               SpuBreakCondition *condition)
{
    static const char *const signs[SPU_N_BREAK_TESTS] = {"", "==", "!=", "<=", ">=", "<", ">"};
    const char *sign = text + strcspn(text, "=!<>");
    SpuBreakTest test = SPU_IF_EQUAL;
    while (test < SPU_N_BREAK_TESTS && !g_str_has_prefix(sign, signs[test]))
        test++;
    if (test == SPU_N_BREAK_TESTS)
        return spu_values_refuse(reader, spu_phrase_new(N_("write a condition like %s"), "$3==16"));
    g_autofree char *name = g_strstrip(g_strndup(text, sign - text));
    g_autofree char *value = g_strstrip(g_strdup(sign + strlen(signs[test])));
    *condition = (SpuBreakCondition){.test = test, .is_float = g_str_has_prefix(value, "f32:")};
    g_autoptr(GBytes) bytes =
        read_register(reader, name, address, &condition->reg) ? spu_values_read(reader, value) : NULL;
    if (!bytes)
        return false;
    if (g_bytes_get_size(bytes) != sizeof condition->value)
        return spu_values_refuse(reader,
                                 spu_phrase_new(N_("compare the register with one word, such as 16 or f32:0.5")));
    condition->value = spu_read_word(g_bytes_get_data(bytes, NULL));
    return true;
}

bool spu_places_read_place(const SpuValueReader *reader, const char *text, GArray *addresses)
{
    const char *colon = strrchr(text, ':');
    guint64 number = 0;
    if (colon && g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT, &number, NULL)) {
        g_autofree char *file = g_strndup(text, colon - text);
        return spu_places_of_line(reader->program, file, (guint)number, addresses) ||
               spu_values_fail(reader, "unknown-line",
                               spu_phrase_new(N_("the program has no instruction from %s at line %u or after it"), file,
                                              (guint)number));
    }
    if (!spu_values_read_integer(reader, text, 32, &number))
        return false;
    guint32 address = (guint32)number;
    g_array_append_val(addresses, address);
    return address == (address & SPU_ADDRESS_MASK) ||
           spu_values_refuse(reader, spu_phrase_new(N_("no instruction starts at 0x%x"), address));
}

bool spu_places_read_breakpoint(const SpuValueReader *reader, GArray *breakpoints)
{
    g_auto(GStrv) parts = g_strsplit(reader->text, ",", 3);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint32));
    SpuBreakpoint breakpoint = {0};
    if (!spu_places_read_place(reader, *parts ? g_strstrip(*parts) : "", addresses))
        return false;
    for (char **part = parts + 1; *part; part++) {
        bool is_condition = strpbrk(g_strstrip(*part), "=!<>");
        if (is_condition
                ? breakpoint.condition.test != SPU_IF_ANYTHING
                : breakpoint.count || !g_ascii_string_to_unsigned(*part, 10, 1, G_MAXUINT64, &breakpoint.count, NULL))
            return spu_values_refuse(reader, spu_phrase_new(N_("write it like %s"), "loop,10"));
        if (is_condition &&
            !spu_places_read_condition(reader, *part, g_array_index(addresses, guint32, 0), &breakpoint.condition))
            return false;
    }
    for (guint i = 0; i < addresses->len; i++) {
        breakpoint.address = g_array_index(addresses, guint32, i);
        g_array_append_val(breakpoints, breakpoint);
    }
    return true;
}

bool spu_places_read_watchpoint(const SpuValueReader *reader, bool in_main_memory, SpuWatchpoint *watchpoint)
{
    g_auto(GStrv) parts = g_strsplit(reader->text, ":", 2);
    guint64 address = 0, length = 0, last = in_main_memory ? G_MAXUINT64 : SPU_LOCAL_STORE_SIZE - 1;
    if (g_strv_length(parts) != 2)
        return spu_values_refuse(reader, spu_phrase_new(N_("write it like %s"), "buffer:16"));
    if (!spu_values_read_integer(reader, g_strstrip(parts[0]), in_main_memory ? 64 : 32, &address) ||
        !spu_values_read_integer(reader, g_strstrip(parts[1]), 32, &length))
        return false;
    *watchpoint = (SpuWatchpoint){address, (guint32)length, in_main_memory, false};
    return (length && address <= last && length - 1 <= last - address) ||
           spu_values_refuse(
               reader, spu_phrase_new(N_("give at least one byte, and none past 0x%llx"), (unsigned long long)last));
}
