/* A value from -D, .set or .if may change tomorrow, and new code that was made for today's would then be wrong. So the
 * text gets lines that stop the assembler:
 *
 *     .if STRIDE != 16
 *     .error "..."
 *     .endif
 *
 * They cover the settings that the changed functions mention, and those that they call, whose use of registers counts.
 */
#include "rewrite/clipping.h"
#include "rewrite/lines.h"
#include "rewrite/names.h"
#include "rewrite/text.h"

#include "program/spelling.h"
#include "semantics/facts.h"

#define COMPLAINT ".error \"a setting has changed since spuvis rewrote this code; optimize the original again\""
#define HEADING "# The rewritten code holds only under these settings."
#define MOST_TEST_COLUMNS 72

typedef struct {
    const SpuRewrite *rewrite;
    const SpuRevision *revision;
    SpuEdit *edit;
    const char *ending;
    GHashTable *assignments;
    GPtrArray *names; /* in the order in which they were met */
    GHashTable *is_named;
    GHashTable *is_tested;        /* the names in conditions that no .error can be put into */
    GHashTable *switches;         /* the names that can change with no edit to the line that assigns them */
    GHashTable *loaded;           /* the quadwords of constants that the functions load */
    GHashTable *is_guarded;       /* the statements that open conditions */
    GHashTable *is_tested_by_cpp; /* the names that choose a macro in use */
    GHashTable *variables;        /* the other names that .set or = assigns, and those that are made of them */
} Guard;

static void add_names(Guard *self, const char *text, bool is_condition)
{
    for (char *name; text && (name = spu_take_name(&text));) {
        if (g_ascii_isdigit(*name) || g_hash_table_contains(self->is_named, name)) {
            g_free(name);
            continue;
        }
        g_ptr_array_add(self->names, name);
        g_hash_table_add(self->is_named, name);
        if (is_condition)
            g_hash_table_add(self->is_tested, name);
    }
}

static bool is_in_changed_block(const Guard *self, guint32 address)
{
    const SpuSite *site = self->rewrite->site;
    return !site || (address >= site->first && address <= site->last);
}

static bool may_make_address(const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    SpuLinear form;
    return insn->flags & (SPU_IS_LOAD | SPU_IS_STORE) || spu_linear_result(insn, &form);
}

static bool mentions_any(GHashTable *names, const char *text)
{
    bool mentions = false;
    for (char *name; text && (name = spu_take_name(&text)); g_free(name))
        mentions |= g_hash_table_contains(names, name);
    return mentions;
}

static void add_operands(Guard *self, const SpuProgram *program, const SpuStatement *statement, const char *text)
{
    bool has_any_setting = self->rewrite->flags & SPU_WRITING_ANY_SETTING;
    if (!has_any_setting &&
        (!(self->rewrite->flags & SPU_WRITING_ONLY_ADDRESSES) || statement->kind == SPU_STATEMENT_CONDITIONAL)) {
        add_names(self, text, false);
        return;
    }
    if (statement->kind != SPU_STATEMENT_INSTRUCTION || !is_in_changed_block(self, statement->offset))
        return;
    const SpuInsn *insn = spu_program_insn(program, statement->offset);
    char *operands[SPU_MAX_OPERANDS];
    spu_split_operands(insn, text, operands);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++) {
        if (spu_ops[insn->op].operands[i] > SPU_OPERAND_SPR
                ? !has_any_setting && may_make_address(program, statement->offset)
                : spu_ops[insn->op].operands[i] <= SPU_OPERAND_BASE && mentions_any(self->switches, operands[i]))
            add_names(self, operands[i], false);
        g_free(operands[i]);
    }
}

static void add_statement(Guard *self, const SpuRevision *revision, const SpuStatement *statement)
{
    if (statement->kind == SPU_STATEMENT_LABEL || statement->kind == SPU_STATEMENT_ANNOTATION ||
        statement->kind == SPU_STATEMENT_NOTE || statement->kind == SPU_STATEMENT_DEFINITION ||
        statement->kind == SPU_STATEMENT_SECTION || statement->kind == SPU_STATEMENT_ASSIGNMENT ||
        (statement->kind == SPU_STATEMENT_CONDITIONAL && statement->parent == SPU_NONE))
        return;
    g_autofree char *written = spu_written_text(revision, statement);
    bool asks_if_defined = statement->kind == SPU_STATEMENT_CONDITIONAL && strstr(statement->text, "def ");
    if (asks_if_defined && !(self->rewrite->flags & SPU_WRITING_ANY_SETTING))
        add_names(self, strchr(statement->text, ' '), true);
    if (statement->kind == SPU_STATEMENT_CALL)
        written[strcspn(written, "\r\n")] = '\0';
    add_operands(self, revision->program, statement, statement->text);
    add_operands(self, revision->program, statement, written);
}

