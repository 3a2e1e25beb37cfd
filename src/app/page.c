#include "app/page.h"

#include "app/support/dialogs.h"
#include "app/support/task.h"
#include "app/support/wording.h"
#include "rewrite/lines.h"

#define INSTANT_MS 100

struct _SpuPage {
    GObject parent_instance;
    SpuDocument *document;
    SpuMemo *memo;
    SpuBreakList *breaks;
    SpuRevision *revision; /* that the pick's addresses are in */
    guint32 anchor, cursor;
    gsize cursor_offset;      /* in the present text, by which the pick finds its place after an edit */
    GArray *unfolded;         /* guint32 */
    GArray *unfolded_offsets; /* gsize: where those calls are in the present text */
    SpuRunStretch stretch;
    char *stretch_title;
    SpuHeat *heat;
    SpuTask *edit;
    bool heat_fits;
    bool is_following;
    bool is_edited; /* since the document last announced its state */
};

enum {
    PICKED,
    FOLDED,
    STRETCH_CHANGED,
    HEAT_CHANGED,
    LINE_WANTED,
    PAUSE_MOVED,
    DRAFT_WANTED,
    PROVING_CHANGED,
    NOTICE,
    TOAST,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(SpuPage, spu_page, G_TYPE_OBJECT)

SpuDocument *spu_page_get_document(SpuPage *self)
{
    return self->document;
}

SpuMemo *spu_page_get_memo(SpuPage *self)
{
    return self->memo;
}

/* Not made with the page: its lines are those of any edits that are recovered after that. */
SpuBreakList *spu_page_get_breaks(SpuPage *self)
{
    if (!self->breaks)
        self->breaks = spu_break_list_new(self->document, self->memo);
    return self->breaks;
}

void spu_page_toggle_break(SpuPage *self, SpuBreakKind kind, guint line)
{
    if (!spu_break_list_toggle_line(spu_page_get_breaks(self), kind, line))
        spu_page_toast(self, _("There is no instruction on that line or after it"));
}

void spu_page_show_pause(SpuPage *self, guint line)
{
    g_signal_emit(self, signals[PAUSE_MOVED], 0, line);
}

SpuPick spu_page_get_pick(SpuPage *self)
{
    return (SpuPick){MIN(self->anchor, self->cursor), MAX(self->anchor, self->cursor), self->anchor, self->cursor};
}

static gsize offset_of(SpuPage *self, guint32 address)
{
    return spu_line_offset(self->revision->source, spu_program_line(self->revision->program, address));
}

static guint32 address_at(SpuPage *self, gsize offset)
{
    if (!self->revision)
        return SPU_NO_ADDRESS;
    return spu_program_address_of_line(self->revision->program, spu_line_number(self->revision->source, offset));
}

static void set_pick(SpuPage *self, guint32 anchor, guint32 cursor)
{
    const SpuProgram *program = self->revision ? self->revision->program : NULL;
    bool exists = program && spu_program_is_code(program, anchor) && spu_program_is_code(program, cursor);
    self->anchor = exists ? anchor : SPU_NO_ADDRESS;
    self->cursor = exists ? cursor : SPU_NO_ADDRESS;
    if (exists && spu_document_is_current(self->document))
        self->cursor_offset =
            spu_line_offset(spu_document_get_source(self->document), spu_document_line_of(self->document, cursor));
    g_signal_emit(self, signals[PICKED], 0);
}

void spu_page_pick(SpuPage *self, guint32 anchor, guint32 cursor)
{
    if (anchor != self->anchor || cursor != self->cursor)
        set_pick(self, anchor, cursor);
}

bool spu_page_is_following(SpuPage *self)
{
    return self->is_following;
}

void spu_page_select(SpuPage *self, const SpuSelection *selection)
{
    spu_page_pick(self, SPU_NO_ADDRESS, SPU_NO_ADDRESS);
    spu_page_notify(self, NULL);
    spu_document_select(self->document, selection);
    spu_page_set_stretch(self, NULL);
}

static void select_around(SpuPage *self, guint32 address)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    const SpuSelection *present = spu_document_get_selection(self->document);
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    if (!block || spu_selection_has(analysis, present, address))
        return;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, address);
    SpuSelection selection = loop ? spu_selection_of_loop(analysis, loop)
                                  : spu_selection_of_function(analysis, &analysis->flow->functions[block->function]);
    spu_document_select(self->document, &selection);
}

void spu_page_go_to_address(SpuPage *self, guint32 address)
{
    if (!self->revision)
        return;
    if (!self->stretch.timeline)
        select_around(self, address);
    set_pick(self, address, address);
}

static void go_to(SpuPage *self, guint32 address, guint source_line)
{
    if (spu_document_is_current(self->document))
        spu_page_go_to_address(self, address);
    if (source_line)
        g_signal_emit(self, signals[LINE_WANTED], 0, source_line);
}

