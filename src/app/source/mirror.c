#include "app/source/mirror.h"

#include "rewrite/lines.h"

#define MOST_FOLLOWED_SPLICES 64 /* each copies the text */
#define STAND_IN 0xfffd
#define PARAGRAPH_SEPARATOR 0x2029
#define TYPING_PAUSE_MICROSECONDS (2 * G_USEC_PER_SEC) /* typing after a longer one is undone apart */

struct _SpuMirror {
    GObject parent_instance;
    SpuDocument *document;
    GtkTextBuffer *buffer;
    GBytes *shown; /* ahead of the document during a user's action */
    bool is_following, is_committing, is_in_action;
    gsize typed_end; /* where the last typing stopped, or G_MAXSIZE */
    gint64 typed_time;
};

G_DEFINE_FINAL_TYPE(SpuMirror, spu_mirror, G_TYPE_OBJECT)

bool spu_mirror_is_busy(SpuMirror *self)
{
    return self->is_following || self->is_committing || self->is_in_action;
}

/* The character that shows the bytes at *@offset, which it moves past them. GTK would break a line at a stray CR or a
 * paragraph separator, and the assembler does not. */
static gunichar read_character(const char *text, gsize length, char newline, gsize *offset)
{
    const char *at = text + *offset;
    gsize left = length - *offset;
    if (left >= 2 && at[0] == '\r' && at[1] == '\n') {
        *offset += 2;
        return '\n';
    }
    if (*at == newline) {
        ++*offset;
        return '\n';
    }
    gunichar character = g_utf8_get_char_validated(at, (gssize)left);
    bool is_valid = g_unichar_validate(character) && character != 0;
    *offset += is_valid ? (gsize)(g_utf8_next_char(at) - at) : 1;
    return is_valid && character != '\r' && character != PARAGRAPH_SEPARATOR ? character : STAND_IN;
}

static GString *decode(GBytes *bytes, gsize begin, gsize end)
{
    const char *text = g_bytes_get_data(bytes, NULL);
    GString *out = g_string_sized_new(end - begin);
    char newline = spu_line_break(bytes);
    for (gsize offset = begin; offset < end;)
        g_string_append_unichar(out, read_character(text, end, newline, &offset));
    return out;
}

static gsize offset_in_line(SpuMirror *self, gsize offset, const GtkTextIter *place)
{
    gsize length;
    const char *text = g_bytes_get_data(self->shown, &length);
    for (int left = gtk_text_iter_get_line_offset(place); left > 0 && offset < length; left--) {
        gsize next = offset;
        if (read_character(text, length, spu_line_break(self->shown), &next) == '\n')
            break;
        offset = next;
    }
    return offset;
}

static gsize offset_of(SpuMirror *self, const GtkTextIter *place)
{
    gsize start = spu_line_start(self->shown, spu_line_offset(self->shown, gtk_text_iter_get_line(place) + 1));
    return offset_in_line(self, start, place);
}

gsize spu_mirror_get_cursor(SpuMirror *self)
{
    GtkTextIter cursor;
    gtk_text_buffer_get_iter_at_mark(self->buffer, &cursor, gtk_text_buffer_get_insert(self->buffer));
    return offset_of(self, &cursor);
}

void spu_mirror_replace(SpuMirror *self, const GArray *ends, const char *text)
{
    g_autoptr(SpuEdit) edit = spu_edit_new();
    gsize start = spu_line_start(self->shown, 0), offsets[2] = {0};
    int line = 0;
    for (guint i = 0; i < ends->len; i++) {
        const GtkTextIter *place = &g_array_index(ends, GtkTextIter, i);
        for (; line < gtk_text_iter_get_line(place); line++)
            start = spu_line_end(self->shown, start);
        offsets[i % 2] = offset_in_line(self, start, place);
        if (i % 2)
            spu_edit_splice(edit, offsets[0], offsets[1], text, -1);
    }
    if (edit->splices->len)
        spu_document_edit(self->document, edit, false);
}

static void splice_shown(SpuMirror *self, gsize begin, gsize end, const char *text, gsize length)
{
    g_autoptr(SpuEdit) edit = spu_edit_new();
    g_autoptr(GBytes) before = self->shown;
    spu_edit_splice(edit, begin, end, text, (gssize)length);
    self->shown = spu_edit_apply(edit, before);
}

/* Replaces whole lines, from the one that holds the splice's start to the one that holds its end. */
static void follow_splice(SpuMirror *self, const SpuSplice *splice)
{
    gsize length;
    const char *text = g_bytes_get_data(splice->text, &length);
    GtkTextIter begin, end;
    gtk_text_buffer_get_iter_at_line(self->buffer, &begin, (int)spu_line_number(self->shown, splice->begin) - 1);
    gtk_text_buffer_get_iter_at_line(self->buffer, &end, (int)spu_line_number(self->shown, splice->end));
    splice_shown(self, splice->begin, splice->end, text, length);
    g_autoptr(GString) lines = decode(self->shown, spu_line_start(self->shown, splice->begin),
                                      spu_line_end(self->shown, splice->begin + length));
    gtk_text_buffer_delete(self->buffer, &begin, &end);
    gtk_text_buffer_insert(self->buffer, &begin, lines->str, (int)lines->len);
}

