#include "transform/move/obstacles.h"

#include "analysis/liveness.h"
#include "analysis/pinned.h"
#include "semantics/facts.h"
#include "transform/move/doubts.h"
#include "transform/move/refusal.h"

#define MOST_BRANCHES_PASSED 8

typedef struct {
    const SpuAnalysis *analysis;
    const SpuProgram *program;
    const SpuSpan *span;
    SpuMoveFlags flags;
    const SpuPromises *promises;
    guint32 first, last; /* the straight run in which it may move */
    SpuDependences *dependences;
    SpuDoubts *doubts;
    GHashTable *added; /* to the displacement of each access so far, by address */
    SpuReach *reach;
    SpuRefusal refusal;
} Scan;

static const SpuInsn *insn_at(const Scan *self, guint32 address)
{
    return spu_program_insn(self->program, address);
}

static guint32 rank_of(guint32 address, SpuMovePlaceKind kind)
{
    return spu_place_rank((SpuMovePlace){kind, address});
}

static void rely(Scan *self, guint32 rank)
{
    self->reach->reliance = self->reach->relies ? self->reach->reliance : rank;
    self->reach->relies = true;
}

static bool has_relocation(const Scan *self, guint32 address)
{
    guint count;
    return spu_program_relocations_at(self->program, address, &count) != NULL;
}

static bool can_rewrite(const Scan *self, guint32 access, guint32 bump)
{
    const SpuInsn *a = insn_at(self, access), *b = insn_at(self, bump);
    const SpuStatement *statement = spu_program_statement(self->program, access);
    return self->flags & SPU_MOVE_REWRITE && (a->op == SPU_OP_LQD || a->op == SPU_OP_STQD) && b->op == SPU_OP_AI &&
           b->rt == b->ra && a->ra == b->rt && a->rt != a->ra && b->immediate % SPU_QUAD_BYTES == 0 &&
           statement->kind == SPU_STATEMENT_INSTRUCTION && statement->parent == SPU_NONE &&
           !has_relocation(self, access) && !has_relocation(self, bump);
}

static bool try_rewrite(Scan *self, guint32 earlier, guint32 later, guint32 rank)
{
    SpuOffsetChange rewrite;
    if (can_rewrite(self, later, earlier))
        rewrite = (SpuOffsetChange){rank, later, insn_at(self, earlier)->immediate};
    else if (can_rewrite(self, earlier, later))
        rewrite = (SpuOffsetChange){rank, earlier, -insn_at(self, later)->immediate};
    else
        return false;
    gint32 added = GPOINTER_TO_INT(g_hash_table_lookup(self->added, GUINT_TO_POINTER(rewrite.access))) + rewrite.added;
    gint32 displacement = insn_at(self, rewrite.access)->immediate + added;
    if (displacement < spu_operands[SPU_OPERAND_S14].min || displacement > spu_operands[SPU_OPERAND_S14].max)
        return false;
    if (insn_at(self, rewrite.access)->ra == SPU_REGISTER_STACK && displacement < -SPU_SAFE_STACK_BYTES)
        return false;
    rely(self, rank);
    g_hash_table_insert(self->added, GUINT_TO_POINTER(rewrite.access), GINT_TO_POINTER(added));
    g_array_append_val(self->reach->rewrites, rewrite);
    return true;
}

