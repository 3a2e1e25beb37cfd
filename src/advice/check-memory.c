/* Advice about loads and stores. */
#include "advice/review-private.h"

#include "analysis/affine.h"

/* What fishing an element out, or putting it back, adds to a plain load or store. */
#define EXTRACT_CYCLES 4
#define INSERT_CYCLES 10
#define LEAST_STACK_LOADS 3
#define STACK_SHARE 4 /* from a quarter of a loop's instructions, the stack is what it spends its time on */

static bool makes_insert_pattern(const SpuInsn *insn)
{
    static const guint8 ops[] = {SPU_OP_CBD, SPU_OP_CBX, SPU_OP_CHD, SPU_OP_CHX,
                                 SPU_OP_CWD, SPU_OP_CWX, SPU_OP_CDD, SPU_OP_CDX};
    return memchr(ops, insn->op, sizeof ops) != NULL;
}

static bool is_rotate(const SpuInsn *insn)
{
    return insn->op == SPU_OP_ROTQBY || (insn->op == SPU_OP_ROTQBYI && insn->immediate % SPU_QUAD_BYTES != 0);
}

static const SpuEvent *load_behind(SpuReview *review, const SpuEvent *event, guint reg)
{
    const SpuEvent *producer = spu_review_producer(review, event, reg);
    return producer && producer->step.insn.flags & SPU_IS_LOAD ? producer : NULL;
}

/* SIMD code rotates what it loads too, but it also computes with the quadword as it is. */
static bool is_used_whole(const SpuReview *review, const SpuEvent *load)
{
    g_autoptr(GArray) consumers = spu_timeline_consumers(review->timeline, (guint)(load - review->timeline->events));
    for (guint i = 0; i < consumers->len; i++) {
        const SpuInsn *insn = &review->timeline->events[g_array_index(consumers, guint, i)].step.insn;
        if (!is_rotate(insn) && !(insn->op == SPU_OP_SHUFB && insn->ra != load->step.insn.write))
            return true;
    }
    return false;
}

/* The load that @event takes one element from, or NULL. */
static const SpuEvent *scalar_load(SpuReview *review, const SpuEvent *event)
{
    const SpuEvent *load = is_rotate(&event->step.insn) ? load_behind(review, event, event->step.insn.ra) : NULL;
    return load && (event->step.insn.op == SPU_OP_ROTQBY || !is_used_whole(review, load)) ? load : NULL;
}

/* @event, if it stores a quadword into which one element has been inserted. */
static const SpuEvent *scalar_store(SpuReview *review, const SpuEvent *event)
{
    if (!(event->step.insn.flags & SPU_IS_STORE))
        return NULL;
    const SpuEvent *merge = spu_review_producer(review, event, event->step.insn.rt);
    if (!merge || merge->step.insn.op != SPU_OP_SHUFB)
        return NULL;
    const SpuEvent *pattern = spu_review_producer(review, merge, merge->step.insn.rc);
    guint32 address = pattern ? pattern->step.origin : spu_entry_definition(review, merge->step.insn.rc);
    return spu_program_is_code(review->program, address) &&
                   makes_insert_pattern(spu_program_insn(review->program, address))
               ? event
               : NULL;
}

/* The bytes by which the address of @access moves in an iteration; 0 if that is not known. */
static guint stride_of(const SpuAffineRegisters *at_end, const SpuInsn *access)
{
    guint32 base = 0, index = 0;
    if (spu_op_has_operand(access->op, SPU_OPERAND_RB) && !spu_affine_step(at_end, access->rb, &index))
        return 0;
    if (!(spu_ops[access->op].fields_read & 1 << SPU_OPERAND_RA) || !spu_affine_step(at_end, access->ra, &base))
        return 0;
    return (guint)ABS((gint64)(gint32)(base + index));
}

guint spu_iterations_per_quadword(const SpuReview *review, const GArray *accesses)
{
    if (!review->loop->is_one_block)
        return 0;
    SpuAffineRegisters at_end;
    spu_affine_begin(&at_end);
    for (guint32 at = review->loop->first; at <= review->loop->last; at += 4)
        spu_affine_execute(&at_end, review->program, at);
    guint widest = 1;
    for (guint i = 0; i < accesses->len; i++) {
        guint stride = stride_of(&at_end, spu_program_insn(review->program, g_array_index(accesses, guint32, i)));
        if (stride == 0 || stride >= SPU_QUAD_BYTES || SPU_QUAD_BYTES % stride != 0)
            return 0;
        widest = MAX(widest, stride);
    }
    return SPU_QUAD_BYTES / widest;
}

