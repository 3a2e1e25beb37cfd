#include "document/breaks.h"

#include "document/diff.h"
#include "rewrite/lines.h"
#include "sim/debug/places.h"

#define MEMO_NAME "breaks"
#define MEMO_TYPE "a(uusbts)" /* the members of SpuBreak */

struct _SpuBreakList {
    GObject parent_instance;
    SpuDocument *document;
    SpuMemo *memo;
    GPtrArray *all;
    GBytes *compiled; /* the text that compiled lines are of; NULL before the first */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(SpuBreakList, spu_break_list, G_TYPE_OBJECT)

static SpuBreak *break_copy(const SpuBreak *self)
{
    SpuBreak *copy = g_memdup2(self, sizeof *self);
    copy->where = g_strdup(self->where);
    copy->condition = g_strdup(self->condition ? self->condition : "");
    return copy;
}

static void break_free(gpointer data)
{
    SpuBreak *self = data;
    g_free(self->where);
    g_free(self->condition);
    g_free(self);
}

static void announce(SpuBreakList *self)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(MEMO_TYPE));
    for (guint i = 0; i < self->all->len; i++) {
        const SpuBreak *each = self->all->pdata[i];
        g_variant_builder_add(&builder, "(uusbts)", each->kind, each->line, each->where, each->is_enabled, each->count,
                              each->condition);
    }
    spu_memo_set(self->memo, MEMO_NAME, g_variant_builder_end(&builder));
    g_signal_emit(self, changed_signal, 0);
}

static char *text_at(GBytes *source, gsize offset)
{
    gsize start = spu_line_start(source, offset), length = spu_line_end(source, offset) - start;
    const char *text = g_bytes_get_data(source, NULL);
    return g_strstrip(g_utf8_make_valid(length ? text + start : "", (gssize)length));
}

/* The line with this @text between two offsets that is nearest to the line @near; or @best, if that is nearer. */
static guint find_line(GBytes *source, gsize begin, gsize end, const char *text, guint near, guint best)
{
    guint line = spu_line_number(source, begin);
    for (gsize at = begin; at < end; at = spu_line_end(source, at), line++) {
        g_autofree char *here = text_at(source, at);
        if (g_str_equal(here, text) && (!best || ABS((int)(line - near)) < ABS((int)(best - near))))
            best = line;
    }
    return best;
}

/* A move deletes a line and inserts it elsewhere, and a reload replaces whole stretches. Returns 0 for a line that was
 * deleted. */
static guint follow_line(const SpuBreak *self, const SpuEdit *edit, GBytes *before, GBytes *after)
{
    const char *text = g_bytes_get_data(before, NULL);
    gsize first = spu_line_offset(before, self->line), end = spu_line_end(before, first);
    while (first + 1 < end && g_ascii_isspace(text[first]))
        first++;
    guint mapped = spu_line_number(after, spu_edit_map(edit, first)), found = 0;
    bool is_replaced = false, is_deleted = false;
    for (guint i = 0; i < edit->splices->len; i++) {
        const SpuSplice *splice = &g_array_index(edit->splices, SpuSplice, i);
        is_replaced |= splice->begin < end && first <= splice->end;
        is_deleted |= splice->begin <= first && splice->end >= end && !g_bytes_get_size(splice->text);
    }
    gssize shift = 0;
    for (guint i = 0; is_replaced && i < edit->splices->len; i++) {
        const SpuSplice *splice = &g_array_index(edit->splices, SpuSplice, i);
        gsize begin = splice->begin + shift, length = g_bytes_get_size(splice->text);
        found = find_line(after, begin, MIN(begin + length + 1, g_bytes_get_size(after)), self->where, mapped, found);
        shift += (gssize)length - (gssize)(splice->end - splice->begin);
    }
    return found ? found : is_deleted ? 0 : mapped;
}

static void drop_lost_lines(SpuBreakList *self)
{
    for (guint i = self->all->len; i-- > 0;) {
        const SpuBreak *each = self->all->pdata[i];
        if (each->kind < SPU_BREAK_AT_PLACE &&
            (!each->line || spu_break_list_at_line(self, each->kind, each->line) != each))
            g_ptr_array_remove_index(self->all, i);
    }
}

static void follow(SpuBreakList *self, SpuBreakKind kind, const SpuEdit *edit, GBytes *before, GBytes *after)
{
    bool has_changed = false;
    for (guint i = 0; i < self->all->len; i++) {
        SpuBreak *each = self->all->pdata[i];
        if (each->kind != kind)
            continue;
        guint line = follow_line(each, edit, before, after);
        g_autofree char *old_text = each->where;
        each->where = text_at(after, spu_line_offset(after, MAX(line, 1)));
        has_changed |= line != each->line || !g_str_equal(old_text, each->where);
        each->line = line;
    }
    drop_lost_lines(self);
    if (has_changed)
        announce(self);
}

