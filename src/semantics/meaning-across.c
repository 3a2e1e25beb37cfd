/* The instructions that move bits across the quadword: shifts, shuffles, masks and gathers. */
#include "semantics/meaning-private.h"

typedef enum { NONE, BYTES, BITS, SHUFFLE, INSERT, SPREAD, GATHER, OR_WORDS, EXTEND_WORDS } Family;
typedef enum { LEFT, RIGHT, ROUND } Direction;

static const struct {
    guint8 family;
    guint8 detail;    /* a Direction, or the bits of an element */
    guint8 count_bit; /* where in its word the count of a shift starts */
} meanings[SPU_N_OPS + 1] = {
    [SPU_OP_SHLQBY] = {BYTES, LEFT, 0},   [SPU_OP_SHLQBYI] = {BYTES, LEFT, 0},   [SPU_OP_SHLQBYBI] = {BYTES, LEFT, 3},
    [SPU_OP_ROTQMBY] = {BYTES, RIGHT, 0}, [SPU_OP_ROTQMBYI] = {BYTES, RIGHT, 0}, [SPU_OP_ROTQMBYBI] = {BYTES, RIGHT, 3},
    [SPU_OP_ROTQBY] = {BYTES, ROUND, 0},  [SPU_OP_ROTQBYI] = {BYTES, ROUND, 0},  [SPU_OP_ROTQBYBI] = {BYTES, ROUND, 3},
    [SPU_OP_SHLQBI] = {BITS, LEFT, 0},    [SPU_OP_SHLQBII] = {BITS, LEFT, 0},    [SPU_OP_ROTQMBI] = {BITS, RIGHT, 0},
    [SPU_OP_ROTQMBII] = {BITS, RIGHT, 0}, [SPU_OP_ROTQBI] = {BITS, ROUND, 0},    [SPU_OP_ROTQBII] = {BITS, ROUND, 0},
    [SPU_OP_SHUFB] = {SHUFFLE, 8, 0},     [SPU_OP_CBD] = {INSERT, 8, 0},         [SPU_OP_CBX] = {INSERT, 8, 0},
    [SPU_OP_CHD] = {INSERT, 16, 0},       [SPU_OP_CHX] = {INSERT, 16, 0},        [SPU_OP_CWD] = {INSERT, 32, 0},
    [SPU_OP_CWX] = {INSERT, 32, 0},       [SPU_OP_CDD] = {INSERT, 64, 0},        [SPU_OP_CDX] = {INSERT, 64, 0},
    [SPU_OP_FSM] = {SPREAD, 32, 0},       [SPU_OP_FSMH] = {SPREAD, 16, 0},       [SPU_OP_FSMB] = {SPREAD, 8, 0},
    [SPU_OP_FSMBI] = {SPREAD, 8, 0},      [SPU_OP_GB] = {GATHER, 32, 0},         [SPU_OP_GBH] = {GATHER, 16, 0},
    [SPU_OP_GBB] = {GATHER, 8, 0},        [SPU_OP_ORX] = {OR_WORDS, 32, 0},      [SPU_OP_XSWD] = {EXTEND_WORDS, 32, 0},
};

/* The preferred word of the operand @index, which past the registers is the immediate. */
static SpuTerm scalar(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands, guint index)
{
    return insn->reads[index] == SPU_NO_REGISTER ? spu_immediate_term(terms, insn, operands)
                                                 : operands->reads[index].words[0];
}

static SpuTerm count_of(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands, guint width)
{
    SpuTerm count = spu_term_extract(terms, scalar(terms, insn, operands, 1), meanings[insn->op].count_bit, width);
    return meanings[insn->op].detail == RIGHT ? spu_term_scale(terms, count, G_MAXUINT32, 0) : count;
}

SpuTerm spu_meaning_of_alignment(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    if (meanings[insn->op].family == INSERT)
        return spu_term_extract(
            terms, spu_term_add(terms, scalar(terms, insn, operands, 0), scalar(terms, insn, operands, 1)), 0, 4);
    return meanings[insn->op].family == BYTES ? count_of(terms, insn, operands, 4) : SPU_NO_TERM;
}

static SpuQuadTerm shift_bytes(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    Direction direction = meanings[insn->op].detail;
    SpuTerm count = count_of(terms, insn, operands, direction == ROUND ? 4 : 5);
    SpuTerm zero = spu_term_constant(terms, 32, 0), bytes[SPU_QUAD_BYTES];
    SpuTerm padded[2 * SPU_QUAD_WORDS] = {0, 0, 0, 0, zero, zero, zero, zero};
    memcpy(padded, operands->reads[0].words, sizeof operands->reads[0].words);
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        bytes[i] = spu_term_pick(terms, spu_term_scale(terms, count, direction == RIGHT ? G_MAXUINT32 : 1, i), padded);
        if (direction != ROUND)
            bytes[i] =
                spu_term_select(terms, spu_term_extract(terms, count, 4, 1), spu_term_constant(terms, 8, 0), bytes[i]);
    }
    return spu_quad_term_of_elements(terms, bytes, 8);
}

