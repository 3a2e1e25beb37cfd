#include "sim/launch.h"

#include "base/file.h"
#include "program/compiled.h"
#include "sim/builtins.h"
#include "sim/values.h"

#define PS3_MEGAHERTZ 3192
#define LEAST_MEGAHERTZ 0.001
#define MOST_MEGAHERTZ 1e9
#define FIRST_LOADERS_REGISTER 2
#define LAST_LOADERS_REGISTER 6

typedef bool (*Reader)(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting);

static void clear_buffer(gpointer data)
{
    SpuBuffer *buffer = data;
    g_free(buffer->name);
    g_free(buffer->path);
    g_clear_pointer(&buffer->bytes, g_bytes_unref);
}

static GArray *new_buffers(void)
{
    GArray *buffers = g_array_new(FALSE, FALSE, sizeof(SpuBuffer));
    g_array_set_clear_func(buffers, clear_buffer);
    return buffers;
}

/* Splits @text at @separator, and returns what follows it or NULL. */
static char *cut(char *text, char separator)
{
    char *rest = strchr(text, separator);
    if (rest)
        *rest++ = '\0';
    g_strstrip(text);
    return rest;
}

static bool refuse_form(const SpuValueReader *reader, const char *example)
{
    return spu_values_refuse(reader, spu_phrase_new(N_("write it like %s"), example));
}

static bool read_entry(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting)
{
    guint64 address = 0;
    if (!spu_values_read_integer(reader, reader->text, 32, &address))
        return false;
    self->entry = (guint32)address;
    return address == (address & SPU_ADDRESS_MASK) ||
           spu_values_refuse(reader, spu_phrase_new(N_("no instruction starts at 0x%x"), self->entry));
}

static bool read_register(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting)
{
    g_autofree char *name = g_strdup(reader->text);
    const char *value = cut(name, '=');
    guint64 reg;
    if (!value || !*value || !g_ascii_string_to_unsigned(name + (*name == '$'), 10, 0, SPU_N_REGISTERS - 1, &reg, NULL))
        return refuse_form(reader, "3=0x1000");
    bool is_whole = g_ascii_strncasecmp(value, "0x", 2) == 0 && strspn(value + 2, "0123456789abcdefABCDEF") == 32;
    g_autofree char *typed = is_whole ? g_strconcat("hex:", value + 2, NULL) : g_strdup(value);
    g_autoptr(GBytes) bytes = spu_values_read(reader, typed);
    if (!bytes)
        return false;
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (size > SPU_QUAD_BYTES)
        return spu_values_refuse(reader, spu_phrase_new(N_("a register holds 16 bytes, and these are %zu"), size));
    for (gsize i = 0; i < SPU_QUAD_BYTES; i++)
        self->registers[reg].bytes[i] = i < size ? data[i] : 0;
    self->has_register[reg] = true;
    return true;
}

static bool read_mail(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting)
{
    g_autoptr(GBytes) bytes = spu_values_read(reader, reader->text);
    gsize size = 0;
    const guint8 *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (size % sizeof(guint32))
        return spu_values_refuse(reader, spu_phrase_new(N_("a channel carries whole words of 4 bytes")));
    for (gsize at = 0; at < size; at += sizeof(guint32)) {
        guint32 word = spu_read_word(data + at);
        g_array_append_val(self->mail[setting - SPU_SETTING_MAILBOX], word);
    }
    return bytes != NULL;
}

/* Appends a buffer at @address, which belongs to @buffers even if that is wrong. */
static SpuBuffer *add_buffer(GArray *buffers, const SpuValueReader *reader, const char *address, bool in_main_memory)
{
    SpuBuffer added = {.name = g_strdup(address), .in_main_memory = in_main_memory};
    SpuBuffer *buffer = &g_array_index(g_array_append_val(buffers, added), SpuBuffer, buffers->len - 1);
    return spu_values_read_integer(reader, address, in_main_memory ? 64 : 32, &buffer->address) ? buffer : NULL;
}

static bool fits(const SpuBuffer *buffer, const SpuValueReader *reader)
{
    guint64 last = buffer->in_main_memory ? G_MAXUINT64 : SPU_LOCAL_STORE_SIZE - 1;
    if (buffer->address <= last && (!buffer->length || buffer->length - 1 <= last - buffer->address))
        return true;
    return spu_values_fail(reader, "buffer",
                           spu_phrase_new(N_("%zu bytes at 0x%llx pass the last address, 0x%llx"), buffer->length,
                                          (unsigned long long)buffer->address, (unsigned long long)last));
}

