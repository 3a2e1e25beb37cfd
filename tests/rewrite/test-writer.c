#include "analysis/figures.h"
#include "analysis/hang.h"
#include "analysis/room.h"
#include "rewrite/arrangement.h"
#include "support.h"

static const char loop[] = "\t.global f\n"
                           "\t.equ px,5\n"
                           "f:\thbrr\tback,loop\n"
                           "# spuvis: 16 pixels\n"
                           "loop:\tlqd\t$px,0($3)\t# load\n"
                           "\t# squares\n"
                           "\tmpy\t$6,$px,$px\n"
                           "\tstqd\t$6,0x80($3)\n"
                           "\tai\t$3,$3,16\n"
                           "\tai\t$4,$4,-1\n"
                           "back:\tbrnz\t$4,loop\n"
                           "\tbi\t$0\n";

static char *text_of(const SpuProposal *proposal)
{
    gsize size;
    const char *text = g_bytes_get_data(proposal->after->source, &size);
    return g_strndup(text, size);
}

static SpuProposal *write_all(const SpuRewrite *rewrite)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuProposal *proposal = spu_rewrite_write(rewrite, messages);
    g_autofree char *said = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    g_assert_cmpstr(said, ==, "");
    g_autoptr(GBytes) applied = spu_edit_apply(proposal->edit, proposal->before->source);
    g_assert_true(g_bytes_equal(applied, proposal->after->source));
    return proposal;
}

static void assert_has(const SpuProposal *proposal, const char *part)
{
    g_autofree char *text = text_of(proposal);
    if (!strstr(text, part))
        g_error("no '%s' in:\n%s", part, text);
}

static SpuPiece *add_old(SpuStretch *code, const SpuProgram *program, guint32 address, gint32 cycle)
{
    SpuPiece *piece = spu_stretch_add(code, *spu_program_insn(program, address), address);
    piece->cycle = cycle;
    return piece;
}

/* A copy of the loop at "loop" as a kernel, with the loop itself kept behind it. */
static SpuRewrite *rewrite_loop(SpuRevision *revision, SpuLabelId *kernel)
{
    const SpuLoop *old = spu_flow_loop_at(revision->analysis->flow, test_address(revision->program, "loop"));
    g_autoptr(SpuPhrase) obstacle = spu_rewrite_obstacle(revision, old->first, old->last);
    g_assert_null(obstacle);
    SpuRewrite *rewrite = spu_rewrite_new(revision);
    SpuStretch *code = spu_rewrite_replace(rewrite, old->first, old->last);
    SpuLabelId rest = spu_rewrite_label(rewrite, "rest");
    *kernel = spu_rewrite_label(rewrite, "kernel");
    spu_rewrite_take_name(rewrite, *kernel, old->first);
    spu_rewrite_note_iterations(rewrite, *kernel, old->first, 2);
    spu_rewrite_anchor(rewrite, *kernel, old->first, (SpuRegisters){{0}});
    spu_stretch_align(code, 3);
    spu_stretch_label(code, *kernel);
    for (guint32 at = old->first; at < old->last; at += 4)
        add_old(code, revision->program, at, (gint32)(at - old->first) / 4);
    SpuPiece *branch = add_old(code, revision->program, old->last, (gint32)(old->last - old->first) / 4 - 1);
    branch->target = *kernel;
    branch->wants_hint = true;
    spu_stretch_label(code, rest);
    spu_stretch_keep(code, old->first, old->last)->target = rest;
    return rewrite;
}

