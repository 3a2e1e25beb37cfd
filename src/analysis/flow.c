#include "analysis/flow-private.h"
#include "isa/registers.h"
#include "program/compiled.h"

#define INVENTED_LABEL_PREFIX ".L0x" /* the disassembler's, which is no name */
#define JUMP_SEARCH_BYTES 16384      /* how far back the ila that feeds a jump is sought */

typedef struct {
    SpuFlow *flow;
    const SpuProgram *program;
    const SpuLandmark *landmarks;
    GArray *successors;
    GArray *taken; /* the blocks of the present function whose address is taken */
} Builder;

static bool is_name(const SpuSymbol *symbol)
{
    return symbol && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && !g_str_has_prefix(symbol->name, INVENTED_LABEL_PREFIX);
}

const char *spu_flow_name(SpuFlow *self, const SpuProgram *program, guint32 address, const SpuSymbol *preferred)
{
    if (is_name(preferred))
        return preferred->name;
    const SpuSymbol *label;
    for (guint nth = 0; (label = spu_program_label_at(program, address, nth)); nth++)
        if (is_name(label) && !strstr(label->name, "0x"))
            return label->name;
    g_autofree char *number = g_strdup_printf("0x%x", address);
    return g_string_chunk_insert(self->names, number);
}

static const SpuSymbol *function_symbol(const SpuProgram *program, guint32 address)
{
    const SpuSymbol *label, *plain = NULL;
    for (guint nth = 0; (label = spu_program_label_at(program, address, nth)); nth++) {
        if (label->flags & (SPU_SYMBOL_FUNCTION | SPU_SYMBOL_GLOBAL))
            return label;
        if (!plain && label->name[0] != '.')
            plain = label;
    }
    return plain;
}

static void find_blocks(SpuFlow *self, const SpuProgram *program, const SpuLandmark *landmarks)
{
    GArray *blocks = g_array_sized_new(FALSE, FALSE, sizeof(SpuBlock), 1);
    GArray *functions = g_array_sized_new(FALSE, FALSE, sizeof(SpuFunction), 1);
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        guint flags = landmarks[at / 4].flags;
        self->block_of_word[at / 4] = SPU_NONE;
        if (!spu_program_is_code(program, at))
            continue;
        if (flags & SPU_LANDMARK_FUNCTION) {
            SpuFunction function = {spu_flow_name(self, program, at, function_symbol(program, at)), at, at};
            g_array_append_val(functions, function);
        }
        if (flags & SPU_LANDMARK_LEADER) {
            SpuBlock block = {.first = at,
                              .function = (gint32)functions->len - 1,
                              .loop = SPU_NONE,
                              .is_entry = flags & SPU_LANDMARK_ENTRY};
            g_array_append_val(blocks, block);
        }
        g_array_index(blocks, SpuBlock, blocks->len - 1).last = at;
        SpuFunction *function = &g_array_index(functions, SpuFunction, functions->len - 1);
        if (spu_program_word(program, at)->kind == SPU_WORD_CODE)
            function->last = at;
        self->block_of_word[at / 4] = (gint32)blocks->len - 1;
    }
    self->n_blocks = blocks->len;
    self->blocks = (SpuBlock *)(void *)g_array_free(blocks, FALSE);
    self->n_functions = functions->len;
    self->functions = (SpuFunction *)(void *)g_array_free(functions, FALSE);
}

static void add_edge(Builder *builder, SpuBlock *from, guint32 address)
{
    const SpuBlock *to = spu_flow_block_at(builder->flow, address);
    if (!to || to->first != address) {
        from->escapes = true;
        return;
    }
    guint index = to - builder->flow->blocks;
    g_array_append_val(builder->successors, index);
}

/* Whether the only way to the instructions after @setter, up to @jump, is through it or from among them. */
static bool is_sealed(const Builder *builder, guint32 setter, guint32 jump, guint32 target)
{
    for (guint32 at = setter + 4; at <= jump; at += 4) {
        const SpuLandmark *landmark = &builder->landmarks[at / 4];
        if (landmark->flags & SPU_LANDMARK_ENTRY || (landmark->flags & SPU_LANDMARK_ADDRESS_TAKEN && at != target) ||
            landmark->lowest_source < setter || landmark->highest_source > jump)
            return false;
    }
    return true;
}

