/* Numbers, addresses and data as people type them into the settings of a run. docs/running.md has the notation. Text
 * that is not in it is an error of the kind "usage", and a name that the program lacks one of "unknown-symbol". */
#pragma once
#include "program/program.h"

typedef struct {
    const SpuProgram *program;
    const char *option, *text; /* the whole setting, for messages; they also seed its random bytes */
    SpuMessages *messages;
} SpuValueReader;

/* Adds an error about the setting. Takes @problem, and returns false. */
bool spu_values_refuse(const SpuValueReader *self, SpuPhrase *problem);
/* Likewise, of another @kind than "usage". */
bool spu_values_fail(const SpuValueReader *self, const char *kind, SpuPhrase *problem);

/* A number that fits @bits, with or without a sign; or a symbol, with or without an offset. */
bool spu_values_read_integer(const SpuValueReader *self, const char *text, guint bits, guint64 *value);
/* Whether @text begins with a type, as "f32:1.5" does. */
bool spu_values_have_type(const char *text);
/* The big-endian bytes of a list such as "u32:1,2,f32:0.5". Values before the first type are words. */
GBytes *spu_values_read(const SpuValueReader *self, const char *text);
