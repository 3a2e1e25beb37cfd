/* Follows each address of code forwards from where it is made, to the jumps and accesses that use it. */
#include "analysis/pinned.h"

#include "analysis/analysis-private.h"
#include "isa/channel.h"
#include "isa/registers.h"
#include "semantics/facts.h"

#define LOAD_OFFSET_REGISTER 126 /* GCC's */
#define STOP_CALLS_PPE 0x2100    /* with a class in the low byte; the PPE reads the next word and skips it */
#define STEPS_PER_WORD 64        /* of all walks together; an address that is not followed pins all that it could */
#define LEAST_STEPS (1 << 20)
#define PIN_BITS 3u

typedef enum {
    SOURCE_LABEL,
    SOURCE_NUMBER, /* in code without relocations: it may only look like an address */
    SOURCE_LINK,   /* the return address of the function at the base */
    SOURCE_LOADED, /* a label that has been through memory: only its accesses count */
    SOURCE_ENTRY,  /* likewise, but in any word of the quadword that was loaded */
    SOURCE_TABLE,  /* data that holds labels: only the loads from it count */
} SourceKind;

/* Position-independent code subtracts a label from its real address, and adds that difference to other labels. */
typedef enum { ROLE_NONE, ROLE_MAKES_OFFSET, ROLE_ADDS_OFFSET } Role;

/* The registers that hold the address, and those that hold something computed from it. */
typedef struct {
    SpuRegisters exact, adjusted;
} Holders;

typedef struct {
    const SpuProgram *program;
    const SpuFlow *flow;
    guint32 *pins;
    guint32 *unpinned;   /* by word: leads to the next word that is not pinned, so that no range is filled twice */
    guint8 *roles;       /* Role, by word */
    bool *is_explained;  /* by block: the address that its jump adjusts is known */
    GHashTable *callers; /* the calls (a GArray of addresses) by callee; SPU_NO_ADDRESS for the indirect ones */
    GHashTable *stowed;  /* the labels (a GArray of addresses) that memory may hold, by place_of() */
    gint64 steps_left;

    /* Of the address that is being followed. */
    SourceKind kind;
    guint32 base;
    gint32 low, high; /* what may have been added to it */
    bool is_unbounded;
    guint32 user;
    SpuPin pin;
    guint serial, *block_serials, *word_serials;
    Holders *at_block;
    GArray *pending;
    GArray *table_loads; /* the addresses of the loads that a table reaches */
} Finder;

static guint next_unpinned(Finder *self, guint word)
{
    while (self->unpinned[word] != word)
        word = self->unpinned[word] = self->unpinned[self->unpinned[word]];
    return word;
}

static void pin_range(Finder *self, gint64 first, gint64 last, guint32 user, SpuPin pin)
{
    guint n_words = self->program->n_words;
    for (guint word = next_unpinned(self, CLAMP(first / 4, 0, n_words)); word < n_words && 4 * (gint64)word <= last;
         word = next_unpinned(self, word)) {
        if (spu_program_is_code(self->program, 4 * word))
            self->pins[word] = user | pin;
        self->unpinned[word] = word + 1;
    }
}

static const SpuFunction *function_at(const Finder *self, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(self->flow, address);
    return block ? &self->flow->functions[block->function] : NULL;
}

/* A computed address is taken to stay in its label's function, and not to lead back to what computes it. */
static void pin_around(Finder *self, guint32 base)
{
    const SpuFunction *function = function_at(self, base);
    gint64 first = (gint64)base + self->low, last = (gint64)base + self->high;
    if (self->is_unbounded && function) {
        first = self->kind == SOURCE_LINK                            ? base
                : self->user < base && self->user >= function->first ? self->user + 4
                                                                     : function->first;
        last = function->last;
    }
    if (self->pin == SPU_PIN_ACCESS)
        pin_range(self, first & -(gint64)SPU_QUAD_BYTES, last | (SPU_QUAD_BYTES - 1), self->user, self->pin);
    else
        pin_range(self, first, last, self->user, self->pin);
}

static void pin_after_calls(Finder *self, guint32 callee)
{
    const GArray *calls = g_hash_table_lookup(self->callers, GUINT_TO_POINTER(callee));
    for (guint i = 0; calls && i < calls->len; i++) {
        guint32 call = g_array_index(calls, guint32, i);
        /* The control flow knows of a return past a literal. */
        if (spu_program_is_code(self->program, call + 4))
            pin_around(self, call + 4);
    }
}