static void add_function(const SpuFlow *flow, guint32 address, GArray *functions, bool *is_added)
{
    const SpuBlock *block = spu_flow_block_at(flow, address);
    if (block && !is_added[block->function]) {
        is_added[block->function] = true;
        g_array_append_val(functions, block->function);
    }
}

/* Indexes (gint32), which are the same before and after calls are written out. */
static GArray *find_functions(const SpuRewrite *rewrite)
{
    const SpuProgram *program = rewrite->revision->program;
    const SpuFlow *flow = rewrite->revision->analysis->flow;
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(gint32));
    g_autofree bool *is_added = g_new0(bool, flow->n_functions + 1);
    for (guint i = 0; i < rewrite->stretches->len; i++)
        add_function(flow, ((const SpuStretch *)rewrite->stretches->pdata[i])->first, functions, is_added);
    for (guint i = 0; i < functions->len; i++) {
        const SpuFunction *function = &flow->functions[g_array_index(functions, gint32, i)];
        for (guint32 at = function->first; at <= function->last; at += 4)
            if (spu_program_insn(program, at)->flags & SPU_IS_BRANCH)
                add_function(flow, spu_program_target(program, at), functions, is_added);
        if (spu_falls_through(program, function->last))
            add_function(flow, function->last + 4, functions, is_added);
    }
    return functions;
}

/* The statements of @function, with the conditions that stand between its label and its first instruction, and those
 * that follow its last. */
static void find_statements(const SpuProgram *program, const SpuFunction *function, const SpuStatement **begin,
                            const SpuStatement **end)
{
    const SpuSymbol *label = spu_program_label_at(program, function->first, 0);
    *begin = spu_program_statement(program, function->first);
    *end = spu_program_statement(program, function->last);
    if (!*begin || !*end) {
        *begin = *end = NULL;
        return;
    }
    if (label && label->statement != SPU_NONE)
        *begin = MIN(*begin, &program->statements[label->statement]);
    *begin = spu_program_outermost(program, *begin);
    for (++*end; *end < program->statements + program->n_statements && (*end)->kind == SPU_STATEMENT_CONDITIONAL;)
        ++*end;
}

/* A constant that is loaded may have been folded into the code. */
static void add_loaded_data(const SpuRevision *revision, const SpuFunction *function, GHashTable *quadwords)
{
    for (guint32 at = function->first; at <= function->last; at += 4) {
        guint32 target = spu_program_target(revision->program, at);
        const SpuSection *section = target == SPU_NO_ADDRESS ? NULL : spu_program_section_at(revision->program, target);
        if (spu_program_insn(revision->program, at)->flags & SPU_IS_LOAD && section &&
            !(section->flags & SPU_SECTION_WRITABLE))
            g_hash_table_add(quadwords, GUINT_TO_POINTER(target / SPU_QUAD_BYTES));
    }
}

static bool is_loaded(const Guard *self, const SpuStatement *statement)
{
    for (guint32 byte = 0; statement->kind == SPU_STATEMENT_DATA && byte < statement->size; byte += 4)
        if (g_hash_table_contains(self->loaded, GUINT_TO_POINTER((statement->offset + byte) / SPU_QUAD_BYTES)))
            return true;
    return false;
}

