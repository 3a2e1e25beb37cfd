/* Shared by the tests of this folder. */
#pragma once
#include "advice/advice.h"

/* A source whose loop `top` runs @body (statements separated by "; ", with "N*statement" for repeats), counts down $9
 * and branches back at `close`. The body starts on line 9, @offset bytes past a 128-byte line. */
char *test_loop_source(const char *body, bool hinted, guint offset);
SpuRevision *test_loop(const char *body, bool hinted, guint offset);
SpuRevision *test_example(const char *name);
SpuSelection test_select(const SpuRevision *revision, const char *label);

/* The first of that kind, or NULL. */
const SpuAdvice *test_find_advice(const GPtrArray *list, SpuAdviceKind kind);
/* The keys in rank order, separated by spaces. */
char *test_advice_keys(const GPtrArray *list);
/* Takes @phrase, and returns it in English; NULL for NULL. */
char *test_english(SpuPhrase *phrase);
void test_assert_says(const SpuAdvice *advice, const char *fragment);
