/* A long job on the command line: it shows its progress on a terminal, and Ctrl+C cancels it. One at a time. */
#pragma once
#include "base/job.h"
#include "base/phrase.h"

typedef SpuPhrase *(*SpuDescribeProgress)(double fraction, guint64 done);

/* Ctrl+C is noticed when the job reports. */
SpuJob *spu_cli_begin_job(SpuDescribeProgress describe);
/* Prints @text to standard error, in place of the progress. */
void spu_cli_interject(SpuJob *job, const char *text);
/* Clears the progress from the terminal, and frees @job. */
void spu_cli_end_job(SpuJob *job);
