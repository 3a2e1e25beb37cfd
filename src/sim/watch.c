/* The stack growing into data, and mistakes with DMA. */
#include "isa/registers.h"
#include "sim/machine-private.h"

static bool is_watched(const SpuMachine *machine)
{
    return machine->flags & SPU_MACHINE_WATCHED;
}

void spu_watch_reset(SpuMachine *machine)
{
    SpuWatch *self = &machine->watch;
    GArray *data = self->data;
    if (!is_watched(machine))
        return;
    memset(self, 0, sizeof *self);
    self->data = g_array_set_size(data, 0);
    self->stack_extent = SPU_STACK_TOP;
    for (guint i = 0; i < machine->program->n_sections; i++) {
        const SpuSection *section = &machine->program->sections[i];
        SpuRange range = {section->address, section->address + section->size};
        if (section->size)
            g_array_append_val(data, range);
    }
}

void spu_machine_claim(SpuMachine *self, guint32 address, guint32 length)
{
    SpuRange range = {address, address + length};
    if (length)
        g_array_append_val(self->watch.data, range);
    self->watch.stack_top = 0;
    spu_watch_place_stack(self);
}

/* A stack that the program keeps among its data reaches down to its own label. */
static guint32 start_of_variable(const SpuProgram *program, SpuRange range, guint32 address)
{
    guint32 start = range.first;
    for (guint i = 0; i < program->n_symbols; i++) {
        const SpuSymbol *symbol = &program->symbols[i];
        if (symbol->section >= 0 && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && symbol->value <= address)
            start = MAX(start, symbol->value);
    }
    return start;
}

void spu_watch_place_stack(SpuMachine *machine)
{
    SpuWatch *self = &machine->watch;
    guint32 top = spu_preferred(machine->core.registers[SPU_REGISTER_STACK]) & SPU_BYTE_ADDRESS_MASK;
    if (!is_watched(machine) || (top > machine->core.stack_floor && top <= self->stack_top))
        return;
    guint32 floor = 0;
    for (guint i = 0; i < self->data->len; i++) {
        SpuRange range = g_array_index(self->data, SpuRange, i);
        if (range.first >= top)
            continue;
        guint32 limit = range.end < top ? range.end : start_of_variable(machine->program, range, top - 1);
        floor = MAX(floor, limit);
    }
    self->stack_top = top;
    machine->core.stack_floor = floor;
}

static void check_stack(SpuMachine *machine, guint32 site, guint32 address)
{
    const SpuInsn *insn = &machine->steps[site / 4].insn;
    guint32 floor = machine->core.stack_floor;
    bool is_through_stack = insn->reads[0] == SPU_REGISTER_STACK && spu_op_count_operands(insn->op) > 2;
    if (is_through_stack && address >= machine->program->end)
        machine->watch.stack_extent = MIN(machine->watch.stack_extent, address);
    if (is_through_stack && address < floor && spu_machine_wants_warning(machine, SPU_WARNING_STACK, site))
        spu_machine_warn(machine, SPU_WARNING_STACK, site,
                         spu_phrase_new(N_("the stack has grown down to 0x%x, into code or data that end at 0x%x; use "
                                           "smaller frames, fewer nested calls or less data"),
                                        address, floor));
}

static void warn_unfinished(SpuMachine *machine, guint32 site, guint32 address, guint32 origin, guint tag)
{
    if (!spu_machine_wants_warning(machine, SPU_WARNING_UNFINISHED_DMA, site))
        return;
    guint line = spu_program_line(machine->program, origin);
    spu_machine_warn(
        machine, SPU_WARNING_UNFINISHED_DMA, site,
        tag == SPU_ATOMIC_TAG
            ? spu_phrase_new(N_("0x%x is used before the atomic command of line %u is known to be complete; read "
                                "MFC_RdAtomicStat first"),
                             address, line)
            : spu_phrase_new(
                  N_("0x%x is used before the DMA of line %u is known to be complete; wait for tag %u first"), address,
                  line, tag));
}