static void spliced_cb(SpuBreakList *self, const SpuEdit *edit, GBytes *before)
{
    follow(self, SPU_BREAK_AT_LINE, edit, before, spu_document_get_source(self->document));
}

/* Returns whether there is any of that @kind. */
static bool find_again(SpuBreakList *self, SpuBreakKind kind, GBytes *text)
{
    bool has_any = false;
    for (guint i = 0; i < self->all->len; i++) {
        SpuBreak *each = self->all->pdata[i];
        if (each->kind == kind && text) {
            guint found = find_line(text, 0, g_bytes_get_size(text), each->where, each->line, 0);
            each->line = found ? found : MIN(each->line, spu_line_number(text, g_bytes_get_size(text)));
        }
        has_any |= each->kind == kind;
    }
    drop_lost_lines(self);
    return has_any;
}

static void compiled_cb(SpuBreakList *self)
{
    const SpuRevision *revision = spu_document_get_revision(self->document);
    if (!revision || !spu_document_is_c(self->document))
        return;
    g_autoptr(GBytes) before = self->compiled;
    self->compiled = g_bytes_ref(revision->source);
    if (!find_again(self, SPU_BREAK_AT_COMPILED_LINE, before ? NULL : self->compiled))
        return;
    g_autoptr(SpuEdit) edit = before ? spu_diff_lines(before, self->compiled) : NULL;
    if (edit)
        follow(self, SPU_BREAK_AT_COMPILED_LINE, edit, before, self->compiled);
    else
        g_signal_emit(self, changed_signal, 0);
}

static void recall(SpuBreakList *self, GVariant *record)
{
    SpuBreak stored;
    guint32 kind;
    gboolean is_enabled;
    g_variant_get(record, "(uu&sbt&s)", &kind, &stored.line, &stored.where, &is_enabled, &stored.count,
                  &stored.condition);
    stored.kind = kind;
    stored.is_enabled = is_enabled;
    if (kind < SPU_N_BREAK_KINDS)
        g_ptr_array_add(self->all, break_copy(&stored));
}

SpuBreakList *spu_break_list_new(SpuDocument *document, SpuMemo *memo)
{
    SpuBreakList *self = g_object_new(SPU_TYPE_BREAK_LIST, NULL);
    GVariant *stored = spu_memo_get(memo, MEMO_NAME, MEMO_TYPE);
    self->document = g_object_ref(document);
    self->memo = g_object_ref(memo);
    for (gsize i = 0; stored && i < g_variant_n_children(stored); i++) {
        g_autoptr(GVariant) record = g_variant_get_child_value(stored, i);
        recall(self, record);
    }
    find_again(self, SPU_BREAK_AT_LINE, spu_document_get_source(document));
    compiled_cb(self);
    spu_document_watch(document, self, G_CALLBACK(compiled_cb), "revision", NULL);
    g_signal_connect_object(document, "spliced", G_CALLBACK(spliced_cb), self, G_CONNECT_SWAPPED);
    return self;
}

const GPtrArray *spu_break_list_get_all(SpuBreakList *self)
{
    return self->all;
}

const SpuBreak *spu_break_list_at_line(SpuBreakList *self, SpuBreakKind kind, guint line)
{
    for (guint i = 0; i < self->all->len; i++) {
        const SpuBreak *each = self->all->pdata[i];
        if (each->kind == kind && each->line == line)
            return each;
    }
    return NULL;
}

static guint find_places(SpuBreakKind kind, guint line, const SpuProgram *program, GArray *addresses)
{
    bool is_of_c = kind == SPU_BREAK_AT_LINE && spu_path_is_c(program->files->pdata[0]);
    return spu_places_of_own_line(program, line, is_of_c, addresses);
}

bool spu_break_list_toggle_line(SpuBreakList *self, SpuBreakKind kind, guint line)
{
    GBytes *source = kind == SPU_BREAK_AT_LINE ? spu_document_get_source(self->document) : self->compiled;
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!spu_break_list_at_line(self, kind, line) && spu_document_is_current(self->document))
        line = find_places(kind, line, spu_document_get_revision(self->document)->program, addresses);
    if (!line || !source)
        return false;
    g_autofree char *text = text_at(source, spu_line_offset(source, line));
    if (!g_ptr_array_remove(self->all, (gpointer)spu_break_list_at_line(self, kind, line)))
        g_ptr_array_add(self->all, break_copy(&(SpuBreak){kind, line, text, true, 0, NULL}));
    announce(self);
    return true;
}