void spu_page_go_to_line(SpuPage *self, guint line)
{
    guint32 address = self->revision ? spu_program_address_of_line(self->revision->program, line) : SPU_NO_ADDRESS;
    go_to(self, address,
          spu_document_is_c(self->document) ? spu_document_line_of(self->document, address) : MAX(line, 1));
}

void spu_page_go_to_source_line(SpuPage *self, guint line)
{
    go_to(self, spu_document_address_of_line(self->document, line), MAX(line, 1));
}

const guint32 *spu_page_get_unfolded(SpuPage *self, guint *count)
{
    *count = self->unfolded->len;
    return (const guint32 *)(void *)self->unfolded->data;
}

void spu_page_toggle_fold(SpuPage *self, guint32 address)
{
    guint index = 0;
    while (index < self->unfolded->len && g_array_index(self->unfolded, guint32, index) != address)
        index++;
    if (index < self->unfolded->len) {
        g_array_remove_index(self->unfolded, index);
        g_array_remove_index(self->unfolded_offsets, index);
    } else {
        gsize offset = offset_of(self, address);
        g_array_append_val(self->unfolded, address);
        g_array_append_val(self->unfolded_offsets, offset);
    }
    g_signal_emit(self, signals[FOLDED], 0);
}

void spu_page_notify(SpuPage *self, const SpuNotice *notice)
{
    g_signal_emit(self, signals[NOTICE], 0, notice);
}

void spu_page_refuse(SpuPage *self, const SpuMessages *messages)
{
    const SpuMessage *error = spu_messages_first_error(messages);
    SpuNotice notice = {SPU_TONE_BAD, error->text, NULL, NULL};
    if (g_str_equal(error->kind, "may-alias")) {
        notice.button = _("Pointers Never Overlap");
        notice.action = "win.promise-no-alias";
    } else if (g_str_equal(error->kind, "no-gain")) {
        notice.tone = SPU_TONE_PLAIN;
    }
    spu_page_notify(self, &notice);
}

void spu_page_offer_assembly(SpuPage *self)
{
    g_autoptr(SpuPhrase) text = spu_phrase_new(
        N_("The compiler orders these instructions. Change the C, or move them in a copy of the assembly."));
    spu_page_notify(self, &(SpuNotice){SPU_TONE_PLAIN, text, _("Edit Assembly"), "win.edit-assembly"});
}

void spu_page_open_assembly(SpuPage *self, GBytes *text)
{
    g_autofree char *name = spu_name_with_suffix(spu_document_get_path(self->document), ".s");
    g_signal_emit(self, signals[DRAFT_WANTED], 0, name, text);
}

void spu_page_toast(SpuPage *self, const char *text)
{
    g_signal_emit(self, signals[TOAST], 0, text);
}

static bool commit(SpuPage *self, const SpuChange *change, SpuMessages *messages)
{
    return spu_document_apply(self->document, change) ||
           spu_error(messages, "stale", NULL, N_("The source has changed in the meantime. Try again."));
}

static void apply(SpuPage *self, const SpuChange *change)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuMessages) others = spu_messages_new();
    g_autoptr(SpuRevision) before = spu_revision_ref(self->revision);
    SpuSelection selection = *spu_document_get_selection(self->document);
    if (!commit(self, change, messages)) {
        spu_page_refuse(self, messages);
        return;
    }
    if (change->moved_first != SPU_NO_ADDRESS)
        set_pick(self, change->moved_first, change->moved_last);

    double gain = spu_change_gain(change, &selection);
    g_autoptr(SpuPhrase) text = spu_phrase_of_gain(gain);
    spu_change_note_other_loops(change, &selection, others);
    text = spu_phrase_append(text, spu_phrase_of_messages(others));
    SpuTone tone = others->n_others ? SPU_TONE_WARNING : spu_tone_of_gain(gain);
    spu_page_notify(self, &(SpuNotice){tone, text, _("Undo"), "win.undo"});
}

typedef struct {
    SpuEditOrder order;
    SpuChangeMaker make;
    GDestroyNotify free_data;
    SpuChange *change;
    SpuMessages *messages;
} PendingEdit;

static void make_change(gpointer data, const SpuJob *job)
{
    PendingEdit *edit = data;
    edit->change = edit->make(&edit->order, job, edit->messages);
}

static void finish_edit(gpointer owner, gpointer data)
{
    const PendingEdit *edit = data;
    if (edit->change)
        apply(owner, edit->change);
    else
        spu_page_refuse(owner, edit->messages);
    g_signal_emit(owner, signals[PROVING_CHANGED], 0);
}

