#include "render/palette.h"

#include <glib/gi18n-lib.h>

#define LIGHT_FAMILIES                                                                                                 \
    {                                                                                                                  \
        0x2470d0, 0x3fb0e0, 0x009e73, 0x8a6d00, 0xe06400, 0x9141ac, 0x55535c, 0x00949e, 0xb4b2b0                       \
    }
#define DARK_FAMILIES                                                                                                  \
    {                                                                                                                  \
        0x5c9dee, 0x9fdcf7, 0x2fc79a, 0xe3cf4a, 0xff9440, 0xcf8be0, 0xc8c6cf, 0x46c9d2, 0x6c6a70                       \
    }
#define LIGHT_CYCLES                                                                                                   \
    {                                                                                                                  \
        0x2470d0, 0x8fbdf0, 0xd2452c, 0x8a6d00, 0x009e73, 0x9141ac, 0xcc79a7, 0xe69f00, 0x55535c                       \
    }
#define DARK_CYCLES                                                                                                    \
    {                                                                                                                  \
        0x3f86e0, 0xa6cbf5, 0xf26b50, 0xe3cf4a, 0x2fc79a, 0xb872d0, 0xe8a5c8, 0xffb02e, 0xa8a6af                       \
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
                                  .families = {0x0b4fa8, 0x1688bb, 0x00704f, 0x665000, 0xb84a00, 0x70208c, 0x1c1b20,
                                               0x006970, 0x77767b},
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
                                 .families = {0x7db6ff, 0xc4edff, 0x4ff0bd, 0xffec66, 0xffab66, 0xe8a8f8, 0xf0eff5,
                                              0x66eaf2, 0x9a999e},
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
