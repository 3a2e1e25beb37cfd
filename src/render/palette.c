#include "render/palette.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define READABLE_CONTRAST 4.5 /* WCAG 2, level AA */
#define INK_STEPS 10
#define LINE_TINT 0.14
#define PICKED_LINE_TINT 0.32

#define LIGHT_FAMILIES                                                                                                 \
    {                                                                                                                  \
        0x1868cc, 0x11b5e9, 0x077143, 0x876a00, 0xf5781c, 0x863597, 0x55535c, 0x009398, 0xb5b3b1                       \
    }
#define DARK_FAMILIES                                                                                                  \
    {                                                                                                                  \
        0x4786d8, 0xbaf3ff, 0x00a66f, 0xf0da52, 0xf58b39, 0xe2a2ff, 0xd3cfc6, 0x4bc8d2, 0x6c6a70                       \
    }
#define LIGHT_CYCLES                                                                                                   \
    {                                                                                                                  \
        0x2672d2, 0x8fbdf0, 0xe04f3b, 0x755c00, 0x009e73, 0x85349d, 0xcc79a7, 0xe69f00, 0x55535c                       \
    }
#define DARK_CYCLES                                                                                                    \
    {                                                                                                                  \
        0x3b8cec, 0xa7d5ff, 0xf36c51, 0xead863, 0x52d299, 0xae65ba, 0xd39aca, 0xfdae27, 0xa3989a                       \
    }

static const SpuPalette palettes[SPU_N_THEMES] = {
    [SPU_THEME_LIGHT] = {.background = 0xffffff,
                         .text = 0x241f31,
                         .dim = 0x6f6d75,
                         .rule = 0xededee,
                         .accent = 0x1c71d8,
                         .stall = 0xc01c28,
                         .gain = 0x00795c,
                         .critical = 0xc88800,
                         .families = LIGHT_FAMILIES,
                         .cycles = LIGHT_CYCLES,
                         .tint = 0.08,
                         .tail = 0.38,
                         .veil = 0.55},
    [SPU_THEME_DARK] = {.background = 0x1e1e1e,
                        .text = 0xf0efed,
                        .dim = 0x9a999e,
                        .rule = 0x2d2d2f,
                        .accent = 0x78aeed,
                        .stall = 0xff8578,
                        .gain = 0x57e3a9,
                        .critical = 0xf8d24a,
                        .families = DARK_FAMILIES,
                        .cycles = DARK_CYCLES,
                        .tint = 0.11,
                        .tail = 0.40,
                        .veil = 0.5},
    [SPU_THEME_CONTRAST_LIGHT] = {.background = 0xffffff,
                                  .text = 0x000000,
                                  .dim = 0x3d3846,
                                  .rule = 0xb8b7ba,
                                  .accent = 0x0b4fa8,
                                  .stall = 0x96000e,
                                  .gain = 0x005640,
                                  .critical = 0x8f5c00,
                                  .families = {0x2556b4, 0x0d87c1, 0x00734b, 0x5a4400, 0xbf5008, 0x691382, 0x1c1b20,
                                               0x024a4e, 0x78777c},
                                  .cycles = LIGHT_CYCLES,
                                  .tint = 0.14,
                                  .tail = 0.55,
                                  .veil = 0.4},
    [SPU_THEME_CONTRAST_DARK] = {.background = 0x000000,
                                 .text = 0xffffff,
                                 .dim = 0xd0cfd4,
                                 .rule = 0x55545a,
                                 .accent = 0x99c6ff,
                                 .stall = 0xffa69c,
                                 .gain = 0x7dffc8,
                                 .critical = 0xffe45c,
                                 .families = {0x82b5fd, 0xd9fbff, 0x41c68d, 0xf8e35d, 0xffab66, 0xcf8bc7, 0xd0cec7,
                                              0x4de6fe, 0x9b989c},
                                 .cycles = DARK_CYCLES,
                                 .tint = 0.20,
                                 .tail = 0.55,
                                 .veil = 0.35},
};

const SpuPalette *spu_palette(SpuTheme theme)
{
    return &palettes[theme];
}

SpuColor spu_color_mix(SpuColor under, SpuColor over, double amount)
{
    SpuColor mixed = 0;
    for (guint shift = 0; shift < 24; shift += 8)
        mixed |= (SpuColor)((under >> shift & 0xff) * (1 - amount) + (over >> shift & 0xff) * amount) << shift;
    return mixed;
}

/* WCAG's relative luminance, with the allowance for flare that its contrast ratio makes. */
static double brightness(SpuColor color)
{
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    double sum = 0.05;
    for (guint i = 0; i < G_N_ELEMENTS(weights); i++) {
        double level = (color >> 8 * i & 0xff) / 255.0;
        sum += weights[i] * (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return sum;
}

SpuColor spu_palette_ink(const SpuPalette *self, SpuColor color)
{
    double background = brightness(self->background);
    for (guint step = 1; step < INK_STEPS; step++) {
        SpuColor ink = spu_color_mix(color, self->text, (double)step / INK_STEPS);
        double ratio = brightness(ink) / background;
        if (MAX(ratio, 1 / ratio) >= READABLE_CONTRAST)
            return ink;
    }
    return self->text;
}

SpuColor spu_palette_line(const SpuPalette *self, guint line, bool is_picked)
{
    /* No red, which marks errors and stalls. */
    static const SpuColor hues[SPU_N_LINE_COLORS] = {0x3584e4, 0xe5a50a, 0x26a269, 0x9141ac,
                                                     0xff7800, 0x21b5c9, 0x8f8f5a};
    return spu_color_mix(self->background, hues[line % SPU_N_LINE_COLORS], is_picked ? PICKED_LINE_TINT : LINE_TINT);
}

SpuFamily spu_unit_family(guint unit)
{
    static const SpuFamily families[SPU_N_UNITS] = {
        [SPU_UNIT_FX] = SPU_FAMILY_FIXED,   [SPU_UNIT_WS] = SPU_FAMILY_SHIFT,  [SPU_UNIT_BO] = SPU_FAMILY_SHIFT,
        [SPU_UNIT_SP] = SPU_FAMILY_FLOAT,   [SPU_UNIT_FI] = SPU_FAMILY_FLOAT,  [SPU_UNIT_DP] = SPU_FAMILY_DOUBLE,
        [SPU_UNIT_NOP] = SPU_FAMILY_NOP,    [SPU_UNIT_LNOP] = SPU_FAMILY_NOP,  [SPU_UNIT_LS] = SPU_FAMILY_MEMORY,
        [SPU_UNIT_SH] = SPU_FAMILY_SHUFFLE, [SPU_UNIT_BR] = SPU_FAMILY_BRANCH, [SPU_UNIT_HB] = SPU_FAMILY_BRANCH,
        [SPU_UNIT_CH] = SPU_FAMILY_CHANNEL,
    };
    return families[unit];
}

const char *spu_family_title(SpuFamily family)
{
    static const char *const titles[SPU_N_FAMILIES] = {
        N_("fixed point"),      N_("shift, byte"), N_("float, multiply"),
        N_("double precision"), N_("load, store"), N_("shuffle"),
        N_("branch, hint"),     N_("channel"),     N_("no-op"),
    };
    return _(titles[family]);
}

const char *spu_cycle_kind_title(SpuCycleKind kind)
{
    static const char *const titles[SPU_N_CYCLE_KINDS] = {
        N_("dual issue"),  N_("single issue"), N_("dependency"), N_("double precision"), N_("float unit busy"),
        N_("branch miss"), N_("hint"),         N_("fetch"),      N_("channel"),
    };
    return _(titles[kind]);
}
