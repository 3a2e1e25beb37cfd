#pragma once
#include "analysis/figures.h"
#include "render/layout.h"

/* Issues in cycles 0, 0, 6, 8, 9 and 9, with a hint that makes the loop close without a miss. */
#define TEST_LOOP                                                                                                      \
    "hbrr end,top\n"                                                                                                   \
    ".align 3\n"                                                                                                       \
    "top: ai $3,$3,16\n"                                                                                               \
    "lqd $4,0($5)\n"                                                                                                   \
    "a $6,$4,$4\n"                                                                                                     \
    "stqd $6,0($5)\n"                                                                                                  \
    "fa $7,$7,$7\n"                                                                                                    \
    "end: brnz $3,top\n"

/* Of the hottest loop in @source, or all of it. */
SpuLayout *test_layout(const char *source, SpuView view, const SpuLayoutOptions *options);
/* Of all of @source. */
SpuLayout *test_file_layout(const char *source, const SpuLayoutOptions *options);
