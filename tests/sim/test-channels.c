/* Mailboxes, signals, events, interrupts and the decrementer. */
#include "helpers.h"

typedef struct {
    const char *name, *options, *source, *mail;
} Case;

static const Case cases[] = {
    {"mailbox-holds-four", "--mailbox 1,2,3,4,5",
     "mail_count SPU_RdInMbox; mail SPU_RdInMbox; mail SPU_RdInMbox; mail_count SPU_RdInMbox; mail_count SPU_WrOutMbox",
     "4 1 2 3 1"},
    {"interrupt-mailbox", "", "put_in SPU_WrOutIntrMbox,7", "7"},
    {"signals", "--signal1 1 --signal1 4 --signal2 9",
     "mail SPU_RdSigNotify1; mail_count SPU_RdSigNotify1; mail_count SPU_RdSigNotify2; mail SPU_RdSigNotify2",
     "5 0 1 9"},
    {"decrementer", "", "put_in SPU_WrDec,1000; .rept 410; nop; .endr; mail SPU_RdDec", "3de"},
    {"masks-read-back", "",
     "put_in SPU_WrEventMask,0x21; put_in MFC_WrTagMask,6; mail SPU_RdEventMask; mail MFC_RdTagMask", "21 6"},
    {"masked-event-is-silent", "--mailbox 1",
     "mail_count SPU_RdEventStat; put_in SPU_WrEventMask,0x10; mail_count SPU_RdEventStat; mail SPU_RdEventStat",
     "0 1 10"},
    {"decrementer-event", "",
     "put_in SPU_WrEventMask,0x20; put_in SPU_WrDec,50; mail SPU_RdEventStat; mail SPU_RdDec;"
     "put_in SPU_WrEventAck,0x20; mail_count SPU_RdEventStat",
     "20 ffffffff 0"},
    {"tag-event", "--memory 0=zeros:16",
     "put_in SPU_WrEventMask,1; dma 0x40,0x1000,0,16,2; put_in MFC_WrTagMask,4; put_in MFC_WrTagUpdate,1;"
     "mail SPU_RdEventStat; mail MFC_RdTagStat",
     "1 4"},
    {"branch-on-event", "--signal2 1",
     "ila $3,1f; bisled $4,$3; put_in SPU_WrOutMbox,1; put_in SPU_WrEventMask,0x100; bisled $4,$3;"
     "put_in SPU_WrOutMbox,2; 1: put_in SPU_WrOutMbox,3",
     "1 3"},
    {"interrupt", "--entry start",
     "mail SPU_RdMachStat; put_in SPU_WrEventAck,0x20; il $9,1; irete\n"
     "start: put_in SPU_WrEventMask,0x20; put_in SPU_WrDec,5; ila $3,1f; bie $3; 1: brz $9,1b; mail SPU_RdMachStat",
     "0 1"},
    {"interrupt-ends-a-wait", "--entry start",
     "put_in SPU_WrSRR0,1f; iretd\n"
     "start: put_in SPU_WrEventMask,0x20; put_in SPU_WrDec,5; ila $3,.+8; bie $3; mail SPU_RdInMbox;"
     "1: mail SPU_RdMachStat",
     "0"},
};

static SpuRun *run_with_macros(const char *body, const char *options)
{
    g_autofree char *source = g_strconcat(CHANNEL_MACROS, body, "; stop 0x2000", NULL);
    return test_run(source, options);
}

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autoptr(SpuRun) run = run_with_macros(self->source, self->options);
    g_assert_cmpint(spu_machine_status(run->machine), ==, SPU_STATUS_STOPPED);
    assert_mail(run->machine, self->mail);
}

static void test_dead_ends(void)
{
    static const struct {
        const char *source;
        SpuStatus status;
        const char *words;
    } ends[] = {
        {"rdch $3,$SPU_RdInMbox", SPU_STATUS_WAITING, "--mailbox"},
        {"rdch $3,$SPU_RdSigNotify1", SPU_STATUS_WAITING, "--signal1"},
        {"rdch $3,$SPU_RdEventStat", SPU_STATUS_FAULT, "forever"},
        {"rdch $3,$MFC_RdTagStat", SPU_STATUS_FAULT, "forever"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autoptr(SpuRun) run = run_with_macros(ends[i].source, "");
        assert_ending(run->machine, ends[i].status, 2, ends[i].words);
    }
}

static void test_mailbox_limit(void)
{
    g_autoptr(SpuRun) run = run_with_macros("1: wrch $SPU_WrOutMbox,$3; br 1b", "--reg 3=0 --max-cycles 2000000");
    g_assert_cmpuint(spu_machine_mailbox(run->machine)->len, ==, SPU_MAX_MAILBOX_WORDS);
    assert_warnings(run->machine, "mailbox-limit:2");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_CASES("/channels/", cases, test_case);
    g_test_add_func("/channels/dead-ends", test_dead_ends);
    g_test_add_func("/channels/mailbox-limit", test_mailbox_limit);
    return g_test_run();
}
