/* What the window's own files share. */
#pragma once
#include "app/support/soon.h"
#include "app/tab/tab.h"
#include "app/versions/versions-panel.h"
#include "app/window/window.h"

struct _SpuWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *title;
    AdwSplitButton *open_button, *run_button;
    GtkWidget *edit_tools, *code_tools;
    GMenu *recent_menu, *examples_menu;
    GtkListBox *examples;
    AdwToastOverlay *toasts;
    GtkWidget *welcome;
    AdwTabView *tabs;
    GtkPaned *drawer_split;
    GtkWidget *drawer;
    GtkStack *panels;
    AdwBin *run_slot, *debug_slot;
    SpuVersionsPanel *versions;

    SpuTab *front; /* or NULL */
    AdwToast *toast;
    bool is_closing; /* as soon as no tab has unsaved edits */
    bool is_narrow, is_tight;
    bool narrow_shows_source; /* a narrow window has its own choice, which starts as no and is not kept */
    SpuSoon narrowing;
    guint n_pasted, n_new;
    GQueue commands; /* GVariant (smv): given while the text was being built, and waiting for that */
    SpuSoon resuming;
};

/* window.c */
/* Takes @storage. */
void spu_window_add_tab(SpuWindow *self, SpuStorage *storage);
SpuTab *spu_window_tab_at(SpuWindow *self, int position);
void spu_window_toast(SpuWindow *self, const char *text);
bool spu_window_shows_source(SpuWindow *self);
void spu_window_show_source(SpuWindow *self, bool shows);
/* Unfolds the panel of that name, or folds the drawer for NULL. */
void spu_window_show_panel(SpuWindow *self, const char *name);
bool spu_window_shows_panel(SpuWindow *self, const char *name);

/* window-actions.c */
void spu_window_add_actions(SpuWindow *self, GtkApplication *application);
/* The one place that decides which commands are enabled, and what state they show. */
void spu_window_update_actions(SpuWindow *self);
void spu_window_resume_commands(SpuWindow *self);
void spu_window_drop_commands(SpuWindow *self);

/* window-open.c */
void spu_window_init_opening(SpuWindow *self);
void spu_window_choose_files(SpuWindow *self);
void spu_window_show_recent(SpuWindow *self);
void spu_window_choose_dump(SpuWindow *self);
/* @template is the name of one, or empty for an empty file. */
void spu_window_new_file(SpuWindow *self, const char *template);
void spu_window_paste(SpuWindow *self);
/* Of text that exists nowhere else. */
void spu_window_open_draft(SpuWindow *self, const char *name, GBytes *text);
void spu_window_open_example(SpuWindow *self, const char *name);

/* window-examples.c */
void spu_window_list_examples(SpuWindow *self);
