#include "program/spelling.h"
#include "support.h"

static SpuObject *assemble(const char *path, const char *source)
{
    g_autoptr(GBytes) bytes = g_bytes_new(source, strlen(source));
    SpuObject *object = spu_assemble(bytes, &(SpuAsmOptions){.path = path}, NULL);
    g_assert_nonnull(object);
    return object;
}

static SpuProgram *link_two(const char *first, const char *second, SpuMessages *messages)
{
    g_autoptr(SpuObject) one = assemble("one.s", first), two = assemble("two.s", second);
    return spu_link((SpuObject *[]){one, two}, 2, SPU_LINK_WHOLE, messages);
}

static void test_layout(void)
{
    g_autoptr(SpuProgram) program = test_program(".section .other,\"a\"\nother: .long 1\n"
                                                 ".comm shared,32,32\n"
                                                 ".bss\nzeros: .space 4\n"
                                                 ".data\ndata: .long constant,more\n"
                                                 ".section .rodata.cst16,\"a\"\nconstant: .long 1\n"
                                                 ".section .more,\"ax\"\nmore: bi $0\n"
                                                 ".text\ntext: nop; br more\n");
    g_assert_cmphex(test_address(program, "text"), ==, 0);
    g_assert_cmphex(test_address(program, "more"), ==, 8);
    g_assert_cmphex(test_address(program, "constant"), ==, 0x10);
    g_assert_cmphex(test_address(program, "data"), ==, 0x20);
    g_assert_cmphex(test_address(program, "zeros"), ==, 0x40);
    g_assert_cmphex(test_address(program, "shared"), ==, 0x60);
    g_assert_cmphex(test_address(program, "other"), ==, 0x80);
    g_assert_cmphex(spu_read_word(program->image + 0x20), ==, 0x10);
    g_assert_cmphex(spu_read_word(program->image + 0x24), ==, 8);
    g_assert_cmphex(spu_program_target(program, 4), ==, 8);
    g_assert_false(spu_program_is_code(program, 0x10));
}

static void test_layout_of_ld(void)
{
    g_autoptr(SpuProgram) program =
        link_two("# spuvis: base 0x100\ntext: nop\n.section .init\ninit1: nop\n.section .fini\nfini1: nop\n"
                 ".section .init_array\nlate: .long 1\n.section hooks,\"a\"\n.long 2\n",
                 ".section .interrupt,\"ax\"\nhandler: iret\n.section .init\ninit2: nop\n.section .fini\nfini2: nop\n"
                 ".section .init_array.00100\nearly: .long 3\n.section hooks,\"a\"\n.long 4\n"
                 ".data\nedges: .long _etext, __init_array_start, __init_array_end, __start_hooks, __stop_hooks, end\n",
                 NULL);
    static const char *const in_order[] = {"init1", "init2", "text", "fini1", "fini2"};
    g_assert_cmphex(test_address(program, "handler"), ==, 0);
    for (guint i = 0; i < G_N_ELEMENTS(in_order); i++)
        g_assert_cmphex(test_address(program, in_order[i]), ==, 0x100 + 4 * i);
    g_assert_cmphex(test_address(program, "early"), ==, 0x140);
    g_assert_cmphex(test_address(program, "late"), ==, 0x144);
    static const guint32 edges[] = {0x114, 0x140, 0x148, 0x148, 0x150, 0x150};
    for (guint i = 0; i < G_N_ELEMENTS(edges); i++)
        g_assert_cmphex(spu_read_word(program->image + test_address(program, "edges") + 4 * i), ==, edges[i]);
}

static void test_definitions_are_symbols(void)
{
    static const char source[] = ".ifdef FAST\nil $3,SIZE\n.endif\n.set SIZE,SIZE+1\nil $4,SIZE # NAME\n";
    g_autoptr(GBytes) bytes = g_bytes_new_static(source, strlen(source));
    SpuAsmOptions options = {.path = "one.s", .defines = (const char *[]){"FAST", "SIZE=-0x10", "NAME=text", NULL}};
    g_autoptr(SpuObject) object = spu_assemble(bytes, &options, NULL);
    g_autoptr(SpuProgram) program = spu_link(&object, 1, SPU_LINK_WHOLE, NULL);
    g_assert_cmpint(spu_program_insn(program, 0)->immediate, ==, -16);
    g_assert_cmpint(spu_program_insn(program, 4)->immediate, ==, -15);

    g_autoptr(SpuMessages) messages = spu_messages_new();
    options.defines = (const char *[]){"SIZE=large", NULL};
    g_assert_null(spu_assemble(bytes, &options, messages));
    g_assert_nonnull(spu_messages_find(messages, "bad-definition"));
}

static void test_linking_leaves_the_object_alone(void)
{
    g_autoptr(SpuObject) object = assemble("one.s", "nop\n.data\n.long 1\n");
    g_autoptr(SpuProgram) program = spu_link(&object, 1, SPU_LINK_WHOLE, NULL);
    g_assert_cmphex(program->statements[2].offset, ==, 16);
    g_assert_cmphex(object->statements[2].offset, ==, 0);
}

