#include "asm/sections.h"

#include "asm/parser.h"

#define WORD_BYTES 4u
#define SPARE_BYTES 256 /* so that few instructions pay for growing the array */

typedef struct {
    Subsection *current, *previous;
} Saved;

typedef enum { USE_DECLARED, USE_UNDECLARED, USE_WARNED } SectionUse;

struct Sections {
    GHashTable *by_name;    /* index + 1 */
    GHashTable *by_number;  /* Subsection, by section and number */
    GPtrArray *subsections; /* in order of creation */
    GByteArray *uses;       /* SectionUse, by section */
    GArray *stack;          /* Saved */
    Subsection *previous;
    guint64 loaded_bytes, unloaded_bytes;
};

static void subsection_free(gpointer data)
{
    Subsection *subsection = data;
    g_clear_pointer(&subsection->bytes, g_byte_array_unref);
    g_free(subsection);
}

static guint subsection_hash(gconstpointer key)
{
    const Subsection *subsection = key;
    return (guint)subsection->section * 8191 + (guint)subsection->number;
}

static int subsection_compare(const Subsection *a, const Subsection *b)
{
    return a->section != b->section ? a->section - b->section : (a->number > b->number) - (a->number < b->number);
}

static gboolean subsection_equal(gconstpointer a, gconstpointer b)
{
    return subsection_compare(a, b) == 0;
}

void asm_sections_init(Assembler *self)
{
    Sections *sections = self->sections = g_new0(Sections, 1);
    sections->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sections->by_number = g_hash_table_new(subsection_hash, subsection_equal);
    sections->subsections = g_ptr_array_new_with_free_func(subsection_free);
    sections->uses = g_byte_array_new();
    sections->stack = g_array_new(FALSE, FALSE, sizeof(Saved));
    self->here = asm_subsection(self, asm_section_named(self, ".text", NULL), 0);
}

void asm_sections_free(Sections *sections)
{
    g_hash_table_unref(sections->by_name);
    g_hash_table_unref(sections->by_number);
    g_ptr_array_unref(sections->subsections);
    g_byte_array_unref(sections->uses);
    g_array_unref(sections->stack);
    g_free(sections);
}

static guint flags_of_name(const char *name)
{
    enum { CODE = SPU_SECTION_CODE, DATA = SPU_SECTION_WRITABLE, BSS = DATA | SPU_SECTION_ZEROS };
    static const struct {
        const char *stem;
        guint flags;
    } known[] = {
        {".text", CODE},       {".init", CODE},       {".fini", CODE},
        {".data", DATA},       {".data1", DATA},      {".tdata", DATA},
        {".init_array", DATA}, {".fini_array", DATA}, {".preinit_array", DATA},
        {".rodata", 0},        {".rodata1", 0},       {".bss", BSS},
        {".tbss", BSS},        {".noinit", BSS},      {".toe", SPU_SECTION_ZEROS},
    };
    for (guint i = 0; i < G_N_ELEMENTS(known); i++) {
        gsize length = strlen(known[i].stem);
        if (g_str_has_prefix(name, known[i].stem) && (name[length] == '\0' || name[length] == '.'))
            return known[i].flags;
    }
    return SPU_SECTION_UNLOADED;
}

gint32 asm_section_named(Assembler *self, const char *name, const guint *flags)
{
    gint32 section = GPOINTER_TO_INT(g_hash_table_lookup(self->sections->by_name, name)) - 1;
    if (section != SPU_NONE)
        return section;
    guint implied = flags_of_name(name), given = flags ? *flags : SPU_SECTION_UNLOADED;
    guint all = ((implied | given) & ~SPU_SECTION_UNLOADED) | (implied & given & SPU_SECTION_UNLOADED);
    guint8 use = !flags && all == SPU_SECTION_UNLOADED ? USE_UNDECLARED : USE_DECLARED;
    section =
        spu_object_add_section(self->object, asm_keep_text(self, name), all, all & SPU_SECTION_CODE ? WORD_BYTES : 1);
    g_hash_table_insert(self->sections->by_name, g_strdup(name), GINT_TO_POINTER(section + 1));
    g_byte_array_append(self->sections->uses, &use, 1);
    return section;
}

static Subsection *add_subsection(Assembler *self, gint32 section, gint32 number)
{
    /* About what it takes in memory, beside a statement. */
    const guint cost = 16;
    const GArray *bases = self->assembly->bases;
    guint index = self->sections->subsections->len;
    Subsection *subsection = g_new(Subsection, 1);
    *subsection = (Subsection){section, number, .base = index < bases->len ? g_array_index(bases, guint32, index) : 0};
    if (!(spu_object_section(self->object, section)->flags & SPU_SECTION_ZEROS))
        subsection->bytes = g_byte_array_new();
    g_ptr_array_add(self->sections->subsections, subsection);
    asm_spend(self, cost, 0);
    return subsection;
}

