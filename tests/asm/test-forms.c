/* The words beside each source in forms/ are GNU as's: build-aux/compare-gnu-as --update stores them. */
#include "outcome.h"

static char *read_file(const char *path)
{
    char *text;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static char *replace(const char *text, const char *old, const char *new)
{
    GString *out = g_string_new(text);
    g_string_replace(out, old, new, 0);
    return g_string_free(out, FALSE);
}

static void assert_words(const char *source, const char *path, const char *expected)
{
    g_auto(Outcome) outcome = outcome_of(source, &(SpuAsmOptions){.path = path});
    g_autofree char *words = outcome_words(&outcome);
    g_assert_cmpstr(words, ==, expected);
}

static void test_form(gconstpointer path)
{
    static const char *const savings[][2] = {
        {"\n", "\r\n"}, {"\n", "\r"},       {"\n", " \t\n\n"},
        {"\t", "    "}, {"\t", "\xc2\xa0"}, {"\n", " # \x95\x5c\x82\xf0 caf\xe9 \"it's\n"},
    };
    g_autofree char *source = read_file(path);
    g_autofree char *hex_path = g_strdup_printf("%.*shex", (int)strlen(path) - 1, (const char *)path);
    g_autofree char *expected = g_strchomp(g_strdelimit(read_file(hex_path), "\n", ' '));
    assert_words(source, path, expected);
    for (guint i = 0; i < G_N_ELEMENTS(savings); i++) {
        g_autofree char *saved = replace(source, savings[i][0], savings[i][1]);
        assert_words(saved, path, expected);
    }
    g_autofree char *marked = g_strchomp(g_strconcat("\xef\xbb\xbf", source, NULL));
    assert_words(marked, path, expected);
}

/* A source is cut short at every keystroke. */
static void test_prefixes(gconstpointer path)
{
    g_autofree char *source = read_file(path);
    for (gsize length = strlen(source); length-- > 0;) {
        source[length] = '\0';
        g_auto(Outcome) outcome = outcome_of(source, &(SpuAsmOptions){.path = path});
        for (guint i = 0; i < outcome.messages->list->len; i++)
            g_assert_cmpuint(((const SpuMessage *)outcome.messages->list->pdata[i])->line, >, 0);
    }
}

/* The words are worked out from the instruction formats of the SPU's ISA. */
static void test_unlike_gnu_as(void)
{
    static const char *const cases[][2] = {
        {"nop 127\nnop $127", "4020007f 4020007f"},
        {"spare = 5\nlr_save = 6\nil spare, 0\nil $lr_save, 0", "40800005 40800006"},
        {".set count, $5\nil count, 0", "40800005"},
        {"il $80 + 1, 0", "40800051"},
        {"ilhu $3, big@h\nbig = 0x12345678", "41091a03"},
        {"stop code\ncode = 0x2000", "00002000"},
        {"cflts $3, $4, scale\nscale = 3", "762a8203"},
        {".float 1e38, 6e38", "7e967699 7fe1b1e6"},
        {".byte '\\0', '\\101', 0, 0", "00410000"},
        {"lnop // a comment", "00200000"},
        {".section .vectors\nlnop", "00200000"},
        {".bss\n.space 4\n.text\n.cfi_startproc\nlnop\n.cfi_endproc", "00200000"},
        {".macro title\nlnop\n.endm\ntitle", "00200000"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_words(cases[i][0], "test.s", cases[i][1]);
}

static void test_include_search(void)
{
    g_autofree char *path = scratch_file("main.s", NULL);
    g_autofree char *first = scratch_file("library/first.inc", ".include \"second.inc\"");
    g_autofree char *beside = scratch_file("library/second.inc", ".long 1");
    g_autofree char *hidden = scratch_file("second.inc", ".long 2");
    g_autofree char *library = g_path_get_dirname(first);
    g_auto(Outcome) outcome =
        outcome_of(".include \"first.inc\"\n.include \"second.inc\"",
                   &(SpuAsmOptions){.path = path, .include_dirs = (const char *[]){library, NULL}});
    g_autofree char *words = outcome_words(&outcome);
    g_assert_cmpstr(words, ==, "00000001 00000002");
    g_assert_cmpuint(outcome.object->files->len, ==, 4);
    g_assert_cmpstr(outcome.object->files->pdata[2], ==, beside);
    g_assert_cmpstr(outcome.object->files->pdata[3], ==, hidden);
}

static void test_utf16_include(void)
{
    g_autofree char *path = scratch_file("main.s", NULL);
    g_autofree char *wide = scratch_file("wide.inc", NULL);
    g_assert_true(g_file_set_contents(wide, "\xff\xfen\0o\0p\0", 8, NULL));
    g_auto(Outcome) outcome = outcome_of(".include \"wide.inc\"", &(SpuAsmOptions){.path = path});
    outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "encoding", 1, "UTF-16");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    const char *folder = g_getenv("SPUVIS_FORMS");
    g_autoptr(GDir) forms = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(forms);
    for (const char *name; (name = g_dir_read_name(forms));) {
        if (!g_str_has_suffix(name, ".s"))
            continue;
        g_autofree char *words = g_strconcat("/asm/words/", name, NULL);
        g_autofree char *prefixes = g_strconcat("/asm/prefixes/", name, NULL);
        g_test_add_data_func_full(words, g_build_filename(folder, name, NULL), test_form, g_free);
        g_test_add_data_func_full(prefixes, g_build_filename(folder, name, NULL), test_prefixes, g_free);
    }
    g_test_add_func("/asm/unlike-gnu-as", test_unlike_gnu_as);
    g_test_add_func("/asm/include-search", test_include_search);
    g_test_add_func("/asm/utf16-include", test_utf16_include);
    return g_test_run();
}
