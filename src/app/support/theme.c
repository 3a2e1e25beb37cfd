#include "app/support/theme.h"

SpuTheme spu_theme_current(void)
{
    AdwStyleManager *style = adw_style_manager_get_default();
    bool is_dark = adw_style_manager_get_dark(style);
    if (adw_style_manager_get_high_contrast(style))
        return is_dark ? SPU_THEME_CONTRAST_DARK : SPU_THEME_CONTRAST_LIGHT;
    return is_dark ? SPU_THEME_DARK : SPU_THEME_LIGHT;
}

void spu_theme_watch(gpointer owner, GCallback changed)
{
    AdwStyleManager *style = adw_style_manager_get_default();
    g_signal_connect_object(style, "notify::dark", changed, owner, G_CONNECT_SWAPPED);
    g_signal_connect_object(style, "notify::high-contrast", changed, owner, G_CONNECT_SWAPPED);
}

GdkRGBA spu_color_to_rgba(SpuColor color, double opacity)
{
    return (GdkRGBA){(float)(color >> 16 & 0xff) / 255, (float)(color >> 8 & 0xff) / 255, (float)(color & 0xff) / 255,
                     (float)opacity};
}
