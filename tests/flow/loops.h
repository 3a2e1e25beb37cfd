/* Scalar loops in the shape that a compiler gives them, as the function f(out, a, b, count, number). */
#pragma once
#include <glib.h>

/* @body has the elements of a and b in $10 and $11, extended without a sign, and their index times @size in $9. It may
 * change $8, which is the result, and branch to "done". It stores a register by the macro "put". @before runs ahead of
 * the loop, and @after follows the function. The caller frees the text. */
char *flow_loop_source(guint size, const char *before, const char *body, const char *after);
/* A body with arithmetic, ifs, exits, stores and totals. */
char *flow_random_body(GRand *random);
