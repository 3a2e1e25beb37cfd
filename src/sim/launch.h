/* A linked program with its inputs read, from which any number of equal runs can start. Immutable and
 * reference-counted. */
#pragma once
#include "sim/machine.h"
#include "sim/setup.h"
#include "sim/typed.h"

#define SPU_DEFAULT_MAX_CYCLES 1000000000u
#define SPU_DEFAULT_MEGAHERTZ 3200

typedef struct {
    char *name; /* the address as it was typed */
    bool in_main_memory;
    guint64 address;
    gsize length;
    GBytes *bytes; /* of an input */
    char *path;    /* of an input that was read, or a dump that is saved */
    bool is_typed; /* a dump is values of @type in text, and not bytes */
    SpuDataType type;
} SpuBuffer;

typedef struct {
    SpuProgram *program;
    const SpuCpu *cpu;
    guint32 entry;
    guint64 max_cycles;
    double megahertz;
    GArray *inputs, *dumps; /* SpuBuffer */

    SpuQuad registers[SPU_N_REGISTERS]; /* private from here */
    bool has_register[SPU_N_REGISTERS];
    GArray *mail[3]; /* guint32, for the mailbox and the two signals */
} SpuLaunch;

/* Links @objects (SpuObject *) and reads the files that @setup names. A NULL @cpu is the Cell. Errors in the settings
 * are as in values.h. */
SpuLaunch *spu_launch_new(const GPtrArray *objects, const SpuSetup *setup, const SpuCpu *cpu, SpuMessages *messages);
SpuLaunch *spu_launch_ref(SpuLaunch *self);
void spu_launch_unref(SpuLaunch *self);

/* The ELF entry, _start or main; else SPU_NO_ADDRESS. */
guint32 spu_default_entry(const SpuProgram *program);
/* Fails if writing to @path, which may be NULL, would replace a file that the program is made from or given. */
bool spu_launch_spares_files(const SpuLaunch *self, const char *path, SpuMessages *messages);

/* A machine that is about to execute the first instruction. */
SpuMachine *spu_launch_start(const SpuLaunch *self, SpuMachineFlags flags);
/* What @buffer holds now. */
GBytes *spu_buffer_read(const SpuBuffer *buffer, const SpuMachine *machine);

static inline double spu_launch_microseconds(const SpuLaunch *self, guint64 cycles)
{
    return (double)cycles / self->megahertz;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuLaunch, spu_launch_unref)
