/* What differs between two texts, line by line. */
#pragma once
#include "rewrite/edit.h"

/* Splices of whole lines, as few lines as it takes. Where thousands differ, one splice stands for all between the first
 * and the last of them. */
SpuEdit *spu_diff_lines(GBytes *before, GBytes *after);
/* The same as a unified diff without its two headers, in UTF-8. Empty if the texts are equal. */
char *spu_diff_print(GBytes *before, GBytes *after);
