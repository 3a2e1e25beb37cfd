#include "trial.h"

#define ARRAYS 0x10000u
#define ARRAY_BYTES 0x1000u
#define ALL_BYTES (4 * ARRAY_BYTES)
#define MAX_COUNT 100
#define MAX_INSTRUCTIONS 200000

static guint32 random_offset(GRand *random, guint size, bool is_aligned)
{
    return is_aligned ? 0 : (guint32)g_rand_int_range(random, 0, 2 * SPU_QUAD_BYTES) / size * size;
}

FlowCall flow_call_random(GRand *random, guint size)
{
    static const guint32 masks[] = {G_MAXUINT32, G_MAXUINT32, 0x7f7f7f7f, 0x80018001, 0x00000100, 0};
    bool is_aligned = g_rand_int_range(random, 0, 4) == 0, overlaps = g_rand_int_range(random, 0, 6) == 0;
    FlowCall call = {.a = ARRAYS + ARRAY_BYTES / 2 + random_offset(random, size, is_aligned)};
    call.b = ARRAYS + 3 * ARRAY_BYTES / 2 + random_offset(random, size, is_aligned);
    call.out = ARRAYS + (overlaps ? 1 : 5) * ARRAY_BYTES / 2 + random_offset(random, size, is_aligned);
    call.count = (guint32)g_rand_int_range(random, 0, MAX_COUNT);
    call.number = g_rand_int(random) >> g_rand_int_range(random, 0, 32);
    call.mask = masks[g_rand_int(random) % G_N_ELEMENTS(masks)];
    call.seed = g_rand_int(random);
    return call;
}

void flow_call_prepare(const FlowCall *self, SpuMachine *machine, guint32 entry)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(self->seed);
    const guint32 arguments[] = {self->out, self->a, self->b, self->count, self->number};
    guint8 bytes[ALL_BYTES];
    for (guint i = 0; i < ALL_BYTES; i += 4)
        spu_write_word(bytes + i, g_rand_int(random) & (g_rand_int(random) % 16 ? self->mask : G_MAXUINT32));
    spu_machine_reset(machine);
    spu_machine_write(machine, ARRAYS, bytes, sizeof bytes);
    for (guint reg = 2; reg < SPU_N_REGISTERS; reg++) {
        guint32 words[SPU_QUAD_WORDS];
        for (guint i = 0; i < SPU_QUAD_WORDS; i++)
            words[i] = g_rand_int(random);
        guint index = reg - SPU_REGISTER_FIRST_ARGUMENT;
        words[0] = index < G_N_ELEMENTS(arguments) ? arguments[index] : words[0];
        spu_machine_set_register(machine, reg, spu_quad_of_words(words[0], words[1], words[2], words[3]));
    }
    spu_machine_set_register(machine, SPU_REGISTER_STACK, spu_quad_of_words(SPU_STACK_TOP, ARRAYS, 0, 0));
    spu_machine_jump(machine, entry);
}

char *flow_find_difference(SpuMachine *original, SpuMachine *changed)
{
    if (spu_machine_status(original) != SPU_STATUS_RETURNED || spu_machine_status(changed) != SPU_STATUS_RETURNED)
        return g_strdup("whether it returns");
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        SpuQuad values[] = {spu_machine_register(original, reg), spu_machine_register(changed, reg)};
        bool counts =
            reg == SPU_REGISTER_STACK || reg == SPU_REGISTER_FIRST_ARGUMENT || reg >= SPU_REGISTER_FIRST_SAVED;
        if (counts && memcmp(&values[0], &values[1], sizeof *values) != 0)
            return g_strdup_printf("$%u", reg);
    }
    for (guint32 at = ARRAYS; at < ARRAYS + ALL_BYTES; at += SPU_QUAD_BYTES) {
        SpuQuad values[2];
        spu_machine_read(original, at, &values[0], sizeof *values);
        spu_machine_read(changed, at, &values[1], sizeof *values);
        if (memcmp(&values[0], &values[1], sizeof *values) != 0)
            return g_strdup_printf("memory at %#x", at);
    }
    for (guint32 at = ARRAYS; (at = spu_machine_next_stored(changed, at)) < ARRAYS + ALL_BYTES; at += SPU_QUAD_BYTES)
        if (spu_machine_next_stored(original, at) != at)
            return g_strdup_printf("a store to %#x", at);
    return NULL;
}

