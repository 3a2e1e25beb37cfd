/* Directives that choose a section or a place in it. */
#include "asm/directive.h"
#include "asm/expression.h"
#include "asm/sections.h"
#include "asm/symbols.h"

#define DEFAULT_ALIGNMENT 16
#define LARGEST_EXPONENT 18 /* the local store */
#define EXPONENT 0x100      /* beside the size of an alignment's fill */
#define DEFAULTED 0x200

static bool enter_numbered(Assembler *self, gint32 section)
{
    gint64 number = 0;
    if (!asm_at_gap(self) && !asm_parse_number_in(self, G_MININT32, G_MAXINT32, &number))
        return false;
    asm_enter(self, asm_subsection(self, section, (gint32)number));
    return true;
}

static bool standard_section(Assembler *self, int is_data)
{
    return enter_numbered(self, asm_section_named(self, is_data ? ".data" : ".text", NULL));
}

static bool subsection(Assembler *self, int variant)
{
    return self->here->is_absolute || enter_numbered(self, self->here->section);
}

/* Unlike a symbol's, a section's bare name may hold any character, as .note.GNU-stack does. */
static char *parse_section_name(Assembler *self)
{
    if (self->token.kind == TOKEN_STRING || asm_at_gap(self))
        return g_strdup(asm_parse_name(self));
    const char *start = self->token.start;
    gsize length = strcspn(start, ", ");
    asm_seek(self, start + length);
    return g_strndup(start, length);
}

/* flags = string ("," ("@" | "%")? type ("," ...)?)?; what follows the type concerns only other linkers */
static bool parse_section_flags(Assembler *self, guint *flags)
{
    Spot spot = asm_token_spot(self);
    const char *letters = asm_parse_string(self);
    if (!letters)
        return false;
    if (letters[strspn(letters, "adeowxGMRST?0123456789")])
        return asm_error(
            self, spot, "section",
            N_("these are not section flags; write \"ax\" for code, \"aw\" for data, \"a\" for constants"));
    *flags = (strchr(letters, 'a') ? 0 : SPU_SECTION_UNLOADED) | (strchr(letters, 'w') ? SPU_SECTION_WRITABLE : 0) |
             (strchr(letters, 'x') ? SPU_SECTION_CODE : 0);
    if (asm_accept(self, ',')) {
        const char *type = asm_take_rest(self);
        *flags |= g_str_has_prefix(type + strspn(type, "@%\" "), "nobits") ? SPU_SECTION_ZEROS : 0;
    }
    return true;
}

/* section = name ("," subsection)? ("," flags)?, with a subsection only in .pushsection */
static bool section(Assembler *self, int pushes)
{
    g_autofree char *name = parse_section_name(self);
    gint64 number = 0;
    guint flags;
    if (!name)
        return false;
    bool has_flags = asm_accept(self, ',');
    if (has_flags && pushes && self->token.kind == TOKEN_NUMBER) {
        if (!asm_parse_number_in(self, 0, G_MAXINT32, &number))
            return false;
        has_flags = asm_accept(self, ',');
    }
    if (has_flags && !parse_section_flags(self, &flags))
        return false;
    if (pushes)
        asm_push_section(self);
    asm_enter(self, asm_subsection(self, asm_section_named(self, name, has_flags ? &flags : NULL), (gint32)number));
    return true;
}

static bool go_back(Assembler *self, int pops)
{
    if (!(pops ? asm_pop_section(self) : asm_enter_previous(self)))
        asm_warning(self, asm_statement_spot(self), "section", N_("there is no section to go back to"));
    return true;
}

static bool absolute_section(Assembler *self, int variant)
{
    gint64 start = 0;
    if (!asm_at_end(self) && !asm_parse_number_in(self, 0, G_MAXINT32, &start))
        return false;
    asm_enter(self, asm_absolute_subsection(self, (guint32)start));
    return true;
}

static bool parse_alignment(Assembler *self, int variant, guint32 *alignment)
{
    Spot spot = asm_token_spot(self);
    gint64 number;
    *alignment = variant & DEFAULTED ? DEFAULT_ALIGNMENT : 1;
    if (asm_at_gap(self))
        return true;
    if (!asm_parse_number_in(self, 0, SPU_LOCAL_STORE_SIZE, &number))
        return false;
    if (variant & EXPONENT && number > LARGEST_EXPONENT)
        return asm_error(self, spot, "range", N_("this aligns to 2^%d bytes; for %d bytes write .balign"), (int)number,
                         (int)number);
    *alignment = variant & EXPONENT ? 1u << number : MAX((guint32)number, 1);
    return (*alignment & (*alignment - 1)) == 0 ||
           asm_error(self, spot, "range", N_("an alignment must be a power of 2, which %u is not"), *alignment);
}

