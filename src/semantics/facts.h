/* What analyses ask about an instruction. Nothing else reads meaning from an opcode or its spelling. */
#pragma once
#include "isa/isa.h"

/* The register that @insn copies whole, as "ori $3,$4,0" and "or $3,$4,$4" do; else SPU_NO_REGISTER. */
guint spu_copy_source(const SpuInsn *insn);

/* A constant plus multiples of registers, in 32 bits. */
typedef struct {
    guint32 constant;
    guint n_terms;
    struct {
        guint8 reg;
        guint32 factor;
    } terms[2]; /* in the order of the operands */
} SpuLinear;

/* Whether each word of the result is such a form of the same words of the operands. The caller must know whether the
 * immediate is a relocation. */
bool spu_linear_result(const SpuInsn *insn, SpuLinear *form);
/* The address of a load or store at @address, from preferred words, before it wraps and loses its low four bits. */
SpuLinear spu_linear_address(const SpuInsn *insn, guint32 address);

/* A branch is taken if the last @bits of a register's preferred word are zero, or if they are not. */
typedef struct {
    guint8 reg, bits;
    bool when_zero;
} SpuBranchTest;

/* False for a branch that tests no register. */
bool spu_branch_test(const SpuInsn *insn, SpuBranchTest *test);
/* The branch to a label that makes @test. */
SpuOp spu_branch_for_test(SpuBranchTest test);

typedef enum { SPU_INTERRUPTS_KEPT, SPU_INTERRUPTS_ENABLED, SPU_INTERRUPTS_DISABLED } SpuInterruptEffect;

SpuInterruptEffect spu_interrupt_effect(const SpuInsn *insn);
bool spu_is_interrupt_return(const SpuInsn *insn);
/* bisled and its kin, which call only if an event is pending. */
bool spu_branches_on_event(const SpuInsn *insn);

typedef enum { SPU_CHANNEL_UNUSED, SPU_CHANNEL_READ, SPU_CHANNEL_WRITTEN, SPU_CHANNEL_COUNTED } SpuChannelUse;

SpuChannelUse spu_channel_use(const SpuInsn *insn);

/* Whether it does nothing but compute a register from registers. Floating point may also raise flags. */
bool spu_is_computation(const SpuInsn *insn);
/* Whether it only takes time: a no-op or a hint. */
bool spu_is_idle(const SpuInsn *insn);
/* Whether its result is only a mask of which elements compare so. */
bool spu_is_comparison(const SpuInsn *insn);
/* Whether each bit of its result depends on the same bit of its operands alone. */
bool spu_is_bitwise(const SpuInsn *insn);
/* If its result is only bytes that it picks from its first operands, how many of those there are; else 0. */
guint spu_count_data_operands(const SpuInsn *insn);
