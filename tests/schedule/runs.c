#include "schedule/runs.h"

#include "isa/registers.h"
#include "sim/machine.h"
#include "support.h"

#define DATA 0x10000
#define DATA_BYTES 0x18000
#define SOURCE (DATA + 0x4000)
#define RESULTS (DATA + 0x16000)
#define STACK 0x3f000
#define SAFE_STACK_BYTES 2000
#define MOST_INSTRUCTIONS 1000000

char *test_source_of(const SpuRevision *revision)
{
    return g_strndup(g_bytes_get_data(revision->source, NULL), g_bytes_get_size(revision->source));
}

SpuOptimization *test_optimize(const char *source, SpuOptimizeOptions options)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuSelection selection;
    g_assert_true(spu_selection_find(revision->analysis, "top", &selection, messages));
    SpuOptimization *result = spu_optimize(revision, &selection, &options, NULL, messages);
    if (!result)
        g_error("%s\nlevel %d, unroll %u, no_alias %d: %s", source, options.level, options.unroll,
                options.promises.no_alias, spu_messages_format(messages, SPU_WORDING_ENGLISH));
    return result;
}

static guint32 scramble(guint32 number)
{
    number = (number ^ number >> 13) * 0x9e3779b1u + 1;
    return (number ^ number >> 15) * 0x85ebca6bu;
}

static SpuMachine *run(const SpuRevision *revision, TestCall call)
{
    static guint32 data[DATA_BYTES / 4];
    const guint32 arguments[] = {SOURCE + call.gap, SOURCE, call.count, RESULTS};
    SpuMachine *machine = spu_machine_new(revision->program, NULL, SPU_MACHINE_TIMED);
    for (guint i = data[0] ? G_N_ELEMENTS(data) : 0; i < G_N_ELEMENTS(data); i++)
        data[i] = scramble(i);
    spu_machine_write(machine, DATA, data, sizeof data);
    for (guint reg = SPU_REGISTER_STACK; reg < SPU_N_REGISTERS; reg++) {
        const guint32 *words = &data[4 * reg];
        guint argument = reg - SPU_REGISTER_FIRST_ARGUMENT;
        guint32 preferred = argument < G_N_ELEMENTS(arguments) ? arguments[argument] : words[0];
        preferred = reg == SPU_REGISTER_STACK ? STACK : preferred;
        spu_machine_set_register(machine, reg, spu_quad_of_words(preferred, words[1], words[2], words[3]));
    }
    spu_machine_jump(machine, test_address(revision->program, "f"));
    spu_machine_run(machine, &(SpuGoal){.instructions = MOST_INSTRUCTIONS}, NULL);
    return machine;
}

/* What lies just below the stack pointer is anyone's. */
static guint32 next_stored(const SpuMachine *machine, guint32 from)
{
    guint32 at = spu_machine_next_stored(machine, from);
    return at >= STACK - SAFE_STACK_BYTES && at < STACK ? spu_machine_next_stored(machine, STACK) : at;
}

static bool stored_alike(const SpuMachine *before, const SpuMachine *after)
{
    for (guint32 at = 0;; at += SPU_QUAD_BYTES) {
        SpuQuad old, now;
        if (next_stored(before, at) != next_stored(after, at))
            return false;
        if ((at = next_stored(before, at)) == SPU_NO_ADDRESS)
            return true;
        spu_machine_read(before, at, &old, sizeof old);
        spu_machine_read(after, at, &now, sizeof now);
        if (memcmp(&old, &now, sizeof old) != 0)
            return false;
    }
}

static bool ended_alike(const SpuMachine *before, const SpuMachine *after, guint last_result)
{
    const GArray *old_mail = spu_machine_mailbox(before), *mail = spu_machine_mailbox(after);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        SpuQuad old = spu_machine_register(before, reg), now = spu_machine_register(after, reg);
        bool is_seen = reg == SPU_REGISTER_STACK || (reg >= SPU_REGISTER_FIRST_ARGUMENT && reg <= last_result) ||
                       reg >= SPU_REGISTER_FIRST_SAVED;
        if (is_seen && memcmp(&old, &now, sizeof old) != 0)
            return false;
    }
    SpuQuad old_flags = spu_machine_fpscr(before), flags = spu_machine_fpscr(after);
    return memcmp(&old_flags, &flags, sizeof flags) == 0 && spu_machine_status(after) == SPU_STATUS_RETURNED &&
           old_mail->len == mail->len &&
           (mail->len == 0 || memcmp(old_mail->data, mail->data, mail->len * sizeof(guint32)) == 0);
}

void test_runs_alike(const SpuOptimization *result, TestCall call)
{
    g_autoptr(SpuMachine) before = run(result->before.revision, call), after = run(result->after.revision, call);
    g_assert_cmpint(spu_machine_status(before), ==, SPU_STATUS_RETURNED);
    bool returns_one = g_strstr_len(g_bytes_get_data(result->before.revision->source, NULL),
                                    (gssize)g_bytes_get_size(result->before.revision->source), TEST_RETURNS_ONE);
    if (!stored_alike(before, after) ||
        !ended_alike(before, after, returns_one ? SPU_REGISTER_FIRST_ARGUMENT : SPU_REGISTER_LAST_ARGUMENT))
        g_error("%s\nbecame\n%s\nwhich differs for the count %u and the gap %d",
                test_source_of(result->before.revision), test_source_of(result->after.revision), call.count, call.gap);
}

void test_every_count(const SpuOptimization *result, guint most, gint32 gap)
{
    for (guint count = 1; count <= most; count++)
        test_runs_alike(result, (TestCall){count, gap});
}

gint64 test_cycles(const SpuRevision *revision, guint count)
{
    g_autoptr(SpuMachine) machine = run(revision, (TestCall){count, TEST_FAR_APART});
    return (gint64)spu_machine_cycles(machine);
}

bool test_reaches_kernel(const SpuOptimization *result, guint count)
{
    g_autoptr(SpuMachine) machine = run(result->after.revision, (TestCall){count, TEST_FAR_APART});
    return spu_machine_tallies(machine)[result->after.selection.last / 4].executions > 0;
}
