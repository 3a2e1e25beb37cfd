/* cpp's output tells only the file and line that each of its lines came from. So the source is cut into clauses too,
 * and those of each line are paired with what it became. */
#include "asm/preprocess.h"

#include "asm/cpp.h"
#include "asm/lexer.h"

#define TEXT_CHUNK_BYTES 16384

/* A file that cpp is reading. */
typedef struct {
    gint32 file; /* SPU_NONE for cpp's own, such as "<built-in>" */
    guint32 line;
    guint next; /* the first of its written clauses that has not been passed */
} CppReading;

typedef struct {
    Preprocessed *result;
    AsmSources *sources;
    SpuMessages *messages;
    GHashTable *written;   /* by file, a GArray of the Clause in its source */
    GArray *readings;      /* Reading; the last is the innermost */
    const Clause *include; /* the first file's #include that is being read, or NULL */
    AsmScanner scanner;
    guint64 n_clauses, n_bytes;
} Pairing;

typedef struct {
    const Clause *first;
    guint count;
} CppRun;

void asm_preprocessed_free(Preprocessed *self)
{
    g_array_unref(self->clauses);
    g_ptr_array_unref(self->calls);
    g_string_chunk_free(self->texts);
    g_free(self);
}

static bool is_within_limits(const Pairing *self)
{
    return self->n_clauses <= SPU_MAX_STATEMENTS && self->n_bytes <= SPU_MAX_SOURCE_BYTES;
}

static void collect(Pairing *self, GArray *clauses)
{
    for (Clause clause; is_within_limits(self) && asm_scanner_next(&self->scanner, &clause); self->n_clauses++) {
        clause.text = g_string_chunk_insert_len(self->result->texts, clause.text, clause.length);
        if (clause.kind == CLAUSE_HASH_LINE)
            clause.kind = asm_cpp_directive_kind(clause.text + strspn(clause.text, "# "), clause.text + clause.length);
        g_array_append_val(clauses, clause);
    }
}

static const GArray *written_in(Pairing *self, gint32 file)
{
    GArray *clauses = g_hash_table_lookup(self->written, GINT_TO_POINTER(file));
    if (clauses)
        return clauses;
    const SourceFile *source = asm_sources_file(self->sources, file);
    clauses = g_array_new(FALSE, FALSE, sizeof(Clause));
    g_hash_table_insert(self->written, GINT_TO_POINTER(file), clauses);
    self->n_bytes += source->length;
    asm_scanner_start(&self->scanner, source->text, is_within_limits(self) ? source->length : 0, file);
    self->scanner.keeps_hash_lines = true;
    collect(self, clauses);
    return clauses;
}

/* The first file without its #line directives and line markers, which would hide the user's own line numbers. */
static char *without_renumbering(Pairing *self)
{
    const SourceFile *source = asm_sources_file(self->sources, 0);
    const GArray *clauses = written_in(self, 0);
    char *text = memcpy(g_malloc(source->length + 1), source->text, source->length);
    for (guint i = 0; i < clauses->len; i++) {
        const Clause *clause = &g_array_index(clauses, Clause, i);
        const char *word = clause->text + strspn(clause->text, "# ");
        if (clause->kind != CLAUSE_HASH_LINE || !(asm_is_digit(*word) || g_str_has_prefix(word, "line ")))
            continue;
        for (char *at = text + clause->begin; at < text + clause->end; at++)
            *at = *at == '\n' || *at == '\r' ? *at : ' ';
    }
    return text;
}

static CppReading *innermost(const Pairing *self)
{
    return &g_array_index(self->readings, CppReading, self->readings->len - 1);
}

/* Moves on to @line. The first file's directives are listed, since no edit may cross one unawares. */
static void pass_clauses_before(Pairing *self, guint32 line)
{
    CppReading *reading = innermost(self);
    const GArray *clauses = written_in(self, reading->file);
    for (; reading->next < clauses->len; reading->next++) {
        const Clause *clause = &g_array_index(clauses, Clause, reading->next);
        if (clause->line >= line)
            break;
        if (self->readings->len == 1 && clause->kind > CLAUSE_HASH_LINE)
            g_array_append_vals(self->result->clauses, clause, 1);
    }
}

static int count_open_parentheses(const char *text)
{
    int count = 0;
    Token token;
    for (asm_lex(text, &token); token.kind != TOKEN_END; asm_lex(token.end, &token))
        count += (token.kind == '(') - (token.kind == ')');
    return count;
}

