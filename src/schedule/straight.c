/* List scheduling, for the straight code on both sides of a kernel: in each cycle, each pipe takes the instruction with
 * the longest chain ahead of it among those that are ready. */
#include "schedule/emitter.h"

typedef struct {
    gint32 to, latency;
} Successor;

typedef struct {
    GArray *successors; /* Successor */
    gint32 height, earliest;
    guint n_waits;
} Entry;

typedef struct {
    const GArray *items;
    const SpuCpu *cpu;
    Entry *entries;
} Ordering;

static void add_wait(Ordering *self, gint32 from, gint32 to, gint32 latency)
{
    if (from == SPU_NONE || from == to)
        return;
    bool can_pair = spu_insn_pipe(&spu_item_at(self->items, from)->insn) == SPU_PIPE_EVEN &&
                    spu_insn_pipe(&spu_item_at(self->items, to)->insn) == SPU_PIPE_ODD;
    g_array_append_vals(self->entries[from].successors, &(Successor){to, MAX(latency, !can_pair)}, 1);
    self->entries[to].n_waits++;
}

static bool reads(const SpuItem *item, guint reg, SpuRegisters kept)
{
    return spu_insn_reads(&item->insn, reg) || (item->goal != SPU_GOAL_NONE && spu_registers_has(kept, reg));
}

static bool is_ordered(const SpuItem *item)
{
    return item->has_effect || (item->insn.flags & (SPU_IS_LOAD | SPU_IS_FLOAT) && !item->is_private);
}

/* What orders others too. Arithmetic raises its flags in any order, and saves touch nothing else. */
static bool is_fence(const SpuItem *item)
{
    return item->has_effect && !item->is_private &&
           (item->insn.flags & SPU_IS_FPSCR || !(item->insn.flags & SPU_IS_FLOAT));
}

static bool must_follow(const SpuItem *earlier, const SpuItem *later)
{
    if (later->is_last || (earlier->is_private && later->is_private && earlier->insn.op == SPU_OP_STQD &&
                           later->insn.op == SPU_OP_LQD && earlier->insn.immediate == later->insn.immediate))
        return true;
    for (guint side = 0; side < 2; side++) {
        const SpuItem *fence = side ? later : earlier, *other = side ? earlier : later;
        if (fence->goal != SPU_GOAL_NONE && other->has_effect)
            return true;
        bool is_apart = other->is_private || (fence->insn.flags & SPU_IS_STORE && other->insn.flags & SPU_IS_FLOAT);
        if (fence->goal == SPU_GOAL_NONE && is_fence(fence) && is_ordered(other) && !is_apart)
            return true;
    }
    return false;
}

static void link_item(Ordering *self, gint32 index, gint32 *writers, SpuRegisters kept)
{
    const SpuItem *item = spu_item_at(self->items, index);
    guint written = item->insn.write;
    for (guint i = 0; i < SPU_MAX_READS && item->insn.reads[i] != SPU_NO_REGISTER; i++) {
        gint32 writer = writers[item->insn.reads[i]];
        if (writer != SPU_NONE)
            add_wait(self, writer, index, self->cpu->latency[spu_item_at(self->items, writer)->insn.unit]);
    }
    bool has_order = is_ordered(item) || item->is_private;
    for (gint32 earlier = has_order                    ? 0
                          : written == SPU_NO_REGISTER ? index
                                                       : MAX(writers[written], 0);
         earlier < index; earlier++) {
        const SpuItem *other = spu_item_at(self->items, earlier);
        bool is_overwritten = written != SPU_NO_REGISTER && earlier >= writers[written] &&
                              (earlier == writers[written] || reads(other, written, kept));
        if (is_overwritten || (has_order && must_follow(other, item)))
            add_wait(self, earlier, index, 0);
    }
    if (written != SPU_NO_REGISTER)
        writers[written] = index;
}

/* Its index in @ready, or SPU_NONE. */
static gint32 most_urgent(const Ordering *self, const GArray *ready, SpuPipe pipe, gint32 cycle)
{
    gint32 best = SPU_NONE, height = -1;
    for (guint i = 0; i < ready->len; i++) {
        gint32 index = g_array_index(ready, gint32, i);
        const Entry *entry = &self->entries[index];
        if (spu_insn_pipe(&spu_item_at(self->items, index)->insn) == pipe && entry->earliest <= cycle &&
            entry->height > height) {
            best = (gint32)i;
            height = entry->height;
        }
    }
    return best;
}

static void release(Ordering *self, gint32 index, gint32 cycle, GArray *ready)
{
    const GArray *successors = self->entries[index].successors;
    for (guint i = 0; i < successors->len; i++) {
        Successor successor = g_array_index(successors, Successor, i);
        Entry *entry = &self->entries[successor.to];
        entry->earliest = MAX(entry->earliest, cycle + successor.latency);
        if (--entry->n_waits == 0)
            g_array_append_val(ready, successor.to);
    }
}

static void issue_all(Ordering *self, GArray *issued)
{
    g_autoptr(GArray) ready = g_array_new(FALSE, FALSE, sizeof(gint32));
    for (gint32 i = 0; i < (gint32)self->items->len; i++)
        if (self->entries[i].n_waits == 0)
            g_array_append_val(ready, i);
    for (gint32 cycle = 0; ready->len > 0; cycle++) {
        for (SpuPipe pipe = SPU_PIPE_EVEN; pipe <= SPU_PIPE_ODD; pipe++) {
            gint32 at = most_urgent(self, ready, pipe, cycle);
            if (at == SPU_NONE)
                continue;
            gint32 index = g_array_index(ready, gint32, at);
            SpuItem item = *spu_item_at(self->items, index);
            item.cycle = cycle;
            g_array_append_val(issued, item);
            g_array_remove_index(ready, (guint)at);
            release(self, index, cycle, ready);
            if (item.insn.unit == SPU_UNIT_DP && self->cpu->double_block) {
                cycle += self->cpu->double_block;
                break;
            }
        }
    }
}

void spu_items_schedule(GArray *items, const SpuCpu *cpu, SpuRegisters kept)
{
    gint32 count = (gint32)items->len, writers[SPU_N_REGISTERS];
    g_autofree Entry *entries = g_new0(Entry, count + 1);
    g_autoptr(GArray) given = g_array_copy(items);
    Ordering self = {given, cpu, entries};
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        writers[reg] = SPU_NONE;
    for (gint32 i = 0; i < count; i++) {
        entries[i].successors = g_array_new(FALSE, FALSE, sizeof(Successor));
        link_item(&self, i, writers, kept);
    }
    for (gint32 i = count; i-- > 0;) {
        entries[i].height = cpu->latency[spu_item_at(given, i)->insn.unit];
        for (guint n = 0; n < entries[i].successors->len; n++) {
            Successor successor = g_array_index(entries[i].successors, Successor, n);
            entries[i].height = MAX(entries[i].height, entries[successor.to].height + successor.latency);
        }
    }
    issue_all(&self, g_array_set_size(items, 0));
    for (gint32 i = 0; i < count; i++)
        g_array_unref(entries[i].successors);
}
