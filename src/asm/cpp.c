#include "asm/cpp.h"

#include "base/process.h"

#define FIRST_FILE "<stdin>"

static const char *first_path(const AsmSources *sources)
{
    return asm_sources_file(sources, 0)->path;
}

bool spu_asm_runs_cpp(const char *path)
{
    return path && (g_str_has_suffix(path, ".S") || g_str_has_suffix(path, ".sx"));
}

bool asm_cpp_is_wanted(const AsmSources *sources)
{
    return spu_asm_runs_cpp(first_path(sources));
}

gint32 asm_cpp_load(AsmSources *sources, const char *name, SpuMessages *messages)
{
    if (g_str_equal(name, FIRST_FILE))
        return 0;
    SpuPosition position = {.file = first_path(sources)};
    g_autofree char *path = asm_sources_find(sources, 0, name);
    if (path)
        return asm_sources_load(sources, path, &position, messages);
    spu_error(messages, "missing-include", &position, N_("'%s' is not a regular file; include only those"), name);
    return SPU_NONE;
}

/* GCC reads an argument that begins with @ as a file of further options, so a name must begin as a name does. */
static bool check_definition(const AsmSources *sources, const char *definition, SpuMessages *messages)
{
    return g_ascii_isalpha(*definition) || *definition == '_' ||
           spu_error(messages, "preprocessor", &(SpuPosition){.file = first_path(sources)},
                     N_("'%s' does not define a macro; write NAME or NAME=VALUE"), definition);
}

static GStrv make_arguments(const AsmSources *sources, const char *program, SpuMessages *messages)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "-x", "assembler-with-cpp", "-undef", "-nostdinc", "-D__SPU__",
                            "-D__ELF__", "-D__USER_LABEL_PREFIX__=", "-D__REGISTER_PREFIX__=", NULL);
    for (const char *const *folder = sources->options->include_dirs; folder && *folder; folder++) {
        /* cpp works in another folder, and an absolute path cannot pass for an option. */
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        g_strv_builder_add_many(builder, "-I", absolute, NULL);
    }
    for (const char *const *definition = sources->options->defines; definition && *definition; definition++) {
        if (!check_definition(sources, *definition, messages))
            return NULL;
        g_strv_builder_add_many(builder, "-D", *definition, NULL);
    }
    g_strv_builder_add(builder, "-");
    return g_strv_builder_end(builder);
}

static SpuPosition locate(AsmSources *sources, const GMatchInfo *match)
{
    g_autofree char *name = g_match_info_fetch_named(match, "file");
    g_autofree char *line = g_match_info_fetch_named(match, "line");
    g_autofree char *column = g_match_info_fetch_named(match, "column");
    gint32 file = asm_cpp_load(sources, name, NULL);
    if (file == SPU_NONE)
        return (SpuPosition){.file = first_path(sources)};
    return asm_sources_line_position(sources, file, (guint32)g_ascii_strtoull(line, NULL, 10),
                                     (guint32)g_ascii_strtoull(column, NULL, 10));
}

static void pass_on(AsmSources *sources, const GMatchInfo *match, SpuMessages *messages)
{
    static const char missing[] = ": No such file or directory", nowhere[] = "no include path in which to search for ";
    g_autofree char *severity = g_match_info_fetch_named(match, "severity");
    g_autofree char *text = g_match_info_fetch_named(match, "text");
    SpuPosition position = locate(sources, match);
    bool is_missing = g_str_has_suffix(text, missing);
    if (is_missing)
        text[strlen(text) - strlen(missing)] = '\0';
    if (g_str_equal(severity, "warning"))
        spu_warning(messages, "preprocessor", &position, N_("the C preprocessor says: %s"), text);
    else if (g_str_has_prefix(text, nowhere))
        asm_sources_report_missing(text + strlen(nowhere), &position, messages);
    else if (is_missing)
        asm_sources_report_missing(text, &position, messages);
    else
        spu_error(messages, "preprocessor", &position, N_("the C preprocessor says: %s"), text);
}

static void pass_on_all(AsmSources *sources, const GString *errors, SpuMessages *messages)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(?<file>\\S.*?)(:(?<line>\\d+)(:(?<column>\\d+))?|(?<=>)): (fatal )?"
                                            "(?<severity>error|warning): (?<text>.*)",
                                            G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, errors->str, (gssize)errors->len, 0, 0, &match, NULL);
    for (guint count = 0; count < SPU_MAX_MESSAGES && g_match_info_matches(match); count++) {
        pass_on(sources, match, messages);
        g_match_info_next(match, NULL);
    }
}

GString *asm_cpp_run(AsmSources *sources, const char *text, gsize length, SpuMessages *messages)
{
    SpuPosition position = {.file = first_path(sources)};
    g_autofree char *program = g_find_program_in_path("cpp");
    if (!program) {
        spu_error(messages, "missing-cpp", &position,
                  N_("a .S file needs the C preprocessor, and no cpp is on the PATH; install it (on Windows, MSYS2's "
                     "gcc package has it), or rename the file to "
                     ".s if it has no #include or #define"));
        return NULL;
    }
    g_auto(GStrv) arguments = make_arguments(sources, program, messages);
    if (!arguments)
        return NULL;
    g_auto(GStrv) environment = spu_process_compiler_environment();
    g_autofree char *folder = g_path_get_dirname(first_path(sources));
    const SpuProcess process = {.argv = (const char *const *)arguments,
                                .environment = (const char *const *)environment,
                                .folder = folder,
                                .input = text,
                                .input_length = length,
                                .max_seconds = SPU_MAX_CPP_SECONDS,
                                .max_processor_seconds = SPU_MAX_CPP_PROCESSOR_SECONDS,
                                .max_memory_bytes = SPU_MAX_CPP_MEMORY_BYTES,
                                .max_output_bytes = SPU_MAX_SOURCE_BYTES};
    g_auto(SpuProcessResult) result = {0};
    g_autoptr(GError) error = NULL;
    if (!spu_process_run(&process, &result, &error)) {
        spu_error(messages, "preprocessor", &position, N_("cannot run the C preprocessor: %s"), error->message);
        return NULL;
    }
    g_autoptr(SpuMessages) said = spu_messages_new();
    pass_on_all(sources, result.errors, said);
    if (!result.succeeded && !said->n_errors)
        spu_error(said, "limit", &position,
                  N_("the C preprocessor did not finish within its limits of %u s of work, %u s in all, %u MB of "
                     "memory and %u MB of output; check the macros and includes"),
                  SPU_MAX_CPP_PROCESSOR_SECONDS, SPU_MAX_CPP_SECONDS, SPU_MAX_CPP_MEMORY_BYTES >> 20,
                  SPU_MAX_SOURCE_BYTES >> 20);
    spu_messages_extend(messages, said);
    return said->n_errors ? NULL : g_steal_pointer(&result.output);
}
