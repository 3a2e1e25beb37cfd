#pragma once
#include "sim/run.h"
#include "support.h"

/* Macros for sources: "put_in CHANNEL,VALUE", "mail CHANNEL" and "mail_count CHANNEL" (to the outbound mailbox),
 * "dma COMMAND,LOCAL,EFFECTIVE,SIZE,TAG" and "wait MASK". They take the first line, and use $2. */
#define CHANNEL_MACROS                                                                                                 \
    ".macro put_in channel,value; ila $2,\\value; wrch $\\channel,$2; .endm;"                                          \
    ".macro mail channel; rdch $2,$\\channel; wrch $SPU_WrOutMbox,$2; .endm;"                                          \
    ".macro mail_count channel; rchcnt $2,$\\channel; wrch $SPU_WrOutMbox,$2; .endm;"                                  \
    ".macro dma command,local,effective,size,tag; put_in MFC_LSA,\\local; put_in MFC_EAL,\\effective;"                 \
    "put_in MFC_Size,\\size; put_in MFC_TagID,\\tag; put_in MFC_Cmd,\\command; .endm;"                                 \
    ".macro wait mask; put_in MFC_WrTagMask,\\mask; put_in MFC_WrTagUpdate,2; rdch $2,$MFC_RdTagStat; .endm\n"

/* @options are those of the run command, and come after "--entry 0" unless they are NULL. */
SpuLaunch *try_launch(const char *source, const char *options, SpuMessages *messages);
/* These two abort on an error. */
SpuLaunch *test_launch(const char *source, const char *options);
SpuRun *test_run(const char *source, const char *options);

guint32 preferred_word(const SpuMachine *machine, guint reg);
/* @expected is hexadecimal words with spaces between them. */
void assert_mail(const SpuMachine *machine, const char *expected);
void assert_ending(const SpuMachine *machine, SpuStatus status, guint line, const char *words);
/* As in "misaligned-access:3 stack-overflow:7". */
void assert_warnings(const SpuMachine *machine, const char *expected);

/* Executes @word with @in as $3 to $6, on a machine that is kept for the next call. Returns $3. */
SpuQuad execute_word(SpuMachine *machine, guint32 word, const SpuQuad in[4]);
/* @op with rt, ra, rb and rc as $3 to $6, and @immediate in any other operand. */
guint32 encode(SpuOp op, gint32 immediate);

/* Adds a test for each element of the array @cases, which has a name. */
#define ADD_CASES(prefix, cases, test)                                                                                 \
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {                                                                  \
        g_autofree char *path = g_strconcat(prefix, (cases)[i].name, NULL);                                            \
        g_test_add_data_func(path, &(cases)[i], test);                                                                 \
    }
