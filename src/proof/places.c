/* An address is a symbol that stands for where the linker puts a section or a label, plus an offset. The two programs
 * share that symbol only if they have the same thing there: the same data, or code that is proved the same. */
#include "base/search.h"
#include "proof/prover.h"

typedef struct SpuPlaces {
    GHashTable *by_name[SPU_N_VERSIONS];   /* the symbols (GPtrArray) that are in a section */
    bool *is_taken[SPU_N_VERSIONS];        /* by symbol */
    SpuTerm *bases[SPU_N_VERSIONS];        /* by section */
    GHashTable *labels[SPU_N_VERSIONS];    /* symbols for addresses in code sections */
    GHashTable *constants[SPU_N_VERSIONS]; /* 1 + whether a quadword is one */
    GHashTable *outside;                   /* symbols for what the file does not settle, by name */
} SpuPlaces;

SpuPlaces *spu_places_new(const SpuProver *prover)
{
    SpuPlaces *self = g_new0(SpuPlaces, 1);
    self->outside = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        const SpuProgram *program = prover->versions[version].program;
        GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
        for (guint i = 0; i < program->n_symbols; i++) {
            SpuSymbol *symbol = &program->symbols[i];
            if (symbol->section >= 0 && !g_hash_table_contains(names, symbol->name))
                g_hash_table_insert(names, (gpointer)symbol->name, g_ptr_array_new());
            if (symbol->section >= 0)
                g_ptr_array_add(g_hash_table_lookup(names, symbol->name), symbol);
        }
        self->by_name[version] = names;
        self->is_taken[version] = g_new0(bool, program->n_symbols + 1);
        for (guint i = 0; i < program->n_relocations; i++)
            self->is_taken[version][program->relocations[i].symbol] |=
                spu_subject_takes_address(&prover->versions[version], &program->relocations[i]);
        self->bases[version] = g_new0(SpuTerm, program->n_sections + 1);
        self->labels[version] = g_hash_table_new(NULL, NULL);
        self->constants[version] = g_hash_table_new(NULL, NULL);
    }
    return self;
}

void spu_places_free(SpuPlaces *self)
{
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        g_hash_table_unref(self->by_name[version]);
        g_free(self->is_taken[version]);
        g_free(self->bases[version]);
        g_hash_table_unref(self->labels[version]);
        g_hash_table_unref(self->constants[version]);
    }
    g_hash_table_unref(self->outside);
    g_free(self);
}

static bool is_taken(const SpuProver *prover, guint version, const SpuSymbol *symbol)
{
    return prover->places->is_taken[version][symbol - prover->versions[version].program->symbols];
}

/* Of labels with one name, such as "1:", it is the one with the same number; failing that, the same number among those
 * whose address is taken. */
const SpuSymbol *spu_places_counterpart(const SpuProver *prover, const SpuSymbol *symbol)
{
    const GPtrArray *old = g_hash_table_lookup(prover->places->by_name[SPU_OLD], symbol->name);
    const GPtrArray *new = g_hash_table_lookup(prover->places->by_name[SPU_NEW], symbol->name);
    if (!old || !new || symbol->section < 0)
        return NULL;
    bool counts_all = old->len == new->len;
    if (!counts_all && !is_taken(prover, SPU_NEW, symbol))
        return NULL;
    guint nth = 0;
    if (counts_all) {
        SPU_LOWER_BOUND(nth, new->len, (const SpuSymbol *)new->pdata[nth] < symbol);
        return old->pdata[nth];
    }
    for (guint i = 0; new->pdata[i] != symbol; i++)
        nth += is_taken(prover, SPU_NEW, new->pdata[i]);
    for (guint i = 0; i < old->len; i++)
        if (is_taken(prover, SPU_OLD, old->pdata[i]) && nth-- == 0)
            return old->pdata[i];
    return NULL;
}

static SpuTerm place_of_relocation(SpuProver *prover, guint version, const SpuRelocation *relocation)
{
    return spu_place_of_symbol(prover, version, &prover->versions[version].program->symbols[relocation->symbol],
                               relocation->addend);
}