static bool holds(const SpuBuffer *buffer, guint64 address)
{
    return buffer->in_main_memory && address - buffer->address < buffer->length;
}

static bool is_apart(const SpuLaunch *self, const SpuBuffer *buffer, const SpuValueReader *reader)
{
    for (const SpuBuffer *other = &g_array_index(self->inputs, SpuBuffer, 0); other < buffer; other++)
        if (other->in_main_memory && other->length && buffer->length &&
            (holds(other, buffer->address) || holds(buffer, other->address)))
            return spu_values_fail(reader, "buffer",
                                   spu_phrase_new(N_("this overlaps the %zu bytes at %s"), other->length, other->name));
    return true;
}

static void warn_of_overwritten_code(const SpuLaunch *self, const SpuBuffer *buffer, const SpuValueReader *reader)
{
    for (guint32 at = buffer->address & ~3u; at < buffer->address + buffer->length; at += 4) {
        if (spu_program_word(self->program, at)->kind == SPU_WORD_CODE) {
            SpuPosition position = spu_program_written_position(self->program, at);
            spu_warning(reader->messages, "overwritten-code", &position,
                        N_("%s %s overwrites this instruction; the program ends at 0x%x"), reader->option, reader->text,
                        self->program->end);
            return;
        }
    }
}

static bool read_input(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting)
{
    g_autofree char *address = g_strdup(reader->text);
    const char *contents = cut(address, '=');
    if (!contents || !*contents)
        return refuse_form(reader, "0x10000=image.raw");
    SpuBuffer *buffer = add_buffer(self->inputs, reader, address, setting == SPU_SETTING_MEMORY);
    if (!buffer)
        return false;
    buffer->bytes = spu_values_have_type(contents) ? spu_values_read(reader, contents)
                                                   : spu_file_read(contents, NULL, reader->messages);
    if (!buffer->bytes)
        return false;
    buffer->path = spu_values_have_type(contents) ? NULL : g_strdup(contents);
    buffer->length = g_bytes_get_size(buffer->bytes);
    if (!fits(buffer, reader))
        return false;
    if (buffer->in_main_memory)
        return is_apart(self, buffer, reader);
    warn_of_overwritten_code(self, buffer, reader);
    return true;
}

/* Buffers do not overlap, so their shares of the dump add up to all of it if it is mapped. */
static bool is_mapped(const SpuLaunch *self, const SpuBuffer *dump, const SpuValueReader *reader)
{
    guint64 mapped = 0;
    for (guint i = 0; i < self->inputs->len; i++) {
        const SpuBuffer *input = &g_array_index(self->inputs, SpuBuffer, i);
        guint64 first = MAX(input->address, dump->address);
        if (holds(input, first) && holds(dump, first))
            mapped += MIN(input->length - (first - input->address), dump->length - (first - dump->address));
    }
    return mapped == dump->length ||
           spu_values_fail(
               reader, "buffer",
               spu_phrase_or_in_window(
                   spu_phrase_new(N_("not all of this is in main memory; map it with --memory, as in %s=zeros:%zu"),
                                  dump->name, dump->length),
                   spu_phrase_new(
                       N_("not all of this is in main memory; add a buffer under Main Memory, such as zeros:%zu at %s"),
                       dump->length, dump->name)));
}

static bool is_new_version(const SpuBuffer *dump, const SpuBuffer *input)
{
    return dump && !dump->is_typed && dump->in_main_memory == input->in_main_memory &&
           dump->address == input->address && dump->length == input->length;
}

/* @dump is what goes to @path, or NULL for anything else. */
static bool spares_files(const SpuLaunch *self, const char *path, const SpuBuffer *dump, SpuMessages *messages)
{
    for (guint i = 0; i < self->program->files->len; i++)
        if (!spu_file_spares(path, self->program->files->pdata[i], messages))
            return false;
    for (guint i = 0; i < self->inputs->len; i++) {
        const SpuBuffer *input = &g_array_index(self->inputs, SpuBuffer, i);
        if (input->path && !is_new_version(dump, input) && !spu_file_spares(path, input->path, messages))
            return false;
    }
    return true;
}

