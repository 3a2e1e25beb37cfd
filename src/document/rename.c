#include "document/rename.h"

#include "base/file.h"

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '.' || byte == '$' || byte & 0x80;
}

static bool is_name(const char *text)
{
    for (const char *at = text; *at; at++)
        if (!is_name_byte(*at))
            return false;
    return *text && !g_ascii_isdigit(*text) && *text != '$' && !g_str_equal(text, ".");
}

static gsize end_of_name(const char *text, gsize offset, gsize length)
{
    while (offset < length && is_name_byte(text[offset]))
        offset++;
    return offset;
}

const SpuSymbol *spu_label_at_offset(const SpuRevision *revision, gsize offset)
{
    gsize length;
    const char *text = g_bytes_get_data(revision->source, &length);
    while (offset && is_name_byte(text[offset - 1]))
        offset--;
    g_autofree char *name = length ? g_strndup(text + offset, end_of_name(text, offset, length) - offset) : NULL;
    const SpuSymbol *symbol = name && is_name(name) ? spu_program_find_symbol(revision->program, name) : NULL;
    bool is_own = symbol && symbol->statement != SPU_NONE && revision->program->statements[symbol->statement].file == 0;
    return is_own ? symbol : NULL;
}

static gsize skip_past(const char *text, gsize offset, gsize length, const char *closer, bool has_escapes)
{
    for (; offset + strlen(closer) <= length; offset += 1 + (has_escapes && text[offset] == '\\'))
        if (memcmp(text + offset, closer, strlen(closer)) == 0)
            return offset + strlen(closer);
    return length;
}

/* Comments are left by scanning the text and not the statements, which miss what a conditional has skipped. A directive
 * of cpp counts as code. */
static gsize skip_other_text(const char *text, gsize offset, gsize length)
{
    static const char definition[] = "#define";
    const char *at = text + offset;
    gsize left = length - offset;
    if (*at == '"')
        return skip_past(text, offset + 1, length, "\"", true);
    if (*at == '\'')
        return MIN(offset + (left > 1 && at[1] == '\\' ? 3 : 2) + (left > 2 && at[2] == '\''), length);
    if (left > 1 && at[0] == '/' && at[1] == '*')
        return skip_past(text, offset + 2, length, "*/", false);
    bool defines = left > strlen(definition) && memcmp(at, definition, strlen(definition)) == 0;
    if ((*at == '#' && !defines) || (left > 1 && at[0] == '/' && at[1] == '/')) {
        while (offset < length && text[offset] != '\n' && text[offset] != '\r')
            offset++;
        return offset;
    }
    return *at == '\\' || *at == '@' ? end_of_name(text, offset + 1, length) : offset + 1;
}

/* A label may be called as a mnemonic or macro is, and those are the first word of a statement. */
static SpuEdit *replace_names(GBytes *source, const char *old_name, const char *name)
{
    SpuEdit *edit = spu_edit_new();
    gsize length;
    const char *text = g_bytes_get_data(source, &length);
    bool is_first = true;
    for (gsize at = 0; at < length;) {
        gsize end = end_of_name(text, at, length), next = end;
        if (end == at) {
            is_first |= text[at] == '\n' || text[at] == '\r' || text[at] == ';' || text[at] == ':';
            at = skip_other_text(text, at, length);
            continue;
        }
        while (next < length && (text[next] == ' ' || text[next] == '\t'))
            next++;
        bool is_mnemonic = is_first && (next == length || (text[next] != ':' && text[next] != '='));
        if (!is_mnemonic && end - at == strlen(old_name) && memcmp(text + at, old_name, end - at) == 0)
            spu_edit_splice(edit, at, end, name, -1);
        is_first = false;
        at = end;
    }
    return edit;
}

static bool has_symbol(const SpuProgram *program, const char *name)
{
    for (guint i = 0; i < program->n_symbols; i++)
        if (g_strcmp0(program->symbols[i].name, name) == 0)
            return true;
    return false;
}

static bool is_only_renamed(const SpuProgram *before, const SpuProgram *after, const char *old_name)
{
    return memcmp(before->image, after->image, SPU_LOCAL_STORE_SIZE) == 0 && before->n_symbols == after->n_symbols &&
           before->n_relocations == after->n_relocations && !has_symbol(after, old_name);
}

SpuEdit *spu_rename_label(const SpuRevision *revision, const SpuSymbol *label, const char *name, SpuMessages *messages)
{
    if (!is_name(name)) {
        spu_error(messages, "bad-name", NULL,
                  N_("“%s” is no name. Use letters, digits, dots and underscores, and begin with no digit."), name);
        return NULL;
    }
    if (has_symbol(revision->program, name)) {
        spu_error(messages, "bad-name", NULL, N_("The file has a symbol %s already. Choose another name."), name);
        return NULL;
    }
    g_autoptr(GBytes) plain = spu_bytes_without_mark(revision->source);
    gsize mark = g_bytes_get_size(revision->source) - g_bytes_get_size(plain);
    g_autoptr(SpuEdit) edit = replace_names(plain, label->name, name);
    for (guint i = 0; i < edit->splices->len; i++) {
        g_array_index(edit->splices, SpuSplice, i).begin += mark;
        g_array_index(edit->splices, SpuSplice, i).end += mark;
    }
    g_autoptr(GBytes) text = spu_edit_apply(edit, revision->source);
    g_autoptr(SpuRevision) after = spu_revision_new(text, &revision->options, &revision->analysis->model, NULL);
    if (after && is_only_renamed(revision->program, after->program, label->name))
        return g_steal_pointer(&edit);
    spu_error(messages, "not-renamed", NULL,
              N_("Renaming %s would change the program: an included file or a macro names it too, or means something "
                 "else by the new name."),
              label->name);
    return NULL;
}
