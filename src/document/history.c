#include "document/history.h"

typedef struct {
    SpuEdit *edit, *inverse;
    bool joins;
} HistoryEntry;

struct SpuHistory {
    GArray *entries;
    guint n_done;
};

static void entry_clear(gpointer data)
{
    spu_edit_free(((HistoryEntry *)data)->edit);
    spu_edit_free(((HistoryEntry *)data)->inverse);
}

SpuHistory *spu_history_new(void)
{
    SpuHistory *self = g_new0(SpuHistory, 1);
    self->entries = g_array_new(FALSE, FALSE, sizeof(HistoryEntry));
    g_array_set_clear_func(self->entries, entry_clear);
    return self;
}

void spu_history_free(SpuHistory *self)
{
    g_array_unref(self->entries);
    g_free(self);
}

void spu_history_record(SpuHistory *self, const SpuEdit *edit, GBytes *source, bool joins)
{
    HistoryEntry entry = {spu_edit_copy(edit), spu_edit_invert(edit, source), joins && self->n_done > 0};
    g_array_set_size(self->entries, self->n_done++);
    g_array_append_val(self->entries, entry);
}

bool spu_history_can_undo(const SpuHistory *self)
{
    return self->n_done > 0;
}

bool spu_history_can_redo(const SpuHistory *self)
{
    return self->n_done < self->entries->len;
}

const SpuEdit *spu_history_undo(SpuHistory *self, bool *has_more)
{
    const HistoryEntry *entry = &g_array_index(self->entries, HistoryEntry, --self->n_done);
    *has_more = entry->joins;
    return entry->inverse;
}

const SpuEdit *spu_history_redo(SpuHistory *self, bool *has_more)
{
    const HistoryEntry *entry = &g_array_index(self->entries, HistoryEntry, self->n_done++);
    *has_more = spu_history_can_redo(self) && entry[1].joins;
    return entry->edit;
}
