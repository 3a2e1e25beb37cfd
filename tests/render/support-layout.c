#include "support-layout.h"

#include "support.h"

static SpuLayout *lay_out(const char *source, SpuSelection (*select)(const SpuAnalysis *), SpuView view,
                          const SpuLayoutOptions *options)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    SpuSelection selection = select(revision->analysis);
    g_autoptr(SpuTimeline) timeline = spu_selection_timeline(revision->analysis, &selection, view);
    return spu_layout_new(revision->analysis, timeline, options);
}

SpuLayout *test_layout(const char *source, SpuView view, const SpuLayoutOptions *options)
{
    return lay_out(source, spu_selection_of_hottest, view, options);
}

SpuLayout *test_file_layout(const char *source, const SpuLayoutOptions *options)
{
    return lay_out(source, spu_selection_of_file, SPU_VIEW_STRAIGHT, options);
}
