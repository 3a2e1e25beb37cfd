/* Moves by line number: the text that they leave, and what refuses them. */
#include "texts.h"
#include "transform/move/move.h"

static void moves(const char *source, guint line, guint before, SpuMoveFlags flags, const char *expected)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_text(spu_move_line(revision, line, before, flags, PROMISES_OF(flags), messages), messages, expected);
}

static void refuses_as(const char *kind, const char *source, guint line, guint before, guint blamed, const char *words)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    assert_refused(spu_move_line(revision, line, before, 0, NULL, messages), messages, kind, blamed, words);
}

static void refuses(const char *source, guint line, guint before, guint blamed, const char *words)
{
    refuses_as("unsafe-move", source, line, before, blamed, words);
}

static void test_layout(void)
{
    moves("il $3,1 # caf\xe9\r\n\til $4,2\r\n", 2, 1, 0, "\til $4,2\r\nil $3,1 # caf\xe9\r\n");
    moves("\xef\xbb\xbfil $3,1\nil $4,2\n", 2, 1, 0, "\xef\xbb\xbfil $4,2\nil $3,1\n");
    moves("il $3,1\r\nil $4,2", 2, 1, 0, "il $4,2\r\nil $3,1\r\n");
    moves("il $3,1\nil $4,2; il $5,3 // both\n", 2, 1, 0, "il $4,2; il $5,3 // both\nil $3,1\n");
    moves("top: il $3,1\n\til $4,2\n\tbr top\n", 2, 1, 0, "top: il $4,2\n\til $3,1\n\tbr top\n");
    moves("top: il $3,1 # one\n\til $4,2\n\tbr top\n", 1, 3, 0, "top:\n\til $4,2\n\til $3,1 # one\n\tbr top\n");
    moves("il $3,1\nil $4,2\n", 1, 2, 0, "il $3,1\nil $4,2\n");
}

static void test_other_layouts(void)
{
    moves("il $3,1 # one\ril $4,2 # two\rstop\r", 2, 1, 0, "il $4,2 # two\ril $3,1 # one\rstop\r");
    moves("top: il $3,1\r\til $4,2", 2, 1, 0, "top: il $4,2\r\til $3,1\r");
    moves("il $3,1\nil $4,2 /* two\n lines */\nstop\n", 2, 1, 0, "il $4,2 /* two\n lines */\nil $3,1\nstop\n");
    moves("IL $3,1\nLQD $4,0($1)\nIL $5,1\nLNOP\n", 3, 1, SPU_MOVE_KEEP_PAIRS,
          "IL $5,1\nLNOP\nIL $3,1\nLQD $4,0($1)\n");
}

static void test_lines_without_instructions(void)
{
    const char *source = "il $3,1\nil $4,2\n\ntop:\n# both\nil $5,3\nil $6,4\nbr top\n";
    moves(source, 1, 4, 0, "il $4,2\nil $3,1\n\ntop:\n# both\nil $5,3\nil $6,4\nbr top\n");
    moves(source, 7, 5, 0, "il $3,1\nil $4,2\n\ntop:\n# both\nil $6,4\nil $5,3\nbr top\n");
    moves(source, 2, 3, 0, source);
    refuses(source, 1, 5, 4, "label top");
    refuses(source, 7, 4, 4, "label top");
    refuses_as("no-instruction", source, 1, 9, 9, "no instruction");
}

static void test_comments_above(void)
{
    const char *source = "# first\nil $3,1\n\n# apart\n\n/* second,\n * longer */\n# and more\nil $4,2\nstop\n";
    moves(source, 9, 2, SPU_MOVE_WITH_COMMENTS,
          "/* second,\n * longer */\n# and more\nil $4,2\n# first\nil $3,1\n\n# apart\n\nstop\n");
    moves(source, 9, 2, 0, "# first\nil $4,2\nil $3,1\n\n# apart\n\n/* second,\n * longer */\n# and more\nstop\n");
}

static void test_registers(void)
{
    refuses("il $3,1\nai $4,$3,1\n", 2, 1, 1, "line 2 reads $3, which line 1 writes");
    refuses("ai $4,$3,1\nil $3,1\n", 2, 1, 1, "line 1 reads $3 before line 2 overwrites");
    refuses("il $3,1\nil $3,2\nstop\n", 1, 3, 2, "both write $3");
    refuses("ilhu $5,1\niohl $5,2\n", 2, 1, 1, "line 2 reads $5");
    refuses(".equ count,9\nil $count,1\nai $4,$count,1\n", 3, 2, 2, "$count");
}

