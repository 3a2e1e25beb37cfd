#include "schedule/proof/region.h"

#include "base/search.h"

static const SpuProgram *program_of(const SpuRegion *self, SpuSide side)
{
    return self->analysis[side]->program;
}

static guint32 word_at(const SpuRegion *self, SpuSide side, guint index)
{
    return g_array_index(self->words[side], guint32, index);
}

static GArray *list_words(const SpuProgram *program)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 address = 0; address < 4 * program->n_words; address += 4) {
        const SpuWord *word = spu_program_word(program, address);
        if (word->kind == SPU_WORD_DATA ||
            (word->kind == SPU_WORD_CODE && !spu_insn_is_nop(&word->insn) && word->insn.unit != SPU_UNIT_HB))
            g_array_append_val(words, address);
    }
    return words;
}

static guint index_at(const SpuRegion *self, SpuSide side, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, self->words[side]->len, word_at(self, side, index) < address);
    return index;
}

guint32 spu_region_next(const SpuRegion *self, SpuSide side, guint32 address)
{
    guint index = index_at(self, side, address);
    bool is_inside = index >= self->n_ahead && index < self->words[side]->len - self->n_behind;
    return is_inside ? word_at(self, side, index) : SPU_NO_ADDRESS;
}

guint32 spu_region_outside(const SpuRegion *self, SpuSide side, guint32 address)
{
    guint index = index_at(self, side, address), count = self->words[SPU_SIDE_BEFORE]->len;
    if (index >= self->n_ahead)
        index += count - self->words[side]->len;
    return index < count ? word_at(self, SPU_SIDE_BEFORE, index) : 4 * program_of(self, SPU_SIDE_BEFORE)->n_words;
}

static bool has_own_name(const SpuSymbol *symbol)
{
    return !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && !g_ascii_isdigit(symbol->name[0]);
}

/* An undefined symbol gets a place that follows from its name. */
static guint32 place_before(const SpuRegion *self, SpuSide side, const SpuRelocation *relocation)
{
    const SpuProgram *program = program_of(self, side), *before = program_of(self, SPU_SIDE_BEFORE);
    const SpuSymbol *symbol = &program->symbols[relocation->symbol];
    const SpuSymbol *namesake = has_own_name(symbol) ? spu_program_find_symbol(before, symbol->name) : NULL;
    guint32 place = symbol->value + relocation->addend;
    if (symbol->section == SPU_SYMBOL_UNDEFINED)
        return (g_str_hash(symbol->name) * 2654435761u >> 18 << 4) + relocation->addend;
    if (namesake)
        return namesake->value + relocation->addend;
    if (symbol->section < 0 || (guint)symbol->section >= before->n_sections)
        return place;
    if (program->sections[symbol->section].flags & SPU_SECTION_CODE)
        return spu_region_outside(self, side, place & ~3u) + (place & 3);
    return place - program->sections[symbol->section].address + before->sections[symbol->section].address;
}

/* The word as it would be at address 0, if what it names were at @place. */
static guint32 relocated(const SpuProgram *program, guint32 address, const SpuRelocation *relocation, guint32 place)
{
    guint8 bytes[4];
    memcpy(bytes, program->image + address, sizeof bytes);
    if (relocation)
        spu_relocation_apply(relocation->type, bytes, 0, place);
    return spu_read_word(bytes);
}

static const SpuRelocation *relocation_at(const SpuProgram *program, guint32 address)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    return count ? relocation : NULL;
}

SpuInsn spu_region_insn(const SpuRegion *self, SpuSide side, guint32 address)
{
    const SpuProgram *program = program_of(self, side);
    const SpuRelocation *relocation = relocation_at(program, address);
    SpuInsn insn = *spu_program_insn(program, address);
    if (relocation)
        insn = spu_insn_decode(relocated(program, address, relocation, place_before(self, side, relocation)));
    if (insn.op != SPU_OP_LQR && insn.op != SPU_OP_STQR)
        return insn;
    SpuOp op = insn.op == SPU_OP_LQR ? SPU_OP_LQA : SPU_OP_STQA;
    guint32 word = spu_operand_insert(op, SPU_OPERAND_RT, spu_ops[op].base_word, insn.rt);
    gint32 target = (gint32)spu_insn_target(&insn, relocation ? 0 : address);
    return spu_insn_decode(spu_operand_insert(op, SPU_OPERAND_ABS18, word, target));
}

