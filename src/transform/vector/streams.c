#include "transform/vector/streams.h"

#include "semantics/facts.h"

#define MAX_ELEMENTS_IN_STEP 16 /* past this, picking the elements out costs more than it saves */
#define MAX_REACH 64            /* bytes between the accesses of one stream */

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

/* Of a structure, the first field is the one that is likely to start a quadword, whether it is stored or not. */
static void include_leading_fields(SpuStream *stream)
{
    guint32 grain = MIN((guint32)(stream->step & -stream->step), SPU_QUAD_BYTES);
    gint32 low = stream->low - (gint32)((stream->base.constant + (guint32)stream->low) % grain);
    if (grain > stream->size && (stream->low - low) % (gint32)stream->size == 0 &&
        stream->high - low <= ABS(stream->step))
        stream->low = low;
}

/* Elements must not straddle quadwords, and the stores of one trip must not reach into those of the next. Stores that
 * have a quadword each have nothing to share. */
static bool are_regular(const SpuStreams *self)
{
    guint n_stores[SPU_MAX_STREAMS] = {0};
    for (guint i = 0; i < self->accesses->len; i++) {
        const SpuStreamAccess *access = spu_streams_access(self, i);
        n_stores[access->stream] += access->is_store;
        if ((access->offset - self->of[access->stream].low) % (gint32)access->element.size)
            return false;
    }
    for (guint i = 0; i < self->count; i++) {
        const SpuStream *stream = &self->of[i];
        if (stream->is_stored && (stream->high - stream->low > ABS(stream->step) ||
                                  (n_stores[i] == 1 && ABS(stream->step) >= (gint32)SPU_QUAD_BYTES)))
            return false;
    }
    return self->count > 0;
}

/* What a register was made from ahead of the loop. */
typedef struct {
    SpuRef input;
    guint source;
    guint32 definition; /* of @source, or SPU_NO_ADDRESS */
    gint32 offset;
} PointerOrigin;

static PointerOrigin origin_of(const SpuRoutine *routine, SpuRef input)
{
    guint reg = spu_routine_at(routine, input)->reg;
    PointerOrigin origin = {input, reg, spu_sole_definition(routine->analysis, routine->head, reg), 0};
    const SpuInsn *insn = spu_program_insn(routine->analysis->program, origin.definition);
    if (origin.definition == SPU_NO_ADDRESS || (insn->op != SPU_OP_AI && spu_copy_source(insn) == SPU_NO_REGISTER))
        return origin;
    return (PointerOrigin){input, insn->ra, spu_sole_definition(routine->analysis, origin.definition, insn->ra),
                           insn->op == SPU_OP_AI ? insn->immediate : 0};
}

static bool is_base(const SpuRoutine *routine, SpuRef input)
{
    for (SpuRef ref = input; ref < spu_routine_size(routine); ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        if (spu_node_is(node, SPU_OP_LQX) && (node->args[0] == input || node->args[1] == input))
            return spu_routine_at(routine, input)->kind == SPU_NODE_INPUT && !spu_routine_at(routine, input)->is_known;
    }
    return false;
}

/* A compiler keeps a[i] and a[i + 1] behind two registers. With a test that they are so, they are one stream. */
static void relate_pointers(SpuRoutine *routine)
{
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(PointerOrigin));
    for (SpuRef ref = 0, size = spu_routine_size(routine); ref < size; ref++) {
        if (!is_base(routine, ref))
            continue;
        PointerOrigin own = origin_of(routine, ref);
        const PointerOrigin *other = (const PointerOrigin *)(void *)origins->data;
        guint index = 0;
        while (index < origins->len &&
               (other[index].source != own.source || other[index].definition != own.definition ||
                ABS(other[index].offset - own.offset) > MAX_REACH))
            index++;
        if (index == origins->len) {
            g_array_append_val(origins, own);
            continue;
        }
        SpuRef twin = spu_routine_offset(routine, other[index].input, own.offset - other[index].offset);
        spu_routine_replace(routine, ref, twin);
        spu_routine_require(routine, spu_routine_add(routine, SPU_OP_CEQ, ref, twin, SPU_NONE, 0), false,
                            "the two point into one array");
    }
    spu_routine_tidy(routine);
}

bool spu_streams_find(SpuStreams *self, SpuRoutine *routine)
{
    *self = (SpuStreams){.accesses = g_array_new(FALSE, FALSE, sizeof(SpuStreamAccess))};
    relate_pointers(routine);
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
    for (guint i = 0; i < self->count; i++)
        include_leading_fields(&self->of[i]);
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
