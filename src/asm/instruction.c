#include "asm/instruction.h"

#include "asm/dialect.h"
#include "asm/expression.h"
#include "asm/fixup.h"
#include "asm/sections.h"
#include "asm/suggest.h"
#include "asm/symbols.h"
#include "isa/channel.h"
#include "isa/registers.h"

#define WORD_BYTES 4u
#define PLAIN_NUMBER_LIMIT 1000000 /* above every field, and far from overflow */

typedef struct {
    SpuOp op;
    guint32 word;
    bool has_dollar;         /* some register is written as $3 */
    const char *bare_number; /* some register is written as 3 */
} Instruction;

int asm_named_register(const Token *name)
{
    static const struct {
        const char *name;
        int number;
    } names[] = {
        {"lr", SPU_REGISTER_LINK}, {"rp", SPU_REGISTER_LINK}, {"sp", SPU_REGISTER_STACK}, {"fp", SPU_N_REGISTERS - 1}};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (asm_token_is(name, names[i].name))
            return names[i].number;
    return -1;
}

/* The number in "ch21", "sp3" or "r5" after its prefix, or -1. */
static gint64 number_after(const Token *token, const char *prefix)
{
    gsize skip = strlen(prefix);
    if (asm_token_length(token) <= skip || g_ascii_strncasecmp(token->start, prefix, skip) != 0)
        return -1;
    gint64 number = 0;
    for (const char *at = token->start + skip; at < token->end; at++) {
        if (!asm_is_digit(*at))
            return -1;
        number = MIN(number * 10 + (*at - '0'), G_MAXINT32);
    }
    return number;
}

/* The number that a token stands for when it is all of the operand, or -1. Digits are decimal even after a 0. */
static gint64 fixed_register(const Token *token, SpuOperand operand)
{
    if (asm_is_digit(*token->start))
        return number_after(token, "");
    if (operand == SPU_OPERAND_SPR)
        return number_after(token, "sp");
    if (operand != SPU_OPERAND_CH)
        return asm_named_register(token);
    int channel = spu_channel_find(token->start, asm_token_length(token));
    return channel >= 0 ? channel : number_after(token, "ch");
}

static bool report_unknown_channel(Assembler *self, gint32 symbol, Spot spot)
{
    const char *name = asm_symbol(self, symbol)->name;
    Suggestion suggestion = asm_suggestion_for(name);
    for (guint channel = 0; channel < SPU_N_CHANNELS; channel++) {
        const char *real = spu_channel_name(channel);
        if (real && g_ascii_strcasecmp(strchr(real, '_') + 1, name) == 0)
            return asm_error(self, spot, "unknown-channel", N_("there is no channel '%s'; did you mean '%s'?"), name,
                             real);
        if (real)
            asm_suggest(&suggestion, real);
    }
    if (!suggestion.best)
        return asm_report_undefined(self, symbol, spot);
    return asm_error(self, spot, "unknown-channel", N_("there is no channel '%s'; did you mean '%s'?"), name,
                     suggestion.best);
}

static bool parse_register_expression(Assembler *self, SpuOperand operand, gint64 *number)
{
    Token first = self->token;
    Spot spot = asm_token_spot(self);
    Value value;
    if (asm_at_gap(self))
        return asm_error(self, spot, "operand", N_("expected a register here, such as $3"));
    if (!asm_parse_expression(self, &value))
        return false;
    *number = value.number;
    gint32 missing = asm_missing_symbol(self, value);
    if (missing != SPU_NONE && !asm_check_dialect(self))
        return false;
    if (missing != SPU_NONE && operand == SPU_OPERAND_CH && asm_would_show_error(self, spot))
        return report_unknown_channel(self, missing, spot);
    if (missing != SPU_NONE && number_after(&first, "r") >= 0)
        return asm_error(self, spot, "dialect", N_("'%s' is another assembler's name for a register; write $%lld"),
                         asm_word(self, first.start, first.end), (long long)number_after(&first, "r"));
    return asm_require_number(self, value, spot);
}

