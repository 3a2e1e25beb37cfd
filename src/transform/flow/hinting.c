/* Where a hint might go. The writer looks along the straight run ahead of a branch, and ahead of its loop. This also
 * looks back across joins and jumps, along the likeliest way there, and pads a way that is too short. */
#include "semantics/facts.h"
#include "timing/engine.h"
#include "transform/flow/shortcut.h"

#define MAX_LEAD 96        /* instructions */
#define SUFFICIENT_LEAD 30 /* of which even pairs take as long as a hint does */
#define REACH_BYTES (SPU_HINT_REACH_BYTES / 2)

static void apply_wanting(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    guint32 branch = shortcut->branch;
    SpuStretch *stretch = spu_rewrite_replace(rewrite, branch, branch);
    spu_stretch_add(stretch, *spu_program_insn(survey->program, branch), branch)->wants_hint = true;
}

static void apply_dropping(const SpuShortcut *shortcut, G_GNUC_UNUSED const SpuSurvey *survey, SpuRewrite *rewrite)
{
    spu_drop_hint(rewrite, shortcut->code.first);
}

static void add_hint(SpuStretch *stretch, const SpuProgram *program, guint32 branch, SpuRewrite *rewrite)
{
    const SpuInsn *insn = spu_program_insn(program, branch);
    bool is_indirect = insn->flags & SPU_IS_INDIRECT;
    guint count;
    const SpuRelocation *named = spu_program_relocations_at(program, branch, &count);
    guint32 target = spu_program_target(program, branch);
    SpuPiece *hint = spu_stretch_add(stretch, spu_make_insn(is_indirect ? SPU_OP_HBR : SPU_OP_HBRR, 0, insn->ra, 0, 0),
                                     SPU_NO_ADDRESS);
    hint->hinted = spu_rewrite_place(rewrite, branch);
    if (count && named->symbol != SPU_NONE && (target == SPU_NO_ADDRESS || insn->flags & SPU_IS_CALL)) {
        hint->target = spu_rewrite_symbol(rewrite, named->symbol);
        hint->addend = named->addend;
    } else if (!is_indirect) {
        hint->target = spu_rewrite_place(rewrite, target);
    }
}

static bool is_free_slot(const SpuProgram *program, guint32 address)
{
    return spu_program_word(program, address)->kind == SPU_WORD_CODE &&
           spu_program_insn(program, address)->op == SPU_OP_LNOP;
}

static void add_nop(SpuStretch *stretch, guint32 address)
{
    spu_stretch_add(stretch, spu_insn_decode(spu_padding_word(address)), SPU_NO_ADDRESS);
}

static void apply_placing(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    guint32 at = shortcut->code.first, branch = shortcut->branch;
    bool is_free = is_free_slot(survey->program, at);
    SpuStretch *stretch =
        is_free ? spu_rewrite_replace(rewrite, at, at) : spu_rewrite_insert(rewrite, at, SPU_INSERT_BEFORE);
    if (!is_free && at % 8 == 0)
        add_nop(stretch, at);
    add_hint(stretch, survey->program, branch, rewrite);
    if (!is_free && at % 8 != 0)
        add_nop(stretch, at + 4);
    if (shortcut->padding && at != branch)
        stretch = spu_rewrite_insert(rewrite, branch, SPU_INSERT_BEFORE);
    for (guint i = 0; i < shortcut->padding; i++)
        add_nop(stretch, branch + 4 * i);
}

static double likelihood_of_edge(const SpuSurvey *survey, const SpuBlock *from, const SpuBlock *to)
{
    if (!(spu_program_insn(survey->program, from->last)->flags & SPU_IS_CONDITIONAL))
        return from->n_predecessors || from->is_entry;
    double taken = spu_likelihoods_taken(survey->likelihoods, survey->analysis, from->last);
    return to->first == from->last + 4 ? 1 - taken : taken;
}

