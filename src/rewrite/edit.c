#include "rewrite/edit.h"

static void splice_clear(gpointer data)
{
    g_bytes_unref(((SpuSplice *)data)->text);
}

SpuEdit *spu_edit_new(void)
{
    SpuEdit *self = g_new(SpuEdit, 1);
    self->splices = g_array_new(FALSE, FALSE, sizeof(SpuSplice));
    g_array_set_clear_func(self->splices, splice_clear);
    return self;
}

void spu_edit_free(SpuEdit *self)
{
    if (self)
        g_array_unref(self->splices);
    g_free(self);
}

static const SpuSplice *nth_splice(const SpuEdit *self, guint index)
{
    return &g_array_index(self->splices, SpuSplice, index);
}

SpuEdit *spu_edit_copy(const SpuEdit *self)
{
    SpuEdit *copy = spu_edit_new();
    g_array_append_vals(copy->splices, self->splices->data, self->splices->len);
    for (guint i = 0; i < self->splices->len; i++)
        g_bytes_ref(nth_splice(self, i)->text);
    return copy;
}

void spu_edit_splice(SpuEdit *self, gsize begin, gsize end, const char *text, gssize length)
{
    SpuSplice splice = {begin, end, g_bytes_new(text, length < 0 ? strlen(text) : (gsize)length)};
    guint index = self->splices->len;
    while (index > 0 && nth_splice(self, index - 1)->end > begin)
        index--;
    g_assert(begin <= end && (index == self->splices->len || nth_splice(self, index)->begin >= end));
    g_array_insert_val(self->splices, index, splice);
}

/* An empty GBytes may have no data at all. */
static const char *text_of(GBytes *bytes)
{
    return g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "";
}

GBytes *spu_edit_apply(const SpuEdit *self, GBytes *source)
{
    gsize length = g_bytes_get_size(source), done = 0;
    GString *result = g_string_sized_new(length);
    for (guint i = 0; i < self->splices->len; i++) {
        const SpuSplice *splice = nth_splice(self, i);
        g_assert(splice->end <= length);
        g_string_append_len(result, text_of(source) + done, (gssize)(splice->begin - done));
        g_string_append_len(result, text_of(splice->text), (gssize)g_bytes_get_size(splice->text));
        done = splice->end;
    }
    g_string_append_len(result, text_of(source) + done, (gssize)(length - done));
    return g_string_free_to_bytes(result);
}

SpuEdit *spu_edit_invert(const SpuEdit *self, GBytes *source)
{
    SpuEdit *inverse = spu_edit_new();
    gsize growth = 0; /* wraps when the text shrinks */
    for (guint i = 0; i < self->splices->len; i++) {
        const SpuSplice *splice = nth_splice(self, i);
        gsize added = g_bytes_get_size(splice->text), removed = splice->end - splice->begin;
        spu_edit_splice(inverse, splice->begin + growth, splice->begin + growth + added,
                        text_of(source) + splice->begin, (gssize)removed);
        growth += added - removed;
    }
    return inverse;
}

SpuEdit *spu_edit_between(GBytes *before, GBytes *after)
{
    const char *old_text = text_of(before), *new_text = text_of(after);
    gsize old_end = g_bytes_get_size(before), new_end = g_bytes_get_size(after), begin = 0;
    while (begin < MIN(old_end, new_end) && old_text[begin] == new_text[begin])
        begin++;
    while (MIN(old_end, new_end) > begin && old_text[old_end - 1] == new_text[new_end - 1]) {
        old_end--;
        new_end--;
    }
    SpuEdit *self = spu_edit_new();
    if (begin < MAX(old_end, new_end))
        spu_edit_splice(self, begin, old_end, new_text + begin, (gssize)(new_end - begin));
    return self;
}

gsize spu_edit_map(const SpuEdit *self, gsize offset)
{
    gsize growth = 0;
    for (guint i = 0; i < self->splices->len && nth_splice(self, i)->begin <= offset; i++) {
        const SpuSplice *splice = nth_splice(self, i);
        if (offset < splice->end)
            return splice->begin + growth;
        growth += g_bytes_get_size(splice->text) - (splice->end - splice->begin);
    }
    return offset + growth;
}

static gsize growth_of(const SpuSplice *splice)
{
    return g_bytes_get_size(splice->text) - (splice->end - splice->begin); /* wraps if it shrinks */
}

/* In the text between the two, splices of either that touch become one. */
SpuEdit *spu_edit_compose(const SpuEdit *first, const SpuEdit *second, GBytes *result)
{
    SpuEdit *both = spu_edit_new();
    const char *text = g_bytes_get_data(result, NULL);
    gsize first_growth = 0, second_growth = 0;
    for (guint i = 0, k = 0; i < first->splices->len || k < second->splices->len;) {
        gsize end = MIN(i < first->splices->len ? nth_splice(first, i)->begin + first_growth : G_MAXSIZE,
                        k < second->splices->len ? nth_splice(second, k)->begin : G_MAXSIZE);
        gsize old_begin = end - first_growth, new_begin = end + second_growth;
        for (;;) {
            if (i < first->splices->len && nth_splice(first, i)->begin + first_growth <= end) {
                first_growth += growth_of(nth_splice(first, i));
                end = MAX(end, nth_splice(first, i)->end + first_growth);
                i++;
            } else if (k < second->splices->len && nth_splice(second, k)->begin <= end) {
                second_growth += growth_of(nth_splice(second, k));
                end = MAX(end, nth_splice(second, k)->end);
                k++;
            } else {
                break;
            }
        }
        spu_edit_splice(both, old_begin, end - first_growth, text + new_begin,
                        (gssize)(end + second_growth - new_begin));
    }
    return both;
}
