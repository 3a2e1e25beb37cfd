/* What an instruction does. */
#include "advice/explain.h"

#include "advice/wording-private.h"
#include "program/spelling.h"

#define MAX_OPS_PER_SENTENCE 8

typedef enum {
    UNUSED,
    PLAIN,
    BYTES,
    HALFWORDS,
    WORDS,
    DOUBLEWORDS,
    QUADWORD,
    FLOATS,
    DOUBLES,
    DISABLES,
    ENABLES,
} Detail;

static const char *const details[] = {
    [BYTES] = N_("Elements: 16 bytes."),
    [HALFWORDS] = N_("Elements: 8 halfwords."),
    [WORDS] = N_("Elements: 4 words."),
    [DOUBLEWORDS] = N_("Elements: 2 doublewords."),
    [QUADWORD] = N_("All 128 bits move as one."),
    [FLOATS] = N_("Elements: 4 floats."),
    [DOUBLES] = N_("Elements: 2 doubles."),
    [DISABLES] = N_("It also disables interrupts."),
    [ENABLES] = N_("It also enables interrupts."),
};

typedef struct {
    const char *sentence;
    const char *operands;
    struct {
        guint8 op, detail;
    } ops[MAX_OPS_PER_SENTENCE];
} Operation;

/* clang-format off */
#define OP(id, detail) {SPU_OP_##id, detail}
#define OPERATION(sentence, operands, ...) {sentence, operands, {__VA_ARGS__}},
/* clang-format on */

static const Operation operations[] = {
#include "advice/operations.def"
};

static const Operation *find_operation(SpuOp op, Detail *detail)
{
    for (const Operation *row = operations; row < operations + G_N_ELEMENTS(operations); row++) {
        for (guint i = 0; i < MAX_OPS_PER_SENTENCE && row->ops[i].detail != UNUSED; i++) {
            *detail = row->ops[i].detail;
            if (row->ops[i].op == op)
                return row;
        }
    }
    g_assert_not_reached();
}

static GStrv written_operands(const SpuProgram *program, const SpuStep *step)
{
    char *spellings[SPU_MAX_OPERANDS] = {NULL};
    SpuInsn insn = step->insn;
    if (program && spu_program_is_code(program, step->origin) &&
        spu_program_insn(program, step->origin)->word == insn.word)
        spu_spell_operands(program, step->origin, spellings);
    /* A dummy operand is not printed when it is zero. */
    if (insn.flags & SPU_IS_OPTIONAL)
        insn = spu_insn_with_operand(&insn, spu_ops[insn.op].operands[0], 0);

    /* A character constant such as ',' would be split below. */
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        if (spellings[i] && strchr(spellings[i], ','))
            g_clear_pointer(&spellings[i], g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    spu_insn_print_operands(&insn, (const char *const *)spellings, text);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        g_free(spellings[i]);
    return g_strsplit(text->str, ",", -1);
}

static char *argument_for(char code, GStrv written)
{
    if (code == '+')
        return g_strdup_printf("%s + %s", written[1], written[2]);
    if (code == '/')
        return g_strdup_printf("%s / 8", written[2]);
    return g_strdup(written[code - '0']);
}

static SpuPhrase *word_operation(SpuOp op, GStrv written)
{
    Detail detail;
    const Operation *operation = find_operation(op, &detail);
    g_auto(GStrv) names = g_new0(char *, SPU_MAX_OPERANDS + 1);
    for (guint i = 0; operation->operands[i]; i++)
        names[i] = argument_for(operation->operands[i], written);
    SpuPhrase *phrase = spu_phrase_new(operation->sentence, names[0], names[1], names[2], names[3]);
    return detail == PLAIN ? phrase : spu_phrase_append(phrase, spu_phrase_new(details[detail], NULL));
}

SpuPhrase *spu_explain_operation(const SpuProgram *program, const SpuStep *step)
{
    g_auto(GStrv) written = written_operands(program, step);
    return word_operation(step->insn.op, written);
}

static const char *name_operand(SpuOperand operand)
{
    static const char *const names[SPU_N_OPERANDS] = {
        [SPU_OPERAND_RT] = "rt",          [SPU_OPERAND_RA] = "ra",         [SPU_OPERAND_RB] = "rb",
        [SPU_OPERAND_RC] = "rc",          [SPU_OPERAND_CH] = "channel",    [SPU_OPERAND_SPR] = "spr",
        [SPU_OPERAND_ABS18] = "address",  [SPU_OPERAND_REL18] = "label",   [SPU_OPERAND_SCALE173] = "scale",
        [SPU_OPERAND_SCALE155] = "scale", [SPU_OPERAND_HINTED] = "branch", [SPU_OPERAND_HINTED_I] = "branch",
    };
    return names[operand] ? names[operand] : "value";
}

char *spu_explain_operands(SpuOp op)
{
    const guint8 *operands = spu_ops[op].operands;
    GString *text = g_string_new(NULL);
    for (guint i = (spu_ops[op].flags & SPU_IS_OPTIONAL) != 0, count = spu_op_count_operands(op); i < count; i++) {
        bool is_offset = i + 1 < count && operands[i + 1] == SPU_OPERAND_BASE;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                               is_offset ? "offset(ra)" : name_operand(operands[i]));
        i += is_offset;
    }
    return g_string_free(text, FALSE);
}

