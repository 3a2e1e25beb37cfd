/* Sets of registers, and the roles that the SPU's ABI gives them. */
#pragma once
#include "isa/isa.h"

enum {
    SPU_REGISTER_LINK = 0,
    SPU_REGISTER_STACK = 1,
    SPU_REGISTER_FIRST_ARGUMENT = 3, /* results come back in the argument registers too */
    SPU_REGISTER_LAST_ARGUMENT = 74,
    SPU_REGISTER_FIRST_SAVED = 80, /* a function must preserve this and all above */
};

typedef struct {
    guint64 bits[2];
} SpuRegisters;

/* These three accept SPU_NO_REGISTER, which no set holds. */
static inline bool spu_registers_has(SpuRegisters self, guint reg)
{
    return reg < SPU_N_REGISTERS && self.bits[reg / 64] >> reg % 64 & 1;
}

static inline void spu_registers_add(SpuRegisters *self, guint reg)
{
    if (reg < SPU_N_REGISTERS)
        self->bits[reg / 64] |= G_GUINT64_CONSTANT(1) << reg % 64;
}

static inline void spu_registers_remove(SpuRegisters *self, guint reg)
{
    if (reg < SPU_N_REGISTERS)
        self->bits[reg / 64] &= ~(G_GUINT64_CONSTANT(1) << reg % 64);
}

static inline void spu_registers_add_reads(SpuRegisters *self, const SpuInsn *insn)
{
    for (guint i = 0; i < SPU_MAX_READS; i++)
        spu_registers_add(self, insn->reads[i]);
}

static inline SpuRegisters spu_registers_range(guint first, guint last)
{
    SpuRegisters self = {{0, 0}};
    for (guint reg = first; reg <= last; reg++)
        spu_registers_add(&self, reg);
    return self;
}

static inline SpuRegisters spu_registers_union(SpuRegisters a, SpuRegisters b)
{
    return (SpuRegisters){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}

static inline SpuRegisters spu_registers_without(SpuRegisters a, SpuRegisters b)
{
    return (SpuRegisters){{a.bits[0] & ~b.bits[0], a.bits[1] & ~b.bits[1]}};
}

static inline bool spu_registers_equal(SpuRegisters a, SpuRegisters b)
{
    return a.bits[0] == b.bits[0] && a.bits[1] == b.bits[1];
}

static inline guint spu_registers_count(SpuRegisters self)
{
    return __builtin_popcountll(self.bits[0]) + __builtin_popcountll(self.bits[1]);
}
