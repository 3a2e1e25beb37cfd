#include "outcome.h"

/* The message is about the last line. */
typedef struct {
    const char *source, *kind, *fragment;
} Case;

static void check_cases(const Case *cases, guint count, SpuSeverity severity)
{
    for (const Case *at = cases; at < cases + count; at++) {
        g_test_message("%s", at->fragment);
        guint line = 1;
        for (const char *c = at->source; *c; c++)
            line += *c == '\n';
        g_auto(Outcome) outcome = outcome_of(at->source, NULL);
        outcome_assert_says(&outcome, severity, at->kind, line, at->fragment);
        g_assert_cmpuint(outcome.messages->list->len, ==, 1);
    }
}

static void test_errors(void)
{
    static const Case cases[] = {
        {"ai $3,$3,512", "range", "from -512 to 511"},
        {"il $3,0xffff", "range", "from -32768 to 32767"},
        {"a $128,$3,$4", "range", "0 to 127"},
        {"r = 200\nil r,1", "range", "200"},
        {"1: .space 1028\nhbrr 1b,1b", "range", "-1028 bytes from its hint"},
        {"lqd $3,($4)", "operand", "write 0($4)"},
        {"ai $3,$3,$4", "operand", "not the register $4"},
        {"lqd $3", "operand", "'lqd $rt,value($ra)'"},
        {"bi $0,$1", "operand", "too many"},
        {"ila $3,x@ha", "syntax", "@ha"},
        {"il $3,10h", "syntax", "10h"},
        {".float 0x3f800000", "syntax", "use .long"},
        {"ai $3,$3,\xe2\x88\x92"
         "1",
         "syntax", "typographic"},
        {"x: lnop\nx:", "duplicate-symbol", "test.s:1"},
        {"br 1b", "undefined-symbol", "write 1f"},
        {"1: br 1f", "undefined-symbol", "write 1b"},
        {"1$:\nx: br 1$", "undefined-symbol", "1$"},
        {"x: il $3,x>>2", "expression", "@h and @l"},
        {"x = x + 1", "expression", "itself"},
        {".align 128", "range", "write .balign"},
        {".long 1\n.org 0", "range", "move back"},
        {".section .bss\n.long 1", "section", "only zeros"},
        {".ascii \"open", "syntax", "never ends"},
        {"lnop /* open", "syntax", "never ends"},
        {".if 1", "syntax", "add .endif"},
        {".rept 2", "syntax", "add .endr"},
        {".endm", "syntax", "no .macro"},
        {".macro m a:req\n.endm\nm", "macro", "needs a value for 'a'"},
        {".error \"too old\"", "source-error", "too old"},
        {"lnop\n.include \"absent.inc\"", "missing-include", "absent.inc"},
    };
    check_cases(cases, G_N_ELEMENTS(cases), SPU_SEVERITY_ERROR);
}

static void test_dialects(void)
{
    static const Case cases[] = {
        {"{e2} ori $3,$4,0", "dialect", "{e2}"},
        {"{lnop}", "dialect", "{lnop}"},
        {".reg left, right", "dialect", "virtual registers"},
        {"and $3,$5", "operand", "implied destination"},
        {"il r3,1", "dialect", "write $3"},
        {"lnop ; wait for the load", "dialect", "start a comment with #"},
        {"lnop ; add 1 to $3", "dialect", "start a comment with #"},
        {"lnop ; a comment", "dialect", "start a comment with #"},
        {"a $3, \\", "syntax", "name in .S"},
        {"\033[1mlnop", "syntax", "colour code"},
        {"lnop ; end", "dialect", ".end"},
        {"ac: 32 00 01 00 \tbr b4 <f+0xc>", "dialect", "objdump"},
        {"int twice(int x) { return 2 * x; }", "c-source", "spu-gcc -O3 -S"},
    };
    check_cases(cases, G_N_ELEMENTS(cases), SPU_SEVERITY_ERROR);
}