static void use(Finder *self, guint32 user, SpuPin pin)
{
    if (pin > self->pin) {
        self->pin = pin == SPU_PIN_JUMP && self->kind == SOURCE_LINK ? SPU_PIN_RETURN : pin;
        self->user = user;
    }
}

static void add_offset(Finder *self, guint32 address, gint32 offset)
{
    self->is_unbounded |= offset && self->word_serials[address / 4] == self->serial;
    self->word_serials[address / 4] = self->serial;
    self->low = MAX(self->low + MIN(offset, 0), -(gint32)SPU_LOCAL_STORE_SIZE);
    self->high = MIN(self->high + MAX(offset, 0), (gint32)SPU_LOCAL_STORE_SIZE);
}

static bool holds(const Holders *holders, guint reg)
{
    return spu_registers_has(spu_registers_union(holders->exact, holders->adjusted), reg);
}

static void add_to_list(GHashTable *lists, guint key, guint32 address)
{
    GArray *list = g_hash_table_lookup(lists, GUINT_TO_POINTER(key));
    if (!list)
        g_hash_table_insert(lists, GUINT_TO_POINTER(key), list = g_array_new(FALSE, FALSE, sizeof address));
    if (list->len == 0 || g_array_index(list, guint32, list->len - 1) != address)
        g_array_append_val(list, address);
}

/* Names the quadword of an access: by its index if that is known, else by how its function spells it. */
static guint place_of(const Finder *self, guint32 access)
{
    guint32 target = spu_program_target(self->program, access);
    if (target != SPU_NO_ADDRESS)
        return target / SPU_QUAD_BYTES;
    SpuLinear form = spu_linear_address(spu_program_insn(self->program, access), access);
    guint key = (guint)spu_flow_block_at(self->flow, access)->function + 1;
    for (guint i = 0; i < form.n_terms; i++)
        key = key * (SPU_N_REGISTERS + 1) + form.terms[i].reg;
    return key * (SPU_LOCAL_STORE_SIZE / SPU_QUAD_BYTES) + form.constant % SPU_LOCAL_STORE_SIZE / SPU_QUAD_BYTES;
}

static bool is_from_memory(const Finder *self)
{
    return self->kind == SOURCE_LOADED || self->kind == SOURCE_ENTRY;
}

static void check_access(Finder *self, const Holders *holders, guint32 address, const SpuInsn *insn)
{
    if (spu_op_has_operand(insn->op, SPU_OPERAND_BASE) && holds(holders, insn->ra)) {
        add_offset(self, address, insn->immediate);
        use(self, address, SPU_PIN_ACCESS);
    } else if (spu_op_has_operand(insn->op, SPU_OPERAND_RB) && (holds(holders, insn->ra) || holds(holders, insn->rb))) {
        self->is_unbounded = true;
        use(self, address, SPU_PIN_ACCESS);
    } else if (insn->flags & SPU_IS_STORE && !is_from_memory(self)) {
        if (spu_registers_has(holders->adjusted, insn->rt))
            use(self, address, SPU_PIN_JUMP);
        else if (self->kind == SOURCE_LABEL && spu_registers_has(holders->exact, insn->rt))
            add_to_list(self->stowed, place_of(self, address), self->base);
    }
}

static void check_uses(Finder *self, const Holders *holders, guint32 address, const SpuInsn *insn)
{
    if (self->kind == SOURCE_TABLE) {
        if (insn->flags & SPU_IS_LOAD && (holds(holders, insn->reads[0]) || holds(holders, insn->reads[1])))
            g_array_append_val(self->table_loads, address);
    } else if (insn->flags & SPU_IS_BRANCH && insn->flags & SPU_IS_INDIRECT && spu_insn_reads(insn, insn->ra) &&
               !is_from_memory(self)) {
        const SpuBlock *block = spu_flow_block_at(self->flow, address), *to = spu_flow_block_at(self->flow, self->base);
        bool is_hidden = self->kind == SOURCE_NUMBER && to && to->first != self->base;
        self->is_explained[block - self->flow->blocks] |= self->kind != SOURCE_NUMBER && holds(holders, insn->ra);
        if (spu_registers_has(holders->adjusted, insn->ra) || (is_hidden && holds(holders, insn->ra)))
            use(self, address, SPU_PIN_JUMP);
    } else if (self->kind == SOURCE_NUMBER) {
        if (insn->flags & SPU_IS_STORE && spu_op_has_operand(insn->op, SPU_OPERAND_BASE) &&
            spu_registers_has(holders->exact, insn->ra))
            check_access(self, holders, address, insn);
    } else if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE)) {
        check_access(self, holders, address, insn);
    } else if (spu_channel_use(insn) == SPU_CHANNEL_WRITTEN && insn->immediate == SPU_CH_LSA &&
               holds(holders, insn->rt)) {
        self->is_unbounded = true;
        use(self, address, SPU_PIN_ACCESS);
    }
}

