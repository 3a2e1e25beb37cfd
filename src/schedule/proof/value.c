#include "schedule/proof/value.h"

/* The finalizer of SplitMix64 (Steele, Lea and Flood, 2014). */
static guint64 scramble(guint64 bits)
{
    bits += G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * G_GUINT64_CONSTANT(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

guint64 spu_print_mix(guint64 print, guint64 more)
{
    return scramble(scramble(print) ^ more);
}

guint64 spu_print_of_insn(const SpuInsn *insn, const SpuValue inputs[SPU_MAX_READS])
{
    guint64 print = spu_print_mix(insn->op, (guint32)insn->immediate);
    for (guint i = 0; i < SPU_MAX_READS && insn->reads[i] != SPU_NO_REGISTER; i++)
        print = spu_print_mix(print, spu_value_key(inputs[i]));
    return print;
}

static SpuValue constant(gint32 word)
{
    return (SpuValue){0, word, true, word};
}

static SpuValue add(SpuValue a, SpuValue b, gint64 factor)
{
    return (SpuValue){a.print + (guint64)factor * b.print, a.constant + (guint32)factor * b.constant,
                      a.has_sample && b.has_sample, a.sample + (guint32)factor * b.sample};
}

static SpuValue sampled(SpuValue result, SpuValue a, SpuValue b, guint32 sample)
{
    result.has_sample = a.has_sample && b.has_sample;
    result.sample = sample;
    return result;
}

SpuValue spu_value_compute(const SpuInsn *insn, const SpuValue inputs[SPU_MAX_READS])
{
    SpuValue opaque = {.print = spu_print_of_insn(insn, inputs)}, a = inputs[0];
    SpuValue b = insn->reads[1] == SPU_NO_REGISTER ? constant(insn->immediate) : inputs[1];
    switch (insn->op) {
    case SPU_OP_IL:
    case SPU_OP_ILA:
        return b;
    case SPU_OP_A:
    case SPU_OP_AI:
        return add(a, b, 1);
    case SPU_OP_SF:
    case SPU_OP_SFI:
        return add(b, a, -1);
    case SPU_OP_SHLI:
        return (guint32)insn->immediate < 32 ? add(constant(0), a, G_GINT64_CONSTANT(1) << insn->immediate) : opaque;
    case SPU_OP_ORI:
    case SPU_OP_ROTQBYI:
    case SPU_OP_SHLQBYI:
        return insn->immediate == 0 ? a : opaque;
    case SPU_OP_OR:
        return spu_value_key(a) == spu_value_key(b) ? a : opaque;
    case SPU_OP_AND:
        return spu_value_key(a) == spu_value_key(b) ? a : sampled(opaque, a, b, a.sample & b.sample);
    case SPU_OP_CEQ:
    case SPU_OP_CEQI:
        return sampled(opaque, a, b, a.sample == b.sample ? G_MAXUINT32 : 0);
    case SPU_OP_CGT:
    case SPU_OP_CGTI:
        return sampled(opaque, a, b, (gint32)a.sample > (gint32)b.sample ? G_MAXUINT32 : 0);
    case SPU_OP_CLGT:
    case SPU_OP_CLGTI:
        return sampled(opaque, a, b, a.sample > b.sample ? G_MAXUINT32 : 0);
    default:
        return opaque;
    }
}

SpuValue spu_value_address(const SpuInsn *insn, const SpuValue inputs[SPU_MAX_READS])
{
    if (spu_op_has_operand(insn->op, SPU_OPERAND_ABS18))
        return constant((gint32)(spu_insn_target(insn, 0) & ~15u));
    return add(inputs[0], spu_op_has_operand(insn->op, SPU_OPERAND_RB) ? inputs[1] : constant(insn->immediate), 1);
}
