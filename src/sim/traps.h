/* The places and events at which a run pauses, and what it says when one of them has made it. */
#pragma once
#include "isa/isa.h"

typedef enum {
    SPU_IF_ANYTHING,
    SPU_IF_EQUAL,
    SPU_IF_UNEQUAL,
    SPU_IF_AT_MOST,
    SPU_IF_AT_LEAST,
    SPU_IF_LESS,
    SPU_IF_GREATER,
    SPU_N_BREAK_TESTS,
} SpuBreakTest;

/* On a register's preferred word, as a signed integer or a float. All zeros always holds. */
typedef struct {
    SpuBreakTest test;
    guint8 reg;
    bool is_float;
    guint32 value;
} SpuBreakCondition;

/* Executions are counted from the start of the run, so that a breakpoint means the same in both directions. */
typedef struct {
    guint32 address;
    guint64 count; /* it holds from this execution on; 0 is as 1 */
    SpuBreakCondition condition;
} SpuBreakpoint;

typedef struct {
    guint64 address;
    guint32 length;
    bool in_main_memory;
    bool sees_rewrites; /* also writes that leave the bytes as they were */
} SpuWatchpoint;

/* All zeros is none. Breakpoints and @depth need a timed machine. */
typedef struct {
    const SpuBreakpoint *breakpoints;
    guint n_breakpoints;
    const SpuWatchpoint *watchpoints;
    guint n_watchpoints;
    guint depth;      /* pauses once fewer calls than this are open */
    bool resumes;     /* no breakpoint holds back the first instruction */
    bool only_looks;  /* nothing pauses the run, and the last hit is kept instead of the first */
    bool seeks_write; /* with @only_looks: each write to @reg is a hit */
    guint8 reg;
} SpuTraps;

typedef enum {
    SPU_TRAP_NONE,
    SPU_TRAP_BREAKPOINT,
    SPU_TRAP_STORE,
    SPU_TRAP_TRANSFER,
    SPU_TRAP_REGISTER,
    SPU_TRAP_RETURN,
} SpuTrapKind;

typedef struct {
    SpuTrapKind kind;
    guint64 instructions; /* that had been executed: before a breakpoint's own, and with any other kind's */
    guint32 site;         /* the instruction; of a transfer, the one that queued it */
    guint64 address;      /* the first watched byte that was hit */
    bool in_main_memory;
} SpuTrapHit;
