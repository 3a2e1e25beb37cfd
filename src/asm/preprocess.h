/* Turns a .S file into the clauses that cpp makes of it, each with the place where the user wrote it. */
#pragma once
#include "asm/scanner.h"
#include "asm/sources.h"

typedef struct {
    GArray *clauses;  /* Clause */
    GPtrArray *calls; /* what those name as their calls */
    GStringChunk *texts;
} Preprocessed;

/* NULL after an error. */
Preprocessed *asm_preprocess(AsmSources *sources, SpuMessages *messages);
void asm_preprocessed_free(Preprocessed *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preprocessed, asm_preprocessed_free)
