/* The MFC: what it moves and when, and the rules that it enforces. */
#include "helpers.h"

/* Words 0x11 at 0x10000, 0x22 at 0x10080 and 0x33 at 0x10104, among zeros. */
#define MEMORY "--memory 0x10000=u32:0x11,zeros:124,u32:0x22,zeros:128,u32:0x33,zeros:32768"
#define PEEK_MACRO ".macro peek at; ila $3,\\at; lqd $2,0($3); rotqby $2,$2,$3; wrch $SPU_WrOutMbox,$2; .endm;"

typedef struct {
    const char *name, *source, *mail;
} Case;

static const Case cases[] = {
    {"data-comes-with-the-tag", "dma 0x40,0x1000,0x10000,16,0; peek 0x1000; wait 1; peek 0x1000", "0 11"},
    {"small-transfer", "dma 0x40,0x1004,0x10104,4,0; wait 1; peek 0x1000; peek 0x1004", "0 33"},
    {"polling-sees-it", "dma 0x40,0x1000,0x10000,16,0; 1: lqa $3,0x1000; brz $3,1b; peek 0x1000", "11"},
    {"local-store-wraps", "dma 0x40,0x3ff80,0x10000,144,0; wait 1; peek 0x3ff80; peek 0", "11 22"},
    {"fence",
     "dma 0x40,0x1000,0x10000,16,0; dma 0x22,0x1000,0x10200,16,0; dma 0x42,0x2000,0x10200,16,0; wait 1;"
     "peek 0x2000",
     "11"},
    {"barrier-holds-later-commands",
     "dma 0x40,0x1000,0x10000,16,0; dma 0x41,0x3000,0x10000,0,0;"
     "dma 0x20,0x1000,0x10200,16,0; wait 1; dma 0x40,0x2000,0x10200,16,0; wait 1;"
     "peek 0x2000",
     "11"},
    {"any-tag",
     "dma 0x40,0x1000,0x10000,16,1; dma 0x40,0x4000,0x10000,16384,2; put_in MFC_WrTagMask,6;"
     "put_in MFC_WrTagUpdate,0; mail MFC_RdTagStat; put_in MFC_WrTagUpdate,1; mail MFC_RdTagStat;"
     "put_in MFC_WrTagUpdate,2; mail MFC_RdTagStat",
     "0 2 6"},
    {"queue-has-sixteen-places",
     "mail_count MFC_Cmd; .rept 20; dma 0x40,0x4000,0x10000,16384,0; .endr;"
     "mail_count MFC_Cmd; wait 1; mail_count MFC_Cmd",
     "10 0 10"},
    {"list",
     "dma 0x44,0x1000,list,24,0; wait 1; peek 0x1000; peek 0x1014; peek 0x1020;"
     ".data; .align 4; list: .long 16,0x10080, 4,0x10104, 16,0x10000; .text",
     "22 33 11"},
    {"list-stalls",
     "dma 0x44,0x1000,list,16,3; mail MFC_RdListStallStat; peek 0x1000; peek 0x1010;"
     "put_in MFC_WrListStallAck,3; wait 8; peek 0x1010;"
     ".data; .align 4; list: .long 0x80000010,0x10080, 16,0x10000; .text",
     "8 22 0 11"},
    {"put-list",
     "il $3,7; stqa $3,0x1010; dma 0x24,0x1000,list,16,0; dma 0x42,0x2000,0x10000,16,0; wait 1; peek 0x2000;"
     ".data; .align 4; list: .long 16,0x10080, 16,0x10000; .text",
     "7"},
    {"atomic-update",
     "dma 0xd0,0x1000,0x10000,128,0; mail MFC_RdAtomicStat; lqa $3,0x1000; ai $3,$3,1; stqa $3,0x1000;"
     "dma 0xb4,0x1000,0x10000,128,0; mail MFC_RdAtomicStat; dma 0xb4,0x2000,0x10000,128,0;"
     "mail MFC_RdAtomicStat; dma 0x40,0x3000,0x10000,16,0; wait 1; peek 0x3000",
     "4 0 1 12"},
    {"reservation-lost",
     "put_in SPU_WrEventMask,0x400; dma 0xd0,0x1000,0x10000,128,0; mail MFC_RdAtomicStat;"
     "dma 0x20,0x1000,0x10000,128,0; mail SPU_RdEventStat; dma 0xb4,0x1000,0x10000,128,0; mail MFC_RdAtomicStat",
     "4 400 1"},
    {"own-atomic-put-raises-no-event",
     "put_in SPU_WrEventMask,0x400; dma 0xd0,0x1000,0x10000,128,0; mail MFC_RdAtomicStat;"
     "dma 0xb0,0x1000,0x10000,128,0; mail MFC_RdAtomicStat; mail_count SPU_RdEventStat;"
     "dma 0xb4,0x1000,0x10000,128,0; mail MFC_RdAtomicStat",
     "4 2 0 1"},
    {"atomic-drops-low-bits", "dma 0xd0,0x1030,0x100c4,128,0; mail MFC_RdAtomicStat; peek 0x1000", "4 22"},
    {"list-drops-bits",
     "dma 0x44,0x100c,list,24,0; wait 1; peek 0x1000; peek 0x1010; mail_count MFC_RdListStallStat;"
     ".data; .align 4; list: .long 0x8000,0x10000, 0x8010,0x10080, 0x80000010,0x10000; .text",
     "22 11 0"},
    {"unread-status-stays",
     "put_in MFC_WrTagMask,3; put_in MFC_WrTagUpdate,2; dma 0x40,0x4000,0x10000,16384,1; 1: rchcnt $3,$MFC_RdTagStat;"
     "brz $3,1b; dma 0x40,0x8000,0x10000,16384,0; put_in MFC_WrTagUpdate,2; mail_count MFC_RdTagStat;"
     "put_in MFC_WrTagUpdate,0; mail MFC_RdTagStat; mail_count MFC_RdTagStat",
     "1 2 0"},
    {"cache-commands",
     ".irp touch,0x80,0x81,0x8d,0x8f; dma \\touch,0,0x10000,128,0; .endr; dma 0x89,0,0x10080,128,0; wait 1;"
     "dma 0x40,0x1000,0x10000,256,0; wait 1; peek 0x1000; peek 0x1080",
     "11 0"},
    {"overlay",
     "brsl $0,code; dma 0x20,other,0x10200,16,0; dma 0x42,code,0x10200,16,0; wait 1; sync; brsl $0,code;"
     ".section .text.overlay,\"ax\"; .align 4; code: put_in SPU_WrOutMbox,1; bi $0;"
     ".align 4; other: put_in SPU_WrOutMbox,2; bi $0; .text",
     "1 2"},
};