static void test_memory(void)
{
    moves("stqd $5,0($3)\nlqd $6,16($3)\n", 2, 1, 0, "lqd $6,16($3)\nstqd $5,0($3)\n");
    refuses("ai $4,$3,16\nstqd $5,0($4)\nlqd $6,16($3)\n", 3, 2, 2, "same memory");
    refuses_as("may-alias", "stqd $5,0($3)\nlqd $6,0($4)\n", 2, 1, 1, "different pointers");
    moves("stqd $5,0($3)\nlqd $6,0($4)\n", 2, 1, NO_ALIAS, "lqd $6,0($4)\nstqd $5,0($3)\n");
    refuses("wrch $ch21,$5\nlqd $6,0($4)\n", 2, 1, 1, "channel");
    refuses("fscrwr $5\nfa $6,$7,$8\n", 2, 1, 1, "FPSCR");
    refuses("heqi $5,0\nstqd $6,0($4)\n", 2, 1, 1, "halt");
    refuses("top: lqd $5,16($3)\nlqd $6,0($3)\nbrz $5,top\n", 2, 1, 1, "waits for memory");
    refuses("ori $7,$1,0\nlqd $3,32($7)\nai $1,$1,496\n", 3, 2, 2, "stack pointer");
    refuses("stqr $5,a\nlqr $6,b\n.data\n.align 2\n.long 0,0,0\na: .long 0\nb: .long 0\n", 2, 1, 1, "same memory");
    moves("stqr $5,a\nlqr $6,b\n.data\n.align 4\n.long 0,0,0\na: .long 0\nb: .long 0\n", 2, 1, 0,
          "lqr $6,b\nstqr $5,a\n.data\n.align 4\n.long 0,0,0\na: .long 0\nb: .long 0\n");
    moves("# spuvis: no-alias\nstqd $5,0($3)\nlqd $6,0($4)\n", 3, 2, 0,
          "# spuvis: no-alias\nlqd $6,0($4)\nstqd $5,0($3)\n");
    refuses("sync\nil $6,0\n", 2, 1, 1, "sync");
}

#define GET "il $9,0x40\nwrch $ch21,$9\n"
#define FLAG_THEN_DATA "lqd $5,16($3)\nlqd $6,0($3)\n"
#define DATA_THEN_FLAG "lqd $6,0($3)\nlqd $5,16($3)\n"
#define TEST_FLAG "andi $5,$5,1\nbiz $5,$0\nstop\n"

static void test_transfers(void)
{
    refuses(GET FLAG_THEN_DATA TEST_FLAG, 4, 3, 3, "waits for memory");
    refuses(GET "top: ai $3,$3,32\n" FLAG_THEN_DATA "brz $5,top\n", 5, 4, 4, "waits for memory");
    refuses(GET "top: brsl $0,look\nbrz $5,top\nstop\nlook:\n" FLAG_THEN_DATA "bi $0\n", 8, 7, 7, "waits for memory");
    refuses("brsl $0,get\n" FLAG_THEN_DATA TEST_FLAG "get: " GET "bi $0\n", 3, 2, 2, "waits for memory");
    moves(GET FLAG_THEN_DATA "stop\n", 4, 3, 0, GET DATA_THEN_FLAG "stop\n");
    moves(GET "rdch $9,$ch24\n" FLAG_THEN_DATA TEST_FLAG, 5, 4, 0, GET "rdch $9,$ch24\n" DATA_THEN_FLAG TEST_FLAG);
    moves("il $9,0x20\nwrch $ch21,$9\n" FLAG_THEN_DATA TEST_FLAG, 4, 3, 0,
          "il $9,0x20\nwrch $ch21,$9\n" DATA_THEN_FLAG TEST_FLAG);
}

#define SWITCH ".ifndef OUT\n.set OUT,4\n.endif\n"

static void test_switched_registers(void)
{
    moves(SWITCH "ai $5,$3,1\nil $OUT,7\n", 5, 4, 0,
          SWITCH "il $OUT,7\nai $5,$3,1\n# The rewritten code holds only under these settings.\n.if OUT != 4\n\t.error "
                 "\"a setting has changed since spuvis rewrote this code; optimize the original again\"\n.endif\n");
    moves(SWITCH "ai $5,$3,1\nil $4,OUT\n", 5, 4, 0, SWITCH "il $4,OUT\nai $5,$3,1\n");
}

