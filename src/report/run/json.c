#include "report/json.h"

#include "program/compiled.h"
#include "render/run/summary.h"
#include "report/run/report-private.h"

#include <math.h>

static void add_hex(SpuJson *json, const char *key, const guint8 *bytes, gsize count)
{
    static const char digits[] = "0123456789abcdef";
    g_autofree char *text = g_malloc0(2 * count + 1);
    for (gsize i = 0; i < count; i++) {
        text[2 * i] = digits[bytes[i] / 16];
        text[2 * i + 1] = digits[bytes[i] % 16];
    }
    spu_json_string(json, key, text);
}

static void add_place(SpuJson *json, const char *file, guint line)
{
    spu_json_string(json, "file", file);
    spu_json_integer(json, "line", line);
}

static void add_ending(SpuJson *json, const SpuMachine *machine)
{
    g_autoptr(SpuPhrase) why = spu_explain_ending(machine);
    SpuPosition position = spu_program_written_position(spu_machine_program(machine), spu_ending_address(machine));
    spu_json_string(json, "status", spu_status_key(spu_machine_status(machine)));
    if (spu_machine_status(machine) == SPU_STATUS_STOPPED)
        spu_json_integer(json, "stop_code", spu_machine_stop_code(machine));
    else
        spu_json_null(json, "stop_code");
    spu_json_phrase(json, "message", why);
    add_place(json, position.file, position.line);
    spu_json_integer(json, "address", spu_ending_address(machine));
}

static void add_figures(SpuJson *json, const SpuRun *run)
{
    const SpuActivity *activity = spu_machine_activity(run->machine);
    guint64 cycles = spu_machine_cycles(run->machine), instructions = spu_machine_instructions(run->machine);
    double breakdown[SPU_N_CYCLE_KINDS];
    spu_run_breakdown(run, breakdown);
    spu_json_integer(json, "cycles", (gint64)cycles);
    spu_json_integer(json, "instructions", (gint64)instructions);
    spu_json_number(json, "microseconds", spu_run_microseconds(run));
    spu_json_number(json, "ipc", spu_ratio((double)instructions, (double)cycles));
    spu_json_breakdown(json, breakdown);
    g_autoptr(SpuPhrase) assumptions = spu_run_assumptions(run);
    spu_json_phrase(json, "assumptions", assumptions);
    spu_json_open_object(json, "dma");
    spu_json_integer(json, "transfers", (gint64)activity->transfers);
    spu_json_integer(json, "bytes", (gint64)activity->bytes);
    spu_json_integer(json, "get_cycles", activity->lanes[SPU_LANE_GET].busy);
    spu_json_integer(json, "put_cycles", activity->lanes[SPU_LANE_PUT].busy);
    spu_json_integer(json, "wait_cycles", activity->lanes[SPU_LANE_WAIT].busy);
    spu_json_close_object(json);
}

/* JSON has no infinity, and no hexadecimal numbers. */
static void add_values(SpuJson *json, const SpuBuffer *dump, const guint8 *bytes)
{
    spu_json_string(json, "type", spu_data_type_key(dump->type));
    if (dump->type == SPU_AS_TEXT) {
        g_autofree char *text = g_strndup(dump->length ? (const char *)bytes : "", dump->length);
        spu_json_string(json, "text", text);
        return;
    }
    g_autoptr(GString) value = g_string_new(NULL);
    spu_json_open_array(json, "values");
    for (gsize at = 0; at < dump->length; at += spu_data_type_size(dump->type)) {
        spu_data_print(dump->type, bytes + at, g_string_truncate(value, 0));
        if (dump->type > SPU_AS_WORDS && isfinite(spu_data_number(dump->type, bytes + at)))
            spu_json_digits(json, NULL, value->str);
        else
            spu_json_string(json, NULL, value->str);
    }
    spu_json_close_array(json);
}

