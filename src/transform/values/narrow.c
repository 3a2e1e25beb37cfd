/* Work on widened lanes that is too long for one search is narrowed in stages. A stage ends at each value that fits
 * the narrow lanes again:
 *
 *     d = x > y ? x - y : y - x     fits a byte     d = absdb(x, y)
 *     s = d + d                     does not
 *     r = s > 255 ? 255 : s         fits            r = min(d, ~d) + d
 *
 * Where a stage has no recipe, its last instruction is narrowed alone, if the low bits of its result come from the low
 * bits of its operands. What fits is learnt from samples, so the whole recipe is checked at the end. */
#include "transform/values/cone.h"
#include "transform/values/lanes-private.h"

#define MAX_WIDE_VALUES 64
#define FIT_SAMPLES 256
#define UNTRIED (-2)
#define NO_VALUE (-1)

/* One lane of a value of the cone. */
typedef struct {
    const SpuEClass *source;
    SpuLaneValue how; /* an input is extended with zeros */
    bool fits_unsigned, fits_signed, is_mask;
    guint32 seen; /* the bits that were ever set */
    int narrow;   /* the value of the recipe that has its low bits */
} WideValue;

typedef struct {
    SpuCone *cone;
    SpuRecipeBook *book;
    guint narrow_bytes, wide_bytes;
    guint first_byte; /* of the wide lane that gives the first lane of the result */
    guint count;
    WideValue values[MAX_WIDE_VALUES];
    SpuLaneRecipe recipe;
} Narrower;

/* The values from @inputs to @goal. */
typedef struct {
    const Narrower *narrower;
    guint goal, n_inputs, n_steps, n_constants;
    guint inputs[SPU_MAX_LANE_INPUTS];
    bool is_within[MAX_WIDE_VALUES];
    guint32 constants[SPU_MAX_CONE_CONSTANTS];
} NarrowStage;

static int append_wide(Narrower *self, const SpuEClass *source, SpuLaneValue how)
{
    if (self->count == MAX_WIDE_VALUES)
        return NO_VALUE;
    self->values[self->count] = (WideValue){source, how, true, true, true, 0, UNTRIED};
    return (int)self->count++;
}

static int append_constant(Narrower *self, const SpuEClass *source, guint32 lane)
{
    SpuWords constant = spu_words_splat_lanes(lane, self->wide_bytes);
    return append_wide(self, source,
                       (SpuLaneValue){.kind = SPU_LANE_CONSTANT, .is_invariant = true, .constant = constant});
}

static int append_step(Narrower *self, const SpuEClass *source, SpuOp op, const int operands[SPU_MAX_READS])
{
    SpuLaneValue how = {.kind = SPU_LANE_STEP, .op = op, .is_invariant = true};
    for (guint i = 0; i < SPU_MAX_READS; i++) {
        if (operands[i] == NO_VALUE)
            return NO_VALUE;
        how.operands[i] = (guint8)operands[i];
        how.is_invariant &= i >= spu_op_count_reads(op) || self->values[operands[i]].how.is_invariant;
    }
    return append_wide(self, source, how);
}

static int extend_input(Narrower *self, const SpuEClass *value, int input)
{
    if (!self->cone->is_signed || !spu_eclass_is_invariant(value))
        return input;
    if (self->narrow_bytes == 1)
        input = append_step(self, NULL, SPU_OP_XSBH, (int[]){input, 0, 0});
    return self->wide_bytes == 2 ? input : append_step(self, NULL, SPU_OP_XSHW, (int[]){input, 0, 0});
}

/* A lane that has only bytes of the leaves, of which one input is all that counts. */
static int trace_widened(Narrower *self, const SpuEClass *value)
{
    const SpuByteOrigin *lane = &value->far.at[self->first_byte];
    for (guint input = 0; input < self->cone->n_inputs; input++) {
        SpuByteOrigin first = self->cone->inputs[input].at[0];
        for (guint at = 0; at + self->narrow_bytes <= self->wide_bytes; at++) {
            if (lane[at].source != first.source || lane[at].byte != first.byte)
                continue;
            guint shift = 8 * (self->wide_bytes - self->narrow_bytes - at);
            return shift == 0 ? extend_input(self, value, (int)input)
                              : append_step(self, value, self->wide_bytes == 2 ? SPU_OP_SHLH : SPU_OP_SHL,
                                            (int[]){(int)input, append_constant(self, NULL, shift), 0});
        }
    }
    return NO_VALUE;
}

