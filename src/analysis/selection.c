#include "analysis/selection.h"

#include <math.h>

#define MOST_LOOPS_LISTED 40
#define KERNEL_ROLE "_kernel"

static bool note_gives_pixels(const SpuStatement *statement)
{
    return statement->kind == SPU_STATEMENT_NOTE && g_ascii_isdigit(statement->text[strspn(statement->text, " ")]);
}

const SpuStatement *spu_selection_note(const SpuAnalysis *analysis, const SpuSelection *selection)
{
    const SpuProgram *program = analysis->program;
    const SpuStatement *first = spu_program_statement(program, selection->first);
    if (!first || selection->first > selection->last)
        return NULL;
    const SpuStatement *after = first + 1;
    if (after < program->statements + program->n_statements && after->line == first->line && note_gives_pixels(after))
        return after;
    for (const SpuStatement *at = first; at-- > program->statements;) {
        if (at->kind == SPU_STATEMENT_INSTRUCTION || at->kind == SPU_STATEMENT_DATA)
            break;
        if (note_gives_pixels(at))
            return at;
    }
    return NULL;
}

static void read_note(const SpuAnalysis *analysis, SpuSelection *selection)
{
    const SpuStatement *note = spu_selection_note(analysis, selection);
    if (!note)
        return;
    char *rest;
    double pixels = g_ascii_strtod(note->text, &rest);
    if (pixels <= 0 || !isfinite(pixels))
        return;
    rest += strspn(rest, " ");
    gsize length = strcspn(rest, " ,;/");
    if (length > 1 && pixels != 1 && g_ascii_tolower(rest[length - 1]) == 's')
        length--;
    g_autofree char *unit = g_strndup(rest, length);
    selection->pixels = pixels;
    if (length && g_ascii_strcasecmp(unit, "pixel") != 0)
        selection->unit = g_intern_string(unit);
}

static SpuSelection select_range(const SpuAnalysis *analysis, SpuSelectionKind kind, const char *label, guint32 first,
                                 guint32 last)
{
    SpuSelection selection = {.kind = kind, .label = label, .first = first, .last = last, .pixels = 1};
    if (first > last)
        return selection;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, first);
    selection.first_line = spu_program_line(analysis->program, first);
    selection.last_line = spu_program_line(analysis->program, last);
    if (loop && loop->first == first && loop->last == last && kind != SPU_SELECTION_FILE)
        selection.loop = loop;
    /* A note at a loop's top is that loop's, not that of a function or file that begins there too. */
    if (selection.loop || !loop || loop->first != first)
        read_note(analysis, &selection);
    return selection;
}

SpuSelection spu_selection_of_file(const SpuAnalysis *analysis)
{
    const SpuTimeline *straight = analysis->straight;
    if (!straight->n_events)
        return select_range(analysis, SPU_SELECTION_FILE, NULL, 4, 0);
    return select_range(analysis, SPU_SELECTION_FILE, NULL, straight->events[0].step.address,
                        straight->events[straight->n_events - 1].step.address);
}

SpuSelection spu_selection_of_loop(const SpuAnalysis *analysis, const SpuLoop *loop)
{
    return select_range(analysis, SPU_SELECTION_LOOP, loop->label, loop->first, loop->last);
}

SpuSelection spu_selection_of_function(const SpuAnalysis *analysis, const SpuFunction *function)
{
    return select_range(analysis, SPU_SELECTION_FUNCTION, function->name, function->first, function->last);
}

bool spu_selection_has(const SpuAnalysis *analysis, const SpuSelection *selection, guint32 address)
{
    if (spu_selection_is_range(selection))
        return selection->first <= address && address <= selection->last;
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    return block && spu_flow_loop_has_block(analysis->flow, selection->loop, block);
}

/* Optimize names a kernel ".Lloop_kernel", and leaves beside it the loop as it was, which is often longer. */
static bool is_kernel(const SpuLoop *loop)
{
    const char *role = g_str_has_prefix(loop->label, ".L") ? g_strrstr(loop->label, KERNEL_ROLE) : NULL;
    return role && role[strlen(KERNEL_ROLE) + strspn(role + strlen(KERNEL_ROLE), "0123456789")] == '\0';
}

static gint compare_heat(gconstpointer first, gconstpointer second)
{
    const SpuLoop *a = *(const SpuLoop *const *)first, *b = *(const SpuLoop *const *)second;
    if (a->is_innermost != b->is_innermost)
        return b->is_innermost - a->is_innermost;
    if (a->depth != b->depth)
        return (gint)b->depth - (gint)a->depth;
    if (is_kernel(a) != is_kernel(b))
        return is_kernel(b) - is_kernel(a);
    return (gint)b->n_instructions - (gint)a->n_instructions;
}

GPtrArray *spu_loops_by_heat(const SpuAnalysis *analysis)
{
    GPtrArray *loops = g_ptr_array_sized_new(analysis->flow->n_loops);
    for (guint i = 0; i < analysis->flow->n_loops; i++)
        g_ptr_array_add(loops, &analysis->flow->loops[i]);
    g_ptr_array_sort(loops, compare_heat);
    return loops;
}