static void test_suggestions(void)
{
    static const Case cases[] = {
        {"shfub $3,$4,$5,$6", "unknown-mnemonic", "'shufb'?"},
        {"addi $3,$3,1", "unknown-mnemonic", "'ai'?"},
        {".macro clamp\n.endm\nclmap", "unknown-mnemonic", "'clamp'?"},
        {".globel f", "unknown-directive", "'.global'?"},
        {"wrch $MFC_Comd,$3", "unknown-channel", "'MFC_Cmd'?"},
        {"rdch $3,$RdInMbox", "unknown-channel", "'SPU_RdInMbox'?"},
        {"count = 3\nil $cuont,1", "undefined-symbol", "'count'?"},
    };
    check_cases(cases, G_N_ELEMENTS(cases), SPU_SEVERITY_ERROR);
}

static void test_warnings(void)
{
    static const Case cases[] = {
        {"loop: br lopo", "misspelt-symbol", "'loop'?"},
        {"lqd $3,17($4)", "dropped-bits", "17 acts as 16"},
        {"lqa $3,18", "dropped-bits", "18 acts as 16"},
        {"shli $3,$3,64", "range", "0 to 63"},
        {"il $3,0x100000001", "range", "low 32 bits"},
        {".long 1/0", "range", "zero"},
        {".float 5e38", "range", "extended range"},
        {".octa ~0", "range", "upper 64 bits"},
        {"br far ; far = 16", "late-constant", "address 16"},
        {"a $3,$3,1", "register-syntax", "read as a register"},
        {".if unset == 1 ; .endif", "undefined-symbol", "'unset'"},
        {"ai $3,$3,1\n.space 8", "zeros-in-code", "stop"},
        {".byte 1\nlnop", "alignment", ".align 2"},
        {".data\nlnop", "section", "not timed"},
        {"list of the inputs", "syntax", "the directive .list"},
        {"#define N 1", "syntax", ".S"},
        {".short 1 # spuvis: instruction", "note", "no effect"},
    };
    check_cases(cases, G_N_ELEMENTS(cases), SPU_SEVERITY_WARNING);
}

static void test_silence(void)
{
    g_auto(Outcome) outcome =
        outcome_of("# if this were cpp\nGLOBL loop1\nloop1: brsl $0,elsewhere\nbr loop2\nnop\n.space 8", NULL);
    g_assert_cmpuint(outcome.messages->list->len, ==, 0);
}

static void test_every_bad_line(void)
{
    g_auto(Outcome) outcome =
        outcome_of("lnop\n\tai $3, /* x */ $3, 999 # y\nlnop\nfrob\nil $3,late\nlate = 99999", NULL);
    static const guint places[][2] = {{2, 21}, {4, 1}, {5, 7}};
    g_assert_cmpuint(outcome.messages->list->len, ==, G_N_ELEMENTS(places));
    for (guint i = 0; i < G_N_ELEMENTS(places); i++) {
        const SpuMessage *message = outcome.messages->list->pdata[i];
        g_assert_cmpuint(message->line, ==, places[i][0]);
        g_assert_cmpuint(message->column, ==, places[i][1]);
    }
}

static void test_order(void)
{
    g_auto(Outcome) outcome = outcome_of(".macro m\nil $3,late\n.endm\nfrob\nm\nbr 1f\nfrob\nlate = 99999", NULL);
    static const guint lines[] = {4, 2, 5, 6, 7};
    g_assert_cmpuint(outcome.messages->list->len, ==, G_N_ELEMENTS(lines));
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++)
        g_assert_cmpuint(((const SpuMessage *)outcome.messages->list->pdata[i])->line, ==, lines[i]);
}

static void test_error_in_a_macro(void)
{
    g_auto(Outcome) outcome = outcome_of(".macro m n\n.rept 50\nai $3,$3,\\n\n.endr\n.endm\nm 1\nm 999", NULL);
    outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "range", 3, "999");
    g_assert_cmpuint(outcome.messages->list->len, ==, 2);
    g_assert_cmpuint(spu_messages_find(outcome.messages, "expansion")->line, ==, 7);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/asm/errors", test_errors);
    g_test_add_func("/asm/dialects", test_dialects);
    g_test_add_func("/asm/suggestions", test_suggestions);
    g_test_add_func("/asm/warnings", test_warnings);
    g_test_add_func("/asm/silence", test_silence);
    g_test_add_func("/asm/every-bad-line", test_every_bad_line);
    g_test_add_func("/asm/order", test_order);
    g_test_add_func("/asm/error-in-a-macro", test_error_in_a_macro);
    return g_test_run();
}
