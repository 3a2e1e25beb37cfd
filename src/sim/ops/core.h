/* What instructions work on, and the functions that carry them out. */
#pragma once
#include "isa/isa.h"
#include "semantics/vector.h"

#define SPU_N_WORDS (SPU_LOCAL_STORE_SIZE / 4)
#define SPU_N_QUADS (SPU_LOCAL_STORE_SIZE / 16)
#define SPU_BYTE_ADDRESS_MASK (SPU_LOCAL_STORE_SIZE - 1)
#define SPU_LOST_BITS 0x10 /* the assembler has dropped low bits of an offset already */

/* Why an access to a quadword needs a second look. */
typedef enum {
    SPU_GUARD_UNSTORED = 1 << 0,
    SPU_GUARD_CODE = 1 << 1,    /* it has been decoded */
    SPU_GUARD_GET = 1 << 2,     /* DMA that nobody has waited for writes it */
    SPU_GUARD_PUT = 1 << 3,     /* or reads it */
    SPU_GUARD_PROGRAM = 1 << 4, /* it holds instructions of the program as it was loaded */
    SPU_GUARD_WATCHPOINT = 1 << 5,
} SpuGuard;

typedef struct SpuCore SpuCore;
typedef struct SpuOperation SpuOperation;
/* Carries out @op, and ends with spu_core_go_on(). */
typedef void (*SpuHandler)(SpuCore *core, const SpuOperation *op);

/* An instruction decoded for the place where it lies. */
struct SpuOperation {
    SpuHandler run;
    guint8 rt, ra, rb;
    union {
        guint8 rc;
        guint8 watched_bits; /* of a load or store: the address bits whose loss is looked into, and SPU_LOST_BITS */
    };
    gint32 immediate; /* a relative address has been made absolute */
};

struct SpuCore {
    U32x4 registers[SPU_N_REGISTERS];
    U32x4 fpscr;
    const SpuOperation *end; /* of those being executed; a handler may pull it in */
    guint32 next;            /* where execution goes on after them; a taken branch changes it */
    guint32 stack_floor;     /* a store through $1 below this needs a second look */
    bool halted;
    guint8 guards[SPU_N_QUADS];
    U32x4 store[SPU_N_QUADS];
    SpuOperation operations[SPU_N_WORDS];
};

/* By SpuOp, and NULL for the instructions of another table. Channels, stops, and branches that deal with interrupts
 * are in none: they need the rest of the machine. */
extern const SpuHandler spu_integer_handlers[SPU_N_OPS + 1];
extern const SpuHandler spu_quadword_handlers[SPU_N_OPS + 1];
extern const SpuHandler spu_single_handlers[SPU_N_OPS + 1];
extern const SpuHandler spu_double_handlers[SPU_N_OPS + 1];
extern const SpuHandler spu_access_handlers[SPU_N_OPS + 1];
extern const SpuHandler spu_control_handlers[SPU_N_OPS + 1];

/* Quicker handlers for a few of those, in code that any processor runs. */
extern const SpuHandler spu_portable_handlers[SPU_N_OPS + 1];
/* The quickest handler with the same effect that this host can run, or NULL. */
SpuHandler spu_accelerated_handler(SpuOp op);

/* The second looks, which the machine supplies. The store has not happened yet. */
void spu_core_notice_load(SpuCore *self, const SpuOperation *op, guint32 address);
void spu_core_notice_store(SpuCore *self, const SpuOperation *op, guint32 address);

/* Each handler jumps to the next by itself, which hosts predict far better than calls from one loop. */
static inline void spu_core_go_on(SpuCore *self, const SpuOperation *op)
{
    if (G_LIKELY(++op != self->end))
        op->run(self, op);
}

/* Not 0 if an access to @address loses bits that are being watched. */
static inline guint spu_operation_loses_bits(const SpuOperation *op, guint32 address)
{
    return (address | SPU_LOST_BITS) & op->watched_bits;
}

static inline guint32 spu_core_address_of(const SpuCore *self, const SpuOperation *op)
{
    return (guint32)(op - self->operations) * 4;
}

static inline guint32 spu_core_word(const SpuCore *self, guint32 address)
{
    return self->store[(address & SPU_BYTE_ADDRESS_MASK) / 16][spu_lane(address / 4 % 4, 4)];
}

static inline U32x4 spu_writable_fpscr_bits(void)
{
    return spu_vector_of_halves(0x00000f0700003f07, 0x00003f0700000f07);
}

/* A table of handlers is a list of rows, expanded once with each of these. In @result, a, b, c and t are the
 * registers ra, rb, rc and rt as vectors of @Type, and i is the immediate. */
#define SPU_DEFINE_HANDLER(id, Type, result)                                                                           \
    static void run_##id(SpuCore *core, const SpuOperation *op)                                                        \
    {                                                                                                                  \
        G_GNUC_UNUSED const Type a = (Type)core->registers[op->ra], b = (Type)core->registers[op->rb],                 \
                                 c = (Type)core->registers[op->rc], t = (Type)core->registers[op->rt];                 \
        G_GNUC_UNUSED const guint32 i = (guint32)op->immediate;                                                        \
        core->registers[op->rt] = (U32x4)(result);                                                                     \
        spu_core_go_on(core, op);                                                                                      \
    }
#define SPU_LIST_HANDLER(id, ...) [SPU_OP_##id] = run_##id,