typedef struct {
    guint32 address;
    SpuWords value;
} PendingStore;

typedef struct {
    const SpuRoutine *routine;
    SpuMachine *machine;
    const SpuMachine *original; /* at its end */
    SpuWords *values;
    GArray *stores; /* PendingStore, of this pass */
} Evaluation;

static guint32 address_of(const Evaluation *self, const SpuNode *node)
{
    bool is_indexed = node->op == SPU_OP_LQX || node->op == SPU_OP_STQX;
    bool has_base = is_indexed || node->op == SPU_OP_LQD || node->op == SPU_OP_STQD;
    guint32 address = (has_base ? self->values[node->args[0]].words[0] : 0) +
                      (is_indexed ? self->values[node->args[1]].words[0] : (guint32)node->immediate);
    return address & (SPU_LOCAL_STORE_SIZE - SPU_QUAD_BYTES);
}

static SpuWords load(const Evaluation *self, guint32 address)
{
    for (guint i = self->stores->len; i-- > 0;)
        if (g_array_index(self->stores, PendingStore, i).address == address)
            return g_array_index(self->stores, PendingStore, i).value;
    SpuQuad quad;
    spu_machine_read(self->machine, address, &quad, sizeof quad);
    return spu_words_read(quad.bytes);
}

static SpuWords execute(Evaluation *self, const SpuNode *node)
{
    if (node->kind == SPU_NODE_INPUT && !node->is_known)
        return spu_words_read(spu_machine_register(self->machine, node->reg).bytes);
    if (node->kind != SPU_NODE_OPERATION)
        return node->value;
    SpuWords inputs[SPU_MAX_READS] = {0}, result = {0};
    guint count = 0;
    for (; count < SPU_MAX_READS && node->args[count] != SPU_NONE; count++)
        inputs[count] = self->values[node->args[count]];
    SpuInsn insn = spu_node_insn(node);
    if (insn.flags & SPU_IS_LOAD)
        return load(self, address_of(self, node));
    if (insn.flags & SPU_IS_STORE)
        g_array_append_vals(self->stores, &((PendingStore){address_of(self, node), inputs[count - 1]}), 1);
    else
        g_assert_true(spu_evaluate(&insn, inputs, &result));
    return result;
}

static void execute_phase(Evaluation *self, SpuPhase phase)
{
    g_array_set_size(self->stores, 0);
    for (SpuRef ref = 0; ref < spu_routine_size(self->routine); ref++) {
        const SpuNode *node = spu_routine_at(self->routine, ref);
        if (node->phase == phase && node->kind != SPU_NODE_CARRIED)
            self->values[ref] = execute(self, node);
    }
}

static SpuQuad quad_of(SpuWords value)
{
    return spu_quad_of_words(value.words[0], value.words[1], value.words[2], value.words[3]);
}

static void make_stores(Evaluation *self)
{
    for (guint i = 0; i < self->stores->len; i++) {
        const PendingStore *store = &g_array_index(self->stores, PendingStore, i);
        SpuQuad quad = quad_of(store->value);
        if (store->address - ARRAYS < ALL_BYTES)
            g_assert_cmphex(spu_machine_next_stored(self->original, store->address), ==, store->address);
        spu_machine_write(self->machine, store->address, &quad, sizeof quad);
    }
}

static void carry(Evaluation *self, bool is_first)
{
    g_autofree SpuWords *last = g_memdup2(self->values, self->routine->nodes->len * sizeof *last);
    for (SpuRef ref = 0; ref < spu_routine_size(self->routine); ref++) {
        const SpuNode *node = spu_routine_at(self->routine, ref);
        if (node->kind == SPU_NODE_CARRIED)
            self->values[ref] = last[is_first ? node->initial : node->next];
    }
}

static bool holds(const Evaluation *self, SpuCondition condition)
{
    return condition.value != SPU_NONE &&
           !(self->values[condition.value].words[0] << (32 - condition.bits)) == condition.when_zero;
}