Subsection *asm_subsection(Assembler *self, gint32 section, gint32 number)
{
    Subsection *subsection =
        g_hash_table_lookup(self->sections->by_number, &(Subsection){.section = section, .number = number});
    if (!subsection) {
        subsection = add_subsection(self, section, number);
        g_hash_table_add(self->sections->by_number, subsection);
    }
    return subsection;
}

Subsection *asm_absolute_subsection(Assembler *self, guint32 start)
{
    const guint flags = SPU_SECTION_UNLOADED | SPU_SECTION_ZEROS;
    Subsection *subsection = add_subsection(self, asm_section_named(self, "*ABS*", &flags), 0);
    subsection->is_absolute = true;
    subsection->base = start;
    return subsection;
}

void asm_enter(Assembler *self, Subsection *subsection)
{
    self->sections->previous = self->here;
    self->here = subsection;
}

void asm_push_section(Assembler *self)
{
    Saved saved = {self->here, self->sections->previous};
    g_array_append_val(self->sections->stack, saved);
}

bool asm_pop_section(Assembler *self)
{
    GArray *stack = self->sections->stack;
    if (stack->len == 0)
        return false;
    self->here = g_array_index(stack, Saved, stack->len - 1).current;
    self->sections->previous = g_array_index(stack, Saved, stack->len - 1).previous;
    g_array_set_size(stack, stack->len - 1);
    return true;
}

bool asm_enter_previous(Assembler *self)
{
    if (!self->sections->previous)
        return false;
    asm_enter(self, self->sections->previous);
    return true;
}

void asm_check_code_section(Assembler *self)
{
    SpuSection *section = asm_section(self);
    guint8 *use = &self->sections->uses->data[self->here->section];
    if (*use == USE_UNDECLARED) {
        asm_warning(self, asm_statement_spot(self), "section",
                    N_("section %s is taken as code, but GNU as would not load it; add \"ax\" to its .section line"),
                    section->name);
        section->flags = (section->flags & ~SPU_SECTION_UNLOADED) | SPU_SECTION_CODE;
        section->alignment = MAX(section->alignment, WORD_BYTES);
    } else if (*use == USE_DECLARED) {
        asm_warning(self, asm_statement_spot(self), "section",
                    N_("instructions in section %s are data and are not timed; put .text above them"), section->name);
    }
    *use = USE_WARNED;
}

static inline bool reserve(Assembler *self, guint64 length)
{
    Sections *sections = self->sections;
    if (!(asm_section(self)->flags & SPU_SECTION_UNLOADED)) {
        if (length > SPU_LOCAL_STORE_SIZE - sections->loaded_bytes)
            return asm_abandon(self, asm_statement_spot(self),
                               N_("the program outgrows the local store's limit of %u KB here"),
                               SPU_LOCAL_STORE_SIZE >> 10);
        sections->loaded_bytes += length;
    } else {
        if (length > SPU_MAX_UNLOADED_BYTES - sections->unloaded_bytes)
            return asm_abandon(self, asm_statement_spot(self),
                               N_("the sections that are not loaded outgrow their limit of %u MB here"),
                               SPU_MAX_UNLOADED_BYTES >> 20);
        sections->unloaded_bytes += length;
    }
    self->here->size += (guint32)length;
    return true;
}

static bool are_zeros(const guint8 *bytes, gsize length)
{
    for (gsize i = 0; i < length; i++)
        if (bytes[i])
            return false;
    return true;
}

static bool check_zeros(Assembler *self, const guint8 *bytes, gsize length)
{
    return are_zeros(bytes, length) ||
           asm_error(self, asm_statement_spot(self), "section",
                     N_("section %s holds only zeros; put this in .data or .text"), asm_section(self)->name);
}

/* Where the last @length bytes that were reserved go. */
static inline guint8 *reserved_bytes(const Subsection *subsection, gsize length)
{
    if (subsection->size > subsection->bytes->len)
        g_byte_array_set_size(subsection->bytes, subsection->size + SPARE_BYTES);
    return subsection->bytes->data + subsection->size - length;
}

static inline bool emit(Assembler *self, const void *bytes, gsize length)
{
    if (!reserve(self, length))
        return false;
    if (!self->here->bytes)
        return check_zeros(self, bytes, length);
    if (length)
        memcpy(reserved_bytes(self->here, length), bytes, length);
    return true;
}