bool spu_launch_spares_files(const SpuLaunch *self, const char *path, SpuMessages *messages)
{
    return spares_files(self, path, NULL, messages);
}

static bool read_dump_type(SpuBuffer *buffer, const SpuValueReader *reader, const char *key)
{
    buffer->is_typed = true;
    buffer->type = spu_data_type_find(key);
    if (buffer->type == SPU_N_DATA_TYPES)
        return spu_values_refuse(reader, spu_phrase_new(N_("'%s' is no type; choose one of %s"), key,
                                                        "u8 u16 u32 u64 s8 s16 s32 s64 x8 x16 x32 f32 f64 str"));
    return buffer->length % spu_data_type_size(buffer->type) == 0 ||
           spu_values_refuse(reader, spu_phrase_new(N_("the length counts bytes, so make it a multiple of %u"),
                                                    spu_data_type_size(buffer->type)));
}

static bool read_dump(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting)
{
    g_autofree char *address = g_strdup(reader->text);
    const char *path = cut(address, '=');
    char *length_text = cut(address, ':');
    if (!length_text || (path && !*path))
        return refuse_form(reader, "0x20000:1024=result.raw");
    char *type = cut(length_text, ':');
    SpuBuffer *buffer = add_buffer(self->dumps, reader, address, setting == SPU_SETTING_DUMP_MEMORY);
    guint64 length = 0;
    if (!buffer || !spu_values_read_integer(reader, length_text, 32, &length))
        return false;
    buffer->length = length;
    buffer->path = g_strdup(path);
    return (!type || read_dump_type(buffer, reader, g_strstrip(type))) && fits(buffer, reader) &&
           (!buffer->in_main_memory || is_mapped(self, buffer, reader)) &&
           spares_files(self, path, buffer, reader->messages);
}

static bool read_limit(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting)
{
    const SpuValueReader quiet = {reader->program, reader->option, reader->text, NULL};
    return (g_ascii_isdigit(*reader->text) && spu_values_read_integer(&quiet, reader->text, 64, &self->max_cycles) &&
            self->max_cycles > 0) ||
           spu_values_refuse(reader, spu_phrase_new(N_("give a whole number above 0")));
}

static bool read_clock(SpuLaunch *self, const SpuValueReader *reader, SpuSetting setting)
{
    char *end;
    if (g_ascii_strcasecmp(reader->text, "ps3") == 0) {
        self->megahertz = PS3_MEGAHERTZ;
        return true;
    }
    self->megahertz = g_ascii_strtod(reader->text, &end);
    return (!*end && self->megahertz >= LEAST_MEGAHERTZ && self->megahertz <= MOST_MEGAHERTZ) ||
           spu_values_refuse(reader, spu_phrase_new(N_("give a number of megahertz, such as 3200, or ps3 for 3192")));
}

static bool read_settings(SpuLaunch *self, const SpuSetup *setup, SpuMessages *messages)
{
    static const Reader readers[SPU_N_SETTINGS] = {
        [SPU_SETTING_ENTRY] = read_entry,      [SPU_SETTING_REGISTER] = read_register,
        [SPU_SETTING_LOAD] = read_input,       [SPU_SETTING_MEMORY] = read_input,
        [SPU_SETTING_MAILBOX] = read_mail,     [SPU_SETTING_SIGNAL1] = read_mail,
        [SPU_SETTING_SIGNAL2] = read_mail,     [SPU_SETTING_DUMP] = read_dump,
        [SPU_SETTING_DUMP_MEMORY] = read_dump, [SPU_SETTING_MAX_CYCLES] = read_limit,
        [SPU_SETTING_CLOCK] = read_clock,
    };
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        for (char **value = setup->values[setting]; value && *value; value++)
            if (!readers[setting](self, &(SpuValueReader){self->program, spu_setting_option(setting), *value, messages},
                                  setting))
                return false;
    return true;
}

guint32 spu_default_entry(const SpuProgram *program)
{
    const SpuSymbol *start = spu_program_find_symbol(program, "_start");
    start = start ? start : spu_program_find_symbol(program, "main");
    return program->entry == SPU_NO_ADDRESS && start ? start->value : program->entry;
}

