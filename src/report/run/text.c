#include "render/run/summary.h"
#include "report/run/report-private.h"

#define HOTTEST_ROWS 10

/* Takes @phrase, which may be NULL. */
static void add_line(GString *out, SpuPhrase *phrase)
{
    g_autofree char *text = phrase ? spu_phrase_word(phrase, SPU_WORDING_LOCAL) : NULL;
    if (text)
        g_string_append_printf(out, "%s\n", text);
    spu_phrase_free(phrase);
}

/* Takes @table. */
static void add_table(GString *out, SpuTable *table)
{
    if (spu_table_count_rows(table) > 1)
        spu_table_print(table, g_string_append_c(out, '\n'));
    spu_table_free(table);
}

static SpuTable *breakdown_table(const SpuRun *run)
{
    double cycles[SPU_N_CYCLE_KINDS];
    spu_run_breakdown(run, cycles);
    SpuTable *table = spu_table_new();
    spu_table_add_column(table, _("Spent on"), false);
    spu_table_add_column(table, _("Cycles"), true);
    spu_table_add_column(table, "%", true);
    for (SpuCycleKind kind = 0; kind < SPU_N_CYCLE_KINDS; kind++) {
        if (cycles[kind] <= 0)
            continue;
        spu_table_add_text(table, spu_cycle_kind_title(kind));
        spu_table_add_number(table, cycles[kind], 0);
        spu_table_add_number(table, 100 * cycles[kind] / (double)spu_machine_cycles(run->machine), 1);
    }
    return table;
}

void spu_run_report_text(const SpuRun *run, GString *out)
{
    g_autofree char *output = spu_run_describe_output(run);
    if (*output)
        g_string_append_printf(out, "%s\n", output);
    add_line(out, spu_explain_ending(run->machine));
    add_line(out, spu_run_headline(run));
    add_line(out, spu_run_assumptions(run));
    add_line(out, spu_run_describe_transfers(run));
    add_table(out, breakdown_table(run));
    for (SpuProfileKind kind = 0; kind < SPU_N_PROFILE_KINDS; kind++)
        add_table(out, spu_run_profile_table(run, kind, HOTTEST_ROWS));
}
