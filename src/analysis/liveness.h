/* Which registers hold a value that is still needed. docs/promises.md says what counts at a function's edges. */
#pragma once
#include "analysis/promises.h"
#include "isa/registers.h"

/* Just before the instruction at @address executes, under the @given promises (or NULL) and those of the comments.
 * Where there is no instruction, every register is live. Computed on first use; safe on any thread. */
SpuRegisters spu_live_before_under(const SpuAnalysis *analysis, const SpuPromises *given, guint32 address);
/* On every way out of the instruction at @address. */
SpuRegisters spu_live_after_under(const SpuAnalysis *analysis, const SpuPromises *given, guint32 address);
/* Those that no instruction from @first to @last mentions and that are dead all along, so new code there may use
 * them. Never $0, $1 or one that the ABI has a function preserve. */
SpuRegisters spu_free_registers_under(const SpuAnalysis *analysis, const SpuPromises *given, guint32 first,
                                      guint32 last);

static inline SpuRegisters spu_live_before(const SpuAnalysis *analysis, guint32 address)
{
    return spu_live_before_under(analysis, NULL, address);
}

static inline SpuRegisters spu_live_after(const SpuAnalysis *analysis, guint32 address)
{
    return spu_live_after_under(analysis, NULL, address);
}

static inline SpuRegisters spu_free_registers(const SpuAnalysis *analysis, guint32 first, guint32 last)
{
    return spu_free_registers_under(analysis, NULL, first, last);
}
