/* Enumerates the expressions of up to two steps. */
#include "transform/values/lanes-private.h"

#define MAX_EXPRESSIONS 100000
#define N_SLOTS (1u << 18)
#define MAX_LEAVES 18

/* Bytes have no sum of their own, but that of halfwords serves where nothing carries. */
static const guint8 byte_ops[] = {SPU_OP_AND,   SPU_OP_OR,   SPU_OP_XOR,  SPU_OP_ANDC, SPU_OP_ORC,
                                  SPU_OP_NOR,   SPU_OP_NAND, SPU_OP_EQV,  SPU_OP_AH,   SPU_OP_SFH,
                                  SPU_OP_CLGTB, SPU_OP_CGTB, SPU_OP_CEQB, SPU_OP_AVGB, SPU_OP_ABSDB};
static const guint8 halfword_ops[] = {SPU_OP_AND,   SPU_OP_OR,   SPU_OP_XOR, SPU_OP_ANDC, SPU_OP_ORC,
                                      SPU_OP_NOR,   SPU_OP_NAND, SPU_OP_EQV, SPU_OP_AH,   SPU_OP_SFH,
                                      SPU_OP_CLGTH, SPU_OP_CGTH, SPU_OP_CEQH};
static const guint8 word_ops[] = {SPU_OP_AND,  SPU_OP_OR,   SPU_OP_XOR, SPU_OP_ANDC, SPU_OP_ORC,
                                  SPU_OP_NOR,  SPU_OP_NAND, SPU_OP_EQV, SPU_OP_A,    SPU_OP_SF,
                                  SPU_OP_CLGT, SPU_OP_CGT,  SPU_OP_CEQ, SPU_OP_MPY,  SPU_OP_MPYU};

static guint32 *slot_of(const SpuLaneBank *self, const SpuSignature *signature)
{
    guint64 hash = 0;
    for (guint sample = 0; sample < SPU_SIGNATURE_SAMPLES; sample++)
        for (guint word = 0; word < SPU_QUAD_WORDS; word++)
            hash = (hash + signature->on[sample].words[word]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    for (guint slot = (guint)(hash >> 40);; slot++) {
        guint32 *index = &self->slots[slot % N_SLOTS];
        if (*index == SPU_NO_EXPRESSION ||
            memcmp(&spu_lane_bank_at(self, *index)->signature, signature, sizeof *signature) == 0)
            return index;
    }
}

guint32 spu_lane_bank_find(const SpuLaneBank *self, const SpuSignature *signature)
{
    return *slot_of(self, signature);
}

static guint32 push(SpuLaneBank *self, const SpuLaneExpression *expression)
{
    g_array_append_vals(self->expressions, expression, 1);
    return self->expressions->len - 1;
}

guint32 spu_lane_bank_push(SpuLaneBank *self, SpuOp op, guint32 a, guint32 b, guint32 c)
{
    const SpuLaneExpression *x = spu_lane_bank_at(self, a), *y = spu_lane_bank_at(self, b),
                            *z = spu_lane_bank_at(self, c);
    SpuLaneExpression step = {.kind = SPU_LANE_STEP, .op = (guint8)op, .operands = {a, b, c}};
    step.is_invariant = x->is_invariant && y->is_invariant && z->is_invariant;
    step.length = step.is_invariant ? 0 : 1 + MAX(x->length, MAX(y->length, z->length));
    for (guint i = 0; i < SPU_SIGNATURE_SAMPLES; i++)
        step.signature.on[i] =
            spu_op_apply(op, (SpuWords[]){x->signature.on[i], y->signature.on[i], z->signature.on[i]});
    return push(self, &step);
}

guint32 spu_lane_bank_push_constant(SpuLaneBank *self, SpuWords constant)
{
    SpuLaneExpression leaf = {.kind = SPU_LANE_CONSTANT, .is_invariant = true};
    for (guint i = 0; i < SPU_SIGNATURE_SAMPLES; i++)
        leaf.signature.on[i] = constant;
    return push(self, &leaf);
}

bool spu_signature_is_mask(const SpuSignature *signature, guint lane_bytes)
{
    guint32 lowest = spu_words_splat_lanes(1, lane_bytes).words[0];
    for (guint sample = 0; sample < SPU_SIGNATURE_SAMPLES; sample++) {
        for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
            guint32 word = signature->on[sample].words[i];
            if ((word & lowest) * spu_lane_mask(lane_bytes) != word)
                return false;
        }
    }
    return true;
}

/* Keeps the expression that was just pushed, unless the bank has its like. */
static void keep_if_new(SpuLaneBank *self, guint32 index)
{
    SpuLaneExpression *expression = spu_lane_bank_at(self, index);
    guint32 *slot = slot_of(self, &expression->signature);
    if (*slot != SPU_NO_EXPRESSION || index >= MAX_EXPRESSIONS) {
        g_array_set_size(self->expressions, index);
        return;
    }
    expression->is_mask = spu_signature_is_mask(&expression->signature, self->lane_bytes);
    *slot = index;
}

static void add_step(SpuLaneBank *self, SpuOp op, guint32 a, guint32 b, guint32 c)
{
    keep_if_new(self, spu_lane_bank_push(self, op, a, b, c));
}

static void add_constant(SpuLaneBank *self, guint32 value)
{
    if (self->expressions->len < self->first_leaf + MAX_LEAVES)
        keep_if_new(self, spu_lane_bank_push_constant(self, spu_words_splat_lanes(value, self->lane_bytes)));
}

