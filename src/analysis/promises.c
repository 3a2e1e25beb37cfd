#include "analysis/promises.h"

#include "analysis/analysis-private.h"

typedef struct {
    SpuPromises promises;
    SpuPromises callers; /* what "takes" promises of the calls to it */
} FunctionNotes;

struct SpuNotes {
    SpuPromises file;
    GHashTable *named;         /* FunctionNotes, by name */
    SpuPromises of_function[]; /* by index */
};

SpuPromises spu_promises_merge(SpuPromises a, const SpuPromises *b)
{
    if (!b)
        return a;
    if (b->has_returns)
        a.returns = a.has_returns ? MIN(a.returns, b->returns) : b->returns;
    if (b->has_arguments)
        a.arguments = a.has_arguments ? MIN(a.arguments, b->arguments) : b->arguments;
    a.has_returns |= b->has_returns;
    a.has_arguments |= b->has_arguments;
    a.ignore_fp_flags |= b->ignore_fp_flags;
    a.no_alias |= b->no_alias;
    return a;
}

static bool is_word(const char *word, const char *keyword)
{
    return word && g_ascii_strcasecmp(word + strspn(word, "-"), keyword) == 0;
}

static bool read_count(char ***words, const char *keyword, guint *count)
{
    guint64 number;
    if (!is_word(**words, keyword) || !(*words)[1] ||
        !g_ascii_string_to_unsigned((*words)[1], 10, 0, SPU_MAX_PASSED_REGISTERS, &number, NULL))
        return false;
    *count = (guint)number;
    ++*words;
    return true;
}

/* Reads up to the first word that is no promise, so that prose such as "not no-alias" promises nothing. */
static FunctionNotes read_promises(char **words)
{
    FunctionNotes notes = {0};
    for (; *words; words++) {
        if (read_count(&words, "returns", &notes.promises.returns))
            notes.promises.has_returns = true;
        else if (read_count(&words, "arguments", &notes.promises.arguments))
            notes.promises.has_arguments = true;
        else if (read_count(&words, "takes", &notes.callers.arguments))
            notes.callers.has_arguments = true;
        else if (is_word(*words, "ignore-fp-flags"))
            notes.promises.ignore_fp_flags = true;
        else if (is_word(*words, "no-alias"))
            notes.promises.no_alias = true;
        else
            break;
    }
    return notes;
}

static char **split_words(const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, " \t,;=", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **part = parts; *part; part++)
        if (**part)
            g_strv_builder_add(words, *part);
    return g_strv_builder_end(words);
}

static void promise_of_code(SpuNotes *self, const SpuFlow *flow, guint32 address, const SpuPromises *promises)
{
    const SpuBlock *block = spu_flow_block_at(flow, address);
    if (block)
        self->of_function[block->function] = spu_promises_merge(self->of_function[block->function], promises);
}

static void promise_of_name(SpuNotes *self, const SpuAnalysis *analysis, const char *name, FunctionNotes notes)
{
    FunctionNotes *known = g_hash_table_lookup(self->named, name);
    if (!known)
        g_hash_table_insert(self->named, g_strdup(name), known = g_new0(FunctionNotes, 1));
    known->callers = spu_promises_merge(known->callers, &notes.callers);
    const SpuSymbol *symbol = spu_program_find_symbol(analysis->program, name);
    if (symbol && symbol->section >= 0)
        promise_of_code(self, analysis->flow, symbol->value, &notes.promises);
}

/* The instruction that a note is about: the one on its line, else the next, else the last. */
static guint32 subject_of(const SpuStatement *note, const SpuStatement *previous, const SpuStatement *next)
{
    if (previous && (!next || (previous->file == note->file && previous->line == note->line)))
        return previous->offset;
    return next ? next->offset : SPU_NO_ADDRESS;
}

static SpuNotes *notes_new(const SpuAnalysis *analysis)
{
    const SpuProgram *program = analysis->program;
    const SpuStatement *end = program->statements + program->n_statements, *previous = NULL,
                       *next = program->statements;
    SpuNotes *self = g_malloc0(sizeof(SpuNotes) + analysis->flow->n_functions * sizeof(SpuPromises));
    self->named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    bool is_top = true;
    for (const SpuStatement *at = program->statements; at < end; at++) {
        previous = at->kind == SPU_STATEMENT_INSTRUCTION ? at : previous;
        is_top &= at->kind == SPU_STATEMENT_NOTE;
        if (at->kind != SPU_STATEMENT_NOTE)
            continue;
        while (next < end && (next < at || next->kind != SPU_STATEMENT_INSTRUCTION))
            next++;
        g_auto(GStrv) words = split_words(at->text);
        FunctionNotes notes = read_promises(words + is_word(words[0], "file"));
        if (is_word(words[0], "function") && words[1])
            promise_of_name(self, analysis, words[1], read_promises(words + 2));
        else if (is_top || is_word(words[0], "file"))
            self->file = spu_promises_merge(self->file, &notes.promises);
        else
            promise_of_code(self, analysis->flow, subject_of(at, previous, next < end ? next : NULL), &notes.promises);
    }
    return self;
}

void spu_notes_free(SpuNotes *self)
{
    if (self)
        g_hash_table_unref(self->named);
    g_free(self);
}

static const SpuNotes *get_notes(const SpuAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->cache->notes))
        g_once_init_leave(&analysis->cache->notes, notes_new(analysis));
    return analysis->cache->notes;
}

SpuPromises spu_promises_at(const SpuAnalysis *analysis, guint32 address, const SpuPromises *given)
{
    const SpuNotes *notes = get_notes(analysis);
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    return spu_promises_merge(spu_promises_merge(notes->file, given),
                              block ? &notes->of_function[block->function] : NULL);
}

guint spu_promised_results(const SpuAnalysis *analysis, guint32 address, const SpuPromises *given)
{
    SpuPromises promises = spu_promises_at(analysis, address, given);
    return promises.has_returns ? promises.returns : SPU_MAX_PASSED_REGISTERS;
}

guint spu_promised_arguments(const SpuAnalysis *analysis, guint32 address, const SpuPromises *given)
{
    guint count;
    const SpuRelocation *named = spu_program_relocations_at(analysis->program, address, &count);
    const char *name = count && !named->addend ? analysis->program->symbols[named->symbol].name : NULL;
    const FunctionNotes *callee = name ? g_hash_table_lookup(get_notes(analysis)->named, name) : NULL;
    SpuPromises promises =
        spu_promises_merge(spu_promises_at(analysis, address, given), callee ? &callee->callers : NULL);
    return promises.has_arguments ? promises.arguments : SPU_MAX_PASSED_REGISTERS;
}

char *spu_promises_spell(const SpuPromises *self)
{
    GString *text = g_string_new(NULL);
    if (self->has_returns)
        g_string_append_printf(text, ", returns %u", self->returns);
    if (self->has_arguments)
        g_string_append_printf(text, ", arguments %u", self->arguments);
    g_string_append(text, self->ignore_fp_flags ? ", ignore-fp-flags" : "");
    g_string_append(text, self->no_alias ? ", no-alias" : "");
    return g_string_free(g_string_erase(text, 0, MIN(text->len, 2)), FALSE);
}
