/* The instructions that one iteration of a loop executes. */
#pragma once
#include "analysis/analysis.h"
#include "timing/steady.h"

typedef struct {
    guint32 address;
    guint32 next; /* where the path goes on; SPU_NO_ADDRESS for a return */
    bool taken;
    bool forced; /* the other way would never come back to the loop's top, so the user cannot flip it */
} SpuChoice;

typedef struct {
    GArray *steps;      /* SpuStep, from the loop's first instruction, with the callees that are in the file */
    GArray *choices;    /* SpuChoice: each conditional or indirect branch on the way, but for the closing one */
    guint32 entry_hint; /* the address of the hint ahead of the loop that holds on entry, or SPU_NO_ADDRESS */
    guint32 hint_branch, hint_target; /* what that hint says */
    guint n_calls_included;
    guint32 call_left_out; /* the first call whose callee is not timed, or SPU_NO_ADDRESS */
    bool has_inner_loop;   /* which is passed through once */
} SpuPath;

/* A `br` is followed. A conditional branch falls through unless the model names its line as taken. */
SpuPath *spu_path_new(const SpuAnalysis *analysis, const SpuLoop *loop);
void spu_path_free(SpuPath *self);

static inline SpuPass spu_path_pass(const SpuPath *self)
{
    return (SpuPass){(const SpuStep *)(void *)self->steps->data, self->steps->len, self->hint_branch,
                     self->hint_target};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuPath, spu_path_free)
