/* Running a document's program. Each tab has one panel, which the window shows at the bottom under "Run". */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_RUN_PANEL (spu_run_panel_get_type())
G_DECLARE_FINAL_TYPE(SpuRunPanel, spu_run_panel, SPU, RUN_PANEL, AdwBin)

GtkWidget *spu_run_panel_new(SpuPage *page);

/* The window's commands. It calls them only while the text assembles and the panel is in the window. The panel
 * unfolds itself, when it has something to show, by activating "win.show-run". */
void spu_run_panel_set_up(SpuRunPanel *self);
void spu_run_panel_repeat(SpuRunPanel *self);
void spu_run_panel_step(SpuRunPanel *self);
/* To the line of the picked instruction. */
void spu_run_panel_run_to_line(SpuRunPanel *self);
