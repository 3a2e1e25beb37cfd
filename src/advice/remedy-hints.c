/* Adding and hoisting hints. */
#include "advice/remedy-private.h"

#include "analysis/hang.h"
#include "edit/move.h"

#define REACH_BYTES (SPU_HINT_REACH_BYTES - 32) /* leaves room for what is added with the hint */

typedef struct {
    SpuTrials *trials;
    SpuPatch patch;
    char *text;    /* the new hint */
    guint32 taken; /* an lnop that has been replaced, or SPU_NO_ADDRESS */
    guint n_added; /* instructions at the loop's top */
} Hinting;

static Hinting begin(SpuTrials *trials)
{
    Hinting self = {.trials = trials, .patch = spu_patch_begin(trials->revision), .taken = SPU_NO_ADDRESS};
    g_autofree char *top = spu_patch_label(&self.patch, trials->loop->first, ".Ltop");
    g_autofree char *branch = spu_patch_label(&self.patch, trials->closing_branch, ".Lbranch");
    self.text = g_strdup_printf("hbrr %s,%s", branch, top);
    return self;
}

static guint32 find_op(const Hinting *self, SpuOp op, guint32 first, guint32 end)
{
    const SpuProgram *program = self->trials->program;
    for (guint32 address = first; address < end; address += 4)
        if (spu_program_insn(program, address)->op == op && address != self->taken &&
            (op != SPU_OP_LNOP || spu_patch_can_replace(program, address)))
            return address;
    return SPU_NO_ADDRESS;
}

/* Sees to it that there is an hbrp from @first up to @end, and returns the address from which another may follow. */
static guint32 guard(Hinting *self, guint32 first, guint32 end, guint32 fallback)
{
    guint32 address = find_op(self, SPU_OP_HBRP, first, end);
    if (address != SPU_NO_ADDRESS)
        return address + 4;
    address = find_op(self, SPU_OP_LNOP, first, end);
    if (address != SPU_NO_ADDRESS) {
        spu_patch_replace(&self->patch, address, "hbrp");
        return address + 4;
    }
    while (fallback > first && !spu_patch_can_insert(self->trials->program, fallback))
        fallback -= 4;
    spu_patch_insert_pair(&self->patch, fallback, "hbrp");
    self->n_added += 2;
    return fallback;
}

static bool can_hang(const Hinting *self)
{
    guint32 top = self->trials->loop->first;
    SpuHintedRun run = spu_hinted_run(self->trials->program, top);
    return run.can_hang || (run.last - top) / 4 + 1 + self->n_added >= SPU_HANG_RUN;
}

static double lost_to_hints(const SpuRevision *revision, const SpuSelection *selection)
{
    SpuSteady steady = spu_figures_measure(revision->analysis, selection).steady;
    return steady.breakdown[SPU_CYCLE_BRANCH_MISS] + steady.breakdown[SPU_CYCLE_HINT];
}

/* A hint that another cancels can still gain a cycle, by moving the loop to the other half of a line. */
static bool hint_works(const SpuTrials *trials, const SpuChange *change)
{
    SpuSelection after = spu_selection_follow(&trials->selection, change->before, change->edit, change->after);
    double least = trials->advice->kind == SPU_ADVICE_UNHINTED_BRANCH ? 1 : 0;
    return lost_to_hints(change->before, &trials->selection) - lost_to_hints(change->after, &after) > least;
}

