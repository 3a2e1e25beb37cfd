/* The instruction table, and instructions decoded from it. */
#pragma once
#include "base/limits.h"

#include <glib.h>
#include <stdbool.h>

#define SPU_N_REGISTERS 128
#define SPU_NO_REGISTER 128
#define SPU_QUAD_BYTES 16u
#define SPU_MAX_OPERANDS 4
#define SPU_MAX_READS 3
#define SPU_ADDRESS_MASK (SPU_LOCAL_STORE_SIZE - 4) /* wraps the address of an instruction */
#define SPU_NO_ADDRESS G_MAXUINT32
#define SPU_HINT_REACH_BYTES 1024 /* a hint names a branch up to this far back, or a word less ahead */
#define SPU_WORD_NOP 0x40200000u
#define SPU_WORD_LNOP 0x00200000u
#define SPU_WORD_HBRP 0x35900000u

/* Before a hot loop over operands, which -O2 would leave a loop. */
#define SPU_UNROLLED _Pragma("GCC unroll 4")

typedef enum {
#define SPU_INSN(id, ...) SPU_OP_##id,
#include "isa/instructions.def"
#undef SPU_INSN
    SPU_N_OPS,
    SPU_OP_INVALID = SPU_N_OPS,
} SpuOp;

typedef enum { SPU_PIPE_EVEN, SPU_PIPE_ODD } SpuPipe;

/* The even pipe's units come first. */
typedef enum {
    SPU_UNIT_FX, /* simple fixed point */
    SPU_UNIT_WS, /* word shifts and rotates */
    SPU_UNIT_BO, /* byte operations */
    SPU_UNIT_SP, /* single precision */
    SPU_UNIT_FI, /* integer multiplies and conversions, on the floating-point unit */
    SPU_UNIT_DP, /* double precision */
    SPU_UNIT_NOP,
    SPU_UNIT_LNOP,
    SPU_UNIT_LS, /* loads and stores */
    SPU_UNIT_SH, /* shuffles and quadword shifts */
    SPU_UNIT_BR, /* branches, stops and syncs */
    SPU_UNIT_HB, /* hints */
    SPU_UNIT_CH, /* channels and special registers */
    SPU_N_UNITS,
} SpuUnit;

typedef enum {
    SPU_IS_WRITES = 1 << 0,   /* rt is a result */
    SPU_IS_OPTIONAL = 1 << 1, /* the first operand may be left out */
    SPU_IS_ALIAS = 1 << 2,    /* another name for an encoding: assembled, never decoded */
    SPU_IS_LOAD = 1 << 3,
    SPU_IS_STORE = 1 << 4,
    SPU_IS_BRANCH = 1 << 5,
    SPU_IS_CONDITIONAL = 1 << 6,
    SPU_IS_INDIRECT = 1 << 7,
    SPU_IS_CALL = 1 << 8,
    SPU_IS_HINT = 1 << 9, /* names a branch, which hbrp does not */
    SPU_IS_STOP = 1 << 10,
    SPU_IS_SYNC = 1 << 11,
    SPU_IS_HALT = 1 << 12,
    SPU_IS_CHANNEL = 1 << 13,
    SPU_IS_FPSCR = 1 << 14, /* reads or writes the whole FPSCR */
    SPU_IS_FLOAT = 1 << 15, /* may obey the FPSCR's modes or set its flags */
    SPU_IS_EDP_ONLY = 1 << 16,
} SpuOpFlags;

/* Values are as written in source: offsets and distances in bytes, and conversions by their scale. */
typedef enum {
    SPU_OPERAND_NONE,
    SPU_OPERAND_RT,
    SPU_OPERAND_RA,
    SPU_OPERAND_RB,
    SPU_OPERAND_RC,
    SPU_OPERAND_BASE, /* ra, in parentheses after a displacement */
    SPU_OPERAND_CH,
    SPU_OPERAND_SPR,
    SPU_OPERAND_S3,
    SPU_OPERAND_S6,
    SPU_OPERAND_S7,
    SPU_OPERAND_S7N,
    SPU_OPERAND_U3,
    SPU_OPERAND_U5,
    SPU_OPERAND_U6,
    SPU_OPERAND_U7,
    SPU_OPERAND_S10,
    SPU_OPERAND_S10B,
    SPU_OPERAND_S14,
    SPU_OPERAND_U14,
    SPU_OPERAND_S16,
    SPU_OPERAND_X16,
    SPU_OPERAND_U18,
    SPU_OPERAND_ABS18,
    SPU_OPERAND_REL18,
    SPU_OPERAND_SCALE173,
    SPU_OPERAND_SCALE155,
    SPU_OPERAND_HINTED,   /* the distance to the branch that hbra or hbrr names */
    SPU_OPERAND_HINTED_I, /* likewise for hbr, which keeps its high bits elsewhere */
    SPU_N_OPERANDS,
} SpuOperand;

typedef struct {
    guint8 shift, bits; /* the field */
    guint8 dropped;     /* low bits of the value that the field does not hold */
    bool is_signed;
    gint32 min, max;           /* an error outside */
    gint32 warn_min, warn_max; /* a warning outside */
} SpuOperandInfo;

