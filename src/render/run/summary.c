#include "render/run/summary.h"

#include "advice/explain.h"
#include "present/text.h"
#include "render/chart.h"
#include "render/run/quad-text.h"
#include "render/run/strip.h"

#define MAIL_PER_LINE 8
#define MOST_SHOWN_BYTES 4096u /* of one dump */
#define MOST_NAME_CELLS 44
#define PICTURE_WIDTH 900
#define PICTURE_ROWS 8
#define PICTURE_GAP 18

SpuPhrase *spu_run_headline(const SpuRun *run)
{
    unsigned long long cycles = spu_machine_cycles(run->machine), instructions = spu_machine_instructions(run->machine);
    return spu_phrase_new(N_("%llu cycles, %.2f µs at %g MHz, %llu instructions, IPC %.2f"), cycles,
                          spu_run_microseconds(run), run->launch->megahertz, instructions,
                          spu_ratio((double)instructions, (double)cycles));
}

SpuPhrase *spu_run_assumptions(const SpuRun *run)
{
    SpuPhrase *phrase = spu_explain_assumptions(run->launch->cpu->timing_is_assumed ? SPU_ASSUMES_EDP : 0);
    bool has_mail = spu_machine_mailbox(run->machine)->len > 0;
    for (gsize i = 0; i < G_N_ELEMENTS(run->launch->mail); i++)
        has_mail |= run->launch->mail[i]->len > 0;
    if (has_mail)
        phrase = spu_phrase_append(phrase, spu_phrase_new(N_("Assumed: the PPU sends and takes mail at once.")));
    return phrase;
}

SpuPhrase *spu_run_describe_transfers(const SpuRun *run)
{
    const SpuActivity *activity = spu_machine_activity(run->machine);
    if (!activity->transfers)
        return NULL;
    return spu_phrase_new_plural(activity->transfers,
                                 "%llu DMA transfer moved %llu bytes, and the program waited %lld cycles.",
                                 "%llu DMA transfers moved %llu bytes, and the program waited %lld cycles.",
                                 (unsigned long long)activity->transfers, (unsigned long long)activity->bytes,
                                 (long long)activity->lanes[SPU_LANE_WAIT].busy);
}

static void add_heading(GString *out, const char *heading)
{
    g_string_append_printf(out, "%s%s\n", out->len ? "\n" : "", heading);
}

/* Line ends and tabs are the only control characters that a program may send to the user's terminal. */
static void add_printed(GString *out, const GString *printed)
{
    g_autofree char *valid = g_utf8_make_valid(printed->str, (gssize)printed->len);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(out, g_unichar_iscntrl(character) && !strchr("\n\t", *at) ? ' ' : character);
    }
    if (!g_str_has_suffix(valid, "\n"))
        g_string_append_c(out, '\n');
}

static void add_mail(GString *out, const GArray *mail)
{
    for (guint i = 0; i < mail->len; i++)
        g_string_append_printf(out, "%u%c", g_array_index(mail, guint32, i),
                               (i + 1) % MAIL_PER_LINE && i + 1 < mail->len ? ' ' : '\n');
}

static void add_dump(GString *out, const SpuBuffer *dump, const SpuMachine *machine)
{
    SpuBuffer shown = *dump;
    shown.length = MIN(dump->length, MOST_SHOWN_BYTES);
    g_autoptr(GBytes) bytes = spu_buffer_read(&shown, machine);
    g_autoptr(SpuPhrase) phrase = dump->in_main_memory ? spu_phrase_new(N_("Main memory at %s"), dump->name)
                                                       : spu_phrase_new(N_("Local store at %s"), dump->name);
    g_autofree char *heading = spu_phrase_word(phrase, SPU_WORDING_LOCAL);
    add_heading(out, heading);
    spu_bytes_print(bytes, dump->address, dump->is_typed ? dump->type : SPU_AS_WORDS, out);
    if (shown.length < dump->length)
        g_string_append_printf(out, "%s\n", _("Dump it to a file to see the rest."));
}

char *spu_run_describe_output(const SpuRun *run)
{
    GString *out = g_string_new(NULL);
    if (spu_machine_output(run->machine)->len) {
        add_heading(out, _("Printed"));
        add_printed(out, spu_machine_output(run->machine));
    }
    if (spu_machine_mailbox(run->machine)->len) {
        add_heading(out, _("Outbound mailbox"));
        add_mail(out, spu_machine_mailbox(run->machine));
    }
    for (guint i = 0; i < run->launch->dumps->len; i++)
        if (!g_array_index(run->launch->dumps, SpuBuffer, i).path)
            add_dump(out, &g_array_index(run->launch->dumps, SpuBuffer, i), run->machine);
    return g_string_free(out, FALSE);
}

