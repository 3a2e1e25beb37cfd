#include "opened.h"

#include <elf.h>

#define HIGH 0x3c000u

typedef enum { FLOATS, PIXELS, NOISE, COUNTS, N_FILLS } Fill;

static guint32 next_word(Fill fill, GRand *random, guint32 last)
{
    union {
        float value;
        guint32 bits;
    } number = {(float)g_rand_double_range(random, -100, 100)};
    if (fill == PIXELS)
        return (last + (g_rand_int(random) & 0x03030300) - 0x01010100) | 0xff;
    return fill == FLOATS ? number.bits : g_rand_int(random) >> (fill == COUNTS ? 18 : 0);
}

static guint8 *filled_store(Fill fill)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(fill);
    guint8 *store = g_malloc(SPU_LOCAL_STORE_SIZE);
    guint32 word = 0;
    for (guint32 at = 0; at < SPU_LOCAL_STORE_SIZE; at += 4)
        spu_write_word(store + at, word = next_word(fill, random, word));
    return store;
}

static SpuProgram *sample_at(guint32 address)
{
    g_autofree char *source = g_strdup_printf("# spuvis: address %u\n%s", address, sample);
    return test_program(source);
}

static void assert_code_found(const SpuProgram *found, const SpuProgram *expected)
{
    for (guint32 at = 0; at < SPU_LOCAL_STORE_SIZE; at += 4)
        if (!spu_insn_is_nop(spu_program_insn(expected, at)))
            g_assert_cmphex(spu_program_is_code(found, at) ? at + 1 : 0, ==,
                            spu_program_is_code(expected, at) ? at + 1 : 0);
}

static GBytes *dump_with(const SpuProgram *program, Fill fill)
{
    guint8 *store = filled_store(fill);
    memcpy(store + HIGH, program->image + HIGH, program->end - HIGH);
    return g_bytes_new_take(store, SPU_LOCAL_STORE_SIZE);
}

static void test_code_among_data(void)
{
    g_autoptr(SpuProgram) expected = sample_at(HIGH);
    for (Fill fill = 0; fill < N_FILLS; fill++) {
        g_autoptr(GBytes) dump = dump_with(expected, fill);
        g_auto(Opened) opened = open_bytes(dump, &(SpuInputOptions){.raw = true});
        g_assert_cmpint(opened.input->kind, ==, SPU_INPUT_DUMP);
        g_assert_true(opened.program->fixed_addresses);
        g_assert_cmpmem(opened.program->image, SPU_LOCAL_STORE_SIZE, g_bytes_get_data(dump, NULL),
                        SPU_LOCAL_STORE_SIZE);
        assert_code_found(opened.program, expected);
    }
}

static void test_capture_whose_entry_is_data(void)
{
    g_autoptr(SpuProgram) expected = sample_at(HIGH);
    g_autoptr(GBytes) dump = dump_with(expected, FLOATS);
    g_autoptr(GBytes) capture = build_segments(&(Segment){0, PF_R | PF_W | PF_X, dump}, 1, 0);
    g_auto(Opened) opened = open_bytes(capture, NULL);
    assert_code_found(opened.program, expected);
}

static void test_partial_dump(void)
{
    g_autofree char *source = g_strdup_printf("# spuvis: address 0x1230\n%s", sample);
    g_autoptr(GBytes) dump = build_image(source);
    assert_opens_as(dump, &(SpuInputOptions){.raw = true, .base = 0x1230}, source);
    assert_refused(dump, &(SpuInputOptions){.raw = true, .base = 0x3fff0}, "bad-binary", "do not fit");
    assert_refused(dump, NULL, "maybe-dump", "--raw");
}

static void test_marks_correct_the_guess(void)
{
    g_autoptr(SpuProgram) program = test_program(sample);
    g_autoptr(GBytes) dump = build_image(sample);
    guint32 floats = test_address(program, "buffer") + 4, loop = test_address(program, ".Lloop");
    const SpuMark marks[] = {{floats, floats, true}, {loop + 4, loop + 8, false}, {loop + 8, loop + 8, true}};
    g_auto(Opened) opened = open_bytes(dump, &(SpuInputOptions){.raw = true, .marks = marks, .n_marks = 3});
    g_assert_true(spu_program_is_code(opened.program, floats));
    g_assert_true(spu_program_is_code(opened.program, loop));
    g_assert_false(spu_program_is_code(opened.program, loop + 4));
    g_assert_true(spu_program_is_code(opened.program, loop + 8));
    assert_refused(dump, &(SpuInputOptions){.raw = true, .marks = &(SpuMark){0x8000, 0x8000, true}, .n_marks = 1},
                   "no-address", "0x8000");
}

static void test_relative_table_and_own_address(void)
{
    const char *source = "ila $75,.+8; brsl $126,.+4; sf $126,$75,$126; ila $9,table; a $9,$9,$126\n"
                         "lqx $5,$9,$3; a $2,$9,$5; bi $2\n"
                         "table: .long one-table, two-table\n"
                         "two: il $3,2; bi $0\n"
                         "one: il $3,1; bi $0\n";
    g_autoptr(GBytes) dump = build_image(source);
    g_auto(Opened) opened = open_bytes(dump, &(SpuInputOptions){.raw = true});
    assert_opens_as(dump, &(SpuInputOptions){.raw = true}, source);
    assert_contains(opened.text, "\tila\t$75,.+8\n");
    assert_contains(opened.text, "\t.long\t.L0x30-.L0x20\n\t.long\t.L0x28-.L0x20\n");
}

static void test_call_that_never_returns(void)
{
    const char *source = "ila $1,0x3ffd0; stqd $0,16($1); brsl $0,quit; .float 0.3, 7.7, -2.1, 55.5, 0.01, 3.3, 9.1\n"
                         "quit: wrch $SPU_WrOutMbox,$3; stop 0x2000\n";
    g_autoptr(GBytes) dump = build_image(source);
    assert_opens_as(dump, &(SpuInputOptions){.raw = true}, source);
}

static void test_no_function_starts_after_a_target(void)
{
    g_autoptr(GBytes) image = build_image("brz $3,1f; bi $0; 1: nop; ai $3,$3,1; bi $0");
    g_auto(Opened) opened =
        open_bytes(image, &(SpuInputOptions){.raw = true, .marks = &(SpuMark){0, 0, true}, .n_marks = 1});
    assert_contains(opened.text, ".L0x8:\n\tnop\n\tai\t");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dump/code-among-data", test_code_among_data);
    g_test_add_func("/dump/capture-whose-entry-is-data", test_capture_whose_entry_is_data);
    g_test_add_func("/dump/partial-dump", test_partial_dump);
    g_test_add_func("/dump/marks-correct-the-guess", test_marks_correct_the_guess);
    g_test_add_func("/dump/relative-table-and-own-address", test_relative_table_and_own_address);
    g_test_add_func("/dump/call-that-never-returns", test_call_that_never_returns);
    g_test_add_func("/dump/no-function-starts-after-a-target", test_no_function_starts_after_a_target);
    return g_test_run();
}
