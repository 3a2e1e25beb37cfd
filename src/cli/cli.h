/* What the commands share: the common options, the way in, the way out and the exit codes. */
#pragma once
#include "input/input.h"
#include "report/format.h"
#include "rewrite/change.h"
#include "sim/setup.h"

#define SPU_THEME_NAMES "light|dark|contrast-light|contrast-dark" /* in the order of SpuTheme */
#define SPU_TABLE_FORMATS                                                                                              \
    (1 << SPU_FORMAT_CSV | 1 << SPU_FORMAT_JSON | 1 << SPU_FORMAT_PNG | 1 << SPU_FORMAT_SVG | 1 << SPU_FORMAT_PDF)

typedef enum { SPU_EXIT_DONE, SPU_EXIT_BAD_INPUT, SPU_EXIT_USAGE, SPU_EXIT_REFUSED } SpuExit;

typedef struct {
    const char *name;
    const char *arguments; /* for --help */
    const char *summary;   /* marked with N_() */
    guint formats;         /* 1 << SpuFormat, for each besides TEXT */
    bool many_files;
    bool writes_source; /* -o names the new source, which implies no format and may replace the old */
} SpuSyntax;

typedef struct {
    const SpuSyntax *syntax;
    char **arguments;      /* from the command's name on */
    SpuMessages *messages; /* printed to standard error when the command returns */

    /* The common options, which spu_cli_parse() sets. */
    char **files; /* at least one */
    char *output; /* NULL without -o */
    SpuFormat format;
    SpuModel model;
    SpuAsmOptions source_options; /* without a path */
    SpuInputOptions input_options;

    char **include_dirs, **defines, *member, *compiler, *compiler_flags; /* private: what the above point to */
    GArray *marks;
} SpuCli;

/* Parses the common options and the command's own @entries, which may be NULL. Take every text as
 * G_OPTION_ARG_FILENAME, which no locale can refuse. Exits after --help. After false, return SPU_EXIT_USAGE. */
bool spu_cli_parse(SpuCli *self, const GOptionEntry *entries);
void spu_cli_clear(SpuCli *self);

/* Adds an error of the kind "usage". @format is as for spu_phrase_new(). Returns false. */
bool spu_cli_misuse(SpuCli *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* These three read the value of @option, or add such an error. An integer is decimal, or hexadecimal after "0x". */
bool spu_cli_integer(SpuCli *self, const char *option, const char *text, guint64 min, guint64 max, guint64 *value);
bool spu_cli_positive(SpuCli *self, const char *option, const char *text, double *value);
bool spu_cli_amount(SpuCli *self, const char *option, const char *text, double *value); /* which may be 0 */
/* The index of @text among @names, such as "light|dark". A NULL @text is the first. */
bool spu_cli_choice(SpuCli *self, const char *option, const char *text, const char *names, guint *index);

/* Reads, assembles and analyses one file under the common options. */
SpuRevision *spu_cli_open(SpuCli *self, const char *path);
/* Its two halves. */
SpuInput *spu_cli_read(SpuCli *self, const char *path);
SpuRevision *spu_cli_assemble(SpuCli *self, const SpuInput *input);
/* What --loop @label or --lines @lines names, or the hottest loop if both are NULL. */
bool spu_cli_select(SpuCli *self, const SpuAnalysis *analysis, const char *label, const char *lines,
                    SpuSelection *selection);

/* Adds a usage error if -o names a file that @setup loads. */
bool spu_cli_spares_setup(SpuCli *self, const SpuSetup *setup);
/* -o's file, or "-". */
const char *spu_cli_output(const SpuCli *self);
bool spu_cli_write(SpuCli *self, const void *data, gsize length);
/* Whether what goes to @path may be coloured: it is a terminal, and NO_COLOR is not set. */
bool spu_cli_wants_color(const char *path);
/* Whether the result can go where it is bound: a picture does not go to a terminal. */
bool spu_cli_check_output(SpuCli *self);
/* The exit that the errors so far call for: USAGE for misuse or an unchosen member, else BAD_INPUT. */
SpuExit spu_cli_failure(const SpuCli *self);

typedef struct {
    SpuSyntax syntax;
    SpuExit (*run)(SpuCli *cli);
} SpuCommand;

extern const SpuCommand spu_command_analyze, spu_command_move, spu_command_disasm, spu_command_compare, spu_command_run,
    spu_command_optimize, spu_command_prove;
