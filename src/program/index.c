/* What each word of a linked image is, and the orders that queries search in. */
#include "program/program-private.h"

static void decode_sections(SpuProgram *self)
{
    for (guint i = 0; i < self->n_sections; i++)
        if (self->sections[i].flags & SPU_SECTION_CODE && self->sections[i].size)
            self->n_words = MAX(self->n_words, (self->sections[i].address + self->sections[i].size + 3) / 4);

    /* The extra word is what spu_program_word() gives for every address past the code. */
    self->words = g_new(SpuWord, self->n_words + 1);
    const SpuWord outside = {.insn = spu_insn_decode(0), .statement = SPU_NONE, .kind = SPU_WORD_OUTSIDE};
    guint done = 0;
    for (guint i = 0; i < self->n_sections; i++) {
        const SpuSection *section = &self->sections[i];
        if (!(section->flags & SPU_SECTION_CODE) || !section->size)
            continue;
        for (; done < section->address / 4; done++)
            self->words[done] = outside;
        for (; 4 * done < section->address + section->size; done++) {
            self->words[done] = (SpuWord){.statement = SPU_NONE, .kind = SPU_WORD_UNCLAIMED};
            spu_insn_decode_into(spu_read_word(self->image + 4 * done), &self->words[done].insn);
        }
    }
    self->words[done] = outside;
}

static void claim_words(SpuProgram *self, guint index)
{
    const SpuStatement *statement = &self->statements[index];
    if (statement->kind == SPU_STATEMENT_CALL || statement->offset == SPU_NO_ADDRESS || !statement->size)
        return;
    guint32 end = statement->offset + statement->size;
    for (guint32 at = statement->offset & ~3u; at < end && at / 4 < self->n_words; at += 4) {
        SpuWord *word = &self->words[at / 4];
        bool is_whole = at >= statement->offset && at + 4 <= end;
        if (word->kind != SPU_WORD_UNCLAIMED)
            continue;
        word->statement = (gint32)index;
        if (is_whole && statement->kind == SPU_STATEMENT_INSTRUCTION)
            word->kind = SPU_WORD_CODE;
        else if (is_whole && statement->kind == SPU_STATEMENT_ALIGN && spu_insn_is_nop(&word->insn))
            word->kind = SPU_WORD_PADDING;
        else
            word->kind = SPU_WORD_DATA;
    }
}

static bool is_declared_object(const SpuProgram *self, guint32 address)
{
    const SpuSymbol *label;
    for (guint nth = 0; (label = spu_program_label_at(self, address, nth)); nth++)
        if (label->flags & SPU_SYMBOL_OBJECT)
            return true;
    return false;
}

/* People encode by hand what their assembler lacks. Words are such instructions, and not data, if execution runs
 * into them and out again. */
static void claim_encoded_instructions(SpuProgram *self)
{
    for (guint i = 1; i < self->n_words; i++) {
        const SpuWord *before = &self->words[i - 1];
        if (self->words[i].kind != SPU_WORD_DATA || before->kind != SPU_WORD_CODE ||
            before->insn.flags & (SPU_IS_STOP | SPU_IS_CALL) ||
            (before->insn.flags & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL)) == SPU_IS_BRANCH ||
            is_declared_object(self, 4 * i))
            continue;
        guint end = i;
        while (self->words[end].kind == SPU_WORD_DATA && !(self->words[end].insn.flags & SPU_IS_STOP))
            end++;
        for (guint at = i; at < end && self->words[end].kind >= SPU_WORD_CODE; at++)
            self->words[at].kind = SPU_WORD_CODE;
    }
}

static void mark_relocations(SpuProgram *self)
{
    for (guint i = 0; i < self->n_relocations; i++) {
        const SpuRelocation *relocation = &self->relocations[i];
        if (relocation->offset / 4 >= self->n_words)
            continue;
        SpuWord *word = &self->words[relocation->offset / 4];
        word->is_relocated = true;
        if (self->symbols[relocation->symbol].section != SPU_SYMBOL_UNDEFINED)
            continue;
        if (spu_relocation_names_hinted_branch(relocation->type))
            word->unknown_hinted = true;
        else
            word->unknown_operand = true;
    }
}

static gint order(gint64 a, gint64 b)
{
    return (a > b) - (a < b);
}

static gint compare_relocations(gconstpointer a, gconstpointer b, gpointer unused)
{
    return order(((const SpuRelocation *)a)->offset, ((const SpuRelocation *)b)->offset);
}

static gint compare_compiled_lines(gconstpointer a, gconstpointer b, gpointer unused)
{
    return order(((const SpuCompiledLine *)a)->offset, ((const SpuCompiledLine *)b)->offset);
}

static gint compare_labels(gconstpointer first, gconstpointer second, gpointer symbols)
{
    const SpuSymbol *a = (const SpuSymbol *)symbols + *(const guint *)first;
    const SpuSymbol *b = (const SpuSymbol *)symbols + *(const guint *)second;
    return a->value != b->value ? order(a->value, b->value) : order(a->statement, b->statement);
}

static void index_symbols(SpuProgram *self)
{
    self->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    self->labels = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < self->n_symbols; i++) {
        SpuSymbol *symbol = &self->symbols[i];
        if (symbol->flags & SPU_SYMBOL_ANONYMOUS || symbol->section == SPU_SYMBOL_UNDEFINED ||
            symbol->section == SPU_SYMBOL_COMMON)
            continue;
        bool is_strong = (symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK)) == SPU_SYMBOL_GLOBAL;
        if (is_strong || !g_hash_table_contains(self->by_name, symbol->name))
            g_hash_table_insert(self->by_name, (gpointer)symbol->name, symbol);
        /* The end of one section is the address of the next, whose first word such a label does not name. */
        const SpuSection *holder = symbol->section >= 0 ? spu_program_section_at(self, symbol->value) : NULL;
        if (symbol->section >= 0 && (!holder || holder == &self->sections[symbol->section]))
            g_array_append_val(self->labels, i);
    }
    g_array_sort_with_data(self->labels, compare_labels, self->symbols);
}

void spu_program_index(SpuProgram *self)
{
    decode_sections(self);
    for (guint i = 0; i < self->n_statements; i++)
        claim_words(self, i);
    mark_relocations(self);
    g_qsort_with_data(self->relocations, (gint)self->n_relocations, sizeof(SpuRelocation), compare_relocations, NULL);
    g_qsort_with_data(self->compiled_lines, (gint)self->n_compiled_lines, sizeof(SpuCompiledLine),
                      compare_compiled_lines, NULL);
    index_symbols(self);
    claim_encoded_instructions(self);
}
