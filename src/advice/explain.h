/* The model's results in plain words. The caller frees each phrase. */
#pragma once
#include "analysis/figures.h"
#include "base/phrase.h"

/* The next two take any timeline whose origins are addresses in @program: a settled iteration's, with its ghosts, a
 * preview's or a run's. Each is a clause whose subject is the instruction of event @index. */

/* As in "waits 4 cycles for $12, loaded on line 18". NULL if it does not stall. */
SpuPhrase *spu_explain_stall(const SpuProgram *program, const SpuTimeline *timeline, guint index);
/* Why it has its cycle to itself, as in "cannot pair with line 19: both use the even pipe". NULL if it shares it. */
SpuPhrase *spu_explain_pairing(const SpuProgram *program, const SpuTimeline *timeline, guint index);

/* One sentence: what limits the selection, and how far it is from its bound. NULL if it has no code. */
SpuPhrase *spu_explain_bottleneck(const SpuFigures *figures);
/* Which path a loop's steady figure is for. NULL if there is only one, and it calls nothing. */
SpuPhrase *spu_explain_path(const SpuAnalysis *analysis, const SpuSelection *selection);
/* The unmeasured rules (SpuAssumptions) that a figure rests on. NULL if there are none. */
SpuPhrase *spu_explain_assumptions(guint assumptions);

/* What the instruction does, in one line and in the source's own names. @program may be NULL. */
SpuPhrase *spu_explain_operation(const SpuProgram *program, const SpuStep *step);
/* Its pipe and latency, as a sentence. */
SpuPhrase *spu_explain_timing(const SpuCpu *cpu, const SpuInsn *insn);
/* Both for any instruction of that @op, with its operands named as spu_explain_operands() names them. */
SpuPhrase *spu_explain_op(const SpuCpu *cpu, SpuOp op);
/* As in "rt, offset(ra)". No words to translate; the caller frees it. */
char *spu_explain_operands(SpuOp op);
/* Its word and fields, as in "0x1c034619: op=0x1c rt=25 ra=12 i10=13". No words to translate; the caller frees it. */
char *spu_explain_encoding(const SpuInsn *insn);