/* The number of bytes at @pair that are the same, or 0: those of a relocation, else one. */
static guint same_bytes(SpuProver *prover, SpuPair pair)
{
    const SpuRelocation *old = spu_subject_relocation(&prover->versions[SPU_OLD], pair.at[SPU_OLD]);
    const SpuRelocation *new = spu_subject_relocation(&prover->versions[SPU_NEW], pair.at[SPU_NEW]);
    if (!old && !new)
        return prover->versions[SPU_OLD].program->image[pair.at[SPU_OLD]] ==
               prover->versions[SPU_NEW].program->image[pair.at[SPU_NEW]];
    if (!old || !new || old->type != new->type)
        return 0;
    return place_of_relocation(prover, SPU_OLD, old) == place_of_relocation(prover, SPU_NEW, new) ? 4 : 0;
}

static bool same_data(SpuProver *prover, SpuPair pair, guint32 size)
{
    guint32 done = 0, step = 1;
    while (done < size && step)
        done += step = same_bytes(prover, (SpuPair){{pair.at[SPU_OLD] + done, pair.at[SPU_NEW] + done}});
    return step;
}

bool spu_places_same_word(SpuProver *prover, SpuPair pair)
{
    return same_data(prover, pair, 4);
}

static bool is_data(const SpuProgram *program, guint32 address)
{
    return spu_program_section_at(program, address) && !spu_program_is_code(program, address) &&
           spu_program_word(program, address)->kind != SPU_WORD_UNCLAIMED;
}

bool spu_places_pair_data(SpuProver *prover, SpuPair pair, GArray *pairs)
{
    const SpuSubject *old = &prover->versions[SPU_OLD], *new = &prover->versions[SPU_NEW];
    while (is_data(old->program, pair.at[SPU_OLD])) {
        if (!is_data(new->program, pair.at[SPU_NEW]) || !spu_places_same_word(prover, pair))
            return spu_prover_fail(prover, N_("the data at line %u has changed"),
                                   spu_prover_line(prover, SPU_OLD, pair.at[SPU_OLD]));
        pair = (SpuPair){{spu_subject_after(old, pair.at[SPU_OLD]), spu_subject_after(new, pair.at[SPU_NEW])}};
    }
    if (pairs && (spu_program_is_code(old->program, pair.at[SPU_OLD]) ||
                  spu_program_is_code(new->program, pair.at[SPU_NEW]) || is_data(new->program, pair.at[SPU_NEW]))) {
        if (!spu_program_is_code(old->program, pair.at[SPU_OLD]))
            return spu_prover_fail(prover, N_("the new code goes on at line %u, where the old has ended"),
                                   spu_prover_line(prover, SPU_NEW, pair.at[SPU_NEW]));
        if (!spu_program_is_code(new->program, pair.at[SPU_NEW]))
            return spu_prover_fail(prover, N_("the old code goes on at line %u, where the new has ended"),
                                   spu_prover_line(prover, SPU_OLD, pair.at[SPU_OLD]));
        g_array_append_val(pairs, pair);
    }
    return true;
}

static gint32 old_section(const SpuProver *prover, gint32 index)
{
    const SpuProgram *old = prover->versions[SPU_OLD].program, *new = prover->versions[SPU_NEW].program;
    guint nth = 0;
    for (gint32 i = 0; i < index; i++)
        nth += g_str_equal(new->sections[i].name, new->sections[index].name);
    for (guint i = 0; i < old->n_sections; i++)
        if (g_str_equal(old->sections[i].name, new->sections[index].name) && nth-- == 0)
            return (gint32)i;
    return SPU_NONE;
}