/* How many of its first operands the result is one of, or a word of; 0 if it is something else. */
static guint count_choices(const Finder *self, guint32 address, const SpuInsn *insn)
{
    guint count;
    if (self->roles[address / 4] == ROLE_ADDS_OFFSET)
        return 2;
    if (spu_copy_source(insn) != SPU_NO_REGISTER ||
        (insn->op == SPU_OP_IOHL && spu_program_relocations_at(self->program, address, &count)))
        return 1;
    return spu_count_data_operands(insn);
}

static void compute(Finder *self, Holders *holders, guint32 address, const SpuInsn *insn)
{
    guint n_choices = count_choices(self, address, insn);
    bool is_exact = false, is_adjusted = false;
    for (guint i = 0; i < (n_choices ? n_choices : SPU_MAX_READS); i++) {
        is_exact |= spu_registers_has(holders->exact, insn->reads[i]);
        is_adjusted |= spu_registers_has(holders->adjusted, insn->reads[i]);
    }
    spu_registers_remove(&holders->exact, insn->write);
    spu_registers_remove(&holders->adjusted, insn->write);
    if (!(is_exact || is_adjusted) || !spu_is_computation(insn) || spu_is_comparison(insn) ||
        self->roles[address / 4] == ROLE_MAKES_OFFSET)
        return;
    /* The other words of a quadword that was loaded are other members of its structure. */
    if (self->kind == SOURCE_LOADED && spu_count_data_operands(insn) && spu_copy_source(insn) == SPU_NO_REGISTER)
        return;
    SpuLinear form;
    if (n_choices == 0 && spu_linear_result(insn, &form) && form.n_terms == 1 && form.terms[0].factor == 1)
        add_offset(self, address, (gint32)form.constant);
    else
        self->is_unbounded |= n_choices == 0;
    spu_registers_add(&holders->exact, is_exact && n_choices ? insn->write : SPU_NO_REGISTER);
    spu_registers_add(&holders->adjusted, is_adjusted || !n_choices ? insn->write : SPU_NO_REGISTER);
}

static void reach(Finder *self, const SpuBlock *block, Holders holders)
{
    guint index = block - self->flow->blocks;
    Holders known = self->block_serials[index] == self->serial ? self->at_block[index] : (Holders){0};
    Holders all = {spu_registers_union(known.exact, holders.exact),
                   spu_registers_union(known.adjusted, holders.adjusted)};
    if (memcmp(&all, &known, sizeof all) == 0)
        return;
    self->block_serials[index] = self->serial;
    self->at_block[index] = all;
    g_array_append_val(self->pending, index);
}

static Holders without(Holders holders, SpuRegisters registers)
{
    return (Holders){spu_registers_without(holders.exact, registers),
                     spu_registers_without(holders.adjusted, registers)};
}

/* A return address is no part of what is passed to another function. */
static void leave(Finder *self, const SpuBlock *block, Holders holders)
{
    if (spu_is_call(self->program, block->last)) {
        const SpuBlock *callee = spu_flow_block_at(self->flow, spu_callee(self->program, block->last));
        if (callee && self->kind != SOURCE_NUMBER && self->kind != SOURCE_LINK)
            reach(self, callee, holders);
        if (!callee && spu_program_insn(self->program, block->last)->rt == SPU_REGISTER_LINK)
            holders = without(holders, spu_registers_range(SPU_REGISTER_LINK, SPU_REGISTER_LAST_ARGUMENT));
    }
    for (guint nth = 0; nth < block->n_successors; nth++)
        reach(self, spu_flow_successor(self->flow, block, nth), holders);
}

