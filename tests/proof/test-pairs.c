/* Pairs of functions whose answer is known. Statements are parted by semicolons. */
#include "support.h"

#define EQUAL SPU_VERDICT_EQUAL
#define DIFFERENT SPU_VERDICT_DIFFERENT
#define NOT_EQUAL SPU_VERDICT_UNDECIDED /* or different */

#define COUNT_DOWN "ai $5,$5,-1; brnz $5,1b; "
#define COPY_ONE "lqd $75,0($4); stqd $75,0($3); ai $3,$3,16; ai $4,$4,16; "
#define COPY "1: " COPY_ONE COUNT_DOWN
#define COPY_AHEAD "lqd $75,0($4); 1: lqd $76,16($4); stqd $75,0($3); lr $75,$76; ai $3,$3,16; ai $4,$4,16; " COUNT_DOWN
#define UNROLLED(least)                                                                                                \
    "clgti $2,$5," least "; brz $2,1f; 2: " COPY_ONE COPY_ONE "ai $5,$5,-2; clgti $2,$5," least "; brnz $2,2b; " COPY
#define GUARDED(least)                                                                                                 \
    "sf $2,$4,$3; ila $76,0x3ffff; and $2,$2,$76; clgti $2,$2," least "; brnz $2,fast; " COPY "bi $0; fast: "
#define FRAMED(body) "stqd $0,16($1); stqd $1,-32($1); ai $1,$1,-32; " body "; ai $1,$1,32; lqd $0,16($1); bi $0; "
#define TWICE "twice: stqd $3,-16($1); lqd $75,-16($1); a $3,$3,$75"
#define BYTE_UP                                                                                                        \
    "lqd $75,0($3); ai $76,$3,13; rotqby $76,$75,$76; xori $76,$76,32; cbd $77,0($3); shufb $75,$76,$75,$77; stqd "    \
    "$75,0($3); ai $3,$3,1; "
#define BYTES_UP(mask)                                                                                                 \
    "andi $2,$3," mask "; brnz $2,1f; clgti $2,$5,16; brz $2,1f; 2: lqd $75,0($3); xorbi $75,$75,32; stqd $75,0($3); " \
    "ai $3,$3,16; ai $5,$5,-16; clgti $2,$5,16; brnz $2,2b; 1: " BYTE_UP COUNT_DOWN

typedef struct {
    const char *name, *old, *new;
    SpuVerdict verdict;
    SpuPromises promises;
} Pair;

#define NO_ALIAS .promises = {.no_alias = true}
#define RETURNS_ONE .promises = {.has_returns = true, .returns = 1}
#define PLAIN .promises = {0}

