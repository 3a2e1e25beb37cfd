#include "support-cli.h"

GSubprocessLauncher *test_launcher_new(GSubprocessFlags flags)
{
    g_autofree char *folder = test_scratch_path(".");
    GSubprocessLauncher *launcher = g_subprocess_launcher_new(flags | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    return launcher;
}

TestOutput test_launch(GSubprocessLauncher *launcher, const char *arguments, const char *input, int status)
{
    g_autofree char *program = g_shell_quote(g_getenv("SPUVIS_CLI")), *line = g_strjoin(" ", program, arguments, NULL);
    g_auto(GStrv) words = NULL;
    TestOutput output = {0};
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    g_autoptr(GSubprocess) child = g_subprocess_launcher_spawnv(launcher, (const char *const *)words, NULL);
    g_assert_true(g_subprocess_communicate_utf8(child, input, NULL, &output.out, &output.err, NULL));
    if (!g_subprocess_get_if_exited(child) || g_subprocess_get_exit_status(child) != status)
        g_error("'%s' did not exit with %d: %s", arguments, status, output.err);
    return output;
}

TestOutput test_cli(const char *arguments, int status)
{
    g_autoptr(GSubprocessLauncher) launcher = test_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    return test_launch(launcher, arguments, NULL, status);
}

void test_output_clear(TestOutput *self)
{
    g_free(self->out);
    g_free(self->err);
}
