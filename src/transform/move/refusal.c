#include "transform/move/refusal.h"

#include "analysis/pinned.h"
#include "program/spelling.h"

static const SpuStatement *written(const SpuRefusal *self, gint32 statement)
{
    gint32 own = spu_statement_within(self->program, statement, self->span->parent);
    if (own == SPU_NONE)
        own = spu_statement_within(self->program, statement, SPU_NONE);
    return &self->program->statements[own];
}

static guint line_of(const SpuRefusal *self, guint32 address)
{
    gint32 statement = spu_program_word(self->program, address)->statement;
    return statement == SPU_NONE ? 0 : written(self, statement)->line;
}

static bool refuse(const SpuRefusal *self, const char *kind, guint line, SpuPhrase *text)
{
    SpuPosition position = {.file = self->program->files->pdata[0], .line = line};
    if (self->span->parent != SPU_NONE)
        text = spu_phrase_append(text, spu_phrase_new(N_("(in the expansion of line %u)"),
                                                      spu_program_line(self->program, self->span->first)));
    spu_messages_add(self->messages, SPU_SEVERITY_ERROR, kind, &position, text);
    return false;
}

static SpuPhrase *describe_registers(const SpuRefusal *self, SpuConflict conflict, guint32 moved, guint32 crossed)
{
    g_autofree char *name = spu_spell_register(self->program, moved, conflict.reg);
    guint own = line_of(self, moved), other = line_of(self, crossed);
    if (conflict.kind == SPU_CONFLICT_OUTPUT)
        return spu_phrase_new(N_("lines %u and %u both write %s; keep them in order"), own, other, name);
    bool moved_reads = spu_insn_reads(spu_program_insn(self->program, moved), conflict.reg) &&
                       spu_program_insn(self->program, crossed)->write == conflict.reg;
    guint reader = moved_reads ? own : other, writer = moved_reads ? other : own;
    if (conflict.kind == SPU_CONFLICT_TRUE)
        return spu_phrase_new(N_("line %u reads %s, which line %u writes; keep them in order"), reader, name, writer);
    return spu_phrase_new(N_("line %u reads %s before line %u overwrites it; keep them in order, or use another "
                             "register"),
                          reader, name, writer);
}

static SpuPhrase *describe_order(const SpuRefusal *self, SpuConflictKind kind, guint32 moved, guint32 crossed)
{
    g_autofree char *own_text = spu_spell_instruction(self->program, moved);
    g_autofree char *text = spu_spell_instruction(self->program, crossed);
    guint own = line_of(self, moved), other = line_of(self, crossed);
    switch (kind) {
    case SPU_CONFLICT_MEMORY:
        return spu_phrase_new(N_("line %u (%s) and line %u (%s) may touch the same memory through what may be one "
                                 "pointer, which no-alias does not cover; keep them in order"),
                              own, own_text, other, text);
    case SPU_CONFLICT_ALIAS:
        return spu_phrase_new(N_("line %u (%s) and line %u (%s) may touch the same memory through different "
                                 "pointers; if those never overlap, promise so with no-alias"),
                              own, own_text, other, text);
    case SPU_CONFLICT_WAIT:
        return spu_phrase_new(N_("line %u cannot pass line %u (%s): this code waits for memory to change, so its loads "
                                 "and stores keep their order"),
                              own, other, text);
    case SPU_CONFLICT_FRAME:
        return spu_phrase_new(N_("line %u cannot pass line %u (%s): one moves the stack pointer, and the other may use "
                                 "the frame, which an interrupt could then overwrite"),
                              own, other, text);
    case SPU_CONFLICT_CHANNEL:
        return spu_phrase_new(N_("line %u cannot pass line %u (%s): a channel is ordered with other channels, and with "
                                 "memory because it may start or end a transfer"),
                              own, other, text);
    case SPU_CONFLICT_FPSCR:
        return spu_phrase_new(N_("line %u and line %u (%s) both use the FPSCR; keep them in order"), own, other, text);
    case SPU_CONFLICT_HALT:
        return spu_phrase_new(N_("line %u cannot pass line %u (%s): what is seen outside the SPU must stay on its side "
                                 "of a halt"),
                              own, other, text);
    case SPU_CONFLICT_SYNC:
        return spu_phrase_new(N_("line %u cannot pass line %u (%s): a sync holds the order around it"), own, other,
                              text);
    default:
        return spu_phrase_new(N_("line %u cannot pass the branch or stop on line %u (%s); keep it in its block"), own,
                              other, text);
    }
}

bool spu_refuse_conflict(const SpuRefusal *self, SpuConflict conflict, guint32 moved, guint32 crossed)
{
    return refuse(self, conflict.kind == SPU_CONFLICT_ALIAS ? "may-alias" : "unsafe-move", line_of(self, crossed),
                  conflict.kind <= SPU_CONFLICT_OUTPUT ? describe_registers(self, conflict, moved, crossed)
                                                       : describe_order(self, conflict.kind, moved, crossed));
}

