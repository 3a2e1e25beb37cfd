/* The one form of changed code. Moves, remedies and the optimizer all say here what is to stand where, and only the
 * writer makes text of it:
 *
 *     SpuRewrite *rewrite = spu_rewrite_new(revision);
 *     SpuStretch *code = spu_rewrite_replace(rewrite, loop->first, loop->last);
 *     SpuLabelId kernel = spu_rewrite_label(rewrite, "kernel"), rest = spu_rewrite_label(rewrite, "rest");
 *     spu_rewrite_take_name(rewrite, kernel, loop->first);
 *     spu_rewrite_anchor(rewrite, kernel, loop->first, split);
 *     spu_stretch_add(code, insn, origin)->target = rest;      ... the guard and the prologue
 *     spu_stretch_align(code, 3);
 *     spu_stretch_label(code, kernel);                         ... the kernel, each piece with its cycle
 *     spu_stretch_label(code, rest);
 *     spu_stretch_keep(code, loop->first, loop->last)->target = rest;
 *
 * spu_arrangement_new() then times it, spu_rewrite_write() writes it, and spu_change_prove() proves it.
 *
 * Leave out no-ops, hints and hbrp. Pieces that have cycles are padded so that they issue in them, a branch with
 * @wants_hint gets a hint, old hints are aimed again or retired, and every hinted run gets the guards that it needs. */
#pragma once
#include "rewrite/change.h"

typedef struct SpuRewrite SpuRewrite;
/* What stands in the place of some old words, or between two. Its Rewrite owns it. */
typedef struct SpuStretch SpuStretch;
/* A symbolic operand: a new label, a place in the old code, a symbol or a constant. They count from 1. */
typedef guint SpuLabelId;

#define SPU_NO_LABEL 0u

typedef enum { SPU_PIECE_INSTRUCTION, SPU_PIECE_LABEL, SPU_PIECE_ALIGNMENT, SPU_PIECE_COMMENT } SpuPieceKind;

typedef struct {
    SpuPieceKind kind;
    SpuInsn insn; /* with real registers; a field that a label fills is ignored */
    /* The old instruction that it stands for, anywhere in the Program, or SPU_NO_ADDRESS. It lends its comments, and
     * its spelling of each operand that has not changed. Without a @target, it lends its symbol too. */
    guint32 origin;
    SpuLabelId target; /* for the immediate operand, in any instruction; of a LABEL, the one that is placed */
    gint32 addend;     /* to @target. In ilhu and iohl, the sum's high and low half are meant. */
    SpuLabelId hinted; /* of a hint that is placed by hand: the label on its branch */
    /* The cycle that it is scheduled for, or SPU_NONE to leave it unpadded. Only differences between neighbours count:
     * the same cycle is a pair, in either order, and a lower one begins a new run. */
    gint32 cycle;
    bool wants_hint; /* a branch, call or return that is likely to be taken */
    bool is_home;    /* of several with one origin, this gets the comment lines above that; else the first does */
    bool is_kept;    /* spu_stretch_keep() made it */
    /* The statement whose own text spu_stretch_quote() has made it for, or SPU_NONE. */
    gint32 statement;
    /* By field: the old register whose name suits the value, so that $px in $17 is written $px_17. */
    guint8 namesakes[SPU_OPERAND_RC + 1];
    guint8 alignment_power;
    const char *text; /* a COMMENT, or a tag for an instruction's line, such as "i+1"; see spu_rewrite_text() */
} SpuPiece;

typedef enum {
    SPU_WRITING_EXACT = 1 << 0,         /* add no hint or guard, and spell no label anew: refuse instead */
    SPU_WRITING_WITH_COMMENTS = 1 << 1, /* the comment lines above a statement move with it */
    SPU_WRITING_ANY_SETTING = 1 << 2,   /* the change is right whatever the settings are, so none is guarded */
    SPU_WRITING_ONLY_ADDRESSES =
        1 << 3,                    /* it relies only on conditions, and on the addresses in the blocks that change */
    SPU_WRITING_IN_PLACE = 1 << 4, /* where addresses are fixed, refuse rather than make an annex */
    /* With ANY_SETTING or ONLY_ADDRESSES: it also takes two names for two registers, which a switch may make one. */
    SPU_WRITING_NAMES_APART = 1 << 5,
} SpuWritingFlags;

SpuRewrite *spu_rewrite_new(SpuRevision *revision);
void spu_rewrite_free(SpuRewrite *self);
void spu_rewrite_set_flags(SpuRewrite *self, SpuWritingFlags flags);
/* The stretches that lie in the expansion of this @call are written in its definition. Those of every other expansion
 * must say the same, and be marked by spu_stretch_echo(). */
