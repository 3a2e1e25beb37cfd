#include "transform/move/expansions.h"

static gint32 find_sibling(const SpuProgram *program, gint32 from, const SpuStatement *model)
{
    int direction = model->begin < program->statements[from].begin ? -1 : 1;
    while (from != SPU_NONE && program->statements[from].begin != model->begin)
        from = spu_statement_sibling(program, from, direction);
    return from;
}

GArray *spu_span_expansions(const SpuProgram *program, const SpuSpan *span)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(SpuSpan));
    if (span->parent == SPU_NONE)
        return g_array_append_vals(spans, span, 1);
    const SpuStatement *first = &program->statements[span->begin];
    const SpuStatement *last = &program->statements[spu_statement_within(program, span->end - 1, span->parent)];
    for (gint32 i = 0; i < (gint32)program->n_statements; i++) {
        const SpuStatement *statement = &program->statements[i];
        if (statement->begin != first->begin || statement->end != first->end || statement->file != first->file)
            continue;
        gint32 end = find_sibling(program, i, last);
        SpuSpan twin;
        if (end != SPU_NONE && spu_span_of_statements(program, i, end, &twin))
            g_array_append_val(spans, twin);
    }
    return spans;
}

bool spu_span_find_twin(const SpuProgram *program, const SpuSpan *span, const SpuStatement *model, SpuSpan *twin)
{
    gint32 sibling = find_sibling(program, span->begin, model);
    return sibling != SPU_NONE && spu_span_of_statements(program, sibling, sibling, twin);
}
