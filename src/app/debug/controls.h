/* What the debugger's views have in common. Texts are translated. */
#pragma once
#include "app/debug/row-list.h"
#include "app/run/session.h"

/* A view is a column that keeps @session alive, with a row of controls on top if @bar is not NULL. It owns @state, and
 * calls @update with that whenever the session has another pause. */
GtkBox *spu_debug_view_new(SpuSession *session, gpointer state, GDestroyNotify free_state,
                           void (*update)(gpointer state), GtkBox **bar);

/* These append a control to @bar, which calls @callback with @state. */
GtkWidget *spu_debug_add_button(GtkBox *bar, const char *label, const char *tooltip, GCallback callback,
                                gpointer state);
GtkEditable *spu_debug_add_entry(GtkBox *bar, const char *name, const char *text, GCallback callback, gpointer state);
/* @choices are marked with N_(), and end in NULL. */
GtkDropDown *spu_debug_add_choice(GtkBox *bar, const char *name, const char *const *choices, GCallback callback,
                                  gpointer state);
/* Between local store, which is 0, and main memory. */
GtkDropDown *spu_debug_add_space_choice(GtkBox *bar, GCallback callback, gpointer state);
GtkDropDown *spu_debug_add_format_choice(GtkBox *bar, GCallback callback, gpointer state);
SpuDataType spu_format_choice_get(GtkDropDown *choice);
/* Without a call to its callback. */
void spu_format_choice_set(GtkDropDown *choice, SpuDataType type, gpointer state);

/* Appends the values of a quadword or less. Those that differ from @before are marked, and so are the bytes from
 * @chosen_first up to @chosen_end. */
void spu_row_text_add_values(SpuRowText *row, SpuDataType type, const guint8 *bytes, const guint8 *before, guint length,
                             guint chosen_first, guint chosen_end);
/* Which byte the value at a column of that text starts with. */
guint spu_row_byte_at_column(SpuDataType type, guint column);

/* The user's choice for a register, else @otherwise. */
SpuDataType spu_register_format(SpuSession *session, guint reg, SpuDataType otherwise);
void spu_register_format_set(SpuSession *session, guint reg, SpuDataType type);
/* As in "$3 count". The caller frees it. */
char *spu_register_title(const SpuPause *pause, guint reg);

/* Shows the instruction's line in the source, or says that it is in another file. */
void spu_debug_show_address(SpuSession *session, guint32 address);
