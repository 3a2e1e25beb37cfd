#include "transform/values/forms.h"

typedef struct {
    guint8 with_immediate, with_register; /* SpuOp */
    guint8 lane_bytes;                    /* that the immediate fills */
    gint16 min, max;                      /* what the assembler takes without a warning */
} ImmediateForm;

#define FORM(with_immediate, with_register, ...)                                                                       \
    {                                                                                                                  \
        SPU_OP_##with_immediate, SPU_OP_##with_register, __VA_ARGS__                                                   \
    }

/* clang-format off */
static const ImmediateForm forms[] = {
    FORM(AI, A, 4, -512, 511),          FORM(AHI, AH, 2, -512, 511),
    FORM(SFI, SF, 4, -512, 511),        FORM(SFHI, SFH, 2, -512, 511),
    FORM(MPYI, MPY, 4, -512, 511),      FORM(MPYUI, MPYU, 4, -512, 511),
    FORM(ANDI, AND, 4, -512, 511),      FORM(ANDHI, AND, 2, -512, 511),     FORM(ANDBI, AND, 1, -128, 127),
    FORM(ORI, OR, 4, -512, 511),        FORM(ORHI, OR, 2, -512, 511),       FORM(ORBI, OR, 1, -128, 127),
    FORM(XORI, XOR, 4, -512, 511),      FORM(XORHI, XOR, 2, -512, 511),     FORM(XORBI, XOR, 1, -128, 127),
    FORM(CEQI, CEQ, 4, -512, 511),      FORM(CEQHI, CEQH, 2, -512, 511),    FORM(CEQBI, CEQB, 1, -128, 127),
    FORM(CGTI, CGT, 4, -512, 511),      FORM(CGTHI, CGTH, 2, -512, 511),    FORM(CGTBI, CGTB, 1, -128, 127),
    FORM(CLGTI, CLGT, 4, -512, 511),    FORM(CLGTHI, CLGTH, 2, -512, 511),  FORM(CLGTBI, CLGTB, 1, -128, 127),
    FORM(SHLI, SHL, 4, 0, 63),          FORM(SHLHI, SHLH, 2, 0, 31),
    FORM(ROTI, ROT, 4, -63, 63),        FORM(ROTHI, ROTH, 2, -31, 31),
    FORM(ROTMI, ROTM, 4, -63, 0),       FORM(ROTHMI, ROTHM, 2, -31, 0),
    FORM(ROTMAI, ROTMA, 4, -63, 0),     FORM(ROTMAHI, ROTMAH, 2, -31, 0),
    FORM(SHLQBYI, SHLQBY, 4, 0, 31),    FORM(ROTQBYI, ROTQBY, 4, -15, 15),  FORM(ROTQMBYI, ROTQMBY, 4, -31, 0),
    FORM(SHLQBII, SHLQBI, 4, 0, 7),     FORM(ROTQBII, ROTQBI, 4, 0, 7),     FORM(ROTQMBII, ROTQMBI, 4, -7, 0),
    FORM(CBD, CBX, 4, 0, 63),           FORM(CHD, CHX, 4, 0, 63),
    FORM(CWD, CWX, 4, 0, 63),           FORM(CDD, CDX, 4, 0, 63),
};
/* clang-format on */

guint spu_op_count_reads(SpuOp op)
{
    guint count = 0;
    for (guint fields = spu_ops[op].fields_read; fields; fields &= fields - 1)
        count++;
    return count;
}

bool spu_op_commutes(SpuOp op)
{
    static const guint8 ops[] = {SPU_OP_A,    SPU_OP_AH,    SPU_OP_AND,   SPU_OP_OR,     SPU_OP_XOR,    SPU_OP_NAND,
                                 SPU_OP_NOR,  SPU_OP_EQV,   SPU_OP_CEQ,   SPU_OP_CEQH,   SPU_OP_CEQB,   SPU_OP_CG,
                                 SPU_OP_AVGB, SPU_OP_ABSDB, SPU_OP_MPY,   SPU_OP_MPYU,   SPU_OP_MPYA,   SPU_OP_MPYS,
                                 SPU_OP_ADDX, SPU_OP_CGX,   SPU_OP_MPYHH, SPU_OP_MPYHHU, SPU_OP_MPYHHA, SPU_OP_MPYHHAU,
                                 SPU_OP_CBX,  SPU_OP_CHX,   SPU_OP_CWX,   SPU_OP_CDX};
    return memchr(ops, (int)op, sizeof ops) != NULL;
}

