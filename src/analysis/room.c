#include "analysis/room.h"

#include "analysis/analysis-private.h"
#include "analysis/dependence.h"
#include "analysis/transfers.h"
#include "isa/channel.h"
#include "isa/registers.h"
#include "semantics/evaluate.h"
#include "semantics/facts.h"

#define BUFFER_ALIGNMENT 128
#define N_ENTRY_ARGUMENTS 4 /* the most that a loader passes; a program that takes a buffer in one is called */
#define MOST_OPEN_CALLS 100
#define MOST_STEPS (1 << 22)

typedef struct {
    const SpuProgram *program;
    const SpuFlow *flow;
    guint32 own_end;  /* of the sections that the linker made */
    guint32 open_end; /* from here on, nothing says how far an object goes */
    SpuRoom room;
    GHashTable *numbers; /* every number that it makes or holds */
    gint64 steps_left;
} Surveyor;

static void deny(Surveyor *self, SpuRoomKind kind, guint32 blamed)
{
    if (self->room.kind == SPU_ROOM_FOUND)
        self->room = (SpuRoom){kind, self->room.first, self->room.first, blamed};
}

static void limit(Surveyor *self, gint64 end, guint32 blamed)
{
    end = MAX(end, self->room.first) & -(gint64)SPU_QUAD_BYTES;
    if (end < self->room.end) {
        self->room.end = (guint32)end;
        self->room.blamed = blamed;
    }
}

static bool is_address_operand(const SpuInsn *insn, guint reg)
{
    if (!(insn->flags & (SPU_IS_LOAD | SPU_IS_STORE)))
        return spu_channel_use(insn) == SPU_CHANNEL_WRITTEN && insn->immediate == SPU_CH_LSA && insn->rt == reg;
    return spu_op_has_operand(insn->op, SPU_OPERAND_RB)
               ? insn->ra == reg || insn->rb == reg
               : spu_op_has_operand(insn->op, SPU_OPERAND_BASE) && insn->ra == reg;
}

typedef enum { USE_HARMLESS, USE_PASSED_ON, USE_FOUND } Use;

/* A number may be compared, or taken from another. A value from outside may have no part in an address, since nothing
 * bounds it even as an index. */
static Use use_of(const SpuInsn *insn, guint reg, bool is_number)
{
    SpuLinear form;
    bool is_linear = spu_linear_result(insn, &form);
    if (spu_copy_source(insn) == reg || (is_linear && form.n_terms == 1 && form.terms[0].factor == 1))
        return USE_PASSED_ON;
    if (!is_number && is_address_operand(insn, reg))
        return USE_FOUND;
    if (!is_number) {
        guint n_data = spu_count_data_operands(insn);
        bool only_steers = n_data && reg != insn->reads[0] && reg != insn->reads[n_data - 1];
        return spu_is_computation(insn) && !spu_is_comparison(insn) && !only_steers ? USE_PASSED_ON : USE_HARMLESS;
    }
    for (guint i = 0; is_linear && i < form.n_terms; i++)
        if (form.terms[i].reg == reg && form.terms[i].factor == G_MAXUINT32)
            return USE_HARMLESS;
    return spu_is_comparison(insn) || insn->flags & SPU_IS_HALT ? USE_HARMLESS : USE_FOUND;
}

typedef struct {
    guint32 address;
    guint reg;
    guint32 value; /* where a constant is followed */
} Holder;

typedef struct {
    GArray *pending; /* Holder */
    GHashTable *seen;
} Walk;

static Walk walk_new(void)
{
    return (Walk){g_array_new(FALSE, FALSE, sizeof(Holder)), g_hash_table_new(NULL, NULL)};
}

