/* A drag in progress: the marks of the places where it may end, and a preview of the one that it is aimed at. It tells
 * the user, through the page's notice, what a drop there would do. */
#pragma once
#include "app/diagram/moving.h"
#include "render/diagram.h"

typedef struct SpuLift SpuLift;

/* Lifts the page's pick. Borrows @layout, which is that of the document's selection. */
SpuLift *spu_lift_new(SpuPage *page, const SpuLayout *layout, bool literal);
void spu_lift_free(SpuLift *self);
bool spu_lift_is_literal(const SpuLift *self);

/* Works out more gains for a few milliseconds, those from @first_row to @last_row first. False if all are known. */
bool spu_lift_work(SpuLift *self, gint32 first_row, gint32 last_row);
/* Whether a drop off the top can go into the previous iteration. Sets @gain to the best there, or to NAN for now. */
bool spu_lift_can_wrap(const SpuLift *self, double *gain);

/* These two return whether that is another aim than before. */
bool spu_lift_aim(SpuLift *self, SpuDrop drop);
/* At the best place in the previous iteration; if there is none, at its end, so that the user learns why. */
bool spu_lift_aim_off_top(SpuLift *self);
/* False while it is aimed at where the instructions are. */
bool spu_lift_get_place(const SpuLift *self, SpuMovePlace *place);

void spu_lift_paint(SpuLift *self, SpuPainter *painter, SpuHighlights highlights, cairo_t *cr, SpuRect visible);
