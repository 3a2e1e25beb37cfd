#include "app/support/wording.h"

#include <math.h>

#define MAX_MESSAGES_IN_PHRASE 3
#define RIGHT_TO_LEFT_MARK "\xe2\x80\x8f"
#define SMALLEST_SHOWN_CYCLES 0.005 /* figures have two decimals at most */

char *spu_text_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(SpuPhrase) phrase = spu_phrase_new_valist(format, arguments);
    va_end(arguments);
    return spu_phrase_word(phrase, SPU_WORDING_ISOLATED);
}

const char *spu_direction_mark(void)
{
    return gtk_widget_get_default_direction() == GTK_TEXT_DIR_RTL ? RIGHT_TO_LEFT_MARK : "";
}

void spu_label_take_text(GtkLabel *label, char *text)
{
    if (g_strcmp0(gtk_label_get_text(label), text ? text : "") != 0)
        gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
    g_free(text);
}

void spu_label_take_phrase(GtkLabel *label, SpuPhrase *phrase)
{
    spu_label_take_text(label, spu_phrase_take_text(phrase));
}

static double rounded(double cycles)
{
    return round(cycles * 100) / 100;
}

SpuTone spu_tone_of_gain(double gain)
{
    if (fabs(gain) < SMALLEST_SHOWN_CYCLES)
        return SPU_TONE_PLAIN;
    return gain > 0 ? SPU_TONE_GOOD : SPU_TONE_WARNING;
}

/* A fraction takes the plural. */
static guint64 plural_count(double cycles)
{
    return cycles == 1 ? 1 : MAX(2, (guint64)cycles);
}

SpuPhrase *spu_phrase_of_cycles(double cycles)
{
    return spu_phrase_new_plural(plural_count(rounded(cycles)), "%.10g cycle", "%.10g cycles", rounded(cycles));
}

SpuPhrase *spu_phrase_of_gain(double gain)
{
    double size = rounded(fabs(gain));
    guint64 count = plural_count(size);
    switch (spu_tone_of_gain(gain)) {
    case SPU_TONE_GOOD:
        return spu_phrase_new_plural(count, "Saves %.10g cycle.", "Saves %.10g cycles.", size);
    case SPU_TONE_WARNING:
        return spu_phrase_new_plural(count, "Costs %.10g cycle.", "Costs %.10g cycles.", size);
    default:
        return spu_phrase_new(N_("The cycles stay the same."));
    }
}

static double growth_of_work(const SpuFigures *before, const SpuFigures *after)
{
    return before->stride && after->stride ? (double)after->stride / before->stride : 1;
}

double spu_gain_between(const SpuFigures *before, const SpuFigures *after)
{
    return spu_figures_cost(before) * growth_of_work(before, after) - spu_figures_cost(after);
}

SpuPhrase *spu_phrase_of_speed_up(const SpuFigures *before, const SpuFigures *after)
{
    double growth = growth_of_work(before, after);
    if (growth == 1)
        return NULL;
    /* Translators: a ratio of speeds, such as 2.5 or 0.8. Room is short. */
    return spu_phrase_new(N_("%.10g× as fast"), rounded(spu_figures_cost(before) * growth / spu_figures_cost(after)));
}

void spu_widget_set_tone(GtkWidget *widget, SpuTone tone)
{
    static const char *const classes[] = {
        [SPU_TONE_GOOD] = "success", [SPU_TONE_WARNING] = "warning", [SPU_TONE_BAD] = "error"};
    for (SpuTone each = SPU_TONE_GOOD; each <= SPU_TONE_BAD; each++) {
        if (each == tone)
            gtk_widget_add_css_class(widget, classes[each]);
        else
            gtk_widget_remove_css_class(widget, classes[each]);
    }
}

SpuPhrase *spu_phrase_of_more(guint count)
{
    return spu_phrase_new_plural(count, "And %u more.", "And %u more.", count);
}

char *spu_phrase_as_sentence(const SpuPhrase *phrase)
{
    /* Code at the start stays as it is, since it opens with the mark that isolates it. */
    char *text = spu_phrase_word(phrase, SPU_WORDING_ISOLATED);
    text[0] = g_ascii_toupper(text[0]);
    return text;
}

char *spu_describe_message(const SpuMessage *message)
{
    g_autofree char *name = message->file ? g_filename_display_basename(message->file) : NULL;
    g_autofree char *place = name && message->line ? g_strdup_printf("%s:%u", name, message->line) : g_strdup(name);
    g_autofree char *text = spu_phrase_take_text(
        spu_phrase_append(place ? spu_phrase_new("%s:", place) : NULL, spu_phrase_copy(message->text)));
    return g_strconcat(spu_direction_mark(), text, NULL);
}

SpuPhrase *spu_phrase_of_messages(const SpuMessages *messages)
{
    SpuPhrase *phrase = NULL;
    for (guint i = 0; i < MIN(messages->list->len, MAX_MESSAGES_IN_PHRASE); i++) {
        const SpuMessage *message = messages->list->pdata[i];
        phrase = spu_phrase_append(phrase, spu_phrase_copy(message->text));
    }
    guint rest = messages->n_errors + messages->n_others - MIN(messages->list->len, MAX_MESSAGES_IN_PHRASE);
    if (rest)
        phrase = spu_phrase_append(phrase, spu_phrase_of_more(rest));
    return phrase;
}

SpuPhrase *spu_phrase_of_selection(const SpuSelection *selection)
{
    switch (selection->kind) {
    case SPU_SELECTION_LOOP:
        return spu_phrase_new(N_("Loop %s"), selection->label);
    case SPU_SELECTION_FUNCTION:
        return spu_phrase_new(N_("Function %s"), selection->label);
    case SPU_SELECTION_LINES:
        return spu_phrase_new(N_("Lines %u–%u"), selection->first_line, selection->last_line);
    default:
        return spu_phrase_new(N_("Whole File"));
    }
}

void spu_widget_take_name(GtkWidget *widget, char *name)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    g_free(name);
}

char *spu_phrase_take_text(SpuPhrase *phrase)
{
    char *text = phrase ? spu_phrase_word(phrase, SPU_WORDING_ISOLATED) : NULL;
    spu_phrase_free(phrase);
    return text;
}