static void walk_clear(Walk *self)
{
    g_array_unref(self->pending);
    g_hash_table_unref(self->seen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static void visit(Walk *walk, guint32 address, guint reg, guint32 value)
{
    if (g_hash_table_add(walk->seen, GUINT_TO_POINTER(address * (SPU_N_REGISTERS + 1) + reg)))
        g_array_append_vals(walk->pending, &((Holder){address, reg, value}), 1);
}

/* Wherever the register is still held after @holder's instruction, but for returns and calls through a register. */
static void visit_next(const Surveyor *self, Walk *walk, Holder holder)
{
    const SpuBlock *block = spu_flow_block_at(self->flow, holder.address);
    if (!block || spu_program_insn(self->program, holder.address)->write == holder.reg)
        return;
    if (holder.address < block->last) {
        visit(walk, holder.address + 4, holder.reg, holder.value);
        return;
    }
    guint32 callee = spu_callee(self->program, block->last);
    if (callee != SPU_NO_ADDRESS)
        visit(walk, callee, holder.reg, holder.value);
    for (guint nth = 0; nth < block->n_successors; nth++)
        visit(walk, spu_flow_successor(self->flow, block, nth)->first, holder.reg, holder.value);
}

/* Whether it is a result, or an argument of a function that is not known. */
static bool is_handed_over(const Surveyor *self, Holder holder)
{
    const SpuBlock *block = spu_flow_block_at(self->flow, holder.address);
    const SpuInsn *insn = spu_program_insn(self->program, holder.address);
    return block && insn->flags & SPU_IS_INDIRECT && insn->write != holder.reg &&
           (block->returns ? holder.reg == SPU_REGISTER_FIRST_ARGUMENT : holder.reg <= SPU_REGISTER_LAST_ARGUMENT);
}

/* Whether the number that the instruction at @maker leaves in its register can come to be used as an address. */
static bool may_be_address(Surveyor *self, guint32 maker)
{
    g_auto(Walk) walk = walk_new();
    visit(&walk, maker + 4, spu_program_insn(self->program, maker)->write, 0);
    for (guint i = 0; i < walk.pending->len; i++) {
        Holder holder = g_array_index(walk.pending, Holder, i);
        const SpuInsn *insn = spu_program_insn(self->program, holder.address);
        Use use = spu_insn_reads(insn, holder.reg) ? use_of(insn, holder.reg, true) : USE_HARMLESS;
        if (use == USE_FOUND || is_handed_over(self, holder) || --self->steps_left < 0)
            return true;
        if (use == USE_PASSED_ON)
            visit(&walk, holder.address + 4, insn->write, 0);
        visit_next(self, &walk, holder);
    }
    return false;
}

/* The loads that may see what is written at @target, which may be SPU_NO_ADDRESS. */
static void visit_loads(Surveyor *self, Walk *walk, guint32 target)
{
    for (guint32 at = 0; at < 4 * self->program->n_words; at += 4, self->steps_left--) {
        const SpuInsn *load = spu_program_insn(self->program, at);
        if (!spu_program_is_code(self->program, at) || !(load->flags & SPU_IS_LOAD))
            continue;
        guint32 source = spu_program_target(self->program, at);
        const SpuSection *section = source == SPU_NO_ADDRESS ? NULL : spu_program_section_at(self->program, source);
        if (target == SPU_NO_ADDRESS ? !section || section->flags & SPU_SECTION_WRITABLE
                                     : source == SPU_NO_ADDRESS || source / SPU_QUAD_BYTES == target / SPU_QUAD_BYTES)
            visit(walk, at + 4, load->write, 0);
    }
}

/* A result goes back to any call, and an argument to any function. */
static void visit_takers(Surveyor *self, Walk *walk, bool is_result, guint reg)
{
    const SpuFlow *flow = self->flow;
    for (guint i = 0; is_result && i < flow->n_blocks; i++, self->steps_left--)
        if (spu_is_call(self->program, flow->blocks[i].last))
            visit(walk, flow->blocks[i].last + 4, reg, 0);
    for (guint i = 0; !is_result && i < flow->n_functions; i++, self->steps_left--)
        visit(walk, flow->functions[i].first, reg, 0);
}

/* Whether a value from outside, which the pending holders of @walk have, can come to have a part in an address.
 * What @walk has seen before is known to be harmless. */
static bool may_steer_access(Surveyor *self, Walk *walk)
{
    while (walk->pending->len > 0) {
        Holder holder = g_array_index(walk->pending, Holder, walk->pending->len - 1);
        g_array_set_size(walk->pending, walk->pending->len - 1);
        const SpuBlock *block = spu_flow_block_at(self->flow, holder.address);
        if (!block)
            continue;
        const SpuInsn *insn = spu_program_insn(self->program, holder.address);
        Use use = spu_insn_reads(insn, holder.reg) ? use_of(insn, holder.reg, false) : USE_HARMLESS;
        if (use == USE_FOUND || --self->steps_left < 0)
            return true;
        if (use == USE_PASSED_ON)
            visit(walk, holder.address + 4, insn->write, 0);
        if (insn->flags & SPU_IS_STORE && insn->rt == holder.reg)
            visit_loads(self, walk, spu_program_target(self->program, holder.address));
        if (is_handed_over(self, holder))
            visit_takers(self, walk, block->returns, holder.reg);
        visit_next(self, walk, holder);
    }
    return false;
}

/* Values come from outside in the entry's arguments, through channels and by DMA. */
static void survey_inputs(Surveyor *self)
{
    g_auto(Walk) walk = walk_new();
    for (guint i = 0; i < N_ENTRY_ARGUMENTS; i++)
        visit(&walk, self->program->entry, SPU_REGISTER_FIRST_ARGUMENT + i, 0);
    if (may_steer_access(self, &walk))
        deny(self, SPU_ROOM_NOT_WHOLE, SPU_NO_ADDRESS);
    for (guint32 at = 0; at < 4 * self->program->n_words && self->room.kind == SPU_ROOM_FOUND; at += 4) {
        if (!spu_flow_block_at(self->flow, at))
            continue;
        const SpuInsn *insn = spu_program_insn(self->program, at);
        bool is_get = spu_may_start_get(self->program, self->flow, at);
        if (is_get)
            visit_loads(self, &walk, SPU_NO_ADDRESS);
        else if (spu_channel_use(insn) == SPU_CHANNEL_READ)
            visit(&walk, at + 4, insn->write, 0);
        if (may_steer_access(self, &walk))
            deny(self, is_get ? SPU_ROOM_FETCHED : SPU_ROOM_OUTSIDE, at);
    }
}

/* How a word has a number: as the whole address of its access, as data, or as the result that it leaves. */
typedef enum { HAVING_ACCESS, HAVING_DATA, HAVING_RESULT } Having;

static void note_number(Surveyor *self, guint32 number, guint32 where, Having having)
{
    bool is_open = number >= self->open_end && number < self->own_end && having != HAVING_ACCESS;
    bool is_past = number >= self->own_end && number < self->room.end && !spu_program_section_at(self->program, number);
    if (!(is_open || is_past) || (having == HAVING_RESULT && !may_be_address(self, where)))
        return;
    if (number <= self->room.first)
        deny(self, is_open ? SPU_ROOM_OPEN_END : SPU_ROOM_HEAP, where);
    limit(self, number, where);
}

/* Constants may be added to the address of data far from where it is made, and lead out of its object. */
static void note_offsets(Surveyor *self, guint32 number, guint32 maker)
{
    const SpuSection *section = spu_program_section_at(self->program, number);
    if (!section || section->flags & SPU_SECTION_CODE)
        return;
    g_auto(Walk) walk = walk_new();
    visit(&walk, maker + 4, spu_program_insn(self->program, maker)->write, number);
    for (guint i = 0; i < walk.pending->len && self->room.kind == SPU_ROOM_FOUND; i++) {
        Holder holder = g_array_index(walk.pending, Holder, i);
        const SpuInsn *insn = spu_program_insn(self->program, holder.address);
        bool is_access = insn->flags & (SPU_IS_LOAD | SPU_IS_STORE);
        SpuLinear form = is_access ? spu_linear_address(insn, holder.address) : (SpuLinear){0};
        if (--self->steps_left < 0)
            deny(self, SPU_ROOM_OPEN_END, maker);
        if ((is_access || spu_linear_result(insn, &form)) && form.n_terms == 1 && form.terms[0].reg == holder.reg &&
            form.terms[0].factor == 1) {
            note_number(self, holder.value + form.constant, holder.address, is_access ? HAVING_ACCESS : HAVING_RESULT);
            if (!is_access)
                visit(&walk, holder.address + 4, insn->write, holder.value + form.constant);
        } else if (spu_copy_source(insn) == holder.reg) {
            visit(&walk, holder.address + 4, insn->write, holder.value);
        }
        visit_next(self, &walk, holder);
    }
}

/* Where the data begins that no size closes: at the last label of the last section, or else at that section. */
static guint32 find_open_end(const SpuProgram *program, guint32 own_end)
{
    const SpuSection *last = spu_program_section_at(program, own_end - 1);
    if (!last || last->flags & SPU_SECTION_CODE)
        return own_end;
    guint32 open_end = last->address;
    for (const SpuSymbol *at = program->symbols; at < program->symbols + program->n_symbols; at++)
        if (at->section == last - program->sections && at->value < own_end && !g_str_has_prefix(at->name, ".L"))
            open_end = MAX(open_end, at->value + at->size);
    return open_end;
}

typedef struct {
    SpuRegisters known;
    SpuWords values[SPU_N_REGISTERS + 1];
} Constants;

static bool evaluate(Constants *constants, const SpuInsn *insn)
{
    SpuWords inputs[SPU_MAX_READS];
    bool is_known = insn->write != SPU_NO_REGISTER;
    for (guint i = 0; i < SPU_MAX_READS; i++) {
        is_known &= insn->reads[i] == SPU_NO_REGISTER || spu_registers_has(constants->known, insn->reads[i]);
        inputs[i] = constants->values[insn->reads[i]];
    }
    is_known = is_known && spu_evaluate(insn, inputs, &constants->values[insn->write]);
    (is_known ? spu_registers_add : spu_registers_remove)(&constants->known, insn->write);
    return is_known;
}

/* What @insn, which writes the stack pointer, adds to it. */
static bool find_frame(const Constants *constants, const SpuInsn *insn, gint32 *added)
{
    SpuLinear form;
    guint own = 0;
    if (!spu_linear_result(insn, &form))
        return false;
    for (guint i = 0; i < form.n_terms; i++) {
        if (form.terms[i].reg == SPU_REGISTER_STACK)
            own += form.terms[i].factor;
        else if (spu_registers_has(constants->known, form.terms[i].reg))
            form.constant += form.terms[i].factor * constants->values[form.terms[i].reg].words[0];
        else
            return false;
    }
    *added = (gint32)form.constant;
    return own == 1;
}

/* The start-up code of the C library puts the size of the stack in the pointer's second word. */
static bool keeps_preferred_word(const Constants *constants, const SpuInsn *insn)
{
    return insn->op == SPU_OP_SELB && insn->ra == insn->rt && spu_registers_has(constants->known, insn->rc) &&
           constants->values[insn->rc].words[0] == 0;
}

/* Without recursion, the stack is no deeper than all frames together. */
static void survey_code(Surveyor *self)
{
    g_autofree Constants *constants = g_new0(Constants, 1);
    gint64 depth = SPU_SAFE_STACK_BYTES, top = G_MAXINT64;
    guint32 setter = SPU_NO_ADDRESS;
    for (const SpuBlock *block = self->flow->blocks; block < self->flow->blocks + self->flow->n_blocks; block++) {
        constants->known = (SpuRegisters){{0}};
        for (guint32 at = block->first; at <= block->last; at += 4) {
            const SpuInsn *insn = spu_program_insn(self->program, at);
            gint32 added = 0;
            bool is_frame = insn->write == SPU_REGISTER_STACK &&
                            (find_frame(constants, insn, &added) || keeps_preferred_word(constants, insn));
            bool is_known = evaluate(constants, insn);
            guint32 value = constants->values[insn->write].words[0];
            if (insn->write == SPU_REGISTER_STACK && !is_frame && !is_known) {
                deny(self, SPU_ROOM_VARIED_FRAME, at);
            } else if (insn->write == SPU_REGISTER_STACK && !is_frame) {
                top = MIN(top, value);
                setter = at;
            } else if (is_known && !is_frame) {
                g_hash_table_add(self->numbers, GUINT_TO_POINTER(value));
                note_number(self, value, at, HAVING_RESULT);
                note_offsets(self, value, at);
            } else if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE) &&
                       spu_program_target(self->program, at) != SPU_NO_ADDRESS) {
                note_number(self, spu_program_target(self->program, at), at, HAVING_ACCESS);
            }
            depth -= is_frame ? MIN(added, 0) : 0;
        }
    }
    if (setter == SPU_NO_ADDRESS)
        deny(self, SPU_ROOM_NOT_WHOLE, SPU_NO_ADDRESS);
    else if (top > self->own_end)
        limit(self, top - depth, setter);
}

