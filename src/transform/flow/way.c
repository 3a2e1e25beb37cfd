#include "transform/flow/way.h"

SpuRef spu_way_read(SpuWays *ways, SpuTripWay *self, guint reg)
{
    ways->lifter.holds[reg] = self->holds[reg];
    self->holds[reg] = spu_lifter_read(&ways->lifter, reg);
    return self->holds[reg];
}

static SpuRef add_access(SpuWays *ways, const SpuNode *access)
{
    SpuNode node = *access;
    node.sequence = ++ways->lifter.sequence;
    return spu_routine_append(ways->builder.routine, &node);
}

static bool has_address(const SpuWays *ways, const SpuNode *store)
{
    SpuSum address;
    return spu_access_sum(ways->builder.routine, store, &address);
}

static SpuRef address_of(SpuWays *ways, const SpuNode *store)
{
    return store->op == SPU_OP_STQX ? spu_build_binary(&ways->builder, SPU_OP_A, store->args[0], store->args[1])
                                    : spu_build_offset(&ways->builder, store->args[0], store->immediate);
}

static void aim(SpuNode *access, SpuOp op, SpuRef address, SpuRef data)
{
    access->op = op;
    access->args[0] = address;
    access->args[1] = data;
    access->args[2] = SPU_NONE;
    access->immediate = 0;
}

static bool make_store(SpuWays *ways, const SpuTripWay *way, const SpuWaitingStore *waiting)
{
    SpuMask when = waiting->when;
    if (!spu_way_is_certain(ways, way)) {
        SpuMask runs = spu_predicates_mask(&ways->predicates, way->truth, ways->possible);
        when = when.value == SPU_NONE ? runs : spu_mask_both(&ways->builder, runs, when);
    }
    SpuNode store = waiting->store;
    if (when.value != SPU_NONE) {
        SpuRef scratch = spu_routine_scratch(ways->builder.routine);
        if (scratch == SPU_NONE || !has_address(ways, &store))
            return false;
        SpuRef target = spu_mask_select_word(&ways->builder, when, address_of(ways, &store), scratch);
        aim(&store, SPU_OP_STQD, target, spu_store_data(&store));
        store.comment = g_intern_static_string("to scratch if the original would not store");
    }
    add_access(ways, &store);
    return true;
}

bool spu_way_make_stores(SpuWays *ways, SpuTripWay *self)
{
    for (guint i = 0; i < self->n_waiting; i++) {
        if (!make_store(ways, self, &self->waiting[i]))
            return false;
        self->stored_at = spu_routine_size(ways->builder.routine);
    }
    self->n_waiting = 0;
    return true;
}

bool spu_way_store(SpuWays *ways, SpuTripWay *self, const SpuNode *store)
{
    if (self->n_waiting == SPU_MAX_WAITING_STORES && !spu_way_make_stores(ways, self))
        return false;
    SpuWaitingStore waiting = {.store = *store, .element = SPU_NONE, .when.value = SPU_NONE};
    SpuElement element;
    if (!self->n_waiting && spu_element_find_store(ways->builder.routine, store, SPU_NONE, &element) &&
        element.load >= self->stored_at) {
        waiting.element = element.value;
        waiting.size = element.size;
    }
    self->waiting[self->n_waiting++] = waiting;
    return true;
}

static bool have_one_address(const SpuWays *ways, const SpuNode *a, const SpuNode *b)
{
    SpuSum first, second;
    gint32 difference;
    return spu_access_sum(ways->builder.routine, a, &first) && spu_access_sum(ways->builder.routine, b, &second) &&
           spu_sums_differ_by(&first, &second, &difference) && !difference;
}

static SpuMask merge_masks(SpuBuilder *builder, SpuMask chosen, SpuMask yes, SpuMask no)
{
    if (yes.value == no.value && (yes.value == SPU_NONE || yes.is_inverted == no.is_inverted))
        return yes;
    if (yes.value == SPU_NONE)
        return spu_mask_either(builder, chosen, no);
    if (no.value == SPU_NONE)
        return spu_mask_either(builder, spu_mask_not(chosen), yes);
    SpuMask first = spu_mask_both(builder, chosen, yes);
    return spu_mask_either(builder, first, spu_mask_both(builder, spu_mask_not(chosen), no));
}

/* @self becomes the store that is @self where @chosen holds, and else @other. */
static bool merge_stores(SpuWays *ways, SpuMask chosen, SpuWaitingStore *self, const SpuWaitingStore *other)
{
    SpuBuilder *builder = &ways->builder;
    SpuNode *store = &self->store;
    self->when = merge_masks(builder, chosen, self->when, other->when);
    if (store->origin == other->store.origin && !memcmp(store->args, other->store.args, sizeof store->args))
        return true;
    if (!has_address(ways, store) || !has_address(ways, &other->store))
        return false;

    SpuRef address = address_of(ways, store), data;
    if (!have_one_address(ways, store, &other->store))
        address = spu_mask_select_word(builder, chosen, address, address_of(ways, &other->store));
    if (self->size && self->size == other->size) {
        SpuNode load = *store;
        aim(&load, SPU_OP_LQD, address, SPU_NONE);
        load.origin = SPU_NO_ADDRESS;
        load.comment = NULL;
        self->element = spu_mask_select_word(builder, chosen, self->element, other->element);
        data = spu_element_insert(builder, add_access(ways, &load), self->element, address, self->size);
    } else {
        self->size = 0;
        data = spu_mask_select(builder, chosen, spu_store_data(store), spu_store_data(&other->store));
    }
    aim(store, SPU_OP_STQD, address, data);
    store->comment = g_intern_static_string("the store of either arm");
    return true;
}

static bool merge_waiting(SpuWays *ways, SpuMask chosen, SpuTripWay *self, const SpuTripWay *other)
{
    for (guint i = 0; i < MAX(self->n_waiting, other->n_waiting); i++) {
        SpuWaitingStore *waiting = &self->waiting[i];
        if (i < MIN(self->n_waiting, other->n_waiting)) {
            if (!merge_stores(ways, chosen, waiting, &other->waiting[i]))
                return false;
            continue;
        }
        SpuMask runs = i < self->n_waiting ? chosen : spu_mask_not(chosen);
        if (i >= self->n_waiting)
            *waiting = other->waiting[i];
        waiting->when = waiting->when.value == SPU_NONE ? runs : spu_mask_both(&ways->builder, runs, waiting->when);
    }
    self->n_waiting = MAX(self->n_waiting, other->n_waiting);
    return true;
}

bool spu_way_merge(SpuWays *ways, SpuTripWay *self, SpuTripWay *other)
{
    if (self->stack_offset != other->stack_offset)
        return false;
    SpuTruth both = self->truth | other->truth;
    SpuMask chosen = spu_predicates_mask(&ways->predicates, self->truth, both & ways->possible);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        if (self->holds[reg] == other->holds[reg])
            continue;
        SpuRef own = spu_way_read(ways, self, reg);
        self->holds[reg] = spu_mask_select(&ways->builder, chosen, own, spu_way_read(ways, other, reg));
    }
    for (guint slot = 0; slot < SPU_MAX_FRAME_SLOTS; slot++)
        self->slots[slot] = self->slots[slot] == SPU_NONE || other->slots[slot] == SPU_NONE
                                ? SPU_NONE
                                : spu_mask_select(&ways->builder, chosen, self->slots[slot], other->slots[slot]);
    self->truth = both;
    self->stored_at = MAX(self->stored_at, other->stored_at);
    return merge_waiting(ways, chosen, self, other);
}