guint spu_op_lane_bytes(SpuOp op)
{
    static const guint8 on_bytes[] = {SPU_OP_AND,   SPU_OP_ANDC, SPU_OP_OR,    SPU_OP_ORC,  SPU_OP_XOR,
                                      SPU_OP_NAND,  SPU_OP_NOR,  SPU_OP_EQV,   SPU_OP_SELB, SPU_OP_CEQB,
                                      SPU_OP_CLGTB, SPU_OP_CGTB, SPU_OP_ABSDB, SPU_OP_AVGB, SPU_OP_CNTB};
    static const guint8 on_halfwords[] = {SPU_OP_AH,   SPU_OP_SFH,  SPU_OP_CEQH,  SPU_OP_CGTH,   SPU_OP_CLGTH,
                                          SPU_OP_SHLH, SPU_OP_ROTH, SPU_OP_ROTHM, SPU_OP_ROTMAH, SPU_OP_XSBH};
    if (spu_unit_pipe(spu_ops[op].unit) == SPU_PIPE_ODD)
        return SPU_QUAD_BYTES;
    if (memchr(on_bytes, (int)op, sizeof on_bytes))
        return 1;
    if (memchr(on_halfwords, (int)op, sizeof on_halfwords))
        return 2;
    return op == SPU_OP_XSWD ? 8 : 4;
}

bool spu_op_makes_insertion(SpuOp op)
{
    static const guint8 ops[] = {SPU_OP_CBD, SPU_OP_CHD, SPU_OP_CWD, SPU_OP_CDD,
                                 SPU_OP_CBX, SPU_OP_CHX, SPU_OP_CWX, SPU_OP_CDX};
    return memchr(ops, (int)op, sizeof ops) != NULL;
}

bool spu_op_is_pure(SpuOp op)
{
    const SpuWords inputs[SPU_MAX_READS] = {0};
    SpuWords result;
    return spu_evaluate(&(SpuInsn){.op = (guint8)op, .unit = spu_ops[op].unit}, inputs, &result);
}

SpuWords spu_op_apply(SpuOp op, const SpuWords inputs[SPU_MAX_READS])
{
    SpuWords result = {0};
    spu_evaluate(&(SpuInsn){.op = (guint8)op, .unit = spu_ops[op].unit}, inputs, &result);
    return result;
}

SpuOp spu_register_form(SpuOp op, gint32 immediate, SpuWords *constant)
{
    if (op == SPU_OP_IOHL) {
        *constant = spu_words_splat((guint16)immediate);
        return SPU_OP_OR;
    }
    for (const ImmediateForm *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        if (form->with_immediate == op) {
            *constant = spu_words_splat_lanes((guint32)immediate, form->lane_bytes);
            return form->with_register;
        }
    }
    return SPU_OP_INVALID;
}

SpuOp spu_immediate_form(SpuOp op, const SpuWords *constant, gint32 *immediate)
{
    for (const ImmediateForm *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        if (form->with_register != op)
            continue;
        guint32 lane = spu_words_lane(constant, 0, form->lane_bytes), sign = 1u << (8 * form->lane_bytes - 1);
        gint32 value = (gint32)((lane ^ sign) - sign);
        SpuWords filled = spu_words_splat_lanes(lane, form->lane_bytes);
        if (value >= form->min && value <= form->max && spu_words_equal(&filled, constant)) {
            *immediate = value;
            return form->with_immediate;
        }
    }
    return SPU_OP_INVALID;
}

SpuWords spu_words_splat_lanes(guint32 value, guint bytes)
{
    guint32 mask = spu_lane_mask(bytes);
    return spu_words_splat((value & mask) * (G_MAXUINT32 / mask));
}

static guint lane_shift(guint index, guint bytes)
{
    return 32 - 8 * (index * bytes % 4 + bytes);
}

guint32 spu_words_lane(const SpuWords *self, guint index, guint bytes)
{
    return self->words[index * bytes / 4] >> lane_shift(index, bytes) & spu_lane_mask(bytes);
}

void spu_words_set_lane(SpuWords *self, guint index, guint bytes, guint32 value)
{
    guint32 *word = &self->words[index * bytes / 4], mask = spu_lane_mask(bytes);
    guint shift = lane_shift(index, bytes);
    *word = (*word & ~(mask << shift)) | (value & mask) << shift;
}
