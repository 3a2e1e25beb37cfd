#include "analysis/traffic.h"

#include "analysis/affine.h"
#include "isa/registers.h"

#define MOST_LOOKED_BACK 256 /* instructions ahead of the loop, for the constants that it uses */

typedef struct Access {
    SpuAffine address; /* first, so that an Access is a key by its address */
    guint index;       /* of the step */
    bool is_store;
    bool is_steady; /* every iteration adds @step to its address */
    guint32 step;
    const struct Access *supplier; /* of a load: the last store to its address in the same iteration, or NULL */
} Access;

/* The one block outside @loop that leads to @block, or NULL. */
static const SpuBlock *only_way_in(const SpuFlow *flow, const SpuLoop *loop, const SpuBlock *block)
{
    const SpuBlock *way = NULL;
    for (guint nth = 0; nth < block->n_predecessors; nth++) {
        const SpuBlock *from = spu_flow_predecessor(flow, block, nth);
        if (spu_flow_loop_has_block(flow, loop, from))
            continue;
        if (way)
            return NULL;
        way = from;
    }
    return block->is_entry ? NULL : way;
}

/* A step too large for an immediate, and the address of a table, are loaded ahead of the loop. */
static void assume_constants(SpuAffineRegisters *registers, const SpuAnalysis *analysis, const SpuLoop *loop,
                             const SpuPass *pass)
{
    const SpuProgram *program = analysis->program;
    bool is_settled[SPU_N_REGISTERS + 1] = {false};
    for (guint i = 0; i < pass->n_steps; i++)
        is_settled[pass->steps[i].insn.write] = true;
    const SpuBlock *block = spu_flow_block_at(analysis->flow, loop->first);
    for (guint seen = 0; seen < MOST_LOOKED_BACK;) {
        block = only_way_in(analysis->flow, loop, block);
        if (!block || spu_is_call(program, block->last))
            return;
        for (guint32 at = block->last + 4; at > block->first && seen < MOST_LOOKED_BACK; seen++) {
            const SpuInsn *insn = spu_program_insn(program, at -= 4);
            if (!is_settled[insn->write] && (insn->op == SPU_OP_IL || insn->op == SPU_OP_ILA))
                spu_affine_execute(registers, program, at);
            is_settled[insn->write] = true;
        }
    }
}

static void find_step(Access *access, const SpuAffineRegisters *at_end)
{
    access->is_steady = true;
    for (guint i = 0; i < access->address.n_terms; i++) {
        guint32 step;
        access->is_steady &= spu_affine_step(at_end, access->address.terms[i].unknown, &step);
        access->step += step * access->address.terms[i].factor;
    }
}

static GArray *list_accesses(const SpuAnalysis *analysis, const SpuLoop *loop, const SpuPass *pass)
{
    const SpuProgram *program = analysis->program;
    GArray *accesses = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(Access)), pass->n_steps);
    guint count = 0;
    SpuAffineRegisters registers;
    spu_affine_begin(&registers);
    assume_constants(&registers, analysis, loop, pass);
    for (guint i = 0; i < pass->n_steps; i++) {
        const SpuStep *step = &pass->steps[i];
        if (step->insn.flags & (SPU_IS_LOAD | SPU_IS_STORE)) {
            Access *access = &g_array_index(accesses, Access, count++);
            *access = (Access){.index = i, .is_store = step->insn.flags & SPU_IS_STORE};
            access->address = spu_affine_access(&registers, program, step->address);
            if (!access->address.n_terms)
                access->address.constant &= ~(SPU_QUAD_BYTES - 1);
        }
        spu_affine_execute(&registers, program, step->address);
        bool calls_unseen = step->insn.flags & SPU_IS_CALL && spu_is_call(program, step->address) &&
                            pass->steps[(i + 1) % pass->n_steps].address != spu_callee(program, step->address);
        for (guint reg = SPU_REGISTER_STACK + 1; calls_unseen && reg < SPU_REGISTER_FIRST_SAVED; reg++)
            registers.of[reg] = registers.of[step->insn.write];
    }
    for (guint i = 0; i < count; i++)
        find_step(&g_array_index(accesses, Access, i), &registers);
    return g_array_set_size(accesses, count);
}

static guint hash_address(gconstpointer key)
{
    const SpuAffine *address = key;
    guint hash = address->constant;
    for (guint i = 0; i < address->n_terms; i++)
        hash = 31 * hash + address->terms[i].unknown;
    return hash;
}

static gboolean is_same_address(gconstpointer a, gconstpointer b)
{
    guint32 gap;
    return spu_affine_difference(a, b, &gap) && gap == 0;
}

/* The last store, of the nearest iteration before, to the address of @load. */
static bool find_earlier_store(GHashTable *stores, const Access *load, SpuRelay *relay)
{
    SpuAffine then = load->address;
    guint furthest = !load->is_steady || !g_hash_table_size(stores) ? 0 : load->step ? SPU_MAX_RELAY_DISTANCE : 1;
    for (guint distance = 1; distance <= furthest; distance++) {
        then.constant += load->step;
        const Access *store = g_hash_table_lookup(stores, &then);
        if (store) {
            *relay = (SpuRelay){store->index, load->index, distance};
            return true;
        }
    }
    return false;
}

/* Where an instruction can execute twice in a pass, one unknown may stand for two of its results: @only_steady. */
static GArray *find_relays(const GArray *accesses, bool only_steady)
{
    GArray *relays = g_array_new(FALSE, FALSE, sizeof(SpuRelay));
    g_autoptr(GHashTable) stores = g_hash_table_new(hash_address, is_same_address);
    for (guint i = 0; i < accesses->len; i++) {
        Access *access = &g_array_index(accesses, Access, i);
        if (only_steady && !access->is_steady)
            continue;
        if (access->is_store)
            g_hash_table_add(stores, access);
        else
            access->supplier = g_hash_table_lookup(stores, access);
    }
    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        SpuRelay relay = {access->supplier ? access->supplier->index : 0, access->index, 0};
        if (access->supplier || (!access->is_store && find_earlier_store(stores, access, &relay)))
            g_array_append_val(relays, relay);
    }
    return relays;
}

static guint commonest_stride(const GArray *accesses, bool of_stores)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    guint best = 0, best_count = 0;
    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        guint stride = MIN(access->step, -access->step);
        if (!stride || stride >= SPU_LOCAL_STORE_SIZE || !access->is_steady || access->is_store != of_stores)
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(stride))) + 1;
        g_hash_table_insert(counts, GUINT_TO_POINTER(stride), GUINT_TO_POINTER(count));
        if (count > best_count || (count == best_count && stride > best)) {
            best = stride;
            best_count = count;
        }
    }
    return best;
}

SpuTraffic spu_traffic_follow(const SpuAnalysis *analysis, const SpuLoop *loop, const SpuPath *path)
{
    SpuPass pass = spu_path_pass(path);
    g_autoptr(GArray) accesses = list_accesses(analysis, loop, &pass);
    bool is_plain = !path->has_inner_loop && !path->n_calls_included && path->call_left_out == SPU_NO_ADDRESS;
    SpuTraffic self = {.relays = find_relays(accesses, !is_plain)};
    /* How far an inner loop moves a pointer depends on how often it runs. */
    if (!path->has_inner_loop)
        self.stride = commonest_stride(accesses, true);
    if (!path->has_inner_loop && !self.stride)
        self.stride = commonest_stride(accesses, false);
    return self;
}

void spu_traffic_clear(SpuTraffic *self)
{
    g_clear_pointer(&self->relays, g_array_unref);
}
