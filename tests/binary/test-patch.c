#include "opened.h"

static char *replaced(const char *text, const char *old, const char *new)
{
    GString *copy = g_string_new(text);
    g_assert_cmpuint(g_string_replace(copy, old, new, 0), ==, 1);
    return g_string_free(copy, FALSE);
}

static GBytes *patch(const Opened *opened, const char *old, const char *new, SpuMessages *messages)
{
    g_autofree char *text = replaced(opened->text, old, new);
    g_autoptr(SpuProgram) edited = test_program(text);
    return spu_input_patch(opened->input, edited, messages);
}

static void test_executable_inside_another_file(void)
{
    g_autofree char *swapped = replaced(sample, "lqd $7,0($3)\n    ai $4,$4,-1", "ai $4,$4,-1\nlqd $7,0($3)");
    g_autoptr(GBytes) image = build_executable(sample, STRIPPED), new_image = build_executable(swapped, STRIPPED);
    g_autoptr(GBytes) host = build_host(64, (GBytes *[]){image, image, NULL});
    g_autoptr(GBytes) expected = build_host(64, (GBytes *[]){image, new_image, NULL});
    g_auto(Opened) opened = open_bytes(host, &(SpuInputOptions){.member = "2"});
    g_autoptr(GBytes) copy = patch(&opened, "lqd\t$7,0($3)\n\tai\t$4,$4,-1", "ai $4,$4,-1\nlqd $7,0($3)", NULL);
    g_assert_true(g_bytes_equal(copy, expected));
}

static void test_relocations_follow_their_instructions(void)
{
    g_autofree char *swapped = replaced(sample, "ila $3,buffer\n    il $4,8", "il $4,8\nila $3,buffer");
    g_autoptr(GBytes) object = build_object(sample), expected = build_object(swapped);
    g_auto(Opened) opened = open_bytes(object, NULL);
    g_autoptr(GBytes) copy = patch(&opened, "ila\t$3,buffer\n\til\t$4,8", "il $4,8\nila $3,buffer", NULL);
    g_assert_true(g_bytes_equal(copy, expected));
}

static void test_new_segment(void)
{
    static const char annex[] = ".section .text.spuvis,\"ax\",@progbits\n# spuvis: address 0x3010\nil $9,9\nbi $0\n";
    for (Contents contents = WITH_SYMBOLS; contents <= SEGMENTS_ONLY; contents++) {
        g_autoptr(GBytes) image = build_executable(sample, contents);
        g_auto(Opened) opened = open_bytes(image, NULL);
        g_autofree char *text = g_strconcat(opened.text, annex, NULL);
        g_autoptr(SpuProgram) edited = test_program(text);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_autoptr(GBytes) copy = spu_input_patch(opened.input, edited, messages);
        g_autofree char *said = spu_messages_format(messages, SPU_WORDING_ENGLISH);
        g_assert_cmpstr(said, ==, "");
        g_auto(Opened) reopened = open_bytes(copy, NULL);
        g_assert_cmpmem(reopened.program->image, 0x3020, edited->image, 0x3020);

        g_autoptr(GBytes) host = build_host(32, (GBytes *[]){image, image, NULL});
        g_auto(Opened) embedded = open_bytes(host, &(SpuInputOptions){.member = "1"});
        assert_contains(embedded.text, "# spuvis: keep-size\n");
        g_assert_null(spu_input_patch(embedded.input, edited, NULL));
    }
}

static void test_what_a_patch_cannot_do(void)
{
    static const char *const edits[][2] = {
        {"il\t$4,8", "il $4,8; .space 64"},
        {"ila\t$3,buffer", "ila $3,scale"},
        {"ila\t$3,buffer", "ila $3,64"},
        {"il\t$4,8", "lqr $4,buffer"},
        {"scale:\n\thbrr\t.L0x4c,.L0x38", "hbrr .L0x4c,.L0x38\nscale:"},
    };
    g_autoptr(GBytes) object = build_object(sample);
    g_auto(Opened) opened = open_bytes(object, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_assert_null(patch(&opened, edits[i][0], edits[i][1], messages));
        g_assert_nonnull(spu_messages_find(messages, "unpatchable"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/patch/executable-inside-another-file", test_executable_inside_another_file);
    g_test_add_func("/patch/relocations-follow-their-instructions", test_relocations_follow_their_instructions);
    g_test_add_func("/patch/what-a-patch-cannot-do", test_what_a_patch_cannot_do);
    g_test_add_func("/patch/new-segment", test_new_segment);
    return g_test_run();
}