static int trace(Narrower *self, const SpuEClass *value)
{
    for (guint i = 0; i < self->count; i++)
        if (self->values[i].source == value)
            return (int)i;
    if (value->kind == SPU_ECLASS_CONSTANT)
        return append_constant(
            self, value, spu_words_lane(&value->range.ones, self->first_byte / self->wide_bytes, self->wide_bytes));
    bool is_widened = true;
    for (guint i = 0; i < self->wide_bytes; i++) {
        SpuByteOrigin origin = value->far.at[self->first_byte + i];
        is_widened &= origin.source ? !spu_cone_is_step(origin.source) : origin.byte == 0;
    }
    if (is_widened)
        return trace_widened(self, value);
    const SpuValueWay *way = &value->ways[0];
    if (!spu_cone_is_step(value) || spu_op_lane_bytes(way->op) > self->wide_bytes)
        return NO_VALUE;
    int operands[SPU_MAX_READS] = {0};
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++)
        if ((operands[i] = trace(self, way->operands[i])) == NO_VALUE)
            return NO_VALUE;
    return append_step(self, value, way->op, operands);
}

static guint32 extend_sign(guint32 value, guint bytes)
{
    guint32 sign = 1u << (8 * bytes - 1);
    return ((value & spu_lane_mask(bytes)) ^ sign) - sign;
}

/* The @part of the narrow lanes that one quadword of wide lanes has room for. */
static SpuWords widen(const Narrower *self, const SpuWords *narrow, guint part, bool is_signed)
{
    SpuWords wide = {0};
    for (guint count = SPU_QUAD_BYTES / self->wide_bytes, i = 0; i < count; i++) {
        guint32 lane = spu_words_lane(narrow, part * count + i, self->narrow_bytes);
        spu_words_set_lane(&wide, i, self->wide_bytes, is_signed ? extend_sign(lane, self->narrow_bytes) : lane);
    }
    return wide;
}

static void find_fits(Narrower *self)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    SpuLaneProblem problem = spu_cone_problem(self->cone, 0);
    guint32 all = spu_lane_mask(self->wide_bytes);
    SpuWords values[MAX_WIDE_VALUES] = {0};
    for (guint round = 0; round < FIT_SAMPLES; round++) {
        SpuLaneSample sample = spu_lane_sample_random(&problem, random);
        for (guint i = 0; i < self->count; i++) {
            WideValue *value = &self->values[i];
            values[i] = value->how.kind == SPU_LANE_INPUT ? widen(self, &sample.inputs[i], 0, false)
                                                          : spu_lane_value_compute(&value->how, values);
            for (guint index = 0; index < SPU_QUAD_BYTES / self->wide_bytes; index++) {
                guint32 lane = spu_words_lane(&values[i], index, self->wide_bytes);
                value->seen |= lane;
                value->fits_unsigned &= lane <= spu_lane_mask(self->narrow_bytes);
                value->fits_signed &= lane == (extend_sign(lane, self->narrow_bytes) & all);
                value->is_mask &= lane == 0 || lane == all;
            }
        }
    }
}

/* A mask says little without the values that it compares, so no stage starts from one. */
static bool ends_stage(const WideValue *value)
{
    return (value->fits_unsigned || value->fits_signed) && !value->is_mask;
}

static bool keeps_low_bits(SpuOp op)
{
    return spu_op_is_bitwise(op) || op == SPU_OP_A || op == SPU_OP_AH || op == SPU_OP_SF || op == SPU_OP_SFH ||
           op == SPU_OP_SHL || op == SPU_OP_SHLH || op == SPU_OP_XSBH || op == SPU_OP_XSHW;
}

/* False if it has too many inputs. */
static bool outline_stage(const Narrower *self, guint goal, bool is_one_step, NarrowStage *stage)
{
    bool is_read[MAX_WIDE_VALUES] = {false};
    *stage = (NarrowStage){.narrower = self, .goal = goal};
    for (guint i = goal + 1; i-- > 0;) {
        const WideValue *value = &self->values[i];
        stage->is_within[i] =
            i == goal || (is_read[i] && (value->how.kind == SPU_LANE_CONSTANT || (!is_one_step && !ends_stage(value))));
        if (!stage->is_within[i] || value->how.kind != SPU_LANE_STEP)
            continue;
        stage->n_steps++;
        for (guint operand = 0; operand < spu_op_count_reads(value->how.op); operand++)
            is_read[value->how.operands[operand]] = true;
    }
    for (guint i = 0; i < goal; i++) {
        const SpuLaneValue *how = &self->values[i].how;
        if (is_read[i] && how->kind == SPU_LANE_CONSTANT && stage->n_constants < SPU_MAX_CONE_CONSTANTS)
            stage->constants[stage->n_constants++] = how->constant.words[0] & spu_lane_mask(self->narrow_bytes);
        if (!is_read[i] || (stage->is_within[i] && how->kind != SPU_LANE_INPUT))
            continue;
        if (stage->n_inputs == SPU_MAX_LANE_INPUTS)
            return false;
        stage->is_within[i] = false;
        stage->inputs[stage->n_inputs++] = i;
    }
    return stage->n_inputs > 0;
}

