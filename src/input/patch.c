/* Writes the edits of a disassembly into a copy of its binary. */
#include "binary/grow.h"
#include "input/input-private.h"

typedef struct {
    const SpuBinary *binary;
    const SpuProgram *before; /* its disassembly */
    const SpuProgram *after;
    GHashTable *sections; /* a name to its section in @after */
    guint8 *file;
    SpuPosition position;
    SpuMessages *messages;
} Patcher;

static bool refuse_shift(const Patcher *self, const char *name)
{
    return spu_error(self->messages, "unpatchable", &self->position,
                     N_("%s has changed its size or place, which a patch cannot do; save this file as source"), name);
}

static bool check_layout(const Patcher *self)
{
    const SpuProgram *longer = self->after->n_sections > self->before->n_sections ? self->after : self->before;
    guint n_shared = MIN(self->before->n_sections, self->after->n_sections);
    for (guint i = 0; i < n_shared; i++) {
        const SpuSection *was = &self->before->sections[i], *now = &self->after->sections[i];
        if (was->address != now->address || was->size != now->size || !g_str_equal(was->name, now->name))
            return refuse_shift(self, was->name);
    }
    if (longer->n_sections > n_shared && (longer == self->before || self->binary->is_relocatable))
        return refuse_shift(self, longer->sections[n_shared].name);
    for (guint i = 0; i < self->binary->object->symbols->len; i++) {
        const char *name = g_array_index(self->binary->object->symbols, SpuSymbol, i).name;
        const SpuSymbol *was = spu_program_find_symbol(self->before, name);
        const SpuSymbol *now = spu_program_find_symbol(self->after, name);
        if (was && now && was->value != now->value)
            return refuse_shift(self, name);
    }
    return true;
}

static const SpuSection *home_of(const Patcher *self, gint32 section)
{
    return g_hash_table_lookup(self->sections, spu_object_section(self->binary->object, section)->name);
}

static bool copy_sections(const Patcher *self)
{
    for (gint32 i = 0; i < (gint32)self->binary->object->sections->len; i++) {
        const SpuSection *section = spu_object_section(self->binary->object, i), *home = home_of(self, i);
        gsize offset = g_array_index(self->binary->section_offsets, gsize, i);
        guint32 size = spu_section_size(section);
        if (!home || offset == SPU_NOT_IN_FILE)
            continue;
        /* The assembler may have padded its end. */
        if (memcmp(self->before->image + home->address + size, self->after->image + home->address + size,
                   home->size - size) != 0)
            return refuse_shift(self, home->name);
        memcpy(self->file + offset, self->after->image + home->address, size);
    }
    return true;
}

/* Relocations with one key put the same value into words of the same section. @home holds the symbol. */
static char *key_of(const char *section, const SpuRelocation *relocation, const SpuSymbol *symbol,
                    const SpuSection *home)
{
    bool is_open = symbol->flags & (SPU_SYMBOL_WEAK | SPU_SYMBOL_PROVIDED) ||
                   (home ? home->flags & SPU_SECTION_COMMON : symbol->section != SPU_SYMBOL_ABSOLUTE);
    guint32 value = is_open ? 0 : symbol->value - (home ? home->address : 0);
    return g_strdup_printf("%s %u %s %s %x", section, relocation->type, is_open ? symbol->name : "",
                           home && !is_open ? home->name : "", value + (guint32)relocation->addend);
}

static char *key_of_entry(const SpuObject *object, const SpuRelocation *relocation)
{
    const SpuSymbol *symbol = &g_array_index(object->symbols, SpuSymbol, relocation->symbol);
    return key_of(spu_object_section(object, relocation->section)->name, relocation, symbol,
                  symbol->section >= 0 ? spu_object_section(object, symbol->section) : NULL);
}

static char *key_of_use(const SpuProgram *program, const SpuRelocation *relocation)
{
    const SpuSymbol *symbol = &program->symbols[relocation->symbol];
    return key_of(program->sections[relocation->section].name, relocation, symbol,
                  symbol->section >= 0 ? &program->sections[symbol->section] : NULL);
}

