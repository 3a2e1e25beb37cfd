/* The gutter and the instructions' text. */
#include "render/scene.h"

#include "present/text.h"

#define HEAT_OPACITY 0.45
#define LEAST_HEAT 0.15 /* so that what ran at all differs from what did not */
#define SMALLEST_READABLE_ROW 7

static void write_at(const SpuScene *self, guint row, SpuFont font, SpuColor color, const char *text, double left,
                     double right, double align)
{
    const SpuGeometry *geometry = &self->geometry;
    if (geometry->row < SMALLEST_READABLE_ROW)
        return;
    spu_set_color(self->cr, color, 1);
    spu_painter_text(geometry->painter, self->cr, font, text,
                     (SpuRect){left, row * geometry->row, right - left, geometry->row - 1}, align);
}

static void paint_heat(const SpuScene *self, guint index)
{
    const SpuGeometry *geometry = &self->geometry;
    const SpuRow *row = spu_scene_row(self, index);
    double heat = 0, room = geometry->folds - geometry->cycles;
    for (gint32 event = row->first; event <= row->last; event++) {
        guint32 origin = spu_layout_event(self->layout, event)->step.origin;
        double own = origin == SPU_NO_ADDRESS ? 0 : self->highlights.heat(origin, self->highlights.heat_data);
        heat = MAX(heat, own);
    }
    if (heat <= 0)
        return;
    spu_set_color(self->cr, self->palette->critical, HEAT_OPACITY * CLAMP(heat, LEAST_HEAT, 1));
    spu_fill_rect(self->cr, (SpuRect){geometry->cycles, index * geometry->row, room, geometry->row - 1});
}

static void paint_brackets(const SpuScene *self, guint index)
{
    const SpuGeometry *geometry = &self->geometry;
    SpuBracket brackets[SPU_MAX_BRACKETS];
    guint n_brackets = self->layout->widths.loops;
    double step = (geometry->cycles - geometry->brackets) / (n_brackets + 1), line = geometry->unit;
    double top = index * geometry->row, inset = spu_geometry_pixels(geometry, 4);
    spu_layout_brackets(self->layout, spu_scene_row(self, index), brackets);
    for (guint i = 0; i < n_brackets; i++) {
        bool opens = brackets[i] == SPU_BRACKET_OPENS || brackets[i] == SPU_BRACKET_BOTH;
        bool closes = brackets[i] == SPU_BRACKET_CLOSES || brackets[i] == SPU_BRACKET_BOTH;
        double x = geometry->brackets + i * step, from = top + (opens ? inset : 0);
        double to = top + geometry->row - (closes ? inset : 0);
        if (brackets[i] != SPU_BRACKET_NONE)
            cairo_rectangle(self->cr, x, from, line, to - from);
        if (opens)
            cairo_rectangle(self->cr, x, from, step, line);
        if (closes)
            cairo_rectangle(self->cr, x, to - line, step, line);
    }
    spu_set_color(self->cr, self->palette->accent, 1);
    cairo_fill(self->cr);
}

static void paint_fold(const SpuScene *self, guint index)
{
    const SpuGeometry *geometry = &self->geometry;
    const SpuRow *row = spu_scene_row(self, index);
    if (!self->layout->spots[row->first].opens_call && !self->layout->spots[row->last].opens_call)
        return;
    double size = spu_geometry_pixels(geometry, 7), y = (index + 0.5) * geometry->row;
    double x = (geometry->folds + geometry->texts[SPU_PIPE_EVEN].left) / 2;
    spu_set_color(self->cr, self->palette->dim, 1);
    if (row->kind == SPU_ROW_CALL)
        spu_paint_arrowhead(self->cr, x + size / 2, y, 0, size);
    else
        spu_paint_arrowhead(self->cr, x, y + size / 2, G_PI_2, size);
}

void spu_scene_paint_gutter(const SpuScene *self)
{
    const SpuGeometry *geometry = &self->geometry;
    double gap = spu_geometry_pixels(geometry, 4);
    for (guint i = self->first_row; i < self->end_row; i++) {
        const SpuRow *row = spu_scene_row(self, i);
        const char *label = spu_layout_label(self->layout, row);
        if (row->kind == SPU_ROW_DRAIN)
            break;
        if (row->kind != SPU_ROW_STALL) {
            if (self->highlights.heat)
                paint_heat(self, i);
            paint_fold(self, i);
        }
        if (label) {
            g_autofree char *printable = spu_text_printable(label);
            write_at(self, i, SPU_FONT_CODE_BOLD, self->palette->text, printable, geometry->labels,
                     geometry->brackets - gap, 1);
        }
        paint_brackets(self, i);
        if (geometry->line_cells) {
            spu_set_color(self->cr, spu_color_mix(self->palette->rule, self->palette->dim, 0.3), 1);
            spu_fill_rect(self->cr, (SpuRect){geometry->folds, i * geometry->row, 1, geometry->row});
        }
        write_at(self, i, SPU_FONT_CODE, self->palette->dim, spu_number((double)row->cycle).text, geometry->cycles,
                 geometry->folds - gap, 1);
    }
}