static void sample_stage(SpuWords inputs[SPU_MAX_LANE_INPUTS], SpuWords *result, gpointer data)
{
    const NarrowStage *stage = data;
    const Narrower *self = stage->narrower;
    SpuWords values[MAX_WIDE_VALUES] = {0};
    for (guint i = 0; i < stage->n_inputs; i++) {
        SpuWords seen = spu_words_splat_lanes(self->values[stage->inputs[i]].seen, self->narrow_bytes);
        inputs[i] = spu_op_apply(SPU_OP_AND, (SpuWords[SPU_MAX_READS]){inputs[i], seen});
    }
    for (guint count = SPU_QUAD_BYTES / self->wide_bytes, part = 0; part < self->wide_bytes / self->narrow_bytes;
         part++) {
        for (guint i = 0; i < stage->n_inputs; i++)
            values[stage->inputs[i]] = widen(self, &inputs[i], part, !self->values[stage->inputs[i]].fits_unsigned);
        for (guint i = 0; i <= stage->goal; i++)
            if (stage->is_within[i])
                values[i] = spu_lane_value_compute(&self->values[i].how, values);
        for (guint i = 0; i < count; i++)
            spu_words_set_lane(result, part * count + i, self->narrow_bytes,
                               spu_words_lane(&values[stage->goal], i, self->wide_bytes));
    }
}

static int narrow(Narrower *self, guint index);

static int search_stage(Narrower *self, guint goal, bool is_one_step)
{
    NarrowStage stage;
    if (!outline_stage(self, goal, is_one_step, &stage))
        return NO_VALUE;
    SpuLaneProblem problem = {self->narrow_bytes, stage.n_inputs, 0,     stage.constants, stage.n_constants,
                              SPU_LONGEST_RECIPE, sample_stage,   &stage};
    int inputs[SPU_MAX_LANE_INPUTS];
    for (guint i = 0; i < stage.n_inputs; i++) {
        problem.invariants |= (guint)self->values[stage.inputs[i]].how.is_invariant << i;
        if ((inputs[i] = narrow(self, stage.inputs[i])) == NO_VALUE)
            return NO_VALUE;
    }
    SpuLaneRecipe found;
    return spu_recipe_book_find(self->book, &problem, &found) ? spu_lane_recipe_include(&self->recipe, &found, inputs)
                                                              : NO_VALUE;
}

static int narrow_logic(Narrower *self, SpuLaneValue step)
{
    for (guint i = 0; i < spu_op_count_reads(step.op); i++) {
        int operand = narrow(self, step.operands[i]);
        if (operand == NO_VALUE)
            return NO_VALUE;
        step.operands[i] = (guint8)operand;
    }
    return spu_lane_recipe_append(&self->recipe, step);
}

static int narrow(Narrower *self, guint index)
{
    WideValue *value = &self->values[index];
    SpuLaneValue how = value->how;
    if (value->narrow != UNTRIED)
        return value->narrow;
    if (how.kind != SPU_LANE_STEP) {
        how.constant = spu_words_splat_lanes(how.constant.words[0], self->narrow_bytes);
        return value->narrow = spu_lane_recipe_append(&self->recipe, how);
    }
    bool is_whole = ends_stage(value) || index + 1 == self->count || !keeps_low_bits(how.op);
    value->narrow = is_whole ? search_stage(self, index, false) : NO_VALUE;
    if (value->narrow == NO_VALUE && keeps_low_bits(how.op))
        value->narrow = spu_op_is_bitwise(how.op) ? narrow_logic(self, how) : search_stage(self, index, true);
    return value->narrow;
}

bool spu_cone_narrow(SpuCone *self, guint wide_bytes, SpuRecipeBook *book, SpuLaneRecipe *recipe)
{
    SpuByteOrigin first = self->steps[self->n_steps - 1]->far.at[0];
    if (!first.source || wide_bytes > sizeof(guint32) || (first.byte + self->lane_bytes) % wide_bytes != 0)
        return false;
    g_autofree Narrower *narrower = g_new(Narrower, 1);
    *narrower = (Narrower){.cone = self,
                           .book = book,
                           .narrow_bytes = self->lane_bytes,
                           .wide_bytes = wide_bytes,
                           .first_byte = first.byte + self->lane_bytes - wide_bytes};
    for (guint i = 0; i < self->n_inputs; i++)
        append_wide(narrower, NULL,
                    (SpuLaneValue){.kind = SPU_LANE_INPUT, .is_invariant = self->invariants >> i & 1, .input = i});
    int goal = trace(narrower, first.source);
    if (goal == NO_VALUE)
        return false;
    find_fits(narrower);
    int result = narrow(narrower, (guint)goal);
    if (result == NO_VALUE)
        return false;
    *recipe = spu_lane_recipe_part(&narrower->recipe, (guint)result);
    SpuLaneProblem problem = spu_cone_problem(self, recipe->length);
    return spu_lane_recipe_solves(recipe, &problem);
}
