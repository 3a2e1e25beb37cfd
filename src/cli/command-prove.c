#include "cli/progress.h"
#include "cli/promises.h"
#include "report/proof.h"

static bool parse(SpuCli *cli, SpuClaim *claim, char **entry)
{
    g_auto(SpuPromiseOptions) promises = {0};
    g_autofree char *seconds = NULL;
    const GOptionEntry entries[] = {
        {"entry", 0, 0, G_OPTION_ARG_FILENAME, entry, N_("The function to compare; else each that both files define"),
         "SYMBOL"},
        SPU_PROMISE_ENTRIES(promises),
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &seconds, N_("Give up after this long; 30 by default"), "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    if (!spu_cli_parse(cli, entries))
        return false;
    if (g_strv_length(cli->files) != 2)
        return spu_cli_misuse(cli, N_("prove takes two files: the old version, then the new"));
    claim->entry = *entry;
    return spu_cli_promises(cli, &promises, &claim->promises) &&
           (!seconds || spu_cli_positive(cli, "--time", seconds, &claim->seconds));
}

static SpuPhrase *describe_progress(double fraction, guint64 done)
{
    return spu_phrase_new(N_("Proving. Ctrl+C gives up."));
}

static SpuExit prove(SpuCli *cli)
{
    SpuClaim claim = {.only_common = true, .wants_counterexample = true};
    g_autofree char *entry = NULL;
    if (!parse(cli, &claim, &entry))
        return SPU_EXIT_USAGE;
    g_autoptr(SpuRevision) old = spu_cli_open(cli, cli->files[0]), new = spu_cli_open(cli, cli->files[1]);
    if (!old || !new)
        return spu_cli_failure(cli);
    SpuJob *job = spu_cli_begin_job(describe_progress);
    g_autoptr(SpuProof) proof = spu_proof_new(old->analysis, new->analysis, &claim, job, cli->messages);
    spu_cli_end_job(job);
    if (!proof)
        return spu_messages_find(cli->messages, "no-entry") ? SPU_EXIT_BAD_INPUT : SPU_EXIT_REFUSED;
    g_autoptr(GString) out = g_string_new(NULL);
    (cli->format == SPU_FORMAT_JSON ? spu_proof_write_json : spu_proof_write_text)(proof, out);
    if (!spu_cli_write(cli, out->str, out->len))
        return SPU_EXIT_BAD_INPUT;
    return proof->verdict == SPU_VERDICT_EQUAL ? SPU_EXIT_DONE : SPU_EXIT_REFUSED;
}

const SpuCommand spu_command_prove = {
    {.name = "prove",
     .arguments = "OLD NEW",
     .summary = N_("Prove that two versions compute the same, or find inputs on which they differ"),
     .formats = 1 << SPU_FORMAT_JSON,
     .many_files = true},
    prove,
};
