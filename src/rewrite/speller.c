#include "rewrite/speller.h"

#include "base/search.h"
#include "program/spelling.h"
#include "rewrite/lines.h"
#include "rewrite/names.h"

#define TAB_COLUMNS 8
#define USUAL_COMMENT_COLUMN 40
#define MOST_STATEMENTS_SKIPPED 16

/* An old instruction's text, and its operands by index. */
typedef struct {
    char *text;
    char *operands[SPU_MAX_OPERANDS];
    bool is_stale[SPU_MAX_OPERANDS]; /* a name in it has another value at the speller's position */
} Written;

static void written_clear(Written *self)
{
    g_free(self->text);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        g_free(self->operands[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Written, written_clear)

guint spu_count_columns(const char *line, gsize length)
{
    guint column = 0;
    for (gsize i = 0; i < length; i++)
        column += line[i] == '\t' ? TAB_COLUMNS - column % TAB_COLUMNS : (line[i] & 0xc0) != 0x80;
    return column;
}

static void pad_from(GString *out, gsize from, guint column)
{
    do
        g_string_append_c(out, ' ');
    while (spu_count_columns(out->str + from, out->len - from) < column);
}

void spu_pad_line(GString *out, guint column)
{
    gsize start = out->len;
    while (start > 0 && out->str[start - 1] != '\n' && out->str[start - 1] != '\r')
        start--;
    pad_from(out, start, column);
}

static bool is_register(SpuOperand operand)
{
    return operand != SPU_OPERAND_NONE && operand <= SPU_OPERAND_BASE;
}

static bool is_address(SpuOperand operand)
{
    return operand == SPU_OPERAND_REL18 || operand == SPU_OPERAND_ABS18;
}

SpuOperand spu_immediate_operand(SpuOp op)
{
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        if (spu_ops[op].operands[i] > SPU_OPERAND_BASE && spu_ops[op].operands[i] < SPU_OPERAND_HINTED)
            return spu_ops[op].operands[i];
    return SPU_OPERAND_NONE;
}

const SpuRelocation *spu_lent_relocation(const SpuProgram *program, const SpuPiece *piece)
{
    SpuOperand old = spu_immediate_operand(spu_program_insn(program, piece->origin)->op);
    SpuOperand own = spu_immediate_operand(piece->insn.op);
    if (piece->target || piece->origin == SPU_NO_ADDRESS || (old != own && !(is_address(old) && is_address(own))))
        return NULL;
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(program, piece->origin, &count);
    for (guint i = 0; i < count; i++)
        if (spu_relocation_fills(relocations[i].type, old))
            return &relocations[i];
    return NULL;
}

static bool is_stale(const SpuSpeller *self, gint32 statement, const char *text)
{
    bool found = false;
    if (g_hash_table_size(self->assignments) == 0 || self->rewrite->flags & SPU_WRITING_EXACT)
        return false;
    for (char *name; text && !found && (name = spu_take_name(&text)); g_free(name)) {
        const GArray *list = g_hash_table_lookup(self->assignments, name);
        guint index = 0;
        if (list)
            SPU_LOWER_BOUND(index, list->len, g_array_index(list, gint32, index) < MIN(statement, self->position));
        found = list && index < list->len && g_array_index(list, gint32, index) < MAX(statement, self->position);
    }
    return found;
}

/* Before cpp has run, the operands may be split in another way; then the assembler's text is taken. */
static Written read_written(const SpuSpeller *self, guint32 address)
{
    const SpuProgram *program = self->revision->program;
    const SpuStatement *statement = address == SPU_NO_ADDRESS ? NULL : spu_program_statement(program, address);
    const SpuInsn *insn = spu_program_insn(program, address);
    if (!statement || statement->kind != SPU_STATEMENT_INSTRUCTION || statement->text[0] == '.')
        return (Written){0};
    g_auto(Written) cooked = {.text = g_strdup(statement->text)}, raw = {0};
    raw.text = statement->parent == SPU_NONE ? spu_written_text(self->revision, statement) : g_strdup(statement->text);
    spu_split_operands(insn, cooked.text, cooked.operands);
    spu_split_operands(insn, raw.text, raw.operands);
    bool matches = g_ascii_strncasecmp(raw.text, cooked.text, strcspn(cooked.text, " ")) == 0;
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        matches &= !raw.operands[i] == !cooked.operands[i] && !(raw.operands[i] && strstr(raw.operands[i], "/*"));
    Written *chosen = matches ? &raw : &cooked, written = *chosen;
    *chosen = (Written){0};
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        written.is_stale[i] = is_stale(self, (gint32)(statement - program->statements), written.operands[i]);
    return written;
}

static void learn_registers(SpuSpeller *self, const SpuStatement *statement)
{
    const SpuInsn *insn = spu_program_insn(self->revision->program, statement->offset);
    g_auto(Written) written = read_written(self, statement->offset);
    for (guint i = 0; i < SPU_MAX_OPERANDS && !spu_insn_is_nop(insn); i++) {
        SpuOperand operand = spu_ops[insn->op].operands[i];
        char **name =
            is_register(operand) ? &self->registers[spu_operand_extract(insn->op, operand, insn->word)] : NULL;
        if (name && !*name && !written.is_stale[i])
            *name = g_steal_pointer(&written.operands[i]);
    }
}

static bool is_written_out(const SpuStatement *statement)
{
    return statement->parent == SPU_NONE && statement->kind == SPU_STATEMENT_INSTRUCTION;
}

static bool learn_operands(SpuSpeller *self, const SpuStatement *statement)
{
    if (!is_written_out(statement) || !strchr(statement->text, ','))
        return false;
    g_autofree char *line = spu_written_text(self->revision, statement);
    gsize mnemonic = strcspn(line, " \t"), blanks = strspn(line + mnemonic, " \t");
    self->operand_column = line[mnemonic] == '\t' ? 0 : blanks > 1 ? mnemonic + blanks : 1;
    self->spaces_operands = strstr(line, ", ") != NULL;
    self->is_upper_case = g_ascii_isupper(*line);
    return true;
}

/* The first instruction may share its line with a label. */
static char *learn_indent(GBytes *source, const SpuStatement *first, const SpuStatement *end)
{
    for (const SpuStatement *at = first; at < end; at++)
        if (is_written_out(at) && spu_is_blank(source, spu_line_start(source, at->begin), at->begin))
            return spu_line_indent(source, at);
    return spu_line_indent(source, first);
}

void spu_speller_init(SpuSpeller *self, const SpuArrangement *arrangement, GHashTable *assignments,
                      const SpuStatement *first, const SpuStatement *end)
{
    const SpuRevision *revision = arrangement->revision;
    const SpuStatement *statements = revision->program->statements, *at = first;
    *self = (SpuSpeller){&arrangement->rewrite,
                         revision,
                         assignments,
                         (gint32)(end - statements),
                         spu_line_ending(revision->source, first->begin),
                         learn_indent(revision->source, first, end),
                         .comment_column = USUAL_COMMENT_COLUMN,
                         .is_upper_case = g_ascii_isupper(*first->text) && is_written_out(first),
                         .aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .definitions = g_string_new(NULL)};
    gint32 below = MIN(self->position + MOST_STATEMENTS_SKIPPED, (gint32)revision->program->n_statements);
    while (at < statements + below && !learn_operands(self, at))
        at++;
    if (at == statements + below)
        for (at = first; at > statements && first - at < MOST_STATEMENTS_SKIPPED && !learn_operands(self, at - 1);)
            at--;
    for (at = first; at < end; at++)
        if (at->kind == SPU_STATEMENT_INSTRUCTION)
            learn_registers(self, at);
}

void spu_speller_learn_names(SpuSpeller *self, guint32 origin)
{
    const SpuStatement *statement =
        origin == SPU_NO_ADDRESS ? NULL : spu_program_statement(self->revision->program, origin);
    if (statement && statement->kind == SPU_STATEMENT_INSTRUCTION && g_hash_table_size(self->assignments) > 0)
        learn_registers(self, statement);
}

void spu_speller_clear(SpuSpeller *self)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        g_free(self->registers[reg]);
    g_free(self->indent);
    g_hash_table_unref(self->aliases);
    g_string_free(self->definitions, TRUE);
}

/* After the mnemonic that begins at @start. */
static void lead_to_operands(const SpuSpeller *self, gsize start, GString *out)
{
    if (self->operand_column == 0)
        g_string_append_c(out, '\t');
    else
        pad_from(out, start, self->operand_column);
}

void spu_speller_directive(const SpuSpeller *self, GString *out, const char *name, const char *format, ...)
{
    gsize start = g_string_append(out, self->indent)->len;
    lead_to_operands(self, start, g_string_append(out, name));
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(out, format, arguments);
    va_end(arguments);
    g_string_append(out, self->ending);
}

static char *spell_register(SpuSpeller *self, guint reg, guint namesake)
{
    const SpuProgram *program = self->revision->program;
    const char *name = namesake == SPU_NO_REGISTER || namesake == reg ? NULL : self->registers[namesake];
    bool has_namesake = name && name[0] == '$' && spu_program_find_symbol(program, name + 1);
    const char *role = has_namesake ? name + 1 : self->rewrite->register_roles[reg];
    if (!role)
        return self->registers[reg] ? g_strdup(self->registers[reg]) : g_strdup_printf("$%u", reg);
    g_autofree char *stem = g_strdup_printf("%s_%u", role, reg);
    char *alias = spu_fresh_label(program, stem), *spelling = g_strconcat("$", alias, NULL);
    if (g_hash_table_add(self->aliases, alias))
        spu_speller_directive(self, self->definitions, ".equ", "%s,%s%u", alias, self->spaces_operands ? " " : "", reg);
    return spelling;
}

/* A number stays a number in its base, and an expression keeps its names. */
static char *add_to_operand(const char *written, gint32 added)
{
    char *end;
    gint64 sum = g_ascii_strtoll(written, &end, 0) + added;
    if (*end)
        return g_strdup_printf(strpbrk(written, "<>&|^!=") ? "(%s)%+d" : "%s%+d", written, added);
    if (g_ascii_strncasecmp(written + (*written == '-'), "0x", 2) == 0)
        return g_strdup_printf("%s0x%x", sum < 0 ? "-" : "", (guint)ABS(sum));
    return g_strdup_printf("%d", (int)sum);
}

static char *spell_relocation(const SpuProgram *program, const SpuRelocation *relocation, gint32 added)
{
    const char *half = relocation->type == SPU_RELOCATION_ADDR16_HI   ? "@h"
                       : relocation->type == SPU_RELOCATION_ADDR16_LO ? "@l"
                                                                      : "";
    const char *name = program->symbols[relocation->symbol].name;
    return relocation->addend + added ? g_strdup_printf("%s%+d%s", name, relocation->addend + added, half)
                                      : g_strconcat(name, half, NULL);
}

/* NULL leaves it to the instruction table. */
static char *spell_operand(SpuSpeller *self, const SpuPiece *piece, const Written *written, guint index)
{
    const SpuProgram *program = self->revision->program;
    const SpuInsn *insn = &piece->insn, *old = spu_program_insn(program, piece->origin);
    SpuOperand operand = spu_ops[insn->op].operands[index];
    const SpuRelocation *lent = operand == spu_immediate_operand(insn->op) ? spu_lent_relocation(program, piece) : NULL;
    gint32 value = spu_operand_extract(insn->op, operand, insn->word);
    gint32 change = spu_operand_is_distance(operand) || (lent && !spu_op_has_operand(old->op, operand))
                        ? 0
                        : value - spu_operand_extract(old->op, operand, old->word);
    const char *text =
        spu_ops[old->op].operands[index] == operand && !written->is_stale[index] ? written->operands[index] : NULL;
    if (text && change == 0 && (old->op == insn->op || is_register(operand) || lent))
        return g_strdup(text);
    if (lent)
        return spell_relocation(program, lent, change);
    if (text && operand == SPU_OPERAND_S14)
        return add_to_operand(text, change);
    if (is_register(operand))
        return spell_register(self, (guint)value,
                              piece->namesakes[operand == SPU_OPERAND_BASE ? SPU_OPERAND_RA : operand]);
    return NULL;
}

/* The old text with its own spacing, and other operands. False if it has no place for one of them. */
static bool substitute(const Written *written, char *const *operands, guint count, GString *out)
{
    const char *at = written->text + strcspn(written->text, " \t$");
    gsize start = out->len;
    g_string_append_len(out, written->text, at - written->text);
    for (guint i = 0; i < count; i++) {
        const char *old = written->operands[i], *found = old ? strstr(at, old) : NULL;
        if (!found || !operands[i]) {
            g_string_truncate(out, start);
            return false;
        }
        g_string_append(g_string_append_len(out, at, found - at), operands[i]);
        at = found + strlen(old);
    }
    g_string_append(out, at);
    return true;
}

static void print_anew(const SpuSpeller *self, const SpuInsn *insn, char *const *operands, GString *out)
{
    g_autoptr(GString) list = g_string_new(NULL);
    gsize start = out->len;
    for (const char *letter = spu_ops[insn->op].mnemonic; *letter; letter++)
        g_string_append_c(out, self->is_upper_case ? g_ascii_toupper(*letter) : *letter);
    spu_insn_print_operands(insn, (const char *const *)operands, list);
    if (self->spaces_operands)
        g_string_replace(list, ",", ", ", 0);
    if (list->len)
        lead_to_operands(self, start, out);
    g_string_append(out, list->str);
}

static bool has_same_mnemonic(const Written *written, const SpuInsn *insn)
{
    return written->text && spu_op_find(written->text, strcspn(written->text, " \t$")) == insn->op;
}

void spu_speller_instruction(SpuSpeller *self, const SpuPiece *piece, const char *target, const char *hinted,
                             GString *out)
{
    const SpuInsn *insn = &piece->insn;
    g_auto(Written) written = read_written(self, piece->origin), spelled = {0};
    guint count = spu_op_count_operands(insn->op);
    bool is_same = written.text && !target && !hinted &&
                   spu_program_insn(self->revision->program, piece->origin)->word == insn->word;
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        is_same &= !written.is_stale[i];
    if (is_same) {
        g_string_append(out, written.text);
        return;
    }
    if (!target && !hinted && !spu_insn_is_canonical(insn) && !spu_lent_relocation(self->revision->program, piece)) {
        g_string_append_printf(out, ".long 0x%08x /* spuvis: instruction */", insn->word);
        return;
    }
    for (guint i = 0; i < count; i++) {
        SpuOperand operand = spu_ops[insn->op].operands[i];
        const char *label = operand >= SPU_OPERAND_HINTED                ? hinted
                            : operand == spu_immediate_operand(insn->op) ? target
                                                                         : NULL;
        spelled.operands[i] = label ? g_strdup(label) : spell_operand(self, piece, &written, i);
    }
    if (!has_same_mnemonic(&written, insn) || !substitute(&written, spelled.operands, count, out))
        print_anew(self, insn, spelled.operands, out);
}
