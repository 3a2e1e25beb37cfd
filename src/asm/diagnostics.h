/* The assembler's messages. One that a macro or repeat would give again and again is given once for each call. */
#pragma once
#include "asm/assembler.h"
#include "base/limits.h"

SpuPosition asm_position(const Assembler *self, Spot spot);

/* The formats are as for spu_phrase_new(). Each returns false, for the caller to return. */
bool asm_error(Assembler *self, Spot spot, const char *kind, const char *format, ...) G_GNUC_PRINTF(4, 5);
bool asm_warning(Assembler *self, Spot spot, const char *kind, const char *format, ...) G_GNUC_PRINTF(4, 5);
void asm_remark(Assembler *self, Spot spot, const char *kind, const char *format, ...) G_GNUC_PRINTF(4, 5);
/* An error of the kind "limit", after which nothing more is assembled. */
bool asm_abandon(Assembler *self, Spot spot, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* False if an error there would be dropped or only counted, so that a search for advice would be wasted. */
bool asm_would_show_error(const Assembler *self, Spot spot);
void asm_report_oddities(Assembler *self, const AsmScanner *scanner);
/* By the line of the outermost call, since some faults show only at the end of a pass. */
void asm_sort_messages(Assembler *self);

bool asm_report_overspending(Assembler *self);

/* Counts work against the limits on expansion. Returns false past one. */
static inline bool asm_spend(Assembler *self, guint64 statements, guint64 bytes)
{
    Assembly *assembly = self->assembly;
    assembly->statements_spent += statements;
    assembly->bytes_spent += bytes;
    return (assembly->statements_spent <= SPU_MAX_STATEMENTS && assembly->bytes_spent <= SPU_MAX_SOURCE_BYTES) ||
           asm_report_overspending(self);
}
