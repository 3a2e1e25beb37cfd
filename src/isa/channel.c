#include "isa/channel.h"

static const char *const names[] = {
    [SPU_CH_RD_EVENT_STAT] = "SPU_RdEventStat",
    [SPU_CH_WR_EVENT_MASK] = "SPU_WrEventMask",
    [SPU_CH_WR_EVENT_ACK] = "SPU_WrEventAck",
    [SPU_CH_RD_SIG_NOTIFY1] = "SPU_RdSigNotify1",
    [SPU_CH_RD_SIG_NOTIFY2] = "SPU_RdSigNotify2",
    [SPU_CH_WR_DEC] = "SPU_WrDec",
    [SPU_CH_RD_DEC] = "SPU_RdDec",
    [SPU_CH_WR_MSSYNC_REQ] = "MFC_WrMSSyncReq",
    [SPU_CH_RD_EVENT_MASK] = "SPU_RdEventMask",
    [SPU_CH_RD_TAG_MASK] = "MFC_RdTagMask",
    [SPU_CH_RD_MACH_STAT] = "SPU_RdMachStat",
    [SPU_CH_WR_SRR0] = "SPU_WrSRR0",
    [SPU_CH_RD_SRR0] = "SPU_RdSRR0",
    [SPU_CH_LSA] = "MFC_LSA",
    [SPU_CH_EAH] = "MFC_EAH",
    [SPU_CH_EAL] = "MFC_EAL",
    [SPU_CH_SIZE] = "MFC_Size",
    [SPU_CH_TAG_ID] = "MFC_TagID",
    [SPU_CH_CMD] = "MFC_Cmd",
    [SPU_CH_WR_TAG_MASK] = "MFC_WrTagMask",
    [SPU_CH_WR_TAG_UPDATE] = "MFC_WrTagUpdate",
    [SPU_CH_RD_TAG_STAT] = "MFC_RdTagStat",
    [SPU_CH_RD_LIST_STALL_STAT] = "MFC_RdListStallStat",
    [SPU_CH_WR_LIST_STALL_ACK] = "MFC_WrListStallAck",
    [SPU_CH_RD_ATOMIC_STAT] = "MFC_RdAtomicStat",
    [SPU_CH_WR_OUT_MBOX] = "SPU_WrOutMbox",
    [SPU_CH_RD_IN_MBOX] = "SPU_RdInMbox",
    [SPU_CH_WR_OUT_INTR_MBOX] = "SPU_WrOutIntrMbox",
};

const char *spu_channel_name(guint channel)
{
    return channel < G_N_ELEMENTS(names) ? names[channel] : NULL;
}

int spu_channel_find(const char *name, gsize length)
{
    for (guint channel = 0; channel < G_N_ELEMENTS(names); channel++)
        if (names[channel] && strlen(names[channel]) == length &&
            g_ascii_strncasecmp(names[channel], name, length) == 0)
            return (int)channel;
    return -1;
}
