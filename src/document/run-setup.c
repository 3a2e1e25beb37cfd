#include "document/run-setup.h"

#include "input/notes.h"
#include "rewrite/lines.h"

#define MEMO_NAME "run"
#define MEMO_TYPE "a{sv}" /* the values of each option, as byte strings */
#define FILES "files"

SpuSetup spu_run_setup_recall(SpuMemo *memo)
{
    SpuSetup setup = {0};
    GVariant *stored = spu_memo_get(memo, MEMO_NAME, MEMO_TYPE);
    for (SpuSetting setting = 0; stored && setting < SPU_N_SETTINGS; setting++) {
        g_auto(GStrv) values = NULL;
        if (g_variant_lookup(stored, spu_setting_option(setting), "^aay", &values) && *values)
            setup.values[setting] = g_steal_pointer(&values);
    }
    if (stored)
        g_variant_lookup(stored, FILES, "^aay", &setup.files);
    return setup;
}

/* The next session may start in another folder. */
static char *make_absolute(const char *name, bool is_written, gpointer data)
{
    return g_canonicalize_filename(name, NULL);
}

static GVariant *record_of(const SpuSetup *setup)
{
    static const char *const no_files[] = {NULL};
    g_auto(SpuSetup) own = spu_setup_copy(setup);
    spu_setup_rename_files(&own, make_absolute, NULL);
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        if (own.values[setting])
            g_variant_builder_add(&builder, "{sv}", spu_setting_option(setting),
                                  g_variant_new_bytestring_array((const char *const *)own.values[setting], -1));
    g_variant_builder_add(&builder, "{sv}", FILES,
                          g_variant_new_bytestring_array(own.files ? (const char *const *)own.files : no_files, -1));
    return g_variant_ref_sink(g_variant_builder_end(&builder));
}

void spu_run_setup_keep(SpuMemo *memo, const SpuSetup *setup, const SpuObject *object)
{
    g_auto(SpuSetup) noted = {0};
    spu_setup_take_notes(&noted, object, NULL);
    g_autoptr(GVariant) record = setup ? record_of(setup) : NULL, of_notes = record_of(&noted);
    spu_memo_set(memo, MEMO_NAME, record && !g_variant_equal(record, of_notes) ? record : NULL);
}

/* With its comment's marks, and its line if it has one to itself. */
static void remove_note(SpuEdit *edit, GBytes *source, const SpuWrittenNote *note)
{
    const char *text = g_bytes_get_data(source, NULL);
    gsize start = spu_line_start(source, note->begin), line_end = spu_line_end(source, note->begin);
    gsize begin = note->begin - strlen("spuvis:"), end = note->end;
    while (begin > start && (text[begin - 1] == ' ' || text[begin - 1] == '\t'))
        begin--;
    bool is_block = begin > start && text[begin - 1] == '*';
    begin -= MIN(begin - start, begin > start && text[begin - 1] == '#' ? 1 : 2);
    end = MIN(end + (is_block ? strlen("*/") : 0), g_bytes_get_size(source));
    if (end <= line_end && spu_is_blank(source, start, begin) && spu_is_blank(source, end, line_end))
        spu_edit_splice(edit, start, line_end, "", 0);
    else
        spu_edit_splice(edit, begin, end - (end > begin && text[end - 1] == '\r'), "", 0);
}

static SpuEdit *replace_notes(GBytes *source, char **notes, bool is_c)
{
    g_autoptr(GArray) written = spu_find_notes(source, is_c);
    SpuEdit *edit = spu_edit_new();
    gsize place = spu_line_start(source, 0);
    for (guint i = 0; i < written->len; i++) {
        const SpuWrittenNote *note = &g_array_index(written, SpuWrittenNote, i);
        g_autofree char *said = spu_written_note_text(source, note);
        if (!spu_note_starts_with(said, "run"))
            continue;
        if (!edit->splices->len)
            place = spu_line_start(source, note->begin);
        remove_note(edit, source, note);
    }
    g_autoptr(GString) lines = g_string_new(NULL);
    for (char **note = notes; *note; note++)
        g_string_append_printf(lines, "%s spuvis: %s%s", is_c ? "//" : "#", *note, spu_line_ending(source, place));
    spu_edit_splice(edit, place, place, lines->str, (gssize)lines->len);
    return edit;
}

bool spu_run_setup_write(SpuDocument *document, const SpuSetup *setup, SpuMessages *messages)
{
    g_auto(GStrv) notes = spu_setup_to_notes(setup, spu_document_get_path(document), messages);
    if (!notes)
        return false;
    g_autoptr(SpuEdit) edit = replace_notes(spu_document_get_source(document), notes, spu_document_is_c(document));
    spu_document_edit(document, edit, false);
    return true;
}

SpuLaunch *spu_revision_launch(const SpuRevision *revision, const SpuSetup *setup, SpuMessages *messages)
{
    return spu_launch_prepare(&revision->object, 1, setup, &revision->options, revision->analysis->model.cpu, messages);
}
