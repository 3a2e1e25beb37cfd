#include "transform/flow/predicates.h"
#include "transform/vector/edges.h"
#include "transform/vector/vector.h"
#include "transform/vector/widening.h"

#define MAX_SCALAR_NODES 256
#define MAX_WIDE_NODES 400
#define LEAST_GAIN 1.25        /* that is worth a pass many times as long as the loop */
#define SCALAR_STORE_CYCLES 11 /* from a load, through the shuffle and the store, to the next load of that quadword */

typedef struct {
    SpuRoutine *routine;
    guint bits;
    guint n_unreduced; /* carried values that are computed trip by trip */
    double cycles;     /* for one trip, by the estimate */
} WidePass;

static double cycles_of(const SpuRoutine *routine)
{
    SpuEstimate estimate = spu_routine_estimate(routine);
    return MAX(MAX(estimate.even, estimate.odd), estimate.recurrence) / routine->trips;
}

static bool is_recurrence(const SpuRoutine *routine, SpuRef ref)
{
    gint32 step;
    return spu_routine_at(routine, ref)->kind == SPU_NODE_CARRIED && !spu_is_counter(routine, ref, &step) &&
           !spu_is_echo(routine, ref);
}

/* Gives how many of them take every trip. */
static guint find_nexts(SpuWidening *widening, SpuRef *nexts)
{
    guint n_unreduced = 0;
    for (SpuRef ref = 0; ref < widening->streams.n_nodes; ref++) {
        nexts[ref] = SPU_NONE;
        if (spu_routine_at(widening->routine, ref)->kind != SPU_NODE_CARRIED)
            continue;
        if (is_recurrence(widening->routine, ref)) {
            nexts[ref] = spu_widening_reduce(widening, ref);
            n_unreduced += nexts[ref] == SPU_NONE;
            widening->routine->folds |= nexts[ref] != SPU_NONE;
        }
        if (nexts[ref] == SPU_NONE)
            nexts[ref] = spu_widening_in_trip(widening, ref, widening->trips);
    }
    return n_unreduced;
}

static SpuMask any_exit(SpuWidening *widening)
{
    const GArray *exits = widening->routine->exits;
    SpuMask any = spu_mask_of_condition(&widening->builder, g_array_index(exits, SpuCondition, 0));
    for (guint i = 1; i < exits->len; i++)
        any = spu_mask_either(&widening->builder, any,
                              spu_mask_of_condition(&widening->builder, g_array_index(exits, SpuCondition, i)));
    return any;
}

/* One test for every exit of every trip. The original finds out which it was. */
static void widen_exits(SpuWidening *widening)
{
    SpuBuilder *builder = &widening->builder;
    GArray *exits = widening->routine->exits;
    SpuMask any = any_exit(widening);
    SpuColumn column = spu_widening_column(widening, any.value, 0);
    bool has_lanes = column.span > 0;
    widening->has_scalar_work |= !has_lanes;
    SpuRef all = has_lanes ? column.quads[0] : spu_widening_in_trip(widening, any.value, 0);
    for (guint i = 1; i < (has_lanes ? widening->n_quads : widening->trips); i++)
        all = spu_build_binary(builder, any.is_inverted ? SPU_OP_AND : SPU_OP_OR, all,
                               has_lanes ? column.quads[i] : spu_widening_in_trip(widening, any.value, i));

    SpuCondition exit = spu_mask_condition(builder, (SpuMask){all, any.bits, any.is_inverted});
    if (has_lanes) {
        SpuOp gather = widening->bits == 8 ? SPU_OP_GBB : widening->bits == 16 ? SPU_OP_GBH : SPU_OP_GB;
        SpuRef fires = any.is_inverted ? spu_build_binary(builder, SPU_OP_NOR, all, all) : all;
        exit = (SpuCondition){.value = spu_build_unary(builder, gather, fires, 0), .bits = 32};
    }
    exit.origin = g_array_index(exits, SpuCondition, 0).origin;
    exit.comment = g_intern_static_string("one of these trips leaves the loop");
    g_array_set_size(exits, 0);
    g_array_append_val(exits, exit);
}

static WidePass widen(const SpuRoutine *scalar, const SpuStreams *streams, guint trips, guint bits)
{
    g_autoptr(SpuRoutine) routine = spu_routine_copy(scalar);
    WidePass candidate = {.bits = bits};
    if (!spu_streams_keep_apart(streams, routine, trips))
        return candidate;
    g_auto(SpuWidening) widening = {0};
    spu_widening_init(&widening, routine, streams, trips, bits);
    g_autofree SpuRef *nexts = g_new(SpuRef, streams->n_nodes);
    candidate.n_unreduced = find_nexts(&widening, nexts);
    widening.ignores_neighbours = true;
    if (routine->count.distance == SPU_NONE && routine->closing.value != SPU_NONE)
        g_array_append_val(routine->exits, routine->closing);
    if (routine->exits->len)
        widen_exits(&widening);
    spu_widening_store_all(&widening);
    spu_widening_require_alignments(&widening);
    spu_widening_drop_scalar_stores(&widening);
    if (widening.is_refused)
        return candidate;

    for (SpuRef ref = 0; ref < streams->n_nodes; ref++)
        spu_routine_at(routine, ref)->next = nexts[ref];
    routine->trips = trips;
    routine->closing.value = SPU_NONE;
    routine->has_results = false;
    g_array_set_size(routine->results, 0);
    if (trips == 1)
        spu_routine_note(routine, spu_phrase_new(N_("Shared the loads and stores of neighbouring elements.")));
    else if (widening.has_scalar_work || candidate.n_unreduced)
        spu_routine_note(routine, spu_phrase_new(N_("Shared the loads and stores of %u trips."), trips));
    else
        spu_routine_note(routine, spu_phrase_new(N_("Vectorized, with %u elements in a pass."), trips));
    spu_routine_tidy(routine);
    candidate.cycles = cycles_of(routine);
    candidate.routine = spu_routine_size(routine) <= MAX_WIDE_NODES ? g_steal_pointer(&routine) : NULL;
    return candidate;
}