static void add_name_and_place(SpuTable *table, const SpuProfileRow *row)
{
    g_autofree char *name = spu_text_printable(row->name),
                    *file = row->written.line ? g_path_get_basename(row->written.file) : NULL;
    g_autofree char *place =
        file ? g_strdup_printf("%s:%u", file, row->written.line) : g_strdup_printf("0x%x", row->address);
    g_autoptr(GString) cut = g_string_new(NULL);
    spu_text_append_padded(cut, name, MIN(spu_text_cells(name), MOST_NAME_CELLS), false);
    spu_table_add_text(table, cut->str);
    spu_table_add_text(table, place);
}

SpuTable *spu_run_profile_table(const SpuRun *run, SpuProfileKind kind, guint most)
{
    static const char *const titles[SPU_N_PROFILE_KINDS][4] = {
        [SPU_PROFILE_FUNCTION] = {N_("Function"), N_("Calls"), N_("Instructions"), N_("Cycles/call")},
        [SPU_PROFILE_LOOP] = {N_("Loop"), N_("Entries"), N_("Trips/entry"), N_("Cycles/iteration")},
        [SPU_PROFILE_LINE] = {N_("Line"), N_("Executions"), N_("Instructions"), N_("Cycles/execution")},
    };
    SpuTable *table = spu_table_new();
    spu_table_add_column(table, _(titles[kind][0]), false);
    spu_table_add_column(table, _("Place"), false);
    spu_table_add_column(table, _("Cycles"), true);
    spu_table_add_column(table, "%", true);
    spu_table_add_column(table, _("Stalled"), true);
    spu_table_add_column(table, _("With calls"), true);
    for (gsize i = 1; i < G_N_ELEMENTS(titles[kind]); i++)
        spu_table_add_column(table, _(titles[kind][i]), true);

    for (guint i = 0; i < MIN(run->profile->rows[kind]->len, most); i++) {
        const SpuProfileRow *row = spu_profile_row(run->profile, kind, i);
        bool is_loop = kind == SPU_PROFILE_LOOP;
        double cycles = (double)row->cycles, entries = (double)row->entries, iterations = (double)row->iterations;
        add_name_and_place(table, row);
        spu_table_add_number(table, cycles, 0);
        spu_table_add_number(table, 100 * spu_ratio(cycles, (double)spu_machine_cycles(run->machine)), 1);
        spu_table_add_number(table, (double)row->stalls, 0);
        spu_table_add_number(table, (double)row->total, 0);
        spu_table_add_number(table, entries, 0);
        spu_table_add_number(table, is_loop ? spu_ratio(iterations, entries) : (double)row->instructions, is_loop);
        spu_table_add_number(table, spu_profile_row_cost(row), 2);
    }
    return table;
}

/* Moves the origin down past something of that @height, and returns how far. */
static double advance(SpuPainter *painter, cairo_t *cr, double height)
{
    height += spu_painter_pixels(painter, PICTURE_GAP);
    if (cr)
        cairo_translate(cr, 0, height);
    return height;
}

static double draw_figures(SpuPainter *painter, cairo_t *cr, double width, const SpuRun *run)
{
    g_autoptr(SpuPhrase) phrase = spu_run_headline(run);
    g_autofree char *text = spu_phrase_word(phrase, SPU_WORDING_ISOLATED);
    g_autoptr(SpuPhrase) assumptions = spu_run_assumptions(run);
    g_autofree char *caveat = assumptions ? spu_phrase_word(assumptions, SPU_WORDING_ISOLATED) : NULL;
    if (cr)
        spu_set_color(cr, spu_painter_get_palette(painter)->text, 1);
    double height = spu_painter_paragraph(painter, cr, SPU_FONT_BODY, text, (SpuRect){0, 0, width, 0});
    if (caveat)
        height += spu_painter_paragraph(painter, cr, SPU_FONT_SMALL, caveat, (SpuRect){0, height, width, 0});
    return height;
}

static double draw_run(SpuPainter *painter, cairo_t *cr, double width, gconstpointer data)
{
    const SpuRun *run = data;
    SpuStrip strip = spu_strip_of_run(run);
    double cycles[SPU_N_CYCLE_KINDS];
    spu_run_breakdown(run, cycles);
    if (cr)
        cairo_save(cr);
    double height = advance(painter, cr, draw_figures(painter, cr, width, run));
    height += advance(painter, cr, spu_chart_breakdown(painter, cr, width, cycles));
    height += advance(painter, cr, spu_strip_paint(&strip, painter, cr, width));
    for (SpuProfileKind kind = 0; kind < SPU_N_PROFILE_KINDS; kind++) {
        g_autoptr(SpuTable) table = spu_run_profile_table(run, kind, PICTURE_ROWS);
        if (run->profile->rows[kind]->len)
            height += advance(painter, cr, spu_chart_table(painter, cr, width, table));
    }
    if (cr)
        cairo_restore(cr);
    return height - spu_painter_pixels(painter, PICTURE_GAP);
}

SpuPicture *spu_picture_of_run(const SpuRun *run)
{
    const char *path = run->launch->program->files->pdata[0], *folder_end = strrchr(path, G_DIR_SEPARATOR);
    return spu_picture_of_drawing(folder_end ? folder_end + 1 : path, PICTURE_WIDTH, draw_run, run);
}
