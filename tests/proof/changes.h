/* Random functions, each with a version that is right by construction. `f` gets a target in $3, a source in $4 and a
 * count in $5. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *old, *new;
} TestChange;

TestChange test_change_new(GRand *rand);
void test_change_clear(TestChange *self);
/* With one operand or opcode of one instruction changed. It may not assemble. The caller frees it. */
char *test_mutate(const char *source, GRand *rand);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestChange, test_change_clear)
