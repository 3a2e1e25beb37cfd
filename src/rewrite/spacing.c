#include "rewrite/spacing.h"

#include "analysis/hang.h"
#include "analysis/pinned.h"

#define QUADWORD_POWER 4

typedef struct {
    const SpuAnalysis *analysis;
    const SpuProgram *program;
    guint32 first, last;
    GArray *spacings;
} Finder;

static const SpuSpacingEnd origin = {SPU_NO_ADDRESS, false};

static SpuSpacingEnd word(guint32 address)
{
    return (SpuSpacingEnd){address, false};
}

static SpuSpacingEnd place(guint32 address)
{
    return (SpuSpacingEnd){address, true};
}

static void add(Finder *self, SpuSpacing spacing)
{
    guint32 from = spacing.from.address == SPU_NO_ADDRESS ? 0 : spacing.from.address;
    if (MIN(from, spacing.to.address) <= self->last && MAX(from, spacing.to.address) >= self->first)
        g_array_append_val(self->spacings, spacing);
}

static void add_exact(Finder *self, SpuSpacingKind kind, SpuSpacingEnd from, SpuSpacingEnd to, guint32 owner)
{
    gint32 distance = (gint32)(to.address - (from.address == SPU_NO_ADDRESS ? 0 : from.address));
    add(self, (SpuSpacing){kind, from, to, distance, distance, owner, SPU_NO_ADDRESS});
}

static void add_guard(Finder *self, guint32 hint, guint32 target, guint32 guard, gint32 within)
{
    if (guard != SPU_NO_ADDRESS)
        add(self, (SpuSpacing){SPU_SPACING_GUARD, place(target), word(guard), 0, 4 * within, guard, hint});
}

static void add_guards(Finder *self, guint32 hint, guint32 target)
{
    SpuHintedRun run = spu_hinted_run(self->program, target);
    if (!run.can_hang) {
        add(self,
            (SpuSpacing){SPU_SPACING_UNGUARDED, place(target), word(run.last), 0, 4 * (SPU_HANG_RUN - 2), hint, hint});
        return;
    }
    add_guard(self, hint, target, run.first_guard, SPU_FIRST_GUARD_WITHIN);
    add_guard(self, hint, target, run.second_guard, SPU_SECOND_GUARD_WITHIN);
}

static void add_hints(Finder *self)
{
    for (guint32 at = 0; at < 4 * self->program->n_words; at += 4) {
        if (!(spu_program_insn(self->program, at)->flags & SPU_IS_HINT) || !spu_program_is_code(self->program, at))
            continue;
        guint32 branch = spu_program_hinted_branch(self->program, at), target = spu_program_target(self->program, at);
        if (spu_program_is_code(self->program, branch) &&
            spu_program_insn(self->program, branch)->flags & SPU_IS_BRANCH)
            add(self, (SpuSpacing){SPU_SPACING_HINT, word(at), word(branch), -SPU_HINT_REACH_BYTES,
                                   SPU_HINT_REACH_BYTES - 4, at, at});
        if (spu_program_is_code(self->program, target))
            add_guards(self, at, target);
    }
}

static void add_reference(Finder *self, const SpuRelocation *relocation)
{
    const SpuProgram *program = self->program;
    const SpuSymbol *symbol = &program->symbols[relocation->symbol];
    if (symbol->section < 0 || !(program->sections[symbol->section].flags & SPU_SECTION_CODE))
        return;
    guint32 target = symbol->value + (guint32)relocation->addend, owner = relocation->offset & ~3u;
    if (relocation->addend && target < SPU_LOCAL_STORE_SIZE) {
        bool is_dot = symbol->flags & SPU_SYMBOL_ANONYMOUS && symbol->value == owner;
        add_exact(self, SPU_SPACING_COUNTED, (SpuSpacingEnd){symbol->value, !is_dot},
                  (SpuSpacingEnd){target, !spu_relocation_names_hinted_branch(relocation->type)}, owner);
    }
}

