/* Where columns come from: elements, counters, what does not change, and operations on those. */
#include "transform/values/forms.h"
#include "transform/vector/widening.h"

#define WORD_BITS 32u

static const SpuColumn no_column = {.span = 0};

static SpuColumn filled(const SpuWidening *self, SpuRef lanes, SpuLaneInterval range)
{
    SpuColumn column = {.span = WORD_BITS, .range = range};
    for (guint quad = 0; quad < self->n_quads; quad++)
        column.quads[quad] = lanes;
    return column;
}

static SpuColumn of_constant(SpuWidening *self, guint32 value)
{
    return filled(self, spu_build_splat(&self->builder, value, self->bits),
                  (SpuLaneInterval){(gint32)value, (gint32)value});
}

static SpuColumn of_steady(SpuWidening *self, SpuRef value, guint word, SpuLaneInterval range)
{
    return filled(self, spu_bytes_splat(&self->builder, value, word, self->bits), range);
}

/* What the instruction that set a register ahead of the loop says of it. */
static SpuLaneInterval range_of_input(const SpuWidening *self, guint reg)
{
    const SpuProgram *program = self->routine->analysis->program;
    guint32 address = spu_sole_definition(self->routine->analysis, self->routine->head, reg);
    if (address == SPU_NO_ADDRESS)
        return spu_lane_interval_of_type(WORD_BITS, true);
    const SpuInsn *insn = spu_program_insn(program, address);
    if (insn->op == SPU_OP_ANDI && insn->immediate >= 0)
        return (SpuLaneInterval){0, insn->immediate};
    return spu_lane_interval_of_type(insn->op == SPU_OP_XSHW ? 16 : WORD_BITS, true);
}

static SpuColumn of_counter(SpuWidening *self, SpuRef carried, guint word)
{
    gint32 step;
    if (!spu_is_counter(self->routine, carried, &step))
        return no_column;
    SpuColumn terms[SPU_MAX_READS] = {of_steady(self, carried, word, spu_lane_interval_of_type(WORD_BITS, true))};
    terms[1] = terms[0];
    guint size = self->bits / 8, n_lanes = SPU_QUAD_BYTES / size;
    for (guint quad = 0; quad < self->n_quads; quad++) {
        SpuWords steps = {0};
        for (guint lane = 0; lane < n_lanes; lane++)
            spu_words_set_lane(&steps, lane, size, (guint32)step * (quad * n_lanes + lane));
        terms[1].quads[quad] = spu_routine_constant(self->routine, steps, "steps");
    }
    return spu_column_apply(self, SPU_OP_A, terms, NULL);
}

/* Whether the first value of @carried is in @range. Unless the code ahead of the loop says, the guard tests it. */
static bool starts_within(SpuWidening *self, SpuRef carried, SpuLaneInterval range)
{
    SpuRoutine *routine = self->routine;
    SpuRef initial = spu_routine_at(routine, carried)->initial;
    guint reg = spu_routine_at(routine, carried)->reg;
    SpuWords known;
    if (reg != SPU_NO_REGISTER &&
        spu_known_before(routine->analysis, routine->head, reg, routine->first, routine->last, &known) &&
        ((gint32)known.words[0] < range.low || (gint32)known.words[0] > range.high))
        return false;
    SpuRef above = spu_build_offset(&self->builder, initial, (gint32)-range.low);
    spu_routine_require(routine, spu_build_unary(&self->builder, SPU_OP_ROTMI, above, -(gint32)self->bits), true,
                        "the value from the trip before fits a lane");
    return true;
}

/* The column that it follows, moved on by a lane. */
static SpuColumn of_echo(SpuWidening *self, SpuRef carried, guint word)
{
    SpuColumn next = spu_widening_column(self, spu_routine_at(self->routine, carried)->next, word);
    if (!next.span)
        return no_column;
    SpuColumn column = {.span = MIN(next.span, self->bits)};
    column.range = spu_lane_interval_of_type(column.span, false);
    SpuLaneInterval range = spu_column_range(&next, WORD_BITS, true);
    SpuLaneInterval lane = spu_lane_interval_of_type(self->bits, range.low < 0);
    if (!word && self->bits < WORD_BITS && range.low >= lane.low && range.high <= lane.high &&
        starts_within(self, carried, lane))
        column = (SpuColumn){.span = WORD_BITS, .range = lane};
    guint size = self->bits / 8;
    for (guint quad = 0; quad < self->n_quads; quad++) {
        SpuBytes bytes;
        for (guint i = 0; i < SPU_QUAD_BYTES; i++)
            bytes.of[i] = i >= size ? (SpuByte){next.quads[quad], i - size}
                          : quad    ? (SpuByte){next.quads[quad - 1], SPU_QUAD_BYTES - size + i}
                                    : (SpuByte){carried, 4 * word + 4 - size + i};
        column.quads[quad] = spu_bytes_assemble(&self->builder, &bytes);
    }
    return column;
}

