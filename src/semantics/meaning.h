/* The bit-vector term of each instruction that computes. A test holds every one against the simulator. */
#pragma once
#include "semantics/evaluate.h"
#include "semantics/term.h"

/* Names of unknown functions from here up are free for other uses. */
#define SPU_FIRST_FREE_FUNCTION (4u * SPU_N_OPS)

/* A register: four terms of 32 bits, the preferred one first. */
typedef struct {
    SpuTerm words[SPU_QUAD_WORDS];
} SpuQuadTerm;

typedef struct {
    SpuQuadTerm reads[SPU_MAX_READS]; /* as the instruction lists them */
    SpuTerm immediate;                /* 32 bits, where a relocation gives it; else SPU_NO_TERM */
    SpuTerm rounding;                 /* what stands for the FPSCR's modes, which double precision obeys */
} SpuOperandTerms;

/* The result of an instruction for which spu_is_computation() holds. Floating point is not IEEE's, so each such
 * operation is an unknown function of its operands. */
SpuQuadTerm spu_meaning(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands);
/* One bit: whether a branch with a test is taken, or a halt fires. */
SpuTerm spu_meaning_of_test(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands);
/* The number whose last four bits say by how many bytes @insn rotates, or where it inserts; else SPU_NO_TERM. */
SpuTerm spu_meaning_of_alignment(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands);

SpuQuadTerm spu_quad_term_constant(SpuTerms *terms, const SpuWords *value);
/* The element @index, from the left, of those of @width bits. */
SpuTerm spu_quad_term_element(SpuTerms *terms, const SpuQuadTerm *self, guint width, guint index);
SpuQuadTerm spu_quad_term_of_elements(SpuTerms *terms, const SpuTerm *elements, guint width);