void spu_break_list_add_instruction(SpuBreakList *self, const SpuProgram *program, guint32 address)
{
    guint line = spu_places_own_line(program, address);
    g_autofree char *place = spu_places_name_instruction(program, address);
    if (line)
        spu_break_list_toggle_line(
            self, spu_document_is_c(self->document) ? SPU_BREAK_AT_COMPILED_LINE : SPU_BREAK_AT_LINE, line);
    else
        spu_break_list_add(self, SPU_BREAK_AT_PLACE, place);
}

void spu_break_list_add(SpuBreakList *self, SpuBreakKind kind, const char *where)
{
    bool is_there = false;
    for (guint i = 0; i < self->all->len; i++) {
        SpuBreak *each = self->all->pdata[i];
        if (each->kind == kind && g_str_equal(each->where, where))
            is_there = each->is_enabled = true;
    }
    if (!is_there)
        g_ptr_array_add(self->all, break_copy(&(SpuBreak){kind, 0, (char *)where, true, 0, NULL}));
    announce(self);
}

void spu_break_list_remove(SpuBreakList *self, guint index)
{
    g_ptr_array_remove_index(self->all, index);
    announce(self);
}

void spu_break_list_change(SpuBreakList *self, guint index, bool is_enabled, guint64 count, const char *condition)
{
    SpuBreak *changed = self->all->pdata[index];
    g_autofree char *old_condition = changed->condition;
    changed->is_enabled = is_enabled;
    changed->count = count;
    changed->condition = g_strstrip(g_strdup(condition));
    announce(self);
}

GPtrArray *spu_break_list_copy(SpuBreakList *self)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func(break_free);
    for (guint i = 0; i < self->all->len; i++)
        if (((const SpuBreak *)self->all->pdata[i])->is_enabled)
            g_ptr_array_add(copy, break_copy(self->all->pdata[i]));
    return copy;
}

static bool find_addresses(const SpuBreak *self, const SpuValueReader *reader, GArray *addresses)
{
    if (self->kind < SPU_BREAK_AT_PLACE)
        find_places(self->kind, self->line, reader->program, addresses);
    return self->kind != SPU_BREAK_AT_PLACE || spu_places_read_place(reader, self->where, addresses);
}

GHashTable *spu_break_list_locate(SpuBreakList *self, const SpuProgram *program)
{
    GHashTable *by_address = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->all->len; i++) {
        SpuBreak *each = self->all->pdata[i];
        g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint32));
        find_addresses(each, &(SpuValueReader){program, "", each->where, NULL}, addresses);
        for (guint j = 0; j < addresses->len; j++)
            g_hash_table_insert(by_address, GUINT_TO_POINTER(g_array_index(addresses, guint32, j)), each);
    }
    return by_address;
}

bool spu_break_resolve(const SpuBreak *self, const SpuProgram *program, GArray *breakpoints, GArray *watchpoints,
                       SpuMessages *messages)
{
    SpuValueReader reader = {program, "", self->where, messages};
    if (self->kind >= SPU_BREAK_ON_LOCAL) {
        SpuWatchpoint watchpoint;
        return spu_places_read_watchpoint(&reader, self->kind == SPU_BREAK_ON_MAIN, &watchpoint) &&
               g_array_append_val(watchpoints, watchpoint);
    }
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!find_addresses(self, &reader, addresses))
        return false;
    reader.text = self->condition;
    for (guint i = 0; i < addresses->len; i++) {
        SpuBreakpoint breakpoint = {.address = g_array_index(addresses, guint32, i), .count = self->count};
        if (*self->condition &&
            !spu_places_read_condition(&reader, self->condition, breakpoint.address, &breakpoint.condition))
            return false;
        g_array_append_val(breakpoints, breakpoint);
    }
    return true;
}

static void spu_break_list_finalize(GObject *object)
{
    SpuBreakList *self = SPU_BREAK_LIST(object);
    g_ptr_array_unref(self->all);
    g_bytes_unref(self->compiled);
    g_object_unref(self->memo);
    g_object_unref(self->document);
    G_OBJECT_CLASS(spu_break_list_parent_class)->finalize(object);
}

static void spu_break_list_class_init(SpuBreakListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_break_list_finalize;
    changed_signal =
        g_signal_new("changed", SPU_TYPE_BREAK_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_break_list_init(SpuBreakList *self)
{
    self->all = g_ptr_array_new_with_free_func(break_free);
}