static void add_dumps(SpuJson *json, const SpuRun *run)
{
    spu_json_open_array(json, "dumps");
    for (guint i = 0; i < run->launch->dumps->len; i++) {
        const SpuBuffer *dump = &g_array_index(run->launch->dumps, SpuBuffer, i);
        if (dump->path)
            continue;
        g_autoptr(GBytes) bytes = spu_buffer_read(dump, run->machine);
        spu_json_open_object(json, NULL);
        spu_json_string(json, "name", dump->name);
        spu_json_boolean(json, "main_memory", dump->in_main_memory);
        add_hex(json, "bytes", g_bytes_get_data(bytes, NULL), dump->length);
        if (dump->is_typed)
            add_values(json, dump, g_bytes_get_data(bytes, NULL));
        spu_json_close_object(json);
    }
    spu_json_close_array(json);
}

static void add_outputs(SpuJson *json, const SpuMachine *machine)
{
    const GArray *mail = spu_machine_mailbox(machine);
    const GString *printed = spu_machine_output(machine);
    g_autofree char *without_nul = g_utf8_make_valid(printed->str, (gssize)printed->len);
    spu_json_open_array(json, "mailbox");
    for (guint i = 0; i < mail->len; i++)
        spu_json_integer(json, NULL, g_array_index(mail, guint32, i));
    spu_json_close_array(json);
    spu_json_string(json, "output", without_nul);
    spu_json_open_array(json, "registers");
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        add_hex(json, NULL, spu_machine_register(machine, reg).bytes, SPU_QUAD_BYTES);
    spu_json_close_array(json);
    add_hex(json, "fpscr", spu_machine_fpscr(machine).bytes, SPU_QUAD_BYTES);
}

static void add_warnings(SpuJson *json, const SpuMessages *warnings)
{
    spu_json_open_array(json, "warnings");
    for (guint i = 0; i < warnings->list->len; i++) {
        const SpuMessage *warning = warnings->list->pdata[i];
        spu_json_open_object(json, NULL);
        spu_json_string(json, "kind", warning->kind);
        add_place(json, warning->file, warning->line);
        spu_json_phrase(json, "message", warning->text);
        spu_json_close_object(json);
    }
    spu_json_close_array(json);
}

static void add_row(SpuJson *json, SpuProfileKind kind, const SpuProfileRow *row)
{
    spu_json_open_object(json, NULL);
    spu_json_string(json, "name", row->name);
    add_place(json, row->file, row->line);
    spu_json_integer(json, "address", row->address);
    spu_json_integer(json, "cycles", (gint64)row->cycles);
    spu_json_integer(json, "stalls", (gint64)row->stalls);
    spu_json_integer(json, "total_cycles", (gint64)row->total);
    spu_json_integer(json, "instructions", (gint64)row->instructions);
    spu_json_integer(json, "entries", (gint64)row->entries);
    if (kind == SPU_PROFILE_LINE)
        spu_json_integer(json, "taken", (gint64)row->taken);
    if (kind == SPU_PROFILE_LOOP) {
        spu_json_integer(json, "iterations", (gint64)row->iterations);
        spu_json_number(json, "cycles_per_iteration", spu_profile_row_cost(row));
    }
    spu_json_close_object(json);
}

static void add_profile(SpuJson *json, const SpuProfile *profile)
{
    static const char *const keys[SPU_N_PROFILE_KINDS] = {"functions", "loops", "lines"};
    spu_json_open_object(json, "profile");
    for (SpuProfileKind kind = 0; kind < SPU_N_PROFILE_KINDS; kind++) {
        spu_json_open_array(json, keys[kind]);
        for (guint i = 0; i < profile->rows[kind]->len; i++)
            add_row(json, kind, spu_profile_row(profile, kind, i));
        spu_json_close_array(json);
    }
    spu_json_close_object(json);
}

void spu_run_report_json(const SpuRun *run, GString *out)
{
    SpuJson *json = spu_json_begin(out);
    spu_json_string(json, "cpu", run->launch->cpu->name);
    add_ending(json, run->machine);
    add_figures(json, run);
    add_outputs(json, run->machine);
    add_dumps(json, run);
    add_warnings(json, spu_machine_warnings(run->machine));
    add_profile(json, run->profile);
    spu_json_finish(json);
}
