/* The memory flow controller: its queue of DMA commands, tag groups and atomic commands. */
#pragma once
#include "sim/machine.h"
#include "sim/transfer.h"

#define SPU_MFC_QUEUE_LENGTH 16
#define SPU_N_TAGS 32
#define SPU_ATOMIC_TAG SPU_N_TAGS /* stands for the tag that getllar lacks */

typedef enum {
    SPU_ORDER_NONE,
    SPU_ORDER_FENCE,   /* starts after the earlier commands of its tag */
    SPU_ORDER_BARRIER, /* and so do the later ones */
    SPU_ORDER_ALL,     /* likewise, for every tag */
} SpuOrder;

typedef struct {
    SpuTransfer transfer; /* of a list, the element under way */
    guint32 origin;       /* the wrch that queued it */
    guint32 list, list_left, list_local;
    guint32 span_first, span_size; /* all the local store that it works on */
    gint64 start, end;             /* SPU_NEVER until they are known */
    guint8 tag, order;
    bool stalls, stalled;
} SpuMfcCommand;

/* A word for the program to read, once its time has come. */
typedef struct {
    gint64 due; /* SPU_NEVER if none has been asked for */
    guint32 value;
    bool ready;
} SpuReply;

typedef struct {
    guint32 local, effective_high, effective_low, size, tag; /* for the next command */
    SpuMfcCommand queue[SPU_MFC_QUEUE_LENGTH];
    guint n_queued;
    gint64 now, bus_free;
    guint32 tag_mask, tag_condition;
    guint32 stalled_tags;
    guint32 barrier_tags; /* whose completion proves that of every earlier command */
    SpuReply tag_status, atomic_status;
    bool has_reservation;
    guint64 reservation;
} SpuMfc;

void spu_mfc_reset(SpuMfc *self);
/* The next cycle in which something happens by itself, or SPU_NEVER. */
gint64 spu_mfc_next_change(const SpuMfc *self);
/* Completes what is due by @cycle. A transfer's bytes move when it ends. */
void spu_mfc_advance(SpuMachine *machine, gint64 cycle);
/* Completes all that can be, as the MFC does after its SPU has stopped. */
void spu_mfc_drain(SpuMachine *machine);

/* The MFC's channels. A read or write needs a count above 0. */
guint spu_mfc_count(const SpuMfc *self, guint channel);
guint32 spu_mfc_read(SpuMachine *machine, guint channel);
void spu_mfc_write(SpuMachine *machine, guint channel, guint32 value);

/* Between the queue and the commands that fill it. */
guint32 spu_mfc_busy_tags(const SpuMfc *self);
bool spu_mfc_tag_condition_holds(const SpuMfc *self);
void spu_mfc_post_tag_status(SpuMachine *machine);
/* Whether to say that the command queued at @origin has bits that the MFC ignores. */
bool spu_mfc_wants_warning(SpuMachine *machine, guint32 origin);
/* Faults at @origin and returns false if @transfer is illegal or outside main memory. */
bool spu_mfc_admit(SpuMachine *machine, const SpuTransfer *transfer, guint32 origin);
void spu_mfc_move(SpuMachine *machine, const SpuTransfer *transfer, guint32 origin);
void spu_mfc_enqueue(SpuMachine *machine, const SpuMfcCommand *command);
void spu_mfc_resume_lists(SpuMachine *machine, guint tag);
