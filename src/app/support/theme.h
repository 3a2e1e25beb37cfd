/* The desktop's style, as the painter names it. */
#pragma once
#include "render/palette.h"

#include <adwaita.h>

SpuTheme spu_theme_current(void);
/* Calls @changed with @owner whenever that may be different, for as long as @owner lives. */
void spu_theme_watch(gpointer owner, GCallback changed);
GdkRGBA spu_color_to_rgba(SpuColor color, double opacity);
