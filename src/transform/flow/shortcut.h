/* The local changes that a function is straightened by. Each removes the misses of one branch, and leaves the code
 * after it at the same address modulo 8, so that its pairs stay pairs. */
#pragma once
#include "rewrite/rewrite.h"
#include "transform/flow/likelihoods.h"

#define SPU_MAX_CLAIMS 4

typedef struct SpuSurvey {
    const SpuAnalysis *analysis;
    const SpuProgram *program;
    const SpuFunction *function;
    SpuPromises promises;
    const SpuLikelihoods *likelihoods; /* only while shortcuts are sought */
} SpuSurvey;

/* Old words. It is empty if @last is less than @first. */
typedef struct {
    guint32 first, last;
} SpuWordRun;

typedef enum {
    SPU_SHORTCUT_SELECT,
    SPU_SHORTCUT_INLINE,
    SPU_SHORTCUT_LAYOUT,
    SPU_SHORTCUT_HINT,
    SPU_N_SHORTCUT_KINDS,
} SpuShortcutKind;

typedef struct SpuShortcut SpuShortcut;

struct SpuShortcut {
    SpuShortcutKind kind;
    void (*apply)(const SpuShortcut *self, const SpuSurvey *survey, SpuRewrite *rewrite);
    guint32 branch;
    SpuWordRun code;                   /* what it moves or copies; of a hint, where that goes */
    guint padding;                     /* no-ops ahead of the branch, for a hint that would come too late */
    SpuWordRun claims[SPU_MAX_CLAIMS]; /* that it replaces or inserts at, and no other may */
    guint n_claims;
};

/* Each appends what it can do about @branch to @shortcuts (SpuShortcut). */
void spu_find_selects(const SpuSurvey *survey, guint32 branch, GArray *shortcuts);
void spu_find_inlining(const SpuSurvey *survey, guint32 branch, GArray *shortcuts);
void spu_find_layouts(const SpuSurvey *survey, guint32 branch, GArray *shortcuts);
void spu_find_hints(const SpuSurvey *survey, guint32 branch, GArray *shortcuts);

static inline void spu_shortcut_claim(SpuShortcut *self, guint32 first, guint32 last)
{
    self->claims[self->n_claims++] = (SpuWordRun){first, last};
}

/* Fields that @op lacks are ignored. */
SpuInsn spu_make_insn(SpuOp op, guint rt, guint ra, guint rb, guint rc);
/* Adds a no-op if @address is not @wanted, modulo 8. Returns the address after it. */
guint32 spu_pad_to(SpuStretch *stretch, guint32 address, guint32 wanted);
/* Takes out code that nothing reaches any more. */
void spu_drop_run(SpuRewrite *rewrite, SpuWordRun run);
/* Whether only the branch at @from leads into @run, and it is all code. */
bool spu_has_one_way_in(const SpuSurvey *survey, SpuWordRun run, guint32 from);
/* An old hint that names @branch, or SPU_NO_ADDRESS. */
guint32 spu_hint_of(const SpuSurvey *survey, guint32 branch);
void spu_drop_hint(SpuRewrite *rewrite, guint32 hint);
