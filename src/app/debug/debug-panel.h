/* Going through a document's run. Each tab has one panel, which the window shows at the bottom under "Debug". It
 * unfolds itself at a pause, by activating "win.show-debugger". */
#pragma once
#include "app/run/session.h"

#include <adwaita.h>

#define SPU_TYPE_DEBUG_PANEL (spu_debug_panel_get_type())
G_DECLARE_FINAL_TYPE(SpuDebugPanel, spu_debug_panel, SPU, DEBUG_PANEL, AdwBin)

GtkWidget *spu_debug_panel_new(SpuSession *session);
void spu_debug_panel_show_breakpoints(SpuDebugPanel *self);