static void gather_names(Guard *self, const GArray *functions)
{
    const SpuRevision *revision = self->rewrite->revision;
    const SpuProgram *program = revision->program;
    for (guint i = 0; i < functions->len; i++) {
        const SpuFunction *function = &revision->analysis->flow->functions[g_array_index(functions, gint32, i)];
        const SpuStatement *at, *end;
        for (find_statements(program, function, &at, &end); at < end; at++)
            add_statement(self, revision, at);
        if (!(self->rewrite->flags & (SPU_WRITING_ANY_SETTING | SPU_WRITING_ONLY_ADDRESSES)))
            add_loaded_data(revision, function, self->loaded);
    }
    for (const SpuStatement *at = program->statements;
         g_hash_table_size(self->loaded) && at < program->statements + program->n_statements; at++)
        if (is_loaded(self, at))
            add_statement(self, revision, at);
}

static void append_complaint(const Guard *self, GString *lines, const char *test)
{
    g_string_append_printf(lines, "%s%s\t" COMPLAINT "%s%cendif%s", test, self->ending, self->ending, *test,
                           self->ending);
}

static bool has_text(const SpuRevision *revision, gsize begin, gsize end, const char *text)
{
    const char *source = g_bytes_get_data(revision->source, NULL);
    return g_strstr_len(source + begin, (gssize)(end - begin), text) != NULL;
}

static void add_test(const Guard *self, GString *lines, const char *test)
{
    g_autofree char *line = g_strconcat(test, self->ending, NULL);
    if (!has_text(self->revision, 0, g_bytes_get_size(self->revision->source), line))
        append_complaint(self, lines, test);
}

static bool has_keyword(const SpuStatement *statement, const char *prefix)
{
    const char *name = statement->text + 1 + strspn(statement->text + 1, " ");
    return g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0;
}

static bool is_directive(const SpuStatement *statement, const char *prefix)
{
    return statement->kind == SPU_STATEMENT_CONDITIONAL && statement->parent == SPU_NONE &&
           has_keyword(statement, prefix);
}

static bool opens(const SpuStatement *statement)
{
    return is_directive(statement, "if");
}

static bool closes(const SpuStatement *statement)
{
    return is_directive(statement, "endif") || is_directive(statement, "endc");
}

/* The directive that ends the arm which @arm begins, or NULL. */
static const SpuStatement *end_of_arm(const SpuProgram *program, const SpuStatement *arm)
{
    guint depth = 0;
    for (const SpuStatement *at = arm + 1; at < program->statements + program->n_statements; at++) {
        if (at->text[0] != arm->text[0])
            continue;
        if (depth == 0 && (closes(at) || is_directive(at, "el")))
            return at;
        depth += opens(at) - closes(at);
    }
    return NULL;
}

static bool is_only_remarks(GBytes *source, gsize begin, gsize end)
{
    for (gsize next; begin < end; begin = next) {
        next = MIN(spu_line_end(source, begin), end);
        if (!spu_is_only_comment(source, begin, next))
            return false;
    }
    return true;
}

/* Each arm that is not taken gets the complaint. One that has no statements may be the one that is. */
static void guard_condition(Guard *self, const SpuStatement *opening)
{
    const SpuRevision *revision = self->revision;
    const SpuStatement *arm, *next;
    bool has_taken_arm = false, has_else = false;
    if (!g_hash_table_add(self->is_guarded, (gpointer)opening))
        return;
    for (arm = opening; !closes(arm) && (next = end_of_arm(revision->program, arm)); arm = next) {
        has_taken_arm |= next > arm + 1;
        has_else |= is_directive(arm, "else") && !is_directive(arm, "elseif");
    }
    g_autoptr(GString) complaint = g_string_new(NULL);
    g_string_printf(complaint, "\t" COMPLAINT "%s", self->ending);
    for (arm = opening; !closes(arm) && (next = end_of_arm(revision->program, arm)); arm = next)
        if (next == arm + 1 && (has_taken_arm || !is_only_remarks(revision->source, arm->end, next->begin)) &&
            !has_text(revision, arm->end, next->begin, COMPLAINT))
            spu_edit_paste_before(self->edit, revision, next, complaint, false);
    if (closes(arm) && has_taken_arm && !has_else) {
        g_autofree char *otherwise = g_strdup_printf("%celse%s", arm->text[0], self->ending);
        spu_edit_paste_before(self->edit, revision, arm, g_string_prepend(complaint, otherwise), false);
    }
}

