/* The views of a paused run, each of which watches the session. */
#pragma once
#include "app/run/session.h"

#include <gtk/gtk.h>

/* The current instruction, with the values that go in and come out. */
GtkWidget *spu_operands_view_new(SpuSession *session);
GtkWidget *spu_registers_view_new(SpuSession *session);
GtkWidget *spu_memory_view_new(SpuSession *session);
GtkWidget *spu_image_view_new(SpuSession *session);
GtkWidget *spu_breaks_view_new(SpuSession *session);

/* lists.c */
GtkWidget *spu_calls_view_new(SpuSession *session);
GtkWidget *spu_transfers_view_new(SpuSession *session);
/* The warnings, mail and printed text so far. */
GtkWidget *spu_output_view_new(SpuSession *session);