static void walk(Finder *self, const SpuBlock *block, guint32 first, Holders holders)
{
    for (guint32 at = first; at <= block->last; at += 4, self->steps_left--) {
        const SpuInsn *insn = spu_program_insn(self->program, at);
        if (memcmp(&holders, &(Holders){0}, sizeof holders) == 0)
            return;
        check_uses(self, &holders, at, insn);
        compute(self, &holders, at, insn);
    }
    leave(self, block, holders);
}

/* @reg holds the address from the instruction at @first of @block on. */
static void follow(Finder *self, SourceKind kind, guint32 base, guint reg, const SpuBlock *block, guint32 first)
{
    Holders holders = {0};
    spu_registers_add(&holders.exact, reg);
    self->kind = kind;
    self->base = base;
    self->low = self->high = 0;
    self->is_unbounded = false;
    self->pin = SPU_PIN_NONE;
    self->serial++;
    g_array_set_size(self->pending, 0);
    if (self->steps_left > 0)
        walk(self, block, first, holders);
    while (self->pending->len > 0 && self->steps_left > 0) {
        guint index = g_array_index(self->pending, guint, self->pending->len - 1);
        g_array_set_size(self->pending, self->pending->len - 1);
        walk(self, &self->flow->blocks[index], self->flow->blocks[index].first, self->at_block[index]);
    }
    if (self->steps_left <= 0) {
        self->is_unbounded = true;
        use(self, MIN(first, block->last), SPU_PIN_JUMP);
    }
    if (self->pin != SPU_PIN_NONE && kind == SOURCE_LINK) {
        pin_after_calls(self, base);
        pin_after_calls(self, SPU_NO_ADDRESS);
    } else if (self->pin != SPU_PIN_NONE) {
        pin_around(self, base);
    }
}

/* The code that the operand of the instruction at @address names, or SPU_NO_ADDRESS. */
static guint32 named_code(const SpuProgram *program, guint32 address)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    const SpuSymbol *symbol = count ? &program->symbols[relocation->symbol] : NULL;
    if (!symbol || symbol->section < 0 || !(program->sections[symbol->section].flags & SPU_SECTION_CODE))
        return SPU_NO_ADDRESS;
    guint32 target = symbol->value + (guint32)relocation->addend;
    return spu_program_word(program, target)->kind == SPU_WORD_CODE ? target : SPU_NO_ADDRESS;
}

static void inspect(Finder *self, const SpuBlock *block, guint32 at)
{
    const SpuProgram *program = self->program;
    const SpuInsn *insn = spu_program_insn(program, at);
    guint32 named = named_code(program, at), target = spu_program_target(program, at);
    guint count;
    bool is_number = !spu_program_relocations_at(program, at, &count);
    if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE)) {
        bool is_meant = program->fixed_addresses || spu_op_has_operand(insn->op, SPU_OPERAND_REL18);
        /* Code that only shares a quadword with the data that is meant is of no interest to the access. */
        if (is_number && is_meant && spu_program_word(program, target)->kind == SPU_WORD_CODE)
            named = target;
        if (named != SPU_NO_ADDRESS)
            pin_range(self, named & -SPU_QUAD_BYTES, named | (SPU_QUAD_BYTES - 1), at, SPU_PIN_ACCESS);
    } else if (insn->op == SPU_OP_STOP && (insn->immediate & ~0xff) == STOP_CALLS_PPE) {
        pin_range(self, spu_program_is_code(program, at + 4) ? at : at + 4, at + 4, at, SPU_PIN_ACCESS);
    } else if (insn->flags & SPU_IS_CALL && !spu_is_call(program, at)) {
        follow(self, SOURCE_LABEL, at + 4, insn->write, block, at + 4);
    } else if (spu_is_computation(insn) && named != SPU_NO_ADDRESS) {
        follow(self, SOURCE_LABEL, named, insn->write, block, at + 4);
    } else if (insn->op == SPU_OP_ILA && is_number && program->fixed_addresses &&
               spu_program_is_code(program, (guint32)insn->immediate)) {
        follow(self, SOURCE_NUMBER, (guint32)insn->immediate, insn->write, block, at + 4);
    }
}

