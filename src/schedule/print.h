/* One scheduled instruction as a line of source, in the user's own spelling and style. */
#pragma once
#include "schedule/code.h"
#include "schedule/passage.h"

/* The symbol for the register in @field of @item, if that stands in for one that the user has named: "px_17" for a
 * value of $px in $17. Else NULL. The caller frees it. */
char *spu_register_alias(const SpuPassage *passage, const SpuItem *item, SpuOperand field);

/* @target and @hinted name the item's labels. With a NULL @target, a branch keeps the one it had. */
void spu_print_item(const SpuPassage *passage, const SpuItem *item, const char *hinted, const char *target,
                    GString *out);
/* A whole line. */
void spu_print_directive(const SpuPassage *passage, const char *name, const char *operands, GString *out);
/* Ends the line that @out ends with by the comment of @written and by @tag. Either may be NULL. */
void spu_print_line_end(const SpuPassage *passage, const SpuWritten *written, const char *tag, GString *out);
