/* What a Picture looks like on a page. Private to this folder. */
#pragma once
#include "render/picture.h"

struct SpuPicture {
    SpuPoster poster; /* a drawing has only the title */
    SpuDrawFunc draw;
    gconstpointer data;
    double width;
    const SpuJob *job;
};

typedef struct {
    guint first_row, n_rows;
    guint number, count; /* from 1, and of how many pages */
    double height;
} SpuSheetPage;

double spu_sheet_width(const SpuPicture *self, SpuPainter *painter);
/* The pages (SpuSheetPage), each at most @max_height high, unless what cannot be cut is higher. */
GArray *spu_sheet_paginate(const SpuPicture *self, SpuPainter *painter, double max_height);
/* Only the rows inside @cr's clip cost time. */
void spu_sheet_paint(const SpuPicture *self, SpuPainter *painter, cairo_t *cr, const SpuSheetPage *page);
