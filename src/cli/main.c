#include "cli/cli.h"

#include "base/file.h"
#include "base/platform.h"
#include "config.h"
#include "present/text.h"

#include <stdio.h>

#define NAME_CELLS 10

static const SpuCommand *const commands[] = {
    &spu_command_analyze, &spu_command_move,     &spu_command_disasm, &spu_command_compare,
    &spu_command_run,     &spu_command_optimize, &spu_command_prove,  NULL,
};

static SpuExit print(SpuCli *cli, const char *text)
{
    return spu_cli_write(cli, text, strlen(text)) ? SPU_EXIT_DONE : SPU_EXIT_BAD_INPUT;
}

static char *overview(void)
{
    GString *text = g_string_new(_("Usage: spuvis-cli COMMAND FILE [OPTION...]"));
    g_string_append(text, "\n\n");
    for (const SpuCommand *const *command = commands; *command; command++) {
        spu_text_append_spaces(text, 2);
        spu_text_append_padded(text, (*command)->syntax.name, NAME_CELLS, false);
        g_string_append_printf(text, "%s\n", _((*command)->syntax.summary));
    }
    g_string_append_printf(text, "\n%s\n", _("Run 'spuvis-cli COMMAND --help' for a command's options."));
    return g_string_free(text, FALSE);
}

static SpuExit dispatch(SpuCli *cli)
{
    const char *name = cli->arguments[0];
    g_autofree char *help = overview();
    if (!name) {
        fputs(help, stderr);
        return SPU_EXIT_USAGE;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, name))
        return print(cli, help);
    if (g_str_equal(name, "--version"))
        return print(cli, "spuvis-cli " SPU_VERSION "\n");
    for (const SpuCommand *const *command = commands; *command; command++) {
        if (g_str_equal(name, (*command)->syntax.name)) {
            cli->syntax = &(*command)->syntax;
            return (*command)->run(cli);
        }
    }
    spu_cli_misuse(cli, N_("%s is not a command; 'spuvis-cli --help' lists them"), name);
    return SPU_EXIT_USAGE;
}

int main(int argc, char **argv)
{
#ifdef G_OS_WIN32
    /* Those in argv have lost what the system's code page cannot hold. */
    g_auto(GStrv) unicode_arguments = g_win32_get_command_line();
    argv = unicode_arguments;
#endif
    spu_platform_init();
    spu_platform_use_translations(g_getenv("SPUVIS_LOCALE_DIR"));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuCli cli = {.arguments = argv + (argc > 0), .messages = messages};
    SpuExit status = dispatch(&cli);
    g_autofree char *said = spu_messages_format(messages, SPU_WORDING_LOCAL);
    fputs(said, stderr);
    spu_cli_clear(&cli);
    return (int)status;
}