/* Whether the span may also run when the branch at @branch goes to @other_path. */
static bool may_speculate(Scan *self, guint32 branch, guint32 other_path)
{
    SpuRegisters live = spu_live_before_under(self->analysis, self->promises, other_path);
    bool flags_count = !spu_promises_at(self->analysis, branch, self->promises).ignore_fp_flags;
    for (guint32 at = self->span->first; at <= self->span->last; at += 4) {
        const SpuInsn *insn = insn_at(self, at);
        if (spu_insn_is_nop(insn))
            continue;
        SpuConflict conflict = spu_register_conflict(insn_at(self, branch), insn);
        if (conflict.kind != SPU_CONFLICT_NONE)
            return spu_refuse_conflict(&self->refusal, conflict, at, branch);
        if (!spu_is_computation(insn) && !(insn->flags & SPU_IS_LOAD))
            return spu_refuse_side_effect(&self->refusal, at, branch);
        if (insn->flags & SPU_IS_FLOAT && flags_count)
            return spu_refuse_early_flags(&self->refusal, at, branch);
        if (spu_registers_has(live, insn->write)) {
            SpuPromises most = {.has_returns = true, .has_arguments = true};
            return spu_refuse_live_result(
                &self->refusal, at, branch,
                !spu_registers_has(spu_live_before_under(self->analysis, &most, other_path), insn->write));
        }
    }
    return true;
}

static bool pass_instruction(Scan *self, guint32 crossed, guint32 rank)
{
    bool is_down = self->reach->way == SPU_HEADING_DOWN;
    if (spu_is_pinned(self->analysis, crossed))
        return spu_refuse_pin(&self->refusal, self->analysis, crossed);
    if (insn_at(self, crossed)->flags & (SPU_IS_BRANCH | SPU_IS_STOP)) {
        if (is_down || crossed < self->first)
            return spu_refuse_conflict(&self->refusal, (SpuConflict){SPU_CONFLICT_BRANCH, SPU_NO_REGISTER},
                                       self->span->first, crossed);
        rely(self, rank);
        return may_speculate(self, crossed,
                             self->reach->way == SPU_HEADING_UP ? spu_program_target(self->program, crossed)
                                                                : crossed + 4);
    }
    for (guint32 moved = self->span->first; moved <= self->span->last; moved += 4) {
        guint32 earlier = is_down ? moved : crossed, later = is_down ? crossed : moved;
        SpuConflict conflict = spu_register_conflict(insn_at(self, earlier), insn_at(self, later));
        if (conflict.kind == SPU_CONFLICT_NONE)
            conflict.kind =
                spu_dependences_order(self->dependences, earlier, later, self->reach->way == SPU_HEADING_AROUND);
        if (conflict.kind != SPU_CONFLICT_NONE && !try_rewrite(self, earlier, later, rank))
            return spu_refuse_conflict(&self->refusal, conflict, moved, crossed);
        guint32 a = insn_at(self, moved)->flags, b = insn_at(self, crossed)->flags;
        if ((a & SPU_IS_STORE && b & (SPU_IS_LOAD | SPU_IS_STORE)) || (a & SPU_IS_LOAD && b & SPU_IS_STORE))
            rely(self, rank);
    }
    return true;
}

/* Passes the statements from @begin to before @end, none of which makes an instruction in this block. */
static bool pass_statements(Scan *self, gint32 begin, gint32 end)
{
    for (gint32 index = begin; index < end; index++) {
        const SpuStatement *statement = &self->program->statements[index];
        if (statement->kind == SPU_STATEMENT_CONDITIONAL && statement->parent == self->span->parent)
            return spu_refuse_statement(&self->refusal, index);
        if (statement->kind == SPU_STATEMENT_CONDITIONAL)
            rely(self, self->reach->limit);
        if (self->reach->doubted == SPU_NONE && spu_doubts_concern(self->doubts, statement)) {
            self->reach->doubted = index;
            self->reach->doubt = self->reach->limit;
        }
    }
    return true;
}

static bool may_go_on(Scan *self, guint32 from, guint32 to)
{
    gint32 statement = spu_program_word(self->program, to)->statement;
    if (!spu_program_is_code(self->program, to) ||
        spu_program_section_at(self->program, to) != spu_program_section_at(self->program, from) ||
        spu_statement_within(self->program, statement, self->span->parent) == SPU_NONE)
        return spu_refuse_end_of_code(&self->refusal, from);
    if (to < self->first && insn_at(self, to)->flags & (SPU_IS_BRANCH | SPU_IS_STOP))
        return pass_instruction(self, to, 0);
    if (to < self->first || to > self->last)
        return spu_refuse_entrance(&self->refusal, MAX(from, to));
    /* Subsections lay statements out in another order than they are written in. */
    gint32 step = statement - spu_program_word(self->program, from)->statement;
    return (to > from ? step >= 0 : step <= 0) || spu_refuse_end_of_code(&self->refusal, from);
}

