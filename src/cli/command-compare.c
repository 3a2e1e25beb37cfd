#include "cli/cli.h"

#include "cli/progress.h"
#include "report/versions.h"

#define MAX_SUFFIXES 2 /* the label and the pixels */

/* Cuts FILE[:LABEL[:PIXELS]] at its colons, from the right, until what is left is a file: its name may have some. */
static void split_version(char *text, const char **label, const char **pixels)
{
    *label = *pixels = NULL;
    for (guint i = 0; i < MAX_SUFFIXES && !g_file_test(text, G_FILE_TEST_EXISTS); i++) {
        char *colon = strrchr(text, ':');
        if (!colon || strpbrk(colon, "/\\"))
            break;
        *colon = '\0';
        *pixels = *label;
        *label = colon[1] ? colon + 1 : NULL;
    }
}

static bool add_version(SpuCli *cli, GPtrArray *versions, const char *argument)
{
    g_autofree char *path = g_strdup(argument);
    const char *label, *pixels_text;
    double pixels = 0;
    SpuSelection selection;
    split_version(path, &label, &pixels_text);
    if (pixels_text && !spu_cli_positive(cli, "PIXELS", pixels_text, &pixels))
        return false;
    g_autoptr(SpuRevision) revision = spu_cli_open(cli, path);
    if (!revision || !spu_cli_select(cli, revision->analysis, label, NULL, &selection))
        return false;
    if (pixels_text)
        selection.pixels = pixels;
    SpuVersion *version = pixels_text ? spu_version_new(path, revision, &selection)
                                      : spu_version_new_inferred(path, revision, &selection);
    version->are_pixels_inferred &= !pixels_text;
    g_ptr_array_add(versions, version);
    return true;
}

/* A folder that holds every file tells none of them apart. */
static void drop_common_folder(GPtrArray *versions)
{
    const char *first = ((SpuVersion *)versions->pdata[0])->name;
    gsize common = strlen(first);
    for (guint i = 1; i < versions->len; i++)
        while (strncmp(first, ((SpuVersion *)versions->pdata[i])->name, common) != 0)
            common--;
    while (common > 0 && !G_IS_DIR_SEPARATOR(first[common - 1]))
        common--;
    for (guint i = 0; i < versions->len; i++) {
        char *name = ((SpuVersion *)versions->pdata[i])->name;
        memmove(name, name + common, strlen(name + common) + 1);
    }
}

static bool parse(SpuCli *cli, SpuSetup *setup, gboolean *runs, guint *theme)
{
    g_autofree char *theme_name = NULL;
    GOptionEntry settings[SPU_N_SETTINGS + 1];
    GOptionEntry entries[SPU_N_SETTINGS + 3] = {
        {"theme", 0, 0, G_OPTION_ARG_FILENAME, &theme_name, SPU_THEME_NAMES, "NAME"},
        {"run", 0, 0, G_OPTION_ARG_NONE, runs, N_("Run each version, and add its microseconds"), NULL},
    };
    guint count = 2;
    spu_setup_describe(setup, settings);
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        if (setting != SPU_SETTING_DUMP && setting != SPU_SETTING_DUMP_MEMORY)
            entries[count++] = settings[setting];
    if (!spu_cli_parse(cli, entries) || !spu_cli_spares_setup(cli, setup))
        return false;
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        if (setup->values[setting] && !*runs)
            return spu_cli_misuse(cli, N_("%s is for a run; add --run"), spu_setting_option(setting));
    return spu_cli_choice(cli, "--theme", theme_name, SPU_THEME_NAMES, theme);
}

static SpuPhrase *describe_progress(double fraction, guint64 cycles)
{
    return spu_phrase_new(N_("%llu cycles so far. Ctrl+C stops the run."), (unsigned long long)cycles);
}

static bool run_versions(SpuCli *cli, GPtrArray *versions, const SpuSetup *setup)
{
    SpuJob *job = spu_cli_begin_job(describe_progress);
    bool has_run = true;
    for (guint i = 0; has_run && i < versions->len; i++) {
        SpuVersion *version = versions->pdata[i];
        version->microseconds = spu_version_run(version->revision, setup, job, cli->messages);
        has_run = version->microseconds > 0;
    }
    spu_cli_end_job(job);
    return has_run;
}

static SpuExit compare(SpuCli *cli)
{
    g_auto(SpuSetup) setup = {0};
    gboolean runs = FALSE;
    guint theme = 0;
    if (!parse(cli, &setup, &runs, &theme))
        return SPU_EXIT_USAGE;

    g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func((GDestroyNotify)spu_version_free);
    bool has_all = true;
    for (char **argument = cli->files; *argument; argument++)
        has_all &= add_version(cli, versions, *argument);
    if (!has_all)
        return spu_cli_failure(cli);
    if (runs && !run_versions(cli, versions, &setup))
        return spu_messages_find(cli->messages, "unfinished") ? SPU_EXIT_REFUSED : spu_cli_failure(cli);
    drop_common_folder(versions);
    return spu_versions_write(versions, cli->format, theme, spu_cli_output(cli), cli->messages) ? SPU_EXIT_DONE
                                                                                                : SPU_EXIT_BAD_INPUT;
}

const SpuCommand spu_command_compare = {
    {.name = "compare",
     .arguments = "FILE[:LABEL[:PIXELS]]...",
     .summary = N_("Set versions of a loop side by side"),
     .formats = SPU_TABLE_FORMATS,
     .many_files = true},
    compare,
};