static void test_kernel(void)
{
    g_autoptr(SpuRevision) revision = test_revision(loop);
    SpuLabelId kernel;
    g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
    g_autoptr(SpuProposal) proposal = write_all(rewrite);
    assert_has(proposal, "# spuvis: 32 pixels\nloop:\n\tlqd\t$px,0($3)");
    assert_has(proposal, "\t# squares\n\tmpy\t$6,$px,$px\n");
    assert_has(proposal, ".Lloop_rest:\n# spuvis: 16 pixels\n");
    assert_has(proposal, "\tbrnz\t$4,.Lloop_rest\n");
    assert_has(proposal, ".if px != 5\n");

    const SpuAnalysis *after = proposal->after->analysis;
    guint32 top = test_address(after->program, "loop");
    g_assert_cmpuint(g_array_index(proposal->anchors, SpuAnchor, 0).after, ==, top);
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new(rewrite);
    g_assert_cmpuint(spu_arrangement_label(arrangement, kernel), ==, top);
    SpuSteady steady = spu_arrangement_steady(arrangement, kernel, 0);
    g_assert_cmpfloat(steady.cycles, ==, spu_loop_cost(after, spu_flow_loop_at(after->flow, top)));
    g_assert_cmpfloat(steady.breakdown[SPU_CYCLE_BRANCH_MISS], ==, 0);
}

static void test_operands(void)
{
    g_autoptr(SpuRevision) revision = test_revision(loop);
    const SpuProgram *program = revision->program;
    guint32 top = test_address(program, "loop");
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(revision);
    SpuStretch *code = spu_rewrite_replace(rewrite, top, top + 8);
    spu_stretch_add(code, spu_insn_with_operand(spu_program_insn(program, top), SPU_OPERAND_RT, 17), top)
        ->namesakes[SPU_OPERAND_RT] = 5;
    spu_stretch_add(code, spu_insn_with_operand(spu_program_insn(program, top + 8), SPU_OPERAND_S14, 0x90), top + 8);
    spu_stretch_add(code, spu_insn_decode(spu_ops[SPU_OP_LQR].base_word | 9), SPU_NO_ADDRESS)->target =
        spu_rewrite_constant(rewrite, &(SpuWords){{1, 2, 3, 4}}, "mask");
    g_autoptr(SpuProposal) proposal = write_all(rewrite);
    assert_has(proposal, "loop:\n\t.equ\tpx_17,17\n\tlqd\t$px_17,0($3)");
    assert_has(proposal, "\t# squares\n\tstqd\t$6,0x90($3)\n\tlqr\t$9,.Lloop_mask\n");
    assert_has(proposal, ".Lloop_mask:\n\t.long\t0x00000001,0x00000002,0x00000003,0x00000004\n");
}

static void test_labels_of_macros(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".macro count r\n"
                                                    ".Lagain\\@:\tmpy $5,$5,$5\n"
                                                    "\tai \\r,\\r,-1\n"
                                                    "\tbrnz \\r,.Lagain\\@\n"
                                                    ".endm\n"
                                                    "f:\til $5,3\n"
                                                    "loop:\tcount $3\n"
                                                    "\tcount $4\n"
                                                    "\tbi $0\n");
    SpuLabelId kernel;
    g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
    g_autoptr(SpuProposal) proposal = write_all(rewrite);
    assert_has(proposal, "# Expanded: count $3\n");
    assert_has(proposal, "\tcount $4\n");
}

static void test_other_names(void)
{
    static const char *const sources[] = {
        ".global f\n.set f,loop\nloop: mpy $5,$5,$5\n ai $4,$4,-1\n brnz $4,loop\n bi $0\n",
        "f: hbrr 2f,1f\nloop:\n1: mpy $5,$5,$5\n ai $4,$4,-1\n2: brnz $4,1b\n bi $0\n",
        "f: hbrr .+12,.+4\nloop: mpy $5,$5,$5; ai $4,$4,-1; brnz $4,.-8; bi $0",
        "f: IL $5,1\r\nloop: MPY $5,$5,$5\r\n AI $4,$4,-1 /* one\r\n less */\r\n BRNZ $4,loop",
    };
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(SpuRevision) revision = test_revision(sources[i]);
        SpuLabelId kernel;
        g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
        g_autoptr(SpuProposal) proposal = write_all(rewrite);
        g_assert_cmpuint(proposal->after->analysis->flow->n_loops, ==, 2);
    }
}