static void paint_choice(const SpuScene *self, guint event)
{
    bool taken = spu_layout_is_taken(self->layout, event);
    spu_paint_tag(&self->geometry, self->cr, spu_geometry_mark_area(&self->geometry, event), taken ? "↪" : "↓",
                  taken ? self->palette->accent : self->palette->dim, taken);
}

static void paint_line_number(const SpuScene *self, guint row, guint event, const SpuTextColumn *column)
{
    guint32 origin = spu_layout_event(self->layout, event)->step.origin;
    guint line = self->geometry.line_cells ? spu_program_line(self->layout->analysis->program, origin) : 0;
    if (line)
        write_at(self, row, SPU_FONT_CODE, self->palette->dim, spu_number(line).text, column->left,
                 column->address - self->geometry.cell, 1);
}

static void paint_details(const SpuScene *self, guint row, guint event, const SpuTextColumn *column)
{
    const SpuStep *step = &spu_layout_event(self->layout, event)->step;
    paint_line_number(self, row, event, column);
    if (self->layout->options.addresses) {
        g_autofree char *text = g_strdup_printf("%05x %08x", step->address, step->insn.word);
        write_at(self, row, SPU_FONT_CODE, self->palette->dim, text, column->left,
                 column->mnemonic - self->geometry.cell, 1);
    }
    g_autofree char *compiled = self->geometry.compiled_cells ? spu_layout_compiled_line(self->layout, event) : NULL;
    if (compiled)
        write_at(self, row, SPU_FONT_CODE, self->palette->dim, compiled, column->compiled_line + self->geometry.cell,
                 column->marks, 0);
    if (spu_layout_is_choice(self->layout, event))
        paint_choice(self, event);
}

static void drop_spaces_after_commas(char *text)
{
    char *kept = text;
    for (const char *at = text; *at; at++)
        if (*at != ' ' || kept == text || kept[-1] != ',')
            *kept++ = *at;
    *kept = '\0';
}

/* The line's number has the colour, and all of an instruction of the picked line. */
static void paint_line_color(const SpuScene *self, guint row, guint event, const SpuTextColumn *column)
{
    const SpuCompiledLine *line =
        spu_program_compiled_line(self->layout->analysis->program, spu_layout_event(self->layout, event)->step.origin);
    if (!line || !line->line || g_strcmp0(line->file, self->highlights.c_file) != 0)
        return;
    bool is_picked = line->line == self->highlights.picked_c_line;
    bool is_whole = is_picked || !self->geometry.compiled_cells;
    double left = is_whole ? column->left : column->compiled_line + self->geometry.cell / 2;
    double right = is_whole ? column->right : column->marks + self->geometry.cell / 2;
    spu_set_color(self->cr, spu_palette_line(self->palette, line->line, is_picked), 1);
    spu_fill_rect(self->cr, (SpuRect){left, row * self->geometry.row, right - left, self->geometry.row - 1});
}

static void paint_instruction(const SpuScene *self, guint row, guint event, SpuPipe pipe)
{
    const SpuTextColumn *column = &self->geometry.texts[pipe];
    const SpuPalette *palette = self->palette;
    g_autofree char *mnemonic = spu_layout_spell(self->layout, event);
    char *operands = spu_text_split_word(mnemonic);
    bool is_nop = spu_insn_is_nop(&spu_layout_event(self->layout, event)->step.insn);
    /* Operands may run on into the room for marks, where nothing stands between and no drag needs it. */
    bool is_clear = !self->geometry.compiled_cells && !spu_layout_is_choice(self->layout, event) &&
                    self->geometry.is_v && !self->highlights.lifted;
    if (self->highlights.c_file)
        paint_line_color(self, row, event, column);
    SpuColor ink = is_nop ? palette->dim : spu_palette_ink(palette, spu_scene_color_of(self, event));
    write_at(self, row, is_nop ? SPU_FONT_CODE : SPU_FONT_CODE_BOLD, ink, mnemonic, column->mnemonic, column->operands,
             0);
    double right = is_clear ? column->right - self->geometry.cell : column->compiled_line;
    if (column->operands + self->layout->widths.operands[pipe] * self->geometry.cell > right)
        drop_spaces_after_commas(operands);
    write_at(self, row, SPU_FONT_CODE, is_nop ? palette->dim : palette->text, operands, column->operands, right, 0);
    paint_details(self, row, event, column);
    if (!self->geometry.is_v && !spu_layout_is_choice(self->layout, event))
        write_at(self, row, SPU_FONT_SMALL, palette->dim, pipe == SPU_PIPE_EVEN ? _("even") : _("odd"), column->marks,
                 column->right, 0.5);
}

