/* A run's settings, the notes that give them, and the bundled examples that rely on those. */
#include "helpers.h"
#include "render/run/quad-text.h"

#define PROGRAM "stop; .data; .align 4; buffer: .space 32\n"

static void test_values(void)
{
    static const char *const values[][2] = {
        {"7", "00000007 00000000 00000000 00000000"},
        {"-1,0x10", "ffffffff 00000010 00000000 00000000"},
        {"buffer+4,buffer-1", "00000014 0000000f 00000000 00000000"},
        {"0x000102030405060708090a0b0c0d0e0f", "00010203 04050607 08090a0b 0c0d0e0f"},
        {"u64:0x100000002,u8:1,-128,u16:3", "00000001 00000002 01800003 00000000"},
        {"f32:1.5, -2, f64:1", "3fc00000 c0000000 3ff00000 00000000"},
        {"str:a, b\\n,u8:9", "612c2062 0a000900 00000000 00000000"},
        {"zeros:3,hex:aBcd", "000000ab cd000000 00000000 00000000"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *options = g_strdup_printf("--reg 3=-1,-1,-1,-1 --reg '$3=%s'", values[i][0]);
        g_autoptr(SpuRun) run = test_run(PROGRAM, options);
        g_autoptr(GString) text = g_string_new(NULL);
        spu_data_print_all(SPU_AS_WORDS, spu_machine_register(run->machine, 3).bytes, SPU_QUAD_BYTES, true, text);
        g_assert_cmpstr(text->str, ==, values[i][1]);
    }
}

static void test_refusals(void)
{
    static const char *const refusals[][2] = {
        {"--reg 128=1", "usage"},
        {"--reg 3", "usage"},
        {"--reg 3=0x100000000", "usage"},
        {"--reg 3=1.5", "usage"},
        {"--reg 3=u8:-129", "usage"},
        {"--reg 3=f32:1e39", "usage"},
        {"--reg 3=hex:abc", "usage"},
        {"--reg 3=1,2,3,4,5", "usage"},
        {"--reg 3=1,,2", "usage"},
        {"--reg 3=nowhere", "unknown-symbol"},
        {"--entry 2", "usage"},
        {"--mailbox u8:1", "usage"},
        {"--load 0x3fff8=zeros:9", "buffer"},
        {"--load 0=no-such-file", "unreadable"},
        {"--memory 0=random:0xffffffff", "usage"},
        {"--memory -1=u16:1", "buffer"},
        {"--memory 0=zeros:32 --memory 31=u8:1", "buffer"},
        {"--memory 0=zeros:32 --dump-memory 16:17", "buffer"},
        {"--dump buffer", "usage"},
        {"--max-cycles 0", "usage"},
        {"--clock fast", "usage"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_assert_null(try_launch(PROGRAM, refusals[i][0], messages));
        g_assert_cmpstr(spu_messages_first_error(messages)->kind, ==, refusals[i][1]);
    }
}

static void test_dump_spans_buffers(void)
{
    g_autoptr(SpuRun) run = test_run(PROGRAM, "--memory 8=u8:3,4 --memory 6=u8:1,2 --dump-memory 7:2");
    g_autoptr(GBytes) bytes = spu_buffer_read(&g_array_index(run->launch->dumps, SpuBuffer, 0), run->machine);
    g_assert_cmpmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "\2\3", 2);
}

static void test_buffer_over_code(void)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuLaunch) launch = try_launch("nop\n" PROGRAM, "--load buffer=u32:1 --load 6=u8:1", messages);
    g_assert_cmpuint(messages->n_others, ==, 1);
    g_assert_cmpuint(spu_messages_find(messages, "overwritten-code")->line, ==, 2);
}

static void test_entry(void)
{
    g_autoptr(SpuLaunch) both = test_launch("nop; main: nop; _start: nop", NULL);
    g_autoptr(SpuLaunch) only_main = test_launch("nop; main: nop", NULL);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_cmpuint(both->entry, ==, 8);
    g_assert_cmpuint(only_main->entry, ==, 4);
    g_assert_null(try_launch("f: nop", NULL, messages));
    g_assert_nonnull(spu_messages_find(messages, "no-entry"));
}

static void test_notes(void)
{
    const char *source = "# spuvis: run --entry f --reg 3=5\n# spuvis: run --clock 1000\nnop; f: stop";
    g_autoptr(SpuRun) noted = test_run(source, NULL);
    g_autoptr(SpuRun) overridden = test_run(source, "--reg 4=1");
    g_assert_cmpuint(preferred_word(noted->machine, 3), ==, 5);
    g_assert_cmpfloat(spu_run_microseconds(noted), ==, 0.001);
    g_assert_cmpuint(preferred_word(overridden->machine, 3), ==, 0);
}