static void survey_data(Surveyor *self)
{
    for (guint32 at = 0; at < self->own_end; at += 4) {
        if (spu_program_is_code(self->program, at))
            continue;
        guint32 number = spu_read_word(self->program->image + at);
        g_hash_table_add(self->numbers, GUINT_TO_POINTER(number));
        note_number(self, number, at, HAVING_DATA);
    }
}

/* A call or jump through a register may go to any function whose address the program has. */
static guint deepest_taken(const Surveyor *self, const guint *depths)
{
    guint most = 0;
    for (const SpuFunction *at = self->flow->functions; at < self->flow->functions + self->flow->n_functions; at++)
        if (at->first != self->program->entry && g_hash_table_contains(self->numbers, GUINT_TO_POINTER(at->first)))
            most = MAX(most, depths[spu_flow_block_at(self->flow, at->first) - self->flow->blocks]);
    return most;
}

/* How many calls may be open at once from @block on, as far as @depths know. */
static guint depth_of(const Surveyor *self, const SpuBlock *block, const guint *depths, guint taken)
{
    const SpuBlock *callee = spu_flow_block_at(self->flow, spu_callee(self->program, block->last));
    bool is_indirect = spu_program_insn(self->program, block->last)->flags & SPU_IS_INDIRECT && !block->returns;
    guint depth = spu_is_call(self->program, block->last) + (callee        ? depths[callee - self->flow->blocks]
                                                             : is_indirect ? taken
                                                                           : 0);
    for (guint nth = 0; nth < block->n_successors; nth++)
        depth = MAX(depth, depths[spu_flow_successor(self->flow, block, nth) - self->flow->blocks]);
    return depth;
}

