/* Lays out no-ops by dynamic programming over the gaps. The straight view picks a few layouts, since it needs no
 * addresses from further on, and the selection's real cost chooses among them. */
#include "edit/gaps.h"

#define MOST_ALIKE 3        /* layouts kept that reach one parity, or one address, in the same cycle */
#define MOST_DRIFT_BYTES 24 /* from where an instruction was, in a pinned search */
#define MOST_LAYOUTS (MOST_ALIKE * (MOST_DRIFT_BYTES / 2 + 1) + 1)

typedef struct {
    gint32 previous;
    guint8 choice;
    guint32 address; /* of the gap */
} Decision;

typedef struct {
    SpuEngine engine;
    guint32 address;
    guint changes, backlog;
    gint32 decision;
} Layout;

typedef struct {
    Layout storage[MOST_LAYOUTS];
    Layout *layouts[MOST_LAYOUTS]; /* those from @count on are free */
    guint count;
} Frontier;

typedef struct {
    const SpuDraft *draft;
    const SpuProgram *program;
    GArray *gaps, *decisions;
    /* Block ends, hints and hbrp keep their addresses, which satisfies the spacings that the free search breaks. */
    bool is_pinned;
    SpuStep nops[2];
    Frontier frontiers[2];
} Search;

typedef struct {
    SpuDraft *draft;
    SpuDraftScore score;
    guint changes;
    bool has_passed_over_better;
} Best;

static guint32 address_at(const SpuDraft *draft, guint index)
{
    return index < draft->slots->len ? spu_draft_slot(draft, index)->step.address : draft->end;
}

static void issue(Layout *layout, SpuStep step)
{
    step.address = layout->address;
    spu_engine_step(&layout->engine, &step, SPU_NO_ADDRESS, 0);
    layout->address += 4;
}

static void issue_nop(const Search *self, Layout *layout)
{
    issue(layout, self->nops[layout->address / 4 % 2]);
}

static void issue_slot(const Search *self, Layout *layout, const SpuSlot *slot)
{
    guint32 end = layout->address + spu_slot_size(slot, self->program, layout->address);
    if (slot->kind == SPU_SLOT_DATA)
        layout->address = end;
    while (layout->address < end) {
        if (slot->kind == SPU_SLOT_ALIGNMENT)
            issue_nop(self, layout);
        else
            issue(layout, slot->step);
    }
}

static bool is_at_least_as_good(const Layout *a, const Layout *b)
{
    if (a->engine.cycle != b->engine.cycle)
        return a->engine.cycle < b->engine.cycle;
    return a->backlog <= b->backlog && a->changes <= b->changes;
}

/* Keeps the first free layout, unless another that the rest of the code cannot tell from it is better. */
static bool admit(const Search *self, Frontier *frontier)
{
    Layout *layout = frontier->layouts[frontier->count];
    guint32 telling_bits = self->is_pinned ? SPU_ADDRESS_MASK : 4;
    guint alike = 0;
    for (guint i = frontier->count; i-- > 0;) {
        Layout *other = frontier->layouts[i];
        if ((other->address ^ layout->address) & telling_bits)
            continue;
        if (is_at_least_as_good(other, layout))
            return false;
        if (is_at_least_as_good(layout, other)) {
            frontier->layouts[i] = frontier->layouts[frontier->count - 1];
            frontier->layouts[frontier->count - 1] = layout;
            frontier->layouts[frontier->count--] = other;
        } else {
            alike++;
        }
    }
    frontier->count += alike < MOST_ALIKE;
    return alike < MOST_ALIKE;
}

static bool has_parity_of_program(const Search *self, const SpuGap *gap, guint32 address)
{
    const SpuSlot *next = gap->end < self->draft->slots->len ? spu_draft_slot(self->draft, gap->end) : NULL;
    if (next && next->kind == SPU_SLOT_ALIGNMENT)
        return (address + spu_slot_size(next, self->program, address)) % 8 ==
               (next->home + spu_slot_size(next, self->program, next->home)) % 8;
    return address % 8 == (next ? next->home : self->draft->site->last + 4) % 8;
}

/* A loop's branch gains from an odd address, and a no-op after it restores the parity at no cost to the loop. */
static bool can_pad_beyond(const Search *self, const SpuGap *gap)
{
    const SpuSlot *last = gap->end ? spu_draft_slot(self->draft, gap->end - 1) : NULL;
    const SpuLoop *loop = self->draft->site->selection.loop;
    return gap == &g_array_index(self->gaps, SpuGap, self->gaps->len - 1) && loop && last &&
           last->step.origin == loop->last && last->step.insn.flags & SPU_IS_CONDITIONAL &&
           spu_anchor_after(self->program, loop->last, SPU_NONE);
}

static bool may_end_gap(const Search *self, const SpuGap *gap, guint32 address)
{
    if (!self->is_pinned)
        return !gap->ends_block || has_parity_of_program(self, gap, address) ||
               (address % 8 == 0 && can_pad_beyond(self, gap));
    gint32 drift = (gint32)(address - address_at(self->draft, gap->end));
    if (gap->ends_block || spu_draft_slot(self->draft, gap->end)->step.insn.unit == SPU_UNIT_HB ||
        spu_draft_slot(self->draft, gap->end)->kind != SPU_SLOT_INSTRUCTION)
        return drift == 0;
    return ABS(drift) <= MOST_DRIFT_BYTES;
}

