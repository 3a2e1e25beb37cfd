/* What a Layout shows of control flow: labels, loops and the way that a branch goes. And how wide its columns are. */
#include "render/layout-private.h"

#include "present/text.h"

#define MAX_LABEL_CELLS 16
#define MAX_OPERAND_CELLS 48
#define MAX_COMPILED_LINE_CELLS 20
#define MIN_MNEMONIC_CELLS 4
#define MIN_LINE_CELLS 3
#define MIN_CYCLE_CELLS 3
#define DISASSEMBLED_OPERAND_CELLS 14

/* A preview's new no-op is taken to be where its nearest neighbour came from. */
static guint32 home_of(const SpuLayout *self, guint event)
{
    guint32 origin = SPU_NO_ADDRESS;
    for (guint i = event; i < self->end && origin == SPU_NO_ADDRESS; i++)
        origin = spu_layout_event(self, i)->step.origin;
    for (guint i = event; i-- > self->begin && origin == SPU_NO_ADDRESS;)
        origin = spu_layout_event(self, i)->step.origin;
    return origin;
}

static const SpuBlock *block_of(const SpuLayout *self, guint event)
{
    return spu_flow_block_at(self->analysis->flow, home_of(self, event));
}

/* Goes by the order of events, so that a label stays put while a preview moves the instruction that it headed. */
static const SpuBlock *block_opened_by(const SpuLayout *self, guint event)
{
    const SpuBlock *block = block_of(self, event);
    if (!block)
        return NULL;
    if (event == self->begin)
        return spu_layout_event(self, event)->step.address == block->first ? block : NULL;
    bool follows_branch = spu_layout_event(self, event - 1)->step.insn.flags & SPU_IS_BRANCH;
    return follows_branch || block_of(self, event - 1) != block ? block : NULL;
}

static const char *name_used_by_branch(const SpuAnalysis *analysis, const SpuBlock *block)
{
    const SpuProgram *program = analysis->program;
    for (guint i = 0; i < block->n_predecessors; i++) {
        guint count;
        const SpuRelocation *named =
            spu_program_relocations_at(program, spu_flow_predecessor(analysis->flow, block, i)->last, &count);
        const SpuSymbol *symbol = count ? &program->symbols[named->symbol] : NULL;
        if (symbol && symbol->section >= 0 && symbol->value == block->first && !(symbol->flags & SPU_SYMBOL_ANONYMOUS))
            return symbol->name;
    }
    return NULL;
}

/* Only labels that control can arrive at are shown: debug information puts others on most lines. */
static const char *label_of(const SpuLayout *self, guint event)
{
    const SpuFlow *flow = self->analysis->flow;
    const SpuBlock *block = block_opened_by(self, event);
    if (!block)
        return NULL;
    if (block->loop != SPU_NONE && flow->loops[block->loop].first == block->first)
        return flow->loops[block->loop].label;
    const char *name = name_used_by_branch(self->analysis, block);
    const SpuSymbol *first = spu_program_label_at(self->analysis->program, block->first, 0);
    if (name || !first)
        return name;
    if (block->function != SPU_NONE && flow->functions[block->function].first == block->first)
        return flow->functions[block->function].name;
    return block->is_entry ? first->name : NULL;
}

const char *spu_layout_label(const SpuLayout *self, const SpuRow *row)
{
    if (row->kind != SPU_ROW_ISSUE && row->kind != SPU_ROW_CALL)
        return NULL;
    const char *label = label_of(self, row->first);
    return label || row->kind == SPU_ROW_CALL || row->last == row->first ? label : label_of(self, row->last);
}

static void add_brackets(const SpuLayout *self, guint event, bool opens[], bool closes[], bool inside[])
{
    const SpuFlow *flow = self->analysis->flow;
    const SpuBlock *block = block_of(self, event), *opened = block_opened_by(self, event);
    for (gint32 index = block ? block->loop : SPU_NONE; index != SPU_NONE; index = flow->loops[index].parent) {
        const SpuLoop *loop = &flow->loops[index];
        if (loop->depth > SPU_MAX_BRACKETS)
            continue;
        inside[loop->depth - 1] = true;
        opens[loop->depth - 1] |= opened && opened->first == loop->first;
        closes[loop->depth - 1] |= spu_layout_event(self, event)->step.origin == loop->last;
    }
}

