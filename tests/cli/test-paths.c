/* Whole paths with blanks and Japanese letters, which on Windows also have a drive's colon and backslashes. */
#include "support-cli.h"

#define SOURCE "明るく する.s"
#define PROGRAM "main: il $3,2\nagain: ai $3,$3,-1\nbrnz $3,again\nstop\n"

/* The path of the scratch file @name between @before and @after, as one word. */
static char *word_with(const char *before, const char *name, const char *after)
{
    g_autofree char *path = test_scratch_path(name), *word = g_strconcat(before, path, after, NULL);
    return g_shell_quote(word);
}

static void test_label_after_a_path(void)
{
    test_scratch_write(SOURCE, PROGRAM);
    g_autofree char *plain = word_with("", SOURCE, ""), *labelled = word_with("", SOURCE, ":again:16");
    g_autofree char *arguments = g_strjoin(" ", "compare --format csv", plain, labelled, NULL);
    g_auto(TestOutput) output = test_cli(arguments, 0);
    g_assert_nonnull(strstr(output.out, SOURCE));
    g_assert_nonnull(strstr(output.out, ",16,"));
}

static void test_buffers_keep_their_bytes(void)
{
    static const char bytes[] = "a\nb\r\n\x1a"
                                "c\xff";
    test_scratch_write(SOURCE, PROGRAM);
    test_scratch_write("入力 1.bin", bytes);
    g_autofree char *source = word_with("", SOURCE, ""), *load = word_with("0x1000=", "入力 1.bin", "");
    g_autofree char *dump = word_with("0x1000:8=", "出力 1.bin", "");
    g_autofree char *arguments = g_strjoin(" ", "run", source, "--load", load, "--dump", dump, NULL);
    test_scratch_write("出力 1.bin", "to be replaced");
    g_auto(TestOutput) output = test_cli(arguments, 0);
    g_autofree char *dumped = test_scratch_read("出力 1.bin");
    g_assert_cmpstr(dumped, ==, bytes);
}

static void test_messages_name_the_file(void)
{
    test_scratch_write("取り込み.inc", "\nnonsense $3\n");
    test_scratch_write(SOURCE, ".include \"取り込み.inc\"\n");
    g_autofree char *source = word_with("", SOURCE, ""), *arguments = g_strconcat("analyze ", source, NULL);
    g_auto(TestOutput) output = test_cli(arguments, 1);
    g_assert_nonnull(strstr(output.err, "取り込み.inc:2"));
}

/* Its signature is made to show any change of line ends. */
static void test_picture_through_a_pipe(void)
{
    static const char signature[] = "\x89PNG\r\n\x1a\n";
    test_scratch_write(SOURCE, PROGRAM);
    g_autoptr(GSubprocessLauncher) launcher = test_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_autoptr(GSubprocess) child =
        g_subprocess_launcher_spawn(launcher, NULL, g_getenv("SPUVIS_CLI"), "analyze", SOURCE, "--format=png", NULL);
    g_autoptr(GBytes) picture = NULL;
    g_assert_true(g_subprocess_communicate(child, NULL, NULL, &picture, NULL, NULL));
    g_assert_cmpmem(g_bytes_get_data(picture, NULL), MIN(g_bytes_get_size(picture), strlen(signature)), signature,
                    strlen(signature));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/paths/label-after-a-path", test_label_after_a_path);
    g_test_add_func("/paths/buffers-keep-their-bytes", test_buffers_keep_their_bytes);
    g_test_add_func("/paths/messages-name-the-file", test_messages_name_the_file);
    g_test_add_func("/paths/picture-through-a-pipe", test_picture_through_a_pipe);
    return g_test_run();
}
