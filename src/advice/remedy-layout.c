/* Remedies that pad, align or prefetch. */
#include "advice/remedy-private.h"

#include "transform/move/commands.h"
#include "transform/move/move.h"

#define MAX_EXCHANGES_TRIED 8
#define MAX_PREFETCHES_PRUNED 16
#define PREFETCH_STRIDE (4 * 30) /* with the pair that holds the hbrp, one fetch block */

static bool has_alignment_inside(const SpuProgram *program, const SpuLoop *loop)
{
    const SpuStatement *last = spu_program_statement(program, loop->last);
    for (const SpuStatement *statement = spu_program_statement(program, loop->first); statement < last; statement++)
        if (statement->kind == SPU_STATEMENT_ALIGN)
            return true;
    return false;
}

/* Moves the loop by one word; a second no-op after it keeps the parity of later code. */
static void try_shift(SpuTrials *trials)
{
    const SpuLoop *loop = trials->loop;
    if (has_alignment_inside(trials->program, loop))
        return;
    g_autoptr(SpuRewrite) rewrite = spu_trials_begin(trials);
    spu_stretch_add(spu_rewrite_insert(rewrite, loop->first, SPU_INSERT_AHEAD),
                    spu_insn_decode(spu_padding_word(loop->first)), SPU_NO_ADDRESS);
    if (spu_program_is_code(trials->program, loop->last + 4))
        spu_stretch_add(spu_rewrite_insert(rewrite, loop->last, SPU_INSERT_AFTER),
                        spu_insn_decode(spu_padding_word(loop->last)), SPU_NO_ADDRESS);
    spu_trials_offer(trials, N_("Align the loop"), spu_rewrite_write(rewrite, NULL));
}

static void try_exchange(SpuTrials *trials, guint32 address)
{
    SpuMovePlace place = {SPU_PLACE_BEFORE, address};
    g_autoptr(SpuDrag) drag =
        spu_drag_new(trials->revision, &trials->selection, address + 4, address + 4, SPU_MOVE_KEEP_PAIRS, NULL);
    if (!spu_drag_is_in_definition(drag) && spu_drag_check(drag, place, NULL) && spu_drag_gain(drag, place) > 0)
        spu_trials_offer(trials, N_("Swap the pair"), spu_drag_propose(drag, place, NULL));
}

void spu_try_layouts(SpuTrials *trials)
{
    const GArray *addresses = trials->advice->addresses;
    try_shift(trials);
    spu_trials_offer(
        trials, N_("Pad the pairs"),
        spu_propose_repad(trials->revision, &trials->selection, trials->selection.first, trials->selection.last, NULL));
    for (guint i = 0, tried = 0; i < addresses->len && tried < MAX_EXCHANGES_TRIED; i++) {
        guint32 address = g_array_index(addresses, guint32, i);
        if (spu_insn_pipe(spu_program_insn(trials->program, address)) == SPU_PIPE_ODD) {
            try_exchange(trials, address);
            tried++;
        }
    }
}

static SpuProposal *add_prefetches(const SpuTrials *trials, const GArray *addresses, guint left_out)
{
    g_autoptr(SpuRewrite) rewrite = spu_trials_begin(trials);
    for (guint i = 0; i < addresses->len; i++) {
        guint32 address = g_array_index(addresses, guint32, i);
        if (i != left_out)
            spu_add_odd_pair(spu_rewrite_insert(rewrite, address, SPU_INSERT_BEFORE), address, SPU_WORD_HBRP,
                             SPU_NO_LABEL, SPU_NO_LABEL);
    }
    return spu_rewrite_write(rewrite, NULL);
}

static GArray *prefetch_places(const SpuTrials *trials, guint32 offset)
{
    GArray *addresses = spu_addresses_new();
    guint32 address = (trials->loop->first + offset + 7) & ~7u;
    for (; address < trials->loop->last; address += PREFETCH_STRIDE)
        if (spu_trials_can_insert(trials, address))
            spu_addresses_add(addresses, address);
    return addresses;
}

/* A fetch must find its free cycle within a short window, so this tries each phase, and then drops the hbrp that
 * only cost their cycle. */
void spu_try_prefetches(SpuTrials *trials)
{
    const char *label = N_("Add hbrp");
    g_autoptr(GArray) best = NULL;
    double most = -G_MAXDOUBLE;
    for (guint32 offset = 0; offset < PREFETCH_STRIDE; offset += 8) {
        g_autoptr(GArray) addresses = prefetch_places(trials, offset);
        if (addresses->len == 0)
            continue;
        double gain = spu_trials_offer(trials, label, add_prefetches(trials, addresses, G_MAXUINT));
        if (gain > most) {
            most = gain;
            g_clear_pointer(&best, g_array_unref);
            best = g_steal_pointer(&addresses);
        }
    }
    for (guint i = best ? MIN(best->len, MAX_PREFETCHES_PRUNED) : 0; i > 0; i--) {
        double gain = spu_trials_offer(trials, label, add_prefetches(trials, best, i - 1));
        if (gain > most) {
            most = gain;
            g_array_remove_index(best, i - 1);
        }
    }
}
