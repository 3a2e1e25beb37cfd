/* The first check: follows both versions symbolically. A load's value takes in every earlier store that may touch it,
 * and each effect all that must come before it, so two orders give the same fingerprints only if both are allowed. */
#include "analysis/liveness.h"
#include "schedule/encode.h"
#include "schedule/proof/trial.h"
#include "schedule/proof/value.h"
#include "sim/machine.h"

#define SPARE_TRIPS 8

typedef struct {
    SpuValue address;
    guint32 origin; /* the instruction of the version before that touches this address */
    guint64 print;
} Store;

/* What the version before has settled, for the version after to look up. Keys are fingerprints. */
typedef struct {
    GHashTable *is_zero; /* of each condition */
    GHashTable *origins; /* of each address */
} Facts;

typedef struct {
    SpuTrial *trial;
    Facts *facts;
    SpuSide side;
    SpuValue registers[SPU_N_REGISTERS + 1];
    GArray *stores;                         /* Store */
    guint64 stored, floats;                 /* sums over all so far, whose order does not matter */
    guint64 channel, halt, status, leaving; /* the last of each */
    guint trips;
    guint32 exit; /* in the version before; SPU_NO_ADDRESS after an instruction that leaves */
} Walker;

static bool recall(GHashTable *table, guint64 key, guint32 *value)
{
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(table, &key, NULL, &found))
        return false;
    *value = GPOINTER_TO_UINT(found);
    return true;
}

static void remember(GHashTable *table, guint64 key, guint32 value)
{
    g_hash_table_insert(table, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(value));
}

static bool may_overlap(const Walker *self, const Store *a, const Store *b)
{
    if (a->address.print != b->address.print)
        return !spu_promise_separates(self->trial->promise, a->origin, b->origin);
    guint32 gap = (a->address.constant - b->address.constant) % SPU_LOCAL_STORE_SIZE;
    return gap < SPU_QUAD_BYTES || gap > SPU_LOCAL_STORE_SIZE - SPU_QUAD_BYTES;
}

static guint64 access_memory(Walker *self, const SpuExecuted *step, const SpuValue *inputs)
{
    Store access = {spu_value_address(&step->insn, inputs), SPU_NO_ADDRESS, self->channel};
    guint64 key = spu_value_key(access.address);
    if (!recall(self->facts->origins, key, &access.origin) && self->side == SPU_SIDE_BEFORE)
        remember(self->facts->origins, key, access.origin = step->address);
    for (guint i = 0; i < self->stores->len; i++)
        if (may_overlap(self, &access, &g_array_index(self->stores, Store, i)))
            access.print += g_array_index(self->stores, Store, i).print;
    access.print = spu_print_mix(access.print, key);
    if (step->insn.flags & SPU_IS_STORE) {
        access.print = spu_print_mix(access.print, spu_value_key(self->registers[step->insn.rt]));
        self->stored += access.print;
        g_array_append_val(self->stores, access);
    }
    return access.print;
}

static guint64 seen_outside(const Walker *self)
{
    return spu_print_mix(spu_print_mix(self->stored, self->channel), self->halt);
}

static SpuValue execute(Walker *self, const SpuExecuted *step, const SpuValue *inputs)
{
    const SpuInsn *insn = &step->insn;
    guint64 print = spu_print_of_insn(insn, inputs);
    if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE))
        print = access_memory(self, step, inputs);
    else if (insn->unit == SPU_UNIT_CH || insn->flags & SPU_IS_SYNC)
        print = self->channel = spu_print_mix(print, seen_outside(self));
    else if (insn->flags & SPU_IS_HALT)
        print = self->halt = spu_print_mix(print, seen_outside(self));
    else if (insn->flags & SPU_IS_FPSCR)
        print = self->status = spu_print_mix(print, self->status + (self->trial->keeps_flags ? self->floats : 0));
    else if (insn->flags & SPU_IS_FLOAT)
        self->floats += print = spu_print_mix(print, self->status);
    else
        return spu_value_compute(insn, inputs);
    return (SpuValue){.print = print};
}

static guint32 target_of(const Walker *self, const SpuExecuted *step)
{
    return spu_program_target(self->trial->region->analysis[self->side]->program, step->address);
}

/* Goes round as often as the trial wants, and tosses a coin for the rest. */
static bool choose_way(const Walker *self, const SpuExecuted *step)
{
    const SpuRegion *region = self->trial->region;
    guint32 target = spu_region_next(region, self->side, target_of(self, step));
    bool wants_more = self->trips < self->trial->trips;
    if (target <= step->address)
        return wants_more;
    return !(wants_more && target == SPU_NO_ADDRESS) && g_rand_boolean(self->trial->random);
}

/* False if nothing tells which way the version after goes. */
static bool decide(Walker *self, SpuExecuted *step)
{
    const char *mnemonic = spu_ops[step->insn.op].mnemonic;
    bool is_halfword = strchr(mnemonic, 'h'), takes_zero = !strstr(mnemonic, "nz");
    SpuValue condition = self->registers[step->insn.rt];
    guint64 key = spu_print_mix(spu_value_key(condition), is_halfword);
    guint32 is_zero = (is_halfword ? condition.sample & G_MAXUINT16 : condition.sample) == 0;
    step->is_sampled = self->trial->n_samples > 0 && condition.has_sample;
    if (!step->is_sampled && !recall(self->facts->is_zero, key, &is_zero)) {
        if (self->side == SPU_SIDE_AFTER)
            return false;
        is_zero = choose_way(self, step) == takes_zero;
        remember(self->facts->is_zero, key, is_zero);
    }
    step->is_taken = (bool)is_zero == takes_zero;
    return true;
}

