/* Lays out no-ops by dynamic programming over the gaps. The straight view picks a few layouts, since it needs no
 * addresses from further on, and the selection's real cost chooses among them. */
#include "rewrite/gaps.h"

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
    SpuArrangement *arrangement;
    const SpuProgram *program;
    GArray *gaps, *decisions;
    /* Block ends, hints and hbrp keep their addresses, which satisfies the spacings that the free search breaks. */
    bool is_pinned;
    SpuStep nops[2];
    Frontier frontiers[2];
} Search;

typedef struct {
    GArray *spots;
    SpuSiteScore score;
    guint changes;
    bool has_passed_over_better;
} Best;

static guint32 address_at(const SpuArrangement *arrangement, guint index)
{
    return index < arrangement->spots->len ? spu_spot_at(arrangement, index)->address : arrangement->new_end;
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

static void issue_spot(const Search *self, Layout *layout, const SpuSpot *spot)
{
    guint32 end = layout->address + spu_spot_size_at(spot, layout->address);
    if (spot->is_data)
        layout->address = end;
    while (layout->address < end) {
        if (spu_spot_is_word(spot))
            issue(layout, spu_step_make(&spot->piece.insn, 0));
        else
            issue_nop(self, layout);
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
    const SpuSpot *next = gap->end < self->arrangement->spots->len ? spu_spot_at(self->arrangement, gap->end) : NULL;
    if (next && next->piece.kind == SPU_PIECE_ALIGNMENT)
        address += spu_spot_size_at(next, address);
    return address % 8 == (next ? next->old : self->arrangement->end) % 8;
}

/* A loop's branch gains from an odd address, and a no-op after it restores the parity at no cost to the loop. */
static bool can_pad_beyond(const Search *self, const SpuGap *gap)
{
    const SpuSpot *last = gap->end ? spu_spot_at(self->arrangement, gap->end - 1) : NULL;
    const SpuLoop *loop = self->arrangement->rewrite.site->selection.loop;
    return gap == &g_array_index(self->gaps, SpuGap, self->gaps->len - 1) && loop && last &&
           last->piece.origin == loop->last && spu_spot_flags(last) & SPU_IS_CONDITIONAL &&
           spu_anchor_after(self->program, loop->last, SPU_NONE);
}

static bool may_end_gap(const Search *self, const SpuGap *gap, guint32 address)
{
    if (!self->is_pinned)
        return !gap->ends_block || has_parity_of_program(self, gap, address) ||
               (address % 8 == 0 && can_pad_beyond(self, gap));
    gint32 drift = (gint32)(address - address_at(self->arrangement, gap->end));
    if (gap->ends_block || spu_spot_at(self->arrangement, gap->end)->piece.insn.unit == SPU_UNIT_HB ||
        !spu_spot_is_word(spu_spot_at(self->arrangement, gap->end)) ||
        spu_spot_at(self->arrangement, gap->end)->is_data)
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
        issue_spot(self, layout, spu_spot_at(self->arrangement, i));
    if (choice == SPU_GAP_ONE_NOP)
        issue_nop(self, layout);
    if (!gap->ends_block)
        issue_spot(self, layout, spu_spot_at(self->arrangement, gap->end));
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
    now->storage[0] = (Layout){*start, address_at(self->arrangement, g_array_index(self->gaps, SpuGap, 0).begin),
                               .decision = SPU_NONE};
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

static GArray *make_spots(const Search *self, const Layout *layout)
{
    const SpuArrangement *arrangement = self->arrangement;
    g_autofree Decision *decisions = g_new0(Decision, self->gaps->len);
    gint32 at = layout->decision;
    for (guint i = self->gaps->len; i-- > 0; at = decisions[i].previous)
        decisions[i] = g_array_index(self->decisions, Decision, at);

    GArray *spots = g_array_sized_new(FALSE, FALSE, sizeof(SpuSpot), arrangement->spots->len + layout->changes + 1);
    guint done = 0;
    for (guint i = 0; i < self->gaps->len; i++) {
        const SpuGap *gap = &g_array_index(self->gaps, SpuGap, i);
        g_array_append_vals(spots, spu_spot_at(arrangement, done), gap->begin - done);
        spu_gap_fill(gap, arrangement, decisions[i].choice, decisions[i].address, spots);
        done = gap->end;
    }
    if (!self->is_pinned &&
        !has_parity_of_program(self, &g_array_index(self->gaps, SpuGap, self->gaps->len - 1), layout->address)) {
        SpuSpot nop = spu_spot_beside(spu_spot_at(arrangement, done - 1), spu_piece_of_word(SPU_WORD_NOP));
        nop.follows = true;
        g_array_append_val(spots, nop);
    }
    g_array_append_vals(spots, spu_spot_at(arrangement, done), arrangement->spots->len - done);
    return spots;
}

static bool beats(SpuSiteScore score, guint changes, const Best *best)
{
    if (score.cost != best->score.cost)
        return score.cost < best->score.cost;
    if (score.cycles != best->score.cycles)
        return score.cycles < best->score.cycles;
    return score.end != best->score.end ? score.end < best->score.end : changes < best->changes;
}

static GArray *exchange_spots(SpuArrangement *arrangement, GArray *spots)
{
    GArray *old = arrangement->spots;
    arrangement->spots = spots;
    spu_arrangement_lay_out(arrangement);
    return old;
}

static void judge(Search *self, const Frontier *frontier, Best *best)
{
    for (guint i = 0; i < frontier->count; i++) {
        const Layout *layout = frontier->layouts[i];
        if (!layout->changes)
            continue;
        GArray *own = exchange_spots(self->arrangement, make_spots(self, layout));
        SpuSiteScore score = spu_site_score(self->arrangement);
        bool is_better = beats(score, layout->changes, best);
        bool is_allowed = is_better && spu_site_keeps_spacings(self->arrangement, NULL);
        g_autoptr(GArray) tried = exchange_spots(self->arrangement, own);
        best->has_passed_over_better |= is_better && !is_allowed;
        if (is_allowed) {
            g_clear_pointer(&best->spots, g_array_unref);
            *best = (Best){g_steal_pointer(&tried), score, layout->changes, best->has_passed_over_better};
        }
    }
}

void spu_arrangement_pad(SpuArrangement *self, guint32 first, guint32 last)
{
    g_autoptr(GArray) gaps = spu_gaps_find(self, first, last);
    g_autoptr(GArray) decisions = g_array_new(FALSE, FALSE, sizeof(Decision));
    g_autofree Search *state = g_new(Search, 1);
    Best best = {.score = spu_site_score(self)};
    SpuInsn nop = spu_insn_decode(SPU_WORD_NOP), lnop = spu_insn_decode(SPU_WORD_LNOP);
    SpuEngine start;
    state->arrangement = self;
    state->program = self->program;
    state->gaps = gaps;
    state->decisions = decisions;
    state->nops[0] = spu_step_make(&nop, 0);
    state->nops[1] = spu_step_make(&lnop, 0);
    state->is_pinned = false;
    spu_site_resume(self, address_at(self, g_array_index(gaps, SpuGap, 0).begin), &start);

    judge(state, search(state, &start), &best);
    state->is_pinned = best.has_passed_over_better;
    if (state->is_pinned)
        judge(state, search(state, &start), &best);
    if (best.spots)
        g_array_unref(exchange_spots(self, best.spots));
}
