#include "base/file.h"
#include "opened.h"

#include <elf.h>
#include <glib/gstdio.h>

static const char other[] = ".global _start; _start: ai $3,$3,7; bi $0";

static void test_archive(void)
{
    g_autoptr(GBytes) first = build_object(sample), second = build_object(other), notes = g_bytes_new("odd", 3);
    g_autoptr(GBytes) archive =
        build_archive((Member[]){{"a.o", first}, {"notes", notes}, {"b.o", second}, {"a.o", second}, {0}});
    assert_refused(archive, NULL, "choose-member", "a.o, b.o, a.o~2");
    assert_refused(archive, &(SpuInputOptions){.member = "c.o"}, "no-member", "a.o, b.o");
    assert_opens_as(archive, &(SpuInputOptions){.member = "a.o"}, sample);
    assert_opens_as(archive, &(SpuInputOptions){.member = "b.o"}, other);
    assert_opens_as(archive, &(SpuInputOptions){.member = "a.o~2"}, other);
    g_autoptr(GBytes) single = build_archive((Member[]){{"b.o", second}, {0}});
    assert_opens_as(single, NULL, other);
}

static void test_embedded_images(void)
{
    g_autoptr(GBytes) first = build_executable(sample, STRIPPED), second = build_executable(other, SEGMENTS_ONLY);
    for (guint bits = 32; bits <= 64; bits += 32) {
        g_autoptr(GBytes) one = build_host(bits, (GBytes *[]){first, NULL});
        g_autoptr(GBytes) two = build_host(bits, (GBytes *[]){first, second, NULL});
        assert_opens_as(one, NULL, sample);
        assert_refused(two, NULL, "choose-member", "1, 2");
        assert_opens_as(two, &(SpuInputOptions){.member = "1"}, sample);
        assert_opens_as(two, &(SpuInputOptions){.member = "2"}, other);
    }
}

static void test_overlays_open_one_at_a_time(void)
{
    g_autoptr(GBytes) root = build_image("brsl $0,.+16; stop 0x2000; nop; lnop");
    g_autoptr(GBytes) one = build_image("ai $3,$3,1; bi $0"), two = build_image("ai $3,$3,2; bi $0");
    g_autoptr(GBytes) file = build_segments((Segment[]){{0, PF_X, root}, {16, PF_X, one}, {16, PF_X, two}}, 3, 0);
    assert_refused(file, NULL, "choose-member", "overlays");
    assert_opens_as(file, &(SpuInputOptions){.member = "2"}, "brsl $0,.+16; stop 0x2000; nop; lnop; ai $3,$3,2; bi $0");
}

static char *write_temporary(GBytes *bytes)
{
    char *path = NULL;
    g_assert_true(g_close(g_file_open_tmp(NULL, &path, NULL), NULL));
    g_assert_true(spu_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL));
    return path;
}

static SpuProgram *link_files(const char *const *paths, const char *entry, guint n_objects)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)spu_object_unref);
    g_assert_true(
        spu_input_load_objects(paths, &(SpuInputOptions){.entry = entry}, &(SpuAsmOptions){0}, objects, NULL));
    g_assert_cmpuint(objects->len, ==, n_objects);
    return spu_link((SpuObject **)objects->pdata, objects->len, SPU_LINK_WHOLE, NULL);
}

static void test_archive_supplies_what_is_needed(void)
{
    g_autoptr(GBytes) main = build_object(".global main; main: ila $3,shared; br f; .comm shared,16");
    g_autoptr(GBytes) f = build_object(".global f; f: ila $4,shared; br g; .comm shared,64");
    g_autoptr(GBytes) g = build_object(".global g; g: ila $5,_end; bi $0");
    g_autoptr(GBytes) unused = build_object(".global h; h: br nowhere");
    g_autoptr(GBytes) archive = build_archive((Member[]){{"g.o", g}, {"h.o", unused}, {"f.o", f}, {0}});
    g_autofree char *main_path = write_temporary(main), *archive_path = write_temporary(archive);

    g_autoptr(SpuProgram) program = link_files((const char *[]){archive_path, main_path, NULL}, NULL, 3);
    g_autoptr(SpuProgram) expected =
        test_program("ila $3,shared; br f; f: ila $4,shared; br g; g: ila $5,_end; bi $0; .comm shared,64");
    assert_same_program(program, expected);
    g_autoptr(SpuProgram) function = link_files((const char *[]){archive_path, NULL}, "f", 2);
    g_assert_cmpuint(test_address(function, "g"), ==, 8);

    g_autoptr(GPtrArray) members = spu_input_list_members(archive_path, NULL);
    g_assert_cmpuint(members->len, ==, 3);
    g_assert_cmpstr(((SpuMember *)members->pdata[1])->name, ==, "h.o");
    g_unlink(main_path);
    g_unlink(archive_path);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/members/archive", test_archive);
    g_test_add_func("/members/embedded-images", test_embedded_images);
    g_test_add_func("/members/overlays-open-one-at-a-time", test_overlays_open_one_at_a_time);
    g_test_add_func("/members/archive-supplies-what-is-needed", test_archive_supplies_what_is_needed);
    return g_test_run();
}
