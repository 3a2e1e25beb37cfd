/* The names that the user gives to addresses in a binary. They are labels in its disassembly, however they got there,
 * and its memo keeps them for as long as the binary's bytes stay the same. */
#pragma once
#include "document/document.h"
#include "document/memo.h"

/* Disassembles @input again if @memo has names for it. @options are those that it was opened with. */
void spu_given_names_restore(SpuMemo *memo, SpuInput *input, const SpuInputOptions *options);
/* Notes the labels that @document has now. */
void spu_given_names_keep(SpuMemo *memo, SpuDocument *document);
/* Makes @name the label at @address of the current @document, in place of one that is not the binary's own. */
SpuEdit *spu_given_names_edit(SpuDocument *document, guint32 address, const char *name, SpuMessages *messages);
