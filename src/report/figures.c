#include "report/figures.h"

#include "advice/explain.h"

/* The figures that have, of the flags in @mask, those in @flags. */
static void add_members(SpuJson *json, const SpuFigures *figures, SpuView view, guint mask, guint flags)
{
    for (SpuFigure figure = 0; figure < SPU_N_FIGURES; figure++) {
        const SpuFigureInfo *info = &spu_figure_table[figure];
        if ((info->flags & mask) != flags)
            continue;
        double value = info->get(figures, view);
        if (isnan(value))
            spu_json_null(json, info->key);
        else
            spu_json_number(json, info->key, value);
    }
}

static void add_breakdown(SpuJson *json, const SpuFigures *figures, SpuView view)
{
    double breakdown[SPU_N_CYCLE_KINDS];
    spu_figures_breakdown(figures, view, breakdown);
    spu_json_breakdown(json, breakdown);
}

static void add_steady(SpuJson *json, const SpuFigures *figures)
{
    if (!figures->is_loop) {
        spu_json_null(json, "steady");
        return;
    }
    spu_json_open_object(json, "steady");
    add_members(json, figures, SPU_VIEW_STEADY, SPU_FIGURE_IN_EACH_VIEW, SPU_FIGURE_IN_EACH_VIEW);
    add_breakdown(json, figures, SPU_VIEW_STEADY);
    spu_json_close_object(json);
}

void spu_json_figures(SpuJson *json, const SpuSelection *selection, const SpuFigures *figures)
{
    g_autoptr(SpuPhrase) bottleneck = spu_explain_bottleneck(figures);
    g_autoptr(SpuPhrase) assumptions = spu_explain_assumptions(figures->assumptions);
    spu_json_string(json, "label", selection->label);
    spu_json_integer(json, "first_line", selection->first_line);
    spu_json_integer(json, "last_line", selection->last_line);
    spu_json_string(json, "unit", selection->unit ? selection->unit : "pixel");
    add_members(json, figures, SPU_VIEW_STRAIGHT, SPU_FIGURE_IS_BOUND | SPU_FIGURE_IS_FLAT, 0);
    add_breakdown(json, figures, SPU_VIEW_STRAIGHT);
    add_steady(json, figures);
    spu_json_open_object(json, "bounds");
    add_members(json, figures, SPU_VIEW_STRAIGHT, SPU_FIGURE_IS_BOUND, SPU_FIGURE_IS_BOUND);
    spu_json_close_object(json);
    spu_json_phrase(json, "bottleneck", bottleneck);
    spu_json_phrase(json, "assumptions", assumptions);
}

void spu_csv_selection(SpuCsv *csv, const SpuSelection *selection)
{
    if (!selection) {
        spu_csv_text(csv, "label");
        spu_csv_text(csv, "first_line");
        spu_csv_text(csv, "last_line");
        return;
    }
    spu_csv_text(csv, selection->label);
    spu_csv_integer(csv, selection->first_line);
    spu_csv_integer(csv, selection->last_line);
}

void spu_csv_figures(SpuCsv *csv, const SpuFigures *figures, SpuFigure first, SpuFigure end)
{
    for (SpuFigure figure = first; figure < end; figure++) {
        const SpuFigureInfo *info = &spu_figure_table[figure];
        if (figures) {
            spu_csv_number_if(csv, spu_figure_applies(figure, figures), info->get(figures, SPU_VIEW_STRAIGHT));
            continue;
        }
        g_autofree char *key = g_strconcat(info->key, info->flags & SPU_FIGURE_IS_BOUND ? "_bound" : "", NULL);
        spu_csv_text(csv, key);
    }
}