static void test_notes_name_no_files(void)
{
    static const char *const notes[] = {"--load 0=in.raw",
                                        "--memory 0=in.raw",
                                        "--dump 0:4=out.raw",
                                        "--dump-memory 0:0=u32:1",
                                        "other.s",
                                        "--output x",
                                        "--help",
                                        "'"};
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++) {
        g_autofree char *source = g_strdup_printf("main: stop\n# spuvis: run %s\n", notes[i]);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_assert_null(try_launch(source, NULL, messages));
        g_assert_cmpuint(spu_messages_find(messages, "run-note")->line, ==, 2);
    }
}

static SpuRun *run_example(const char *name, const char *warnings)
{
    g_autofree char *path = g_build_filename(g_getenv("SPUVIS_EXAMPLES"), "run", name, NULL), *source = NULL;
    g_assert_true(g_file_get_contents(path, &source, NULL, NULL));
    SpuRun *run = test_run(source, NULL);
    g_assert_true(spu_status_is_success(spu_machine_status(run->machine)));
    assert_warnings(run->machine, warnings);
    return run;
}

static void test_small_examples(void)
{
    g_autoptr(SpuRun) image = run_example("image.s", "");
    g_autoptr(SpuRun) mailbox = run_example("mailbox.s", "");
    g_autoptr(SpuRun) unaligned = run_example("unaligned.s", "misaligned-access:45 misaligned-access:44");
    guint8 pixels[1024 * 32];
    spu_machine_read(image->machine, test_address(image->launch->program, "image"), pixels, sizeof pixels);
    for (gsize i = 0; i < sizeof pixels; i++)
        g_assert_cmpuint(pixels[i], ==, MIN(i % 256 + 77, 255));
    assert_mail(mailbox->machine, "6 7 15");
    g_assert_true(g_str_has_suffix(spu_machine_output(unaligned->machine)->str, "proper: ...fghijklmnopqrstu.....\n"));
}

static void test_select_example(void)
{
    g_autoptr(SpuRun) run = run_example("branch-or-select.s", "");
    const SpuBuffer *numbers = &g_array_index(run->launch->inputs, SpuBuffer, 0);
    guint32 sum = 0;
    for (gsize at = 0; at < numbers->length; at += SPU_QUAD_BYTES)
        sum += MAX((gint32)spu_read_word((const guint8 *)g_bytes_get_data(numbers->bytes, NULL) + at), 0);
    g_autofree char *expected = g_strdup_printf("with a branch: %u\nwith selb:     %u\n", sum, sum);
    g_assert_cmpstr(spu_machine_output(run->machine)->str, ==, expected);
    g_assert_cmpstr(spu_profile_row(run->profile, SPU_PROFILE_FUNCTION, 0)->name, ==, "with_branch");
}

static guint64 run_dma_example(const char *name)
{
    g_autoptr(SpuRun) run = run_example(name, "");
    const SpuBuffer *image = &g_array_index(run->launch->inputs, SpuBuffer, 0);
    g_autoptr(GBytes) result = spu_buffer_read(image, run->machine);
    const guint8 *before = g_bytes_get_data(image->bytes, NULL), *after = g_bytes_get_data(result, NULL);
    for (gsize i = 0; i < image->length; i++)
        g_assert_cmpuint(after[i], ==, 255 - before[i]);
    return spu_machine_cycles(run->machine);
}

static void test_dma_examples(void)
{
    g_assert_cmpuint(3 * run_dma_example("dma-double.s"), <, 2 * run_dma_example("dma-single.s"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/setup/values", test_values);
    g_test_add_func("/setup/refusals", test_refusals);
    g_test_add_func("/setup/dump-spans-buffers", test_dump_spans_buffers);
    g_test_add_func("/setup/buffer-over-code", test_buffer_over_code);
    g_test_add_func("/setup/entry", test_entry);
    g_test_add_func("/setup/notes", test_notes);
    g_test_add_func("/setup/notes-name-no-files", test_notes_name_no_files);
    g_test_add_func("/setup/examples/small", test_small_examples);
    g_test_add_func("/setup/examples/select", test_select_example);
    g_test_add_func("/setup/examples/dma", test_dma_examples);
    return g_test_run();
}
