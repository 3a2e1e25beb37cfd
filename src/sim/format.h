/* C's printf for the simulated program. Its format is parsed here and never reaches the host's. */
#pragma once
#include "sim/machine.h"

/* Where a variable argument list goes on: in registers until they run out, then in quadwords of local store. */
typedef struct {
    guint reg;
    guint32 next;
    guint32 frame; /* the caller's, whose header the arguments skip */
} SpuArguments;

/* Appends to @out, and gives up soon after that holds SPU_MAX_OUTPUT_BYTES. */
void spu_format(SpuMachine *machine, guint32 format, SpuArguments arguments, GString *out);
/* Appends at most @most bytes of the C string at @address. */
void spu_format_string(const SpuMachine *machine, guint32 address, guint32 most, GString *out);

/* The preferred doubleword of the next argument. */
guint64 spu_arguments_take(SpuArguments *arguments, const SpuMachine *machine);
/* Passes a conversion's length, such as "ll". Returns the bits of an integer of that length. */
guint spu_format_read_length(const char **at);
void spu_store_integer(SpuMachine *machine, guint32 address, guint64 value, guint bits);
