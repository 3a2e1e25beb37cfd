/* What edits ask of the analysis: which accesses may overlap, and which registers are live. */
#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "support.h"

/* Of the two instructions at the label "pair". */
static SpuConflictKind order(const char *source, guint distance)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    guint32 first = test_address(revision->program, "pair");
    const SpuBlock *block = spu_flow_block_at(revision->analysis->flow, first);
    g_autoptr(SpuDependences) dependences = spu_dependences_new(revision->analysis, block->first, block->last, false);
    return spu_dependences_order(dependences, first, first + 4, distance);
}

static void test_offsets(void)
{
    g_assert_cmpint(order("ai $4,$3,32\npair: stqd $9,0($4)\nlqd $8,16($3)", 0), ==, SPU_CONFLICT_NONE);
    g_assert_cmpint(order("ai $4,$3,8\npair: stqd $9,0($4)\nlqd $8,16($3)", 0), ==, SPU_CONFLICT_MEMORY);
    g_assert_cmpint(order("pair: lqd $9,0($3)\nlqd $8,0($3)", 0), ==, SPU_CONFLICT_NONE);
    g_assert_cmpint(order("pair: stqa $9,0x100\nlqa $8,0x110", 0), ==, SPU_CONFLICT_NONE);
    g_assert_cmpint(order("ilhu $5,4\na $4,$3,$5\npair: stqd $9,0($4)\nlqd $8,0($3)", 0), ==, SPU_CONFLICT_MEMORY);

    const char *loop = "pair: stqd $9,16($3)\nlqd $8,0($3)\nai $3,$3,16\nbr pair";
    g_assert_cmpint(order(loop, 0), ==, SPU_CONFLICT_NONE);
    g_assert_cmpint(order(loop, 1), ==, SPU_CONFLICT_MEMORY);
    g_assert_cmpint(order(loop, 2), ==, SPU_CONFLICT_NONE);
}

static void test_origins(void)
{
    g_assert_cmpint(order("pair: stqd $9,0($3)\nlqd $8,0($4)", 0), ==, SPU_CONFLICT_ALIAS);
    g_assert_cmpint(order("il $6,0\npair: stqx $9,$3,$6\nlqx $8,$4,$6\nai $6,$6,16\nbr pair", 0), ==,
                    SPU_CONFLICT_ALIAS);
    g_assert_cmpint(order("pair: stqx $9,$3,$5\nlqx $8,$3,$6", 0), ==, SPU_CONFLICT_MEMORY);
    g_assert_cmpint(order("a $4,$3,$5\npair: stqd $9,0($3)\nlqd $8,0($4)\nbr pair", 0), ==, SPU_CONFLICT_MEMORY);
    g_assert_cmpint(order("brz $7,pair\nori $4,$3,0\npair: stqd $9,0($3)\nlqd $8,0($4)", 0), ==, SPU_CONFLICT_MEMORY);
}

#define PAIR "pair: stqd $9,0($3)\nlqd $8,0($4)\nbrnz $20,pair\nstop\n"
#define VARIABLES ".data\n.align 4\nv: .space 32\n"

static void test_pointers_in_memory(void)
{
    static const char *const one_pointer[] = {
        "stqd $3,32($1)\nai $5,$1,32\nlqd $4,0($5)\n" PAIR,
        "ai $5,$1,32\nstqd $3,0($5)\nlqd $4,32($1)\n" PAIR,
        "stqx $3,$1,$5\nlqd $4,32($1)\n" PAIR,
        "stqd $3,32($1)\nlqx $4,$5,$1\n" PAIR,
        "stqd $3,-16($1)\nai $1,$1,-48\nlqd $4,32($1)\n" PAIR,
        "stqd $3,0($5)\nbrz $6,1f\nai $5,$5,16\n1: lqd $4,-16($5)\n" PAIR,
        "stqr $3,v\nila $5,v\nlqd $4,0($5)\n" PAIR VARIABLES,
        "lqr $3,v+16\nila $5,v\nlqd $4,16($5)\n" PAIR VARIABLES,
        "lqd $3,16($5)\nai $6,$5,8\nlqd $4,0($6)\n" PAIR,
    };
    static const char *const two_pointers[] = {
        "lqd $3,0($5)\nlqd $4,16($5)\n" PAIR,
        "ai $1,$1,-64\nstqd $5,32($1)\nstqd $6,48($1)\nlqd $3,32($1)\nlqd $4,48($1)\n" PAIR,
        "lqr $3,v\nlqr $4,v+16\n" PAIR VARIABLES,
    };
    for (guint i = 0; i < G_N_ELEMENTS(one_pointer); i++)
        g_assert_cmpint(order(one_pointer[i], 0), ==, SPU_CONFLICT_MEMORY);
    for (guint i = 0; i < G_N_ELEMENTS(two_pointers); i++)
        g_assert_cmpint(order(two_pointers[i], 0), ==, SPU_CONFLICT_ALIAS);
}

static void test_indexes(void)
{
    g_assert_cmpint(order("pair: stqd $9,0($3)\nlqd $8,0($4)\na $3,$5,$3\na $4,$5,$4\nbr pair", 0), ==,
                    SPU_CONFLICT_ALIAS);
    g_assert_cmpint(order("a $3,$5,$3\na $4,$5,$4\n" PAIR, 0), ==, SPU_CONFLICT_MEMORY);
    g_assert_cmpint(order("andi $5,$5,0xf0\nandi $6,$6,0x70\npair: stqx $9,$5,$3\nlqx $8,$6,$3", 0), ==,
                    SPU_CONFLICT_MEMORY);
    g_assert_cmpint(order("il $3,0x1000\n" PAIR, 0), ==, SPU_CONFLICT_ALIAS);
    g_assert_cmpint(order("il $3,0x1000\nila $4,0x1000\n" PAIR, 0), ==, SPU_CONFLICT_MEMORY);
}

static bool is_live(const char *source, guint reg)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    return spu_registers_has(spu_live_before(revision->analysis, test_address(revision->program, "here")), reg);
}

static void test_liveness(void)
{
    g_assert_true(is_live("here: iohl $9,1\nbi $0", 9));
    g_assert_false(is_live("here: il $9,1\nori $3,$9,0\nbi $0", 9));
    g_assert_true(is_live("top: ori $3,$9,0\nhere: brnz $4,top\nbi $0", 9));
    g_assert_true(is_live("here: bi $0", 3) && is_live("here: bi $0", 80));
    g_assert_true(is_live("here: bi $0", 74) && !is_live("here: bi $0", 75));
    g_assert_false(is_live("# spuvis: returns 6\nhere: bi $0", 9));
    g_assert_true(is_live("# spuvis: returns 7\nhere: bi $0", 9));
    g_assert_false(is_live("# spuvis: returns 0, arguments 1\nhere: brsl $0,elsewhere\nbi $0", 4));
    g_assert_true(is_live("here: iret", 75) && is_live("here: nop", 75));
    g_assert_true(is_live("il $9,1\nstqd $9,0($3)\nhere: stop", 9));
    g_assert_true(is_live("brsl $0,f\nstqd $9,0($3)\nstop\nf: il $9,1\nstqd $9,0($4)\nhere: bi $0", 9));
    g_assert_true(is_live("il $9,1\nhere: brsl $0,elsewhere\nbi $0", 9));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dependence/offsets", test_offsets);
    g_test_add_func("/dependence/origins", test_origins);
    g_test_add_func("/dependence/pointers-in-memory", test_pointers_in_memory);
    g_test_add_func("/dependence/indexes", test_indexes);
    g_test_add_func("/dependence/liveness", test_liveness);
    return g_test_run();
}