static bool ends_operand(const char *at)
{
    at += *at == ' ';
    return *at == ',' || *at == ')' || *at == '\0';
}

/* register = "$"? (digits | name | expression) */
static bool parse_spelt_register(Assembler *self, Instruction *instruction, SpuOperand operand, gint64 *number)
{
    bool has_dollar = *self->token.start == '$';
    if (has_dollar)
        asm_seek(self, self->token.start + 1);
    *number = ends_operand(self->token.end) ? fixed_register(&self->token, operand) : -1;
    if (*number < 0)
        return parse_register_expression(self, operand, number);
    if (operand <= SPU_OPERAND_BASE && has_dollar)
        instruction->has_dollar = true;
    else if (operand <= SPU_OPERAND_BASE && asm_is_digit(*self->token.start))
        instruction->bare_number = self->token.start;
    asm_advance(self);
    return true;
}

static bool parse_register(Assembler *self, Instruction *instruction, SpuOperand operand)
{
    const char *start = self->token.start;
    gint64 number = (gint64)self->token.number;
    if (self->token.kind == TOKEN_REGISTER && ends_operand(self->token.end)) {
        instruction->has_dollar |= operand <= SPU_OPERAND_BASE;
        asm_advance(self);
    } else if (!parse_spelt_register(self, instruction, operand, &number)) {
        return false;
    }
    if (number < 0 || number >= SPU_N_REGISTERS)
        return asm_error(self, asm_spot(self, start), "range",
                         N_("there is no register or channel %lld; they run from 0 to 127"), (long long)number);
    instruction->word = spu_operand_insert(instruction->op, operand, instruction->word, (gint32)number);
    return true;
}

/* old-style = "%" ("hi" | "lo" | "pic") "(" expression ")" */
static bool parse_old_style_prefix(Assembler *self, Field *field)
{
    Spot spot = asm_token_spot(self);
    asm_advance(self);
    if (asm_token_is(&self->token, "hi") || asm_token_is(&self->token, "lo")) {
        field->suffix = asm_token_is(&self->token, "hi") ? SUFFIX_HIGH : SUFFIX_LOW;
        asm_warning(self, spot, "syntax", N_("this is an old way to take half of a value; write value@h or value@l"));
    } else if (!asm_token_is(&self->token, "pic")) {
        return asm_error(self, spot, "syntax", N_("expected a number or a label here"));
    }
    asm_advance(self);
    return true;
}

static bool parse_suffix(Assembler *self, Field *field)
{
    if (!asm_token_is(&self->token, "h") && !asm_token_is(&self->token, "l"))
        return asm_error(self, asm_token_spot(self), "syntax",
                         N_("an operand has no suffix @%s; the SPU builds an address from @h and @l"),
                         asm_token_text(self));
    field->suffix = asm_token_is(&self->token, "h") ? SUFFIX_HIGH : SUFFIX_LOW;
    asm_advance(self);
    return true;
}

/* immediate = (old-style | expression) ("@h" | "@l")? */
static bool parse_immediate(Assembler *self, Instruction *instruction, SpuOperand operand)
{
    Spot spot = asm_token_spot(self);
    Field field = {instruction->op, operand, SUFFIX_NONE};
    Value value;
    if (self->token.kind == '(' && self->token.end[0] == '$' && spu_op_has_operand(instruction->op, SPU_OPERAND_BASE))
        return asm_error(self, spot, "operand", N_("the offset is missing; write 0%s"), self->token.start);
    return (self->token.kind != '%' || parse_old_style_prefix(self, &field)) && asm_parse_expression(self, &value) &&
           (!asm_accept(self, '@') || parse_suffix(self, &field)) &&
           asm_fill_field(self, field, value, spot, &instruction->word);
}

