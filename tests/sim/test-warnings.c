/* The silent mistakes, and the correct code that looks like them. Line 1 holds the macros and sets $3 to 0x1004. */
#include "helpers.h"

typedef struct {
    const char *name, *source, *warnings;
} Case;

#define GET "dma 0x40,0x2000,0,128,0\n"
#define PUT "dma 0x20,0x2000,0,128,0\n"

static const Case cases[] = {
    {"vector-load", "lqd $4,0($3)\nfa $5,$4,$4", "misaligned-access:2"},
    {"vector-load-through-copies", "lqd $4,0($3)\nori $5,$4,0\nlr $6,$5\nfa $7,$6,$6", "misaligned-access:2"},
    {"once-a-line", "il $9,5\n1: .rept 3; lqd $4,0($3); fa $5,$4,$4; .endr\nai $9,$9,-1; brnz $9,1b",
     "misaligned-access:3"},
    {"vector-store", "il $4,1\nstqd $4,0($3)", "misaligned-access:3"},
    {"offset-dropped-by-the-assembler", "stqd $80,-24($1)\nlqd $4,-24($1)\nai $4,$4,1",
     "misaligned-access:2 misaligned-access:3"},
    {"scalar-load", "lqd $4,0($3)\nrotqby $4,$4,$3\nai $4,$4,1", ""},
    {"scalar-load-through-copies", "lqd $4,0($3)\nori $5,$4,0\nbr 1f; nop; 1: rotqby $6,$5,$3\nai $6,$6,1", ""},
    {"scalar-load-at-an-offset", "lqd $4,-12($1)\nrotqbyi $4,$4,4\nlqd $5,-13($1)\na $4,$4,$5", ""},
    {"scalar-store", "lqd $4,0($3)\ncwd $5,0($3)\nshufb $4,$6,$4,$5\nori $7,$4,0\nstqd $7,0($3)", ""},
    {"unaligned-vector", "lqd $4,0($3)\nlqd $5,16($3)\nandbi $6,$3,15\nshufb $4,$4,$5,$6\nfa $4,$4,$4", ""},
    {"unused-load", "lqd $4,0($3)\nil $4,0\nfa $5,$4,$4", ""},
    {"read-before-the-wait", GET "lqa $4,0x2070\nlqa $4,0x2080", "unfinished-dma:3"},
    {"read-long-after-without-a-wait", GET ".rept 2000; nop; .endr; br .+4\nlqa $4,0x2000", "unfinished-dma:4"},
    {"wrong-tag", GET "wait 2\nlqa $4,0x2000", "unfinished-dma:4"},
    {"write-during-a-put", PUT "lqa $4,0x2000\nstqa $4,0x2000", "unfinished-dma:4"},
    {"get-during-a-put", PUT GET, "unfinished-dma:3"},
    {"fenced-get", PUT "dma 0x42,0x2000,0,128,0\nwait 1\nstqa $4,0x2000", ""},
    {"two-puts", PUT "dma 0x20,0x2000,128,128,1\nwait 2\nstqa $4,0x2000", "unfinished-dma:5"},
    {"atomic", "dma 0xd0,0x2000,0,128,0\nlqa $4,0x2000\nrdch $4,$MFC_RdAtomicStat\nlqa $4,0x2000", "unfinished-dma:3"},
    {"skewed-get", "dma 0x40,0x2010,0,4096,0", "dma-alignment:2"},
    {"small-get", "dma 0x40,0x2010,0x20,16,0", ""},
    {"deep-recursion",
     "ila $4,5000\n1: stqd $1,-64($1)\nai $1,$1,-64; ai $4,$4,-1; ila $5,0x20000; clgt $5,$1,$5; brnz $5,1b"
     "\n.bss; .space 0x30000; .text",
     "stack-overflow:3"},
    {"unset-register", "a $7,$8,$9\na $7,$8,$7\nbrz $10,.+4", "unset-register:2 unset-register:4"},
    {"unset-on-the-path-taken", "brnz $3,1f\nil $8,1\n1: ai $7,$8,1", "unset-register:4"},
    {"unset-through-a-copy", "lr $8,$9\nai $7,$8,1", "unset-register:3"},
    {"unset-address", "stqd $80,0x2000-16($9)", "unset-register:2"},
    {"unset-value-stored", "stqa $9,0x2000", "unset-register:2"},
    {"unset-but-only-saved", "stqd $80,-16($1)\nstqd $9,-32($1)\nlr $81,$10\nhbr .+4,$11", ""},
    {"unset-but-cleared", "xor $8,$8,$8\nandi $9,$9,0\na $7,$8,$9", ""},
    {"unset-but-filled-in", "cwd $7,0($1)\nshufb $8,$3,$8,$7\nai $8,$8,1", ""},
    {"code-overwritten", "stqr $3,1f\nbr 2f; .align 4\n1: nop; lnop; nop; lnop; 2:", "code-overwritten:2"},
    {"code-overwritten-at-the-second-try",
     "lqr $7,1f; stqr $7,1f\nstqr $3,1f\nbr 2f; .align 4\n1: nop; lnop; nop; lnop; 2:", "code-overwritten:3"},
    {"code-rewritten-on-purpose", "stqr $3,1f\nsync; br 2f; .align 4\n1: nop; lnop; nop; lnop; 2:", ""},
    {"data-among-the-code", "stqr $3,1f\nbr 2f; .align 4\n1: .long 0; .align 4; 2:", ""},
    {"stack-of-its-own",
     "ila $1,stack+256\nstqd $1,-256($1)\nstqd $1,-272($1)\n"
     ".bss; .align 4; .space 64; stack: .space 256; .text",
     "stack-overflow:4"},
};

static SpuRun *run_case(const char *body)
{
    g_autofree char *source = g_strconcat("ila $3,0x1004;" CHANNEL_MACROS, body, "\nstop 0x2000", NULL);
    return test_run(source, "--memory 0=zeros:8192 --reg 4=0 --reg 6=0");
}

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autoptr(SpuRun) run = run_case(self->source);
    g_assert_cmpint(spu_machine_status(run->machine), ==, SPU_STATUS_STOPPED);
    assert_warnings(run->machine, self->warnings);
}

static void test_wording(void)
{
    g_autoptr(SpuRun) run = run_case("stqd $4,0($3)\ndma 0x40,0x2010,0,4096,5\nlqa $4,0x2020");
    g_autofree char *text = spu_messages_format(spu_machine_warnings(run->machine), SPU_WORDING_ENGLISH);
    g_assert_true(g_pattern_match_simple("*store to 0x1004*0x1000*loses 1332 cycles*0x2020*line 3*tag 5*", text));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_CASES("/warnings/", cases, test_case);
    g_test_add_func("/warnings/wording", test_wording);
    return g_test_run();
}
