/* What `analyze` reports, and the window exports and copies. */
#pragma once
#include "report/format.h"
#include "rewrite/change.h"

typedef struct {
    SpuRevision *revision;
    SpuSelection selection; /* the one that is drawn */
    bool whole_file;        /* the user named none: report every loop, and list every instruction */
    double pixels;          /* with @whole_file, those of every loop; 0 for what each one's note says */
    bool summary;           /* leave out the instructions */
    bool color;             /* text for a terminal */

    SpuView view; /* these are for the diagram */
    SpuLayoutOptions layout;
    SpuTheme theme;
    bool critical_path;
    bool as_drawn;     /* CSV has the diagram's view and counts cycles as it does, not from the top of the file */
    const SpuJob *job; /* for pictures; may be NULL */
} SpuReport;

/* Any format but HEX. @path may be "-". */
bool spu_report_write(const SpuReport *self, SpuFormat format, const char *path, SpuMessages *messages);
/* The selection's diagram with its title and figures, for the clipboard. The caller frees the results. */
char *spu_report_diagram_text(const SpuReport *self);
GBytes *spu_report_diagram_png(const SpuReport *self, SpuMessages *messages);
