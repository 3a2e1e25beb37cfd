#pragma once
#include "analysis/flow.h"

typedef enum {
    SPU_LANDMARK_LEADER = 1 << 0,         /* starts a block */
    SPU_LANDMARK_FUNCTION = 1 << 1,       /* starts a function */
    SPU_LANDMARK_ENTRY = 1 << 2,          /* other code is known to enter here */
    SPU_LANDMARK_ADDRESS_TAKEN = 1 << 3,  /* and may be jumped to through a register */
    SPU_LANDMARK_DECLARED_START = 1 << 4, /* by .type, so that no call returns to it */
    SPU_LANDMARK_RESUMED = 1 << 5,        /* a return past a literal leads here */
} SpuLandmarkFlags;

/* What refers to a word. */
typedef struct {
    guint8 flags;
    guint32 lowest_source, highest_source; /* of the direct branches to it; lowest > highest if there is none */
} SpuLandmark;

/* By address / 4, with one more for every address past the code. */
SpuLandmark *spu_landmarks_find(const SpuProgram *program);

/* The name of a function or loop that starts at @address: @preferred if it is a real name, else another label there,
 * else the address. */
const char *spu_flow_name(SpuFlow *self, const SpuProgram *program, guint32 address, const SpuSymbol *preferred);
bool spu_flow_find_loops(SpuFlow *self, const SpuProgram *program, SpuMessages *messages);