static void add_bare_numbers(Finder *self)
{
    const SpuProgram *program = self->program;
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuInsn *insn = spu_program_insn(program, at);
        guint32 target = spu_program_target(program, at);
        guint count;
        if (!spu_program_is_code(program, at) || spu_program_relocations_at(program, at, &count))
            continue;
        SpuSpacingEnd from = spu_op_has_operand(insn->op, SPU_OPERAND_REL18) ? word(at) : origin;
        if (insn->flags & SPU_IS_BRANCH && spu_program_is_code(program, target))
            add_exact(self, SPU_SPACING_NUMBERED, from, place(target), at);
        else if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE) && spu_program_word(program, target)->kind == SPU_WORD_DATA)
            add_exact(self, SPU_SPACING_NUMBERED, from, word(target & ~3u), at);
    }
}

static void add_origin_directives(Finder *self)
{
    for (guint i = 0; i < self->program->n_statements; i++) {
        const SpuStatement *statement = &self->program->statements[i];
        if (statement->kind == SPU_STATEMENT_DATA && g_ascii_strncasecmp(statement->text, ".org ", 5) == 0 &&
            statement->offset >= 4 && spu_program_word(self->program, statement->offset - 4)->kind != SPU_WORD_OUTSIDE)
            add_exact(self, SPU_SPACING_ORG, origin, place(statement->offset & ~3u), statement->offset & ~3u);
    }
}

static void add_pins(Finder *self)
{
    for (guint32 at = 0, user; at < 4 * self->program->n_words; at += 4) {
        SpuPin pin = spu_pin_at(self->analysis, at, &user);
        if (pin == SPU_PIN_NONE)
            continue;
        bool follows_pin = at > 0 && spu_is_pinned(self->analysis, at - 4);
        add_exact(self, SPU_SPACING_PINNED, place(at), word(at), user);
        if (follows_pin)
            add_exact(self, SPU_SPACING_PINNED, word(at - 4), word(at), user);
        if (pin == SPU_PIN_ACCESS && (!follows_pin || at % SPU_QUAD_BYTES == 0))
            add_exact(self, SPU_SPACING_ACCESSED, origin, word(at), user);
    }
}

static void add_measured_labels(Finder *self)
{
    const SpuSymbol *previous = NULL;
    for (guint i = 0; i < self->program->n_symbols; i++) {
        const SpuSymbol *symbol = &self->program->symbols[i];
        if (!(symbol->flags & SPU_SYMBOL_MEASURED) || symbol->section < 0 ||
            !(self->program->sections[symbol->section].flags & SPU_SECTION_CODE))
            continue;
        if (previous)
            add_exact(self, SPU_SPACING_MEASURED, place(previous->value), place(symbol->value),
                      MIN(previous->value, symbol->value));
        previous = symbol;
    }
}

static void add_fixed_blocks(Finder *self)
{
    const SpuFlow *flow = self->analysis->flow;
    for (const SpuBlock *block = flow->blocks; block < flow->blocks + flow->n_blocks; block++) {
        if (block->last < self->first || block->first > self->last)
            continue;
        add_exact(self, SPU_SPACING_FIXED, origin, place(block->first), block->first);
        add_exact(self, SPU_SPACING_FIXED, origin, place(block->last + 4), block->last);
    }
}

static void add_unaligned_data(Finder *self)
{
    gint32 section = SPU_NONE;
    bool follows_code = false;
    for (guint i = 0; i < self->program->n_statements; i++) {
        const SpuStatement *statement = &self->program->statements[i];
        if (statement->kind == SPU_STATEMENT_INSTRUCTION) {
            section = statement->section;
            follows_code |= statement->offset >= self->first && statement->offset <= self->last;
        } else if (statement->section != section) {
            continue;
        } else if (statement->kind == SPU_STATEMENT_ALIGN && statement->alignment_power >= QUADWORD_POWER) {
            follows_code = false;
        } else if (statement->kind == SPU_STATEMENT_DATA && follows_code &&
                   spu_program_word(self->program, statement->offset)->kind == SPU_WORD_DATA) {
            add_exact(self, SPU_SPACING_DATA, origin, word(statement->offset & ~3u), statement->offset & ~3u);
            follows_code = false;
        }
    }
}

static GArray *find_in_whole_program(const SpuAnalysis *analysis)
{
    Finder self = {analysis, analysis->program, 0, G_MAXUINT32, g_array_new(FALSE, FALSE, sizeof(SpuSpacing))};
    add_hints(&self);
    for (guint i = 0; i < self.program->n_relocations; i++)
        add_reference(&self, &self.program->relocations[i]);
    add_bare_numbers(&self);
    add_origin_directives(&self);
    add_pins(&self);
    add_measured_labels(&self);
    add_unaligned_data(&self);
    return self.spacings;
}

