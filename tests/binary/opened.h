/* A file opened as the programs open it, and what the tests ask of it. */
#pragma once
#include "builder.h"
#include "input/input.h"

/* Has a call, a hinted loop, a jump table, floats among its code, an unreached function and data. */
extern const char sample[];

typedef struct {
    SpuInput *input;
    char *text;
    SpuProgram *program;
} Opened;

/* Aborts on an error. */
Opened open_bytes(GBytes *bytes, const SpuInputOptions *options);
Opened open_text(const char *text);
void opened_clear(Opened *self);

/* The same bytes in local store, and the same words taken as code. Padding may go either way. */
void assert_same_program(const SpuProgram *actual, const SpuProgram *expected);
void assert_opens_as(GBytes *bytes, const SpuInputOptions *options, const char *source);
/* Exactly one error, of that kind and with those words. */
void assert_refused(GBytes *bytes, const SpuInputOptions *options, const char *kind, const char *words);
void assert_contains(const char *text, const char *part);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Opened, opened_clear)
