#include "opened.h"

const char sample[] = "    .global _start\n"
                      "    .type _start,@function\n"
                      "_start:\n"
                      "    ila $1,0x3ffd0\n"
                      "    ila $3,buffer\n"
                      "    il $4,8\n"
                      "    brsl $0,scale\n"
                      "    brsl $0,choose\n"
                      "    stop 0x2000\n"
                      "    .balign 16\n"
                      ".Lfactors:\n"
                      "    .float 0.5, 1.25, -3.75, 17.3\n"
                      "    .type scale,@function\n"
                      "scale:\n"
                      "    hbrr .Lbranch,.Lloop\n"
                      "    lqr $9,.Lfactors\n"
                      ".Lloop:\n"
                      "    lqd $7,0($3)\n"
                      "    ai $4,$4,-1\n"
                      "    fm $8,$7,$9\n"
                      "    stqd $8,0($3)\n"
                      "    ai $3,$3,16\n"
                      ".Lbranch:\n"
                      "    brnz $4,.Lloop\n"
                      "    bi $0\n"
                      "    lnop\n"
                      "choose:\n"
                      "    ila $12,.Ltable\n"
                      "    shli $5,$4,2\n"
                      "    lqx $6,$12,$5\n"
                      "    a $7,$12,$5\n"
                      "    rotqby $2,$6,$7\n"
                      "    bi $2\n"
                      ".Ltable:\n"
                      "    .long .Lone, .Ltwo\n"
                      ".Ltwo:\n"
                      "    il $3,2\n"
                      "    bi $0\n"
                      ".Lone:\n"
                      "    il $3,1\n"
                      "    bi $0\n"
                      ".Lunreached:\n"
                      "    a $3,$3,$4\n"
                      "    bi $0\n"
                      "    .data\n"
                      "    .balign 16\n"
                      "buffer:\n"
                      "    .float 1.5, 2.75, 100.25, -0.001\n"
                      "    .string \"a \\\"name\\\"\\n\"\n";

Opened open_bytes(GBytes *bytes, const SpuInputOptions *options)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    Opened self = {spu_input_from_bytes(bytes, "test", options, messages), NULL, NULL};
    if (!self.input)
        g_error("%s", spu_messages_format(messages, SPU_WORDING_ENGLISH));
    self.text = g_strndup(g_bytes_get_data(self.input->source, NULL), g_bytes_get_size(self.input->source));
    self.program = test_program(self.text);
    return self;
}

Opened open_text(const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return open_bytes(bytes, NULL);
}

void opened_clear(Opened *self)
{
    spu_input_free(self->input);
    g_free(self->text);
    spu_program_unref(self->program);
}

void assert_same_program(const SpuProgram *actual, const SpuProgram *expected)
{
    g_assert_cmpmem(actual->image, SPU_LOCAL_STORE_SIZE, expected->image, SPU_LOCAL_STORE_SIZE);
    for (guint32 at = 0; at < SPU_LOCAL_STORE_SIZE; at += 4)
        if (spu_program_is_code(actual, at) != spu_program_is_code(expected, at) &&
            !spu_insn_is_nop(spu_program_insn(expected, at)))
            g_error("the word at 0x%x is taken for %s", at, spu_program_is_code(actual, at) ? "code" : "data");
}

void assert_opens_as(GBytes *bytes, const SpuInputOptions *options, const char *source)
{
    g_auto(Opened) opened = open_bytes(bytes, options);
    g_autoptr(SpuProgram) expected = test_program(source);
    assert_same_program(opened.program, expected);
}

void assert_refused(GBytes *bytes, const SpuInputOptions *options, const char *kind, const char *words)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_null(spu_input_from_bytes(bytes, "test", options, messages));
    g_assert_cmpuint(messages->n_errors, ==, 1);
    g_assert_cmpstr(spu_messages_first_error(messages)->kind, ==, kind);
    g_autofree char *text = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    assert_contains(text, words);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("\"%s\" is not in:\n%s", part, text);
}
