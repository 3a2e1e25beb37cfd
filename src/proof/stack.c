/* How far down each function's stack reaches. What lies below that belongs to nobody, so the two programs may differ
 * there. */
#include "proof/subject.h"
#include "semantics/facts.h"

static bool is_based_on_stack(const SpuInsn *insn)
{
    return spu_op_has_operand(insn->op, SPU_OPERAND_BASE) && insn->ra == SPU_REGISTER_STACK;
}

/* Whether the result of @insn is $1 plus a constant. */
static bool offsets_stack(const SpuSubject *self, guint32 address, gint32 *offset)
{
    SpuLinear form = {0};
    if (!spu_linear_result(spu_program_insn(self->program, address), &form) || spu_subject_relocation(self, address))
        return false;
    *offset = (gint32)form.constant;
    return form.n_terms == 1 && form.terms[0].reg == SPU_REGISTER_STACK && form.terms[0].factor == 1;
}

/* False if the instruction moves $1 in a way that is not followed. */
static bool move_frame(const SpuSubject *self, guint32 address, gint32 *frame)
{
    gint32 offset;
    if (spu_program_insn(self->program, address)->write != SPU_REGISTER_STACK)
        return true;
    if (!offsets_stack(self, address, &offset) || offset % (gint32)SPU_QUAD_BYTES)
        return false;
    *frame += offset;
    return true;
}

static void find_frames(SpuSubject *self)
{
    const SpuFlow *flow = self->flow;
    for (guint rank = 0; rank < flow->n_blocks; rank++) {
        const SpuBlock *block = &flow->blocks[self->ranked[rank]];
        SpuBlockFacts *facts = &self->blocks[self->ranked[rank]];
        SpuStackUse *use = &self->stacks[facts->family];
        use->is_dynamic |= !facts->has_frame && !block->is_entry && block->n_predecessors;
        facts->has_frame = true;
        gint32 frame = facts->frame;
        for (guint32 at = block->first; at <= block->last; at += 4) {
            use->is_dynamic |= !move_frame(self, at, &frame);
            use->deepest = MIN(use->deepest, frame);
        }
        for (guint i = 0; i < block->n_successors; i++) {
            SpuBlockFacts *next = &self->blocks[spu_flow_successor(flow, block, i) - flow->blocks];
            use->is_dynamic |= next->has_frame && next->frame != frame;
            next->frame = next->has_frame ? next->frame : frame;
            next->has_frame = true;
        }
    }
}

static void note_use(const SpuSubject *self, guint32 address, gint32 frame, SpuStackUse *use)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    bool reads = spu_insn_reads(insn, SPU_REGISTER_STACK), writes = insn->write == SPU_REGISTER_STACK;
    use->leaves_by_abi |=
        insn->flags & SPU_IS_BRANCH && (spu_is_return(insn) || spu_subject_is_tail_call(self, address));
    use->is_irregular |= spu_is_interrupt_return(insn) || (writes && !reads);
    gint32 offset = insn->immediate;
    if (is_based_on_stack(insn) || (!writes && offsets_stack(self, address, &offset)))
        use->lowest = MIN(use->lowest, frame + offset);
    use->lowest = MIN(use->lowest, frame);
    use->lets_escape |= reads && !writes && !is_based_on_stack(insn);
}

void spu_subject_survey_stack(SpuSubject *self)
{
    find_frames(self);
    for (guint index = 0; index < self->flow->n_blocks; index++) {
        const SpuBlock *block = &self->flow->blocks[index];
        SpuStackUse *use = &self->stacks[self->blocks[index].family];
        gint32 frame = self->blocks[index].frame;
        for (guint32 at = block->first; at <= block->last; at += 4) {
            note_use(self, at, use->is_dynamic ? 0 : frame, use);
            move_frame(self, at, &frame);
        }
    }
}

static bool follows_abi(const SpuStackUse *use)
{
    return use->leaves_by_abi && !use->is_irregular;
}

bool spu_subject_aligns_stack(const SpuSubject *self, guint32 address)
{
    const SpuStackUse *use = spu_subject_stack(self, address);
    return follows_abi(use) && !use->is_dynamic;
}

bool spu_subject_stack_floor(const SpuSubject *self, guint32 address, gint32 *offset)
{
    const SpuStackUse *use = spu_subject_stack(self, address);
    gint32 frame = 0;
    if (!use->is_dynamic) {
        guint block = spu_subject_block(self, address);
        frame = self->blocks[block].frame;
        for (guint32 at = self->flow->blocks[block].first; at < address; at += 4)
            move_frame(self, at, &frame);
    }
    *offset = (use->lowest - frame) & -(gint32)SPU_QUAD_BYTES;
    /* Without a frame, a pointer that is made from $1 may lead anywhere below it. */
    return follows_abi(use) && (!use->lets_escape || use->deepest || use->is_dynamic);
}

typedef struct {
    guint32 address;
    SpuRegisters stored; /* quadwords, counted down from $1 */
} Visit;

bool spu_subject_reads_below_stack(const SpuSubject *self, guint32 address, gint32 floor)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_vals(visits, &(Visit){.address = address}, 1);
    for (guint i = 0; i < visits->len; i++) {
        Visit visit = g_array_index(visits, Visit, i);
        guint block = spu_subject_block(self, visit.address), next[2];
        guint32 last = self->flow->blocks[block].last;
        for (guint32 at = visit.address; at <= last; at += 4) {
            const SpuInsn *insn = spu_program_insn(self->program, at);
            guint quadword = (guint)-insn->immediate / SPU_QUAD_BYTES;
            if (!is_based_on_stack(insn) || insn->immediate >= floor)
                continue;
            if (insn->flags & SPU_IS_STORE)
                spu_registers_add(&visit.stored, quadword);
            else if (insn->flags & SPU_IS_LOAD && !spu_registers_has(visit.stored, quadword))
                return true;
        }
        for (guint n = spu_is_call(self->program, last) ? 0 : spu_subject_successors(self, block, next); n > 0; n--) {
            visit.address = self->flow->blocks[next[n - 1]].first;
            if (g_hash_table_add(seen, GUINT_TO_POINTER(next[n - 1])))
                g_array_append_val(visits, visit);
        }
    }
    return false;
}
