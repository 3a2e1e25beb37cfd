/* Random legal drags in random programs, judged by running both versions. */
#include "random-source.h"
#include "sim/machine.h"
#include "texts.h"
#include "transform/move/move.h"

#define BUFFERS 0x10000u
#define BUFFER_BYTES 0x2000u
#define TABLE_BYTES 64

typedef struct {
    guint8 buffers[BUFFER_BYTES], table[TABLE_BYTES];
    guint32 mail;
    SpuQuad registers[SPU_N_REGISTERS];
} Outcome;

typedef struct {
    guint drops, prologues, definitions;
} Tally;

static SpuQuad splat(guint32 word)
{
    return spu_quad_of_words(word, word, word, word);
}

static void run(SpuProgram *program, guint32 seed, bool no_alias, Outcome *outcome)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(SpuMachine) machine = spu_machine_new(program, NULL, 0);
    memset(outcome, 0, sizeof *outcome);
    for (guint i = 0; i < BUFFER_BYTES; i += 4)
        spu_write_word(outcome->buffers + i, g_rand_int(random));
    spu_machine_write(machine, BUFFERS, outcome->buffers, BUFFER_BYTES);
    for (guint reg = 1; reg < 32; reg++)
        spu_machine_set_register(machine, reg, splat(g_rand_int(random)));
    spu_machine_set_register(machine, 3, splat(BUFFERS + 64));
    spu_machine_set_register(machine, 4,
                             splat(BUFFERS + (no_alias ? BUFFER_BYTES / 2 : 16u * g_rand_int_range(random, 2, 7))));
    spu_machine_set_register(machine, 5, splat(g_rand_int_range(random, 1, 5)));
    g_assert_cmpint(spu_machine_run(machine, &(SpuGoal){.instructions = 10000}, NULL), ==, SPU_STATUS_RETURNED);

    spu_machine_read(machine, BUFFERS, outcome->buffers, BUFFER_BYTES);
    spu_machine_read(machine, test_address(program, "table"), outcome->table, TABLE_BYTES);
    for (guint i = 0; i < spu_machine_mailbox(machine)->len; i++)
        outcome->mail = 31 * outcome->mail + g_array_index(spu_machine_mailbox(machine), guint32, i);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        outcome->registers[reg] = spu_machine_register(machine, reg);
}

static bool computes_the_same(const SpuChange *change, guint32 seed, SpuMoveFlags flags)
{
    bool no_alias = flags & NO_ALIAS;
    Outcome before, after;
    run(change->before->program, seed, no_alias, &before);
    run(change->after->program, seed, no_alias, &after);
    /* An instruction that runs ahead of a branch may leave its result in a register that is promised to be no result.
     */
    gsize compared = flags & SPU_MOVE_REWRITE ? offsetof(Outcome, registers) + 5 * sizeof(SpuQuad) : sizeof before;
    return memcmp(&before, &after, compared) == 0;
}

static bool was_foreseen(SpuDrag *drag, SpuMovePlace place, const SpuChange *change, const SpuSelection *selection)
{
    SpuSelection followed = spu_selection_follow(selection, change->before, change->edit, change->after);
    SpuFigures real = spu_figures_measure(change->after->analysis, &followed), foreseen;
    spu_timeline_unref(spu_drag_preview(drag, place, SPU_VIEW_STEADY, &foreseen));
    return foreseen.cycles == real.cycles && foreseen.instructions == real.instructions &&
           spu_drag_gain(drag, place) == spu_change_gain(change, selection);
}

static void drag_once(GRand *random, SpuRevision **revision, Tally *tally)
{
    SpuSelection selection = spu_selection_of_hottest((*revision)->analysis);
    SpuMoveFlags flags = g_rand_int_range(random, 0, 8) | (g_rand_boolean(random) ? NO_ALIAS : 0);
    guint32 first = 4 * g_rand_int_range(random, 0, (gint32)selection.last / 4 + 3);
    guint32 last = first + (g_rand_boolean(random) ? 0 : 4 * g_rand_int_range(random, 0, 3));
    g_autoptr(SpuDrag) drag = spu_drag_new(*revision, &selection, first, last, flags, PROMISES_OF(flags));
    const GArray *places = spu_drag_places(drag);
    if (!places->len)
        return;
    SpuMovePlace place = g_array_index(places, SpuMovePlace, g_rand_int_range(random, 0, (gint32)places->len));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuChange) change = spu_drag_drop(drag, place, NULL, messages);
    const char *fault = NULL;
    if (!change)
        fault = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    else if (!computes_the_same(change, g_rand_int(random), flags))
        fault = "it computes something else";
    else if (!was_foreseen(drag, place, change, &selection))
        fault = "the preview had other figures";
    if (fault)
        g_error("%s\nmoving 0x%x to 0x%x (lines %u, %u) to place %d at 0x%x (line %u) with flags %d in\n%s\ngave\n%s",
                fault, first, last, spu_program_line((*revision)->program, first),
                spu_program_line((*revision)->program, last), place.kind, place.address,
                spu_program_line((*revision)->program, place.address), flags, text_of((*revision)->source),
                change ? text_of(change->after->source) : "");

    g_assert(change);
    tally->drops++;
    tally->prologues += place.kind == SPU_PLACE_PREVIOUS_ITERATION;
    tally->definitions += spu_drag_is_in_definition(drag);
    spu_revision_unref(*revision);
    *revision = spu_revision_ref(change->after);
}

static void test_random_moves(void)
{
    Tally tally = {0};
    for (guint32 seed = 0; seed < (g_test_thorough() ? 5000 : 150); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *source = random_source(random);
        g_autoptr(SpuRevision) revision = test_revision(source);
        for (guint i = 0; i < 20; i++)
            drag_once(random, &revision, &tally);
    }
    g_test_message("%u drops: %u round the back edge, %u in a definition", tally.drops, tally.prologues,
                   tally.definitions);
    g_assert_cmpuint(MIN(tally.prologues, tally.definitions), >, 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/random-moves/compute-the-same", test_random_moves);
    return g_test_run();
}
