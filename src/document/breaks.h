/* Where the user wants a document's runs to pause. Lines follow the text through edits, and all of it is kept in the
 * file's memo. Main thread only. */
#pragma once
#include "document/document.h"
#include "document/memo.h"

/* These numbers are stored. */
typedef enum {
    SPU_BREAK_AT_LINE,          /* of the text that is edited, be it assembly or C */
    SPU_BREAK_AT_COMPILED_LINE, /* of the assembly that C compiles to */
    SPU_BREAK_AT_PLACE,         /* a label, an address or FILE:LINE */
    SPU_BREAK_ON_LOCAL,         /* a watchpoint, as ADDR:LENGTH */
    SPU_BREAK_ON_MAIN,
    SPU_N_BREAK_KINDS,
} SpuBreakKind;

typedef struct {
    SpuBreakKind kind;
    guint line;
    char *where; /* of a line, its text */
    bool is_enabled;
    guint64 count;   /* it holds from this execution on; 0 is as 1 */
    char *condition; /* as in "$3==16", or empty */
} SpuBreak;

/* Signal "changed" (). */
#define SPU_TYPE_BREAK_LIST (spu_break_list_get_type())
G_DECLARE_FINAL_TYPE(SpuBreakList, spu_break_list, SPU, BREAK_LIST, GObject)

/* With what @memo holds. A line that has moved meanwhile is found by its text. */
SpuBreakList *spu_break_list_new(SpuDocument *document, SpuMemo *memo);

/* SpuBreak *. The array lasts as long as the list. */
const GPtrArray *spu_break_list_get_all(SpuBreakList *self);
/* Or NULL. */
const SpuBreak *spu_break_list_at_line(SpuBreakList *self, SpuBreakKind kind, guint line);

/* A line without code stands for the next that has. False if there is none. */
bool spu_break_list_toggle_line(SpuBreakList *self, SpuBreakKind kind, guint line);
/* In any @program whose first file is the document. */
void spu_break_list_add_instruction(SpuBreakList *self, const SpuProgram *program, guint32 address);
/* Of any kind but a line. One that is there already is enabled. */
void spu_break_list_add(SpuBreakList *self, SpuBreakKind kind, const char *where);
void spu_break_list_remove(SpuBreakList *self, guint index);
void spu_break_list_change(SpuBreakList *self, guint index, bool is_enabled, guint64 count, const char *condition);

/* A SpuBreak by each address that has one. It holds until the list changes. */
GHashTable *spu_break_list_locate(SpuBreakList *self, const SpuProgram *program);
/* The enabled ones (SpuBreak *), for another thread. */
GPtrArray *spu_break_list_copy(SpuBreakList *self);
/* Appends to the arrays, of SpuBreakpoint and SpuWatchpoint. @program's first file is the document. */
bool spu_break_resolve(const SpuBreak *self, const SpuProgram *program, GArray *breakpoints, GArray *watchpoints,
                       SpuMessages *messages);
