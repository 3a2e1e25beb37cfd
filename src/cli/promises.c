#include "cli/promises.h"

bool spu_cli_promises(SpuCli *cli, const SpuPromiseOptions *options, SpuPromises *promises)
{
    guint64 returns = 0, arguments = 0;
    if ((options->returns &&
         !spu_cli_integer(cli, "--returns", options->returns, 0, SPU_MAX_PASSED_REGISTERS, &returns)) ||
        (options->arguments &&
         !spu_cli_integer(cli, "--arguments", options->arguments, 0, SPU_MAX_PASSED_REGISTERS, &arguments)))
        return false;
    *promises = (SpuPromises){.has_returns = options->returns != NULL,
                              .has_arguments = options->arguments != NULL,
                              .returns = (guint)returns,
                              .arguments = (guint)arguments,
                              .ignore_fp_flags = options->ignore_fp_flags,
                              .no_alias = options->no_alias};
    return true;
}

void spu_promise_options_clear(SpuPromiseOptions *self)
{
    g_free(self->returns);
    g_free(self->arguments);
}
