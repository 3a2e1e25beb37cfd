/* Remedies that pad, align, prefetch, or move a copy to the other pipe. */
#include "advice/remedy-private.h"

#include "advice/review-private.h"
#include "edit/commands.h"
#include "edit/move.h"
#include "program/spelling.h"

#define MAX_EXCHANGES_TRIED 8
#define MAX_COPIES_TRIED 128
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
    SpuPatch patch = spu_patch_begin(trials->revision);
    spu_patch_insert_ahead(&patch, loop, loop->first % 8 == 0 ? "nop" : "lnop");
    if (spu_program_is_code(trials->program, loop->last + 4))
        spu_patch_insert_behind(&patch, loop, loop->last % 8 == 0 ? "nop" : "lnop");
    spu_trials_offer(trials, N_("Align the loop"), spu_patch_finish(&patch));
}

static void try_exchange(SpuTrials *trials, guint32 address)
{
    SpuPlace place = {SPU_PLACE_BEFORE, address};
    g_autoptr(SpuDrag) drag =
        spu_drag_new(trials->revision, &trials->selection, address + 4, address + 4, SPU_MOVE_KEEP_PAIRS);
    if (!spu_drag_is_in_definition(drag) && spu_drag_check(drag, place, NULL) && spu_drag_gain(drag, place) > 0)
        spu_trials_offer(trials, N_("Swap the pair"), spu_drag_drop(drag, place, NULL));
}

void spu_try_layouts(SpuTrials *trials)
{
    const GArray *addresses = trials->advice->addresses;
    try_shift(trials);
    spu_trials_offer(trials, N_("Pad the pairs"), spu_repad(trials->revision, &trials->selection, NULL));
    for (guint i = 0, tried = 0; i < addresses->len && tried < MAX_EXCHANGES_TRIED; i++) {
        guint32 address = g_array_index(addresses, guint32, i);
        if (spu_insn_pipe(spu_program_insn(trials->program, address)) == SPU_PIPE_ODD) {
            try_exchange(trials, address);
            tried++;
        }
    }
}

static SpuChange *add_prefetches(const SpuTrials *trials, const GArray *addresses, guint left_out)
{
    SpuPatch patch = spu_patch_begin(trials->revision);
    for (guint i = 0; i < addresses->len; i++)
        if (i != left_out)
            spu_patch_insert_pair(&patch, g_array_index(addresses, guint32, i), "hbrp");
    return spu_patch_finish(&patch);
}

static GArray *prefetch_places(const SpuTrials *trials, guint32 offset)
{
    GArray *addresses = spu_addresses_new();
    guint32 address = (trials->loop->first + offset + 7) & ~7u;
    for (; address < trials->loop->last; address += PREFETCH_STRIDE)
        if (spu_patch_can_insert(trials->program, address))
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

/* The operands of a copy whose zero is written as such: a symbol could be given another value later. */
static char *copy_operands(const SpuProgram *program, guint32 address)
{
    char *spellings[SPU_MAX_OPERANDS];
    spu_spell_operands(program, address, spellings);
    bool is_plain = spellings[0] && spellings[1] && (!spellings[2] || strcmp(spellings[2], "0") == 0);
    const char *comma = strstr(spu_program_statement(program, address)->text, ", ") ? ", " : ",";
    char *operands = is_plain ? g_strjoin(comma, spellings[0], spellings[1], "0", NULL) : NULL;
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        g_free(spellings[i]);
    return operands;
}

static void swap_copy(SpuStep *step)
{
    guint32 word = spu_ops[spu_copy_on_other_pipe(&step->insn)].base_word;
    SpuInsn blank = spu_insn_decode(word), half = spu_insn_with_operand(&blank, SPU_OPERAND_RT, step->insn.rt);
    step->insn = spu_insn_with_operand(&half, SPU_OPERAND_RA, step->insn.ra);
}

/* Only at the address that suits the other pipe could it gain a pair. */
static bool is_worth_swapping(const SpuTrials *trials, const SpuStep *step)
{
    bool is_misplaced = (spu_insn_pipe(&step->insn) == SPU_PIPE_EVEN) != (step->address % 8 == 0);
    if (!is_misplaced || spu_copy_on_other_pipe(&step->insn) == SPU_OP_INVALID || step->address < trials->loop->first ||
        step->address > trials->loop->last || !spu_patch_can_replace(trials->program, step->address))
        return false;
    g_autofree char *operands = copy_operands(trials->program, step->address);
    return operands != NULL;
}

/* Swaps the copy, and keeps it so unless that costs more than *@cycles. */
static bool swap_unless_slower(const SpuTrials *trials, SpuPath *path, SpuStep *step, double *cycles)
{
    SpuPass pass = spu_path_pass(path);
    SpuStep before = *step;
    swap_copy(step);
    double swapped = spu_steady_measure(trials->revision->analysis->model.cpu, &pass).cycles;
    if (swapped > *cycles) {
        *step = before;
        return false;
    }
    *cycles = swapped;
    return true;
}

/* Some swaps gain only together. So it makes all that do no harm, and then takes back those that do no good. */
void spu_try_copies(SpuTrials *trials)
{
    g_autoptr(SpuPath) path = spu_path_new(trials->revision->analysis, trials->loop);
    g_autoptr(GPtrArray) swapped = g_ptr_array_new();
    SpuPass pass = spu_path_pass(path);
    double cycles = spu_steady_measure(trials->revision->analysis->model.cpu, &pass).cycles;
    for (guint i = 0, tried = 0; i < path->steps->len && tried < MAX_COPIES_TRIED; i++) {
        SpuStep *step = &g_array_index(path->steps, SpuStep, i);
        if (!is_worth_swapping(trials, step))
            continue;
        tried++;
        if (swap_unless_slower(trials, path, step, &cycles))
            g_ptr_array_add(swapped, step);
    }

    SpuPatch patch = spu_patch_begin(trials->revision);
    for (guint i = 0; i < swapped->len; i++) {
        SpuStep *step = swapped->pdata[i];
        if (swap_unless_slower(trials, path, step, &cycles))
            continue;
        g_autofree char *operands = copy_operands(trials->program, step->address);
        g_autofree char *text = g_strconcat(spu_mnemonic(&step->insn), " ", operands, NULL);
        spu_patch_replace(&patch, step->address, text);
    }
    patch.is_spoilt |= patch.edit->splices->len == 0;
    spu_trials_offer(trials, N_("Move copies to the other pipe"), spu_patch_finish(&patch));
}
