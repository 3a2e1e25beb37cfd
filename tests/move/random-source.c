#include "random-source.h"

#include <stdbool.h>

#define FIRST_DATA_REGISTER 10
#define N_DATA_REGISTERS 14

typedef struct {
    GRand *random;
    GString *text;
} Writer;

static int below(Writer *self, int end)
{
    return g_rand_int_range(self->random, 0, end);
}

static void write_statement(Writer *self)
{
    static const char *const three[] = {"a", "xor", "mpy", "fa", "rotqby", "addx", "dfma", "shlqbi", "sf"};
    int reg[4], pointer = 3 + below(self, 2), offset = 16 * below(self, 4), kind = below(self, 22);
    for (guint i = 0; i < G_N_ELEMENTS(reg); i++)
        reg[i] = FIRST_DATA_REGISTER + below(self, N_DATA_REGISTERS);
    if (kind < 7)
        g_string_append_printf(self->text, "%s $%d,$%d,$%d", three[below(self, G_N_ELEMENTS(three))], reg[0], reg[1],
                               reg[2]);
    else if (kind < 13)
        g_string_append_printf(self->text, "%s $%d,%d($%d)", kind < 11 ? "lqd" : "stqd", reg[0], offset, pointer);
    else if (kind < 15)
        g_string_append_printf(self->text, "ai $%d,$%d,%d", pointer, pointer, below(self, 4) ? 16 : 4);
    else if (kind == 15)
        g_string_append_printf(self->text, "mix $%d,$%d,$%d", reg[0], reg[1], reg[2]);
    else if (kind == 16)
        g_string_append_printf(self->text, "%s $%d,n", offset ? "iohl" : "il", reg[0]);
    else if (kind == 17)
        g_string_append_printf(self->text, "%s $%d,table+%d", pointer == 3 ? "lqr" : "stqr", reg[0], offset);
    else if (kind == 18)
        g_string_append_printf(self->text, "shufb $%d,$%d,$%d,$%d", reg[0], reg[1], reg[2], reg[3]);
    else if (kind == 19 && !offset)
        g_string_append_printf(self->text, pointer == 3 ? "wrch $ch28,$%d" : "fscrrd $%d", reg[0]);
    else
        g_string_append(self->text, pointer == 3 ? "nop" : "lnop");
}

static void write_lines(Writer *self, int count)
{
    static const char *const between[] = {"# above\n", ".align 3\n", "9:\n", "9: ", "\n"};
    while (count-- > 0) {
        int extra = below(self, 50);
        if (extra < (int)G_N_ELEMENTS(between))
            g_string_append(self->text, between[extra]);
        else if (extra == 6)
            g_string_append_printf(self->text, ".set n,%d\n", below(self, 3));
        g_string_append_c(self->text, '\t');
        write_statement(self);
        if (below(self, 12) == 0) {
            g_string_append(self->text, "; ");
            write_statement(self);
        }
        g_string_append(self->text, below(self, 8) ? "\n" : " # beside\n");
    }
}

static void write_skip(Writer *self)
{
    int tested = FIRST_DATA_REGISTER + below(self, N_DATA_REGISTERS);
    g_string_append_printf(self->text, "\tandi $6,$%d,1\n", tested);
    if (below(self, 4)) {
        g_string_append(self->text, "\tbrz $6,1f\n");
        write_lines(self, 1 + below(self, 5));
        g_string_append(self->text, "1:\n");
    } else {
        g_string_append_printf(self->text, "\tbrz $6,.+16\n\tai $%d,$%d,1\n\tnop\n\tlqd $12,0($3)\n", tested, tested);
    }
}

char *random_source(GRand *random)
{
    Writer self = {random,
                   g_string_new(".macro mix a,b,c\n\txori \\a,\\a,5\n\trotqbyi \\b,\\b,3\n\tai \\c,\\c,1\n.endm\n"
                                ".set n,0\nf:\n")};
    bool is_hinted = below(&self, 3);
    write_lines(&self, below(&self, 5));
    g_string_append(self.text, is_hinted ? "\thbrr back,top\n" : "");
    g_string_append(self.text, below(&self, 2) ? ".align 3\ntop:\n" : "top:\n");
    write_lines(&self, 2 + below(&self, 14));
    if (below(&self, 3) == 0)
        write_skip(&self);
    write_lines(&self, below(&self, 8));
    g_string_append(self.text, "\tai $5,$5,-1\nback:\tbrnz $5,top\n");
    write_lines(&self, below(&self, 3));
    for (int i = 0; i < 3; i++)
        g_string_append_printf(self.text, "\tstqr $%d,table+%d\n", FIRST_DATA_REGISTER + below(&self, N_DATA_REGISTERS),
                               16 * i);
    g_string_append(self.text, "\tbi $0\n.data\n.align 4\ntable: .fill 16,4,0x3f812345");
    if (below(&self, 3) == 0)
        g_string_replace(self.text, "\n", "\r\n", 0);
    return g_string_free(self.text, FALSE);
}