/* In pairs: to the left, then to the right. */
static void add_shift_counts(SpuLaneBank *self, const SpuLaneProblem *problem)
{
    guint bits = 8 * self->lane_bytes;
    guint32 wanted = 1u << 1 | 1u << bits / 2 | 1u << (bits - 1);
    for (guint i = 0; i < problem->n_constants; i++) {
        guint32 count = MIN(problem->constants[i] & 0xff, -problem->constants[i] & 0xff);
        wanted |= count < bits ? 1u << count : 0;
    }
    for (guint32 count = 1; count < bits; count++) {
        if (wanted >> count & 1) {
            spu_lane_bank_push_constant(self, spu_words_splat_lanes(count, MAX(self->lane_bytes, 2)));
            spu_lane_bank_push_constant(self, spu_words_splat_lanes(-count, MAX(self->lane_bytes, 2)));
        }
    }
    self->first_leaf = self->expressions->len;
}

static void add_leaves(SpuLaneBank *self, const SpuLaneProblem *problem, const SpuLaneSample *samples)
{
    for (guint input = 0; input < problem->n_inputs; input++) {
        SpuLaneExpression leaf = {.kind = SPU_LANE_INPUT, .input = (guint8)input};
        leaf.is_invariant = problem->invariants >> input & 1;
        for (guint i = 0; i < SPU_SIGNATURE_SAMPLES; i++)
            leaf.signature.on[i] = samples[i].inputs[input];
        guint32 index = push(self, &leaf);
        keep_if_new(self, index);
        if (leaf.is_invariant && index < self->expressions->len)
            add_step(self, SPU_OP_NOR, index, index, index);
    }
    add_constant(self, 0);
    add_constant(self, G_MAXUINT32);
    /* With this, the even and the odd bytes can be computed apart. */
    if (self->lane_bytes == 1)
        keep_if_new(self, spu_lane_bank_push_constant(self, spu_words_splat_lanes(0xff00, 2)));
    for (guint i = 0; i < problem->n_constants; i++)
        add_constant(self, problem->constants[i]);
    add_constant(self, 1u << (8 * self->lane_bytes - 1));
    for (guint i = 0; i < problem->n_constants; i++) {
        add_constant(self, ~problem->constants[i]);
        add_constant(self, problem->constants[i] - 1);
        add_constant(self, -problem->constants[i]);
    }
    add_constant(self, 1);
}

static void add_shifts(SpuLaneBank *self, guint32 x)
{
    bool on_words = self->lane_bytes == 4;
    for (guint32 left = 0; left < self->first_leaf; left += 2) {
        add_step(self, on_words ? SPU_OP_SHL : SPU_OP_SHLH, x, left, x);
        add_step(self, on_words ? SPU_OP_ROTM : SPU_OP_ROTHM, x, left + 1, x);
        if (self->lane_bytes > 1) {
            add_step(self, on_words ? SPU_OP_ROTMA : SPU_OP_ROTMAH, x, left + 1, x);
            add_step(self, on_words ? SPU_OP_ROT : SPU_OP_ROTH, x, left, x);
        }
    }
}

/* Every step that reads @x, and otherwise only leaves. */
static void add_steps_on(SpuLaneBank *self, guint32 x)
{
    for (guint i = 0; i < self->n_binary_ops; i++) {
        SpuOp op = self->binary_ops[i];
        add_step(self, op, x, x, x);
        for (guint32 leaf = self->first_leaf; leaf < self->ends[0]; leaf++) {
            add_step(self, op, x, leaf, x);
            if (!spu_op_commutes(op))
                add_step(self, op, leaf, x, x);
        }
    }
    add_shifts(self, x);
    add_step(self, self->lane_bytes == 1 ? SPU_OP_CNTB : self->lane_bytes == 2 ? SPU_OP_XSBH : SPU_OP_XSHW, x, x, x);
    for (guint32 a = self->first_leaf; spu_lane_bank_at(self, x)->is_mask && a < self->ends[0]; a++)
        for (guint32 b = self->first_leaf; b < self->ends[0]; b++)
            add_step(self, SPU_OP_SELB, a, b, x);
}

SpuLaneBank *spu_lane_bank_new(const SpuLaneProblem *problem, const SpuLaneSample samples[SPU_SIGNATURE_SAMPLES])
{
    SpuLaneBank *self = g_new0(SpuLaneBank, 1);
    self->lane_bytes = problem->lane_bytes;
    self->binary_ops = self->lane_bytes == 1 ? byte_ops : self->lane_bytes == 2 ? halfword_ops : word_ops;
    self->n_binary_ops = self->lane_bytes == 1   ? sizeof byte_ops
                         : self->lane_bytes == 2 ? sizeof halfword_ops
                                                 : sizeof word_ops;
    self->expressions = g_array_new(FALSE, FALSE, sizeof(SpuLaneExpression));
    self->slots = memset(g_new(guint32, N_SLOTS), 0xff, N_SLOTS * sizeof(guint32));
    add_shift_counts(self, problem);
    add_leaves(self, problem, samples);
    self->ends[0] = self->expressions->len;
    for (guint length = 1; length < G_N_ELEMENTS(self->ends); length++) {
        guint32 first = length == 1 ? self->first_leaf : self->ends[length - 2];
        for (guint32 x = first; length <= problem->max_length && x < self->ends[length - 1]; x++)
            if (!spu_lane_bank_at(self, x)->is_invariant)
                add_steps_on(self, x);
        self->ends[length] = self->expressions->len;
    }
    return self;
}

void spu_lane_bank_free(SpuLaneBank *self)
{
    g_array_unref(self->expressions);
    g_free(self->slots);
    g_free(self);
}
