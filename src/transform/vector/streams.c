#include "transform/vector/streams.h"

#define MAX_ELEMENTS_IN_STEP 4 /* past this, picking the elements out costs more than it saves */
#define MAX_REACH 16           /* bytes between the accesses of one stream */

static bool has_stream_step(const SpuRoutine *routine, const SpuElement *element, gint32 *step)
{
    gint32 size = (gint32)element->size;
    return spu_routine_step(routine, &element->address, step) && *step && *step % size == 0 &&
           *step >= -MAX_ELEMENTS_IN_STEP * size && *step <= MAX_ELEMENTS_IN_STEP * size;
}

static bool add_access(SpuStreams *self, SpuStreamAccess access, gint32 step)
{
    const SpuElement *element = &access.element;
    while (access.stream < self->count &&
           !(spu_sums_differ_by(&self->of[access.stream].base, &element->address, &access.offset) &&
             access.offset >= -MAX_REACH && access.offset <= MAX_REACH))
        access.stream++;
    if (access.stream == SPU_MAX_STREAMS)
        return false;
    SpuStream *stream = &self->of[access.stream];
    if (access.stream == self->count) {
        self->count++;
        access.offset = 0;
        *stream = (SpuStream){.base = element->address, .access = element->load, .step = step};
    }
    gint32 end = access.offset + (gint32)element->size;
    if (access.is_store && !stream->is_stored) {
        stream->low = access.offset;
        stream->high = end;
        stream->is_stored = stream->is_aligned = true;
    } else if (access.is_store == stream->is_stored) {
        stream->low = MIN(stream->low, access.offset);
        stream->high = MAX(stream->high, end);
    }
    stream->size = MAX(stream->size, element->size);
    g_array_append_val(self->accesses, access);
    return true;
}

/* Elements must not straddle quadwords, and the stores of one trip must not reach into those of the next. */
static bool are_regular(const SpuStreams *self)
{
    for (guint i = 0; i < self->accesses->len; i++) {
        const SpuStreamAccess *access = spu_streams_access(self, i);
        const SpuStream *stream = &self->of[access->stream];
        if ((access->offset - stream->low) % (gint32)access->element.size ||
            (stream->is_stored && stream->high - stream->low > ABS(stream->step)))
            return false;
    }
    return self->count > 0;
}

bool spu_streams_find(SpuStreams *self, SpuRoutine *routine)
{
    *self = (SpuStreams){.accesses = g_array_new(FALSE, FALSE, sizeof(SpuStreamAccess))};
    SpuRef scratch = spu_routine_scratch(routine);
    self->n_nodes = spu_routine_size(routine);
    for (SpuRef ref = 0; ref < self->n_nodes; ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        SpuStreamAccess access = {.node = ref, .is_store = spu_node_flags(node) & SPU_IS_STORE};
        gint32 step;
        if (node->kind != SPU_NODE_OPERATION || node->phase == SPU_PHASE_BEFORE)
            continue;
        if (access.is_store) {
            if (!spu_element_find_store(routine, node, scratch, &access.element) ||
                !has_stream_step(routine, &access.element, &step) || !add_access(self, access, step))
                return false;
        } else if (spu_node_has_effect(node) || spu_routine_raises_flags(routine, node) ||
                   (spu_element_find_load(routine, ref, &access.element) &&
                    has_stream_step(routine, &access.element, &step) && !add_access(self, access, step))) {
            return false;
        }
    }
    return are_regular(self);
}

void spu_streams_clear(SpuStreams *self)
{
    g_clear_pointer(&self->accesses, g_array_unref);
}

const SpuStreamAccess *spu_streams_load_of(const SpuStreams *self, SpuRef value)
{
    for (guint i = 0; i < self->accesses->len; i++)
        if (spu_streams_access(self, i)->node == value && !spu_streams_access(self, i)->is_store)
            return spu_streams_access(self, i);
    return NULL;
}

guint spu_streams_period(const SpuStreams *self)
{
    guint steps = SPU_QUAD_BYTES;
    for (guint i = 0; i < self->count; i++)
        steps |= (guint)self->of[i].step;
    return SPU_QUAD_BYTES / (steps & -steps);
}

/* Whether the element of @load, in the same pass, may be one that @store has written. */
static bool reads_stored(const SpuStreams *self, const SpuRoutine *routine, const SpuStreamAccess *store,
                         const SpuStreamAccess *load, guint trips)
{
    bool is_later =
        spu_routine_at(routine, load->element.load)->sequence > spu_routine_at(routine, store->node)->sequence;
    for (guint trip = is_later ? 0 : 1; trip < trips; trip++) {
        gint32 offset = load->offset + (gint32)trip * self->of[load->stream].step;
        if (offset < store->offset + (gint32)store->element.size && store->offset < offset + (gint32)load->element.size)
            return true;
    }
    return false;
}

static bool is_in_stream(const SpuStreams *self, guint stream, SpuRef load)
{
    for (guint i = 0; i < self->accesses->len; i++)
        if (spu_streams_access(self, i)->stream == stream && spu_streams_access(self, i)->element.load == load)
            return true;
    return false;
}

static bool keep_pair_apart(SpuRoutine *routine, SpuRef store, SpuRef load, guint trips)
{
    bool is_later = spu_routine_at(routine, load)->sequence > spu_routine_at(routine, store)->sequence;
    for (guint distance = is_later ? 0 : 1; distance < trips; distance++) {
        SpuOverlap overlap = spu_routine_overlap(routine, store, load, distance);
        if (overlap == SPU_OVERLAP_TESTABLE)
            spu_routine_require_apart(routine, store, load, distance);
        else if (overlap != SPU_OVERLAP_NEVER)
            return false;
    }
    return true;
}

/* Each store has a load of its own quadword, so the loads stand for the stores of other streams too. */
bool spu_streams_keep_apart(const SpuStreams *self, SpuRoutine *routine, guint trips)
{
    for (guint i = 0; i < self->accesses->len; i++) {
        const SpuStreamAccess *store = spu_streams_access(self, i);
        for (guint k = 0; store->is_store && k < self->accesses->len; k++) {
            const SpuStreamAccess *load = spu_streams_access(self, k);
            if (!load->is_store && load->stream == store->stream && reads_stored(self, routine, store, load, trips))
                return false;
        }
        for (SpuRef ref = 0; store->is_store && ref < self->n_nodes; ref++) {
            const SpuNode *node = spu_routine_at(routine, ref);
            if (spu_node_flags(node) & SPU_IS_LOAD && node->phase == SPU_PHASE_LOOP &&
                !is_in_stream(self, store->stream, ref) && !keep_pair_apart(routine, store->node, ref, trips))
                return false;
        }
    }
    return true;
}