/* An alias is explained as what it assembles to, with a 0 for any operand that it leaves out. */
SpuPhrase *spu_explain_op(const SpuCpu *cpu, SpuOp op)
{
    SpuInsn insn = spu_insn_decode(spu_ops[op].base_word);
    g_autofree char *operands = spu_explain_operands(op);
    g_autofree char *padded = g_strconcat(operands, ", 0, 0, 0", NULL);
    g_auto(GStrv) written = g_strsplit(padded, ", ", -1);
    return spu_phrase_append(word_operation(insn.op, written), spu_explain_timing(cpu, &insn));
}

SpuPhrase *spu_explain_timing(const SpuCpu *cpu, const SpuInsn *insn)
{
    guint latency = cpu->latency[insn->unit];
    SpuPhrase *phrase = spu_insn_pipe(insn) == SPU_PIPE_EVEN ? spu_phrase_new(N_("Even pipe, latency %u."), latency)
                                                             : spu_phrase_new(N_("Odd pipe, latency %u."), latency);
    guint block = insn->unit == SPU_UNIT_DP ? cpu->double_block : 0;
    if (block == 0)
        return phrase;
    return spu_phrase_append(phrase, spu_phrase_new_plural(block, "It blocks both pipes for %u cycle.",
                                                           "It blocks both pipes for %u cycles.", block));
}

static void append_field(GString *text, const SpuInsn *insn, SpuOperand operand)
{
    static const char *const register_fields[] = {
        [SPU_OPERAND_RT] = "rt",   [SPU_OPERAND_RA] = "ra", [SPU_OPERAND_RB] = "rb",  [SPU_OPERAND_RC] = "rc",
        [SPU_OPERAND_BASE] = "ra", [SPU_OPERAND_CH] = "ca", [SPU_OPERAND_SPR] = "sa",
    };
    const SpuOperandInfo *field = &spu_operands[operand];
    gint32 value = spu_operand_extract(insn->op, operand, insn->word);
    if (operand < G_N_ELEMENTS(register_fields))
        g_string_append_printf(text, " %s=%d", register_fields[operand], value);
    else if (operand == SPU_OPERAND_SCALE173 || operand == SPU_OPERAND_SCALE155)
        g_string_append_printf(text, " i8=%d", (guint8)(insn->word >> field->shift));
    else
        g_string_append_printf(text, " i%u=%d", field->bits, value / (1 << field->dropped));
}

char *spu_explain_encoding(const SpuInsn *insn)
{
    const SpuOpInfo *info = &spu_ops[insn->op];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "0x%08x", insn->word);
    if (insn->op != SPU_OP_INVALID)
        g_string_append_printf(text, ": op=0x%x", insn->word >> (32 - info->opcode_bits));
    for (guint i = 0; i < spu_op_count_operands(insn->op); i++)
        append_field(text, insn, info->operands[i]);
    return g_string_free(text, FALSE);
}
