/* Each line is respelled for the assembler, on a line of the same number, so that it means the same at any address. */
#include "binary/listing-spelled.h"

#include "asm/assemble.h"
#include "isa/channel.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$"

struct SpuSpelled {
    SpuProgram *program;
    guint32 next;
};

typedef struct {
    GHashTable *values; /* of the names that the listing defines */
    GString *out;
    bool is_unknown; /* the operand has a name that it does not */
} Respeller;

bool spu_listing_line_is_spelled(const SpuListingLine *line)
{
    if (line->kind != SPU_LISTING_NO_BYTES || !line->statement)
        return false;
    /* IDA may give several words to a line, or leave them open; those are left out, as other data is. */
    bool is_word = g_str_has_prefix(line->statement, ".long") && !strpbrk(line->statement, ",?");
    return line->has_mnemonic || is_word;
}

/* Labels, and IDA's "var_20 = -0x20", which a later function may define anew. */
static void note_definition(Respeller *self, const SpuListingLine *line, bool takes_labels)
{
    if (line->kind == SPU_LISTING_LABEL && takes_labels)
        g_hash_table_insert(self->values, g_strndup(line->name, line->name_length), GINT_TO_POINTER(line->address));
    if (line->kind != SPU_LISTING_NO_BYTES || !line->statement)
        return;
    gsize length = strspn(line->statement, NAME_CHARACTERS);
    const char *equals = line->statement + length + strspn(line->statement + length, " \t");
    if (length && *equals == '=')
        g_hash_table_insert(self->values, g_strndup(line->statement, length),
                            GINT_TO_POINTER(g_ascii_strtoll(equals + 1, NULL, 0)));
}

static bool is_numbered(const char *name, const char *prefix, const char *digits)
{
    return g_str_has_prefix(name, prefix) && name[strlen(prefix)] &&
           !name[strlen(prefix) + strspn(name + strlen(prefix), digits)];
}

/* IDA names a place or a stack slot by its kind and number. Returns the number with its sign, or NULL. */
static char *read_invented_name(const char *name)
{
    static const char *const kinds[] = {"loc_",   "locret_",  "sub_", "off_", "unk_",  "byte_", "word_", "dword_",
                                        "qword_", "xmmword_", "flt_", "dbl_", "stru_", "arg_",  "var_"};
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (is_numbered(name, kinds[i], SPU_HEX_DIGITS))
            return g_strconcat(*name == 'v' ? "-0x" : "0x", name + strlen(kinds[i]), NULL);
    return NULL;
}

static void respell_name(Respeller *self, const char *name, GString *out)
{
    gpointer value;
    g_autofree char *invented = read_invented_name(name);
    if (g_ascii_isdigit(*name) || *name == '$') {
        g_string_append(out, name);
    } else if (is_numbered(name, "r", G_CSET_DIGITS)) {
        g_string_append_printf(out, "$%s", name + 1);
    } else if (g_hash_table_lookup_extended(self->values, name, NULL, &value)) {
        g_string_append_printf(out, "%d", GPOINTER_TO_INT(value));
    } else if (g_str_equal(name, "lr") || g_str_equal(name, "sp") || is_numbered(name, "ch", G_CSET_DIGITS) ||
               spu_channel_find(name, strlen(name)) >= 0) {
        g_string_append_printf(out, "$%s", name);
    } else {
        g_string_append(out, invented ? invented : name);
        self->is_unknown |= !invented;
    }
}

static char *respell_operand(Respeller *self, const char *at)
{
    GString *out = g_string_new(NULL);
    self->is_unknown = false;
    at += strspn(at, " \t");
    /* objdump writes an address that has a symbol as "1a8 <f+0x8>". */
    gsize digits = strspn(at, SPU_HEX_DIGITS);
    if (digits && at[digits] == ' ' && at[digits + 1] == '<')
        g_string_append_printf(out, "0x%.*s", (int)digits, at);
    for (at += out->len ? digits : 0; *at && *at != '<';) {
        gsize length = strspn(at, NAME_CHARACTERS);
        g_autofree char *name = g_strndup(at, length);
        if (length)
            respell_name(self, name, out);
        else
            g_string_append_c(out, *at);
        at += MAX(length, 1);
    }
    return g_string_free(out, FALSE);
}

