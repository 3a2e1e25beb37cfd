#include "transform/values/cone.h"

#include "transform/values/lanes-private.h"

#define TEST_SAMPLES 256
#define CONSTANT_SLOT (-1)
#define FULL_SLOT (-2)
#define N_SLOTS (SPU_MAX_CONE_STEPS + SPU_MAX_CONE_LEAVES)

typedef guint16 ByteReads[SPU_QUAD_BYTES][SPU_MAX_CONE_LEAVES];

static bool has_fixed_moves(const SpuValueWay *way)
{
    guint n_moved = spu_op_count_moved(way->op);
    return n_moved && (!way->operands[n_moved] || way->operands[n_moved]->kind == SPU_ECLASS_CONSTANT);
}

bool spu_cone_is_step(const SpuEClass *value)
{
    return value->kind == SPU_ECLASS_PURE &&
           (spu_op_lane_bytes(value->ways[0].op) < SPU_QUAD_BYTES || has_fixed_moves(&value->ways[0]));
}

static int collect(SpuCone *self, SpuEClass *value, guint depth)
{
    value = spu_eclass_find(value);
    if (value->kind == SPU_ECLASS_CONSTANT)
        return CONSTANT_SLOT;
    if (!spu_cone_is_step(value)) {
        guint leaf = 0;
        while (leaf < self->n_leaves && self->leaves[leaf] != value)
            leaf++;
        if (leaf == SPU_MAX_CONE_LEAVES)
            return FULL_SLOT;
        self->leaves[leaf] = value;
        self->n_leaves = MAX(self->n_leaves, leaf + 1);
        return SPU_MAX_CONE_STEPS + (int)leaf;
    }
    for (guint i = 0; i < self->n_steps; i++)
        if (self->steps[i] == value)
            return (int)i;
    gint8 slots[SPU_MAX_READS] = {CONSTANT_SLOT, CONSTANT_SLOT, CONSTANT_SLOT};
    for (guint i = 0; i < SPU_MAX_READS && value->ways[0].operands[i]; i++) {
        slots[i] =
            (gint8)(depth < SPU_MAX_CONE_STEPS ? collect(self, value->ways[0].operands[i], depth + 1) : FULL_SLOT);
        if (slots[i] == FULL_SLOT || self->n_steps == SPU_MAX_CONE_STEPS)
            return FULL_SLOT;
    }
    memcpy(self->slots[self->n_steps], slots, sizeof slots);
    self->steps[self->n_steps] = value;
    return (int)self->n_steps++;
}

/* 1 << byte, for those of an operand that can change byte @index of @value. */
static guint16 bytes_behind(const SpuEClass *value, guint index, const SpuEClass *operand)
{
    SpuByteOrigin origin = value->near.at[index];
    if (spu_range_byte(&value->range, index) >= 0)
        return 0;
    if (origin.source != value)
        return origin.source == operand ? (guint16)(1u << origin.byte) : 0;
    guint width = spu_op_lane_bytes(value->ways[0].op);
    return (guint16)(((1u << width) - 1) << (index - index % width));
}

static void trace_reads(SpuCone *self)
{
    g_autofree ByteReads *reads = g_new0(ByteReads, self->n_steps);
    for (guint step = 0; step < self->n_steps; step++) {
        const SpuEClass *value = self->steps[step];
        for (guint i = 0; i < SPU_MAX_READS * SPU_QUAD_BYTES; i++) {
            guint byte = i % SPU_QUAD_BYTES;
            int slot = (int)self->slots[step][i / SPU_QUAD_BYTES];
            guint16 behind = slot < 0 ? 0 : bytes_behind(value, byte, value->ways[0].operands[i / SPU_QUAD_BYTES]);
            for (guint from = 0; behind >> from; from++) {
                if (!(behind >> from & 1))
                    continue;
                if (slot < SPU_MAX_CONE_STEPS)
                    for (guint leaf = 0; leaf < self->n_leaves; leaf++)
                        reads[step][byte][leaf] |= reads[slot][from][leaf];
                else if (spu_range_byte(&self->leaves[slot - SPU_MAX_CONE_STEPS]->range, from) < 0)
                    reads[step][byte][slot - SPU_MAX_CONE_STEPS] |= 1u << from;
            }
        }
    }
    memcpy(self->reads, reads[self->n_steps - 1], sizeof self->reads);
}

