/* Gathers the elements that a pass stores into quadwords. */
#include "transform/flow/predicates.h"
#include "transform/vector/widening.h"

/* Puts the low bytes of @value where @store has its elements, as far as they are in quadword @index. */
static void place(SpuWidening *self, const SpuStreamAccess *store, SpuRef value, gint32 index, SpuBytes *bytes)
{
    guint size = store->element.size;
    SpuColumn column = spu_widening_column(self, value, 0);
    bool has_lanes = column.span >= 8 * size;
    self->has_scalar_work |= !has_lanes;
    for (guint trip = 0; trip < self->trips; trip++) {
        gint32 offset = spu_widening_offset(self, store, trip) - index * (gint32)SPU_QUAD_BYTES;
        for (guint i = 0; offset >= 0 && offset < (gint32)SPU_QUAD_BYTES && i < size; i++)
            bytes->of[(guint)offset + size - 1 - i] = has_lanes
                                                          ? spu_column_byte(self, &column, trip, i)
                                                          : (SpuByte){spu_widening_in_trip(self, value, trip), 3 - i};
    }
}

static bool touches(const SpuWidening *self, const SpuStreamAccess *store, gint32 index)
{
    for (guint trip = 0; trip < self->trips; trip++)
        if (spu_widening_offset(self, store, trip) / (gint32)SPU_QUAD_BYTES == index)
            return true;
    return false;
}

static bool fill_from(SpuBytes *bytes, SpuRef value)
{
    bool has_gaps = false;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        if (bytes->of[i].value == SPU_NONE) {
            bytes->of[i] = (SpuByte){value, i};
            has_gaps = true;
        }
    }
    return has_gaps;
}

/* Ones in the bytes that a conditional store writes. */
static SpuRef written_bytes(SpuWidening *self, const SpuStreamAccess *store, gint32 index)
{
    SpuBuilder *builder = &self->builder;
    SpuRef when = store->element.when;
    SpuBytes mask = spu_bytes_any();
    place(self, store, store->element.when_zero ? spu_build_binary(builder, SPU_OP_NOR, when, when) : when, index,
          &mask);
    fill_from(&mask, spu_build_splat(builder, 0, 32));
    return spu_bytes_assemble(builder, &mask);
}

SpuStoredQuad spu_widening_stored_quad(SpuWidening *self, guint stream, gint32 index)
{
    SpuBuilder *builder = &self->builder;
    SpuRef old = spu_widening_load(self, stream, index), written = SPU_NONE;
    SpuBytes bytes = spu_bytes_any();
    bool is_certain = false;
    for (guint i = 0; i < self->streams.accesses->len; i++) {
        const SpuStreamAccess *store = spu_streams_access(&self->streams, i);
        if (!store->is_store || store->stream != stream || !touches(self, store, index))
            continue;
        if (store->element.when == SPU_NONE) {
            place(self, store, store->element.value, index, &bytes);
            is_certain = true;
            continue;
        }
        SpuBytes chosen = spu_bytes_any();
        place(self, store, store->element.value, index, &chosen);
        SpuRef mask = written_bytes(self, store, index), fresh = spu_bytes_assemble(builder, &chosen);
        fill_from(&bytes, old);
        bytes = spu_bytes_of(spu_build_select(builder, mask, fresh, spu_bytes_assemble(builder, &bytes)));
        written = written == SPU_NONE ? mask : spu_build_binary(builder, SPU_OP_OR, written, mask);
    }
    if (!is_certain && written == SPU_NONE)
        return (SpuStoredQuad){SPU_NONE, SPU_NONE, false};
    bool has_gaps = fill_from(&bytes, old);
    return (SpuStoredQuad){spu_bytes_assemble(builder, &bytes),
                           is_certain ? SPU_NONE : spu_build_unary(builder, SPU_OP_GBB, written, 0),
                           !has_gaps && written == SPU_NONE};
}

void spu_widening_store(SpuWidening *self, guint stream, SpuRef address, gint32 offset, SpuRef data)
{
    SpuRef store = spu_routine_add(self->routine, SPU_OP_STQD, address, data, SPU_NONE, offset);
    SpuNode *node = spu_routine_at(self->routine, store);
    node->sequence = SPU_WIDE_STORE_SEQUENCE;
    for (guint i = 0; i < self->streams.accesses->len; i++) {
        const SpuStreamAccess *access = spu_streams_access(&self->streams, i);
        if (access->is_store && access->stream == stream)
            node->origin = spu_routine_at(self->routine, access->node)->origin;
    }
}

static void store_quad(SpuWidening *self, guint stream, gint32 index)
{
    SpuBuilder *builder = &self->builder;
    SpuStoredQuad quad = spu_widening_stored_quad(self, stream, index);
    if (quad.data == SPU_NONE)
        return;
    SpuRef address = spu_widening_start(self, stream);
    gint32 offset = index * (gint32)SPU_QUAD_BYTES;
    if (quad.is_stored != SPU_NONE) {
        SpuMask is_stored = spu_mask_of_condition(builder, (SpuCondition){.value = quad.is_stored, .bits = 32});
        address = spu_build_offset(builder, address, offset);
        address = spu_mask_select_word(builder, is_stored, address, spu_routine_scratch(self->routine));
        offset = 0;
    }
    spu_widening_store(self, stream, address, offset, quad.data);
}

void spu_widening_store_all(SpuWidening *self)
{
    for (guint stream = 0; stream < self->streams.count; stream++) {
        const SpuStream *of = &self->streams.of[stream];
        gint32 n_quads = of->is_stored ? ABS(of->step) * (gint32)self->trips / (gint32)SPU_QUAD_BYTES : 0;
        for (gint32 index = 0; index < n_quads; index++)
            store_quad(self, stream, index);
    }
}

void spu_widening_drop_scalar_stores(SpuWidening *self)
{
    for (guint i = 0; i < self->streams.accesses->len; i++)
        if (spu_streams_access(&self->streams, i)->is_store)
            spu_routine_remove(self->routine, spu_streams_access(&self->streams, i)->node);
}
