/* A register's contents as a fingerprint of how they were computed. Sums of words are linear in their fingerprints, so
 * the same sum has the same one in whatever order it was added up. */
#pragma once
#include "isa/isa.h"

typedef struct {
    guint64 print;
    guint32 constant; /* added to each word */
    bool has_sample;
    guint32 sample; /* the preferred word in this trial */
} SpuValue;

guint64 spu_print_mix(guint64 print, guint64 more);
/* Of the operation and the values that it reads, in the order of SpuInsn.reads. */
guint64 spu_print_of_insn(const SpuInsn *insn, const SpuValue inputs[SPU_MAX_READS]);

/* The result of an instruction that depends on nothing but @inputs. */
SpuValue spu_value_compute(const SpuInsn *insn, const SpuValue inputs[SPU_MAX_READS]);
/* The address that a load or store touches. */
SpuValue spu_value_address(const SpuInsn *insn, const SpuValue inputs[SPU_MAX_READS]);

static inline guint64 spu_value_key(SpuValue self)
{
    return spu_print_mix(self.print, self.constant);
}
