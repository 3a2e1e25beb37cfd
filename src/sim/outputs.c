#include "sim/outputs.h"

#include "isa/registers.h"

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void add_word(GChecksum *sum, guint32 word)
{
    g_checksum_update(sum, (const guchar *)&word, sizeof word);
}

static bool add_buffers(GChecksum *sum, const GArray *buffers, bool in_main_memory, const SpuMachine *machine)
{
    bool any = false;
    for (guint i = 0; i < buffers->len; i++) {
        const SpuBuffer *buffer = &g_array_index(buffers, SpuBuffer, i);
        if (buffer->in_main_memory != in_main_memory)
            continue;
        g_autoptr(GBytes) bytes = spu_buffer_read(buffer, machine);
        g_checksum_update(sum, g_bytes_get_data(bytes, NULL), (gssize)buffer->length);
        any |= !buffer->bytes || !g_bytes_equal(bytes, buffer->bytes);
    }
    return any;
}

/* An edit moves the program's own data, so that is placed by its section. */
static bool add_stored(GChecksum *sum, const SpuMachine *machine)
{
    guint32 first = spu_machine_next_stored(machine, 0), end = spu_machine_stack_extent(machine);
    for (guint32 at = first; at < end; at = spu_machine_next_stored(machine, at + SPU_QUAD_BYTES)) {
        const SpuSection *section = spu_program_section_at(spu_machine_program(machine), at);
        SpuQuad quad;
        spu_machine_read(machine, at, quad.bytes, sizeof quad.bytes);
        add_text(sum, section ? section->name : "");
        add_word(sum, section ? at - section->address : at);
        g_checksum_update(sum, quad.bytes, sizeof quad.bytes);
    }
    return first < end;
}

SpuOutputs spu_outputs_measure(const SpuLaunch *launch, const SpuMachine *machine)
{
    const GString *text = spu_machine_output(machine);
    const GArray *mail = spu_machine_mailbox(machine);
    SpuStatus status = spu_machine_status(machine);
    GChecksum *sums[SPU_N_OUTPUTS];
    for (guint kind = 0; kind < SPU_N_OUTPUTS; kind++)
        sums[kind] = g_checksum_new(G_CHECKSUM_SHA256);

    add_word(sums[SPU_OUTPUT_ENDING], status);
    add_word(sums[SPU_OUTPUT_ENDING], spu_machine_stop_code(machine));
    g_checksum_update(sums[SPU_OUTPUT_TEXT], (const guchar *)text->str, (gssize)text->len);
    for (guint i = 0; i < mail->len; i++)
        add_word(sums[SPU_OUTPUT_MAILBOX], g_array_index(mail, guint32, i));
    bool any = text->len || mail->len;
    any |= add_buffers(sums[SPU_OUTPUT_MAIN_MEMORY], launch->inputs, true, machine);
    any |= add_buffers(sums[SPU_OUTPUT_LOCAL_STORE], launch->dumps, false, machine);
    any |= add_stored(sums[SPU_OUTPUT_LOCAL_STORE], machine);
    /* A function that returns nothing leaves scratch in $3, which an edit is free to change. */
    if (!any)
        g_checksum_update(sums[SPU_OUTPUT_RESULT], spu_machine_register(machine, SPU_REGISTER_FIRST_ARGUMENT).bytes,
                          SPU_QUAD_BYTES);

    SpuOutputs self = {.is_complete = status >= SPU_STATUS_WAITING};
    for (guint kind = 0; kind < SPU_N_OUTPUTS; kind++) {
        g_checksum_get_digest(sums[kind], self.digests[kind], &(gsize){SPU_DIGEST_BYTES});
        g_checksum_free(sums[kind]);
    }
    return self;
}

SpuOutputKind spu_outputs_compare(const SpuOutputs *a, const SpuOutputs *b)
{
    SpuOutputKind kind = 0;
    while (kind < SPU_N_OUTPUTS && memcmp(a->digests[kind], b->digests[kind], SPU_DIGEST_BYTES) == 0)
        kind++;
    return kind;
}
