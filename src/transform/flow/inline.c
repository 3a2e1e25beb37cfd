/* Copies a small leaf to where it is called. The leaf stays, for its other callers. */
#include "analysis/liveness.h"
#include "semantics/facts.h"
#include "transform/flow/callee.h"
#include "transform/flow/shortcut.h"

/* By word of @leaf: a new label, if a branch goes there. Its last word's is the end of the copy. */
static SpuLabelId *make_labels(const SpuProgram *program, SpuWordRun leaf, SpuRewrite *rewrite)
{
    SpuLabelId *labels = g_new0(SpuLabelId, (leaf.last - leaf.first) / 4 + 1);
    for (guint32 at = leaf.first; at < leaf.last; at += 4) {
        SpuLabelId *label = &labels[(MIN(spu_program_target(program, at), leaf.last) - leaf.first) / 4];
        if (spu_program_insn(program, at)->flags & SPU_IS_BRANCH && !*label)
            *label = spu_rewrite_label(rewrite, "inlined");
    }
    return labels;
}

static void add_copy(SpuStretch *stretch, const SpuProgram *program, guint32 address, SpuLabelId target)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    SpuBranchTest test;
    if (spu_is_idle(insn))
        spu_stretch_add(stretch, spu_insn_decode(spu_padding_word(address)), SPU_NO_ADDRESS);
    else if (!(insn->flags & SPU_IS_BRANCH))
        spu_stretch_add(stretch, *insn, address);
    else if (spu_branch_test(insn, &test))
        spu_stretch_add(stretch, spu_make_insn(spu_branch_for_test(test), test.reg, 0, 0, 0), address)->target = target;
    else
        spu_stretch_add(stretch, spu_make_insn(SPU_OP_BR, 0, 0, 0, 0), address)->target = target;
}

static void apply_inlining(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    SpuWordRun leaf = shortcut->code;
    g_autofree SpuLabelId *labels = make_labels(survey->program, leaf, rewrite);
    SpuStretch *stretch = spu_rewrite_replace(rewrite, shortcut->branch, shortcut->branch);
    spu_stretch_comment(stretch, "%s, inlined", spu_small_leaf(survey->analysis, shortcut->branch)->name);
    spu_pad_to(stretch, shortcut->branch, leaf.first);
    for (guint32 at = leaf.first; at <= leaf.last; at += 4) {
        guint32 goal = CLAMP(spu_program_target(survey->program, at), leaf.first, leaf.last);
        if (labels[(at - leaf.first) / 4])
            spu_stretch_label(stretch, labels[(at - leaf.first) / 4]);
        if (at < leaf.last)
            add_copy(stretch, survey->program, at, labels[(goal - leaf.first) / 4]);
    }
    spu_pad_to(stretch, leaf.last, shortcut->branch + 4);
    if (shortcut->n_claims > 1)
        spu_drop_hint(rewrite, shortcut->claims[1].first);
}

void spu_find_inlining(const SpuSurvey *survey, guint32 branch, GArray *shortcuts)
{
    const SpuInsn *call = spu_program_insn(survey->program, branch);
    const SpuFunction *leaf = call->flags & SPU_IS_CALL ? spu_small_leaf(survey->analysis, branch) : NULL;
    if (!leaf || spu_registers_has(spu_live_before_under(survey->analysis, &survey->promises, branch + 4), call->write))
        return;
    SpuShortcut shortcut = {.kind = SPU_SHORTCUT_INLINE,
                            .apply = apply_inlining,
                            .branch = branch,
                            .code = {leaf->first, spu_last_instruction(survey->program, leaf)}};
    guint32 hint = spu_hint_of(survey, branch);
    spu_shortcut_claim(&shortcut, branch, branch);
    if (hint != SPU_NO_ADDRESS)
        spu_shortcut_claim(&shortcut, hint, hint);
    g_array_append_val(shortcuts, shortcut);
}
