#include "disasm/writer.h"

static bool is_half(guint type)
{
    return type == SPU_RELOCATION_ADDR16_HI || type == SPU_RELOCATION_ADDR16_LO;
}

static bool can_spell(const SpuRelocation *relocation, SpuOperand operand)
{
    return spu_relocation_fills(relocation->type, operand) &&
           (is_half(relocation->type) || spu_relocation_for_operand(operand) == relocation->type);
}

static char *spell_relocation(SpuWriter *self, const SpuRelocation *relocation)
{
    GString *text = g_string_new(NULL);
    spu_labels_append_target(self->labels, relocation, text);
    if (is_half(relocation->type))
        g_string_append(text, relocation->type == SPU_RELOCATION_ADDR16_HI ? "@h" : "@l");
    return g_string_free(text, FALSE);
}

/* The address that an operand without a relocation stands for, or SPU_NO_ADDRESS if it is a number. */
static guint32 address_in(const SpuWriter *self, guint32 address, SpuOperand operand)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    guint32 target = spu_insn_target(insn, address);
    switch (operand) {
    case SPU_OPERAND_HINTED:
    case SPU_OPERAND_HINTED_I:
        return address + (guint32)insn->hinted;
    case SPU_OPERAND_REL18:
        return target;
    case SPU_OPERAND_ABS18:
        return self->program->fixed_addresses && spu_program_section_at(self->program, target) ? target
                                                                                               : SPU_NO_ADDRESS;
    case SPU_OPERAND_U18:
        target = spu_loaded_address(self->program, address);
        return target % 4 == 0 ? target : SPU_NO_ADDRESS;
    default:
        return SPU_NO_ADDRESS;
    }
}

/* NULL leaves it a number. */
static char *spell_place(SpuWriter *self, guint32 address, SpuOperand operand)
{
    const SpuProgram *program = self->program;
    guint32 target = address_in(self, address, operand);
    if (target == SPU_NO_ADDRESS)
        return NULL;
    const SpuSection *home = program->fixed_addresses ? spu_program_section_at(program, target) : NULL;
    GString *text = g_string_new(NULL);
    spu_labels_append_place(self->labels, home ? (gint32)(home - program->sections) : self->section, target, text);
    return g_string_free(text, FALSE);
}

/* Position-independent code compares an address with the one that "brsl $126,.+4" gives, and never jumps to it. */
static char *spell_own_address(const SpuWriter *self, guint32 address)
{
    guint32 target = spu_loaded_address(self->program, address);
    const SpuInsn *before = spu_program_insn(self->program, target - 4);
    bool is_own = target % 4 == 0 && before->op == SPU_OP_BRSL && before->immediate == 4 &&
                  spu_program_section_at(self->program, target) == &self->program->sections[self->section];
    return is_own ? g_strdup_printf(".%+d", (gint32)(target - address)) : NULL;
}

/* Returns false if a relocation would change bits that no operand can name. */
static bool spell_operands(SpuWriter *self, guint32 address, char *spellings[SPU_MAX_OPERANDS])
{
    const guint8 *operands = spu_ops[spu_program_insn(self->program, address)->op].operands;
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(self->program, address, &count);
    if (count == 0 || (count == 1 && relocations->type == SPU_RELOCATION_ADDR18))
        spellings[1] = spell_own_address(self, address);
    if (spellings[1])
        return true;
    for (guint i = 0; i < count; i++) {
        guint index = 0;
        while (index < SPU_MAX_OPERANDS && (spellings[index] || !can_spell(&relocations[i], operands[index])))
            index++;
        if (index < SPU_MAX_OPERANDS)
            spellings[index] = spell_relocation(self, &relocations[i]);
        else if (relocations[i].type != SPU_RELOCATION_ADD_PIC)
            return false;
    }
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        if (!spellings[i])
            spellings[i] = spell_place(self, address, operands[i]);
    return true;
}

void spu_write_instruction(SpuWriter *self, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    char *spellings[SPU_MAX_OPERANDS] = {NULL};
    bool is_spelt = spell_operands(self, address, spellings) && spu_insn_is_canonical(insn);
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(self->program, address, &count);
    for (guint i = 0; i < count; i++)
        if (!is_spelt || relocations[i].type == SPU_RELOCATION_ADD_PIC)
            spu_write_relocation(self, &relocations[i], address);

    if (!is_spelt)
        g_string_append_printf(self->out, "\t.long\t0x%08x\t/*", insn->word);
    g_string_append_printf(self->out, is_spelt ? "\t%s\t" : " %s ", spu_ops[insn->op].mnemonic);
    gsize before_operands = self->out->len;
    spu_insn_print_operands(insn, (const char *const *)spellings, self->out);
    if (self->out->len == before_operands)
        g_string_truncate(self->out, before_operands - 1);
    g_string_append(self->out, is_spelt ? "\n" : " */ # spuvis: instruction\n");
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        g_free(spellings[i]);
}
