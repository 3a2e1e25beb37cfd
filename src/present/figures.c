#include "present/figures.h"

#include "base/phrase.h"

static double pixels(const SpuFigures *figures, SpuView view)
{
    return figures->pixels;
}

static double cycles(const SpuFigures *figures, SpuView view)
{
    return view == SPU_VIEW_STEADY ? figures->steady.cycles : (double)figures->cycles;
}

static double instructions(const SpuFigures *figures, SpuView view)
{
    return view == SPU_VIEW_STEADY ? figures->steady_instructions : figures->instructions;
}

static double nops(const SpuFigures *figures, SpuView view)
{
    return view == SPU_VIEW_STEADY ? figures->steady_nops : figures->nops;
}

static double cycles_per_pixel(const SpuFigures *figures, SpuView view)
{
    return spu_ratio(cycles(figures, view), figures->pixels);
}

static double instructions_per_pixel(const SpuFigures *figures, SpuView view)
{
    return spu_ratio(instructions(figures, view), figures->pixels);
}

static double ipc(const SpuFigures *figures, SpuView view)
{
    return spu_ratio(instructions(figures, view), cycles(figures, view));
}

static double ipc_without_nops(const SpuFigures *figures, SpuView view)
{
    return spu_ratio(instructions(figures, view) - nops(figures, view), cycles(figures, view));
}

static double steady_cycles(const SpuFigures *figures, SpuView view)
{
    return cycles(figures, SPU_VIEW_STEADY);
}

static double steady_cycles_per_pixel(const SpuFigures *figures, SpuView view)
{
    return cycles_per_pixel(figures, SPU_VIEW_STEADY);
}

static double even_bound(const SpuFigures *figures, SpuView view)
{
    return figures->bounds.even;
}

static double odd_bound(const SpuFigures *figures, SpuView view)
{
    return figures->bounds.odd;
}

static double recurrence_bound(const SpuFigures *figures, SpuView view)
{
    return figures->bounds.recurrence;
}

static double registers(const SpuFigures *figures, SpuView view)
{
    return figures->registers;
}

static double memory_bound(const SpuFigures *figures, SpuView view)
{
    return figures->bounds.memory;
}

static double stride(const SpuFigures *figures, SpuView view)
{
    return figures->stride ? (double)figures->stride : NAN;
}

#define COUNT SPU_FIGURE_IN_EACH_VIEW
#define RATE (SPU_FIGURE_IN_EACH_VIEW | SPU_FIGURE_IS_RATE)
#define STEADY (SPU_FIGURE_NEEDS_LOOP | SPU_FIGURE_IS_FLAT)
#define LOOP_BOUND (SPU_FIGURE_IS_BOUND | SPU_FIGURE_NEEDS_LOOP)

const SpuFigureInfo spu_figure_table[SPU_N_FIGURES] = {
    [SPU_FIGURE_PIXELS] = {"pixels", N_("Pixels"), 0, pixels},
    [SPU_FIGURE_CYCLES] = {"cycles", N_("Cycles"), COUNT, cycles},
    [SPU_FIGURE_INSTRUCTIONS] = {"instructions", N_("Instructions"), COUNT, instructions},
    [SPU_FIGURE_NOPS] = {"nops", N_("Nops"), COUNT, nops},
    [SPU_FIGURE_CYCLES_PER_PIXEL] = {"cycles_per_pixel", N_("Cycles/%s"), RATE, cycles_per_pixel},
    [SPU_FIGURE_INSTRUCTIONS_PER_PIXEL] = {"instructions_per_pixel", N_("Instr./%s"), RATE, instructions_per_pixel},
    [SPU_FIGURE_IPC] = {"ipc", N_("IPC"), RATE, ipc},
    [SPU_FIGURE_IPC_WITHOUT_NOPS] = {"ipc_without_nops", N_("IPC without nops"), RATE, ipc_without_nops},
    [SPU_FIGURE_STEADY_CYCLES] = {"steady_cycles", N_("Steady"), STEADY, steady_cycles},
    [SPU_FIGURE_STEADY_CYCLES_PER_PIXEL] = {"steady_cycles_per_pixel", N_("Steady/%s"), STEADY | SPU_FIGURE_IS_RATE,
                                            steady_cycles_per_pixel},
    [SPU_FIGURE_EVEN_BOUND] = {"even", N_("even pipe"), SPU_FIGURE_IS_BOUND, even_bound},
    [SPU_FIGURE_ODD_BOUND] = {"odd", N_("odd pipe"), SPU_FIGURE_IS_BOUND, odd_bound},
    [SPU_FIGURE_RECURRENCE_BOUND] = {"recurrence", N_("recurrence"), LOOP_BOUND, recurrence_bound},
    [SPU_FIGURE_REGISTERS] = {"registers", N_("Registers"), 0, registers},
    [SPU_FIGURE_MEMORY_BOUND] = {"memory", N_("memory"), LOOP_BOUND, memory_bound},
    [SPU_FIGURE_STRIDE] = {"stride", N_("Stride"), 0, stride},
};

bool spu_figure_applies(SpuFigure figure, const SpuFigures *figures)
{
    return (figures->is_loop || !(spu_figure_table[figure].flags & SPU_FIGURE_NEEDS_LOOP)) &&
           !isnan(spu_figure_value(figure, figures, SPU_VIEW_STRAIGHT));
}

SpuNumber spu_figure_text(SpuFigure figure, const SpuFigures *figures, SpuView view)
{
    if (!spu_figure_applies(figure, figures))
        return (SpuNumber){"–"};
    double value = spu_figure_value(figure, figures, view);
    return spu_figure_table[figure].flags & SPU_FIGURE_IS_RATE ? spu_number_fixed(value, 2) : spu_number(value);
}

char *spu_figure_title(SpuFigure figure, const char *unit)
{
    bool counts_units = figure == SPU_FIGURE_PIXELS && unit;
    g_autoptr(GString) title = g_string_new(counts_units ? _("%s/iteration") : _(spu_figure_table[figure].title));
    g_string_replace(title, "%s", spu_unit_word(unit), 1);
    return spu_text_printable(title->str);
}

const char *spu_unit_word(const char *unit)
{
    return unit ? unit : _("pixel");
}

void spu_figures_breakdown(const SpuFigures *figures, SpuView view, double by_kind[SPU_N_CYCLE_KINDS])
{
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        by_kind[kind] = view == SPU_VIEW_STEADY ? figures->steady.breakdown[kind] : (double)figures->breakdown[kind];
}
