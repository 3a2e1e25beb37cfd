/* The identities of rules.def, parsed. */
#pragma once
#include "transform/values/forms.h"

#define SPU_MAX_PATTERN_PARTS 40
#define SPU_N_RULE_VARIABLES 26

/* Why a value has another form. Each has its sentence in the report. */
typedef enum {
    SPU_REWRITE_NONE,
    SPU_REWRITE_SIMPLIFY,
    SPU_REWRITE_KNOWN_BITS,
    SPU_REWRITE_HOIST,
    SPU_REWRITE_FUSE,
    SPU_REWRITE_PRODUCT,
    SPU_REWRITE_SHUFFLE,
    SPU_REWRITE_PIPE,
    SPU_REWRITE_IN_PLACE,
    SPU_REWRITE_REGROUP, /* only where it shortens a recurrence */
    SPU_REWRITE_SPREAD,  /* only on a recurrence, and where it makes that no longer */
    SPU_REWRITE_LANES,
    SPU_N_REWRITES,
} SpuRewriteKind;

typedef enum { SPU_PATTERN_VALUE, SPU_PATTERN_INVARIANT, SPU_PATTERN_NUMBER, SPU_PATTERN_OP } SpuPatternKind;

typedef struct {
    guint8 kind; /* SpuPatternKind */
    guint8 op, variable;
    guint8 operands[SPU_MAX_READS]; /* earlier parts */
    guint32 number;
} SpuPattern;

typedef struct {
    SpuRewriteKind kind;
    const char *text;
    guint alignment; /* that the preferred word of the variable p must have, or 0 */
    bool has_condition;
    guint8 from, to, zero; /* parts; @zero is the condition */
    guint n_parts;
    SpuPattern parts[SPU_MAX_PATTERN_PARTS];
} SpuRule;

/* The rules that rewrite a value made by @op, in the order of their lines. They are parsed once, and never change. */
const SpuRule *spu_rules_for(SpuOp op, guint *count);