static void guard_conditions(Guard *self, const GArray *functions)
{
    const SpuRevision *revision = self->rewrite->revision;
    for (guint i = 0; i < functions->len; i++) {
        const SpuStatement *at, *end;
        const SpuFunction *function = &revision->analysis->flow->functions[g_array_index(functions, gint32, i)];
        for (find_statements(self->revision->program, function, &at, &end); at < end; at++)
            if (opens(at))
                guard_condition(self, at);
    }
}

/* The assembler ignores the case of a macro's name. */
static void add_words(GHashTable *words, const char *text)
{
    for (char *name; (name = spu_take_name(&text)); g_free(name))
        g_hash_table_add(words, g_ascii_strdown(name, -1));
}

/* From the text as written too, since a macro of cpp that is empty today makes no statement. */
static void add_written_words(const Guard *self, guint32 first, guint32 last, GHashTable *words)
{
    const SpuRevision *revision = self->rewrite->revision;
    const SpuStatement *begin = spu_program_statement(revision->program, first),
                       *end = spu_program_statement(revision->program, last);
    if (!begin || !end)
        return;
    begin = spu_program_outermost(revision->program, begin);
    for (const SpuStatement *at = begin; at <= end; at++)
        if (at->kind == SPU_STATEMENT_CALL)
            add_words(words, at->text);
    end = spu_program_outermost(revision->program, end);
    const char *source = g_bytes_get_data(revision->source, NULL);
    g_autofree char *text = g_strndup(source + begin->begin, MAX(end->end, begin->begin) - begin->begin);
    add_words(words, text);
}

/* Whether @text, a definition, makes one of @words stand for code. A plain value is guarded by what it comes to. */
static bool defines_used_macro(const char *text, GHashTable *words)
{
    bool is_of_cpp = *text == '#';
    g_free(spu_take_name(&text));
    g_autofree char *name = spu_take_name(&text);
    g_autofree char *word = name ? g_ascii_strdown(name, -1) : NULL;
    return word && g_hash_table_contains(words, word) && (!is_of_cpp || *text == '(' || strchr(text, ','));
}

/* The statements show neither a header's directives nor which arm of cpp's holds, so the text is read. */
static void add_cpp_conditions(Guard *self, const char *source, GHashTable *words)
{
    g_auto(GStrv) lines = g_strsplit_set(source, "\r\n", 0);
    g_autoptr(GPtrArray) around = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        const char *word = *g_strchug(*line) == '#' ? *line + strspn(*line, "# \t") : "";
        if (g_str_has_prefix(word, "if") || g_str_has_prefix(word, "elif"))
            g_ptr_array_add(around, (gpointer)word);
        while (g_str_has_prefix(word, "endif") && around->len &&
               *(const char *)g_ptr_array_steal_index(around, around->len - 1) != 'i')
            continue;
        for (guint i = 0; i < around->len && g_str_has_prefix(word, "define") && defines_used_macro(*line, words);
             i++) {
            const char *test = around->pdata[i];
            test += strspn(test, G_CSET_a_2_z);
            add_names(self, test, false);
            for (char *name; (name = spu_take_name(&test));)
                g_hash_table_add(self->is_tested_by_cpp, name);
        }
    }
}

static void add_conditions_of_files(Guard *self, GHashTable *words)
{
    const GPtrArray *files = self->revision->program->files;
    gsize size;
    const char *source = g_bytes_get_data(self->revision->source, &size);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = i == 0 ? g_strndup(source, size) : NULL;
        if (text || g_file_get_contents(files->pdata[i], &text, NULL, NULL))
            add_cpp_conditions(self, text, words);
    }
    g_hash_table_remove(self->is_tested_by_cpp, "defined");
}

static void guard_all(Guard *self, const GPtrArray *directives)
{
    for (guint i = 0; i < directives->len; i++) {
        const SpuStatement *directive = directives->pdata[i];
        if (opens(directive))
            guard_condition(self, directive);
        else if (directive->parent != SPU_NONE)
            add_names(self, strchr(directive->text, ' '), strstr(directive->text, "def ") != NULL);
    }
}