static bool look_alike(const SpuRegion *self, guint index_before, guint index_after)
{
    const guint indexes[] = {index_before, index_after};
    guint32 words[SPU_N_SIDES];
    const char *names[SPU_N_SIDES];
    for (SpuSide side = 0; side < SPU_N_SIDES; side++) {
        const SpuProgram *program = program_of(self, side);
        guint32 address = word_at(self, side, indexes[side]);
        const SpuRelocation *relocation = relocation_at(program, address);
        const SpuSymbol *symbol = relocation ? &program->symbols[relocation->symbol] : NULL;
        bool is_named = symbol && has_own_name(symbol);
        words[side] = relocated(program, address, relocation, is_named ? relocation->addend : 0);
        names[side] = is_named ? symbol->name : NULL;
    }
    return words[SPU_SIDE_BEFORE] == words[SPU_SIDE_AFTER] &&
           g_strcmp0(names[SPU_SIDE_BEFORE], names[SPU_SIDE_AFTER]) == 0;
}

static void find_ends(SpuRegion *self, const SpuSelection *selection)
{
    guint before = self->words[SPU_SIDE_BEFORE]->len, after = self->words[SPU_SIDE_AFTER]->len;
    guint shorter = MIN(before, after);
    guint most_ahead = selection ? index_at(self, SPU_SIDE_BEFORE, selection->first) : before;
    guint most_behind = selection ? before - index_at(self, SPU_SIDE_BEFORE, selection->last + 4) : before;
    while (self->n_ahead < MIN(most_ahead, shorter) && look_alike(self, self->n_ahead, self->n_ahead))
        self->n_ahead++;
    while (self->n_behind < MIN(most_behind, shorter - self->n_ahead) &&
           look_alike(self, before - 1 - self->n_behind, after - 1 - self->n_behind))
        self->n_behind++;
}

static bool is_inside(const SpuRegion *self, SpuSide side, guint32 address)
{
    return spu_region_next(self, side, address) != SPU_NO_ADDRESS;
}

/* False if the two places are outside and differ. */
static bool add_entry(SpuRegion *self, guint32 before, guint32 after)
{
    if (!is_inside(self, SPU_SIDE_BEFORE, before) && !is_inside(self, SPU_SIDE_AFTER, after))
        return spu_region_outside(self, SPU_SIDE_BEFORE, before) == spu_region_outside(self, SPU_SIDE_AFTER, after);
    for (guint i = 0; i < self->entries->len; i++) {
        const guint32 *known = g_array_index(self->entries, SpuEntry, i).address;
        if (index_at(self, SPU_SIDE_BEFORE, known[SPU_SIDE_BEFORE]) == index_at(self, SPU_SIDE_BEFORE, before) &&
            index_at(self, SPU_SIDE_AFTER, known[SPU_SIDE_AFTER]) == index_at(self, SPU_SIDE_AFTER, after))
            return true;
    }
    g_array_append_vals(self->entries, &(SpuEntry){{before, after}}, 1);
    return true;
}

static bool is_branch(const SpuProgram *program, guint32 address)
{
    return spu_program_is_code(program, address) && spu_program_insn(program, address)->flags & SPU_IS_BRANCH;
}

static bool enter_from_outside(SpuRegion *self)
{
    guint count = self->words[SPU_SIDE_BEFORE]->len, growth = self->words[SPU_SIDE_AFTER]->len - count;
    for (guint n = 0; n < self->n_ahead + self->n_behind; n++) {
        guint index = n < self->n_ahead ? n : count - self->n_behind + (n - self->n_ahead);
        guint32 before = word_at(self, SPU_SIDE_BEFORE, index);
        guint32 after = word_at(self, SPU_SIDE_AFTER, n < self->n_ahead ? index : index + growth);
        guint32 target = spu_program_target(program_of(self, SPU_SIDE_BEFORE), before);
        if (is_branch(program_of(self, SPU_SIDE_BEFORE), before) && target != SPU_NO_ADDRESS &&
            !add_entry(self, target, spu_program_target(program_of(self, SPU_SIDE_AFTER), after)))
            return false;
    }
    return true;
}