static void free_edit(gpointer data)
{
    PendingEdit *edit = data;
    if (edit->free_data)
        edit->free_data((gpointer)edit->order.data);
    g_clear_pointer(&edit->change, spu_change_free);
    spu_messages_free(edit->messages);
    spu_revision_unref(edit->order.revision);
    g_free(edit);
}

void spu_page_edit(SpuPage *self, SpuChangeMaker make, gpointer data, GDestroyNotify free_data)
{
    static const SpuTaskCalls calls = {.work = make_change, .done = finish_edit, .free_data = free_edit};
    PendingEdit *edit = g_new(PendingEdit, 1);
    *edit = (PendingEdit){
        .order = {spu_revision_ref(self->revision), *spu_document_get_selection(self->document),
                  spu_page_get_pick(self), data},
        .make = make,
        .free_data = free_data,
        .messages = spu_messages_new(),
    };
    spu_task_start(&self->edit, &calls, self, edit);
    if (spu_task_wait(self->edit, INSTANT_MS))
        return;
    g_autoptr(SpuPhrase) text = spu_phrase_new(N_("Proving that the edit changes no result…"));
    spu_page_notify(self, &(SpuNotice){SPU_TONE_PLAIN, text, _("Cancel"), "win.cancel-edit"});
    g_signal_emit(self, signals[PROVING_CHANGED], 0);
}

bool spu_page_is_proving(SpuPage *self)
{
    return self->edit != NULL;
}

void spu_page_cancel_edit(SpuPage *self)
{
    if (!self->edit)
        return;
    spu_task_abandon(&self->edit);
    spu_page_notify(self, NULL);
    g_signal_emit(self, signals[PROVING_CHANGED], 0);
}

static void clear_stretch(SpuPage *self)
{
    g_clear_pointer(&self->stretch.program, spu_program_unref);
    g_clear_pointer(&self->stretch.timeline, spu_timeline_unref);
    g_clear_pointer(&self->stretch_title, g_free);
}

void spu_page_set_stretch(SpuPage *self, const SpuRunStretch *stretch)
{
    if (!stretch && !self->stretch.timeline)
        return;
    SpuRunStretch copy = {0};
    char *title = stretch ? g_strdup(stretch->title) : NULL;
    if (stretch)
        copy = (SpuRunStretch){spu_program_ref(stretch->program), spu_timeline_ref(stretch->timeline), title,
                               stretch->current};
    clear_stretch(self);
    self->stretch = copy;
    self->stretch_title = title;
    g_signal_emit(self, signals[STRETCH_CHANGED], 0);
}

const SpuRunStretch *spu_page_get_stretch(SpuPage *self)
{
    return self->stretch.timeline ? &self->stretch : NULL;
}

SpuHeat *spu_heat_new(GBytes *source)
{
    SpuHeat *heat = g_new0(SpuHeat, 1);
    heat->source = g_bytes_ref(source);
    heat->lines = g_array_new(FALSE, TRUE, sizeof(SpuLineCount));
    heat->loops = g_array_new(FALSE, TRUE, sizeof(SpuLoopHeat));
    return heat;
}

guint64 spu_heat_of_line(const SpuHeat *heat, guint line)
{
    return line < heat->lines->len ? g_array_index(heat->lines, SpuLineCount, line).cycles : 0;
}

guint64 spu_heat_hottest_line(const SpuHeat *heat)
{
    guint64 most = 0;
    for (guint line = 1; line < heat->lines->len; line++)
        most = MAX(most, spu_heat_of_line(heat, line));
    return most;
}

static void heat_free(SpuHeat *heat)
{
    g_bytes_unref(heat->source);
    g_array_unref(heat->lines);
    g_array_unref(heat->loops);
    g_free(heat);
}

static bool heat_fits(SpuPage *self)
{
    return self->heat && self->revision && spu_document_is_current(self->document) &&
           g_bytes_equal(self->heat->source, self->revision->source);
}

static bool has_path_of_run(SpuPage *self)
{
    const SpuModel *model = &self->revision->analysis->model;
    g_autoptr(GArray) taken = spu_count_taken_lines(self->heat->lines, self->revision->analysis);
    return taken->len == model->n_taken_lines &&
           (!taken->len || memcmp(taken->data, model->taken_lines, taken->len * sizeof(guint)) == 0);
}

void spu_page_set_heat(SpuPage *self, SpuHeat *heat)
{
    g_clear_pointer(&self->heat, heat_free);
    self->heat = heat;
    self->heat_fits = heat_fits(self);
    if (self->heat_fits && !has_path_of_run(self)) {
        g_autoptr(GArray) taken = spu_count_taken_lines(heat->lines, self->revision->analysis);
        spu_document_set_taken(self->document, taken);
    }
    g_signal_emit(self, signals[HEAT_CHANGED], 0);
}

