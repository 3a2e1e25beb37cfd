#include "report/figures.h"

#include "advice/explain.h"
#include "render/headline.h"

static void add_steady(SpuJson *json, const SpuFigures *figures)
{
    if (!figures->is_loop) {
        spu_json_null(json, "steady");
        return;
    }
    double cycles = figures->steady.cycles;
    spu_json_open_object(json, "steady");
    spu_json_number(json, "cycles", cycles);
    spu_json_integer(json, "instructions", figures->steady_instructions);
    spu_json_number(json, "cycles_per_pixel", spu_ratio(cycles, figures->pixels));
    spu_json_number(json, "ipc", spu_ratio(figures->steady_instructions, cycles));
    spu_json_breakdown(json, figures->steady.breakdown);
    spu_json_close_object(json);
}

static void add_bounds(SpuJson *json, const SpuBounds *bounds)
{
    spu_json_open_object(json, "bounds");
    spu_json_integer(json, "even", bounds->even);
    spu_json_integer(json, "odd", bounds->odd);
    spu_json_number(json, "recurrence", bounds->recurrence);
    spu_json_close_object(json);
}

void spu_json_figures(SpuJson *json, const SpuSelection *selection, const SpuFigures *figures)
{
    g_autoptr(SpuPhrase) bottleneck = spu_explain_bottleneck(figures);
    g_autoptr(SpuPhrase) assumptions = spu_explain_assumptions(figures->assumptions);
    double cycles = (double)figures->cycles, breakdown[SPU_N_CYCLE_KINDS];
    spu_figures_breakdown(figures, SPU_VIEW_STRAIGHT, breakdown);

    spu_json_string(json, "label", selection->label);
    spu_json_integer(json, "first_line", selection->first_line);
    spu_json_integer(json, "last_line", selection->last_line);
    spu_json_number(json, "pixels", figures->pixels);
    spu_json_string(json, "unit", selection->unit ? selection->unit : "pixel");
    spu_json_integer(json, "instructions", figures->instructions);
    spu_json_integer(json, "nops", figures->nops);
    spu_json_integer(json, "cycles", figures->cycles);
    spu_json_number(json, "cycles_per_pixel", spu_ratio(cycles, figures->pixels));
    spu_json_number(json, "instructions_per_pixel", spu_ratio(figures->instructions, figures->pixels));
    spu_json_number(json, "ipc", spu_ratio(figures->instructions, cycles));
    spu_json_number(json, "ipc_without_nops", spu_ratio(figures->instructions - figures->nops, cycles));
    spu_json_integer(json, "registers", figures->registers);
    spu_json_breakdown(json, breakdown);
    add_steady(json, figures);
    add_bounds(json, &figures->bounds);
    spu_json_phrase(json, "bottleneck", bottleneck);
    spu_json_phrase(json, "assumptions", assumptions);
}

void spu_csv_figures(SpuCsv *csv, const SpuSelection *selection, const SpuFigures *figures)
{
    double cycles = (double)figures->cycles;
    spu_csv_text(csv, selection->label);
    spu_csv_integer(csv, selection->first_line);
    spu_csv_integer(csv, selection->last_line);
    spu_csv_number(csv, figures->pixels);
    spu_csv_integer(csv, figures->cycles);
    spu_csv_integer(csv, figures->instructions);
    spu_csv_integer(csv, figures->nops);
    spu_csv_number(csv, spu_ratio(cycles, figures->pixels));
    spu_csv_number(csv, spu_ratio(figures->instructions, figures->pixels));
    spu_csv_number(csv, spu_ratio(figures->instructions, cycles));
    spu_csv_number(csv, spu_ratio(figures->instructions - figures->nops, cycles));
    spu_csv_number_if(csv, figures->is_loop, figures->steady.cycles);
    spu_csv_number_if(csv, figures->is_loop, spu_ratio(figures->steady.cycles, figures->pixels));
    spu_csv_integer(csv, figures->bounds.even);
    spu_csv_integer(csv, figures->bounds.odd);
    spu_csv_number_if(csv, figures->is_loop, figures->bounds.recurrence);
    spu_csv_integer(csv, figures->registers);
}
