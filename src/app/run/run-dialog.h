/* Edits a file's run set-up, and shows the equal command line. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_RUN_DIALOG (spu_run_dialog_get_type())
G_DECLARE_FINAL_TYPE(SpuRunDialog, spu_run_dialog, SPU, RUN_DIALOG, AdwWindow)

/* It shows the errors in @problems, which may be NULL. When the user asks for a run that can start, it keeps the set-up
 * in the file's memo, emits "accepted" (gboolean steps) and closes. */
SpuRunDialog *spu_run_dialog_new(GtkWindow *parent, SpuPage *page, const SpuMessages *problems);
