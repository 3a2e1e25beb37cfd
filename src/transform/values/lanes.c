/* Works back from the goal: each kind of last step says what its operands must be, and the bank is asked for those. */
#include "transform/values/lanes-private.h"

#define SAMPLE_SEED 2
#define MAX_ROUNDS 5
#define MAX_FAILURES 200   /* in a round */
#define MAX_COVERS 600     /* operands that are tried in pairs for an and or an or */
#define MAX_ARMS 6         /* likewise for each side of a selb */
#define SHORTEST_DEDUCED 3 /* the bank holds all that is shorter */
#define SIGNATURE_WORDS (SPU_SIGNATURE_SAMPLES * SPU_QUAD_WORDS)

typedef struct {
    const SpuLaneProblem *problem;
    SpuLaneBank *bank;
    SpuSignature goal;
    /* While an operand of the last step is the goal: that step, and its other operand. */
    SpuOp outer_op;
    guint32 outer_operand;
    bool outer_operand_is_first;

    SpuLaneRecipe *best;
    guint limit; /* only a shorter recipe is of use */
    guint n_failures, failed_length;
    SpuLaneSample failure; /* of the shortest candidate that only seemed right */
} LaneSearch;

static inline guint32 word_of(const SpuSignature *signature, guint index)
{
    return signature->on[index / SPU_QUAD_WORDS].words[index % SPU_QUAD_WORDS];
}

static inline const SpuSignature *signature_of(const LaneSearch *self, guint32 index)
{
    return &spu_lane_bank_at(self->bank, index)->signature;
}

static bool is_done(const LaneSearch *self)
{
    return self->limit <= SHORTEST_DEDUCED || self->n_failures >= MAX_FAILURES;
}

/* @written holds the expression of each value so far, so that shared steps are written once. */
static guint8 write_value(const SpuLaneBank *bank, guint32 index, SpuLaneRecipe *recipe, guint32 *written)
{
    for (guint i = 0; i < recipe->n_values; i++)
        if (written[i] == index)
            return (guint8)i;
    const SpuLaneExpression *expression = spu_lane_bank_at(bank, index);
    SpuLaneValue value = {expression->kind,  expression->is_invariant,
                          expression->input, expression->signature.on[0],
                          expression->op,    {0}};
    for (guint i = 0; value.kind == SPU_LANE_STEP && i < spu_op_count_reads(value.op); i++)
        value.operands[i] = write_value(bank, expression->operands[i], recipe, written);
    if (recipe->n_values == SPU_MAX_LANE_VALUES) {
        recipe->length = G_MAXUINT8;
        return 0;
    }
    recipe->length += value.kind == SPU_LANE_STEP && !value.is_invariant;
    written[recipe->n_values] = index;
    recipe->values[recipe->n_values] = value;
    return (guint8)recipe->n_values++;
}

/* @index has the goal's signature. */
static void offer(LaneSearch *self, guint32 index)
{
    SpuLaneBank *bank = self->bank;
    if (self->outer_op != SPU_OP_INVALID)
        index = self->outer_operand_is_first
                    ? spu_lane_bank_push(bank, self->outer_op, self->outer_operand, index, index)
                    : spu_lane_bank_push(bank, self->outer_op, index, self->outer_operand, index);
    SpuLaneRecipe recipe = {0};
    guint32 written[SPU_MAX_LANE_VALUES];
    write_value(bank, index, &recipe, written);
    g_array_set_size(bank->expressions, bank->ends[2]);
    if (recipe.length >= self->limit)
        return;

    SpuLaneSample failure;
    if (spu_lane_recipe_check(&recipe, self->problem, &failure)) {
        *self->best = recipe;
        self->limit = recipe.length;
    } else if (self->n_failures++ == 0 || recipe.length < self->failed_length) {
        self->failed_length = recipe.length;
        self->failure = failure;
    }
}

static bool starts_as(const LaneSearch *self, const SpuSignature *wanted, SpuOp op, guint32 a, guint32 b, guint32 c)
{
    SpuWords first = spu_op_apply(
        op, (SpuWords[]){signature_of(self, a)->on[0], signature_of(self, b)->on[0], signature_of(self, c)->on[0]});
    return spu_words_equal(&first, &wanted->on[0]);
}