void spu_layout_brackets(const SpuLayout *self, const SpuRow *row, SpuBracket brackets[SPU_MAX_BRACKETS])
{
    bool opens[SPU_MAX_BRACKETS] = {0}, closes[SPU_MAX_BRACKETS] = {0}, inside[SPU_MAX_BRACKETS] = {0};
    if (row->kind != SPU_ROW_DRAIN) {
        add_brackets(self, row->first, opens, closes, inside);
        add_brackets(self, row->last, opens, closes, inside);
    }
    for (guint i = 0; i < SPU_MAX_BRACKETS; i++) {
        if (row->kind == SPU_ROW_STALL)
            brackets[i] = inside[i] && !opens[i] ? SPU_BRACKET_THROUGH : SPU_BRACKET_NONE;
        else if (opens[i])
            brackets[i] = closes[i] ? SPU_BRACKET_BOTH : SPU_BRACKET_OPENS;
        else
            brackets[i] = closes[i] ? SPU_BRACKET_CLOSES : inside[i] ? SPU_BRACKET_THROUGH : SPU_BRACKET_NONE;
    }
}

bool spu_layout_is_choice(const SpuLayout *self, guint event)
{
    const SpuStep *step = &spu_layout_event(self, event)->step;
    const SpuLoop *loop = spu_flow_loop_at(self->analysis->flow, step->origin);
    bool is_conditional = (step->insn.flags & SPU_IS_BRANCH) && (step->insn.flags & SPU_IS_CONDITIONAL);
    return is_conditional && loop && loop->last != step->origin;
}

bool spu_layout_is_taken(const SpuLayout *self, guint event)
{
    const SpuStep *step = &spu_layout_event(self, event)->step;
    bool jumps =
        event + 1 < self->timeline->n_events && spu_layout_event(self, event + 1)->step.address != step->address + 4;
    return jumps || spu_analysis_is_taken(self->analysis, step->origin);
}

static void widen(guint *width, guint cells, guint limit)
{
    *width = MAX(*width, MIN(cells, limit));
}

static void measure_instruction(const SpuLayout *self, guint event, SpuWidths *widths)
{
    const SpuStep *step = &spu_layout_event(self, event)->step;
    const SpuStatement *statement = spu_program_statement(self->analysis->program, step->origin);
    SpuPipe pipe = spu_insn_pipe(&step->insn);
    bool is_written = statement && statement->kind == SPU_STATEMENT_INSTRUCTION;
    const char *text = is_written ? statement->text : spu_ops[step->insn.op].mnemonic;
    guint mnemonic = (guint)strcspn(text, " ");
    widen(&widths->mnemonic[pipe], mnemonic, MAX_OPERAND_CELLS);
    if (text[mnemonic])
        widen(&widths->operands[pipe], (guint)strlen(text + mnemonic + 1), MAX_OPERAND_CELLS);
    else if (!is_written && !spu_insn_is_nop(&step->insn))
        widen(&widths->operands[pipe], DISASSEMBLED_OPERAND_CELLS, MAX_OPERAND_CELLS);
}

static void measure_gutter(const SpuLayout *self, guint event, SpuWidths *widths)
{
    const SpuBlock *block = block_of(self, event);
    const char *label = label_of(self, event);
    if (label)
        widen(&widths->label, spu_text_cells(label), MAX_LABEL_CELLS);
    if (block && block->loop != SPU_NONE)
        widen(&widths->loops, self->analysis->flow->loops[block->loop].depth, SPU_MAX_BRACKETS);
}

static guint cycle_cells(const SpuLayout *self, guint event)
{
    return (guint)strlen(spu_number_fixed((double)spu_layout_event(self, event)->issue.cycle, 0).text);
}

SpuWidths spu_layout_measure_widths(const SpuLayout *self)
{
    SpuWidths widths = {.cycle = MIN_CYCLE_CELLS, .mnemonic = {MIN_MNEMONIC_CELLS, MIN_MNEMONIC_CELLS}};
    const SpuBlock *measured = NULL;
    guint last_line = 0;
    for (guint i = self->begin; i < self->end; i++) {
        guint32 origin = spu_layout_event(self, i)->step.origin;
        g_autofree char *compiled = self->options.compiled_lines ? spu_layout_compiled_line(self, i) : NULL;
        if (compiled)
            widen(&widths.compiled_line, spu_text_cells(compiled), MAX_COMPILED_LINE_CELLS);
        if (self->options.line_numbers)
            last_line = MAX(last_line, spu_program_line(self->analysis->program, origin));
        if (!self->spots[i].is_folded)
            measure_instruction(self, i, &widths);
        if (!measured || origin <= measured->first || origin > measured->last) {
            measure_gutter(self, i, &widths);
            measured = block_of(self, i);
        }
    }
    if (self->begin < self->end)
        widths.cycle = MAX(widths.cycle, MAX(cycle_cells(self, self->begin), cycle_cells(self, self->end - 1)));
    if (last_line)
        widths.line = MAX(spu_text_cells(spu_number(last_line).text), MIN_LINE_CELLS);
    return widths;
}
