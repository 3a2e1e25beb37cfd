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
        "\t00000100:\t1c ff c1 83\tai\n\t00000104:\t58 81 42 04\tfa\n\n\t00000104:\t58 81 42 04\tfa\n"
        "\t00000108:\t21 7f ff 03\tbrnz\n\t0000010c:\t35 00 00 00\tbi\n\t00000100:\t1c ff c1 83\tai\n",
        "Dump of assembler code for function loop:\n=> 0x00000100 <+0>:\tai\t$3,$3,-1\n   0x00000104 "
        "<+4>:\tfa\t$4,$4,$5\n"
        "   0x00000108 <+8>:\tbrnz\t$3,0x100 <loop(int, int)>\t# 100\n   0x0000010c <+12>:\tbi\t$0\nEnd of assembler "
        "dump.\n",
        " 100:\tai\t$3,$3,-1\n 104:\tfa\t$4,$4,$5\n 108:\tbrnz\t$3,100 <loop>\t# 100\n 10c:\tbi\t$0\n",
        ".text:00000100 # == S U B R O U T I N E ==\n.text:00000100\n.text:00000100 step = -1\n"
        ".text:00000100 top:    # CODE XREF: top+8\n.text:00000100    ai    r3, r3, step\n.text:00000104    fa    r4, "
        "r4, r5\n"
        ".text:00000108    brnz  r3, top\n.text:0000010C    bi    lr\n",
        "00000100 ai r3,r3,-0x1\n00000104 fa r4,r4,r5\n00000108 brnz r3,loc_100\n0000010c bi lr\n",
        ":020000040000FA\r\n:100100001CFFC18358814204217FFF03350000009A\r\n:00000001FF\r\n",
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

static void test_bare_words(void)
{
    static const char words[] = "1cffc183\n58814204\n\n0x217FFF03,\n35000000";
    g_autoptr(GBytes) bytes = g_bytes_new_static(words, strlen(words));
    assert_opens_as(bytes, &(SpuInputOptions){.has_base = true, .base = 0x100}, code);
}

static void test_names_from_elsewhere(void)
{
    g_auto(Opened) opened =
        open_text(".text:00000100 lqd r3, 0x30+var_20(sp)\n.text:00000104 brsl lr, puts\n"
                  ".text:00000108 wrch MFC_Cmd, r3\n.text:0000010C hbrp 10c <f>,$0\n.text:00000110 bi lr\n");
    assert_contains(opened.text, "\tlqd\t$3,16($1)\n\tbrsl\t$0,puts\n\twrch\t$MFC_Cmd,$3\n");
}

static void test_annotated_source(void)
{
    static const char *const cases[][2] = {
        {"\fGAS LISTING a.s \t\t\tpage 1\n\n\n   1              \t\t.include \"b.s\"\n   1              \tn = 2\n"
         "   2 0000 33000000 \t1:\tbrsl $0,puts\n   3:a.c           **** puts(s);\n   3 0004 00000001 \t.long 1,n\n"
         "   3      00000002 \n\nDEFINED SYMBOLS\n   a.s:2  .text:00000000 f\n",
         "# \t.include \"b.s\"\nn = 2\n1:\tbrsl $0,puts\n.long 1,n\n"},
        {"  11              \ttop:\n  12 0014 1CFFC183 \tai $3,$3,-1\n", "\t.org\t0x14\ntop:\nai $3,$3,-1\n"},
        {"                                   top:\n000000 0D 01                         12:\tai $3,$3,-1\r\n"
         "000002 1d --2345                     brnz $3,top\n",
         "top:\n12:\tai $3,$3,-1\nbrnz $3,top\n"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Opened) opened = open_text(cases[i][0]);
        g_assert_cmpint(opened.input->kind, ==, SPU_INPUT_LISTING);
        g_assert_cmpstr(opened.text, ==, cases[i][1]);
    }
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
        {"0 <f>:\n 0: bi $0\n 4: ai $3,$3\n 8: ai $4\n", "bad-listing", "test:3:"},
        {":040000003500000000\n:00000001FF\n", "bad-listing", "Intel hex"},
        {"S00600004844521B\nS1070000350000003C\n", "no-image", "S-records"},
        {" 0: 35 00 00 00 00 00\n 7: 35 00 00 00 bi $0\n", "bad-binary", "0x4"},
        {"0 <f>:\n 0: .long\n 4: bi $0\n", "bad-listing", "test:2:"},
        {"\na.out:     file format elf32-spu\n\n", "bad-listing", "no bytes"},
        {" 40000: 35 00 00 00 bi $0\n", "bad-listing", "256 KB"},
        {" 8: 35 00 00 00 bi $0\n 8: 35 00 00 80 bi $1\n", "overlays", "0x8"},
        {"a:     file format elf64-x86-64\nDisassembly of section .text:\n", "other-processor", "x86-64"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new(cases[i][0], strlen(cases[i][0]));
        assert_refused(bytes, NULL, cases[i][1], cases[i][2]);
    }
}

/* Field by field as RPCS3's elf_object::save() writes it. */
static void test_emulator_capture(void)
{
    static const guint32 words[] = {0x7f454c46, 0x01020100, 0,          0,          0x00020017, 1,     0x100, 52, 84, 0,
                                    0x00340020, 0x00010028, 0x00010000, 1,          84,         0x100, 0x100, 16, 16, 7,
                                    8,          0,          0,          0,          0,          0,     0,     0,  0,  0,
                                    0,          0x1cffc183, 0x58814204, 0x217fff03, 0x35000000};
    guint8 file[sizeof words];
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        spu_write_word(file + 4 * i, words[i]);
    g_autoptr(GBytes) bytes = g_bytes_new(file, sizeof file);
    assert_opens_as(bytes, NULL, code);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/listing/as-people-paste-it", test_as_people_paste_it);
    g_test_add_func("/listing/relocations-and-zeros", test_relocations_and_zeros);
    g_test_add_func("/listing/source-is-no-listing", test_source_is_no_listing);
    g_test_add_func("/listing/bad-listings", test_bad_listings);
    g_test_add_func("/listing/bare-words", test_bare_words);
    g_test_add_func("/listing/names-from-elsewhere", test_names_from_elsewhere);
    g_test_add_func("/listing/annotated-source", test_annotated_source);
    g_test_add_func("/listing/emulator-capture", test_emulator_capture);
    return g_test_run();
}