/* The bank has one way to each value. Another may start from @shared, which is needed anyway. */
static guint32 rebuilt_on(LaneSearch *self, guint32 x, guint32 shared)
{
    SpuLaneBank *bank = self->bank;
    if (spu_lane_bank_at(bank, x)->length != 2 || spu_lane_bank_at(bank, shared)->length != 1)
        return x;
    for (guint32 leaf = bank->first_leaf; leaf < bank->ends[0]; leaf++) {
        for (guint i = 0; i < 2 * bank->n_binary_ops; i++) {
            guint32 a = i % 2 ? leaf : shared, b = i % 2 ? shared : leaf;
            if (!starts_as(self, signature_of(self, x), bank->binary_ops[i / 2], a, b, b))
                continue;
            guint32 other = spu_lane_bank_push(bank, bank->binary_ops[i / 2], a, b, b);
            if (memcmp(signature_of(self, other), signature_of(self, x), sizeof(SpuSignature)) == 0)
                return other;
        }
    }
    return x;
}

static void try_step(LaneSearch *self, SpuOp op, guint32 a, guint32 b, guint32 c)
{
    if (starts_as(self, &self->goal, op, a, b, c)) {
        guint32 step = spu_lane_bank_push(self->bank, op, a, b, c);
        if (memcmp(signature_of(self, step), &self->goal, sizeof self->goal) == 0)
            offer(self, spu_lane_bank_push(self->bank, op, rebuilt_on(self, a, b), rebuilt_on(self, b, a),
                                           rebuilt_on(self, rebuilt_on(self, c, a), b)));
    }
    if (self->bank->expressions->len > self->bank->ends[2])
        g_array_set_size(self->bank->expressions, self->bank->ends[2]);
}

static void try_lookup(LaneSearch *self)
{
    guint32 found = spu_lane_bank_find(self->bank, &self->goal);
    if (found != SPU_NO_EXPRESSION)
        offer(self, found);
}

/* A step that can be undone, so that the goal and one operand give the other. */
typedef struct {
    SpuOp op, inverse;
    bool known_is_first; /* of op */
    bool goal_is_first;  /* of inverse */
} Inverse;

#define N_INVERSES 4

static Inverse inverse_at(const LaneSearch *self, guint index)
{
    SpuOp add = self->bank->lane_bytes == 4 ? SPU_OP_A : SPU_OP_AH, subtract = add == SPU_OP_A ? SPU_OP_SF : SPU_OP_SFH;
    const Inverse inverses[N_INVERSES] = {{add, subtract, false, false},
                                          {subtract, subtract, false, true},
                                          {subtract, add, true, true},
                                          {SPU_OP_XOR, SPU_OP_XOR, false, true}};
    return inverses[index];
}

static SpuSignature undo(const SpuSignature *goal, Inverse inverse, const SpuSignature *known)
{
    const SpuSignature *first = inverse.goal_is_first ? goal : known, *second = inverse.goal_is_first ? known : goal;
    SpuSignature other;
    for (guint i = 0; i < SPU_SIGNATURE_SAMPLES; i++)
        other.on[i] = spu_op_apply(inverse.inverse, (SpuWords[SPU_MAX_READS]){first->on[i], second->on[i]});
    return other;
}

static bool is_one_constant(const SpuSignature *signature)
{
    for (guint i = 1; i < SIGNATURE_WORDS; i++)
        if (word_of(signature, i) != word_of(signature, 0))
            return false;
    return true;
}

static void try_inverses(LaneSearch *self, guint32 end)
{
    for (guint32 known = self->bank->first_leaf; known < end && self->n_failures < MAX_FAILURES; known++) {
        for (guint i = 0; i < N_INVERSES; i++) {
            Inverse inverse = inverse_at(self, i);
            SpuSignature wanted = undo(&self->goal, inverse, signature_of(self, known));
            guint32 other = spu_lane_bank_find(self->bank, &wanted);
            if (other == SPU_NO_EXPRESSION && is_one_constant(&wanted))
                other = spu_lane_bank_push_constant(self->bank, wanted.on[0]);
            if (other != SPU_NO_EXPRESSION)
                try_step(self, inverse.op, inverse.known_is_first ? known : other,
                         inverse.known_is_first ? other : known, known);
        }
    }
}

/* Whether (@x ^ @flip_x) has every bit of (@goal ^ @flip_goal). */
static bool covers(const SpuSignature *x, guint32 flip_x, const SpuSignature *goal, guint32 flip_goal)
{
    for (guint i = 0; i < SIGNATURE_WORDS; i++)
        if ((word_of(goal, i) ^ flip_goal) & ~(word_of(x, i) ^ flip_x))
            return false;
    return true;
}

/* An expression, or its complement, that has every bit of the goal. */
typedef struct {
    guint32 index, first_word;
    bool is_inverted;
} Cover;