static const Pair pairs[] = {
    {"commuted", "xor $3,$4,$5", "xor $3,$5,$4", EQUAL, PLAIN},
    {"shift-for-product", "mpyi $3,$4,10", "xshw $75,$4; shli $76,$75,3; a $3,$75,$75; a $3,$3,$76", EQUAL, PLAIN},
    {"select-for-branch", "brhz $5,1f; ai $3,$3,7; 1:",
     "ceqhi $75,$5,0; xshw $75,$75; fsm $75,$75; ai $76,$3,7; selb $3,$76,$3,$75", EQUAL, PLAIN},
    {"hash", "shli $75,$3,5; xor $75,$75,$3; rotmi $3,$75,-3",
     "shli $75,$3,5; rotmi $75,$75,-3; rotmi $3,$3,-3; xor $3,$3,$75", EQUAL, PLAIN},
    {"one-value-in-four-billion", "il $3,0", "ilhu $75,0x1234; iohl $75,0x9876; ceq $3,$75,$4", DIFFERENT, PLAIN},
    {"scratch-register", "il $75,1", "il $75,2", EQUAL, PLAIN},
    {"result-register", "il $40,1", "il $40,2", DIFFERENT, PLAIN},
    {"result-register-promised", "il $40,1", "il $40,2", EQUAL, RETURNS_ONE},
    {"saved-register", "", "il $100,2", DIFFERENT, RETURNS_ONE},
    {"register-at-stop", "il $75,1; stop 1", "il $75,2; stop 1", DIFFERENT, PLAIN},
    {"register-at-iret", "il $75,1; iret", "il $75,2; iret", NOT_EQUAL, PLAIN},
    {"argument", "il $30,1; br outside", "il $30,2; br outside", DIFFERENT, PLAIN},
    {"argument-promised", "il $30,1; br outside", "il $30,2; br outside", EQUAL,
     .promises = {.has_arguments = true, .arguments = 2}},
    {"other-callee", "br outside", "br elsewhere", DIFFERENT, PLAIN},
    {"read-by-caller", "lr $76,$0; brsl $0,g; lr $3,$77; lr $0,$76; bi $0; g: il $77,1",
     "lr $76,$0; brsl $0,g; lr $3,$77; lr $0,$76; bi $0; g: il $77,2", DIFFERENT, PLAIN},

    {"dropped-float", "fm $75,$4,$5", "", DIFFERENT, PLAIN},
    {"dropped-float-promised", "fm $75,$4,$5", "", EQUAL, .promises = {.ignore_fp_flags = true}},
    {"floats-in-any-order", "fm $3,$4,$5; fa $6,$7,$8", "fa $6,$7,$8; fm $3,$4,$5", EQUAL, PLAIN},
    {"float-past-status", "fm $3,$4,$5; fscrrd $6", "fscrrd $6; fm $3,$4,$5", DIFFERENT, PLAIN},
    {"fused-floats", "fm $75,$4,$5; fa $3,$75,$6", "fma $3,$4,$5,$6", NOT_EQUAL, .promises = {.ignore_fp_flags = true}},

    {"stores-apart", "stqd $4,0($3); stqd $5,16($3)", "stqd $5,16($3); stqd $4,0($3)", EQUAL, PLAIN},
    {"stores-that-may-meet", "stqd $4,0($3); stqd $5,0($6)", "stqd $5,0($6); stqd $4,0($3)", DIFFERENT, PLAIN},
    {"one-pointer-twice", "a $6,$3,$7; stqd $4,0($3); stqd $5,0($6)", "a $6,$3,$7; stqd $5,0($6); stqd $4,0($3)",
     DIFFERENT, NO_ALIAS},
    {"store-of-what-is-there", "", "lqd $75,0($3); stqd $75,0($3)", NOT_EQUAL, PLAIN},
    {"store-or-scratch",
     "brz $5,1f; stqd $4,0($3); 1:", "ceqi $75,$5,0; ai $76,$1,-16; selb $75,$3,$76,$75; stqd $4,0($75)", EQUAL, PLAIN},
    {"load-past-channel", "rdch $75,$ch24; lqd $3,0($4)", "lqd $3,0($4); rdch $75,$ch24", NOT_EQUAL, PLAIN},
    {"mail-in-order", "wrch $ch28,$3; wrch $ch28,$4", "wrch $ch28,$4; wrch $ch28,$3", DIFFERENT, PLAIN},
    {"load-out-of-wait", "1: lqd $75,0($3); brz $75,1b", "lqd $75,0($3); 1: brz $75,1b", NOT_EQUAL, PLAIN},
    {"borrowed-register", "ai $3,$3,2", "stqd $80,-16($1); ai $80,$3,1; ai $3,$80,1; lqd $80,-16($1)", EQUAL, PLAIN},
    {"borrowed-beyond-safe-bytes", "ai $3,$3,2", "stqd $80,-2016($1); ai $80,$3,1; ai $3,$80,1; lqd $80,-2016($1)",
     NOT_EQUAL, PLAIN},
    {"borrowed-over-own-stack", "stqd $4,-16($1); ai $3,$3,1; lqd $5,-16($1)",
     "stqd $4,-16($1); stqd $80,-16($1); ai $3,$3,1; lqd $5,-16($1)", DIFFERENT, PLAIN},
    {"load-past-large-pop", "ai $1,$1,-496; il $2,-4000; a $1,$1,$2; lqd $3,32($1); il $2,4496; a $1,$1,$2",
     "ai $1,$1,-496; il $2,-4000; a $1,$1,$2; lr $75,$1; il $2,4496; a $1,$1,$2; lqd $3,32($75)", NOT_EQUAL, PLAIN},

    {"unrolled", COPY, UNROLLED("2"), EQUAL, PLAIN},
    {"unrolled-too-far", COPY, UNROLLED("1"), NOT_EQUAL, PLAIN},
    {"pipelined", COPY, COPY_AHEAD, DIFFERENT, PLAIN},
    {"pipelined-promised", COPY, COPY_AHEAD, EQUAL, NO_ALIAS},
    {"pipelined-behind-guard", COPY, GUARDED("31") COPY_AHEAD, EQUAL, PLAIN},
    {"pipelined-behind-short-guard", COPY, GUARDED("29") COPY_AHEAD, NOT_EQUAL, PLAIN},
    {"sum-in-two-parts", "1: lqd $75,0($4); lqd $76,16($4); a $3,$3,$75; a $3,$3,$76; ai $4,$4,32; " COUNT_DOWN,
     "il $77,0; 1: lqd $75,0($4); lqd $76,16($4); a $3,$3,$75; a $77,$77,$76; ai $4,$4,32; " COUNT_DOWN "a $3,$3,$77",
     EQUAL, PLAIN},
    {"late-trip", "1: ai $3,$3,1; " COUNT_DOWN,
     "il $76,20000; 1: ai $76,$76,-1; ceqi $75,$76,0; ai $3,$3,1; xor $3,$3,$75; " COUNT_DOWN, NOT_EQUAL, PLAIN},
    {"endless", "", "1: brnz $3,1b", NOT_EQUAL, PLAIN},
    {"no-longer-endless", "1: brnz $3,1b", "", NOT_EQUAL, PLAIN},
    {"vectorized", "1: " BYTE_UP COUNT_DOWN, BYTES_UP("15"), EQUAL, PLAIN},
    {"vectorized-unaligned", "1: " BYTE_UP COUNT_DOWN, BYTES_UP("7"), NOT_EQUAL, PLAIN},

    {"inlined", FRAMED("brsl $0,twice") TWICE, FRAMED("a $3,$3,$3") TWICE, EQUAL, PLAIN},
    {"first-call-inlined", FRAMED("brsl $0,twice; brsl $0,twice") TWICE, FRAMED("a $3,$3,$3; brsl $0,twice") TWICE,
     EQUAL, PLAIN},
    {"weak-inlined", FRAMED("brsl $0,twice") ".weak twice; " TWICE, FRAMED("a $3,$3,$3") ".weak twice; " TWICE,
     NOT_EQUAL, PLAIN},
    {"computed-entry", "ila $75,1f; a $75,$75,$4; bi $75; 1: il $5,1; il $6,2",
     "ila $75,1f; a $75,$75,$4; bi $75; 1: il $6,2; il $5,1", NOT_EQUAL, PLAIN},
    {"other-table", "ila $75,t; lqx $3,$75,$4; bi $0; .data; t: .long 1,2,3,4; .text",
     "ila $75,t; lqx $3,$75,$4; bi $0; .data; t: .long 1,2,3,5; .text", NOT_EQUAL, PLAIN},
};

