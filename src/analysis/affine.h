/* The preferred word of a register as a constant plus multiples of unknowns, which is enough to compare addresses. */
#pragma once
#include "program/program.h"

#define SPU_AFFINE_TERMS 4

typedef struct {
    guint32 constant;
    guint n_terms;
    struct {
        guint32 unknown; /* below SPU_N_REGISTERS, that register as the run finds it */
        guint32 factor;
    } terms[SPU_AFFINE_TERMS]; /* by unknown */
} SpuAffine;

typedef struct {
    SpuAffine of[SPU_N_REGISTERS];
} SpuAffineRegisters;

void spu_affine_begin(SpuAffineRegisters *registers);
/* The address that the load or store at @address touches. Ask before executing it. */
SpuAffine spu_affine_access(const SpuAffineRegisters *registers, const SpuProgram *program, guint32 address);
void spu_affine_execute(SpuAffineRegisters *registers, const SpuProgram *program, guint32 address);

/* Whether @b is @a plus a constant. */
bool spu_affine_difference(const SpuAffine *a, const SpuAffine *b, guint32 *difference);
/* Whether both are places of the linker's choosing that share no quadword, wherever it puts their sections. */
bool spu_affine_are_apart(const SpuProgram *program, const SpuAffine *a, const SpuAffine *b);
/* Whether the run that left @registers adds a constant to @unknown. */
bool spu_affine_step(const SpuAffineRegisters *registers, guint32 unknown, guint32 *step);
