/* Adding and hoisting hints: each place is tried, and the writer adds the guards. */
#include "advice/remedy-private.h"

#include "transform/move/move.h"

#define REACH_BYTES (SPU_HINT_REACH_BYTES - 32) /* leaves room for what is added with the hint */

typedef struct {
    SpuTrials *trials;
    SpuRewrite *rewrite;
    SpuLabelId branch, top;
} Hinting;

static Hinting begin(SpuTrials *trials)
{
    SpuRewrite *rewrite = spu_trials_begin(trials);
    return (Hinting){trials, rewrite, spu_rewrite_place(rewrite, trials->closing_branch),
                     spu_rewrite_place(rewrite, trials->loop->first)};
}

static void add_hint(const Hinting *self, SpuStretch *stretch)
{
    SpuPiece *hint = spu_stretch_add(stretch, spu_insn_decode(spu_ops[SPU_OP_HBRR].base_word), SPU_NO_ADDRESS);
    hint->hinted = self->branch;
    hint->target = self->top;
}

static void insert_pair(const Hinting *self, guint32 address, SpuInsertion where)
{
    spu_add_odd_pair(spu_rewrite_insert(self->rewrite, address, where), address, spu_ops[SPU_OP_HBRR].base_word,
                     self->branch, self->top);
}

static guint32 find_lnop(const SpuTrials *trials, guint32 first, guint32 end)
{
    for (guint32 address = first; address < end; address += 4)
        if (spu_program_insn(trials->program, address)->op == SPU_OP_LNOP &&
            spu_is_spare_nop(trials->revision->analysis, address))
            return address;
    return SPU_NO_ADDRESS;
}

static double lost_to_hints(const SpuRevision *revision, const SpuSelection *selection)
{
    SpuSteady steady = spu_figures_measure(revision->analysis, selection).steady;
    return steady.breakdown[SPU_CYCLE_BRANCH_MISS] + steady.breakdown[SPU_CYCLE_HINT];
}

/* A hint that another cancels can still gain a cycle, by moving the loop to the other half of a line. */
static bool hint_works(const SpuTrials *trials, const SpuProposal *proposal)
{
    SpuSelection after = spu_selection_follow(&trials->selection, proposal->before, proposal->edit, proposal->after);
    double least = trials->advice->kind == SPU_ADVICE_UNHINTED_BRANCH ? 1 : 0;
    return lost_to_hints(proposal->before, &trials->selection) - lost_to_hints(proposal->after, &after) > least;
}

static void finish(Hinting *self, const char *label)
{
    g_autoptr(SpuProposal) proposal = spu_rewrite_write(self->rewrite, NULL);
    spu_rewrite_free(self->rewrite);
    if (proposal && hint_works(self->trials, proposal))
        spu_trials_offer(self->trials, label, g_steal_pointer(&proposal));
}

/* An inner loop counts too: it needs a hint of its own more. */
static bool cancels_hint(const SpuTrials *trials, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(trials->program, address);
    const SpuLoop *loop = spu_flow_loop_at(trials->revision->analysis->flow, address);
    return insn->flags & (SPU_IS_HINT | SPU_IS_CALL) || insn->op == SPU_OP_SYNC || insn->op == SPU_OP_SYNCC ||
           (loop && loop->depth > trials->loop->depth);
}

/* The address from which a hint would last until @end and reach the loop's branch, but not before @first. */
static guint32 earliest_place(const SpuTrials *trials, guint32 first, guint32 end)
{
    guint32 address = end;
    while (address > first && address + REACH_BYTES > trials->closing_branch && !cancels_hint(trials, address - 4))
        address -= 4;
    return address;
}

/* At the end of @way, a block outside the loop that leads into it. */
static void hint_way_in(Hinting *self, const SpuBlock *way)
{
    const SpuTrials *trials = self->trials;
    guint32 end = way->last + 4, free_slot = find_lnop(trials, earliest_place(trials, way->first, end), end);
    if (free_slot != SPU_NO_ADDRESS)
        add_hint(self, spu_rewrite_replace(self->rewrite, free_slot, free_slot));
    else if (end == trials->loop->first &&
             spu_program_target(trials->program, way->last) - end > trials->loop->last - end)
        insert_pair(self, end, SPU_INSERT_AHEAD);
    else
        insert_pair(self, way->last, SPU_INSERT_BEFORE);
}

