/* Phrases and figures as the window shows them. */
#pragma once
#include "analysis/figures.h"
#include "app/page.h"

#include <gtk/gtk.h>

/* Translated plain text in which code and names stay left to right. @format is as for spu_phrase_new(). */
char *spu_text_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Likewise for @phrase, which it frees. NULL for NULL. */
char *spu_phrase_take_text(SpuPhrase *phrase);
/* Pango takes a paragraph's direction from its first letter. This goes ahead of one that may open with code. */
const char *spu_direction_mark(void);
/* An error is worded to follow "file:line: ". This lets it stand alone. The caller frees it. */
char *spu_phrase_as_sentence(const SpuPhrase *phrase);
/* Sets what a screen reader calls @widget, and frees @name. */
void spu_widget_take_name(GtkWidget *widget, char *name);
/* Shows @phrase as plain text, which it frees; NULL hides the label. */
void spu_label_take_phrase(GtkLabel *label, SpuPhrase *phrase);
/* Likewise for text that is worded already. */
void spu_label_take_text(GtkLabel *label, char *text);

/* "32 cycles", or "32.5 cycles" for a mean. */
SpuPhrase *spu_phrase_of_cycles(double cycles);
/* "Saves 2 cycles.", "Costs 1 cycle." or that nothing changes. */
SpuPhrase *spu_phrase_of_gain(double gain);
SpuTone spu_tone_of_gain(double gain);
/* What an edit of the text has saved in an iteration, counted over the work that one does now. */
double spu_gain_between(const SpuFigures *before, const SpuFigures *after);
/* "2.5× as fast", if an iteration now does more or less work, so that its cycles alone would mislead. Else NULL. */
SpuPhrase *spu_phrase_of_speed_up(const SpuFigures *before, const SpuFigures *after);
/* Colours @widget's text by @tone. */
void spu_widget_set_tone(GtkWidget *widget, SpuTone tone);
/* "And 3 more." */
SpuPhrase *spu_phrase_of_more(guint count);
/* With its file's name and its line. The caller frees it. */
char *spu_describe_message(const SpuMessage *message);
/* The first few messages' sentences; NULL if there are none. */
SpuPhrase *spu_phrase_of_messages(const SpuMessages *messages);
/* "Loop .L4", "Lines 10–20". */
SpuPhrase *spu_phrase_of_selection(const SpuSelection *selection);
