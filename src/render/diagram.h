/* Paints a Layout, and tells what is where in it. Coordinates are pixels from the top left of its first row. */
#pragma once
#include "render/layout.h"
#include "render/painter.h"

/* What is laid over the diagram. Start from SPU_NO_HIGHLIGHTS. */
typedef struct {
    guint32 selected_first, selected_last; /* origins, so that they hold in a preview too */
    bool lifted;                           /* the selection is being dragged */
    gint32 hovered;                        /* an event, or SPU_NONE */
    gint32 focus;                          /* the event that gets arrows from its producers and to its consumers */
    guint32 blocker;                       /* the origin of the instruction in a refused drop's way */
    const GArray *critical_path;           /* from spu_timeline_critical_path(), or NULL */
    /* The share of a run's time, from 0 to 1 for the hottest, that the instruction at @origin took; or NULL. */
    double (*heat)(guint32 origin, gpointer data);
    gpointer heat_data;
    const char *c_file; /* the instructions compiled from it take their lines' colours; or NULL */
    guint picked_c_line;
} SpuHighlights;

#define SPU_NO_HIGHLIGHTS                                                                                              \
    ((SpuHighlights){                                                                                                  \
        .selected_first = SPU_NO_ADDRESS, .hovered = SPU_NONE, .focus = SPU_NONE, .blocker = SPU_NO_ADDRESS})

typedef enum { SPU_DROP_BEFORE, SPU_DROP_AFTER, SPU_DROP_ON /* a no-op */ } SpuDropSide;

typedef struct {
    gint32 event;
    SpuDropSide side;
    double gain; /* cycles saved; NAN while that is not known */
} SpuDrop;

typedef enum {
    SPU_ZONE_NONE, /* outside every row */
    SPU_ZONE_GUTTER,
    SPU_ZONE_INSTRUCTION, /* its text or its bar, or a folded call */
    SPU_ZONE_EMPTY_SLOT,  /* a stalled row has two */
    SPU_ZONE_BRANCH,      /* the mark that says whether a conditional branch is taken */
    SPU_ZONE_FOLD,        /* the triangle that folds or unfolds a call */
} SpuZone;

typedef struct {
    SpuZone zone;
    gint32 row;        /* or SPU_NONE */
    SpuPipe pipe;      /* the side that the point is on */
    gint32 event;      /* under the point; a folded call's first; the waiting one in a stall; else SPU_NONE */
    gint32 last_event; /* a folded call's last, else the same */
    SpuDrop drop;      /* the nearest place between instructions, or the no-op; also outside every row */
} SpuHit;

/* The size of all rows, without the header. */
SpuRect spu_diagram_extent(SpuPainter *painter, const SpuLayout *layout);
/* Of every row, and of the header. */
double spu_diagram_row_height(const SpuPainter *painter);
/* Where an event's text is. */
SpuRect spu_diagram_event_area(SpuPainter *painter, const SpuLayout *layout, guint event);
SpuHit spu_diagram_hit(SpuPainter *painter, const SpuLayout *layout, double x, double y);

/* Fills @visible and paints what lies in it, in a time that does not depend on the rest. Callers scroll by translating
 * @cr by whole pixels. @highlights may be NULL. */
void spu_diagram_paint(SpuPainter *painter, const SpuLayout *layout, const SpuHighlights *highlights, cairo_t *cr,
                       SpuRect visible);
/* The columns' titles, opaque, from y = 0 and at least @width wide. */
void spu_diagram_paint_header(SpuPainter *painter, const SpuLayout *layout, cairo_t *cr, double width);

/* These two go over spu_diagram_paint(), which may have been of a preview that is laid out `like` @layout. */
/* Lights up the places where a drag may end, each with its gain. */
void spu_diagram_paint_drops(SpuPainter *painter, const SpuLayout *layout, const SpuDrop *drops, guint n_drops,
                             cairo_t *cr, SpuRect visible);
/* The place under the pointer: a line with its gain, or a broken one with a cross. */
void spu_diagram_paint_drop_line(SpuPainter *painter, const SpuLayout *layout, SpuDrop drop, bool refused, cairo_t *cr);

/* The whole diagram squeezed into @area, for beside a scrollbar: the wider the mark, the more of the rows there stall.
 */
void spu_diagram_paint_strip(SpuPainter *painter, const SpuLayout *layout, cairo_t *cr, SpuRect area);
