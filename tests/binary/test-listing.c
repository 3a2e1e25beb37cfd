#include "opened.h"

static const char code[] = "# spuvis: address 0x100\nloop: ai $3,$3,-1; fa $4,$4,$5; brnz $3,loop; bi $0";

static void test_as_people_paste_it(void)
{
    static const char *const listings[] = {
        "\na.out:     file format elf32-spu\n\nDisassembly of section .text:\n\n00000100 <loop>:\n"
        " 100:\t1c ff c1 83 \tai\t$3,$3,-1\n 104:\t58 81 42 04 \tfa\t$4,$4,$5\n"
        " 108:\t21 7f ff 03 \tbrnz\t$3,100 <loop>\t# 100\n 10c:\t35 00 00 00 \tbi\t$0\n",
        "\xef\xbb\xbf> 100: 1C FF C1 83 ai\r\n> 104: 58 81 42 04 fa\r\n\r\n> 108: 21 7F FF 03 brnz\r\n> 10C: 35 00 00 "
        "00 bi",
        "Why is this slow?\n0x100\xc2\xa0"
        "1cffc183 ai r3,r3,-1\n0x104 58814204 fa\n0x108 217fff03 brnz\n0x10c 35000000 bi\n",
        "[00000100]  1c ff c1 83: ai\n[00000104]  58 81 42 04: fa\n[00000108]  21 7f ff 03: brnz\n"
        "[0000010c]  35 00 00 00: bi\n",
        ".text:00000100 1C FF C1 83 ai\n.text:00000104 58 81 42 04 fa\n.text:00000108 21 7F FF 03 brnz\n"
        ".text:0000010C 35 00 00 00 bi\n",
        "00000100: 1cff c183 5881 4204 217f ff03 3500 0000  ....X.B.!...5...\n",
        "00000100  1c ff c1 83 58 81 42 04  21 7f ff 03 35 00 00 00  |....X.B.!...5...|\n00000110\n",
        "\033[1;34m100:\033[0m \033[33m1cffc183\033[m 58814204 217fff03 35000000\n",
        "0x100 <loop>:\t0x1cffc183\t0x58814204\t0x217fff03\t0x35000000\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(listings); i++) {
        g_auto(Opened) opened = open_text(listings[i]);
        g_autoptr(SpuProgram) expected = test_program(code);
        g_assert_cmpint(opened.input->kind, ==, SPU_INPUT_LISTING);
        assert_same_program(opened.program, expected);
    }
}

static void test_relocations_and_zeros(void)
{
    g_auto(Opened) opened = open_text("00000000 <f>:\n   0:\t33 00 00 00 \tbrsl\t$0,0\n\t\t\t0: SPU_REL16\tputs\n"
                                      "   4:\t35 00 00 00 \tbi\t$0\n\t...\n\t\t\t8: SPU_ADDR32\tg\n"
                                      "00000020 <g>:\n  20:\t35 00 00 00 \tbi\t$0\n");
    assert_contains(opened.text, "f:\n\tbrsl\t$0,puts\n\tbi\t$0\n\t.long\tg\n\t.space\t20\ng:\n\tbi\t$0\n");
}

static void test_source_is_no_listing(void)
{
    static const char *const sources[] = {
        "1: ai $3,$3,1\n2: fa 10,11,12\n",
        "/*\n 100: 1c ff c1 83 ai\n 104: 58 81 42 04 fa\n*/\nnop\n",
        "# 100: 1c ff c1 83 ai\nnop\n",
        "face: .long 0x12345678\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_auto(Opened) opened = open_text(sources[i]);
        g_assert_cmpint(opened.input->kind, ==, SPU_INPUT_SOURCE);
    }
}

static void test_bad_listings(void)
{
    static const char *const cases[][3] = {
        {"0 <f>:\n 0: 35 00 00 00 bi $0\n 4: 35 00 bi $0\n", "bad-listing", "test:3:"},
        {"0 <f>:\n 0: bi $0\n", "bad-listing", "objdump -d"},
        {" 0: 35 00 00 00 00 00\n 7: 35 00 00 00 bi $0\n", "bad-binary", "0x4"},
        {" 40000: 35 00 00 00 bi $0\n", "bad-listing", "256 KB"},
        {" 8: 35 00 00 00 bi $0\n 8: 35 00 00 00 bi $0\n", "overlays", "0x8"},
        {"a:     file format elf64-x86-64\nDisassembly of section .text:\n", "other-processor", "x86-64"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new(cases[i][0], strlen(cases[i][0]));
        assert_refused(bytes, NULL, cases[i][1], cases[i][2]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/listing/as-people-paste-it", test_as_people_paste_it);
    g_test_add_func("/listing/relocations-and-zeros", test_relocations_and_zeros);
    g_test_add_func("/listing/source-is-no-listing", test_source_is_no_listing);
    g_test_add_func("/listing/bad-listings", test_bad_listings);
    return g_test_run();
}