static WidePass widen_best(const SpuRoutine *scalar, const SpuStreams *streams)
{
    guint size = 1;
    for (guint i = 0; i < streams->count; i++)
        size = MAX(size, streams->of[i].size);
    WidePass best = {0};
    guint period = spu_streams_period(streams);
    /* Where a quadword holds just one or two structures, a pass without lanes is the last that is tried. */
    for (guint bits = 8 * size; bits <= (period < SPU_QUAD_WORDS ? 64 : 32); bits *= 2) {
        WidePass candidate = bits > 32 ? widen(scalar, streams, period, 32)
                                       : widen(scalar, streams, MAX(period, 8 * SPU_QUAD_BYTES / bits), bits);
        bool is_better =
            candidate.routine && (!best.routine || candidate.cycles < best.cycles * (bits > 32 ? LEAST_GAIN : 1));
        spu_routine_free(is_better ? best.routine : candidate.routine);
        if (is_better)
            best = candidate;
    }
    return best;
}

/* Stored streams are aligned. A recurrence takes whole registers from the elements, which is cheap only in an aligned
 * stream, so without a store the first one is. */
static void choose_alignments(const SpuRoutine *scalar, SpuStreams *streams)
{
    bool has_recurrence = false, has_aligned = false;
    for (SpuRef ref = 0; ref < spu_routine_size(scalar); ref++)
        has_recurrence |= is_recurrence(scalar, ref);
    for (guint i = 0; i < streams->count; i++)
        has_aligned |= streams->of[i].is_aligned;
    streams->of[0].is_aligned |= !has_aligned && (has_recurrence || streams->count > SPU_MAX_UNKNOWN_OFFSETS);
    guint n_unaligned = 0;
    for (guint i = 0; i < streams->count; i++)
        if (!streams->of[i].is_aligned && ++n_unaligned > SPU_MAX_UNKNOWN_OFFSETS)
            streams->of[i].is_aligned = true;
}

/* Pointers are asked to be aligned alike only if a reduction cannot go by lanes otherwise. */
static WidePass choose(const SpuRoutine *scalar, SpuStreams *streams)
{
    choose_alignments(scalar, streams);
    WidePass best = widen_best(scalar, streams);
    if (!best.routine || !best.n_unreduced || streams->count == 1)
        return best;
    SpuStreams aligned = *streams;
    for (guint i = 0; i < aligned.count; i++)
        aligned.of[i].is_aligned = true;
    WidePass other = widen_best(scalar, &aligned);
    bool is_better = other.routine && other.n_unreduced < best.n_unreduced;
    spu_routine_free(is_better ? best.routine : other.routine);
    if (is_better)
        *streams = aligned;
    return is_better ? other : best;
}

static double scalar_cycles(const SpuRoutine *scalar, const SpuStreams *streams)
{
    double cycles = cycles_of(scalar);
    guint n_stores[SPU_MAX_STREAMS] = {0};
    for (guint i = 0; i < streams->accesses->len; i++) {
        const SpuStreamAccess *access = spu_streams_access(streams, i);
        n_stores[access->stream] += access->is_store;
        cycles = MAX(cycles, n_stores[access->stream] * SCALAR_STORE_CYCLES);
    }
    return cycles;
}

bool spu_vectorize(SpuRoutine *routine, G_GNUC_UNUSED const SpuTransformContext *context)
{
    if (!routine->is_loop || routine->trips != 1 || spu_routine_size(routine) > MAX_SCALAR_NODES)
        return false;
    g_autoptr(SpuRoutine) scalar = spu_routine_copy(routine);
    g_auto(SpuStreams) streams = {0};
    if (!spu_streams_find(&streams, scalar))
        return false;
    WidePass best = choose(scalar, &streams);
    g_autoptr(SpuRoutine) wide = best.routine;
    if (!wide || best.cycles * LEAST_GAIN > scalar_cycles(scalar, &streams))
        return false;
    wide->lead = spu_lead_new(scalar, &streams, wide->trips, best.bits);
    wide->trail = spu_trail_new(scalar, &streams, wide->trips, best.bits);

    SpuRoutine old = *routine;
    *routine = *wide;
    *wide = old;
    return true;
}