bool spu_cone_init(SpuCone *self, SpuEClass *root)
{
    *self = (SpuCone){0};
    if (!spu_cone_is_step(root) || collect(self, root, 0) == FULL_SLOT)
        return false;
    trace_reads(self);
    for (guint step = 0; step < self->n_steps; step++) {
        SpuOp op = self->steps[step]->ways[0].op;
        self->is_signed |= op == SPU_OP_XSBH || op == SPU_OP_XSHW || op == SPU_OP_ROTMA || op == SPU_OP_ROTMAH;
    }
    return true;
}

static void add_constant(SpuCone *self, guint32 constant)
{
    constant &= spu_lane_mask(self->lane_bytes);
    for (guint i = 0; i < self->n_constants; i++)
        if (self->constants[i] == constant)
            return;
    if (constant != 0 && self->n_constants < SPU_MAX_CONE_CONSTANTS)
        self->constants[self->n_constants++] = constant;
}

static void find_constants(SpuCone *self)
{
    self->n_constants = 0;
    for (guint step = 0; step < self->n_steps; step++) {
        const SpuValueWay *way = &self->steps[step]->ways[0];
        for (guint i = 0; way->op != SPU_OP_SHUFB && i < SPU_MAX_READS && way->operands[i]; i++)
            if (way->operands[i]->kind == SPU_ECLASS_CONSTANT)
                add_constant(self, way->operands[i]->range.ones.words[0]);
    }
}

/* An invariant that was widened with the data is likely to fit the narrow lanes, which a test can make sure of. */
static guint16 assume_narrow(SpuCone *self, guint leaf, guint16 bytes)
{
    guint count = (guint)__builtin_popcount(bytes), first = bytes ? (guint)__builtin_ctz(bytes) : 0;
    if (!spu_eclass_is_invariant(self->leaves[leaf]) || count <= self->lane_bytes || (count != 2 && count != 4) ||
        first % count != 0 || bytes != ((1u << count) - 1) << first)
        return bytes;
    for (guint byte = first; byte < first + count - self->lane_bytes; byte++) {
        spu_words_set_byte(&self->assumed_spare[leaf], byte, 0xff);
        bytes &= ~(1u << byte);
    }
    return bytes;
}

/* @shapes has, for each input, the bytes of its lane that the first lane reads. */
static bool split_lane(SpuCone *self, guint first, guint shapes[SPU_MAX_LANE_INPUTS])
{
    guint width = self->lane_bytes, input = 0;
    for (guint leaf = 0; leaf < self->n_leaves; leaf++) {
        guint16 bytes = 0;
        for (guint i = 0; i < width; i++)
            bytes |= self->reads[first + i][leaf];
        bytes = assume_narrow(self, leaf, bytes);
        for (guint from = 0; from < SPU_QUAD_BYTES; from += width) {
            guint shape = bytes >> from & ((1u << width) - 1),
                  is_invariant = spu_eclass_is_invariant(self->leaves[leaf]);
            if (shape == 0)
                continue;
            if (input == SPU_MAX_LANE_INPUTS ||
                (first > 0 && (shape != shapes[input] || is_invariant != (self->invariants >> input & 1))))
                return false;
            shapes[input] = shape;
            self->invariants |= is_invariant << input;
            for (guint i = 0; i < width; i++)
                self->inputs[input].at[first + i] = (SpuByteOrigin){self->leaves[leaf], (guint8)(from + i)};
            input++;
        }
    }
    if (first == 0)
        self->n_inputs = input;
    return input > 0 && input == self->n_inputs;
}

bool spu_cone_split(SpuCone *self, guint lane_bytes)
{
    guint shapes[SPU_MAX_LANE_INPUTS] = {0};
    self->lane_bytes = lane_bytes;
    self->invariants = 0;
    memset(self->assumed_spare, 0, sizeof self->assumed_spare);
    for (guint first = 0; first < SPU_QUAD_BYTES; first += lane_bytes)
        if (!split_lane(self, first, shapes))
            return false;
    find_constants(self);
    return true;
}

static SpuWords *leaf_of(const SpuCone *self, SpuWords *leaves, const SpuEClass *value)
{
    guint leaf = 0;
    while (self->leaves[leaf] != value)
        leaf++;
    return &leaves[leaf];
}