static SpuTerm new_base(SpuProver *prover, guint version, const SpuSymbol *symbol)
{
    const SpuProgram *program = prover->versions[version].program;
    const SpuSection *section = &program->sections[symbol->section];
    if (section->flags & SPU_SECTION_FIXED || program->fixed_addresses)
        return spu_term_constant(prover->terms, 32, section->address);
    guint32 alignment = CLAMP(section->alignment, 1, SPU_QUAD_BYTES);
    SpuTerm base = spu_prover_fresh(prover, 32, spu_provenance_of_symbol(program, symbol));
    SpuUnknown *unknown = &g_array_index(prover->unknowns, SpuUnknown, prover->unknowns->len - 1);
    unknown->address = section->address / alignment;
    unknown->size = alignment == SPU_QUAD_BYTES ? section->size : 0;
    return spu_term_scale(prover->terms, base, alignment, 0);
}

static bool have_same_bytes(const SpuProver *prover, const SpuSection *old, const SpuSection *new)
{
    const SpuSubject *versions = prover->versions;
    for (guint32 at = 0; at < old->size; at++) {
        bool is_relocated = false;
        if (versions[SPU_OLD].program->image[old->address + at] == versions[SPU_NEW].program->image[new->address + at])
            continue;
        for (guint32 back = 0; back <= MIN(at, 3); back++)
            is_relocated |= spu_subject_relocation(&versions[SPU_OLD], old->address + at - back) != NULL;
        if (!is_relocated)
            return false;
    }
    return true;
}

/* A section that the new program has only added to keeps its base. */
static SpuTerm base_of(SpuProver *prover, guint version, const SpuSymbol *symbol)
{
    SpuTerm *base = &prover->places->bases[version][symbol->section];
    gint32 index = *base || version == SPU_OLD ? SPU_NONE : old_section(prover, symbol->section);
    if (index == SPU_NONE)
        return *base = *base ? *base : new_base(prover, version, symbol);
    const SpuSection *old = &prover->versions[SPU_OLD].program->sections[index];
    const SpuSection *new = &prover->versions[SPU_NEW].program->sections[symbol->section];
    bool is_fixed = old->flags & SPU_SECTION_FIXED || prover->versions[SPU_OLD].program->fixed_addresses;
    if (old->flags != new->flags || old->alignment > new->alignment || old->size > new->size ||
        (is_fixed && old->address != new->address) || !have_same_bytes(prover, old, new))
        return *base = spu_prover_fresh(prover, 32, G_MAXUINT64);
    *base = base_of(prover, SPU_OLD, &(SpuSymbol){.name = old->name, .section = index});
    if (!same_data(prover, (SpuPair){{old->address, new->address}}, old->size)) {
        spu_prover_fail(prover, N_("the addresses in the section %s have changed"), old->name);
        prover->is_doomed = true;
    }
    return *base;
}

bool spu_places_pair_section(SpuProver *prover, gint32 index)
{
    const SpuSection *old = &prover->versions[SPU_OLD].program->sections[index];
    const SpuProgram *program = prover->versions[SPU_NEW].program;
    gint32 other = 0;
    while (other < (gint32)program->n_sections && old_section(prover, other) != index)
        other++;
    if (!old->size)
        return true;
    if (other < (gint32)program->n_sections && old->flags & SPU_SECTION_CODE) {
        spu_prover_add_root(prover, (SpuPair){{old->address, program->sections[other].address}});
        return true;
    }
    if (other < (gint32)program->n_sections &&
        base_of(prover, SPU_NEW, &(SpuSymbol){.name = old->name, .section = other}) ==
            base_of(prover, SPU_OLD, &(SpuSymbol){.name = old->name, .section = index}))
        return true;
    return spu_prover_fail(prover, N_("%s is gone, or what it names has changed"), old->name);
}

static SpuTerm label_symbol(SpuProver *prover, guint version, guint32 address)
{
    GHashTable *labels = prover->places->labels[version];
    if (!spu_term_lookup(labels, address))
        spu_term_insert(labels, address, spu_prover_fresh(prover, 32, G_MAXUINT64));
    return spu_term_lookup(labels, address);
}

