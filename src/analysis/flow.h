/* Control flow: blocks, functions and loops. */
#pragma once
#include "program/program.h"

/* Instructions that are entered only at the first, and that only the last can leave. A call ends a block. */
typedef struct {
    guint32 first, last;
    guint first_successor, n_successors;     /* in SpuFlow.successors; a call's is where it returns to */
    guint first_predecessor, n_predecessors; /* in SpuFlow.predecessors */
    gint32 function;
    gint32 loop;   /* the innermost, or SPU_NONE */
    bool is_entry; /* called, global, its address is taken for unknown ends, or no other entry leads to it */
    bool escapes;  /* control can go on to code that is not in the Program, other than by a call or return */
    bool returns;
} SpuBlock;

typedef struct {
    const char *name; /* or its address, as "0x1a8" */
    guint32 first, last;
} SpuFunction;

/* The blocks that lie on a cycle through its top, which is the first of them. Other code may lie among them, and a rare
 * block after @last: ask spu_flow_loop_has_block(), or walk them with spu_flow_loop_next_block(). */
typedef struct {
    const char *label;   /* the one that the branch names, or its address */
    guint32 first, last; /* its top, and the branch back to it that closes its body */
    guint32 furthest;    /* its last instruction by address */
    guint n_instructions;
    gint32 parent; /* or SPU_NONE */
    guint depth;   /* 1 for an outermost loop */
    bool is_innermost;
    bool is_one_block; /* one straight run: nothing enters or leaves between its ends */

    guint order, n_inside; /* private: the loops inside it are the next n_inside by order */
} SpuLoop;

/* No array is NULL, even if it is empty: C allows no arithmetic on a null pointer. */
typedef struct {
    SpuBlock *blocks; /* by address */
    guint n_blocks;
    guint *successors, *predecessors; /* block indexes */
    SpuFunction *functions;           /* by address; together they hold every block */
    guint n_functions;
    SpuLoop *loops; /* by first address */
    guint n_loops;

    gint32 *block_of_word; /* private from here */
    guint n_words;
    GStringChunk *names;
} SpuFlow;

/* Fails only past SPU_MAX_LOOP_DEPTH or SPU_MAX_FLOW_EDGES. */
SpuFlow *spu_flow_new(const SpuProgram *program, SpuMessages *messages);
void spu_flow_free(SpuFlow *self);

/* NULL where there is no instruction. */
const SpuBlock *spu_flow_block_at(const SpuFlow *self, guint32 address);
/* The innermost loop whose cycle passes through @address, or NULL. */
const SpuLoop *spu_flow_loop_at(const SpuFlow *self, guint32 address);
bool spu_flow_loop_has_block(const SpuFlow *self, const SpuLoop *loop, const SpuBlock *block);
/* The block of @loop after @block by address, or its first if @block is NULL. NULL after the last. */
const SpuBlock *spu_flow_loop_next_block(const SpuFlow *self, const SpuLoop *loop, const SpuBlock *block);

/* Whether it is just the instructions from its top to its closing branch. */
static inline bool spu_loop_is_one_piece(const SpuLoop *self)
{
    return self->furthest == self->last && self->last - self->first == 4 * (self->n_instructions - 1);
}

static inline const SpuBlock *spu_flow_successor(const SpuFlow *self, const SpuBlock *block, guint nth)
{
    return &self->blocks[self->successors[block->first_successor + nth]];
}

static inline const SpuBlock *spu_flow_predecessor(const SpuFlow *self, const SpuBlock *block, guint nth)
{
    return &self->blocks[self->predecessors[block->first_predecessor + nth]];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuFlow, spu_flow_free)

/* Whether execution can reach the next word, at once or when a call returns. */
bool spu_falls_through(const SpuProgram *program, guint32 address);
/* Where execution goes on if it falls through: the next word, or past the literal that follows a call or a stop. */
guint32 spu_resume_address(const SpuProgram *program, guint32 address);
/* Where the call at @address goes, if that is code in the Program; else SPU_NO_ADDRESS. */
guint32 spu_callee(const SpuProgram *program, guint32 address);
/* "brsl $126,.+4" learns its own address, and calls nothing. */
bool spu_is_call(const SpuProgram *program, guint32 address);