/* The goal as an and of two covers. With @flip all is complemented, which makes it an or. */
static void try_logic(LaneSearch *self, guint32 flip, guint32 end)
{
    static const guint8 ops[2][3] = {{SPU_OP_AND, SPU_OP_ANDC, SPU_OP_NOR}, {SPU_OP_OR, SPU_OP_ORC, SPU_OP_NAND}};
    Cover kept[MAX_COVERS];
    guint n_kept = 0, n_short = 0;
    guint32 ever_set = 0;
    for (guint i = 0; i < SIGNATURE_WORDS; i++)
        ever_set |= word_of(&self->goal, i) ^ flip;
    for (guint32 x = self->bank->first_leaf; x < end && self->n_failures < MAX_FAILURES; x++) {
        for (guint32 inverted = 0; inverted < 2; inverted++) {
            if (!covers(signature_of(self, x), flip ^ -inverted, &self->goal, flip))
                continue;
            Cover cover = {x, word_of(signature_of(self, x), 0) ^ flip ^ -inverted, inverted};
            if (ever_set != G_MAXUINT32 && (x < self->bank->ends[1] || !is_done(self)))
                try_step(self, ops[flip & 1][inverted],
                         spu_lane_bank_push_constant(self->bank, spu_words_splat(ever_set ^ flip)), x, x);
            for (guint i = 0; i < (n_kept < MAX_COVERS ? n_kept : n_short) && !is_done(self); i++) {
                if ((cover.first_word & kept[i].first_word) == (word_of(&self->goal, 0) ^ flip))
                    try_step(self, ops[flip & 1][inverted + kept[i].is_inverted], inverted ? kept[i].index : x,
                             inverted ? x : kept[i].index, x);
            }
            if (n_kept < MAX_COVERS) {
                kept[n_kept++] = cover;
                n_short += x < self->bank->ends[1];
            }
        }
    }
}

static bool agrees_under(const SpuSignature *x, const SpuSignature *goal, const SpuSignature *mask, guint32 flip)
{
    for (guint i = 0; i < SIGNATURE_WORDS; i++)
        if ((word_of(x, i) ^ word_of(goal, i)) & (word_of(mask, i) ^ flip))
            return false;
    return true;
}

static guint find_arms(const LaneSearch *self, guint32 mask, guint32 flip, guint32 end, guint32 arms[MAX_ARMS])
{
    guint count = 0;
    for (guint32 x = self->bank->first_leaf; x < end && count < MAX_ARMS; x++)
        if (agrees_under(signature_of(self, x), &self->goal, signature_of(self, mask), flip))
            arms[count++] = x;
    return count;
}

/* Masks from @first to @last, with arms before @end. */
static void try_selects(LaneSearch *self, guint32 first, guint32 last, guint32 end)
{
    for (guint32 mask = first; mask < last && !is_done(self); mask++) {
        if (!spu_lane_bank_at(self->bank, mask)->is_mask)
            continue;
        guint32 clear[MAX_ARMS], set[MAX_ARMS];
        guint n_clear = find_arms(self, mask, G_MAXUINT32, end, clear);
        guint n_set = n_clear ? find_arms(self, mask, 0, end, set) : 0;
        for (guint i = 0; i < n_clear; i++)
            for (guint j = 0; j < n_set; j++)
                try_step(self, SPU_OP_SELB, clear[i], set[j], mask);
    }
}

static bool is_either(const SpuSignature *goal, const SpuSignature *a, const SpuSignature *b)
{
    for (guint i = 0; i < SIGNATURE_WORDS; i++)
        if ((word_of(goal, i) ^ word_of(a, i)) & (word_of(goal, i) ^ word_of(b, i)))
            return false;
    return true;
}

/* A choice between two steps and a leaf by comparing them, whose mask is too long for the bank. */
static void try_extremes(LaneSearch *self)
{
    SpuLaneBank *bank = self->bank;
    for (guint32 x = bank->ends[1]; x < bank->ends[2] && self->limit > SHORTEST_DEDUCED + 1; x++) {
        for (guint32 leaf = bank->first_leaf; leaf < bank->ends[0]; leaf++) {
            if (!is_either(&self->goal, signature_of(self, x), signature_of(self, leaf)))
                continue;
            for (guint i = SPU_FIRST_COMPARE; i < SPU_FIRST_COMPARE + SPU_N_COMPARES; i++) {
                try_step(self, SPU_OP_SELB, x, leaf, spu_lane_bank_push(bank, bank->binary_ops[i], x, leaf, x));
                try_step(self, SPU_OP_SELB, leaf, x, spu_lane_bank_push(bank, bank->binary_ops[i], x, leaf, x));
            }
        }
    }
}

