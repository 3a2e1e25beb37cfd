/* Where execution goes on after a call or a stop that is followed by its own argument. */
#include "analysis/flow.h"

#define STOP_CLASS_MASK 0xff00
#define STOP_LIBRARY_CALL 0x2100 /* Linux returns past the word after it */
#define MOST_FOLLOWED 64         /* instructions of a callee */
#define MOST_LITERAL_BYTES 1024

/* The registers that hold the link, give or take a constant. */
typedef struct {
    guint32 of[SPU_N_REGISTERS + 1]; /* SPU_NO_ADDRESS for any other value */
    const SpuInsn *save;             /* the stqd that holds one, or NULL */
    guint32 saved;
} Links;

static guint32 result_of(const Links *links, const SpuInsn *insn)
{
    if (insn->op == SPU_OP_LQD && links->save && insn->ra == links->save->ra && insn->rt == links->save->rt)
        return links->saved;
    guint32 operand = links->of[insn->ra], immediate = (guint32)insn->immediate;
    if (operand == SPU_NO_ADDRESS)
        return SPU_NO_ADDRESS;
    switch (insn->op) {
    case SPU_OP_AI:
        return operand + immediate;
    case SPU_OP_ANDI:
        return operand & immediate;
    case SPU_OP_ORI:
        return operand | immediate;
    case SPU_OP_ROTQBYI:
    case SPU_OP_SHLQBYI:
        return immediate ? SPU_NO_ADDRESS : operand;
    default:
        return SPU_NO_ADDRESS;
    }
}

/* Follows the callee with every conditional branch falling through. */
static guint32 follow_link(const SpuProgram *program, guint32 call)
{
    Links links = {.save = NULL};
    memset(links.of, 0xff, sizeof links.of);
    links.of[spu_program_insn(program, call)->rt] = call + 4;
    guint32 at = spu_program_target(program, call);
    for (guint n = 0; n < MOST_FOLLOWED && spu_program_word(program, at)->kind != SPU_WORD_OUTSIDE; n++) {
        const SpuInsn *insn = spu_program_insn(program, at);
        bool jumps = (insn->flags & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_CALL)) == SPU_IS_BRANCH;
        if (insn->op == SPU_OP_BI)
            return links.of[insn->ra];
        if (insn->op == SPU_OP_INVALID || insn->flags & SPU_IS_STOP)
            break;
        if (insn->op == SPU_OP_STQD && links.of[insn->rt] != SPU_NO_ADDRESS) {
            links.save = insn;
            links.saved = links.of[insn->rt];
        }
        links.of[insn->write] = result_of(&links, insn);
        at = jumps ? spu_program_target(program, at) : at + 4;
    }
    return SPU_NO_ADDRESS;
}

guint32 spu_resume_address(const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    guint32 next = address + 4;
    if (spu_program_is_code(program, next))
        return next;
    if (insn->op == SPU_OP_STOP && (insn->immediate & STOP_CLASS_MASK) == STOP_LIBRARY_CALL)
        return next + 4;
    if (!spu_is_call(program, address))
        return next;
    guint32 resumed = follow_link(program, address);
    if (resumed != SPU_NO_ADDRESS)
        return (resumed & ~3u) - next <= MOST_LITERAL_BYTES ? resumed & ~3u : next;
    /* Code without a label can only be reached by a return. */
    for (resumed = next;
         resumed - next < MOST_LITERAL_BYTES && spu_program_word(program, resumed)->kind == SPU_WORD_DATA;)
        resumed += 4;
    return spu_program_is_code(program, resumed) && !spu_program_label_at(program, resumed, 0) ? resumed : next;
}