void spu_rewrite_edit_definition(SpuRewrite *self, gint32 call);
void spu_stretch_echo(SpuStretch *self);
/* A string that lives as long as @self. */
const char *spu_rewrite_text(SpuRewrite *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Why the words from @first to @last cannot be replaced, and what to change; else NULL. Ask before searching. The
 * caller frees it. */
SpuPhrase *spu_rewrite_obstacle(SpuRevision *revision, guint32 first, guint32 last);

/* Whether the word is a no-op that an edit may take out of the text. */
bool spu_is_spare_nop(const SpuAnalysis *analysis, guint32 address);

/* Stretches may be opened and filled in any order, but must not overlap. */

/* Control that went to @first goes to the stretch's start, and its end falls into the word after @last, which keeps
 * its address modulo 8 if any piece has a cycle. A macro call that it touches is written out. Where addresses are fixed
 * and it does not fit, its whole function goes to an annex in spu_room(). */
SpuStretch *spu_rewrite_replace(SpuRewrite *self, guint32 first, guint32 last);
/* Takes whole statements out, and leaves their labels. Nothing can be added to the result. */
SpuStretch *spu_rewrite_remove(SpuRewrite *self, guint32 first, guint32 last);

typedef enum {
    SPU_INSERT_AHEAD,  /* of the labels by which a loop comes back to the instruction */
    SPU_INSERT_BEFORE, /* it runs whenever the instruction does */
    SPU_INSERT_AFTER,  /* it runs when the instruction falls through; after a "br" or "bi", only if it is branched to */
} SpuInsertion;

SpuStretch *spu_rewrite_insert(SpuRewrite *self, guint32 address, SpuInsertion where);

/* A new label, to be placed once. @role ends its name: "kernel" gives ".Lloop_kernel". */
SpuLabelId spu_rewrite_label(SpuRewrite *self, const char *role);
/* Where control that went to the old @address goes now; a branch that has only its origin means this too. Inside a
 * replaced stretch it may be placed, and is otherwise by the home of that instruction. */
SpuLabelId spu_rewrite_place(SpuRewrite *self, guint32 address);
/* One of the Program's symbols, by index. */
SpuLabelId spu_rewrite_symbol(SpuRewrite *self, gint32 symbol);
/* A read-only quadword, for lqr. Equal values share one. @role is as above. */
SpuLabelId spu_rewrite_constant(SpuRewrite *self, const SpuWords *value, const char *role);
/* The user's label at the old @address, with its "# spuvis:" note, moves to the new @label, unless other code enters by
 * it. So the name of a loop can go to its kernel. */
void spu_rewrite_take_name(SpuRewrite *self, SpuLabelId label, guint32 address);
/* The loop at @label does this many iterations of the loop at the old @address in a pass, so its pixels are noted. */
void spu_rewrite_note_iterations(SpuRewrite *self, SpuLabelId label, guint32 address, guint iterations);
/* New code calls @reg by a name made from @role, which an .equ defines. */
void spu_rewrite_name_register(SpuRewrite *self, guint reg, const char *role);
/* For the proof, as in SpuAnchor: at @label, the old code is at @before. */
void spu_rewrite_anchor(SpuRewrite *self, SpuLabelId label, guint32 before, SpuRegisters split);

/* These append. The piece that is returned may be changed until the next is added. */
SpuPiece *spu_stretch_add(SpuStretch *self, SpuInsn insn, guint32 origin);
/* The old instructions as they are, with their no-ops, hints and alignment. A branch to a label past @first and up to
 * @last stays within this copy. Returns the last. */
SpuPiece *spu_stretch_keep(SpuStretch *self, guint32 first, guint32 last);
/* In an insertion: the instruction or call with that index, as it is written. If it @moves, it is taken from its place
 * with its comments. Returns the last piece; only a lone instruction's may be changed. */
SpuPiece *spu_stretch_quote(SpuStretch *self, gint32 statement, bool moves);
void spu_stretch_label(SpuStretch *self, SpuLabelId label);
void spu_stretch_align(SpuStretch *self, guint power);
/* A line of its own, in English and without the "#". */
void spu_stretch_comment(SpuStretch *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The text, assembled. Fails with the kind "cannot-write" if it has no room, or would break a distance that the program
 * relies on. If the new code depends on a setting, the text refuses to assemble under another value. */
SpuProposal *spu_rewrite_write(const SpuRewrite *self, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRewrite, spu_rewrite_free)
