/* The machine's state: making it, reading it and changing it from outside. */
#include "isa/registers.h"
#include "sim/machine-private.h"

static U32x4 vector_of_bytes(const guint8 *bytes)
{
    guint64 halves[2];
    memcpy(halves, bytes, sizeof halves);
    return spu_vector_of_halves(GUINT64_FROM_BE(halves[0]), GUINT64_FROM_BE(halves[1]));
}

static SpuQuad quad_of_vector(U32x4 vector)
{
    const guint64 halves[2] = {GUINT64_TO_BE(spu_vector_half(vector, 0)), GUINT64_TO_BE(spu_vector_half(vector, 1))};
    SpuQuad quad;
    memcpy(quad.bytes, halves, sizeof halves);
    return quad;
}

static void replace_quad(SpuMachine *self, guint index, U32x4 value)
{
    if (self->core.guards[index] & SPU_GUARD_CODE && !spu_vector_is_zero(self->core.store[index] ^ value))
        spu_decode_forget(self, index * SPU_QUAD_BYTES);
    if (self->core.guards[index] & SPU_GUARD_PROGRAM)
        spu_watch_replace_code(self, index, value);
    self->core.store[index] = value;
}

static void clear_run(SpuMachine *self)
{
    spu_clock_clear(&self->clock);
    spu_channels_clear(&self->channels);
    g_clear_pointer(&self->memory, spu_memory_free);
    g_clear_pointer(&self->warnings, spu_messages_free);
    g_clear_pointer(&self->ending, spu_phrase_free);
}

SpuMachine *spu_machine_new(SpuProgram *program, const SpuCpu *cpu, SpuMachineFlags flags)
{
    /* Most of it is never touched, so it must come from calloc rather than be cleared; vectors may need more alignment
     * than that promises. */
    guint8 *block = g_malloc0(sizeof(SpuMachine) + G_ALIGNOF(SpuMachine));
    SpuMachine *self = (SpuMachine *)(block + (-(guintptr)block & (G_ALIGNOF(SpuMachine) - 1)));
    self->allocation = block;
    self->program = spu_program_ref(program);
    self->cpu = cpu ? cpu : &spu_cpu_cell;
    self->flags = flags;
    self->output = g_string_new(NULL);
    self->watch.data = g_array_new(FALSE, FALSE, sizeof(SpuRange));
    spu_machine_reset(self);
    return self;
}

void spu_machine_free(SpuMachine *self)
{
    if (!self)
        return;
    clear_run(self);
    spu_program_unref(self->program);
    g_string_free(self->output, TRUE);
    spu_warning_cache_clear(&self->warning_cache);
    g_array_unref(self->watch.data);
    g_free(self->allocation);
}

static void load_image(SpuMachine *self)
{
    for (guint quad = 0; quad < SPU_N_QUADS; quad++) {
        /* A watched instruction remembers how often it has been looked at. */
        if (self->flags & SPU_MACHINE_WATCHED && self->core.guards[quad] & SPU_GUARD_CODE)
            spu_decode_forget(self, quad * SPU_QUAD_BYTES);
        replace_quad(self, quad, vector_of_bytes(self->program->image + quad * SPU_QUAD_BYTES));
        self->core.guards[quad] = (self->core.guards[quad] & SPU_GUARD_CODE) | SPU_GUARD_UNSTORED;
    }
}

void spu_machine_reset(SpuMachine *self)
{
    const SpuProgram *program = self->program;
    clear_run(self);
    spu_clock_init(&self->clock, self->cpu, self->flags & SPU_MACHINE_TIMED);
    spu_channels_init(&self->channels);
    spu_mfc_reset(&self->mfc);
    spu_activity_clear(&self->activity);
    spu_watch_reset(self);
    self->memory = spu_memory_new();
    self->warnings = spu_messages_new();
    g_string_truncate(self->output, 0);
    spu_warnings_reset(self);
    self->calls.depth = 0;
    self->instructions = 0;
    self->address = 0;
    self->stale_code = SPU_NO_ADDRESS;

    load_image(self);
    spu_watch_find_code(self);
    memset(self->core.registers, 0, sizeof self->core.registers);
    self->core.fpscr = spu_splat(0);
    self->core.stack_floor = 0;
    /* The second word of $1 counts the room that the stack has left. */
    guint32 room = SPU_STACK_TOP - MIN(program->end, SPU_STACK_TOP);
    spu_machine_set_register(self, SPU_REGISTER_LINK, spu_quad_of_words(SPU_RETURN_ADDRESS, 0, 0, 0));
    spu_machine_set_register(self, SPU_REGISTER_STACK, spu_quad_of_words(SPU_STACK_TOP, room, 0, 0));
    spu_machine_jump(self, program->entry == SPU_NO_ADDRESS ? 0 : program->entry);
}

