/* Moves, remedies and the optimizer, on programs of every kind that a careless change breaks. The judge links both
 * versions with files that spuvis has not seen, runs them, and compares all that is left. It asks no analysis. */
#include "advice/advice.h"
#include "schedule/optimize.h"
#include "sim/machine.h"
#include "support.h"
#include "transform/move/move.h"
#include "traps.h"

#define DATA_START 0x8000u /* below lie the three files, whose addresses differ */
#define SAFE_STACK_BYTES 2000u
#define FRAME_BYTES 0x2000u
#define MOST_INSTRUCTIONS 20000

typedef struct {
    SpuQuad registers[SPU_N_REGISTERS], fpscr;
    guint32 mail;
    guint8 memory[SPU_LOCAL_STORE_SIZE - DATA_START];
} Outcome;

static SpuProgram *link_trap(const Trap *trap, GBytes *subject, SpuMessages *messages)
{
    g_autoptr(GString) text = g_string_new_len(g_bytes_get_data(subject, NULL), (gssize)g_bytes_get_size(subject));
    if (trap->today)
        g_assert_cmpuint(g_string_replace(text, trap->today, trap->tomorrow, 1), ==, 1);
    const char *texts[] = {trap->before, text->str, trap->after};
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)spu_object_unref);
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new(texts[i], strlen(texts[i]));
        SpuObject *object = spu_assemble(bytes, &(SpuAsmOptions){.path = "trap.s"}, messages);
        if (!object)
            return NULL;
        g_ptr_array_add(objects, object);
    }
    return spu_link((SpuObject *const *)objects->pdata, objects->len, SPU_LINK_WHOLE, messages);
}

/* Floats near 1 as far as the loop goes, and beyond that ones that overflow. */
static void prepare(SpuMachine *machine, guint32 trips)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(trips);
    guint8 buffer[TRAP_BUFFER_BYTES];
    for (guint i = 0; i < TRAP_BUFFER_BYTES; i += 4)
        spu_write_word(buffer + i, (i < 16 * trips ? 0x3f800000u : 0x7f7f0000u) | (g_rand_int(random) & 0xffff));
    spu_machine_write(machine, TRAP_BUFFER, buffer, sizeof buffer);
    spu_machine_map_memory(machine, TRAP_MAIN_MEMORY, buffer, TRAP_MAIN_MEMORY_BYTES);
    for (guint reg = 2; reg < SPU_N_REGISTERS; reg++)
        spu_machine_set_register(
            machine, reg,
            spu_quad_of_words(g_rand_int(random), g_rand_int(random), g_rand_int(random), g_rand_int(random)));
    spu_machine_set_register(machine, 1, spu_quad_of_words(SPU_STACK_TOP, 0x8000, 0, 0));
    spu_machine_set_register(machine, 3, spu_quad_of_words(TRAP_BUFFER, 1, 2, 3));
    spu_machine_set_register(machine, 4, spu_quad_of_words(trips, 4, 5, 6));
    spu_machine_jump(machine, test_address(spu_machine_program(machine), "_start"));
}

/* After every instruction, an interrupt uses all the stack that the ABI lets it. */
static Outcome *run(const Trap *trap, SpuProgram *program, guint32 trips)
{
    static const guint8 zeros[FRAME_BYTES];
    g_autoptr(SpuMachine) machine = spu_machine_new(program, NULL, SPU_MACHINE_PLAIN);
    SpuStatus status = SPU_STATUS_PAUSED;
    prepare(machine, trips);
    for (guint64 count = 1; status == SPU_STATUS_PAUSED && count < MOST_INSTRUCTIONS; count++) {
        status = spu_machine_run(machine, &(SpuGoal){.instructions = count}, NULL);
        guint32 top = spu_quad_word(spu_machine_register(machine, 1), 0) - SAFE_STACK_BYTES;
        if (g_str_equal(trap->name, "frame"))
            spu_machine_write(machine, top - FRAME_BYTES, zeros, FRAME_BYTES);
    }
    Outcome *outcome = g_new0(Outcome, 1);
    outcome->mail = status == SPU_STATUS_STOPPED;
    for (guint i = 0; i < spu_machine_mailbox(machine)->len; i++)
        outcome->mail = 31 * outcome->mail + g_array_index(spu_machine_mailbox(machine), guint32, i);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (!trap->is_abi || (reg != 0 && reg != 2 && (reg < 75 || reg > 79)))
            outcome->registers[reg] = spu_machine_register(machine, reg);
    outcome->fpscr = spu_machine_fpscr(machine);
    if (trap->is_abi)
        spu_machine_write(machine, SPU_STACK_TOP - FRAME_BYTES, zeros, FRAME_BYTES);
    spu_machine_read(machine, DATA_START, outcome->memory, sizeof outcome->memory);
    return outcome;
}

