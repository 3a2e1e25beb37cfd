/* The colours of every picture. Those of one legend stay apart under protanopia, deuteranopia and tritanopia. */
#pragma once
#include "timing/engine.h"

typedef enum {
    SPU_THEME_LIGHT,
    SPU_THEME_DARK,
    SPU_THEME_CONTRAST_LIGHT,
    SPU_THEME_CONTRAST_DARK,
    SPU_N_THEMES,
} SpuTheme;

typedef guint32 SpuColor; /* 0xRRGGBB */

/* Execution units as the legend groups them. */
typedef enum {
    SPU_FAMILY_FIXED,
    SPU_FAMILY_SHIFT,
    SPU_FAMILY_FLOAT,
    SPU_FAMILY_DOUBLE,
    SPU_FAMILY_MEMORY,
    SPU_FAMILY_SHUFFLE,
    SPU_FAMILY_BRANCH,
    SPU_FAMILY_CHANNEL,
    SPU_FAMILY_NOP,
    SPU_N_FAMILIES,
} SpuFamily;

typedef struct {
    SpuColor background, text, dim, rule;
    SpuColor accent; /* the selection */
    SpuColor stall;  /* and losses and refusals */
    SpuColor gain;
    SpuColor critical; /* the critical path, and heat */
    SpuColor families[SPU_N_FAMILIES];
    SpuColor cycles[SPU_N_CYCLE_KINDS];
    double tint; /* the opacity of a row's highlight */
    double tail; /* that of a bar after its issue cycle */
    double veil; /* that of the background over a ghost */
} SpuPalette;

const SpuPalette *spu_palette(SpuTheme theme);
/* @amount of @over laid on @under. */
SpuColor spu_color_mix(SpuColor under, SpuColor over, double amount);
/* @color, brought as near to the text's as letters need to be readable; a bar needs less contrast. */
SpuColor spu_palette_ink(const SpuPalette *self, SpuColor color);

#define SPU_N_LINE_COLORS 7u
/* The background that a line of C shares with its instructions. */
SpuColor spu_palette_line(const SpuPalette *self, guint line, bool is_picked);

SpuFamily spu_unit_family(guint unit);
/* These two are translated. */
const char *spu_family_title(SpuFamily family);
const char *spu_cycle_kind_title(SpuCycleKind kind);
