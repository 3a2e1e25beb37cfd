/* The channels that the Cell has. */
#pragma once
#include <glib.h>

#define SPU_N_CHANNELS 128

typedef enum {
    SPU_CH_RD_EVENT_STAT = 0,
    SPU_CH_WR_EVENT_MASK = 1,
    SPU_CH_WR_EVENT_ACK = 2,
    SPU_CH_RD_SIG_NOTIFY1 = 3,
    SPU_CH_RD_SIG_NOTIFY2 = 4,
    SPU_CH_WR_DEC = 7,
    SPU_CH_RD_DEC = 8,
    SPU_CH_WR_MSSYNC_REQ = 9,
    SPU_CH_RD_EVENT_MASK = 11,
    SPU_CH_RD_TAG_MASK = 12,
    SPU_CH_RD_MACH_STAT = 13,
    SPU_CH_WR_SRR0 = 14,
    SPU_CH_RD_SRR0 = 15,
    SPU_CH_LSA = 16,
    SPU_CH_EAH = 17,
    SPU_CH_EAL = 18,
    SPU_CH_SIZE = 19,
    SPU_CH_TAG_ID = 20,
    SPU_CH_CMD = 21,
    SPU_CH_WR_TAG_MASK = 22,
    SPU_CH_WR_TAG_UPDATE = 23,
    SPU_CH_RD_TAG_STAT = 24,
    SPU_CH_RD_LIST_STALL_STAT = 25,
    SPU_CH_WR_LIST_STALL_ACK = 26,
    SPU_CH_RD_ATOMIC_STAT = 27,
    SPU_CH_WR_OUT_MBOX = 28,
    SPU_CH_RD_IN_MBOX = 29,
    SPU_CH_WR_OUT_INTR_MBOX = 30,
    SPU_CH_SET_BOOKMARK = 69,
    SPU_CH_START_MONITOR = 70,
    SPU_CH_STOP_MONITOR = 71,
} SpuChannel;

typedef enum { SPU_CHANNEL_ABSENT, SPU_CHANNEL_FOR_READING, SPU_CHANNEL_FOR_WRITING } SpuChannelDirection;

SpuChannelDirection spu_channel_direction(guint channel);
/* As in "MFC_Cmd", or NULL. */
const char *spu_channel_name(guint channel);
/* Ignores case. -1 if there is none. */
int spu_channel_find(const char *name, gsize length);
