/* What `run` reports, and the window exports. */
#pragma once
#include "report/format.h"
#include "sim/run.h"

/* As text, CSV, JSON or a picture. @path may be "-". */
bool spu_run_report_write(const SpuRun *run, SpuFormat format, const char *path, SpuMessages *messages);
