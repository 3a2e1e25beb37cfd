#include "rewrite/names.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.$"

char *spu_take_name(const char **text)
{
    const char *begin = *text + strcspn(*text, NAME_CHARACTERS);
    *text = begin + strspn(begin, NAME_CHARACTERS);
    begin += *begin == '$';
    return *begin ? g_strndup(begin, *text - begin) : NULL;
}

char *spu_assigned_name(const SpuStatement *statement, const char **value)
{
    const char *text = statement->text;
    if (statement->kind != SPU_STATEMENT_ASSIGNMENT && (statement->kind != SPU_STATEMENT_DEFINITION || *text != '#'))
        return NULL;
    char *name = spu_take_name(&text);
    if (text[strspn(text, " ")] != '=') {
        g_free(name);
        name = spu_take_name(&text);
    }
    if (value)
        *value = text + strspn(text, " ,=");
    return name;
}

GHashTable *spu_assignments_new(const SpuProgram *program)
{
    GHashTable *assignments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (gint32 i = 0; i < (gint32)program->n_statements; i++) {
        g_autofree char *name = spu_assigned_name(&program->statements[i], NULL);
        GArray *list = name ? g_hash_table_lookup(assignments, name) : NULL;
        if (name && !list)
            g_hash_table_insert(assignments, g_steal_pointer(&name), list = g_array_new(FALSE, FALSE, sizeof i));
        if (list)
            g_array_append_val(list, i);
    }
    return assignments;
}

char *spu_written_text(const SpuRevision *revision, const SpuStatement *statement)
{
    const char *source = g_bytes_get_data(revision->source, NULL);
    return statement->file == 0 ? g_strndup(source + statement->begin, statement->end - statement->begin)
                                : g_strdup(statement->text);
}
