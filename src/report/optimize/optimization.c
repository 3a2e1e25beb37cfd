#include "report/optimize/optimization.h"

#include "advice/explain.h"
#include "analysis/figures.h"
#include "present/table.h"
#include "present/text.h"
#include "report/json.h"

#include <math.h>

#define LEAST_GAIN 0.05 /* cycles that are worth naming */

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
    double excess = 100 * (spu_ratio(self->after.cycles, self->bound.cycles) - 1);
    SpuPhrase *verdict;
    if (self->optimal && self->is_rewritten)
        verdict = spu_phrase_new(N_("This is optimal for the new instructions: it meets their bound of %s cycles."),
                                 bound.text);
    else if (self->optimal)
        verdict = spu_phrase_new(N_("This is optimal for these instructions: it meets their bound of %s cycles."),
                                 bound.text);
    else if (self->is_rewritten)
        verdict = spu_phrase_new(N_("This is %.1f%% above the bound of %s cycles for the new instructions."), excess,
                                 bound.text);
    else
        verdict = spu_phrase_new(N_("This is %.1f%% above the bound of %s cycles for these instructions."), excess,
                                 bound.text);
    verdict = spu_phrase_append(verdict, describe_limit(self->bound.limit));
    double own_bound = spu_figures_measure(self->before.revision->analysis, &self->before.selection).bounds.best;
    if (self->before.selection.loop && fabs(own_bound - self->bound.cycles) > LEAST_GAIN)
        verdict = spu_phrase_append(
            verdict, own_bound > self->bound.cycles
                         ? spu_phrase_new(N_("The instructions as they were written have a bound of %s."),
                                          spu_number(own_bound).text)
                         : spu_phrase_new(N_("Pipes and registers alone would allow %s."), spu_number(own_bound).text));
    if (self->timed_out && !self->optimal)
        verdict = spu_phrase_append(verdict, spu_phrase_new(N_("The search ran out of time, and may gain from more.")));
    SpuFigures figures = spu_figures_measure(self->after.revision->analysis, &self->after.selection);
    return spu_phrase_append(verdict, spu_explain_assumptions(figures.assumptions));
}

static SpuPhrase *describe_threshold(const SpuOptimization *self)
{
    return self->threshold == 0
               ? NULL
               : spu_phrase_new(N_("Fewer than %u iterations are left to the loop as it was."), self->threshold);
}

SpuPhrase *spu_optimization_cost(const SpuOptimization *self)
{
    if (!self->change)
        return NULL;
    return spu_phrase_append(
        spu_phrase_new(N_("The code goes from %u to %u bytes and from %u to %u registers, and has been proved."),
                       self->before.code_bytes, self->after.code_bytes, self->before.registers, self->after.registers),
        describe_threshold(self));
}

static GPtrArray *phrases_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free);
}

GPtrArray *spu_optimization_tricks(const SpuOptimization *self)
{
    GPtrArray *phrases = phrases_new();
    for (guint i = 0; i < self->tricks->len; i++) {
        const SpuTrick *trick = &g_array_index(self->tricks, SpuTrick, i);
        SpuPhrase *gain = trick->gain < LEAST_GAIN
                              ? NULL
                              : spu_phrase_new(N_("That gained %s cycles an iteration."), spu_number(trick->gain).text);
        g_ptr_array_add(phrases, spu_phrase_append(spu_phrase_copy(trick->what), gain));
    }
    return phrases;
}

static SpuPhrase *describe_promise(const SpuPromises *promise)
{
    if (promise->no_alias)
        return spu_phrase_or_in_window(
            spu_phrase_new(N_("If different pointers never overlap, promise so (--no-alias).")),
            spu_phrase_new(N_("If different pointers never overlap, promise so.")));
    if (promise->ignore_fp_flags)
        return spu_phrase_or_in_window(
            spu_phrase_new(N_("If nothing reads the floating-point flags, promise so (--ignore-fp-flags).")),
            spu_phrase_new(N_("If nothing reads the floating-point flags, promise so.")));
    if (promise->has_returns)
        return spu_phrase_or_in_window(
            spu_phrase_new(N_("If the result fills one register at most, promise so (--returns 1).")),
            spu_phrase_new(N_("If the result fills one register at most, promise so.")));
    return spu_phrase_or_in_window(
        spu_phrase_new(N_("If calls pass %u registers at most, promise so (--arguments %u)."), promise->arguments,
                       promise->arguments),
        spu_phrase_new(N_("If calls pass %u registers at most, promise so."), promise->arguments));
}

