#include "render/sheet.h"

#include "present/headline.h"
#include "present/text.h"
#include "render/chart.h"

#include <math.h>

#define MARGIN 20
#define TITLE_HEIGHT 28
#define GAP 10
#define PAGE_NUMBER_WIDTH 70
#define LEAST_WIDTH 600

/* Things stacked down a page. Without a context they are only measured. */
typedef struct {
    SpuPainter *painter;
    const SpuPalette *palette;
    cairo_t *cr;
    double width, y;
} Stack;

SpuPicture *spu_picture_of_diagram(const SpuPoster *poster)
{
    SpuPicture *self = g_new0(SpuPicture, 1);
    self->poster = *poster;
    return self;
}

SpuPicture *spu_picture_of_drawing(const char *title, double width, SpuDrawFunc draw, gconstpointer data)
{
    SpuPicture *self = g_new(SpuPicture, 1);
    *self = (SpuPicture){.poster = {.title = title}, .draw = draw, .data = data, .width = width};
    return self;
}

void spu_picture_set_job(SpuPicture *self, const SpuJob *job)
{
    self->job = job;
}

void spu_picture_free(SpuPicture *self)
{
    g_free(self);
}

double spu_sheet_width(const SpuPicture *self, SpuPainter *painter)
{
    const SpuLayout *layout = self->poster.layout;
    return 2 * MARGIN + ceil(layout ? fmax(spu_diagram_extent(painter, layout).width, LEAST_WIDTH) : self->width);
}

static void stack_drawing(Stack *stack, SpuDrawFunc draw, gconstpointer data)
{
    if (stack->cr) {
        cairo_save(stack->cr);
        cairo_translate(stack->cr, 0, stack->y);
    }
    stack->y += draw(stack->painter, stack->cr, stack->width, data);
    if (stack->cr)
        cairo_restore(stack->cr);
}

static double write_paragraph(const Stack *stack, SpuFont font, SpuColor color, const char *text, double indent)
{
    if (stack->cr)
        spu_set_color(stack->cr, color, 1);
    return spu_painter_paragraph(stack->painter, stack->cr, font, text,
                                 (SpuRect){indent, stack->y, stack->width - indent, 0});
}

static void stack_title(Stack *stack, const char *title, const SpuSheetPage *page)
{
    SpuRect box = {0, stack->y, stack->width, TITLE_HEIGHT};
    stack->y += TITLE_HEIGHT;
    if (!stack->cr)
        return;
    if (page->count > 1) {
        g_autofree char *number = g_strdup_printf("%u / %u", page->number, page->count);
        spu_set_color(stack->cr, stack->palette->dim, 1);
        spu_painter_text(stack->painter, stack->cr, SPU_FONT_BODY, number, box, 1);
        box.width -= PAGE_NUMBER_WIDTH;
    }
    g_autofree char *printable = spu_text_printable(title ? title : "");
    spu_set_color(stack->cr, stack->palette->text, 1);
    spu_painter_text(stack->painter, stack->cr, SPU_FONT_TITLE, printable, box, 0);
}

/* A loop has both lines, and the one that is drawn stands out. */
static void stack_figures(Stack *stack, const SpuPoster *poster)
{
    bool is_loop = poster->figures->is_loop;
    double indent = 0;
    for (SpuView view = SPU_VIEW_STRAIGHT; is_loop && view <= SPU_VIEW_STEADY; view++)
        indent = fmax(indent, spu_painter_measure(stack->painter, SPU_FONT_BODY_BOLD, spu_view_title(view)) + GAP);
    for (SpuView view = SPU_VIEW_STRAIGHT; view <= (is_loop ? SPU_VIEW_STEADY : SPU_VIEW_STRAIGHT); view++) {
        g_autofree char *line = spu_headline(poster->figures, view, poster->unit);
        bool is_drawn = view == poster->view || !is_loop;
        SpuColor color = is_drawn ? stack->palette->text : stack->palette->dim;
        /* A title that runs right to left would stand at the far end of a whole line, over the figures. */
        Stack column = *stack;
        column.width = indent;
        if (is_loop)
            write_paragraph(&column, is_drawn ? SPU_FONT_BODY_BOLD : SPU_FONT_BODY, color, spu_view_title(view), 0);
        stack->y += write_paragraph(stack, SPU_FONT_BODY, color, line, indent) + 2;
    }
}

static double draw_breakdown(SpuPainter *painter, cairo_t *cr, double width, gconstpointer data)
{
    const SpuPoster *poster = data;
    double cycles[SPU_N_CYCLE_KINDS];
    spu_figures_breakdown(poster->figures, poster->figures->is_loop ? poster->view : SPU_VIEW_STRAIGHT, cycles);
    return spu_chart_breakdown(painter, cr, width, cycles);
}

