/* Versions of a loop side by side, for `compare` and the window's version table. */
#pragma once
#include "base/job.h"
#include "present/table.h"
#include "report/format.h"
#include "rewrite/change.h"
#include "sim/setup.h"

typedef struct {
    char *name; /* UTF-8 */
    SpuRevision *revision;
    SpuSelection selection;
    SpuFigures figures;
    bool are_pixels_inferred; /* unless they have been changed since */
    double microseconds;      /* that a run of it took; 0 if it has had none */
} SpuVersion;

/* Keeps a reference to @revision. @name may be in any encoding. Pixels that equal the loop's stride count as
 * inferred. */
SpuVersion *spu_version_new(const char *name, SpuRevision *revision, const SpuSelection *selection);
/* The same with the pixels inferred, unless a note gives them. */
SpuVersion *spu_version_new_inferred(const char *name, SpuRevision *revision, const SpuSelection *selection);
void spu_version_free(SpuVersion *self);
/* The microseconds that @revision takes to run under @setup or its own notes. Fails, with 0, unless the run gets to its
 * end; the error's kind is then "unfinished". Safe on any thread. */
double spu_version_run(const SpuRevision *revision, const SpuSetup *setup, const SpuJob *job, SpuMessages *messages);

/* As spu_explain_assumptions(), for an array of SpuVersion *; and whose pixels were inferred. */
SpuPhrase *spu_versions_assumptions(const GPtrArray *versions);

/* The rest take an array of at least one SpuVersion *. Speed-ups are over the first. */
SpuTable *spu_versions_table(const GPtrArray *versions);
/* A SpuDrawFunc: bars for each version's steady cycles per pixel and its speed-up. */
double spu_versions_chart(SpuPainter *painter, cairo_t *cr, double width, gconstpointer versions);
/* Any format but TIMING and HEX. A picture has the table and the chart. */
bool spu_versions_write(const GPtrArray *versions, SpuFormat format, SpuTheme theme, const char *path,
                        SpuMessages *messages);
