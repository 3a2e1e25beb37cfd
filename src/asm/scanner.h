/* Cuts source text into clauses: labels and statements with their comments removed, not yet understood. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef enum {
    CLAUSE_STATEMENT,
    CLAUSE_LABEL,
    CLAUSE_NOTE,
    CLAUSE_HASH_LINE, /* a line that begins with '#', from a scanner that keeps those */
    CLAUSE_CPP_DEFINITION,
    CLAUSE_CPP_CONDITIONAL,
} ClauseKind;

typedef enum {
    CLAUSE_CONTINUES_LINE = 1 << 0,
    CLAUSE_AFTER_SEMICOLON = 1 << 1,
    CLAUSE_NOT_ASCII = 1 << 2,
} ClauseFlags;

typedef struct Clause {
    const char *text; /* ends in NUL */
    /* The line or #include that became this clause and perhaps others, or NULL. It is listed as their CALL. */
    const struct Clause *call;
    const char *with_names; /* the text with the names that cpp has replaced by registers, or NULL */
    guint32 length;
    guint32 file, line, begin, end;
    guint8 kind;  /* ClauseKind */
    guint8 flags; /* ClauseFlags */
} Clause;

/* What the scanner read past, although GNU as would not, or not as the writer meant. */
typedef enum {
    ODDITY_SLASH_COMMENT,
    ODDITY_UNICODE_BLANK,
    ODDITY_CPP_DIRECTIVE,
    ODDITY_OPEN_COMMENT,
    N_ODDITIES,
} Oddity;

typedef struct {
    const char *start, *at, *end;
    GString *buffer;
    guint32 file, line;
    char newline;
    guint8 next_flags;
    bool keeps_hash_lines; /* and joins a line that ends in a backslash to the next, as cpp does */
    struct {
        guint32 line, offset; /* of the first of its kind; line 0 if there is none */
    } oddities[N_ODDITIES];
} AsmScanner;

/* @text needs no NUL, and must outlive the scan. A scanner that is all zeros may be started, and started again. */
void asm_scanner_start(AsmScanner *self, const char *text, gsize length, guint32 file);
void asm_scanner_clear(AsmScanner *self);
/* The clause's text lasts until the next call. Returns false at the end. */
bool asm_scanner_next(AsmScanner *self, Clause *clause);

/* Where byte @offset of a clause's @text lies in the @source that it was scanned from; NULL if @source reads
 * differently, as it does after a substitution. */
const char *asm_scanner_locate(const char *source, const char *source_end, const char *text, gsize offset);
/* What a line of the form "#word" is to cpp: one of the two CPP kinds, or else CLAUSE_HASH_LINE. */
ClauseKind asm_cpp_directive_kind(const char *word, const char *end);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AsmScanner, asm_scanner_clear)