void spu_watch_access(SpuMachine *machine, guint32 site, guint32 address, bool is_store)
{
    const SpuWatch *self = &machine->watch;
    const SpuPendingDma *pending = &self->pending[address / SPU_QUAD_BYTES];
    guint64 tags = pending->gets | (is_store ? pending->puts : 0);
    if (tags) {
        guint tag = tags >> pending->tag & 1 ? pending->tag : (guint)__builtin_ctzll(tags);
        warn_unfinished(machine, site, address, tag == pending->tag ? pending->origin : self->tag_origins[tag], tag);
    }
    if (is_store && is_watched(machine))
        check_stack(machine, site, address);
}

void spu_watch_transfer(SpuMachine *machine, const SpuTransfer *transfer, guint32 origin)
{
    guint lost = spu_transfer_alignment_cost(transfer);
    if (is_watched(machine) && lost && spu_machine_wants_warning(machine, SPU_WARNING_SLOW_DMA, origin))
        spu_machine_warn(machine, SPU_WARNING_SLOW_DMA, origin,
                         spu_phrase_new(N_("this transfer between 0x%x in local store and 0x%llx in main memory loses "
                                           "%u cycles to alignment; make both addresses multiples of 128"),
                                        transfer->local, (unsigned long long)transfer->effective, lost));
}

void spu_watch_unordered(SpuMachine *machine, const SpuMfcCommand *earlier, const SpuMfcCommand *later)
{
    guint32 first = MAX(earlier->span_first, later->span_first);
    guint32 end = MIN(earlier->span_first + earlier->span_size, later->span_first + later->span_size);
    if (is_watched(machine) && first < end && (earlier->transfer.is_get || later->transfer.is_get))
        warn_unfinished(machine, later->origin, first, earlier->origin, earlier->tag);
}

void spu_watch_begin_dma(SpuMachine *machine, const SpuMfcCommand *command)
{
    SpuWatch *self = &machine->watch;
    if (!is_watched(machine) || !command->span_size)
        return;
    guint32 first = command->span_first & SPU_BYTE_ADDRESS_MASK, size = MIN(command->span_size, SPU_LOCAL_STORE_SIZE);
    SpuRange quads = {first / SPU_QUAD_BYTES, (first + size - 1) / SPU_QUAD_BYTES + 1};
    for (guint i = quads.first; i < quads.end; i++) {
        guint quad = i % SPU_N_QUADS;
        machine->core.guards[quad] |= command->transfer.is_get ? SPU_GUARD_GET : SPU_GUARD_PUT;
        SpuPendingDma *pending = &self->pending[quad];
        *(command->transfer.is_get ? &pending->gets : &pending->puts) |= (guint64)1 << command->tag;
        pending->tag = command->tag;
        pending->origin = command->origin;
    }
    self->tag_origins[command->tag] = command->origin;
    SpuRange *span = &self->tag_spans[command->tag];
    *span = span->end ? (SpuRange){MIN(span->first, quads.first), MAX(span->end, quads.end)} : quads;
}

void spu_watch_end_dma(SpuMachine *machine, guint64 tags)
{
    SpuWatch *self = &machine->watch;
    for (guint tag = 0; tags >> tag; tag++) {
        if (!(tags >> tag & 1))
            continue;
        for (guint i = self->tag_spans[tag].first; i < self->tag_spans[tag].end; i++) {
            SpuPendingDma *pending = &self->pending[i % SPU_N_QUADS];
            pending->gets &= ~tags;
            pending->puts &= ~tags;
            machine->core.guards[i % SPU_N_QUADS] &=
                ~((pending->gets ? 0 : SPU_GUARD_GET) | (pending->puts ? 0 : SPU_GUARD_PUT));
        }
        self->tag_spans[tag] = (SpuRange){0, 0};
    }
}
