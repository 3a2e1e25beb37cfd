/* Instructions as the text has them: statements side by side, in the file or in one expansion, and the places between
 * them where text can go. Statements are named by index. */
#pragma once
#include "program/program.h"

typedef struct {
    gint32 parent;       /* the call that they come from, or SPU_NONE */
    gint32 begin, end;   /* with all that they expand to; @end is past the last */
    guint32 first, last; /* their instructions */
} SpuSpan;

/* The outermost statements that make exactly the instructions from @first to @last. */
bool spu_span_find(const SpuProgram *program, guint32 first, guint32 last, SpuSpan *span, SpuMessages *messages);
/* From one statement to a later sibling. False if they make no instruction. */
bool spu_span_of_statements(const SpuProgram *program, gint32 first, gint32 last, SpuSpan *span);

/* @statement or the call around it, whichever comes directly from @parent; SPU_NONE if it lies outside @parent. */
gint32 spu_statement_within(const SpuProgram *program, gint32 statement, gint32 parent);
/* The statement of the same parent that the text has next (@direction 1) or before (-1). SPU_NONE at the end of an
 * expansion, and of one pass of a repeat. */
gint32 spu_statement_sibling(const SpuProgram *program, gint32 statement, int direction);
/* The first statement after all that @statement expands to. */
gint32 spu_statement_end(const SpuProgram *program, gint32 statement);

/* The statement of @parent before which new code runs just ahead of the instruction at @address, whichever way that is
 * reached. It is the instruction's own, or the label by which a hint names it. NULL if there is none. */
const SpuStatement *spu_anchor_before(const SpuProgram *program, guint32 address, gint32 parent);
const SpuStatement *spu_anchor_after(const SpuProgram *program, guint32 address, gint32 parent);
/* The statement before which code runs on the way into the loop whose top is at @address: ahead of the labels by which
 * it comes back, of its alignment and of its note. NULL if a function begins at such a label. */
const SpuStatement *spu_anchor_ahead(const SpuProgram *program, guint32 address);
