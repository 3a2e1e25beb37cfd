/* The palettes against WCAG 2's contrast ratio, and as colour-blind readers see them. */
#include "render/palette.h"

#include <math.h>

#define LEAST_DIFFERENCE 15 /* CIE76; about 2 is just noticeable */

typedef struct {
    double at[3];
} Triple;

/* Normal vision, then protanopia, deuteranopia and tritanopia in linear RGB, from Machado, Oliveira and Fernandes
 * (2009). */
static const double visions[][3][3] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
    {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
    {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
};
static const double to_xyz_over_white[3][3] = {
    {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};

static Triple transform(const double matrix[3][3], Triple in)
{
    Triple out;
    for (guint i = 0; i < 3; i++)
        out.at[i] = fmin(fmax(matrix[i][0] * in.at[0] + matrix[i][1] * in.at[1] + matrix[i][2] * in.at[2], 0), 1);
    return out;
}

static Triple xyz(SpuColor color, guint vision)
{
    Triple linear;
    for (guint i = 0; i < 3; i++) {
        double level = (color >> (16 - 8 * i) & 0xff) / 255.0;
        linear.at[i] = level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
    }
    return transform(to_xyz_over_white, transform(visions[vision], linear));
}

static Triple lab(SpuColor color, guint vision)
{
    Triple f = xyz(color, vision);
    for (guint i = 0; i < 3; i++)
        f.at[i] = f.at[i] > 0.008856 ? cbrt(f.at[i]) : 7.787 * f.at[i] + 16.0 / 116;
    return (Triple){{116 * f.at[1] - 16, 500 * (f.at[0] - f.at[1]), 200 * (f.at[1] - f.at[2])}};
}

static double contrast(SpuColor one, SpuColor other)
{
    double ratio = (xyz(one, 0).at[1] + 0.05) / (xyz(other, 0).at[1] + 0.05);
    return fmax(ratio, 1 / ratio);
}

static void assert_apart(const SpuColor *colors, guint count)
{
    for (guint vision = 0; vision < G_N_ELEMENTS(visions); vision++) {
        for (guint i = 0; i < count; i++) {
            for (guint j = 0; j < i; j++) {
                Triple a = lab(colors[i], vision), b = lab(colors[j], vision);
                double difference = hypot(hypot(a.at[0] - b.at[0], a.at[1] - b.at[1]), a.at[2] - b.at[2]);
                g_assert_cmpfloat(difference, >=, LEAST_DIFFERENCE);
            }
        }
    }
}

static void test_legends_stay_apart(void)
{
    for (SpuTheme theme = 0; theme < SPU_N_THEMES; theme++) {
        assert_apart(spu_palette(theme)->families, SPU_N_FAMILIES);
        assert_apart(spu_palette(theme)->cycles, SPU_N_CYCLE_KINDS);
    }
}

static void test_text_is_readable(void)
{
    for (SpuTheme theme = 0; theme < SPU_N_THEMES; theme++) {
        const SpuPalette *palette = spu_palette(theme);
        const SpuColor inks[] = {palette->text, palette->dim, palette->stall, palette->gain, palette->accent};
        double least = theme >= SPU_THEME_CONTRAST_LIGHT ? 7 : 4.5;
        for (guint i = 0; i < G_N_ELEMENTS(inks); i++)
            g_assert_cmpfloat(contrast(inks[i], palette->background), >=, least);
        for (SpuFamily family = 0; family < SPU_N_FAMILIES; family++)
            g_assert_cmpfloat(contrast(spu_palette_ink(palette, palette->families[family]), palette->background), >=,
                              4.5);
        SpuColor stalled_row = spu_color_mix(palette->background, palette->stall, palette->tint);
        g_assert_cmpfloat(contrast(palette->stall, stalled_row), >=, 4.5);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/palette/legends-stay-apart", test_legends_stay_apart);
    g_test_add_func("/palette/text-is-readable", test_text_is_readable);
    return g_test_run();
}
