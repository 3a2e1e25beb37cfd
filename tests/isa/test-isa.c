#include "isa/channel.h"
#include "support.h"

/* The words are those that GNU as 2.40 makes. */
static void test_known_words(void)
{
    static const struct {
        const char *text;
        guint32 word;
        const char *use; /* registers read > register written */
    } known[] = {
        {"a $3,$4,$5", 0x18014203, "4 5>3"},
        {"shufb $3,$4,$5,$6", 0xb0614206, "4 5 6>3"},
        {"ai $3,$4,-512", 0x1c800203, "4>3"},
        {"lqd $3,-16($1)", 0x34ffc083, "1>3"},
        {"stqx $3,$4,$5", 0x28814203, "4 5 3>"},
        {"ila $3,0x3ffff", 0x43ffff83, ">3"},
        {"ilhu $3,0x8000", 0x41400003, ">3"},
        {"rotqbyi $3,$4,15", 0x3f83c203, "4>3"},
        {"csflt $3,$4,5", 0x76a58203, "4>3"},
        {"cflts $3,$4,127", 0x760b8203, "4>3"},
        {"brnz $3,.-8", 0x217fff03, "3>"},
        {"hbrr .+1020,.-4", 0x12ffffff, ">"},
        {"hbr .-1024,$0", 0x35808000, "0>"},
        {"bisl $0,$4", 0x35200200, "4>0"},
        {"wrch $MFC_Cmd,$3", 0x21a00a83, "3>"},
        {"stop 0x2000", 0x00002000, ">"},
        {"syncc", 0x00500000, ">"},
        {"dfma $3,$4,$5", 0x6b814203, "4 5 3>3"},
        {"iohl $3,1", 0x60800083, "3>3"},
        {"heq $3,$4,$5", 0x7b014203, "4 5>"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(known); i++) {
        SpuInsn insn = spu_insn_decode(known[i].word);
        g_autoptr(GString) text = g_string_new(NULL), use = g_string_new(NULL);
        spu_insn_print(&insn, text);
        g_assert_cmpstr(text->str, ==, known[i].text);

        for (guint slot = 0; slot < SPU_MAX_READS && insn.reads[slot] != SPU_NO_REGISTER; slot++)
            g_string_append_printf(use, slot ? " %u" : "%u", insn.reads[slot]);
        g_string_append_c(use, '>');
        if (insn.write != SPU_NO_REGISTER)
            g_string_append_printf(use, "%u", insn.write);
        g_assert_cmpstr(use->str, ==, known[i].use);
    }
}

static SpuInsn random_insn(GRand *rand, SpuOp op)
{
    SpuInsn insn;
    do {
        guint32 word = spu_ops[op].base_word;
        for (guint i = 0; i < spu_op_count_operands(op); i++)
            word = spu_operand_insert(op, spu_ops[op].operands[i], word, (gint32)g_rand_int(rand));
        insn = spu_insn_decode(word);
    } while (!spu_insn_is_canonical(&insn));
    return insn;
}

static void test_every_instruction_round_trips(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (SpuOp op = 0; op < SPU_N_OPS; op++) {
        g_autofree char *upper_case = g_ascii_strup(spu_ops[op].mnemonic, -1);
        g_assert_cmpint(spu_op_find(upper_case, strlen(upper_case)), ==, op);
        for (guint trial = 0; trial < 20; trial++) {
            SpuInsn insn = random_insn(rand, op);
            g_assert_true((insn.op == op) != ((spu_ops[op].flags & SPU_IS_ALIAS) != 0));
            g_assert_cmpuint(insn.unit, ==, spu_ops[op].unit);
            spu_insn_print(&insn, source);
            g_string_append_c(source, '\n');
            g_array_append_val(words, insn.word);
        }
    }
    g_autoptr(SpuProgram) program = test_program(source->str);
    for (guint i = 0; i < words->len; i++)
        g_assert_cmphex(spu_read_word(program->image + 4 * i), ==, g_array_index(words, guint32, i));
}

static void test_what_is_no_instruction(void)
{
    SpuInsn invalid = spu_insn_decode(0x00800000), stray_bit = spu_insn_decode(SPU_WORD_LNOP | 0x80);
    g_assert_cmpint(invalid.op, ==, SPU_OP_INVALID);
    g_assert_false(spu_insn_is_canonical(&invalid));
    g_assert_cmpint(stray_bit.op, ==, SPU_OP_LNOP);
    g_assert_false(spu_insn_is_canonical(&stray_bit));
    g_assert_cmpint(spu_op_find("shuf", 4), ==, SPU_OP_INVALID);
    g_assert_cmpint(spu_op_find("shufb", 4), ==, SPU_OP_INVALID);
}

static void test_targets_wrap(void)
{
    SpuInsn back = spu_insn_decode(0x217fff03); /* brnz $3,.-8 */
    g_assert_cmphex(spu_insn_target(&back, 16), ==, 8);
    g_assert_cmphex(spu_insn_target(&back, 4), ==, SPU_LOCAL_STORE_SIZE - 4);
}

static void test_channel_names(void)
{
    g_assert_cmpint(spu_channel_find("spu_wroutmbox", 13), ==, 28);
    g_assert_cmpint(spu_channel_find("MFC_", 4), ==, -1);
    for (int channel = 0; channel < SPU_N_CHANNELS; channel++)
        if (spu_channel_name(channel))
            g_assert_cmpint(spu_channel_find(spu_channel_name(channel), strlen(spu_channel_name(channel))), ==,
                            channel);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/isa/known-words", test_known_words);
    g_test_add_func("/isa/round-trip", test_every_instruction_round_trips);
    g_test_add_func("/isa/no-instruction", test_what_is_no_instruction);
    g_test_add_func("/isa/targets-wrap", test_targets_wrap);
    g_test_add_func("/isa/channel-names", test_channel_names);
    return g_test_run();
}
