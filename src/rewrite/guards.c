/* Places hbrp: the two that keep a long hinted run from hanging, and those that keep fetch from starving. */
#include "analysis/hang.h"
#include "rewrite/rewrite-private.h"
#include "rewrite/spacing.h"

#define FETCH_BYTES 128
#define TRIAL_STEP_BYTES 56
#define LONGEST_ACCESS_RUN 31
#define SHORTEST_ACCESS_RUN 8
#define MOST_ROUNDS 4 /* a guard lengthens the runs that it stands in */

static const SpuInsn *read_run(gconstpointer data, guint32 address, guint32 *target)
{
    static const SpuInsn padding = {.op = SPU_OP_NOP, .unit = SPU_UNIT_NOP};
    const SpuArrangement *self = data;
    guint index = spu_arrangement_find(self, address);
    *target = spu_arrangement_target(self, address);
    if (index == self->spots->len) {
        guint32 old = spu_arrangement_unshift(self, address);
        return spu_program_is_code(self->program, old) ? spu_program_insn(self->program, old) : NULL;
    }
    const SpuSpot *spot = spu_spot_at(self, index);
    return spot->is_data ? NULL : spu_spot_is_word(spot) ? &spot->piece.insn : &padding;
}

static bool put_guards(SpuArrangement *self, guint32 target, SpuHintedRun run, guint32 last)
{
    SpuPiece guard = spu_piece_of_word(SPU_WORD_HBRP);
    if (run.first_guard == SPU_NO_ADDRESS) {
        if (spu_arrangement_put_odd(self, guard, target, MIN(last, target + 4 * SPU_FIRST_GUARD_WITHIN), false) ==
            SPU_NO_ADDRESS)
            return false;
        run = spu_hinted_run_of(read_run, self, target);
    }
    return run.second_guard != SPU_NO_ADDRESS ||
           spu_arrangement_put_odd(self, guard, run.first_guard + 4, MIN(last, target + 4 * SPU_SECOND_GUARD_WITHIN),
                                   true) != SPU_NO_ADDRESS;
}

/* Sets *@has_grown if it adds any. */
static bool guard_run(SpuArrangement *self, guint32 target, bool *has_grown, SpuMessages *messages)
{
    SpuHintedRun run = spu_hinted_run_of(read_run, self, target);
    guint index = spu_arrangement_find(self, target);
    if (index == self->spots->len || !run.can_hang ||
        (run.first_guard != SPU_NO_ADDRESS && run.second_guard != SPU_NO_ADDRESS))
        return true;
    guint32 old = spu_spot_at(self, index)->old;
    if (!spu_spot_at(self, index)->stretch)
        g_ptr_array_add(self->notes,
                        spu_phrase_new(N_("The hinted stretch from line %u is long enough to hang the SPU, so it "
                                          "now has two hbrp."),
                                       spu_program_line(self->program, old)));
    *has_grown = true;
    return put_guards(self, target, run, G_MAXUINT32) ||
           spu_refuse_writing(
               self->program, old,
               spu_phrase_new(N_("the hinted stretch from line %u could hang the SPU, and has no room for two hbrp"),
                              spu_program_line(self->program, old)),
               messages);
}

static bool is_still_hinted(const SpuArrangement *self, guint32 old_hint, guint32 old_target)
{
    SpuStep step;
    return spu_arrangement_step(self, spu_arrangement_word(self, old_hint), &step) &&
           step.hint_target == spu_arrangement_place(self, old_target);
}

static bool repeats_old_hint(const SpuArrangement *self, const SpuSpot *hint)
{
    guint32 old = hint->piece.origin, target = spu_spot_target(self, hint);
    guint index = spu_arrangement_find(self, target);
    return spu_program_insn(self->program, old)->flags & SPU_IS_HINT && index < self->spots->len &&
           !spu_spot_at(self, index)->stretch &&
           spu_spot_at(self, index)->old == spu_program_target(self->program, old);
}

/* A run that lacked its guards before is no worse for this change. */
bool spu_arrangement_guard(SpuArrangement *self, SpuMessages *messages)
{
    g_autoptr(GArray) spacings = spu_spacings_find(self->revision, self->first, self->end);
    bool has_grown = true;
    for (guint round = 0; round < MOST_ROUNDS && has_grown; round++) {
        has_grown = false;
        for (guint i = 0; i < self->spots->len; i++) {
            const SpuSpot *spot = spu_spot_at(self, i);
            if (spu_spot_flags(spot) & SPU_IS_HINT && spot->state != SPU_SPOT_OLD && !repeats_old_hint(self, spot) &&
                !guard_run(self, spu_spot_target(self, spot), &has_grown, messages))
                return false;
        }
        for (guint i = 0; i < spacings->len; i++) {
            const SpuSpacing *spacing = &g_array_index(spacings, SpuSpacing, i);
            bool is_run = spacing->kind == SPU_SPACING_GUARD || spacing->kind == SPU_SPACING_UNGUARDED;
            if (is_run && is_still_hinted(self, spacing->hint, spacing->from.address) &&
                !guard_run(self, spu_arrangement_place(self, spacing->from.address), &has_grown, messages))
                return false;
        }
    }
    return true;
}