static void enter_by_name(SpuRegion *self, const SpuSymbol *symbol)
{
    const SpuProgram *before = program_of(self, SPU_SIDE_BEFORE);
    if (symbol->section < 0 || !has_own_name(symbol) || !spu_program_is_code(before, symbol->value))
        return;
    const SpuSymbol *namesake = spu_program_find_symbol(program_of(self, SPU_SIDE_AFTER), symbol->name);
    if (namesake)
        add_entry(self, symbol->value, namesake->value);
}

/* Global labels, and those whose address is taken. */
static void enter_by_labels(SpuRegion *self)
{
    const SpuProgram *program = program_of(self, SPU_SIDE_BEFORE);
    for (guint i = 0; i < program->n_symbols; i++)
        if (program->symbols[i].flags & SPU_SYMBOL_GLOBAL)
            enter_by_name(self, &program->symbols[i]);
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        if (!spu_program_is_code(program, relocation->offset) ||
            !(spu_program_insn(program, relocation->offset)->flags & (SPU_IS_BRANCH | SPU_IS_HINT)))
            enter_by_name(self, &program->symbols[relocation->symbol]);
    }
}

static guint32 next_call(const SpuRegion *self, SpuSide side, guint32 address)
{
    for (guint32 at; (at = spu_region_next(self, side, address)) != SPU_NO_ADDRESS; address = at + 4)
        if (spu_program_insn(program_of(self, side), at)->flags & (SPU_IS_CALL | SPU_IS_STOP))
            return at;
    return SPU_NO_ADDRESS;
}

/* Code that nothing leads to is tried all the same. */
static bool is_only_jumped_to(const SpuRegion *self, guint32 address)
{
    const SpuAnalysis *analysis = self->analysis[SPU_SIDE_BEFORE];
    const SpuBlock *block = spu_flow_block_at(analysis->flow, spu_region_next(self, SPU_SIDE_BEFORE, address));
    return block && !block->is_entry && spu_program_is_code(analysis->program, address - 4) &&
           !spu_falls_through(analysis->program, address - 4) &&
           !(spu_program_insn(analysis->program, address - 4)->flags & (SPU_IS_CALL | SPU_IS_STOP));
}

/* The region's start, and where each of its calls and stops comes back to. */
static bool enter_in_order(SpuRegion *self)
{
    guint32 at[SPU_N_SIDES];
    for (SpuSide side = 0; side < SPU_N_SIDES; side++)
        at[side] = self->n_ahead ? word_at(self, side, self->n_ahead - 1) : (guint32)-4;
    while (at[SPU_SIDE_BEFORE] != SPU_NO_ADDRESS && at[SPU_SIDE_AFTER] != SPU_NO_ADDRESS) {
        if (!is_only_jumped_to(self, at[SPU_SIDE_BEFORE] + 4))
            add_entry(self, at[SPU_SIDE_BEFORE] + 4, at[SPU_SIDE_AFTER] + 4);
        for (SpuSide side = 0; side < SPU_N_SIDES; side++)
            at[side] = next_call(self, side, at[side] + 4);
    }
    return at[SPU_SIDE_BEFORE] == at[SPU_SIDE_AFTER];
}

SpuRegion *spu_region_new(const SpuChange *change, const SpuSelection *selection)
{
    g_autoptr(SpuRegion) self = g_new(SpuRegion, 1);
    *self = (SpuRegion){.analysis = {change->before->analysis, change->after->analysis},
                        .words = {list_words(change->before->program), list_words(change->after->program)},
                        .entries = g_array_new(FALSE, FALSE, sizeof(SpuEntry))};
    find_ends(self, selection);
    if (!enter_in_order(self) || !enter_from_outside(self))
        return NULL;
    enter_by_labels(self);
    return g_steal_pointer(&self);
}

void spu_region_free(SpuRegion *self)
{
    for (SpuSide side = 0; side < SPU_N_SIDES; side++)
        g_array_unref(self->words[side]);
    g_array_unref(self->entries);
    g_free(self);
}
