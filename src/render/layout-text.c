/* The words in a Layout's cells. */
#include "render/layout-private.h"

#include "present/text.h"
#include "program/spelling.h"
#include "render/palette.h"

/* A preview changes distances without changing the labels that they are written as. */
static char *spell_rewritten(const SpuProgram *program, const SpuStep *step)
{
    const SpuInsn *insn = &step->insn, *written = spu_program_insn(program, step->origin);
    char *spellings[SPU_MAX_OPERANDS] = {0};
    GString *text = g_string_new(spu_ops[insn->op].mnemonic);
    spu_spell_operands(program, step->origin, spellings);
    for (guint i = 0; i < spu_op_count_operands(insn->op); i++) {
        SpuOperand operand = spu_ops[insn->op].operands[i];
        if (!spu_operand_is_distance(operand) &&
            spu_operand_extract(insn->op, operand, insn->word) != spu_operand_extract(insn->op, operand, written->word))
            g_clear_pointer(&spellings[i], g_free);
    }
    g_string_append_c(text, ' ');
    spu_insn_print_operands(insn, (const char *const *)spellings, text);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        g_free(spellings[i]);
    return g_string_free(text, FALSE);
}

char *spu_layout_spell(const SpuLayout *self, guint event)
{
    const SpuProgram *program = self->analysis->program;
    const SpuStep *step = &spu_layout_event(self, event)->step;
    const SpuInsn *written = spu_program_insn(program, step->origin);
    if (!spu_program_is_code(program, step->origin) || written->op != step->insn.op) {
        GString *text = g_string_new(NULL);
        spu_insn_print(&step->insn, text);
        return g_string_free(text, FALSE);
    }
    g_autofree char *text = written->word == step->insn.word ? spu_spell_instruction(program, step->origin)
                                                             : spell_rewritten(program, step);
    return spu_text_printable(text);
}

char *spu_layout_compiled_line(const SpuLayout *self, guint event)
{
    guint32 origin = spu_layout_event(self, event)->step.origin;
    const SpuCompiledLine *compiled =
        origin == SPU_NO_ADDRESS ? NULL : spu_program_compiled_line(self->analysis->program, origin);
    if (!compiled || !compiled->file || !compiled->line)
        return NULL;
    bool is_own = g_str_equal(compiled->file, self->analysis->program->files->pdata[0]);
    g_autofree char *name = is_own ? g_strdup("C") : g_path_get_basename(compiled->file);
    g_autofree char *text = g_strdup_printf("%s:%u", name, compiled->line);
    return spu_text_printable(text);
}

static SpuPhrase *dependency_phrase(const SpuProgram *program, const SpuEvent *event, const char *name,
                                    long long cycles, SpuStallDetail detail)
{
    g_autofree char *reg = spu_spell_register(program, event->step.origin, event->issue.reg);
    guint line = detail == SPU_STALL_IN_FULL ? spu_program_line(program, event->blame_origin) : 0;
    if (detail == SPU_STALL_IN_BRIEF)
        return spu_phrase_new(N_("waits for %s"), reg);
    /* The V has no row for the cycle that a broken pair loses, so a count would contradict the rows or the stall. */
    if (cycles != spu_issue_stall(&event->issue))
        return line ? spu_phrase_new(N_("%s waits for %s from line %u"), name, reg, line)
                    : spu_phrase_new(N_("%s waits for %s"), name, reg);
    /* Translators: an instruction, a number of cycles, and a register. Room is short. */
    return line ? spu_phrase_new(N_("%s waits %lld for %s from line %u"), name, cycles, reg, line)
                : spu_phrase_new(N_("%s waits %lld for %s"), name, cycles, reg);
}

