#include "schedule/print.h"

#include "rewrite/lines.h"

#define PAIR_INDENT "  "

static bool is_register(SpuOperand operand)
{
    return operand != SPU_OPERAND_NONE && operand <= SPU_OPERAND_BASE;
}

static void pad_to(GString *out, gsize from, guint column)
{
    do
        g_string_append_c(out, ' ');
    while (spu_column_after(out->str + from, out->len - from) < column);
}

/* After the mnemonic that begins at @start. */
static void lead_to_operands(const SpuPassage *passage, gsize start, GString *out)
{
    if (passage->style.operand_column == 0)
        g_string_append_c(out, '\t');
    else
        pad_to(out, start, passage->style.operand_column);
}

static void print_mnemonic(const SpuPassage *passage, const SpuInsn *insn, const char *written, GString *out)
{
    const char *mnemonic = spu_ops[insn->op].mnemonic;
    gsize start = out->len, length = strlen(mnemonic);
    g_string_append_len(out, written && g_ascii_strncasecmp(written, mnemonic, length) == 0 ? written : mnemonic,
                        (gssize)length);
    if (!spu_insn_is_nop(insn) && spu_op_count_operands(insn->op) > 0)
        lead_to_operands(passage, start, out);
}

void spu_print_directive(const SpuPassage *passage, const char *name, const char *operands, GString *out)
{
    gsize start = g_string_append(out, passage->style.indent)->len;
    lead_to_operands(passage, start, g_string_append(out, name));
    g_string_append(g_string_append(out, operands), passage->style.ending);
}

char *spu_register_alias(const SpuPassage *passage, const SpuItem *item, SpuOperand field)
{
    guint namesake = item->namesakes[field], reg = spu_operand_extract(item->insn.op, field, item->insn.word);
    const char *name = namesake == SPU_NO_REGISTER || namesake == reg ? NULL : passage->names[namesake];
    if (!name || name[0] != '$' || !spu_program_find_symbol(passage->revision->program, name + 1))
        return NULL;
    g_autofree char *stem = g_strdup_printf("%s_%u", name + 1, reg);
    return spu_fresh_label(passage->revision->program, stem);
}

/* NULL leaves it to the instruction table. */
static char *spell_operand(const SpuPassage *passage, const SpuItem *item, guint index)
{
    const SpuInsn *insn = &item->insn;
    SpuOperand operand = spu_ops[insn->op].operands[index];
    gint32 value = spu_operand_extract(insn->op, operand, insn->word);
    if (item->origin != SPU_NO_ADDRESS) {
        const SpuInsn *old = spu_program_insn(passage->revision->program, item->origin);
        const char *written = spu_passage_at(passage, item->origin)->operands[index];
        gint32 change = value - spu_operand_extract(old->op, operand, old->word);
        if (written && spu_ops[old->op].operands[index] == operand && change == 0)
            return g_strdup(written);
        if (written && operand == SPU_OPERAND_S14 && written[strspn(written, "+-0123456789")])
            return g_strdup_printf("%s%+d", written, change);
    }
    g_autofree char *alias =
        is_register(operand) ? spu_register_alias(passage, item, operand == SPU_OPERAND_BASE ? SPU_OPERAND_RA : operand)
                             : NULL;
    if (alias)
        return g_strconcat("$", alias, NULL);
    if (is_register(operand))
        return passage->names[value] ? g_strdup(passage->names[value]) : g_strdup_printf("$%d", value);
    return operand == SPU_OPERAND_CH || operand == SPU_OPERAND_SPR ? NULL : g_strdup_printf("%d", value);
}

void spu_print_item(const SpuPassage *passage, const SpuItem *item, const char *hinted, const char *target,
                    GString *out)
{
    const SpuInsn *insn = &item->insn;
    const char *written = item->origin == SPU_NO_ADDRESS ? NULL : spu_passage_at(passage, item->origin)->text;
    g_string_append(g_string_append(out, passage->style.indent), item->is_second ? PAIR_INDENT : "");
    if (written && !target && spu_program_insn(passage->revision->program, item->origin)->word == insn->word) {
        g_string_append(out, written);
        return;
    }
    g_autoptr(GPtrArray) spellings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < spu_op_count_operands(insn->op); i++) {
        SpuOperand operand = spu_ops[insn->op].operands[i];
        const char *label = operand == SPU_OPERAND_HINTED ? hinted : operand == SPU_OPERAND_REL18 ? target : NULL;
        g_autofree char *spelling = label ? g_strdup(label) : spell_operand(passage, item, i);
        bool is_first = i == 0 || (i == 1 && insn->flags & SPU_IS_OPTIONAL && insn->rt == 0);
        bool is_spaced = passage->style.spaces_operands && !is_first && operand != SPU_OPERAND_BASE;
        g_ptr_array_add(spellings, spelling ? g_strconcat(is_spaced ? " " : "", spelling, NULL) : NULL);
    }
    g_ptr_array_set_size(spellings, SPU_MAX_OPERANDS);
    print_mnemonic(passage, insn, written, out);
    spu_insn_print_operands(insn, (const char *const *)spellings->pdata, out);
}

void spu_print_line_end(const SpuPassage *passage, const SpuWritten *written, const char *tag, GString *out)
{
    const char *comment = written ? written->comment : NULL;
    gsize start = out->len;
    while (start > 0 && out->str[start - 1] != '\n' && out->str[start - 1] != '\r')
        start--;
    if (comment || tag)
        pad_to(out, start, comment ? written->comment_column : passage->style.comment_column);
    if (comment)
        g_string_append(g_string_append(out, comment), tag ? " " : "");
    if (tag)
        g_string_append_printf(out, "%s[%s]", !comment || g_str_has_prefix(comment, "/*") ? "# " : "", tag);
    g_string_append(out, passage->style.ending);
}
