#include "render/geometry.h"

#include <math.h>

#define ROW_HEIGHT 18
#define MARGIN 6
#define BRACKET_STEP 5
#define FOLD_WIDTH 12
#define MARK_WIDTH 32
#define ADDRESS_CELLS 15 /* "3fffc 40200000 " */
#define MIN_OPERAND_CELLS 9
#define MIN_LABEL_CELLS 7
#define ROOMY_TEXT_CELLS 23 /* with its marks, a column then holds the reason for a stall */
#define LANE_WIDTH 9
#define NARROWEST_LANE 6
#define WIDEST_LANE 12
#define MAX_SLACK 60 /* added to a column of text in a wide window */
#define CYCLE_WIDTH 9
#define MIN_TIMELINE_CYCLES 30
#define MAX_UNWRAPPED_CYCLES 100
#define WRAPPED_CYCLES 60

double spu_diagram_row_height(const SpuPainter *painter)
{
    return spu_painter_pixels(painter, ROW_HEIGHT);
}

static double place_gutter(SpuGeometry *self)
{
    const SpuWidths *widths = &self->layout->widths;
    double margin = spu_geometry_pixels(self, MARGIN);
    self->labels = margin;
    self->brackets = self->labels + (self->label_cells ? self->label_cells * self->cell + margin : 0);
    self->cycles = self->brackets + (widths->loops ? (widths->loops + 1) * spu_geometry_pixels(self, BRACKET_STEP) : 0);
    self->folds = self->cycles + (widths->cycle + 1) * self->cell + margin;
    return self->folds + (widths->has_calls ? spu_geometry_pixels(self, FOLD_WIDTH) : widths->line ? margin : 0);
}

static SpuTextColumn place_text(const SpuGeometry *self, double left, guint mnemonic_cells, double operands_width)
{
    const SpuLayout *layout = self->layout;
    SpuTextColumn column = {.left = left};
    column.address = left + spu_geometry_pixels(self, 4) + (self->line_cells ? self->line_cells + 1 : 0) * self->cell;
    column.mnemonic = column.address + (layout->options.addresses ? ADDRESS_CELLS * self->cell : 0);
    column.operands = column.mnemonic + (mnemonic_cells + 1) * self->cell;
    column.compiled_line = column.operands + operands_width;
    column.marks = column.compiled_line + (self->compiled_cells ? self->compiled_cells + 1 : 0) * self->cell;
    column.right = column.marks + spu_geometry_pixels(self, MARK_WIDTH);
    return column;
}

static double roomy_operands(const SpuGeometry *self, guint mnemonic_cells, guint operand_cells)
{
    return MAX((int)operand_cells, MAX(ROOMY_TEXT_CELLS - 1 - (int)mnemonic_cells, MIN_OPERAND_CELLS)) * self->cell;
}

static void place_v(SpuGeometry *self, double left, const double operands[2])
{
    const guint *mnemonics = self->layout->widths.mnemonic;
    self->texts[SPU_PIPE_EVEN] = place_text(self, left, mnemonics[SPU_PIPE_EVEN], operands[SPU_PIPE_EVEN]);
    self->bars = self->texts[SPU_PIPE_EVEN].right;
    self->texts[SPU_PIPE_ODD] = place_text(self, spu_geometry_bars_end(self) + spu_geometry_pixels(self, MARGIN),
                                           mnemonics[SPU_PIPE_ODD], operands[SPU_PIPE_ODD]);
    self->width = self->texts[SPU_PIPE_ODD].right + spu_geometry_pixels(self, 2);
}

/* Takes up to @excess from the two widths, in proportion to what each has over its least. Returns what is left. */
static double shrink(double widths[2], const double least[2], double excess)
{
    double spare = widths[0] - least[0] + widths[1] - least[1];
    if (excess <= 0 || spare <= 0)
        return excess;
    double kept = MAX(1 - excess / spare, 0);
    for (guint i = 0; i < 2; i++)
        widths[i] = least[i] + floor((widths[i] - least[i]) * kept);
    return excess - spare;
}

/* In a narrow window the blank space goes first, then the lanes thin, and only then are operands cut. Returns
 * whether they stay whole. */
static bool fit_v(SpuGeometry *self, double left, double room)
{
    const SpuWidths *widths = &self->layout->widths;
    double operands[2], needed[2], least[2];
    for (guint pipe = 0; pipe < 2; pipe++) {
        operands[pipe] = roomy_operands(self, widths->mnemonic[pipe], widths->operands[pipe]);
        needed[pipe] = MAX(widths->operands[pipe], MIN_OPERAND_CELLS) * self->cell;
        least[pipe] = MIN_OPERAND_CELLS * self->cell;
    }
    self->n_lanes = 2 * SPU_LANES;
    self->lane = spu_geometry_pixels(self, LANE_WIDTH);
    place_v(self, left, operands);
    if (room <= 0)
        return true;

    double excess = self->width - room, natural_lane = self->lane;
    if (excess > 0)
        excess = fmax(shrink(operands, needed, excess), 0);
    self->lane = CLAMP(natural_lane - ceil(excess / self->n_lanes), spu_geometry_pixels(self, NARROWEST_LANE),
                       spu_geometry_pixels(self, WIDEST_LANE));
    excess += (self->lane - natural_lane) * self->n_lanes;
    shrink(operands, least, excess);
    for (guint pipe = 0; pipe < 2; pipe++)
        operands[pipe] += CLAMP(floor(-excess / 2), 0, spu_geometry_pixels(self, MAX_SLACK));
    place_v(self, left, operands);
    return excess <= 0;
}

