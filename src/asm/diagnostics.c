#include "asm/diagnostics.h"

#include "base/encoding.h"

SpuPosition asm_position(const Assembler *self, Spot spot)
{
    const AsmSources *sources = self->assembly->sources;
    if (spot.statement == SPU_NONE)
        return (SpuPosition){.file = asm_sources_file(sources, 0)->path, .line = self->clause.line};
    const SpuStatement *statement = asm_statement(self, spot.statement);
    const SourceFile *file = asm_sources_file(sources, statement->file);
    const char *begin = file->text + statement->begin;
    const char *found = asm_scanner_locate(begin, file->text + statement->end, statement->text, spot.column);
    if (!found) {
        gsize length = strlen(statement->text);
        return (SpuPosition){file->path, statement->line, MIN(spot.column, length) + 1, statement->text, length};
    }
    guint line = statement->line;
    char newline = spu_text_newline(file->text, file->length);
    for (const char *at = begin; at < found; at++)
        line += *at == newline;
    return asm_sources_position(sources, statement->file, line, found - file->text);
}

static bool messages_are_full(const Assembler *self, SpuSeverity severity)
{
    return (severity == SPU_SEVERITY_ERROR ? self->messages->n_errors : self->messages->n_others) >= SPU_MAX_MESSAGES;
}

static gint32 outermost(const Assembler *self, gint32 statement)
{
    while (asm_statement(self, statement)->parent != SPU_NONE)
        statement = asm_statement(self, statement)->parent;
    return statement;
}

static bool is_expanded(const Assembler *self, Spot spot)
{
    return spot.statement != SPU_NONE && asm_statement(self, spot.statement)->parent != SPU_NONE;
}

/* In one call, a line gives each warning once, and one error, whose @format is NULL. */
static char *repeat_key(const Assembler *self, Spot spot, const char *format)
{
    const SpuStatement *statement = asm_statement(self, spot.statement);
    return g_strdup_printf("%u %u %d %p", statement->file, statement->begin, outermost(self, spot.statement),
                           (const void *)format);
}

bool asm_would_show_error(const Assembler *self, Spot spot)
{
    if (messages_are_full(self, SPU_SEVERITY_ERROR))
        return false;
    g_autofree char *key = is_expanded(self, spot) ? repeat_key(self, spot, NULL) : NULL;
    return !key || !g_hash_table_contains(self->reported, key);
}

static void note_call(Assembler *self, const SpuStatement *statement, gint32 call_index)
{
    const SpuStatement *call = asm_statement(self, call_index);
    if (call->file == statement->file && call->begin <= statement->begin && statement->end <= call->end)
        return;
    SpuPosition position = asm_position(self, (Spot){call_index, 0});
    spu_messages_add(self->messages, SPU_SEVERITY_NOTE, "expansion", &position,
                     spu_phrase_new(N_("that line was reached from here")));
}

G_GNUC_PRINTF(5, 0)
static void report(Assembler *self, SpuSeverity severity, Spot spot, const char *kind, const char *format,
                   va_list arguments)
{
    /* Finding that a message is a repeat takes as long as this many statements. */
    const guint repeat_cost = 16;
    if (self->abandoned)
        return;
    if (messages_are_full(self, severity)) {
        spu_messages_add(self->messages, severity, kind, NULL, NULL);
        return;
    }
    bool is_ordinary_error = severity == SPU_SEVERITY_ERROR && !g_str_equal(kind, "limit");
    if (is_expanded(self, spot) &&
        !g_hash_table_add(self->reported, repeat_key(self, spot, is_ordinary_error ? NULL : format))) {
        self->assembly->statements_spent += repeat_cost;
        return;
    }
    SpuPosition position = asm_position(self, spot);
    spu_messages_add(self->messages, severity, kind, &position, spu_phrase_new_valist(format, arguments));
    if (is_expanded(self, spot))
        note_call(self, asm_statement(self, spot.statement), outermost(self, spot.statement));
}

