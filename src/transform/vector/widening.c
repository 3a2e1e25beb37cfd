/* A pass's loads, and the values that it computes trip by trip. */
#include "transform/vector/widening.h"

#define KEY_RANGE 256 /* of the trips and the quadwords' indexes in a table's keys */

void spu_widening_init(SpuWidening *self, SpuRoutine *routine, const SpuStreams *streams, guint trips, guint bits)
{
    *self = (SpuWidening){.routine = routine, .streams = *streams, .trips = trips, .bits = bits};
    self->n_quads = trips * bits / 8 / SPU_QUAD_BYTES;
    self->in_trip = g_hash_table_new(NULL, NULL);
    self->quads = g_hash_table_new(NULL, NULL);
    self->columns = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    spu_builder_init(&self->builder, routine);
}

void spu_widening_clear(SpuWidening *self)
{
    g_clear_pointer(&self->in_trip, g_hash_table_unref);
    g_clear_pointer(&self->quads, g_hash_table_unref);
    g_clear_pointer(&self->columns, g_hash_table_unref);
    spu_builder_clear(&self->builder);
}

bool spu_is_counter(const SpuRoutine *routine, SpuRef carried, gint32 *step)
{
    guint32 total = 0;
    SpuRef value = spu_routine_at(routine, carried)->next;
    while (value != carried) {
        const SpuNode *node = spu_routine_at(routine, value);
        if (spu_node_is(node, SPU_OP_AI) && !node->is_symbolic) {
            total += (guint32)node->immediate;
            value = node->args[0];
            continue;
        }
        if (!spu_node_is(node, SPU_OP_A))
            return false;
        guint side = spu_routine_at(routine, node->args[1])->is_known;
        const SpuNode *addend = spu_routine_at(routine, node->args[side]);
        SpuWords splat = spu_words_splat(addend->value.words[0]);
        if (!addend->is_known || !spu_words_equal(&splat, &addend->value))
            return false;
        total += splat.words[0];
        value = node->args[!side];
    }
    *step = (gint32)total;
    return true;
}

bool spu_depends_on(const SpuRoutine *routine, SpuRef value, SpuRef carried)
{
    g_autofree bool *is_needed = g_new0(bool, (gsize)value + 1);
    is_needed[value] = true;
    for (SpuRef ref = value; ref >= 0; ref--) {
        const SpuNode *node = spu_routine_at(routine, ref);
        if (!is_needed[ref])
            continue;
        if (node->kind == SPU_NODE_CARRIED && (carried == SPU_NONE || carried == ref))
            return true;
        for (guint i = 0; node->kind == SPU_NODE_OPERATION && i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++)
            is_needed[node->args[i]] = true;
    }
    return false;
}

bool spu_is_echo(const SpuRoutine *routine, SpuRef carried)
{
    gint32 step;
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++)
        if (spu_routine_at(routine, ref)->kind == SPU_NODE_CARRIED && !spu_is_counter(routine, ref, &step) &&
            spu_depends_on(routine, spu_routine_at(routine, carried)->next, ref))
            return false;
    return !spu_is_counter(routine, carried, &step);
}

SpuRef spu_widening_start(SpuWidening *self, guint stream)
{
    const SpuStream *of = &self->streams.of[stream];
    SpuNode access = *spu_routine_at(self->routine, of->access);
    bool is_indexed = access.op == SPU_OP_LQX;
    SpuRef base =
        is_indexed ? spu_build_binary(&self->builder, SPU_OP_A, access.args[0], access.args[1]) : access.args[0];
    return spu_build_offset(&self->builder, base,
                            (is_indexed ? 0 : access.immediate) + spu_stream_start(of, self->trips));
}

SpuRef spu_widening_first_start(SpuWidening *self, guint stream)
{
    gpointer key = GINT_TO_POINTER(-1 - (gint32)stream), found;
    if (g_hash_table_lookup_extended(self->quads, key, NULL, &found))
        return GPOINTER_TO_INT(found);
    SpuSum start = self->streams.of[stream].base;
    start.constant += (guint32)spu_stream_start(&self->streams.of[stream], self->trips);
    SpuRef value = spu_routine_first_value(self->routine, &start);
    g_hash_table_insert(self->quads, key, GINT_TO_POINTER(value));
    return value;
}

void spu_widening_require_alignments(SpuWidening *self)
{
    for (guint i = 0; i < self->streams.count; i++) {
        const SpuStream *stream = &self->streams.of[i];
        guint mask = (stream->is_aligned ? SPU_QUAD_BYTES : stream->size) - 1;
        if (mask)
            spu_routine_require(
                self->routine,
                spu_build_unary(&self->builder, SPU_OP_ANDI, spu_widening_first_start(self, i), (gint32)mask), true,
                stream->is_aligned ? "the pointer is at a quadword's start" : "the pointer is at an element's start");
    }
}

