/* The words for what stands in a move's way. Lines are those of the text that moves: inside an expansion, the
 * definition's. Each adds an error at the line in the way, and returns false. */
#pragma once
#include "analysis/dependence.h"
#include "rewrite/span.h"

typedef struct {
    const SpuProgram *program;
    const SpuSpan *span;
    SpuMessages *messages;
} SpuRefusal;

bool spu_refuse_conflict(const SpuRefusal *self, SpuConflict conflict, guint32 moved, guint32 crossed);
bool spu_refuse_statement(const SpuRefusal *self, gint32 statement);
/* The edge of a block, which is entered at @address. */
bool spu_refuse_entrance(const SpuRefusal *self, guint32 address);
bool spu_refuse_end_of_code(const SpuRefusal *self, guint32 last_passed);
bool spu_refuse_moving_branch(const SpuRefusal *self, guint32 moved);
/* For an instruction that would execute where it did not, beyond the branch at @branch. */
bool spu_refuse_side_effect(const SpuRefusal *self, guint32 moved, guint32 branch);
bool spu_refuse_early_flags(const SpuRefusal *self, guint32 moved, guint32 branch);
/* With @is_passed_on, only code that the file does not show may read it. */
bool spu_refuse_live_result(const SpuRefusal *self, guint32 moved, guint32 branch, bool is_passed_on);
bool spu_refuse_pin(const SpuRefusal *self, const SpuAnalysis *analysis, guint32 address);
bool spu_refuse_no_prologue(const SpuRefusal *self, guint32 loop_top);