bool spu_refuse_statement(const SpuRefusal *self, gint32 statement)
{
    guint own = line_of(self, self->span->first), other = written(self, statement)->line;
    const char *text = self->program->statements[statement].text;
    if (self->program->statements[statement].kind == SPU_STATEMENT_CONDITIONAL)
        return refuse(self, "unsafe-move", other,
                      spu_phrase_new(N_("line %u cannot pass line %u (%s), which decides what is assembled; keep it on "
                                        "this side"),
                                     own, other, text));
    return refuse(self, "unsafe-move", other,
                  spu_phrase_new(N_("line %u cannot pass line %u (%s): one of them would mean something else; keep "
                                    "it on this side"),
                                 own, other, text));
}

bool spu_refuse_entrance(const SpuRefusal *self, guint32 address)
{
    const SpuSymbol *label = spu_program_label_at(self->program, address, 0), *other;
    for (guint i = 0; i < self->program->n_relocations; i++) {
        other = &self->program->symbols[self->program->relocations[i].symbol];
        if (other->section >= 0 && other->value == address && !(other->flags & SPU_SYMBOL_ANONYMOUS))
            label = other;
    }
    guint own = line_of(self, self->span->first), line = line_of(self, address);
    if (!label || label->statement == SPU_NONE)
        return refuse(self, "unsafe-move", line,
                      spu_phrase_new(N_("line %u cannot pass the start of line %u, to which other code refers by a "
                                        "distance; keep it in its block"),
                                     own, line));
    line = written(self, label->statement)->line;
    return refuse(self, "unsafe-move", line,
                  spu_phrase_new(N_("line %u cannot pass the label %s on line %u, where other code can enter; keep it "
                                    "in its block"),
                                 own, label->name, line));
}

bool spu_refuse_end_of_code(const SpuRefusal *self, guint32 last_passed)
{
    guint line = line_of(self, last_passed);
    return refuse(self, "unsafe-move", line,
                  spu_phrase_new(N_("line %u cannot go past line %u, beyond which is data, another section or other "
                                    "text; keep it in its block"),
                                 line_of(self, self->span->first), line));
}

bool spu_refuse_moving_branch(const SpuRefusal *self, guint32 moved)
{
    g_autofree char *text = spu_spell_instruction(self->program, moved);
    guint line = line_of(self, moved);
    return refuse(self, "unsafe-move", line,
                  spu_phrase_new(N_("line %u (%s) is a branch or stop, which ends its block; move the instructions "
                                    "before it instead"),
                                 line, text));
}

bool spu_refuse_side_effect(const SpuRefusal *self, guint32 moved, guint32 branch)
{
    guint line = line_of(self, branch);
    return refuse(self, "unsafe-move", line,
                  spu_phrase_new(N_("line %u does more than write a register, so it must not run on the other path of "
                                    "the branch on line %u; keep it in its block"),
                                 line_of(self, moved), line));
}

bool spu_refuse_pin(const SpuRefusal *self, const SpuAnalysis *analysis, guint32 address)
{
    guint32 user;
    spu_pin_at(analysis, address, &user);
    return refuse(self, "unsafe-move", line_of(self, user), spu_pin_describe(analysis, address));
}

bool spu_refuse_early_flags(const SpuRefusal *self, guint32 moved, guint32 branch)
{
    guint line = line_of(self, branch);
    return refuse(self, "unsafe-move", line,
                  spu_phrase_new(N_("line %u could raise a floating-point flag on the other path of the branch on line "
                                    "%u; if nothing reads the flags, promise so with ignore-fp-flags"),
                                 line_of(self, moved), line));
}

bool spu_refuse_live_result(const SpuRefusal *self, guint32 moved, guint32 branch, bool is_passed_on)
{
    g_autofree char *name = spu_spell_register(self->program, moved, spu_program_insn(self->program, moved)->write);
    guint line = line_of(self, branch);
    if (is_passed_on)
        return refuse(self, "unsafe-move", line,
                      spu_phrase_new(N_("line %u would overwrite %s, which may be a result or an argument on the other "
                                        "path of the branch on line %u; use another register, or promise how many "
                                        "there are with returns or arguments"),
                                     line_of(self, moved), name, line));
    return refuse(self, "unsafe-move", line,
                  spu_phrase_new(N_("line %u would overwrite %s, which may be needed on the other path of the branch "
                                    "on line %u; use another register"),
                                 line_of(self, moved), name, line));
}

bool spu_refuse_no_prologue(const SpuRefusal *self, guint32 loop_top)
{
    guint line = line_of(self, loop_top);
    return refuse(self, "unsafe-move", line,
                  spu_phrase_new(N_("the loop on line %u has no place for a copy ahead of it; it must be one block, "
                                    "with a label that only its own branch leads to"),
                                 line));
}