/* Where a jump through a register that holds one known label goes, else SPU_NO_ADDRESS. */
static guint32 known_jump_target(const Builder *builder, guint32 jump)
{
    const SpuProgram *program = builder->program;
    guint reg = spu_program_insn(program, jump)->ra;
    for (guint32 at = jump - 4; jump - at <= JUMP_SEARCH_BYTES && spu_program_is_code(program, at); at -= 4) {
        const SpuWord *word = spu_program_word(program, at);
        if (word->insn.write != reg)
            continue;
        guint32 target = (guint32)word->insn.immediate;
        bool is_known = word->insn.op == SPU_OP_ILA && !word->unknown_operand && is_sealed(builder, at, jump, target);
        return is_known ? target : SPU_NO_ADDRESS;
    }
    return SPU_NO_ADDRESS;
}

static void add_jump_edges(Builder *builder, SpuBlock *block, const SpuInsn *insn)
{
    if (insn->reads[0] == SPU_NO_REGISTER) { /* iret */
        block->escapes = true;
        return;
    }
    bool is_return = insn->ra == SPU_REGISTER_LINK;
    guint32 known = is_return && !builder->taken->len ? SPU_NO_ADDRESS : known_jump_target(builder, block->last);
    if (known != SPU_NO_ADDRESS) {
        add_edge(builder, block, known);
    } else if (is_return) {
        block->returns = true;
    } else {
        g_array_append_vals(builder->successors, builder->taken->data, builder->taken->len);
        block->escapes = true;
    }
}

static void add_edges(Builder *builder, SpuBlock *block)
{
    const SpuProgram *program = builder->program;
    const SpuInsn *insn = spu_program_insn(program, block->last);
    guint32 next = spu_resume_address(program, block->last);
    bool never_returns = insn->flags & SPU_IS_CALL &&
                         builder->landmarks[MIN(next / 4, program->n_words)].flags & SPU_LANDMARK_DECLARED_START;

    block->first_successor = builder->successors->len;
    block->escapes = insn->flags & SPU_IS_STOP;
    if (spu_falls_through(program, block->last) && !never_returns) {
        bool same_section = spu_program_section_at(program, next) == spu_program_section_at(program, block->last);
        add_edge(builder, block, same_section ? next : SPU_NO_ADDRESS);
    }
    if ((insn->flags & (SPU_IS_BRANCH | SPU_IS_CALL)) == SPU_IS_BRANCH) {
        if (insn->flags & SPU_IS_INDIRECT)
            add_jump_edges(builder, block, insn);
        else
            add_edge(builder, block, spu_program_target(program, block->last));
    }
    block->n_successors = builder->successors->len - block->first_successor;
}

static void collect_taken(Builder *builder, guint first_block)
{
    const SpuFlow *flow = builder->flow;
    g_array_set_size(builder->taken, 0);
    for (guint i = first_block; i < flow->n_blocks && flow->blocks[i].function == flow->blocks[first_block].function;
         i++) {
        guint flags = builder->landmarks[flow->blocks[i].first / 4].flags;
        if (flags & SPU_LANDMARK_ADDRESS_TAKEN && !(flags & SPU_LANDMARK_DECLARED_START))
            g_array_append_val(builder->taken, i);
    }
}

static bool find_successors(SpuFlow *self, const SpuProgram *program, const SpuLandmark *landmarks,
                            SpuMessages *messages)
{
    g_autoptr(GArray) successors = g_array_sized_new(FALSE, FALSE, sizeof(guint), 1);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(guint));
    Builder builder = {self, program, landmarks, successors, taken};
    for (guint i = 0; i < self->n_blocks; i++) {
        if (i == 0 || self->blocks[i].function != self->blocks[i - 1].function)
            collect_taken(&builder, i);
        add_edges(&builder, &self->blocks[i]);
        if (successors->len > SPU_MAX_FLOW_EDGES) {
            SpuPosition position = spu_program_written_position(program, self->blocks[i].last);
            return spu_error(messages, "limit", &position,
                             N_("the jumps through tables pass the limit of %u ways to go; open a part of the program"),
                             SPU_MAX_FLOW_EDGES);
        }
    }
    self->predecessors = g_new(guint, successors->len);
    self->successors = (guint *)(void *)g_array_free(g_steal_pointer(&successors), FALSE);
    return true;
}

