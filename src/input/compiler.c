/* Finding the compiler, and running it. */
#include "base/limits.h"
#include "input/compile-private.h"

static char *find_program(const char *name)
{
    g_autofree char *found = g_find_program_in_path(name);
    return found ? g_canonicalize_filename(found, NULL) : NULL;
}

/* The script writes its recipe last, so a compiler without one is half built. */
static char *find_in_cache(void)
{
    g_autofree char *recipe = g_build_filename(g_get_user_cache_dir(), "spuvis", "toolchain", "recipe", NULL);
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "spuvis", "toolchain", "bin", "spu-elf-gcc", NULL);
    return g_file_test(recipe, G_FILE_TEST_EXISTS) ? find_program(path) : NULL;
}

static char *find_installed(void)
{
    static const char *const names[] = {"spu-elf-gcc", "spu-gcc", "spu-lv2-gcc"};
    const char *ps3dev = g_getenv("PS3DEV");
    char *found = find_in_cache();
    for (guint i = 0; !found && i < G_N_ELEMENTS(names); i++)
        found = find_program(names[i]);
    for (guint i = 0; !found && i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path =
            g_build_filename(ps3dev && *ps3dev ? ps3dev : "/usr/local/ps3dev", "spu", "bin", names[i], NULL);
        found = find_program(path);
    }
    return found;
}

char *spu_compiler_find(const char *wanted, const char *file, SpuMessages *messages)
{
    const char *name = wanted && *wanted ? wanted : g_getenv("SPU_CC");
    bool is_named = name && *name;
    char *found = is_named ? find_program(name) : find_installed();
    if (!found)
        spu_error(messages, "missing-compiler", &(SpuPosition){.file = file},
                  N_("C needs an SPU compiler, and there is no %s; name yours with --cc or SPU_CC, or on Linux build "
                     "one with spuvis-toolchain (build-aux/toolchain in the source)"),
                  is_named ? name : "spu-elf-gcc");
    return found;
}

bool spu_compiler_run(const char *const *arguments, const char *folder, GBytes *input, const SpuJob *job,
                      SpuProcessResult *result, GError **error)
{
    g_auto(GStrv) environment = spu_process_compiler_environment();
    const SpuProcess process = {.argv = arguments,
                                .environment = (const char *const *)environment,
                                .folder = folder,
                                .input = input ? g_bytes_get_data(input, NULL) : "",
                                .input_length = input ? g_bytes_get_size(input) : 0,
                                .cancellable = job ? job->cancellable : NULL,
                                .max_seconds = SPU_MAX_COMPILER_SECONDS,
                                .max_processor_seconds = SPU_MAX_COMPILER_PROCESSOR_SECONDS,
                                .max_memory_bytes = SPU_MAX_COMPILER_MEMORY_BYTES,
                                .max_output_bytes = SPU_MAX_SOURCE_BYTES};
    return spu_process_run(&process, result, error);
}

char **spu_compiler_list_libraries(const char *wanted)
{
    static const char *const questions[] = {"-print-file-name=libgcc.a", "-print-file-name=libc.a",
                                            "-print-file-name=libm.a", "-print-file-name=libgloss.a"};
    g_autofree char *compiler = spu_compiler_find(wanted, NULL, NULL);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; compiler && i < G_N_ELEMENTS(questions); i++) {
        g_auto(SpuProcessResult) result = {0};
        if (!spu_compiler_run((const char *[]){compiler, questions[i], NULL}, NULL, NULL, NULL, &result, NULL))
            break;
        /* Of a library that it lacks, GCC gives the bare name. */
        if (result.succeeded && g_path_is_absolute(g_strchomp(result.output->str)))
            g_strv_builder_add(paths, result.output->str);
    }
    return g_strv_builder_end(paths);
}