static void spliced_cb(SpuMirror *self, const SpuEdit *edit)
{
    if (self->is_committing)
        return;
    GtkTextIter cursor;
    gtk_text_buffer_get_iter_at_mark(self->buffer, &cursor, gtk_text_buffer_get_insert(self->buffer));
    int line = gtk_text_iter_get_line(&cursor), column = gtk_text_iter_get_line_offset(&cursor);
    self->is_following = true;
    self->typed_end = G_MAXSIZE;
    bool is_many = edit->splices->len > MOST_FOLLOWED_SPLICES;
    g_autoptr(SpuEdit) whole = is_many ? spu_edit_between(self->shown, spu_document_get_source(self->document)) : NULL;
    edit = is_many ? whole : edit;
    for (guint i = edit->splices->len; i-- > 0;)
        follow_splice(self, &g_array_index(edit->splices, SpuSplice, i));
    gtk_text_buffer_get_iter_at_line_offset(self->buffer, &cursor, line, column);
    gtk_text_buffer_place_cursor(self->buffer, &cursor);
    self->is_following = false;
}

static void commit(SpuMirror *self)
{
    GBytes *source = spu_document_get_source(self->document);
    if (self->is_following || self->is_in_action || g_bytes_equal(source, self->shown))
        return;
    g_autoptr(SpuEdit) edit = spu_edit_between(source, self->shown);
    const SpuSplice *splice = &g_array_index(edit->splices, SpuSplice, 0);
    gsize length;
    const char *text = g_bytes_get_data(splice->text, &length);
    gint64 now = g_get_monotonic_time();
    bool joins = self->typed_end != G_MAXSIZE && now - self->typed_time < TYPING_PAUSE_MICROSECONDS &&
                 spu_line_start(source, self->typed_end) == spu_line_start(source, splice->begin);
    self->typed_end = splice->begin + length;
    self->is_committing = true;
    spu_document_splice(self->document, splice->begin, splice->end, text, length, joins);
    self->is_committing = false;
    self->typed_time = g_get_monotonic_time();
}

/* Pasted text may bring line ends of its own, which the buffer must never hold. */
static bool insert_plainly(SpuMirror *self, GtkTextIter *place, const char *text, int length)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, length);
    g_autoptr(GString) plain = decode(bytes, 0, length);
    if (plain->len == (gsize)length && memcmp(plain->str, text, length) == 0)
        return false;
    g_signal_stop_emission_by_name(self->buffer, "insert-text");
    gtk_text_buffer_insert(self->buffer, place, plain->str, (int)plain->len);
    return true;
}

static void inserting_cb(SpuMirror *self, GtkTextIter *place, const char *text, int length)
{
    if (self->is_following || insert_plainly(self, place, text, length))
        return;
    gsize offset = offset_of(self, place);
    g_autoptr(GString) bytes = g_string_new_len(text, length);
    g_string_replace(bytes, "\n", spu_line_ending(self->shown, offset), 0);
    splice_shown(self, offset, offset, bytes->str, bytes->len);
}

static void deleting_cb(SpuMirror *self, GtkTextIter *begin, GtkTextIter *end)
{
    if (!self->is_following)
        splice_shown(self, offset_of(self, begin), offset_of(self, end), "", 0);
}

static void action_begun_cb(SpuMirror *self)
{
    self->is_in_action = true;
}

static void action_ended_cb(SpuMirror *self)
{
    self->is_in_action = false;
    commit(self);
}

SpuMirror *spu_mirror_new(SpuDocument *document, GtkTextBuffer *buffer)
{
    SpuMirror *self = g_object_new(SPU_TYPE_MIRROR, NULL);
    self->document = g_object_ref(document);
    self->buffer = g_object_ref(buffer);
    self->shown = g_bytes_ref(spu_document_get_source(document));
    g_autoptr(GString) text = decode(self->shown, spu_line_start(self->shown, 0), g_bytes_get_size(self->shown));
    GtkTextIter start;
    gtk_text_buffer_set_enable_undo(buffer, FALSE);
    gtk_text_buffer_set_text(buffer, text->str, (int)text->len);
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_place_cursor(buffer, &start);

    g_signal_connect_object(document, "spliced", G_CALLBACK(spliced_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(buffer, "insert-text", G_CALLBACK(inserting_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(buffer, "delete-range", G_CALLBACK(deleting_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(buffer, "insert-text", G_CALLBACK(commit), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(buffer, "delete-range", G_CALLBACK(commit), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(buffer, "begin-user-action", G_CALLBACK(action_begun_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(buffer, "end-user-action", G_CALLBACK(action_ended_cb), self, G_CONNECT_SWAPPED);
    return self;
}

static void spu_mirror_finalize(GObject *object)
{
    SpuMirror *self = SPU_MIRROR(object);
    g_bytes_unref(self->shown);
    g_object_unref(self->buffer);
    g_object_unref(self->document);
    G_OBJECT_CLASS(spu_mirror_parent_class)->finalize(object);
}

static void spu_mirror_class_init(SpuMirrorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_mirror_finalize;
}

static void spu_mirror_init(SpuMirror *self)
{
    self->typed_end = G_MAXSIZE;
}
