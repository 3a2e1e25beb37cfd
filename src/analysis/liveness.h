/* Which registers hold a value that is still needed. docs/editing.md says what is assumed at a function's edges. */
#pragma once
#include "analysis/analysis.h"
#include "isa/registers.h"

/* Just before the instruction at @address executes. Where there is none, control has left for unknown code, and every
 * register that the file mentions or the ABI preserves is live. Computed on first use; safe on any thread. */
SpuRegisters spu_live_before(const SpuAnalysis *analysis, guint32 address);
/* On every way out of the instruction at @address. */
SpuRegisters spu_live_after(const SpuAnalysis *analysis, guint32 address);
/* Those that no instruction from @first to @last mentions and that are dead all along, so new code there may use
 * them. Never $0, $1 or one that the ABI has a function preserve. */
SpuRegisters spu_free_registers(const SpuAnalysis *analysis, guint32 first, guint32 last);