static void follow_stowed_labels(Finder *self)
{
    const SpuProgram *program = self->program;
    for (const SpuRelocation *at = program->relocations; at < program->relocations + program->n_relocations; at++)
        if (at->offset % SPU_QUAD_BYTES == 0 && !spu_program_is_code(program, at->offset) &&
            named_code(program, at->offset) != SPU_NO_ADDRESS)
            add_to_list(self->stowed, at->offset / SPU_QUAD_BYTES, named_code(program, at->offset));
    for (const SpuBlock *block = self->flow->blocks; block < self->flow->blocks + self->flow->n_blocks; block++) {
        for (guint32 at = block->first; at <= block->last; at += 4) {
            const SpuInsn *insn = spu_program_insn(program, at);
            const GArray *labels = insn->flags & SPU_IS_LOAD
                                       ? g_hash_table_lookup(self->stowed, GUINT_TO_POINTER(place_of(self, at)))
                                       : NULL;
            for (guint i = 0; labels && i < labels->len && self->steps_left > 0; i++)
                follow(self, SOURCE_LOADED, g_array_index(labels, guint32, i), insn->write, block, at + 4);
        }
    }
}

/* The labels (a GArray of addresses) in each piece of data, by the address of that data's own label. */
static GHashTable *find_tables(const SpuProgram *program)
{
    GHashTable *tables = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    guint32 previous = 0, table = 0;
    for (const SpuRelocation *at = program->relocations; at < program->relocations + program->n_relocations; at++) {
        if (spu_program_is_code(program, at->offset) || named_code(program, at->offset) == SPU_NO_ADDRESS)
            continue;
        guint32 start = at->offset & ~3u;
        while (start > 0 && start != previous && !spu_program_label_at(program, start, 0))
            start -= 4;
        table = start == previous ? table : start;
        previous = at->offset & ~3u;
        add_to_list(tables, table, named_code(program, at->offset));
    }
    return tables;
}

/* The uses are the same whichever entry was loaded, so one walk serves for all. */
static void follow_entries(Finder *self, const GArray *labels, guint32 load)
{
    follow(self, SOURCE_ENTRY, g_array_index(labels, guint32, 0), spu_program_insn(self->program, load)->write,
           spu_flow_block_at(self->flow, load), load + 4);
    for (guint i = 1; i < labels->len && self->pin != SPU_PIN_NONE; i++)
        pin_around(self, g_array_index(labels, guint32, i));
}

static void follow_table(Finder *self, const GArray *labels, const SpuBlock *block, guint32 maker)
{
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->table_loads = loads;
    follow(self, SOURCE_TABLE, g_array_index(labels, guint32, 0), spu_program_insn(self->program, maker)->write, block,
           maker + 4);
    self->table_loads = NULL;
    for (guint i = 0; i < loads->len; i++)
        follow_entries(self, labels, g_array_index(loads, guint32, i));
}

static void follow_tables(Finder *self)
{
    const SpuProgram *program = self->program;
    g_autoptr(GHashTable) tables = find_tables(program);
    for (const SpuRelocation *at = program->relocations;
         g_hash_table_size(tables) > 0 && at < program->relocations + program->n_relocations; at++) {
        const SpuBlock *block = spu_flow_block_at(self->flow, at->offset);
        guint32 symbol = program->symbols[at->symbol].value;
        const GArray *labels = g_hash_table_lookup(tables, GUINT_TO_POINTER(symbol + (guint32)at->addend));
        labels = labels ? labels : g_hash_table_lookup(tables, GUINT_TO_POINTER(symbol));
        if (block && labels && program->symbols[at->symbol].section >= 0 &&
            spu_is_computation(spu_program_insn(program, at->offset)))
            follow_table(self, labels, block, at->offset);
    }
}

static void find_load_offsets(Finder *self)
{
    guint32 bases[SPU_N_REGISTERS + 1] = {0};
    SpuRegisters offsets = {{0}};
    for (guint32 at = 0; at < 4 * self->program->n_words; at += 4) {
        const SpuInsn *insn = spu_program_insn(self->program, at);
        if (!spu_program_is_code(self->program, at))
            continue;
        bool is_offset = insn->op == SPU_OP_SF && bases[insn->ra] && bases[insn->ra] == bases[insn->rb];
        spu_registers_add(&offsets, LOAD_OFFSET_REGISTER);
        if (insn->op == SPU_OP_A && (spu_registers_has(offsets, insn->ra) || spu_registers_has(offsets, insn->rb)))
            self->roles[at / 4] = ROLE_ADDS_OFFSET;
        else if (is_offset)
            self->roles[at / 4] = ROLE_MAKES_OFFSET;
        guint32 named = insn->flags & SPU_IS_CALL ? at + 4 : named_code(self->program, at);
        bases[insn->write] = named == SPU_NO_ADDRESS ? 0 : named;
        (is_offset ? spu_registers_add : spu_registers_remove)(&offsets, insn->write);
    }
}

