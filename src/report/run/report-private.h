#pragma once
#include "report/run/report.h"

void spu_run_report_text(const SpuRun *run, GString *out);
void spu_run_report_csv(const SpuRun *run, GString *out);
void spu_run_report_json(const SpuRun *run, GString *out);