/* align = alignment? ("," fill? ("," most)?)? */
static bool align(Assembler *self, int variant)
{
    guint size = variant & ~(EXPONENT | DEFAULTED);
    guint32 alignment;
    gint64 fill = 0, most = 0;
    if (!parse_alignment(self, variant, &alignment))
        return false;
    bool has_fill = asm_accept(self, ',') && !asm_at_gap(self);
    if ((has_fill && !asm_parse_number(self, &fill)) || !asm_parse_optional_number(self, &most))
        return false;
    SpuStatement *statement = asm_statement(self, self->statement);
    statement->alignment_power = g_bit_storage(alignment) - 1;
    statement->most_skipped = most > 0 && most < alignment ? MIN(most, G_MAXUINT16) : 0;
    guint32 gap = asm_gap_to(self, alignment);
    if (most > 0 && gap > most)
        return true;
    if (!has_fill && asm_section(self)->flags & SPU_SECTION_CODE)
        return asm_emit_padding(self, gap);
    guint64 pattern = GUINT64_TO_BE(self->here->bytes ? (guint64)fill : 0);
    return asm_emit_number(self, 0, gap % size) &&
           asm_emit_repeated(self, (const guint8 *)&pattern + sizeof pattern - size, size, gap / size);
}

/* org = expression ("," fill)? */
bool asm_parse_origin(Assembler *self)
{
    Spot spot = asm_token_spot(self);
    Value target;
    gint64 fill = 0;
    asm_statement(self, self->statement)->kind = SPU_STATEMENT_DATA;
    if (!asm_parse_expression(self, &target) || !asm_parse_optional_number(self, &fill))
        return false;
    gint64 offset = asm_guess(self, target, spot, true);
    if (offset < asm_offset(self))
        return asm_error(self, spot, "range", N_("this would move back from offset %u to %lld; a section only grows"),
                         asm_offset(self), (long long)offset);
    return asm_emit_repeated(self, &(guint8){(guint8)fill}, 1, offset - asm_offset(self));
}

static bool origin(Assembler *self, int variant)
{
    return asm_parse_origin(self);
}

static bool parse_noted_address(Assembler *self, guint32 *address)
{
    gint64 number;
    asm_advance(self);
    if (!asm_parse_number_in(self, 0, SPU_LOCAL_STORE_SIZE - 1, &number) || !asm_expect_end(self))
        return false;
    *address = (guint32)number;
    return true;
}

/* A word that has no spelling, because a bit that means nothing is set, is still timed and moved. */
static void note_instruction(Assembler *self)
{
    SpuStatement *word = self->statement > 0 ? asm_statement(self, self->statement - 1) : NULL;
    if (word && word->kind == SPU_STATEMENT_DATA && word->size == sizeof(guint32) && word->offset % word->size == 0 &&
        self->clause.flags & CLAUSE_CONTINUES_LINE)
        word->kind = SPU_STATEMENT_INSTRUCTION;
    else
        asm_warning(self, asm_statement_spot(self), "note",
                    N_("this note has no effect; it belongs after an aligned .long with one value"));
}

void asm_note(Assembler *self)
{
    if (g_str_equal(self->clause.text, "fixed-addresses"))
        self->object->fixed_addresses = true;
    else if (g_str_equal(self->clause.text, "instruction"))
        note_instruction(self);
    else if (asm_token_is(&self->token, "entry"))
        parse_noted_address(self, &self->object->entry);
    else if (asm_token_is(&self->token, "base"))
        parse_noted_address(self, &self->object->base);
    else if (asm_token_is(&self->token, "address") && parse_noted_address(self, &asm_section(self)->address))
        asm_section(self)->flags |= SPU_SECTION_FIXED;
}

#define SECTION SPU_STATEMENT_SECTION
#define ALIGN SPU_STATEMENT_ALIGN

const Directive asm_layout_directives[] = {
    {"text", standard_section, false, SECTION},
    {"data", standard_section, true, SECTION},
    {"section", section, false, SECTION},
    {"section.s", section, false, SECTION},
    {"sect", section, false, SECTION},
    {"sect.s", section, false, SECTION},
    {"pushsection", section, true, SECTION},
    {"popsection", go_back, true, SECTION},
    {"previous", go_back, false, SECTION},
    {"subsection", subsection, 0, SECTION},
    {"struct", absolute_section, 0, SECTION},
    {"offset", absolute_section, 0, SECTION},
    {"align", align, 1 | EXPONENT | DEFAULTED, ALIGN},
    {"p2align", align, 1 | EXPONENT, ALIGN},
    {"p2alignw", align, 2 | EXPONENT, ALIGN},
    {"p2alignl", align, 4 | EXPONENT, ALIGN},
    {"balign", align, 1, ALIGN},
    {"balignw", align, 2, ALIGN},
    {"balignl", align, 4, ALIGN},
    {"org", origin, 0, SPU_STATEMENT_DATA},
    {0},
};
