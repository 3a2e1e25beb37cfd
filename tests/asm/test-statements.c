/* What the editor and the analyses rely on besides the words. */
#include "outcome.h"
#include "support.h"

static void assert_outline(const char *source, const char *expected)
{
    g_auto(Outcome) outcome = outcome_of(source, NULL);
    g_autofree char *outline = outcome_outline(&outcome, source);
    g_assert_cmpstr(outline, ==, expected);
}

static void test_ranges(void)
{
    assert_outline("\xef\xbb\xbf"
                   "top : 1: a $3, /* x */ $4,$5 ;lnop\t# caf\xe9\r\n"
                   "/* two\r\nlines */ .align 3 /* y */\r\n"
                   ".ascii \"a;b#\" ; n = 1\r\n"
                   ".if n\r\n.global top\r\n.else\r\nskipped\r\n.endif\r\n"
                   ".data  # spuvis: 64 pixels \r\n",
                   "1 label:top :\n1 label:1:\n1 insn:a $3, /* x */ $4,$5\n1 insn:lnop\n"
                   "3 align:.align 3\n4 data:.ascii \"a;b#\"\n4 set:n = 1\n"
                   "5 if:.if n\n6 remark:.global top\n7 if:.else\n9 if:.endif\n"
                   "10 section:.data\n10 note:# spuvis: 64 pixels\n");
}

static void test_expansions(void)
{
    static const char source[] = ".macro step r\nai \\r,\\r,1\n.endm\n"
                                 ".rept 2\nstep $3\n.endr\n"
                                 "lnop\n";
    assert_outline(source, "1 define:.macro step r\nai \\r,\\r,1\n.endm\n"
                           "4 call:.rept 2\nstep $3\n.endr\n"
                           " 5 call:step $3\n  2 insn:ai \\r,\\r,1\n"
                           " 5 call:step $3\n  2 insn:ai \\r,\\r,1\n"
                           "7 insn:lnop\n");
    g_autoptr(SpuProgram) program = test_program(source);
    const SpuStatement *second = spu_program_statement(program, 4);
    g_assert_cmpstr(second->text, ==, "ai $3,$3,1");
    g_assert_cmpuint(program->statements[second->parent].size, ==, 4);
    g_assert_cmpuint(spu_program_outermost(program, second)->size, ==, 8);
    g_assert_cmpuint(spu_program_line(program, 4), ==, 4);
}

static void test_text(void)
{
    g_autoptr(SpuProgram) program = test_program("caf\xe9:\tA\t $3,/**/$4 ,  $5 # c\n/* spuvis:  2 rows */");
    g_assert_cmpstr(program->statements[0].text, ==, "caf\xef\xbf\xbd:");
    g_assert_cmpstr(program->statements[1].text, ==, "A $3, $4 , $5");
    g_assert_cmpstr(program->statements[2].text, ==, "2 rows");
}

static void test_alignments(void)
{
    g_autoptr(SpuProgram) program = test_program(".align 3\nlnop\n.balign 64,,8\n.p2align 4,,12\n.align");
    static const guint expected[][4] = {{0, 3, 0, 0}, {2, 6, 8, 0}, {3, 4, 12, 12}, {4, 4, 0, 0}};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const SpuStatement *statement = &program->statements[expected[i][0]];
        g_assert_cmpuint(statement->alignment_power, ==, expected[i][1]);
        g_assert_cmpuint(statement->most_skipped, ==, expected[i][2]);
        g_assert_cmpuint(statement->size, ==, expected[i][3]);
    }
}

static void test_dropped_offsets(void)
{
    g_autoptr(SpuProgram) program =
        test_program("lqd $3,32($4)\nstqd $3,17($4)\nlqd $3,-1($4)\nlqd $3,later($4)\ncwd $3,5($4)\nlater = 40");
    static const guint expected[] = {0, 1, 15, 8, 0};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpuint(spu_program_statement(program, 4 * i)->dropped_offset, ==, expected[i]);
}

static void test_relocations(void)
{
    g_autoptr(SpuProgram) program = test_program("top: br top\nbr .+8\nbr -4\nhbrr 1f,top\n1: ila $3,top+4\n"
                                                 "iohl $3,other@l\n.long top\nil $3,16\nlqa $3,16");
    static const struct {
        guint32 address;
        SpuRelocationType type;
        const char *name;
        gint32 addend;
    } expected[] = {
        {0, SPU_RELOCATION_REL16, "top", 0},        {4, SPU_RELOCATION_REL16, ".", 8},
        {8, SPU_RELOCATION_REL16, ".", -4},         {12, SPU_RELOCATION_REL9, "1", 0},
        {12, SPU_RELOCATION_REL16, "top", 0},       {16, SPU_RELOCATION_ADDR18, "top", 4},
        {20, SPU_RELOCATION_ADDR16_LO, "other", 0}, {24, SPU_RELOCATION_ADDR32, "top", 0},
    };
    g_assert_cmpuint(program->n_relocations, ==, G_N_ELEMENTS(expected));
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        g_assert_cmpuint(relocation->offset, ==, expected[i].address);
        g_assert_cmpuint(relocation->type, ==, expected[i].type);
        g_assert_cmpstr(program->symbols[relocation->symbol].name, ==, expected[i].name);
        g_assert_cmpint(relocation->addend, ==, expected[i].addend);
        g_assert_cmpuint(program->statements[relocation->statement].offset, ==, expected[i].address);
    }
}

