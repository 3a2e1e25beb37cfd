#include "transform/move/doubts.h"

#include "rewrite/names.h"

struct SpuDoubts {
    GHashTable *names; /* that the span's text has */
    gint32 definer;
};

static bool defines(const SpuStatement *statement)
{
    return statement->kind == SPU_STATEMENT_ASSIGNMENT || statement->kind == SPU_STATEMENT_DEFINITION;
}

SpuDoubts *spu_doubts_new(const SpuProgram *program, const SpuSpan *span)
{
    SpuDoubts *self = g_new(SpuDoubts, 1);
    *self = (SpuDoubts){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), SPU_NONE};
    for (gint32 i = span->begin; i < span->end; i++) {
        const char *text = program->statements[i].text;
        if (defines(&program->statements[i]) && self->definer == SPU_NONE)
            self->definer = i;
        for (char *name; (name = spu_take_name(&text));)
            g_hash_table_add(self->names, name);
    }
    return self;
}

void spu_doubts_free(SpuDoubts *self)
{
    if (self)
        g_hash_table_unref(self->names);
    g_free(self);
}

static bool has_name(const SpuDoubts *self, const char *name, const char *suffix)
{
    g_autofree char *whole = g_strconcat(name, suffix, NULL);
    return g_hash_table_contains(self->names, whole);
}

bool spu_doubts_concern(const SpuDoubts *self, const SpuStatement *statement)
{
    if (statement->kind != SPU_STATEMENT_ASSIGNMENT && statement->kind != SPU_STATEMENT_LABEL)
        return defines(statement);
    const char *text = statement->text;
    g_autofree char *first = spu_take_name(&text);
    if (!first)
        return true;
    if (statement->kind == SPU_STATEMENT_LABEL)
        return g_ascii_isdigit(*first) && (has_name(self, first, "f") || has_name(self, first, "b"));
    /* The name that is assigned comes first, or after a directive. */
    g_autofree char *second = spu_take_name(&text);
    return has_name(self, first, "") || (*first == '.' && second && has_name(self, second, ""));
}

gint32 spu_doubts_find_inside(const SpuDoubts *self)
{
    return self->definer;
}
