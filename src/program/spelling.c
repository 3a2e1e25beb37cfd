#include "program/spelling.h"

static const char *written_text(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    return statement && statement->kind == SPU_STATEMENT_INSTRUCTION ? statement->text : NULL;
}

char *spu_spell_instruction(const SpuProgram *program, guint32 address)
{
    const char *written = written_text(program, address);
    if (written)
        return g_strdup(written);
    GString *text = g_string_new(NULL);
    spu_insn_print(spu_program_insn(program, address), text);
    return g_string_free(text, FALSE);
}

static char *trimmed(const char *begin, const char *end)
{
    return g_strstrip(g_strndup(begin, end - begin));
}

/* The comma or NUL that ends the operand at @at. Sets @last_group to its last outermost parenthesis. */
static const char *end_of_operand(const char *at, const char **last_group)
{
    int depth = 0;
    for (; *at && (*at != ',' || depth > 0); at++) {
        if (*at == '\'' && at[1]) {
            at += at[1] == '\\' && at[2] ? 2 : 1;
            at += at[1] == '\'';
        } else if (*at == '(' && depth++ == 0) {
            *last_group = at;
        } else if (*at == ')') {
            depth--;
        }
    }
    return at;
}

void spu_split_operands(const SpuInsn *insn, const char *text, char *spellings[SPU_MAX_OPERANDS])
{
    const guint8 *operands = spu_ops[insn->op].operands;
    const char *at = text;
    guint count = 0, n_operands = spu_op_count_operands(insn->op);
    memset(spellings, 0, SPU_MAX_OPERANDS * sizeof *spellings);
    if (!at)
        return;

    while (g_ascii_isalnum(*at))
        at++;
    while (*at && count < n_operands) {
        const char *group = NULL, *end = end_of_operand(at, &group);
        const char *closing = g_strrstr_len(at, end - at, ")");
        if (count + 1 < n_operands && operands[count + 1] == SPU_OPERAND_BASE && group && closing > group) {
            spellings[count++] = trimmed(at, group);
            spellings[count++] = trimmed(group + 1, closing);
        } else {
            spellings[count++] = trimmed(at, end);
        }
        at = *end ? end + 1 : end;
    }
    if (insn->flags & SPU_IS_OPTIONAL && count + 1 == n_operands) {
        memmove(spellings + 1, spellings, count * sizeof *spellings);
        spellings[0] = NULL;
    }
}

void spu_spell_operands(const SpuProgram *program, guint32 address, char *spellings[SPU_MAX_OPERANDS])
{
    spu_split_operands(spu_program_insn(program, address), written_text(program, address), spellings);
}

char *spu_spell_register(const SpuProgram *program, guint32 address, guint reg)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    char *spellings[SPU_MAX_OPERANDS], *name = NULL;
    spu_spell_operands(program, address, spellings);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++) {
        SpuOperand operand = spu_ops[insn->op].operands[i];
        /* A bare number is a register to the assembler, but not to a reader of a sentence. */
        if (!name && spellings[i] && !g_ascii_isdigit(spellings[i][0]) && operand <= SPU_OPERAND_BASE &&
            (guint)spu_operand_extract(insn->op, operand, insn->word) == reg)
            name = g_steal_pointer(&spellings[i]);
        g_free(spellings[i]);
    }
    return name ? name : g_strdup_printf("$%u", reg);
}
