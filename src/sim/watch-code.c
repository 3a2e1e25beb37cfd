/* Stores over the program's own instructions. DMA over them is how overlays work, and earns no warning. */
#include "sim/machine-private.h"

#define WORDS_PER_QUAD 4
#define SYNC_REACH 4 /* instructions */

static void mark(SpuMachine *machine, guint32 address)
{
    machine->watch.code_words[address / SPU_QUAD_BYTES] |= 1 << address / 4 % WORDS_PER_QUAD;
    machine->core.guards[address / SPU_QUAD_BYTES] |= SPU_GUARD_PROGRAM;
}

static bool is_unclaimed(const SpuProgram *program, guint32 address)
{
    return spu_program_word(program, address)->kind == SPU_WORD_UNCLAIMED;
}

void spu_watch_find_code(SpuMachine *machine)
{
    const SpuProgram *program = machine->program;
    if (!(machine->flags & SPU_MACHINE_WATCHED))
        return;
    for (guint32 at = 0; at < 4 * program->n_words; at += 4)
        if (spu_program_word(program, at)->kind == SPU_WORD_CODE)
            mark(machine, at);
    for (guint i = 0; i < program->n_symbols; i++) {
        const SpuSymbol *symbol = &program->symbols[i];
        guint32 size = symbol->flags & SPU_SYMBOL_FUNCTION ? symbol->size : 0;
        for (guint32 at = symbol->value; at - symbol->value < size && is_unclaimed(program, at); at += 4)
            mark(machine, at);
    }
}

/* Without symbols, that is all that tells a binary's code from its data. */
void spu_watch_executed(SpuMachine *machine, guint32 address)
{
    if (is_unclaimed(machine->program, address) &&
        spu_core_word(&machine->core, address) == spu_program_insn(machine->program, address)->word)
        mark(machine, address);
}

guint32 spu_watch_replace_code(SpuMachine *machine, guint quad, U32x4 value)
{
    guint8 *words = &machine->watch.code_words[quad];
    guint32 first = SPU_NO_ADDRESS;
    for (guint word = WORDS_PER_QUAD; word-- > 0;) {
        guint32 address = quad * SPU_QUAD_BYTES + 4 * word;
        if (*words >> word & 1 && spu_core_word(&machine->core, address) != value[spu_lane(word, WORDS_PER_QUAD)]) {
            *words &= ~(1 << word);
            first = address;
        }
    }
    if (!*words)
        machine->core.guards[quad] &= ~SPU_GUARD_PROGRAM;
    return first;
}

/* Code that means to rewrite itself, as newlib's exit does, follows the store with a sync. */
static bool is_deliberate(const SpuMachine *machine, guint32 site)
{
    for (guint32 at = site + 4; at <= site + 4 * SYNC_REACH; at += 4)
        if (spu_op_of_word(spu_core_word(&machine->core, at)) == SPU_OP_SYNC)
            return true;
    return false;
}

void spu_watch_store_near_code(SpuMachine *machine, guint32 site, guint quad, U32x4 value)
{
    guint32 lost = spu_watch_replace_code(machine, quad, value);
    if (lost != SPU_NO_ADDRESS && !is_deliberate(machine, site) &&
        spu_machine_wants_warning(machine, SPU_WARNING_CODE_OVERWRITTEN, site))
        spu_machine_warn(machine, SPU_WARNING_CODE_OVERWRITTEN, site,
                         spu_phrase_new(N_("this store overwrites the program's own instruction at 0x%x; check the "
                                           "address that it is given"),
                                        lost));
}
