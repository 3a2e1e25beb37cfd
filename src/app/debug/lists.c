/* The views that are lists of sentences, each of which may lead to an instruction. */
#include "app/debug/controls.h"
#include "app/debug/views.h"
#include "app/support/wording.h"
#include "sim/debug/places.h"

#define MOST_PRINTED_LINES 1000
#define MOST_LINE_BYTES 1000
#define MOST_MAIL 1000

typedef struct {
    char *text;
    guint32 address; /* or SPU_NO_ADDRESS */
} DebugLine;

typedef struct {
    SpuSession *session;
    void (*collect)(const SpuPause *pause, GArray *lines);
    GArray *lines; /* DebugLine */
    SpuRowList *list;
} LinesView;

/* Takes @text. */
static void add_line(GArray *lines, guint32 address, char *text)
{
    g_array_append_vals(lines, &(DebugLine){text, address}, 1);
}

static void add_frame(GArray *lines, const SpuProgram *program, guint32 address)
{
    g_autofree char *name = spu_places_name_address(program, address);
    g_autofree char *place = spu_places_name_instruction(program, address);
    add_line(lines, address, name ? spu_text_new(N_("%s, at %s"), name, place) : spu_text_new("%s", place));
}

static void collect_calls(const SpuPause *pause, GArray *lines)
{
    if (spu_machine_status(pause->machine) == SPU_STATUS_RETURNED)
        return;
    add_frame(lines, pause->launch->program, spu_machine_address(pause->machine));
    for (guint depth = spu_machine_call_depth(pause->machine); depth-- > 0;)
        add_frame(lines, pause->launch->program, spu_machine_call_site(pause->machine, depth));
}

static SpuPhrase *describe_transfer(const SpuProgram *program, const SpuQueuedDma *dma)
{
    const SpuTransfer *transfer = &dma->transfer;
    g_autofree char *name = spu_places_name_address(program, transfer->local);
    g_autofree char *local = name ? g_strdup(name) : g_strdup_printf("0x%x", transfer->local);
    g_autofree char *effective = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", transfer->effective);
    g_autofree char *place = spu_places_name_instruction(program, dma->origin);
    if (transfer->is_get)
        return spu_phrase_new(N_("Tag %u gets %u bytes from %s into %s, queued on %s."), dma->tag, transfer->size,
                              effective, local, place);
    return spu_phrase_new(N_("Tag %u puts %u bytes from %s to %s, queued on %s."), dma->tag, transfer->size, local,
                          effective, place);
}

static void collect_transfers(const SpuPause *pause, GArray *lines)
{
    SpuQueuedDma dma;
    for (guint i = 0; spu_machine_queued_dma(pause->machine, i, &dma); i++) {
        long long left = dma.cycles_left;
        SpuPhrase *time = left < 0 ? spu_phrase_new(N_("It waits for its turn."))
                                   : spu_phrase_new_plural(left, "%lld cycle to go.", "%lld cycles to go.", left);
        add_line(lines, dma.origin,
                 spu_phrase_take_text(spu_phrase_append(describe_transfer(pause->launch->program, &dma), time)));
    }
}

static void collect_printed(const GString *output, GArray *lines)
{
    gsize start = output->len;
    for (guint count = 0; start && count <= MOST_PRINTED_LINES; start--)
        count += output->str[start - 1] == '\n';
    while (start < output->len) {
        const char *line = output->str + start, *end = memchr(line, '\n', output->len - start);
        gsize length = end ? (gsize)(end - line) : output->len - start;
        add_line(lines, SPU_NO_ADDRESS, g_utf8_make_valid(line, (gssize)MIN(length, MOST_LINE_BYTES)));
        start += length + 1;
    }
}

static void collect_output(const SpuPause *pause, GArray *lines)
{
    const SpuProgram *program = pause->launch->program;
    const GPtrArray *warnings = spu_machine_warnings(pause->machine)->list;
    const GArray *mail = spu_machine_mailbox(pause->machine);
    for (guint i = 0; i < warnings->len; i++) {
        const SpuMessage *warning = warnings->pdata[i];
        bool is_here = g_strcmp0(warning->file, program->files->pdata[0]) == 0;
        add_line(lines, is_here ? spu_program_address_of_line(program, warning->line) : SPU_NO_ADDRESS,
                 spu_describe_message(warning));
    }
    for (guint i = mail->len - MIN(mail->len, MOST_MAIL); i < mail->len; i++) {
        guint32 word = g_array_index(mail, guint32, i);
        add_line(lines, SPU_NO_ADDRESS, spu_text_new(N_("Mailed %u (0x%x)"), word, word));
    }
    collect_printed(spu_machine_output(pause->machine), lines);
}

static void fill(gpointer owner, guint position, SpuRowText *row)
{
    g_string_append(row->text, g_array_index(((LinesView *)owner)->lines, DebugLine, position).text);
}

static void update(gpointer state)
{
    LinesView *self = state;
    g_array_set_size(self->lines, 0);
    if (spu_session_get_pause(self->session))
        self->collect(spu_session_get_pause(self->session), self->lines);
    spu_row_list_show(self->list, self->lines->len);
}

static void activated_cb(LinesView *self, guint position)
{
    guint32 address = g_array_index(self->lines, DebugLine, position).address;
    if (address != SPU_NO_ADDRESS)
        spu_debug_show_address(self->session, address);
}

static void clear_line(gpointer line)
{
    g_free(((DebugLine *)line)->text);
}

static void view_free(gpointer state)
{
    g_array_unref(((LinesView *)state)->lines);
    g_free(state);
}

static GtkWidget *view_new(SpuSession *session, void (*collect)(const SpuPause *, GArray *), const char *name,
                           const char *nothing)
{
    LinesView *self = g_new(LinesView, 1);
    *self = (LinesView){session, collect, g_array_new(FALSE, FALSE, sizeof(DebugLine)),
                        spu_row_list_new(name, nothing, SPU_ROWS_OF_WORDS, fill, self)};
    g_array_set_clear_func(self->lines, clear_line);
    GtkBox *view = spu_debug_view_new(session, self, view_free, update, NULL);
    g_signal_connect_swapped(self->list, "activated", G_CALLBACK(activated_cb), self);
    gtk_box_append(view, GTK_WIDGET(self->list));
    update(self);
    return GTK_WIDGET(view);
}

GtkWidget *spu_calls_view_new(SpuSession *session)
{
    return view_new(session, collect_calls, _("Call stack"), _("No function is running."));
}

GtkWidget *spu_transfers_view_new(SpuSession *session)
{
    return view_new(session, collect_transfers, _("Transfers under way"), _("No transfer is under way."));
}

GtkWidget *spu_output_view_new(SpuSession *session)
{
    return view_new(session, collect_output, _("Output so far"), _("No warning, mail or printed text so far."));
}
