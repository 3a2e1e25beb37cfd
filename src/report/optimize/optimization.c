#include "report/optimize/optimization.h"

#include "advice/explain.h"
#include "analysis/figures.h"
#include "present/table.h"
#include "present/text.h"
#include "report/json.h"

static const char *const limit_keys[] = {
    [SPU_LIMIT_EVEN_PIPE] = "even_pipe",
    [SPU_LIMIT_ODD_PIPE] = "odd_pipe",
    [SPU_LIMIT_DOUBLE_PRECISION] = "double_precision",
    [SPU_LIMIT_RECURRENCE] = "recurrence",
    [SPU_LIMIT_ORDER] = "order",
    [SPU_LIMIT_ALIAS] = "alias",
    [SPU_LIMIT_CHAIN] = "chain",
    [SPU_LIMIT_SEARCH] = "search",
};

static SpuPhrase *describe_limit(SpuLimit limit)
{
    switch (limit) {
    case SPU_LIMIT_EVEN_PIPE:
        return spu_phrase_new(N_("The instructions on the even pipe set that bound."));
    case SPU_LIMIT_ODD_PIPE:
        return spu_phrase_new(N_("The instructions on the odd pipe set that bound."));
    case SPU_LIMIT_DOUBLE_PRECISION:
        return spu_phrase_new(N_("Double precision, which stops both pipes, sets that bound."));
    case SPU_LIMIT_RECURRENCE:
        return spu_phrase_new(N_("A value that each iteration computes from the last sets that bound."));
    case SPU_LIMIT_ORDER:
        return spu_phrase_new(N_("Memory accesses or channels that must stay in order set that bound."));
    case SPU_LIMIT_ALIAS:
        return spu_phrase_new(N_("Loads that wait for stores through other pointers set that bound."));
    case SPU_LIMIT_CHAIN:
        return spu_phrase_new(N_("The longest chain of dependent instructions sets that bound."));
    default:
        return spu_phrase_new(N_("The solver has shown that no shorter schedule exists at this level."));
    }
}

SpuPhrase *spu_optimization_headline(const SpuOptimization *self)
{
    SpuNumber before = spu_number(self->before.cycles), after = spu_number(self->after.cycles);
    if (!self->change)
        return spu_phrase_new(N_("No schedule faster than the present %s cycles was found."), before.text);
    double speedup = self->before.cycles / self->after.cycles;
    if (!self->before.selection.loop)
        return spu_phrase_new(N_("From %s to %s cycles at the level %s: %.2f times as fast."), before.text, after.text,
                              spu_level_name(self->level), speedup);
    return spu_phrase_new(N_("From %s to %s cycles an iteration at the level %s: %.2f times as fast."), before.text,
                          after.text, spu_level_name(self->level), speedup);
}

SpuPhrase *spu_optimization_verdict(const SpuOptimization *self)
{
    SpuNumber bound = spu_number(self->bound.cycles);
    SpuPhrase *verdict =
        self->optimal ? spu_phrase_new(N_("This is optimal: it meets the bound of %s cycles."), bound.text)
                      : spu_phrase_new(N_("This is %.1f%% above the bound of %s cycles."),
                                       100 * (spu_ratio(self->after.cycles, self->bound.cycles) - 1), bound.text);
    verdict = spu_phrase_append(verdict, describe_limit(self->bound.limit));
    if (self->timed_out && !self->optimal)
        verdict = spu_phrase_append(verdict, spu_phrase_new(N_("The search ran out of time, and may gain from more.")));
    SpuFigures figures = spu_figures_measure(self->after.revision->analysis, &self->after.selection);
    return spu_phrase_append(verdict, spu_explain_assumptions(figures.assumptions));
}

SpuPhrase *spu_optimization_cost(const SpuOptimization *self)
{
    if (!self->change)
        return NULL;
    return spu_phrase_new(N_("The code goes from %u to %u bytes and from %u to %u registers, and has been verified."),
                          self->before.code_bytes, self->after.code_bytes, self->before.registers,
                          self->after.registers);
}

