/* The stretch of code that figures and diagrams are for. A plain value, valid while its Analysis lives. */
#pragma once
#include "analysis/analysis.h"

typedef enum { SPU_SELECTION_FILE, SPU_SELECTION_LOOP, SPU_SELECTION_FUNCTION, SPU_SELECTION_LINES } SpuSelectionKind;

typedef struct {
    SpuSelectionKind kind;
    const char *label;   /* of a loop or function, else NULL */
    const SpuLoop *loop; /* also when a range of lines is exactly one */
    guint32 first, last; /* addresses; first > last in a file without code */
    guint first_line, last_line;
    double pixels;    /* per iteration: 1, unless a note by the label says otherwise. Callers may set it. */
    const char *unit; /* the note's singular name for a pixel, such as "sample"; else NULL */
} SpuSelection;

SpuSelection spu_selection_of_file(const SpuAnalysis *analysis);
SpuSelection spu_selection_of_loop(const SpuAnalysis *analysis, const SpuLoop *loop);
SpuSelection spu_selection_of_function(const SpuAnalysis *analysis, const SpuFunction *function);
/* The likeliest hot loop, or the whole file if it has none. */
SpuSelection spu_selection_of_hottest(const SpuAnalysis *analysis);

/* A loop by any of its labels or its address, else a function by name. The error lists the loops that exist. */
bool spu_selection_find(const SpuAnalysis *analysis, const char *label, SpuSelection *selection, SpuMessages *messages);
/* Fails if the lines hold no instruction. */
bool spu_selection_of_lines(const SpuAnalysis *analysis, guint first_line, guint last_line, SpuSelection *selection,
                            SpuMessages *messages);

/* False for a loop that has other code among its blocks, or a block after its closing branch. */
static inline bool spu_selection_is_range(const SpuSelection *self)
{
    return self->kind != SPU_SELECTION_LOOP || !self->loop || spu_loop_is_one_piece(self->loop);
}

bool spu_selection_has(const SpuAnalysis *analysis, const SpuSelection *selection, guint32 address);

/* Every loop (const SpuLoop *), the likeliest hot one first: innermost, deepest, longest. */
GPtrArray *spu_loops_by_heat(const SpuAnalysis *analysis);
/* The note "# spuvis: 64 pixels" that stands among the labels at the selection's start, or NULL. */
const SpuStatement *spu_selection_note(const SpuAnalysis *analysis, const SpuSelection *selection);
