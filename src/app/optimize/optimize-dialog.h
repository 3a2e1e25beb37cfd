/* Optimizing the selection of a document. */
#pragma once
#include "app/page.h"
#include "sim/profile.h"

#include <adwaita.h>

/* The window calls this only while the text assembles. */
/* @profile is of the last run, or NULL. */
void spu_optimize_dialog_present(GtkWindow *parent, SpuPage *page, const SpuProfile *profile);
