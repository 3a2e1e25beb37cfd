/* Assertions on edited text and on refusals. */
#pragma once
#include "support.h"

/* The caller frees the result. */
char *text_of(GBytes *source);
/* These take @change. */
void assert_text(SpuChange *change, const SpuMessages *messages, const char *expected);
void assert_refused(SpuChange *change, const SpuMessages *messages, const char *kind, guint line, const char *words);
