#include "schedule/rows.h"

/* Rows ahead of its branch between which a hint is in reach and stalls nothing. */
#define HINT_EARLIEST 100
#define HINT_LATEST 20

static SpuRow *row_at(const GArray *rows, guint index)
{
    return &g_array_index(rows, SpuRow, index);
}

GArray *spu_rows_new(const GArray *items, const SpuCpu *cpu)
{
    GArray *rows = g_array_new(FALSE, TRUE, sizeof(SpuRow));
    gint32 next = items->len ? spu_item_at(items, 0)->cycle : 0;
    for (guint i = 0; i < items->len; i++) {
        const SpuItem *item = spu_item_at(items, i);
        if (spu_insn_is_nop(&item->insn))
            continue;
        g_array_set_size(rows, rows->len + MAX(item->cycle + 1 - next, 0));
        SpuRow *row = row_at(rows, rows->len - 1);
        row->items[spu_insn_pipe(&item->insn)] = *item;
        row->has[spu_insn_pipe(&item->insn)] = true;
        row->is_alone = item->insn.unit == SPU_UNIT_DP && cpu->double_block;
        next = item->cycle + 1 + (row->is_alone ? cpu->double_block : 0);
    }
    return rows;
}

/* Into the first free odd slot from row @from to row @to, either way round. Returns its row. */
static guint put_odd(GArray *rows, SpuItem item, guint from, guint to)
{
    guint index = from;
    while (index != to && (row_at(rows, index)->has[SPU_PIPE_ODD] || row_at(rows, index)->is_alone))
        index += from < to ? 1 : -1;
    if (row_at(rows, index)->has[SPU_PIPE_ODD] || row_at(rows, index)->is_alone)
        g_array_insert_vals(rows, index = MAX(from, to), &(SpuRow){0}, 1);
    row_at(rows, index)->items[SPU_PIPE_ODD] = item;
    row_at(rows, index)->has[SPU_PIPE_ODD] = true;
    return index;
}

/* The last row that is sure to end within @words: an empty one takes a word only in place of another's no-op. */
static guint last_row_within(const GArray *rows, guint words)
{
    guint index = 0;
    for (guint used = 0; index + 1 < rows->len; index++) {
        used += row_at(rows, index)->has[SPU_PIPE_EVEN] || row_at(rows, index)->has[SPU_PIPE_ODD] ? 2 : 0;
        if (used + 2 > words)
            break;
    }
    return index;
}

guint spu_rows_guard(GArray *rows)
{
    SpuItem guard = spu_item_make(spu_insn_decode(SPU_WORD_HBRP));
    guint first = put_odd(rows, guard, 0, last_row_within(rows, SPU_FIRST_GUARD_WITHIN));
    return put_odd(rows, guard, last_row_within(rows, SPU_SECOND_GUARD_WITHIN), first) + 1;
}

GArray *spu_rows_with_prefetches(GArray *rows, guint first, guint longest_run)
{
    const SpuRow prefetch = {.items[SPU_PIPE_ODD] = spu_item_make(spu_insn_decode(SPU_WORD_HBRP)),
                             .has[SPU_PIPE_ODD] = true};
    GArray *copy = g_array_copy(rows);
    for (guint index = first, run = 0; index < copy->len; index++) {
        const SpuRow *row = row_at(copy, index);
        run = row->has[SPU_PIPE_ODD] && row->items[SPU_PIPE_ODD].insn.unit == SPU_UNIT_LS ? run + 1 : 0;
        if (run > longest_run) {
            g_array_insert_val(copy, index, prefetch);
            run = 0;
        }
    }
    return copy;
}

void spu_rows_hint(GArray *rows, SpuItem hint)
{
    put_odd(rows, hint, rows->len - MIN(rows->len, HINT_EARLIEST), rows->len - MIN(rows->len, HINT_LATEST));
}

static void insert_nop(GArray *items, guint index, SpuPipe pipe)
{
    SpuItem nop = spu_item_make(spu_insn_decode(pipe == SPU_PIPE_EVEN ? SPU_WORD_NOP : SPU_WORD_LNOP));
    g_array_insert_val(items, index, nop);
}

/* Makes a pair of the single instruction at @index, which is at an even address. */
static void give_partner(GArray *items, guint index)
{
    bool is_even = spu_insn_pipe(&spu_item_at(items, index)->insn) == SPU_PIPE_EVEN;
    insert_nop(items, index + is_even, is_even ? SPU_PIPE_ODD : SPU_PIPE_EVEN);
    spu_item_at(items, index + 1)->is_second = true;
}

/* Where one more word would cost no cycle. */
typedef struct {
    gint32 index;
    bool is_partner; /* else it fills an idle cycle */
} Opening;

static void add_word(GArray *items, guint32 address, Opening opening)
{
    guint index = opening.index == SPU_NONE ? items->len : (guint)opening.index;
    if (opening.is_partner)
        give_partner(items, index);
    else
        insert_nop(items, index, (address / 4 + index) % 2);
}

GArray *spu_rows_pad(const GArray *rows, guint32 address, guint32 end)
{
    GArray *items = spu_items_new();
    Opening opening = {SPU_NONE, false};
    for (guint i = 0; i < rows->len; i++) {
        SpuRow row = *row_at(rows, i);
        bool is_aligned = (address / 4 + items->len) % 2 == 0;
        if (row.has[SPU_PIPE_EVEN] && row.has[SPU_PIPE_ODD]) {
            if (!is_aligned)
                add_word(items, address, opening);
            row.items[SPU_PIPE_ODD].is_second = true;
            opening = (Opening){SPU_NONE, false};
        } else if (!row.has[SPU_PIPE_EVEN] && !row.has[SPU_PIPE_ODD]) {
            opening = opening.is_partner ? opening : (Opening){(gint32)items->len, false};
        } else if (is_aligned && !row.is_alone) {
            opening = (Opening){(gint32)items->len, true};
        }
        for (SpuPipe pipe = SPU_PIPE_EVEN; pipe <= SPU_PIPE_ODD; pipe++)
            g_array_append_vals(items, &row.items[pipe], row.has[pipe]);
    }
    if (end != SPU_NO_ADDRESS && (address + 4 * items->len) % 8 != end % 8)
        add_word(items, address, opening);
    return items;
}

static bool is_single(const GArray *items, guint index)
{
    const SpuItem *item = spu_item_at(items, index);
    return !item->is_second && item->insn.unit != SPU_UNIT_DP &&
           (index + 1 == items->len || !spu_item_at(items, index + 1)->is_second);
}

void spu_items_lengthen(GArray *items, guint32 address, guint count)
{
    for (guint i = address % 8 / 4; i + 1 < items->len && items->len < count; i += 2) {
        if (is_single(items, i) && is_single(items, i + 1)) {
            give_partner(items, i);
            give_partner(items, i + 2);
        }
    }
    while (items->len < count)
        insert_nop(items, items->len, (address / 4 + items->len) % 2);
}