bool asm_error(Assembler *self, Spot spot, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(self, SPU_SEVERITY_ERROR, spot, kind, format, arguments);
    va_end(arguments);
    return false;
}

bool asm_warning(Assembler *self, Spot spot, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(self, SPU_SEVERITY_WARNING, spot, kind, format, arguments);
    va_end(arguments);
    return false;
}

void asm_remark(Assembler *self, Spot spot, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(self, SPU_SEVERITY_NOTE, spot, kind, format, arguments);
    va_end(arguments);
}

bool asm_abandon(Assembler *self, Spot spot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(self, SPU_SEVERITY_ERROR, spot, "limit", format, arguments);
    va_end(arguments);
    self->abandoned = true;
    return false;
}

static SpuPhrase *describe_oddity(Oddity oddity)
{
    switch (oddity) {
    case ODDITY_SLASH_COMMENT:
        return spu_phrase_new(N_("GNU as reads // as a comment only in a .S file; write # to suit both"));
    case ODDITY_UNICODE_BLANK:
        return spu_phrase_new(N_("this Unicode space is read as a blank, but GNU as rejects it; use plain spaces"));
    case ODDITY_CPP_DIRECTIVE:
        return spu_phrase_new(N_("this line is only a comment; for the C preprocessor, end the file's name in .S"));
    default:
        return spu_phrase_new(N_("this comment never ends; close it with */"));
    }
}

void asm_report_oddities(Assembler *self, const AsmScanner *scanner)
{
    for (Oddity oddity = 0; oddity < N_ODDITIES; oddity++) {
        if (!scanner->oddities[oddity].line ||
            !g_hash_table_add(self->reported, g_strdup_printf("%u %u", scanner->file, oddity)))
            continue;
        SpuPosition position = asm_sources_position(self->assembly->sources, scanner->file,
                                                    scanner->oddities[oddity].line, scanner->oddities[oddity].offset);
        spu_messages_add(self->messages, oddity == ODDITY_OPEN_COMMENT ? SPU_SEVERITY_ERROR : SPU_SEVERITY_WARNING,
                         "syntax", &position, describe_oddity(oddity));
    }
}

typedef struct {
    guint line;
    SpuMessage *message;
} PlacedMessage;

static int compare_lines(gconstpointer a, gconstpointer b)
{
    guint first = ((const PlacedMessage *)a)->line, second = ((const PlacedMessage *)b)->line;
    return (first > second) - (first < second);
}

void asm_sort_messages(Assembler *self)
{
    GPtrArray *list = self->messages->list;
    const char *own_file = asm_sources_file(self->assembly->sources, 0)->path;
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(PlacedMessage));
    guint line = 0;
    for (guint i = 0; i < list->len; i++) {
        const SpuMessage *next = list->pdata[MIN(i + 1, list->len - 1)];
        const SpuMessage *outer = g_str_equal(next->kind, "expansion") ? next : list->pdata[i];
        if (g_strcmp0(outer->file, own_file) == 0)
            line = outer->line;
        g_array_append_vals(placed, &((PlacedMessage){line, list->pdata[i]}), 1);
    }
    g_array_sort(placed, compare_lines);
    for (guint i = 0; i < list->len; i++)
        list->pdata[i] = g_array_index(placed, PlacedMessage, i).message;
}

bool asm_report_overspending(Assembler *self)
{
    if (self->assembly->statements_spent > SPU_MAX_STATEMENTS)
        return asm_abandon(self, asm_statement_spot(self),
                           N_("the source expands past the limit of %u statements; check its repeats and macros"),
                           SPU_MAX_STATEMENTS);
    return asm_abandon(self, asm_statement_spot(self),
                       N_("the source expands past the limit of %u MB; check its repeats, macros and includes"),
                       SPU_MAX_SOURCE_BYTES >> 20);
}