/* Without its comment, and with no commas in the names between angle brackets. */
static char *bare_operands(const char *text)
{
    char *copy = g_strndup(text, strcspn(text, "#;"));
    guint depth = 0;
    for (char *at = copy; *at; at++) {
        depth += (*at == '<') - (*at == '>' && depth > 0);
        *at = *at == ',' && depth ? ' ' : *at;
    }
    return g_strstrip(copy);
}

static void respell(Respeller *self, const SpuListingLine *line)
{
    gsize length = strcspn(line->statement, " \t");
    SpuOp op = spu_op_find(line->statement, length);
    g_autofree char *bare = bare_operands(line->statement + length);
    g_auto(GStrv) operands = g_strsplit(bare, ",", -1);
    g_string_append_len(self->out, line->statement, (gssize)length);
    /* objdump gives hbrp the operands of hbr. */
    for (guint i = 0; op != SPU_OP_HBRP && operands[i]; i++) {
        g_autofree char *operand = respell_operand(self, operands[i]);
        bool is_relative = (!operands[i + 1] && spu_op_has_operand(op, SPU_OPERAND_REL18)) ||
                           (i == 0 && spu_ops[op].flags & SPU_IS_HINT);
        g_string_append_c(self->out, i ? ',' : ' ');
        /* objdump writes no distance as a plain 0. */
        if (!is_relative || self->is_unknown || g_str_equal(g_strstrip(operands[i]), "0"))
            g_string_append(self->out, operand);
        else
            g_string_append_printf(self->out, ".+((((%s)-%u+0x20000)&0x3ffff)-0x20000)", operand,
                                   (guint)(line->address & SPU_ADDRESS_MASK));
    }
}

static void refuse(GBytes *text, guint number, const char *path, SpuMessages *messages)
{
    SpuListingLines lines;
    spu_listing_lines_init(&lines, text);
    while (lines.number < number && spu_listing_lines_next_text(&lines))
        continue;
    spu_error(messages, "bad-listing",
              &(SpuPosition){path, number, 0, number ? lines.text : NULL, number ? strlen(lines.text) : 0},
              N_("this is a disassembly without bytes, and this instruction cannot be read; list the code with "
                 "its bytes, as objdump -d and gdb's disassemble /r do"));
}

SpuSpelled *spu_spelled_new(GBytes *text, const char *path, SpuMessages *messages)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Respeller respeller = {.values = values, .out = g_string_new(NULL)};
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    SpuListingLines lines;
    for (spu_listing_lines_init(&lines, text); spu_listing_lines_next(&lines);)
        note_definition(&respeller, &lines.line, true);
    for (spu_listing_lines_init(&lines, text); spu_listing_lines_next(&lines);) {
        note_definition(&respeller, &lines.line, false);
        if (spu_listing_line_is_spelled(&lines.line)) {
            respell(&respeller, &lines.line);
            g_array_append_val(numbers, lines.number);
        }
        g_string_append_c(respeller.out, '\n');
    }
    g_autoptr(GBytes) source = g_string_free_to_bytes(respeller.out);
    g_autoptr(SpuMessages) errors = spu_messages_new();
    g_autoptr(SpuObject) object = spu_assemble(source, &(SpuAsmOptions){.path = "listing.s"}, errors);
    SpuProgram *program = object ? spu_link(&object, 1, SPU_LINK_FRAGMENT, errors) : NULL;
    if (!program) {
        refuse(text, spu_messages_first_error(errors)->line, path, messages);
        return NULL;
    }
    for (guint i = 0; i < numbers->len; i++) {
        if (spu_program_line(program, 4 * i) != g_array_index(numbers, guint, i)) {
            refuse(text, g_array_index(numbers, guint, i), path, messages);
            spu_program_unref(program);
            return NULL;
        }
    }
    return g_memdup2(&(SpuSpelled){program, 0}, sizeof(SpuSpelled));
}

void spu_spelled_free(SpuSpelled *self)
{
    spu_program_unref(self->program);
    g_free(self);
}

SpuSpelledWord spu_spelled_next(SpuSpelled *self)
{
    const SpuProgram *program = self->program;
    guint32 address = self->next & SPU_ADDRESS_MASK;
    SpuSpelledWord word = {.word = spu_read_word(program->image + address)};
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(program, address, &count);
    for (guint i = 0; i < count; i++) {
        const SpuSymbol *symbol = &program->symbols[relocations[i].symbol];
        if (symbol->section == SPU_SYMBOL_UNDEFINED)
            word = (SpuSpelledWord){word.word, relocations[i].type, symbol->name, relocations[i].addend};
    }
    self->next += 4;
    return word;
}