/* The new label shares the old one's symbol on the condition that what follows both is the same. */
static SpuTerm shared_label(SpuProver *prover, const SpuSymbol *symbol, gint32 addend)
{
    const SpuSymbol *old = spu_places_counterpart(prover, symbol);
    bool is_fixed = prover->versions[SPU_OLD].program->fixed_addresses;
    if (!old && !is_fixed)
        return label_symbol(prover, SPU_NEW, symbol->value + (guint32)addend);
    SpuPair pair = {{(is_fixed ? symbol : old)->value + (guint32)addend, symbol->value + (guint32)addend}};
    const SpuProgram *program = prover->versions[SPU_OLD].program;
    if (spu_program_is_code(program, pair.at[SPU_OLD])) {
        spu_prover_add_root(prover, pair);
    } else if (g_hash_table_add(prover->places->labels[SPU_NEW], spu_term_key(~pair.at[SPU_NEW]))) {
        guint32 skew = pair.at[SPU_OLD] % 4;
        if (!spu_places_pair_data(prover, (SpuPair){{pair.at[SPU_OLD] - skew, pair.at[SPU_NEW] - skew}}, NULL))
            prover->is_doomed = true;
    }
    return label_symbol(prover, SPU_OLD, pair.at[SPU_OLD]);
}

static SpuTerm place_in_code(SpuProver *prover, guint version, const SpuSymbol *symbol, gint32 addend)
{
    const SpuProgram *program = prover->versions[version].program;
    guint32 address = symbol->value + (guint32)addend;
    SpuTerm label = version == SPU_OLD ? label_symbol(prover, SPU_OLD, address) : shared_label(prover, symbol, addend);
    if (program->fixed_addresses)
        return spu_term_constant(prover->terms, 32, address);
    /* Data must keep its place in a quadword. Code may move by words. */
    guint32 unit = is_data(program, address) ? SPU_QUAD_BYTES : 4;
    guint32 alignment = CLAMP(program->sections[symbol->section].alignment, 1, unit);
    return spu_term_scale(prover->terms, label, alignment, address % unit);
}

SpuTerm spu_place_of_symbol(SpuProver *prover, guint version, const SpuSymbol *symbol, gint32 addend)
{
    const SpuProgram *program = prover->versions[version].program;
    bool is_open = symbol->flags & (SPU_SYMBOL_WEAK | SPU_SYMBOL_PROVIDED) && !program->fixed_addresses;
    if (is_open || (symbol->section < 0 && symbol->section != SPU_SYMBOL_ABSOLUTE)) {
        GHashTable *outside = prover->places->outside;
        if (!g_hash_table_contains(outside, symbol->name))
            g_hash_table_insert(outside, (gpointer)symbol->name,
                                spu_term_key(spu_prover_fresh(prover, 32, spu_provenance_of_symbol(program, symbol))));
        return spu_term_scale(prover->terms, GPOINTER_TO_UINT(g_hash_table_lookup(outside, symbol->name)), 1,
                              (guint32)addend);
    }
    if (symbol->section < 0)
        return spu_term_constant(prover->terms, 32, symbol->value + (guint32)addend);
    const SpuSection *section = &program->sections[symbol->section];
    if (section->flags & SPU_SECTION_CODE)
        return place_in_code(prover, version, symbol, addend);
    return spu_term_scale(prover->terms, base_of(prover, version, symbol), 1,
                          symbol->value - section->address + (guint32)addend);
}

SpuTerm spu_place_of_link(SpuProver *prover, guint version, guint32 address)
{
    if (prover->versions[version].program->fixed_addresses)
        return spu_term_constant(prover->terms, 32, address + 4);
    return spu_term_scale(prover->terms, label_symbol(prover, version, address + 4), 4, 0);
}