static void test_guards_against_hanging(void)
{
    g_autoptr(GString) source = g_string_new("f: il $5,1\nloop:\n");
    for (guint i = 0; i < 60; i++)
        g_string_append(source, " ai $5,$5,1\n");
    g_autoptr(SpuRevision) revision =
        test_revision(g_string_append(source, " ai $4,$4,-1\n brnz $4,loop\n bi $0\n")->str);
    SpuLabelId kernel;
    g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
    g_autoptr(SpuProposal) proposal = write_all(rewrite);
    SpuHintedRun run = spu_hinted_run(proposal->after->program, test_address(proposal->after->program, "loop"));
    g_assert_true(run.can_hang);
    g_assert_cmpuint(run.second_guard, !=, SPU_NO_ADDRESS);
}

static void test_table_after_code(void)
{
    g_autoptr(SpuRevision) revision = test_revision("f: il $5,1\nloop: mpy $5,$5,$5\n ai $4,$4,-1\n brnz $4,loop\n"
                                                    " lqr $6,table\n bi $0\n.align 2\ntable: .long f\n");
    SpuLabelId kernel;
    g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
    spu_stretch_add(spu_rewrite_insert(rewrite, 0, SPU_INSERT_AFTER), spu_insn_decode(SPU_WORD_LNOP), SPU_NO_ADDRESS);
    g_autoptr(SpuProposal) proposal = write_all(rewrite);
    g_assert_cmpuint(test_address(proposal->after->program, "table") % 16, ==, 8);
}

static SpuRevision *whole_program(const char *start, const char *data)
{
    g_autofree char *text = g_strdup_printf(
        "# spuvis: fixed-addresses\n# spuvis: entry 0\n.text\n# spuvis: address 0\n"
        "_start: ila $1,0x3ffd0\n%s brsl $0,f\n stop 0x2000\n.align 3\n nop\n lnop\nf: il $4,3\n il $5,1\n"
        "loop: a $5,$5,$5\n ai $4,$4,-1\n brnz $4,loop\n"
        " wrch $ch28,$5\n bi $0\n"
        ".data\n# spuvis: address 0x100\n.long %s,0,0,0\n",
        start, data);
    return test_revision(text);
}

static void test_annex(void)
{
    g_autoptr(SpuRevision) revision = whole_program(" ila $9,0x110\n ceq $9,$9,$3\n", "0x800");
    g_assert_cmpuint(spu_room(revision->analysis)->first, ==, 0x180);
    g_assert_cmpuint(spu_room(revision->analysis)->end, ==, 0x800);
    SpuLabelId kernel;
    g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
    g_autoptr(SpuProposal) proposal = write_all(rewrite);
    const SpuProgram *before = revision->program, *after = proposal->after->program;
    guint32 old = test_address(before, "f"), call = 12;
    g_assert_cmpuint(spu_program_target(after, call), ==, 0x180 + old);
    g_assert_cmpmem(before->image, call, after->image, call);
    g_assert_cmpmem(before->image + call + 4, 0x100, after->image + call + 4, 0x100);
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new(rewrite);
    g_assert_cmpuint(spu_arrangement_label(arrangement, kernel), ==,
                     g_array_index(proposal->labels, guint32, kernel - 1));
    g_assert_cmpuint(spu_room(proposal->after->analysis)->first, >,
                     g_array_index(proposal->labels, guint32, kernel - 1));
}

#define SIZED "0\nobject: .size object,16\n.long 0"

static void test_room_despite_data(void)
{
    static const char *const starts[] = {
        " ila $9,0x104\n stqd $2,0($9)\n",
        " il $9,0x20\n wrch $ch21,$9\n lqa $8,0x104\n stqd $2,0($8)\n",
        " il $9,0x40\n wrch $ch21,$9\n lqa $8,0x104\n wrch $ch28,$8\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autoptr(SpuRevision) revision = whole_program(starts[i], SIZED);
        g_assert_cmpint(spu_room(revision->analysis)->kind, ==, SPU_ROOM_FOUND);
    }
}

