/* Code and memory that do not behave as the control flow says. Computed on first use; safe on any thread. */
#pragma once
#include "analysis/analysis.h"

typedef enum {
    SPU_PIN_NONE,
    SPU_PIN_JUMP,   /* a jump to a computed address may land here */
    SPU_PIN_RETURN, /* a function that adjusts its return address may come back here, or skip this */
    SPU_PIN_ACCESS, /* the program loads or stores it */
} SpuPin;

/* Why the word at @address must stay as it is, and as far from its neighbours. Sets @user, unless it is NULL, to the
 * instruction that jumps, returns, loads or stores. Tables of labels, pointers to functions and plain returns pin
 * nothing. */
SpuPin spu_pin_at(const SpuAnalysis *analysis, guint32 address, guint32 *user);
/* The cause, as a clause that names the lines. The word must be pinned. The caller frees it. */
SpuPhrase *spu_pin_describe(const SpuAnalysis *analysis, guint32 address);

static inline bool spu_is_pinned(const SpuAnalysis *analysis, guint32 address)
{
    return spu_pin_at(analysis, address, NULL) != SPU_PIN_NONE;
}

/* Whether it is a load in a loop that only a change of memory from outside can end, or one that decides a branch
 * while a transfer is under way. No load or store may pass it. */
bool spu_is_waiting_load(const SpuAnalysis *analysis, guint32 address);
