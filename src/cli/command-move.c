#include "cli/changed.h"
#include "cli/promises.h"
#include "transform/move/move.h"

typedef struct {
    guint line, before;
    SpuMoveFlags flags;
    SpuPromises promises;
} Move;

static bool read_line(SpuCli *cli, const char *option, const char *text, guint *line)
{
    guint64 number;
    if (!text)
        return spu_cli_misuse(cli, N_("move needs both --line N and --before M"));
    if (!spu_cli_integer(cli, option, text, 1, G_MAXUINT, &number))
        return false;
    *line = (guint)number;
    return true;
}

static bool parse(SpuCli *cli, Move *move)
{
    g_autofree char *line = NULL, *before = NULL;
    gboolean keep_pairs = FALSE;
    g_auto(SpuPromiseOptions) promises = {0};
    const GOptionEntry entries[] = {
        {"line", 0, 0, G_OPTION_ARG_FILENAME, &line, N_("The line to move"), "N"},
        {"before", 0, 0, G_OPTION_ARG_FILENAME, &before, N_("The line that it goes before"), "M"},
        {"keep-pairs", 0, 0, G_OPTION_ARG_NONE, &keep_pairs,
         N_("Lay out the block's no-ops again for the fewest cycles"), NULL},
        SPU_PROMISE_ENTRIES(promises),
        G_OPTION_ENTRY_NULL,
    };
    if (!spu_cli_parse(cli, entries) || !spu_cli_promises(cli, &promises, &move->promises))
        return false;
    move->flags = keep_pairs ? SPU_MOVE_KEEP_PAIRS : 0;
    return read_line(cli, "--line", line, &move->line) && read_line(cli, "--before", before, &move->before);
}

static void note_other_loops(SpuCli *cli, const SpuChange *change, guint line)
{
    const SpuAnalysis *analysis = change->before->analysis;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, spu_program_address_of_line(analysis->program, line));
    SpuSelection selection;
    if (loop)
        selection = spu_selection_of_loop(analysis, loop);
    if (loop || spu_selection_of_lines(analysis, line, line, &selection, NULL))
        spu_change_note_other_loops(change, &selection, cli->messages);
}

static SpuExit move(SpuCli *cli)
{
    Move move = {0};
    if (!parse(cli, &move))
        return SPU_EXIT_USAGE;
    g_autoptr(SpuInput) input = spu_cli_read(cli, cli->files[0]);
    g_autoptr(SpuRevision) revision = input && spu_cli_check_changed(cli, input) ? spu_cli_assemble(cli, input) : NULL;
    if (!revision)
        return spu_cli_failure(cli);
    g_autoptr(SpuChange) change =
        spu_move_line(revision, move.line, move.before, move.flags, &move.promises, cli->messages);
    if (!change)
        return spu_messages_find(cli->messages, "no-instruction") ? SPU_EXIT_BAD_INPUT : SPU_EXIT_REFUSED;
    note_other_loops(cli, change, move.line);
    return spu_cli_write_changed(cli, input, change->after) ? SPU_EXIT_DONE : SPU_EXIT_BAD_INPUT;
}

const SpuCommand spu_command_move = {
    {.name = "move",
     .arguments = "FILE --line N --before M",
     .summary = N_("Move a line, unless that would change what the program computes"),
     .writes_source = true},
    move,
};
