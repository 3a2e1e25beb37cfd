#pragma once
#include "document/breaks.h"
#include "render/painter.h"

/* A dot; a diamond if it has a count or a condition; hollow if it is off; and faint for NULL, where one could be. */
void spu_paint_break_mark(cairo_t *cr, double x, double y, double radius, const SpuBreak *mark);