static void paint_call(const SpuScene *self, guint index)
{
    const SpuGeometry *geometry = &self->geometry;
    const SpuRow *row = spu_scene_row(self, index);
    const SpuTextColumn *even = &geometry->texts[SPU_PIPE_EVEN], *odd = &geometry->texts[SPU_PIPE_ODD];
    g_autofree char *name = spu_text_printable(spu_layout_call(self->layout, row->first)->text);
    g_autofree char *summary = spu_layout_summary(row);
    const char *arguments = spu_text_split_word(name);
    /* A call has no bars, so a long summary may reach into the lanes. */
    double needed = spu_painter_measure(geometry->painter, SPU_FONT_SMALL, summary) + geometry->cell;
    double summary_left = MAX(MIN(odd->mnemonic, odd->right - needed), geometry->bars);
    double right = (geometry->is_v ? MIN(odd->left, summary_left) : even->right) - geometry->cell;
    double after_name =
        even->mnemonic + spu_painter_measure(geometry->painter, SPU_FONT_CODE_BOLD, name) + geometry->cell;
    paint_line_number(self, index, row->first, even);
    write_at(self, index, SPU_FONT_CODE_BOLD, self->palette->text, name, even->mnemonic, right, 0);
    write_at(self, index, SPU_FONT_CODE, self->palette->text, arguments, MAX(after_name, even->operands), right, 0);
    if (geometry->is_v)
        write_at(self, index, SPU_FONT_SMALL, self->palette->dim, summary, summary_left, odd->right, 0);
}

char *spu_scene_stall_label(const SpuScene *self, guint event, double room)
{
    SpuStallDetail detail = self->geometry.line_cells ? SPU_STALL_IN_FULL : SPU_STALL_WITHOUT_LINE;
    for (;; detail++) {
        char *text = spu_layout_stall_label(self->layout, event, detail, SPU_WORDING_ISOLATED);
        if (detail == SPU_STALL_IN_BRIEF || spu_painter_measure(self->geometry.painter, SPU_FONT_SMALL, text) <= room)
            return text;
        g_free(text);
    }
}

/* The reason stands over the instruction that waits, and takes the room of its line and address if it must. It stays
 * in that column, clear of the bars and of a drag's marks. */
static void paint_stall(const SpuScene *self, guint index)
{
    const SpuGeometry *geometry = &self->geometry;
    const SpuRow *row = spu_scene_row(self, index);
    if (!row->starts_stall && row->n_cycles == 1)
        return;
    const SpuTextColumn *column =
        &geometry->texts[spu_insn_pipe(&spu_layout_event(self->layout, row->first)->step.insn)];
    double right = (self->highlights.lifted ? column->marks : column->right) - spu_geometry_pixels(geometry, 2);
    g_autofree char *text =
        row->starts_stall ? spu_scene_stall_label(self, row->first, right - column->left) : spu_layout_summary(row);
    SpuFont font = row->starts_stall ? SPU_FONT_SMALL : SPU_FONT_SMALL_BOLD;
    double left = CLAMP(right - spu_painter_measure(geometry->painter, font, text), column->left, column->mnemonic);
    write_at(self, index, font, self->palette->stall, text, left, right, 0);
}

void spu_scene_paint_text(const SpuScene *self)
{
    for (guint i = self->first_row; i < self->end_row; i++) {
        const SpuRow *row = spu_scene_row(self, i);
        if (row->kind == SPU_ROW_STALL)
            paint_stall(self, i);
        else if (row->kind == SPU_ROW_CALL)
            paint_call(self, i);
        for (guint pipe = 0; pipe < 2; pipe++)
            if (row->slots[pipe] != SPU_NONE)
                paint_instruction(self, i, row->slots[pipe], pipe);
    }
}
