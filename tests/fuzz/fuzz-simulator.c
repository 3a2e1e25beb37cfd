/* Any bytes as a program. The fast paths must agree with the plain one, bit for bit and cycle for cycle. */
#include "binary/binary.h"
#include "fuzz.h"
#include "sim/machine.h"

#define MOST_INSTRUCTIONS 5000
#define MOST_CYCLES 2000000
#define MAPPED_BYTES 0x4000

static SpuMachine *run(SpuProgram *program, SpuMachineFlags flags)
{
    SpuMachine *machine = spu_machine_new(program, NULL, SPU_MACHINE_TIMED | SPU_MACHINE_WATCHED | flags);
    spu_machine_map_memory(machine, 0, program->image, MAPPED_BYTES);
    spu_machine_post_mail(machine, 16);
    spu_machine_run(machine, &(SpuGoal){.instructions = MOST_INSTRUCTIONS, .cycles = MOST_CYCLES}, NULL);
    fuzz_check_messages(spu_machine_warnings(machine), false);
    return machine;
}

static GBytes *local_store(const SpuMachine *machine)
{
    guint8 *bytes = g_malloc(SPU_LOCAL_STORE_SIZE);
    spu_machine_read(machine, 0, bytes, SPU_LOCAL_STORE_SIZE);
    return g_bytes_new_take(bytes, SPU_LOCAL_STORE_SIZE);
}

static void assert_same_state(const SpuMachine *fast, const SpuMachine *plain)
{
    g_assert_cmpint(spu_machine_status(fast), ==, spu_machine_status(plain));
    g_assert_cmpuint(spu_machine_instructions(fast), ==, spu_machine_instructions(plain));
    g_assert_cmpuint(spu_machine_cycles(fast), ==, spu_machine_cycles(plain));
    for (guint reg = 0; reg <= SPU_N_REGISTERS; reg++) {
        SpuQuad one = reg < SPU_N_REGISTERS ? spu_machine_register(fast, reg) : spu_machine_fpscr(fast);
        SpuQuad other = reg < SPU_N_REGISTERS ? spu_machine_register(plain, reg) : spu_machine_fpscr(plain);
        g_assert_cmpmem(one.bytes, SPU_QUAD_BYTES, other.bytes, SPU_QUAD_BYTES);
    }
    g_autoptr(GBytes) fast_store = local_store(fast), plain_store = local_store(plain);
    g_assert_true(g_bytes_equal(fast_store, plain_store));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(SpuBinary) binary = spu_dump_read(bytes, 0, "fuzz", NULL);
    if (!binary)
        return FUZZ_SKIP;
    g_autoptr(SpuProgram) program = spu_link(&binary->object, 1, SPU_LINK_WHOLE, NULL);
    g_autoptr(SpuMachine) fast = run(program, 0), plain = run(program, SPU_MACHINE_PLAIN);
    /* A limit on cycles may stop them a few instructions apart. */
    if (spu_machine_status(plain) != SPU_STATUS_LIMIT)
        assert_same_state(fast, plain);
    return 0;
}
