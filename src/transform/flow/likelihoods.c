#include "transform/flow/likelihoods.h"

#include "base/file.h"

#include <json-glib/json-glib.h>

#define LOOP_GOES_ON 0.9

typedef struct {
    guint64 cycles, entries;   /* of the line that starts here */
    guint64 executions, taken; /* of a branch */
} WordCount;

struct SpuLikelihoods {
    guint n_words;
    WordCount of[]; /* by address / 4 */
};

static SpuLikelihoods *likelihoods_new(const SpuProgram *program)
{
    SpuLikelihoods *self = g_atomic_rc_box_alloc0(sizeof *self + program->n_words * sizeof(WordCount));
    self->n_words = program->n_words;
    return self;
}

SpuLikelihoods *spu_likelihoods_ref(SpuLikelihoods *self)
{
    return self ? g_atomic_rc_box_acquire(self) : NULL;
}

void spu_likelihoods_unref(SpuLikelihoods *self)
{
    if (self)
        g_atomic_rc_box_release(self);
}

static const SpuStatement *line_at(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement =
        spu_program_is_code(program, address) ? spu_program_statement(program, address) : NULL;
    return statement ? spu_program_outermost(program, statement) : NULL;
}

static bool have_one_name(const char *path, const char *other_path)
{
    g_autofree char *name = g_path_get_basename(path), *other_name = g_path_get_basename(other_path);
    return g_str_equal(name, other_name);
}

/* A row has the sum over its line, which says nothing of one among several branches. */
static void count_line(SpuLikelihoods *self, const SpuProgram *program, guint32 first, const SpuProfileRow *row)
{
    guint32 branch = SPU_NO_ADDRESS;
    guint n_branches = 0;
    self->of[first / 4] = (WordCount){.cycles = row->cycles, .entries = row->entries};
    for (guint32 at = first; line_at(program, at) && line_at(program, at)->line == row->line; at += 4) {
        if (spu_program_insn(program, at)->flags & SPU_IS_BRANCH) {
            branch = at;
            n_branches++;
        }
    }
    if (n_branches == 1 && row->taken <= row->entries) {
        self->of[branch / 4].executions = row->entries;
        self->of[branch / 4].taken = row->taken;
    }
}

/* Files of one name, in different folders, are told apart by their text. */
static char *key_of(guint line, const char *text)
{
    return g_strdup_printf("%u %s", line, text);
}

static SpuLikelihoods *of_rows(const GArray *rows, const SpuProgram *program)
{
    g_autoptr(GHashTable) by_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const SpuProfileRow *row = &g_array_index(rows, SpuProfileRow, i);
        if (row->file && row->name && have_one_name(row->file, program->files->pdata[0]))
            g_hash_table_insert(by_line, key_of(row->line, row->name), (gpointer)row);
    }
    g_autoptr(SpuLikelihoods) self = likelihoods_new(program);
    bool has_counts = false;
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuStatement *line = line_at(program, at);
        g_autofree char *key = line ? key_of(line->line, line->text) : NULL;
        const SpuProfileRow *row = key ? g_hash_table_lookup(by_line, key) : NULL;
        if (row) {
            count_line(self, program, at, row);
            g_hash_table_remove(by_line, key);
            has_counts = true;
        }
    }
    return has_counts ? g_steal_pointer(&self) : NULL;
}

SpuLikelihoods *spu_likelihoods_of_profile(const SpuProfile *profile, const SpuProgram *program)
{
    return of_rows(profile->rows[SPU_PROFILE_LINE], program);
}

static JsonNode *member_of(JsonNode *node, const char *key)
{
    return node && JSON_NODE_HOLDS_OBJECT(node) ? json_object_get_member(json_node_get_object(node), key) : NULL;
}

static const char *text_of(JsonNode *row, const char *key)
{
    JsonNode *node = member_of(row, key);
    return node && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_string(node) : NULL;
}

static guint64 count_of(JsonNode *row, const char *key, guint64 fallback)
{
    JsonNode *node = member_of(row, key);
    return node && JSON_NODE_HOLDS_VALUE(node) && json_node_get_int(node) >= 0 ? (guint64)json_node_get_int(node)
                                                                               : fallback;
}

static void add_row(G_GNUC_UNUSED JsonArray *lines, G_GNUC_UNUSED guint index, JsonNode *node, gpointer rows)
{
    SpuProfileRow row = {.name = text_of(node, "name"),
                         .file = text_of(node, "file"),
                         .line = (guint)count_of(node, "line", 0),
                         .cycles = count_of(node, "cycles", 0),
                         .entries = count_of(node, "entries", 0),
                         .taken = count_of(node, "taken", G_MAXUINT64)};
    g_array_append_val((GArray *)rows, row);
}

