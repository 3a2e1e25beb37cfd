#include "cli/changed.h"

#include "base/file.h"

#define STANDARD_OUTPUT 1

const char *spu_cli_output(const SpuCli *self)
{
    return self->output ? self->output : "-";
}

bool spu_cli_write(SpuCli *self, const void *data, gsize length)
{
    return spu_file_write(spu_cli_output(self), data, length, self->messages);
}

bool spu_cli_wants_color(const char *path)
{
    const char *no_color = g_getenv("NO_COLOR");
    return g_str_equal(path, "-") && !(no_color && *no_color) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
           g_log_writer_supports_color(STANDARD_OUTPUT);
}

bool spu_cli_check_output(SpuCli *self)
{
    bool is_terminal = g_str_equal(spu_cli_output(self), "-") && g_log_writer_supports_color(STANDARD_OUTPUT);
    return !is_terminal || !spu_format_is_picture(self->format) ||
           spu_cli_misuse(self, N_("a terminal cannot show a picture; name a file with -o"));
}

SpuExit spu_cli_failure(const SpuCli *self)
{
    bool misused = spu_messages_find(self->messages, "usage") || spu_messages_find(self->messages, "choose-member");
    return misused ? SPU_EXIT_USAGE : SPU_EXIT_BAD_INPUT;
}

static bool names_binary(const SpuCli *cli)
{
    return g_str_has_suffix(spu_cli_output(cli), ".elf") || g_str_has_suffix(spu_cli_output(cli), ".o");
}

bool spu_cli_check_changed(SpuCli *cli, const SpuInput *input)
{
    return !names_binary(cli) || (input->kind != SPU_INPUT_SOURCE && input->kind != SPU_INPUT_C) ||
           spu_cli_misuse(cli,
                          N_("only a binary can be written as .elf or .o; name a .s file with -o, and assemble that"));
}

bool spu_cli_write_changed(SpuCli *cli, const SpuInput *input, const SpuRevision *changed)
{
    g_autoptr(GBytes) bytes =
        names_binary(cli) ? spu_input_patch(input, changed->program, cli->messages) : g_bytes_ref(changed->source);
    return bytes && spu_cli_write(cli, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