static SpuAdvice *check_accesses(SpuReview *review, SpuAdviceKind kind, double cycles_each,
                                 const SpuEvent *(*find)(SpuReview *, const SpuEvent *))
{
    g_autoptr(GArray) accesses = spu_addresses_new();
    for (const SpuEvent *event = review->events; event < review->events + review->n_events; event++) {
        const SpuEvent *access = find(review, event);
        if (access && spu_review_owns(review, access->step.origin))
            spu_addresses_add(accesses, access->step.origin);
    }
    if (accesses->len == 0)
        return NULL;
    spu_addresses_tidy(accesses);

    guint together = spu_iterations_per_quadword(review, accesses);
    double cost = review->figures.steady.cycles;
    SpuAdvice *advice = spu_review_add_all(review, kind, accesses,
                                           together ? cost - cost / together : MIN(cycles_each * accesses->len, cost));
    if (together)
        advice->remedy = spu_phrase_new_plural(together, "Use SIMD: one quadword holds the elements of %u iteration.",
                                               "Use SIMD: one quadword holds the elements of %u iterations.", together);
    else
        advice->remedy = spu_phrase_new(N_("Work on whole quadwords with SIMD, keep the value in a register, or give "
                                           "each element an aligned quadword of its own."));
    review->explained += advice->cycles;
    return advice;
}

void spu_check_scalars(SpuReview *review)
{
    SpuAdvice *loads = check_accesses(review, SPU_ADVICE_SCALAR_LOAD, EXTRACT_CYCLES, scalar_load);
    if (loads) {
        SpuLineList lines = spu_line_list(review->program, loads->addresses);
        loads->reason =
            spu_phrase_new_plural(lines.count, "Line %s loads a quadword to rotate one element out of it.",
                                  "Lines %s each load a quadword to rotate one element out of it.", lines.text);
    }
    SpuAdvice *stores = check_accesses(review, SPU_ADVICE_SCALAR_STORE, INSERT_CYCLES, scalar_store);
    if (stores) {
        SpuLineList lines = spu_line_list(review->program, stores->addresses);
        stores->reason =
            spu_phrase_new_plural(lines.count, "Line %s stores a quadword to change one element in it.",
                                  "Lines %s each store a quadword to change one element in it.", lines.text);
    }
}

void spu_check_stack(SpuReview *review)
{
    g_autoptr(GArray) accesses = spu_addresses_new();
    guint n_loads = 0;
    for (const SpuEvent *event = review->events; event < review->events + review->n_events; event++) {
        const SpuInsn *insn = &event->step.insn;
        if (insn->ra == SPU_REGISTER_STACK && (insn->op == SPU_OP_LQD || insn->op == SPU_OP_STQD) &&
            spu_review_owns(review, event->step.origin)) {
            spu_addresses_add(accesses, event->step.origin);
            n_loads += insn->op == SPU_OP_LQD;
        }
    }
    /* A loop that has run out of registers has nowhere else to keep them. */
    if (n_loads < LEAST_STACK_LOADS || STACK_SHARE * accesses->len < review->n_events ||
        review->figures.registers > SPU_N_REGISTERS / 2)
        return;

    double cycles = accesses->len + review->figures.steady.breakdown[SPU_CYCLE_DEPENDENCY];
    SpuAdvice *advice =
        spu_review_add_all(review, SPU_ADVICE_STACK_TRAFFIC, accesses, MIN(cycles, review->figures.steady.cycles));
    advice->reason = spu_phrase_new(N_("The loop keeps its variables on the stack: lines %s load and store them."),
                                    spu_line_list(review->program, advice->addresses).text);
    advice->remedy = spu_phrase_new(N_("Keep them in registers. If this is a compiler's output, compile with -O2."));
    review->explained += advice->cycles;
    review->uses_stack = true;
}

void spu_check_offsets(GPtrArray *list, const SpuAnalysis *analysis, guint32 first, guint32 last)
{
    const SpuProgram *program = analysis->program;
    guint previous_line = 0;
    for (guint32 address = first; address <= last; address += 4) {
        const SpuInsn *insn = spu_program_insn(program, address);
        const SpuStatement *statement = spu_program_statement(program, address);
        if (!statement || statement->dropped_offset == 0 || (insn->op != SPU_OP_LQD && insn->op != SPU_OP_STQD) ||
            !spu_program_is_code(program, address) || spu_program_line(program, address) == previous_line)
            continue;

        SpuAdvice *advice = spu_advice_add(list, program, SPU_ADVICE_MISALIGNED_OFFSET, address);
        advice->loop = spu_flow_loop_at(analysis->flow, address);
        advice->reason = spu_phrase_new(
            N_("The offset of the %s on line %u is %d, which is not a multiple of 16, so it "
               "acts as %d."),
            spu_mnemonic(insn), advice->line, insn->immediate + statement->dropped_offset, insn->immediate);
        advice->remedy = spu_phrase_new(N_("If another quadword is meant, correct the offset; if a part of this one, "
                                           "rotate or insert it."));
        previous_line = advice->line;
    }
}
