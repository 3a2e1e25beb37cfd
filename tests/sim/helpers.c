#include "helpers.h"

#include "sim/notes.h"

SpuLaunch *try_launch(const char *source, const char *options, SpuMessages *messages)
{
    g_autoptr(GBytes) bytes = g_bytes_new(source, strlen(source));
    g_autoptr(SpuObject) object = spu_assemble(bytes, &(SpuAsmOptions){.path = "test.s"}, messages);
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autofree char *line = options ? g_strconcat("run --entry 0 ", options, NULL) : g_strdup("run");
    g_auto(GStrv) words = NULL;
    g_auto(SpuSetup) setup = {0};
    GOptionEntry entries[SPU_N_SETTINGS + 1];
    spu_setup_describe(&setup, entries);
    g_option_context_add_main_entries(context, entries, NULL);
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    g_assert_true(g_option_context_parse_strv(context, &words, NULL));
    g_ptr_array_add(objects, object);
    if (!object || !spu_setup_take_notes(&setup, object, messages))
        return NULL;
    return spu_launch_new(objects, &setup, NULL, messages);
}

SpuLaunch *test_launch(const char *source, const char *options)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuLaunch *launch = try_launch(source, options, messages);
    if (!launch)
        g_error("%s", spu_messages_format(messages, SPU_WORDING_ENGLISH));
    return launch;
}

SpuRun *test_run(const char *source, const char *options)
{
    g_autoptr(SpuLaunch) launch = test_launch(source, options);
    return spu_run_new(launch, NULL, NULL);
}

guint32 preferred_word(const SpuMachine *machine, guint reg)
{
    return spu_quad_word(spu_machine_register(machine, reg), 0);
}

void assert_mail(const SpuMachine *machine, const char *expected)
{
    const GArray *mail = spu_machine_mailbox(machine);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < mail->len; i++)
        g_string_append_printf(text, i ? " %x" : "%x", g_array_index(mail, guint32, i));
    g_assert_cmpstr(text->str, ==, expected);
}

void assert_ending(const SpuMachine *machine, SpuStatus status, guint line, const char *words)
{
    g_autoptr(SpuPhrase) ending = spu_explain_ending(machine);
    g_autofree char *text = spu_phrase_word(ending, SPU_WORDING_ENGLISH);
    if (!strstr(text, words))
        g_error("'%s' is not in '%s'", words, text);
    g_assert_cmpstr(spu_status_key(spu_machine_status(machine)), ==, spu_status_key(status));
    g_assert_cmpuint(spu_program_line(spu_machine_program(machine), spu_machine_address(machine)), ==, line);
}

void assert_warnings(const SpuMachine *machine, const char *expected)
{
    const GPtrArray *list = spu_machine_warnings(machine)->list;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        const SpuMessage *warning = list->pdata[i];
        g_string_append_printf(text, "%s%s:%u", i ? " " : "", warning->kind, warning->line);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

SpuQuad execute_word(SpuMachine *machine, guint32 word, const SpuQuad in[4])
{
    guint8 bytes[4];
    spu_write_word(bytes, word);
    spu_machine_write(machine, 0, bytes, sizeof bytes);
    for (guint i = 0; i < 4; i++)
        spu_machine_set_register(machine, 3 + i, in[i]);
    spu_machine_jump(machine, 0);
    SpuGoal one = {.instructions = spu_machine_instructions(machine) + 1};
    g_assert_cmpint(spu_machine_run(machine, &one, NULL), ==, SPU_STATUS_PAUSED);
    return spu_machine_register(machine, 3);
}

guint32 encode(SpuOp op, gint32 immediate)
{
    static const gint32 registers[SPU_N_OPERANDS] = {
        [SPU_OPERAND_RT] = 3, [SPU_OPERAND_RA] = 4, [SPU_OPERAND_BASE] = 4, [SPU_OPERAND_RB] = 5, [SPU_OPERAND_RC] = 6};
    guint32 word = spu_ops[op].base_word;
    for (guint i = 0; i < spu_op_count_operands(op); i++) {
        SpuOperand operand = spu_ops[op].operands[i];
        word = spu_operand_insert(op, operand, word, registers[operand] ? registers[operand] : immediate);
    }
    return word;
}
