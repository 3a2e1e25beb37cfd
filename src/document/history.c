#include "document/history.h"

typedef struct {
    SpuEdit *edit, *inverse;
    bool joins;
} Entry;

struct SpuHistory {
    GArray *entries;
    guint n_done;
};

static void entry_clear(gpointer data)
{
    spu_edit_free(((Entry *)data)->edit);
    spu_edit_free(((Entry *)data)->inverse);
}

SpuHistory *spu_history_new(void)
{
    SpuHistory *self = g_new0(SpuHistory, 1);
    self->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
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
    Entry entry = {spu_edit_copy(edit), spu_edit_invert(edit, source), joins && self->n_done > 0};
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
    const Entry *entry = &g_array_index(self->entries, Entry, --self->n_done);
    *has_more = entry->joins;
    return entry->inverse;
}

const SpuEdit *spu_history_redo(SpuHistory *self, bool *has_more)
{
    const Entry *entry = &g_array_index(self->entries, Entry, self->n_done++);
    *has_more = spu_history_can_redo(self) && entry[1].joins;
    return entry->edit;
}