/* Goes on from the far side of the instruction at @from, as far as it can or up to that at @stop. */
static void scan(Scan *self, guint32 from, guint32 stop)
{
    bool is_down = self->reach->way == SPU_HEADING_DOWN;
    SpuMovePlaceKind near = is_down ? SPU_PLACE_BEFORE : SPU_PLACE_AFTER,
                     far = is_down ? SPU_PLACE_AFTER : SPU_PLACE_BEFORE;
    for (guint32 to = is_down ? from + 4 : from - 4; may_go_on(self, from, to); from = to, to += is_down ? 4 : -4) {
        gint32 a = spu_program_word(self->program, from)->statement, b = spu_program_word(self->program, to)->statement;
        if (!pass_statements(self, MIN(a, b) + 1, MAX(a, b)))
            return;
        self->reach->limit = rank_of(to, near);
        if (!pass_instruction(self, to, rank_of(to, far)))
            return;
        if (to == stop) {
            spu_refuse_end_of_code(&self->refusal, to);
            return;
        }
        self->reach->limit = rank_of(to, far);
    }
}

static void begin_way(Scan *self, SpuReach *reach, SpuHeading way, guint32 limit)
{
    *reach = (SpuReach){way,
                        limit,
                        spu_messages_new(),
                        g_array_new(FALSE, FALSE, sizeof(SpuOffsetChange)),
                        limit,
                        spu_doubts_find_inside(self->doubts),
                        false,
                        0};
    self->reach = reach;
    self->refusal = (SpuRefusal){self->program, self->span, reach->reason};
}

static bool is_movable(Scan *self)
{
    for (guint32 at = self->span->first; at <= self->span->last; at += 4) {
        if (insn_at(self, at)->flags & (SPU_IS_BRANCH | SPU_IS_STOP))
            return spu_refuse_moving_branch(&self->refusal, at);
        if (spu_is_pinned(self->analysis, at))
            return spu_refuse_pin(&self->refusal, self->analysis, at);
        if (at > self->last)
            return spu_program_is_code(self->program, at) ? spu_refuse_entrance(&self->refusal, at)
                                                          : spu_refuse_end_of_code(&self->refusal, at - 4);
    }
    return pass_statements(self, self->span->begin, self->span->end);
}

static bool is_way_in(const SpuProgram *program, const SpuSymbol *label, guint32 closing_branch)
{
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        bool is_hint = spu_program_is_code(program, relocation->offset) &&
                       spu_program_insn(program, relocation->offset)->flags & SPU_IS_HINT;
        if (&program->symbols[relocation->symbol] == label && relocation->offset != closing_branch && !is_hint)
            return true;
    }
    return label->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK | SPU_SYMBOL_FUNCTION);
}

const SpuStatement *spu_prologue_anchor(const SpuProgram *program, const SpuLoop *loop)
{
    guint count;
    const SpuRelocation *closing = spu_program_relocations_at(program, loop->last, &count);
    gint32 label = closing && !closing->addend ? program->symbols[closing->symbol].statement : SPU_NONE;
    guint32 top = loop->first;
    while (spu_program_word(program, top)->kind == SPU_WORD_PADDING)
        top += 4;
    const SpuStatement *anchor = spu_anchor_ahead(program, top);
    if (label == SPU_NONE || program->statements[label].kind != SPU_STATEMENT_LABEL || !anchor ||
        anchor > &program->statements[label])
        return NULL;
    const SpuSymbol *other;
    for (guint nth = 0; (other = spu_program_label_at(program, loop->first, nth)); nth++)
        if (other->statement >= anchor - program->statements && is_way_in(program, other, loop->last))
            return NULL;
    return anchor;
}