static void test_no_room(void)
{
    static const struct {
        const char *start, *data;
        SpuRoomKind kind;
    } cases[] = {
        {"", "0x110", SPU_ROOM_HEAP},
        {" ila $9,0x100\n stqd $2,0($9)\n", "0", SPU_ROOM_OPEN_END},
        {"", "0x104", SPU_ROOM_OPEN_END},
        {" ila $9,object\n br 1f\n1: ai $9,$9,16\n stqd $2,0($9)\n", SIZED, SPU_ROOM_HEAP},
        {" ila $9,object\n stqd $2,112($9)\n", SIZED, SPU_ROOM_HEAP},
        {" il $9,0x40\n wrch $ch21,$9\n lqa $8,0x100\n stqd $2,0($8)\n", "0", SPU_ROOM_FETCHED},
        {" il $9,0x40\n wrch $ch21,$9\n lqd $8,-16($1)\n il $7,0\n stqx $2,$7,$8\n", "0", SPU_ROOM_FETCHED},
        {" il $3,0\n br 1f\ng: rdch $3,$ch29\n bi $0\n1: brsl $0,g\n stqd $2,0($3)\n", "0", SPU_ROOM_OUTSIDE},
        {" rdch $9,$ch29\n andi $9,$9,-16\n stqd $2,0($9)\n", "0", SPU_ROOM_OUTSIDE},
        {" rdch $9,$ch29\n stqd $9,-16($1)\n lqd $8,-16($1)\n stqd $2,0($8)\n", "0", SPU_ROOM_OUTSIDE},
        {" stqd $2,0($5)\n", "0", SPU_ROOM_NOT_WHOLE},
        {" ila $9,0x110\n stqd $2,0($9)\n", "0", SPU_ROOM_HEAP},
        {" rdch $9,$ch29\n ai $8,$9,16\n wrch $ch16,$8\n", "0", SPU_ROOM_OUTSIDE},
        {" br 1f\ng: ai $1,$1,-32\n brsl $0,g\n bi $0\n1: brsl $0,g\n", "0", SPU_ROOM_RECURSION},
        {" sf $1,$3,$1\n", "0", SPU_ROOM_VARIED_FRAME},
        {"# spuvis: keep-size\n", "0", SPU_ROOM_KEEPS_SIZE},
        {" ila $1,0x900\n", "0", SPU_ROOM_FOUND},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) revision = whole_program(cases[i].start, cases[i].data);
        g_assert_cmpint(spu_room(revision->analysis)->kind, ==, cases[i].kind);
        SpuLabelId kernel;
        g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_assert_null(spu_rewrite_write(rewrite, messages));
        g_assert_nonnull(spu_messages_find(messages, "cannot-write"));
    }
}

static bool assembles(const char *text, const char *path, const char *define)
{
    g_autoptr(GBytes) source = g_bytes_new(text, strlen(text));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuObject) object =
        spu_assemble(source, &(SpuAsmOptions){.path = path, .defines = (const char *const[]){define, NULL}}, messages);
    g_autofree char *said = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    g_assert_true(object || strstr(said, "optimize the original again"));
    return object != NULL;
}