#define GUARD(test)                                                                                                    \
    "# The rewritten code holds only under these settings.\n.if " test                                                 \
    "\n\t.error \"a setting has changed since spuvis rewrote this code; optimize the original again\"\n.endif\n"
#define NAMES ".set x,4\ny = 5\n.equ z,6\n.equ w,7\n"

static void test_named_registers(void)
{
    moves(NAMES "il $x,1\nai $y,$3,2\nil $9,1\n", 6, 5, 0,
          NAMES "ai $y,$3,2\nil $x,1\nil $9,1\n" GUARD("x == 3 || y == x"));
    moves(NAMES "il $z,1\nil $w,2\nil $x,1\n", 6, 5, 0, NAMES "il $w,2\nil $z,1\nil $x,1\n");
    moves(NAMES "il $z,1\nlqd $w,0($x)\nil $y,1\n", 5, 7, 0, NAMES "lqd $w,0($x)\nil $z,1\nil $y,1\n" GUARD("x == 6"));
}

static void test_labels(void)
{
    refuses("il $3,1\ntop:\nil $4,2\nbr top\n", 3, 1, 2, "label top");
    refuses("il $3,1\nbrz $5,out\nil $4,2\nout: stop\n", 3, 2, 2, "branch");
    refuses("il $3,1\nbr away\n", 2, 1, 2, "ends its block");
    moves("il $3,1\n.LVL1:\nil $4,2\n.section .debug_loc\n.long .LVL1\n", 3, 1, 0,
          "il $4,2\nil $3,1\n.LVL1:\n.section .debug_loc\n.long .LVL1\n");
    moves("top: hbrr back,top\nil $3,1\nil $4,2\nback: br top\n", 2, 4, 0,
          "top: hbrr back,top\nil $4,2\nil $3,1\nback: br top\n");
}

static void test_distances(void)
{
    refuses("brz $5,.+8\nil $3,1\nil $4,2\nstop\n", 3, 2, 3, "distance");
    refuses("il $3,1\nhbrr .+8,away\nil $4,2\nbr away\n", 2, 1, 2, "counts 8 bytes");
    refuses("il $3,1\nhbrr back,away\n.rept 254\nnop\n.endr\nback: br away\n", 2, 1, 2, "out of reach");
    refuses("lqr $9,code\nstop\n.align 4\ncode: il $3,1\nil $4,2\n", 5, 4, 1, "as data");
}

#define STEPS "ai $7,$7,1\nai $8,$8,1\n"

static void test_computed_addresses(void)
{
    refuses("ila $5,steps\na $5,$4,$5\nbi $5\nsteps: " STEPS, 5, 4, 3, "computed address");
    refuses("ila $5,end\nsf $5,$4,$5\nbi $5\n" STEPS "end: stop\n", 5, 4, 3, "computed address");
    refuses("# spuvis: fixed-addresses\nlqr $5,table\nbi $5\n.type case,@function\ncase: " STEPS
            "stop\n.data\n.align 4\ntable: .long 12,8\n",
            6, 5, 3, "computed address");
    refuses("brsl $5,.+4\na $5,$5,$4\nbi $5\n" STEPS, 5, 4, 3, "computed address");
    refuses("ila $5,code\nlqd $6,0($5)\nstop\ncode: " STEPS, 5, 4, 2, "as data");
    refuses("top: ila $5,table\nlqx $6,$5,$7\nrotqby $6,$6,$7\nstqd $8,0($6)\nstop\n.align 4\ncode: " STEPS
            "\n.data\ntable: .long top,code\n",
            8, 7, 4, "as data");
    refuses("ila $5,table\na $5,$5,$7\nlqd $6,0($5)\nlqd $8,0($6)\nstop\ncode: " STEPS
            "\n.data\ntable: .long 0,0,0,0,code\n",
            7, 6, 4, "as data");
    moves("ila $5,to\na $5,$5,$126\nbi $5\nto:\n" STEPS, 6, 5, 0,
          "ila $5,to\na $5,$5,$126\nbi $5\nto:\nai $8,$8,1\nai $7,$7,1\n");
    moves("ila $2,1f\nbrsl $3,1f\n1: sf $2,$2,$3\nila $5,to\na $5,$2,$5\nbi $5\nto:\n" STEPS, 9, 8, 0,
          "ila $2,1f\nbrsl $3,1f\n1: sf $2,$2,$3\nila $5,to\na $5,$2,$5\nbi $5\nto:\nai $8,$8,1\nai $7,$7,1\n");
    refuses("ila $5,table\na $5,$5,$4\nbi $5\ntable: br to\nbr to\nto:\n" STEPS, 8, 7, 3, "computed address");
}