/* A condition far from the code may choose a macro that it uses, or a constant that it loads. */
static void guard_chosen_definitions(Guard *self, const GArray *functions)
{
    const SpuProgram *program = self->revision->program;
    const SpuSite *site = self->rewrite->site;
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < functions->len; i++) {
        const SpuFunction *function =
            &self->rewrite->revision->analysis->flow->functions[g_array_index(functions, gint32, i)];
        add_written_words(self, site ? MAX(site->first, function->first) : function->first,
                          site ? MIN(site->last, function->last) : function->last, words);
    }
    for (const SpuStatement *at = program->statements + program->n_statements; at-- > program->statements;)
        if (at->kind == SPU_STATEMENT_DEFINITION && defines_used_macro(at->text, words))
            add_words(words, at->text);
    if (spu_asm_runs_cpp(self->revision->options.path))
        add_conditions_of_files(self, words);
    g_autoptr(GPtrArray) around = g_ptr_array_new();
    for (const SpuStatement *at = program->statements; at < program->statements + program->n_statements; at++) {
        if (at->kind != SPU_STATEMENT_CONDITIONAL) {
            if (around->len &&
                ((at->kind == SPU_STATEMENT_DEFINITION && *at->text != '#' && defines_used_macro(at->text, words)) ||
                 is_loaded(self, at)))
                guard_all(self, around);
        } else if (!has_keyword(at, "end")) {
            g_ptr_array_add(around, (gpointer)at);
        } else {
            while (around->len && !has_keyword(g_ptr_array_steal_index(around, around->len - 1), "if"))
                continue;
        }
    }
}

/* The last value of a name says nothing of an earlier one. Inside new code, old operands have been written by value. */
static void guard_earlier_values(Guard *self, const char *name, const GArray *assignments)
{
    const SpuProgram *program = self->revision->program;
    for (guint i = 0; i < assignments->len; i++) {
        const SpuStatement *statement = &program->statements[g_array_index(assignments, gint32, i)];
        const char *value;
        g_autofree char *assigned = spu_assigned_name(statement, &value);
        add_names(self, value, false);
        if (i + 1 == assignments->len || statement->kind != SPU_STATEMENT_ASSIGNMENT || statement->parent != SPU_NONE ||
            strstr(value, name) ||
            spu_edit_map(self->edit, statement->begin) == spu_edit_map(self->edit, statement->end - 1))
            continue;
        g_autofree char *test = g_strdup_printf(".if %s != (%s)", name, value);
        g_autoptr(GString) lines = g_string_new(NULL);
        add_test(self, lines, test);
        if (lines->len)
            spu_edit_paste_after(self->edit, self->revision, statement, lines);
    }
}

static void guard_symbols(Guard *self, GString *lines)
{
    g_autoptr(GString) test = g_string_new(NULL);
    for (guint i = 0; i < self->names->len; i++) {
        const char *name = self->names->pdata[i];
        const SpuSymbol *symbol = spu_program_find_symbol(self->revision->program, name);
        const GArray *assignments = g_hash_table_lookup(self->assignments, name);
        if (assignments && (!symbol || symbol->section == SPU_SYMBOL_ABSOLUTE))
            guard_earlier_values(self, name, assignments);
        if (symbol && symbol->section == SPU_SYMBOL_ABSOLUTE) {
            const char *lead = test->len ? " || " : ".if ";
            if ((gint32)symbol->value < 0)
                g_string_append_printf(test, "%s(%s & 0xffffffff) != 0x%x", lead, name, symbol->value);
            else
                g_string_append_printf(test, "%s%s != %u", lead, name, symbol->value);
        } else if (!symbol && !assignments && g_hash_table_contains(self->is_tested, name)) {
            g_autofree char *defined = g_strconcat(".ifdef ", name, NULL);
            add_test(self, lines, defined);
        }
        if (test->len > MOST_TEST_COLUMNS || (test->len && i + 1 == self->names->len)) {
            add_test(self, lines, test->str);
            g_string_truncate(test, 0);
        }
    }
}