static SpuQuadTerm shift_bits(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    Direction direction = meanings[insn->op].detail;
    const SpuTerm *words = operands->reads[0].words;
    SpuTerm count = spu_term_extend(terms, count_of(terms, insn, operands, 3), 32, false);
    SpuTerm back = spu_term_scale(terms, count, G_MAXUINT32, 32), zero = spu_term_constant(terms, 32, 0);
    SpuTermKind along = direction == RIGHT ? SPU_TERM_SHIFT_RIGHT : SPU_TERM_SHIFT_LEFT;
    SpuTermKind against = direction == RIGHT ? SPU_TERM_SHIFT_LEFT : SPU_TERM_SHIFT_RIGHT;
    SpuQuadTerm result;
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        guint from = direction == RIGHT ? i - 1 : i + 1;
        SpuTerm neighbour = from < SPU_QUAD_WORDS ? words[from] : direction == ROUND ? words[0] : zero;
        result.words[i] = spu_term_or(terms, spu_term_shift(terms, along, words[i], count),
                                      spu_term_shift(terms, against, neighbour, back));
    }
    return result;
}

static SpuTerm shuffle_byte(SpuTerms *terms, SpuTerm control, const SpuTerm *words)
{
    SpuTerm is_special = spu_term_extract(terms, control, 7, 1);
    SpuTerm picked = spu_term_pick(terms, spu_term_extract(terms, control, 0, 5), words);
    if (is_special == spu_term_constant(terms, 1, 0))
        return picked;
    SpuTerm high = spu_term_select(terms, spu_term_extract(terms, control, 5, 1), spu_term_constant(terms, 8, 0x80),
                                   spu_term_constant(terms, 8, 0xff));
    SpuTerm special =
        spu_term_select(terms, spu_term_extract(terms, control, 6, 1), high, spu_term_constant(terms, 8, 0));
    return spu_term_select(terms, is_special, special, picked);
}

static SpuQuadTerm shuffle(SpuTerms *terms, const SpuOperandTerms *operands)
{
    SpuTerm words[2 * SPU_QUAD_WORDS], bytes[SPU_QUAD_BYTES];
    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = operands->reads[i / SPU_QUAD_WORDS].words[i % SPU_QUAD_WORDS];
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        bytes[i] = shuffle_byte(terms, spu_quad_term_element(terms, &operands->reads[2], 8, i), words);
    return spu_quad_term_of_elements(terms, bytes, 8);
}

static SpuQuadTerm insertion_control(SpuTerms *terms, SpuTerm address, guint size)
{
    guint dropped = g_bit_storage(size) - 1;
    SpuTerm element = spu_term_extract(terms, address, dropped, 4 - dropped), bytes[SPU_QUAD_BYTES];
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        bytes[i] = spu_term_select(terms, spu_term_equal(terms, element, spu_term_like(terms, element, i / size)),
                                   spu_term_constant(terms, 8, 4 - MIN(size, 4) + i % size),
                                   spu_term_constant(terms, 8, SPU_QUAD_BYTES + i));
    return spu_quad_term_of_elements(terms, bytes, 8);
}

static SpuQuadTerm spread(SpuTerms *terms, SpuTerm bits, guint width)
{
    SpuTerm elements[SPU_QUAD_BYTES];
    for (guint i = 0, count = 128 / width; i < count; i++)
        elements[i] = spu_term_spread(terms, spu_term_extract(terms, bits, count - 1 - i, 1), width);
    return spu_quad_term_of_elements(terms, elements, width);
}

static SpuQuadTerm in_preferred_slot(SpuTerms *terms, SpuTerm value)
{
    SpuTerm zero = spu_term_constant(terms, 32, 0);
    return (SpuQuadTerm){{spu_term_extend(terms, value, 32, false), zero, zero, zero}};
}

static SpuQuadTerm gather(SpuTerms *terms, const SpuQuadTerm *source, guint width)
{
    SpuTerm bits[SPU_QUAD_BYTES];
    for (guint i = 0; i < 128 / width; i++)
        bits[i] = spu_term_extract(terms, spu_quad_term_element(terms, source, width, i), 0, 1);
    return in_preferred_slot(terms, spu_term_concat_all(terms, bits, 128 / width));
}

static SpuTerm sign_of(SpuTerms *terms, SpuTerm word)
{
    return spu_term_spread(terms, spu_term_extract(terms, word, 31, 1), 32);
}

bool spu_meaning_across(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands, SpuQuadTerm *result)
{
    const SpuTerm *a = operands->reads[0].words;
    guint width = meanings[insn->op].detail;
    switch (meanings[insn->op].family) {
    case BYTES:
        *result = shift_bytes(terms, insn, operands);
        return true;
    case BITS:
        *result = shift_bits(terms, insn, operands);
        return true;
    case SHUFFLE:
        *result = shuffle(terms, operands);
        return true;
    case INSERT:
        *result = insertion_control(terms, spu_meaning_of_alignment(terms, insn, operands), width / 8);
        return true;
    case SPREAD:
        *result = spread(terms, scalar(terms, insn, operands, 0), width);
        return true;
    case GATHER:
        *result = gather(terms, &operands->reads[0], width);
        return true;
    case OR_WORDS:
        *result = in_preferred_slot(terms,
                                    spu_term_or(terms, spu_term_or(terms, a[0], a[1]), spu_term_or(terms, a[2], a[3])));
        return true;
    case EXTEND_WORDS:
        *result = (SpuQuadTerm){{sign_of(terms, a[1]), a[1], sign_of(terms, a[3]), a[3]}};
        return true;
    default:
        return false;
    }
}