static void test_code_addresses_in_memory(void)
{
    refuses("lqr $5,way\nstqd $6,0($5)\nstop\ncode: " STEPS "stop\n.data\n.align 4\nway: .long code\n", 5, 4, 2,
            "as data");
    refuses("ila $5,code\nstqd $5,32($1)\nlqd $4,32($1)\nstqd $6,0($4)\nstop\ncode: " STEPS, 7, 6, 4, "as data");
    moves("lqr $5,way\nrotqbyi $4,$5,4\nlqd $6,0($4)\nbi $5\ncode:\n" STEPS
          "stop\n.data\n.align 4\nway: .long code,0\n",
          7, 6, 0,
          "lqr $5,way\nrotqbyi $4,$5,4\nlqd $6,0($4)\nbi $5\ncode:\nai $8,$8,1\nai $7,$7,1\n"
          "stop\n.data\n.align 4\nway: .long code,0\n");
}

static void test_hang_guards(void)
{
    const char *source =
        "hbrr back,top\ntop:\n.rept 6\nnop\n.endr\nhbrp\nhbrp\nil $3,1\n.rept 48\nnop\n.endr\nback: br top\n";
    refuses(source, 8, 6, 6, "hanging");
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuChange) change = spu_move_line(revision, 8, 7, 0, NULL, NULL);
    g_assert_nonnull(change);
}

static void test_meaning_of_text(void)
{
    refuses(".set n,1\nil $3,n\n.set n,2\nil $4,n\n", 4, 2, 3, ".set n,2");
    moves(".set n,1\nil $3,n\n.set m,2\nil $4,n\n", 4, 2, 0, ".set n,1\nil $4,n\nil $3,n\n.set m,2\n");
    moves(".set n,1\nil $3,n\n.set n,1\nil $4,n\n", 4, 2, 0, ".set n,1\nil $4,n\nil $3,n\n.set n,1\n");
    refuses("1: stop\nil $3,1\n1:\nila $4,2f\n2: stop\n.data\n.long 1b\n", 4, 2, 3, "label 1");
    refuses("il $3,1\n.if 1\nil $4,2\n.endif\n", 3, 1, 2, "decides what is assembled");
    refuses("il $3,1\n.section .init,\"ax\"\nil $4,2\n", 3, 1, 3, "another section");
    moves("il $3,1\n.data\n.long 5\n.text\nil $4,2\n", 5, 1, 0, "il $4,2\nil $3,1\n.data\n.long 5\n.text\n");
    refuses_as("no-instruction", "il $3,1\n# nothing\n", 2, 1, 2, "no instruction");
}

#define TWO ".macro two a,b\nil \\a,1\nai \\b,\\b,1\n.endm\n"

static void test_macros(void)
{
    moves(TWO "il $9,0\ntwo $3,$4\n", 6, 5, 0, TWO "two $3,$4\nil $9,0\n");
    refuses(TWO "il $4,0\ntwo $3,$4\n", 6, 5, 5, "$4");
    moves(TWO "two $3,$4\ntwo $5,$6\n", 3, 2, 0,
          ".macro two a,b\nai \\b,\\b,1\nil \\a,1\n.endm\ntwo $3,$4\ntwo $5,$6\n");
    refuses(TWO "two $3,$4\ntwo $5,$5\n", 3, 2, 2, "expansion of line 6");
    moves(".rept 3\nil $3,1\nil $4,1\n.endr\n", 3, 2, 0, ".rept 3\nil $4,1\nil $3,1\n.endr\n");
    moves(".macro put r,v\n.set t,\\v\nil \\r,t\n.endm\nput $3,1\nput $4,2\n", 6, 5, 0,
          ".macro put r,v\n.set t,\\v\nil \\r,t\n.endm\nput $4,2\nput $3,1\n");
    refuses(".macro put r,v\n.set t,\\v\nil \\r,t\n.endm\nput $3,1\nput $4,2\nil $5,t\n", 6, 5, 7, "something else");
}

