#include "render/headline.h"

#include "render/text.h"

#include <math.h>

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

static char *word(SpuPhrase *phrase)
{
    g_autoptr(SpuPhrase) owned = phrase;
    return spu_phrase_word(phrase, SPU_WORDING_LOCAL);
}

char *spu_rate_title(const char *unit)
{
    return word(spu_phrase_new(N_("Cycles/%s"), spu_unit_word(unit)));
}

void spu_table_add_figure_columns(SpuTable *table, const char *unit)
{
    g_autofree char *count = unit ? word(spu_phrase_new(N_("%s/iteration"), unit)) : g_strdup(_("Pixels"));
    g_autofree char *rate = spu_rate_title(unit);
    g_autofree char *density = word(spu_phrase_new(N_("Instr./%s"), spu_unit_word(unit)));
    const char *const titles[] = {count, _("Cycles"), _("Instructions"), rate, density, _("IPC"), _("Steady")};
    for (guint i = 0; i < G_N_ELEMENTS(titles); i++)
        spu_table_add_column(table, titles[i], true);
}

void spu_table_add_figures(SpuTable *table, const SpuFigures *figures)
{
    double cycles = (double)figures->cycles;
    spu_table_add_text(table, spu_number(figures->pixels).text);
    spu_table_add_number(table, cycles, 0);
    spu_table_add_number(table, figures->instructions, 0);
    spu_table_add_number(table, spu_ratio(cycles, figures->pixels), 2);
    spu_table_add_number(table, spu_ratio(figures->instructions, figures->pixels), 2);
    spu_table_add_number(table, spu_ratio(figures->instructions, cycles), 2);
    spu_table_add_text(table, figures->is_loop ? spu_number(figures->steady.cycles).text : "–");
}
