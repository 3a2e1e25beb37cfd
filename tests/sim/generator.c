#include "generator.h"

#define FIRST_SCRATCH 10
#define N_SCRATCH 10
#define MAIN_MEMORY "--memory 0=random:65536 --load 0x8000=random:4096"

typedef struct {
    GRand *rand;
    GString *text;
    guint labels;
} Writer;

static gint32 below(const Writer *self, gint32 end)
{
    return g_rand_int_range(self->rand, 0, end);
}

static gint32 scratch(const Writer *self)
{
    return FIRST_SCRATCH + below(self, N_SCRATCH);
}

static void write_arithmetic(const Writer *self)
{
    SpuOp op;
    do
        op = below(self, 3) ? below(self, SPU_N_OPS) : below(self, 2) ? SPU_OP_FMA : SPU_OP_SHUFB;
    while (spu_ops[op].flags & (SPU_IS_ALIAS | SPU_IS_HALT | SPU_IS_EDP_ONLY) || spu_ops[op].unit == SPU_UNIT_LS ||
           spu_ops[op].unit >= SPU_UNIT_BR);
    guint32 word = encode(op, below(self, 128));
    for (guint i = 0; i < spu_op_count_operands(op); i++)
        if (spu_ops[op].operands[i] <= SPU_OPERAND_BASE)
            word = spu_operand_insert(op, spu_ops[op].operands[i], word, scratch(self));
    g_string_append_printf(self->text, ".long 0x%08x\n", word);
}

static void write_access(const Writer *self)
{
    g_string_append_printf(self->text, "andi $5,$%d,%d\n", scratch(self), below(self, 4) ? 0x1f0 : 0x1ff);
    for (gint32 left = below(self, 30) ? 1 : 150; left > 0; left--)
        g_string_append_printf(self->text, "%s $%d,$5,$4\n", below(self, 2) ? "lqx" : "stqx", scratch(self));
}

static void write_channel(const Writer *self)
{
    switch (below(self, 5)) {
    case 0:
        g_string_append_printf(self->text, "rdch $%d,$SPU_RdDec\n", scratch(self));
        break;
    case 1:
        g_string_append_printf(self->text, "wrch $SPU_WrOutMbox,$%d\n", scratch(self));
        break;
    case 2:
        g_string_append_printf(self->text, "wait %d\n", 1 + below(self, 3));
        break;
    default:
        g_string_append_printf(self->text, "dma %d,%d,%d,%d,%d\n", (below(self, 2) ? 0x40 : 0x20) + below(self, 3),
                               0x8000 + 16 * below(self, 32), 16 * below(self, 64), 16 * below(self, 40),
                               below(self, 2));
    }
}

static void write_statements(Writer *self, guint depth);

static void write_loop(Writer *self, guint depth)
{
    guint label = self->labels++, counter = 30 + depth;
    gint32 hint = depth == 2 ? below(self, 4) : 0;
    g_string_append_printf(self->text, "il $%u,%d\nila $6,top%u\n", counter, 1 + below(self, 12), label);
    if (hint == 1)
        g_string_append_printf(self->text, "hbrr end%u,top%u\n", label, label);
    g_string_append_printf(self->text, "top%u:\n", label);
    if (hint > 1)
        g_string_append_printf(self->text, hint == 2 ? "hbrr end%u,top%u\n" : "hbr end%u,$6 # top%u\n", label, label);
    for (gint32 left = hint ? below(self, 40) : 0; left > 0; left--)
        write_arithmetic(self);
    if (!hint)
        write_statements(self, depth + 1);
    g_string_append_printf(self->text, "ai $%u,$%u,-1\nend%u: brnz $%u,top%u\n", counter, counter, label, counter,
                           label);
}

static void write_skip(Writer *self, guint depth)
{
    guint label = self->labels++;
    g_string_append_printf(self->text, "andi $5,$%d,1\nbrz $5,skip%u\n", scratch(self), label);
    write_statements(self, depth + 1);
    g_string_append_printf(self->text, "skip%u:\n", label);
}