void spu_machine_jump(SpuMachine *self, guint32 address)
{
    address &= SPU_ADDRESS_MASK;
    if (self->instructions)
        spu_watch_jump(&self->watch, self->address, address);
    else
        self->watch.history[self->watch.n_jumps % SPU_HISTORY_LENGTH].first = address;
    spu_clock_redirect(&self->clock, address);
    self->address = address;
    self->status = SPU_STATUS_PAUSED;
    self->stop_code = 0;
    self->core.halted = false;
    g_clear_pointer(&self->ending, spu_phrase_free);
}

void spu_machine_end(SpuMachine *self, SpuStatus status, guint32 address, SpuPhrase *why)
{
    /* A list can still fault after the SPU has stopped. */
    if (self->status == SPU_STATUS_FAULT || (self->status != SPU_STATUS_PAUSED && status != SPU_STATUS_FAULT)) {
        spu_phrase_free(why);
        return;
    }
    spu_phrase_free(self->ending);
    self->ending = why;
    self->status = status;
    self->address = address;
    self->horizon = G_MININT64;
}

SpuQuad spu_machine_register(const SpuMachine *self, guint reg)
{
    return quad_of_vector(self->core.registers[reg]);
}

void spu_machine_set_register(SpuMachine *self, guint reg, SpuQuad value)
{
    self->core.registers[reg] = vector_of_bytes(value.bytes);
    spu_registers_add(&self->watch.registers.set, reg);
    if (reg == SPU_REGISTER_STACK)
        spu_watch_place_stack(self);
}

SpuQuad spu_machine_fpscr(const SpuMachine *self)
{
    return quad_of_vector(self->core.fpscr);
}

void spu_machine_set_fpscr(SpuMachine *self, SpuQuad value)
{
    self->core.fpscr = vector_of_bytes(value.bytes) & spu_writable_fpscr_bits();
}

void spu_machine_read(const SpuMachine *self, guint32 address, void *bytes, gsize length)
{
    for (gsize done = 0, count; done < length; done += count) {
        guint32 at = (address + done) & SPU_BYTE_ADDRESS_MASK;
        SpuQuad quad = quad_of_vector(self->core.store[at / SPU_QUAD_BYTES]);
        count = MIN(length - done, SPU_QUAD_BYTES - at % SPU_QUAD_BYTES);
        memcpy((guint8 *)bytes + done, quad.bytes + at % SPU_QUAD_BYTES, count);
    }
}

static void write_bytes(SpuMachine *self, guint32 address, const guint8 *bytes, gsize length, guint8 lifted_guards)
{
    for (gsize done = 0, count; done < length; done += count) {
        guint32 at = (address + done) & SPU_BYTE_ADDRESS_MASK, index = at / SPU_QUAD_BYTES;
        const guint8 *whole = bytes + done;
        SpuQuad quad;
        count = MIN(length - done, SPU_QUAD_BYTES - at % SPU_QUAD_BYTES);
        if (count < SPU_QUAD_BYTES) {
            quad = quad_of_vector(self->core.store[index]);
            memcpy(quad.bytes + at % SPU_QUAD_BYTES, bytes + done, count);
            whole = quad.bytes;
        }
        replace_quad(self, index, vector_of_bytes(whole));
        self->core.guards[index] &= ~lifted_guards;
    }
}

void spu_machine_write(SpuMachine *self, guint32 address, const void *bytes, gsize length)
{
    write_bytes(self, address, bytes, length, 0);
}

