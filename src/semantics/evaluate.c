#include "semantics/evaluate.h"

#include "semantics/integer.def"
#include "semantics/quadword.def"

typedef U32x4 (*Evaluator)(U32x4 ra, U32x4 rb, U32x4 rc, U32x4 rt, guint32 i);

#define DEFINE_EVALUATOR(id, Type, result)                                                                             \
    static U32x4 evaluate_##id(U32x4 ra, U32x4 rb, U32x4 rc, U32x4 rt, guint32 i)                                      \
    {                                                                                                                  \
        G_GNUC_UNUSED const Type a = (Type)ra, b = (Type)rb, c = (Type)rc, t = (Type)rt;                               \
        return (U32x4)(result);                                                                                        \
    }
#define LIST_EVALUATOR(id, ...) [SPU_OP_##id] = evaluate_##id,

SPU_INTEGER_ROWS(DEFINE_EVALUATOR)
SPU_QUADWORD_ROWS(DEFINE_EVALUATOR)

static const Evaluator evaluators[SPU_N_OPS + 1] = {SPU_INTEGER_ROWS(LIST_EVALUATOR) SPU_QUADWORD_ROWS(LIST_EVALUATOR)};

static U32x4 to_vector(const SpuWords *quad)
{
    const guint32 *words = quad->words;
    return spu_vector_of_halves((guint64)words[0] << 32 | words[1], (guint64)words[2] << 32 | words[3]);
}

bool spu_evaluate(const SpuInsn *insn, const SpuWords inputs[SPU_MAX_READS], SpuWords *result)
{
    static const SpuOperand fields[] = {SPU_OPERAND_RA, SPU_OPERAND_RB, SPU_OPERAND_RC, SPU_OPERAND_RT};
    if (!evaluators[insn->op] || insn->unit == SPU_UNIT_CH)
        return false;
    U32x4 values[G_N_ELEMENTS(fields)] = {0};
    for (guint field = 0, read = 0; field < G_N_ELEMENTS(fields); field++)
        if (spu_ops[insn->op].fields_read & 1 << fields[field])
            values[field] = to_vector(&inputs[read++]);
    U32x4 value = evaluators[insn->op](values[0], values[1], values[2], values[3], (guint32)insn->immediate);
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        result->words[word] = value[spu_lane(word, SPU_QUAD_WORDS)];
    return true;
}
