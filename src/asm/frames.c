#include "asm/frames.h"

#include "asm/conditional.h"
#include "asm/parser.h"
#include "asm/sections.h"

typedef struct {
    AsmExpansion expansion; /* without a body for a file */
    guint64 pass;
    guint next; /* in the body */
    /* Reads the file, or else what @origin became when arguments were put into it. */
    AsmScanner scanner;
    const Clause *origin;
    GString *substituted;
    gint32 parent;
    const Clause *call; /* that the last clause named, and its statement */
    gint32 call_statement;
    guint outer_conditions;
} Frame;

struct Frames {
    Frame stack[1 + SPU_MAX_INCLUDE_DEPTH + SPU_MAX_MACRO_DEPTH + 1];
    guint depth, n_files;
};

void asm_frames_init(Assembler *self)
{
    self->frames = g_new0(Frames, 1);
}

static Frame *top(const Assembler *self)
{
    return &self->frames->stack[self->frames->depth - 1];
}

static void expansion_clear(AsmExpansion *expansion)
{
    asm_bindings_clear(&expansion->bindings);
    g_clear_pointer(&expansion->choices, g_ptr_array_unref);
}

void asm_frames_free(Frames *frames)
{
    for (guint i = 0; i < G_N_ELEMENTS(frames->stack); i++) {
        expansion_clear(&frames->stack[i].expansion);
        asm_scanner_clear(&frames->stack[i].scanner);
        if (frames->stack[i].substituted)
            g_string_free(frames->stack[i].substituted, TRUE);
    }
    g_free(frames);
}

/* A slot keeps its buffers from one frame to the next. */
static Frame *push(Assembler *self, AsmExpansion expansion)
{
    Frame *frame = &self->frames->stack[self->frames->depth++];
    *frame = (Frame){expansion, .scanner.buffer = frame->scanner.buffer,
                     .substituted = frame->substituted ? frame->substituted : g_string_new(NULL),
                     .parent = self->statement, .outer_conditions = self->conditions->len};
    return frame;
}

static void pop(Assembler *self)
{
    Frame *frame = top(self);
    if (!frame->expansion.body) {
        self->frames->n_files--;
        asm_report_oddities(self, &frame->scanner);
    }
    expansion_clear(&frame->expansion);
    self->frames->depth--;
}

bool asm_push_file(Assembler *self, guint32 file)
{
    const SourceFile *source = asm_sources_file(self->assembly->sources, file);
    if (self->frames->n_files > SPU_MAX_INCLUDE_DEPTH)
        return asm_abandon(self, asm_statement_spot(self),
                           N_("includes nest deeper than the limit of %u here; does a file include itself?"),
                           SPU_MAX_INCLUDE_DEPTH);
    if (!asm_spend(self, 0, source->length))
        return false;
    self->frames->n_files++;
    asm_scanner_start(&push(self, (AsmExpansion){0})->scanner, source->text, source->length, file);
    return true;
}

static void begin_pass(Frame *frame)
{
    frame->next = 0;
    frame->call = NULL;
    if (frame->expansion.choices)
        frame->expansion.bindings.values->pdata[0] = frame->expansion.choices->pdata[frame->pass];
}

bool asm_push_expansion(Assembler *self, AsmExpansion expansion)
{
    if (self->frames->depth - self->frames->n_files > SPU_MAX_MACRO_DEPTH)
        asm_abandon(self, asm_statement_spot(self),
                    N_("macros, repeats and conditions nest deeper than the limit of %u here; does a macro call "
                       "itself without end?"),
                    SPU_MAX_MACRO_DEPTH);
    if (self->abandoned || !asm_spend(self, MIN(expansion.passes, G_MAXUINT32), 0) || !expansion.passes ||
        !expansion.body->len) {
        expansion_clear(&expansion);
        return !self->abandoned;
    }
    begin_pass(push(self, expansion));
    return true;
}

/* An argument may hold a label or a semicolon, and so make several clauses of one. */
static bool next_substituted(Frame *frame, Clause *clause)
{
    const Clause *origin = frame->origin;
    if (!origin || !asm_scanner_next(&frame->scanner, clause)) {
        frame->origin = NULL;
        return false;
    }
    bool is_alone = !(clause->flags & CLAUSE_CONTINUES_LINE) &&
                    frame->scanner.at + strspn(frame->scanner.at, " ;") == frame->scanner.end;
    clause->call = origin->call || is_alone ? origin->call : origin;
    clause->file = origin->file;
    clause->line = origin->line;
    clause->begin = origin->begin;
    clause->end = origin->end;
    clause->flags |= origin->flags & CLAUSE_AFTER_SEMICOLON;
    return true;
}

