/* What the libFuzzer targets share. Each aborts where a promise of the product is broken. */
#pragma once
#include "input/input.h"

#include <stdint.h>

#define FUZZ_SKIP (-1) /* keeps an input out of the corpus */

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file either opens or gets an error, and what a binary opens as assembles. Returns that Program, or NULL. */
SpuProgram *fuzz_open_binary(const uint8_t *data, size_t size, const SpuInputOptions *options);
/* There is an error if and only if @has_failed, and every message can be worded. */
void fuzz_check_messages(const SpuMessages *messages, bool has_failed);
