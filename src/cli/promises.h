/* The options that make promises, which move, optimize and prove share. */
#pragma once
#include "analysis/promises.h"
#include "cli/cli.h"

/* Starts as zeros. */
typedef struct {
    char *returns, *arguments;
    gboolean ignore_fp_flags, no_alias;
} SpuPromiseOptions;

/* For a command's GOptionEntry array. */
#define SPU_PROMISE_ENTRIES(options)                                                                                   \
    {"returns",                                                                                                        \
     0,                                                                                                                \
     0,                                                                                                                \
     G_OPTION_ARG_FILENAME,                                                                                            \
     &(options).returns,                                                                                               \
     N_("Promise that a result fills at most this many registers, from $3"),                                           \
     "N"},                                                                                                             \
        {"arguments",                                                                                                  \
         0,                                                                                                            \
         0,                                                                                                            \
         G_OPTION_ARG_FILENAME,                                                                                        \
         &(options).arguments,                                                                                         \
         N_("Promise that called functions read at most this many registers, from $3"),                                \
         "N"},                                                                                                         \
        {"ignore-fp-flags",                                                                                            \
         0,                                                                                                            \
         0,                                                                                                            \
         G_OPTION_ARG_NONE,                                                                                            \
         &(options).ignore_fp_flags,                                                                                   \
         N_("Promise that nothing reads the floating-point flags"),                                                    \
         NULL},                                                                                                        \
    {                                                                                                                  \
        "no-alias", 0, 0, G_OPTION_ARG_NONE, &(options).no_alias,                                                      \
            N_("Promise that accesses through different pointers never overlap"), NULL                                 \
    }

/* After spu_cli_parse(). Adds a usage error if a count is wrong. */
bool spu_cli_promises(SpuCli *cli, const SpuPromiseOptions *options, SpuPromises *promises);
void spu_promise_options_clear(SpuPromiseOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuPromiseOptions, spu_promise_options_clear)
