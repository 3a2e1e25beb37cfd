#include "analysis/pixels.h"

bool spu_pixels_can_be_inferred(const SpuAnalysis *analysis, const SpuSelection *selection, const SpuFigures *figures)
{
    return figures->stride && !spu_selection_note(analysis, selection);
}

bool spu_pixels_infer(const SpuAnalysis *analysis, SpuSelection *selection, SpuFigures *figures)
{
    if (!spu_pixels_can_be_inferred(analysis, selection, figures))
        return false;
    selection->pixels = figures->pixels = figures->stride;
    return true;
}