/* Runs @step, and sets @next unless it leaves. */
static bool take_step(Walker *self, SpuExecuted *step, guint32 *next)
{
    const SpuInsn *insn = &step->insn;
    SpuValue inputs[] = {self->registers[insn->reads[0]], self->registers[insn->reads[1]],
                         self->registers[insn->reads[2]]};
    *next = step->address + 4;
    if (!(insn->flags & (SPU_IS_BRANCH | SPU_IS_STOP)) && insn->op != SPU_OP_INVALID) {
        self->registers[insn->write] = execute(self, step, inputs);
        return true;
    }
    step->is_taken = true;
    if ((insn->flags & (SPU_IS_CONDITIONAL | SPU_IS_CALL)) == SPU_IS_CONDITIONAL && !decide(self, step))
        return false;
    if (!step->is_taken)
        return true;
    /* Once its test has held, such a branch is a bi, which a rotated loop leaves by. */
    if (insn->op == SPU_OP_BIZ || insn->op == SPU_OP_BINZ || insn->op == SPU_OP_BIHZ || insn->op == SPU_OP_BIHNZ) {
        inputs[0] = self->registers[insn->ra];
        step->insn = spu_encode(SPU_OP_BI, insn->ra, 0, 0);
    }
    *next = target_of(self, step);
    step->leaves = *next == SPU_NO_ADDRESS || insn->flags & SPU_IS_CALL;
    if (step->leaves)
        self->leaving = spu_print_mix(spu_print_of_insn(insn, inputs), insn->write);
    self->trips += *next <= step->address;
    return true;
}

static SpuTrialVerdict walk(Walker *self)
{
    const SpuTrial *trial = self->trial;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        self->registers[reg] = (SpuValue){.print = spu_print_mix(SPU_N_OPS + 1, reg)};
    for (const SpuSample *sample = trial->samples; sample < trial->samples + trial->n_samples; sample++) {
        self->registers[sample->reg].has_sample = true;
        self->registers[sample->reg].sample = sample->word;
    }
    guint32 next = trial->entry.address[self->side];
    for (guint32 at; (at = spu_region_next(trial->region, self->side, next)) != SPU_NO_ADDRESS;) {
        SpuExecuted step = {.insn = spu_region_insn(trial->region, self->side, at), .address = at};
        if (!take_step(self, &step, &next))
            return SPU_TRIAL_UNDECIDED;
        g_array_append_val(trial->executed[self->side], step);
        if (step.leaves)
            return SPU_TRIAL_SAME;
        if (self->side == SPU_SIDE_BEFORE && self->trips > trial->trips + SPARE_TRIPS)
            return SPU_TRIAL_UNDECIDED;
        if (self->trips > 2 * (trial->trips + SPARE_TRIPS))
            return SPU_TRIAL_PATH;
    }
    self->exit = spu_region_outside(trial->region, self->side, next);
    return SPU_TRIAL_SAME;
}

static SpuRegisters live_at_end(const Walker *before)
{
    const SpuAnalysis *analysis = before->trial->region->analysis[SPU_SIDE_BEFORE];
    const GArray *executed = before->trial->executed[SPU_SIDE_BEFORE];
    if (before->exit != SPU_NO_ADDRESS && (spu_program_is_code(analysis->program, before->exit) || !executed->len))
        return spu_live_before(analysis, before->exit);
    const SpuExecuted *last = &g_array_index(executed, SpuExecuted, executed->len - 1);
    SpuRegisters live = spu_live_after(analysis, last->address);
    if (last->leaves)
        spu_registers_remove(&live, last->insn.write);
    return live;
}

static SpuTrialVerdict compare(SpuTrial *trial, const Walker *before, const Walker *after)
{
    if (before->exit != after->exit || before->leaving != after->leaving)
        return SPU_TRIAL_PATH;
    if (seen_outside(before) != seen_outside(after) || before->status != after->status ||
        (trial->keeps_flags && before->floats != after->floats))
        return SPU_TRIAL_EFFECTS;
    trial->live = live_at_end(before);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        trial->differing = reg;
        if (spu_registers_has(trial->live, reg) &&
            spu_value_key(before->registers[reg]) != spu_value_key(after->registers[reg]))
            return SPU_TRIAL_REGISTER;
    }
    return SPU_TRIAL_SAME;
}

SpuTrialVerdict spu_trial_trace(SpuTrial *self)
{
    g_autoptr(GHashTable) is_zero = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) origins = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Facts facts = {is_zero, origins};
    Walker walkers[SPU_N_SIDES];
    for (SpuSide side = 0; side < SPU_N_SIDES; side++) {
        g_autoptr(GArray) stores = g_array_new(FALSE, FALSE, sizeof(Store));
        walkers[side] = (Walker){
            .trial = self, .facts = &facts, .side = side, .stores = stores, .trips = 1, .exit = SPU_NO_ADDRESS};
        g_array_set_size(self->executed[side], 0);
        SpuTrialVerdict verdict = walk(&walkers[side]);
        if (verdict == SPU_TRIAL_UNDECIDED && side == SPU_SIDE_AFTER)
            return SPU_TRIAL_OTHER_TEST;
        if (verdict != SPU_TRIAL_SAME)
            return verdict;
    }
    return compare(self, &walkers[SPU_SIDE_BEFORE], &walkers[SPU_SIDE_AFTER]);
}
