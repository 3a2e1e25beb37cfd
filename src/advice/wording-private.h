/* Numbers as the explanations and the advice quote them. */
#pragma once
#include "program/program.h"

/* A sentence that is looked up in a table takes the same arguments as the others there. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* The source lines of some instructions, as in "5, 9, 12". A long list ends in an ellipsis. */
typedef struct {
    char text[96];
    guint count; /* for the choice of a plural */
} SpuLineList;

/* @addresses holds guint32. */
SpuLineList spu_line_list(const SpuProgram *program, const GArray *addresses);
/* To two decimals, for "%g". */
double spu_round_cycles(double cycles);

static inline const char *spu_mnemonic(const SpuInsn *insn)
{
    return spu_ops[insn->op].mnemonic;
}

static inline GArray *spu_addresses_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint32));
}

static inline void spu_addresses_add(GArray *addresses, guint32 address)
{
    g_array_append_val(addresses, address);
}

/* Sorts them, and drops the repeats. */
void spu_addresses_tidy(GArray *addresses);