static SpuRevision *function_of(const char *body)
{
    g_autofree char *source = g_strdup_printf(".global f\nf:\n%s\nbi $0\n", body);
    return test_revision(g_strdelimit(source, ";", '\n'));
}

static void test_pair(gconstpointer data)
{
    const Pair *pair = data;
    g_autoptr(SpuRevision) old = function_of(pair->old), new = function_of(pair->new);
    /* The time is for a busy machine. Those that need only be refused are spared the search. */
    SpuClaim claim = {
        .promises = pair->promises, .entry = "f", .seconds = 400, .wants_counterexample = pair->verdict != NOT_EQUAL};
    g_autoptr(SpuProof) proof = spu_proof_new(old->analysis, new->analysis, &claim, NULL, NULL);
    g_autofree char *reason = proof->reason ? spu_phrase_word(proof->reason, SPU_WORDING_ENGLISH) : NULL;
    g_test_message("%s", reason ? reason : "equal");
    g_assert_cmpstr(spu_verdict_key(proof->verdict), ==, spu_verdict_key(pair->verdict));
}

static void test_false_promise(void)
{
    const char *body = "ceq $75,$3,$4; 1: brz $75,1b; stqd $5,0($3); lqd $6,0($4)";
    g_autoptr(SpuRevision) old = function_of(body), new = function_of(body);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuClaim claim = {.promises.no_alias = true, .entry = "f", .seconds = 400, .wants_counterexample = true};
    g_assert_null(spu_proof_new(old->analysis, new->analysis, &claim, NULL, messages));
    g_assert_nonnull(spu_messages_find(messages, "false-promise"));
}

static void test_cancelled(void)
{
    g_autoptr(SpuRevision) old = function_of(COPY), new = function_of(UNROLLED("2"));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_assert_null(
        spu_proof_new(old->analysis, new->analysis, &(SpuClaim){0}, &(SpuJob){.cancellable = cancellable}, messages));
    g_assert_nonnull(spu_messages_find(messages, "cancelled"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *path = g_strconcat("/proof/pairs/", pairs[i].name, NULL);
        g_test_add_data_func(path, &pairs[i], test_pair);
    }
    g_test_add_func("/proof/false-promise", test_false_promise);
    g_test_add_func("/proof/cancelled", test_cancelled);
    return g_test_run();
}