SpuSelection spu_selection_of_hottest(const SpuAnalysis *analysis)
{
    g_autoptr(GPtrArray) loops = spu_loops_by_heat(analysis);
    return loops->len ? spu_selection_of_loop(analysis, loops->pdata[0]) : spu_selection_of_file(analysis);
}

static guint32 address_named(const SpuProgram *program, const char *label)
{
    const SpuSymbol *symbol = spu_program_find_symbol(program, label);
    guint64 number;
    if (symbol && symbol->section >= 0)
        return symbol->value;
    if (g_ascii_strncasecmp(label, "0x", 2) == 0 &&
        g_ascii_string_to_unsigned(label + 2, 16, 0, SPU_ADDRESS_MASK, &number, NULL))
        return (guint32)number;
    return SPU_NO_ADDRESS;
}

/* Loops share a name where numeric labels, or static functions, do. Gives the first of them from @from on, or NULL. */
static const SpuLoop *find_loop_called(const SpuFlow *flow, const SpuLoop *from, const char *label)
{
    for (const SpuLoop *loop = from; loop < flow->loops + flow->n_loops; loop++)
        if (g_str_equal(loop->label, label))
            return loop;
    return NULL;
}

static void warn_of_namesake(const SpuAnalysis *analysis, const SpuLoop *loop, SpuMessages *messages)
{
    const SpuLoop *other = find_loop_called(analysis->flow, loop + 1, loop->label);
    SpuPosition position = spu_program_position(analysis->program, loop->first);
    if (other)
        spu_warning(messages, "ambiguous-label", &position,
                    N_("this is the first of several loops called %s; for the one on line %u, give its address, 0x%x"),
                    loop->label, spu_program_line(analysis->program, other->first), other->first);
}

static bool report_unknown(const SpuAnalysis *analysis, const char *label, SpuMessages *messages)
{
    const SpuFlow *flow = analysis->flow;
    SpuPosition position = {.file = analysis->program->files->pdata[0]};
    if (!flow->n_loops)
        return spu_error(messages, "unknown-label", &position,
                         N_("no loop or function is called %s, and the file has no loops; choose lines instead"),
                         label);
    g_autoptr(GString) names = g_string_new(flow->loops[0].label);
    for (const SpuLoop *loop = flow->loops + 1; loop < flow->loops + MIN(flow->n_loops, MOST_LOOPS_LISTED); loop++) {
        if (find_loop_called(flow, flow->loops, loop->label) == loop)
            g_string_append_printf(names, ", %s", loop->label);
        else
            g_string_append_printf(names, ", 0x%x", loop->first);
    }
    if (flow->n_loops > MOST_LOOPS_LISTED)
        g_string_append(names, ", …");
    return spu_error(messages, "unknown-label", &position,
                     N_("no loop or function is called %s; choose one of these loops: %s"), label, names->str);
}

bool spu_selection_find(const SpuAnalysis *analysis, const char *label, SpuSelection *selection, SpuMessages *messages)
{
    const SpuFlow *flow = analysis->flow;
    const SpuSymbol *symbol = spu_program_find_symbol(analysis->program, label);
    guint32 address = address_named(analysis->program, label);
    for (guint i = 0; i < flow->n_loops; i++) {
        if (flow->loops[i].first == address || g_str_equal(flow->loops[i].label, label)) {
            *selection = spu_selection_of_loop(analysis, &flow->loops[i]);
            if (symbol)
                selection->label = symbol->name;
            if (g_str_equal(flow->loops[i].label, label))
                warn_of_namesake(analysis, &flow->loops[i], messages);
            return true;
        }
    }
    const SpuBlock *block = spu_flow_block_at(flow, address);
    if (!block || flow->functions[block->function].first != address)
        return report_unknown(analysis, label, messages);
    *selection = spu_selection_of_function(analysis, &flow->functions[block->function]);
    return true;
}

bool spu_selection_of_lines(const SpuAnalysis *analysis, guint first_line, guint last_line, SpuSelection *selection,
                            SpuMessages *messages)
{
    guint32 first = SPU_NO_ADDRESS, last = 0;
    SpuPosition position = {.file = analysis->program->files->pdata[0], .line = first_line};
    for (guint i = 0, previous = 0; i < analysis->straight->n_events; i++) {
        guint32 address = analysis->straight->events[i].step.address;
        guint line = spu_program_line(analysis->program, address);
        if (line < first_line || line > last_line)
            continue;
        if (first != SPU_NO_ADDRESS && i != previous + 1)
            return spu_error(messages, "no-instruction", &position,
                             N_("the instructions of lines %u to %u are in sections that lie apart; choose lines "
                                "within one section"),
                             first_line, last_line);
        first = MIN(first, address);
        last = address;
        previous = i;
    }
    if (first == SPU_NO_ADDRESS)
        return spu_error(messages, "no-instruction", &position,
                         N_("lines %u to %u hold no instruction; choose other lines"), first_line, last_line);
    *selection = select_range(analysis, SPU_SELECTION_LINES, NULL, first, last);
    return true;
}
