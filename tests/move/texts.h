/* Assertions on edited text and on refusals. */
#pragma once
#include "support.h"

#define NO_ALIAS (1 << 8) /* among a test's flags, it stands for the promise */
#define PROMISES_OF(flags) (&(SpuPromises){.has_returns = true, .returns = 2, .no_alias = ((flags)&NO_ALIAS) != 0})

/* The caller frees the result. */
char *text_of(GBytes *source);
/* These take @change. */
void assert_text(SpuChange *change, const SpuMessages *messages, const char *expected);
void assert_refused(SpuChange *change, const SpuMessages *messages, const char *kind, guint line, const char *words);