SpuTerm spu_place_of_operand(SpuProver *prover, guint version, guint32 address)
{
    SpuTerms *terms = prover->terms;
    const SpuInsn *insn = spu_program_insn(prover->versions[version].program, address);
    const SpuRelocation *relocation = spu_subject_relocation(&prover->versions[version], address);
    guint32 target = spu_insn_target(insn, address);
    if (!relocation)
        return target == SPU_NO_ADDRESS ? SPU_NO_TERM : spu_term_constant(terms, 32, target);
    SpuTerm place = place_of_relocation(prover, version, relocation);
    if (target != SPU_NO_ADDRESS || relocation->type == SPU_RELOCATION_ADDR18)
        return place;
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++) {
        if (!spu_relocation_fills(relocation->type, spu_ops[insn->op].operands[i]))
            continue;
        const SpuOperandInfo *field = &spu_operands[spu_ops[insn->op].operands[i]];
        guint low = relocation->type == SPU_RELOCATION_ADDR16_HI ? 16 : field->dropped;
        SpuTerm bits = spu_term_extend(terms, spu_term_extract(terms, place, low, field->bits), 32, field->is_signed);
        return spu_term_scale(terms, bits, 1u << field->dropped, 0);
    }
    return SPU_NO_TERM;
}

/* Whether a pointer could be made to @quadword: something other than a load names the label that it lies under. */
static bool may_be_written(const SpuSubject *version, const SpuSection *section, guint32 quadword)
{
    const SpuProgram *program = version->program;
    gint32 index = (gint32)(section - program->sections);
    guint32 first = section->address;
    for (guint i = 0; i < program->n_symbols; i++)
        if (program->symbols[i].section == index && program->symbols[i].value <= quadword)
            first = MAX(first, program->symbols[i].value);
    for (guint i = 0; i < program->n_symbols && section->flags & SPU_SECTION_CODE; i++)
        if (program->symbols[i].flags & SPU_SYMBOL_GLOBAL && program->symbols[i].value >= first &&
            program->symbols[i].value < quadword + SPU_QUAD_BYTES)
            return true;
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        const SpuSymbol *symbol = &program->symbols[relocation->symbol];
        guint32 named = symbol->value + (guint32)relocation->addend;
        bool only_loads = spu_program_is_code(program, relocation->offset) &&
                          spu_program_insn(program, relocation->offset)->flags & SPU_IS_LOAD;
        if (relocation->offset + 3 - quadword < SPU_QUAD_BYTES + 3 ||
            (symbol->section == index && !only_loads && named >= first && named < quadword + SPU_QUAD_BYTES))
            return true;
    }
    for (guint32 at = 0; at < 4 * program->n_words && program->fixed_addresses; at += 4)
        if (spu_program_is_code(program, at) && spu_program_insn(program, at)->flags & SPU_IS_STORE &&
            spu_program_target(program, at) - quadword < SPU_QUAD_BYTES)
            return true;
    return false;
}

static bool is_constant(const SpuSubject *version, guint32 quadword)
{
    const SpuProgram *program = version->program;
    const SpuSection *section = spu_program_section_at(program, quadword);
    if (!section || section->flags & SPU_SECTION_WRITABLE ||
        section->address + section->size < quadword + SPU_QUAD_BYTES)
        return false;
    if (!program->fixed_addresses && section->alignment < SPU_QUAD_BYTES)
        return false;
    for (guint32 at = quadword; at < quadword + SPU_QUAD_BYTES && section->flags & SPU_SECTION_CODE; at += 4)
        if (spu_program_is_code(program, at) || program->fixed_addresses)
            return false;
    return !may_be_written(version, section, quadword);
}

bool spu_place_holds_constant(SpuProver *prover, guint version, guint32 address, SpuWords *value)
{
    const SpuSubject *own = &prover->versions[version];
    guint32 target = spu_subject_target(own, address), quadword = target - target % SPU_QUAD_BYTES;
    if (target == SPU_NO_ADDRESS || !(spu_program_insn(own->program, address)->flags & SPU_IS_LOAD) ||
        (!spu_subject_relocation(own, address) && !own->program->fixed_addresses))
        return false;
    GHashTable *known = prover->places->constants[version];
    if (!spu_term_lookup(known, quadword))
        spu_term_insert(known, quadword, 1 + is_constant(own, quadword));
    *value = spu_words_read(own->program->image + quadword);
    return spu_term_lookup(known, quadword) == 2;
}