/* The operands from @at on, of which a displacement with its base is one. */
static guint count_written(const char *at)
{
    Token token;
    asm_lex(at, &token);
    guint count = token.kind != TOKEN_END;
    for (; token.kind != TOKEN_END; asm_lex(token.end, &token))
        count += token.kind == ',';
    return count;
}

static bool report_operand_count(Assembler *self, SpuOp op, bool too_few)
{
    const SpuOpInfo *info = &spu_ops[op];
    const char *spellings[SPU_MAX_OPERANDS] = {NULL};
    static const char *const registers[] = {
        [SPU_OPERAND_RT] = "$rt",   [SPU_OPERAND_RA] = "$ra",      [SPU_OPERAND_RB] = "$rb",  [SPU_OPERAND_RC] = "$rc",
        [SPU_OPERAND_BASE] = "$ra", [SPU_OPERAND_CH] = "$channel", [SPU_OPERAND_SPR] = "$spr"};
    guint count = spu_op_count_operands(op);
    for (guint i = 0; i < count; i++) {
        SpuOperand operand = info->operands[i];
        bool is_place = operand == SPU_OPERAND_ABS18 || operand == SPU_OPERAND_REL18;
        spellings[i] = operand <= SPU_OPERAND_SPR      ? registers[operand]
                       : operand >= SPU_OPERAND_HINTED ? "branch"
                       : is_place                      ? "label"
                                                       : "value";
    }
    g_autoptr(GString) form = g_string_new(info->mnemonic);
    spu_insn_print_operands(&(SpuInsn){.op = op}, spellings, g_string_append(form, count ? " " : ""));
    if (!too_few)
        return asm_error(self, asm_token_spot(self), "operand", N_("too many operands; the form is '%s'"), form->str);
    bool may_imply = info->flags & SPU_IS_WRITES && info->operands[1] == SPU_OPERAND_RA && count > 2 &&
                     count_written(self->clause.text) == count - 1;
    if (may_imply)
        return asm_error(self, asm_token_spot(self), "operand",
                         N_("an operand is missing; the form is '%s', and GNU as has no implied destination"),
                         form->str);
    return asm_error(self, asm_token_spot(self), "operand", N_("an operand is missing; the form is '%s'"), form->str);
}

static bool parse_operand(Assembler *self, Instruction *instruction, SpuOperand operand, bool is_first)
{
    if (asm_at_end(self))
        return report_operand_count(self, instruction->op, true);
    if (operand == SPU_OPERAND_BASE)
        return asm_expect(self, '(') && parse_register(self, instruction, operand) && asm_expect(self, ')');
    if (!is_first && !asm_expect(self, ','))
        return false;
    return operand <= SPU_OPERAND_SPR ? parse_register(self, instruction, operand)
                                      : parse_immediate(self, instruction, operand);
}

/* Just after the few decimal digits at @at, which is one. Whether there is a second is too random to branch on. */
static inline const char *read_digits(const char *at, gint32 *number)
{
    gint32 has_second = asm_is_digit(at[1]);
    *number = at[0] - '0' + has_second * (9 * (at[0] - '0') + at[1] - '0');
    for (at += 1 + has_second; asm_is_digit(*at) && *number < PLAIN_NUMBER_LIMIT; at++)
        *number = *number * 10 + (*at - '0');
    return at;
}

/* Just after the operand at @at if it is written as plainly as $12, ($12) or -12, else NULL. */
static const char *read_plain_operand(const char *at, SpuOperand operand, gint32 *number)
{
    if (operand > SPU_OPERAND_SPR) {
        const char *digits = at + (*at == '-');
        if (!asm_is_digit(*digits))
            return NULL;
        const char *end = read_digits(digits, number);
        *number = digits == at ? *number : -*number;
        bool is_decimal = end == digits + 1 || *digits != '0';
        return is_decimal && (*end == '\0' || *end == ',' || *end == '(') ? end : NULL;
    }
    bool is_base = operand == SPU_OPERAND_BASE;
    if (operand > SPU_OPERAND_BASE || (is_base && *at++ != '(') || at[0] != '$' || !asm_is_digit(at[1]))
        return NULL;
    const char *end = read_digits(at + 1, number);
    if (*number >= SPU_N_REGISTERS || (is_base && *end++ != ')'))
        return NULL;
    return *end == '\0' || *end == ',' ? end : NULL;
}