/* The instruction that most likely runs before the one at @address, within its loop; or SPU_NO_ADDRESS. */
static guint32 step_back(const SpuSurvey *survey, guint32 address)
{
    const SpuFlow *flow = survey->analysis->flow;
    const SpuBlock *block = spu_flow_block_at(flow, address);
    if (address > block->first)
        return address - 4;
    guint32 best = SPU_NO_ADDRESS;
    double most = 0;
    for (guint nth = 0; !block->is_entry && nth < block->n_predecessors; nth++) {
        const SpuBlock *from = spu_flow_predecessor(flow, block, nth);
        double likelihood = likelihood_of_edge(survey, from, block);
        if (from->loop != block->loop || from->function != block->function)
            return SPU_NO_ADDRESS;
        best = likelihood > most ? from->last : best;
        most = MAX(most, likelihood);
    }
    return best;
}

/* Fills @way backward from the branch, as far as a hint for it would last. Returns its length. */
static guint find_way(const SpuSurvey *survey, guint32 branch, guint32 way[MAX_LEAD])
{
    const SpuInsn *hinted = spu_program_insn(survey->program, branch);
    guint count = 0;
    for (guint32 at = branch; count < MAX_LEAD && at != SPU_NO_ADDRESS; at = step_back(survey, at)) {
        const SpuInsn *insn = spu_program_insn(survey->program, at);
        if (count && (at == branch || insn->flags & (SPU_IS_HINT | SPU_IS_CALL | SPU_IS_SYNC | SPU_IS_STOP) ||
                      (hinted->flags & SPU_IS_INDIRECT && insn->write == hinted->ra) ||
                      ABS((gint32)(branch - at)) > REACH_BYTES))
            break;
        way[count++] = at;
    }
    return count;
}

static void add_placing(const SpuSurvey *survey, const guint32 *way, guint lead, GArray *shortcuts)
{
    guint32 at = way[lead];
    guint between = lead - (is_free_slot(survey->program, at) ? 1 : 0);
    guint lacking = SPU_HINT_DISTANCE - 1 - MIN(between, SPU_HINT_DISTANCE - 1);
    SpuShortcut shortcut = {.kind = SPU_SHORTCUT_HINT,
                            .apply = apply_placing,
                            .branch = way[0],
                            .code = {at, at},
                            .padding = lacking + lacking % 2};
    if (spu_program_word(survey->program, at)->kind != SPU_WORD_CODE)
        return;
    spu_shortcut_claim(&shortcut, at, at);
    if (at != way[0])
        spu_shortcut_claim(&shortcut, way[0], way[0]);
    g_array_append_val(shortcuts, shortcut);
}

void spu_find_hints(const SpuSurvey *survey, guint32 branch, GArray *shortcuts)
{
    SpuShortcut shortcut = {.kind = SPU_SHORTCUT_HINT, .apply = apply_wanting, .branch = branch};
    guint32 old = spu_hint_of(survey, branch), way[MAX_LEAD] = {0};
    spu_shortcut_claim(&shortcut, branch, branch);
    g_array_append_val(shortcuts, shortcut);
    if (old != SPU_NO_ADDRESS) {
        shortcut.apply = apply_dropping;
        shortcut.code = shortcut.claims[0] = (SpuWordRun){old, old};
        g_array_append_val(shortcuts, shortcut);
    }

    guint furthest = find_way(survey, branch, way) - 1, near = MIN(furthest, SUFFICIENT_LEAD), slot = near;
    while (slot < furthest && !is_free_slot(survey->program, way[slot]))
        slot++;
    while (slot > SPU_HINT_DISTANCE && !is_free_slot(survey->program, way[slot]))
        slot--;
    if (furthest == 0)
        return;
    add_placing(survey, way, near, shortcuts);
    if (slot != near && is_free_slot(survey->program, way[slot]))
        add_placing(survey, way, slot, shortcuts);
    if (furthest != near && furthest != slot)
        add_placing(survey, way, furthest, shortcuts);
}
