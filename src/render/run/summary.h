/* A run's results for people. The report, its picture and the window all show these. The caller frees each. */
#pragma once
#include "present/table.h"
#include "render/picture.h"
#include "sim/run.h"

/* Its cycles, microseconds, instructions and IPC. */
SpuPhrase *spu_run_headline(const SpuRun *run);
/* The unmeasured rules that its cycles rest on; NULL if there are none. */
SpuPhrase *spu_run_assumptions(const SpuRun *run);
/* Its transfers and waits; NULL if there were none. */
SpuPhrase *spu_run_describe_transfers(const SpuRun *run);
/* What it printed and mailed, and the dumps that go to no file, as translated lines under headings. */
char *spu_run_describe_output(const SpuRun *run);

#define SPU_PROFILE_TEXT_COLUMNS 2 /* the rest are numbers */

/* The @most hottest rows of that kind. */
SpuTable *spu_run_profile_table(const SpuRun *run, SpuProfileKind kind, guint most);
/* The breakdown, the strip and the profile. Borrows @run. */
SpuPicture *spu_picture_of_run(const SpuRun *run);