static void write_statements(Writer *self, guint depth)
{
    for (gint32 left = 1 + below(self, 14); left > 0; left--) {
        gint32 choice = below(self, 24);
        if (choice < 4 && depth < 3)
            (choice ? write_loop : write_skip)(self, depth);
        else if (choice == 4)
            write_channel(self);
        else if (choice == 5)
            g_string_append(self->text, below(self, 2) ? "brsl $0,leaf\n" : "sync\n");
        else if (choice == 6)
            g_string_append_printf(self->text, "lqa $5,leaf%d\nstqa $5,leaf\n", below(self, 2));
        else if (choice < 11)
            write_access(self);
        else
            write_arithmetic(self);
    }
}

/* Address 0 is the handler of the decrementer's interrupt. */
SpuLaunch *generate_launch(GRand *rand)
{
    g_autoptr(GString) text = g_string_new(
        CHANNEL_MACROS "il $7,0x20; wrch $SPU_WrEventAck,$7; rdch $7,$SPU_RdSRR0\n"
                       "a $8,$8,$7; il $7,9; wrch $SPU_WrDec,$7; irete\n"
                       ".align 4; leaf: nop; nop; nop; bi $0\n"
                       "leaf0: ai $10,$10,1; lnop; mpy $11,$10,$10; bi $0\nleaf1: rotqbyi $12,$10,1; bi $0; .align 4\n"
                       "start: ila $4,0x8000; put_in SPU_WrDec,20\n");
    Writer writer = {rand, text, 0};
    for (guint i = 0; i < N_SCRATCH; i++)
        g_string_append_printf(text, "lqd $%u,%u($4)\n", FIRST_SCRATCH + i, 16 * i);
    if (!below(&writer, 4))
        g_string_append(text, "put_in SPU_WrEventMask,0x20; ila $5,.+8; bie $5\n");
    for (guint i = 0; i < 4; i++)
        write_statements(&writer, 0);
    g_string_append(text, "stop 0x2000\n");
    return test_launch(text->str, "--entry start " MAIN_MEMORY);
}

void assert_same_state(const SpuLaunch *launch, const SpuMachine *a, const SpuMachine *b)
{
    g_assert_cmpint(spu_machine_status(a), ==, spu_machine_status(b));
    g_assert_cmphex(spu_machine_address(a), ==, spu_machine_address(b));
    g_assert_cmpuint(spu_machine_instructions(a), ==, spu_machine_instructions(b));
    g_assert_cmpuint(spu_machine_cycles(a), ==, spu_machine_cycles(b));
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        g_assert_cmpmem(spu_machine_register(a, reg).bytes, 16, spu_machine_register(b, reg).bytes, 16);
    g_assert_cmpmem(spu_machine_fpscr(a).bytes, 16, spu_machine_fpscr(b).bytes, 16);
    for (guint i = 0; i < launch->inputs->len; i++) {
        g_autoptr(GBytes) of_a = spu_buffer_read(&g_array_index(launch->inputs, SpuBuffer, i), a);
        g_autoptr(GBytes) of_b = spu_buffer_read(&g_array_index(launch->inputs, SpuBuffer, i), b);
        g_assert_true(g_bytes_equal(of_a, of_b));
    }
    g_assert_cmpmem(spu_machine_mailbox(a)->data, 4 * spu_machine_mailbox(a)->len, spu_machine_mailbox(b)->data,
                    4 * spu_machine_mailbox(b)->len);
    g_assert_cmpmem(spu_machine_breakdown(a), SPU_N_CYCLE_KINDS * sizeof(gint64), spu_machine_breakdown(b),
                    SPU_N_CYCLE_KINDS * sizeof(gint64));
    g_assert_cmpmem(spu_machine_tallies(a), launch->program->n_words * sizeof(SpuTally), spu_machine_tallies(b),
                    launch->program->n_words * sizeof(SpuTally));
}