bool spu_page_follows_run(SpuPage *self)
{
    return self->heat_fits && has_path_of_run(self) &&
           spu_count_at(self->heat->lines, self->revision->program, spu_document_get_selection(self->document)->first)
               .executions;
}

const SpuHeat *spu_page_get_heat(SpuPage *self)
{
    return self->heat_fits ? self->heat : NULL;
}

static void spliced_cb(SpuPage *self, const SpuEdit *edit)
{
    self->is_edited = true;
    spu_page_cancel_edit(self);
    spu_page_notify(self, NULL);
    self->cursor_offset = spu_edit_map(edit, self->cursor_offset);
    if (spu_document_is_c(self->document))
        return;
    for (guint i = 0; i < self->unfolded_offsets->len; i++) {
        gsize *offset = &g_array_index(self->unfolded_offsets, gsize, i);
        *offset = spu_edit_map(edit, *offset);
    }
}

static void follow_revision(SpuPage *self, SpuRevision *revision)
{
    bool same_code = self->revision && revision && self->revision->program == revision->program;
    g_clear_pointer(&self->revision, spu_revision_unref);
    self->revision = revision ? spu_revision_ref(revision) : NULL;
    if (same_code)
        return;
    for (guint i = 0; i < self->unfolded->len; i++)
        g_array_index(self->unfolded, guint32, i) = address_at(self, g_array_index(self->unfolded_offsets, gsize, i));
    if (self->cursor != SPU_NO_ADDRESS) {
        guint line = spu_line_number(spu_document_get_built_source(self->document), self->cursor_offset);
        guint32 address = spu_document_address_of_line(self->document, line);
        self->is_following = true;
        set_pick(self, address, address);
        self->is_following = false;
    }
}

static void changed_cb(SpuPage *self)
{
    SpuRevision *revision = spu_document_get_revision(self->document);
    if (revision != self->revision)
        follow_revision(self, revision);
    if (self->is_edited)
        spu_page_set_stretch(self, NULL);
    self->is_edited = false;
    if (self->heat_fits != heat_fits(self)) {
        self->heat_fits = !self->heat_fits;
        g_signal_emit(self, signals[HEAT_CHANGED], 0);
    }
}

static void unwritable_cb(SpuPage *self)
{
    spu_page_toast(self, _("Cannot keep this file’s set-up, breakpoints and versions for next time"));
}

SpuPage *spu_page_new(SpuDocument *document, SpuMemo *memo)
{
    SpuPage *self = g_object_new(SPU_TYPE_PAGE, NULL);
    self->document = g_object_ref(document);
    self->memo = g_object_ref(memo);
    g_signal_connect_object(memo, "unwritable", G_CALLBACK(unwritable_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "spliced", G_CALLBACK(spliced_cb), self, G_CONNECT_SWAPPED);
    spu_document_watch(document, self, G_CALLBACK(changed_cb), "revision", "state", NULL);
    changed_cb(self);
    return self;
}

static void spu_page_finalize(GObject *object)
{
    SpuPage *self = SPU_PAGE(object);
    spu_task_abandon(&self->edit);
    clear_stretch(self);
    g_clear_pointer(&self->heat, heat_free);
    g_clear_pointer(&self->revision, spu_revision_unref);
    g_array_unref(self->unfolded);
    g_array_unref(self->unfolded_offsets);
    g_object_unref(self->document);
    g_object_unref(self->memo);
    g_clear_object(&self->breaks);
    G_OBJECT_CLASS(spu_page_parent_class)->finalize(object);
}

static guint new_signal(const char *name, GType argument)
{
    return g_signal_new(name, SPU_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                        argument != G_TYPE_NONE, argument);
}

static void spu_page_class_init(SpuPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_page_finalize;
    signals[PICKED] = new_signal("picked", G_TYPE_NONE);
    signals[FOLDED] = new_signal("folded", G_TYPE_NONE);
    signals[STRETCH_CHANGED] = new_signal("stretch-changed", G_TYPE_NONE);
    signals[HEAT_CHANGED] = new_signal("heat-changed", G_TYPE_NONE);
    signals[LINE_WANTED] = new_signal("line-wanted", G_TYPE_UINT);
    signals[DRAFT_WANTED] = g_signal_new("draft-wanted", SPU_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                         G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_BYTES);
    signals[PAUSE_MOVED] = new_signal("pause-moved", G_TYPE_UINT);
    signals[PROVING_CHANGED] = new_signal("proving-changed", G_TYPE_NONE);
    signals[NOTICE] = new_signal("notice", G_TYPE_POINTER);
    signals[TOAST] = new_signal("toast", G_TYPE_STRING);
}

static void spu_page_init(SpuPage *self)
{
    self->anchor = self->cursor = SPU_NO_ADDRESS;
    self->unfolded = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->unfolded_offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
}