/* The depths settle unless there is recursion. */
static void survey_calls(Surveyor *self)
{
    g_autofree guint *depths = g_new0(guint, self->flow->n_blocks + 1);
    for (bool has_grown = true; has_grown && self->room.kind == SPU_ROOM_FOUND;) {
        guint taken = deepest_taken(self, depths);
        has_grown = false;
        for (guint i = self->flow->n_blocks; i-- > 0;) {
            guint depth = depth_of(self, &self->flow->blocks[i], depths, taken);
            has_grown |= depth > depths[i];
            depths[i] = depth;
            if (depth > MOST_OPEN_CALLS)
                deny(self, SPU_ROOM_RECURSION, self->flow->blocks[i].last);
        }
    }
}

static SpuRoom *find_room(const SpuAnalysis *analysis)
{
    const SpuProgram *program = analysis->program;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Surveyor self = {program, analysis->flow, .numbers = numbers, .steps_left = MOST_STEPS};
    for (const SpuSection *section = program->sections; section < program->sections + program->n_sections; section++)
        if (!strstr(section->name, SPU_ADDED_SECTION_SUFFIX))
            self.own_end = MAX(self.own_end, section->address + section->size);
    self.open_end = find_open_end(program, self.own_end);
    guint32 first = MAX((self.own_end + BUFFER_ALIGNMENT - 1) & -BUFFER_ALIGNMENT,
                        (program->end + SPU_QUAD_BYTES - 1) & -SPU_QUAD_BYTES);
    self.room = (SpuRoom){SPU_ROOM_FOUND, first, SPU_LOCAL_STORE_SIZE, SPU_NO_ADDRESS};
    for (const SpuStatement *at = program->statements; at < program->statements + program->n_statements; at++)
        if (at->kind == SPU_STATEMENT_NOTE && g_str_equal(at->text, "keep-size"))
            deny(&self, SPU_ROOM_KEEPS_SIZE, SPU_NO_ADDRESS);
    if (program->entry == SPU_NO_ADDRESS)
        deny(&self, SPU_ROOM_NOT_WHOLE, SPU_NO_ADDRESS);
    survey_code(&self);
    if (self.room.kind == SPU_ROOM_FOUND)
        survey_inputs(&self);
    survey_data(&self);
    survey_calls(&self);
    return g_memdup2(&self.room, sizeof self.room);
}

