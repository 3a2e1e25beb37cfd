/* Makes the likely way of a branch the one that falls through: by moving what it skips to the function's end, or what
 * it goes to up behind it. A jump to a short way out becomes a copy of that. */
#include "semantics/facts.h"
#include "transform/flow/callee.h"
#include "transform/flow/shortcut.h"

#define MAX_MOVED_BYTES 512
#define MAX_COPIED_BYTES 64
#define LIKELY 0.6

static bool ends_way(const SpuProgram *program, guint32 address)
{
    guint32 flags = spu_program_insn(program, address)->flags;
    return flags & SPU_IS_BRANCH && !(flags & (SPU_IS_CONDITIONAL | SPU_IS_CALL));
}

static bool closes_loop(const SpuSurvey *survey, guint32 address)
{
    const SpuLoop *loop = spu_flow_loop_at(survey->analysis->flow, address);
    return loop && loop->last == address;
}

/* False for a branch that has no test. */
static bool add_inverted(SpuStretch *stretch, const SpuProgram *program, guint32 branch, SpuLabelId target)
{
    SpuBranchTest test;
    if (!spu_branch_test(spu_program_insn(program, branch), &test))
        return false;
    test.when_zero = !test.when_zero;
    spu_stretch_add(stretch, spu_make_insn(spu_branch_for_test(test), test.reg, 0, 0, 0), branch)->target = target;
    return true;
}

static void drop_old_hint(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    guint32 hint = spu_hint_of(survey, shortcut->branch);
    if (hint != SPU_NO_ADDRESS)
        spu_drop_hint(rewrite, hint);
}

static void apply_sinking(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    SpuWordRun run = shortcut->code;
    guint32 end = spu_last_instruction(survey->program, survey->function);
    SpuLabelId rare = spu_rewrite_label(rewrite, "rare");
    add_inverted(spu_rewrite_replace(rewrite, shortcut->branch, shortcut->branch), survey->program, shortcut->branch,
                 rare);
    spu_drop_run(rewrite, run);
    drop_old_hint(shortcut, survey, rewrite);

    SpuStretch *stretch = spu_rewrite_insert(rewrite, end, SPU_INSERT_AFTER);
    guint32 address = run.last + 4;
    spu_pad_to(stretch, end + 4, run.first);
    spu_stretch_label(stretch, rare);
    spu_stretch_keep(stretch, run.first, run.last);
    if (!ends_way(survey->program, run.last)) {
        SpuPiece *back = spu_stretch_add(stretch, spu_make_insn(SPU_OP_BR, 0, 0, 0, 0), SPU_NO_ADDRESS);
        back->target = spu_rewrite_place(rewrite, address);
        back->wants_hint = true;
        address += 4;
    }
    spu_pad_to(stretch, address, end + 4);
}

static void apply_raising(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    SpuWordRun run = shortcut->code;
    guint32 branch = shortcut->branch;
    SpuStretch *stretch = spu_rewrite_replace(rewrite, branch, branch);
    bool has_test = add_inverted(stretch, survey->program, branch, spu_rewrite_place(rewrite, branch + 4));
    bool falls_in = spu_program_target(survey->program, run.last) == branch + 4 && !closes_loop(survey, run.last) &&
                    run.first < run.last;
    guint32 last = falls_in ? run.last - 4 : run.last;
    spu_pad_to(stretch, has_test ? branch + 4 : branch, run.first);
    spu_stretch_keep(stretch, run.first, last);
    spu_pad_to(stretch, last + 4, branch + 4);
    spu_drop_run(rewrite, run);
    drop_old_hint(shortcut, survey, rewrite);
}

static void apply_copying(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    SpuWordRun run = shortcut->code;
    SpuStretch *stretch = spu_rewrite_replace(rewrite, shortcut->branch, shortcut->branch);
    spu_pad_to(stretch, shortcut->branch, run.first);
    for (guint32 at = run.first; at <= run.last; at += 4) {
        const SpuInsn *insn = spu_program_insn(survey->program, at);
        if (spu_is_idle(insn))
            spu_stretch_add(stretch, spu_insn_decode(spu_padding_word(at)), SPU_NO_ADDRESS);
        else
            spu_stretch_add(stretch, *insn, at)->wants_hint = at == run.last;
    }
    spu_pad_to(stretch, run.last + 4, shortcut->branch + 4);
    drop_old_hint(shortcut, survey, rewrite);
}

static void add_layout(const SpuSurvey *survey, SpuShortcut shortcut, GArray *shortcuts)
{
    guint32 hint = spu_hint_of(survey, shortcut.branch);
    shortcut.kind = SPU_SHORTCUT_LAYOUT;
    spu_shortcut_claim(&shortcut, shortcut.branch, shortcut.branch);
    if (hint != SPU_NO_ADDRESS)
        spu_shortcut_claim(&shortcut, hint, hint);
    g_array_append_val(shortcuts, shortcut);
}

static void find_sinking(const SpuSurvey *survey, guint32 branch, guint32 target, GArray *shortcuts)
{
    SpuWordRun run = {branch + 4, target - 4};
    guint32 end = spu_last_instruction(survey->program, survey->function);
    while (run.last > run.first && spu_program_word(survey->program, run.last)->kind == SPU_WORD_PADDING)
        run.last -= 4;
    if (target <= run.first || target > end || target - branch > MAX_MOVED_BYTES || !ends_way(survey->program, end) ||
        !spu_has_one_way_in(survey, run, branch))
        return;
    SpuShortcut shortcut = {.apply = apply_sinking, .branch = branch, .code = run};
    spu_shortcut_claim(&shortcut, run.first, run.last);
    add_layout(survey, shortcut, shortcuts);
}

static void find_raising(const SpuSurvey *survey, guint32 branch, guint32 target, GArray *shortcuts)
{
    SpuWordRun run = {target, target};
    while (run.last - target < MAX_MOVED_BYTES && run.last < survey->function->last &&
           !ends_way(survey->program, run.last))
        run.last += 4;
    if (!ends_way(survey->program, run.last) || (branch >= run.first && branch <= run.last) || target == branch + 4 ||
        !spu_has_one_way_in(survey, run, branch))
        return;
    SpuShortcut shortcut = {.apply = apply_raising, .branch = branch, .code = run};
    spu_shortcut_claim(&shortcut, run.first, run.last);
    add_layout(survey, shortcut, shortcuts);
}

static void find_copying(const SpuSurvey *survey, guint32 branch, guint32 target, GArray *shortcuts)
{
    const SpuBlock *block = spu_flow_block_at(survey->analysis->flow, target);
    if (block && block->returns && ends_way(survey->program, block->last) && block->last - target <= MAX_COPIED_BYTES)
        add_layout(survey, (SpuShortcut){.apply = apply_copying, .branch = branch, .code = {target, block->last}},
                   shortcuts);
}

void spu_find_layouts(const SpuSurvey *survey, guint32 branch, GArray *shortcuts)
{
    guint32 flags = spu_program_insn(survey->program, branch)->flags;
    guint32 target = spu_program_target(survey->program, branch);
    bool is_conditional = flags & SPU_IS_CONDITIONAL;
    if (flags & SPU_IS_CALL || target < survey->function->first || target > survey->function->last ||
        closes_loop(survey, branch) ||
        (is_conditional && spu_likelihoods_taken(survey->likelihoods, survey->analysis, branch) < LIKELY))
        return;
    find_raising(survey, branch, target, shortcuts);
    if (is_conditional)
        find_sinking(survey, branch, target, shortcuts);
    else
        find_copying(survey, branch, target, shortcuts);
}
