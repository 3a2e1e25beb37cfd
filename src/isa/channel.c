#include "isa/channel.h"

static const struct {
    const char *name;
    SpuChannelDirection direction;
} channels[SPU_N_CHANNELS] = {
    [SPU_CH_RD_EVENT_STAT] = {"SPU_RdEventStat", SPU_CHANNEL_FOR_READING},
    [SPU_CH_WR_EVENT_MASK] = {"SPU_WrEventMask", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_WR_EVENT_ACK] = {"SPU_WrEventAck", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_RD_SIG_NOTIFY1] = {"SPU_RdSigNotify1", SPU_CHANNEL_FOR_READING},
    [SPU_CH_RD_SIG_NOTIFY2] = {"SPU_RdSigNotify2", SPU_CHANNEL_FOR_READING},
    [SPU_CH_WR_DEC] = {"SPU_WrDec", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_RD_DEC] = {"SPU_RdDec", SPU_CHANNEL_FOR_READING},
    [SPU_CH_WR_MSSYNC_REQ] = {"MFC_WrMSSyncReq", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_RD_EVENT_MASK] = {"SPU_RdEventMask", SPU_CHANNEL_FOR_READING},
    [SPU_CH_RD_TAG_MASK] = {"MFC_RdTagMask", SPU_CHANNEL_FOR_READING},
    [SPU_CH_RD_MACH_STAT] = {"SPU_RdMachStat", SPU_CHANNEL_FOR_READING},
    [SPU_CH_WR_SRR0] = {"SPU_WrSRR0", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_RD_SRR0] = {"SPU_RdSRR0", SPU_CHANNEL_FOR_READING},
    [SPU_CH_LSA] = {"MFC_LSA", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_EAH] = {"MFC_EAH", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_EAL] = {"MFC_EAL", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_SIZE] = {"MFC_Size", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_TAG_ID] = {"MFC_TagID", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_CMD] = {"MFC_Cmd", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_WR_TAG_MASK] = {"MFC_WrTagMask", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_WR_TAG_UPDATE] = {"MFC_WrTagUpdate", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_RD_TAG_STAT] = {"MFC_RdTagStat", SPU_CHANNEL_FOR_READING},
    [SPU_CH_RD_LIST_STALL_STAT] = {"MFC_RdListStallStat", SPU_CHANNEL_FOR_READING},
    [SPU_CH_WR_LIST_STALL_ACK] = {"MFC_WrListStallAck", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_RD_ATOMIC_STAT] = {"MFC_RdAtomicStat", SPU_CHANNEL_FOR_READING},
    [SPU_CH_WR_OUT_MBOX] = {"SPU_WrOutMbox", SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_RD_IN_MBOX] = {"SPU_RdInMbox", SPU_CHANNEL_FOR_READING},
    [SPU_CH_WR_OUT_INTR_MBOX] = {"SPU_WrOutIntrMbox", SPU_CHANNEL_FOR_WRITING},
    /* GNU as has no names for these. */
    [SPU_CH_SET_BOOKMARK] = {NULL, SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_START_MONITOR] = {NULL, SPU_CHANNEL_FOR_WRITING},
    [SPU_CH_STOP_MONITOR] = {NULL, SPU_CHANNEL_FOR_WRITING},
};

SpuChannelDirection spu_channel_direction(guint channel)
{
    return channel < SPU_N_CHANNELS ? channels[channel].direction : SPU_CHANNEL_ABSENT;
}

const char *spu_channel_name(guint channel)
{
    return channel < SPU_N_CHANNELS ? channels[channel].name : NULL;
}

int spu_channel_find(const char *name, gsize length)
{
    for (guint channel = 0; channel < SPU_N_CHANNELS; channel++)
        if (channels[channel].name && strlen(channels[channel].name) == length &&
            g_ascii_strncasecmp(channels[channel].name, name, length) == 0)
            return (int)channel;
    return -1;
}
