#include "document/given-names.h"

#include "binary/binary.h"
#include "rewrite/lines.h"

#define KEY "address-names"
#define TYPE "(sa(usb))" /* the binary's checksum; each address with its name, and whether a function starts there */
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$"

static char *checksum_of(const SpuInput *input)
{
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, input->original);
}

void spu_given_names_restore(SpuMemo *memo, SpuInput *input, const SpuInputOptions *options)
{
    GVariant *stored = spu_memo_get(memo, KEY, TYPE);
    if (!stored || !input->binary)
        return;
    g_autoptr(GVariantIter) names = NULL;
    g_autofree char *checksum = checksum_of(input);
    const char *known, *name;
    g_variant_get(stored, "(&sa(usb))", &known, &names);
    if (!g_str_equal(known, checksum))
        return;
    SpuObject *object = input->binary->object;
    guint n_own = object->symbols->len;
    guint32 address;
    for (gboolean is_function; g_variant_iter_next(names, "(u&sb)", &address, &name, &is_function);) {
        gint32 section = spu_binary_section_at(input->binary, address);
        if (section != SPU_NONE)
            spu_binary_add_symbol(input->binary, name, section, address - spu_object_section(object, section)->address,
                                  is_function ? SPU_SYMBOL_FUNCTION : 0);
    }
    GBytes *source =
        spu_binary_to_source(input->binary, options ? options->marks : NULL, options ? options->n_marks : 0, NULL);
    g_array_set_size(object->symbols, n_own);
    if (source) {
        g_bytes_unref(input->source);
        input->source = source;
    }
}

/* The addresses that the binary has labels for, each plus 1. */
static GHashTable *list_own_labels(const SpuBinary *binary)
{
    GHashTable *addresses = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < binary->object->symbols->len; i++) {
        const SpuSymbol *symbol = &g_array_index(binary->object->symbols, SpuSymbol, i);
        if (symbol->section >= 0 && !(symbol->flags & SPU_SYMBOL_ANONYMOUS))
            g_hash_table_add(addresses, GUINT_TO_POINTER(spu_object_section(binary->object, symbol->section)->address +
                                                         symbol->value + 1));
    }
    return addresses;
}

static bool is_given(const SpuSymbol *symbol, GHashTable *own)
{
    return symbol->section >= 0 && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && !g_ascii_isdigit(*symbol->name) &&
           !g_str_has_prefix(symbol->name, ".L") && g_utf8_validate(symbol->name, -1, NULL) &&
           !g_hash_table_contains(own, GUINT_TO_POINTER(symbol->value + 1));
}

void spu_given_names_keep(SpuMemo *memo, SpuDocument *document)
{
    const SpuInput *input = spu_document_get_input(document);
    if (!input->binary || input->binary->is_relocatable || !spu_document_needs_path(document) ||
        !spu_document_is_current(document))
        return;
    const SpuProgram *program = spu_document_get_revision(document)->program;
    g_autoptr(GHashTable) own = list_own_labels(input->binary);
    g_auto(GVariantBuilder) names = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(usb)"));
    guint count = 0;
    for (const SpuSymbol *symbol = program->symbols; symbol < program->symbols + program->n_symbols; symbol++) {
        if (is_given(symbol, own)) {
            g_variant_builder_add(&names, "(usb)", symbol->value, symbol->name,
                                  !!(symbol->flags & SPU_SYMBOL_FUNCTION));
            count++;
        }
    }
    GVariant *stored = spu_memo_get(memo, KEY, TYPE);
    if (!count && !stored)
        return;
    g_autofree char *checksum = checksum_of(input);
    const char *known = checksum;
    if (stored)
        g_variant_get_child(stored, 0, "&s", &known);
    /* Names for other bytes stay until there are new ones, in case those bytes come back. */
    if (count || g_str_equal(known, checksum))
        spu_memo_set(memo, KEY, count ? g_variant_new("(sa(usb))", checksum, &names) : NULL);
}

static void rename_everywhere(SpuEdit *edit, GBytes *source, const char *old, const char *name)
{
    gsize size;
    const char *text = g_bytes_get_data(source, &size);
    for (gsize begin = 0, end; begin < size; begin = end + 1) {
        for (end = begin; end < size && text[end] && strchr(NAME_CHARACTERS, text[end]);)
            end++;
        bool is_mnemonic = begin >= 2 && text[begin - 1] == '\t' && text[begin - 2] == '\n';
        if (!is_mnemonic && end - begin == strlen(old) && memcmp(text + begin, old, end - begin) == 0)
            spu_edit_splice(edit, begin, end, name, -1);
    }
}

SpuEdit *spu_given_names_edit(SpuDocument *document, guint32 address, const char *name, SpuMessages *messages)
{
    const SpuRevision *revision = spu_document_get_revision(document);
    const SpuBinary *binary = spu_document_get_input(document)->binary;
    const SpuSymbol *label = spu_program_label_at(revision->program, address, 0);
    const SpuStatement *statement = spu_program_statement(revision->program, address);
    g_autoptr(GHashTable) own = binary ? list_own_labels(binary) : NULL;
    if (!*name || name[strspn(name, NAME_CHARACTERS)] || !(g_ascii_isalpha(*name) || *name == '_'))
        spu_error(messages, "bad-name", NULL, N_("a name has letters, digits and underscores, and no digit first"));
    else if (spu_program_find_symbol(revision->program, name))
        spu_error(messages, "bad-name", NULL, N_("%s is taken; choose another name"), name);
    else if (!own || !statement || g_hash_table_contains(own, GUINT_TO_POINTER(address + 1)))
        spu_error(messages, "bad-name", NULL, N_("the file has its own name for 0x%x"), address);
    if (messages->n_errors)
        return NULL;
    SpuEdit *edit = spu_edit_new();
    g_autofree char *definition = g_strconcat(name, ":", NULL);
    if (label && !g_ascii_isdigit(*label->name))
        rename_everywhere(edit, revision->source, label->name, name);
    else
        spu_edit_insert_before(edit, revision, spu_program_outermost(revision->program, statement), definition);
    return edit;
}