/* Only cpp knows what a name stands for, so it is asked. */
static void guard_macros(Guard *self, GString *lines)
{
    const SpuRevision *revision = self->revision;
    g_autoptr(GString) questions = g_string_new(NULL);
    for (guint i = 0; i < self->names->len; i++)
        g_string_append_printf(questions, ".ifb %s%s.endif%s", (const char *)self->names->pdata[i], self->ending,
                               self->ending);
    g_autoptr(SpuEdit) edit = spu_edit_new();
    spu_edit_append(edit, revision, questions);
    g_autoptr(GBytes) source = spu_edit_apply(edit, revision->source);
    g_autoptr(SpuObject) object = spu_assemble(source, &revision->options, NULL);
    guint asked = self->names->len;
    for (guint i = object ? object->n_statements : 0; asked > 0 && i-- > 0;) {
        const char *text = object->statements[i].text;
        if (!g_str_has_prefix(text, ".ifb"))
            continue;
        const char *name = self->names->pdata[--asked], *value = text + strlen(".ifb") + (text[strlen(".ifb")] == ' ');
        bool is_defined = !g_str_equal(name, value);
        g_autofree char *test = is_defined ? g_strdup_printf(".ifnc %s,%s", name, value)
                                           : g_strconcat("#ifdef ", name, " /* was undefined */", NULL);
        if (is_defined ? !strchr(value, ',') : g_hash_table_contains(self->is_tested_by_cpp, name))
            add_test(self, lines, test);
    }
}

/* The operand as a term of a test: by its names if one of them is a variable, else by its number. */
static char *spell_term(const Guard *self, const char *operand, guint reg)
{
    if (!mentions_any(self->variables, operand))
        return g_strdup_printf("%u", reg);
    operand += *operand == '$';
    return g_strdup_printf(strpbrk(operand, "+-*/%<>&|^!= ") ? "(%s)" : "%s", operand);
}

/* Adds the registers of the instruction at @address, as terms, to @used, and the one that it writes to @written. */
static void add_terms(const Guard *self, guint32 address, GHashTable *used, GHashTable *written)
{
    const SpuProgram *program = self->rewrite->revision->program;
    const SpuStatement *statement = spu_program_statement(program, address);
    const SpuInsn *insn = spu_program_insn(program, address);
    if (!spu_program_is_code(program, address) || spu_insn_is_nop(insn))
        return;
    char *operands[SPU_MAX_OPERANDS];
    spu_split_operands(insn, statement && statement->kind == SPU_STATEMENT_INSTRUCTION ? statement->text : NULL,
                       operands);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++) {
        SpuOperand operand = spu_ops[insn->op].operands[i];
        if (operand != SPU_OPERAND_NONE && operand <= SPU_OPERAND_BASE) {
            guint reg = (guint)spu_operand_extract(insn->op, operand, insn->word);
            g_hash_table_insert(used, spell_term(self, operands[i], reg), GUINT_TO_POINTER(reg));
            if (reg == insn->write)
                g_hash_table_insert(written, spell_term(self, operands[i], reg), GUINT_TO_POINTER(reg));
        }
        g_free(operands[i]);
    }
}

static void add_clashes(GHashTable *written, GHashTable *used, GHashTable *clashes)
{
    g_autoptr(GList) firsts = g_hash_table_get_keys(written), seconds = g_hash_table_get_keys(used);
    for (const GList *first = firsts; first; first = first->next) {
        for (const GList *second = seconds; second; second = second->next) {
            bool is_ordered = strcmp(first->data, second->data) > 0;
            const char *high = is_ordered ? first->data : second->data, *low = is_ordered ? second->data : first->data;
            if (g_hash_table_lookup(written, first->data) != g_hash_table_lookup(used, second->data) &&
                !(g_ascii_isdigit(*high) && g_ascii_isdigit(*low)))
                g_hash_table_add(clashes, g_strconcat(high, " == ", low, NULL));
        }
    }
}

/* The words that a move takes or passes; @end is past the last. */
static void find_way(const SpuRewrite *rewrite, guint32 *first, guint32 *end)
{
    *first = G_MAXUINT32;
    *end = 0;
    for (guint i = 0; i < rewrite->stretches->len; i++) {
        const SpuStretch *stretch = rewrite->stretches->pdata[i];
        bool is_ahead = stretch->kind == SPU_STRETCH_INSERT && stretch->where != SPU_INSERT_AFTER;
        bool is_behind = stretch->kind == SPU_STRETCH_INSERT && !is_ahead;
        *first = MIN(*first, stretch->first + 4 * is_behind);
        *end = MAX(*end, stretch->last + 4 * !is_ahead);
    }
}