/* The clauses of the current line, and of those that the arguments of a macro on it reach into. */
static CppRun take_written(Pairing *self, bool is_balanced)
{
    CppReading *reading = innermost(self);
    pass_clauses_before(self, reading->line);
    const GArray *clauses = written_in(self, reading->file);
    guint first = reading->next;
    for (int open = 0; reading->next < clauses->len; reading->next++) {
        const Clause *clause = &g_array_index(clauses, Clause, reading->next);
        bool continues = reading->next > first && (clause->flags & CLAUSE_CONTINUES_LINE || (open > 0 && is_balanced));
        if (clause->kind >= CLAUSE_HASH_LINE || (clause->line != reading->line && !continues))
            break;
        open += count_open_parentheses(clause->text);
    }
    if (reading->next == first)
        return (CppRun){NULL, 0};
    return (CppRun){&g_array_index(clauses, Clause, first), reading->next - first};
}

static const Clause *keep_call(Pairing *self, const Clause *call)
{
    Clause *kept = g_memdup2(call, sizeof *call);
    g_ptr_array_add(self->result->calls, kept);
    return kept;
}

/* The first token in an operand's last parentheses, or else its first. */
static void find_register(const char *operand, Token *token)
{
    const char *base = strrchr(operand, '(');
    asm_lex(base ? base + 1 : operand, token);
}

/* Puts back each name that became a register. NULL if the operands do not pair off. */
static const char *restore_names(Pairing *self, const char *made, const char *written)
{
    gsize mnemonic = strcspn(made, " ") + 1;
    if (g_str_equal(made, written) || !made[mnemonic - 1] || strncmp(made, written, mnemonic) != 0)
        return NULL;
    g_auto(GStrv) operands = g_strsplit(made + mnemonic, ",", SPU_MAX_OPERANDS + 1);
    g_auto(GStrv) names = g_strsplit(written + mnemonic, ",", SPU_MAX_OPERANDS + 1);
    if (g_strv_length(operands) != g_strv_length(names))
        return NULL;
    g_autoptr(GString) text = g_string_new_len(made, (gssize)mnemonic);
    for (guint i = 0; operands[i]; i++) {
        Token token, name;
        find_register(operands[i], &token);
        find_register(names[i], &name);
        g_string_append(text, i ? "," : "");
        /* All else must be equal: in SLOT(n) the name may be a macro's argument, and no register. */
        gsize before = token.start - operands[i];
        bool is_renamed = token.kind == TOKEN_REGISTER && name.kind == TOKEN_NAME && g_str_equal(token.end, name.end) &&
                          name.start - names[i] == (gssize)before && strncmp(operands[i], names[i], before) == 0;
        g_string_append(text, is_renamed ? names[i] : operands[i]);
    }
    return g_string_chunk_insert(self->result->texts, text->str);
}

static void place(Pairing *self, Clause *made, const Clause *written, const Clause *call)
{
    made->with_names = call ? NULL : restore_names(self, made->text, written->text);
    made->file = written->file;
    made->line = written->line;
    made->begin = written->begin;
    made->end = written->end;
    made->call = call;
    /* A macro separates its statements by semicolons, and nobody means those as comments. */
    made->flags &= written->flags | ~CLAUSE_AFTER_SEMICOLON;
}

static bool corresponds(const Clause *made, const Clause *written)
{
    gsize length = strcspn(made->text, " ");
    return made->kind == written->kind &&
           (made->kind != CLAUSE_STATEMENT || strncmp(made->text, written->text, length + 1) == 0);
}

/* What does not pair off from either end is one call. */
static void pair(Pairing *self, Clause *made, guint count, CppRun written)
{
    for (; count > 1 && written.count > 1 && corresponds(made, written.first); count--, written.count--)
        place(self, made++, written.first++, self->include);
    while (count > 1 && written.count > 1 && corresponds(&made[count - 1], &written.first[written.count - 1]))
        place(self, &made[--count], &written.first[--written.count], self->include);

    Clause whole = {.text = "", .file = innermost(self)->file, .line = innermost(self)->line};
    if (written.first && written.count) {
        whole = *written.first;
        whole.end = written.first[written.count - 1].end;
    }
    const Clause *call = self->include || count == 1 ? self->include : keep_call(self, &whole);
    for (guint i = 0; i < count; i++)
        place(self, &made[i], &whole, call);
}

static void add_line(Pairing *self, const char *text, gsize length, GArray *made)
{
    g_array_set_size(made, 0);
    asm_scanner_start(&self->scanner, text, length, 0);
    collect(self, made);
    if (made->len == 0)
        return;
    int open = 0;
    for (guint i = 0; i < made->len; i++)
        open += count_open_parentheses(g_array_index(made, Clause, i).text);
    pair(self, &g_array_index(made, Clause, 0), made->len, take_written(self, open <= 0));
    g_array_append_vals(self->result->clauses, made->data, made->len);
}

