/* What helps with writing a file: breakpoints that follow it, its run notes, renaming and differences. */
#include "document/breaks.h"
#include "document/diff.h"
#include "document/rename.h"
#include "document/run-setup.h"
#include "sim/run.h"
#include "support.h"

#define COUNTER "main:\n\til $3,5\n1:\tai $3,$3,-1\n\tai $4,$4,2\n\tbrnz $3,1b\n\tstop\n"

static GBytes *bytes_of(const char *text)
{
    return g_bytes_new(text, strlen(text));
}

static void settle(SpuDocument *document)
{
    while (spu_document_get_state(document) == SPU_DOCUMENT_BUILDING)
        g_main_context_iteration(NULL, TRUE);
}

static SpuDocument *document_of(const char *text)
{
    g_autoptr(GBytes) bytes = bytes_of(text);
    g_autofree char *path = test_scratch_path("main.s");
    return spu_document_new(spu_input_from_bytes(bytes, path, NULL, NULL), NULL, NULL);
}

static void assert_text(GBytes *bytes, const char *text)
{
    g_autofree char *actual = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_assert_cmpstr(actual ? actual : "", ==, text);
}

static guint only_line(SpuBreakList *breaks)
{
    const GPtrArray *all = spu_break_list_get_all(breaks);
    g_assert_cmpuint(all->len, <=, 1);
    return all->len ? ((const SpuBreak *)all->pdata[0])->line : 0;
}

static void test_a_breakpoint_follows_its_line(void)
{
    static const struct {
        const char *text;
        guint line;
    } edits[] = {
        {"\n\n" COUNTER, 6},
        {"main:\n\til $3,5\n1:\tai $3,$3,-1\n\tai $4,$4,7\n\tbrnz $3,1b\n\tstop\n", 4},
        {"main:\n\til $3,5\n1:\tai $3,$3,-1\n\tai $9,$9,1\n\tai $4,$4,2\n\tbrnz $3,1b\n\tstop\n", 5},
        {"main:\n\tai $4,$4,2\n\til $3,5\n1:\tai $3,$3,-1\n\tbrnz $3,1b\n\tstop\n", 2},
        {"x:\n\tai $4,$4,2\n", 2},
    };
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(edits); i++) {
        g_autoptr(SpuDocument) document = document_of(COUNTER);
        g_autoptr(SpuMemo) memo = spu_memo_new();
        g_autoptr(SpuBreakList) breaks = spu_break_list_new(document, memo);
        g_assert_true(spu_break_list_toggle_line(breaks, SPU_BREAK_AT_LINE, 4));

        g_autoptr(SpuDocument) reopened = document_of(edits[i / 2].text);
        g_autoptr(SpuBreakList) recalled = spu_break_list_new(reopened, memo);
        g_assert_cmpuint(only_line(recalled), ==, edits[i / 2].line);

        g_autoptr(SpuEdit) edit = (i % 2 ? spu_diff_lines : spu_edit_between)(spu_document_get_source(document),
                                                                              spu_document_get_source(reopened));
        spu_document_edit(document, edit, false);
        g_assert_cmpuint(only_line(breaks), ==, edits[i / 2].line);
        settle(document);
    }
}

static void test_a_breakpoint_pauses_the_run(void)
{
    g_autoptr(SpuDocument) document = document_of(COUNTER "# end\n");
    g_autoptr(SpuMemo) memo = spu_memo_new();
    g_autoptr(SpuBreakList) breaks = spu_break_list_new(document, memo);
    g_assert_false(spu_break_list_toggle_line(breaks, SPU_BREAK_AT_LINE, 7));
    g_assert_true(spu_break_list_toggle_line(breaks, SPU_BREAK_AT_LINE, 1));
    g_assert_cmpuint(only_line(breaks), ==, 2);
    spu_break_list_remove(breaks, 0);
    spu_break_list_toggle_line(breaks, SPU_BREAK_AT_LINE, 4);
    spu_break_list_change(breaks, 0, true, 0, "$3==2");

    g_autoptr(SpuLaunch) launch = spu_revision_launch(spu_document_get_revision(document), &(SpuSetup){0}, NULL);
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, 0);
    g_autoptr(GArray) breakpoints = g_array_new(FALSE, FALSE, sizeof(SpuBreakpoint));
    g_assert_true(
        spu_break_resolve(spu_break_list_get_all(breaks)->pdata[0], launch->program, breakpoints, NULL, NULL));
    spu_debugger_set_traps(debugger, breakpoints, NULL);
    spu_debugger_go(debugger, (SpuJourney){.course = SPU_GO_ON}, NULL);
    g_assert_cmpuint(spu_quad_word(spu_machine_register(spu_debugger_machine(debugger), 4), 0), ==, 4);
}