/* The other words of an element's register hold the rest of its quadword, so they need a stream that is aligned. */
static SpuColumn of_element(SpuWidening *self, const SpuStreamAccess *access, guint word)
{
    const SpuStream *stream = &self->streams.of[access->stream];
    guint size = access->element.size, lane_size = self->bits / 8, n_lanes = SPU_QUAD_BYTES / lane_size;
    if (word && (!stream->is_aligned || stream->is_stored))
        return no_column;
    SpuColumn column = {.span = 8 * size, .range = spu_lane_interval_of_type(8 * size, false)};
    for (guint quad = 0; quad < self->n_quads; quad++) {
        SpuBytes bytes = spu_bytes_any();
        for (guint lane = 0; lane < n_lanes; lane++) {
            gint32 offset = spu_widening_offset(self, access, quad * n_lanes + lane);
            if (!self->ignores_turns)
                offset = (offset & -(gint32)SPU_QUAD_BYTES) | (gint32)(((guint)offset + 4 * word) % SPU_QUAD_BYTES);
            for (guint i = 0; i < size; i++)
                bytes.of[(lane + 1) * lane_size - size + i] =
                    spu_widening_byte(self, access->stream, offset + (gint32)i);
        }
        column.quads[quad] = spu_bytes_assemble(&self->builder, &bytes);
    }
    return column;
}

/* A shuffle that fills word @word with one of its first operand's. */
static SpuColumn of_shuffle(SpuWidening *self, const SpuNode *node, guint word)
{
    const SpuNode *control = spu_routine_at(self->routine, node->args[2]);
    for (guint from = 0; control->is_known && from < SPU_QUAD_WORDS; from++)
        if (control->value.words[word] == 0x00010203u + from * 0x04040404u)
            return spu_widening_column(self, node->args[0], from);
    return no_column;
}

static SpuColumn convert(SpuWidening *self, const SpuNode *node, SpuColumn column)
{
    if (self->bits < WORD_BITS || column.span < WORD_BITS)
        return no_column;
    for (guint quad = 0; quad < self->n_quads; quad++)
        column.quads[quad] = spu_build_unary(&self->builder, node->op, column.quads[quad], node->immediate);
    column.range = spu_lane_interval_of_type(WORD_BITS, true);
    return column;
}

static SpuColumn of_operation(SpuWidening *self, const SpuNode *node, guint word)
{
    bool spreads = node->op == SPU_OP_FSM || node->op == SPU_OP_FSMH || node->op == SPU_OP_FSMB;
    if (node->op == SPU_OP_SHUFB)
        return of_shuffle(self, node, word);
    if (node->is_symbolic || (spu_op_lane_bytes(node->op) > 4 && !spreads))
        return no_column;

    SpuColumn args[SPU_MAX_READS] = {0};
    guint count = 0;
    for (; count < SPU_MAX_READS && node->args[count] != SPU_NONE; count++) {
        args[count] = spu_widening_column(self, node->args[count], spreads ? 0 : word);
        if (!args[count].span)
            return no_column;
    }
    if (spu_op_has_operand(node->op, SPU_OPERAND_SCALE173) || spu_op_has_operand(node->op, SPU_OPERAND_SCALE155))
        return convert(self, node, args[0]);
    SpuWords immediate;
    SpuOp op = spu_register_form(node->op, node->immediate, &immediate);
    if (op != SPU_OP_INVALID)
        args[1] = of_constant(self, immediate.words[word]);
    else if (!count)
        return no_column;
    guint32 constant = (guint32)args[1].range.low;
    bool is_constant = args[1].span == WORD_BITS && args[1].range.low == args[1].range.high;
    return spu_column_apply(self, op == SPU_OP_INVALID ? node->op : op, args, is_constant ? &constant : NULL);
}

static SpuColumn make_column(SpuWidening *self, SpuRef value, guint word)
{
    SpuNode node = *spu_routine_at(self->routine, value);
    const SpuStreamAccess *access = spu_streams_load_of(&self->streams, value);
    if (!self->n_quads)
        return no_column;
    if (node.is_known)
        return of_constant(self, node.value.words[word]);
    if (node.kind == SPU_NODE_INPUT)
        return of_steady(self, value, word, range_of_input(self, node.reg));
    if (node.kind == SPU_NODE_CARRIED)
        return spu_is_echo(self->routine, value) ? of_echo(self, value, word) : of_counter(self, value, word);
    if (access)
        return of_element(self, access, word);
    SpuColumn column = of_operation(self, &node, word);
    if (spu_depends_on(self->routine, value, SPU_NONE))
        return column;
    return of_steady(self, spu_widening_in_trip(self, value, 0), word, spu_column_range(&column, WORD_BITS, true));
}

SpuColumn spu_widening_column(SpuWidening *self, SpuRef value, guint word)
{
    gpointer key = GUINT_TO_POINTER(((guint)value * SPU_QUAD_WORDS + word) * 2 + (word && self->ignores_turns));
    const SpuColumn *found = g_hash_table_lookup(self->columns, key);
    if (found)
        return *found;
    SpuColumn column = make_column(self, value, word);
    g_hash_table_insert(self->columns, key, g_memdup2(&column, sizeof column));
    return column;
}
