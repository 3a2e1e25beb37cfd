/* A plain map does each edge in one pass, and stores through a mask:
 *
 *     new  = the pass's sixteen bytes, moved right to where the pointer is in its quadword
 *     mask = ones in the bytes of the trips that it does, moved likewise
 *     stq(p, selb(lq(p), new, mask))
 *
 * Any other loop is led in by its scalar trips, and leaves the rest to the original. */
#include "transform/vector/edges.h"

#include "transform/vector/widening.h"

#define LAST_BYTE ((gint32)SPU_QUAD_BYTES - 1)

static bool is_power_of_two(guint32 value)
{
    return !(value & (value - 1));
}

static gint32 first_aligned(const SpuStreams *streams)
{
    for (guint i = 0; i < streams->count; i++)
        if (streams->of[i].is_stored)
            return (gint32)i;
    for (guint i = 0; i < streams->count; i++)
        if (streams->of[i].is_aligned)
            return (gint32)i;
    return SPU_NONE;
}

/* It counts, has nothing but counters, and fills one quadword in a pass. */
static bool is_plain_map(const SpuRoutine *scalar, const SpuStreams *streams, guint trips)
{
    guint n_stored = 0;
    for (guint i = 0; i < streams->count; i++) {
        const SpuStream *stream = &streams->of[i];
        n_stored += stream->is_stored;
        if (stream->is_stored && stream->step * (gint32)trips != SPU_QUAD_BYTES)
            return false;
    }
    gint32 step;
    for (SpuRef ref = 0; ref < spu_routine_size(scalar); ref++)
        if (spu_routine_at(scalar, ref)->kind == SPU_NODE_CARRIED &&
            !(spu_is_counter(scalar, ref, &step) && spu_immediate_fits(SPU_OP_MPYI, step)))
            return false;
    return trips > 1 && n_stored == 1 && !scalar->exits->len && scalar->count.distance != SPU_NONE &&
           is_power_of_two(scalar->count.step);
}

static SpuRoutine *copy_without_results(const SpuRoutine *scalar)
{
    SpuRoutine *routine = spu_routine_copy(scalar);
    routine->has_results = false;
    g_array_set_size(routine->results, 0);
    g_array_set_size(routine->tricks, 0);
    return routine;
}

static SpuRef divide(SpuBuilder *builder, SpuRef value, guint32 power_of_two)
{
    gint32 shift = g_bit_nth_lsf(power_of_two, -1);
    return shift ? spu_build_unary(builder, SPU_OP_ROTMI, value, -shift) : value;
}

static SpuRef multiply(SpuBuilder *builder, SpuRef small, gint32 factor)
{
    if (factor <= 0 || !is_power_of_two((guint32)factor))
        return spu_build_unary(builder, SPU_OP_MPYI, small, factor);
    return factor == 1 ? small : spu_build_unary(builder, SPU_OP_SHLI, small, g_bit_nth_lsf((gulong)factor, -1));
}

static SpuRef misalignment(SpuWidening *widening, guint stream, gint32 mask)
{
    return spu_build_unary(&widening->builder, SPU_OP_ANDI, spu_widening_first_start(widening, stream), mask);
}

/* All but the last. */
static SpuRef spare_trips(SpuWidening *widening)
{
    SpuTripCount count = widening->routine->count;
    return spu_build_offset(&widening->builder, divide(&widening->builder, count.distance, count.step), -1);
}

static void advance_counters(SpuWidening *widening, SpuRef trips)
{
    SpuRoutine *routine = widening->routine;
    SpuRef in_each_word = spu_bytes_splat(&widening->builder, trips, 0, 32);
    for (guint i = 0; i < routine->state->len; i++) {
        SpuBinding *binding = &g_array_index(routine->state, SpuBinding, i);
        gint32 step;
        if (spu_routine_at(routine, binding->value)->kind == SPU_NODE_CARRIED &&
            spu_is_counter(routine, binding->value, &step))
            binding->value = spu_build_binary(&widening->builder, SPU_OP_A, binding->value,
                                              multiply(&widening->builder, in_each_word, step));
    }
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++)
        if (spu_routine_at(routine, ref)->kind == SPU_NODE_CARRIED)
            spu_routine_at(routine, ref)->next = ref;
}

/* Makes the routine one pass of @trips trips, which stores @data where @mask has ones. */
static bool finish_edge(SpuWidening *widening, guint stream, SpuRef trips, SpuRef data, SpuRef mask)
{
    SpuRoutine *routine = widening->routine;
    if (widening->is_refused || !spu_streams_keep_apart(&widening->streams, routine, widening->trips))
        return false;
    SpuRef merged = spu_build_select(&widening->builder, mask, data, spu_widening_load(widening, stream, 0));
    spu_routine_at(routine, merged)->comment = g_intern_static_string("bytes outside the range keep their values");
    spu_widening_store(widening, stream, spu_widening_start(widening, stream), 0, merged);
    spu_widening_require_alignments(widening);
    spu_widening_drop_scalar_stores(widening);
    advance_counters(widening, trips);
    routine->runs_once = true;
    routine->count.distance = routine->closing.value = SPU_NONE;
    spu_routine_tidy(routine);
    return true;
}

static SpuRef all_ones(SpuBuilder *builder)
{
    return spu_build_splat(builder, G_MAXUINT32, 32);
}

