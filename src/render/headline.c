#include "render/headline.h"

#include "render/text.h"

#include <math.h>

#define SEPARATOR " · "

const char *spu_unit_word(const char *unit)
{
    return unit ? unit : _("pixel");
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
    bool is_steady = view == SPU_VIEW_STEADY;
    double cycles = is_steady ? figures->steady.cycles : (double)figures->cycles;
    guint count = is_steady ? figures->steady_instructions : figures->instructions;
    guint nops = is_steady ? figures->steady_nops : figures->nops;
    GString *line = g_string_new(NULL);
    add(line, spu_phrase_new_plural((guint64)ceil(cycles), "%s cycle", "%s cycles", spu_number(cycles).text));
    add(line, spu_phrase_new_plural(count, "%u instruction", "%u instructions", count));
    add(line, spu_phrase_new(N_("%.2f cycles/%s"), spu_ratio(cycles, figures->pixels), spu_unit_word(unit)));
    add(line, spu_phrase_new(N_("%.2f instructions/%s"), spu_ratio(count, figures->pixels), spu_unit_word(unit)));
    add(line,
        spu_phrase_new(N_("IPC %.2f (%.2f without nops)"), spu_ratio(count, cycles), spu_ratio(count - nops, cycles)));
    return g_string_free(line, FALSE);
}

void spu_figures_breakdown(const SpuFigures *figures, SpuView view, double cycles[SPU_N_CYCLE_KINDS])
{
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        cycles[kind] = view == SPU_VIEW_STEADY ? figures->steady.breakdown[kind] : (double)figures->breakdown[kind];
}
