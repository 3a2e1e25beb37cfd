/* What a program has produced, reduced to checksums, so that two versions of it can be compared. */
#pragma once
#include "sim/launch.h"

typedef enum {
    SPU_OUTPUT_ENDING,
    SPU_OUTPUT_TEXT,
    SPU_OUTPUT_MAILBOX,
    SPU_OUTPUT_MAIN_MEMORY,
    SPU_OUTPUT_LOCAL_STORE, /* the dumps, and all that was stored but for the stack */
    SPU_OUTPUT_RESULT,      /* $3, of a function that has produced nothing else */
    SPU_N_OUTPUTS,
} SpuOutputKind;

#define SPU_DIGEST_BYTES 32

typedef struct {
    bool is_complete; /* the program was not cut short */
    guint8 digests[SPU_N_OUTPUTS][SPU_DIGEST_BYTES];
} SpuOutputs;

/* Of a watched @machine that @launch has started. */
SpuOutputs spu_outputs_measure(const SpuLaunch *launch, const SpuMachine *machine);
/* The first that differs, or SPU_N_OUTPUTS. */
SpuOutputKind spu_outputs_compare(const SpuOutputs *a, const SpuOutputs *b);