static bool is_removed(const SpuRewrite *rewrite, guint32 address)
{
    for (guint i = 0; i < rewrite->stretches->len; i++) {
        const SpuStretch *stretch = rewrite->stretches->pdata[i];
        if (stretch->kind == SPU_STRETCH_REMOVE && address >= stretch->first && address <= stretch->last)
            return true;
    }
    return false;
}

/* What moves must not come to write a register of what it passes, nor that one of its own. */
static void guard_pairs(const Guard *self, GString *lines)
{
    GHashTable *used[2], *written[2]; /* of what is passed, and of what moves */
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) clashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < 2; i++) {
        g_ptr_array_add(tables, used[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
        g_ptr_array_add(tables, written[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
    }
    guint32 first, end;
    find_way(self->rewrite, &first, &end);
    for (guint32 at = first; at < end; at += 4)
        add_terms(self, at, used[is_removed(self->rewrite, at)], written[is_removed(self->rewrite, at)]);
    add_clashes(written[0], used[1], clashes);
    add_clashes(written[1], used[0], clashes);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(clashes), (GCompareFunc)strcmp);
    g_autoptr(GString) test = g_string_new(NULL);
    for (const GList *clash = sorted; clash; clash = clash->next) {
        g_string_append_printf(test, "%s%s", test->len ? " || " : ".if ", (const char *)clash->data);
        if (test->len > MOST_TEST_COLUMNS || !clash->next) {
            add_test(self, lines, test->str);
            g_string_truncate(test, 0);
        }
    }
}

/* Those from -D, those that are assigned under a condition or more than once, and those that are made of any. A move
 * that relies on more than two registers being two takes every variable for a switch. */
static void find_switches(Guard *self)
{
    const SpuProgram *program = self->revision->program;
    for (const char *const *define = self->revision->options.defines; define && *define; define++)
        g_hash_table_add(self->switches, g_strndup(*define, strcspn(*define, "=")));
    gint depth = 0;
    for (const SpuStatement *at = program->statements; at < program->statements + program->n_statements; at++) {
        const char *value;
        g_autofree char *name = spu_assigned_name(at, &value);
        depth += at->kind == SPU_STATEMENT_CONDITIONAL ? opens(at) - closes(at) : 0;
        if (!name)
            continue;
        bool is_set = at->kind == SPU_STATEMENT_ASSIGNMENT && g_ascii_strncasecmp(at->text, ".eq", 3) != 0;
        bool is_variable = is_set || mentions_any(self->variables, value);
        if (depth > 0 || mentions_any(self->switches, value) ||
            ((const GArray *)g_hash_table_lookup(self->assignments, name))->len > 1 ||
            (is_variable && !(self->rewrite->flags & SPU_WRITING_ANY_SETTING)))
            g_hash_table_add(self->switches, g_steal_pointer(&name));
        else if (is_variable)
            g_hash_table_add(self->variables, g_steal_pointer(&name));
    }
}

void spu_guard_settings(const SpuRewrite *rewrite, const SpuRevision *revision, SpuEdit *edit)
{
    g_autoptr(GHashTable) assignments = spu_assignments_new(revision->program);
    g_autoptr(GHashTable) is_named = g_hash_table_new(g_str_hash, g_str_equal),
                          is_tested = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) switches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL), is_guarded = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) is_tested_by_cpp = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) functions = find_functions(rewrite);
    g_autoptr(GString) lines = g_string_new(NULL);
    Guard self = {rewrite,     revision, edit,       spu_line_ending(revision->source, 0),
                  assignments, names,    is_named,   is_tested,
                  switches,    loaded,   is_guarded, is_tested_by_cpp,
                  variables};
    bool has_any_setting = rewrite->flags & SPU_WRITING_ANY_SETTING;
    find_switches(&self);
    if (!has_any_setting || g_hash_table_size(switches) > 0)
        gather_names(&self, functions);
    guard_chosen_definitions(&self, functions);
    if (!has_any_setting)
        guard_conditions(&self, functions);
    guard_symbols(&self, lines);
    if (g_hash_table_size(variables) > 0)
        guard_pairs(&self, lines);
    if (names->len > 0 && spu_asm_runs_cpp(revision->options.path))
        guard_macros(&self, lines);
    if (lines->len)
        spu_edit_append(edit, revision, g_string_prepend(g_string_prepend(lines, self.ending), HEADING));
}
