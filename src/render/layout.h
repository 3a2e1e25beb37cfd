/* A Timeline as rows, for the painter and for the text diagram. It needs no fonts, and costs a few bytes and
 * nanoseconds an event. An event is named by its index in the timeline. */
#pragma once
#include "analysis/analysis.h"

#define SPU_LANES 10          /* a side */
#define SPU_MAX_BRACKETS 3    /* loops within each other that the gutter shows */
#define SPU_MAX_STALL_ROWS 20 /* a longer stall collapses */

typedef enum {
    SPU_DIAGRAM_V,        /* a row per cycle */
    SPU_DIAGRAM_TIMELINE, /* a row per instruction, with cycles running right */
} SpuDiagramKind;

typedef struct SpuLayout SpuLayout;

/* All zeros is the plain V. */
typedef struct {
    SpuDiagramKind kind;
    bool line_numbers;       /* left out where the painter has too little room */
    bool addresses;          /* with words */
    bool compiled_lines;     /* the C file and line, if the program has any */
    bool fold_calls;         /* a macro call, repeat or include of several instructions is one row */
    const guint32 *unfolded; /* but for those whose first instruction is at one of these addresses */
    guint n_unfolded;
    guint ghost_cycles;    /* how much of each neighbouring iteration is shown; 0 for all of it */
    const SpuLayout *like; /* take its column widths, so that a preview does not jump; or NULL */
} SpuLayoutOptions;

typedef enum {
    SPU_ROW_ISSUE,
    SPU_ROW_STALL, /* nothing issues; it stands for several cycles where a stall has collapsed */
    SPU_ROW_CALL,  /* a folded call */
    SPU_ROW_DRAIN, /* after the last issue, while results are still in flight */
} SpuRowKind;

typedef struct {
    SpuRowKind kind;
    gint64 cycle, n_cycles;
    gint32 slots[2];    /* the event that issues on each pipe, or SPU_NONE */
    gint32 first, last; /* the row's events; in a STALL both are the one that waits, and in a DRAIN the last of all */
    bool starts_stall;  /* the first row of a stall, which gives its reason */
    gint8 iteration;    /* not 0 for a ghost */
} SpuRow;

/* Keeps a reference to @analysis and @timeline. The steps' origins are addresses in @analysis. @options may be NULL. */
SpuLayout *spu_layout_new(SpuAnalysis *analysis, SpuTimeline *timeline, const SpuLayoutOptions *options);
void spu_layout_free(SpuLayout *self);

const SpuTimeline *spu_layout_get_timeline(const SpuLayout *self);
guint spu_layout_count_rows(const SpuLayout *self);
SpuRow spu_layout_row(const SpuLayout *self, guint row);
/* SPU_NONE for a ghost that is not shown. */
gint32 spu_layout_row_of(const SpuLayout *self, guint event);
/* The first event that is no ghost and has this origin, or SPU_NONE. Linear in the timeline's length. */
gint32 spu_layout_find(const SpuLayout *self, guint32 origin);

/* The V's lane, from the left, of a bar that starts in @cycle. */
static inline guint spu_layout_lane(gint64 cycle, SpuPipe pipe)
{
    guint lane = (guint)((cycle % SPU_LANES + SPU_LANES) % SPU_LANES);
    return pipe == SPU_PIPE_EVEN ? lane : 2 * SPU_LANES - 1 - lane;
}

/* How many characters the widest of each thing takes; 0 for what is not shown. */
typedef struct {
    guint label, cycle, line, compiled_line;
    guint mnemonic[2], operands[2]; /* by pipe */
    guint loops;                    /* brackets side by side */
    bool has_calls;
} SpuWidths;

const SpuWidths *spu_layout_get_widths(const SpuLayout *self);
const SpuLayoutOptions *spu_layout_get_options(const SpuLayout *self);
/* The label that heads one of the row's instructions, or NULL. */
const char *spu_layout_label(const SpuLayout *self, const SpuRow *row);

typedef enum {
    SPU_BRACKET_NONE,
    SPU_BRACKET_THROUGH,
    SPU_BRACKET_OPENS,
    SPU_BRACKET_CLOSES,
    SPU_BRACKET_BOTH
} SpuBracket;

/* How the row's loops cross it, the outermost first. */
void spu_layout_brackets(const SpuLayout *self, const SpuRow *row, SpuBracket brackets[SPU_MAX_BRACKETS]);
/* The statement that a CALL row stands for. */
const SpuStatement *spu_layout_call(const SpuLayout *self, guint event);

typedef enum { SPU_STALL_IN_FULL, SPU_STALL_WITHOUT_LINE, SPU_STALL_IN_BRIEF } SpuStallDetail;

/* Text, translated where it has words, which the caller frees. */
/* The instruction as the source spells it, with what a preview has rewritten. */
char *spu_layout_spell(const SpuLayout *self, guint event);
/* As in "fir.c:12". NULL if there is none. */
char *spu_layout_compiled_line(const SpuLayout *self, guint event);
/* A few words on why @event waits, as in "ah waits 2 for $25 from line 63". */
char *spu_layout_stall_label(const SpuLayout *self, guint event, SpuStallDetail detail, SpuWording wording);
/* What a CALL row or a collapsed stall holds, as in "12 cycles, 18 instructions". */
char *spu_layout_summary(const SpuRow *row);
/* All that a row shows, for a screen reader. */
char *spu_layout_describe_row(const SpuLayout *self, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuLayout, spu_layout_free)