static void finish(Hinting *self, const char *label)
{
    guint32 top = self->trials->loop->first;
    if (can_hang(self)) {
        guint32 next = guard(self, top, top + 4 * (SPU_FIRST_GUARD_WITHIN - self->n_added), top);
        guint32 end = top + 4 * (SPU_SECOND_GUARD_WITHIN - self->n_added);
        guard(self, next, end, (end - 8) & ~7u);
    }
    g_free(self->text);
    g_autoptr(SpuChange) change = spu_patch_finish(&self->patch);
    if (change && hint_works(self->trials, change))
        spu_trials_offer(self->trials, label, g_steal_pointer(&change));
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

static void insert_ahead(Hinting *self, bool keeps_parity)
{
    const SpuLoop *loop = self->trials->loop;
    if (keeps_parity && loop->first % 8 == 0)
        spu_patch_insert_ahead(&self->patch, loop, "nop");
    spu_patch_insert_ahead(&self->patch, loop, self->text);
    if (keeps_parity && loop->first % 8 != 0)
        spu_patch_insert_ahead(&self->patch, loop, "nop");
}

/* At the end of @way, a block outside the loop that leads into it. */
static void hint_way_in(Hinting *self, const SpuBlock *way)
{
    const SpuTrials *trials = self->trials;
    guint32 end = way->last + 4, free_slot = find_op(self, SPU_OP_LNOP, earliest_place(trials, way->first, end), end);
    if (free_slot != SPU_NO_ADDRESS)
        spu_patch_replace(&self->patch, free_slot, self->text);
    else if (end == trials->loop->first &&
             spu_program_target(trials->program, way->last) - end > trials->loop->last - end)
        insert_ahead(self, true);
    else
        spu_patch_insert_pair(&self->patch, way->last, self->text);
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
        insert_ahead(&self, true);
    if (old != SPU_NO_ADDRESS)
        spu_patch_replace(&self.patch, old, "lnop");
    finish(&self, label);
}

/* Without an lnop left behind: the code before the old hint moves by a word instead. */
static void try_lifting_out(SpuTrials *trials, guint32 old, const char *label)
{
    const SpuBlock *before = spu_flow_block_at(trials->revision->analysis->flow, trials->loop->first - 4);
    if (!trials->loop->is_one_block || hint_ways_in(trials, NULL) != (before != NULL))
        return;
    Hinting self = begin(trials);
    insert_ahead(&self, false);
    spu_patch_replace(&self.patch, old, NULL);
    finish(&self, label);
}

static void try_inside(SpuTrials *trials, bool fills_lnop)
{
    const SpuLoop *loop = trials->loop;
    Hinting self = begin(trials);
    guint32 address = earliest_place(trials, loop->first, trials->closing_branch);
    const SpuFlow *flow = trials->revision->analysis->flow;
    while (address < trials->closing_branch &&
           !(spu_patch_can_insert(trials->program, address) && spu_flow_loop_at(flow, address) == loop))
        address += 4;
    if (fills_lnop) {
        self.taken = find_op(&self, SPU_OP_LNOP, address, trials->closing_branch);
        spu_patch_replace(&self.patch, self.taken, self.text);
    } else {
        /* At a multiple of 8, the new pair dual-issues and splits no other. */
        if (address % 8 != 0 && address < trials->closing_branch &&
            spu_patch_can_insert(trials->program, address + 4) && spu_flow_block_at(flow, address)->last > address)
            address += 4;
        spu_patch_insert_pair(&self.patch, address, self.text);
        self.n_added = 2;
    }
    finish(&self, N_("Add a hint"));
}

static void try_moving_up(SpuTrials *trials, guint32 hint, const char *label)
{
    g_autoptr(SpuDrag) drag = spu_drag_new(trials->revision, &trials->selection, hint, hint, SPU_MOVE_KEEP_PAIRS);
    const GArray *places = spu_drag_places(drag);
    const SpuPlace *best = NULL;
    double most = 0;
    for (guint i = 0; i < places->len && !spu_drag_is_in_definition(drag); i++) {
        const SpuPlace *place = &g_array_index(places, SpuPlace, i);
        double gain = place->address < hint ? spu_drag_gain(drag, *place) : 0;
        if (gain > most) {
            most = gain;
            best = place;
        }
    }
    if (best)
        spu_trials_offer(trials, label, spu_drag_drop(drag, *best, NULL));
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
