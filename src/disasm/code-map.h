/* Which words of a Program are code, found by following control flow. */
#pragma once
#include "disasm/disasm.h"

typedef enum {
    SPU_ROLE_UNKNOWN, /* data, unless code turns out to lead here */
    SPU_ROLE_LOADED,  /* likewise, and an instruction loads or stores it */
    SPU_ROLE_DATA,
    SPU_ROLE_ADDRESS, /* a jump table's entry: the address of code */
    SPU_ROLE_OFFSET,  /* a jump table's entry: the distance of code from the table */
    SPU_ROLE_CODE,
} SpuRole;

typedef struct {
    guint8 role; /* SpuRole */
    bool is_called, is_jumped_to;
    guint32 table; /* of an ADDRESS or OFFSET */
} SpuMappedWord;

/* An entry for each word of local store, and one past it. The caller frees the array. */
SpuMappedWord *spu_code_map_new(const SpuProgram *program, const SpuMark *marks, guint n_marks);

/* The address that an ila loads, if it is one and not a number; else SPU_NO_ADDRESS. */
guint32 spu_loaded_address(const SpuProgram *program, guint32 address);

static inline bool spu_ends_flow(const SpuInsn *insn)
{
    return insn->flags & SPU_IS_STOP ||
           (insn->flags & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_CALL)) == SPU_IS_BRANCH;
}
