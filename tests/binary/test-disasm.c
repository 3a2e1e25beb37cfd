#include "opened.h"

static char *disassemble(const SpuProgram *program)
{
    g_autoptr(GBytes) text = spu_disassemble(program, NULL, 0);
    return g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

static void assert_round_trip(const char *source, const char *part)
{
    g_autoptr(SpuProgram) program = test_program(source);
    g_autofree char *text = disassemble(program);
    g_autoptr(SpuProgram) again = test_program(text);
    assert_same_program(again, program);
    assert_contains(text, part);
}

static void test_source_keeps_its_names(void)
{
    assert_round_trip(sample, "\thbrr\t.Lbranch,.Lloop\n");
    assert_round_trip(sample, "\t.string\t\"a \\\"name\\\"\\n\"\n");
    assert_round_trip("rdch $3,$ch29", "\trdch\t$3,$SPU_RdInMbox\n");
    assert_round_trip("1: ai $3,$3,1; br 1b; 1: br 1b", "\tbr\t.L0x8\n");
}

static void test_every_relocation(void)
{
    assert_round_trip("ilhu $3,x@h; iohl $3,x@l; .data; .space 70000; x: .long 0", "x@l");
    assert_round_trip("lqa $3,x+16; lqd $4,x($5); il $6,x; ai $7,$7,x; .data; x: .space 32", "x+16");
    assert_round_trip("brsl $0,elsewhere; hbr elsewhere,$0; .data; .byte 1; .long elsewhere-4", "elsewhere-4");
    assert_round_trip("f: nop; .data; .long f-.", "f-.");
    assert_round_trip("ila $3,x; .comm x,100,32", "\t.comm\tx,100,32\n");
    assert_round_trip("ila $3,_end", "\tila\t$3,_end\n");
    assert_round_trip("x: .reloc .,SPU_ADDR7,x+8; a $3,$4,$5", "SPU_ADDR7");
}

static void test_awkward_places(void)
{
    assert_round_trip("br .+4000; lqr $3,.-64", ".L0x0+4000");
    assert_round_trip("a: nop; .set b,a+1; .global b; br c; c:", "\t.set\tb,.+1\n");
    assert_round_trip(".data; .byte 1; odd: .byte 2,3,4,5,6,7,8,9", "odd:\n\t.byte\t0x02,0x03,0x04\n");
}

static void test_every_instruction(void)
{
    for (SpuOp op = 0; op < SPU_N_OPS; op++) {
        g_autoptr(GString) source = g_string_new(NULL);
        for (guint i = 0; i < 8; i++) {
            guint32 word = spu_ops[op].base_word | (guint32)g_test_rand_int() >> spu_ops[op].opcode_bits;
            g_string_append_printf(source, ".long 0x%x # spuvis: instruction\n", i ? word : spu_ops[op].base_word);
        }
        assert_round_trip(source->str, spu_ops[spu_op_of_word(spu_ops[op].base_word)].mnemonic);
    }
}

static void test_any_bytes_come_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (guint round = 0; round < 40; round++) {
        guint8 bytes[3000];
        guint32 size = g_rand_int_range(random, 4, sizeof bytes);
        for (guint i = 0; i < size; i++)
            bytes[i] = g_rand_int_range(random, 0, round % 4 + 1) ? 0 : (guint8)g_rand_int(random);
        guint32 base = round % 2 ? (SPU_LOCAL_STORE_SIZE - size) & ~3u : 4 * round;
        SpuMark mark = {base, base + size / 2, true};
        g_autoptr(GBytes) dump = g_bytes_new(bytes, size);
        g_auto(Opened) opened =
            open_bytes(dump, &(SpuInputOptions){.raw = true, .base = base, .marks = &mark, .n_marks = 1});
        g_assert_cmpmem(opened.program->image + base, size, bytes, size);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/disasm/source-keeps-its-names", test_source_keeps_its_names);
    g_test_add_func("/disasm/every-relocation", test_every_relocation);
    g_test_add_func("/disasm/awkward-places", test_awkward_places);
    g_test_add_func("/disasm/every-instruction", test_every_instruction);
    g_test_add_func("/disasm/any-bytes-come-back", test_any_bytes_come_back);
    return g_test_run();
}
