#include "report/csv.h"

#include "report/run/report-private.h"

static void add_row(SpuCsv *csv, const SpuRun *run, SpuProfileKind kind, const SpuProfileRow *row)
{
    static const char *const kinds[SPU_N_PROFILE_KINDS] = {"function", "loop", "line"};
    spu_csv_text(csv, kinds[kind]);
    spu_csv_text(csv, row->name);
    spu_csv_text(csv, row->file);
    spu_csv_integer(csv, row->line);
    spu_csv_integer(csv, row->address);
    spu_csv_integer(csv, (gint64)row->cycles);
    spu_csv_number(csv, spu_launch_microseconds(run->launch, row->cycles));
    spu_csv_integer(csv, (gint64)row->stalls);
    spu_csv_integer(csv, (gint64)row->total);
    spu_csv_integer(csv, (gint64)row->instructions);
    spu_csv_integer(csv, (gint64)row->entries);
    if (kind == SPU_PROFILE_LOOP) {
        spu_csv_integer(csv, (gint64)row->iterations);
        spu_csv_number(csv, spu_profile_row_cost(row));
    } else {
        spu_csv_text(csv, NULL);
        spu_csv_text(csv, NULL);
    }
    spu_csv_end_row(csv);
}

void spu_run_report_csv(const SpuRun *run, GString *out)
{
    SpuCsv csv = {.out = out};
    spu_csv_header(&csv, "kind,name,file,line,address,cycles,microseconds,stalls,total_cycles,instructions,entries,"
                         "iterations,cycles_per_iteration");
    for (SpuProfileKind kind = 0; kind < SPU_N_PROFILE_KINDS; kind++)
        for (guint i = 0; i < run->profile->rows[kind]->len; i++)
            add_row(&csv, run, kind, spu_profile_row(run->profile, kind, i));
}
