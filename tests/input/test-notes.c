/* Notes in text, and a document's promises, which are kept in them. None of this needs a compiler. */
#include "document/document.h"
#include "input/notes.h"
#include "support.h"

#define CODE "f:\tlqd\t$7,0($4)\n\tstqd\t$7,0($3)\n\tbi\t$0\n"

static char *list_notes(const char *text, bool is_c)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(GArray) notes = spu_find_notes(bytes, is_c);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++) {
        const SpuWrittenNote *note = &g_array_index(notes, SpuWrittenNote, i);
        g_autofree char *said = spu_written_note_text(bytes, note);
        g_string_append_printf(list, "%u%s %s|", note->line, note->is_top ? "^" : "", said);
    }
    return g_string_free(list, FALSE);
}

static void test_finding(void)
{
    static const struct {
        const char *text, *notes;
    } cases[] = {
        {"", ""},
        {"\xef\xbb\xbf// spuvis: a\r\n#include <x.h>\r\n/*spuvis: b */int i; // spuvis: c", "1^ a|3^ b|3 c|"},
        {"char *s = \"\\\" // spuvis: a\";\nchar c = '\"'; // spuvis: b\n", "2 b|"},
        {"/* old:\n// spuvis: a\n*/\n// // spuvis: b\n// spuvis: c\n", "5^ c|"},
        {"#if 0\n# ifdef X\n#endif\n// spuvis: a\n#endif\n// spuvis: b\n", "6^ b|"},
        {"/* spuvis: a", "1^ a|"},
        {"\"\\", ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *notes = list_notes(cases[i].text, true);
        g_assert_cmpstr(notes, ==, cases[i].notes);
    }
    g_autofree char *of_assembly = list_notes("# spuvis: a\nnop # spuvis: b\n", false);
    g_assert_cmpstr(of_assembly, ==, "1^ a|2 b|");
}

static SpuDocument *open_text(const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return spu_document_new(spu_input_from_bytes(bytes, "test.s", NULL, NULL), NULL, NULL);
}

/* The promises are those that the assembler has found. */
static void expect(SpuDocument *document, const char *text, const char *promises)
{
    while (spu_document_get_state(document) == SPU_DOCUMENT_BUILDING)
        g_main_context_iteration(NULL, TRUE);
    GBytes *source = spu_document_get_source(document);
    g_autofree char *present = g_strndup(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    g_autofree char *words = spu_promises_spell(spu_document_get_promises(document));
    g_assert_cmpstr(present, ==, text);
    g_assert_cmpstr(words, ==, promises);
}

static void test_switching(void)
{
    g_autoptr(SpuDocument) document = open_text(CODE);
    spu_document_set_promises(document, &(SpuPromises){.no_alias = true, .has_returns = true, .returns = 2});
    expect(document, "# spuvis: file returns 2, no-alias\n" CODE, "returns 2, no-alias");
    spu_document_set_promises(document, &(SpuPromises){.no_alias = true, .has_returns = true, .returns = 3});
    expect(document, "# spuvis: file returns 3\n# spuvis: file no-alias\n" CODE, "returns 3, no-alias");
    spu_document_set_promises(document, &(SpuPromises){0});
    expect(document, CODE, "");
    spu_document_undo(document);
    expect(document, "# spuvis: file returns 3\n# spuvis: file no-alias\n" CODE, "returns 3, no-alias");
}

static void test_the_rest_stays(void)
{
    g_autoptr(SpuDocument) document =
        open_text("\xef\xbb\xbf# spuvis: --No-Alias, arguments 4 since v2\r\n# spuvis: function f no-alias\r\n"
                  "f:\tbi\t$0 # spuvis: file no-alias\r\n");
    spu_document_set_promises(document, &(SpuPromises){.has_arguments = true, .arguments = 4, .ignore_fp_flags = true});
    expect(document,
           "\xef\xbb\xbf# spuvis: file ignore-fp-flags\r\n# spuvis: arguments 4 since v2\r\n"
           "# spuvis: function f no-alias\r\nf:\tbi\t$0 # spuvis: file\r\n",
           "arguments 4, ignore-fp-flags");
}

static void test_exports_spare_inputs(void)
{
    g_autofree char *path = test_scratch_path("main.s"), *included = test_scratch_path("part.inc");
    g_autofree char *other = test_scratch_path("other.csv");
    test_scratch_write("main.s", ".include \"part.inc\"\n");
    test_scratch_write("part.inc", CODE);
    test_scratch_write("other.csv", "");
    g_autoptr(SpuDocument) document = spu_document_new(spu_input_open(path, NULL, NULL), NULL, NULL);
    g_assert_false(spu_document_spares(document, path, NULL));
    g_assert_false(spu_document_spares(document, included, NULL));
    g_assert_true(spu_document_spares(document, other, NULL));
    g_assert_false(spu_document_save(document, included, NULL));
    g_autofree char *kept = test_scratch_read("part.inc");
    g_assert_cmpstr(kept, ==, CODE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/notes/finding", test_finding);
    g_test_add_func("/notes/switching", test_switching);
    g_test_add_func("/notes/the-rest-stays", test_the_rest_stays);
    g_test_add_func("/notes/exports-spare-inputs", test_exports_spare_inputs);
    return g_test_run();
}
