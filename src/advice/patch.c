#include "advice/remedy-private.h"

#include "edit/commands.h"
#include "rewrite/lines.h"

#define MOST_STATEMENTS_SKIPPED 16

SpuPatch spu_patch_begin(SpuRevision *revision)
{
    return (SpuPatch){.revision = revision, .edit = spu_edit_new()};
}

SpuChange *spu_patch_finish(SpuPatch *self)
{
    g_autoptr(SpuEdit) edit = g_steal_pointer(&self->edit);
    if (self->is_spoilt)
        return NULL;
    g_autoptr(SpuChange) change = spu_change_new(self->revision, g_steal_pointer(&edit), NULL);
    return change && spu_change_keeps_references(change, NULL) ? g_steal_pointer(&change) : NULL;
}

static bool is_written_here(const SpuStatement *statement)
{
    return statement && statement->parent == SPU_NONE && statement->file == 0;
}

/* The instruction or macro call, written in the file itself, that makes the word at @address. */
static const SpuStatement *maker_of(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    statement = statement ? spu_program_outermost(program, statement) : NULL;
    return is_written_here(statement) &&
                   (statement->kind == SPU_STATEMENT_INSTRUCTION || statement->kind == SPU_STATEMENT_CALL)
               ? statement
               : NULL;
}

static const SpuStatement *starting_at(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = maker_of(program, address);
    return statement && statement->offset == address ? statement : NULL;
}

static const SpuStatement *ending_at(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = maker_of(program, address - 4);
    return statement && statement->offset + statement->size == address ? statement : NULL;
}

bool spu_patch_can_insert(const SpuProgram *program, guint32 address)
{
    return starting_at(program, address) != NULL;
}

bool spu_patch_can_replace(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = starting_at(program, address);
    return statement && statement->kind == SPU_STATEMENT_INSTRUCTION;
}

/* @model, or if it has no operands, an instruction near it that has. */
static const SpuStatement *with_operands(const SpuProgram *program, const SpuStatement *model)
{
    const SpuStatement *end = model + MIN(MOST_STATEMENTS_SKIPPED, program->statements + program->n_statements - model);
    for (const SpuStatement *next = model; next < end; next++)
        if (next->kind == SPU_STATEMENT_INSTRUCTION && is_written_here(next) && strchr(next->text, ' '))
            return next;
    return model;
}

/* @text with its operands where @model has its own. */
static char *lay_out_like(const SpuPatch *self, const SpuStatement *model, const char *text)
{
    model = with_operands(self->revision->program, model);
    const char *source = g_bytes_get_data(self->revision->source, NULL), *operands = strchr(text, ' ');
    guint32 blank = model->begin;
    while (blank < model->end && source[blank] != ' ' && source[blank] != '\t')
        blank++;
    guint32 column = blank;
    while (column < model->end && source[column] == ' ')
        column++;
    if (!operands || blank == model->end)
        return g_strdup(text);
    int length = (int)(operands - text);
    g_autoptr(GString) spaced = g_string_new(operands);
    if (strstr(model->text, ", ") && !strstr(operands, ", "))
        g_string_replace(spaced, ",", ", ", 0);
    operands = spaced->str;
    if (source[blank] == '\t')
        return g_strdup_printf("%.*s\t%s", length, text, operands + 1);
    int width = column - blank > 1 ? (int)(column - model->begin) - 1 : 0;
    return g_strdup_printf("%-*.*s%s", width, length, text, operands);
}

static void insert_beside(SpuPatch *self, const SpuStatement *statement, bool after, const SpuStatement *model,
                          const char *text)
{
    if (!statement || !model) {
        self->is_spoilt = true;
        return;
    }
    g_autofree char *laid_out = lay_out_like(self, model, text);
    if (after)
        spu_edit_insert_after(self->edit, self->revision, statement, laid_out);
    else
        spu_edit_insert_before(self->edit, self->revision, statement, laid_out);
}

static void insert(SpuPatch *self, guint32 address, const char *text)
{
    const SpuProgram *program = self->revision->program;
    const SpuBlock *block = spu_flow_block_at(self->revision->analysis->flow, address);
    const SpuStatement *next = starting_at(program, address), *previous = ending_at(program, address);
    /* Within a block, a label stays with the branch that a hint names by it. */
    if (previous && block && block->first != address)
        insert_beside(self, previous, true, next ? next : previous, text);
    else
        insert_beside(self, next, false, next, text);
}

void spu_patch_insert_pair(SpuPatch *self, guint32 address, const char *text)
{
    insert(self, address, address % 8 == 0 ? "nop" : text);
    insert(self, address, address % 8 == 0 ? text : "nop");
}

static bool names_function(const SpuProgram *program, const SpuStatement *label)
{
    const SpuSymbol *symbol;
    for (guint i = 0; (symbol = spu_program_label_at(program, label->offset, i)); i++)
        if (symbol->statement == label - program->statements)
            return symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_FUNCTION);
    return false;
}

/* The first of the labels and notes that head the loop, after the function's own; NULL if there is none. */
static const SpuStatement *head_of(const SpuProgram *program, const SpuStatement *first)
{
    const SpuStatement *head = NULL;
    for (const SpuStatement *next = first; next && next > program->statements; next--) {
        const SpuStatement *statement = next - 1;
        if (statement->kind == SPU_STATEMENT_ANNOTATION)
            continue;
        bool is_label = statement->kind == SPU_STATEMENT_LABEL;
        if (!is_written_here(statement) ||
            (is_label ? names_function(program, statement) : !head || statement->kind != SPU_STATEMENT_NOTE))
            break;
        head = statement;
    }
    return head;
}

void spu_patch_insert_ahead(SpuPatch *self, const SpuLoop *loop, const char *text)
{
    const SpuStatement *first = starting_at(self->revision->program, loop->first);
    insert_beside(self, head_of(self->revision->program, first), false, first, text);
}

void spu_patch_insert_behind(SpuPatch *self, const SpuLoop *loop, const char *text)
{
    const SpuStatement *last = ending_at(self->revision->program, loop->last + 4);
    insert_beside(self, last, true, last, text);
}

void spu_patch_replace(SpuPatch *self, guint32 address, const char *text)
{
    const SpuStatement *statement = starting_at(self->revision->program, address);
    if (!spu_patch_can_replace(self->revision->program, address)) {
        self->is_spoilt = true;
    } else if (text) {
        g_autofree char *laid_out = lay_out_like(self, statement, text);
        spu_edit_splice(self->edit, statement->begin, statement->end, laid_out, -1);
    } else {
        spu_edit_remove(self->edit, self->revision, statement);
    }
}

char *spu_patch_label(SpuPatch *self, guint32 address, const char *stem)
{
    const SpuProgram *program = self->revision->program;
    const SpuSymbol *symbol, *usable = NULL;
    for (guint i = 0; (symbol = spu_program_label_at(program, address, i)); i++)
        if (symbol->statement != SPU_NONE && is_written_here(&program->statements[symbol->statement]) &&
            !g_ascii_isdigit(symbol->name[0]))
            usable = symbol;
    if (usable)
        return g_strdup(usable->name);

    char *name = spu_fresh_label(program, stem);
    g_autofree char *definition = g_strconcat(name, ":", NULL);
    const SpuStatement *statement = starting_at(program, address);
    insert_beside(self, statement, false, statement, definition);
    return name;
}
