/* Which loops, functions and selections a file has. */
#include "analysis/selection.h"
#include "support.h"

typedef struct {
    const char *name, *source;
    const char *loops; /* label:first word-last word, with a + for each loop around it */
} Shape;

static const Shape shapes[] = {
    {"none", "nop; brz $3,end; nop; end: bi $0", ""},
    {"plain", "nop; top: nop; brnz $3,top; bi $0", "top:1-2"},
    {"to-itself", "top: br top", "top:0-0"},
    {"absolute", "top: nop; bra top", "top:0-1"},
    {"without-label", "nop; nop; brnz $3,.-4", "0x4:1-2"},
    {"label-that-the-branch-names", "one: two: three: nop; brnz $3,two", "two:0-1"},
    {"nested", "outer: nop; inner: nop; brnz $3,inner; brnz $4,outer", "outer:0-3 +inner:1-2"},
    {"siblings", "outer: nop; one: brnz $3,one; two: brnz $3,two; brnz $4,outer", "outer:0-3 +one:1-1 +two:2-2"},
    {"entered-in-the-middle", "br test; top: nop; test: brnz $3,top", "top:1-2"},
    {"entered-twice", "brz $3,middle; top: nop; middle: nop; brnz $3,top", "top:1-3"},
    {"several-back-edges", "top: brz $3,top; nop; brz $4,top; nop; br top", "top:0-4"},
    {"cold-block-behind", "top: brz $3,cold; warm: brnz $4,top; bi $0; cold: nop; br warm", "top:0-1"},
    {"cold-block-that-goes-back", "top: brz $3,cold; brnz $4,top; bi $0; cold: nop; br top", "top:0-1"},
    {"around-a-literal", "top: brsl $9,f; .long 1; brnz $3,top; bi $0; f: ai $9,$9,4; bi $9", "top:0-2"},
    {"around-a-library-call", "top: stop 0x2100; .long 1; brnz $3,top", "top:0-2"},
    {"through-a-register", "ila $5,top; top: nop; brz $3,end; bi $5; end: bi $0", "top:1-3"},
    {"conditionally-through-a-register", "ila $5,top; top: nop; binz $3,$5; bi $0", "top:1-2"},
    {"through-a-table", "f: nop; top: lqd $5,0($3); bi $5; one: br top; two: bi $0\n.data\n.long one,two", "top:1-3"},
    {"shared-exit", "brz $3,other; exit: nop; bi $0; other: nop; br exit", ""},
    {"shared-stop", "brz $3,other; exit: stop 0x2000; other: nop; br exit", ""},
    {"recursion", "f: nop; brsl $0,f; bi $0", ""},
    {"call-to-earlier-code", "g: bi $0; f: brsl $0,g; bi $0", ""},
    {"undefined-target", "nop; brnz $3,elsewhere; br elsewhere", ""},
    {"around-a-call", "top: brsl $0,elsewhere; brnz $80,top", "top:0-1"},
};

static void test_shape(gconstpointer data)
{
    const Shape *shape = data;
    g_autoptr(SpuRevision) revision = test_revision(shape->source);
    const SpuFlow *flow = revision->analysis->flow;
    g_autoptr(GString) found = g_string_new(NULL);
    for (const SpuLoop *loop = flow->loops; loop < flow->loops + flow->n_loops; loop++)
        g_string_append_printf(found, "%s%.*s%s:%u-%u", found->len ? " " : "", (int)loop->depth - 1, "+++", loop->label,
                               loop->first / 4, loop->last / 4);
    g_assert_cmpstr(found->str, ==, shape->loops);
}

static void test_empty_arrays_are_not_null(void)
{
    g_autoptr(SpuRevision) revision = test_revision("stop");
    const SpuFlow *flow = revision->analysis->flow;
    g_assert_nonnull(flow->successors);
    g_assert_nonnull(flow->loops);
    g_assert_nonnull(revision->program->symbols);
}

