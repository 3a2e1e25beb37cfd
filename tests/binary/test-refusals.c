#include "opened.h"

#define ASSERT_LITERAL_REFUSED(literal, kind, words)                                                                   \
    G_STMT_START                                                                                                       \
    {                                                                                                                  \
        g_autoptr(GBytes) bytes = g_bytes_new_static(literal, sizeof(literal) - 1);                                    \
        assert_refused(bytes, NULL, kind, words);                                                                      \
    }                                                                                                                  \
    G_STMT_END

static void test_each_cause_is_named(void)
{
    ASSERT_LITERAL_REFUSED("", "empty", "empty");
    ASSERT_LITERAL_REFUSED("\xff\xfen\0o\0p\0", "encoding", "UTF-16");
    ASSERT_LITERAL_REFUSED("\0l\0n\0o\0p\0\n", "encoding", "UTF-16");
    ASSERT_LITERAL_REFUSED("SCE\0\0\0\0\2\0\x1c\0\1\0\0\4\x10\0\0\0\0\0\0\x09\x80", "encrypted", "SELF");
    ASSERT_LITERAL_REFUSED("!<thin>\n", "no-image", "thin");
    ASSERT_LITERAL_REFUSED("!<arch>\n", "no-image", "no member");
    g_autoptr(GBytes) host = build_host(64, (GBytes *[]){NULL});
    assert_refused(host, NULL, "other-processor", "PowerPC 64");
}

static void test_cut_off_anywhere(void)
{
    g_autoptr(GBytes) object = build_object(sample);
    g_autoptr(GBytes) segments = build_executable(sample, SEGMENTS_ONLY);
    g_autoptr(GBytes) archive = build_archive((Member[]){{"a.o", object}, {0}});
    GBytes *const files[] = {object, segments, archive};
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        for (gsize size = 9 + (files[i] == archive); size + 1 < g_bytes_get_size(files[i]); size++) {
            g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(files[i], NULL), size);
            assert_refused(part, NULL, "cut-off", "cut off");
        }
    }
}

static void test_damage_gives_source_or_a_message(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GBytes) object = build_object(sample), executable = build_executable(sample, WITH_SYMBOLS);
    for (guint round = 0; round < 400; round++) {
        gsize size;
        guint8 *bytes = g_bytes_unref_to_data(g_bytes_ref(round % 2 ? object : executable), &size);
        for (guint i = 0; i < 3; i++)
            bytes[g_rand_int_range(random, 4, (gint32)size)] = (guint8)g_rand_int(random);
        g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_autoptr(SpuInput) input = spu_input_from_bytes(damaged, "test", NULL, messages);
        g_assert_true((input == NULL) == (messages->n_errors > 0));
        if (input) {
            g_autofree char *text = g_strndup(g_bytes_get_data(input->source, NULL), g_bytes_get_size(input->source));
            spu_program_unref(test_program(text));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/refusals/each-cause-is-named", test_each_cause_is_named);
    g_test_add_func("/refusals/cut-off-anywhere", test_cut_off_anywhere);
    g_test_add_func("/refusals/damage-gives-source-or-a-message", test_damage_gives_source_or_a_message);
    return g_test_run();
}