/* Returns how many ways into the loop there are, and hints each if @hinting is not NULL. */
static guint hint_ways_in(const SpuTrials *trials, Hinting *hinting)
{
    const SpuFlow *flow = trials->revision->analysis->flow;
    g_autoptr(GHashTable) ways = g_hash_table_new(NULL, NULL);
    const SpuBlock *last = spu_flow_block_at(flow, trials->loop->last);
    for (const SpuBlock *block = spu_flow_block_at(flow, trials->loop->first); block <= last; block++) {
        for (guint i = 0; spu_flow_loop_has_block(flow, trials->loop, block) && i < block->n_predecessors; i++) {
            const SpuBlock *way = spu_flow_predecessor(flow, block, i);
            if (!spu_flow_loop_has_block(flow, trials->loop, way) && g_hash_table_add(ways, (gpointer)way) && hinting)
                hint_way_in(hinting, way);
        }
    }
    return g_hash_table_size(ways);
}

/* @old is the hint that this one replaces, or SPU_NO_ADDRESS. */
static void try_ahead(SpuTrials *trials, guint32 old, const char *label)
{
    Hinting self = begin(trials);
    if (hint_ways_in(trials, &self) == 0)
        insert_pair(&self, trials->loop->first, SPU_INSERT_AHEAD);
    if (old != SPU_NO_ADDRESS)
        spu_stretch_add(spu_rewrite_replace(self.rewrite, old, old), spu_insn_decode(SPU_WORD_LNOP), SPU_NO_ADDRESS);
    finish(&self, label);
}

/* Without an lnop left behind: the code before the old hint moves by a word instead. */
static void try_lifting_out(SpuTrials *trials, guint32 old, const char *label)
{
    const SpuBlock *before = spu_flow_block_at(trials->revision->analysis->flow, trials->loop->first - 4);
    if (!trials->loop->is_one_block || hint_ways_in(trials, NULL) != (before != NULL))
        return;
    Hinting self = begin(trials);
    add_hint(&self, spu_rewrite_insert(self.rewrite, trials->loop->first, SPU_INSERT_AHEAD));
    spu_rewrite_remove(self.rewrite, old, old);
    finish(&self, label);
}

static void try_inside(SpuTrials *trials, bool fills_lnop)
{
    const SpuLoop *loop = trials->loop;
    guint32 address = earliest_place(trials, loop->first, trials->closing_branch);
    const SpuFlow *flow = trials->revision->analysis->flow;
    while (address < trials->closing_branch &&
           !(spu_trials_can_insert(trials, address) && spu_flow_loop_at(flow, address) == loop))
        address += 4;
    guint32 lnop = find_lnop(trials, address, trials->closing_branch);
    if (fills_lnop && lnop == SPU_NO_ADDRESS)
        return;
    /* At a multiple of 8, the new pair dual-issues and splits no other. */
    if (address % 8 != 0 && address < trials->closing_branch && spu_trials_can_insert(trials, address + 4) &&
        spu_flow_block_at(flow, address)->last > address)
        address += 4;
    Hinting self = begin(trials);
    if (fills_lnop)
        add_hint(&self, spu_rewrite_replace(self.rewrite, lnop, lnop));
    else
        insert_pair(&self, address, SPU_INSERT_BEFORE);
    finish(&self, N_("Add a hint"));
}

static void try_moving_up(SpuTrials *trials, guint32 hint, const char *label)
{
    g_autoptr(SpuDrag) drag = spu_drag_new(trials->revision, &trials->selection, hint, hint, SPU_MOVE_KEEP_PAIRS, NULL);
    const GArray *places = spu_drag_places(drag);
    const SpuMovePlace *best = NULL;
    double most = 0;
    for (guint i = 0; i < places->len && !spu_drag_is_in_definition(drag); i++) {
        const SpuMovePlace *place = &g_array_index(places, SpuMovePlace, i);
        double gain = place->address < hint ? spu_drag_gain(drag, *place) : 0;
        if (gain > most) {
            most = gain;
            best = place;
        }
    }
    if (best)
        spu_trials_offer(trials, label, spu_drag_propose(drag, *best, NULL));
}

void spu_try_hints(SpuTrials *trials)
{
    guint32 address = trials->advice->address;
    if (trials->advice->kind == SPU_ADVICE_UNHINTED_BRANCH) {
        try_ahead(trials, SPU_NO_ADDRESS, N_("Add a hint"));
        try_inside(trials, true);
        try_inside(trials, false);
        return;
    }
    if (spu_program_hinted_branch(trials->program, address) == trials->closing_branch) {
        try_lifting_out(trials, address, N_("Hoist the hint"));
        try_ahead(trials, address, N_("Hoist the hint"));
    }
    try_moving_up(trials, address, N_("Hoist the hint"));
}
