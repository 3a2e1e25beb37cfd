/* The layout of a single-precision number. */
#pragma once

#define SPU_SINGLE_SIGN 0x80000000u
#define SPU_SINGLE_MAGNITUDE 0x7fffffffu
#define SPU_SINGLE_ONE 0x3f800000u
#define SPU_SINGLE_SMALLEST 0x00800000u /* anything less reads as zero */
#define SPU_SINGLE_EXTENDED 0x7f800000u /* from here on IEEE has only infinity and NaN */
#define SPU_SINGLE_FRACTION_BITS 23
#define SPU_SINGLE_BIAS 127
#define SPU_SINGLE_MAX_EXPONENT 255

/* An estimate's fraction is a base and a step, and fi goes along that step by the low bits of the number. */
#define SPU_ESTIMATE_BASE_BITS 13
#define SPU_ESTIMATE_STEP_BITS 10
#define SPU_INTERPOLATION_BITS 19