static char *text_of(GBytes *source)
{
    return g_strndup(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
}

static void judge(const Trap *trap, const SpuRevision *changed)
{
    static const guint32 counts[] = {1, 2, 3, 4, 7, 40};
    g_autoptr(GBytes) subject = g_bytes_new(trap->subject, strlen(trap->subject));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuProgram) old = link_trap(trap, subject, NULL), new = link_trap(trap, changed->source, messages);
    g_autofree char *said = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    g_assert_nonnull(old);
    if (!new) {
        g_assert_nonnull(strstr(said, "optimize the original again"));
        return;
    }
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree Outcome *expected = run(trap, old, counts[i]), *found = run(trap, new, counts[i]);
        g_assert_cmpuint(expected->mail, !=, 0);
        if (memcmp(expected, found, sizeof *found) != 0)
            g_error("after %u trips, this computes something else:\n%s\nIt was:\n%s", counts[i],
                    text_of(changed->source), trap->subject);
    }
}

/* Every place that a drag offers is judged before the proof sees it, so that the proof hides no fault of an analysis.
 */
static guint try_moves(const Trap *trap, SpuRevision *revision, GRand *random)
{
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    guint count = 0;
    for (guint32 at = 0; at < 4 * revision->program->n_words; at += 4) {
        SpuMoveFlags flags = SPU_MOVE_REWRITE | (g_rand_boolean(random) ? SPU_MOVE_KEEP_PAIRS : 0);
        g_autoptr(SpuDrag) drag = spu_drag_new(revision, &selection, at, at, flags, NULL);
        const GArray *places = spu_drag_places(drag);
        /* The farthest places pass the most. */
        for (guint i = 0; i < places->len; i += MAX(places->len - 1, 1), count++) {
            g_autoptr(SpuMessages) messages = spu_messages_new();
            g_autoptr(SpuProposal) proposal = spu_drag_propose(drag, g_array_index(places, SpuMovePlace, i), messages);
            if (proposal)
                judge(trap, proposal->after);
            g_autoptr(SpuChange) change = proposal ? spu_change_prove(proposal, NULL, 0, NULL, messages) : NULL;
            if (!change)
                g_error("%sof this:\n%s\nIt was:\n%s", spu_messages_format(messages, SPU_WORDING_ENGLISH),
                        proposal ? text_of(proposal->after->source) : "", trap->subject);
        }
    }
    return count;
}

static guint try_remedies(const Trap *trap, SpuRevision *revision, GRand *random)
{
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    guint count = 0;
    for (guint i = 0; i < list->len; i++) {
        g_autoptr(SpuRemedy) remedy = spu_advice_find_remedy(revision, list->pdata[i], NULL);
        if (remedy)
            judge(trap, remedy->change->after);
        count += remedy != NULL;
    }
    return count;
}

static guint try_optimizing(const Trap *trap, SpuRevision *revision, GRand *random)
{
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    SpuOptimizeOptions options = {.level = SPU_LEVEL_REWRITE, .unroll = g_rand_int_range(random, 0, 3)};
    g_autoptr(SpuOptimization) result = spu_optimize(revision, &selection, &options, NULL, NULL);
    if (result && result->change)
        judge(trap, result->change->after);
    return result && result->change;
}

typedef struct {
    guint (*change)(const Trap *trap, SpuRevision *revision, GRand *random);
    guint least_kinds; /* that it must find something to change in, or the test would show nothing */
} Editor;

static void test_editor(gconstpointer data)
{
    const Editor *editor = data;
    guint n_changed = 0;
    for (TrapKind kind = 0; kind < N_TRAPS; kind++) {
        guint count = 0;
        for (guint32 seed = 0; seed < (g_test_thorough() ? 30 : 2); seed++) {
            g_autoptr(GRand) random = g_rand_new_with_seed(seed * N_TRAPS + kind);
            g_auto(Trap) trap = trap_make(kind, random);
            g_autoptr(SpuRevision) revision = test_revision(trap.subject);
            count += editor->change(&trap, revision, random);
            if (seed == 0)
                g_test_message("%s: %u changes", trap.name, count);
        }
        n_changed += count > 0;
    }
    g_assert_cmpuint(n_changed, >=, editor->least_kinds);
}

int main(int argc, char **argv)
{
    static const Editor moves = {try_moves, N_TRAPS}, remedies = {try_remedies, 10}, optimizer = {try_optimizing, 9};
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/sound/moves", &moves, test_editor);
    g_test_add_data_func("/sound/remedies", &remedies, test_editor);
    g_test_add_data_func("/sound/optimize", &optimizer, test_editor);
    return g_test_run();
}