static SpuRoutine *masked_lead_new(const SpuRoutine *scalar, const SpuStreams *streams, guint trips, guint bits)
{
    g_autoptr(SpuRoutine) routine = copy_without_results(scalar);
    g_auto(SpuWidening) widening = {0};
    spu_widening_init(&widening, routine, streams, trips, bits);
    SpuBuilder *builder = &widening.builder;
    guint stream = (guint)first_aligned(streams), step = (guint)streams->of[stream].step;
    widening.streams.of[stream].is_aligned = false;
    widening.ignores_neighbours = true;
    SpuStoredQuad quad = spu_widening_stored_quad(&widening, stream, 0);
    if (!quad.is_whole)
        return NULL;

    SpuRef skip = misalignment(&widening, stream, LAST_BYTE);
    SpuRef enough = spu_build_binary(builder, SPU_OP_CLGT, routine->count.distance,
                                     spu_build_splat(builder, routine->count.step * trips, 32));
    spu_routine_require(routine, skip, false, "the first quadword is stored in part");
    spu_routine_require(routine, enough, false, "the loop goes past that quadword");
    if (step > streams->of[stream].size)
        spu_routine_require(routine, misalignment(&widening, stream, (gint32)step - 1), true, "whole trips reach it");
    SpuRef right = spu_build_unary(builder, SPU_OP_SFI, skip, 0);
    SpuRef data = spu_build_binary(builder, SPU_OP_ROTQMBY, quad.data, right);
    SpuRef mask = spu_build_binary(builder, SPU_OP_ROTQMBY, all_ones(builder), right);
    SpuRef count = divide(builder, spu_build_unary(builder, SPU_OP_SFI, skip, SPU_QUAD_BYTES), step);
    return finish_edge(&widening, stream, count, data, mask) ? g_steal_pointer(&routine) : NULL;
}

static SpuRoutine *scalar_lead_new(const SpuRoutine *scalar, const SpuStreams *streams, guint trips, guint bits)
{
    SpuRoutine *routine = copy_without_results(scalar);
    g_auto(SpuWidening) widening = {0};
    spu_widening_init(&widening, routine, streams, trips, bits);
    guint stream = (guint)first_aligned(streams);
    gint32 step = streams->of[stream].step, grain = step & -step;
    if (grain > LAST_BYTE) {
        spu_routine_free(routine);
        return NULL;
    }
    spu_routine_require(routine, misalignment(&widening, stream, LAST_BYTE), false, "the pointer is not aligned");
    if (grain > 1)
        spu_routine_require(routine, misalignment(&widening, stream, grain - 1), true, "whole trips will align it");
    SpuRef rest = spu_build_unary(&widening.builder, SPU_OP_ANDI, spu_widening_start(&widening, stream), LAST_BYTE);
    SpuCondition is_aligned = {rest, 32, true, SPU_NO_ADDRESS, g_intern_static_string("the pointer is aligned")};
    g_array_append_val(routine->exits, is_aligned);
    spu_routine_tidy(routine);
    return routine;
}

static guint count_unaligned(const SpuStreams *streams)
{
    guint count = 0;
    for (guint i = 0; i < streams->count; i++)
        count += !streams->of[i].is_aligned;
    return count;
}

/* An edge's own mask takes one of the unknown offsets. */
SpuRoutine *spu_lead_new(const SpuRoutine *scalar, const SpuStreams *streams, guint trips, guint bits)
{
    if (first_aligned(streams) == SPU_NONE)
        return NULL;
    bool can_mask = is_plain_map(scalar, streams, trips) && streams->count <= SPU_MAX_UNKNOWN_OFFSETS &&
                    count_unaligned(streams) == streams->count - 1;
    SpuRoutine *lead = can_mask ? masked_lead_new(scalar, streams, trips, bits) : NULL;
    return lead ? lead : scalar_lead_new(scalar, streams, trips, bits);
}

SpuRoutine *spu_trail_new(const SpuRoutine *scalar, const SpuStreams *streams, guint trips, guint bits)
{
    if (!is_plain_map(scalar, streams, trips))
        return NULL;
    g_autoptr(SpuRoutine) routine = copy_without_results(scalar);
    g_auto(SpuWidening) widening = {0};
    spu_widening_init(&widening, routine, streams, trips, bits);
    SpuBuilder *builder = &widening.builder;
    for (guint i = 0; count_unaligned(streams) >= SPU_MAX_UNKNOWN_OFFSETS && i < streams->count; i++)
        widening.streams.of[i].is_aligned = true;
    guint stream = (guint)first_aligned(streams);
    widening.ignores_neighbours = true;
    SpuStoredQuad quad = spu_widening_stored_quad(&widening, stream, 0);
    if (quad.is_stored != SPU_NONE)
        return NULL;

    SpuRef spare = spare_trips(&widening);
    SpuRef is_outside = spu_build_unary(builder, SPU_OP_CLGTI, spu_build_offset(builder, spare, -1), (gint32)trips - 2);
    spu_routine_require(routine, is_outside, true, "less than a quadword is left, besides the last trip");
    routine->split = spare;
    SpuRef count = spu_build_unary(builder, SPU_OP_ANDI, spare, (gint32)trips - 1);
    SpuRef unused =
        spu_build_unary(builder, SPU_OP_SFI, multiply(builder, count, streams->of[stream].step), SPU_QUAD_BYTES);
    SpuRef mask = spu_build_binary(builder, SPU_OP_SHLQBY, all_ones(builder), unused);
    return finish_edge(&widening, stream, count, quad.data, mask) ? g_steal_pointer(&routine) : NULL;
}