static void test_the_set_up_travels_in_notes(void)
{
    g_autoptr(SpuDocument) document =
        document_of("# Title\r\n# spuvis: run --reg 3=1\r\nf: lqa $3,0x1000 /* spuvis: run --clock 5 */\r\nbr g\r\n");
    g_autofree char *other = test_scratch_path("the other.s"), *data = test_scratch_path("data.raw");
    g_autofree char *load = g_strconcat("0x1000=", data, NULL);
    test_scratch_write("the other.s", ".global g\ng: bi $0\n");
    test_scratch_write("data.raw", "abcd");
    g_auto(SpuSetup) setup = {0};
    spu_setup_add_file(&setup, other);
    spu_setup_add(&setup, SPU_SETTING_ENTRY, "f");
    spu_setup_add(&setup, SPU_SETTING_REGISTER, "4=str:a  #'b");
    spu_setup_add(&setup, SPU_SETTING_LOAD, load);
    spu_setup_add(&setup, SPU_SETTING_DUMP, "0:4=result.raw");
    g_assert_true(spu_run_setup_write(document, &setup, NULL));
    assert_text(spu_document_get_source(document),
                "# Title\r\n# spuvis: run --version 2 'the other.s' --entry f --reg '4=str:a  #'\\''b' "
                "--load 0x1000=data.raw\r\n# spuvis: run --dump 0:4\r\nf: lqa $3,0x1000 \r\nbr g\r\n");
    settle(document);

    g_autoptr(SpuLaunch) launch = spu_revision_launch(spu_document_get_revision(document), &(SpuSetup){0}, NULL);
    g_autoptr(SpuRun) run = spu_run_new(launch, NULL, NULL);
    g_assert_cmpmem(spu_machine_register(run->machine, 3).bytes, 4, "abcd", 4);
    g_assert_cmpstr((const char *)spu_machine_register(run->machine, 4).bytes, ==, "a  #'b");
    g_assert_null(g_array_index(launch->dumps, SpuBuffer, 0).path);

    spu_setup_add_file(&setup, "../outside.s");
    g_assert_false(spu_run_setup_write(document, &setup, NULL));
}

static void test_notes_stay_in_their_folder(void)
{
    static const char *const notes[] = {"--version 2 ../other.s", "--version 2 --load 0=/data.raw",
                                        "--version 2 --dump 0:4=out.raw", "--version 3"};
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++) {
        g_autofree char *text = g_strdup_printf("main: stop\n# spuvis: run %s\n", notes[i]);
        g_autoptr(SpuDocument) document = document_of(text);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_assert_null(spu_revision_launch(spu_document_get_revision(document), &(SpuSetup){0}, messages));
        g_assert_cmpuint(spu_messages_find(messages, "run-note")->line, ==, 2);
    }
}

static void test_the_memo_keeps_only_what_differs_from_the_notes(void)
{
    g_autoptr(SpuRevision) revision = test_revision("# spuvis: run --reg 3=1\nmain: stop");
    g_autoptr(SpuMemo) memo = spu_memo_new();
    g_auto(SpuSetup) setup = {0};
    spu_setup_add(&setup, SPU_SETTING_REGISTER, "3=1");
    spu_run_setup_keep(memo, &setup, revision->object);
    g_auto(SpuSetup) same = spu_run_setup_recall(memo);
    g_assert_null(same.values[SPU_SETTING_REGISTER]);
    spu_setup_add(&setup, SPU_SETTING_REGISTER, "4=2");
    spu_run_setup_keep(memo, &setup, revision->object);
    g_auto(SpuSetup) other = spu_run_setup_recall(memo);
    g_assert_cmpstrv(other.values[SPU_SETTING_REGISTER], setup.values[SPU_SETTING_REGISTER]);
}

