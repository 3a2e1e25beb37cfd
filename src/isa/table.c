#include "isa/isa.h"

#define OPCODE_BITS 11 /* the longest opcode */
#define NAME_SLOTS 1024
#define LONGEST_MNEMONIC 9

/* The short names that instructions.def uses. */
enum {
    F_RT = 1 << SPU_OPERAND_RT,
    F_RA = 1 << SPU_OPERAND_RA,
    F_RB = 1 << SPU_OPERAND_RB,
    F_RC = 1 << SPU_OPERAND_RC,
    WRITES = SPU_IS_WRITES,
    OPTIONAL = SPU_IS_OPTIONAL,
    ALIAS = SPU_IS_ALIAS,
    LOAD = SPU_IS_LOAD,
    STORE = SPU_IS_STORE,
    BRANCH = SPU_IS_BRANCH,
    CONDITIONAL = SPU_IS_CONDITIONAL,
    INDIRECT = SPU_IS_INDIRECT,
    CALL = SPU_IS_CALL,
    HINT = SPU_IS_HINT,
    STOP = SPU_IS_STOP,
    SYNC = SPU_IS_SYNC,
    HALT = SPU_IS_HALT,
    CHANNEL = SPU_IS_CHANNEL,
    FPSCR = SPU_IS_FPSCR,
    FLOAT = SPU_IS_FLOAT,
    EDP_ONLY = SPU_IS_EDP_ONLY,
};