/* Goes from the mnemonic past the plain operands, which most are, without making tokens of them. @index follows. */
static bool parse_plain_operands(Assembler *self, Instruction *instruction, guint *index)
{
    const guint8 *operands = spu_ops[instruction->op].operands;
    const char *mnemonic_end = self->token.end, *done = mnemonic_end;
    for (; *index < SPU_MAX_OPERANDS && operands[*index] != SPU_OPERAND_NONE; ++*index) {
        SpuOperand operand = operands[*index];
        const char *at = done;
        gint32 number;
        if (done != mnemonic_end && operand != SPU_OPERAND_BASE && *at++ != ',')
            break;
        at += *at == ' ';
        const char *end = read_plain_operand(at, operand, &number);
        if (!end)
            break;
        done = end;
        instruction->has_dollar |= operand <= SPU_OPERAND_BASE;
        if (operand <= SPU_OPERAND_BASE)
            instruction->word |= (guint32)number << spu_operand_shift(instruction->op, operand);
        else if (!asm_fill_field(self, (Field){instruction->op, operand, SUFFIX_NONE}, asm_number(number),
                                 asm_spot(self, at), &instruction->word))
            return false;
    }
    asm_seek(self, done);
    return true;
}

static bool parse_operands(Assembler *self, Instruction *instruction)
{
    const SpuOpInfo *info = &spu_ops[instruction->op];
    guint first =
        info->flags & SPU_IS_OPTIONAL && count_written(self->token.end) < spu_op_count_operands(instruction->op);
    guint i = first;
    if (!parse_plain_operands(self, instruction, &i))
        return false;
    for (; i < SPU_MAX_OPERANDS && info->operands[i] != SPU_OPERAND_NONE; i++)
        if (!parse_operand(self, instruction, info->operands[i], i == first))
            return false;
    if (self->token.kind == ',' || (self->token.kind == TOKEN_REGISTER && info->operands[0] == SPU_OPERAND_NONE))
        return report_operand_count(self, instruction->op, false);
    return asm_expect_end(self);
}

static bool runs_on(SpuOp op)
{
    return spu_ops[op].flags & SPU_IS_CONDITIONAL || !(spu_ops[op].flags & (SPU_IS_BRANCH | SPU_IS_STOP));
}

void asm_instruction(Assembler *self, SpuOp op)
{
    Instruction instruction = {.op = op, .word = spu_ops[op].base_word};
    if (!(asm_section(self)->flags & SPU_SECTION_CODE))
        asm_check_code_section(self);
    if (parse_operands(self, &instruction) && instruction.has_dollar && instruction.bare_number)
        asm_warning(self, asm_spot(self, instruction.bare_number), "register-syntax",
                    N_("this number is read as a register; write it with $, or use an instruction that takes a value"));
    bool is_aligned = asm_offset(self) % WORD_BYTES == 0;
    asm_statement(self, self->statement)->kind = is_aligned ? SPU_STATEMENT_INSTRUCTION : SPU_STATEMENT_DATA;
    if (!is_aligned)
        asm_warning(self, asm_statement_spot(self), "alignment",
                    N_("this instruction cannot run, because it is not on a word boundary; put .align 2 above it"));
    /* A bad instruction keeps its room, so that distances on other lines stay true. */
    asm_emit_word(self, instruction.word);
    /* A no-op after a jump is as unreachable as what follows it. */
    bool was_reached = self->here->runs_on_to + WORD_BYTES == self->here->size;
    if (runs_on(op) && (was_reached || (op != SPU_OP_NOP && op != SPU_OP_LNOP)))
        self->here->runs_on_to = self->here->size;
}