typedef struct {
    const char *mnemonic;
    guint32 base_word;
    guint32 flags; /* SpuOpFlags */
    guint8 opcode_bits;
    guint8 unit;
    guint8 fields_read; /* 1 << operand, for RT, RA, RB and RC */
    guint8 operands[SPU_MAX_OPERANDS];
} SpuOpInfo;

/* An instruction, wherever it may lie. */
typedef struct {
    guint32 word;
    guint32 flags;               /* SpuOpFlags */
    gint32 immediate;            /* the one operand that is no register and no hinted branch; a channel's number too */
    gint16 hinted;               /* bytes from a hint to its branch */
    guint8 op;                   /* SpuOp; never an alias */
    guint8 unit;                 /* SpuUnit */
    guint8 rt, ra, rb, rc;       /* the fields, whether or not this op has them */
    guint8 reads[SPU_MAX_READS]; /* in the order ra, rb, rc, rt, then SPU_NO_REGISTER */
    guint8 write;                /* or SPU_NO_REGISTER */
} SpuInsn;

/* SPU_OP_INVALID has a row too. */
extern const SpuOpInfo spu_ops[SPU_N_OPS + 1];
extern const SpuOperandInfo spu_operands[SPU_N_OPERANDS];

/* Ignores case. SPU_OP_INVALID if there is none. */
SpuOp spu_op_find(const char *mnemonic, gsize length);
SpuOp spu_op_of_word(guint32 word);
guint spu_op_count_operands(SpuOp op);
/* Whether its value counts from the instruction's own address. */
bool spu_operand_is_distance(SpuOperand operand);

/* @word with the operand's field replaced. Bits of @value that do not fit are dropped. */
guint32 spu_operand_insert(SpuOp op, SpuOperand operand, guint32 word, gint32 value);
gint32 spu_operand_extract(SpuOp op, SpuOperand operand, guint32 word);

void spu_insn_decode_into(guint32 word, SpuInsn *result);

/* Copying the result at once waits for each of the small stores to it, so hot loops say where it goes instead. */
static inline SpuInsn spu_insn_decode(guint32 word)
{
    SpuInsn insn;
    spu_insn_decode_into(word, &insn);
    return insn;
}

SpuInsn spu_insn_with_operand(const SpuInsn *self, SpuOperand operand, gint32 value);
/* Whether its text assembles to the same word: no unused bit is set and every operand is in range. */
bool spu_insn_is_canonical(const SpuInsn *self);
/* The address in a REL18 or ABS18 operand of an instruction at @address, else SPU_NO_ADDRESS. */
guint32 spu_insn_target(const SpuInsn *self, guint32 address);
/* Appends the operands, as in "$3,16($4)". Distances print as ".+8". @spellings may be NULL; an entry that is not
 * replaces the operand at that index of the op's row. */
void spu_insn_print_operands(const SpuInsn *self, const char *const spellings[SPU_MAX_OPERANDS], GString *out);
/* The mnemonic, a space and the operands. */
void spu_insn_print(const SpuInsn *self, GString *out);

static inline bool spu_op_has_operand(SpuOp op, SpuOperand operand)
{
    const guint8 *operands = spu_ops[op].operands;
    return operands[0] == operand || operands[1] == operand || operands[2] == operand || operands[3] == operand;
}

/* Where the operand's field starts. The high bits of a hinted branch lie elsewhere. */
static inline guint spu_operand_shift(SpuOp op, SpuOperand operand)
{
    const guint four_register_rt_shift = 21;
    bool is_moved = operand == SPU_OPERAND_RT && spu_ops[op].operands[3] == SPU_OPERAND_RC;
    return is_moved ? four_register_rt_shift : spu_operands[operand].shift;
}

static inline SpuPipe spu_unit_pipe(guint unit)
{
    return unit >= SPU_UNIT_LNOP ? SPU_PIPE_ODD : SPU_PIPE_EVEN;
}

static inline SpuPipe spu_insn_pipe(const SpuInsn *self)
{
    return spu_unit_pipe(self->unit);
}

static inline bool spu_insn_is_nop(const SpuInsn *self)
{
    return self->unit == SPU_UNIT_NOP || self->unit == SPU_UNIT_LNOP;
}

static inline bool spu_insn_reads(const SpuInsn *self, guint reg)
{
    return reg != SPU_NO_REGISTER && (self->reads[0] == reg || self->reads[1] == reg || self->reads[2] == reg);
}

/* The no-op that can pair at @address. */
static inline guint32 spu_padding_word(guint32 address)
{
    return address & 4 ? SPU_WORD_LNOP : SPU_WORD_NOP;
}

static inline guint32 spu_read_word(const guint8 *bytes)
{
    return (guint32)bytes[0] << 24 | (guint32)bytes[1] << 16 | (guint32)bytes[2] << 8 | bytes[3];
}

static inline void spu_write_word(guint8 *bytes, guint32 word)
{
    for (guint i = 0; i < 4; i++)
        bytes[i] = (guint8)(word >> (24 - 8 * i));
}
