/* The small dialogs that many commands share. Each is modal over @owner's window, and keeps @owner for its callback,
 * which is not called on Cancel. Texts are translated and plain. */
#pragma once
#include "base/message.h"

#include <adwaita.h>

typedef void (*SpuTextCallback)(GtkWidget *owner, const char *text);

/* @chosen gets a path, once for each file if there are @many. */
void spu_choose_file_to_open(GtkWidget *owner, const char *title, bool many, SpuTextCallback chosen);
/* Proposes @name in the folder of the file @beside, which may be NULL. */
void spu_choose_file_to_save(GtkWidget *owner, const char *title, const char *beside, const char *name,
                             SpuTextCallback chosen);
/* The name of the file at @path without its extension, and then @suffix. The caller frees it. */
char *spu_name_with_suffix(const char *path, const char *suffix);

/* Asks for one line of code-like text. Without @entered, the caller handles the dialog's response "accept", and reads
 * its extra child. */
AdwMessageDialog *spu_prompt(GtkWidget *owner, const char *heading, const char *body, const char *initial,
                             const char *accept, SpuTextCallback entered);

/* A question that has a Cancel button already; the caller adds the answers and presents it. @answered gets the
 * response's name, "cancel" too; it may be NULL. */
AdwMessageDialog *spu_question_new(GtkWidget *owner, const char *heading, const char *body, SpuTextCallback answered);

/* Lists the errors, each with its place. */
void spu_show_errors(GtkWidget *owner, const char *heading, const SpuMessages *messages);
