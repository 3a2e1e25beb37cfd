#include "analysis/room.h"

#include "analysis/analysis-private.h"
#include "analysis/dependence.h"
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
    guint32 own_end; /* of the sections that the linker made */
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
    return (spu_op_has_operand(insn->op, SPU_OPERAND_BASE) && insn->flags & (SPU_IS_LOAD | SPU_IS_STORE) &&
            insn->ra == reg) ||
           (spu_channel_use(insn) == SPU_CHANNEL_WRITTEN && insn->immediate == SPU_CH_LSA && insn->rt == reg);
}

typedef enum { USE_HARMLESS, USE_PASSED_ON, USE_FOUND } Use;

/* A number may be compared, or taken from another. A value from outside may be anything but a whole address,
 * which it still is after masks and shifts; added to another register it is an index. */
static Use use_of(const SpuInsn *insn, guint reg, bool is_number)
{
    SpuLinear form;
    bool is_linear = spu_linear_result(insn, &form);
    if (spu_copy_source(insn) == reg || (is_linear && form.n_terms == 1 && form.terms[0].factor == 1))
        return USE_PASSED_ON;
    if (!is_number && is_address_operand(insn, reg))
        return USE_FOUND;
    if (!is_number)
        return spu_is_computation(insn) && !spu_is_comparison(insn) && !(is_linear && form.n_terms > 1) &&
                       !(spu_count_data_operands(insn) && reg != insn->reads[0] &&
                         reg != insn->reads[spu_count_data_operands(insn) - 1])
                   ? USE_PASSED_ON
                   : USE_HARMLESS;
    for (guint i = 0; is_linear && i < form.n_terms; i++)
        if (form.terms[i].reg == reg && form.terms[i].factor == G_MAXUINT32)
            return USE_HARMLESS;
    return spu_is_comparison(insn) || insn->flags & SPU_IS_HALT ? USE_HARMLESS : USE_FOUND;
}

typedef struct {
    guint32 address;
    guint reg;
} Holder;

static void visit(GArray *pending, GHashTable *seen, guint32 address, guint reg)
{
    if (g_hash_table_add(seen, GUINT_TO_POINTER(address * SPU_N_REGISTERS + reg)))
        g_array_append_vals(pending, &((Holder){address, reg}), 1);
}

/* The loads that name the variable or the slot of the frame that @store does. */
static void visit_reloads(Surveyor *self, GArray *pending, GHashTable *seen, guint32 store)
{
    const SpuInsn *insn = spu_program_insn(self->program, store);
    const SpuFunction *function = &self->flow->functions[spu_flow_block_at(self->flow, store)->function];
    guint32 target = spu_program_target(self->program, store);
    bool is_slot = is_address_operand(insn, SPU_REGISTER_STACK);
    if (!is_slot && target == SPU_NO_ADDRESS)
        return;
    for (guint32 at = is_slot ? function->first : 0; at <= (is_slot ? function->last : 4 * self->program->n_words);
         at += 4, self->steps_left--) {
        const SpuInsn *load = spu_program_insn(self->program, at);
        if (spu_program_is_code(self->program, at) && load->flags & SPU_IS_LOAD &&
            (is_slot ? is_address_operand(load, SPU_REGISTER_STACK) && load->immediate == insn->immediate
                     : spu_program_target(self->program, at) / SPU_QUAD_BYTES == target / SPU_QUAD_BYTES))
            visit(pending, seen, at + 4, load->write);
    }
}

/* Whether what @first holds can come to be used as an address. */
static bool may_be_address(Surveyor *self, Holder first, bool is_number)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Holder));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    visit(pending, seen, first.address, first.reg);
    for (guint i = 0; i < pending->len; i++) {
        Holder holder = g_array_index(pending, Holder, i);
        const SpuBlock *block = spu_flow_block_at(self->flow, holder.address);
        const SpuInsn *insn = spu_program_insn(self->program, holder.address);
        Use use = spu_insn_reads(insn, holder.reg) ? use_of(insn, holder.reg, is_number) : USE_HARMLESS;
        if (use == USE_FOUND || --self->steps_left < 0)
            return true;
        if (use == USE_PASSED_ON)
            visit(pending, seen, holder.address + 4, insn->write);
        if (block && !is_number && insn->flags & SPU_IS_STORE && insn->rt == holder.reg)
            visit_reloads(self, pending, seen, holder.address);
        if (!block || insn->write == holder.reg)
            continue;
        if (holder.address < block->last) {
            visit(pending, seen, holder.address + 4, holder.reg);
            continue;
        }
        guint32 callee = spu_callee(self->program, block->last);
        bool is_lost = block->returns ? holder.reg == SPU_REGISTER_FIRST_ARGUMENT
                                      : insn->flags & SPU_IS_INDIRECT && holder.reg <= SPU_REGISTER_LAST_ARGUMENT;
        if (is_number && is_lost)
            return true;
        if (callee != SPU_NO_ADDRESS)
            visit(pending, seen, callee, holder.reg);
        for (guint nth = 0; nth < block->n_successors; nth++)
            visit(pending, seen, spu_flow_successor(self->flow, block, nth)->first, holder.reg);
    }
    return false;
}

/* @where makes or holds it. */
static void note_number(Surveyor *self, guint32 number, guint32 where, bool is_made)
{
    const SpuSection *section = spu_program_section_at(self->program, number);
    g_hash_table_add(self->numbers, GUINT_TO_POINTER(number));
    if (number < self->own_end || number >= self->room.end || section ||
        (is_made && !may_be_address(self, (Holder){where + 4, spu_program_insn(self->program, where)->write}, true)))
        return;
    if (number <= self->room.first)
        deny(self, SPU_ROOM_HEAP, where);
    limit(self, number, where);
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
                note_number(self, value, at, true);
            } else if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE) &&
                       spu_program_target(self->program, at) != SPU_NO_ADDRESS) {
                note_number(self, spu_program_target(self->program, at), at, false);
            } else if (spu_channel_use(insn) == SPU_CHANNEL_READ &&
                       may_be_address(self, (Holder){at + 4, insn->write}, false)) {
                deny(self, SPU_ROOM_OUTSIDE, at);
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
    for (guint32 at = 0; at < self->own_end; at += 4)
        if (!spu_program_is_code(self->program, at))
            note_number(self, spu_read_word(self->program->image + at), at, false);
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
    guint32 first = MAX((self.own_end + BUFFER_ALIGNMENT - 1) & -BUFFER_ALIGNMENT,
                        (program->end + SPU_QUAD_BYTES - 1) & -SPU_QUAD_BYTES);
    self.room = (SpuRoom){SPU_ROOM_FOUND, first, SPU_LOCAL_STORE_SIZE, SPU_NO_ADDRESS};
    for (const SpuStatement *at = program->statements; at < program->statements + program->n_statements; at++)
        if (at->kind == SPU_STATEMENT_NOTE && g_str_equal(at->text, "keep-size"))
            deny(&self, SPU_ROOM_KEEPS_SIZE, SPU_NO_ADDRESS);
    if (program->entry == SPU_NO_ADDRESS)
        deny(&self, SPU_ROOM_NOT_WHOLE, SPU_NO_ADDRESS);
    survey_code(&self);
    for (guint i = 0; i < N_ENTRY_ARGUMENTS && self.room.kind == SPU_ROOM_FOUND; i++)
        if (may_be_address(&self, (Holder){program->entry, SPU_REGISTER_FIRST_ARGUMENT + i}, false))
            deny(&self, SPU_ROOM_NOT_WHOLE, SPU_NO_ADDRESS);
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
