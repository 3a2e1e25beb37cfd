/* A move that is named by line numbers. */
#include "rewrite/lines.h"
#include "transform/move/commands.h"
#include "transform/move/move-private.h"

static bool makes_code(const SpuProgram *program, gint32 index, guint line)
{
    const SpuStatement *statement = &program->statements[index];
    SpuSpan span;
    return statement->file == 0 && statement->line == line && statement->kind != SPU_STATEMENT_ALIGN &&
           spu_span_of_statements(program, index, index, &span);
}

static bool refuse_line(const SpuProgram *program, guint line, SpuMessages *messages)
{
    return spu_error(messages, "no-instruction", &(SpuPosition){.file = program->files->pdata[0], .line = line},
                     N_("line %u holds no instruction; choose a line that does"), line);
}

/* The statements of @line, in the expansion of it that is nearest to statement @near. */
static bool find_line(const SpuProgram *program, guint line, gint32 near, SpuSpan *span, SpuMessages *messages)
{
    gint32 first = SPU_NONE;
    for (gint32 i = 0; i < (gint32)program->n_statements; i++) {
        bool is_nearer = first == SPU_NONE || (program->statements[i].begin == program->statements[first].begin &&
                                               program->statements[i].parent == program->statements[near].parent &&
                                               program->statements[first].parent != program->statements[near].parent);
        if (is_nearer && makes_code(program, i, line))
            first = i;
    }
    if (first == SPU_NONE)
        return refuse_line(program, line, messages);
    gint32 last = first;
    for (gint32 i = first; i != SPU_NONE && program->statements[i].line == line;
         i = spu_statement_sibling(program, i, 1))
        if (makes_code(program, i, line))
            last = i;
    return spu_span_of_statements(program, first, last, span) || spu_span_of_statements(program, first, first, span);
}

/* For a line without instructions, such as a label or a comment: the last place on the way to it from @span. */
static bool find_place_near(const SpuProgram *program, const SpuSpan *span, guint line, SpuMovePlace *place)
{
    const SpuStatement *statements = program->statements;
    int way = line > statements[span->begin].line ? 1 : -1;
    bool passed_label = false;
    SpuSpan beside = *span;
    for (gint32 i = span->begin; i != SPU_NONE; i = spu_statement_sibling(program, i, way)) {
        bool is_beyond = (statements[i].line >= line) == (way > 0);
        if (is_beyond && !passed_label)
            break;
        if (statements[i].kind == SPU_STATEMENT_LABEL && !is_beyond)
            passed_label = true;
        if (!makes_code(program, i, statements[i].line))
            continue;
        spu_span_of_statements(program, i, i, &beside);
        passed_label = false;
        if (is_beyond) {
            way = -way;
            break;
        }
    }
    *place = way > 0 ? (SpuMovePlace){SPU_PLACE_AFTER, beside.last} : (SpuMovePlace){SPU_PLACE_BEFORE, beside.first};
    return !passed_label;
}

/* The loop that the span is in, else its block. */
static SpuSelection choose_judge(const SpuAnalysis *analysis, const SpuSpan *span)
{
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, span->first);
    const SpuBlock *block = spu_flow_block_at(analysis->flow, span->first);
    if (loop)
        return spu_selection_of_loop(analysis, loop);
    return (SpuSelection){.kind = SPU_SELECTION_LINES, .first = block->first, .last = block->last, .pixels = 1};
}

SpuChange *spu_move_line(SpuRevision *revision, guint line, guint before_line, SpuMoveFlags flags,
                         const SpuPromises *promises, SpuMessages *messages)
{
    SpuSpan span = {0}, before = {0};
    if (!find_line(revision->program, line, 0, &span, messages))
        return NULL;
    SpuMovePlace place;
    bool stays;
    if (find_line(revision->program, before_line, span.begin, &before, NULL)) {
        place = (SpuMovePlace){SPU_PLACE_BEFORE, before.first};
        stays = line == before_line || (before.begin == span.end && before_line == line + 1);
    } else if (spu_line_offset(revision->source, before_line) < g_bytes_get_size(revision->source) &&
               find_place_near(revision->program, &span, before_line, &place)) {
        stays = place.address >= span.first && place.address <= span.last;
    } else {
        refuse_line(revision->program, before_line, messages);
        return NULL;
    }
    SpuSelection selection = choose_judge(revision->analysis, &span);
    if (stays) {
        const SpuBlock *block = spu_flow_block_at(revision->analysis->flow, span.first);
        SpuProposal *padded = flags & SPU_MOVE_KEEP_PAIRS
                                  ? spu_propose_repad(revision, &selection, block->first, block->last, NULL)
                                  : NULL;
        return spu_prove_edit(padded ? padded : spu_proposal_new(revision, spu_edit_new(), messages), promises, NULL,
                              messages);
    }
    g_autoptr(SpuDrag) drag = spu_drag_new_of_span(revision, &selection, &span, flags, promises);
    return spu_drag_drop(drag, place, NULL, messages);
}