SpuRef spu_widening_load(SpuWidening *self, guint stream, gint32 index)
{
    gpointer key = GINT_TO_POINTER((gint32)stream * KEY_RANGE + KEY_RANGE / 2 + index), found;
    if (g_hash_table_lookup_extended(self->quads, key, NULL, &found))
        return GPOINTER_TO_INT(found);
    SpuRef start = spu_widening_start(self, stream);
    SpuRef load = spu_routine_add(self->routine, SPU_OP_LQD, start, SPU_NONE, SPU_NONE, index * (gint32)SPU_QUAD_BYTES);
    SpuNode *node = spu_routine_at(self->routine, load);
    node->sequence = SPU_WIDE_LOAD_SEQUENCE;
    node->origin = spu_routine_at(self->routine, self->streams.of[stream].access)->origin;
    g_hash_table_insert(self->quads, key, GINT_TO_POINTER(load));
    return load;
}

gint32 spu_widening_offset(const SpuWidening *self, const SpuStreamAccess *access, guint trip)
{
    const SpuStream *stream = &self->streams.of[access->stream];
    return access->offset + (gint32)trip * stream->step - spu_stream_start(stream, self->trips);
}

static gint32 quad_of(gint32 offset)
{
    return (offset - (offset & (gint32)(SPU_QUAD_BYTES - 1))) / (gint32)SPU_QUAD_BYTES;
}

/* The control that takes sixteen bytes from a stream's start, out of the two quadwords that hold them. */
static SpuRef realigning_control(SpuWidening *self, guint stream)
{
    SpuBuilder *builder = &self->builder;
    SpuWords in_order = {{0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f}};
    SpuRef skip = spu_build_unary(builder, SPU_OP_ANDI, spu_widening_first_start(self, stream), SPU_QUAD_BYTES - 1);
    return spu_build_binary(builder, SPU_OP_A, spu_bytes_splat(builder, skip, 0, 8),
                            spu_routine_constant(self->routine, in_order, "in_order"));
}

SpuByte spu_widening_byte(SpuWidening *self, guint stream, gint32 offset)
{
    SpuRef quad = spu_widening_load(self, stream, quad_of(offset));
    if (!self->streams.of[stream].is_aligned) {
        SpuRef next = spu_widening_load(self, stream, quad_of(offset) + 1);
        quad = spu_build(&self->builder, SPU_OP_SHUFB, quad, next, realigning_control(self, stream), 0);
    }
    return (SpuByte){quad, (guint)offset % SPU_QUAD_BYTES};
}

static bool is_stored_quad(const SpuWidening *self, SpuRef load)
{
    for (guint i = 0; i < self->streams.accesses->len; i++) {
        const SpuStreamAccess *access = spu_streams_access(&self->streams, i);
        if (access->element.load == load && self->streams.of[access->stream].is_stored)
            return true;
    }
    return false;
}

static SpuRef copy_for_trip(SpuWidening *self, SpuRef value, guint trip)
{
    SpuNode node = *spu_routine_at(self->routine, value);
    gint32 step;
    if (node.kind == SPU_NODE_CARRIED) {
        if (trip && !spu_is_counter(self->routine, value, &step))
            return spu_widening_in_trip(self, node.next, trip - 1);
        return trip ? spu_build_offset(&self->builder, value, (gint32)((guint32)step * trip)) : value;
    }
    const SpuStreamAccess *access = spu_streams_load_of(&self->streams, value);
    if (access && (self->streams.of[access->stream].is_aligned || self->ignores_neighbours)) {
        /* Its neighbours in a stored stream would be those from before the pass. Only the element is right. */
        self->is_refused |= self->streams.of[access->stream].is_stored && !self->ignores_neighbours;
        SpuByte first = spu_widening_byte(self, access->stream, spu_widening_offset(self, access, trip));
        gint32 turn = (gint32)((first.index + access->element.size - 4) % SPU_QUAD_BYTES);
        return turn ? spu_build_unary(&self->builder, SPU_OP_ROTQBYI, first.value, turn) : first.value;
    }
    if (spu_node_flags(&node) & SPU_IS_LOAD) {
        self->is_refused |= is_stored_quad(self, value);
        node.sequence = SPU_WIDE_LOAD_SEQUENCE;
    }
    for (guint i = 0; i < SPU_MAX_READS && node.args[i] != SPU_NONE; i++)
        node.args[i] = spu_widening_in_trip(self, node.args[i], trip);
    return spu_builder_settle(&self->builder, spu_routine_append(self->routine, &node));
}

SpuRef spu_widening_in_trip(SpuWidening *self, SpuRef value, guint trip)
{
    if (spu_routine_at(self->routine, value)->phase == SPU_PHASE_BEFORE)
        return value;
    if (trip && !spu_depends_on(self->routine, value, SPU_NONE))
        trip = 0;
    gpointer key = GINT_TO_POINTER(value * KEY_RANGE + (gint32)trip), found;
    if (g_hash_table_lookup_extended(self->in_trip, key, NULL, &found))
        return GPOINTER_TO_INT(found);
    SpuRef copy = copy_for_trip(self, value, trip);
    g_hash_table_insert(self->in_trip, key, GINT_TO_POINTER(copy));
    return copy;
}
