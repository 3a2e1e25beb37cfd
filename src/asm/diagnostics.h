/* The assembler's messages. One that a macro or repeat would give again and again is given once for each call. */
#pragma once
#include "asm/assembler.h"

SpuPosition asm_position(const Assembler *self, Spot spot);

/* The formats are as for spu_phrase_new(). Each returns false, for the caller to return. */
bool asm_error(Assembler *self, Spot spot, const char *kind, const char *format, ...) G_GNUC_PRINTF(4, 5);
bool asm_warning(Assembler *self, Spot spot, const char *kind, const char *format, ...) G_GNUC_PRINTF(4, 5);
/* An error of the kind "limit", after which nothing more is assembled. */
bool asm_abandon(Assembler *self, Spot spot, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether a message would only be counted, so that a search for advice would be wasted. */
bool asm_messages_are_full(const Assembler *self, SpuSeverity severity);
void asm_report_oddities(Assembler *self, const Scanner *scanner);

/* Counts work against the limits on expansion. Returns false past one. */
bool asm_spend(Assembler *self, guint64 statements, guint64 bytes);
