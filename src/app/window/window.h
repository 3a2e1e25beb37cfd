/* The main window: a tab for each document, and the Run and Versions panels below them. */
#pragma once
#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define SPU_TYPE_WINDOW (spu_window_get_type())
G_DECLARE_FINAL_TYPE(SpuWindow, spu_window, SPU, WINDOW, AdwApplicationWindow)

/* It reopens the documents whose unsaved edits a crash left behind. */
SpuWindow *spu_window_new(GtkApplication *application);
/* Shows the file's tab if it has one. Tells the user of any failure. */
void spu_window_open_file(SpuWindow *self, GFile *file);