static void test_settings(void)
{
    static const struct {
        const char *head, *step, *tail, *today, *tomorrow;
    } cases[] = {
        {".set STEP,16\n", "STEP", "", "STEP,16", "STEP,32"},
        {".set A,-8\n.set STEP,A*2\n", "STEP", "", "A,-8", "A,-4"},
        {".set STEP,16\n", "STEP", ".set STEP,1\n", "STEP,16", "STEP,32"},
        {".set TRACE,0\n", "16", ".if TRACE\n wrch $ch28,$5\n.endif\n", "TRACE,0", "TRACE,1"},
        {".set TRACE,1\n", "16", ".if TRACE\n il $5,0\n.endif\n", "TRACE,1", "TRACE,0"},
        {".set T,0\n.macro say\n.if T\n wrch $ch28,$5\n.endif\n.endm\n", "16", " say\n", "T,0", "T,1"},
        {"#define STEP 16\n", "STEP", "", "STEP 16", "STEP 32"},
        {"#define STEP D\n", "STEP", "", "STEP D", "STEP D+1"},
        {"#define T 0\n", "16", "#if T\n wrch $ch28,$5\n#endif\n", "T 0", "T 1"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = cases[i].head[0] == '#' ? "x.S" : "x.s";
        if (g_str_equal(path, "x.S") && test_lacks_cpp())
            continue;
        g_autofree char *text =
            g_strdup_printf("%sf: il $5,1\nloop: ai $3,$3,%s\n ai $4,$4,-1\n brnz $4,loop\n%s bi $0\n", cases[i].head,
                            cases[i].step, cases[i].tail);
        g_autoptr(GBytes) source = g_bytes_new(text, strlen(text));
        SpuAsmOptions options = {.path = path, .defines = (const char *const[]){"D=16", NULL}};
        g_autoptr(SpuRevision) revision = spu_revision_new(source, &options, &(SpuModel){0}, NULL);
        SpuLabelId kernel;
        g_autoptr(SpuRewrite) rewrite = rewrite_loop(revision, &kernel);
        g_autoptr(SpuProposal) proposal = write_all(rewrite);
        g_autofree char *written = text_of(proposal);
        g_autoptr(GString) changed = g_string_new(written);
        g_assert_true(assembles(written, path, "D=16"));
        g_assert_cmpuint(g_string_replace(changed, cases[i].today, cases[i].tomorrow, 1), ==, 1);
        g_assert_false(assembles(changed->str, path, "D=16"));
    }
}

static void test_composed_edits(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(12);
    for (guint round = 0; round < 500; round++) {
        GBytes *texts[3] = {g_bytes_new_static("abcdefghijklmnopqrstuvwxyz", 26)};
        SpuEdit *edits[2];
        for (guint i = 0; i < 2; i++) {
            edits[i] = spu_edit_new();
            for (gsize at = 0, end; (end = (at += g_rand_int_range(random, 0, 8)) + g_rand_int_range(random, 0, 4)) <=
                                    g_bytes_get_size(texts[i]);
                 at = end)
                spu_edit_splice(edits[i], at, end, i ? "1234" : "WXYZ", g_rand_int_range(random, 0, 5));
            texts[i + 1] = spu_edit_apply(edits[i], texts[i]);
        }
        g_autoptr(SpuEdit) both = spu_edit_compose(edits[0], edits[1], texts[2]);
        g_autoptr(GBytes) result = spu_edit_apply(both, texts[0]);
        g_assert_true(g_bytes_equal(result, texts[2]));
        for (guint i = 0; i < 3; i++)
            g_bytes_unref(texts[i]);
        spu_edit_free(edits[0]);
        spu_edit_free(edits[1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/writer/kernel", test_kernel);
    g_test_add_func("/writer/operands", test_operands);
    g_test_add_func("/writer/labels-of-macros", test_labels_of_macros);
    g_test_add_func("/writer/other-names", test_other_names);
    g_test_add_func("/writer/guards-against-hanging", test_guards_against_hanging);
    g_test_add_func("/writer/table-after-code", test_table_after_code);
    g_test_add_func("/writer/annex", test_annex);
    g_test_add_func("/writer/no-room", test_no_room);
    g_test_add_func("/writer/settings", test_settings);
    g_test_add_func("/writer/composed-edits", test_composed_edits);
    g_test_add_func("/writer/room-despite-data", test_room_despite_data);
    return g_test_run();
}