static guint count_holding(const Evaluation *self, const GArray *conditions)
{
    guint count = 0;
    for (guint i = 0; i < conditions->len; i++)
        count += holds(self, g_array_index(conditions, SpuCondition, i));
    return count;
}

static bool is_entered(const Evaluation *self)
{
    for (guint i = 0; i < self->routine->clearances->len; i++) {
        const SpuClearance *clearance = &g_array_index(self->routine->clearances, SpuClearance, i);
        guint32 extent = clearance->extent == SPU_NONE ? 0 : self->values[clearance->extent].words[0];
        if ((self->values[clearance->difference].words[0] - (guint32)clearance->low) % SPU_LOCAL_STORE_SIZE <=
            (guint32)(clearance->high - clearance->low) + extent)
            return false;
    }
    return count_holding(self, self->routine->conditions) == self->routine->conditions->len;
}

static guint32 count_spare_trips(const Evaluation *self)
{
    SpuTripCount count = self->routine->count;
    if (count.distance == SPU_NONE)
        return self->routine->runs_once ? self->routine->trips : G_MAXUINT32;
    return MAX(self->values[count.distance].words[0] / count.step, 1) - 1;
}

static guint make_passes(Evaluation *self)
{
    const SpuRoutine *routine = self->routine;
    guint trips = 0;
    carry(self, true);
    for (guint32 spare = count_spare_trips(self); trips + routine->trips <= spare; trips += routine->trips) {
        execute_phase(self, SPU_PHASE_LOOP);
        if (count_holding(self, routine->exits) || holds(self, routine->closing))
            break;
        make_stores(self);
        if (!routine->runs_once)
            carry(self, false);
    }
    if (!routine->runs_once)
        execute_phase(self, SPU_PHASE_LOOP);
    execute_phase(self, SPU_PHASE_AFTER);
    make_stores(self);
    return trips;
}

static guint evaluate(const SpuRoutine *routine, SpuMachine *machine, const SpuMachine *original)
{
    g_autofree SpuWords *values = routine ? g_new0(SpuWords, routine->nodes->len + 1) : NULL;
    g_autoptr(GArray) stores = g_array_new(FALSE, FALSE, sizeof(PendingStore));
    Evaluation self = {routine, machine, original, values, stores};
    if (!routine)
        return 0;
    execute_phase(&self, SPU_PHASE_BEFORE);
    if (!is_entered(&self))
        return 0;
    guint trips = make_passes(&self);
    for (guint i = 0; i < routine->state->len; i++) {
        const SpuBinding *binding = &g_array_index(routine->state, SpuBinding, i);
        spu_machine_set_register(machine, binding->reg, quad_of(values[binding->value]));
    }
    return trips;
}

guint flow_try_routine(const SpuRoutine *routine, guint32 entry, const FlowCall *call)
{
    SpuProgram *program = routine->analysis->program;
    g_autoptr(SpuMachine) original = spu_machine_new(program, NULL, 0);
    g_autoptr(SpuMachine) changed = spu_machine_new(program, NULL, SPU_MACHINE_TIMED);
    const SpuTraps at_head = {.breakpoints = &(SpuBreakpoint){.address = routine->head}, .n_breakpoints = 1};
    flow_call_prepare(call, original, entry);
    flow_call_prepare(call, changed, entry);
    spu_machine_run(original, &(SpuGoal){.instructions = MAX_INSTRUCTIONS}, NULL);
    guint trips = 0;
    if (spu_machine_run(changed, &(SpuGoal){&at_head, MAX_INSTRUCTIONS, 0}, NULL) == SPU_STATUS_PAUSED) {
        evaluate(routine->lead, changed, original);
        trips = evaluate(routine, changed, original);
        evaluate(routine->trail, changed, original);
        spu_machine_run(changed, &(SpuGoal){.instructions = MAX_INSTRUCTIONS}, NULL);
    }
    g_autofree char *difference = flow_find_difference(original, changed);
    if (difference) {
        g_autoptr(GString) text = g_string_new(NULL);
        spu_routine_print(routine, text);
        g_error("f(%#x, %#x, %#x, %u, %#x) differs in %s after %u trips of\n%s", call->out, call->a, call->b,
                call->count, call->number, difference, trips, text->str);
    }
    return trips;
}