SpuLikelihoods *spu_likelihoods_read(const char *path, const SpuProgram *program, SpuMessages *messages)
{
    g_autoptr(GBytes) bytes = spu_file_read(path, NULL, messages);
    if (!bytes)
        return NULL;
    g_autoptr(GBytes) text = spu_bytes_without_mark(bytes);
    g_autoptr(JsonParser) parser = json_parser_new_immutable();
    gsize length;
    const char *data = g_bytes_get_data(text, &length);
    bool is_json = length && json_parser_load_from_data(parser, data, (gssize)length, NULL);
    JsonNode *lines = is_json ? member_of(member_of(json_parser_get_root(parser), "profile"), "lines") : NULL;
    if (!lines || !JSON_NODE_HOLDS_ARRAY(lines)) {
        spu_error(messages, "bad-profile", &(SpuPosition){.file = path},
                  N_("this is not the report of a run; make one with “spuvis-cli run --format json”"));
        return NULL;
    }
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(SpuProfileRow));
    json_array_foreach_element(json_node_get_array(lines), add_row, rows);
    SpuLikelihoods *self = of_rows(rows, program);
    if (!self)
        spu_error(messages, "bad-profile", &(SpuPosition){.file = path},
                  N_("this run executed no line of %s as it is now; run that file again"),
                  (const char *)program->files->pdata[0]);
    return self;
}

/* The statement's offset after the edit, and whether the edit has left it alone. */
static bool survives(const SpuEdit *edit, const SpuStatement *statement, gsize *offset)
{
    *offset = spu_edit_map(edit, statement->end - 1);
    return *offset - spu_edit_map(edit, statement->end - 2) == 1;
}

SpuLikelihoods *spu_likelihoods_follow(const SpuLikelihoods *self, const SpuChange *change)
{
    if (!self)
        return NULL;
    const SpuProgram *before = change->before->program, *after = change->after->program;
    g_autoptr(GHashTable) by_end = g_hash_table_new(NULL, NULL);
    for (guint32 at = 0; at < 4 * after->n_words; at += 4)
        if (line_at(after, at))
            g_hash_table_insert(by_end, GSIZE_TO_POINTER(line_at(after, at)->end - 1), (gpointer)line_at(after, at));
    SpuLikelihoods *followed = likelihoods_new(after);
    for (guint32 at = 0; at < 4 * self->n_words; at += 4) {
        const WordCount *count = &self->of[at / 4];
        const SpuStatement *old = count->entries || count->executions ? line_at(before, at) : NULL;
        gsize end;
        const SpuStatement *now =
            old && survives(change->edit, old, &end) ? g_hash_table_lookup(by_end, GSIZE_TO_POINTER(end)) : NULL;
        if (now && at - old->offset < now->size && now->size == old->size)
            followed->of[(now->offset + at - old->offset) / 4] = *count;
    }
    return followed;
}

guint64 spu_likelihoods_cycles(const SpuLikelihoods *self, guint32 first, guint32 last)
{
    guint64 cycles = 0;
    for (guint word = first / 4; self && word <= last / 4 && word < self->n_words; word++)
        cycles += self->of[word].cycles;
    return cycles;
}

static WordCount count_at(const SpuLikelihoods *self, guint32 address)
{
    return self && address / 4 < self->n_words ? self->of[address / 4] : (WordCount){0};
}

double spu_likelihoods_trip_cycles(const SpuLikelihoods *self, const SpuFlow *flow, const SpuLoop *loop, guint32 head)
{
    WordCount count = count_at(self, head);
    if (!count.entries)
        return 0;
    guint64 cycles = 0;
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(flow, loop, block));)
        cycles += spu_likelihoods_cycles(self, block->first, block->last);
    return (double)cycles / (double)count.entries;
}

bool spu_likelihoods_measured(const SpuLikelihoods *self, guint32 address, double *taken)
{
    WordCount count = count_at(self, address);
    if (!count.executions)
        return false;
    *taken = (double)count.taken / (double)count.executions;
    return true;
}

static bool stays_in_loop(const SpuFlow *flow, guint32 branch, guint32 goal)
{
    const SpuLoop *loop = spu_flow_loop_at(flow, branch);
    const SpuBlock *block = goal == SPU_NO_ADDRESS ? NULL : spu_flow_block_at(flow, goal);
    return loop && block && spu_flow_loop_has_block(flow, loop, block);
}

bool spu_branch_can_leave_loop(const SpuAnalysis *analysis, guint32 address, bool *stays_if_taken)
{
    *stays_if_taken = stays_in_loop(analysis->flow, address, spu_program_target(analysis->program, address));
    return *stays_if_taken != stays_in_loop(analysis->flow, address, address + 4);
}

double spu_likelihoods_taken(const SpuLikelihoods *self, const SpuAnalysis *analysis, guint32 address)
{
    double taken;
    if (spu_likelihoods_measured(self, address, &taken))
        return taken;
    if (spu_analysis_is_taken(analysis, address))
        return 1;
    bool stays_if_taken;
    if (!spu_branch_can_leave_loop(analysis, address, &stays_if_taken))
        return 0.5;
    return stays_if_taken ? LOOP_GOES_ON : 1 - LOOP_GOES_ON;
}