static GBytes *renamed(const char *text, const char *place, const char *name)
{
    g_autoptr(SpuRevision) revision = test_revision(text);
    const SpuSymbol *label = spu_label_at_offset(revision, strstr(text, place) - text);
    g_autoptr(SpuEdit) edit = label ? spu_rename_label(revision, label, name, NULL) : NULL;
    return edit ? spu_edit_apply(edit, revision->source) : NULL;
}

static void test_renaming(void)
{
    const char *text = "a: a $3,$3,$3 # a\nila $4,a+4; br a /* a */\nab: .ascii \"a;\\\"a\"\n.long a,ab,'a\n";
    g_autoptr(GBytes) result = renamed(text, "a+4", "top");
    assert_text(result, "top: a $3,$3,$3 # a\nila $4,top+4; br top /* a */\nab: .ascii \"a;\\\"a\"\n.long top,ab,'a\n");
    g_assert_null(renamed(text, "a+4", "ab"));
    g_assert_null(renamed(text, "a+4", "1st"));
    g_assert_null(renamed(text, "ila", "top"));
    g_assert_null(renamed(".macro jump n\nbr x\\n\n.endm\nx1: jump 1\n", "x1", "top"));
}

static GBytes *random_lines(guint8 *lines, int *count)
{
    GString *text = g_string_new(NULL);
    *count = g_test_rand_int_range(0, 12);
    for (int i = 0; i < *count; i++)
        g_string_append_printf(text, "%c\n", lines[i] = g_test_rand_int_range('a', 'e'));
    return g_string_free_to_bytes(text);
}

/* Against the table of longest common subsequences. */
static void test_differences_are_least(void)
{
    for (guint round = 0; round < 2000; round++) {
        guint8 old[12], new[12];
        int n_old, n_new, common[13][13] = {{0}};
        g_autoptr(GBytes) before = random_lines(old, &n_old), after = random_lines(new, &n_new);
        for (int i = 0; i < n_old; i++)
            for (int j = 0; j < n_new; j++)
                common[i + 1][j + 1] = old[i] == new[j] ? common[i][j] + 1 : MAX(common[i][j + 1], common[i + 1][j]);
        g_autoptr(SpuEdit) edit = spu_diff_lines(before, after);
        g_autoptr(GBytes) result = spu_edit_apply(edit, before);
        g_assert_true(g_bytes_equal(result, after));
        gsize removed = 0;
        for (guint i = 0; i < edit->splices->len; i++)
            removed +=
                g_array_index(edit->splices, SpuSplice, i).end - g_array_index(edit->splices, SpuSplice, i).begin;
        g_assert_cmpint(removed / 2, ==, n_old - common[n_old][n_new]);
    }
}

static void test_differences_in_print(void)
{
    g_autoptr(GBytes) before = bytes_of("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n");
    g_autoptr(GBytes) after = bytes_of("one\n2\n3\n4\n5\n6\n7\n8\n9\n10\n12\n");
    g_autofree char *text = spu_diff_print(before, after);
    g_assert_cmpstr(text, ==, "@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n@@ -8,5 +8,4 @@\n 8\n 9\n 10\n-11\n 12\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/writing/breakpoint/follows-its-line", test_a_breakpoint_follows_its_line);
    g_test_add_func("/writing/breakpoint/pauses-the-run", test_a_breakpoint_pauses_the_run);
    g_test_add_func("/writing/set-up/travels-in-notes", test_the_set_up_travels_in_notes);
    g_test_add_func("/writing/set-up/notes-stay-in-their-folder", test_notes_stay_in_their_folder);
    g_test_add_func("/writing/set-up/memo", test_the_memo_keeps_only_what_differs_from_the_notes);
    g_test_add_func("/writing/renaming", test_renaming);
    g_test_add_func("/writing/differences/least", test_differences_are_least);
    g_test_add_func("/writing/differences/in-print", test_differences_in_print);
    return g_test_run();
}