/* Where the loop will be linked is not known, so it must do well early and late in a block of fetch. */
static double time_everywhere(const SpuArrangement *self, guint32 top, guint32 branch, bool *starves)
{
    double sum = 0;
    *starves = false;
    for (guint32 shift = 0; shift < (self->program->fixed_addresses ? 1 : FETCH_BYTES); shift += TRIAL_STEP_BYTES) {
        SpuSteady steady = spu_arrangement_time_loop(self, top, branch, shift);
        *starves |= steady.breakdown[SPU_CYCLE_FETCH] > 0;
        sum += steady.cycles;
    }
    return sum;
}

/* SPU_NO_ADDRESS if no branch goes back to @top, as when laying out again has moved its label. */
static guint32 find_closing_branch(const SpuArrangement *self, guint32 top)
{
    for (guint index = spu_arrangement_find(self, top); index < self->spots->len; index++) {
        const SpuSpot *spot = spu_spot_at(self, index);
        if (spu_spot_flags(spot) & SPU_IS_BRANCH && spu_spot_target(self, spot) == top)
            return spot->address;
    }
    return SPU_NO_ADDRESS;
}

/* Adds an hbrp wherever loads and stores go on for more than @longest cycles. Returns the longest run that there was.
 */
static guint break_runs(SpuArrangement *self, guint32 top, guint longest)
{
    guint32 branch = find_closing_branch(self, top);
    guint run = 0, most = 0;
    if (branch == SPU_NO_ADDRESS)
        return 0;
    for (guint i = spu_arrangement_find(self, top); spu_spot_at(self, i)->address < branch; i++) {
        const SpuSpot *spot = spu_spot_at(self, i);
        if (!spu_spot_is_word(spot) || (spu_insn_pipe(&spot->piece.insn) == SPU_PIPE_EVEN && spot[1].is_second))
            continue;
        run = spot->piece.insn.unit == SPU_UNIT_LS ? run + 1 : 0;
        most = MAX(most, run);
        if (run > longest) {
            spu_arrangement_insert_pair(self, i - (spot->is_second && spu_spot_is_word(spot - 1)),
                                        spu_piece_of_word(SPU_WORD_HBRP));
            i += 2;
            run = 1;
        }
    }
    spu_arrangement_lay_out(self);
    return most;
}

static void restore(SpuArrangement *self, GArray *spots)
{
    g_array_unref(self->spots);
    self->spots = g_array_copy(spots);
    spu_arrangement_lay_out(self);
}

/* Unbroken loads and stores leave fetch no cycle of the local store, so it is given as few as will do. */
static void feed_loop(SpuArrangement *self, guint32 top)
{
    bool starves;
    guint most = break_runs(self, top, G_MAXUINT);
    if (most < SHORTEST_ACCESS_RUN || find_closing_branch(self, top) == SPU_NO_ADDRESS)
        return;
    double least = time_everywhere(self, top, find_closing_branch(self, top), &starves);
    if (!starves)
        return;
    g_autoptr(GArray) best = g_array_copy(self->spots);
    put_guards(self, top, spu_hinted_run_of(read_run, self, top), find_closing_branch(self, top));
    g_autoptr(GArray) guarded = g_array_copy(self->spots);
    for (guint longest = MIN(most, LONGEST_ACCESS_RUN); starves && longest >= SHORTEST_ACCESS_RUN; longest--) {
        restore(self, guarded);
        break_runs(self, top, longest);
        if (find_closing_branch(self, top) == SPU_NO_ADDRESS)
            continue;
        SpuHintedRun run = spu_hinted_run_of(read_run, self, top);
        double cycles = time_everywhere(self, top, find_closing_branch(self, top), &starves);
        if (cycles < least && (!run.can_hang || run.second_guard != SPU_NO_ADDRESS)) {
            least = cycles;
            g_array_unref(best);
            best = g_array_copy(self->spots);
        }
    }
    restore(self, best);
}

void spu_arrangement_feed_fetch(SpuArrangement *self)
{
    for (guint i = 0; i < self->spots->len; i++) {
        const SpuSpot *spot = spu_spot_at(self, i);
        guint count = self->spots->len;
        guint32 top = spu_spot_flags(spot) & SPU_IS_BRANCH && spot->piece.cycle != SPU_NONE
                          ? spu_spot_target(self, spot)
                          : SPU_NO_ADDRESS;
        if (top >= self->first && top <= spot->address && spot->stretch && spu_arrangement_find(self, top) < count &&
            spu_spot_at(self, spu_arrangement_find(self, top))->stretch == spot->stretch)
            feed_loop(self, top);
        i += self->spots->len - count;
    }
}