static void find_callers(Finder *self)
{
    for (const SpuBlock *block = self->flow->blocks; block < self->flow->blocks + self->flow->n_blocks; block++) {
        guint32 callee = spu_callee(self->program, block->last);
        if (!spu_is_call(self->program, block->last) ||
            (callee == SPU_NO_ADDRESS && !(spu_program_insn(self->program, block->last)->flags & SPU_IS_INDIRECT)))
            continue;
        add_to_list(self->callers, callee, block->last);
    }
}

static void follow_links(Finder *self, const SpuFunction *function)
{
    const GArray *calls = g_hash_table_lookup(self->callers, GUINT_TO_POINTER(function->first));
    SpuRegisters links = spu_registers_range(SPU_REGISTER_LINK, SPU_REGISTER_LINK);
    for (guint i = 0; calls && i < calls->len; i++)
        spu_registers_add(&links, spu_program_insn(self->program, g_array_index(calls, guint32, i))->rt);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (spu_registers_has(links, reg))
            follow(self, SOURCE_LINK, function->first, reg, spu_flow_block_at(self->flow, function->first),
                   function->first);
}

/* The registers that arithmetic has made, on some way to the end of each block. */
static SpuRegisters *find_computed(const Finder *self)
{
    const SpuFlow *flow = self->flow;
    SpuRegisters *after = g_new0(SpuRegisters, flow->n_blocks + 1);
    for (guint i = 0; i < flow->n_blocks; i++) {
        const SpuBlock *block = &flow->blocks[i];
        for (guint nth = 0; nth < block->n_predecessors; nth++)
            after[i] = spu_registers_union(after[i], after[spu_flow_predecessor(flow, block, nth) - flow->blocks]);
        for (guint32 at = block->first; at <= block->last; at += 4) {
            const SpuInsn *insn = spu_program_insn(self->program, at);
            guint n_choices = count_choices(self, at, insn);
            bool is_computed = !n_choices && spu_is_computation(insn) && insn->reads[0] != SPU_NO_REGISTER;
            for (guint k = 0; k < n_choices && self->roles[at / 4] == ROLE_NONE; k++)
                is_computed |= spu_registers_has(after[i], insn->reads[k]);
            (is_computed ? spu_registers_add : spu_registers_remove)(&after[i], insn->write);
        }
        if (spu_is_call(self->program, block->last))
            after[i] = spu_registers_without(after[i], spu_registers_range(0, SPU_REGISTER_LAST_ARGUMENT));
    }
    return after;
}

/* An address that has been through memory before it is adjusted may be any label's, or the return address. */
static void pin_for_unexplained_jumps(Finder *self)
{
    g_autofree SpuRegisters *computed = find_computed(self);
    for (guint i = 0; i < self->flow->n_blocks; i++) {
        const SpuBlock *block = &self->flow->blocks[i];
        const SpuInsn *jump = spu_program_insn(self->program, block->last);
        if ((jump->flags & (SPU_IS_BRANCH | SPU_IS_INDIRECT | SPU_IS_CALL)) != (SPU_IS_BRANCH | SPU_IS_INDIRECT) ||
            !spu_insn_reads(jump, jump->ra) || self->is_explained[i] || !spu_registers_has(computed[i], jump->ra))
            continue;
        self->is_unbounded = true;
        self->user = block->last;
        self->kind = SOURCE_LABEL;
        self->pin = SPU_PIN_JUMP;
        for (guint nth = 0; nth < block->n_successors; nth++)
            pin_around(self, spu_flow_successor(self->flow, block, nth)->first);
        self->kind = SOURCE_LINK;
        self->pin = SPU_PIN_RETURN;
        if (block->n_successors <= (jump->flags & SPU_IS_CONDITIONAL ? 1 : 0))
            pin_after_calls(self, self->flow->functions[block->function].first);
    }
}

