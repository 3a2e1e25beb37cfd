#include "opened.h"

static void test_executables(void)
{
    for (Contents contents = WITH_SYMBOLS; contents <= SEGMENTS_ONLY; contents++) {
        g_autoptr(GBytes) file = build_executable(sample, contents);
        g_auto(Opened) opened = open_bytes(file, NULL);
        assert_opens_as(file, NULL, sample);
        g_assert_cmpint(opened.input->kind, ==, SPU_INPUT_EXECUTABLE);
        g_assert_true(opened.program->fixed_addresses);
        g_assert_cmpuint(opened.program->entry, ==, 0);
        assert_contains(opened.text, contents == WITH_SYMBOLS ? "\tbrsl\t$0,scale\n" : "\tbrsl\t$0,.L0x30\n");
        assert_contains(opened.text, "\t.long\t.L0x80\n\t.long\t.L0x78\n");
    }
}

static void test_loops_are_named_by_address(void)
{
    g_autoptr(GBytes) file = build_executable(sample, STRIPPED);
    g_auto(Opened) opened = open_bytes(file, NULL);
    g_autoptr(SpuFlow) flow = spu_flow_new(opened.program, NULL);
    g_assert_cmpuint(flow->n_loops, ==, 1);
    g_assert_cmpstr(flow->loops[0].label, ==, "0x38");
    g_assert_cmpuint(flow->n_functions, ==, 4);
}

static void test_object(void)
{
    g_autoptr(GBytes) file = build_object(sample);
    g_auto(Opened) opened = open_bytes(file, NULL);
    assert_opens_as(file, NULL, sample);
    g_assert_cmpint(opened.input->kind, ==, SPU_INPUT_OBJECT);
    g_assert_false(opened.program->fixed_addresses);
    assert_contains(opened.text, "\tila\t$3,buffer\n");
    assert_contains(opened.text, "\tila\t$1,0x3ffd0\n");
}

static void test_undefined_symbol_is_no_loop(void)
{
    g_autoptr(GBytes) file = build_object("f: ai $3,$3,1; br elsewhere");
    g_auto(Opened) opened = open_bytes(file, NULL);
    g_assert_true(spu_program_is_code(opened.program, 4));
    g_assert_cmpuint(spu_program_target(opened.program, 4), ==, SPU_NO_ADDRESS);
}

static void test_branch_taken_for_data_fixes_the_addresses(void)
{
    g_autoptr(GBytes) file = build_object("f: ai $3,$3,1; bi $0; br f");
    g_auto(Opened) opened = open_bytes(file, &(SpuInputOptions){.marks = &(SpuMark){8, 8, false}, .n_marks = 1});
    g_assert_false(spu_program_is_code(opened.program, 8));
    g_assert_true(opened.program->fixed_addresses);
}

static void test_nothing_to_load(void)
{
    g_autoptr(GBytes) file = build_segments(NULL, 0, 0);
    assert_opens_as(file, NULL, "");
}

static void test_short_code_with_a_huge_alignment(void)
{
    const gsize table_offset = 32, header_size = 40, alignment_offset = 32;
    gsize size;
    g_autofree guint8 *bytes = g_bytes_unref_to_data(build_object("ai $3,$3,1; bi $0; .data; .long 1"), &size);
    spu_write_word(bytes + spu_read_word(bytes + table_offset) + header_size + alignment_offset, SPU_LOCAL_STORE_SIZE);
    g_autoptr(GBytes) file = g_bytes_new(bytes, size);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuInput) input = spu_input_from_bytes(file, "a.o", &(SpuInputOptions){0}, messages);
    g_assert_null(spu_assemble(input->source, &(SpuAsmOptions){.path = "a.o"}, messages));
    g_assert_nonnull(spu_messages_find(messages, "limit"));
}

static void test_awkward_names(void)
{
    g_autoptr(GBytes) file = build_object("\"a b\": nop; lnop; \"a-b\": br \"a b\"; c: br \"a-b\"");
    g_auto(Opened) opened = open_bytes(file, NULL);
    assert_contains(opened.text, "\tbr\ta_b\nc:\n\tbr\ta_b.2\n");
}

/* @file has a table of lines. */
static bool lacks_libdw(GBytes *file)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuInput) input = spu_input_from_bytes(file, "test", NULL, messages);
    bool lacks = spu_messages_find(messages, "no-libdw");
    if (lacks)
        g_test_skip("this build reads no debug information");
    return lacks;
}

static void test_dwarf_lines(void)
{
    const char *source = "nop; bi $0\n"
                         ".section .text.f,\"ax\"; f: ai $3,$3,1; ai $3,$3,2; bi $0; bi $0\n"
                         ".section .debug_line; .long 2f-1f; 1: .short 2; .long 4f-3f\n"
                         "3: .byte 1, 1, -5, 14, 10,  0, 1, 1, 1, 1, 0, 0, 0, 1,  0\n"
                         ".string \"k.c\"; .byte 0, 0, 0, 0\n"
                         "4: .byte 0, 5, 2; .long f\n" /* set the address */
                         ".byte 3, 6, 1\n"             /* line 7 */
                         ".byte 2, 4, 3, 5, 1\n"       /* a word on, line 12 */
                         ".byte 2, 8, 0, 1, 1; 2:\n";  /* two more, and the end */
    g_autoptr(GBytes) file = build_object(source);
    if (lacks_libdw(file))
        return;
    g_auto(Opened) opened = open_bytes(file, NULL);
    const guint lines[] = {0, 0, 7, 12, 12, 0};
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        const SpuCompiledLine *line = spu_program_compiled_line(opened.program, 4 * i);
        g_assert_cmpuint(line ? line->line : 0, ==, lines[i]);
        g_assert_true(!line || g_str_has_suffix(line->file, "k.c"));
    }
}

static void test_huge_line_table(void)
{
    g_autofree char *source =
        g_strdup_printf("nop; bi $0\n.section .debug_line; .fill %u,1,1\n", SPU_MAX_LINE_TABLE_BYTES + 1);
    g_autoptr(GBytes) file = build_object(source);
    if (lacks_libdw(file))
        return;
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuInput) input = spu_input_from_bytes(file, "test", NULL, messages);
    g_assert_nonnull(input);
    g_assert_nonnull(spu_messages_find(messages, "debug-limit"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/elf/executables", test_executables);
    g_test_add_func("/elf/loops-are-named-by-address", test_loops_are_named_by_address);
    g_test_add_func("/elf/object", test_object);
    g_test_add_func("/elf/undefined-symbol-is-no-loop", test_undefined_symbol_is_no_loop);
    g_test_add_func("/elf/branch-taken-for-data", test_branch_taken_for_data_fixes_the_addresses);
    g_test_add_func("/elf/nothing-to-load", test_nothing_to_load);
    g_test_add_func("/elf/short-code-with-a-huge-alignment", test_short_code_with_a_huge_alignment);
    g_test_add_func("/elf/awkward-names", test_awkward_names);
    g_test_add_func("/elf/dwarf-lines", test_dwarf_lines);
    g_test_add_func("/elf/huge-line-table", test_huge_line_table);
    return g_test_run();
}
