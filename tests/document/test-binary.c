/* Typing into a binary's disassembly, and naming its addresses. */
#include "document/given-names.h"
#include "support.h"

static const char code[] = "main: brsl $0,f\nil $4,7\n1: ai $4,$4,-1\nlnop\nbrnz $4,1b\nbi $0\nf: il $3,1\nbi $0\n";

static SpuInput *dump_of(const char *source)
{
    g_autoptr(SpuProgram) program = test_program(source);
    g_autoptr(GBytes) bytes = g_bytes_new(program->image, program->end);
    return spu_input_from_bytes(bytes, "test.bin", &(SpuInputOptions){.raw = true}, NULL);
}

static void await_build(SpuDocument *document)
{
    while (spu_document_get_state(document) == SPU_DOCUMENT_BUILDING)
        g_main_context_iteration(NULL, TRUE);
}

static const char *find(GBytes *source, const char *part)
{
    return g_strstr_len(g_bytes_get_data(source, NULL), (gssize)g_bytes_get_size(source), part);
}

static void replace(SpuDocument *document, const char *old, const char *text)
{
    GBytes *source = spu_document_get_source(document);
    g_assert_nonnull(find(source, old));
    gsize begin = (gsize)(find(source, old) - (const char *)g_bytes_get_data(source, NULL));
    spu_document_splice(document, begin, begin + strlen(old), text, strlen(text), false);
    await_build(document);
}

static void assert_misfit(SpuDocument *document, const char *words)
{
    g_autofree char *text = spu_messages_format(spu_document_get_messages(document), SPU_WORDING_ENGLISH);
    g_assert_true(spu_document_has_errors(document));
    g_assert_nonnull(strstr(text, words));
}

static void test_addresses_stay(void)
{
    g_autoptr(SpuDocument) document = spu_document_new(dump_of(code), NULL, NULL);
    replace(document, "\til\t$4,7\n", "\til\t$4,7\n\til\t$5,0\n");
    assert_misfit(document, "needs 4 more bytes, and what is at 0x18 must stay there; delete a no-op");
    replace(document, "\tlnop\n", "");
    g_assert_true(spu_document_is_current(document));
    replace(document, "\til\t$4,7\n", "");
    assert_misfit(document, "gap of 4 bytes");
    while (spu_document_can_undo(document))
        spu_document_undo(document);
    await_build(document);
    g_assert_true(spu_document_is_current(document));
}

static void test_no_room_before_the_next_section(void)
{
    static const char text[] = "# spuvis: fixed-addresses\n# spuvis: address 0\nil $3,1\nlnop\nbi $0\n"
                               ".data\n# spuvis: address 12\n.long 1\n";
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(SpuDocument) document = spu_document_new(spu_input_from_bytes(bytes, "test.s", NULL, NULL), NULL, NULL);
    replace(document, "il $3,1\n", "il $3,1\nil $4,2\n");
    assert_misfit(document, "test.s:4: error: this edit needs 4 more bytes, and what is at 0xc must stay there; delete "
                            "a no-op, such as that on line 5");
}

static void give_name(SpuDocument *document, guint32 address, const char *name)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuEdit) edit = spu_given_names_edit(document, address, name, messages);
    spu_document_edit(document, edit, false);
    await_build(document);
}

static void test_names_are_kept(void)
{
    g_autoptr(SpuMemo) memo = spu_memo_new();
    g_autoptr(SpuDocument) document = spu_document_new(dump_of(code), NULL, NULL);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    give_name(document, 0x18, "one");
    give_name(document, 0x4, "after_call");
    g_assert_null(spu_given_names_edit(document, 0, "one", messages));
    spu_given_names_keep(memo, document);

    g_autoptr(SpuInput) again = dump_of(code);
    g_autoptr(SpuInput) other = dump_of("main: brsl $0,f\n.rept 5\nnop\n.endr\nf: bi $0\n");
    spu_given_names_restore(memo, again, NULL);
    spu_given_names_restore(memo, other, NULL);
    g_assert_nonnull(find(again->source, "\tbrsl\t$0,one\nafter_call:\n"));
    g_assert_null(find(other->source, "one:"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/binary/addresses-stay", test_addresses_stay);
    g_test_add_func("/binary/names-are-kept", test_names_are_kept);
    g_test_add_func("/binary/no-room-before-the-next-section", test_no_room_before_the_next_section);
    return g_test_run();
}