/* Without relocations, a table's entry is a bare number, and the control flow knows nothing of it. */
static void pin_for_hidden_tables(Finder *self)
{
    const SpuProgram *program = self->program;
    g_autofree guint32 *jumps = g_new0(guint32, self->flow->n_functions + 1);
    guint32 any = 0;
    for (const SpuBlock *block = self->flow->blocks; block < self->flow->blocks + self->flow->n_blocks; block++) {
        guint32 flags = spu_program_insn(program, block->last)->flags;
        if (flags & SPU_IS_INDIRECT && block->escapes)
            jumps[block->function] = block->last | SPU_PIN_JUMP;
        if (flags & SPU_IS_INDIRECT && (block->escapes || flags & SPU_IS_CALL))
            any = block->last | SPU_PIN_JUMP;
    }
    /* What nothing calls by name may be no function at all, but the cases of another's table. */
    for (guint i = 0; i < self->flow->n_functions; i++)
        if (!jumps[i] && self->flow->functions[i].first != program->entry &&
            !g_hash_table_contains(self->callers, GUINT_TO_POINTER(self->flow->functions[i].first)))
            jumps[i] = any;
    for (guint32 at = 0; at < program->end; at += 4) {
        guint32 target = spu_read_word(program->image + at);
        const SpuBlock *block = target && target % 4 == 0 ? spu_flow_block_at(self->flow, target) : NULL;
        guint count;
        if (block && jumps[block->function] && !spu_program_is_code(program, at) &&
            !spu_program_relocations_at(program, at, &count) && !(block->first == target && block->is_entry))
            pin_range(self, block->first, block->last, jumps[block->function] & ~PIN_BITS, SPU_PIN_JUMP);
    }
}

static guint32 *find_pins(const SpuAnalysis *analysis)
{
    const SpuFlow *flow = analysis->flow;
    guint n_words = analysis->program->n_words;
    g_autofree guint32 *unpinned = g_new(guint32, n_words + 1);
    g_autofree guint8 *roles = g_new0(guint8, n_words + 1);
    g_autofree bool *is_explained = g_new0(bool, flow->n_blocks + 1);
    g_autofree guint *block_serials = g_new0(guint, flow->n_blocks + 1), *word_serials = g_new0(guint, n_words + 1);
    g_autofree Holders *at_block = g_new(Holders, flow->n_blocks + 1);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) callers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) stowed = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Finder self = {analysis->program,
                   flow,
                   g_new0(guint32, n_words + 1),
                   unpinned,
                   roles,
                   is_explained,
                   callers,
                   stowed,
                   LEAST_STEPS + STEPS_PER_WORD * (gint64)n_words,
                   .block_serials = block_serials,
                   .word_serials = word_serials,
                   .at_block = at_block,
                   .pending = pending};
    for (guint word = 0; word <= n_words; word++)
        unpinned[word] = word;
    find_load_offsets(&self);
    find_callers(&self);
    for (guint i = 0; i < flow->n_functions; i++)
        follow_links(&self, &flow->functions[i]);
    for (const SpuBlock *block = flow->blocks; block < flow->blocks + flow->n_blocks; block++)
        for (guint32 at = block->first; at <= block->last; at += 4)
            inspect(&self, block, at);
    follow_stowed_labels(&self);
    follow_tables(&self);
    pin_for_unexplained_jumps(&self);
    if (analysis->program->fixed_addresses)
        pin_for_hidden_tables(&self);
    return self.pins;
}

SpuPin spu_pin_at(const SpuAnalysis *analysis, guint32 address, guint32 *user)
{
    if (g_once_init_enter(&analysis->cache->pins))
        g_once_init_leave(&analysis->cache->pins, find_pins(analysis));
    guint32 pin = analysis->cache->pins[MIN(address / 4, analysis->program->n_words)];
    if (user)
        *user = pin & ~PIN_BITS;
    return pin & PIN_BITS;
}

SpuPhrase *spu_pin_describe(const SpuAnalysis *analysis, guint32 address)
{
    guint32 user;
    SpuPin pin = spu_pin_at(analysis, address, &user);
    guint line = spu_program_line(analysis->program, user), far_line = spu_program_line(analysis->program, address);
    if (pin == SPU_PIN_ACCESS)
        return spu_phrase_new(N_("line %u uses the instruction on line %u as data; leave that where it is"), line,
                              far_line);
    if (pin == SPU_PIN_RETURN)
        return spu_phrase_new(N_("line %u returns to an adjusted address, which may be that of line %u or skip it; "
                                 "leave that where it is"),
                              line, far_line);
    return spu_phrase_new(N_("line %u uses a computed address, which may be that of line %u; leave that where it is"),
                          line, far_line);
}