static bool next_of_body(Assembler *self, Frame *frame)
{
    const AsmExpansion *expansion = &frame->expansion;
    while (!next_substituted(frame, &self->clause)) {
        if (frame->next == expansion->body->len)
            return false;
        const Clause *clause = &g_array_index(expansion->body, Clause, frame->next++);
        if (!asm_spend(self, 0, clause->length))
            return false;
        if (!asm_substitute(self, clause, &expansion->bindings, frame->substituted)) {
            self->clause = *clause;
            break;
        }
        if (!asm_spend(self, 0, frame->substituted->len))
            return false;
        asm_scanner_start(&frame->scanner, frame->substituted->str, frame->substituted->len, clause->file);
        frame->origin = clause;
    }
    return true;
}

bool asm_next_clause_of_frame(Assembler *self)
{
    Frame *frame = top(self);
    return (frame->expansion.body ? next_of_body(self, frame) : asm_scanner_next(&frame->scanner, &self->clause)) &&
           asm_spend(self, 1, 0);
}

bool asm_next_clause(Assembler *self)
{
    while (self->frames->depth > 0 && !self->abandoned) {
        Frame *frame = top(self);
        if (!self->ended && asm_next_clause_of_frame(self))
            return true;
        if (frame->expansion.is_macro || self->frames->depth == 1)
            asm_close_conditions(self, frame->outer_conditions, !self->ended);
        if (!self->ended && ++frame->pass < frame->expansion.passes)
            begin_pass(frame);
        else
            pop(self);
    }
    return false;
}

static gint32 add_statement(Assembler *self, const Clause *clause, SpuStatementKind kind, gint32 parent)
{
    const char *text = clause->flags & CLAUSE_NOT_ASCII
                           ? asm_keep_text(self, clause->text)
                           : g_string_chunk_insert_len(self->object->strings, clause->text, clause->length);
    *spu_object_add_statement(self->object) = (SpuStatement){
        .text = text,
        .file = clause->file,
        .line = clause->line,
        .begin = clause->begin,
        .end = clause->end,
        .parent = parent,
        .section = self->here->section,
        .offset = asm_offset(self),
        .kind = kind,
    };
    return (gint32)self->object->n_statements - 1;
}

void asm_list_clause(Assembler *self, SpuStatementKind kind)
{
    Frame *frame = top(self);
    const Clause *call = self->clause.call;
    if (call && call != frame->call) {
        frame->call_statement = add_statement(self, call, SPU_STATEMENT_CALL, frame->parent);
        asm_spend(self, 1, call->length);
    }
    frame->call = call;
    self->statement = add_statement(self, &self->clause, kind, call ? frame->call_statement : frame->parent);
}

MacroBindings *asm_macro_bindings(const Assembler *self)
{
    for (guint i = self->frames->depth; i-- > 0;)
        if (self->frames->stack[i].expansion.is_macro)
            return &self->frames->stack[i].expansion.bindings;
    return NULL;
}

bool asm_leave_expansion(Assembler *self)
{
    /* As in GNU as, inside a repeat it is the repeat that ends. */
    if (self->frames->depth == 1 || !top(self)->expansion.body)
        return false;
    asm_close_conditions(self, top(self)->outer_conditions, false);
    pop(self);
    return true;
}

gint32 asm_parse_included_file(Assembler *self)
{
    Spot spot = asm_token_spot(self);
    AsmSources *sources = self->assembly->sources;
    const char *name = asm_parse_string(self);
    /* A search of the disk takes as long as this many statements. */
    const guint cost = 100;
    if (!name || !asm_spend(self, cost, 0))
        return SPU_NONE;
    g_autofree char *path = asm_sources_find(sources, self->clause.file, name);
    if (!path) {
        SpuPosition position = asm_position(self, spot);
        asm_sources_report_missing(name, &position, self->messages);
        /* Every line that needs the file would fail too, and bury the cause. */
        self->abandoned = true;
        return SPU_NONE;
    }
    SpuPosition position = {.file = asm_sources_file(sources, self->clause.file)->path, .line = self->clause.line};
    gint32 file = asm_sources_load(sources, path, &position, self->messages);
    self->abandoned |= file == SPU_NONE;
    return file;
}