/* Inputs may share bytes of a leaf, so they are put there first, and then read back. */
static void fill_leaves(const SpuCone *self, SpuWords inputs[SPU_MAX_LANE_INPUTS], SpuWords values[N_SLOTS])
{
    SpuWords *leaves = values + SPU_MAX_CONE_STEPS;
    memset(leaves, 0, SPU_MAX_CONE_LEAVES * sizeof *leaves);
    for (guint i = 0; i < self->n_inputs * SPU_QUAD_BYTES; i++) {
        SpuByteOrigin origin = self->inputs[i / SPU_QUAD_BYTES].at[i % SPU_QUAD_BYTES];
        spu_words_set_byte(leaf_of(self, leaves, origin.source), origin.byte,
                           spu_words_byte(&inputs[i / SPU_QUAD_BYTES], i % SPU_QUAD_BYTES));
    }
    for (guint leaf = 0; self->is_signed && leaf < self->n_leaves; leaf++)
        for (guint byte = SPU_QUAD_BYTES - 1; byte-- > 0;)
            if (spu_words_byte(&self->assumed_spare[leaf], byte))
                spu_words_set_byte(&leaves[leaf], byte, spu_words_byte(&leaves[leaf], byte + 1) & 0x80 ? 0xff : 0);
    for (guint i = 0; i < self->n_leaves * SPU_QUAD_WORDS; i++) {
        const SpuValueRange *range = &self->leaves[i / SPU_QUAD_WORDS]->range;
        guint32 *word = &leaves[i / SPU_QUAD_WORDS].words[i % SPU_QUAD_WORDS];
        *word = (*word & range->maybe.words[i % SPU_QUAD_WORDS]) | range->ones.words[i % SPU_QUAD_WORDS];
    }
    for (guint i = 0; i < self->n_inputs * SPU_QUAD_BYTES; i++) {
        SpuByteOrigin origin = self->inputs[i / SPU_QUAD_BYTES].at[i % SPU_QUAD_BYTES];
        spu_words_set_byte(&inputs[i / SPU_QUAD_BYTES], i % SPU_QUAD_BYTES,
                           spu_words_byte(leaf_of(self, leaves, origin.source), origin.byte));
    }
}

static SpuWords run_from(const SpuCone *self, guint first, SpuWords values[N_SLOTS])
{
    for (guint step = first; step < self->n_steps; step++) {
        const SpuValueWay *way = &self->steps[step]->ways[0];
        SpuWords operands[SPU_MAX_READS] = {0};
        for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++)
            operands[i] = self->slots[step][i] < 0 ? way->operands[i]->range.ones : values[self->slots[step][i]];
        values[step] = spu_op_apply(way->op, operands);
    }
    return values[self->n_steps - 1];
}

static void sample(SpuWords inputs[SPU_MAX_LANE_INPUTS], SpuWords *result, gpointer data)
{
    SpuWords values[N_SLOTS];
    fill_leaves(data, inputs, values);
    *result = run_from(data, 0, values);
}

SpuWords spu_cone_sample_operand(SpuCone *self)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    SpuLaneProblem problem = spu_cone_problem(self, 0);
    SpuWords seen = {0}, values[N_SLOTS];
    for (guint round = 0; round < TEST_SAMPLES; round++) {
        SpuLaneSample drawn = spu_lane_sample_random(&problem, random);
        fill_leaves(self, drawn.inputs, values);
        run_from(self, 0, values);
        seen = spu_op_apply(SPU_OP_OR, (SpuWords[SPU_MAX_READS]){seen, values[self->n_steps - 2]});
    }
    return seen;
}

/* Whether the result is the same if the compare at @step always gives @answer. */
static bool is_idle(SpuCone *self, guint step, guint32 answer)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    SpuLaneProblem problem = spu_cone_problem(self, 0);
    for (guint round = 0; round < TEST_SAMPLES; round++) {
        SpuLaneSample drawn = spu_lane_sample_random(&problem, random);
        SpuWords values[N_SLOTS];
        fill_leaves(self, drawn.inputs, values);
        run_from(self, 0, values);
        values[step] = spu_words_splat(answer);
        SpuWords result = run_from(self, step + 1, values);
        if (!spu_words_equal(&result, &drawn.result))
            return false;
    }
    return true;
}

bool spu_cone_expects_wide_invariants(SpuCone *self)
{
    static const guint8 orders[] = {SPU_OP_CGTH, SPU_OP_CLGTH, SPU_OP_CGT, SPU_OP_CLGT};
    static const SpuWords none[SPU_MAX_CONE_LEAVES] = {0};
    if (memcmp(self->assumed_spare, none, sizeof none) == 0)
        return false;
    for (guint step = 0; step < self->n_steps; step++)
        if (memchr(orders, (int)self->steps[step]->ways[0].op, sizeof orders) &&
            (is_idle(self, step, 0) || is_idle(self, step, G_MAXUINT32)))
            return true;
    return false;
}

SpuLaneProblem spu_cone_problem(SpuCone *self, guint max_length)
{
    return (SpuLaneProblem){self->lane_bytes,  self->n_inputs, self->invariants, self->constants,
                            self->n_constants, max_length,     sample,           self};
}
