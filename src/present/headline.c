#include "present/headline.h"

#include "base/phrase.h"

#define SEPARATOR " · "

static SpuPhrase *title_phrase(const char *name, const SpuSelection *selection)
{
    switch (selection->kind) {
    case SPU_SELECTION_LOOP:
        return spu_phrase_new(N_("%s, loop “%s”"), name, selection->label);
    case SPU_SELECTION_FUNCTION:
        return spu_phrase_new(N_("%s, function “%s”"), name, selection->label);
    case SPU_SELECTION_LINES:
        return spu_phrase_new(N_("%s, lines %u to %u"), name, selection->first_line, selection->last_line);
    default:
        return spu_phrase_new("%s", name);
    }
}

char *spu_selection_title(const char *path, const SpuSelection *selection)
{
    g_autofree char *name = g_path_get_basename(path ? path : "-");
    g_autoptr(SpuPhrase) title = title_phrase(g_str_equal(name, "-") ? _("standard input") : name, selection);
    return spu_phrase_word(title, SPU_WORDING_LOCAL);
}

const char *spu_view_title(SpuView view)
{
    return view == SPU_VIEW_STEADY ? _("Steady") : _("Straight");
}

static void add(GString *line, SpuPhrase *phrase)
{
    g_autofree char *text = spu_phrase_word(phrase, SPU_WORDING_LOCAL);
    g_string_append_printf(line, "%s%s", line->len ? SEPARATOR : "", text);
    spu_phrase_free(phrase);
}

char *spu_headline(const SpuFigures *figures, SpuView view, const char *unit)
{
    double value[SPU_N_FIGURES];
    for (SpuFigure figure = 0; figure < SPU_N_FIGURES; figure++)
        value[figure] = spu_figure_value(figure, figures, view);
    double cycles = value[SPU_FIGURE_CYCLES];
    guint count = (guint)value[SPU_FIGURE_INSTRUCTIONS];
    GString *line = g_string_new(NULL);
    add(line, spu_phrase_new_plural((guint64)ceil(cycles), "%s cycle", "%s cycles", spu_number(cycles).text));
    add(line, spu_phrase_new_plural(count, "%u instruction", "%u instructions", count));
    add(line, spu_phrase_new(N_("%.2f cycles/%s"), value[SPU_FIGURE_CYCLES_PER_PIXEL], spu_unit_word(unit)));
    add(line,
        spu_phrase_new(N_("%.2f instructions/%s"), value[SPU_FIGURE_INSTRUCTIONS_PER_PIXEL], spu_unit_word(unit)));
    add(line,
        spu_phrase_new(N_("IPC %.2f (%.2f without nops)"), value[SPU_FIGURE_IPC], value[SPU_FIGURE_IPC_WITHOUT_NOPS]));
    return g_string_free(line, FALSE);
}

static const SpuFigure columns[] = {
    SPU_FIGURE_PIXELS,
    SPU_FIGURE_CYCLES,
    SPU_FIGURE_INSTRUCTIONS,
    SPU_FIGURE_CYCLES_PER_PIXEL,
    SPU_FIGURE_INSTRUCTIONS_PER_PIXEL,
    SPU_FIGURE_IPC,
    SPU_FIGURE_STEADY_CYCLES,
};

void spu_table_add_figure_columns(SpuTable *table, const char *unit)
{
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_autofree char *title = spu_figure_title(columns[i], unit);
        spu_table_add_column(table, title, true);
    }
}

void spu_table_add_figures(SpuTable *table, const SpuFigures *figures)
{
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
        spu_table_add_text(table, spu_figure_text(columns[i], figures, SPU_VIEW_STRAIGHT).text);
}