static void test_symbols_between_files(void)
{
    g_autoptr(SpuProgram) program =
        link_two(".weak choice, absent\n.comm buffer,16,16\n"
                 "brsl $0,choice; br local; ila $3,buffer; ila $4,absent; ila $5,_end\nchoice: local: bi $0\n",
                 ".global choice\n.comm buffer,64,16\nlocal: ila $3,buffer\nchoice: br local\n", NULL);
    g_assert_cmphex(spu_program_target(program, 0), ==, 28);
    g_assert_cmphex(spu_program_target(program, 4), ==, 20);
    g_assert_cmphex(spu_program_target(program, 28), ==, 24);
    g_assert_cmpint(spu_program_insn(program, 8)->immediate, ==, 32);
    g_assert_cmpint(spu_program_insn(program, 24)->immediate, ==, 32);
    g_assert_cmpint(spu_program_insn(program, 12)->immediate, ==, 0);
    g_assert_cmpint(spu_program_insn(program, 16)->immediate, ==, 32 + 64);
    g_assert_cmpstr(spu_program_position(program, 28).file, ==, "two.s");
}

static void test_address_in_each_kind_of_field(void)
{
    g_autoptr(SpuProgram) program =
        test_program("il $3,here; iohl $3,here; ila $3,here; ai $3,$3,here; cwd $3,here($1)\n"
                     "lqd $3,here($4); lqa $3,here; iohl $3,here@l\n"
                     "here: ilhu $3,here+0x30000@h\n");
    for (guint32 address = 0; address < 32; address += 4)
        g_assert_cmpint(spu_program_insn(program, address)->immediate, ==, 32);
    g_assert_cmpint(spu_program_insn(program, 32)->immediate, ==, 3);
}

static void test_errors(void)
{
    static const struct {
        const char *first, *second, *kind, *file;
        guint line;
    } cases[] = {
        {"nop\nbrsl $0,f\nbrsl $0,f", "f: bi $0", "undefined-symbol", "one.s", 2},
        {".global f\nf: bi $0", ".global f\n\nf: bi $0", "duplicate-symbol", "two.s", 3},
        {"hbrr far,far", ".global far\n.space 1024\nfar: bi $0", "hint-reach", "one.s", 1},
        {"il $3,far", ".global far\n.space 0x10000\nfar: bi $0", "range", "one.s", 1},
        {".space 0x30000", "nop\n.space 0x10000", "limit", "two.s", 2},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_assert_null(link_two(cases[i].first, cases[i].second, messages));
        const SpuMessage *error = spu_messages_first_error(messages);
        g_assert_cmpuint(messages->n_errors, ==, 1);
        g_assert_cmpstr(error->kind, ==, cases[i].kind);
        g_assert_cmpstr(error->file, ==, cases[i].file);
        g_assert_cmpuint(error->line, ==, cases[i].line);
    }
}

static void test_undefined_is_unknown(void)
{
    g_autoptr(SpuProgram) program = test_program("br elsewhere; hbrr elsewhere,.; hbrr .+4,elsewhere");
    g_assert_cmphex(spu_program_target(program, 0), ==, SPU_NO_ADDRESS);
    g_assert_cmphex(spu_program_hinted_branch(program, 4), ==, SPU_NO_ADDRESS);
    g_assert_cmphex(spu_program_target(program, 4), ==, 4);
    g_assert_cmphex(spu_program_hinted_branch(program, 8), ==, 12);
    g_assert_cmphex(spu_program_target(program, 8), ==, SPU_NO_ADDRESS);
}

static void test_origins(void)
{
    g_autoptr(SpuProgram) program = test_program(".macro bump r\n"
                                                 "ai $\\r,$\\r,1\n"
                                                 ".endm\n"
                                                 "count = 7\n"
                                                 "bump count\n"
                                                 ".align 3\n"
                                                 "bi $0\n"
                                                 ".long 0\n");
    g_assert_cmpuint(spu_program_line(program, 0), ==, 5);
    g_assert_cmpuint(spu_program_statement(program, 0)->line, ==, 2);
    g_assert_cmpint(spu_program_word(program, 4)->kind, ==, SPU_WORD_PADDING);
    g_assert_cmpuint(spu_program_line(program, 4), ==, 6);
    g_assert_cmpint(spu_program_word(program, 12)->kind, ==, SPU_WORD_DATA);
    g_assert_cmphex(spu_program_address_of_line(program, 7), ==, 8);
    g_assert_cmphex(spu_program_address_of_line(program, 4), ==, SPU_NO_ADDRESS);

    g_autofree char *text = spu_spell_instruction(program, 0), *padding = spu_spell_instruction(program, 4);
    g_autofree char *name = spu_spell_register(program, 0, 7);
    g_assert_cmpstr(text, ==, "ai $count,$count,1");
    g_assert_cmpstr(padding, ==, "lnop");
    g_assert_cmpstr(name, ==, "$count");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/link/layout-of-ld", test_layout_of_ld);
    g_test_add_func("/link/definitions", test_definitions_are_symbols);
    g_test_add_func("/link/layout", test_layout);
    g_test_add_func("/link/object-is-left-alone", test_linking_leaves_the_object_alone);
    g_test_add_func("/link/symbols-between-files", test_symbols_between_files);
    g_test_add_func("/link/fields", test_address_in_each_kind_of_field);
    g_test_add_func("/link/errors", test_errors);
    g_test_add_func("/link/undefined-is-unknown", test_undefined_is_unknown);
    g_test_add_func("/link/origins", test_origins);
    return g_test_run();
}
