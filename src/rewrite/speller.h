/* Spells instructions as the user does at one place in the text. */
#pragma once
#include "rewrite/rewrite-private.h"

typedef struct {
    const SpuRewrite *rewrite;
    const SpuRevision *revision;
    GHashTable *assignments; /* of spu_assignments_new() */
    gint32 position;         /* the statement before which the new text is read */

    const char *ending;
    char *indent;
    guint operand_column; /* from the mnemonic's start; 0 where a tab leads to the operands */
    guint comment_column;
    bool spaces_operands, is_upper_case;
    char *registers[SPU_N_REGISTERS];
    GHashTable *aliases;  /* the new names of registers that have been used */
    GString *definitions; /* their .equ lines */
} SpuSpeller;

/* Learns from the statements from @first up to @end, and from those near them. */
void spu_speller_init(SpuSpeller *self, const SpuArrangement *arrangement, GHashTable *assignments,
                      const SpuStatement *first, const SpuStatement *end);
/* Learns the names of registers from the old instruction at @origin too, which may be SPU_NO_ADDRESS. */
void spu_speller_learn_names(SpuSpeller *self, guint32 origin);
void spu_speller_clear(SpuSpeller *self);

/* Without indent or line end. @target and @hinted, unless they are NULL, are the text of those operands. */
void spu_speller_instruction(SpuSpeller *self, const SpuPiece *piece, const char *target, const char *hinted,
                             GString *out);
/* A whole line. */
void spu_speller_directive(const SpuSpeller *self, GString *out, const char *name, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Adds at least one space, up to @column of the last line. */
void spu_pad_line(GString *out, guint column);
/* The column that follows @length bytes of a line. */
guint spu_count_columns(const char *line, gsize length);

/* The operand that holds a number or an address, or SPU_OPERAND_NONE. */
SpuOperand spu_immediate_operand(SpuOp op);
/* The symbol that @piece has from its origin for that operand, or NULL. */
const SpuRelocation *spu_lent_relocation(const SpuProgram *program, const SpuPiece *piece);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuSpeller, spu_speller_clear)
