/* What the window knows of a version besides its figures, and the form in which a file's memo keeps both. */
#pragma once
#include "app/page.h"
#include "report/versions.h"

typedef struct {
    SpuPage *page;   /* whose memo keeps it; the row goes when that closes */
    GBytes *text;    /* as it is edited, which may be C */
    GVariant *place; /* its assembly, path, processor and selection */
    bool is_own;     /* it is of the page's own text, and can be restored */
} SpuSnapshot;

SpuSnapshot *spu_snapshot_new(SpuPage *page, const SpuVersion *version, GBytes *text, bool is_own);
void spu_snapshot_free(SpuSnapshot *self);

/* A floating a{sv}. */
GVariant *spu_snapshot_store(const SpuSnapshot *self, const SpuVersion *version);
/* NULL unless @record is one of those. Text that no longer assembles, as when an included file has gone, keeps its row,
 * without figures. */
SpuSnapshot *spu_snapshot_recall(SpuPage *page, GVariant *record, SpuVersion **version);