static void try_pair(LaneSearch *self, SpuOp op, guint32 a, guint32 b)
{
    try_step(self, op, a, b, b);
    if (!spu_op_commutes(op))
        try_step(self, op, b, a, a);
}

/* Compares, averages, products and shifts say too little about their operands, so every pair of three steps is tried.
 */
static void try_forwards(LaneSearch *self)
{
    const SpuLaneBank *bank = self->bank;
    bool on_words = bank->lane_bytes == 4, is_mask = spu_signature_is_mask(&self->goal, bank->lane_bytes);
    for (guint32 x = bank->ends[0]; x < bank->ends[2] && !is_done(self); x++) {
        for (guint32 left = 0; left < bank->first_leaf; left += 2) {
            try_step(self, on_words ? SPU_OP_SHL : SPU_OP_SHLH, x, left, x);
            try_step(self, on_words ? SPU_OP_ROTM : SPU_OP_ROTHM, x, left + 1, x);
            try_step(self, on_words ? SPU_OP_ROTMA : SPU_OP_ROTMAH, x, left + 1, x);
        }
        const SpuLaneExpression step = *spu_lane_bank_at(bank, x);
        for (guint i = SPU_FIRST_COMPARE + (is_mask ? 0 : SPU_N_COMPARES); i < bank->n_binary_ops; i++) {
            for (guint32 other = bank->first_leaf; other < (step.length == 1 ? x : bank->ends[0]); other++)
                try_pair(self, bank->binary_ops[i], x, other);
            if (step.length == 2)
                try_pair(self, bank->binary_ops[i], x, MAX(step.operands[0], MAX(step.operands[1], step.operands[2])));
        }
    }
}

static void deduce(LaneSearch *self)
{
    const SpuLaneBank *bank = self->bank;
    try_logic(self, 0, bank->ends[2]);
    try_logic(self, G_MAXUINT32, bank->ends[2]);
    try_selects(self, bank->ends[1], bank->ends[2], bank->ends[1]);
    try_selects(self, bank->first_leaf, bank->ends[1], bank->ends[2]);
    try_extremes(self);
}

/* The last step adds, subtracts or flips an input, and the rest is deduced. */
static void deduce_within(LaneSearch *self)
{
    const SpuSignature goal = self->goal;
    for (guint32 known = self->bank->first_leaf; known < self->bank->ends[0]; known++) {
        if (spu_lane_bank_at(self->bank, known)->kind == SPU_LANE_CONSTANT)
            continue;
        for (guint i = 0; i < N_INVERSES && self->limit > SHORTEST_DEDUCED + 1; i++) {
            Inverse inverse = inverse_at(self, i);
            self->outer_op = inverse.op;
            self->outer_operand = known;
            self->outer_operand_is_first = inverse.known_is_first;
            self->goal = undo(&goal, inverse, signature_of(self, known));
            deduce(self);
        }
    }
}

static void search_round(LaneSearch *self, const SpuLaneSample *samples)
{
    g_autoptr(SpuLaneBank) bank = spu_lane_bank_new(self->problem, samples);
    self->bank = bank;
    self->outer_op = SPU_OP_INVALID;
    self->n_failures = 0;
    for (guint i = 0; i < SPU_SIGNATURE_SAMPLES; i++)
        self->goal.on[i] = samples[i].result;
    try_lookup(self);
    /* These find the constants that nobody named. */
    try_inverses(self, bank->ends[1]);
    try_logic(self, 0, bank->ends[1]);
    try_logic(self, G_MAXUINT32, bank->ends[1]);
    if (!is_done(self))
        deduce(self);
    if (self->limit > SHORTEST_DEDUCED + 2)
        try_inverses(self, bank->ends[2]);
    if (!is_done(self))
        try_forwards(self);
    if (!is_done(self))
        deduce_within(self);
    self->bank = NULL;
}

bool spu_search_lanes(const SpuLaneProblem *problem, SpuLaneRecipe *recipe)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SAMPLE_SEED);
    SpuLaneSample samples[SPU_SIGNATURE_SAMPLES];
    for (guint i = 0; i < SPU_SIGNATURE_SAMPLES; i++)
        samples[i] = spu_lane_sample_random(problem, random);

    LaneSearch self = {.problem = problem, .best = recipe, .limit = problem->max_length + 1};
    for (guint round = 0; round < MAX_ROUNDS; round++) {
        search_round(&self, samples);
        /* A wrong candidate may have hidden a right one with its signature, which this sample tells apart. */
        if (self.n_failures == 0 || self.failed_length >= self.limit)
            break;
        samples[SPU_SIGNATURE_SAMPLES - 1 - round] = self.failure;
    }
    return self.limit <= problem->max_length;
}
