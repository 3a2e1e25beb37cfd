#include "disasm/labels.h"

#include "program/names.h"

struct SpuLabels {
    const SpuProgram *program;
    GHashTable *taken;
    const char **names; /* by symbol */
    GTree *by_place;    /* SpuDisasmLabel, as key and as value */
};

static gint compare_labels(gconstpointer first, gconstpointer second, gpointer unused)
{
    const SpuDisasmLabel *a = first, *b = second;
    if (a->place.section != b->place.section)
        return a->place.section - b->place.section;
    if (a->place.address != b->place.address)
        return a->place.address < b->place.address ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void add_label(SpuLabels *self, SpuDisasmLabel label)
{
    SpuDisasmLabel *copy = g_memdup2(&label, sizeof label);
    g_tree_insert(self->by_place, copy, copy);
}

static bool is_within(const SpuProgram *program, gint32 section, guint32 address)
{
    return section >= 0 && address - program->sections[section].address <= program->sections[section].size;
}

static void name_symbol(SpuLabels *self, guint index)
{
    const SpuSymbol *symbol = &self->program->symbols[index];
    if (self->names[index])
        return;
    self->names[index] = spu_names_claim(self->taken, symbol->flags & SPU_SYMBOL_ANONYMOUS ? ".Lfixed" : symbol->name);
    if (symbol->section >= 0)
        add_label(self, (SpuDisasmLabel){{symbol->section, symbol->value}, index, self->names[index], symbol});
}

/* "1:" is a label that cannot be named from afar. */
static bool is_label(const SpuProgram *program, const SpuSymbol *symbol)
{
    return !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && !g_ascii_isdigit(symbol->name[0]) &&
           is_within(program, symbol->section, symbol->value);
}

SpuLabels *spu_labels_new(const SpuProgram *program)
{
    SpuLabels *self = g_new(SpuLabels, 1);
    *self = (SpuLabels){program, spu_names_new(), g_new0(const char *, program->n_symbols),
                        g_tree_new_full(compare_labels, NULL, g_free, NULL)};
    /* Other files know these by name, so they choose first. */
    for (guint i = 0; i < program->n_symbols; i++) {
        const SpuSymbol *symbol = &program->symbols[i];
        if (symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK) && (symbol->section < 0 || is_label(program, symbol)))
            name_symbol(self, i);
    }
    for (guint i = 0; i < program->n_relocations; i++)
        if (program->symbols[program->relocations[i].symbol].section < 0)
            name_symbol(self, program->relocations[i].symbol);
    for (guint i = 0; i < program->n_symbols; i++)
        if (is_label(program, &program->symbols[i]))
            name_symbol(self, i);
    return self;
}

void spu_labels_free(SpuLabels *self)
{
    g_tree_unref(self->by_place);
    g_free((gpointer)self->names);
    g_hash_table_unref(self->taken);
    g_free(self);
}

static const SpuDisasmLabel *label_in(GTreeNode *node, gint32 section)
{
    const SpuDisasmLabel *label = node ? g_tree_node_value(node) : NULL;
    return label && label->place.section == section ? label : NULL;
}

const SpuDisasmLabel *spu_labels_from(const SpuLabels *self, SpuDisasmPlace place)
{
    return label_in(g_tree_lower_bound(self->by_place, &(SpuDisasmLabel){.place = place}), place.section);
}

const SpuDisasmLabel *spu_labels_next(const SpuLabels *self, const SpuDisasmLabel *label)
{
    return label_in(g_tree_upper_bound(self->by_place, label), label->place.section);
}

const char *spu_labels_at(SpuLabels *self, SpuDisasmPlace place)
{
    /* Another file may replace a weak symbol, and what means this very place must not follow it. */
    const SpuDisasmLabel *last =
        label_in(g_tree_lookup_node(self->by_place, &(SpuDisasmLabel){place, G_MAXUINT, NULL, NULL}), place.section);
    const SpuDisasmLabel *label = last ? last : spu_labels_from(self, place);
    if (label && label->place.address == place.address && !(label->symbol && label->symbol->flags & SPU_SYMBOL_WEAK))
        return label->name;
    g_autofree char *wanted = g_strdup_printf(".L0x%x", place.address);
    const char *name = spu_names_claim(self->taken, wanted);
    add_label(self, (SpuDisasmLabel){place, G_MAXUINT, name, NULL});
    return name;
}

static void append_sum(const char *name, gint32 addend, GString *out)
{
    g_string_append(out, name);
    if (addend != 0)
        g_string_append_printf(out, "%+d", addend);
}

void spu_labels_append_place(SpuLabels *self, gint32 section, guint32 address, GString *out)
{
    guint32 anchor = is_within(self->program, section, address) ? address : self->program->sections[section].address;
    append_sum(spu_labels_at(self, (SpuDisasmPlace){section, anchor}), (gint32)(address - anchor), out);
}

void spu_labels_append_target(SpuLabels *self, const SpuRelocation *relocation, GString *out)
{
    const SpuSymbol *symbol = &self->program->symbols[relocation->symbol];
    const char *name = self->names[relocation->symbol];
    /* A distance into code would go wrong with the first edit. */
    bool counts_code = relocation->addend != 0 && symbol->section >= 0 && !(symbol->flags & SPU_SYMBOL_WEAK) &&
                       self->program->sections[symbol->section].flags & SPU_SECTION_CODE;
    if (name && !counts_code)
        append_sum(name, relocation->addend, out);
    else
        spu_labels_append_place(self, symbol->section, symbol->value + (guint32)relocation->addend, out);
}

const char *spu_labels_name_of(const SpuLabels *self, guint symbol)
{
    return self->names[symbol];
}
