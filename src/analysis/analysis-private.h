#pragma once
#include "analysis/analysis.h"

/* What is computed on first use, under g_once_init_enter(). */
struct SpuAnalysisCache {
    gpointer liveness; /* one allocation */
    gpointer *figures; /* the SpuFigures of each loop */
    GHashTable *taken; /* the model's lines, from the start */
};