static void find_predecessors(SpuFlow *self)
{
    for (guint i = 0; i < self->n_blocks; i++)
        for (guint nth = 0; nth < self->blocks[i].n_successors; nth++)
            self->blocks[self->successors[self->blocks[i].first_successor + nth]].n_predecessors++;
    for (guint i = 0, total = 0; i < self->n_blocks; i++) {
        self->blocks[i].first_predecessor = total;
        total += self->blocks[i].n_predecessors;
        self->blocks[i].n_predecessors = 0;
    }
    for (guint i = 0; i < self->n_blocks; i++) {
        for (guint nth = 0; nth < self->blocks[i].n_successors; nth++) {
            SpuBlock *to = &self->blocks[self->successors[self->blocks[i].first_successor + nth]];
            self->predecessors[to->first_predecessor + to->n_predecessors++] = i;
        }
    }
}

static void find_entries(SpuFlow *self, const SpuProgram *program, const SpuLandmark *landmarks)
{
    for (guint i = 0; i < self->n_blocks; i++) {
        SpuBlock *block = &self->blocks[i];
        bool is_jumped_to = false;
        for (guint nth = 0; nth < block->n_predecessors; nth++)
            is_jumped_to |=
                (spu_program_insn(program, spu_flow_predecessor(self, block, nth)->last)->flags & SPU_IS_INDIRECT) != 0;
        guint flags = landmarks[block->first / 4].flags;
        block->is_entry |= block->n_predecessors == 0 || flags & SPU_LANDMARK_FUNCTION ||
                           (flags & SPU_LANDMARK_ADDRESS_TAKEN && !is_jumped_to);
    }
}

static void mark_reached(const SpuFlow *self, guint start, bool *is_reached)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    for (g_array_append_val(pending, start); pending->len > 0;) {
        guint index = g_array_index(pending, guint, pending->len - 1);
        const SpuBlock *block = &self->blocks[index];
        g_array_set_size(pending, pending->len - 1);
        if (!is_reached[index])
            g_array_append_vals(pending, &self->successors[block->first_successor], block->n_successors);
        is_reached[index] = true;
    }
}

/* A local function that nothing calls, and that begins with a loop, is led to only by itself. */
static void enter_closed_loops(SpuFlow *self)
{
    g_autofree bool *is_reached = g_new0(bool, self->n_blocks + 1);
    for (guint i = 0; i < self->n_blocks; i++)
        if (self->blocks[i].is_entry)
            mark_reached(self, i, is_reached);
    for (guint i = 0; i < self->n_blocks; i++) {
        if (!is_reached[i]) {
            self->blocks[i].is_entry = true;
            mark_reached(self, i, is_reached);
        }
    }
}

SpuFlow *spu_flow_new(const SpuProgram *program, SpuMessages *messages)
{
    g_autoptr(SpuFlow) self = g_new0(SpuFlow, 1);
    g_autofree SpuLandmark *landmarks = spu_landmarks_find(program);
    self->n_words = program->n_words;
    self->block_of_word = g_new(gint32, program->n_words);
    self->names = g_string_chunk_new(256);
    find_blocks(self, program, landmarks);
    if (!find_successors(self, program, landmarks, messages))
        return NULL;
    find_predecessors(self);
    find_entries(self, program, landmarks);
    enter_closed_loops(self);
    return spu_flow_find_loops(self, program, messages) ? g_steal_pointer(&self) : NULL;
}

void spu_flow_free(SpuFlow *self)
{
    if (!self)
        return;
    g_free(self->blocks);
    g_free(self->successors);
    g_free(self->predecessors);
    g_free(self->functions);
    g_free(self->loops);
    g_free(self->block_of_word);
    g_string_chunk_free(self->names);
    g_free(self);
}

const SpuBlock *spu_flow_block_at(const SpuFlow *self, guint32 address)
{
    gint32 index = address / 4 < self->n_words ? self->block_of_word[address / 4] : SPU_NONE;
    return index == SPU_NONE ? NULL : &self->blocks[index];
}

const SpuLoop *spu_flow_loop_at(const SpuFlow *self, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(self, address);
    return block && block->loop != SPU_NONE ? &self->loops[block->loop] : NULL;
}

bool spu_flow_loop_has_block(const SpuFlow *self, const SpuLoop *loop, const SpuBlock *block)
{
    return block->loop != SPU_NONE && self->loops[block->loop].order - loop->order <= loop->n_inside;
}

const SpuBlock *spu_flow_loop_next_block(const SpuFlow *self, const SpuLoop *loop, const SpuBlock *block)
{
    if (!block)
        return spu_flow_block_at(self, loop->first);
    while (block->last < loop->furthest)
        if (spu_flow_loop_has_block(self, loop, ++block))
            return block;
    return NULL;
}