static void test_functions(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".global main\nmain: brsl $0,called; brz $3,.L1; nop; .L1: bi $0\n"
                                                    "called: bi $0\nunused: nop; bi $0\n");
    const SpuFlow *flow = revision->analysis->flow;
    g_assert_cmpuint(flow->n_functions, ==, 3);
    g_assert_cmpstr(flow->functions[0].name, ==, "main");
    g_assert_cmpuint(flow->functions[0].last, ==, 12);
    g_assert_cmpstr(flow->functions[1].name, ==, "called");
    g_assert_cmpstr(flow->functions[2].name, ==, "unused");
}

static void test_nesting_limit(void)
{
    g_autoptr(GString) source = g_string_new(NULL);
    for (guint i = 0; i <= SPU_MAX_LOOP_DEPTH; i++)
        g_string_append_printf(source, "top%u: nop\n", i);
    for (guint i = 0; i <= SPU_MAX_LOOP_DEPTH; i++)
        g_string_append_printf(source, "brnz $3,top%u\n", SPU_MAX_LOOP_DEPTH - i);
    g_autoptr(SpuProgram) program = test_program(source->str);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_null(spu_analysis_new(program, NULL, messages));
    g_assert_cmpuint(spu_messages_find(messages, "limit")->line, ==, SPU_MAX_LOOP_DEPTH + 1);
}

static void test_selections(void)
{
    g_autoptr(SpuRevision) revision = test_revision("f: nop\n"
                                                    "outer: nop; nop; nop\n"
                                                    "# spuvis: 8 samples\n"
                                                    "also: inner: nop\n"
                                                    "brnz $3,inner\n"
                                                    "brnz $4,outer\n");
    const SpuAnalysis *analysis = revision->analysis;
    SpuSelection selection = spu_selection_of_hottest(analysis);
    g_assert_cmpstr(selection.label, ==, "inner");
    g_assert_cmpfloat(selection.pixels, ==, 8);
    g_assert_cmpstr(selection.unit, ==, "sample");

    g_assert_true(spu_selection_find(analysis, "also", &selection, NULL));
    g_assert_cmpstr(selection.label, ==, "also");
    g_assert_true(spu_selection_find(analysis, "0x4", &selection, NULL));
    g_assert_cmpuint(selection.last_line, ==, 6);
    g_assert_cmpfloat(selection.pixels, ==, 1);
    g_assert_true(spu_selection_find(analysis, "f", &selection, NULL));
    g_assert_cmpint(selection.kind, ==, SPU_SELECTION_FUNCTION);
    g_assert_true(spu_selection_of_lines(analysis, 3, 5, &selection, NULL));
    g_assert_cmpstr(selection.loop->label, ==, "inner");

    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_false(spu_selection_of_lines(analysis, 3, 3, &selection, NULL));
    g_assert_false(spu_selection_find(analysis, "nowhere", &selection, messages));
    g_autofree char *text = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    g_assert_nonnull(strstr(text, "outer, inner"));
}

static void test_file_without_loops_is_selected_whole(void)
{
    g_autoptr(SpuRevision) revision = test_revision("nop\nlnop\nbi $0\n");
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    g_assert_cmpint(selection.kind, ==, SPU_SELECTION_FILE);
    g_assert_cmpuint(selection.last_line, ==, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *name = g_strconcat("/loops/shape/", shapes[i].name, NULL);
        g_test_add_data_func(name, &shapes[i], test_shape);
    }
    g_test_add_func("/loops/empty-arrays", test_empty_arrays_are_not_null);
    g_test_add_func("/loops/functions", test_functions);
    g_test_add_func("/loops/nesting-limit", test_nesting_limit);
    g_test_add_func("/loops/selections", test_selections);
    g_test_add_func("/loops/whole-file", test_file_without_loops_is_selected_whole);
    return g_test_run();
}