static bool enter(Pairing *self, const char *name)
{
    CppReading reading = {.file = SPU_NONE};
    if (*name != '<' && (reading.file = asm_cpp_load(self->sources, name, self->messages)) == SPU_NONE)
        return false;
    if (self->readings->len == 1 && reading.file != SPU_NONE) {
        GArray *clauses = self->result->clauses;
        guint before = clauses->len;
        pass_clauses_before(self, innermost(self)->line + 1);
        if (clauses->len > before)
            self->include = keep_call(self, &g_array_index(clauses, Clause, clauses->len - 1));
        g_array_set_size(clauses, clauses->len - (clauses->len > before));
    }
    g_array_append_val(self->readings, reading);
    return true;
}

/* An #include that has made clauses is their call. Any other is a definition. */
static void leave(Pairing *self)
{
    GArray *clauses = self->result->clauses;
    g_array_set_size(self->readings, MAX(self->readings->len - 1, 1));
    if (self->readings->len > 1 || !self->include)
        return;
    if (clauses->len == 0 || g_array_index(clauses, Clause, clauses->len - 1).call != self->include)
        g_array_append_vals(clauses, self->include, 1);
    self->include = NULL;
}

/* marker = "#" line name flag*, where the flag 1 enters a file and 2 returns to one */
static bool is_marker(const char *text, Token *line, Token *name, Token *flag)
{
    if (!g_str_has_prefix(text, "# "))
        return false;
    asm_lex(text + 1, line);
    asm_lex(line->end, name);
    asm_lex(name->end, flag);
    return line->kind == TOKEN_NUMBER && name->kind == TOKEN_STRING;
}

static bool follow_marker(Pairing *self, const Token *line, const Token *name, const Token *flag)
{
    if (asm_token_is(flag, "1")) {
        g_autoptr(GString) path = g_string_new(NULL);
        asm_token_append_string(name, path);
        if (!enter(self, path->str))
            return false;
    } else if (asm_token_is(flag, "2")) {
        leave(self);
    }
    innermost(self)->line = (guint32)line->number;
    return true;
}

static bool read_output(Pairing *self, GString *output)
{
    g_autoptr(GArray) made = g_array_new(FALSE, FALSE, sizeof(Clause));
    const char *output_end = output->str + output->len;
    for (char *text = output->str, *end; text < output_end && is_within_limits(self); text = end + 1) {
        Token line, name, flag;
        end = memchr(text, '\n', output_end - text);
        end = end ? end : output->str + output->len;
        *end = '\0';
        if (is_marker(text, &line, &name, &flag)) {
            if (!follow_marker(self, &line, &name, &flag))
                return false;
        } else if (innermost(self)->file != SPU_NONE) {
            add_line(self, text, end - text, made);
            innermost(self)->line++;
        }
    }
    return true;
}

static bool run(Pairing *self)
{
    const SourceFile *first = asm_sources_file(self->sources, 0);
    g_autofree char *input = without_renumbering(self);
    g_array_set_size(self->readings, 1);
    if (is_within_limits(self)) {
        g_autoptr(GString) output = asm_cpp_run(self->sources, input, first->length, self->messages);
        if (!output || !read_output(self, output))
            return false;
    }
    g_array_set_size(self->readings, 1);
    pass_clauses_before(self, G_MAXUINT32);
    return is_within_limits(self) ||
           spu_error(self->messages, "limit", &(SpuPosition){.file = first->path, .line = innermost(self)->line},
                     N_("the source and what cpp makes of it pass the limit of %u statements or %u MB; check its "
                        "macros and includes"),
                     SPU_MAX_STATEMENTS, SPU_MAX_SOURCE_BYTES >> 20);
}

Preprocessed *asm_preprocess(AsmSources *sources, SpuMessages *messages)
{
    g_autoptr(Preprocessed) result = g_new(Preprocessed, 1);
    *result = (Preprocessed){g_array_new(FALSE, FALSE, sizeof(Clause)), g_ptr_array_new_with_free_func(g_free),
                             g_string_chunk_new(TEXT_CHUNK_BYTES)};
    g_autoptr(GHashTable) written = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) readings = g_array_new(FALSE, TRUE, sizeof(CppReading));
    Pairing pairing = {result, sources, messages, written, readings, .include = NULL};
    bool paired = run(&pairing);
    asm_scanner_clear(&pairing.scanner);
    return paired ? g_steal_pointer(&result) : NULL;
}