void spu_machine_receive(SpuMachine *self, guint32 site, guint32 address, const void *bytes, gsize length)
{
    spu_traps_notice_write(self, (SpuTrapHit){.kind = SPU_TRAP_TRANSFER, .site = site, .address = address}, bytes,
                           length);
    write_bytes(self, address, bytes, length, SPU_GUARD_UNSTORED);
}

void spu_machine_store(SpuMachine *self, guint32 address, const void *bytes, gsize length)
{
    spu_traps_notice_write(self, (SpuTrapHit){.kind = SPU_TRAP_STORE, .site = self->address, .address = address}, bytes,
                           length);
    write_bytes(self, address, bytes, length, SPU_GUARD_UNSTORED);
}

guint32 spu_machine_next_stored(const SpuMachine *self, guint32 address)
{
    for (guint64 quad = ((guint64)address + SPU_QUAD_BYTES - 1) / SPU_QUAD_BYTES; quad < SPU_N_QUADS; quad++)
        if (!(self->core.guards[quad] & SPU_GUARD_UNSTORED))
            return quad * SPU_QUAD_BYTES;
    return SPU_NO_ADDRESS;
}

guint32 spu_machine_stack_extent(const SpuMachine *self)
{
    return self->watch.stack_extent;
}

bool spu_machine_map_memory(SpuMachine *self, guint64 address, const void *bytes, gsize length)
{
    return spu_memory_map(self->memory, address, bytes, length);
}

bool spu_machine_read_memory(const SpuMachine *self, guint64 address, void *bytes, gsize length)
{
    bool is_mapped = spu_memory_has(self->memory, address, length);
    if (is_mapped)
        spu_memory_read(self->memory, address, bytes, length);
    return is_mapped;
}

void spu_machine_post_mail(SpuMachine *self, guint32 word)
{
    g_array_append_val(self->channels.inbox, word);
}

void spu_machine_post_signal(SpuMachine *self, guint number, guint32 word)
{
    g_return_if_fail(number == 1 || number == 2);
    self->channels.signals[number - 1].value |= word;
    self->channels.signals[number - 1].ready = true;
}

void spu_machine_record(SpuMachine *self, SpuTimeline *timeline)
{
    self->clock.timeline = timeline;
}

SpuProgram *spu_machine_program(const SpuMachine *self)
{
    return self->program;
}

SpuStatus spu_machine_status(const SpuMachine *self)
{
    return self->status;
}

guint32 spu_machine_address(const SpuMachine *self)
{
    return self->address;
}

SpuInsn spu_machine_instruction(const SpuMachine *self)
{
    return spu_insn_decode(spu_core_word(&self->core, self->address));
}

guint spu_machine_call_depth(const SpuMachine *self)
{
    return self->calls.depth;
}

guint32 spu_machine_call_site(const SpuMachine *self, guint index)
{
    return self->calls.open[index].site;
}

bool spu_machine_queued_dma(const SpuMachine *self, guint index, SpuQueuedDma *dma)
{
    if (index >= self->mfc.n_queued)
        return false;
    const SpuMfcCommand *command = &self->mfc.queue[index];
    gint64 left = command->end == SPU_NEVER ? -1 : MAX(command->end - self->clock.cycle, 0);
    *dma = (SpuQueuedDma){command->transfer, command->origin, command->tag, left};
    return true;
}

guint64 spu_machine_instructions(const SpuMachine *self)
{
    return self->instructions;
}

guint64 spu_machine_cycles(const SpuMachine *self)
{
    return self->clock.cycle + 1;
}

guint spu_machine_stop_code(const SpuMachine *self)
{
    return self->stop_code;
}

const SpuPhrase *spu_machine_ending(const SpuMachine *self)
{
    return self->ending;
}

const GArray *spu_machine_mailbox(const SpuMachine *self)
{
    return self->channels.outbox;
}

const GString *spu_machine_output(const SpuMachine *self)
{
    return self->output;
}

const SpuActivity *spu_machine_activity(const SpuMachine *self)
{
    return &self->activity;
}

const SpuTally *spu_machine_tallies(const SpuMachine *self)
{
    return self->clock.tallies;
}

const gint64 *spu_machine_breakdown(const SpuMachine *self)
{
    return self->clock.breakdown;
}
