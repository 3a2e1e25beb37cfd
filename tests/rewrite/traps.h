/* Random programs of each kind that a careless change breaks. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define TRAP_BUFFER 0x10000u /* $3; $4 is the count of trips */
#define TRAP_BUFFER_BYTES 0x1000u
#define TRAP_MAIN_MEMORY 0x20000u
#define TRAP_MAIN_MEMORY_BYTES 256u

typedef enum {
    TRAP_RESULTS,
    TRAP_ARGUMENTS,
    TRAP_WEAK_CALLEE,
    TRAP_TAKEN_ADDRESS,
    TRAP_INTERRUPT,
    TRAP_FRAGMENT,
    TRAP_FLAGS,
    TRAP_EARLY_FLAGS,
    TRAP_SET_VALUE,
    TRAP_CONDITION,
    TRAP_CHOSEN_MACRO,
    TRAP_CHOSEN_CONSTANT,
    TRAP_LINKED_WORDS,
    TRAP_COMPUTED_JUMP,
    TRAP_ADJUSTED_RETURN,
    TRAP_POLL,
    TRAP_STORED_CODE,
    TRAP_FRAME,
    N_TRAPS,
} TrapKind;

typedef struct {
    const char *name;
    char *subject;                /* defines f, and is the file that is changed */
    char *before, *after;         /* the files that are linked on either side of it, which spuvis never sees */
    const char *today, *tomorrow; /* a setting in the subject, or NULL */
    bool is_abi;                  /* so $0, $2 and $75 to $79 hold nothing at the end */
} Trap;

Trap trap_make(TrapKind kind, GRand *random);
void trap_clear(Trap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trap, trap_clear)
