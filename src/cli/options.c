/* The options that every command takes, and their values. */
#include "cli/cli.h"

#define LARGEST_NUMBER 1e15
#define SMALLEST_NUMBER 1e-6

bool spu_cli_misuse(SpuCli *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    spu_messages_add(self->messages, SPU_SEVERITY_ERROR, "usage", &(SpuPosition){.file = "spuvis-cli"},
                     spu_phrase_new_valist(format, arguments));
    va_end(arguments);
    return false;
}

bool spu_cli_integer(SpuCli *self, const char *option, const char *text, guint64 min, guint64 max, guint64 *value)
{
    bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    return g_ascii_string_to_unsigned(text + (is_hex ? 2 : 0), is_hex ? 16 : 10, min, max, value, NULL) ||
           spu_cli_misuse(self, N_("%s takes a whole number from %llu to %llu, not '%s'"), option,
                          (unsigned long long)min, (unsigned long long)max, text);
}

bool spu_cli_positive(SpuCli *self, const char *option, const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return (!*end && *value >= SMALLEST_NUMBER && *value <= LARGEST_NUMBER) ||
           spu_cli_misuse(self, N_("%s takes a number above 0, such as 16 or 2.5, not '%s'"), option, text);
}

bool spu_cli_amount(SpuCli *self, const char *option, const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return (*text && !*end && *value >= 0 && *value <= LARGEST_NUMBER) ||
           spu_cli_misuse(self, N_("%s takes a number from 0 up, such as 16 or 2.5, not '%s'"), option, text);
}

bool spu_cli_choice(SpuCli *self, const char *option, const char *text, const char *names, guint *index)
{
    g_auto(GStrv) choices = g_strsplit(names, "|", -1);
    for (*index = 0; choices[*index]; (*index)++)
        if (!text || g_ascii_strcasecmp(text, choices[*index]) == 0)
            return true;
    return spu_cli_misuse(self, N_("%s takes %s, not '%s'"), option, names, text);
}

static bool has_format(const SpuSyntax *syntax, SpuFormat format)
{
    return format == SPU_FORMAT_TEXT || syntax->formats >> format & 1;
}

static char *list_formats(const SpuSyntax *syntax)
{
    GString *list = g_string_new(NULL);
    for (SpuFormat format = 0; format < SPU_N_FORMATS; format++)
        if (has_format(syntax, format))
            g_string_append_printf(list, "%s%s", list->len ? "|" : "", spu_format_name(format));
    return g_string_free(list, FALSE);
}

static bool choose_format(SpuCli *self, const char *name)
{
    if (!name) {
        bool implies = self->output && !self->syntax->writes_source;
        SpuFormat implied = implies ? spu_format_of_path(self->output) : SPU_N_FORMATS;
        name = spu_format_name(implied == SPU_N_FORMATS ? SPU_FORMAT_TEXT : implied);
    }
    self->format = spu_format_find(name);
    g_autofree char *formats = list_formats(self->syntax);
    return has_format(self->syntax, self->format) ||
           spu_cli_misuse(self, N_("%s has no format '%s'; use --format %s"), self->syntax->name, name, formats);
}

static bool choose_cpu(SpuCli *self, const char *name)
{
    self->model.cpu = name ? spu_cpu_find(name) : &spu_cpu_cell;
    return self->model.cpu || spu_cli_misuse(self, N_("%s takes %s, not '%s'"), "--cpu", "cell|edp", name);
}

static bool place_dump(SpuCli *self, const char *base, char **code)
{
    guint64 address = 0;
    if (base && !spu_cli_integer(self, "--base", base, 0, SPU_ADDRESS_MASK, &address))
        return false;
    if (address % 4)
        return spu_cli_misuse(self, N_("no instruction starts at %s; give a multiple of 4"), base);
    self->input_options.has_base = base != NULL;
    self->input_options.base = self->source_options.base = (guint32)address;

    self->marks = g_array_new(FALSE, FALSE, sizeof(SpuMark));
    for (; code && *code; code++) {
        if (!spu_cli_integer(self, "--code", *code, 0, SPU_ADDRESS_MASK, &address))
            return false;
        if (address % 4)
            return spu_cli_misuse(self, N_("no instruction starts at %s; give a multiple of 4"), *code);
        SpuMark mark = {(guint32)address, (guint32)address, true};
        g_array_append_val(self->marks, mark);
    }
    self->input_options.marks = (const SpuMark *)(void *)self->marks->data;
    self->input_options.n_marks = self->marks->len;
    return true;
}