static SpuPhrase *stall_phrase(const SpuLayout *self, guint index, SpuStallDetail detail)
{
    const SpuEvent *event = spu_layout_event(self, index);
    const char *name = spu_ops[event->step.insn.op].mnemonic;
    /* The V shows the empty cycles, and the timeline view also the one that a broken pair loses. */
    long long cycles = self->options.kind == SPU_DIAGRAM_V ? event->issue.empty : spu_issue_stall(&event->issue);
    if (detail == SPU_STALL_IN_BRIEF && event->issue.cause != SPU_CYCLE_DEPENDENCY)
        return spu_phrase_new("%s", spu_cycle_kind_title(event->issue.cause));
    switch (event->issue.cause) {
    case SPU_CYCLE_DEPENDENCY:
        return dependency_phrase(self->analysis->program, event, name, cycles, detail);
    case SPU_CYCLE_DOUBLE_PRECISION:
        return spu_phrase_new(N_("%s waits %lld for double precision"), name, cycles);
    case SPU_CYCLE_FP_CONFLICT:
        return spu_phrase_new(N_("%s waits %lld for the float unit"), name, cycles);
    case SPU_CYCLE_BRANCH_MISS:
        return spu_phrase_new(N_("%s waits %lld after a branch miss"), name, cycles);
    case SPU_CYCLE_HINT:
        return spu_phrase_new(N_("%s waits %lld for a hint"), name, cycles);
    case SPU_CYCLE_FETCH:
        return spu_phrase_new(N_("%s waits %lld to be fetched"), name, cycles);
    default:
        return spu_phrase_new(N_("%s waits %lld for a channel"), name, cycles);
    }
}

char *spu_layout_stall_label(const SpuLayout *self, guint event, SpuStallDetail detail, SpuWording wording)
{
    g_autoptr(SpuPhrase) phrase = stall_phrase(self, event, detail);
    return spu_phrase_word(phrase, wording);
}

char *spu_layout_summary(const SpuRow *row)
{
    long long cycles = row->n_cycles;
    g_autoptr(SpuPhrase) phrase =
        row->kind == SPU_ROW_CALL
            ? spu_phrase_new_plural(cycles, "%lld cycle, %d instructions", "%lld cycles, %d instructions", cycles,
                                    row->last - row->first + 1)
            : spu_phrase_new_plural(cycles, "%lld more cycle", "%lld more cycles", cycles);
    return spu_phrase_word(phrase, SPU_WORDING_LOCAL);
}

static SpuPhrase *describe_slot(const SpuLayout *self, gint32 event, SpuPipe pipe)
{
    if (event == SPU_NONE)
        return NULL;
    g_autofree char *text = spu_layout_spell(self, event);
    return pipe == SPU_PIPE_EVEN ? spu_phrase_new(N_("Even pipe: %s."), text)
                                 : spu_phrase_new(N_("Odd pipe: %s."), text);
}

static SpuPhrase *describe_contents(const SpuLayout *self, const SpuRow *row)
{
    if (row->kind == SPU_ROW_DRAIN)
        return NULL;
    if (row->kind == SPU_ROW_STALL)
        return stall_phrase(self, row->first, SPU_STALL_IN_FULL);
    if (row->kind == SPU_ROW_CALL) {
        g_autofree char *summary = spu_layout_summary(row);
        return spu_phrase_new("%s: %s", spu_layout_call(self, row->first)->text, summary);
    }
    SpuPhrase *slots = spu_phrase_append(describe_slot(self, row->slots[SPU_PIPE_EVEN], SPU_PIPE_EVEN),
                                         describe_slot(self, row->slots[SPU_PIPE_ODD], SPU_PIPE_ODD));
    bool stalls =
        self->options.kind == SPU_DIAGRAM_TIMELINE && spu_issue_stall(&spu_layout_event(self, row->first)->issue) > 0;
    return spu_phrase_append(slots, stalls ? stall_phrase(self, row->first, SPU_STALL_IN_FULL) : NULL);
}

char *spu_layout_describe_row(const SpuLayout *self, guint row)
{
    SpuRow described = spu_layout_row(self, row);
    g_autoptr(SpuPhrase) phrase = spu_phrase_append(spu_phrase_new(N_("Cycle %lld."), (long long)described.cycle),
                                                    describe_contents(self, &described));
    return spu_phrase_word(phrase, SPU_WORDING_LOCAL);
}
