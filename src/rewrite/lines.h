/* Lines of source bytes, for edits that keep the user's layout. */
#pragma once
#include "rewrite/revision.h"

/* The byte that ends each line, after a CR or not. */
char spu_line_break(GBytes *source);
/* The offset at which the line holding @offset starts (after a BOM), and that just past its line end. */
gsize spu_line_start(GBytes *source, gsize offset);
gsize spu_line_end(GBytes *source, gsize offset);
/* Lines count from 1. Past the last, the text's length. */
gsize spu_line_offset(GBytes *source, guint line);
guint spu_line_number(GBytes *source, gsize offset);
/* "\r\n", "\n" or "\r", as the line at @offset has it. */
const char *spu_line_ending(GBytes *source, gsize offset);
/* The blanks that start an instruction's line near @statement: its own, or a tab. The caller frees them. */
char *spu_line_indent(GBytes *source, const SpuStatement *statement);

/* Past the blanks and semicolons at @offset. */
gsize spu_skip_separators(GBytes *source, gsize offset);
bool spu_is_blank(GBytes *source, gsize begin, gsize end);
/* Whether a part of one line holds nothing but blanks, semicolons and comments that end within it. */
bool spu_is_only_comment(GBytes *source, gsize begin, gsize end);

/* These take a statement that is written in the revision's own file. @text is one statement without indent or line
 * end, and gets a line of its own where the layout allows; a label, which ends in ':', is not indented. */
void spu_edit_insert_before(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement,
                            const char *text);
void spu_edit_insert_after(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement, const char *text);
/* Removes its line too, if nothing else is on it. A comment stays. */
void spu_edit_remove(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement);
/* Widens the deletions that end a line over the semicolons and blanks that they would leave. Add nothing after it. */
void spu_edit_tidy(SpuEdit *edit, GBytes *source);
/* A label that the program does not have yet: @stem, or @stem and a number. The caller frees it. */
char *spu_fresh_label(const SpuProgram *program, const char *stem);