static bool count_files(SpuCli *self)
{
    if (!self->files)
        return spu_cli_misuse(self, N_("%s needs a file, or - for standard input"), self->syntax->name);
    return self->syntax->many_files || !self->files[1] ||
           spu_cli_misuse(self, N_("%s takes one file, and %s is a second"), self->syntax->name, self->files[1]);
}

static bool spares_c(SpuCli *self)
{
    return !self->syntax->writes_source || !spu_path_is_c(self->output) ||
           spu_cli_misuse(self, N_("%s writes assembly, and %s is a name for C; name a .s file"), self->syntax->name,
                          self->output);
}

/* Compilers take "-Idir" and "-DNAME" as one word, which GOption would read as a row of short options. */
static char **split_joined_options(char **arguments)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (bool are_options = true; *arguments; arguments++) {
        const char *word = *arguments;
        are_options &= !g_str_equal(word, "--");
        if (are_options && g_str_equal(word, "--cflags") && arguments[1]) {
            g_strv_builder_add(words, word);
            word = *++arguments;
        } else if (are_options && word[0] == '-' && word[1] && strchr("IDo", word[1]) && word[2]) {
            g_strv_builder_add(words, (char[]){'-', word[1], 0});
            word += 2;
        }
        g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

static bool parse_entries(SpuCli *self, const GOptionEntry *own, const GOptionEntry *common)
{
    g_autofree char *name = g_strconcat("spuvis-cli ", self->syntax->name, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) words = split_joined_options(self->arguments);
    g_autoptr(GError) error = NULL;
    g_set_prgname(name);
    g_option_context_set_summary(context, _(self->syntax->summary));
    if (own)
        g_option_context_add_main_entries(context, own, GETTEXT_PACKAGE);
    g_option_context_add_main_entries(context, common, GETTEXT_PACKAGE);
    return g_option_context_parse_strv(context, &words, &error) ||
           spu_cli_misuse(self, N_("%s; '%s --help' lists the options"), error->message, name);
}

bool spu_cli_parse(SpuCli *self, const GOptionEntry *entries)
{
    g_autofree char *cpu = NULL, *format = NULL, *base = NULL, *formats = list_formats(self->syntax);
    g_auto(GStrv) code = NULL;
    gboolean raw = FALSE;
    const GOptionEntry common[] = {
        {"cpu", 0, 0, G_OPTION_ARG_FILENAME, &cpu, N_("The processor"), "cell|edp"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, formats, "F"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output, N_("Write to this file"), "FILE"},
        {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &self->include_dirs, N_("Seek included files here too"),
         "DIR"},
        {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &self->defines, N_("Define a macro for a .S or C file"),
         "NAME[=VALUE]"},
        {"cc", 0, 0, G_OPTION_ARG_FILENAME, &self->compiler, N_("The SPU compiler for C files"), "PROGRAM"},
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME, &self->compiler_flags, N_("Its flags; the default is -O2"), "FLAGS"},
        {"member", 0, 0, G_OPTION_ARG_FILENAME, &self->member, N_("Open this member of an archive, or this SPU image"),
         "NAME"},
        {"raw", 0, 0, G_OPTION_ARG_NONE, &raw, N_("The file is a dump of local store"), NULL},
        {"base", 0, 0, G_OPTION_ARG_FILENAME, &base, N_("Link the code, or start the dump, at this address"), "ADDR"},
        {"code", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &code, N_("A binary has code at this address"), "ADDR"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->files, NULL, self->syntax->arguments},
        G_OPTION_ENTRY_NULL,
    };
    if (!parse_entries(self, entries, common))
        return false;
    self->source_options.include_dirs = (const char *const *)self->include_dirs;
    self->source_options.defines = (const char *const *)self->defines;
    self->source_options.compiler = self->compiler;
    self->source_options.compiler_flags = self->compiler_flags;
    self->input_options.member = self->member;
    self->input_options.raw = raw;
    return count_files(self) && spares_c(self) && choose_cpu(self, cpu) && choose_format(self, format) &&
           spu_cli_check_output(self) && place_dump(self, base, code);
}

void spu_cli_clear(SpuCli *self)
{
    g_strfreev(self->files);
    g_strfreev(self->include_dirs);
    g_strfreev(self->defines);
    g_free(self->output);
    g_free(self->member);
    g_free(self->compiler);
    g_free(self->compiler_flags);
    g_clear_pointer(&self->marks, g_array_unref);
}