/* The assembler that made the object filled in such a distance, and left no entry for it. */
static bool is_inner_distance(const SpuProgram *program, const SpuRelocation *relocation)
{
    const SpuSymbol *symbol = &program->symbols[relocation->symbol];
    return symbol->section == relocation->section && !(symbol->flags & SPU_SYMBOL_WEAK) &&
           (relocation->type == SPU_RELOCATION_REL16 || spu_relocation_names_hinted_branch(relocation->type));
}

static void move_entry(const Patcher *self, guint entry, const SpuRelocation *now)
{
    const SpuRelocation *was = &g_array_index(self->binary->object->relocations, SpuRelocation, entry);
    guint32 offset = now->offset - self->after->sections[now->section].address;
    guint8 *word = self->file + g_array_index(self->binary->section_offsets, gsize, was->section) + offset;
    spu_write_word(self->file + g_array_index(self->binary->relocation_offsets, gsize, entry), offset);
    /* The field is the linker's to fill in. */
    spu_relocation_apply(now->type, word, 0, 0);
}

/* Each entry of the object's relocation tables follows its instruction. */
static bool move_relocations(const Patcher *self)
{
    const SpuObject *object = self->binary->object;
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < object->relocations->len; i++) {
        g_autofree char *key = key_of_entry(object, &g_array_index(object->relocations, SpuRelocation, i));
        if (!g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, g_strdup(key), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, key), GUINT_TO_POINTER(i));
    }

    guint n_moved = 0, n_new = 0;
    for (guint i = 0; i < self->after->n_relocations; i++) {
        const SpuRelocation *relocation = &self->after->relocations[i];
        g_autofree char *key = key_of_use(self->after, relocation);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (queue && !g_queue_is_empty(queue)) {
            move_entry(self, GPOINTER_TO_UINT(g_queue_pop_head(queue)), relocation);
            n_moved++;
        } else {
            n_new += !is_inner_distance(self->after, relocation);
        }
    }
    return (n_moved == object->relocations->len && n_new == 0) ||
           spu_error(self->messages, "unpatchable", &self->position,
                     N_("the code now refers to other addresses, which a patch cannot add; save this file as source"));
}

GBytes *spu_input_patch(const SpuInput *self, const SpuProgram *edited, SpuMessages *messages)
{
    const SpuPosition position = {.file = self->path};
    if (self->kind == SPU_INPUT_SOURCE || self->kind == SPU_INPUT_LISTING) {
        spu_error(messages, "unpatchable", &position, N_("only a binary can be patched; save this file as source"));
        return NULL;
    }
    g_autoptr(SpuObject) object = spu_assemble(self->source, &(SpuAsmOptions){.path = "-"}, messages);
    g_autoptr(SpuProgram) before = object ? spu_link(&object, 1, SPU_LINK_FRAGMENT, messages) : NULL;
    if (!before)
        return NULL;

    g_autoptr(GHashTable) sections = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < edited->n_sections; i++)
        if (edited->sections[i].size && !(edited->sections[i].flags & SPU_SECTION_COMMON))
            g_hash_table_insert(sections, (gpointer)edited->sections[i].name, &edited->sections[i]);
    gsize size = g_bytes_get_size(self->original);
    g_autofree guint8 *file = g_memdup2(g_bytes_get_data(self->original, NULL), size);
    Patcher patcher = {self->binary, before, edited, sections, file, position, messages};
    if (!check_layout(&patcher) || !copy_sections(&patcher) ||
        (self->binary->is_relocatable && !move_relocations(&patcher)))
        return NULL;
    g_autoptr(GBytes) patched = g_bytes_new_take(g_steal_pointer(&file), size);
    if (edited->n_sections == before->n_sections)
        return g_steal_pointer(&patched);
    return spu_image_grow(patched, self->binary->image_offset, self->binary->image_size, edited, before->n_sections,
                          self->path, messages);
}
