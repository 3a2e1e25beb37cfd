/* Directives that speak to a debugger, a listing or the user, and change no loaded byte. */
#include "asm/directive.h"
#include "asm/expression.h"
#include "asm/sections.h"
#include "asm/symbols.h"

#define LEAST_WARNING_FAILURE 500 /* .fail with a smaller number is an error */

static bool ignore(Assembler *self, int variant)
{
    asm_take_rest(self);
    return true;
}

/* file = string | number directory? string ("md5" number)? */
static bool file(Assembler *self, int variant)
{
    gint64 number;
    if (self->token.kind != TOKEN_NUMBER)
        return asm_parse_string(self) != NULL;
    if (!asm_parse_number_in(self, 0, G_MAXINT32, &number) || !asm_parse_string(self))
        return false;
    if (self->token.kind == TOKEN_STRING)
        asm_parse_string(self);
    g_hash_table_insert(self->compiled_files, GINT_TO_POINTER(number), (gpointer)asm_keep_text(self, self->word->str));
    return ignore(self, variant);
}

static void add_compiled_line(Assembler *self, const char *name, guint line)
{
    GArray *lines = self->object->compiled_lines;
    SpuCompiledLine entry = {self->here->section, asm_offset(self), name, line};
    SpuCompiledLine *last = lines->len ? &g_array_index(lines, SpuCompiledLine, lines->len - 1) : NULL;
    if (last && last->section == entry.section && last->offset == entry.offset)
        *last = entry;
    else
        g_array_append_val(lines, entry);
}

/* Debug data may name a view, whose number nothing here needs. */
static void define_view(Assembler *self)
{
    gint32 symbol = asm_symbol_named(self, asm_token_text(self), asm_token_spot(self));
    if (asm_symbol(self, symbol)->kind == SYMBOL_UNDEFINED)
        asm_assign(self, asm_begin_definition(self, symbol), asm_number(0));
}

/* loc = file line column? option* */
static bool location(Assembler *self, int variant)
{
    Spot spot = asm_token_spot(self);
    gint64 number, line;
    if (!asm_parse_number_in(self, 0, G_MAXINT32, &number) || !asm_parse_number_in(self, 0, G_MAXINT32, &line))
        return false;
    const char *name = g_hash_table_lookup(self->compiled_files, GINT_TO_POINTER(number));
    if (name)
        add_compiled_line(self, name, (guint)line);
    else
        asm_warning(self, spot, "debug", N_("no .file directive has given the number %d, so this line is not used"),
                    (int)number);
    while (!asm_at_end(self)) {
        bool names_view = asm_token_is(&self->token, "view");
        asm_advance(self);
        if (names_view && self->token.kind == TOKEN_NAME)
            define_view(self);
    }
    return true;
}

static bool say(Assembler *self, int severity)
{
    const char *text = self->token.kind == TOKEN_STRING ? asm_parse_string(self) : self->clause.text;
    if (severity == SPU_SEVERITY_ERROR)
        return asm_error(self, asm_statement_spot(self), "source-error", N_("the source says: %s"), text);
    if (severity == SPU_SEVERITY_WARNING)
        asm_warning(self, asm_statement_spot(self), "source-warning", N_("the source says: %s"), text);
    else
        asm_remark(self, asm_statement_spot(self), "source-note", N_("the source says: %s"), text);
    return true;
}

static bool fail(Assembler *self, int variant)
{
    gint64 number;
    return asm_parse_number(self, &number) &&
           say(self, number >= LEAST_WARNING_FAILURE ? SPU_SEVERITY_WARNING : SPU_SEVERITY_ERROR);
}

static bool end(Assembler *self, int aborts)
{
    if (aborts)
        say(self, SPU_SEVERITY_ERROR);
    /* An entry point may follow. Anything more is likelier a comment that has lost its mark. */
    asm_accept(self, TOKEN_NAME);
    self->ended = aborts || asm_at_end(self);
    return !aborts;
}

static bool unsupported(Assembler *self, int variant)
{
    return asm_error(self, asm_statement_spot(self), "unsupported", N_("'%s' is not supported for the SPU"),
                     self->clause.text);
}

/* These take an operand that must be 0 to change nothing. */
static bool only_off(Assembler *self, int variant)
{
    gint64 number;
    return asm_parse_number(self, &number) && (number == 0 || unsupported(self, variant));
}

#define REMARK SPU_STATEMENT_ANNOTATION

const Directive asm_remark_directives[] = {
    {"file", file, 0, REMARK},
    {"loc", location, 0, REMARK},
    {"print", say, SPU_SEVERITY_NOTE, REMARK},
    {"warning", say, SPU_SEVERITY_WARNING, REMARK},
    {"error", say, SPU_SEVERITY_ERROR, REMARK},
    {"err", say, SPU_SEVERITY_ERROR, REMARK},
    {"fail", fail, 0, REMARK},
    /* Nothing may move past the end, which is what a condition means to an edit. */
    {"end", end, false, SPU_STATEMENT_CONDITIONAL},
    {"abort", end, true, SPU_STATEMENT_CONDITIONAL},
    {"mri", only_off, 0, REMARK},
    {"bundle_align_mode", only_off, 0, REMARK},
    {"bundle_lock", unsupported, 0, REMARK},
    {"bundle_unlock", unsupported, 0, REMARK},
    {"nops", unsupported, 0, REMARK},
    {"dc.x", unsupported, 0, REMARK},
    {"dcb.x", unsupported, 0, REMARK},
    {"rva", unsupported, 0, REMARK},
    /* For debuggers and other linkers. */
    {"attach_to_group", ignore, 0, REMARK},
    {"brinfo", ignore, 0, REMARK},
    {"cfi_startproc", ignore, 0, REMARK},
    {"debug", ignore, 0, REMARK},
    {"endfunc", ignore, 0, REMARK},
    {"func", ignore, 0, REMARK},
    {"gnu_attribute", ignore, 0, REMARK},
    {"ident", ignore, 0, REMARK},
    {"line", ignore, 0, REMARK},
    {"linefile", ignore, 0, REMARK},
    {"linkonce", ignore, 0, REMARK},
    {"loc_mark_labels", ignore, 0, REMARK},
    {"lsym", ignore, 0, REMARK},
    {"name", ignore, 0, REMARK},
    {"stabd", ignore, 0, REMARK},
    {"stabn", ignore, 0, REMARK},
    {"stabs", ignore, 0, REMARK},
    {"symver", ignore, 0, REMARK},
    {"version", ignore, 0, REMARK},
    {"vtable_entry", ignore, 0, REMARK},
    {"vtable_inherit", ignore, 0, REMARK},
    {"xstabs", ignore, 0, REMARK},
    /* For listings. */
    {"eject", ignore, 0, REMARK},
    {"format", ignore, 0, REMARK},
    {"lflags", ignore, 0, REMARK},
    {"list", ignore, 0, REMARK},
    {"llen", ignore, 0, REMARK},
    {"noformat", ignore, 0, REMARK},
    {"nolist", ignore, 0, REMARK},
    {"nopage", ignore, 0, REMARK},
    {"page", ignore, 0, REMARK},
    {"plen", ignore, 0, REMARK},
    {"psize", ignore, 0, REMARK},
    {"sbttl", ignore, 0, REMARK},
    {"spc", ignore, 0, REMARK},
    {"title", ignore, 0, REMARK},
    {"ttl", ignore, 0, REMARK},
    {0},
};
