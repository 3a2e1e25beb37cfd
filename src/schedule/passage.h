/* The source text of a loop or block, taken apart so that it can be put together in another order. */
#pragma once
#include "isa/registers.h"
#include "rewrite/change.h"

/* One word of the passage. */
typedef struct {
    char *text;                       /* as written; NULL if that no longer means the same, and for padding */
    char *operands[SPU_MAX_OPERANDS]; /* likewise */
    char *above;                      /* whole lines of comments, labels and annotations; or NULL */
    char *comment;                    /* on its own line; or NULL */
    guint comment_column;
} SpuWritten;

typedef struct {
    const char *ending;
    char *indent;
    guint operand_column; /* from the mnemonic's start; 0 where a tab leads to the operands */
    guint comment_column;
    bool spaces_operands;
} SpuStyle;

typedef struct {
    SpuRevision *revision;
    guint32 first, last;
    bool is_loop;
    gsize begin, end; /* the bytes that new code replaces */
    SpuStyle style;

    /* The closing branch's label, if no other code enters by it: a prologue can then go ahead of it. */
    const SpuSymbol *label;
    GString *head;            /* the lines from that label to the first instruction */
    guint32 hint;             /* one outside that names the closing branch and that label, or SPU_NO_ADDRESS */
    const SpuStatement *note; /* that gives the loop's pixels, or NULL */
    guint32 entry;            /* where the loop is entered, which may be in its middle */
    GString *entry_labels;    /* the lines of the labels there, if so */
    GString *assignments;     /* every .set, in order, to go ahead of the code */
    SpuWritten *written;      /* by (address - first) / 4, and one more for what follows the last */
    char *names[SPU_N_REGISTERS];
} SpuPassage;

/* If the text cannot be rearranged, returns NULL and sets @obstacle to why, and what to change. */
SpuPassage *spu_passage_new(SpuRevision *revision, guint32 first, guint32 last, bool is_loop, SpuPhrase **obstacle);
void spu_passage_free(SpuPassage *self);

/* For a loop without inner branches: the one place where it is entered; SPU_NO_ADDRESS if there are more. */
guint32 spu_loop_entry(const SpuFlow *flow, const SpuLoop *loop);
/* The column that follows @length bytes of a line. */
guint spu_column_after(const char *line, gsize length);

static inline const SpuWritten *spu_passage_at(const SpuPassage *self, guint32 address)
{
    return &self->written[(address - self->first) / 4];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuPassage, spu_passage_free)