static bool refuse_missing_entry(const SpuProgram *program, SpuMessages *messages)
{
    const SpuSymbol *first = spu_program_label_at(program, 0, 0);
    const char *name = first ? first->name : "0";
    spu_messages_add(
        messages, SPU_SEVERITY_ERROR, "no-entry", &(SpuPosition){.file = program->files->pdata[0]},
        spu_phrase_or_in_window(
            spu_phrase_new(N_("the program has no _start or main; say where it starts, as in --entry %s"), name),
            spu_phrase_new(N_("the program has no _start or main; give Set Up Run an entry, such as %s"), name)));
    return false;
}

SpuLaunch *spu_launch_new(const GPtrArray *objects, const SpuSetup *setup, const SpuCpu *cpu, SpuMessages *messages)
{
    SpuProgram *program = spu_link_with_builtins(objects, messages);
    if (!program)
        return NULL;
    g_autoptr(SpuLaunch) self = g_atomic_rc_box_new0(SpuLaunch);
    self->program = program;
    self->cpu = cpu ? cpu : &spu_cpu_cell;
    self->entry = spu_default_entry(program);
    self->max_cycles = SPU_DEFAULT_MAX_CYCLES;
    self->megahertz = SPU_DEFAULT_MEGAHERTZ;
    self->inputs = new_buffers();
    self->dumps = new_buffers();
    for (gsize i = 0; i < G_N_ELEMENTS(self->mail); i++)
        self->mail[i] = g_array_new(FALSE, FALSE, sizeof(guint32));
    bool is_ready = read_settings(self, setup, messages) &&
                    (self->entry != SPU_NO_ADDRESS || refuse_missing_entry(program, messages));
    return is_ready ? g_steal_pointer(&self) : NULL;
}

SpuLaunch *spu_launch_ref(SpuLaunch *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void clear_launch(gpointer data)
{
    SpuLaunch *self = data;
    spu_program_unref(self->program);
    g_array_unref(self->inputs);
    g_array_unref(self->dumps);
    for (gsize i = 0; i < G_N_ELEMENTS(self->mail); i++)
        g_array_unref(self->mail[i]);
}

void spu_launch_unref(SpuLaunch *self)
{
    g_atomic_rc_box_release_full(self, clear_launch);
}

static void place_input(const SpuBuffer *buffer, SpuMachine *machine)
{
    const void *data = g_bytes_get_data(buffer->bytes, NULL);
    if (buffer->in_main_memory) {
        spu_machine_map_memory(machine, buffer->address, data, buffer->length);
    } else {
        spu_machine_write(machine, buffer->address, data, buffer->length);
        spu_machine_claim(machine, buffer->address, buffer->length);
    }
}

/* A whole program finds the size of its stack and its arguments there, if only as zeros. */
static void set_loaders_registers(const SpuLaunch *self, SpuMachine *machine)
{
    const SpuSymbol *start = spu_program_find_symbol(self->program, "_start");
    if (self->entry == self->program->entry || (start && self->entry == start->value))
        for (guint reg = FIRST_LOADERS_REGISTER; reg <= LAST_LOADERS_REGISTER; reg++)
            spu_machine_set_register(machine, reg, (SpuQuad){{0}});
}

SpuMachine *spu_launch_start(const SpuLaunch *self, SpuMachineFlags flags)
{
    SpuMachine *machine = spu_machine_new(self->program, self->cpu, flags);
    set_loaders_registers(self, machine);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (self->has_register[reg])
            spu_machine_set_register(machine, reg, self->registers[reg]);
    for (guint i = 0; i < self->inputs->len; i++)
        place_input(&g_array_index(self->inputs, SpuBuffer, i), machine);
    for (guint i = 0; i < self->mail[0]->len; i++)
        spu_machine_post_mail(machine, g_array_index(self->mail[0], guint32, i));
    for (guint number = 1; number <= 2; number++)
        for (guint i = 0; i < self->mail[number]->len; i++)
            spu_machine_post_signal(machine, number, g_array_index(self->mail[number], guint32, i));
    spu_machine_jump(machine, self->entry);
    return machine;
}

GBytes *spu_buffer_read(const SpuBuffer *buffer, const SpuMachine *machine)
{
    guint8 *bytes = g_malloc(buffer->length);
    if (buffer->in_main_memory)
        spu_machine_read_memory(machine, buffer->address, bytes, buffer->length);
    else
        spu_machine_read(machine, buffer->address, bytes, buffer->length);
    return g_bytes_new_take(bytes, buffer->length);
}