static void scan_around(Scan *self, const SpuLoop *loop, const SpuReach *up)
{
    if (!loop || loop->first != self->first || loop->last != self->last || !(self->flags & SPU_MOVE_REWRITE) ||
        !(insn_at(self, loop->last)->flags & SPU_IS_CONDITIONAL) || !spu_prologue_anchor(self->program, loop)) {
        spu_refuse_no_prologue(&self->refusal, loop ? loop->first : self->first);
    } else if (up->limit > rank_of(loop->first, SPU_PLACE_BEFORE)) {
        spu_messages_extend(self->reach->reason, up->reason);
    } else if (is_movable(self) && pass_instruction(self, loop->last, 0)) {
        self->reach->limit = self->reach->doubt = rank_of(loop->last, SPU_PLACE_BEFORE);
        /* The text goes down the loop and its copy goes up, whatever the order of execution. */
        const SpuStatement *end = spu_program_statement(self->program, loop->last);
        for (const SpuStatement *at = spu_prologue_anchor(self->program, loop); at < end; at++)
            if (self->reach->doubted == SPU_NONE && spu_doubts_concern(self->doubts, at))
                self->reach->doubted = (gint32)(at - self->program->statements);
        scan(self, loop->last, self->span->last);
    }
}

/* A block that only the fall-through of a conditional branch leads to can give instructions to the one before. */
static guint32 find_top(const SpuAnalysis *analysis, const SpuBlock *block)
{
    for (guint i = 0; i < MOST_BRANCHES_PASSED && !block->is_entry && block->n_predecessors == 1; i++) {
        const SpuBlock *above = spu_flow_predecessor(analysis->flow, block, 0);
        guint32 flags = spu_program_insn(analysis->program, above->last)->flags;
        if (above->last + 4 != block->first || above->n_successors != 2 || above->loop != block->loop ||
            (flags & (SPU_IS_CONDITIONAL | SPU_IS_CALL | SPU_IS_INDIRECT)) != SPU_IS_CONDITIONAL)
            break;
        block = above;
    }
    return block->first;
}

void spu_reach_find(const SpuAnalysis *analysis, const SpuSpan *span, const SpuLoop *loop, SpuMoveFlags flags,
                    const SpuPromises *promises, SpuDependences **dependences, SpuReach reaches[SPU_N_HEADINGS])
{
    const SpuBlock *block = spu_flow_block_at(analysis->flow, span->first);
    guint32 first = flags & SPU_MOVE_REWRITE ? find_top(analysis, block) : block->first;
    if (*dependences)
        spu_dependences_aim(*dependences, analysis, first, block->last);
    else
        *dependences = spu_dependences_new(analysis, first, block->last, promises->no_alias);
    g_autoptr(SpuDoubts) doubts = spu_doubts_new(analysis->program, span);
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    Scan self = {analysis,    analysis->program, span,   flags, promises, first,
                 block->last, *dependences,      doubts, added, NULL,     {0}};

    begin_way(&self, &reaches[SPU_HEADING_DOWN], SPU_HEADING_DOWN, rank_of(span->last, SPU_PLACE_AFTER));
    if (is_movable(&self))
        scan(&self, span->last, SPU_NO_ADDRESS);
    g_hash_table_remove_all(added);
    begin_way(&self, &reaches[SPU_HEADING_UP], SPU_HEADING_UP, rank_of(span->first, SPU_PLACE_BEFORE));
    if (is_movable(&self))
        scan(&self, span->first, SPU_NO_ADDRESS);
    begin_way(&self, &reaches[SPU_HEADING_AROUND], SPU_HEADING_AROUND, G_MAXUINT32);
    scan_around(&self, loop, &reaches[SPU_HEADING_UP]);
}

void spu_reach_clear(SpuReach *self)
{
    spu_messages_free(self->reason);
    g_array_unref(self->rewrites);
}
