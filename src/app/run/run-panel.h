/* The results of a document's last run. Each tab has one panel, which the window shows at the bottom under "Run". It
 * unfolds itself, when it has something to show, by activating "win.show-run". */
#pragma once
#include "app/run/session.h"

#include <adwaita.h>

#define SPU_TYPE_RUN_PANEL (spu_run_panel_get_type())
G_DECLARE_FINAL_TYPE(SpuRunPanel, spu_run_panel, SPU, RUN_PANEL, AdwBin)

GtkWidget *spu_run_panel_new(SpuSession *session);
/* Opens the dialog. Only while the text assembles and the panel is in the window. */
void spu_run_panel_set_up(SpuRunPanel *self);
