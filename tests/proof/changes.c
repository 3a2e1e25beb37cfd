#include "proof/changes.h"

#define MOST_STEPS 5
#define FIRST_VALUE 6 /* the registers that the steps work on */
#define N_VALUES 4

/* Two ways to do one thing, with D for the result, and A and B for operands. */
static const char *const ways[][2] = {
    {"a D,A,B", "a D,B,A"},
    {"sf D,A,B", "sfi $76,A,0\na D,B,$76"},
    {"andc D,A,B", "nor $76,B,B\nand D,A,$76"},
    {"shli D,A,1", "a D,A,A"},
    {"xor D,A,B", "eqv $76,A,B\nnor D,$76,$76"},
    {"rotqbyi $76,A,3\nrotqbyi D,$76,4", "rotqbyi D,A,7"},
    {"clgt $76,A,B\nselb D,A,B,$76", "clgt $76,A,B\nand $77,B,$76\nandc $76,A,$76\nor D,$76,$77"},
    {"mpy $76,A,B\na D,$76,A", "mpya D,A,B,A"},
    {"fm D,A,B", "lr $76,A\nfm D,$76,B"},
    {"lqd D,16($4)", "il $76,16\nlqx D,$4,$76"},
    {"stqd A,0($3)", "ai $76,$3,-32\nstqd A,32($76)"},
    {"stqd A,0($3)\nlqd D,0($3)", "stqd A,0($3)\nlr D,A"},
    {"brz A,1f\nlr D,B\n1:", "ceqi $76,A,0\nfsm $76,$76\nselb D,B,D,$76"},
    {"brhnz A,1f\nstqd B,16($3)\n1:", "brhz A,2f\nbr 1f\n2: stqd B,16($3)\n1:"},
    {"ah D,A,B", "stqd $90,-16($1)\nlr $90,B\nah D,A,$90\nlqd $90,-16($1)"},
    {"wrch $ch28,A", "lr $76,A\nwrch $ch28,$76"},
};

static const char *const kin[][8] = {
    {"a", "sf", "and", "or", "xor", "andc", "ah", "nor"},
    {"ceq", "cgt", "clgt", "clgtb", "clgth", "cgth", "ceqb", "eqv"},
    {"ai", "sfi", "andi", "ori", "ceqi", "cgti", "clgti", "ahi"},
    {"shli", "rotqbyi", "shlqbyi", "roti", "rotmi", "rotqmbii", "rotqmbyi", "rotmai"},
    {"fm", "fa", "fs", "mpy", "mpyu", "mpyh", "rotqby", "shl"},
    {"selb", "shufb", "mpya", "fma", "fms", "fnms", "selb", "shufb"},
    {"brz", "brnz", "brhz", "brhnz", "brz", "brnz", "brhz", "brhnz"},
    {"lqd", "stqd", "cbd", "cwd", "lqd", "stqd", "chd", "cdd"},
    {"lqx", "stqx", "cbx", "cwx", "lqx", "stqx", "chx", "cdx"},
};

static void add_step(GString *out, const char *way, const guint registers[3])
{
    for (; *way; way++) {
        const char *role = strchr("DAB", *way);
        if (role)
            g_string_append_printf(out, "$%u", registers[*way == 'D' ? 0 : *way == 'A' ? 1 : 2]);
        else
            g_string_append_c(out, *way);
    }
    g_string_append_c(out, '\n');
}

TestChange test_change_new(GRand *rand)
{
    g_autoptr(GString) old = g_string_new(NULL), new = g_string_new(NULL);
    for (gint steps = g_rand_int_range(rand, 1, MOST_STEPS); steps > 0; steps--) {
        const char *const *way = ways[g_rand_int_range(rand, 0, G_N_ELEMENTS(ways))];
        guint registers[3];
        for (gsize i = 0; i < G_N_ELEMENTS(registers); i++)
            registers[i] = FIRST_VALUE + (guint)g_rand_int_range(rand, 0, N_VALUES);
        add_step(old, way[0], registers);
        add_step(new, way[1], registers);
    }
    const char *start = ".global f\nf:\n", *advance = "ai $3,$3,16\nai $4,$4,16\n", *test = "ai $5,$5,-1\n";
    g_autofree char *loop = g_strconcat("top:\n", old->str, advance, test, "brnz $5,top\nbi $0\n", NULL);
    switch (g_rand_int_range(rand, 0, 8)) {
    case 0:
        return (TestChange){g_strconcat(start, loop, NULL),
                            g_strconcat(start, "top:\n", test, new->str, advance, "brnz $5,top\nbi $0\n", NULL)};
    case 1:
        return (TestChange){g_strconcat(start, loop, NULL),
                            g_strconcat(start, "clgti $2,$5,2\nbrz $2,top\ntwice:\n", new->str, advance, old->str,
                                        advance, "ai $5,$5,-2\nclgti $2,$5,2\nbrnz $2,twice\n", loop, NULL)};
    default:
        return (TestChange){g_strconcat(start, old->str, "bi $0\n", NULL),
                            g_strconcat(start, new->str, "bi $0\n", NULL)};
    }
}

void test_change_clear(TestChange *self)
{
    g_free(self->old);
    g_free(self->new);
}

static const char *other_opcode(const char *opcode, GRand *rand)
{
    for (gsize row = 0; row < G_N_ELEMENTS(kin); row++)
        for (gsize i = 0; i < G_N_ELEMENTS(kin[row]); i++)
            if (g_str_equal(kin[row][i], opcode))
                return kin[row][(i + (gsize)g_rand_int_range(rand, 1, 4)) % G_N_ELEMENTS(kin[row])];
    return NULL;
}

char *test_mutate(const char *source, GRand *rand)
{
    /* An opcode, a register or a number; comments and directives are matched only to be passed over. */
    g_autoptr(GRegex) tokens = g_regex_new("#.*|^\\s*\\..*|^[ \\t]*([a-z]+)(?=[ \\t])|\\$(\\d+)|(?<=,)(-?\\d+)\\b",
                                           G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    char *mutant = NULL;
    gint seen = 0;
    for (g_regex_match(tokens, source, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        gint group = g_match_info_get_match_count(match) - 1, start, end;
        g_autofree char *token = g_match_info_fetch(match, group);
        const char *opcode = group == 1 ? other_opcode(token, rand) : NULL;
        if (!group || (group == 1 && !opcode) || g_rand_int_range(rand, 0, ++seen))
            continue;
        static const gint steps[] = {1, -1, 2, 16, -16};
        gint64 number = g_ascii_strtoll(token, NULL, 10) + steps[g_rand_int_range(rand, 0, group == 2 ? 3 : 5)];
        g_autofree char *other = opcode ? g_strdup(opcode) : g_strdup_printf("%" G_GINT64_FORMAT, number);
        g_match_info_fetch_pos(match, group, &start, &end);
        g_free(mutant);
        mutant = g_strdup_printf("%.*s%s%s", start, source, other, source + end);
    }
    return mutant;
}