/* Each expansion is judged by the pointers of its own block and function. */
static void test_expansions_apart(void)
{
#define COPY ".macro copy to,from\nstqd $9,0(\\to)\nlqd $8,0(\\from)\n.endm\n"
    const char *const same_pointers[] = {
        COPY "copy $3,$4\nori $5,$3,0\nbrz $7,on\non: copy $3,$5\n",
        COPY "copy $3,$4\nbi $0\n.global g\ng: ori $4,$3,0\nbrz $7,on\non: copy $3,$4\n",
        COPY ".text 1\n.global g\ng: copy $3,$4\nbi $0\n.text 0\nori $4,$3,0\nbrz $7,on\non: copy $3,$4\nbi $0\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(same_pointers); i++) {
        g_autoptr(SpuRevision) revision = test_revision(same_pointers[i]);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        assert_refused(spu_move_line(revision, 3, 2, 0, PROMISES_OF(NO_ALIAS), messages), messages, "unsafe-move", 2,
                       "one pointer");
    }
    moves(COPY "copy $3,$4\nbrz $7,on\non: copy $5,$3\n", 3, 2, NO_ALIAS,
          ".macro copy to,from\nlqd $8,0(\\from)\nstqd $9,0(\\to)\n.endm\ncopy $3,$4\nbrz $7,on\non: copy $5,$3\n");
}

static void test_keeping_pairs(void)
{
    const char *source = "il $3,1\nlqd $4,0($1)\nil $5,1\nlqd $6,16($1)\nil $7,1\nlnop\nil $8,1\nlqd $9,32($1)\n";
    moves(source, 7, 1, SPU_MOVE_KEEP_PAIRS,
          "il $8,1\nlnop\nil $3,1\nlqd $4,0($1)\nil $5,1\nlqd $6,16($1)\nil $7,1\nlqd $9,32($1)\n");
}

static void test_numbered_addresses(void)
{
    moves("bra 24\nil $3,1\nnop\nlnop\nil $4,1\nbi $0\nstop\n", 5, 2, SPU_MOVE_KEEP_PAIRS,
          "bra 24\nlnop\nil $4,1\nlnop\nil $3,1\nbi $0\nstop\n");
    moves("il $3,1\nlqd $4,0($1)\nil $5,1\nlqd $6,0($1)\nil $7,1\nbr x\n.org 24\nx: stop\n", 5, 1, SPU_MOVE_KEEP_PAIRS,
          "il $7,1\nil $3,1\nlqd $4,0($1)\nil $5,1\nlqd $6,0($1)\nbr x\n.org 24\nx: stop\n");
    refuses("stop 0x2101\nnop\nil $3,1\nbi $0\n", 3, 2, 1, "as data");
}

static void test_pairs_on_one_line(void)
{
    moves("\til $3,1 ; lnop\n\tnop ; lnop\n\til $4,1 ; lnop\n\til $5,1 ; bi $0\n", 1, 1, SPU_MOVE_KEEP_PAIRS,
          "\til $3,1 ; lnop\n\til $4,1 ; lnop\n\til $5,1 ; bi $0\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/move/layout", test_layout);
    g_test_add_func("/move/other-layouts", test_other_layouts);
    g_test_add_func("/move/lines-without-instructions", test_lines_without_instructions);
    g_test_add_func("/move/comments-above", test_comments_above);
    g_test_add_func("/move/registers", test_registers);
    g_test_add_func("/move/memory", test_memory);
    g_test_add_func("/move/transfers", test_transfers);
    g_test_add_func("/move/switched-registers", test_switched_registers);
    g_test_add_func("/move/code-addresses-in-memory", test_code_addresses_in_memory);
    g_test_add_func("/move/labels", test_labels);
    g_test_add_func("/move/distances", test_distances);
    g_test_add_func("/move/computed-addresses", test_computed_addresses);
    g_test_add_func("/move/hang-guards", test_hang_guards);
    g_test_add_func("/move/meaning-of-text", test_meaning_of_text);
    g_test_add_func("/move/macros", test_macros);
    g_test_add_func("/move/expansions-apart", test_expansions_apart);
    g_test_add_func("/move/keeping-pairs", test_keeping_pairs);
    g_test_add_func("/move/numbered-addresses", test_numbered_addresses);
    g_test_add_func("/move/pairs-on-one-line", test_pairs_on_one_line);
    g_test_add_func("/move/named-registers", test_named_registers);
    return g_test_run();
}
