/* The second check: runs what a trace executed in the simulator, on random registers and memory. Each instruction is
 * put in place just for its turn, so that random pointers find the same bytes in both versions and harm no code. */
#include "schedule/encode.h"
#include "schedule/proof/trial.h"
#include "schedule/proof/value.h"
#include "sim/machine.h"

#define STAGE 0x100u      /* where instructions run, */
#define SPARE_STAGE 0x200 /* unless they touch that quadword */
#define CROWD_BYTES 96
#define BRANCH_DISTANCE 8

struct SpuBench {
    SpuMachine *machine;
    guint32 *memory;
};

typedef struct {
    guint32 quadword, address;
    bool is_store;
} Access;

typedef struct {
    SpuQuad registers[SPU_N_REGISTERS];
    SpuQuad status;
    guint64 told;   /* a fingerprint of what channels, halts and calls were given */
    guint64 stored; /* and one of every quadword that was stored to, with its last contents */
} Result;

typedef struct {
    SpuMachine *machine;
    GArray *accesses; /* Access */
    guint64 n_reads;  /* of channels */
    Result result;
} Run;

SpuBench *spu_bench_new(SpuProgram *program, GRand *random)
{
    SpuBench *self = g_new(SpuBench, 1);
    *self = (SpuBench){spu_machine_new(program, &spu_cpu_edp, SPU_MACHINE_PLAIN), g_malloc(SPU_LOCAL_STORE_SIZE)};
    for (guint i = 0; i < SPU_LOCAL_STORE_SIZE / sizeof *self->memory; i++)
        self->memory[i] = g_rand_int(random);
    spu_machine_write(self->machine, 0, self->memory, SPU_LOCAL_STORE_SIZE);
    return self;
}

void spu_bench_free(SpuBench *self)
{
    spu_machine_free(self->machine);
    g_free(self->memory);
    g_free(self);
}

static guint64 mix_quad(guint64 print, SpuQuad quad)
{
    for (guint i = 0; i < SPU_QUAD_BYTES / sizeof(guint32); i++)
        print = spu_print_mix(print, spu_quad_word(quad, i));
    return print;
}

/* Returns how far execution has moved. */
static guint32 run_at(SpuMachine *machine, guint32 stage, guint32 word)
{
    guint8 saved[4], bytes[4];
    spu_write_word(bytes, word);
    spu_machine_read(machine, stage, saved, sizeof saved);
    spu_machine_write(machine, stage, bytes, sizeof bytes);
    spu_machine_jump(machine, stage);
    spu_machine_run(machine, &(SpuGoal){.instructions = spu_machine_instructions(machine) + 1}, NULL);
    spu_machine_write(machine, stage, saved, sizeof saved);
    return spu_machine_address(machine) - stage;
}

static guint32 note_access(Run *self, const SpuExecuted *step)
{
    SpuValue inputs[SPU_MAX_READS] = {{0}};
    for (guint i = 0; i < SPU_MAX_READS && step->insn.reads[i] != SPU_NO_REGISTER; i++)
        inputs[i].constant = spu_quad_word(spu_machine_register(self->machine, step->insn.reads[i]), 0);
    Access access = {spu_value_address(&step->insn, inputs).constant & (SPU_LOCAL_STORE_SIZE - SPU_QUAD_BYTES),
                     step->address, step->insn.flags & SPU_IS_STORE};
    g_array_append_val(self->accesses, access);
    return access.quadword;
}

/* The world outside is not simulated: it is told the operands, and answers at random. */
static void talk_outside(Run *self, const SpuInsn *insn)
{
    for (guint i = 0; i < SPU_MAX_READS && insn->reads[i] != SPU_NO_REGISTER; i++)
        self->result.told = mix_quad(self->result.told, spu_machine_register(self->machine, insn->reads[i]));
    if (insn->write != SPU_NO_REGISTER)
        spu_machine_set_register(self->machine, insn->write,
                                 spu_quad_of_words((guint32)spu_print_mix(0, self->n_reads++), 0, 0, 0));
}

