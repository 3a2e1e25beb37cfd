#include "isa/channel.h"
#include "isa/isa.h"

#define HINTED_LOW_BITS 7

static bool is_hinted(SpuOperand operand)
{
    return operand == SPU_OPERAND_HINTED || operand == SPU_OPERAND_HINTED_I;
}

bool spu_operand_is_distance(SpuOperand operand)
{
    return operand == SPU_OPERAND_REL18 || is_hinted(operand);
}

/* A hinted branch's two high bits lie apart from its other seven. */
static guint hinted_high_shift(SpuOperand operand)
{
    return operand == SPU_OPERAND_HINTED ? 23 : 14;
}

/* Turns a scale into its field, and back. */
static gint32 unbias(SpuOperand operand, gint32 value)
{
    if (operand == SPU_OPERAND_SCALE173 || operand == SPU_OPERAND_SCALE155)
        return (gint32)((operand == SPU_OPERAND_SCALE173 ? 173u : 155u) - (guint32)value);
    return value;
}

guint32 spu_operand_insert(SpuOp op, SpuOperand operand, guint32 word, gint32 value)
{
    const SpuOperandInfo *info = &spu_operands[operand];
    guint32 mask = (1u << info->bits) - 1;
    guint32 field = (guint32)unbias(operand, value) >> info->dropped & mask;
    if (is_hinted(operand)) {
        guint high = hinted_high_shift(operand);
        return (word & ~(0x7fu | 3u << high)) | (field & 0x7f) | field >> HINTED_LOW_BITS << high;
    }
    guint shift = spu_operand_shift(op, operand);
    return (word & ~(mask << shift)) | field << shift;
}

gint32 spu_operand_extract(SpuOp op, SpuOperand operand, guint32 word)
{
    const SpuOperandInfo *info = &spu_operands[operand];
    gint32 field = (gint32)(word >> spu_operand_shift(op, operand) & ((1u << info->bits) - 1));
    if (is_hinted(operand))
        field = (gint32)((word & 0x7f) | (word >> hinted_high_shift(operand) & 3) << HINTED_LOW_BITS);
    gint32 sign = info->is_signed << info->bits >> 1;
    return unbias(operand, ((field ^ sign) - sign) * (1 << info->dropped));
}

void spu_insn_decode_into(guint32 word, SpuInsn *result)
{
    SpuOp op = spu_op_of_word(word);
    const SpuOpInfo *info = &spu_ops[op];
    guint rt = word >> spu_operand_shift(op, SPU_OPERAND_RT) & 0x7f, ra = word >> 7 & 0x7f, rb = word >> 14 & 0x7f;
    guint rc = word & 0x7f;

    /* A byte for each, with the first lowest. */
    guint32 reads = SPU_NO_REGISTER * 0x010101u;
    if (info->fields_read & (1 << SPU_OPERAND_RC | 1 << SPU_OPERAND_RT))
        reads = reads << 8 | (info->fields_read & 1 << SPU_OPERAND_RC ? rc : rt);
    if (info->fields_read & 1 << SPU_OPERAND_RB)
        reads = reads << 8 | rb;
    if (info->fields_read & 1 << SPU_OPERAND_RA)
        reads = reads << 8 | ra;

    /* A hinted branch comes first, and the immediate is the highest of the other operands. */
    bool has_hinted = is_hinted(info->operands[0]);
    guint highest = has_hinted ? SPU_OPERAND_NONE : info->operands[0];
    SPU_UNROLLED
    for (guint i = 1; i < SPU_MAX_OPERANDS; i++)
        highest = MAX(highest, info->operands[i]);
    gint32 immediate = spu_operand_extract(op, highest, word) * (highest > SPU_OPERAND_BASE);
    gint32 hinted = has_hinted ? spu_operand_extract(op, info->operands[0], word) : 0;
    *result = (SpuInsn){.word = word,
                        .flags = info->flags,
                        .immediate = immediate,
                        .hinted = (gint16)hinted,
                        .op = op,
                        .unit = info->unit,
                        .rt = rt,
                        .ra = ra,
                        .rb = rb,
                        .rc = rc,
                        .reads = {reads & 0xff, reads >> 8 & 0xff, reads >> 16 & 0xff},
                        .write = info->flags & SPU_IS_WRITES ? rt : SPU_NO_REGISTER};
}

SpuInsn spu_insn_with_operand(const SpuInsn *self, SpuOperand operand, gint32 value)
{
    return spu_insn_decode(spu_operand_insert(self->op, operand, self->word, value));
}

bool spu_insn_is_canonical(const SpuInsn *self)
{
    guint32 word = spu_ops[self->op].base_word;
    for (guint i = 0; i < spu_op_count_operands(self->op); i++) {
        SpuOperand operand = spu_ops[self->op].operands[i];
        gint32 value = spu_operand_extract(self->op, operand, self->word);
        if (value < spu_operands[operand].min || value > spu_operands[operand].max)
            return false;
        word = spu_operand_insert(self->op, operand, word, value);
    }
    return self->op != SPU_OP_INVALID && word == self->word;
}

guint32 spu_insn_target(const SpuInsn *self, guint32 address)
{
    if (spu_op_has_operand(self->op, SPU_OPERAND_REL18))
        return (address + (guint32)self->immediate) & SPU_ADDRESS_MASK;
    if (spu_op_has_operand(self->op, SPU_OPERAND_ABS18))
        return (guint32)self->immediate & SPU_ADDRESS_MASK;
    return SPU_NO_ADDRESS;
}

static void print_operand(SpuOperand operand, gint32 value, GString *out)
{
    if (operand <= SPU_OPERAND_BASE)
        g_string_append_printf(out, "$%d", value);
    else if (operand == SPU_OPERAND_CH && spu_channel_name(value))
        g_string_append_printf(out, "$%s", spu_channel_name(value));
    else if (operand == SPU_OPERAND_CH)
        g_string_append_printf(out, "$ch%d", value);
    else if (operand == SPU_OPERAND_SPR)
        g_string_append_printf(out, "$sp%d", value);
    else if (spu_operand_is_distance(operand))
        g_string_append_printf(out, ".%+d", value);
    else if (!spu_operands[operand].is_signed && value > 255)
        g_string_append_printf(out, "0x%x", value);
    else
        g_string_append_printf(out, "%d", value);
}

void spu_insn_print_operands(const SpuInsn *self, const char *const spellings[SPU_MAX_OPERANDS], GString *out)
{
    const guint8 *operands = spu_ops[self->op].operands;
    bool omit_first = self->flags & SPU_IS_OPTIONAL && spu_operand_extract(self->op, operands[0], self->word) == 0;
    for (guint i = omit_first; i < spu_op_count_operands(self->op); i++) {
        if (i > (guint)omit_first)
            g_string_append_c(out, operands[i] == SPU_OPERAND_BASE ? '(' : ',');
        if (spellings && spellings[i])
            g_string_append(out, spellings[i]);
        else
            print_operand(operands[i], spu_operand_extract(self->op, operands[i], self->word), out);
        if (operands[i] == SPU_OPERAND_BASE)
            g_string_append_c(out, ')');
    }
}

void spu_insn_print(const SpuInsn *self, GString *out)
{
    g_string_append_printf(out, "%s ", spu_ops[self->op].mnemonic);
    gsize before_operands = out->len;
    spu_insn_print_operands(self, NULL, out);
    if (out->len == before_operands)
        g_string_truncate(out, out->len - 1);
}
