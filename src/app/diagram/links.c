#include "app/diagram/links.h"

#include "advice/explain.h"
#include "app/support/wording.h"

#define MAX_LINES_LISTED 8

static void add_sentence(GString *out, SpuPhrase *phrase)
{
    g_autofree char *text = spu_phrase_take_text(phrase);
    if (text)
        g_string_append_printf(out, "%s• %s", out->len ? "\n" : "", text);
}

/* The explanations are clauses whose subject is the instruction. */
static void add_clause(GString *out, const SpuEvent *event, SpuPhrase *clause)
{
    g_autofree char *text = spu_phrase_take_text(clause);
    if (text)
        g_string_append_printf(out, "%s%s• %s %s", out->len ? "\n" : "", spu_direction_mark(),
                               spu_ops[event->step.insn.op].mnemonic, text);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

/* Turns @events (guint) into their lines, and returns how many different ones it has put in @list. */
static guint list_lines(const SpuProgram *program, const SpuTimeline *timeline, GArray *events, GString *list)
{
    guint *lines = (guint *)(void *)events->data, count = 0;
    for (guint i = 0; i < events->len; i++)
        lines[i] = spu_program_line(program, timeline->events[lines[i]].step.origin);
    g_array_sort(events, compare_lines);
    for (guint i = 0; i < events->len && count <= MAX_LINES_LISTED; i++) {
        if (i > 0 && lines[i] == lines[i - 1])
            continue;
        if (++count > MAX_LINES_LISTED)
            g_string_append(list, ", …");
        else
            g_string_append_printf(list, "%s%u", list->len ? ", " : "", lines[i]);
    }
    return count;
}

static SpuPhrase *name_producers(const SpuProgram *program, const SpuTimeline *timeline, guint index)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint slot = 0; slot < SPU_MAX_READS; slot++) {
        gint32 producer = spu_timeline_producer(timeline, index, slot);
        if (producer >= 0)
            g_array_append_val(events, producer);
    }
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = list_lines(program, timeline, events, list);
    return count
               ? spu_phrase_new_plural(count, "Needs the result of line %s", "Needs the results of lines %s", list->str)
               : NULL;
}

static SpuPhrase *name_consumers(const SpuProgram *program, const SpuTimeline *timeline, guint index)
{
    g_autoptr(GArray) events = spu_timeline_consumers(timeline, index);
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = list_lines(program, timeline, events, list);
    return count ? spu_phrase_new_plural(count, "Line %s needs its result", "Lines %s need its result", list->str)
                 : NULL;
}

char *spu_describe_links(const SpuProgram *program, const SpuTimeline *timeline, guint index)
{
    GString *out = g_string_new(NULL);
    add_clause(out, &timeline->events[index], spu_explain_stall(program, timeline, index));
    add_clause(out, &timeline->events[index], spu_explain_pairing(program, timeline, index));
    add_sentence(out, name_producers(program, timeline, index));
    add_sentence(out, name_consumers(program, timeline, index));
    return g_string_free(out, out->len == 0);
}