#define OPERANDS(a, b, c, d, ...) SPU_OPERAND_##a, SPU_OPERAND_##b, SPU_OPERAND_##c, SPU_OPERAND_##d
#define SPU_INSN(id, mnemonic, word, bits, unit, reads, flags, ...)                                                    \
    {mnemonic, word, flags, bits, SPU_UNIT_##unit, reads, {OPERANDS(__VA_ARGS__, NONE, NONE, NONE, NONE)}},

const SpuOpInfo spu_ops[SPU_N_OPS + 1] = {
#include "isa/instructions.def"
    {"(invalid)", 0, STOP, 0, SPU_UNIT_BR, 0, {SPU_OPERAND_NONE}},
};

#define ANY G_MININT32, G_MAXINT32

/* The ranges are those that GNU as enforces. */
const SpuOperandInfo spu_operands[SPU_N_OPERANDS] = {
    [SPU_OPERAND_RT] = {0, 7, 0, false, 0, 127, ANY},
    [SPU_OPERAND_RA] = {7, 7, 0, false, 0, 127, ANY},
    [SPU_OPERAND_RB] = {14, 7, 0, false, 0, 127, ANY},
    [SPU_OPERAND_RC] = {0, 7, 0, false, 0, 127, ANY},
    [SPU_OPERAND_BASE] = {7, 7, 0, false, 0, 127, ANY},
    [SPU_OPERAND_CH] = {7, 7, 0, false, 0, 127, ANY},
    [SPU_OPERAND_SPR] = {7, 7, 0, false, 0, 127, ANY},
    [SPU_OPERAND_S3] = {14, 7, 0, true, ANY, ANY},
    [SPU_OPERAND_S6] = {14, 7, 0, true, -32, 31, -31, 0},
    [SPU_OPERAND_S7] = {14, 7, 0, true, -64, 63, -63, 0},
    [SPU_OPERAND_S7N] = {14, 7, 0, true, ANY, ANY},
    [SPU_OPERAND_U3] = {14, 7, 0, false, ANY, ANY},
    [SPU_OPERAND_U5] = {14, 7, 0, false, 0, 127, 0, 31},
    [SPU_OPERAND_U6] = {14, 7, 0, false, 0, 127, 0, 63},
    [SPU_OPERAND_U7] = {14, 7, 0, false, ANY, ANY},
    [SPU_OPERAND_S10] = {14, 10, 0, true, -512, 511, ANY},
    [SPU_OPERAND_S10B] = {14, 10, 0, true, -512, 511, -128, 255},
    [SPU_OPERAND_S14] = {14, 10, 4, true, -8192, 8191, ANY},
    [SPU_OPERAND_U14] = {0, 14, 0, false, 0, 16383, ANY},
    [SPU_OPERAND_S16] = {7, 16, 0, true, -32768, 32767, ANY},
    [SPU_OPERAND_X16] = {7, 16, 0, false, -32768, 65535, ANY},
    [SPU_OPERAND_U18] = {7, 18, 0, false, 0, 262143, ANY},
    [SPU_OPERAND_ABS18] = {7, 16, 2, false, -131072, 262143, ANY},
    [SPU_OPERAND_REL18] = {7, 16, 2, true, -262144, 262143, ANY},
    [SPU_OPERAND_SCALE173] = {14, 8, 0, false, 0, 127, ANY},
    [SPU_OPERAND_SCALE155] = {14, 8, 0, false, 0, 127, ANY},
    [SPU_OPERAND_HINTED] = {0, 9, 2, true, -1024, 1023, ANY},
    [SPU_OPERAND_HINTED_I] = {0, 9, 2, true, -1024, 1023, ANY},
};

/* Two indexes of the table, made once and never changed. */
typedef struct {
    guint8 by_opcode[1 << OPCODE_BITS];
    guint8 plainer[SPU_N_OPS]; /* the next op with this opcode, which has fewer feature bits set */
    guint8 by_name[NAME_SLOTS];
    guint64 names[SPU_N_OPS]; /* as pack_name() makes them */
} Index;

/* Seven bits for each of at most LONGEST_MNEMONIC characters, in lower case; 0 unless all are ASCII. */
static guint64 pack_name(const char *name, gsize length)
{
    guint64 packed = 0;
    guint all = 0;
    for (gsize i = 0; i < length; i++) {
        packed = packed << 7 | (guint8)name[i] | 0x20;
        all |= (guint8)name[i];
    }
    return all < 0x80 ? packed : 0;
}

static guint first_slot(guint64 packed)
{
    const guint64 golden_ratio = 0x9e3779b97f4a7c15;
    return (packed * golden_ratio >> 32) % NAME_SLOTS;
}

static void index_opcode(Index *index, SpuOp op)
{
    guint first = spu_ops[op].base_word >> (32 - OPCODE_BITS);
    guint8 *link = &index->by_opcode[first];
    while (*link != SPU_OP_INVALID && spu_ops[*link].base_word > spu_ops[op].base_word)
        link = &index->plainer[*link];
    index->plainer[op] = *link;
    *link = op;
    for (guint rest = 1; rest < 1u << (OPCODE_BITS - spu_ops[op].opcode_bits); rest++)
        index->by_opcode[first + rest] = op;
}

static const Index *get_index(void)
{
    static Index index;
    static gsize built;
    if (g_once_init_enter(&built)) {
        memset(&index, SPU_OP_INVALID, sizeof index);
        for (SpuOp op = 0; op < SPU_N_OPS; op++) {
            index.names[op] = pack_name(spu_ops[op].mnemonic, strlen(spu_ops[op].mnemonic));
            guint slot = first_slot(index.names[op]);
            while (index.by_name[slot] != SPU_OP_INVALID)
                slot = (slot + 1) % NAME_SLOTS;
            index.by_name[slot] = op;
            if (!(spu_ops[op].flags & SPU_IS_ALIAS))
                index_opcode(&index, op);
        }
        g_once_init_leave(&built, 1);
    }
    return &index;
}

SpuOp spu_op_find(const char *mnemonic, gsize length)
{
    const Index *index = get_index();
    if (length > LONGEST_MNEMONIC)
        return SPU_OP_INVALID;
    guint64 packed = pack_name(mnemonic, length);
    for (guint slot = first_slot(packed);; slot = (slot + 1) % NAME_SLOTS) {
        SpuOp op = index->by_name[slot];
        if (op == SPU_OP_INVALID || index->names[op] == packed)
            return op;
    }
}

SpuOp spu_op_of_word(guint32 word)
{
    const Index *index = get_index();
    SpuOp op = index->by_opcode[word >> (32 - OPCODE_BITS)];
    while ((word & spu_ops[op].base_word) != spu_ops[op].base_word)
        op = index->plainer[op];
    return op;
}

guint spu_op_count_operands(SpuOp op)
{
    guint count = 0;
    while (count < SPU_MAX_OPERANDS && spu_ops[op].operands[count] != SPU_OPERAND_NONE)
        count++;
    return count;
}