/* False if a branch goes another way than it did in the trace. */
static bool run_step(Run *self, const SpuExecuted *step)
{
    const SpuInsn *insn = &step->insn;
    if (step->leaves || insn->unit == SPU_UNIT_CH || insn->flags & (SPU_IS_HALT | SPU_IS_SYNC)) {
        talk_outside(self, insn);
    } else if (!(insn->flags & SPU_IS_BRANCH)) {
        bool touches_stage = insn->flags & (SPU_IS_LOAD | SPU_IS_STORE) && note_access(self, step) == STAGE;
        run_at(self->machine, touches_stage ? SPARE_STAGE : STAGE, insn->word);
    } else if (step->is_sampled && !(insn->flags & SPU_IS_INDIRECT)) {
        guint32 word = spu_encode(insn->op, insn->rt, BRANCH_DISTANCE, 0).word;
        return (run_at(self->machine, STAGE, word) == BRANCH_DISTANCE) == step->is_taken;
    }
    return true;
}

static gint compare_quadwords(gconstpointer a, gconstpointer b)
{
    return (gint)((const Access *)a)->quadword - (gint)((const Access *)b)->quadword;
}

/* Leaves the bench's memory as it was, and the accesses sorted. */
static void collect_result(Run *self, const SpuBench *bench)
{
    guint32 previous = SPU_NO_ADDRESS;
    g_array_sort(self->accesses, compare_quadwords);
    for (guint i = 0; i < self->accesses->len; i++) {
        const Access *access = &g_array_index(self->accesses, Access, i);
        SpuQuad quad;
        if (!access->is_store || access->quadword == previous)
            continue;
        previous = access->quadword;
        spu_machine_read(self->machine, previous, quad.bytes, sizeof quad);
        spu_machine_write(self->machine, previous, (const guint8 *)bench->memory + previous, sizeof quad);
        self->result.stored = mix_quad(spu_print_mix(self->result.stored, previous), quad);
    }
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        self->result.registers[reg] = spu_machine_register(self->machine, reg);
    self->result.status = spu_machine_fpscr(self->machine);
}

static bool breaks_promise(const SpuPromise *promise, const GArray *sorted)
{
    const Access *accesses = (const Access *)(void *)sorted->data;
    for (guint i = 0; promise && i < sorted->len; i++)
        for (guint k = i + 1; k < sorted->len && accesses[k].quadword == accesses[i].quadword; k++)
            if ((accesses[i].is_store || accesses[k].is_store) &&
                spu_promise_separates(promise, accesses[i].address, accesses[k].address))
                return true;
    return false;
}

static void draw_registers(const SpuTrial *self, bool crowded, SpuQuad *registers)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        for (guint byte = 0; byte < SPU_QUAD_BYTES; byte += sizeof(guint32))
            spu_write_word(registers[reg].bytes + byte, g_rand_int(self->random));
        if (crowded)
            spu_write_word(registers[reg].bytes, g_rand_int_range(self->random, 0, CROWD_BYTES));
    }
    for (guint i = 0; i < self->n_samples; i++)
        spu_write_word(registers[self->samples[i].reg].bytes, self->samples[i].word);
}

static SpuTrialVerdict compare(SpuTrial *self, const Result *before, const Result *after)
{
    if (before->told != after->told || before->stored != after->stored ||
        (self->keeps_flags && memcmp(&before->status, &after->status, sizeof(SpuQuad)) != 0))
        return SPU_TRIAL_EFFECTS;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        self->differing = reg;
        if (spu_registers_has(self->live, reg) &&
            memcmp(&before->registers[reg], &after->registers[reg], sizeof(SpuQuad)) != 0)
            return SPU_TRIAL_REGISTER;
    }
    return SPU_TRIAL_SAME;
}

SpuTrialVerdict spu_trial_replay(SpuTrial *self, SpuBench *bench, bool crowded)
{
    SpuQuad start[SPU_N_REGISTERS];
    Run runs[SPU_N_SIDES];
    draw_registers(self, crowded, start);
    for (SpuSide side = 0; side < SPU_N_SIDES; side++) {
        g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(Access));
        bool follows = true;
        runs[side] = (Run){.machine = bench->machine, .accesses = accesses};
        spu_machine_set_fpscr(bench->machine, (SpuQuad){{0}});
        for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
            spu_machine_set_register(bench->machine, reg, start[reg]);
        for (guint i = 0; follows && i < self->executed[side]->len; i++)
            follows = run_step(&runs[side], &g_array_index(self->executed[side], SpuExecuted, i));
        collect_result(&runs[side], bench);
        if (!follows)
            return SPU_TRIAL_PATH;
        if (side == SPU_SIDE_BEFORE && breaks_promise(self->promise, accesses))
            return SPU_TRIAL_UNDECIDED;
    }
    return compare(self, &runs[SPU_SIDE_BEFORE].result, &runs[SPU_SIDE_AFTER].result);
}
