/* The pipeline: one instruction in, its issue cycle and the cause of its stall out. docs/model.md has the rules. */
#pragma once
#include "isa/channel.h"
#include "isa/cpu.h"

#define SPU_HINT_LOAD_CYCLES 14  /* from a hint to the first branch that it can serve */
#define SPU_HINT_DISTANCE 8      /* instructions, likewise */
#define SPU_HINT_GATE_CYCLES 11  /* from a hint to its gate */
#define SPU_HINT_GATE_BYTES 24   /* from the gate to the hinted branch */
#define SPU_MAX_PENDING_HINTS 16 /* one can issue each cycle until the oldest has loaded */
#define SPU_CHANNEL_HISTORY 8

/* What a cycle was spent on. Those from DEPENDENCY on are the causes of a stall. */
typedef enum {
    SPU_CYCLE_DUAL,
    SPU_CYCLE_SINGLE,
    SPU_CYCLE_DEPENDENCY,
    SPU_CYCLE_DOUBLE_PRECISION,
    SPU_CYCLE_FP_CONFLICT,
    SPU_CYCLE_BRANCH_MISS,
    SPU_CYCLE_HINT,
    SPU_CYCLE_FETCH,
    SPU_CYCLE_CHANNEL,
    SPU_N_CYCLE_KINDS,
} SpuCycleKind;

/* As in JSON: "dual", "branch_miss". */
const char *spu_cycle_kind_key(SpuCycleKind kind);

/* An instruction at a place. */
typedef struct {
    SpuInsn insn;
    guint32 address;
    guint32 hint_branch; /* of a hint; SPU_NO_ADDRESS if it is not known */
    guint32 hint_target; /* likewise; an unknown target is taken to be right */
    guint32 origin;      /* its address in the Program, which a preview changes; SPU_NO_ADDRESS for a new no-op */
} SpuStep;

/* Takes the hint's addresses from the instruction. */
static inline SpuStep spu_step_make(const SpuInsn *insn, guint32 address)
{
    SpuStep step = {*insn, address, SPU_NO_ADDRESS, SPU_NO_ADDRESS, address};
    if (insn->flags & SPU_IS_HINT) {
        step.hint_branch = (address + (guint32)insn->hinted) & SPU_ADDRESS_MASK;
        step.hint_target = spu_insn_target(insn, address);
    }
    return step;
}

typedef struct {
    gint64 cycle;
    gint64 empty;  /* cycles before it in which nothing issued */
    guint8 cause;  /* SpuCycleKind, if there is a stall */
    guint8 reg;    /* the operand that is ready last, if the cause is DEPENDENCY */
    bool can_pair; /* its place and pipe allow it to join the previous instruction */
    bool joined;   /* and it did */
} SpuIssue;

/* Cycles past the earliest that its place allows: spu_timing's dashes. */
static inline gint64 spu_issue_stall(const SpuIssue *issue)
{
    return issue->empty + (issue->can_pair & !issue->joined);
}

typedef struct {
    gint64 cycle;
    guint64 serial;
    guint32 branch, target, gate;
} SpuPendingHint;

/* A plain value: copy it to resume later. Only @cpu and @cycle are public. */
typedef struct {
    const SpuCpu *cpu;
    gint64 cycle; /* of the last issue; -1 before the first */
    gint64 free, last_fi;
    guint32 pair_address; /* where an odd-pipe instruction could join the last */
    bool fetches;

    bool starting, hinted, upper_half, has_later_slot;
    guint32 block_start;
    gint64 slot, next_slot, later_slot; /* the port cycles that fetch this block and the two after */
    guint32 port;                       /* bit n: the port was taken n cycles before @cycle */
    guint32 active_branch, active_target;
    guint n_pending;
    guint64 serial;
    gint64 ready[SPU_N_REGISTERS + 1];
    gint64 channel_cycle[SPU_CHANNEL_HISTORY];
    guint8 channel_group[SPU_CHANNEL_HISTORY];
    SpuPendingHint pending[SPU_MAX_PENDING_HINTS];
} SpuEngine;

/* All of an engine's state that can still matter, counted from its last issue. Engines with byte-equal keys time
 * the same instructions alike. */
typedef struct {
    guint32 pair_address, block_start, active_branch, active_target;
    struct {
        guint32 branch, target, gate;
        guint16 age, distance;
    } pending[SPU_MAX_PENDING_HINTS];
    guint8 ready[SPU_N_REGISTERS];
    guint8 channels[SPU_CHANNEL_HISTORY];
    gint8 slot, next_slot, later_slot;
    guint8 free, fi_age, port, flags, n_pending;
} SpuEngineKey;

/* The straight view: fetch, hints and channels cost nothing. */
void spu_engine_init_straight(SpuEngine *self, const SpuCpu *cpu);
/* The run view, about to execute @entry, which has been fetched. */
void spu_engine_init_run(SpuEngine *self, const SpuCpu *cpu, guint32 entry);
/* As if a hint had been executed long ago. */
void spu_engine_set_hint(SpuEngine *self, guint32 branch, guint32 target);
/* An interrupt: the next instruction is fetched afresh from @address. */
void spu_engine_flush(SpuEngine *self, guint32 address);

/* Issues @step, after which execution goes to @next. @earliest is when a blocking channel lets it, else 0. */
void spu_engine_step_into(SpuEngine *self, const SpuStep *step, guint32 next, gint64 earliest, SpuIssue *result);

/* Copying the result at once waits for each of the small stores to it, so hot loops say where it goes instead. */
static inline SpuIssue spu_engine_step(SpuEngine *self, const SpuStep *step, guint32 next, gint64 earliest)
{
    SpuIssue issue;
    spu_engine_step_into(self, step, next, earliest, &issue);
    return issue;
}

/* The sum of the cycles that results in flight still need. */
guint spu_engine_backlog(const SpuEngine *self);
void spu_engine_save(const SpuEngine *self, SpuEngineKey *key);
/* Gives an engine of the same processor and view the state of @key, with its last issue in @cycle. */
void spu_engine_restore(SpuEngine *self, const SpuEngineKey *key, gint64 cycle);

/* Using a group of channels again too soon costs a flush. The event channels are one, and every other is its own. */
static inline guint8 spu_channel_group(const SpuInsn *insn)
{
    return insn->immediate <= SPU_CH_WR_EVENT_ACK ? 0 : (guint8)insn->immediate;
}

/* Adds the cycles that @issue accounts for. Joining turns a SINGLE cycle into a DUAL one. */
static inline void spu_issue_count(const SpuIssue *issue, gint64 cycles[SPU_N_CYCLE_KINDS])
{
    cycles[SPU_CYCLE_DUAL] += issue->joined;
    cycles[SPU_CYCLE_SINGLE] += issue->joined ? -1 : 1;
    cycles[issue->cause] += issue->empty;
}
