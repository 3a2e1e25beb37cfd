/* Distances in the code that an edit must keep, or keep within bounds. */
#pragma once
#include "rewrite/change.h"

typedef enum {
    SPU_SPACING_HINT,      /* a hint reaches its branch */
    SPU_SPACING_GUARD,     /* an hbrp stays near the hinted target whose long run it guards */
    SPU_SPACING_UNGUARDED, /* a hinted run without such guards stays too short to hang */
    SPU_SPACING_COUNTED,   /* an operand counts bytes, as ".+8" and "label+4" do */
    SPU_SPACING_MEASURED,  /* a number is computed from labels */
    SPU_SPACING_FIXED,     /* addresses cannot be told from numbers */
    SPU_SPACING_PINNED,    /* a computed jump, an adjusted return, a load or a store may reach this code */
    SPU_SPACING_ACCESSED,  /* code that is loaded or stored keeps its place in a quadword */
    SPU_SPACING_NUMBERED,  /* an operand gives the address as a number */
    SPU_SPACING_ORG,       /* the code before a .org keeps its size, since no edit changes the fill */
    SPU_SPACING_DATA,      /* data that no directive aligns keeps its place in a quadword */
} SpuSpacingKind;

/* An instruction, wherever it goes; or a place, which stays among the instructions as a label does. */
typedef struct {
    guint32 address;
    bool is_place;
} SpuSpacingEnd;

typedef struct {
    SpuSpacingKind kind;
    SpuSpacingEnd from, to; /* @from is at SPU_NO_ADDRESS when the address of @to is what counts */
    gint32 least, most;
    guint32 owner; /* the word whose line a refusal names; of a hinted run, its hint is in @hint */
    guint32 hint;
} SpuSpacing;

/* Gives the range in which @end lies after an edit, or false if it is gone. */
typedef bool (*SpuSpacingMap)(gconstpointer data, SpuSpacingEnd end, guint32 *lowest, guint32 *highest);

/* Those (SpuSpacing) that an edit of the words from @first to @last could break. */
GArray *spu_spacings_find(SpuRevision *revision, guint32 first, guint32 last);
bool spu_spacing_holds(const SpuSpacing *self, SpuSpacingMap map, gconstpointer data);
/* Why it must hold, as a clause. The caller frees it. */
SpuPhrase *spu_spacing_describe(const SpuSpacing *self, const SpuAnalysis *analysis);
/* Adds an error of that @kind, and returns false. */
bool spu_spacing_refuse(const SpuSpacing *self, const SpuAnalysis *analysis, const char *kind, SpuMessages *messages);
