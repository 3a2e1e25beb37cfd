/* Edits a Recipe, and shows the equal command line. */
#pragma once
#include "app/run/recipe.h"

#include <adwaita.h>

#define SPU_TYPE_RUN_DIALOG (spu_run_dialog_get_type())
G_DECLARE_FINAL_TYPE(SpuRunDialog, spu_run_dialog, SPU, RUN_DIALOG, AdwWindow)

/* It starts from @recipe, and shows the errors in @problems, which may be NULL. When the user asks for a run that can
 * start, it emits "accepted" (const SpuRecipe *) and closes. */
SpuRunDialog *spu_run_dialog_new(GtkWindow *parent, SpuDocument *document, const SpuRecipe *recipe,
                                 const SpuMessages *problems);