static void add_row(SpuTable *table, const char *title, double before, double after)
{
    spu_table_add_text(table, title);
    spu_table_add_text(table, spu_number(before).text);
    spu_table_add_text(table, spu_number(after).text);
}

static SpuTable *tabulate(const SpuOptimization *self)
{
    SpuTable *table = spu_table_new();
    const SpuSelection *selection = &self->before.selection;
    spu_table_add_column(table, selection->label ? selection->label : "", false);
    spu_table_add_column(table, _("Before"), true);
    spu_table_add_column(table, _("After"), true);
    add_row(table, selection->loop ? _("Cycles per iteration") : _("Cycles"), self->before.cycles, self->after.cycles);
    if (selection->pixels != 1) {
        g_autofree char *title = g_strdup_printf(_("Cycles/%s"), selection->unit ? selection->unit : _("pixel"));
        add_row(table, title, self->before.cycles / selection->pixels, self->after.cycles / selection->pixels);
    }
    add_row(table, _("Code bytes"), self->before.code_bytes, self->after.code_bytes);
    add_row(table, _("Registers"), self->before.registers, self->after.registers);
    if (selection->loop) {
        add_row(table, _("Iterations in the kernel"), 1, self->iterations);
        add_row(table, _("Stages"), 1, self->stages);
    }
    return table;
}

static void print_phrase(const SpuPhrase *phrase, GString *out)
{
    g_autofree char *text = spu_phrase_word(phrase, SPU_WORDING_LOCAL);
    g_string_append_printf(out, "%s\n", text);
}

void spu_optimization_print(const SpuOptimization *self, GString *out)
{
    g_autoptr(SpuPhrase) headline = spu_optimization_headline(self), verdict = spu_optimization_verdict(self);
    g_autoptr(SpuTable) table = tabulate(self);
    print_phrase(headline, out);
    print_phrase(verdict, out);
    g_string_append_c(out, '\n');
    spu_table_print(table, out);
    g_string_append_printf(
        out, "\n%s\n", self->change ? _("Verified by data flow and in the simulator.") : _("The source is unchanged."));
    for (guint i = 0; i < self->notes->len; i++)
        print_phrase(self->notes->pdata[i], out);
}

static void write_pair(SpuJson *json, const char *key, gint64 before, gint64 after)
{
    spu_json_open_object(json, key);
    spu_json_integer(json, "before", before);
    spu_json_integer(json, "after", after);
    spu_json_close_object(json);
}

void spu_optimization_json(const SpuOptimization *self, GString *out)
{
    const SpuSelection *selection = &self->before.selection;
    SpuJson *json = spu_json_begin(out);
    spu_json_string(json, "loop",
                    selection->loop ? (selection->label ? selection->label : selection->loop->label) : NULL);
    spu_json_number(json, "before", self->before.cycles);
    spu_json_number(json, "after", self->after.cycles);
    spu_json_number(json, "bound", self->bound.cycles);
    spu_json_string(json, "limit", limit_keys[self->bound.limit]);
    spu_json_boolean(json, "optimal", self->optimal);
    /* A result that fails its proof is never returned. */
    spu_json_boolean(json, "verified", true);
    spu_json_boolean(json, "timed_out", self->timed_out);
    spu_json_string(json, "level", self->change ? spu_level_name(self->level) : NULL);
    spu_json_integer(json, "unroll", self->unroll);
    spu_json_integer(json, "stages", self->stages);
    spu_json_integer(json, "iterations", self->iterations);
    write_pair(json, "code_bytes", self->before.code_bytes, self->after.code_bytes);
    write_pair(json, "registers", self->before.registers, self->after.registers);
    spu_json_open_array(json, "notes");
    for (guint i = 0; i < self->notes->len; i++)
        spu_json_phrase(json, NULL, self->notes->pdata[i]);
    spu_json_close_array(json);
    spu_json_finish(json);
}