static double draw_header(SpuPainter *painter, cairo_t *cr, double width, gconstpointer layout)
{
    if (cr)
        spu_diagram_paint_header(painter, layout, cr, width);
    return spu_diagram_row_height(painter);
}

static double draw_legend(SpuPainter *painter, cairo_t *cr, double width, gconstpointer layout)
{
    return spu_chart_legend(painter, cr, width, spu_layout_get_timeline(layout));
}

static void stack_rows(Stack *stack, const SpuPoster *poster, const SpuSheetPage *page)
{
    double row = spu_diagram_row_height(stack->painter);
    SpuRect rows = {0, page->first_row * row, stack->width, page->n_rows * row};
    if (stack->cr) {
        cairo_save(stack->cr);
        cairo_translate(stack->cr, 0, stack->y - rows.y);
        double left, top, right, bottom;
        cairo_clip_extents(stack->cr, &left, &top, &right, &bottom);
        SpuRect shown = {0, fmax(top, rows.y), rows.width, fmin(bottom, rows.y + rows.height) - fmax(top, rows.y)};
        if (shown.height > 0)
            spu_diagram_paint(stack->painter, poster->layout, poster->highlights, stack->cr, shown);
        cairo_restore(stack->cr);
    }
    stack->y += rows.height;
}

/* The first page has the figures, and the last the legend. */
static void stack_diagram(Stack *stack, const SpuPoster *poster, const SpuSheetPage *page)
{
    if (page->number == 1 && poster->figures) {
        stack_figures(stack, poster);
        stack->y += GAP;
        stack_drawing(stack, draw_breakdown, poster);
    }
    stack->y += GAP;
    stack_drawing(stack, draw_header, poster->layout);
    stack_rows(stack, poster, page);
    if (page->number < page->count)
        return;
    stack->y += GAP;
    stack_drawing(stack, draw_legend, poster->layout);
    stack->y +=
        write_paragraph(stack, SPU_FONT_SMALL, stack->palette->dim,
                        _("A bar's solid cell is the issue cycle, and its pale tail the rest of the latency."), 0);
    if (poster->notes) {
        stack->y += GAP;
        stack->y += write_paragraph(stack, SPU_FONT_BODY, stack->palette->text, poster->notes, 0);
    }
}

static double stack_page(const SpuPicture *self, SpuPainter *painter, cairo_t *cr, const SpuSheetPage *page)
{
    Stack stack = {painter, spu_painter_get_palette(painter), cr, spu_sheet_width(self, painter) - 2 * MARGIN,
                   MARGIN - GAP / 2.0};
    stack_title(&stack, self->poster.title, page);
    if (self->draw) {
        stack.y += GAP;
        stack_drawing(&stack, self->draw, self->data);
    } else {
        stack_diagram(&stack, &self->poster, page);
    }
    return ceil(stack.y + MARGIN);
}

/* Gives @page as many of the @rest rows as fit. */
static void fill_page(const SpuPicture *self, SpuPainter *painter, SpuSheetPage *page, guint rest, double max_height)
{
    double row = spu_diagram_row_height(painter);
    page->count = page->number + 1;
    double frame = stack_page(self, painter, NULL, page);
    page->n_rows = (guint)CLAMP((max_height - frame) / row, 1, rest);
    page->height = frame + page->n_rows * row;
    if (page->n_rows < rest && rest > 0)
        return;

    page->count = page->number;
    page->n_rows = rest;
    page->height = stack_page(self, painter, NULL, page);
    /* A last row goes with the legend, which has not fitted. */
    if (page->height > max_height && rest > 1)
        page->height = frame + --page->n_rows * row;
}

GArray *spu_sheet_paginate(const SpuPicture *self, SpuPainter *painter, double max_height)
{
    GArray *pages = g_array_new(FALSE, FALSE, sizeof(SpuSheetPage));
    guint n_rows = self->poster.layout ? spu_layout_count_rows(self->poster.layout) : 0, done = 0;
    do {
        SpuSheetPage page = {.first_row = done, .number = pages->len + 1};
        fill_page(self, painter, &page, n_rows - done, max_height);
        g_array_append_val(pages, page);
        done += page.n_rows;
    } while (done < n_rows);
    for (guint i = 0; i < pages->len; i++)
        g_array_index(pages, SpuSheetPage, i).count = pages->len;
    return pages;
}

void spu_sheet_paint(const SpuPicture *self, SpuPainter *painter, cairo_t *cr, const SpuSheetPage *page)
{
    cairo_save(cr);
    spu_set_color(cr, spu_painter_get_palette(painter)->background, 1);
    cairo_paint(cr);
    cairo_translate(cr, MARGIN, 0);
    stack_page(self, painter, cr, page);
    cairo_restore(cr);
}