static SpuRun *run_with_memory(const char *body)
{
    g_autofree char *source = g_strconcat(PEEK_MACRO CHANNEL_MACROS, body, "; stop 0x2000", NULL);
    return test_run(source, MEMORY);
}

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autoptr(SpuRun) run = run_with_memory(self->source);
    g_assert_cmpint(spu_machine_status(run->machine), ==, SPU_STATUS_STOPPED);
    assert_mail(run->machine, self->mail);
}

static void test_faults(void)
{
    static const char *const faults[][2] = {
        {"dma 0x40,0x1000,0x10000,24,0", "1, 2, 4 or 8 bytes or a multiple of 16"},
        {"dma 0x40,0x1000,0x10000,16400,0", "at most 16384"},
        {"dma 0x20,0x1000,0x10004,32,0", "multiples of 16"},
        {"dma 0x40,0x1000,0x10004,4,0", "low four bits"},
        {"dma 0x40,0x1000,0x30000,16,0", "--memory"},
        {"put_in MFC_EAH,1; dma 0x40,0x1000,0x10000,16,0", "0x100010000"},
        {"dma 0x40,0x1000,0x10000,16,32", "0 to 31"},
        {"dma 0x77,0x1000,0x10000,16,0", "not an MFC command"},
        {"dma 0x44,0x1000,0x2004,8,0", "multiple of 8"},
        {"dma 0x44,0x1000,list,16,0\n.data; .align 4; list: .long 16,0x10000, 3,0x10000; .text", "this one is 3"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(SpuRun) run = run_with_memory(faults[i][0]);
        assert_ending(run->machine, SPU_STATUS_FAULT, 2, faults[i][1]);
    }
}

/* From the command to the end of its tag wait on a PS3, by the CellGov project and the PS3 Linux Information Site. */
static void test_measured_times(void)
{
    static const struct {
        guint command, local, effective, size, cycles;
    } times[] = {
        {0x40, 0, 0, 128, 545},    {0x40, 0, 0, 2048, 782}, {0x40, 0, 0, 16384, 4080}, {0x40, 16, 16, 4096, 1400},
        {0x40, 16, 0, 4096, 2640}, {0x20, 0, 0, 128, 348},  {0x20, 0, 0, 4096, 880},   {0x20, 16, 16, 16384, 2618},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++) {
        g_autofree char *source = g_strdup_printf("dma %u,%u,%u,%u,0; wait 1", times[i].command,
                                                  0x4000 + times[i].local, 0x10000 + times[i].effective, times[i].size);
        g_autoptr(SpuRun) run = run_with_memory(source);
        const double set_up_cycles = 15;
        g_assert_cmpfloat_with_epsilon(spu_machine_cycles(run->machine) - set_up_cycles, times[i].cycles,
                                       0.05 * times[i].cycles);
    }
}

static void test_overlap(void)
{
    g_autoptr(SpuRun) alone = run_with_memory("dma 0x40,0x4000,0x10000,4096,0; wait 1");
    g_autoptr(SpuRun) busy = run_with_memory("dma 0x40,0x4000,0x10000,4096,0; .rept 1000; nop; .endr; wait 1");
    g_assert_cmpuint(spu_machine_cycles(busy->machine), ==, spu_machine_cycles(alone->machine));
    g_assert_cmpint(spu_machine_activity(alone->machine)->lanes[SPU_LANE_WAIT].busy, ==,
                    spu_machine_activity(busy->machine)->lanes[SPU_LANE_WAIT].busy + 1000);
}

static void test_intervals_merge(void)
{
    g_autoptr(SpuRun) run =
        run_with_memory("il $3,5000; 1: dma 0x40,0x4000,0x10000,128,0; wait 1; ai $3,$3,-1; brnz $3,1b");
    const SpuLane *lane = &spu_machine_activity(run->machine)->lanes[SPU_LANE_GET];
    gint64 busy = 0;
    for (guint i = 0; i < lane->n_intervals; i++)
        busy += lane->intervals[i].busy;
    g_assert_cmpuint(lane->n_intervals, >, SPU_MAX_INTERVALS / 4);
    g_assert_cmpint(busy, ==, 5000 * 555);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_CASES("/dma/", cases, test_case);
    g_test_add_func("/dma/faults", test_faults);
    g_test_add_func("/dma/measured-times", test_measured_times);
    g_test_add_func("/dma/overlap", test_overlap);
    g_test_add_func("/dma/intervals-merge", test_intervals_merge);
    return g_test_run();
}