static void try_choice(Search *self, const SpuGap *gap, SpuGapChoice choice, const Layout *from, Frontier *next)
{
    int changes = spu_gap_count_changes(gap, choice, from->address);
    guint n_nops = choice == SPU_GAP_AS_IT_IS ? gap->n_nops : choice == SPU_GAP_ONE_NOP;
    if (changes < 0 || !may_end_gap(self, gap, from->address + 4 * n_nops))
        return;
    Layout *layout = next->layouts[next->count];
    *layout = *from;
    for (guint i = gap->begin; i < gap->end && choice == SPU_GAP_AS_IT_IS; i++)
        issue_slot(self, layout, spu_draft_slot(self->draft, i));
    if (choice == SPU_GAP_ONE_NOP)
        issue_nop(self, layout);
    if (!gap->ends_block)
        issue_slot(self, layout, spu_draft_slot(self->draft, gap->end));
    layout->changes += (guint)changes;
    layout->backlog = spu_engine_backlog(&layout->engine);
    layout->decision = (gint32)self->decisions->len;
    if (admit(self, next))
        g_array_append_vals(self->decisions, &((Decision){from->decision, choice, from->address}), 1);
}

static const Frontier *search(Search *self, const SpuEngine *start)
{
    Frontier *now = &self->frontiers[0], *next = &self->frontiers[1];
    for (guint i = 0; i < MOST_LAYOUTS; i++) {
        now->layouts[i] = &now->storage[i];
        next->layouts[i] = &next->storage[i];
    }
    now->count = 1;
    now->storage[0] =
        (Layout){*start, address_at(self->draft, g_array_index(self->gaps, SpuGap, 0).begin), .decision = SPU_NONE};
    for (guint i = 0; i < self->gaps->len; i++) {
        next->count = 0;
        for (SpuGapChoice choice = 0; choice < SPU_N_GAP_CHOICES; choice++)
            for (guint j = 0; j < now->count; j++)
                try_choice(self, &g_array_index(self->gaps, SpuGap, i), choice, now->layouts[j], next);
        Frontier *done = now;
        now = next;
        next = done;
    }
    return now;
}

static SpuDraft *make_draft(const Search *self, const Layout *layout)
{
    const SpuDraft *draft = self->draft;
    g_autofree Decision *decisions = g_new0(Decision, self->gaps->len);
    gint32 at = layout->decision;
    for (guint i = self->gaps->len; i-- > 0; at = decisions[i].previous)
        decisions[i] = g_array_index(self->decisions, Decision, at);

    GArray *slots = g_array_sized_new(FALSE, FALSE, sizeof(SpuSlot), draft->slots->len + layout->changes + 1);
    guint done = 0;
    for (guint i = 0; i < self->gaps->len; i++) {
        const SpuGap *gap = &g_array_index(self->gaps, SpuGap, i);
        g_array_append_vals(slots, spu_draft_slot(draft, done), gap->begin - done);
        spu_gap_fill(gap, draft, decisions[i].choice, decisions[i].address, slots);
        done = gap->end;
    }
    if (!self->is_pinned &&
        !has_parity_of_program(self, &g_array_index(self->gaps, SpuGap, self->gaps->len - 1), layout->address)) {
        SpuSlot nop = spu_slot_new_nop(SPU_WORD_NOP, draft->site->selection.last, SPU_SIDE_BEYOND);
        g_array_append_val(slots, nop);
    }
    g_array_append_vals(slots, spu_draft_slot(draft, done), draft->slots->len - done);
    return spu_draft_new_like(draft, slots);
}

static bool beats(SpuDraftScore score, guint changes, const Best *best)
{
    if (score.cost != best->score.cost)
        return score.cost < best->score.cost;
    if (score.cycles != best->score.cycles)
        return score.cycles < best->score.cycles;
    return score.end != best->score.end ? score.end < best->score.end : changes < best->changes;
}

static void judge(Search *self, const Frontier *frontier, Best *best)
{
    for (guint i = 0; i < frontier->count; i++) {
        const Layout *layout = frontier->layouts[i];
        g_autoptr(SpuDraft) draft = layout->changes ? make_draft(self, layout) : NULL;
        SpuDraftScore score = draft ? spu_draft_score(draft) : best->score;
        if (!draft || !beats(score, layout->changes, best))
            continue;
        if (!spu_draft_keeps_spacings(draft, NULL)) {
            best->has_passed_over_better = true;
            continue;
        }
        spu_draft_free(best->draft);
        *best = (Best){g_steal_pointer(&draft), score, layout->changes, best->has_passed_over_better};
    }
}

void spu_draft_pad(SpuDraft **self, guint32 first, guint32 last)
{
    g_autoptr(GArray) gaps = spu_gaps_find(*self, first, last);
    g_autoptr(GArray) decisions = g_array_new(FALSE, FALSE, sizeof(Decision));
    g_autofree Search *state = g_new(Search, 1);
    Best best = {.score = spu_draft_score(*self)};
    SpuEngine start;
    state->draft = *self;
    state->program = (*self)->site->revision->program;
    state->gaps = gaps;
    state->decisions = decisions;
    state->nops[0] = spu_slot_new_nop(SPU_WORD_NOP, 0, SPU_SIDE_AT).step;
    state->nops[1] = spu_slot_new_nop(SPU_WORD_LNOP, 0, SPU_SIDE_AT).step;
    state->is_pinned = false;
    spu_draft_resume(*self, g_array_index(gaps, SpuGap, 0).begin, &start);

    judge(state, search(state, &start), &best);
    state->is_pinned = best.has_passed_over_better;
    if (state->is_pinned)
        judge(state, search(state, &start), &best);
    if (best.draft) {
        spu_draft_free(*self);
        *self = best.draft;
    }
}
