#include "cli/cli.h"

/* A binary opens as its disassembly and C as the compiler's output, which need no second pass. */
static GBytes *disassemble(const SpuCli *cli, const SpuInput *input, const SpuRevision *revision)
{
    const SpuProgram *program = revision->program;
    if (cli->format == SPU_FORMAT_HEX)
        return spu_disassemble_hex(program);
    if (input->kind != SPU_INPUT_SOURCE)
        return g_bytes_ref(revision->source);
    return spu_disassemble(program, cli->input_options.marks, cli->input_options.n_marks);
}

static SpuExit disasm(SpuCli *cli)
{
    if (!spu_cli_parse(cli, NULL))
        return SPU_EXIT_USAGE;
    g_autoptr(SpuInput) input = spu_cli_read(cli, cli->files[0]);
    g_autoptr(SpuRevision) revision = input ? spu_cli_assemble(cli, input) : NULL;
    if (!revision)
        return spu_cli_failure(cli);
    g_autoptr(GBytes) text = disassemble(cli, input, revision);
    return spu_cli_write(cli, g_bytes_get_data(text, NULL), g_bytes_get_size(text)) ? SPU_EXIT_DONE
                                                                                    : SPU_EXIT_BAD_INPUT;
}

const SpuCommand spu_command_disasm = {
    {.name = "disasm",
     .arguments = "FILE",
     .summary = N_("Write a file's code as source, or as words"),
     .formats = 1 << SPU_FORMAT_HEX},
    disasm,
};