/* Cycles wrap round, as they do in spu_timing's listing, so that no file is too long to fit. Returns whether
 * the operands stay whole. */
static bool fit_timeline(SpuGeometry *self, double left, double room)
{
    const SpuWidths *widths = &self->layout->widths;
    guint mnemonic = MAX(widths->mnemonic[0], widths->mnemonic[1]), n_columns = self->layout->n_columns;
    double least = MIN_OPERAND_CELLS * self->cell, margin = spu_geometry_pixels(self, MARGIN);
    double operands = MAX((MAX(widths->operands[0], widths->operands[1]) + 1) * self->cell, least);
    self->lane = spu_geometry_pixels(self, CYCLE_WIDTH);

    double fitting =
        n_columns > MAX_UNWRAPPED_CYCLES ? WRAPPED_CYCLES : MAX(n_columns + SPU_GRID_CYCLES - 1, WRAPPED_CYCLES);
    if (room > 0) {
        double spare = room - margin - place_text(self, left, mnemonic, operands).right;
        double lacking = CLAMP(MIN_TIMELINE_CYCLES * self->lane - spare, 0, operands - least);
        operands -= lacking;
        fitting = MAX((spare + lacking) / self->lane, MIN_TIMELINE_CYCLES);
    }
    self->texts[0] = self->texts[1] = place_text(self, left, mnemonic, operands);
    self->bars = self->texts[0].right;
    self->n_lanes = (guint)fitting / SPU_GRID_CYCLES * SPU_GRID_CYCLES;
    self->width = spu_geometry_bars_end(self) + margin;
    return fitting > MIN_TIMELINE_CYCLES;
}

static bool fit(SpuGeometry *self)
{
    double left = place_gutter(self), room = spu_painter_get_room(self->painter);
    return self->is_v ? fit_v(self, left, room) : fit_timeline(self, left, room);
}

static void fit_with_lines_if_whole(SpuGeometry *self)
{
    self->line_cells = self->layout->widths.line;
    if (!fit(self) && self->line_cells) {
        self->line_cells = 0;
        fit(self);
    }
}

static bool overflows(const SpuGeometry *self)
{
    double room = spu_painter_get_room(self->painter);
    return room > 0 && self->width > room + self->cell;
}

SpuGeometry spu_geometry_new(SpuPainter *painter, const SpuLayout *layout)
{
    SpuGeometry self = {.painter = painter,
                        .layout = layout,
                        .palette = spu_painter_get_palette(painter),
                        .is_v = layout->options.kind == SPU_DIAGRAM_V,
                        .row = spu_diagram_row_height(painter),
                        .cell = MAX(spu_painter_measure(painter, SPU_FONT_CODE, "0"), 1),
                        .unit = spu_painter_pixels(painter, 1),
                        .label_cells = layout->widths.label,
                        .compiled_cells = layout->widths.compiled_line};
    fit_with_lines_if_whole(&self);
    if (self.compiled_cells && overflows(&self)) {
        self.compiled_cells = 0;
        fit_with_lines_if_whole(&self);
    }
    if (self.label_cells > MIN_LABEL_CELLS && overflows(&self)) {
        self.label_cells = MIN_LABEL_CELLS;
        fit_with_lines_if_whole(&self);
    }
    return self;
}

static SpuPipe pipe_of(const SpuGeometry *self, guint event)
{
    return spu_insn_pipe(&spu_layout_event(self->layout, event)->step.insn);
}

SpuRect spu_geometry_text_area(const SpuGeometry *self, guint event)
{
    const SpuEventSpot *spot = &self->layout->spots[event];
    SpuPipe pipe = pipe_of(self, event);
    double left = self->texts[spot->is_folded ? SPU_PIPE_EVEN : pipe].left;
    double right = self->texts[spot->is_folded ? SPU_PIPE_ODD : pipe].right;
    return (SpuRect){left, spot->row * self->row, right - left, self->row};
}

SpuRect spu_geometry_mark_area(const SpuGeometry *self, guint event)
{
    const SpuEventSpot *spot = &self->layout->spots[event];
    const SpuTextColumn *column = &self->texts[spot->is_folded ? SPU_PIPE_EVEN : pipe_of(self, event)];
    return (SpuRect){column->marks, spot->row * self->row, column->right - column->marks, self->row};
}

SpuRect spu_geometry_head(const SpuGeometry *self, guint event)
{
    const SpuEventSpot *spot = &self->layout->spots[event];
    gint64 cycle = spu_layout_event(self->layout, event)->issue.cycle;
    guint lane = self->is_v ? spu_layout_lane(cycle, pipe_of(self, event)) : spot->column % self->n_lanes;
    return (SpuRect){self->bars + lane * self->lane, spot->row * self->row, self->lane, self->row};
}

SpuRect spu_diagram_extent(SpuPainter *painter, const SpuLayout *layout)
{
    SpuGeometry geometry = spu_geometry_new(painter, layout);
    return (SpuRect){0, 0, geometry.width, layout->n_rows * geometry.row};
}

SpuRect spu_diagram_event_area(SpuPainter *painter, const SpuLayout *layout, guint event)
{
    if (spu_layout_row_of(layout, event) == SPU_NONE)
        return (SpuRect){0, 0, 0, 0};
    SpuGeometry geometry = spu_geometry_new(painter, layout);
    return spu_geometry_text_area(&geometry, event);
}