const SpuRoom *spu_room(const SpuAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->cache->room))
        g_once_init_leave(&analysis->cache->room, find_room(analysis));
    return analysis->cache->room;
}

SpuPhrase *spu_room_describe(const SpuAnalysis *analysis)
{
    const SpuRoom *room = spu_room(analysis);
    switch (room->kind) {
    case SPU_ROOM_NOT_WHOLE:
        return spu_phrase_new(N_("Code must keep its size, since this is no whole program that sets its own stack."));
    case SPU_ROOM_KEEPS_SIZE:
        return spu_phrase_new(N_("Code must keep its size, since this program lies inside a file that cannot grow; "
                                 "optimize it before it is embedded."));
    case SPU_ROOM_HEAP:
        return spu_phrase_new(
            N_("Code must keep its size, since 0x%x has the address of the program's end, where a heap "
               "may grow."),
            room->blamed);
    case SPU_ROOM_OUTSIDE:
        return spu_phrase_new(N_("Code must keep its size, since line %u reads an address from a channel, so a buffer "
                                 "may lie anywhere."),
                              spu_program_line(analysis->program, room->blamed));
    case SPU_ROOM_OPEN_END:
        return spu_phrase_new(N_("Code must keep its size, since 0x%x has the address of data with no known end, which "
                                 "may run on past the program's."),
                              room->blamed);
    case SPU_ROOM_FETCHED:
        return spu_phrase_new(
            N_("Code must keep its size, since the DMA on line %u may fetch an address, so a buffer may lie anywhere."),
            spu_program_line(analysis->program, room->blamed));
    case SPU_ROOM_RECURSION:
        return spu_phrase_new(
            N_("Code must keep its size, since the call on line %u may lead to recursion, so the stack "
               "has no bound."),
            spu_program_line(analysis->program, room->blamed));
    case SPU_ROOM_VARIED_FRAME:
        return spu_phrase_new(
            N_("Code must keep its size, since line %u moves the stack by an amount that is not known."),
            spu_program_line(analysis->program, room->blamed));
    default:
        return spu_phrase_new(N_("New code has %u bytes, from 0x%x up to the stack or a possible buffer."),
                              room->end - room->first, room->first);
    }
}