/* Advice asks about every loop, so the program is searched once. Which data would shift depends on the range. */
GArray *spu_spacings_find(SpuRevision *revision, guint32 first, guint32 last)
{
    Finder self = {revision->analysis, revision->program, first, last, g_array_new(FALSE, FALSE, sizeof(SpuSpacing))};
    if (g_once_init_enter(&revision->spacings))
        g_once_init_leave(&revision->spacings, find_in_whole_program(revision->analysis));
    if (self.program->fixed_addresses)
        add_fixed_blocks(&self);
    bool has_data = false;
    for (guint i = 0; i < revision->spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(revision->spacings, SpuSpacing, i);
        if (spacing->kind == SPU_SPACING_DATA)
            has_data = true;
        else
            add(&self, *spacing);
    }
    if (has_data)
        add_unaligned_data(&self);
    return self.spacings;
}

bool spu_spacing_holds(const SpuSpacing *self, SpuSpacingMap map, gconstpointer data)
{
    guint32 from_lowest = 0, from_highest = 0, to_lowest, to_highest;
    if (self->from.address != SPU_NO_ADDRESS && !map(data, self->from, &from_lowest, &from_highest))
        return true;
    if (!map(data, self->to, &to_lowest, &to_highest))
        return self->kind != SPU_SPACING_ACCESSED && self->kind != SPU_SPACING_PINNED;
    if (self->kind == SPU_SPACING_DATA || self->kind == SPU_SPACING_ACCESSED)
        return (to_lowest - (guint32)self->least) % SPU_QUAD_BYTES == 0;
    return (gint32)(to_lowest - from_highest) <= self->most && (gint32)(to_highest - from_lowest) >= self->least;
}

SpuPhrase *spu_spacing_describe(const SpuSpacing *self, const SpuAnalysis *analysis)
{
    const SpuProgram *program = analysis->program;
    guint line = spu_program_line(program, self->owner), far_line = spu_program_line(program, self->to.address);
    switch (self->kind) {
    case SPU_SPACING_HINT:
        return spu_phrase_new(N_("the hint on line %u would be out of reach of its branch on line %u; keep them "
                                 "within 255 instructions"),
                              line, far_line);
    case SPU_SPACING_GUARD:
        return spu_phrase_new(N_("the hbrp on line %u keeps the SPU from hanging in this long hinted stretch; keep it "
                                 "within %d instructions of line %u"),
                              line, self->most / 4, spu_program_line(program, self->from.address));
    case SPU_SPACING_UNGUARDED:
        return spu_phrase_new(N_("the stretch that line %u hints would grow long enough to hang the SPU; add two hbrp "
                                 "first"),
                              line);
    case SPU_SPACING_COUNTED:
        return spu_phrase_new(N_("line %u counts %d bytes to its target, and that distance would change; name the "
                                 "target with a label instead"),
                              line, self->least);
    case SPU_SPACING_MEASURED:
        return spu_phrase_new(N_("the program measures the code from line %u on, and its size would change; reorder "
                                 "it without adding or removing instructions"),
                              line);
    case SPU_SPACING_FIXED:
        return spu_phrase_new(N_("this code has no relocations, so an address cannot be told from a number and the "
                                 "block of line %u must keep its place and size; reorder inside it, using the no-ops "
                                 "that it has"),
                              line);
    case SPU_SPACING_PINNED:
    case SPU_SPACING_ACCESSED:
        return spu_pin_describe(analysis, self->to.address);
    case SPU_SPACING_NUMBERED:
        return spu_phrase_new(N_("line %u relies on an address that is written as a number, and the code before that "
                                 "address would change its size; use a label instead"),
                              line);
    case SPU_SPACING_ORG:
        return spu_phrase_new(
            N_("the code before the .org on line %u would change its size; make the change in the text instead"), line);
    default:
        return spu_phrase_new(N_("the data on line %u would shift within its quadword; put .align 4 before it"), line);
    }
}

bool spu_spacing_refuse(const SpuSpacing *self, const SpuAnalysis *analysis, const char *kind, SpuMessages *messages)
{
    SpuPosition position = spu_program_position(analysis->program, self->owner);
    spu_messages_add(messages, SPU_SEVERITY_ERROR, kind, &position, spu_spacing_describe(self, analysis));
    return false;
}
