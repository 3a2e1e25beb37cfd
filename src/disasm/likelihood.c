#include "disasm/likelihood.h"

#include "isa/channel.h"
#include "isa/registers.h"

#define FLOW_REACH 16     /* words within which a result is usually read */
#define PATTERN_REACH 4   /* words within which vectors and pixels repeat */
#define SMOOTH_STEP 12    /* between the bytes of neighbouring pixels */
#define NEAR_BRANCH 1024  /* bytes */
#define FAR_BRANCH 0x4000 /* no function is this long */
#define LAST_COMMON_ARGUMENT 6
#define COMPILER_NOP (SPU_WORD_NOP | 127)

enum { SLIGHT = 2, FAIR = 3, STRONG = 6, DECISIVE = 12 };

static guint byte_of(guint32 word, guint nth)
{
    return word >> 8 * nth & 0xff;
}

static bool is_near_bytewise(guint32 word, guint32 other)
{
    for (guint i = 0; i < 4; i++)
        if (ABS((int)byte_of(word, i) - (int)byte_of(other, i)) > SMOOTH_STEP)
            return false;
    return true;
}

/* From 2^-15 to 2^19, of either sign. */
static bool is_ordinary_float(guint32 word)
{
    guint high = byte_of(word, 3) & 0x7f;
    return high >= 0x38 && high <= 0x48;
}

static bool is_text(guint32 word)
{
    for (guint i = 0; i < 4; i++)
        if (!g_ascii_isprint(byte_of(word, i)))
            return false;
    return true;
}

/* Grey pixels are like each other within a word, and coloured ones like the word before. */
static bool continues_pattern(const SpuProgram *program, guint32 address)
{
    guint32 word = spu_program_insn(program, address)->word;
    for (guint32 back = 4; back <= 4 * PATTERN_REACH; back += 4)
        if (spu_program_insn(program, address - back)->word == word)
            return true;
    return is_near_bytewise(word, word << 8 | word >> 24) ||
           is_near_bytewise(word, spu_program_insn(program, address - 4)->word);
}

/* Data with few significant bits names $0 everywhere, so that register counts for nothing. */
static int data_flow(const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    SpuRegisters written = spu_registers_range(SPU_REGISTER_FIRST_ARGUMENT, LAST_COMMON_ARGUMENT), read = {{0, 0}};
    for (guint32 distance = 4; distance <= 4 * FLOW_REACH; distance += 4) {
        spu_registers_add(&written, spu_program_insn(program, address - distance)->write);
        spu_registers_add_reads(&read, spu_program_insn(program, address + distance));
    }
    spu_registers_remove(&written, SPU_REGISTER_LINK);
    int score = insn->write == SPU_REGISTER_LINK ? -STRONG : spu_registers_has(read, insn->write) ? SLIGHT : 0;
    for (guint i = 0; i < SPU_MAX_READS; i++) {
        score += spu_registers_has(written, insn->reads[i]) ? SLIGHT : 0;
        spu_registers_remove(&written, insn->reads[i]);
    }
    return score;
}

static int branch(const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    if (insn->flags & SPU_IS_INDIRECT)
        return insn->ra == SPU_REGISTER_LINK ? DECISIVE : FAIR;
    if (insn->flags & SPU_IS_CALL)
        return insn->rt == SPU_REGISTER_LINK || insn->immediate == 4 ? STRONG : -FAIR;
    guint32 target = spu_insn_target(insn, address);
    guint32 distance = MAX(target, address) - MIN(target, address);
    if (distance <= NEAR_BRANCH)
        return STRONG;
    if (!(insn->flags & SPU_IS_CONDITIONAL))
        return FAIR;
    return distance < FAR_BRANCH ? 0 : -STRONG;
}

/* Small numbers decode as stop. The codes that mean something are those of exit and of the library calls. */
static int stop(const SpuInsn *insn)
{
    bool is_known = insn->immediate >> 9 == 0x2000 >> 9 || insn->immediate == 0x102;
    return insn->op == SPU_OP_STOPD || is_known ? 0 : -STRONG;
}

/* What compilers write all the time, and data hardly ever holds. */
static bool is_idiom(const SpuInsn *insn)
{
    switch (insn->op) {
    case SPU_OP_LQD:
    case SPU_OP_STQD:
        return insn->ra == SPU_REGISTER_STACK;
    case SPU_OP_ORI:
        return insn->immediate == 0 && insn->rt > SPU_REGISTER_STACK && insn->ra != SPU_REGISTER_LINK;
    case SPU_OP_RDCH:
    case SPU_OP_WRCH:
        return spu_channel_direction((guint)insn->immediate) != SPU_CHANNEL_ABSENT;
    case SPU_OP_AI:
        return insn->ra == insn->rt;
    case SPU_OP_ILA:
        return insn->rt == SPU_REGISTER_STACK && insn->immediate >= (gint32)SPU_LOCAL_STORE_SIZE - 0x100;
    default:
        return insn->word == SPU_WORD_LNOP || insn->word == COMPILER_NOP || insn->word == SPU_WORD_HBRP;
    }
}

/* The shorter an opcode, the more of all words have it by chance. */
static int opcode(const SpuInsn *insn)
{
    if (is_ordinary_float(insn->word) || is_text(insn->word))
        return -FAIR;
    return spu_ops[insn->op].opcode_bits == 4 ? -SLIGHT : 0;
}

int spu_code_likelihood(const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    guint n_relocations;
    if (spu_program_relocations_at(program, address, &n_relocations))
        return DECISIVE;
    if (!spu_insn_is_canonical(insn))
        return -DECISIVE;
    if (insn->flags & SPU_IS_STOP)
        return stop(insn);
    if (is_idiom(insn))
        return insn->word == spu_program_insn(program, address - 4)->word ? 0 : STRONG;
    if (insn->word == SPU_WORD_NOP) /* which is also the float 2.5 */
        return 0;
    if (insn->op == SPU_OP_IL && insn->rt > SPU_REGISTER_STACK && ABS(insn->immediate) < 0x100)
        return SLIGHT;
    if (insn->flags & SPU_IS_INDIRECT || !continues_pattern(program, address)) {
        if (insn->flags & SPU_IS_BRANCH)
            return branch(program, address);
        if (insn->flags & SPU_IS_HINT)
            return spu_program_insn(program, address + insn->hinted)->flags & SPU_IS_BRANCH ? STRONG : -STRONG;
        return opcode(insn) + data_flow(program, address);
    }
    return -FAIR;
}