bool asm_emit(Assembler *self, const void *bytes, gsize length)
{
    return emit(self, bytes, length);
}

bool asm_emit_word(Assembler *self, guint32 word)
{
    return emit(self, &(guint32){GUINT32_TO_BE(word)}, sizeof word);
}

bool asm_emit_number(Assembler *self, guint64 number, guint size)
{
    guint64 big_endian = GUINT64_TO_BE(number);
    return asm_emit(self, (const guint8 *)&big_endian + sizeof big_endian - size, size);
}

bool asm_emit_repeated(Assembler *self, const guint8 *pattern, guint size, guint64 count)
{
    guint64 length = MIN(count, G_MAXUINT32) * size;
    if (length >= WORD_BYTES && self->here->runs_on_to && self->here->runs_on_to == self->here->size &&
        are_zeros(pattern, size))
        asm_warning(self, asm_statement_spot(self), "zeros-in-code",
                    N_("execution runs into these zeros, which are stop instructions; to pad code, use .align without "
                       "a fill"));
    if (length == 0 || !reserve(self, length))
        return length == 0;
    if (!self->here->bytes)
        return check_zeros(self, pattern, size);
    guint8 *out = reserved_bytes(self->here, length);
    memcpy(out, pattern, size);
    for (gsize done = size; done < length; done *= 2)
        memcpy(out + done, out, MIN(done, length - done));
    return true;
}

/* The offset, or in a section that has been given an address, the address. */
static guint32 position(const Assembler *self)
{
    return asm_offset(self) + asm_section(self)->address;
}

bool asm_emit_padding(Assembler *self, guint32 length)
{
    guint32 zeros = MIN(length, -position(self) % WORD_BYTES);
    bool emitted = asm_emit_number(self, 0, zeros);
    for (length -= zeros; emitted && length >= WORD_BYTES; length -= WORD_BYTES)
        emitted = asm_emit_number(self, spu_padding_word(position(self)), WORD_BYTES);
    return emitted;
}

guint32 asm_gap_to(Assembler *self, guint32 alignment)
{
    asm_section(self)->alignment = MAX(asm_section(self)->alignment, alignment);
    return -position(self) % alignment;
}

static int compare_indexes(gconstpointer a, gconstpointer b, gpointer data)
{
    const GPtrArray *subsections = data;
    return subsection_compare(subsections->pdata[*(const guint *)a], subsections->pdata[*(const guint *)b]);
}

/* The indexes of the subsections that hold anything real, in the order of their bytes. */
static GArray *layout_order(const Sections *sections)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < sections->subsections->len; i++)
        if (!((const Subsection *)sections->subsections->pdata[i])->is_absolute)
            g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_indexes, sections->subsections);
    return order;
}

bool asm_bases_hold(Assembler *self)
{
    const GPtrArray *subsections = self->sections->subsections;
    g_autoptr(GArray) order = layout_order(self->sections);
    g_array_set_size(self->assembly->bases, subsections->len);
    bool hold = true;
    gint32 section = SPU_NONE;
    guint32 base = 0;
    for (guint i = 0; i < order->len; i++) {
        guint index = g_array_index(order, guint, i);
        const Subsection *subsection = subsections->pdata[index];
        base = subsection->section == section ? base : 0;
        section = subsection->section;
        hold &= subsection->base == base;
        g_array_index(self->assembly->bases, guint32, index) = base;
        base += subsection->size;
    }
    return hold;
}

/* GNU as rounds every section's size up to its alignment. Data at a given address has its neighbours there too. */
static void pad_section(Assembler *self)
{
    const SpuSection *section = asm_section(self);
    guint32 gap = asm_gap_to(self, section->alignment);
    self->here->runs_on_to = 0;
    if (section->flags & SPU_SECTION_CODE && self->here->bytes)
        asm_emit_padding(self, gap);
    else if (!(section->flags & SPU_SECTION_FIXED))
        asm_emit_repeated(self, &(guint8){0}, 1, gap);
}

void asm_join_subsections(Assembler *self)
{
    const GPtrArray *subsections = self->sections->subsections;
    g_autoptr(GArray) order = layout_order(self->sections);
    for (guint i = 0; i < order->len; i++) {
        self->here = subsections->pdata[g_array_index(order, guint, i)];
        const Subsection *next = i + 1 < order->len ? subsections->pdata[g_array_index(order, guint, i + 1)] : NULL;
        SpuSection *section = asm_section(self);
        if (!next || next->section != self->here->section)
            pad_section(self);
        if (self->here->bytes)
            g_byte_array_append(section->bytes, self->here->bytes->data, self->here->size);
        else
            section->size += self->here->size;
    }
}
