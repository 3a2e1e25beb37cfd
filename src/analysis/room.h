/* Local store that a linked program never uses, where new code can go. Computed on first use; safe on any thread. */
#pragma once
#include "analysis/analysis.h"

/* Ends the name of every section that spuvis adds. */
#define SPU_ADDED_SECTION_SUFFIX ".spuvis"

typedef enum {
    SPU_ROOM_FOUND,
    SPU_ROOM_NOT_WHOLE,    /* it has no entry, or does not set its own stack */
    SPU_ROOM_KEEPS_SIZE,   /* a note says that its file cannot grow */
    SPU_ROOM_HEAP,         /* it uses the address of its own end */
    SPU_ROOM_OUTSIDE,      /* it takes an address from a channel */
    SPU_ROOM_FETCHED,      /* or by DMA */
    SPU_ROOM_OPEN_END,     /* it uses the address of its last object, which has no size */
    SPU_ROOM_RECURSION,    /* its stack has no bound, */
    SPU_ROOM_VARIED_FRAME, /* likewise */
} SpuRoomKind;

typedef struct {
    SpuRoomKind kind;
    guint32 first, end; /* multiples of 16; equal if there is none */
    guint32 blamed;     /* the word that denies or limits it */
} SpuRoom;

/* It begins after the last section. It ends at the deepest stack, or at the first address that the program has as a
 * number, which may be a buffer's. */
const SpuRoom *spu_room(const SpuAnalysis *analysis);
/* A sentence on why there is no more. The caller frees it. */
SpuPhrase *spu_room_describe(const SpuAnalysis *analysis);