static void test_measured_labels(void)
{
    g_autoptr(SpuProgram) program = test_program("a: il $3,c-b\nb: lnop\nc: lnop\nd: .size a,d-a\n"
                                                 ".section .debug_info\n.long d-a");
    for (char name[] = "a"; *name <= 'd'; ++*name) {
        bool is_measured = spu_program_find_symbol(program, name)->flags & SPU_SYMBOL_MEASURED;
        g_assert_cmpint(is_measured, ==, *name == 'b' || *name == 'c');
    }
    g_assert_cmpuint(spu_program_find_symbol(program, "a")->size, ==, 12);
}

static void test_notes(void)
{
    g_autoptr(SpuProgram) program = test_program("# spuvis: address 0x104\n# spuvis: entry 0x108\n"
                                                 "# spuvis: fixed-addresses\n"
                                                 "stop\n.long 0x00200001 # spuvis: instruction\n.long 0x00200001");
    g_assert_cmphex(program->entry, ==, 0x108);
    g_assert_true(program->fixed_addresses);
    g_assert_true(spu_program_is_code(program, 0x108));
    g_assert_false(spu_program_is_code(program, 0x10c));
}

static void test_compiled_lines(void)
{
    g_autoptr(SpuProgram) program =
        test_program(".file 1 \"a.c\"\n.file 2 \"b.h\"\n.loc 1 7 0\nnop\nlnop\n.loc 1 8\n.loc 2 9 1 is_stmt 0\nnop");
    g_assert_cmpstr(spu_program_compiled_line(program, 4)->file, ==, "a.c");
    g_assert_cmpuint(spu_program_compiled_line(program, 4)->line, ==, 7);
    g_assert_cmpstr(spu_program_compiled_line(program, 8)->file, ==, "b.h");
    g_assert_cmpuint(spu_program_compiled_line(program, 8)->line, ==, 9);
}

/* Text is scanned a chunk at a time, and so a blank or a comment may fall at any place in one. */
static void test_text_of_any_length(void)
{
    static const char *const gaps[] = {" ", "  ", "\t", " \t ", " /**/ "};
    static const char *const ends[] = {"", " ", "\r\n", " # a comment as long as a chunk\n", ";"};
    for (guint length = 1; length < 40; length++) {
        g_autofree char *name = g_strnfill(length, 'n'), *expected = g_strdup_printf("%s = 12", name);
        for (guint i = 0; i < G_N_ELEMENTS(gaps) * G_N_ELEMENTS(ends); i++) {
            const char *gap = gaps[i % G_N_ELEMENTS(gaps)];
            g_autofree char *source = g_strconcat(name, gap, "=", gap, "12", ends[i / G_N_ELEMENTS(gaps)], NULL);
            g_auto(Outcome) outcome = outcome_of(source, NULL);
            g_assert_cmpuint(outcome.object->n_statements, ==, 1);
            g_assert_cmpstr(outcome.object->statements[0].text, ==, expected);
            g_assert_cmpuint(outcome.object->statements[0].end, ==, length + 2 * strlen(gap) + strlen("=12"));
        }
    }
}

/* Plain operands take a short cut past the parser, which those on the right cannot. */
static void test_plain_operands(void)
{
    static const char *const twins[][2] = {
        {"lqd $127,-8192($10)", "lqd $127+0,-8192+0($10+0)"},
        {"selb $1, $22, $100, $009", "selb $1+0,$22,$100,$9"},
        {"ai $3,$4,010", "ai $3,$4,4+4"},
        {"ila $3,262143", "ila $3,0x3ffff"},
        {"br -8", "br .-8"},
        {"heq $4,$5", "heq $0+0,$4,$5"},
        {"1: hbrr 1f,1b; 1: stop 0", "hbrr .+4,.; stop"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(twins); i++) {
        g_auto(Outcome) plain = outcome_of(twins[i][0], NULL), parsed = outcome_of(twins[i][1], NULL);
        g_autofree char *found = outcome_words(&plain), *expected = outcome_words(&parsed);
        g_assert_cmpstr(found, ==, expected);
    }
    static const char *const wrong[] = {"lqd $3,16,($2)", "lqd $3,16($2", "ai $3,$4,512", "a $3,$4,$128",
                                        "il $3,1($2)"};
    for (guint i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_auto(Outcome) outcome = outcome_of(wrong[i], NULL);
        g_assert_null(outcome.object);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/asm/ranges", test_ranges);
    g_test_add_func("/asm/expansions", test_expansions);
    g_test_add_func("/asm/text", test_text);
    g_test_add_func("/asm/text-of-any-length", test_text_of_any_length);
    g_test_add_func("/asm/plain-operands", test_plain_operands);
    g_test_add_func("/asm/alignments", test_alignments);
    g_test_add_func("/asm/dropped-offsets", test_dropped_offsets);
    g_test_add_func("/asm/relocations", test_relocations);
    g_test_add_func("/asm/measured-labels", test_measured_labels);
    g_test_add_func("/asm/notes", test_notes);
    g_test_add_func("/asm/compiled-lines", test_compiled_lines);
    return g_test_run();
}