GPtrArray *spu_optimization_prospects(const SpuOptimization *self)
{
    GPtrArray *phrases = phrases_new();
    for (guint i = 0; i < self->prospects->len; i++) {
        const SpuProspect *prospect = &g_array_index(self->prospects, SpuProspect, i);
        SpuPhrase *gain =
            prospect->cycles >= LEAST_GAIN
                ? spu_phrase_new(N_("That gains %s cycles an iteration."), spu_number(prospect->cycles).text)
                : spu_phrase_new(N_("That gains %.0f cycles each time the loop is entered."), prospect->overhead);
        g_ptr_array_add(phrases, spu_phrase_append(describe_promise(&prospect->promise), gain));
    }
    return phrases;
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
    g_autoptr(GPtrArray) tricks = spu_optimization_tricks(self), prospects = spu_optimization_prospects(self);
    g_autoptr(SpuPhrase) threshold = describe_threshold(self);
    if (tricks->len > 0)
        g_string_append_printf(out, "\n%s\n", _("Rewrites, and what they gained:"));
    for (guint i = 0; i < tricks->len; i++)
        print_phrase(tricks->pdata[i], g_string_append(out, "  "));
    g_string_append_printf(out, "\n%s\n",
                           self->change ? _("Proved to do what the original does, for all inputs.")
                                        : _("The source is unchanged."));
    if (threshold)
        print_phrase(threshold, out);
    for (guint i = 0; i < self->notes->len; i++)
        print_phrase(self->notes->pdata[i], out);
    for (guint i = 0; i < prospects->len; i++)
        print_phrase(prospects->pdata[i], out);
}

static void write_pair(SpuJson *json, const char *key, gint64 before, gint64 after)
{
    spu_json_open_object(json, key);
    spu_json_integer(json, "before", before);
    spu_json_integer(json, "after", after);
    spu_json_close_object(json);
}

static void write_gains(SpuJson *json, const SpuOptimization *self)
{
    spu_json_open_array(json, "rewrites");
    for (guint i = 0; i < self->tricks->len; i++) {
        spu_json_open_object(json, NULL);
        spu_json_phrase(json, "what", g_array_index(self->tricks, SpuTrick, i).what);
        spu_json_number(json, "gain", g_array_index(self->tricks, SpuTrick, i).gain);
        spu_json_close_object(json);
    }
    spu_json_close_array(json);
    spu_json_open_array(json, "promises");
    for (guint i = 0; i < self->prospects->len; i++) {
        const SpuProspect *prospect = &g_array_index(self->prospects, SpuProspect, i);
        g_autofree char *promise = spu_promises_spell(&prospect->promise);
        spu_json_open_object(json, NULL);
        spu_json_string(json, "promise", promise);
        spu_json_number(json, "gain", prospect->cycles);
        spu_json_number(json, "gain_on_entry", prospect->overhead);
        spu_json_close_object(json);
    }
    spu_json_close_array(json);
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
    spu_json_string(json, "bound_of", self->is_rewritten ? "rewritten" : "original");
    spu_json_boolean(json, "optimal", self->optimal);
    /* A result that fails its proof is never returned. */
    spu_json_boolean(json, "verified", true);
    spu_json_boolean(json, "timed_out", self->timed_out);
    spu_json_string(json, "level", self->change ? spu_level_name(self->level) : NULL);
    spu_json_integer(json, "unroll", self->unroll);
    spu_json_integer(json, "stages", self->stages);
    spu_json_integer(json, "iterations", self->iterations);
    spu_json_integer(json, "threshold", self->threshold);
    write_gains(json, self);
    write_pair(json, "code_bytes", self->before.code_bytes, self->after.code_bytes);
    write_pair(json, "registers", self->before.registers, self->after.registers);
    spu_json_open_array(json, "notes");
    for (guint i = 0; i < self->notes->len; i++)
        spu_json_phrase(json, NULL, self->notes->pdata[i]);
    spu_json_close_array(json);
    spu_json_finish(json);
}
